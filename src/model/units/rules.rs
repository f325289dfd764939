//! The unit that each statement demands of its parts.

use std::mem::take;

use super::dimension::Dimension;
use super::infer::{Inference, argument_of};
use crate::expr::{Expr, Kind};
use crate::model::builder::Builder;
use crate::model::facts::Uses;
use crate::model::{Assertion, Body, Claim, Load, Property, Seat, Shape, System, Target};

impl Inference<'_, '_> {
    /// What fixes a unit outright comes first, so that a slip is blamed where it stands.
    pub fn check(&mut self, system: &System) {
        for function in system.functions.iter().filter(|function| *function.argument.kind() == Kind::Time) {
            let argument = self.of_name(&argument_of(&function.name));
            self.unknowns.equate(&argument, &Dimension::time());
        }
        system.bodies.iter().for_each(|body| self.check_body(body));
        self.place = self.builder.units.gravity;
        system.gravity.iter().for_each(|field| self.require(field, &Dimension::of(&[0, 1, -2]), "gravity"));
        for constraint in &system.constraints {
            self.place = constraint.span;
            self.of(&constraint.function);
        }
        for placement in system.chart.iter().flat_map(|chart| &chart.placements) {
            self.place = placement.span;
            self.equate(&Expr::symbol(&placement.coordinate), &placement.value);
        }
        let energies = [
            (&system.kinetic, Dimension::energy(), "kinetic energy"),
            (&system.potential, Dimension::energy(), "a potential"),
            (&system.dissipation, Dimension::energy() / Dimension::time(), "a dissipation function"),
        ];
        for (terms, dimension, what) in energies {
            for term in terms {
                self.place = term.span;
                self.require(&term.value, &dimension, what);
            }
        }
        system.loads.iter().for_each(|load| self.check_load(load));
        for assumption in &system.assumptions {
            self.place = assumption.span;
            self.compare(&assumption.lesser, &assumption.greater);
        }
        self.check_names_and_values();
        for question in &system.questions {
            self.place = question.span;
            self.of(&question.value);
        }
        system.claims.iter().for_each(|claim| self.check_claim(claim));
    }

    fn check_body(&mut self, body: &Body) {
        self.place = body.span;
        self.require(&body.mass, &Dimension::of(&[1]), "a mass");
        body.position.iter().for_each(|part| self.require(part, &Dimension::of(&[0, 1]), "a position"));
        let (moments, angles) = match &body.shape {
            Shape::Point => return,
            Shape::Planar { inertia, angle } => (std::slice::from_ref(inertia), vec![angle]),
            Shape::Spatial { inertia, rotation } => (&inertia[..], rotation.iter().map(|turn| &turn.angle).collect()),
        };
        moments.iter().for_each(|moment| self.require(moment, &Dimension::of(&[1, 2]), "a moment of inertia"));
        angles.into_iter().for_each(|angle| self.require(angle, &Dimension::pure(), "an angle"));
    }

    fn check_load(&mut self, load: &Load) {
        self.place = load.span;
        for (axis, value) in load.value.iter().enumerate() {
            let along = match &load.on {
                Seat::Place(place) => self.of(&place[axis]).unwrap_or_else(|| Dimension::of(&[0, 1])),
                Seat::Rotation(_) => Dimension::pure(),
            };
            let what = if self.unknowns.resolve(&along) == Dimension::pure() { "a torque" } else { "this force" };
            self.require(value, &(Dimension::energy() / along), what);
        }
    }

    fn check_names_and_values(&mut self) {
        for (value, span) in take(&mut self.builder.units.definitions) {
            self.place = span;
            self.of(&value.into_expr());
        }
        for (target, value, span) in take(&mut self.builder.units.assignments) {
            self.place = span;
            self.compare(&target, &value);
        }
        let placeholder = Builder::function_argument();
        for (name, value, span) in take(&mut self.builder.units.functions) {
            // A value without parameters, such as `cos(2 t)`, is data: its numbers carry the units.
            if value.contains(|kind| matches!(kind, Kind::Symbol(_)) && kind != placeholder.kind()) {
                let value = value.replace(|node| (*node == placeholder).then(|| Expr::symbol(&argument_of(&name))));
                let wanted = self.of_name(&name);
                self.place = span;
                self.require(&value, &wanted, &format!("the value of `{name}`"));
            }
        }
    }

    fn check_claim(&mut self, claim: &Claim) {
        self.place = claim.span;
        let (left, right) = match &claim.assertion {
            Assertion::Equal(left, right) | Assertion::About { value: left, target: right, .. } => (left, right),
            Assertion::AtLeast { greater, lesser } => (greater, lesser),
            Assertion::Has { property: Property::Conserved(value), .. } => (value, value),
            Assertion::Has { .. } => return,
        };
        let has_data = claim.given.0.iter().any(|entry| {
            matches!(entry.target, Target::Parameter(_))
                && !entry.value.is_integer(0)
                && self.builder.uses(&entry.value) == Uses::NOTHING
        });
        for (left, right) in parts(left).iter().zip(parts(right)) {
            match [left, right].map(|side| !(has_data && self.is_in_numbers(side))) {
                [true, true] => self.compare(left, right),
                [true, false] => drop(self.of(left)),
                [false, true] => drop(self.of(right)),
                [false, false] => {}
            }
        }
    }

    /// Whether numbers stand where the parameters would, as in `30 cos θ - 10`.
    fn is_in_numbers(&mut self, side: &Expr) -> bool {
        let has_number = |kind: &Kind| match kind {
            Kind::Sum(terms) => terms.iter().any(|term| term.as_number().is_some()),
            Kind::Product(factors) => {
                factors.iter().any(|factor| factor.as_number().is_some_and(|number| *number != -1))
            }
            Kind::Quotient(above, below) => above.as_number().or(below.as_number()).is_some(),
            _ => false,
        };
        !self.builder.uses(side).any(Uses::PARAMETER) && side.contains(has_number)
    }
}

fn parts(value: &Expr) -> &[Expr] {
    if let Kind::Vector(parts) = value.kind() { parts } else { std::slice::from_ref(value) }
}
