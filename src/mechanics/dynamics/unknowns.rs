//! The accelerations and multipliers, solved together.
//!
//! A small system is solved in closed form, in the chart's accelerations. A large one goes by
//! C = DG M⁻¹ DGᵀ with each step of the elimination named, since its closed form grows exponentially.

use rustc_hash::FxHashMap;

use super::equations::Equations;
use crate::algebra::{
    Assumptions, Budget, Definite, Effort, Poly, Ratio, Scrutiny, Substitution, SymbolKind, Unsolved, Value, Var,
    solve_closed, solve_stepwise,
};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Friction;
use crate::expr::{Expr, Frame, Kind};
use crate::mechanics::constraints::{Entry, PROOF_WORK, Row};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::{Evaluate, unknowns_in};
use crate::model::Duty;

/// A closed form reads better as steps if it is heavier than this.
const HEAVIEST_CLOSED_FORM: usize = 700;

/// The value of each acceleration and multiplier that was solved for. One that the equations leave open stands for itself.
pub struct Unknowns {
    pub is_closed: bool,
    pub values: FxHashMap<Var, Value>,
}

impl Unknowns {
    fn new(unknowns: &[Var], values: Vec<Value>, is_closed: bool) -> Self {
        Self { is_closed, values: unknowns.iter().copied().zip(values).collect() }
    }
}

/// The number and parameters that a row's entries share, such as 2 l for a rod.
fn common_scale(row: &Row, assumed: &Assumptions) -> Value {
    let entries: Vec<_> =
        row.gradient.iter().map(|slope| slope.in_chart.numerator()).filter(|entry| !entry.is_zero()).collect();
    let monomial = entries.iter().map(|entry| entry.common_monomial()).reduce(|a, b| a.common(&b)).unwrap_or_default();
    let number = entries.iter().map(|entry| entry.primitive().0.abs()).reduce(|a, b| a.gcd(&b));
    let is_positive = |var: Var| {
        var.is_symbol() && var.kind() == SymbolKind::Parameter && Poly::from(var).definite(assumed).is_some()
    };
    Poly::term(monomial.keeping(is_positive), number.unwrap_or(Ratio::one())).into()
}

