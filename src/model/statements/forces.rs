//! Energies and applied loads.

use rustc_hash::FxHashMap;

use super::allowed::Slot;
use crate::diagnostic::Span;
use crate::expr::Expr;
use crate::model::builder::{Builder, Outcome, advise, refuse};
use crate::model::facts::Uses;
use crate::model::lower::{Applied, Value};
use crate::model::read::Tree;
use crate::model::{Load, Seat, Shape, Term};
use crate::syntax::{Form, Run, Statement};

impl Builder<'_> {
    pub fn force_statement(&mut self, statement: &Statement) -> Outcome<()> {
        let span = statement.span;
        match &statement.form {
            Form::Gravity(run) => self.gravity(run)?,
            Form::Kinetic(run) => {
                let value = self.scalar_in(Slot::geometric("kinetic energy").and(Uses::SPEED), run)?;
                self.system.kinetic.push(Term { value, span });
            }
            Form::Potential(run) => {
                let instead = Some("apply a force that depends on speeds with `force on …: …`, or use `dissipation`");
                let value = self.scalar_in(Slot { instead, ..Slot::geometric("a potential") }, run)?;
                self.add_energy(&value, false);
                self.system.potential.push(Term { value, span });
            }
            Form::Dissipation(run) => {
                let value = self.scalar_in(Slot::geometric("a dissipation function").and(Uses::SPEED), run)?;
                self.add_energy(&value, true);
                self.system.dissipation.push(Term { value, span });
            }
            Form::Force { on, value } => self.force(on, value, span)?,
            Form::Torque { on, value } => self.torque(on, value, span)?,
            Form::Assume(chains) => {
                for chain in chains {
                    self.attempt(|builder| builder.assumption(chain));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn add_energy(&mut self, value: &Expr, by_speed: bool) {
        let (place, weights) = (value.clone().into(), Expr::number(-1).into());
        self.mechanism.applied.push(Applied { place, weights, by_speed, statement: self.current });
    }

    fn force(&mut self, on: &Run, value: &Run, span: Span) -> Outcome<()> {
        let (on, value) = self.read_both(on, value)?;
        let place = self.value_in(Slot::geometric("the place of a force"), &on)?;
        let moves = place.parts().iter().any(|part| self.uses(part).any(Uses::COORDINATE));
        if !moves && !self.system.bodies.iter().any(|body| body.position == place.parts()) {
            let message = format!("a force on `{}` can do no work, since no coordinate moves it", self.quote(on.span));
            return advise(message, on.span, "apply it to a particle, a body, a `point(…)` or a coordinate");
        }
        let weights = self.load(Seat::Place(place.parts().to_vec()), (&on, &value), "a force", span)?;
        self.mechanism.applied.push(Applied { place, weights, by_speed: false, statement: self.current });
        Ok(())
    }

    fn torque(&mut self, on: &Run, value: &Run, span: Span) -> Outcome<()> {
        let (on, value) = self.read_both(on, value)?;
        if self.named_body(&on)?.is_none() && !self.lower(&on)?.is_vector() {
            let angle = self.quote(on.span);
            return advise(
                "a torque acts on a body",
                on.span,
                format!("for a torque along an angle, write `force on {angle}: …`"),
            );
        }
        let (place, body) = self.rigid_body(&on)?;
        let seat = match body.shape {
            Shape::Planar { angle, .. } => Seat::Place(vec![angle]),
            _ => Seat::Rotation(place),
        };
        self.load(seat, (&on, &value), "a torque", span).map(drop)
    }

    fn load(&mut self, seat: Seat, (on, tree): (&Tree, &Tree), what: &'static str, span: Span) -> Outcome<Value> {
        let length = if let Seat::Place(place) = &seat { place.len() } else { 3 };
        let value = self.value_in(Slot::geometric(what).and(Uses::SPEED | Uses::MULTIPLIER), tree)?.widened(length);
        if value.len() != length {
            let wanted = if length == 1 { "a scalar".to_owned() } else { format!("a vector of {length} components") };
            return refuse(
                format!("{what} on `{}` is {wanted}, but this is {}", self.quote(on.span), value.shape()),
                tree.span,
            );
        }
        for part in value.parts() {
            match self.degree(part, Uses::MULTIPLIER, &mut FxHashMap::default()) {
                0 => {}
                1 => self.mechanism.has_friction = true,
                _ => {
                    let hint =
                        "write `normal(…)` or `-normal(…)`, whichever is positive, outside any function or power";
                    return advise(format!("{what} must be linear in the reactions"), tree.span, hint);
                }
            }
        }
        let written = (self.written(on)?, self.written(tree)?);
        self.system.loads.push(Load { on: seat, value: value.parts().to_vec(), written, span });
        Ok(value)
    }
}
