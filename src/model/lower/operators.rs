//! The variables of operators, and the ends of their intervals.

use super::arguments::Call;
use super::derivative::unnamed;
use super::lowerer::Lowerer;
use crate::expr::quantity::{Calculus, Energy, Expansion, Operand};
use crate::expr::{Expr, Kind, Quantity};
use crate::model::facts::Uses;
use crate::resolve::{Builtin, Node, Outcome, Role, Statement, Tree, advise, refuse};

impl Lowerer<'_> {
    pub(super) fn variable(&mut self, tree: &Tree, of: &Expr) -> Outcome<Expr> {
        let variable = unnamed(&self.scalar(tree)?);
        if let Kind::Quantity(Quantity::Energy(Energy::Momentum { .. }), _) = variable.kind() {
            self.memory.has_momenta = true;
            return self.check_untied("an operator over a momentum", tree.span).map(|()| variable);
        }
        let present = if let Kind::Initial(inner) = variable.kind() { inner } else { &variable };
        let is_variable = match self.memory.facts.coordinate_under(present) {
            Some(name) => {
                self.system.state().iter().any(|own| own.name == *name) && self.system.ties().next().is_none()
            }
            None => matches!(variable.kind(), Kind::Symbol(_) | Kind::Time),
        };
        if !is_variable {
            let hint = "take a parameter, `t`, or a coordinate or speed that no constraint ties";
            return advise(format!("`{}` cannot be the variable here", self.quote(tree.span)), tree.span, hint);
        }
        let uses = self.uses(of);
        if *variable.kind() == Kind::Time {
            Ok(variable)
        } else {
            self.frame_for(uses, &variable, tree.span).map(|_| variable)
        }
    }

    pub(super) fn end(&mut self, tree: &Tree) -> Outcome<Expr> {
        match &tree.node {
            Node::Builtin(Builtin::Infinity, _) => Ok(Expr::infinity()),
            Node::Negated(inner) if matches!(inner.node, Node::Builtin(Builtin::Infinity, _)) => Ok(-Expr::infinity()),
            _ => self.scalar(tree),
        }
    }

    pub(super) fn expansion(&mut self, tree: &Tree, of: &Expr, call: Call) -> Outcome<Expansion> {
        let is_series = call.name == "series";
        let (variable, centre) = match &tree.node {
            Node::Equation(variable, centre) => {
                (self.variable(variable, of)?, if is_series { self.scalar(centre)? } else { self.end(centre)? })
            }
            _ if is_series => (self.variable(tree, of)?, Expr::number(0)),
            _ => return advise("a limit is taken at a value", tree.span, "write `limit(E, x = 0)`"),
        };
        if centre.contains(|kind| kind == variable.kind()) && !matches!(centre.kind(), Kind::Initial(_)) {
            return refuse("this value holds the variable itself", tree.span);
        }
        Ok(Expansion { variable, centre })
    }

    /// Under a derivative, a series or a limit, a result that is asked for `in t` stands for its solution.
    pub(super) fn as_solutions(&self, of: &Expr) -> Expr {
        of.replace(|node| {
            let Kind::Named(name, value) = node.kind() else { return None };
            let Role::Result(instance) = self.role(name)? else { return None };
            let Statement::Derive { variables: Some(variables), .. } = &*self.file.instances[instance].statement else {
                return None;
            };
            let is_time =
                matches!(&variables[..], [Tree { node: Node::Name(own), .. }] if self.role(own) == Some(Role::Time));
            is_time.then(|| Expr::quantity(Calculus::InTime { of: Operand(value.clone()) }))
        })
    }

    /// Whether one of the values is an instant that is found from the motion.
    pub fn is_found_instant(&mut self, time: Option<&Expr>) -> bool {
        time.is_some_and(|time| self.uses(time).any(Uses::SOLUTION))
    }
}
