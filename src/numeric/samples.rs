//! Generic states on the constraints, or the reason why there are none.

use rug::Float;

use super::graph::{Id, Node};
use super::locus::{Instants, Locus, Point};
use super::mechanism::{Mechanism, STAND_IN_COEFFICIENTS};
use super::real::{Precision, Real};
use super::state::State;
use super::tape::Tape;
use crate::diagnostic::Diagnostic;
use crate::model::{Given, Sample, StandIn, System, Wave};

const COUNT: usize = 3;
const FINE: Precision = Precision(256);

/// A few seeded states, by which the engine tells ranks and orderings.
pub fn samples(system: &System) -> Result<Vec<Sample>, Diagnostic> {
    let mut mechanism = Mechanism::new(system, &Given::default());
    let locus = Locus::new(&mut mechanism, &[], Instants::Any);
    let Some(first) = locus.sample(0, 0) else { return Err(why_empty(&mut mechanism)) };
    let others = (1..4 * COUNT).filter_map(|index| locus.sample(index, 0));
    let points: Vec<Point> = [first].into_iter().chain(others).take(COUNT).collect();
    // A multiple root comes out of `f64` with half its digits.
    let exact = |point: &Point| point.singular.then(|| locus.refined::<Float>(point, FINE)).flatten();
    let states: Vec<State<f64>> =
        points.iter().map(|point| exact(point).map_or_else(|| point.state.clone(), |state| state.rounded())).collect();
    match irregular_constraint(&mut mechanism, &states) {
        Some(index) => Err(irregular(system, index)),
        None => Ok(states.iter().map(|state| sample(&mechanism, state)).collect()),
    }
}

/// The rank of DG at a generic state on the constraints.
pub fn generic_rank(system: &System) -> Option<usize> {
    let mut mechanism = Mechanism::new(system, &Given::default());
    let locus = Locus::new(&mut mechanism, &[], Instants::Any);
    let matrix = mechanism.jacobian_matrix(&(0..system.constraints.len()).collect::<Vec<_>>());
    let rank = mechanism.graph.insert(Node::Rank(matrix));
    let tape = Tape::new(&mechanism.graph, &[rank]);
    let states = (0..COUNT).filter_map(|index| locus.refined::<Float>(&locus.sample(index, 0)?, FINE));
    states.map(|state| tape.run(&state).get(0).rounded() as usize).max()
}

fn sample(mechanism: &Mechanism, state: &State<f64>) -> Sample {
    let system = mechanism.system;
    let (parameters, coefficients) = state.constants.split_at(system.parameters.len());
    let stand_in = |all: &[f64]| StandIn {
        offset: all[0],
        waves: all[1..].chunks(3).map(|wave| Wave { amplitude: wave[0], frequency: wave[1], phase: wave[2] }).collect(),
    };
    let stand_ins = coefficients.chunks(STAND_IN_COEFFICIENTS).map(stand_in);
    let coordinate = |(i, name): (usize, &&crate::expr::Name)| ((*name).clone(), state.positions[i], state.speeds[i]);
    Sample {
        time: state.time,
        parameters: system.parameters.iter().map(|each| each.name.clone()).zip(parameters.iter().copied()).collect(),
        coordinates: mechanism.coordinates.iter().enumerate().map(coordinate).collect(),
        functions: system.functions.iter().map(|each| each.name.clone()).zip(stand_ins).collect(),
    }
}

/// The first constraint that holds with a vanishing row at each of the states.
fn irregular_constraint(mechanism: &mut Mechanism, states: &[State<f64>]) -> Option<usize> {
    let (mut outputs, mut owners): (Vec<Id>, Vec<usize>) = (Vec::new(), Vec::new());
    for (index, row) in mechanism.jacobian().iter().enumerate() {
        outputs.push(mechanism.lower(&mechanism.system.constraints[index].function));
        outputs.extend(row.iter().map(|entry| entry.1));
        owners.resize(outputs.len(), index);
    }
    let tape = Tape::new(&mechanism.graph, &outputs);
    let mut regular = vec![false; mechanism.system.constraints.len()];
    for values in states.iter().map(|state| tape.run(state)) {
        for ((value, size), owner) in values.outputs().zip(values.sizes()).zip(&owners) {
            regular[*owner] |= value.is_nan() || value.abs() > 1e-12 * size;
        }
    }
    regular.iter().position(|regular| !regular)
}

