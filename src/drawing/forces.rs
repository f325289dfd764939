//! The reactions, and the points that they act at.

use glam::DVec3;

use super::bodies::{Mounting, Outline, gradient, statements};
use super::kinematics::{BodyPoint, vector};
use super::shapes::Arrow;
use super::survey::Survey;
use crate::derivation::Structure;
use crate::expr::{Expr, Name};
use crate::model::{self, System};
use crate::numeric::{Compiler, Id, Tape};

struct Reaction {
    constraint: Option<Name>,
    at: BodyPoint,
    force: Vec<Id>,
}

impl Survey<'_> {
    pub(super) fn arrows(
        &self,
        compiler: &mut Compiler,
        structure: &Structure,
        file: (&str, &[(String, i64)]),
        outlines: &[Outline],
    ) -> Vec<Arrow> {
        let mut reactions = Vec::new();
        for outline in outlines {
            let apart = structure.redundant.is_empty().then(|| by_constraint(compiler, outline)).flatten();
            reactions.extend(apart.unwrap_or_else(|| total(compiler, file, outline).into_iter().collect()));
        }
        let outputs: Vec<Id> = reactions.iter().flat_map(|reaction| reaction.force.clone()).collect();
        let tape = Tape::new(&compiler.graph, &outputs);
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
fn by_constraint(compiler: &mut Compiler, outline: &Outline) -> Option<Vec<Reaction>> {
    let system: &System = compiler.system;
    let holds = match &outline.mounting {
        _ if system.constraints.is_empty() => return None,
        Mounting::Wheel { .. } => return None,
        Mounting::Hinged(holds) => &holds[..],
        Mounting::Particle | Mounting::Free => &[],
    };
    let mut reactions = Vec::new();
    for (name, rows) in statements(system) {
        let mut force = vec![Id::ZERO; system.bodies[outline.body].position.len()];
        for row in rows {
            let multiplier = compiler.lower(&Expr::multiplier(row));
            for (part, slope) in force.iter_mut().zip(compiler.lower_all(&gradient(system, outline.body, row)?)) {
                *part = compiler.graph.dot([(*part, Id::ONE), (multiplier, slope)]);
            }
        }
        let arm = holds.iter().find(|hold| hold.0.as_ref() == Some(name)).map_or(DVec3::ZERO, |hold| hold.1);
        if force.iter().any(|part| *part != Id::ZERO) {
            reactions.push(Reaction { constraint: Some(name.clone()), at: BodyPoint::Fixed(outline.body, arm), force });
        }
    }
    Some(reactions)
}

/// `None` where the file does not say enough about the applied forces to give it.
fn total(compiler: &mut Compiler, (text, constants): (&str, &[(String, i64)]), outline: &Outline) -> Option<Reaction> {
    let asked = format!("reaction({})", compiler.system.bodies[outline.body].name);
    let force = model::read_expression(text, constants, &[], &asked).ok()?;
    let at = match outline.points()[..] {
        [only] => only,
        _ => BodyPoint::Fixed(outline.body, DVec3::ZERO),
    };
    Some(Reaction { constraint: None, at, force: compiler.lower_all(&force.components()) })
}
