//! The one formula layout: which brackets an expression needs, whatever format will spell it.
//!
//! Nothing is reordered. Typed formulas must read back as `.cons`, which refuses whatever has two
//! readings; typeset ones keep the same brackets, save those that a fraction bar or a script replaces.

mod arithmetic;
mod laid;
mod node;
mod quantity;
mod rates;
mod theory;

use laid::{Binding, Laid, is_degree, is_small};
pub use laid::{Layout, MathStyle};
pub use node::{Fence, Half, Joint, Mark, Node, Scripted};

use crate::expr::{Expr, Function, Kind, Name, Numeral, Written};

/// A vector with more components than this is never set as a column.
const TALLEST_COLUMN: usize = 8;

impl Layout<'_> {
    pub fn expr(self, expr: &Expr) -> Node {
        self.lay(expr).whole()
    }

    fn is_typed(self) -> bool {
        matches!(self.math_style, MathStyle::Ascii | MathStyle::Unicode)
    }

    pub fn inline(self) -> Self {
        if self.math_style == MathStyle::Display { Self { math_style: MathStyle::Inline, ..self } } else { self }
    }

    fn lay(self, expr: &Expr) -> Laid {
        let atom = |node| Laid::new(node, Binding::Atom);
        match expr.kind() {
            Kind::Number(value, Numeral::Rounded) => self.rounded(value.to_f64()),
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
            Kind::Unspecified { name, orders, arguments }
                if orders.len() == 1 || orders.iter().all(|own| *own == 0) =>
            {
                atom(
                    Node::name(name).primed(orders[0] as usize).applied(arguments.iter().map(|own| self.argument(own))),
                )
            }
            Kind::Unspecified { name, orders, arguments } => {
                self.lay(&quantity::partial_derivative(name, orders, arguments, self.system))
            }
            Kind::Rate(_) => self.rate(expr),
            Kind::Initial(of) => self.initial(of),
            Kind::Partial { of, by, .. } => self.partial(of, by),
            Kind::Quantity(quantity, component) => self.lay(&quantity::written(quantity, *component, self.system)),
            Kind::Measurement(own) => {
                self.with_unit(self.lay(&own.number), &own.unit, self.math_style == MathStyle::Ascii)
            }
            Kind::Vector(rows)
                if expr.columns().is_some()
                    && self.math_style == MathStyle::Display
                    && rows.len() <= TALLEST_COLUMN =>
            {
                atom(Node::Matrix(
                    rows.iter().map(|row| row.components().iter().map(|entry| self.expr(entry)).collect()).collect(),
                ))
            }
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
        if self.math_style == MathStyle::Display && (2..=TALLEST_COLUMN).contains(&components.len()) {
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
            (Function::Sqrt, [radicand]) if self.math_style == MathStyle::Unicode => {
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
        match self.math_style {
            MathStyle::Inline | MathStyle::Display => Laid::new(inner.fenced(Fence::Bars), Binding::Atom),
            MathStyle::Unicode if !nests() => Laid::new(inner.fenced(Fence::Bars), Binding::Atom),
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
            Written::Dot(a, b) if self.math_style == MathStyle::Ascii => named("dot", &[a, b]),
            Written::Cross(a, b) if self.math_style == MathStyle::Ascii => named("cross", &[a, b]),
            Written::Dot(a, b) => operands(a, Joint::Dot, b),
            Written::Cross(a, b) => operands(a, Joint::Cross, b),
            Written::Where(of, entries) => {
                let entries = Node::joined(entries.iter().map(|entry| self.inline().expr(entry)), Joint::Comma);
                let row =
                    Node::joined([self.inline().expr(of), Node::Upright("where".to_owned()), entries], Joint::Beside);
                Laid::new(row.bracketed(), Binding::Atom)
            }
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

fn takes_bare_argument(function: Function) -> bool {
    !matches!(function, Function::Exp | Function::Atan2) && function < Function::Sqrt
}
