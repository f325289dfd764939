//! The unit that each statement demands of its parts.

use super::infer::{Inference, argument_of};
use super::record::{function_argument, numbered_parameters};
use crate::expr::quantity::{Friction, Parameter, Round, Support};
use crate::expr::{Expr, Kind};
use crate::model::facts::Uses;
use crate::model::part::{Field, Part, PartKind};
use crate::model::question::{Assertion, Claim, Property, Target};
use crate::model::system::{Body, Load, LoadTarget, System};
use crate::units::{Dimension, dimension_of};

impl Inference<'_> {
    /// What fixes a unit outright comes first, so that a slip is blamed where it stands.
    pub fn check(&mut self, system: &System) {
        for function in system.functions.iter().filter(|function| function.arguments == [Expr::time()]) {
            let argument = self.of_name(&argument_of(&function.name));
            self.unknowns.equate(&argument, &Dimension::time());
        }
        system.bodies.iter().for_each(|body| self.check_body(body));
        system.parts.iter().for_each(|part| self.check_part(part));
        for own in &system.intermittent {
            self.statement = own.span;
            own.closing.iter().for_each(|closing| {
                self.require(&closing.restitution(), &Dimension::pure(), "a coefficient of restitution")
            });
        }
        self.statement = self.record.gravity;
        system.gravity.iter().for_each(|field| self.require(field, &Dimension::of(&[0, 1, -2]), "gravity"));
        for constraint in &system.constraints {
            self.statement = constraint.span;
            self.of(&constraint.function);
        }
        for placement in system.chart.iter().flat_map(|chart| &chart.placements) {
            self.statement = placement.span;
            self.equate(&Expr::symbol(&placement.coordinate), &placement.value);
        }
        let energies = [
            (&system.kinetic, Dimension::energy(), "kinetic energy"),
            (&system.potential, Dimension::energy(), "a potential"),
            (&system.lagrangian, Dimension::energy(), "a Lagrangian"),
            (&system.dissipation, Dimension::energy() / Dimension::time(), "a dissipation function"),
        ];
        for (terms, dimension, what) in energies {
            for term in terms {
                self.statement = term.span;
                self.require(&term.value, &dimension, what);
            }
        }
        system.loads.iter().for_each(|load| self.check_load(load));
        for assumption in &system.assumptions {
            self.statement = assumption.span;
            self.compare(&assumption.lesser, &assumption.greater);
        }
        self.check_names_and_values();
        for question in &system.questions {
            self.statement = question.span;
            match &question.shown_in {
                Some((unit, _)) => self.require(&question.value, &dimension_of(unit), "to be shown so, a result"),
                None => drop(self.of(&question.value)),
            }
        }
        for claim in &system.claims {
            self.with_numbers(&numbered_parameters(&claim.given), |inference| inference.check_claim(claim));
        }
    }

    fn check_body(&mut self, body: &Body) {
        self.statement = body.span;
        self.require(&body.mass, &Dimension::of(&[1]), "a mass");
        body.position.iter().for_each(|part| self.require(part, &Dimension::of(&[0, 1]), "a position"));
        for (_, _, entry) in body.shape.inertia() {
            self.require(entry, &Dimension::of(&[1, 2]), "a moment of inertia");
        }
        self.lengths(body.outline.iter().flat_map(|outline| &outline.sizes), "a size");
        body.exchange.iter().flatten().for_each(|part| self.require(part, &Dimension::of(&[0, 1, -1]), "a velocity"));
        body.shape.angles().into_iter().for_each(|angle| self.require(angle, &Dimension::pure(), "an angle"));
    }

    fn lengths<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>, what: &str) {
        all.into_iter().for_each(|length| self.require(length, &Dimension::of(&[0, 1]), what));
    }

    fn check_part(&mut self, part: &Part) {
        self.statement = part.span;
        match &part.kind {
            PartKind::Frame(pose) => {
                self.lengths(&pose.centre, "a position");
                pose.attitude.exprs().into_iter().for_each(|angle| self.require(angle, &Dimension::pure(), "an angle"));
            }
            PartKind::Rod(link) | PartKind::String(link) => {
                self.lengths(link.points.iter().flatten(), "a position");
                self.lengths([&link.length], "a length");
            }
            PartKind::Spring(spring) => {
                let is_torsion = part.field(Field::Angle).is_some();
                let extent = if is_torsion { Dimension::pure() } else { Dimension::of(&[0, 1]) };
                spring
                    .ends
                    .iter()
                    .flatten()
                    .for_each(|end| self.require(end, &extent, if is_torsion { "an angle" } else { "a position" }));
                self.lengths([&spring.length], "a length");
                let stiffness = Dimension::energy() / extent.pow(2);
                self.require(&spring.stiffness, &stiffness, "this stiffness");
                self.require(&spring.damping, &(stiffness * Dimension::time()), "this damping");
            }
            PartKind::Surface(Support::Plane { through, normal, .. }) => {
                self.lengths(through, "a position");
                normal.windows(2).for_each(|pair| self.compare(&pair[0], &pair[1]));
            }
            PartKind::Surface(
                Support::Outside(Round { centre, radius, .. }) | Support::Inside(Round { centre, radius, .. }),
            ) => {
                self.lengths(centre, "a position");
                self.lengths([radius], "a radius");
            }
            PartKind::Contact { touch, holding, .. } => {
                self.lengths(&touch.of.centre, "a position");
                holding.iter().for_each(|own| self.require(own, &Dimension::pure(), "a coefficient of friction"));
            }
            PartKind::Impulse(blow) => {
                self.lengths(&blow.on, "a position");
                blow.of.iter().for_each(|part| self.require(part, &Dimension::of(&[1, 1, -1]), "an impulse"));
            }
            PartKind::Rough(_) | PartKind::Balance => {}
        }
        if let Some(Friction::Sliding { coefficient, .. } | Friction::Rough { coefficient, .. }) = part.friction() {
            self.require(coefficient, &Dimension::pure(), "a coefficient of friction");
        }
    }

    fn check_load(&mut self, load: &Load) {
        self.statement = load.span;
        for (axis, value) in load.value.iter().enumerate() {
            let along = match &load.on {
                LoadTarget::Position(point) => self.of(&point[axis]).unwrap_or_else(|| Dimension::of(&[0, 1])),
                LoadTarget::Velocity(_) => Dimension::of(&[0, 1]),
                LoadTarget::Rotation(_) => Dimension::pure(),
            };
            let what = if self.unknowns.resolve(&along) == Dimension::pure() { "a torque" } else { "this force" };
            self.require(value, &(Dimension::energy() / along), what);
        }
    }

    fn check_names_and_values(&mut self) {
        let record = self.record;
        for (value, span) in &record.definitions {
            self.statement = *span;
            self.of(value);
        }
        for (target, value, span) in &record.assignments {
            self.statement = *span;
            let numbered = record.numbered_around(*span);
            self.with_numbers(numbered, |inference| inference.compare(target, value));
        }
        let placeholder = function_argument(0);
        for (name, value, span) in &record.functions {
            // A value without parameters, such as `cos(2 t)`, is data: its numbers carry the units.
            if value.contains(|kind| matches!(kind, Kind::Symbol(_)) && kind != placeholder.kind()) {
                let value = value.replace(|node| (*node == placeholder).then(|| Expr::symbol(&argument_of(name))));
                let wanted = self.of_name(name);
                self.statement = *span;
                self.require(&value, &wanted, &format!("the value of `{name}`"));
            }
        }
    }

    fn check_claim(&mut self, claim: &Claim) {
        self.statement = claim.span;
        let (left, right) = match &claim.assertion {
            Assertion::Equal(left, right) | Assertion::About { value: left, target: right, .. } => (left, right),
            Assertion::AtLeast { greater, lesser } => (greater, lesser),
            Assertion::Has { property: Property::Conserved(value), .. } => (value, value),
            Assertion::Has { .. } | Assertion::Holds { .. } => return,
        };
        let has_data = claim.given.0.iter().any(|entry| {
            matches!(entry.target, Target::Parameter(_)) && !entry.value.is_integer(0) && self.is_bare(&entry.value)
        });
        for (left, right) in parts(left).iter().zip(&parts(right)) {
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
        !self.facts.of(side).uses.any(Uses::PARAMETER) && side.contains(has_number)
    }
}

fn parts(value: &Expr) -> Vec<Expr> {
    if let Kind::Vector(_) = value.kind() { value.components() } else { vec![value.clone()] }
}
