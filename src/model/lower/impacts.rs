//! The arguments of `after`, `impulse`, `closed`, `open` and `stuck`.

use super::arguments::Call;
use super::lowerer::Lowerer;
use super::value::Value;
use crate::diagnostic::Span;
use crate::expr::quantity::{Calculus, Cause, Equation, Impacts, IntermittentId, Operand, Phases, Reactions, Subject};
use crate::expr::{Expr, Kind, Quantity};
use crate::model::facts::{Degree, Uses};
use crate::model::{Assignment, Given, Part, PartKind, Target};
use crate::resolve::{Outcome, Tree, advise, refuse};

impl Lowerer<'_> {
    pub(super) fn intermittent(&mut self, tree: &Tree, call: Call) -> Outcome<IntermittentId> {
        let (system, row) = (self.system, self.rows(tree)?[0]);
        let (name, found) = (&system.constraints[row].name, system.intermittent.position(|own| own.gap == row));
        match found.map(|id| (id, &system.intermittent[id])) {
            Some((id, own)) if if call.name == "stuck" { own.holding.is_some() } else { own.closing.is_some() } => {
                Ok(id)
            }
            _ if call.name == "stuck" => {
                advise(format!("`{name}` cannot stick"), tree.span, "only a `contact` with the field `friction μ` can")
            }
            _ => advise(
                format!("`{name}` cannot open"),
                tree.span,
                "give a contact, a string or an inequality the field `restitution e`, or `sticks`",
            ),
        }
    }

    pub(super) fn of_impact(&mut self, call: Call) -> Outcome<Value> {
        let cause = match self.part(&call.trees[0])? {
            Some(Part { kind: PartKind::Impulse(blow), .. }) => Cause::Blow(blow.clone()),
            _ => Cause::Impact(self.intermittent(&call.trees[0], call)?),
        };
        let (value, span) = (self.value(&call.trees[1])?, call.trees[1].span);
        if value.parts().iter().any(|part| part.contains(|kind| kind.is_implicit() || kind.as_mode().is_some())) {
            return refuse(
                format!("`{}` takes a formula of the state, with no root, operator or impact in it", call.name),
                span,
            );
        }
        if call.name == "impulse" {
            value.parts().iter().try_for_each(|part| self.check_reaction(part, span))?;
            return Ok(
                value.map(|part| Expr::quantity(Impacts::Impulse { cause: cause.clone(), of: Operand(part.clone()) }))
            );
        }
        if self.uses_of(value.parts()).any(Uses::DYNAMICS) && self.memory.facts.has_friction {
            let hint = "ask for the speeds after it, and then for the force at those speeds";
            return advise("with friction, `after` takes no force or acceleration", span, hint);
        }
        Ok(value.map(|part| Expr::quantity(Impacts::After { cause: cause.clone(), of: Operand(part.clone()) })))
    }

    fn check_reaction(&mut self, value: &Expr, span: Span) -> Outcome<()> {
        let is_on_placed_body = |kind: &Kind| match kind.as_quantity() {
            Some(Quantity::Reactions(Reactions::Reaction { of: None, on: Subject::Body(body) })) => {
                self.system.incidence.cartesian(*body).is_none()
            }
            _ => false,
        };
        if value.contains(is_on_placed_body) {
            return advise(
                "this total reaction has no multipliers to give its impulse",
                span,
                "ask for the change of momentum, with `after`",
            );
        }
        let is_reaction = self.memory.facts.degree(value, Uses::MULTIPLIER) == Degree::Linear
            && !self.uses(value).any(Uses::ACCELERATION);
        if is_reaction || value.is_integer(0) {
            return Ok(());
        }
        advise(
            "an impulse is the integral of a reaction, in which this must be linear",
            span,
            "take a size afterwards, as in `|impulse(floor, reaction(ball))|`",
        )
    }

    /// The argument of `when(closed(c))`.
    pub(super) fn becoming(&mut self, tree: &Tree) -> Outcome<Equation> {
        let left = self.scalar(tree)?;
        match left.kind().as_mode() {
            Some(_) => Ok(Equation { left, right: Expr::number(1) }),
            None => refuse("expected an equation", tree.span),
        }
    }

    /// An entry of a `where` that fixes a mode.
    pub(super) fn mode_entry(&mut self, mode: &Phases, value: &Expr, span: Span) -> Outcome<Assignment> {
        let Some(is_so) = [0, 1].into_iter().find(|own| value.is_integer(*own)) else {
            return refuse("this is 1 or 0, and takes no other value", span);
        };
        let (target, value) = match *mode {
            Phases::Closed { of } => (Target::Closed(of), is_so),
            Phases::Opened { of } => (Target::Closed(of), 1 - is_so),
            Phases::Stuck { of } => (Target::Stuck(of), is_so),
        };
        Ok(Assignment { target, value: Expr::number(value) })
    }

    /// The values, with G = 0 for each impact in these expressions. Along a motion with no instant given, it is the first.
    pub fn at_impact<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        mut given: Given,
        span: Span,
    ) -> Outcome<Given> {
        let mut struck = Vec::new();
        for expr in exprs {
            expr.replace(|node| {
                struck.extend(node.kind().as_impact().and_then(|own| own.parts().0.struck()));
                let has_own_state =
                    node.kind().is_over_time() || matches!(node.kind(), Kind::Quantity(Quantity::Restricted(_), _));
                has_own_state.then(|| node.clone())
            });
        }
        for (of, own) in self.system.intermittent.iter_enumerated() {
            let is = |target, value| given.value_of(&target).is_some_and(|own| own.is_integer(value));
            if is(Target::Stuck(of), 1) && is(Target::Closed(of), 0) {
                return refuse(format!("`{}` cannot be both open and stuck", own.name), span);
            } else if !struck.contains(&of) {
                continue;
            } else if is(Target::Closed(of), 1) || is(Target::Stuck(of), 1) {
                return advise(
                    format!("`{}` is open just before its impact", own.name),
                    span,
                    "leave it out of the `where`",
                );
            }
            if given.has_start() && given.holds_throughout() {
                let equation = Equation { left: Expr::quantity(Phases::Closed { of }), right: Expr::number(1) };
                given.0.push(Assignment {
                    target: Target::Time,
                    value: Expr::quantity(Calculus::When { equation, count: None }),
                });
            }
            let target = Target::Gap(of, self.system.constraints[own.gap].function.clone());
            given.0.push(Assignment { target, value: Expr::number(0) });
        }
        Ok(given)
    }
}
