//! The forces that the positions of the bodies build in: those of hinges, rails and rods that the file does not name.

use super::gathering::{Gathering, components, one, turning_inertia};
use super::sizes::result_named;
use crate::derivation::{ForceLabel, FreeBody, Source, moment, resultant};
use crate::expr::quantity::{Kinematic, Reactions, Subject, Variation};
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::kinematics::vectors::{Vector, cross, dot, in_space};
use crate::model::{Body, mentions};

/// How a change of one coordinate moves the centre of a body, and how it turns the body in the axes of space.
pub fn virtual_motion(body: &Body, name: &Name) -> (Vector, Vector) {
    let shift = body.position.iter().map(|own| own.clone().partial(Expr::symbol(name), Frame::Model)).collect();
    let turn = body.attitude().map_or(Vec::new(), |attitude| {
        let by = Variation { coordinate: name.clone(), frame: Frame::Model };
        let rotation = Kinematic::VirtualRotation { attitude: attitude.clone(), by };
        if attitude.is_planar { components(rotation, 1) } else { in_space(&attitude.turns, &components(rotation, 3)) }
    });
    (shift, turn)
}

impl Gathering<'_> {
    /// By Newton's third law.
    pub fn add_carried(&mut self, child: &FreeBody) {
        let (source, name) = (Source::Carried(child.body), &self.system.bodies[child.body].name);
        self.is_lumped |= child.is_lumped;
        self.has_other_work = true;
        for force in child.forces.iter().filter(|force| force.source == Source::BuiltIn) {
            let opposite = |vector: &[Expr]| vector.iter().map(|own| -own.clone()).collect();
            let label = match &force.label {
                ForceLabel::Written(own) => ForceLabel::Written(-own.clone()),
                _ => ForceLabel::Opposite(Some(name.clone())),
            };
            match &force.at {
                Some(at) => self.add(source.clone(), label, at, [(one(), opposite(&force.terms[0].direction))]),
                None if self.is_particle() => {}
                None => self.add_couple(source.clone(), label, one(), opposite(&force.terms[0].lever)),
            }
        }
    }

    /// Whatever the other forces leave unexplained, which may turn out to be zero. It gives their virtual work.
    pub fn add_built_in(&mut self, inertia: &[Expr]) -> Vec<Expr> {
        let (system, body, first) = (self.system, self.body, self.forces.len());
        let below = (system.bodies.len() > 1).then(|| body.name.clone());
        if system.incidence.cartesian(self.id).is_none() {
            let rest =
                inertia.iter().enumerate().map(|(axis, own)| own.clone() - resultant(&self.forces, axis)).collect();
            let total = Expr::component(Reactions::Reaction { of: None, on: Subject::Body(self.id) }, 0);
            let is_total =
                self.forces.iter().all(|force| force.source.rows().is_empty() && !force.source.is_built_in());
            let name = result_named(system, &total).filter(|_| is_total);
            let label = name.map_or(ForceLabel::Letter(below.clone()), |name| ForceLabel::Written(Expr::symbol(&name)));
            self.add(Source::BuiltIn, label, &self.hinge(), [(one(), rest)]);
        }
        let turning = turning_inertia(system, self.id).into_iter().enumerate();
        let rest: Vector = turning.map(|(axis, own)| own - moment(&self.forces, axis)).collect();
        if !rest.is_empty() {
            self.add_couple(Source::BuiltIn, ForceLabel::Letter(below), one(), rest);
        }
        let is_its_alone =
            |name: &&&Name| system.bodies.iter().filter(|own| system.coordinates_of(own).contains(name)).count() == 1;
        let work = |name: &&Name| {
            let ((shift, turn), terms) =
                (virtual_motion(body, name), self.forces[first..].iter().map(|own| &own.terms[0]));
            Expr::sum(terms.map(|term| dot(&term.direction, &shift) + dot(&term.lever, &turn)))
        };
        let is_steady = |own: &Expr| system.coordinates_in([own]).is_empty();
        let is_plain = !self.has_other_work
            && self.forces.len() > first
            && body.position.len() > 1
            && body.shape.moments().iter().chain([&body.mass]).all(is_steady);
        self.coordinates.iter().filter(|_| is_plain).filter(is_its_alone).map(work).collect()
    }

    /// The point that the last of its own angles turns it about; the centre, if there is none.
    fn hinge(&self) -> Vector {
        let (centre, angles) = (&self.body.position, Expr::nodes_of(self.body.shape.angles()));
        let moves = |name: &&Name| self.coordinates.contains(name) && centre.iter().any(|own| mentions(own, name));
        let Some(name) = angles.into_iter().filter_map(Expr::as_symbol).rfind(moves) else { return centre.clone() };
        let (shift, turn) = match virtual_motion(self.body, name) {
            (shift, turn) if shift.len() == 2 => (shift, [vec![Expr::number(0); 2], turn].concat()),
            (shift, turn) if shift.len() == 3 => (shift, turn),
            _ => return centre.clone(),
        };
        centre.iter().zip(cross(&turn, &shift)).map(|(own, arm)| own.clone() + arm / dot(&turn, &turn)).collect()
    }
}
