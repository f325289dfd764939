//! The values of names, their indices, and the whole numbers that indices and loops are made of.

use std::ops::RangeInclusive;

use super::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::builder::{Builder, Outcome, Stage, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::read::{Node, Tree};
use crate::model::scope::{Local, Role};
use crate::syntax::limits::REPEATS;
use crate::syntax::spelling::{indexed, name_of};

impl Builder<'_> {
    pub fn name(&mut self, name: &Name, span: Span) -> Outcome<Value> {
        let role = match self.local(name) {
            Some(Local::Index(value)) => return Ok(Expr::number(value).into()),
            Some(Local::Argument) => return Ok(Self::function_argument().into()),
            None => self.scope.role(name),
        };
        match role {
            Some(Role::Time) => Ok(Expr::time().into()),
            Some(Role::Pi) => Ok(Expr::new(Kind::Pi).into()),
            Some(Role::Const(place)) => self.once(name, span, |builder| builder.constant(place)),
            Some(role) if !self.scope.complete => {
                let message =
                    format!("`{name}` is {}, but only a `const` or a loop's index can stand here", role.description());
                refuse(message, span)
            }
            Some(Role::Parameter | Role::Coordinate | Role::ChartCoordinate) => Ok(Expr::symbol(name).into()),
            Some(Role::Body(place)) if self.mechanism.is_freeing => {
                Ok(self.body(place)?.position.into_iter().collect())
            }
            Some(Role::Body(place)) => self.once(name, span, |builder| builder.place_body(place)),
            Some(Role::Definition(place)) => self.once(name, span, |builder| builder.definition(place)),
            Some(Role::Function(_)) => refuse(format!("the function `{name}` takes one argument, in brackets"), span),
            None if self.scope.doubtful.contains(&Name::new(name.stem())) => Err(Stop::Reported),
            None => Err(self.with_indices(Diagnostic::input(format!("`{name}` is not declared")), span).into()),
        }
    }

    /// Stands for the argument while a case's value for a function is read. No file can spell it.
    pub fn function_argument() -> Expr {
        Expr::symbol(&Name::new("·"))
    }

    /// Places an error, saying which pass of the loops it arose on.
    pub fn with_indices(&self, error: Diagnostic, span: Span) -> Diagnostic {
        let shown = |(name, local): &(Name, Local)| match local {
            Local::Index(value) => Some(format!("{name} = {value}")),
            Local::Argument => None,
        };
        let indices: Vec<_> = self.locals.iter().filter_map(shown).collect();
        if indices.is_empty() { error.at(span) } else { error.label(span, format!("at {}", indices.join(", "))) }
    }

    /// Works a name out on its first use, and finds definitions that go round in a circle.
    fn once(&mut self, name: &Name, span: Span, work: impl FnOnce(&mut Self) -> Outcome<Value>) -> Outcome<Value> {
        let is_definition = matches!(self.scope.role(name), Some(Role::Definition(_)));
        let key = (name.clone(), is_definition && self.stage == Stage::Questions);
        if let Some(known) = self.values.get(&key) {
            return match (known, self.pending.iter().position(|(pending, _)| pending == name)) {
                (Some(value), _) => Ok(value.clone()),
                (None, Some(start)) => Err(self.circle(start, span).into()),
                (None, None) => Err(Stop::Reported),
            };
        }
        self.values.insert(key.clone(), None);
        self.pending.push((name.clone(), self.scope.entry(name).map_or(span, |entry| entry.span)));
        let value = self.attempt(work);
        self.pending.pop();
        self.values.insert(key, value.clone());
        value.ok_or(Stop::Reported)
    }

    fn circle(&self, start: usize, closing: Span) -> Diagnostic {
        let mut circle = self.pending[start..].to_vec();
        let earliest = (0..circle.len()).min_by_key(|place| circle[*place].1).unwrap_or(0);
        circle.rotate_left(earliest);
        let (name, span) = &circle[0];
        if circle.len() == 1 {
            let error = Diagnostic::input(format!("`{name}` is defined in terms of itself")).at(*span);
            let error = error.label(closing, "used here");
            return match crate::model::read::Builtin::named(&name.to_string()) {
                Some(_) => error.hint(format!("a declared `{name}` hides the built-in one: choose another name")),
                None => error,
            };
        }
        let names: Vec<_> = circle.iter().take(10).map(|(name, _)| name.to_string()).collect();
        let more = if circle.len() > names.len() { ", …" } else { "" };
        let mut error =
            Diagnostic::input(format!("these definitions go round in a circle: {}{more}", names.join(", ")));
        for (place, (name, span)) in circle.iter().enumerate().take(names.len()) {
            error = error.label(*span, format!("`{name}` uses `{}`", circle[(place + 1) % circle.len()].0));
        }
        error
    }

    fn definition(&mut self, place: usize) -> Outcome<Value> {
        let definition = &self.definitions[place];
        let (name, run, span) = (definition.name.clone(), definition.value, definition.span);
        let value = self.with_locals(definition.locals.clone(), |builder| builder.value(run))?;
        self.units.defined(&value, span.to(run.span));
        Ok(if value.is_vector() { value } else { Expr::new(Kind::Named(name, value.into_expr())).into() })
    }

    fn constant(&mut self, place: usize) -> Outcome<Value> {
        let definition = &self.definitions[place];
        let set = self.overrides.iter().rev().find(|(name, _)| name_of(name) == definition.name);
        let run = definition.value;
        let written =
            self.with_locals(Vec::new(), |builder| builder.read(run).and_then(|tree| builder.whole(&tree)))?;
        Ok(Expr::number(set.map_or(written, |(_, value)| *value)).into())
    }

    pub fn whole(&mut self, tree: &Tree) -> Outcome<i64> {
        if let Some(value) = self.plain_whole(tree) {
            return Ok(value);
        }
        let expr = self.scalar(tree)?;
        match self.rational(&expr) {
            Some(value) if value.is_integer() => match value.numer().to_i64() {
                Some(whole) => Ok(whole),
                None => Err(Diagnostic::limit("this passes the limit of 64 on the bits of a whole number")
                    .at(tree.span)
                    .into()),
            },
            _ => advise(
                format!("expected a whole number, but found `{}`", self.quote(tree.span)),
                tree.span,
                "indices, loops and `const`s are whole numbers; name any other value with `let` or `param`",
            ),
        }
    }

    /// The usual index, such as `i - 1`, without making an expression of it.
    fn plain_whole(&self, tree: &Tree) -> Option<i64> {
        match &tree.node {
            Node::Number(literal) if literal.value.is_integer() => literal.value.numer().to_i64(),
            Node::Name(name) => match self.local(name)? {
                Local::Index(value) => Some(value),
                Local::Argument => None,
            },
            Node::Negated(inner) => self.plain_whole(inner)?.checked_neg(),
            Node::Sum(terms) => terms.iter().try_fold(0_i64, |sum, term| sum.checked_add(self.plain_whole(term)?)),
            _ => None,
        }
    }

    pub fn range(&mut self, from: &Tree, to: &Tree, span: Span) -> Outcome<RangeInclusive<i64>> {
        let (from, to) = (self.whole(from)?, self.whole(to)?);
        let count = (i128::from(to) - i128::from(from) + 1).max(0);
        REPEATS.check(usize::try_from(count).unwrap_or(usize::MAX), span)?;
        Ok(from..=to)
    }

    pub fn indexed_name(&mut self, stem: &Name, indices: &[Tree]) -> Outcome<Name> {
        let mut name = stem.clone();
        for index in indices {
            let value = self.whole(index)?;
            if value < 0 {
                let error = Diagnostic::input(format!("an index cannot be negative, but this is {value}"));
                return Err(self.with_indices(error, index.span).into());
            }
            name = indexed(&name, value);
        }
        Ok(name)
    }

    /// The name that a tree such as `bob` or `bob[i]` is, if it is one.
    pub fn head_name(&mut self, tree: &Tree) -> Outcome<Option<Name>> {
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
        let may_be_vector = matches!(self.scope.role(stem), Some(Role::Body(_) | Role::Definition(_)));
        for used in (indices.len().saturating_sub(1).max(1)..=indices.len()).rev() {
            let name = self.indexed_name(stem, &indices[..used])?;
            let Some(entry) = self.scope.entry(&name) else { continue };
            let is_pending = self.pending.last().is_some_and(|(pending, _)| *pending == name);
            if !may_be_vector || (entry.indexed && !is_pending) || !self.is_indexable(base)? {
                return Ok(Some((name, &indices[used..])));
            }
        }
        if may_be_vector { Ok(None) } else { Ok(Some((self.indexed_name(stem, indices)?, &[]))) }
    }

    fn is_indexable(&mut self, base: &Tree) -> Outcome<bool> {
        let value = self.lower(base)?;
        Ok(value.is_vector() || is_mode(&value.parts()[0]))
    }

    pub(super) fn index(&mut self, base: &Tree, indices: &[Tree], span: Span) -> Outcome<Value> {
        let (mut value, rest) = match self.subscripted(base, indices)? {
            Some((name, rest)) => (self.name(&name, span)?, rest),
            None => (self.lower(base)?, indices),
        };
        for index in rest {
            let place = self.whole(index)?;
            let first = &value.parts()[0];
            let on_line = self.mechanism.dimension == Some(1) && self.uses(first).any(Uses::MOTION);
            if !value.is_vector() && !is_mode(first) && !on_line {
                let error =
                    Diagnostic::input(format!("`{}` is a scalar, and has no components", self.quote(base.span)));
                return Err(self.with_indices(error, span).into());
            }
            let Some(part) = usize::try_from(place).ok().and_then(|place| value.parts().get(place.checked_sub(1)?))
            else {
                let error =
                    Diagnostic::input(format!("there is no component {place}: they run from 1 to {}", value.len()));
                return Err(self.with_indices(error, span).into());
            };
            value = part.clone().into();
        }
        Ok(value)
    }
}

/// A list of one mode is held as a scalar, and still takes an index.
fn is_mode(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Named(_, value) => is_mode(value),
        kind => matches!(kind, Kind::Quantity(Quantity::Mode { .. })),
    }
}
