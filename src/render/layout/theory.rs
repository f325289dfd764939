//! The notation that a document adds to the system's expressions: matrices by name, units, rounded values.

use super::{Binding, Fence, Joint, Laid, Layout, Mark, Node, arithmetic};
use crate::document::Maths;
use crate::expr::{Expr, Name};
use crate::model::Unit;

const SIGNIFICANT_DIGITS: usize = 6;

impl Layout<'_> {
    pub fn maths(self, maths: &Maths) -> Node {
        self.lay_maths(maths).whole()
    }

    /// A formula before its unit.
    pub fn measured(self, maths: &Maths, unit: &Unit) -> Node {
        self.with_unit(self.lay_maths(maths), unit, false).whole()
    }

    /// In square brackets a unit reads back as one in any file.
    pub(super) fn with_unit(self, mut number: Laid, unit: &Unit, is_bracketed: bool) -> Laid {
        let negative = std::mem::take(&mut number.negative);
        let size = number.magnitude(Binding::Quotient);
        let laid = match &unit.0[..] {
            [(symbol, (1, 1))] if symbol == "deg" => arithmetic::degrees(size),
            _ if is_bracketed => {
                Laid::new(Node::joined([size, self.unit(unit).fenced(Fence::Square)], Joint::Thin), Binding::Quotient)
            }
            _ => Laid::new(Node::joined([size, self.unit(unit)], Joint::Thin), Binding::Quotient),
        };
        Laid { negative, ..laid }
    }

    fn lay_maths(self, maths: &Maths) -> Laid {
        let atom = |node| Laid::new(node, Binding::Atom);
        let base = |maths| self.lay_maths(maths).at_least(Binding::Atom);
        match maths {
            Maths::Expr(expr) => self.lay(expr),
            Maths::Array(letters) if self.is_typed() && self.system.declares(&Name::new(letters)) => {
                atom(Node::Bold(letters).fenced(Fence::Square))
            }
            Maths::Array(letters) => atom(Node::Bold(letters)),
            Maths::Subscripted(stem, subscript) => atom(base(stem).sub(match &**subscript {
                Maths::Product(letters) => Node::Row(letters.iter().map(|letter| self.maths(letter)).collect()),
                _ => self.inline().maths(subscript),
            })),
            Maths::Transposed(matrix) => atom(base(matrix).raised(Node::Mark(Mark::Transpose))),
            Maths::Inverse(matrix) => atom(base(matrix).raised(Node::digits(1).negated())),
            Maths::Rate(of, order) => self.differentiated(base(of), *order),
            Maths::Partial(of, by) => {
                let laid = self.partial_sign(base(of), self.inline().lay_maths(by).at_least(Binding::Atom));
                Laid::new(laid.node, Binding::Factor)
            }
            Maths::ByTime => Laid::new(self.by_time(None, 1).node, Binding::Factor),
            Maths::Sum(terms) => arithmetic::sum(terms.iter().map(|term| self.lay_maths(term))),
            Maths::Negative(of) => {
                let laid = self.lay_maths(of);
                Laid { negative: !laid.negative, ..laid }
            }
            Maths::Product(factors) => {
                let factors = factors.iter().map(|factor| self.lay_maths(factor).at_least(Binding::Product));
                Laid::new(Node::joined(factors, Joint::Thin), Binding::Product)
            }
            Maths::Entry(array, places) if !self.is_typed() => {
                let (array, own) = match &**array {
                    Maths::Subscripted(stem, subscript) => (stem, Some(&**subscript)),
                    _ => (array, None),
                };
                let places = own.into_iter().chain(places).map(|place| self.inline().maths(place));
                atom(base(array).sub(Node::joined(places, Joint::Comma)))
            }
            Maths::Applied(form, arguments) | Maths::Entry(form, arguments) => {
                let arguments = Node::joined(arguments.iter().map(|argument| self.maths(argument)), Joint::Comma);
                atom(Node::Row(vec![base(form), arguments.fenced(Fence::Square)]))
            }
            Maths::Chain(first, rest) => {
                let rest = rest.iter().flat_map(|(sign, side)| [Node::Joint(Joint::Relation(*sign)), self.maths(side)]);
                Laid::new(Node::Row([self.maths(first)].into_iter().chain(rest).collect()), Binding::Sum)
            }
            Maths::Unit(unit) => Laid::new(self.unit(unit), Binding::Quotient),
            Maths::Measured(number, unit) => self.with_unit(self.lay_maths(number), unit, false),
            Maths::InUnit(name, unit) => {
                let space = Node::Joint(Joint::Thin);
                atom(Node::Row(vec![self.maths(name), space.clone(), space, self.unit(unit).bracketed()]))
            }
            Maths::Rounded(values) => match values.as_slice() {
                [value] => self.rounded(*value),
                _ => atom(self.vector(values.iter().map(|value| self.rounded(*value).whole()).collect())),
            },
        }
    }

    fn unit(self, unit: &Unit) -> Node {
        let side = |sign: i32| -> Vec<Node> {
            let powers = unit.0.iter().filter(|(_, (above, _))| above.signum() == sign);
            let power = |(symbol, (above, below)): &(String, (i32, i32))| {
                let symbol = Node::Upright(symbol.clone());
                let exponent = self.inline().expr(&Expr::number((above.abs(), *below)));
                match (above.abs(), below) {
                    (1, 1) => symbol,
                    (_, 2..) if self.is_typed() => symbol.raised(exponent.bracketed()),
                    _ => symbol.raised(exponent),
                }
            };
            powers.map(power).collect()
        };
        let (above, below) = (side(1), side(-1));
        let above = if above.is_empty() { Node::digits(1) } else { Node::joined(above, Joint::Thin) };
        match below.len() {
            0 => above,
            1 => Node::joined([above].into_iter().chain(below), Joint::TightSlash),
            _ => Node::joined([above, Node::joined(below, Joint::Thin).bracketed()], Joint::TightSlash),
        }
    }

    pub(super) fn rounded(self, value: f64) -> Laid {
        let trimmed = |digits: &str| match digits.contains('.') {
            true => Node::digits(digits.trim_end_matches('0').trim_end_matches('.')),
            false => Node::digits(digits),
        };
        let scientific = format!("{:.*e}", SIGNIFICANT_DIGITS - 1, value.abs());
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
        let exponent: i32 = exponent.parse().unwrap_or(0);
        let laid = match usize::try_from(SIGNIFICANT_DIGITS as i32 - 1 - exponent) {
            Ok(places) if exponent >= -4 => Laid::new(trimmed(&format!("{:.places$}", value.abs())), Binding::Atom),
            _ => arithmetic::times_ten_to(trimmed(mantissa), exponent.into()),
        };
        Laid { negative: value < 0.0, ..laid }
    }
}
