//! What each kind of statement may be written with.

use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Expr;
use crate::model::builder::{Builder, Outcome};
use crate::model::facts::Uses;
use crate::model::lower::Value;
use crate::model::read::Tree;
use crate::model::scope::Role;
use crate::syntax::Run;

/// A place where an expression stands.
#[derive(Clone, Copy)]
pub struct Slot {
    pub what: &'static str,
    pub allows: Uses,
    /// What to do instead of using a speed.
    pub instead: Option<&'static str>,
}

impl Slot {
    /// In parameters, coordinates and time.
    pub fn geometric(what: &'static str) -> Self {
        Self { what, allows: Uses::PARAMETER | Uses::TIME | Uses::COORDINATE, instead: None }
    }

    pub fn constant(what: &'static str) -> Self {
        Self { what, allows: Uses::PARAMETER, instead: None }
    }

    pub fn and(self, more: Uses) -> Self {
        Self { allows: self.allows | more, ..self }
    }
}

impl Builder<'_> {
    pub(super) fn value_in(&mut self, slot: Slot, tree: &Tree) -> Outcome<Value> {
        let value = self.lower(tree)?;
        self.check_slot(slot, value.parts(), tree.span)?;
        Ok(value)
    }

    pub(super) fn scalar_in(&mut self, slot: Slot, run: &Run) -> Outcome<Expr> {
        let tree = self.read(run)?;
        let scalar = self.scalar(&tree)?;
        self.check_slot(slot, std::slice::from_ref(&scalar), tree.span)?;
        Ok(scalar)
    }

    pub(super) fn check_slot(&mut self, slot: Slot, parts: &[Expr], span: Span) -> Outcome<()> {
        let beyond = parts.iter().fold(Uses::NOTHING, |uses, part| uses | self.uses(part)).less(slot.allows);
        let kinds = [
            (Uses::ACCELERATION, "an acceleration", Some("accelerations follow from the equations of motion")),
            (
                Uses::MULTIPLIER,
                "a reaction",
                Some("a reaction may stand in a `force` or a `torque`, as in sliding friction"),
            ),
            (Uses::SOLUTION, "a `solve` or a mode", None),
            (Uses::SYSTEM, "a quantity of the whole system", None),
            (Uses::INITIAL, "an initial value", Some("declare a parameter for it")),
            (Uses::SPEED, "a speed", slot.instead),
            (Uses::COORDINATE, "a coordinate", None),
            (Uses::TIME, "time", None),
        ];
        if let Some((_, kind, hint)) = kinds.into_iter().find(|(uses, ..)| beyond.any(*uses)) {
            let error = Diagnostic::input(format!("{} cannot depend on {kind}", slot.what)).at(span);
            return Err(hint.into_iter().fold(error, Diagnostic::hint).into());
        }
        let is_new = |name: &_| self.scope.role(name) == Some(Role::ChartCoordinate);
        let names = if beyond.any(Uses::CHART) { self.coordinates_in(parts) } else { Vec::new() };
        let Some(name) = names.into_iter().find(is_new) else { return Ok(()) };
        let error =
            Diagnostic::input(format!("{} cannot be written with `{name}`, which is new in the chart", slot.what));
        let error = error.at(span).label(self.mechanism.chart_names[&name], "the chart introduces it here");
        Err(error.hint(format!("use the model's own coordinates, or declare `coord {name}` and tie it to them")).into())
    }
}
