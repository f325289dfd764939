//! The centre of mass as a running mean, and each momentum as the growth of K under a rigid motion of the bodies.

use crate::expr::quantity::Momenta;
use crate::model::Body;
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::Id;

pub fn meaning(compiler: &mut Compiler, quantity: &Momenta) -> Vec<Id> {
    let (bodies, dimension) = (&compiler.system.bodies, compiler.system.dimension());
    let unit = |axis: usize| [0, 1, 2].map(|own| if own == axis { Id::ONE } else { Id::ZERO });
    match quantity {
        Momenta::CentreOfMass => {
            let (mut total, mut mean) = (Id::ZERO, vec![Id::ZERO; dimension]);
            for body in bodies.iter().filter(|body| !body.mass.is_integer(0)) {
                let (mass, position, graph) =
                    (compiler.lower(&body.mass), compiler.lower_all(&body.position), &mut compiler.graph);
                total = graph.add(total, mass);
                let (share, back) = (graph.div(mass, total), graph.difference(&mean, &position));
                let step = graph.multiple(share, &back);
                mean = graph.difference(&mean, &step);
            }
            mean
        }
        Momenta::Linear => {
            (0..dimension).map(|axis| growth(compiler, bodies.iter(), |_, _| unit(axis), [Id::ZERO; 3])).collect()
        }
        Momenta::Angular { of, about } => {
            let pivot = compiler.lower_all(&about.0);
            let about_axis = |axis: usize| {
                let swept = |compiler: &mut Compiler, centre: &[Id]| {
                    let arm = compiler.graph.difference(centre, &pivot);
                    compiler.graph.cross(&unit(axis), &arm)
                };
                let chosen = bodies.iter_enumerated().filter(|(id, _)| of.is_none_or(|only| only == *id));
                growth(compiler, chosen.map(|(_, body)| body), swept, unit(axis))
            };
            (if dimension == 3 { 0..3 } else { 2..3 }).map(about_axis).collect()
        }
    }
}

/// For each unit of a motion that gives each centre the velocity `shift`, and each body the angular velocity `turn`.
fn growth<'b>(
    compiler: &mut Compiler,
    bodies: impl Iterator<Item = &'b Body>,
    shift: impl Fn(&mut Compiler, &[Id]) -> [Id; 3],
    turn: [Id; 3],
) -> Id {
    let mut terms = Vec::new();
    for body in bodies {
        let position = compiler.lower_all(&body.position);
        let (shift, velocity): (_, Vec<Id>) =
            (shift(compiler, &position), position.iter().map(|own| compiler.coasting_rate(*own)).collect());
        terms.push((compiler.lower(&body.mass), compiler.graph.inner(&shift, &velocity)));
        let Some(attitude) = body.attitude() else { continue };
        let (spin, turn) = (compiler.angular_velocity(&attitude), compiler.in_axes(&attitude.turns, &turn));
        for (row, column, entry) in body.shape.inertia() {
            terms.push((
                compiler.lower(entry),
                compiler.graph.mul(turn[if attitude.is_planar { 2 } else { row }], spin[column]),
            ));
        }
    }
    compiler.graph.dot(terms)
}
