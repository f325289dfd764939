//! The value of an expression at one state that meets a `where`, with each root and operator in it worked out numerically.

use std::cell::RefCell;

use rug::Float;
use rustc_hash::FxHashMap;

use super::samples::has_one_start;
use crate::derivation::{Closed, closed_form};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Calculus, Equilibrium, LENGTH, Parameter, Restricted, Roots, Steady, WHOLE};
use crate::expr::{Expr, Kind, Quantity};
use crate::model::{Assignment, Given, System};
use crate::numeric::{
    Compiler, Ensemble, EnsembleKind, PhasePoint, Precision, Real, Search, State, Tape, Uses, Variable, find_events,
    refine,
};

/// The two precisions whose results must agree.
pub const PRECISIONS: [Precision; 2] = [Precision(103), Precision(143)];
/// What is put into something else has so many bits more, so that what it cancels there is seen to vanish.
const GUARD_BITS: u32 = 24;

/// An input error where the thing does not exist, and a limit where it was not found.
pub type Estimate<T> = Result<T, Diagnostic>;

/// A value, and the size of the terms that went into it.
pub type Sized = (Float, f64);

/// The roots and operators that have been worked out, by their values, precision and draw.
type Known = RefCell<FxHashMap<(Quantity, Given, u32, usize), Estimate<Vec<Float>>>>;

#[derive(Clone, Copy)]
pub struct Estimator<'a> {
    pub system: &'a System,
    /// These are taken as they are.
    pub closed: &'a [Closed],
    pub precision: Precision,
    /// Which state is taken where the `where` leaves a choice.
    pub draw: usize,
    known: &'a Known,
}

pub fn unsettled(what: &str) -> Diagnostic {
    Diagnostic::limit(format!("the numerical route could not settle {what}"))
}

pub fn number(value: &Float) -> Expr {
    Expr::number(value.to_rational().unwrap_or_default())
}

/// The value of each of these scalars.
pub fn estimate(
    system: &System,
    closed: &[Closed],
    exprs: &[Expr],
    given: &Given,
    precision: Precision,
    draw: usize,
) -> Estimate<Vec<Sized>> {
    estimates(system, closed, exprs, given)(precision, draw)
}

/// The same at any precision and draw, with no motion integrated twice.
pub fn estimates(
    system: &System,
    closed: &[Closed],
    exprs: &[Expr],
    given: &Given,
) -> impl Fn(Precision, usize) -> Estimate<Vec<Sized>> {
    let known = Known::default();
    move |precision, draw| {
        let estimator = Estimator { system, closed, precision, draw, known: &known };
        let given = &estimator.in_numbers(given)?;
        estimator.values(&exprs.iter().map(|own| estimator.if_alone(own, given)).collect::<Estimate<Vec<_>>>()?, given)
    }
}

/// The components of a result, which for a list are known only once it is found.
pub fn components(system: &System, closed: &[Closed], expr: &Expr, given: &Given) -> Estimate<Vec<Expr>> {
    let estimator = Estimator { system, closed, precision: PRECISIONS[0], draw: 0, known: &Known::default() };
    let Some(list) = expr.kind().as_whole_list() else { return Ok(expr.components()) };
    let count = estimator.explicit(expr, &estimator.in_numbers(given)?)?.components().len();
    Ok((0..count).map(|index| Expr::component(list.clone(), index)).collect())
}

