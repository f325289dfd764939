//! The whole numbers that must be known before all names are: `const`s, the ends of loops, and declared indices.

use std::ops::RangeInclusive;

use rug::Rational;
use rug::ops::Pow;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Function, Name};
use crate::resolve::builtin::Builtin;
use crate::resolve::indices;
use crate::resolve::locals::{Local, Locals};
use crate::resolve::log::{Outcome, Stop, refuse};
use crate::resolve::memo::Memo;
use crate::resolve::read::Resolver;
use crate::resolve::symbols::Role;
use crate::resolve::tree::{Link, Node, Tree};
use crate::syntax::limits::{COMPUTED_DIGITS, DEPTH, EXPONENT};
use crate::syntax::spelling::name_of;
use crate::syntax::{Label, Range, Run};

/// `None` for a value that is no rational number.
type Number = Option<Rational>;

pub struct Constants<'r, 'a, 's> {
    pub resolver: &'r mut Resolver<'s>,
    overrides: &'r [(String, i64)],
    /// Of `const`s and of named expressions.
    definitions: FxHashMap<Name, (&'a Run, Locals)>,
    values: Memo<(), Number>,
    depth: usize,
}

impl<'r, 'a, 's> Constants<'r, 'a, 's> {
    pub fn new(resolver: &'r mut Resolver<'s>, overrides: &'r [(String, i64)]) -> Self {
        Self { resolver, overrides, definitions: FxHashMap::default(), values: Memo::default(), depth: 0 }
    }

    pub fn define(&mut self, name: Name, value: &'a Run, locals: &Locals) {
        self.definitions.insert(name, (value, locals.clone()));
    }

    pub fn value(&mut self, name: &Name, span: Span) -> Outcome<i64> {
        let value = self.named(name, span, &Locals::default())?;
        indices::whole(value, self.resolver.source, span)
    }

    /// The name that a label has on this pass.
    pub fn label(&mut self, label: &Label, locals: &Locals) -> Outcome<Name> {
        let indices: Vec<_> = label.indices.iter().map(|index| self.resolver.tree(index, &locals.names())).collect();
        self.subscripted(&label.word.name, &indices, locals)
    }

    pub fn passes(&mut self, range: &Range, locals: &Locals) -> Outcome<RangeInclusive<i64>> {
        let [from, to] = [&range.from, &range.to].map(|end| self.resolver.tree(end, &locals.names()));
        indices::passes(self.whole(&from, locals)?, self.whole(&to, locals)?, range.span)
    }

    fn subscripted(&mut self, stem: &Name, all: &[Tree], locals: &Locals) -> Outcome<Name> {
        all.iter().try_fold(stem.clone(), |name, index| {
            indices::subscripted(&name, self.whole(index, locals)?, index.span, locals)
        })
    }

    fn whole(&mut self, tree: &Tree, locals: &Locals) -> Outcome<i64> {
        indices::whole(self.number(tree, locals)?, self.resolver.source, tree.span)
    }

    fn number(&mut self, tree: &Tree, locals: &Locals) -> Outcome<Number> {
        DEPTH.check(self.depth, tree.span)?;
        self.depth += 1;
        let value = self.node(tree, locals);
        self.depth -= 1;
        value
    }

