//! The rows of DG that the name of a constraint stands for.

use super::lowerer::Lowerer;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{ConstraintId, Name};
use crate::resolve::{Namespace, Node, Outcome, Stop, Tree, advise, refuse};
use crate::syntax::spelling::nearest;

impl Lowerer<'_> {
    /// The constraint that a label names, and the index left over to pick a row of it.
    pub(super) fn constraint_name<'t>(&mut self, stem: &Name, indices: &'t [Tree]) -> Outcome<(Name, &'t [Tree])> {
        let whole = self.indexed_name(stem, indices)?;
        let (first, last) = indices.split_at(indices.len().saturating_sub(1));
        let shorter = self.indexed_name(stem, first)?;
        let is_vector = self.memory.rows.get(&shorter).is_some_and(|rows| rows.len() > 1);
        let known = |name| self.file.symbols.find(Namespace::Constraints, name).is_some();
        Ok(if is_vector || (!known(&whole) && known(&shorter)) { (shorter, last) } else { (whole, &[]) })
    }

    pub(super) fn rows(&mut self, tree: &Tree) -> Outcome<Vec<ConstraintId>> {
        let Node::Label(stem, indices) = &tree.node else {
            return refuse("expected the name of a constraint", tree.span);
        };
        let (name, component) = self.constraint_name(stem, indices)?;
        let Some(rows) = self.memory.rows.get(&name).cloned() else {
            return Err(self.no_constraint(&name, stem, tree.span));
        };
        let [index] = component else { return Ok(rows) };
        let row = self.whole(index)?;
        match usize::try_from(row).ok().filter(|row| (1..=rows.len()).contains(row)) {
            Some(row) => Ok(vec![rows[row - 1]]),
            None if rows.len() == 1 => refuse(format!("`{name}` is one equation, and has no row {row}"), tree.span),
            None => refuse(format!("`{name}` has no row {row}: they run from 1 to {}", rows.len()), tree.span),
        }
    }

    fn no_constraint(&self, name: &Name, stem: &Name, span: Span) -> Stop {
        if self.file.symbols.find(Namespace::Constraints, name).is_some() || self.file.symbols.is_doubtful(stem) {
            return Stop::Reported;
        }
        let error = self.locals.locate(Diagnostic::input(format!("no constraint is named `{name}`")), span);
        let mut known: Vec<_> = self.file.symbols.names_in(Namespace::Constraints).collect();
        known.sort();
        let known: Vec<_> = known.into_iter().map(Name::to_string).collect();
        Stop::Refused(match nearest(&name.to_string(), &known) {
            Some(near) if name == stem => error.did_you_mean(near),
            _ if known.is_empty() => error.hint("this file declares no constraint"),
            _ if known.len() > 8 => error.hint(format!("the constraints are {}, …", known[..8].join(", "))),
            _ => error.hint(format!("the constraints are {}", known.join(", "))),
        })
    }

    pub(super) fn row(&mut self, tree: &Tree) -> Outcome<ConstraintId> {
        let rows = self.rows(tree)?;
        // The first row of a contact is that of its gap.
        if rows.len() == 1 || self.system.constraints[rows[0]].component.is_none() {
            return Ok(rows[0]);
        }
        let name = self.quote(tree.span);
        let hint = format!("name one row, as in `{name}[1]`, or ask for the whole force with `reaction({name}, …)`");
        advise(format!("`{name}` is a vector equation of {} rows", rows.len()), tree.span, hint)
    }
}
