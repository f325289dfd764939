//! What each kind of statement may be written with.

use super::lowerer::Lowerer;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Expr;
use crate::model::facts::{Degree, Uses};
use crate::resolve::{Node, Outcome, Role, Symbol, Tree};

/// Where in a statement an expression stands.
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

impl Lowerer<'_> {
    pub fn value_in(&mut self, slot: Slot, tree: &Tree) -> Outcome<Value> {
        let value = self.lower(tree)?;
        self.check_terms(slot, value.parts(), &[tree])?;
        Ok(value)
    }

    pub fn scalar_in(&mut self, slot: Slot, tree: &Tree) -> Outcome<Expr> {
        let scalar = self.scalar(tree)?;
        self.check_terms(slot, std::slice::from_ref(&scalar), &[tree])?;
        Ok(scalar)
    }

    /// `parts` were made of `trees`. The error is placed at the first term that has it.
    pub fn check_terms(&mut self, slot: Slot, parts: &[Expr], trees: &[&Tree]) -> Outcome<()> {
        let whole = self.check_slot(slot, parts, trees[0].span.to(trees[trees.len() - 1].span));
        if whole.is_err() {
            for term in trees.iter().flat_map(|tree| terms_of(tree)) {
                let value = self.lower(term)?;
                self.check_slot(slot, value.parts(), term.span)?;
            }
        }
        whole
    }

    pub fn nonlinear_term(&mut self, trees: &[&Tree], of: Uses) -> Option<Span> {
        let is_nonlinear = |term: &&Tree| {
            let value = self.lower(term);
            value.is_ok_and(|value| {
                value.parts().iter().any(|part| self.memory.facts.degree(part, of) == Degree::Nonlinear)
            })
        };
        trees.iter().flat_map(|tree| terms_of(tree)).find(is_nonlinear).map(|term| term.span)
    }

    pub fn check_slot(&mut self, slot: Slot, parts: &[Expr], span: Span) -> Outcome<()> {
        let beyond = self.uses_of(parts).less(slot.allows);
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
        let names = if beyond.any(Uses::CHART) { self.coordinates_in(parts) } else { Vec::new() };
        let mut symbols = names.iter().filter_map(|name| self.file.symbols.get(name));
        let Some(Symbol { name, span: declared, .. }) = symbols.find(|symbol| symbol.role == Role::ChartCoordinate)
        else {
            return Ok(());
        };
        let error =
            Diagnostic::input(format!("{} cannot be written with `{name}`, which is new in the chart", slot.what));
        let error = error.at(span).label(*declared, "the chart introduces it here");
        Err(error.hint(format!("use the model's own coordinates, or declare `coord {name}` and tie it to them")).into())
    }
}

/// The terms of a sum, and those of each component of a vector.
fn terms_of(tree: &Tree) -> Vec<&Tree> {
    match &tree.unsigned().node {
        Node::Sum(all) | Node::Vector(all) => all.iter().flat_map(terms_of).collect(),
        _ => vec![tree.unsigned()],
    }
}
