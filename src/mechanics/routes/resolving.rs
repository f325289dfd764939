//! The directions along which a force, or a body's equation of motion, is plainest.

use super::built_in::virtual_motion;
use super::free_body::FreeBodies;
use super::gathering::lever;
use super::sizes::named;
use crate::algebra::Value;
use crate::derivation::{Force, ForceTerm, Source};
use crate::expr::{BodyId, Expr, Frame, Kind};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Evaluate;
use crate::mechanics::kinematics::vectors::{Vector, axis, dot, in_space};
use crate::mechanics::quantities::gradient_length;
use crate::mechanics::writing::{Writer, if_determinate};
use crate::model::Body;

/// What one more unknown in an equation costs, in terms of a value's weight.
const UNKNOWN: usize = 4;

type Basis = Vec<Vec<Value>>;

pub fn inner(a: &[Value], b: &[Value]) -> Value {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn is_named(size: &Expr) -> bool {
    matches!(size.kind(), Kind::Named(..))
}

/// The forces on each body, with each one that is built in as a named component along each direction that it has.
pub fn resolved(writer: &mut Writer, free_bodies: &mut FreeBodies) -> Outcome<Vec<Vec<Force>>> {
    let (bodies, mut all) = (&writer.kinematics.system.bodies, Vec::new());
    for id in bodies.indices() {
        let mut forces = free_bodies.of(Some(writer), id)?.forces;
        for force in forces.iter_mut().filter(|force| force.source == Source::BuiltIn) {
            force.terms = in_components(writer, free_bodies, id, force)?;
        }
        all.push(forces);
    }
    let own = all.clone();
    for (body, force) in
        bodies.iter().zip(&mut all).flat_map(|(body, forces)| forces.iter_mut().map(move |own| (body, own)))
    {
        let Source::Carried(child) = force.source else { continue };
        let pair = own[child.index()]
            .iter()
            .filter(|own| own.source == Source::BuiltIn && own.at.is_some() == force.at.is_some());
        let opposite = |term: &ForceTerm| {
            let unit = if term.direction.is_empty() { &term.lever } else { &term.direction };
            along(body, force, term.size.clone(), unit.iter().map(|own| -own.clone()).collect())
        };
        force.terms = pair.flat_map(|own| &own.terms).map(opposite).collect();
    }
    Ok(all)
}

fn along(body: &Body, force: &Force, size: Expr, unit: Vector) -> ForceTerm {
    match &force.at {
        Some(at) if body.attitude().is_some() => {
            ForceTerm { size, lever: lever(&body.position, at, &unit), direction: unit }
        }
        Some(_) => ForceTerm { size, direction: unit, lever: Vec::new() },
        None => ForceTerm { size, direction: Vec::new(), lever: unit },
    }
}

fn in_components(writer: &Writer, free_bodies: &mut FreeBodies, id: BodyId, force: &Force) -> Outcome<Vec<ForceTerm>> {
    let (system, whole) = (writer.kinematics.system, &force.terms[0]);
    let body = &system.bodies[id];
    let (letter, vector, choices): (_, _, Vec<Vec<Vector>>) = match (force.is_couple(), whole.lever.len()) {
        (true, 3) => {
            ("C", &whole.lever, vec![(0..3).map(|own| in_space(&body.shape.turns(), &axis(own, 3))).collect()])
        }
        (true, _) => ("C", &whole.lever, vec![vec![axis(0, 1)]]),
        _ => {
            let shifts = free_bodies.tree.own_coordinates[id]
                .iter()
                .map(|name| writer.evaluator.values(&virtual_motion(body, name).0, Frame::Chart));
            let bases = bases(writer, shifts.collect::<Outcome<_>>()?, body.position.len())?;
            let plain = |basis: Basis| basis.iter().map(|unit| unit.iter().map(Value::plain).collect()).collect();
            ("H", &whole.direction, bases.into_iter().map(plain).collect())
        }
    };
    let mut fewest: Option<Vec<Vector>> = None;
    for basis in choices {
        let mut units = Vec::new();
        for unit in basis {
            let value = if_determinate(writer.evaluator.solved(&dot(vector, &unit)))?;
            units.extend(value.is_none_or(|own| !writer.constraints.shows_zero(&own)).then_some(unit));
        }
        fewest = fewest.filter(|known| known.len() <= units.len()).or(Some(units));
    }
    let (units, owner) = (fewest.unwrap_or_default(), body.name.ascii().replace('_', ""));
    let term = |(place, unit): (usize, &Vector)| {
        let owner = if system.bodies.len() == 1 && units.len() > 1 { "" } else { &owner };
        let place = if units.len() > 1 { (place + 1).to_string() } else { String::new() };
        let size = named(free_bodies.sizes.fresh(letter, format!("{owner}{place}")), dot(vector, unit));
        along(body, force, size, unit.clone())
    };
    Ok(units.iter().enumerate().map(term).collect())
}

/// Of the axes of space, and those that go with a force or with a way in which the body can move.
pub fn plainest_basis(writer: &Writer, body: &Body, forces: &[Force], inertia: &[Value]) -> Outcome<Basis> {
    let (kinematics, values) = (writer.kinematics, |vector: &[Expr]| writer.evaluator.values(vector, Frame::Chart));
    let given =
        forces.iter().flat_map(|force| &force.terms).map(|term| Ok((values(&term.direction)?, is_named(&term.size))));
    let given: Vec<(Vec<Value>, bool)> = given.collect::<Outcome<_>>()?;
    let mut ways: Vec<Vec<Value>> = given.iter().filter(|own| own.1).map(|own| own.0.clone()).collect();
    let position = values(&body.position)?;
    for jet in &kinematics.variables.state {
        ways.push(position.iter().map(|own| own.partial(jet.position, &kinematics.assumed)).collect::<Result<_, _>>()?);
    }
    let weight = |vector: &[Value], unit: &[Value]| {
        Some(writer.constraints.locus.shorten(&inner(vector, unit)))
            .filter(|own| !own.is_zero())
            .map(|own| own.weight())
    };
    let of_unit = |unit: &Vec<Value>| {
        let of_forces =
            given.iter().filter_map(|(own, is_named)| Some(weight(own, unit)? + UNKNOWN * usize::from(*is_named)));
        of_forces.chain(weight(inertia, unit)).sum::<usize>()
    };
    Ok(bases(writer, ways, body.position.len())?
        .into_iter()
        .min_by_key(|basis| basis.iter().map(of_unit).sum::<usize>())
        .unwrap_or_default())
}

/// The axes of space, and then those that start along each of these vectors.
fn bases(writer: &Writer, ways: Vec<Vec<Value>>, dimension: usize) -> Outcome<Vec<Basis>> {
    let axes: Basis = (0..dimension)
        .map(|own| writer.evaluator.values(&axis(own, dimension), Frame::Chart))
        .collect::<Outcome<_>>()?;
    let mut units = Vec::new();
    for way in ways.into_iter().filter(|way| way.len() > 1) {
        let length = gradient_length(writer.evaluator.inputs(), &way)?;
        let unit: Vec<Value> = way.iter().filter_map(|own| own.over(&length).ok()).collect();
        if unit.len() == dimension && !units.contains(&unit) {
            units.push(unit);
        }
    }
    let others = (0..units.len()).filter_map(|first| completed(writer, &[&units[first..], &axes[..]].concat()));
    Ok([axes.clone()].into_iter().chain(others).collect())
}

/// The first of these unit vectors, with others at right angles to it.
fn completed(writer: &Writer, units: &[Vec<Value>]) -> Option<Basis> {
    let (first, others) = units.split_first()?;
    if let [x, y] = &first[..] {
        return Some(vec![first.clone(), vec![-y, x.clone()]]);
    }
    let second = others.iter().find(|own| writer.constraints.shows_zero(&inner(first, own)))?;
    let across =
        |i: usize, j: usize| writer.constraints.locus.shorten(&(&(&first[i] * &second[j]) - &(&first[j] * &second[i])));
    Some(vec![first.clone(), second.clone(), vec![across(1, 2), across(2, 0), across(0, 1)]])
}
