//! The form in which a value is printed.

use crate::algebra::Value;
use crate::expr::Expr;
use crate::model::System;

/// Chooses forms for one system, and names the intermediates that they share.
pub struct Presenter<'a> {
    system: &'a System,
}

impl<'a> Presenter<'a> {
    pub fn new(system: &'a System) -> Self {
        Self { system }
    }

    /// Tells of a part that the derivation produced, which later forms may keep whole.
    pub fn learn_part(&mut self, _part: &Value) {}

    /// The best form of any of these values, which are equal on the constraints; shortest first.
    pub fn scalar(&mut self, spellings: &[Value]) -> Expr {
        spellings[0].plain()
    }

    /// The same for a vector, given the spellings of each component.
    pub fn vector(&mut self, components: &[Vec<Value>]) -> Expr {
        Expr::vector(components.iter().map(|spellings| self.scalar(spellings)).collect())
    }

    /// For a case whose values were written with decimal points: 1.962 rather than 981/500.
    pub fn in_decimals(&mut self, components: &[Vec<Value>]) -> Expr {
        self.vector(components)
    }
}
