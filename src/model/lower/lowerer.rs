//! The lowering of one statement's expressions. It can read the system so far, and cannot change it.

use std::cell::Cell;
use std::mem::replace;

use rug::Rational;

use super::memory::{Memory, Stage, Values};
use super::value::{Type, Value, in_degrees, number};
use crate::diagnostic::Span;
use crate::expr::{Expr, Kind, Name};
use crate::model::facts::Uses;
use crate::model::system::System;
use crate::resolve::{File, Instance, Local, Locals, Log, Node, Outcome, Role, Stop, Tree, refuse};
use crate::syntax::limits::{COMPUTED_DIGITS, DEPTH, DERIVATIVES, EXPONENT};

pub struct Lowerer<'a> {
    pub file: &'a File<'a>,
    pub system: &'a System,
    pub memory: &'a mut Memory,
    pub log: &'a mut Log,
    /// The statement in hand, or the one that defines the name in hand.
    pub instance: &'a Instance,
    pub(super) stage: Stage,
    pub(super) locals: Locals,
    /// The least depth among the locals that have been looked at.
    pub(super) outermost_local: Cell<usize>,
    /// Whether the name of a body stays that body.
    pub(super) keeps_bodies: bool,
    depth: usize,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        file: &'a File<'a>,
        system: &'a System,
        memory: &'a mut Memory,
        log: &'a mut Log,
        stage: Stage,
        instance: &'a Instance,
    ) -> Self {
        let (locals, outermost_local) = (instance.locals.clone(), Cell::new(usize::MAX));
        Self { file, system, memory, log, instance, stage, locals, outermost_local, keeps_bodies: false, depth: 0 }
    }

    /// Does the work, and logs its error if it has one.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        let outcome = work(self);
        self.log.keep(outcome)
    }

    /// A scalar or a vector.
    pub fn lower(&mut self, tree: &Tree) -> Outcome<Value> {
        self.lower_any(tree)?.into_scalar_or_vector(tree.span)
    }

    /// A scalar, a vector or a matrix.
    pub fn value(&mut self, tree: &Tree) -> Outcome<Value> {
        self.lower_any(tree).map(Value::unwrapped)
    }

    pub fn scalar(&mut self, tree: &Tree) -> Outcome<Expr> {
        self.lower(tree)?.into_scalar(tree.span)
    }

    pub(super) fn lower_any(&mut self, tree: &Tree) -> Outcome<Value> {
        DEPTH.check(self.depth, tree.span)?;
        self.depth += 1;
        let value = self.lower_node(tree);
        self.depth -= 1;
        let value = value?;
        self.log.charge(value.parts().len(), tree.span)?;
        for part in value.parts() {
            self.check_limits(part, tree.span)?;
            self.memory.units.saw(part, tree.span);
        }
        Ok(value)
    }

    fn lower_node(&mut self, tree: &Tree) -> Outcome<Value> {
        let span = tree.span;
        match &tree.node {
            Node::Failed => Err(Stop::Reported),
            Node::Number(literal) => Ok(number(literal).into()),
            Node::Name(name) => self.name(name, span),
            Node::Sum(terms) => self.sum(terms),
            Node::Negated(inner) => {
                self.value(inner).and_then(|value| value.check_length(span).map(|()| value.map(|part| -part.clone())))
            }
            Node::Product(factors) => self.product_or_measure(factors),
            Node::Power(base, exponent) => self.power(base, exponent).map(Value::from),
            Node::Degrees(angle) => Ok(self.lower(angle)?.map(|part| in_degrees(part.clone()))),
            Node::Measurement(number, unit) => {
                self.memory.units.has_measurements = true;
                Ok(self.lower(number)?.map(|part| unit.times(part)))
            }
            Node::Rate(inner) => self.rate(inner, span),
            Node::Initial(inner) => self.at_time(inner, span, true),
            Node::Present(inner) => self.at_time(inner, span, false),
            Node::Index(base, indices) => self.index(base, indices, span),
            Node::Vector(parts) => self.bracketed(parts),
            Node::Norm(inner) => Ok(self.lower(inner)?.norm().into()),
            Node::Call(function, arguments) => self.call(*function, arguments).map(Value::from),
            Node::Unspecified { function, order, arguments } => {
                let name = self.function_name(function, arguments.len())?;
                let arguments = arguments.iter().map(|own| self.scalar(own)).collect::<Outcome<Vec<_>>>()?;
                Ok(Expr::new(Kind::Unspecified { name, orders: vec![*order; arguments.len()], arguments }).into())
            }
            Node::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, span),
            Node::Series { index, from, to, term } => self.sum_over(index, (from, to), term),
            Node::Label(..) | Node::Equation(..) | Node::Guess(..) => refuse("expected a value here", span),
        }
    }

    /// Scalars make a vector, and vectors of one length are the rows of a matrix.
    fn bracketed(&mut self, trees: &[Tree]) -> Outcome<Value> {
        let values = trees.iter().map(|tree| self.lower(tree)).collect::<Outcome<Vec<_>>>()?;
        match values[0].ty() {
            Type::Vector(columns) if values.iter().all(|row| row.ty() == Type::Vector(columns)) => {
                Ok(Value::Matrix { columns, entries: values.iter().flat_map(Value::parts).cloned().collect() })
            }
            _ => values
                .into_iter()
                .zip(trees)
                .map(|(value, tree)| value.into_scalar(tree.span))
                .collect::<Outcome<_>>()
                .map(Value::Vector),
        }
    }

    fn check_limits(&mut self, expr: &Expr, span: Span) -> Outcome<()> {
        let facts = self.memory.facts.of(expr);
        if facts.too_long {
            return Err(COMPUTED_DIGITS.passed().at(span).into());
        }
        EXPONENT.check(facts.exponent, span)?;
        DERIVATIVES.check(facts.derivatives, span)?;
        Ok(DEPTH.check(facts.depth, span)?)
    }

    /// Does the work as a part of another statement, with that one's loops.
    pub fn within<T>(&mut self, instance: &'a Instance, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (replace(&mut self.instance, instance), replace(&mut self.locals, instance.locals.clone()));
        let result = work(self);
        (self.instance, self.locals) = outer;
        result
    }

    pub(super) fn with_local<T>(&mut self, name: &Name, local: Local, work: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.locals.with(name, local);
        let outer = replace(&mut self.locals, inner);
        let result = work(self);
        self.locals = outer;
        result
    }

    pub(super) fn local(&self, name: &Name) -> Option<Local> {
        let (local, depth) = self.locals.find(name)?;
        self.outermost_local.set(depth.min(self.outermost_local.get()));
        Some(local)
    }

    pub(super) fn values(&mut self) -> &mut Values {
        if self.keeps_bodies { &mut self.memory.values_by_name } else { &mut self.memory.values }
    }

    pub fn role(&self, name: &Name) -> Option<Role> {
        self.file.symbols.role(name)
    }

    pub fn quote(&self, span: Span) -> String {
        self.file.quote(span)
    }

    pub fn uses(&mut self, expr: &Expr) -> Uses {
        self.memory.facts.of(expr).uses
    }

    pub fn uses_of(&mut self, parts: &[Expr]) -> Uses {
        parts.iter().fold(Uses::NOTHING, |uses, part| uses | self.uses(part))
    }

    pub fn rational(&mut self, expr: &Expr) -> Option<Rational> {
        self.memory.facts.rational(expr)
    }

    /// The coordinates that these expressions are written with, in order of first use.
    pub fn coordinates_in<'e>(&mut self, roots: impl IntoIterator<Item = &'e Expr>) -> Vec<Name> {
        let nodes = Expr::nodes_of(roots);
        self.log.tally(nodes.len() / 4);
        let names = nodes.into_iter().filter_map(Expr::as_symbol);
        names.filter(|name| self.role(name).is_some_and(Role::is_coordinate)).cloned().collect()
    }
}
