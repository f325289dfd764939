//! What every part of the layout shares: its choices, and a laid-out formula with how firmly it binds.

use super::node::Node;
use crate::expr::{Expr, Kind};
use crate::model::System;
use crate::render::Notation;

/// A quotient of at most so many symbols keeps its slash inside a fraction or an argument.
const SMALL: usize = 4;

/// How much of two dimensions a formula may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MathStyle {
    Ascii,
    Unicode,
    /// Typeset within a sentence: scripts and roots, but nothing stacked.
    Inline,
    Display,
}

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub system: &'a System,
    pub notation: Notation,
    pub math_style: MathStyle,
}

/// How firmly a laid-out formula holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Binding {
    Sum,
    /// Has a slash at its top.
    Quotient,
    Product,
    /// A function of a bare argument, which would swallow a name that followed.
    Bare,
    /// Can be a factor, but not a base.
    Factor,
    Atom,
}

/// A formula with its sign kept apart, for a sum to take up.
pub struct Laid {
    pub negative: bool,
    pub node: Node,
    pub binding: Binding,
}

impl Laid {
    pub fn new(node: Node, binding: Binding) -> Self {
        Self { negative: false, node, binding }
    }

    pub fn whole(self) -> Node {
        match self.negative {
            true => self.magnitude(Binding::Quotient).negated(),
            false => self.node,
        }
    }

    /// Without its sign, and in brackets unless it binds so firmly.
    pub fn magnitude(self, binding: Binding) -> Node {
        if self.binding < binding { self.node.bracketed() } else { self.node }
    }

    /// With its sign, and in brackets unless it binds so firmly.
    pub fn at_least(self, binding: Binding) -> Node {
        if self.negative { self.whole().bracketed() } else { self.magnitude(binding) }
    }
}

pub fn is_degree(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Named(name, _) if name.stem() == "°")
}

/// Counts as it goes, since `Expr::symbols` on every level of a nest would take quadratic time.
pub fn is_small(expr: &Expr) -> bool {
    let mut stack = vec![expr];
    let mut leaves = 0;
    while let Some(node) = stack.pop() {
        match node.kind() {
            Kind::Named(..) | Kind::Defined(..) => leaves += 1,
            _ => {
                let children = node.children();
                leaves += usize::from(children.is_empty() || matches!(node.kind(), Kind::Call(..)));
                stack.extend(children);
            }
        }
        if leaves > SMALL {
            return false;
        }
    }
    true
}
