//! The one formula layout: which brackets an expression needs, whatever format will spell it.
//!
//! Nothing is reordered. Typed formulas must read back as `.cons`, which refuses whatever has two
//! readings; typeset ones keep the same brackets, save those that a fraction bar or a script replaces.

mod arithmetic;
mod node;
mod quantity;
mod rates;
mod theory;

pub use node::{Fence, Half, Joint, Mark, Node, Scripted};

use super::Notation;
use crate::expr::{Expr, Function, Kind, Name, Written};
use crate::model::System;

/// How much of two dimensions a formula may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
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
    pub setting: Setting,
}

/// How firmly a laid-out formula holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Binding {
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
struct Laid {
    negative: bool,
    node: Node,
    binding: Binding,
}

impl Laid {
    fn new(node: Node, binding: Binding) -> Self {
        Self { negative: false, node, binding }
    }

    fn whole(self) -> Node {
        match self.negative {
            true => self.magnitude(Binding::Quotient).negated(),
            false => self.node,
        }
    }

    /// Without its sign, and in brackets unless it binds so firmly.
    fn magnitude(self, binding: Binding) -> Node {
        if self.binding < binding { self.node.bracketed() } else { self.node }
    }

    /// With its sign, and in brackets unless it binds so firmly.
    fn at_least(self, binding: Binding) -> Node {
        if self.negative { self.whole().bracketed() } else { self.magnitude(binding) }
    }
}

/// A quotient of at most so many symbols keeps its slash inside a fraction or an argument.
const SMALL: usize = 4;
/// A vector with more components than this is never set as a column.
const TALLEST_COLUMN: usize = 8;

