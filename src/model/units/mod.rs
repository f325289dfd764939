//! Units. Where a file gives any, the others are inferred and every statement is checked.

mod dimension;
mod infer;
mod labels;
mod notation;
mod rules;

pub use notation::is_unit;
use rustc_hash::FxHashMap;

use self::dimension::Dimension;
use self::infer::Inference;
use super::Unit;
use super::builder::{Builder, Outcome};
use super::lower::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Name};
use crate::syntax::Declared;

/// What the check needs that the system does not keep. It stays empty in a file without units.
#[derive(Default)]
pub struct UnitRecord {
    declared: FxHashMap<Name, (Dimension, Option<Unit>)>,
    /// Where each expression was written.
    sightings: Vec<(Expr, Span)>,
    definitions: Vec<(Value, Span)>,
    /// Targets and their values.
    assignments: Vec<(Expr, Expr, Span)>,
    functions: Vec<(Name, Expr, Span)>,
    pub gravity: Span,
}

impl UnitRecord {
    fn in_use(&self) -> bool {
        !self.declared.is_empty()
    }

    pub fn saw(&mut self, expr: &Expr, span: Span) {
        if self.in_use() {
            self.sightings.push((expr.clone(), span));
        }
    }

    pub fn defined(&mut self, value: &Value, span: Span) {
        if self.in_use() {
            self.definitions.push((value.clone(), span));
        }
    }

    pub fn assigned(&mut self, target: &Expr, value: &Expr, span: Span) {
        if self.in_use() {
            self.assignments.push((target.clone(), value.clone(), span));
        }
    }

    pub fn function_value(&mut self, name: &Name, value: &Expr, span: Span) {
        if self.in_use() {
            self.functions.push((name.clone(), value.clone(), span));
        }
    }
}

impl Builder<'_> {
    pub fn declare_unit(&mut self, name: &Name, declared: &Declared) -> Outcome<()> {
        let Some(run) = &declared.unit else { return Ok(()) };
        let unit = notation::read_unit(run)?;
        match self.units.declared.insert(name.clone(), unit.clone()) {
            Some(first) if first.0 != unit.0 => {
                Err(Diagnostic::input(format!("`{name}` has another unit already")).at(run.span).into())
            }
            _ => Ok(()),
        }
    }

    pub fn check_units(&mut self) {
        if !self.units.in_use() || self.exhausted() {
            return;
        }
        let mut system = self.system.clone();
        let mut inference = Inference::new(self);
        inference.check(&system);
        inference.label(&mut system);
        self.system = system;
    }
}
