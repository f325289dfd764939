//! Units.

use super::builder::{Builder, Outcome};
use super::lower::Value;
use crate::diagnostic::Span;
use crate::expr::{Expr, Name};
use crate::syntax::Declared;

pub fn is_unit(word: &str) -> bool {
    ["kg", "m", "s"].contains(&word)
}

#[derive(Default)]
pub struct UnitRecord {
    pub gravity: Span,
}

impl UnitRecord {
    pub fn saw(&mut self, _: &Expr, _: Span) {}
    pub fn defined(&mut self, _: &Value, _: Span) {}
    pub fn equated(&mut self, _: &Expr, _: Span) {}
    pub fn sides(&mut self, _: &Expr, _: &Expr, _: Span) {}
    pub fn assigned(&mut self, _: &Expr, _: &Expr, _: Span) {}
    pub fn function_value(&mut self, _: &Name, _: &Expr, _: Span) {}
}

impl Builder<'_> {
    pub fn declare_unit(&mut self, _: &Name, _: &Declared) -> Outcome<()> {
        Ok(())
    }

    pub fn check_units(&mut self) {}
}
