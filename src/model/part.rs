//! The parts of a system: what its rows, energies and loads stand for.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Span;
use crate::expr::quantity::{Blow, Friction, Link, Pose, Spring, Support, Touch};
use crate::expr::{Expr, Name};
pub use crate::resolve::Field;

/// Its rows, energies and loads have its span, and its rows its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub name: Name,
    pub kind: PartKind,
    /// Its fields as they were written, in their order.
    pub written: Vec<(Field, Expr)>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum PartKind {
    Frame(Pose),
    Rod(Link),
    String(Link),
    Spring(Spring),
    Surface(Support),
    Contact {
        touch: Touch,
        friction: Option<Friction>,
        /// The coefficient of static friction, where it is given apart.
        holding: Option<Expr>,
    },
    /// It plays no part in the motion.
    Impulse(Blow),
    /// A constraint with friction.
    Rough(Friction),
    /// The massless coordinate of this name is where the forces on it balance.
    Balance,
}

impl Part {
    pub fn field(&self, field: Field) -> Option<&Expr> {
        self.written.iter().find(|(own, _)| *own == field).map(|(_, value)| value)
    }

    pub fn friction(&self) -> Option<&Friction> {
        match &self.kind {
            PartKind::Contact { friction, .. } => friction.as_ref(),
            PartKind::Rough(friction) => Some(friction),
            _ => None,
        }
    }
}
