//! Rates, initial values and partial derivatives, and what a partial derivative holds fixed.

use super::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Frame, Kind, Name};
use crate::model::builder::{Builder, Outcome, Stage, advise, refuse};
use crate::model::facts::Uses;
use crate::model::read::{Node, Tree};
use crate::model::scope::Role;

impl Builder<'_> {
    pub(super) fn rate(&mut self, inner: &Tree, span: Span) -> Outcome<Value> {
        let value = self.lower(inner)?;
        if let Node::Initial(_) = inner.node {
            let written = self.quote(inner.span);
            return advise(format!("`{written}` is a constant, and has no rate"), span, "an initial speed is `θ'(0)`");
        }
        match self.plain_constant(inner, &value)? {
            Some(what) => advise(
                format!("a prime is a time derivative, but `{}` is {what}", self.quote(inner.span)),
                span,
                "declare what varies with `coord` or `function`; name a second constant with a subscript, as in `m₂`",
            ),
            None => Ok(value.map(|part| self.rate_of(part))),
        }
    }

    pub fn rate_of(&mut self, expr: &Expr) -> Expr {
        if self.uses(expr).any(Uses::MOTION) { expr.clone().rate() } else { Expr::number(0) }
    }

    /// What follows from a touching `(0)`, or with `initial` false from a touching `(t)`.
    pub(super) fn at_time(&mut self, inner: &Tree, span: Span, initial: bool) -> Outcome<Value> {
        let value = self.lower(inner)?;
        let varies = value.parts().iter().any(|part| self.uses(part).any(Uses::MOTION));
        let named = matches!(inner.node, Node::Name(_) | Node::Index(..) | Node::Builtin(..) | Node::Rate(_));
        if !varies && (!named || self.plain_constant(inner, &value)?.is_some()) {
            let (written, time) = (self.quote(inner.span), if initial { "0" } else { "t" });
            let message = format!("`{written}` does not vary in time, so `({time})` cannot follow it");
            let hint = format!(
                "write `{written}` alone, or `{written} * {time}`; declare what varies with `coord` or `function`"
            );
            return advise(message, span, hint);
        }
        Ok(value.map(
            |part| if initial && self.uses(part).any(Uses::MOTION) { part.clone().initial() } else { part.clone() },
        ))
    }

    /// What the tree is, if it is constant on its face and not just once its names are written out.
    fn plain_constant(&mut self, tree: &Tree, value: &Value) -> Outcome<Option<&'static str>> {
        if let Node::Number(_) = tree.node {
            return Ok(Some("a number"));
        }
        if value.parts().iter().any(|part| self.uses(part).any(Uses::MOTION)) {
            return Ok(None);
        }
        Ok(self.head_name(tree)?.and_then(|name| match self.scope.role(&name) {
            _ if self.local(&name).is_some() => Some("an index or an argument"),
            Some(role @ (Role::Parameter | Role::Pi | Role::Const(_))) => Some(role.description()),
            _ => None,
        }))
    }

    pub(super) fn diff(&mut self, of: &Tree, by: &Tree) -> Outcome<Value> {
        let value = self.lower(of)?;
        let variable = self.scalar(by).map(|variable| unnamed(&variable))?;
        let is_state = |expr: &Expr| self.coordinate_under(expr).is_some();
        if *variable.kind() == Kind::Time && value.parts().iter().all(is_state) {
            let written = self.quote(of.span);
            let message = format!("`diff` is the partial derivative, and `{written}` has no explicit `t` in it");
            return advise(message, of.span.to(by.span), format!("its derivative along the motion is `{written}'`"));
        }
        let is_parameter = variable.as_symbol().is_some_and(|name| self.scope.role(name) == Some(Role::Parameter));
        if !is_state(&variable) && !is_parameter && *variable.kind() != Kind::Time {
            return refuse("`diff` differentiates by a coordinate, a speed, a parameter or `t`", by.span);
        }
        self.partial(&value, &variable, of.span.to(by.span))
    }

    /// The coordinate that this is, or is the speed of.
    pub fn coordinate_under<'e>(&self, expr: &'e Expr) -> Option<&'e Name> {
        let symbol = if let Kind::Rate(inner) = expr.kind() { inner } else { expr };
        symbol.as_symbol().filter(|name| self.scope.role(name).is_some_and(Role::is_coordinate))
    }

    pub(super) fn frame_of(&self, coordinate: &Name) -> Frame {
        let charted = self.stage == Stage::Questions && self.mechanism.chart_names.contains_key(coordinate);
        if charted { Frame::Chart } else { Frame::Model }
    }

    pub(super) fn partial(&mut self, value: &Value, by: &Expr, span: Span) -> Outcome<Value> {
        let uses = value.parts().iter().fold(Uses::NOTHING, |uses, part| uses | self.uses(part));
        let needs_chart = self.mechanism.has_chart && uses.any(Uses::DYNAMICS | Uses::CHART | Uses::SOLUTION);
        let frame = match self.coordinate_under(by) {
            _ if self.stage < Stage::Questions => Frame::Model,
            Some(coordinate) if needs_chart && self.frame_of(coordinate) == Frame::Model => {
                let message = format!("this has no single derivative by `{coordinate}`, which the chart does not keep");
                let error = Diagnostic::input(message).at(span).remark("it is known only in the chart's coordinates");
                return Err(error.hint("differentiate by a coordinate of the chart").into());
            }
            Some(coordinate) => self.frame_of(coordinate),
            None if needs_chart => Frame::Chart,
            None => Frame::Model,
        };
        if self.stage == Stage::Questions && !self.mechanism.has_chart && uses.any(Uses::DYNAMICS) {
            self.check_free_of_constraints(by, span)?;
        }
        let partial = |part: &Expr| match part.as_number() {
            Some(_) => Expr::number(0),
            None => part.clone().partial(by.clone(), frame),
        };
        Ok(value.map(partial))
    }

    /// Accelerations and multipliers exist only on the constraints, so nothing may move off them.
    fn check_free_of_constraints(&self, by: &Expr, span: Span) -> Outcome<()> {
        let row = match self.coordinate_under(by) {
            Some(coordinate) => self.mechanism.rows_with(coordinate).first().copied(),
            None => self.system.constraints.iter().position(|row| row.function.contains(|kind| kind == by.kind())),
        };
        let Some(constraint) = row.map(|row| &self.system.constraints[row]) else { return Ok(()) };
        let error = Diagnostic::input("this derivative of an acceleration or a reaction has no single meaning")
            .at(span)
            .label(constraint.span, format!("`{}` ties its variable to the others", constraint.label()));
        Err(error.hint("add a `chart`, and differentiate in its coordinates").into())
    }
}

/// The expression under any names that stand for it.
pub fn unnamed(expr: &Expr) -> Expr {
    match expr.kind() {
        Kind::Named(_, value) => unnamed(value),
        Kind::Rate(inner) => unnamed(inner).rate(),
        Kind::Initial(inner) => unnamed(inner).initial(),
        _ => expr.clone(),
    }
}
