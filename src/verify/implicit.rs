//! A `solve` or a mode is evaluated by its closed form, which is checked on its own.

use super::plan::{Check, Plan, Stake, Subject, Ticket};
use crate::derivation::{Closed, Condition};
use crate::expr::{Expr, Kind, Quantity};
use crate::model::{Assignment, Given, System};

/// What must hold for a check to mean anything.
#[derive(Clone, Copy, Debug)]
pub enum Premise {
    /// The equation of a `solve` holds at its closed form.
    Root(Ticket),
    /// A `solve` has no closed form.
    Unsolved,
    Balanced(Ticket),
    Undamped(Ticket),
    /// A mode's closed form is one of the squared frequencies.
    Frequency(Ticket),
    /// It is the right one in their order, at some state with the first case's values.
    Order(Ticket),
}

pub struct Implicit<'a> {
    pub system: &'a System,
    pub given: &'a Given,
    pub closed: &'a [Closed],
    pub conditions: &'a [Condition],
    pub dispensable: bool,
}

impl Implicit<'_> {
    /// The expression with the closed forms in it.
    pub fn explicit(&self, expr: &Expr) -> Expr {
        if self.closed.is_empty() {
            return expr.clone();
        }
        expr.replace(|node| self.value_of(node).cloned())
    }

    fn value_of(&self, node: &Expr) -> Option<&Expr> {
        self.closed.iter().find(|closed| closed.quantity == *node).map(|closed| &closed.value)
    }

    pub fn check(&self, subject: Subject, stake: Stake) -> Check {
        Check { subject, conditions: self.conditions.to_vec(), stake, dispensable: self.dispensable }
    }

    /// Plans the checks of each `solve` and mode in these expressions, inner ones first.
    pub fn premises(&self, plan: &mut Plan, exprs: &[&Expr]) -> Vec<Premise> {
        let mut premises = Vec::new();
        let implicit: Vec<&Expr> = exprs.iter().copied().filter(|expr| plan.contents(expr).implicit).collect();
        let inner = Expr::nodes_of(implicit.iter().copied());
        for &node in &inner {
            // Inside a `solve` a mode need only make sense at the root.
            let within = |outer: &&&Expr| **outer != node && Expr::nodes_of([**outer]).contains(&node);
            let is_solve = |outer: &&&Expr| matches!(outer.kind(), Kind::Quantity(Quantity::Solve { .. }));
            match node.kind() {
                Kind::Quantity(Quantity::Solve { residual, unknown }) => {
                    premises.push(self.root(plan, node, residual, unknown))
                }
                Kind::Quantity(Quantity::Mode { .. }) => {
                    let outer = inner.iter().filter(is_solve).find(within);
                    premises.extend(self.mode(plan, node, outer.copied()));
                }
                _ => {}
            }
        }
        premises
    }

    /// The given without any entry for the unknown, and the equation that takes its place.
    fn at_root(&self, solve: &Expr, unknown: &Expr) -> Option<(Given, (Expr, Expr))> {
        let value = self.explicit(self.value_of(solve)?);
        let names = Expr::nodes_of([unknown]);
        let is_unknown = |target: &Expr| match unknown.kind() {
            Kind::Symbol(_) | Kind::Rate(_) | Kind::Initial(_) | Kind::Time => target == unknown,
            _ => {
                names.contains(&target)
                    && !is_inside_only(unknown, target)
                    && !self.is_parameter_beside_state(&names, target)
            }
        };
        let kept = |entry: &&Assignment| !is_unknown(&entry.target.expr());
        Some((Given(self.given.0.iter().filter(kept).cloned().collect()), (unknown.clone(), value)))
    }

    /// In a term such as `l cos θ` it is the coordinate that is unknown, and not the parameter.
    fn is_parameter_beside_state(&self, names: &[&Expr], target: &Expr) -> bool {
        let is_parameter = |name: &Expr| self.system.parameters.iter().any(|each| Some(&each.name) == name.as_symbol());
        let varies = |name: &&Expr| matches!(name.kind(), Kind::Symbol(_) | Kind::Time) && !is_parameter(name);
        is_parameter(target) && names.iter().any(varies)
    }

    fn root(&self, plan: &mut Plan, solve: &Expr, residual: &Expr, unknown: &Expr) -> Premise {
        let Some((given, solved)) = self.at_root(solve, unknown) else { return Premise::Unsolved };
        let check = self.check(Subject::zero(&self.explicit(residual)), Stake::Printed);
        Premise::Root(plan.add_solved(given, Some(solved), check))
    }

    fn mode(&self, plan: &mut Plan, mode: &Expr, within: Option<&Expr>) -> Vec<Premise> {
        let Kind::Quantity(Quantity::Mode { equilibrium, place }) = mode.kind() else { return Vec::new() };
        let rest: Vec<_> = equilibrium.iter().map(|(name, value)| (name.clone(), self.explicit(value))).collect();
        let at_root = within.and_then(|solve| match solve.kind() {
            Kind::Quantity(Quantity::Solve { unknown, .. }) => self.at_root(solve, unknown),
            _ => None,
        });
        let (given, solved) = at_root.map_or((self.given.clone(), None), |(given, solved)| (given, Some(solved)));
        // The motion plays no part, unless the equilibrium or the parameters are written with it.
        let mut values = rest.iter().map(|pair| &pair.1).chain(self.value_of(mode));
        let of_motion = values.any(|value| plan.contents(value).initial);
        let given = given.keeping(|target| of_motion || !target.is_initial());
        let mut add =
            |given: &Given, subject, stake| plan.add_solved(given.clone(), solved.clone(), self.check(subject, stake));
        let mut premises = vec![
            Premise::Balanced(add(&given, Subject::Balanced(rest.clone()), Stake::Proved)),
            Premise::Undamped(add(&given, Subject::Undamped(rest.clone()), Stake::Proved)),
        ];
        if let Some(value) = self.value_of(mode).map(|value| self.explicit(value)) {
            premises.push(Premise::Frequency(add(
                &given,
                Subject::Frequency(rest.clone(), value.clone()),
                Stake::Printed,
            )));
            let own = Expr::quantity(Quantity::Mode { equilibrium: rest, place: *place });
            let first = self.system.cases.first().map(|case| case.given.keeping(|target| target.is_constant()));
            let ordering =
                first.unwrap_or_default().overridden_by(self.given).keeping(|target| of_motion || !target.is_initial());
            let check = Check { dispensable: true, ..self.check(Subject::equal(&own, &value), Stake::Printed) };
            premises.push(Premise::Order(plan.add(&ordering, check)));
        }
        premises
    }
}

/// Whether `part` stands in `whole` only under a prime or as an initial value, as θ does in θ′².
fn is_inside_only(whole: &Expr, part: &Expr) -> bool {
    let covered = |node: &Expr| {
        (node != part && matches!(node.kind(), Kind::Rate(_) | Kind::Initial(_))).then(|| Expr::number(0))
    };
    !Expr::nodes_of([&whole.replace(covered)]).contains(&part)
}