impl Equations<'_> {
    /// In closed form if that reads well, and else in steps.
    pub(super) fn solve(&self, evaluator: &dyn Evaluate) -> Outcome<Unknowns> {
        let closed = self.solve_closed(Effort::readable(self.inertia.len() + self.constraints.rows.len()))?;
        match closed.filter(|closed| closed.values.values().all(|value| value.weight() <= HEAVIEST_CLOSED_FORM)) {
            Some(closed) => Ok(closed),
            None => self.with_pressures(self.solve_stepwise(evaluator)?),
        }
    }

    /// Friction on a two-sided constraint holds the size of its reaction, which has passed for a coefficient so far.
    fn with_pressures(&self, mut unknowns: Unknowns) -> Outcome<Unknowns> {
        let system = self.kinematics.system;
        for part in &system.parts {
            let Some(Friction::Rough { rows, .. }) = part.friction().filter(|own| own.gap() < system.constraints.len())
            else {
                continue;
            };
            let own = rows.iter().map(|row| self.kinematics.variables.multipliers[row.index()]);
            let images: Vec<(Var, Value)> =
                own.map(|multiplier| (multiplier, unknowns.values[&multiplier].clone())).collect();
            let mut known = Vec::new();
            for (multiplier, value) in images {
                let value = self.constraints.locus.shorten(&value.unfolded(Budget::of(PROOF_WORK)).unwrap_or(value));
                if !unknowns_in(&value).is_empty() {
                    let error = Diagnostic::input(format!(
                        "the force of `{}` depends on friction that depends on it",
                        part.name
                    ));
                    return Err(error
                        .at(part.span)
                        .hint("if it presses on one side only, write it with `>=` or `<=`")
                        .into());
                }
                known.push((multiplier, value));
            }
            let mut known = Substitution::new(&self.kinematics.assumed, known);
            for value in unknowns.values.values_mut() {
                *value = known.apply(value)?;
            }
        }
        Ok(unknowns)
    }

    pub(super) fn solve_closed(&self, effort: Effort) -> Outcome<Option<Unknowns>> {
        let model = &self.kinematics.variables.model;
        let chart_terms = model
            .iter()
            .map(|jet| Ok(self.kinematics.in_chart(&jet.position.into())?.terms()))
            .sum::<Outcome<usize>>()?;
        if chart_terms > 24 + 2 * model.len() {
            return Ok(None);
        }
        let placed = model
            .iter()
            .enumerate()
            .map(|(index, jet)| Ok((jet.acceleration, self.kinematics.placed_acceleration(index)?)));
        let mut placed = Substitution::new(&self.kinematics.assumed, placed.collect::<Outcome<Vec<_>>>()?);
        let mut equations =
            (0..model.len()).map(|index| Ok(placed.apply(&self.imbalance(index)?)?)).collect::<Outcome<Vec<_>>>()?;
        for (index, constraint) in self.kinematics.system.constraints.iter().enumerate() {
            if self.kinematics.system.binds(constraint) || constraint.duty != Duty::Always {
                equations.push(placed.apply(&self.constraints.on_accelerations(index)?)?);
            }
        }
        let unknowns: Vec<_> = self
            .kinematics
            .variables
            .state
            .iter()
            .map(|jet| jet.acceleration)
            .chain(self.kinematics.variables.multipliers.clone())
            .collect();
        match self.constraints.on_locus(|domain| solve_closed(&equations, &unknowns, domain, effort)) {
            Ok(values) => self.with_pressures(Unknowns::new(&unknowns, values, true)).map(Some),
            Err(Unsolved::TooLarge) => Ok(None),
            Err(unsolved) => Err(self.no_motion(unsolved)),
        }
    }

    fn solve_stepwise(&self, evaluator: &dyn Evaluate) -> Outcome<Unknowns> {
        let (model, multipliers) = (&self.kinematics.variables.model, &self.kinematics.variables.multipliers);
        // With unit rows, the unknowns are the forces themselves and C has no lengths in it.
        let shrinks = self.force_scales(evaluator).iter().map(Value::inverse).collect::<Result<Vec<_>, _>>()?;
        let scaled =
            multipliers.iter().zip(&shrinks).map(|(multiplier, shrink)| (*multiplier, shrink * &(*multiplier).into()));
        let mut scaled = Substitution::new(&self.kinematics.assumed, scaled);
        let mut equations =
            (0..model.len()).map(|index| Ok(scaled.apply(&self.imbalance(index)?)?)).collect::<Outcome<Vec<_>>>()?;
        for (row, shrink) in shrinks.iter().enumerate() {
            equations.push(shrink * &self.constraints.on_accelerations(row)?);
        }
        self.give_mass_to_the_massless(&mut equations, &shrinks)?;
        let unknowns: Vec<_> = model.iter().map(|jet| jet.acceleration).chain(multipliers.clone()).collect();
        let values = self.constraints.on_locus(|domain| solve_stepwise(&equations, &unknowns, model.len(), domain));
        let mut values = values.map_err(|unsolved| self.no_motion(unsolved))?;
        values[model.len()..].iter_mut().zip(&shrinks).for_each(|(value, shrink)| *value = &*value * shrink);
        Ok(Unknowns::new(&unknowns, values, false))
    }

    /// Where M is singular, adds ρ DGᵀ times the constraints' own equations to those of the coordinates. That changes no
    /// solution, and M + ρ DGᵀ DG is positive definite at every regular pose, so that no diagonal pivot vanishes there.
    fn give_mass_to_the_massless(&self, equations: &mut [Value], shrinks: &[Value]) -> Outcome<()> {
        let in_chart =
            |inertia| self.kinematics.gradient(&self.kinematics.in_chart(inertia)?, SymbolKind::Acceleration);
        let mass = self.inertia.iter().map(in_chart).collect::<Outcome<Vec<_>>>()?;
        let dependencies =
            |rows: &[Vec<_>]| self.constraints.point.dependencies(rows, Scrutiny::Quick).into_iter().flatten();
        let singular: Vec<_> = dependencies(&mass).collect();
        if singular.is_empty() {
            return Ok(());
        }
        let (rows, is_massless) = (&self.constraints.rows, |entry: &Entry| mass[entry.coordinate].is_empty());
        let by_coordinates = singular.iter().all(Vec::is_empty);
        let of_massive = |row: &Row| {
            let entries = row.gradient.iter().filter(|entry| !is_massless(entry));
            entries.map(|entry| (entry.coordinate, entry.in_chart.clone())).collect()
        };
        let massive: Vec<Vec<_>> = rows.iter().map(of_massive).collect();
        // If the coordinates with mass can meet the constraints alike at every pose, C is positive definite as it is.
        if by_coordinates
            && massive.iter().flatten().all(|(_, entry)| entry.is_steady())
            && dependencies(&massive).next().is_none()
        {
            return Ok(());
        }
        let is_a_mass =
            |entry: &&Value| entry.is_steady() && entry.definite(&self.kinematics.assumed) == Some(Definite::Positive);
        let masses = mass.iter().flatten().map(|(_, entry)| entry).filter(is_a_mass);
        let weight = masses.min_by_key(|entry| entry.weight()).cloned().unwrap_or_else(|| Value::number(1));
        let (of_coordinates, of_constraints) = equations.split_at_mut(mass.len());
        for ((row, equation), shrink) in rows.iter().zip(&*of_constraints).zip(shrinks) {
            if !by_coordinates || row.gradient.iter().any(is_massless) {
                let weighted = &(&weight * shrink) * equation;
                for Entry { coordinate, in_chart, .. } in &row.gradient {
                    of_coordinates[*coordinate] = &of_coordinates[*coordinate] + &(in_chart * &weighted);
                }
            }
        }
        Ok(())
    }

    /// What to multiply each multiplier by to get the force that the file asks for, or a like one.
    fn force_scales(&self, evaluator: &dyn Evaluate) -> Vec<Value> {
        if self.kinematics.system.parts.iter().any(|part| matches!(part.friction(), Some(Friction::Rough { .. }))) {
            return vec![Value::number(1); self.constraints.rows.len()];
        }
        let mut scales: Vec<_> =
            self.constraints.rows.iter().map(|row| common_scale(row, &self.kinematics.assumed)).collect();
        let is_direct = |expr: &Expr| {
            !expr.contains(|kind| {
                matches!(kind, Kind::Rate(_) | Kind::Initial(_) | Kind::Partial { .. } | Kind::Vector(_))
            })
        };
        let forces = self.kinematics.system.questions.iter().rev();
        let forces = forces.filter(|question| question.phase.is_none() && is_direct(&question.value));
        for force in forces.filter_map(|question| evaluator.value(&question.value, Frame::Chart).ok()) {
            if let [multiplier] = unknowns_in(&force)[..]
                && let Some(row) = multiplier.plain().kind().as_multiplier()
                && let Ok(scale) = force.over(&multiplier.into())
                && scale.is_steady()
                && scale.numerator().len() == 1
                && scale.definite(&self.kinematics.assumed).is_some_and(|sign| sign.is_strict())
            {
                scales[row.index()] = scale;
            }
        }
        scales
    }

    fn no_motion(&self, unsolved: Unsolved) -> Failure {
        let Unsolved::Inconsistent(index) = unsolved else { return unsolved.into() };
        let error = Diagnostic::input("the equations of motion have no solution");
        match self.kinematics.system.coordinates.get(index) {
            Some(coordinate) => error
                .label(
                    coordinate.span,
                    format!("the forces on `{}` do not balance, and no mass takes them up", coordinate.name),
                )
                .hint("give that part a mass, or a constraint that holds it"),
            None => error.hint("the constraints cannot all be kept as the system moves"),
        }
        .into()
    }
}