    fn node(&mut self, tree: &Tree, locals: &Locals) -> Outcome<Number> {
        let span = tree.span;
        Ok(match &tree.node {
            Node::Failed => return Err(Stop::Reported),
            Node::Number(literal) => Some(literal.value.clone()),
            Node::Name(name) => self.named(name, span, locals)?,
            Node::Index(base, all) => match &base.node {
                Node::Name(stem) => {
                    self.subscripted(stem, all, locals).and_then(|name| self.named(&name, span, locals))?
                }
                _ => None,
            },
            Node::Negated(inner) => self.number(inner, locals)?.map(|value| -value),
            Node::Norm(inner) => self.number(inner, locals)?.map(Rational::abs),
            Node::Call(Function::Abs, inner) | Node::Builtin(Builtin::Norm, inner) => {
                self.number(&inner[0], locals)?.map(Rational::abs)
            }
            Node::Sum(terms) => {
                terms.iter().try_fold(Some(Rational::new()), |sum, term| self.add(sum, term, locals))?
            }
            Node::Product(factors) => {
                factors.iter().try_fold(Some(Rational::from(1)), |product, (link, factor)| {
                    match (product, self.number(factor, locals)?, link) {
                        (_, Some(divisor), Link::Over) if divisor == 0 => refuse("this divisor is zero", factor.span),
                        (Some(product), Some(value), Link::Over) => bounded(product / value, span),
                        (Some(product), Some(value), _) => bounded(product * value, span),
                        _ => Ok(None),
                    }
                })?
            }
            Node::Power(base, exponent) => match (self.number(base, locals)?, self.number(exponent, locals)?) {
                (Some(base), Some(exponent)) if exponent.is_integer() => power(base, &exponent, span)?,
                _ => None,
            },
            Node::Series { index, from, to, term } => {
                let ends = from.span.to(to.span);
                let mut passes = indices::passes(self.whole(from, locals)?, self.whole(to, locals)?, ends)?;
                passes.try_fold(Some(Rational::new()), |sum, value| {
                    self.resolver.log.charge(1 + term.size(), ends)?;
                    self.add(sum, term, &locals.with(index, Local::Index(value)))
                })?
            }
            _ => None,
        })
    }

    fn add(&mut self, sum: Number, term: &Tree, locals: &Locals) -> Outcome<Number> {
        sum.zip(self.number(term, locals)?).map_or(Ok(None), |(sum, value)| bounded(sum + value, term.span))
    }

    fn named(&mut self, name: &Name, span: Span, locals: &Locals) -> Outcome<Number> {
        if let Some((Local::Index(value), _)) = locals.find(name) {
            return Ok(Some(value.into()));
        }
        let symbols = &self.resolver.symbols;
        let Some(symbol) = symbols.get(name) else {
            return Err(match symbols.is_doubtful(&Name::new(name.stem())) {
                true => Stop::Reported,
                false => locals.locate(Diagnostic::input(format!("`{name}` is not declared")), span).into(),
            });
        };
        let role = symbol.role;
        if !self.resolver.is_complete && !matches!(role, Role::Const | Role::Time | Role::Pi) {
            let what = role.description();
            return refuse(format!("`{name}` is {what}, but only a `const` or a loop's index can stand here"), span);
        }
        let Some((run, locals)) = self.definitions.get(name).cloned() else { return Ok(None) };
        if let Some(known) = self.values.begin(symbol, (), span) {
            return known;
        }
        let tree = self.resolver.tree(run, &locals.names());
        let set = self.overrides.iter().rev().find(|(typed, _)| name_of(typed) == *name).map(|(_, value)| *value);
        let value = match role {
            Role::Const => self.whole(&tree, &locals).map(|written| Some(set.unwrap_or(written).into())),
            _ => self.number(&tree, &locals),
        };
        self.values.finish((), self.resolver.log.keep(value))
    }
}

fn digits(value: &Rational) -> usize {
    value.numer().significant_bits().max(value.denom().significant_bits()) as usize * 3 / 10
}

fn bounded(value: Rational, span: Span) -> Outcome<Number> {
    COMPUTED_DIGITS.check(digits(&value), span)?;
    Ok(Some(value))
}

fn power(base: Rational, exponent: &Rational, span: Span) -> Outcome<Number> {
    let exponent = exponent.numer().to_i32().unwrap_or(i32::MAX);
    let size = exponent.unsigned_abs() as usize;
    if base == 0 && exponent < 0 {
        return refuse("this divides by zero", span);
    }
    EXPONENT.check(size, span)?;
    COMPUTED_DIGITS.check(digits(&base) * size, span)?;
    Ok(Some(base.pow(exponent)))
}
