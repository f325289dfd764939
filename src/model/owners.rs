//! Which body a point belongs to, and which bodies a part names. Like `incidence`, it is read off the file.

use rustc_hash::FxHashSet;

use super::{Body, Field, Given, Part, PartKind, Phase, Shape, System, Target};
use crate::expr::quantity::{Friction, Kinematic, Pose, Support, Touch, Turn};
use crate::expr::{BodyId, Expr, Kind, Name, Quantity};

pub fn mentions(expr: &Expr, name: &Name) -> bool {
    expr.contains(|kind| matches!(kind, Kind::Symbol(own) if own == name))
}

impl System {
    /// For the centre of a body, or a `point(…)` of one.
    pub fn owner_of(&self, point: &[Expr]) -> Option<BodyId> {
        let mut first = point.first()?;
        while let Kind::Named(_, inner) = first.kind() {
            first = inner;
        }
        let of_point = || match first.kind().as_quantity()? {
            Quantity::Kinematic(Kinematic::Point { pose, .. }) => self.body_with_axes(&pose.attitude.name),
            _ => None,
        };
        let mut centred = self.bodies.iter_enumerated().filter(|(_, body)| body.position == point);
        // Of bodies that share a centre, as a rotor and its plate do, the position names none.
        match (centred.next(), centred.next()) {
            (Some((only, _)), None) => Some(only),
            (first, _) => of_point().or(first.map(|(body, _)| body)),
        }
    }

    /// The body of this name, or else the first that is fixed on the frame of this name.
    pub fn body_with_axes(&self, name: &Name) -> Option<BodyId> {
        let fixed = || {
            let pose = self.frame(name)?.1;
            let of_frame =
                self.coordinates_in(pose.centre.iter().chain(pose.attitude.turns.iter().flat_map(Turn::parts)));
            self.bodies.position(|own| own.on.as_ref() == Some(name) && self.coordinates_of(own) == of_frame)
        };
        self.bodies.position(|own| own.name == *name).or_else(fixed)
    }

    pub fn frame(&self, name: &Name) -> Option<(&Part, &Pose)> {
        self.parts.iter().find_map(|part| match &part.kind {
            PartKind::Frame(pose) if part.name == *name => Some((part, pose)),
            _ => None,
        })
    }

    /// In the order of the file.
    pub fn coordinates_in<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<&Name> {
        let symbols: FxHashSet<&Name> = Expr::nodes_of(exprs).into_iter().filter_map(Expr::as_symbol).collect();
        self.coordinates.iter().map(|own| &own.name).filter(|name| symbols.contains(name)).collect()
    }

    /// Those that move or turn it.
    pub fn coordinates_of(&self, body: &Body) -> Vec<&Name> {
        self.coordinates_in(body.position.iter().chain(body.shape.angles()))
    }

    /// The body that takes the reaction of a contact.
    pub fn carrier_of(&self, contact: &Part, touch: &Touch) -> Option<BodyId> {
        let named =
            |part: &Part| part.field(Field::On).or(part.field(Field::Inside)).and_then(Expr::as_symbol).cloned();
        let body = |name: &Name| self.bodies.position(|own| own.name == *name);
        let surface = self.parts.iter().find(|own| Some(&own.name) == named(contact).as_ref());
        let anchor = match &touch.on {
            Support::Plane { through, .. } => through,
            Support::Outside(round) | Support::Inside(round) => &round.centre,
        };
        let moves = self.coordinates.iter().any(|own| anchor.iter().any(|part| mentions(part, &own.name)));
        body(&named(surface.unwrap_or(contact)).unwrap_or(contact.name.clone()))
            .or(self.owner_of(anchor).filter(|_| moves))
    }

    pub fn bodies_named_by(&self, part: &Part) -> Vec<BodyId> {
        let mut all: Vec<BodyId> = match &part.kind {
            PartKind::Rod(link) | PartKind::String(link) => {
                link.points.iter().filter_map(|own| self.owner_of(own)).collect()
            }
            PartKind::Spring(spring) if part.field(Field::Angle).is_some() => {
                let is_twisted =
                    |body: &BodyId| self.own_angle(*body).is_some_and(|name| mentions(&spring.ends[1][0], name));
                self.bodies.indices().filter(is_twisted).collect()
            }
            PartKind::Spring(spring) => spring.ends.iter().filter_map(|own| self.owner_of(own)).collect(),
            PartKind::Contact { touch, .. } => {
                self.owner_of(&touch.of.centre).into_iter().chain(self.carrier_of(part, touch)).collect()
            }
            PartKind::Rough(Friction::Rough { particle, .. }) => vec![*particle],
            _ => Vec::new(),
        };
        all.sort();
        all.dedup();
        all
    }

    /// The one coordinate in the angle of a body in the plane, if it is in no other body's.
    pub fn own_angle(&self, body: BodyId) -> Option<&Name> {
        let Shape::Planar { angle, .. } = &self.bodies[body].shape else { return None };
        let mut names = self.coordinates.iter().map(|own| &own.name).filter(|name| mentions(angle, name));
        let name = names.next().filter(|_| names.next().is_none())?;
        let turned = self.bodies.iter().filter(|own| own.shape.angles().into_iter().any(|angle| mentions(angle, name)));
        (turned.count() == 1).then_some(name)
    }

    /// Whether the coordinate moves the centre of no body.
    pub fn turns_alone(&self, coordinate: &Name) -> bool {
        !self.bodies.iter().flat_map(|body| &body.position).any(|own| mentions(own, coordinate))
    }

    /// That of a figure with these values; `None` for the plain one.
    pub fn phase_drawn(&self, given: &Given) -> Option<Phase> {
        self.phase_of([], &given.keeping(Target::is_of_phase), false)
    }
}
