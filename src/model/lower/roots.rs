//! A `solve` with several unknowns or a guess, and an expression under a `where` of its own.

use super::derivative::unnamed;
use super::lowerer::Lowerer;
use super::memory::Stage;
use super::slot::Slot;
use super::value::Value;
use crate::expr::Expr;
use crate::expr::quantity::{Equation, Operand, Problem, Restricted, Roots, Values};
use crate::model::facts::Uses;
use crate::model::question::Given;
use crate::resolve::{Node, Outcome, Stop, Tree, advise, refuse};

impl Lowerer<'_> {
    pub(super) fn simultaneous(&mut self, equation: &Tree, written: &Tree) -> Outcome<Value> {
        let Node::Equation(left, right) = &equation.node else { return Err(Stop::Reported) };
        let (left, right) = self.sides(left, right)?;
        let trees = if let Node::Vector(all) = &written.node { all } else { std::slice::from_ref(written) };
        let (mut unknowns, mut guesses) = (Vec::new(), Vec::new());
        for tree in trees {
            let name = if let Node::Guess(name, guess) = &tree.node {
                guesses.push(self.scalar_in(Slot::constant("a guess").and(Uses::INITIAL), guess)?);
                name
            } else {
                tree
            };
            let unknown = unnamed(&self.scalar(name)?);
            if self.system.target(&unknown).is_none() || unknowns.contains(&unknown) {
                let hint = "name parameters, coordinates, speeds, initial values or `t`, each once";
                return advise(format!("`{}` cannot be an unknown here", self.quote(name.span)), name.span, hint);
            }
            unknowns.push(unknown);
        }
        if !guesses.is_empty() && guesses.len() < unknowns.len() {
            return refuse("give a guess for each unknown, or for none", written.span);
        } else if left.parts().len() != unknowns.len() {
            let message = format!(
                "this needs one equation for each unknown, but has {} for {}",
                left.parts().len(),
                unknowns.len()
            );
            return advise(
                message,
                equation.span,
                "write them as one between vectors: `solve((A, B) = (C, D), (X, Y))`",
            );
        }
        let equation = |(left, right): (&Expr, &Expr)| Equation { left: left.clone(), right: right.clone() };
        let equations = left.parts().iter().zip(right.parts()).map(equation).collect();
        let roots = Roots::Simultaneous { problem: Problem { equations, unknowns, guesses } };
        Ok(Value::from_components((0..trees.len()).map(|index| Expr::component(roots.clone(), index)).collect()))
    }

    pub(super) fn restricted(&mut self, tree: &Tree, entries: &[Tree]) -> Outcome<Value> {
        if self.stage < Stage::Questions {
            return advise("the model cannot be written with a `where`", tree.span, "use it in `derive` or `expect`");
        }
        let mut given = Given::default();
        for entry in entries {
            given = given.overridden_by(&self.listed_values(entry)?);
        }
        let given = super::given::settled(given.0, entries[0].span.to(entries[entries.len() - 1].span))?;
        if given.0.iter().any(|own| own.target.is_of_phase()) {
            return advise(
                "one statement has one phase",
                tree.span,
                "put `closed`, `open` and `stuck` in the `where` of the statement",
            );
        }
        if given.has_guess() {
            return advise("a `where` in brackets takes no guess", tree.span, "put it in the `where` of the statement");
        }
        let values =
            Values(given.0.into_iter().map(|own| Equation { left: own.target.expr(), right: own.value }).collect());
        let value = self.value(tree)?;
        value.check_length(tree.span)?;
        Ok(value.map(|part| Expr::quantity(Restricted::Where { of: Operand(part.clone()), values: values.clone() })))
    }
}
