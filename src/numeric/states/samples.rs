//! Generic states on the constraints, or the reason why there are none.

use rug::Float;

use super::conditions::Instants;
use super::locus::{Locus, Point};
use crate::diagnostic::Diagnostic;
use crate::model::{Duty, Given, Sample, System};
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, Node, State, Tape};

const COUNT: usize = 3;
const FINE: Precision = Precision(256);

/// A few seeded states, by which the engine tells ranks and orderings.
pub fn samples(system: &System) -> Result<Vec<Sample>, Diagnostic> {
    let mut compiler = Compiler::new(system, &Given::default());
    let locus = Locus::new(&mut compiler, &[], Instants::Any);
    let Some(first) = locus.sample(0, 0) else { return Err(why_empty(&mut compiler)) };
    let points = generic_points(&locus, first);
    // A multiple root comes out of `f64` with half its digits.
    let exact = |point: &Point| point.singular.then(|| locus.refined::<Float>(point, FINE)).flatten();
    let states: Vec<State<f64>> =
        points.iter().map(|point| exact(point).map_or_else(|| point.state.clone(), |state| state.rounded())).collect();
    match irregular_constraint(&mut compiler, &states) {
        Some(index) => Err(irregular(system, index)),
        None => Ok(states.iter().map(|state| sample(&compiler, state)).collect()),
    }
}

/// The rank of DG at a generic state on the constraints.
pub fn generic_rank(system: &System) -> Option<usize> {
    let mut compiler = Compiler::new(system, &Given::default());
    let locus = Locus::new(&mut compiler, &[], Instants::Any);
    let matrix = compiler.jacobian_matrix(&(0..system.constraints.len()).collect::<Vec<_>>());
    let rank = compiler.graph.insert(Node::Rank(matrix));
    let tape = Tape::new(&compiler.graph, &[rank]);
    let points = generic_points(&locus, locus.sample(0, 0)?);
    let states = points.iter().filter_map(|point| locus.refined::<Float>(point, FINE));
    states.map(|state| tape.run(&state).get(0).rounded() as usize).max()
}

/// A few, and no multiple root among them if there is any other: the rank there is not that of the rest.
fn generic_points(locus: &Locus, first: Point) -> Vec<Point> {
    let others = (1..4 * COUNT).filter_map(|index| locus.sample(index, 0));
    let mut points: Vec<Point> = [first].into_iter().chain(others).take(COUNT).collect();
    if points.iter().any(|point| !point.singular) {
        points.retain(|point| !point.singular);
    }
    points
}

pub fn sample(compiler: &Compiler, state: &State<f64>) -> Sample {
    let system = compiler.system;
    let coordinate = |(i, name): (usize, &&crate::expr::Name)| ((*name).clone(), state.positions[i], state.speeds[i]);
    Sample {
        time: state.time,
        parameters: system
            .parameters
            .iter()
            .map(|each| each.name.clone())
            .zip(state.constants.iter().copied())
            .collect(),
        coordinates: compiler.variables.coordinates.iter().enumerate().map(coordinate).collect(),
        functions: system
            .functions
            .iter()
            .map(|each| each.name.clone())
            .zip(compiler.variables.stand_ins(state))
            .collect(),
    }
}

/// The first constraint that holds with a vanishing row at each of the states.
fn irregular_constraint(compiler: &mut Compiler, states: &[State<f64>]) -> Option<usize> {
    let (mut outputs, mut owners): (Vec<Id>, Vec<usize>) = (Vec::new(), Vec::new());
    for (index, row) in compiler.jacobian().iter().enumerate() {
        outputs.push(compiler.lower(&compiler.system.constraints[index].function));
        outputs.extend(row.iter().map(|entry| entry.1));
        owners.resize(outputs.len(), index);
    }
    let tape = Tape::new(&compiler.graph, &outputs);
    let mut regular = vec![false; compiler.system.constraints.len()];
    for values in states.iter().map(|state| tape.run(state)) {
        for ((value, size), owner) in values.outputs().zip(values.sizes()).zip(&owners) {
            regular[*owner] |= value.is_nan() || value.abs() > 1e-12 * size;
        }
    }
    (0..regular.len()).for_each(|index| regular[index] |= compiler.touching(index).is_some());
    regular.iter().zip(&compiler.system.constraints).position(|(regular, row)| !regular && row.duty == Duty::Always)
}

fn irregular(system: &System, index: usize) -> Diagnostic {
    let constraint = &system.constraints[index];
    if system.parts.iter().any(|part| part.name == constraint.name) {
        return Diagnostic::input(format!("the positions keep to `{}` already, so it has nothing to hold", constraint.name))
            .label(constraint.span, "this could exert no force")
            .hint("leave the particle free to move against it: write a new coordinate for the number, as in `at (x, h)` for `at (x, 0)`");
    }
    Diagnostic::input(format!("the gradient of {} vanishes on the whole locus", constraint.label()))
        .label(constraint.span, "this gives the reaction no direction")
        .hint("write the constraint so that it changes at first order: `A = 0` rather than `A^2 = 0`")
}

fn why_empty(compiler: &mut Compiler) -> Diagnostic {
    let system = compiler.system;
    let all: Vec<usize> = (0..system.constraints.len()).collect();
    if system.branch.is_some() && Locus::of_constraints(compiler, &all, &[], Instants::Any).sample(0, 0).is_some() {
        let span =
            system.cases.iter().find(|own| own.given.has_guess()).map_or(system.coordinates[0].span, |own| own.span);
        let error = Diagnostic::input("no state on the constraints was found from this start").at(span);
        return error.hint("check its values against the assumed ranges, or give nearer guesses");
    }
    let unconstrained = Locus::of_constraints(compiler, &[], &[], Instants::Any);
    if unconstrained.sample(0, 0).is_none() {
        return out_of_range(system, &unconstrained);
    }
    let conflict = smallest_conflict(compiler);
    let locus = Locus::of_constraints(compiler, &conflict, &[], Instants::Any);
    let stops = (0..8).filter_map(|attempt| locus.attempt(0, attempt, 0).err());
    let on_positions = stops.into_iter().all(|state| !locus.on_positions.unmet(&*state).is_empty());
    let constraints: Vec<_> = conflict.iter().map(|index| &system.constraints[*index]).collect();
    let names = listed(&constraints.iter().map(|constraint| constraint.label()).collect::<Vec<_>>());
    let what = if on_positions || !system.assumptions.is_empty() { "configuration" } else { "state" };
    let within = if system.assumptions.is_empty() { "" } else { " within the assumed ranges" };
    let mut error = Diagnostic::input(format!("no {what} meets {names}{within}"));
    for (index, constraint) in constraints.iter().rev().take(6).enumerate() {
        let text = match (index, constraints.len()) {
            (0, 1) => "this has no real solution",
            (0, _) => "this cannot hold",
            _ => "while this does",
        };
        error = error.label(constraint.span, text);
    }
    error.hint("parameters are independent: if the constraints agree only for related values, write one in terms of the others")
}

/// The shortest run of constraints from the first that cannot be met, less those that play no part.
fn smallest_conflict(compiler: &mut Compiler) -> Vec<usize> {
    let all: Vec<usize> = (0..compiler.system.constraints.len()).collect();
    let mut can_meet = |constraints: &[usize]| {
        let locus = Locus::of_constraints(compiler, constraints, &[], Instants::Any);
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
        let span = system.assumptions.iter().map(|each| each.span).chain(chart).chain(others).next();
        return Diagnostic::input("the model has no real value at any state")
            .at(span.unwrap_or_default())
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
