//! From trees to scalar expressions: names are written out, and vectors taken apart.

mod applied;
mod arithmetic;
mod attitude;
mod derivative;
mod freed;
mod mechanism;
mod names;
mod quantity;
mod reaction;
mod series;
mod slope;
mod value;
mod written;

pub use applied::Applied;
pub use derivative::unnamed;
pub use freed::is_freed;
pub use mechanism::Mechanism;
pub use value::Value;

use super::builder::{Builder, Outcome, advise, refuse};
use super::read::{Node, Tree};
use super::scope::Role;
use crate::diagnostic::Span;
use crate::expr::{Expr, Kind, Name, Numeral};
use crate::syntax::Literal;
use crate::syntax::limits::{COMPUTED_DIGITS, DEPTH, DERIVATIVES, EXPONENT};

impl Builder<'_> {
    pub fn lower(&mut self, tree: &Tree) -> Outcome<Value> {
        DEPTH.check(self.depth, tree.span)?;
        self.depth += 1;
        let value = self.lower_node(tree);
        self.depth -= 1;
        let value = value?;
        self.charge(value.len(), tree.span)?;
        for part in value.parts() {
            self.check_limits(part, tree.span)?;
            self.units.saw(part, tree.span);
        }
        Ok(value)
    }

    pub fn scalar(&mut self, tree: &Tree) -> Outcome<Expr> {
        match self.lower(tree)?.parts() {
            [scalar] => Ok(scalar.clone()),
            parts => {
                let message = format!("expected a scalar, but this is a vector of {} components", parts.len());
                advise(message, tree.span, "take a component with `v[1]`, or the length with `|v|`")
            }
        }
    }

    fn lower_node(&mut self, tree: &Tree) -> Outcome<Value> {
        let span = tree.span;
        match &tree.node {
            Node::Number(literal) => Ok(number(literal).into()),
            Node::Name(name) => self.name(name, span),
            Node::Sum(terms) => self.sum(terms),
            Node::Negated(inner) => Ok(self.lower(inner)?.map(|part| -part.clone())),
            Node::Product(factors) => self.product(factors),
            Node::Power(base, exponent) => self.power(base, exponent).map(Value::from),
            Node::Degrees(angle) => Ok(self.lower(angle)?.map(|part| in_degrees(part.clone()))),
            Node::Rate(inner) => self.rate(inner, span),
            Node::Initial(inner) => self.at_time(inner, span, true),
            Node::Present(inner) => self.at_time(inner, span, false),
            Node::Index(base, indices) => self.index(base, indices, span),
            Node::Vector(parts) => Ok(parts.iter().map(|part| self.scalar(part)).collect::<Outcome<_>>()?),
            Node::Norm(inner) => Ok(self.lower(inner)?.norm().into()),
            Node::Call(function, arguments) => self.call(*function, arguments).map(Value::from),
            Node::Unspecified { function, order, argument } => {
                let (name, argument) = (self.function_name(function)?, self.scalar(argument)?);
                Ok(Expr::new(Kind::Unspecified { name, order: *order, argument }).into())
            }
            Node::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, span),
            Node::Series { index, from, to, term } => self.sum_over(index, (from, to), term),
            Node::Label(..) | Node::Equation(..) => refuse("expected a value here", span),
        }
    }

    fn function_name(&mut self, function: &Tree) -> Outcome<Name> {
        let name = self.head_name(function)?;
        match name.filter(|name| matches!(self.scope.role(name), Some(Role::Function(_)))) {
            Some(name) => Ok(name),
            None => refuse(format!("`{}` is not a declared function", self.quote(function.span)), function.span),
        }
    }

    fn check_limits(&mut self, expr: &Expr, span: Span) -> Outcome<()> {
        let facts = self.facts(expr);
        if facts.too_long {
            return Err(COMPUTED_DIGITS.passed().at(span).into());
        }
        EXPONENT.check(facts.exponent, span)?;
        DERIVATIVES.check(facts.derivatives, span)?;
        Ok(DEPTH.check(facts.depth, span)?)
    }
}

fn number(literal: &Literal) -> Expr {
    let numeral = if literal.last_place.is_some() { Numeral::Decimal } else { Numeral::Fraction };
    Expr::new(Kind::Number(literal.value.clone(), numeral))
}

/// The factor 1 of `1°` stays, since the sign alone does not read back.
fn in_degrees(angle: Expr) -> Expr {
    if angle.is_integer(1) { Expr::new(Kind::Product(vec![angle, Expr::degree()])) } else { angle * Expr::degree() }
}
