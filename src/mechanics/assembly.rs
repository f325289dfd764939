//! Completes a system: places the coordinates that its file leaves to the constraints, or to a balance of forces,
//! and eliminates the speeds of those that must stay. The numerical route checks all of that like a written chart.

use super::closed_forms::{ENOUGH, Unknown, margins};
use super::constraints::Constraints;
use super::dynamics::Equations;
use super::evaluator::Evaluator;
use super::failure::{Outcome, listed};
use super::kinematics::{Evaluate, Kinematics};
use super::multibody::{is_large, with_proportions};
use crate::algebra::{Substitution, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Kind, Name, Relation, Written};
use crate::model::{Chart, Constraint, ConstraintKind, Duty, Part, PartKind, Placement, Sample, System};
use crate::present::Presenter;

type Sampler<'s> = &'s dyn Fn(&System) -> Result<Vec<Sample>, Diagnostic>;

/// With its samples; `None` for a system that is complete.
pub fn assembled(
    system: &System,
    first: &[Sample],
    sample: Sampler,
) -> Result<Option<(System, Vec<Sample>)>, Diagnostic> {
    let dependent = system.chart.as_ref().map(|chart| chart.dependent.clone()).unwrap_or_default();
    let span = system
        .chart
        .as_ref()
        .map(|chart| chart.span)
        .or(system.coordinates.first().map(|own| own.span))
        .unwrap_or_default();
    if dependent.is_empty() && massless(system).next().is_none() {
        return Ok(None);
    }
    crate::algebra::start();
    // A chart is taken to meet the constraints, so the first samples are on no branch.
    let is_unplaced = system.branch.is_some() && system.chart.as_ref().is_some_and(|own| own.placements.is_empty());
    let on_branch = is_unplaced.then(|| sample(&System { chart: None, ..system.clone() })).transpose()?;
    let first = on_branch.as_deref().unwrap_or(first);
    if let Some(own) = with_proportions(system, first).or_else(|| left_to_graphs(system)) {
        return sample(&own).map(|samples| Some((own, samples)));
    }
    let (mut system, mut samples, mut has_changed) = (system.clone(), first.to_vec(), false);
    for stage in [with_positions, with_balances, with_speeds] {
        let read = |kinematics: &Kinematics, expr: &Expr, frame| Evaluator::new(kinematics).value(expr, frame);
        let next = Kinematics::new(&system, &samples[0], read).and_then(|kinematics| stage(&kinematics, &dependent));
        if let Some(next) = next.map_err(|failure| failure.at(span))? {
            (samples, system, has_changed) = (sample(&next)?, next, true);
        }
    }
    Ok(has_changed.then_some((system, samples)))
}

/// The equations of a large system are not multiplied out to place anything. Its dependent coordinates stay.
fn left_to_graphs(system: &System) -> Option<System> {
    let chart = system
        .chart
        .as_ref()
        .filter(|own| own.placements.is_empty() && own.coordinates.len() == system.coordinates.len())?;
    let is_held = |name: &&Name| {
        let mut rows = system.incidence.rows_with(name).iter().map(|row| &system.constraints[*row]);
        rows.any(|row| row.kind != ConstraintKind::Velocity)
    };
    let dependent_positions = chart.dependent.iter().filter(is_held).cloned().collect();
    (is_large(system) && massless(system).next().is_none()).then(|| System {
        chart: None,
        dependent_positions,
        ..system.clone()
    })
}

