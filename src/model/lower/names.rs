//! The values of names, and their indices.

use super::lowerer::Lowerer;
use super::memory::Stage;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Kind, Name};
use crate::model::facts::Uses;
use crate::model::units::function_argument;
use crate::resolve::{Instance, Local, Node, Outcome, Role, Stop, Symbol, Tree, indices, refuse};

impl<'a> Lowerer<'a> {
    pub(super) fn name(&mut self, name: &Name, span: Span) -> Outcome<Value> {
        match self.local(name) {
            Some(Local::Index(value)) => Ok(Expr::number(value).into()),
            Some(Local::Argument(index)) => Ok(function_argument(index).into()),
            None => self.named(name, span),
        }
    }

    /// The value of a declared name, even where a local hides it.
    pub fn named(&mut self, name: &Name, span: Span) -> Outcome<Value> {
        let file = self.file;
        if let Some(coordinate) = file.symbols.conjugate_to(name) {
            return self.momentum(&coordinate, span).map(Value::from);
        }
        let Some(symbol) = file.symbols.get(name) else {
            return Err(match file.symbols.is_doubtful(&Name::new(name.stem())) {
                true => Stop::Reported,
                false => self.locals.locate(Diagnostic::input(format!("`{name}` is not declared")), span).into(),
            });
        };
        match symbol.role {
            Role::Time => Ok(Expr::time().into()),
            Role::Pi => Ok(Expr::new(Kind::Pi).into()),
            Role::Const => {
                file.declarations.constants.get(name).map(|value| Expr::number(*value).into()).ok_or(Stop::Reported)
            }
            Role::Parameter { .. } | Role::Coordinate | Role::ChartCoordinate => Ok(Expr::symbol(name).into()),
            Role::Body(body) if self.keeps_bodies => Ok(Value::from_components(self.body(body)?.position)),
            Role::Body(body) => {
                self.once(symbol, span, &file.instances[file.declarations.bodies[body]], |own| own.position(body))
            }
            Role::Frame(id) => self.once(symbol, span, &file.instances[id], |own| own.origin(id)),
            Role::Let(instance) | Role::Result(instance) => {
                self.once(symbol, span, &file.instances[instance], |own| own.definition(symbol))
            }
            Role::Speed(id) => self.once(symbol, span, &file.instances[id], |own| own.named_speed(name, span)),
            Role::Function => refuse(format!("the function `{name}` takes one argument, in brackets"), span),
            Role::Constraint | Role::Part(..) | Role::Case => refuse(format!("`{name}` has no value"), span),
        }
    }

    /// Works a name out on its first use, within the statement that defines it.
    fn once(
        &mut self,
        symbol: &Symbol,
        span: Span,
        instance: &'a Instance,
        work: impl FnOnce(&mut Self) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let stage = if symbol.role.is_named_expression() && self.stage == Stage::Questions {
            Stage::Questions
        } else {
            Stage::Geometry
        };
        if let Some(known) = self.values().names.begin(symbol, stage, span) {
            return known;
        }
        let value = self.within(instance, |lowerer| lowerer.attempt(work));
        self.values().names.finish(stage, value)
    }

    fn definition(&mut self, symbol: &Symbol) -> Outcome<Value> {
        let tree = self.instance.statement.value().ok_or(Stop::Reported)?;
        let value = self.lower_any(tree)?;
        self.memory.units.defined(value.parts(), symbol.span.to(tree.span));
        let named = |part: &Expr| Expr::new(Kind::Named(symbol.name.clone(), part.clone()));
        Ok(if value.parts().len() == 1 && value.as_whole_list().is_none() { value.map(named) } else { value })
    }

    /// Of one that is given so many arguments.
    pub(super) fn function_name(&mut self, function: &Tree, count: usize) -> Outcome<Name> {
        match self.head_name(function)?.filter(|name| self.role(name) == Some(Role::Function)) {
            Some(name) => match self.file.declarations.arguments[&name].len() {
                wanted if wanted == count => Ok(name),
                1 => refuse(format!("the function `{name}` takes one argument, in brackets"), function.span),
                wanted => refuse(format!("the function `{name}` takes {wanted} arguments"), function.span),
            },
            None => refuse(format!("`{}` is not a declared function", self.quote(function.span)), function.span),
        }
    }

