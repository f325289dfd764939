//! Where a force acts, for bodies that are placed by expressions.
//!
//! `potential k |A - B|^2 / 2` says which way its spring pulls, but that is lost once `A` and `B` are
//! written out. So the statement is read again with each body freed: its position and angles are
//! then symbols of their own, and the gradient by those is the force.

use std::mem::{replace, take};

use super::Value;
use super::slope::Slope;
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::builder::{Builder, Outcome, Stage, Stop};
use crate::model::{Body, Shape};
use crate::syntax::Form;

/// No file can spell it.
const STEM: &str = "·r";

pub fn is_freed(name: &Name) -> bool {
    name.stem() == STEM
}

/// A body's position comes first, then its angles.
fn freed_symbol(body: usize, place: usize) -> Expr {
    Expr::symbol(&Name::subscripted(STEM, format!("{body}_{place}")))
}

fn freed_place(expr: &Expr) -> Option<(usize, usize)> {
    let (body, place) = expr.as_symbol().filter(|name| is_freed(name))?.subscript()?.split_once('_')?;
    Some((body.parse().ok()?, place.parse().ok()?))
}

fn placing(body: &mut Body) -> Vec<&mut Expr> {
    let angles = match &mut body.shape {
        Shape::Point => Vec::new(),
        Shape::Planar { angle, .. } => vec![angle],
        Shape::Spatial { rotation, .. } => rotation.iter_mut().map(|turn| &mut turn.angle).collect(),
    };
    body.position.iter_mut().chain(angles).collect()
}

pub fn freed_body(mut body: Body, place: usize) -> Body {
    placing(&mut body).into_iter().enumerate().for_each(|(part, expr)| *expr = freed_symbol(place, part));
    body
}

impl Builder<'_> {
    /// An energy, a constraint's G or the place of a force, with the bodies freed. `None` where it
    /// holds a derivative by a coordinate, which has a meaning only with the bodies in place.
    pub(super) fn freed(&mut self, statement: usize, as_written: &[Expr]) -> Outcome<Option<Value>> {
        let is_opaque = |kind: &Kind| match kind {
            Kind::Quantity(quantity) => !matches!(quantity, Quantity::AngularVelocity { .. }),
            _ => matches!(kind, Kind::Partial { .. }),
        };
        if as_written.iter().any(|part| part.contains(is_opaque)) {
            return Ok(None);
        }
        if let Some(known) = self.mechanism.freed.get(&statement) {
            return Ok(Some(known.clone()));
        }
        let instance = self.instances[statement].clone();
        let outer = (take(&mut self.values), take(&mut self.terms), take(&mut self.pending), take(&mut self.units));
        let stage = replace(&mut self.stage, Stage::Forces);
        self.mechanism.is_freeing = true;
        let value = self.with_locals(instance.locals, |builder| match &instance.statement.form {
            Form::Potential(run) | Form::Dissipation(run) | Form::Force { on: run, .. } => builder.value(run),
            Form::Constraint(_, chain) => builder.constraint_functions(chain).map(|(functions, _)| functions),
            _ => Err(Stop::Reported),
        });
        self.mechanism.is_freeing = false;
        self.stage = stage;
        (self.values, self.terms, self.pending, self.units) = outer;
        let value = value?;
        self.mechanism.freed.insert(statement, value.clone());
        Ok(Some(value))
    }

    /// The bodies whose centres a freed expression holds.
    pub(super) fn centres_in(&self, freed: &Expr) -> Vec<usize> {
        let places = Expr::nodes_of([freed]).into_iter().filter_map(freed_place);
        places.filter(|(_, part)| Some(*part) < self.mechanism.dimension).map(|(body, _)| body).collect()
    }

    /// The coordinates that freed expressions still name outright.
    pub(super) fn named_coordinates(&self, freed: &[Expr]) -> Vec<Name> {
        self.coordinates_in(Expr::nodes_of(freed).into_iter().filter(|node| node.as_symbol().is_some()))
    }

    /// The gradient of a freed expression by a body's position, or by its velocity.
    pub(super) fn freed_gradient(&self, freed: &Expr, body: usize, by_speed: bool) -> Outcome<Value> {
        let axes = 0..self.body(body)?.position.len();
        Ok(axes.map(|axis| self.freed_slope(freed, freed_symbol(body, axis), by_speed)).collect())
    }

    /// The derivative by a symbol or its rate, with the bodies then put back in place.
    pub(super) fn freed_slope(&self, freed: &Expr, by: Expr, by_speed: bool) -> Expr {
        Slope::by(&if by_speed { by.rate() } else { by }).of(freed).replace(|node| {
            let (body, part) = freed_place(node)?;
            placing(&mut self.mechanism.bodies[body].body.clone()?).get(part).map(|expr| (**expr).clone())
        })
    }
}