/// A system without a chart, with one that places whatever its lasting constraints give outright; `None` unless that
/// meets them all.
pub fn with_evident_chart(kinematics: &Kinematics) -> Outcome<Option<System>> {
    let system = kinematics.system;
    let rows = system.constraints.iter().filter(|row| row.kind != ConstraintKind::Velocity && row.duty == Duty::Always);
    let equations =
        rows.map(|row| Evaluator::new(kinematics).value(&row.function, Frame::Model)).collect::<Outcome<Vec<_>>>()?;
    let is_evident = |name: &&Name| {
        let slope = |own: &Value| own.partial(kinematics.variables.named(name), &kinematics.assumed);
        equations.iter().all(|own| slope(own).is_ok_and(|slope| slope.is_steady()))
    };
    let unknowns: Vec<Name> =
        system.coordinates.iter().map(|own| &own.name).filter(is_evident).cloned().rev().collect();
    let elimination = Elimination::run(kinematics, equations, &unknowns)?;
    let span = system.coordinates[0].span;
    let whole = Chart { coordinates: system.coordinates.clone(), placements: Vec::new(), dependent: Vec::new(), span };
    let is_whole = system.chart.is_none()
        && elimination.equations.is_empty()
        && (1..whole.coordinates.len()).contains(&elimination.solved.len());
    Ok(is_whole.then(|| System { chart: Some(elimination.placed_in(&whole)), ..system.clone() }))
}

/// The coordinates that no mass moves with, and that no constraint holds.
fn massless(system: &System) -> impl Iterator<Item = &Name> {
    let heavy = system.bodies.iter().filter(|body| !body.mass.is_integer(0)).flat_map(|body| &body.position);
    let turned = system.bodies.iter().filter(|body| body.shape.moments().iter().any(|own| !own.is_integer(0)));
    let terms = system.kinetic.iter().chain(&system.lagrangian).map(|term| &term.value);
    let roots = heavy
        .chain(turned.flat_map(|body| body.shape.angles()))
        .chain(terms)
        .chain(system.constraints.iter().map(|row| &row.function));
    let held: rustc_hash::FxHashSet<&Name> = Expr::nodes_of(roots).into_iter().filter_map(Expr::as_symbol).collect();
    system.coordinates.iter().map(|own| &own.name).filter(move |name| !held.contains(name))
}

/// Equations that are solved one at a time, each solution going into the others.
struct Elimination<'a> {
    kinematics: &'a Kinematics<'a>,
    equations: Vec<Value>,
    solved: Vec<(Name, Value)>,
}

impl<'a> Elimination<'a> {
    fn run(kinematics: &'a Kinematics<'a>, equations: Vec<Value>, unknowns: &[Name]) -> Outcome<Self> {
        let mut own = Self { kinematics, equations, solved: Vec::new() };
        while let Some((name, value)) = own.next(unknowns)? {
            let mut known =
                Substitution::new(&kinematics.assumed, [(kinematics.variables.named(&name), value.clone())]);
            for other in own.equations.iter_mut().chain(own.solved.iter_mut().map(|(_, value)| value)) {
                *other = known.apply(other)?;
            }
            own.solved.push((name, value));
        }
        own.equations.retain(|equation| !equation.is_zero());
        Ok(own)
    }

    /// An unknown that stands linearly with a constant coefficient comes first, and one under a square last.
    fn next(&self, unknowns: &[Name]) -> Outcome<Option<(Name, Value)>> {
        let (variables, mut options) = (&self.kinematics.variables, Vec::new());
        for equation in &self.equations {
            let symbols = equation.symbols();
            let present: Vec<&Name> = unknowns.iter().filter(|name| symbols.contains(&variables.named(name))).collect();
            for name in &present {
                let (unknown, polynomial) = (variables.named(name), equation.numerator());
                let is_inside = |var: &Var| *var != unknown && Value::from(*var).symbols().contains(&unknown);
                match &polynomial.coefficients(unknown)[..] {
                    _ if polynomial.vars().iter().any(is_inside) => {}
                    [_, lead] => options.push((
                        usize::from(!Value::from(lead.clone()).is_steady()),
                        present.len(),
                        *name,
                        equation,
                    )),
                    [_, _, _] if present.len() == 1 => options.push((2, 1, *name, equation)),
                    _ => {}
                }
            }
        }
        options.sort_by_key(|(grade, count, ..)| (*grade, *count));
        let margins = margins(self.kinematics, |expr| Evaluator::new(self.kinematics).value(expr, Frame::Chart));
        for (_, _, name, equation) in options {
            let term = variables.named(name).into();
            let solutions = Unknown { kinematics: self.kinematics, term: &term, margins: &margins, repeats: ENOUGH }
                .solutions(equation)?;
            let root = match solutions.as_ref().map(|own| &own.values[..]) {
                Some([only]) => Some(only),
                Some([first, second]) => self.on_branch(&term, [first, second]),
                _ => None,
            };
            if let Some(root) = root {
                return Ok(Some((name.clone(), root.clone())));
            }
        }
        Ok(None)
    }