    pub(super) fn whole(&mut self, tree: &Tree) -> Outcome<i64> {
        if let Some(value) = self.plain_whole(tree) {
            return Ok(value);
        }
        let expr = self.scalar(tree)?;
        indices::whole(self.rational(&expr), self.file.source, tree.span)
    }

    /// The usual index, such as `i - 1`, without making an expression of it.
    fn plain_whole(&self, tree: &Tree) -> Option<i64> {
        match &tree.node {
            Node::Number(literal) if literal.value.is_integer() => literal.value.numer().to_i64(),
            Node::Name(name) => match self.local(name)? {
                Local::Index(value) => Some(value),
                Local::Argument(_) => None,
            },
            Node::Negated(inner) => self.plain_whole(inner)?.checked_neg(),
            Node::Sum(terms) => terms.iter().try_fold(0_i64, |sum, term| sum.checked_add(self.plain_whole(term)?)),
            _ => None,
        }
    }

    pub fn indexed_name(&mut self, stem: &Name, all: &[Tree]) -> Outcome<Name> {
        all.iter().try_fold(stem.clone(), |name, index| {
            indices::subscripted(&name, self.whole(index)?, index.span, &self.locals)
        })
    }

    /// The name that a tree such as `bob` or `bob[i]` is, if it is one.
    pub(super) fn head_name(&mut self, tree: &Tree) -> Outcome<Option<Name>> {
        match &tree.node {
            Node::Name(name) => Ok(Some(name.clone())),
            Node::Index(base, indices) => {
                Ok(self.subscripted(base, indices)?.filter(|(_, rest)| rest.is_empty()).map(|(name, _)| name))
            }
            _ => Ok(None),
        }
    }

    /// The name that the first indices make with their stem, and the indices left to pick a component.
    /// `None` where the base has a value of its own to index.
    pub(super) fn subscripted<'t>(&mut self, base: &Tree, indices: &'t [Tree]) -> Outcome<Option<(Name, &'t [Tree])>> {
        let Node::Name(stem) = &base.node else { return Ok(None) };
        if self.local(stem).is_some() {
            return Ok(None);
        }
        let may_be_vector = self.role(stem).is_some_and(Role::may_be_vector);
        for used in (indices.len().saturating_sub(1).max(1)..=indices.len()).rev() {
            let name = self.indexed_name(stem, &indices[..used])?;
            let Some(symbol) = self.file.symbols.get(&name) else { continue };
            // In `derive v[i] = v[i]` the right side is a component.
            let is_being_defined =
                self.instance.span.contains(symbol.span) && self.instance.name.as_ref() == Some(&name);
            if !may_be_vector || (symbol.family.is_some() && !is_being_defined) || self.lower_any(base)?.is_scalar() {
                return Ok(Some((name, &indices[used..])));
            }
        }
        if may_be_vector { Ok(None) } else { Ok(Some((self.indexed_name(stem, indices)?, &[]))) }
    }

    pub(super) fn index(&mut self, base: &Tree, indices: &[Tree], span: Span) -> Outcome<Value> {
        let (mut value, rest) = match self.subscripted(base, indices)? {
            Some((name, rest)) => (self.name(&name, span)?, rest),
            None => (self.lower_any(base)?, indices),
        };
        for index in rest {
            let index = self.whole(index)?;
            if let (Some(list), Ok(place @ 1..=0xffff)) = (value.as_whole_list().cloned(), usize::try_from(index)) {
                let width = self.system.width_of(&list);
                value = Value::from_components(
                    (0..width).map(|column| Expr::component(list.clone(), (place - 1) * width + column)).collect(),
                );
                continue;
            }
            let on_line = self.memory.space.dimension == Some(1) && self.uses(&value.parts()[0]).any(Uses::MOTION);
            let message = match usize::try_from(index).ok().and_then(|index| value.get(index.checked_sub(1)?)) {
                _ if value.is_scalar() && !on_line => {
                    format!("`{}` is a scalar, and has no components", self.quote(base.span))
                }
                None => format!("there is no component {index}: they run from 1 to {}", value.count()),
                Some(part) => {
                    value = part;
                    continue;
                }
            };
            return Err(self.locals.locate(Diagnostic::input(message), span).into());
        }
        Ok(value)
    }
}
