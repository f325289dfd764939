//! An expression after precedence, before its names have values.

use rug::Rational;

use super::builtin::Builtin;
use crate::diagnostic::Span;
use crate::expr::{Function, Name};
use crate::syntax::Literal;
use crate::units::WrittenUnit;

#[derive(Clone, Debug)]
pub struct Tree {
    pub node: Node,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// It could not be read, and its error is in the log.
    Failed,
    Number(Literal),
    Name(Name),
    /// The name of a constraint or a case, with its indices.
    Label(Name, Vec<Tree>),
    Sum(Vec<Tree>),
    Negated(Box<Tree>),
    /// Each factor with what joins it to those before it.
    Product(Vec<(Link, Tree)>),
    Power(Box<Tree>, Box<Tree>),
    Degrees(Box<Tree>),
    /// A number, or a vector of numbers, with its unit.
    Measurement(Box<Tree>, Box<WrittenUnit>),
    Rate(Box<Tree>),
    Initial(Box<Tree>),
    /// Followed by `(t)`.
    Present(Box<Tree>),
    /// A component, or a name with a subscript.
    Index(Box<Tree>, Vec<Tree>),
    Vector(Vec<Tree>),
    Norm(Box<Tree>),
    Call(Function, Vec<Tree>),
    Unspecified {
        function: Box<Tree>,
        /// 0 unless there is just one argument.
        order: u32,
        arguments: Vec<Tree>,
    },
    Builtin(Builtin, Vec<Tree>),
    /// Only as an argument of a built-in.
    Equation(Box<Tree>, Box<Tree>),
    /// `X ≈ 3`, as the unknown of a `solve` or among the values of a state.
    Guess(Box<Tree>, Box<Tree>),
    Series {
        index: Name,
        from: Box<Tree>,
        to: Box<Tree>,
        term: Box<Tree>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Times,
    Over,
    Dot,
    Cross,
}

impl Node {
    pub fn at(self, span: Span) -> Tree {
        Tree { node: self, span }
    }

    pub fn whole(value: i32) -> Self {
        Self::Number(Literal { value: value.into(), last_place: None, exponent_letter: None })
    }
}

impl Tree {
    pub fn children(&self) -> Vec<&Tree> {
        match &self.node {
            Node::Failed | Node::Number(_) | Node::Name(_) => Vec::new(),
            Node::Label(_, all) | Node::Sum(all) | Node::Vector(all) | Node::Call(_, all) | Node::Builtin(_, all) => {
                all.iter().collect()
            }
            Node::Product(factors) => factors.iter().map(|(_, factor)| factor).collect(),
            Node::Negated(a)
            | Node::Degrees(a)
            | Node::Measurement(a, _)
            | Node::Rate(a)
            | Node::Initial(a)
            | Node::Present(a)
            | Node::Norm(a) => vec![a],
            Node::Power(a, b) | Node::Equation(a, b) | Node::Guess(a, b) => vec![a, b],
            Node::Index(base, indices) | Node::Unspecified { function: base, arguments: indices, .. } => {
                [&**base].into_iter().chain(indices).collect()
            }
            Node::Series { from, to, term, .. } => vec![from, to, term],
        }
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        1 + self.children().into_iter().map(Tree::size).sum::<usize>()
    }

    /// Whether this holds of the tree or of any below it.
    pub fn any(&self, wanted: &impl Fn(&Tree) -> bool) -> bool {
        wanted(self) || self.children().into_iter().any(|child| child.any(wanted))
    }

    pub fn unsigned(&self) -> &Tree {
        if let Node::Negated(inner) = &self.node { inner.unsigned() } else { self }
    }

    /// The terms of a sum, or the tree itself, without their signs.
    pub fn terms(&self) -> impl Iterator<Item = &Tree> {
        let terms = if let Node::Sum(terms) = &self.node { terms } else { std::slice::from_ref(self) };
        terms.iter().map(Tree::unsigned)
    }

    /// The `m` of `m` and of `m[i]`.
    pub fn stem(&self) -> Option<&Name> {
        match &self.node {
            Node::Name(name) => Some(name),
            Node::Index(base, _) => base.stem(),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<&Rational> {
        if let Node::Number(literal) = &self.node { Some(&literal.value) } else { None }
    }

    /// This tree under a node of one child, which reaches as far as `span`.
    pub fn under(self, node: fn(Box<Tree>) -> Node, span: Span) -> Tree {
        let span = self.span.to(span);
        node(Box::new(self)).at(span)
    }

    pub fn raised(self, exponent: Tree) -> Tree {
        let span = self.span.to(exponent.span);
        Node::Power(Box::new(self), Box::new(exponent)).at(span)
    }
}
