//! A claim with a root or an operator that has no closed form.

use rug::Float;

use super::estimator::{Estimate, PRECISIONS, components, estimates, unsettled};
use super::roots::is_ambiguous;
use super::samples::{CLOSE, Sample, far_from_draws, needs_start, samples};
use crate::derivation::{Closed, Proof};
use crate::diagnostic::Fault;
use crate::expr::quantity::Calculus;
use crate::expr::{Expr, Kind, Quantity};
use crate::model::{Assertion, Claim, Given, System, Target};
use crate::numeric::Real;
use crate::verify::compare::Sides;
use crate::verify::group::Witness;

/// How many states an equality is tried at where the `where` leaves values open, and how many of them must do.
const STATES: usize = 8;
const FEWEST_STATES: usize = 4;
/// How many instants and starts each is tried with.
const DRAWS: usize = 3;

/// The number of states at which it held, or one at which it fails.
pub type Judgement = Estimate<Result<usize, Witness>>;

pub fn judge(system: &System, closed: &[Closed], claim: &Claim, proof: &Proof) -> Judgement {
    // What algebra has shown needs only a second opinion.
    let enough = proof.ground.map(|_| 2).or(proof.is_guided.then_some(FEWEST_STATES));
    let exprs: Vec<&Expr> = claim.exprs().collect();
    let is_timed = system.phase().is_followed()
        && (claim.given.value_of(&Target::Time).is_some() || claim.given.holds_throughout());
    let draws = if proof.ground.is_some() || proof.is_guided && is_timed { 1 } else { DRAWS };
    let all = samples(system, &claim.given, needs_start(&exprs, &claim.given), 2, |_| false);
    let (mut held, mut failures) = (Vec::new(), Vec::new());
    for Sample { given, state } in all.iter().take(2 * STATES) {
        // Too few digits could hide the failure of a bound, but would not make two values agree.
        let is_close = enough.is_none() && !matches!(claim.assertion, Assertion::Equal(..));
        let draws_here = if held.is_empty() { draws } else { 1 };
        for outcome in compared(system, closed, &claim.assertion, given, draws_here, is_close) {
            match outcome {
                Ok(Ok(values)) => held.push(values),
                Ok(Err((component, sides))) => {
                    return Ok(Err(Witness { state: state.clone(), component, values: sides.shown() }));
                }
                // It may run across a pole at these values, where the other side can still have a value.
                Err(error) if error.fault == Fault::Limit && exprs.iter().any(|own| own.contains(is_quadrature)) => {
                    return Err(error.remark(format!("at {state}")));
                }
                Err(error) => failures.push(error),
            }
        }
        // What is the same at several states is a mere number.
        let is_number = held.len() > DRAWS + 1
            && held
                .iter()
                .all(|own: &Vec<f64>| own.iter().zip(&held[0]).all(|(a, b)| (a - b).abs() <= 1e-13 * a.abs()));
        if is_number
            || enough.is_some_and(|count| held.len() >= count + draws - 1)
            || all.len() == 1 && failures.is_empty()
        {
            let failure = if proof.ground.is_none() { failure_far_from_draws(system, closed, claim)? } else { None };
            return Ok(failure.map_or(Ok(all.len().min(3)), Err));
        } else if held.len() >= STATES + DRAWS || failures.len() >= FEWEST_STATES + DRAWS {
            break;
        }
    }
    match failures.pop() {
        Some(error) if held.len() < FEWEST_STATES + DRAWS => {
            Err(if all.len() > 1 && error.fault == Fault::Input { unsettled("this") } else { error })
        }
        _ if matches!(claim.assertion, Assertion::Equal(..)) && !held.is_empty() => {
            Ok(failure_far_from_draws(system, closed, claim)?.map_or(Ok(held.len() + 1 - DRAWS.min(held.len())), Err))
        }
        _ => Err(unsettled("this for all the values that are left open")),
    }
}

