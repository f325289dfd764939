//! A row that equates components of points, as a pin or a straight guide does, says at which points it acts.

use super::tree::terms;
use super::{Constraint, ConstraintKind, System};
use crate::expr::quantity::Kinematic;
use crate::expr::{BodyId, Expr, Kind, Quantity};

/// A component of a point of a body, as a term of a row.
pub struct Pin {
    pub body: BodyId,
    pub at: Vec<Expr>,
    pub axis: usize,
    pub sign: i32,
}

impl System {
    /// `None` unless each term that moves is such a component, each of another body, and one is off a centre.
    pub fn pins_of(&self, row: &Constraint) -> Option<Vec<Pin>> {
        let (mut pins, mut open) = (Vec::<Pin>::new(), vec![(&row.function, 1)]);
        while let Some((sum, sign)) = open.pop() {
            for term in terms(sum).into_iter().filter(|own| !self.coordinates_in([*own]).is_empty()) {
                let (at, axis) = match term.kind() {
                    Kind::Product(factors) if factors.len() == 2 && factors[0].is_integer(-1) => {
                        open.push((&factors[1], -sign));
                        continue;
                    }
                    Kind::Quantity(point @ Quantity::Kinematic(Kinematic::Point { .. }), axis) => {
                        ((0..self.dimension()).map(|own| Expr::component(point.clone(), own)).collect(), *axis)
                    }
                    _ => {
                        let place = |body: &super::Body| {
                            Some((body.position.clone(), body.position.iter().position(|own| own == term)?))
                        };
                        let mut places = self.bodies.iter().filter_map(place);
                        places.next().filter(|_| places.next().is_none())?
                    }
                };
                let body = self.owner_of(&at).filter(|body| pins.iter().all(|own| own.body != *body))?;
                pins.push(Pin { body, at, axis, sign });
            }
        }
        let is_off_centre = pins.iter().any(|pin| pin.at != self.bodies[pin.body].position);
        (is_off_centre && row.kind != ConstraintKind::Velocity).then_some(pins)
    }
}
