//! An expression after precedence, before its names have values.

use super::Builtin;
use crate::diagnostic::Span;
use crate::expr::{Function, Name};
use crate::syntax::Literal;

#[derive(Clone, Debug)]
pub struct Tree {
    pub node: Node,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Node {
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
        order: u32,
        argument: Box<Tree>,
    },
    Builtin(Builtin, Vec<Tree>),
    /// Only as an argument of a built-in.
    Equation(Box<Tree>, Box<Tree>),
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