fn failure_far_from_draws(system: &System, closed: &[Closed], claim: &Claim) -> Estimate<Option<Witness>> {
    let exprs: Vec<&Expr> = claim.exprs().collect();
    let with_start = needs_start(&exprs, &claim.given);
    let first = |far: Given| samples(system, &far, with_start, 2, |_| false).into_iter().next();
    for Sample { given, state } in far_from_draws(system, &exprs, &claim.given).into_iter().filter_map(first) {
        match compared(system, closed, &claim.assertion, &given, 1, false).pop() {
            Some(Ok(Err((component, sides)))) => return Ok(Some(Witness { state, component, values: sides.shown() })),
            Some(Err(error)) if is_ambiguous(&error) => {
                return Err(error.remark(format!("at {state}")));
            }
            _ => {}
        }
    }
    Ok(None)
}

fn is_quadrature(kind: &Kind) -> bool {
    matches!(kind, Kind::Quantity(Quantity::Calculus(own @ Calculus::Integral { .. }), _) if own.operand().1 != Expr::time())
}

/// The values of the left side if it holds, and otherwise the component and the sides that fail.
type Outcome = Estimate<Result<Vec<f64>, (Option<usize>, Sides)>>;

/// One for each draw. `is_close` asks for the higher precision at the first, even if the lower shows no failure.
fn compared(
    system: &System,
    closed: &[Closed],
    assertion: &Assertion,
    given: &Given,
    draws: usize,
    is_close: bool,
) -> Vec<Outcome> {
    let [left, right] = match sides(system, closed, assertion, given) {
        Ok(sides) => sides,
        Err(error) => return (0..draws).map(|_| Err(error.clone())).collect(),
    };
    if right.len() != left.len() {
        let [left, right] = [left, right].map(|side| Float::with_val(53, side.len()));
        return vec![Ok(Err((None, Sides { left, right })))];
    }
    let both = [left, right].concat();
    let estimate = estimates(system, closed, &both, given);
    let at_draw = |draw| outcome(assertion, |level| estimate(PRECISIONS[level], draw), is_close && draw == 0);
    (0..draws).map(at_draw).collect()
}

fn sides(system: &System, closed: &[Closed], assertion: &Assertion, given: &Given) -> Estimate<[Vec<Expr>; 2]> {
    let half = Expr::number((1, 2));
    let (left, right) = match assertion {
        Assertion::Equal(a, b)
        | Assertion::AtLeast { greater: a, lesser: b }
        | Assertion::About { value: a, target: b, .. } => (a, b),
        Assertion::Holds { truth, negated: false } => (truth, &half),
        Assertion::Holds { truth, negated: true } => (&half, truth),
        Assertion::Has { .. } => return Err(unsettled("this")),
    };
    Ok([components(system, closed, left, given)?, components(system, closed, right, given)?])
}

/// `at` gives the components of both sides at one of the two precisions.
fn outcome(assertion: &Assertion, at: impl Fn(usize) -> Estimate<Vec<(Float, f64)>>, is_close: bool) -> Outcome {
    let coarse = at(0)?;
    let count = coarse.len() / 2;
    let excess = |values: &[(Float, f64)], index: usize| {
        let (gap, size) =
            (values[index].0.clone() - &values[count + index].0, values[index].1 + values[count + index].1);
        let excess = match assertion {
            Assertion::Equal(..) => gap.abs(),
            Assertion::About { tolerances, .. } => gap.abs() - &tolerances[index],
            _ => -gap,
        };
        Some(excess.rounded()).filter(|excess| *excess > CLOSE * size)
    };
    let failing = (0..count).find_map(|index| Some((index, excess(&coarse, index)?)));
    if !is_close && failing.is_none() {
        return Ok(Ok(coarse[..count].iter().map(|own| own.0.rounded()).collect()));
    }
    let fine = at(1)?;
    match (0..count).find_map(|index| Some((index, excess(&fine, index)?))) {
        None => Ok(Ok(fine[..count].iter().map(|own| own.0.rounded()).collect())),
        Some((index, by)) if failing.is_some_and(|(_, before)| (before - by).abs() <= 0.01 * by) => Ok(Err((
            (count > 1).then_some(index + 1),
            Sides { left: fine[index].0.clone(), right: fine[count + index].0.clone() },
        ))),
        Some(_) => Err(unsettled("enough digits of this")),
    }
}