fn irregular(system: &System, index: usize) -> Diagnostic {
    let constraint = &system.constraints[index];
    Diagnostic::input(format!("the gradient of {} vanishes on the whole locus", constraint.label()))
        .label(constraint.span, "this gives the reaction no direction")
        .hint("write the constraint so that it changes at first order: `A = 0` rather than `A^2 = 0`")
}

fn why_empty(mechanism: &mut Mechanism) -> Diagnostic {
    let system = mechanism.system;
    let unconstrained = Locus::of_constraints(mechanism, &[], &[], Instants::Any);
    if unconstrained.sample(0, 0).is_none() {
        return out_of_range(system, &unconstrained);
    }
    let conflict = smallest_conflict(mechanism);
    let locus = Locus::of_constraints(mechanism, &conflict, &[], Instants::Any);
    let stops = (0..8).filter_map(|attempt| locus.attempt(0, attempt, 0).err());
    let on_positions = stops.into_iter().all(|state| !locus.stages[0].unmet(&*state).is_empty());
    let constraints: Vec<_> = conflict.iter().map(|index| &system.constraints[*index]).collect();
    let names = listed(&constraints.iter().map(|constraint| constraint.label()).collect::<Vec<_>>());
    let what = if on_positions || !system.assumptions.is_empty() { "configuration" } else { "state" };
    let within = if system.assumptions.is_empty() { "" } else { " within the assumed ranges" };
    let mut error = Diagnostic::input(format!("no {what} meets {names}{within}"));
    for (place, constraint) in constraints.iter().rev().take(6).enumerate() {
        let text = match (place, constraints.len()) {
            (0, 1) => "this has no real solution",
            (0, _) => "this cannot hold",
            _ => "while this does",
        };
        error = error.label(constraint.span, text);
    }
    error.hint("parameters are independent: if the constraints agree only for related values, write one in terms of the others")
}

/// The shortest run of constraints from the first that cannot be met, less those that play no part.
fn smallest_conflict(mechanism: &mut Mechanism) -> Vec<usize> {
    let all: Vec<usize> = (0..mechanism.system.constraints.len()).collect();
    let mut can_meet = |constraints: &[usize]| {
        let locus = Locus::of_constraints(mechanism, constraints, &[], Instants::Any);
        (0..24).any(|attempt| locus.attempt(0, attempt, 0).is_ok())
    };
    let last = all.partition_point(|last| can_meet(&all[..=*last]));
    let mut conflict = all[..all.len().min(last + 1)].to_vec();
    let mut stride = conflict.len().next_power_of_two();
    while stride > 1 && conflict.len() / stride <= 8 {
        stride /= 2;
        let mut first = 0;
        while first + stride < conflict.len() {
            let without = [&conflict[..first], &conflict[first + stride..]].concat();
            if can_meet(&without) { first += stride } else { conflict = without }
        }
    }
    conflict
}

fn out_of_range(system: &System, locus: &Locus) -> Diagnostic {
    let stops = (0..8).filter_map(|attempt| locus.attempt(0, attempt, 0).err());
    let mut spans: Vec<_> =
        stops.flat_map(|state| locus.ranges.broken_assumptions(&state)).map(|i| system.assumptions[i].span).collect();
    spans.sort_unstable();
    spans.dedup();
    if spans.is_empty() {
        let chart = system.chart.iter().map(|chart| chart.span);
        let others = system.constraints.iter().map(|each| each.span).chain(system.bodies.iter().map(|each| each.span));
        let place = system.assumptions.iter().map(|each| each.span).chain(chart).chain(others).next();
        return Diagnostic::input("the model has no real value at any state")
            .at(place.unwrap_or_default())
            .hint("look for a root or logarithm of something negative, or a divisor that is zero");
    }
    let error = Diagnostic::input("no values meet the assumptions");
    let error = spans.into_iter().rev().take(6).fold(error, |error, span| error.label(span, "this cannot be met"));
    error.hint("a parameter is positive unless it is marked `real`")
}

/// `a`, `a and b`, or `a, b and c`.
fn listed(names: &[String]) -> String {
    match names {
        [] => "the constraints".to_owned(),
        [only] => only.clone(),
        [first @ .., last] if first.len() < 8 => format!("{} and {last}", first.join(", ")),
        [.., last] => format!("{}, … and {last}", names[..3].join(", ")),
    }
}