impl Layout<'_> {
    pub fn expr(self, expr: &Expr) -> Node {
        self.lay(expr).whole()
    }

    fn is_typed(self) -> bool {
        matches!(self.setting, Setting::Ascii | Setting::Unicode)
    }

    pub fn inline(self) -> Self {
        if self.setting == Setting::Display { Self { setting: Setting::Inline, ..self } } else { self }
    }

    fn lay(self, expr: &Expr) -> Laid {
        let atom = |node| Laid::new(node, Binding::Atom);
        match expr.kind() {
            Kind::Number(value, numeral) => self.number(value, *numeral),
            Kind::Pi => atom(Node::Letters("π".to_owned())),
            Kind::Time => atom(Node::Letters("t".to_owned())),
            _ if is_degree(expr) => arithmetic::degrees(Node::digits(1)),
            Kind::Symbol(name) | Kind::Named(name, _) | Kind::Defined(name, _) => atom(self.name(name)),
            Kind::Sum(terms) => arithmetic::sum(terms.iter().map(|term| self.lay(term))),
            Kind::Product(factors) => self.product(factors),
            Kind::Quotient(above, below) => self.quotient(above, below),
            Kind::Power(base, exponent) => self.power(base, exponent),
            Kind::Call(function, arguments) => self.call(*function, Node::Function(*function), arguments),
            Kind::Unspecified { name, order, argument } => {
                atom(Node::name(name).primed(*order as usize).applied([self.argument(argument)]))
            }
            Kind::Rate(_) => self.rate(expr),
            Kind::Initial(of) => self.initial(of),
            Kind::Partial { of, by, .. } => self.partial(of, by),
            Kind::Quantity(quantity) => self.lay(&quantity::written(quantity, self.system)),
            Kind::Vector(components) => atom(self.vector(components.iter().map(|part| self.expr(part)).collect())),
            Kind::Written(written) => self.written(written),
        }
    }

    /// Typeset, the subscript of `Q_θ1` has a subscript of its own.
    fn name(self, name: &Name) -> Node {
        let mut subscript = name.subscript().unwrap_or_default().chars();
        match (subscript.next(), subscript.as_str()) {
            (Some(letter), digits) if !self.is_typed() && letter.is_alphabetic() && digits.parse::<u32>().is_ok() => {
                Node::Letters(name.stem().to_owned()).sub(Node::name(&Name::subscripted(&letter.to_string(), digits)))
            }
            _ => Node::name(name),
        }
    }

    fn vector(self, components: Vec<Node>) -> Node {
        if self.setting == Setting::Display && (2..=TALLEST_COLUMN).contains(&components.len()) {
            Node::Matrix(components.into_iter().map(|component| vec![component]).collect())
        } else {
            Node::joined(components, Joint::Comma).bracketed()
        }
    }

    fn argument(self, argument: &Expr) -> Node {
        if is_small(argument) { self.inline().expr(argument) } else { self.expr(argument) }
    }

    /// `head` is the function's name, with the exponent where it is written `sin² θ`.
    fn call(self, function: Function, head: Node, arguments: &[Expr]) -> Laid {
        match (function, arguments) {
            (Function::Sqrt, [radicand]) if !self.is_typed() => {
                Laid::new(Node::Root(Box::new(self.expr(radicand))), Binding::Factor)
            }
            (Function::Sqrt, [radicand]) if self.setting == Setting::Unicode => {
                let laid = self.lay(radicand);
                let is_whole = radicand.as_number().is_some_and(|number| number.is_integer() && *number >= 0);
                match is_whole || self.is_bare_name(radicand) {
                    true => Laid::new(Node::Row(vec![head, laid.node]), Binding::Bare),
                    false => Laid::new(head.applied([laid.whole()]), Binding::Factor),
                }
            }
            (Function::Abs, [inner]) => self.bars(head, inner),
            (_, [name]) if takes_bare_argument(function) && self.is_bare_name(name) => {
                Laid::new(Node::joined([head, self.expr(name)], Joint::Argument), Binding::Bare)
            }
            _ => Laid::new(head.applied(arguments.iter().map(|argument| self.argument(argument))), Binding::Factor),
        }
    }

    /// Typed bars cannot nest, so the outer ones give way to the function's name.
    fn bars(self, function: Node, inner: &Expr) -> Laid {
        let inner = self.expr(inner);
        let nests = || inner.holds(&|node| matches!(node, Node::Fenced(Fence::Bars, _)));
        match self.setting {
            Setting::Inline | Setting::Display => Laid::new(inner.fenced(Fence::Bars), Binding::Atom),
            Setting::Unicode if !nests() => Laid::new(inner.fenced(Fence::Bars), Binding::Atom),
            _ => Laid::new(function.applied([inner]), Binding::Factor),
        }
    }

    fn is_bare_name(self, expr: &Expr) -> bool {
        match expr.kind() {
            Kind::Symbol(_) | Kind::Named(..) | Kind::Defined(..) | Kind::Time | Kind::Pi => !is_degree(expr),
            Kind::Initial(of) => of.as_symbol().is_some(),
            _ => false,
        }
    }

    fn written(self, written: &Written) -> Laid {
        let operands = |a, joint, b| {
            let sides = [self.lay(a).at_least(Binding::Factor), self.lay(b).at_least(Binding::Factor)];
            Laid::new(Node::joined(sides, joint), Binding::Quotient)
        };
        let named = |name: &str, arguments: &[&Expr]| {
            let arguments = arguments.iter().map(|argument| self.expr(argument));
            Laid::new(Node::Letters(name.to_owned()).applied(arguments), Binding::Atom)
        };
        match written {
            Written::Call(name, arguments) if arguments.is_empty() => Laid::new(Node::name(name), Binding::Atom),
            Written::Call(name, arguments) if *name == Name::new("diff") && arguments.len() == 2 => {
                self.partial(&arguments[0], &arguments[1])
            }
            Written::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.inline().expr(argument));
                Laid::new(Node::name(name).applied(arguments), Binding::Atom)
            }
            Written::Dot(a, b) if self.setting == Setting::Ascii => named("dot", &[a, b]),
            Written::Cross(a, b) if self.setting == Setting::Ascii => named("cross", &[a, b]),
            Written::Dot(a, b) => operands(a, Joint::Dot, b),
            Written::Cross(a, b) => operands(a, Joint::Cross, b),
            Written::Norm(inner) => self.bars(Node::Letters("norm".to_owned()), inner),
            Written::Index(vector, index) => {
                let index = self.inline().expr(index).fenced(Fence::Square);
                Laid::new(Node::Row(vec![self.lay(vector).at_least(Binding::Atom), index]), Binding::Atom)
            }
            Written::Relation(left, relation, right) => {
                Laid::new(Node::joined([self.expr(left), self.expr(right)], Joint::Relation(*relation)), Binding::Sum)
            }
        }
    }
}

fn is_degree(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Named(name, _) if name.stem() == "°")
}

/// Counts as it goes, since `Expr::symbols` on every level of a nest would take quadratic time.
fn is_small(expr: &Expr) -> bool {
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

fn takes_bare_argument(function: Function) -> bool {
    !matches!(function, Function::Exp | Function::Sign | Function::Sqrt | Function::Abs | Function::Atan2)
}
