//! Rates, initial values and partial derivatives, and what a partial derivative holds fixed.

use super::lowerer::Lowerer;
use super::memory::Stage;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Span, Warning};
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Frame, Kind, Name, Quantity};
use crate::model::facts::Uses;
use crate::resolve::{Node, Outcome, Role, Tree, advise, refuse};

impl Lowerer<'_> {
    pub(super) fn rate(&mut self, inner: &Tree, span: Span) -> Outcome<Value> {
        let value = self.lower_any(inner)?;
        value.check_length(inner.span)?;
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

    pub(super) fn rate_of(&mut self, expr: &Expr) -> Expr {
        if self.uses(expr).any(Uses::MOTION) { expr.clone().rate() } else { Expr::number(0) }
    }

    /// What follows from a touching `(0)`, or with `initial` false from a touching `(t)`.
    pub(super) fn at_time(&mut self, inner: &Tree, span: Span, initial: bool) -> Outcome<Value> {
        let value = self.lower(inner)?;
        let varies = self.uses_of(value.parts()).any(Uses::MOTION);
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
        if self.uses_of(value.parts()).any(Uses::MOTION) {
            return Ok(None);
        }
        Ok(self.head_name(tree)?.and_then(|name| match self.role(&name) {
            _ if self.local(&name).is_some() => Some("an index or an argument"),
            Some(role @ (Role::Parameter { .. } | Role::Pi | Role::Const)) => Some(role.description()),
            _ => None,
        }))
    }

    pub(super) fn diff(&mut self, of: &Tree, by: &Tree) -> Outcome<Value> {
        let value = self.lower(of)?.map(|part| self.as_solutions(part));
        let variable = self.scalar(by).map(|variable| unnamed(&variable))?;
        let is_variable = matches!(
            variable.kind(),
            Kind::Time | Kind::Symbol(_) | Kind::Quantity(Quantity::Energy(Energy::Momentum { .. }), _)
        );
        if (is_variable || self.memory.facts.coordinate_under(&variable).is_some())
            && let Some(partial) = self.canonical_partial(&value, &variable, of.span.to(by.span))?
        {
            return Ok(partial);
        }
        let is_state = |expr: &Expr| self.memory.facts.coordinate_under(expr).is_some();
        if *variable.kind() == Kind::Time && value.parts().iter().all(is_state) {
            let written = self.quote(of.span);
            let message = format!("`diff` is the partial derivative, and `{written}` has no explicit `t` in it");
            return advise(message, of.span.to(by.span), format!("its derivative along the motion is `{written}'`"));
        }
        let is_parameter = variable.as_symbol().is_some_and(|name| self.role(name).is_some_and(Role::is_parameter));
        if !is_state(&variable) && !is_parameter && *variable.kind() != Kind::Time {
            return refuse("`diff` differentiates by a coordinate, a speed, a momentum, a parameter or `t`", by.span);
        }
        if *variable.kind() == Kind::Time {
            self.warn_of_partial_by_time(of, &value, of.span.to(by.span));
        }
        self.partial(&value, &variable, of.span.to(by.span))
    }

    /// `diff(E, t)` holds the coordinates fixed, which is seldom meant but of a Lagrangian or of a named function of `t`.
    fn warn_of_partial_by_time(&mut self, of: &Tree, value: &Value, span: Span) {
        let uses = self.uses_of(value.parts());
        let has_time = |value: &Expr| value.contains(|kind| *kind == Kind::Time);
        let is_meant = match &of.node {
            Node::Builtin(builtin, _) if builtin.name() == "potential" => {
                self.system.potential.iter().map(|term| &term.value).chain(&self.system.gravity).any(has_time)
            }
            Node::Builtin(builtin, _) => builtin.name() == "lagrangian",
            Node::Unspecified { arguments, .. } => arguments.len() > 1,
            Node::Name(name)
                if matches!(self.role(name), Some(Role::Let(_) | Role::Result(_))) && value.is_scalar() =>
            {
                let is_of_position = has_time(&value.parts()[0]) && !uses.any(Uses::SPEED | Uses::DYNAMICS);
                is_of_position || name.stem() == "L" && uses.any(Uses::TIME)
            }
            _ => false,
        };
        if uses.any(Uses::MOTION.less(Uses::TIME)) && !is_meant {
            let written = self.quote(of.span);
            let rate = if of.stem().is_some() || matches!(of.node, Node::Builtin(..)) {
                format!("{written}'")
            } else {
                format!("({written})'")
            };
            let message = format!(
                "`diff({written}, t)` is read as the partial derivative, at fixed coordinates and speeds, not as `{rate}`"
            );
            self.log.warn_of_reading(
                Warning::new(message, span).hint(format!("for the derivative along the motion, write `{rate}`")),
            );
        }
    }

    fn frame_of(&self, coordinate: &Name) -> Frame {
        let charted = self.stage == Stage::Questions && self.file.declarations.is_in_chart(coordinate);
        match &self.system.chart {
            Some(chart) if charted && !chart.dependent.is_empty() => Frame::Independent,
            _ if charted => Frame::Chart,
            _ => Frame::Model,
        }
    }

    fn partial(&mut self, value: &Value, by: &Expr, span: Span) -> Outcome<Value> {
        let uses = self.uses_of(value.parts());
        let frame = self.frame_for(uses, by, span)?;
        let partial = |part: &Expr| match part.as_number() {
            Some(_) => Expr::number(0),
            None => part.clone().partial(by.clone(), frame),
        };
        Ok(value.map(partial))
    }

    /// What stays fixed when something with these uses is differentiated.
    pub(super) fn frame_for(&self, uses: Uses, by: &Expr, span: Span) -> Outcome<Frame> {
        let needs_chart =
            self.file.declarations.chart.is_some() && uses.any(Uses::DYNAMICS | Uses::CHART | Uses::SOLUTION);
        let frame = match self.memory.facts.coordinate_under(by) {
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
        if self.stage == Stage::Questions && self.file.declarations.chart.is_none() && uses.any(Uses::DYNAMICS) {
            self.check_free_of_constraints(by, span)?;
        }
        Ok(frame)
    }

    /// Accelerations and multipliers exist only on the constraints, so nothing may move off them.
    fn check_free_of_constraints(&self, by: &Expr, span: Span) -> Outcome<()> {
        let row = match self.memory.facts.coordinate_under(by) {
            Some(coordinate) => self.system.incidence.rows_with(coordinate).first().copied(),
            None => self.system.constraints.position(|row| row.function.contains(|kind| kind == by.kind())),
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