impl Estimator<'_> {
    pub fn values(&self, exprs: &[Expr], given: &Given) -> Estimate<Vec<Sized>> {
        let given = &self.in_numbers(given)?;
        let exprs = exprs.iter().map(|own| self.explicit(own, given)).collect::<Estimate<Vec<_>>>()?;
        let mut compiler = Compiler::new(self.system, given);
        let (outputs, balances) = (compiler.lower_all(&exprs), compiler.tape(&balances(&exprs)));
        let stabilities = compiler.tape(&stabilities(&exprs));
        let with_start = outputs.iter().any(|id| compiler.graph.uses(*id, Uses::START));
        let (tape, state) = (Tape::new(&compiler.graph, &outputs), self.state(&mut compiler, with_start)?);
        if balances.run(&state).outputs().any(|own| *own == 0.0) {
            return Err(Diagnostic::input("this is not an equilibrium"));
        }
        let stabilities: Vec<f64> = stabilities.run(&state).outputs().map(Real::rounded).collect();
        if stabilities.chunks(2).any(|own| own[0] == 0.0 && own[1] <= 0.0) {
            return Err(unsettled("the stability of a state from which the small motion only drifts"));
        }
        let values = tape.run(&state);
        let all: Vec<Sized> = values.outputs().cloned().zip(values.sizes()).collect();
        if all.iter().all(|own| own.0.has_value()) {
            Ok(all)
        } else {
            Err(unsettled("this, which may have no real value"))
        }
    }

    /// The number of an operator over time that goes into nothing else, and so needs no guard bits.
    fn if_alone(&self, expr: &Expr, given: &Given) -> Estimate<Expr> {
        match expr.kind() {
            // Events cost digits.
            _ if self.system.phase().is_followed() => Ok(expr.clone()),
            Kind::Named(_, inner) => {
                self.if_alone(inner, given).map(|own| if own == *inner { expr.clone() } else { own })
            }
            kind @ Kind::Quantity(quantity, index)
                if kind.is_over_time()
                    && kind.is_procedural()
                    && closed_form(self.closed, expr, self.system, given).is_none() =>
            {
                self.entry(quantity, *index, given)
            }
            _ => Ok(expr.clone()),
        }
    }

    pub fn value(&self, expr: &Expr, given: &Given) -> Estimate<Float> {
        match expr.infinite_side() {
            Some(side) => Ok(Float::of(side as f64 * f64::INFINITY, self.precision)),
            None => Ok(self.values(std::slice::from_ref(expr), given)?.swap_remove(0).0),
        }
    }

    /// With a number for each value that is found from the others. An instant comes last.
    pub fn in_numbers(&self, given: &Given) -> Estimate<Given> {
        let with = |given: &Given, time: bool| {
            let own = |own: &Assignment| match (own.target.expr() == Expr::time()) == time {
                true => Ok(Assignment { value: self.explicit(&own.value, &given.plain())?, ..own.clone() }),
                false => Ok(own.clone()),
            };
            given.0.iter().map(own).collect::<Estimate<_>>().map(Given)
        };
        with(&with(given, false)?, true)
    }

    /// With closed forms where there are some, and numbers for the other roots and operators.
    pub fn explicit(&self, expr: &Expr, given: &Given) -> Estimate<Expr> {
        let mut failure = None;
        let finer = Estimator { precision: Precision(self.precision.0 + GUARD_BITS), ..*self };
        let is_found = |of: &Expr| self.with_closed_forms(of, given).contains(Kind::is_procedural);
        let explicit = expr.replace(|node| {
            let found = match (node.kind(), closed_form(self.closed, node, self.system, given)) {
                (_, Some(closed)) => Ok(closed.value.clone()),
                (kind @ Kind::Quantity(quantity, index), _) if kind.is_procedural() => {
                    finer.entry(quantity, *index, given)
                }
                // A number that stood for these would not change.
                (Kind::Partial { of, by, .. }, _) if is_found(of) => finer.slope(of, by, given),
                (Kind::Rate(of) | Kind::Initial(of), _) if is_found(of) && !is_of_whole_motion(of) => {
                    Err(unsettled("how this changes along the motion"))
                }
                _ => return None,
            };
            found.map_err(|error| failure = Some(error)).ok()
        });
        failure.map_or(Ok(explicit), Err)
    }

    /// With the closed forms alone.
    pub fn with_closed_forms(&self, expr: &Expr, given: &Given) -> Expr {
        expr.replace(|node| {
            let closed = closed_form(self.closed, node, self.system, given).map(|own| own.value.clone());
            closed.or(node.kind().is_procedural().then(|| node.clone()))
        })
    }

    pub fn entry(&self, quantity: &Quantity, index: usize, given: &Given) -> Estimate<Expr> {
        let (quantity, within) = (&self.with_ends(quantity, given)?, self.system.given_within(quantity, given));
        let is_over_time = matches!(quantity, Quantity::Calculus(own) if own.operand().1 == Expr::time());
        let is_drawn = self.draw > 0 && !(is_over_time && has_one_start(self.system, &within));
        let key = (quantity.clone(), within, self.precision.0, if is_drawn { self.draw } else { 0 });
        let known = self.known.borrow().get(&key).cloned();
        let entries = known.unwrap_or_else(|| match quantity {
            Quantity::Roots(own) => self.roots(own, &key.1),
            Quantity::Calculus(own) => self.operator(own, &key.1).map(|value| vec![value]),
            Quantity::Restricted(Restricted::Where { of, .. }) => self.value(&of.0, &key.1).map(|value| vec![value]),
            _ => Err(unsettled("a quantity")),
        });
        let entries = self.known.borrow_mut().entry(key).or_insert(entries).clone()?;
        let width = if let Quantity::Roots(Roots::Equilibria) = quantity { self.system.state().len() } else { 1 };
        match index {
            LENGTH => Ok(Expr::number(entries.len() / width)),
            _ if entries.is_empty() => Err(Diagnostic::input("there is no real solution within the assumed ranges")),
            WHOLE => Ok(Expr::new(Kind::Vector(entries.iter().map(number).collect()))),
            _ => entries
                .get(index)
                .map(number)
                .ok_or_else(|| Diagnostic::input(format!("this list ends at its entry {}", entries.len() / width))),
        }
    }

    /// The ends of an integral lie outside it, where its variable has the value of the `where` or of this draw.
    fn with_ends(&self, quantity: &Quantity, given: &Given) -> Estimate<Quantity> {
        let mut quantity = quantity.clone();
        if let Quantity::Calculus(Calculus::Integral { from, to, .. }) = &mut quantity {
            for end in [from, to].into_iter().filter(|own| own.0.infinite_side().is_none()) {
                end.0 = number(&self.value(&end.0, given)?);
            }
        }
        Ok(quantity)
    }

    /// For an operand that is followed in time, in which a number can stand only for what does not change.
    pub fn explicit_throughout(&self, expr: &Expr, given: &Given) -> Estimate<Expr> {
        let explicit = self.explicit(expr, given)?;
        let at_other_instant = || Estimator { draw: usize::from(self.draw == 0), ..*self }.explicit(expr, given);
        if explicit != self.with_closed_forms(expr, given)
            && has_one_start(self.system, given)
            && explicit != at_other_instant()?
        {
            return Err(unsettled("a root or an operator that changes along the motion"));
        }
        Ok(explicit)
    }

    /// The draw among the starts, or the first where there are not so many.
    pub fn start(&self, ensemble: &Ensemble) -> Estimate<PhasePoint> {
        ensemble
            .starts(4)
            .take(self.draw + 1)
            .last()
            .ok_or_else(|| Diagnostic::input("no real state meets this `where` clause"))
    }

    /// One that meets the compiler's `where`. Later draws take later instants too, and the third takes another start
    /// even where two motions leave each.
    pub fn state(&self, compiler: &mut Compiler, with_start: bool) -> Estimate<State<Float>> {
        let equations = compiler.equations(&compiler.given.clone());
        let ensemble = Ensemble::new(compiler, &equations, with_start);
        let point = match ensemble.kind() {
            EnsembleKind::Events => {
                let search = Search { motions: 1 + self.draw, instants: 1 + self.draw / 2, patience: 2000 };
                find_events(&ensemble, search)
                    .ok()
                    .and_then(|mut points| points.pop())
                    .ok_or_else(|| unsettled("an instant that meets this `where`"))?
            }
            EnsembleKind::Motions if self.draw > 0 => {
                let start = self.start(&ensemble)?;
                let step = ensemble.follow(&start).next();
                step.and_then(|step| ensemble.point_in(&start, &step, 0.37 * step.length)).unwrap_or(start)
            }
            _ => self.start(&ensemble)?,
        };
        refine(&ensemble, &point, self.precision).ok_or_else(|| unsettled("a state that meets this `where`"))
    }

    /// These scalars as functions of some variables, for which `given` has no value. What has no value is NaN.
    pub fn function<T>(
        &self,
        exprs: &[Expr],
        variables: &[Expr],
        given: &Given,
        work: impl FnOnce(&dyn Fn(&[Float]) -> Vec<Float>) -> Estimate<T>,
    ) -> Estimate<T> {
        let targets = variables
            .iter()
            .map(|own| self.system.target(own))
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| unsettled("an unknown that is not a name"))?;
        let exprs: Vec<Expr> = exprs.iter().map(|own| self.with_closed_forms(own, given)).collect();
        let mut compiler = Compiler::new(self.system, given);
        let leaves = compiler.lower_all(variables);
        let outputs: Vec<_> = exprs.iter().map(|own| compiler.with_values(own, &leaves)).collect();
        let places: Option<Vec<_>> = leaves.iter().map(|leaf| compiler.graph.as_variable(*leaf)).collect();
        // A formula serves unless the state that is left over must move with the variables.
        let free = compiler.graph.variables_in(outputs.iter().copied());
        let is_bound = self.system.ties().next().is_some()
            || given.has_start()
            || targets.iter().any(|own| !own.is_constant() && !self.is_in_state(own));
        let has_procedures =
            exprs.iter().chain(given.0.iter().map(|own| &own.value)).any(|own| own.contains(Kind::is_procedural));
        let is_apart = is_bound && !has_procedures && is_apart_from_motion(&mut compiler, places.as_deref());
        let is_formula = |places: &Vec<_>| {
            !is_bound
                || free.iter().all(|own| {
                    matches!(own, Variable::Constant(_))
                        || places.contains(own) && compiler.graph.uses(leaves[0], Uses::START)
                })
        };
        if let Some(places) = places.filter(|places| is_apart || !has_procedures && is_formula(places)) {
            let with_start = is_apart && outputs.iter().any(|id| compiler.graph.uses(*id, Uses::START));
            let (tape, base) = (Tape::new(&compiler.graph, &outputs), self.state(&mut compiler, with_start)?);
            return work(&|values| {
                let mut state = base.clone();
                places.iter().zip(values).for_each(|(place, value)| state[*place] = value.clone());
                tape.run(&state).outputs().cloned().collect()
            });
        }
        work(&|values| {
            let entries = targets
                .iter()
                .zip(values)
                .map(|(target, value)| Assignment { target: target.clone(), value: number(value) });
            let found = self.values(&exprs, &given.overridden_by(&Given(entries.collect())));
            found.map_or_else(
                |_| vec![Float::of(f64::NAN, self.precision); exprs.len()],
                |all| all.into_iter().map(|own| own.0).collect(),
            )
        })
    }

    fn is_in_state(&self, target: &crate::model::Target) -> bool {
        use crate::model::Target::{Coordinate, Speed, Time};
        matches!(target, Coordinate(name) | Speed(name) if self.system.state().iter().any(|own| own.name == *name))
            || *target == Time
    }
}