    /// The root that the sample has, if the file picks a branch and that cannot pass over to the other root.
    fn on_branch<'v>(&self, unknown: &Value, roots: [&'v Value; 2]) -> Option<&'v Value> {
        let Kinematics { system, assumed, sample, .. } = self.kinematics;
        (roots[0] - roots[1]).pow(2).definite(assumed).filter(|own| own.is_strict() && system.branch.is_some())?;
        let [first, second] = roots.map(|own| (own - unknown).pow(2));
        Some(roots[usize::from(sample.sign(&(&first - &second))?.is_gt())])
    }

    /// The chart with what has been solved for placed.
    fn placed_in(&self, chart: &Chart) -> Chart {
        let Kinematics { system, assumed, .. } = self.kinematics;
        let mut presenter = Presenter::new(system, assumed);
        let mut placement = |(name, value): &(Name, Value)| Placement {
            coordinate: name.clone(),
            value: presenter.scalar(std::slice::from_ref(value)),
            span: chart.span,
        };
        let found: Vec<Placement> = self.solved.iter().map(&mut placement).collect();
        let value_of = |name: &Name| found.iter().find(|own| own.coordinate == *name).map(|own| own.value.clone());
        let written_out =
            |own: &Placement| Placement { value: own.value.replace(|node| value_of(node.as_symbol()?)), ..own.clone() };
        let mut placements: Vec<Placement> = chart.placements.iter().map(written_out).chain(found.clone()).collect();
        placements.sort_by_key(|own| self.kinematics.variables.index(self.kinematics.variables.named(&own.coordinate)));
        let coordinates = chart.coordinates.iter().filter(|own| value_of(&own.name).is_none()).cloned().collect();
        Chart { coordinates, placements, dependent: Vec::new(), span: chart.span }
    }
}

fn with_positions(kinematics: &Kinematics, dependent: &[Name]) -> Outcome<Option<System>> {
    let system = kinematics.system;
    let Some(chart) = system.chart.as_ref().filter(|_| !dependent.is_empty()) else { return Ok(None) };
    let rows = system.constraints.iter().filter(|row| row.kind != ConstraintKind::Velocity);
    let read = |row: &Constraint| {
        Evaluator::new(kinematics).value(&row.function, Frame::Chart).map_err(|failure| failure.located(row.span))
    };
    let elimination = Elimination::run(kinematics, rows.map(read).collect::<Outcome<_>>()?, dependent)?;
    let is_left = |name: &&Name| {
        elimination.equations.iter().any(|own| own.symbols().contains(&kinematics.variables.named(name)))
    };
    let left: Vec<&Name> = dependent.iter().filter(is_left).collect();
    if left.is_empty() {
        return Ok(Some(System { chart: Some(elimination.placed_in(chart)), ..system.clone() }));
    } else if chart.placements.is_empty() && chart.coordinates.len() == system.coordinates.len() {
        // Results are then in the model's own coordinates.
        let dependent_positions = elimination.solved.iter().map(|own| &own.0).chain(left).cloned().collect();
        return Ok(Some(System { chart: None, dependent_positions, ..system.clone() }));
    }
    let error = Diagnostic::input(format!("the constraints do not give one value to {}", listed(left)));
    Err(error.hint("place what is left after the colon of the chart, or choose a root with `assume`").into())
}

