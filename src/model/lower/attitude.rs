//! What follows from the way a rigid body is turned.

use super::Value;
use super::freed::freed_body;
use super::value::times;
use crate::expr::{Expr, Function, Quantity};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::read::Tree;
use crate::model::scope::Role;
use crate::model::{Body, Shape};

impl Builder<'_> {
    /// The place of the particle or body that the tree names, if it names one.
    pub fn named_body(&mut self, tree: &Tree) -> Outcome<Option<usize>> {
        let Some(name) = self.head_name(tree)?.filter(|name| self.local(name).is_none()) else { return Ok(None) };
        let Some(Role::Body(place)) = self.scope.role(&name) else { return Ok(None) };
        self.name(&name, tree.span).map(|_| Some(place))
    }

    pub fn body(&self, place: usize) -> Outcome<Body> {
        let body = self.mechanism.bodies[place].body.clone().ok_or(Stop::Reported)?;
        Ok(if self.mechanism.is_freeing { freed_body(body, place) } else { body })
    }

    pub fn rigid_body(&mut self, tree: &Tree) -> Outcome<(usize, Body)> {
        let Some(place) = self.named_body(tree)? else {
            self.lower(tree)?;
            return refuse(format!("expected the name of a body, but found `{}`", self.quote(tree.span)), tree.span);
        };
        match self.body(place)? {
            Body { name, shape: Shape::Point, .. } => advise(
                format!("`{name}` is a particle, and does not turn"),
                tree.span,
                "declare a rigid body with `body`",
            ),
            body => Ok((place, body)),
        }
    }

    pub(super) fn angular_velocity(&mut self, tree: &Tree) -> Outcome<Value> {
        let (body, Body { shape, .. }) = self.rigid_body(tree)?;
        let axes = if matches!(shape, Shape::Spatial { .. }) { 3 } else { 1 };
        Ok((0..axes).map(|axis| Expr::quantity(Quantity::AngularVelocity { body, axis })).collect())
    }

    pub(super) fn point(&mut self, body: &Tree, offset: &Tree) -> Outcome<Value> {
        let (_, Body { name, position, .. }) = self.rigid_body(body)?;
        let (centre, arm) = (position.into_iter().collect::<Value>(), self.in_space(body, offset)?);
        if centre.len() != arm.len() {
            return refuse(format!("`{name}` moves on a line, so its points have no place in the plane"), body.span);
        }
        Ok(centre.zip(&arm, |centre, arm| centre + arm))
    }

    pub(super) fn in_space(&mut self, body: &Tree, vector: &Tree) -> Outcome<Value> {
        let (_, Body { name, shape, .. }) = self.rigid_body(body)?;
        let (length, turns) = match shape {
            Shape::Spatial { rotation, .. } => (3, rotation.into_iter().map(|turn| (turn.axis, turn.angle)).collect()),
            Shape::Planar { angle, .. } => (2, vec![(2, angle)]),
            Shape::Point => (0, Vec::new()),
        };
        let value = self.lower(vector)?.widened(length);
        if value.len() != length {
            let message =
                format!("a vector in the axes of `{name}` has {length} components, but this is {}", value.shape());
            return refuse(message, vector.span);
        }
        self.charge(turns.len(), vector.span)?;
        let mut parts = value.parts().to_vec();
        for (axis, angle) in turns.into_iter().rev() {
            let (i, j) = ((axis + 1) % 3, (axis + 2) % 3);
            let (cos, sin) = (Expr::call(Function::Cos, angle.clone()), Expr::call(Function::Sin, angle));
            let (a, b) = (parts[i].clone(), parts[j].clone());
            parts[i] = times(a.clone(), cos.clone()) - times(b.clone(), sin.clone());
            parts[j] = times(a, sin) + times(b, cos);
        }
        Ok(parts.into_iter().collect())
    }
}