/// Whether each root and operator in it has one value for a motion.
fn is_of_whole_motion(expr: &Expr) -> bool {
    !expr.replace(|node| node.kind().is_over_time().then(|| Expr::number(0))).contains(Kind::is_procedural)
}

/// Whether these are constants on which neither the motion nor its `where` depends.
fn is_apart_from_motion(compiler: &mut Compiler, variables: Option<&[Variable]>) -> bool {
    let (system, given) = (compiler.system, compiler.given.clone());
    let equations = compiler.equations(&given);
    let Some((variables, mut nodes)) = variables.zip(compiler.accelerations()).map(|(own, all)| (own, all.to_vec()))
    else {
        return false;
    };
    nodes.extend(equations.into_iter().flat_map(|(left, right)| [left, right]));
    nodes.extend(compiler.lower_all(system.constraints.iter().map(|own| &own.function)));
    let used = compiler.graph.variables_in(nodes);
    !system.phase().is_followed()
        && variables.iter().all(|own| matches!(own, Variable::Constant(_)) && !used.contains(own))
}

/// For each small motion in these, whether its state is one of balance.
fn balances(exprs: &[Expr]) -> Vec<Expr> {
    let about = |node: &Expr| match node.kind().as_quantity()? {
        Quantity::Equilibrium(Equilibrium::Balance { .. }) => None,
        own => own.arguments().into_iter().find_map(Steady::unpack),
    };
    Expr::nodes_of(exprs)
        .into_iter()
        .filter_map(about)
        .map(|about| Expr::quantity(Equilibrium::Balance { about }))
        .collect()
}

/// For each stability in these that the linear motion must decide alone, its value and then the rate of growth.
fn stabilities(exprs: &[Expr]) -> Vec<Expr> {
    let with_growth = |node: &Expr| match node.kind().as_quantity()? {
        Quantity::Equilibrium(Equilibrium::Stable { about }) if about.positions.len() > 1 => {
            Some([node.clone(), Expr::quantity(Equilibrium::Growth { about: about.clone() })])
        }
        _ => None,
    };
    Expr::nodes_of(exprs).into_iter().filter_map(with_growth).flatten().collect()
}