fn with_balances(kinematics: &Kinematics, _: &[Name]) -> Outcome<Option<System>> {
    let (system, variables) = (kinematics.system, &kinematics.variables);
    // A new row would take the place of one that can open.
    if massless(system).next().is_none() || system.intermittent.iter().any(|own| own.closing.is_some()) {
        return Ok(None);
    }
    let constraints = Constraints::new(kinematics, &Evaluator::new(kinematics))?;
    let equations = Equations::new(&constraints, &Evaluator::with_constraints(&constraints))?;
    let force = |name: &Name| variables.index(variables.named(name)).map(|index| equations.applied[index].clone());
    let is_static =
        |force: &Value| !force.is_zero() && force.symbols().iter().all(|symbol| symbol.kind() < SymbolKind::Speed);
    let (names, forces): (Vec<Name>, Vec<Value>) =
        massless(system).filter_map(|name| Some((name.clone(), force(name).filter(is_static)?))).unzip();
    let in_chart = forces.iter().map(|force| kinematics.in_chart(force)).collect::<Outcome<_>>()?;
    let elimination = Elimination::run(kinematics, in_chart, &names)?;
    if names.is_empty() || elimination.solved.len() < names.len() {
        return Ok(None);
    }
    let (mut next, mut presenter) = (system.clone(), Presenter::new(system, &kinematics.assumed));
    for (name, force) in names.iter().zip(forces) {
        let function = presenter.scalar(&[-&force]);
        let span = system.coordinates.iter().find(|own| own.name == *name).map(|own| own.span).unwrap_or_default();
        let written = Expr::new(Kind::Written(Written::Relation(function.clone(), Relation::Equal, Expr::number(0))));
        let symbols = Expr::nodes_of([&function]).into_iter().filter_map(Expr::as_symbol);
        next.incidence
            .add_row(symbols.filter(|own| variables.index(variables.named(own)).is_some()).cloned().collect());
        let (kind, by_name) = (ConstraintKind::Position, function.clone());
        next.constraints.push(Constraint {
            name: name.clone(),
            component: None,
            kind,
            duty: Duty::Always,
            function,
            by_name,
            written,
            span,
        });
        next.parts.push(Part { name: name.clone(), kind: PartKind::Balance, written: Vec::new(), span });
    }
    let is_free = system.constraints.iter().all(|row| row.kind == ConstraintKind::Velocity);
    let span = system.coordinates[0].span;
    let whole =
        || Chart { coordinates: system.coordinates.clone(), placements: Vec::new(), dependent: Vec::new(), span };
    next.chart = system.chart.clone().or(is_free.then(whole)).map(|chart| elimination.placed_in(&chart));
    Ok(Some(next))
}

fn with_speeds(kinematics: &Kinematics, dependent: &[Name]) -> Outcome<Option<System>> {
    let system = kinematics.system;
    let staying: Vec<_> = system.state().iter().filter(|own| dependent.contains(&own.name)).collect();
    if staying.is_empty() {
        return Ok(None);
    }
    let constraints = Constraints::new(kinematics, &Evaluator::new(kinematics))?;
    let speeds: Vec<Var> = staying.iter().map(|own| kinematics.variables.jet(&own.name).speed).collect();
    let ties = |equation: &&Value| equation.symbols().iter().any(|symbol| speeds.contains(symbol));
    let equations: Vec<Value> = constraints.locus.equations().iter().filter(ties).cloned().collect();
    let values = constraints.solve_either_way(&equations, &speeds)?;
    let open: Vec<_> = staying
        .iter()
        .zip(&speeds)
        .zip(&values)
        .filter(|((_, speed), value)| value.as_var() == Some(**speed))
        .collect();
    if !open.is_empty() {
        let error = Diagnostic::input(format!(
            "the chart leaves out {}",
            listed(open.iter().take(8).map(|((own, _), _)| &own.name))
        ));
        return Err(error
            .remark("no constraint gives that in terms of the others")
            .hint("list it in the chart, or add the constraint")
            .into());
    }
    let mut presenter = Presenter::new(system, &kinematics.assumed);
    let placement = |(own, value): (&&crate::model::Coordinate, Value)| Placement {
        coordinate: own.name.clone(),
        value: presenter.scalar(&[value]),
        span: own.span,
    };
    Ok(Some(System { dependent_speeds: staying.iter().zip(values).map(placement).collect(), ..system.clone() }))
}
