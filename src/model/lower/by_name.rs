//! A second reading of a statement, in which the name of a body stays that body.
//!
//! `potential k |A - B|^2 / 2` says which way its spring pulls, but that is lost once `A` and `B` are written out.

use std::mem::replace;

use super::lowerer::Lowerer;
use super::value::Value;
use crate::expr::quantity::{Dependence, Kinematic};
use crate::expr::{BodyId, Expr, Kind};
use crate::model::system::Body;
use crate::resolve::Outcome;

/// A derivative by a coordinate has a meaning only with the bodies written out.
fn differentiates(kind: &Kind) -> bool {
    match kind {
        Kind::Quantity(quantity, _) => {
            quantity.variation().is_some()
                || !matches!(quantity.signature().dependence, Dependence::Arguments | Dependence::Speeds)
        }
        _ => matches!(kind, Kind::Partial { .. }),
    }
}

pub fn named_body(mut body: Body, id: BodyId) -> Body {
    for (axis, component) in body.position.iter_mut().enumerate() {
        *component = Expr::component(Kinematic::Centre { body: id }, axis);
    }
    for (index, angle) in body.shape.angles_mut().into_iter().enumerate() {
        *angle = Expr::component(Kinematic::Angles { body: id }, index);
    }
    body
}

impl Lowerer<'_> {
    /// What `read` gives in this reading, where `written_out` is what it gave in the first.
    pub fn by_name(&mut self, written_out: &Value, read: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        if !self.memory.space.needs_names || written_out.parts().iter().any(|part| part.contains(differentiates)) {
            return Ok(written_out.clone());
        }
        // The first reading has been counted, and its units recorded.
        let silent = self.memory.units.silent();
        let (units, work) = (replace(&mut self.memory.units, silent), self.log.replace_work(0));
        self.keeps_bodies = true;
        let value = read(self);
        self.keeps_bodies = false;
        self.memory.units = units;
        self.log.replace_work(work);
        Ok(value?.widened(written_out.ty()))
    }
}
