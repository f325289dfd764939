//! The reaction on each body as a book writes it: named sizes times unit vectors.

use std::collections::BTreeSet;

use super::free_body::FreeBodies;
use super::resolving::resolved;
use super::times;
use crate::algebra::Value;
use crate::derivation::{Force, Formula, Method, Reaction, Reactions, resultant};
use crate::expr::quantity::{self, Subject};
use crate::expr::{Expr, Frame};
use crate::mechanics::conservation::LARGEST_STATE;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Evaluate;
use crate::mechanics::quantities::gradient_length;
use crate::mechanics::writing::{HEAVIEST_ASIDE, Writer, if_determinate};

/// The method of multipliers has shown those, so the sizes of their forces are written in them.
pub fn reactions(writer: &mut Writer, method: Method) -> Outcome<Reactions> {
    let system = writer.kinematics.system;
    let (mut free_bodies, mut all, mut directions) = (FreeBodies::new(system), Reactions::default(), Vec::new());
    let forces = if is_short(writer)? {
        resolved(writer, &mut free_bodies)?
    } else {
        all.too_long = system.bodies.indices().filter(|body| system.incidence.cartesian(*body).is_none()).collect();
        let of = |body| {
            Ok(if all.too_long.contains(&body) { Vec::new() } else { free_bodies.of(Some(writer), body)?.forces })
        };
        system.bodies.indices().map(of).collect::<Outcome<_>>()?
    };
    for (body, forces) in system.bodies.indices().zip(&forces) {
        let is_reaction =
            |force: &&Force| !force.is_couple() && (force.source.is_built_in() || !force.source.rows().is_empty());
        let mut terms = Vec::new();
        for term in forces.iter().filter(is_reaction).flat_map(|force| &force.terms) {
            let vector = writer.evaluator.values(&term.direction, Frame::Chart)?;
            let length = gradient_length(writer.evaluator.inputs(), &vector)?;
            let (factor, direction) = match &vector[..] {
                [along] => (along.clone(), None),
                _ if length.is_zero() => continue,
                _ => {
                    let unit = vector.iter().map(|own| own.over(&length)).collect::<Result<Vec<_>, _>>()?;
                    let (place, sign) = place_among(&mut directions, unit);
                    (&length * &Value::number(sign), Some(place))
                }
            };
            terms.push((times(&term.size, &writer.shortest(&[factor])?), direction));
        }
        let total = quantity::Reactions::Reaction { of: None, on: Subject::Body(body) };
        let component = |axis| match system.incidence.cartesian(body) {
            Some(_) => Expr::component(total.clone(), axis),
            None => resultant(forces.iter().filter(is_reaction), axis),
        };
        let meaning = Expr::vector((0..system.dimension()).map(component).collect());
        all.each.extend((!terms.is_empty()).then_some(Reaction { body, terms, meaning }));
    }
    all.directions = directions.iter().map(|own| writer.shortest(own)).collect::<Outcome<_>>()?;
    let moving = system.coordinates_in(system.bodies.iter().flat_map(|body| &body.position));
    for (index, name) in system.coordinates.iter().map(|own| &own.name).enumerate() {
        let value = writer.constraints.reaction(index);
        if (!moving.contains(&name) || !all.too_long.is_empty()) && !value.is_zero() && value.weight() <= HEAVIEST_ASIDE
        {
            let meaning =
                Expr::quantity(quantity::Reactions::Reaction { of: None, on: Subject::Coordinate(name.clone()) });
            all.along.push((name.clone(), Formula { meaning, printed: free_bodies.sizes.written(writer, &value)? }));
        }
    }
    let printed =
        all.each.iter().flat_map(|own| &own.terms).map(|own| &own.0).chain(all.along.iter().map(|own| &own.1.printed));
    let used: BTreeSet<Expr> = Expr::nodes_of(printed).into_iter().cloned().collect();
    let of_rows = system.constraints.indices().map(|row| (free_bodies.sizes.of_row(row), Some(row)));
    let built_in = forces
        .iter()
        .flatten()
        .filter(|force| force.source == crate::derivation::Source::BuiltIn)
        .flat_map(|force| &force.terms);
    for (size, row) in of_rows.chain(built_in.map(|term| (term.size.clone(), None))).filter(|own| used.contains(&own.0))
    {
        let formula = match row.filter(|_| method == Method::Multipliers) {
            Some(row) => {
                let scale = free_bodies.sizes.scale(writer, row)?;
                Some(Formula {
                    meaning: size.clone(),
                    printed: times(&Expr::multiplier(row), &writer.shortest(&[scale])?),
                })
            }
            None => if_determinate(writer.solved(size.clone()))?,
        };
        match formula {
            Some(formula) => all.sizes.push(formula),
            None => all.open.push(size),
        }
    }
    Ok(all)
}

/// Whether the forces that are built in are worth finding.
fn is_short(writer: &Writer) -> Outcome<bool> {
    let system = writer.kinematics.system;
    let positions: Vec<Expr> = system.bodies.iter().flat_map(|body| body.position.clone()).collect();
    let is_light = || {
        Outcome::Ok(
            writer.evaluator.values(&positions, Frame::Chart)?.iter().map(Value::weight).sum::<usize>()
                <= HEAVIEST_ASIDE / 4,
        )
    };
    Ok(system.state().len() <= LARGEST_STATE && writer.solution.is_closed() && is_light()?)
}

/// A vector and its opposite share a place.
fn place_among(known: &mut Vec<Vec<Value>>, unit: Vec<Value>) -> (usize, i64) {
    let opposite: Vec<Value> = unit.iter().map(|own| -own).collect();
    let found = known.iter().enumerate().rev().find(|(_, own)| **own == unit || **own == opposite);
    match found {
        Some((place, own)) => (place, if *own == unit { 1 } else { -1 }),
        None => {
            known.push(unit);
            (known.len() - 1, 1)
        }
    }
}
