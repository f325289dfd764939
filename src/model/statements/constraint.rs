//! Constraints and assumed ranges.

use rustc_hash::FxHashMap;

use super::allowed::Slot;
use crate::diagnostic::Span;
use crate::expr::{Expr, Relation};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::lower::Value;
use crate::model::read::Tree;
use crate::model::{Assumption, Constraint, ConstraintKind};
use crate::syntax::{Chain, Form, Run, Statement};

impl Builder<'_> {
    pub fn constraint_statement(&mut self, statement: &Statement) -> Outcome<()> {
        let Form::Constraint(label, chain) = &statement.form else { return Ok(()) };
        let name = self.label_name(label)?;
        let (functions, (left, relation, right)) = self.constraint_functions(chain)?;
        self.check_slot(Slot::geometric("a constraint").and(Uses::SPEED), functions.parts(), chain.span)?;
        if functions.is_vector() && relation != Relation::Equal {
            return refuse("an inequality compares scalars, but these are vectors", chain.span);
        }
        let kinds = functions.parts().iter().map(|function| self.constraint_kind(function, relation, chain.span));
        let kinds = kinds.collect::<Outcome<Vec<_>>>()?;
        if !functions.parts().iter().any(|function| self.uses(function).any(Uses::COORDINATE)) {
            let hint = "give parameters their values in a `case`, and their ranges with `assume`";
            return advise(format!("`{name}` constrains no coordinate"), chain.span, hint);
        }
        let written = self.written_relation(&left, relation, &right)?;
        let first = self.system.constraints.len();
        for (place, (function, kind)) in functions.parts().iter().cloned().zip(kinds).enumerate() {
            self.mechanism.add_row(self.coordinates_in([&function]), self.current);
            let (component, span) = (functions.is_vector().then_some(place + 1), statement.span);
            self.system.constraints.push(Constraint {
                name: name.clone(),
                component,
                kind,
                function,
                written: written.clone(),
                span,
            });
        }
        self.mechanism.rows.insert(name, first..self.system.constraints.len());
        Ok(())
    }

    /// Each G, and the relation that it comes from.
    pub fn constraint_functions(&mut self, chain: &Chain) -> Outcome<(Value, (Tree, Relation, Tree))> {
        let (relation, right) = match &chain.rest[..] {
            [(relation @ (Relation::Equal | Relation::AtLeast | Relation::AtMost), right)] => (*relation, right),
            [] => {
                return advise("a constraint is an equation or an inequality", chain.span, "did you leave out `= 0`?");
            }
            [_] => return refuse("a constraint is written with `=`, `>=` or `<=`", chain.span),
            _ => return advise("a constraint has two sides", chain.span, "write a statement for each relation"),
        };
        let (left, right) = self.read_both(&chain.first, right)?;
        let (a, b) = self.sides(&left, &right)?;
        let functions = if relation == Relation::AtMost { b.zip(&a, |b, a| b - a) } else { a.zip(&b, |a, b| a - b) };
        Ok((functions, (left, relation, right)))
    }

    /// Reads both, so that an error in one hides none in the other.
    pub(super) fn read_both(&mut self, left: &Run, right: &Run) -> Outcome<(Tree, Tree)> {
        let left = self.attempt(|builder| builder.read(left));
        let right = self.read(right)?;
        Ok((left.ok_or(Stop::Reported)?, right))
    }

    fn constraint_kind(&mut self, function: &Expr, relation: Relation, span: Span) -> Outcome<ConstraintKind> {
        match (self.degree(function, Uses::SPEED, &mut FxHashMap::default()), relation) {
            (0, Relation::Equal) => Ok(ConstraintKind::Position),
            (0, _) => Ok(ConstraintKind::OneSided),
            (1, Relation::Equal) => Ok(ConstraintKind::Velocity),
            (1, _) => {
                advise("a one-sided constraint cannot hold speeds", span, "write an equation for the time that it acts")
            }
            _ => advise(
                "a velocity constraint must be linear in the speeds",
                span,
                "each term may have one speed as a factor, as in `x' sin θ = y' cos θ`",
            ),
        }
    }

    pub(super) fn assumption(&mut self, chain: &Chain) -> Outcome<()> {
        if chain.rest.is_empty() {
            return advise(
                "an assumption is an inequality",
                chain.span,
                "write one for each name: `assume x > 0, y > 0`",
            );
        }
        let slot = Slot::geometric("an assumption").and(Uses::CHART);
        let mut left = self.scalar_in(slot, &chain.first)?;
        for (relation, run) in &chain.rest {
            let right = self.scalar_in(slot, run)?;
            let (lesser, greater) = match relation {
                Relation::Less | Relation::AtMost => (left, right.clone()),
                Relation::Greater | Relation::AtLeast => (right.clone(), left),
                _ => {
                    return advise(
                        "an assumption is written with `<`, `<=`, `>` or `>=`",
                        chain.span,
                        "give values in a `case`",
                    );
                }
            };
            let strict = matches!(relation, Relation::Less | Relation::Greater);
            if self.rational(&(greater.clone() - lesser.clone())).is_some_and(|room| room < 0 || (strict && room == 0))
            {
                return refuse("this assumption is false", chain.span);
            }
            self.system.assumptions.push(Assumption { lesser, greater, strict, span: chain.span });
            left = right;
        }
        Ok(())
    }
}
