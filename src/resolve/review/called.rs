//! Products that look like the call of a function: `V(x)`, but not `m(g + a)`.
//!
//! The sign of a call is a bracket that the product has no need of, or one that holds what the head varies with.

use std::ops::Range;

use super::suspicion::{Dependence, Doubt, Review};
use crate::diagnostic::Warning;
use crate::expr::Name;
use crate::resolve::lexeme::{Cursor, Lexeme};
use crate::resolve::symbols::Role;
use crate::resolve::tree::{Link, Node, Tree};

/// What stands before the bracket.
#[derive(Clone, Copy, PartialEq)]
enum Head {
    Parameter,
    /// A coordinate or a body.
    Variable,
    Named,
    /// A built-in that takes no arguments, such as `energy`.
    Quantity,
    /// A built-in with its arguments.
    Applied,
}

struct Bracket<'a> {
    /// What is inside.
    inner: &'a Tree,
    spaced: bool,
    /// Whether a power follows it.
    raised: bool,
    /// Whether the head and the bracket are the whole expression.
    alone: bool,
}

impl Review<'_> {
    /// `factor` starts with a bracket, and directly follows `head`, which is made of the lexemes `part`.
    pub fn call(&mut self, cursor: &Cursor, part: Range<usize>, head: &Tree, factor: &Tree) {
        let Some(opening) = cursor.get(part.end) else { return };
        let (inner, raised) = match &factor.node {
            Node::Power(base, _) if base.span == opening.span => (&**base, true),
            _ if factor.span == opening.span => (factor, false),
            _ => return,
        };
        let span = cursor.span(part.start..part.end + 1);
        let alone = part.start == 0 && cursor.peek().is_none() && !raised;
        let bracket = Bracket { inner, spaced: opening.spaced, raised, alone };
        let Some((kind, under, primed)) = self.head(head.unsigned()) else { return };
        let is_power = matches!(head.unsigned().node, Node::Power(..));
        let condition = match kind {
            // `r^2(x)` is the only way to misread a power, and `l^2(θ')` or `x^2(k/m)` is none.
            _ if is_power && (kind == Head::Parameter || bracket.spaced || !self.scope.is_coordinate(inner)) => return,
            Head::Parameter | Head::Named if self.suits_constant(&bracket) => None,
            Head::Variable if self.suits_variable(&bracket, primed) => None,
            Head::Applied if !matches!(inner.node, Node::Vector(_)) && self.suits_variable(&bracket, primed) => None,
            Head::Quantity if self.suits_formula(&bracket).is_some() => None,
            Head::Named => match self.suits_formula(&bracket).zip(under.stem()) {
                Some((on, of)) => Some(Dependence { of: of.clone(), on }),
                None => return,
            },
            _ => return,
        };
        let (shown, arguments) = (cursor.text(part.clone()), self.scope.quote(opening.span));
        let name =
            if cursor.get(part.start).is_some_and(is_piece) { shown.clone() } else { self.scope.quote(under.span) };
        let inside = arguments.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&arguments);
        let product = format!("{shown} * {arguments}");
        let message =
            format!("`{shown}{arguments}` is read as the product `{product}`, not as `{shown}` at `{inside}`");
        let instead = match kind {
            _ if matches!(self.scope.role_of(inner), Some(Role::Const))
                || kind == Head::Parameter && inner.as_number().is_some() =>
            {
                format!("an index takes square brackets: `{name}[{inside}]`")
            }
            Head::Parameter => {
                format!("a parameter is constant: for a function declare `function {name}(x)`, or use `let`")
            }
            _ if primed && self.scope.is_coordinate(inner) => {
                format!("a prime is the derivative by time; that by `{inside}` is `diff({name}, {inside})`")
            }
            _ => format!("`{name}` takes no arguments: write it alone, and give any values after `where`"),
        };
        let warning = Warning::new(message, span).hint(instead).hint(format!("for the product, write `{product}`"));
        let about = under.stem().map(|_| under.span.start).filter(|_| !cursor.get(part.start).is_some_and(is_piece));
        self.found.doubts.insert(span, Doubt { warning, about, condition });
    }

    /// What the head is under its primes and powers, and whether it has a prime.
    fn head<'t>(&self, tree: &'t Tree) -> Option<(Head, &'t Tree, bool)> {
        let kind = match (&tree.node, self.scope.role_of(tree)) {
            (Node::Rate(inner), _) => return self.head(inner).map(|(kind, under, _)| (kind, under, true)),
            (Node::Power(base, _), _) => return self.head(base),
            (Node::Builtin(_, arguments), _) if arguments.is_empty() => Head::Quantity,
            (Node::Builtin(..), _) => Head::Applied,
            (_, Some(Role::Parameter { .. })) => Head::Parameter,
            (_, Some(Role::Coordinate | Role::ChartCoordinate | Role::Body(_) | Role::Frame(_))) => Head::Variable,
            (_, Some(Role::Let(_) | Role::Result(_))) => Head::Named,
            _ => return None,
        };
        Some((kind, tree, false))
    }

    /// `k(x)`, `F(ω t)` and `F(x, t)`; but `k(x)^2`, `m(x'')` and `-k(x, y)` are written as products too.
    fn suits_constant(&self, bracket: &Bracket) -> bool {
        let is_speed = |tree: &Tree| matches!(&tree.node, Node::Rate(inner) if inner.stem().is_some());
        match &bracket.inner.node {
            _ if bracket.spaced || bracket.raised => false,
            Node::Vector(all) => {
                let has = |wanted: &dyn Fn(&Tree) -> bool| all.iter().any(wanted);
                let (timed, placed) = (has(&|one| self.scope.is_time(one)), has(&|one| self.scope.is_coordinate(one)));
                let only_coordinates = all.iter().all(|one| self.scope.is_coordinate(one));
                all.iter().all(is_atom) && (timed || placed && has(&is_speed) || bracket.alone && only_coordinates)
            }
            Node::Product(factors) => {
                factors.iter().all(|(link, factor)| *link == Link::Times && is_atom(factor))
                    && factors.iter().any(|(_, factor)| self.scope.is_time(factor))
            }
            Node::Number(literal) => literal.value.is_integer(),
            Node::Rate(_) => is_speed(bracket.inner),
            _ => is_atom(bracket.inner),
        }
    }

    /// `y(x)`, `x(T/2)`, `x(t - τ)` and `z(x, y)`; but not `r(θ')^2`, `x(x + l)` or `r(0, 1)`.
    fn suits_variable(&self, bracket: &Bracket, primed: bool) -> bool {
        let inner = bracket.inner;
        match &inner.node {
            Node::Rate(_) => !bracket.spaced && !bracket.raised,
            _ if is_atom(inner) => !bracket.spaced || !bracket.raised,
            _ if bracket.spaced || bracket.raised => false,
            Node::Vector(all) => {
                !primed && all.iter().all(|one| self.scope.is_time(one) || self.scope.is_coordinate(one))
            }
            Node::Sum(_) => self.is_arithmetic(inner) && inner.terms().any(|term| self.scope.is_time(term)),
            _ => self.is_arithmetic(inner),
        }
    }

    /// Beyond those, `V(a, 0)`, `V(|A - B|)` and `V(x - l)`, which needs V to hold the coordinate that is given back.
    /// But `T(0, 1)` and `N(1 - cos θ)` are products.
    fn suits_formula(&self, bracket: &Bracket) -> Option<Option<Name>> {
        let inner = bracket.inner;
        if self.suits_variable(bracket, false) {
            return Some(None);
        }
        let is = |tree: &Tree, value: i32| tree.as_number().is_some_and(|number| *number == value);
        match &inner.node {
            _ if bracket.spaced || bracket.raised => None,
            Node::Vector(all) => {
                let is_direction = all.iter().any(|one| is(one, 1)) && all.iter().all(|one| is(one, 0) || is(one, 1));
                (all.iter().all(is_atom) && !is_direction).then_some(None)
            }
            Node::Sum(_) if self.is_arithmetic(inner) => {
                inner.terms().find(|term| self.scope.is_coordinate(term)).map(|term| term.stem().cloned())
            }
            Node::Call(..) | Node::Norm(_) => Some(None),
            _ => None,
        }
    }

    /// Made of numbers and of the names of scalars, with no function and no speed.
    fn is_arithmetic(&self, tree: &Tree) -> bool {
        !tree.any(&|part| {
            matches!(
                part.node,
                Node::Call(..) | Node::Unspecified { .. } | Node::Rate(_) | Node::Vector(_) | Node::Builtin(..)
            ) || matches!(self.scope.role_of(part), Some(Role::Body(_)))
        })
    }
}

fn is_piece(lexeme: &Lexeme) -> bool {
    lexeme.piece.is_some()
}

/// What needs no brackets as a factor.
fn is_atom(tree: &Tree) -> bool {
    match &tree.node {
        Node::Number(literal) => literal.value.is_integer() || literal.last_place.is_some(),
        Node::Rate(inner) | Node::Initial(inner) | Node::Present(inner) | Node::Degrees(inner) => is_atom(inner),
        _ => tree.stem().is_some(),
    }
}
