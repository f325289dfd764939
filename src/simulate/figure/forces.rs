//! The reactions, and the points that they act at.

use glam::DVec3;

use super::bodies::{Build, Form, gradient, statements};
use super::rig::{Spot, vector};
use super::{Arrow, Studio};
use crate::derivation::Structure;
use crate::expr::{Expr, Name, Quantity};
use crate::model::{self, System};
use crate::numeric::{Id, Mechanism, Tape};

struct Reaction {
    constraint: Option<Name>,
    at: Spot,
    force: Vec<Id>,
}

impl Studio<'_> {
    pub(super) fn arrows(
        &self,
        mechanism: &mut Mechanism,
        structure: &Structure,
        file: (&str, &[(String, i64)]),
        builds: &[Build],
    ) -> Vec<Arrow> {
        let mut reactions = Vec::new();
        for build in builds {
            let apart = structure.redundant.is_empty().then(|| by_constraint(mechanism, build)).flatten();
            reactions.extend(apart.unwrap_or_else(|| total(mechanism, file, build).into_iter().collect()));
        }
        let outputs: Vec<Id> = reactions.iter().flat_map(|reaction| reaction.force.clone()).collect();
        let tape = Tape::new(&mechanism.graph, &outputs);
        let mut forces = vec![Vec::new(); reactions.len()];
        for frame in self.frames {
            let values = tape.run(frame);
            let mut values = values.outputs().copied();
            for (reaction, force) in reactions.iter().zip(&mut forces) {
                force.push(vector(values.by_ref().take(reaction.force.len())));
            }
        }
        let arrow = |(own, force): (Reaction, _)| Arrow { constraint: own.constraint, from: self.track(own.at), force };
        let acts = |arrow: &Arrow| arrow.force.iter().any(|force| force.length() > 0.0);
        reactions.into_iter().zip(forces).map(arrow).filter(acts).collect()
    }
}

/// `None` for a wheel, on which all act at one point, and for a body that is placed by expressions.
fn by_constraint(mechanism: &mut Mechanism, build: &Build) -> Option<Vec<Reaction>> {
    let system: &System = mechanism.system;
    let holds = match &build.form {
        _ if system.constraints.is_empty() => return None,
        Form::Wheel { .. } => return None,
        Form::Held(holds) => &holds[..],
        Form::Particle | Form::Free => &[],
    };
    let mut reactions = Vec::new();
    for (name, rows) in statements(system) {
        let mut force = vec![Id::ZERO; system.bodies[build.body].position.len()];
        for row in rows {
            let multiplier = mechanism.lower(&Expr::quantity(Quantity::Multiplier(row)));
            for (part, slope) in force.iter_mut().zip(mechanism.lower_all(&gradient(system, build.body, row)?)) {
                *part = mechanism.graph.dot([(*part, Id::ONE), (multiplier, slope)]);
            }
        }
        let arm = holds.iter().find(|hold| hold.0.as_ref() == Some(name)).map_or(DVec3::ZERO, |hold| hold.1);
        if force.iter().any(|part| *part != Id::ZERO) {
            reactions.push(Reaction { constraint: Some(name.clone()), at: Spot::Fixed(build.body, arm), force });
        }
    }
    Some(reactions)
}

/// `None` where the file does not say enough about the applied forces to give it.
fn total(mechanism: &mut Mechanism, (text, constants): (&str, &[(String, i64)]), build: &Build) -> Option<Reaction> {
    let asked = format!("reaction({})", mechanism.system.bodies[build.body].name);
    let force = model::read_expression(text, constants, &[], &asked).ok()?;
    let at = match build.spots()[..] {
        [only] => only,
        _ => Spot::Fixed(build.body, DVec3::ZERO),
    };
    Some(Reaction { constraint: None, at, force: mechanism.lower_all(&force.components()) })
}
