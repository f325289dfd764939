//! The total reaction on a body that is placed by expressions: m r″ less the forces applied to it.

use super::Value;
use super::value::times;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Frame, Name};
use crate::model::builder::{Builder, Outcome, Stage, advise};
use crate::model::facts::Uses;
use crate::model::{Body, Shape};

/// A force, a potential or a dissipation function, which does the virtual work `weights` · δ`place`.
#[derive(Clone)]
pub struct Applied {
    pub place: Value,
    pub weights: Value,
    /// Whether the speeds vary in `place`, as they do in a dissipation function.
    pub by_speed: bool,
    /// The place of its statement among the instances.
    pub statement: usize,
}

impl Builder<'_> {
    pub(super) fn unbalanced_force(&mut self, body: usize, span: Span) -> Outcome<Value> {
        let Body { name, mass, position, .. } = self.body(body)?;
        if self.stage < Stage::Questions {
            let message = format!("a load cannot hold the total reaction on `{name}`");
            return advise(message, span, "use `normal(…)` or `tension(…)`");
        }
        let weight = self.system.gravity.iter().map(|field| times(mass.clone(), field.clone()));
        let mut forces: Vec<Value> = vec![weight.collect()];
        for applied in self.mechanism.applied.clone() {
            self.charge(applied.place.len(), span)?;
            forces.extend(self.shares(body, &applied, span)?);
        }
        let mut parts = Vec::new();
        for (axis, part) in position.iter().enumerate() {
            let speed = self.rate_of(part);
            let inertial = times(mass.clone(), self.rate_of(&speed));
            let applied = forces.iter().filter_map(|force| force.parts().get(axis));
            parts.push(Expr::sum([inertial].into_iter().chain(applied.map(|force| -force.clone()))));
        }
        Ok(parts.into_iter().collect())
    }

    /// The forces on this body: through its name, and along coordinates that are named outright.
    fn shares(&mut self, body: usize, applied: &Applied, asked: Span) -> Outcome<Vec<Value>> {
        let Applied { place, weights, by_speed, statement } = applied;
        let source = self.instances[*statement].statement.span;
        let Some(freed) = self.freed(*statement, place.parts())? else {
            let along = |_: &Self, name: &Name| {
                let variable = if *by_speed { Expr::symbol(name).rate() } else { Expr::symbol(name) };
                weights.dot(&place.map(|part| part.clone().partial(variable.clone(), Frame::Model)))
            };
            return Ok(Vec::from_iter(self.share(
                body,
                &self.coordinates_in(place.parts()),
                along,
                (asked, source),
            )?));
        };
        let mut forces = Vec::new();
        for (part, weight) in freed.parts().iter().zip(weights.parts()) {
            if self.centres_in(part).contains(&body) {
                forces.push(
                    self.freed_gradient(part, body, *by_speed)?.map(|slope| times(weight.clone(), slope.clone())),
                );
            }
        }
        let is_angle = |body: &Body| match (&body.shape, freed.parts()) {
            (Shape::Planar { angle, .. }, [place]) => angle == place,
            _ => false,
        };
        if !self.system.bodies.iter().any(is_angle) {
            let along = |builder: &Self, name: &Name| {
                weights.dot(&freed.map(|part| builder.freed_slope(part, Expr::symbol(name), *by_speed)))
            };
            forces.extend(self.share(body, &self.named_coordinates(freed.parts()), along, (asked, source))?);
        }
        Ok(forces)
    }

    /// The part that acts on this body of a generalised force along these coordinates.
    fn share(
        &mut self,
        body: usize,
        coordinates: &[Name],
        along: impl Fn(&Self, &Name) -> Expr,
        (asked, source): (Span, Span),
    ) -> Outcome<Option<Value>> {
        let Body { name, position, .. } = self.body(body)?;
        let felt: Vec<_> =
            self.mechanism.bodies[body].moved_by.iter().filter(|name| coordinates.contains(name)).cloned().collect();
        if felt.is_empty() {
            return Ok(None);
        }
        let entry =
            |builder: &Self, name: &Name| if felt.contains(name) { along(builder, name) } else { Expr::number(0) };
        let is_component = |name: &Name| {
            let parts = self.system.bodies.iter().flat_map(|body| &body.position);
            parts.filter(|part| part.as_symbol() == Some(name)).count() == 1
        };
        if coordinates.iter().all(is_component) {
            let component = |part: &Expr| part.as_symbol().map_or(Expr::number(0), |name| entry(self, name));
            return Ok(Some(position.iter().map(component).collect()));
        }
        let own = self.mechanism.own_coordinates(body);
        let moving = position.iter().filter(|part| self.uses(part).any(Uses::COORDINATE)).count();
        if own.len() == moving && felt.iter().all(|name| own.contains(name)) {
            return self.gradient(body, asked, entry).map(Some);
        }
        let error = Diagnostic::input(format!("the reaction on `{name}` needs every force that is applied to it"));
        let error = error.at(asked).label(source, "this gives a generalised force, but not where it acts or which way");
        Err(error.hint(format!("write it with the position `{name}`, or as `force on {name}: (…)`")).into())
    }
}
