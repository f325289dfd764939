//! Numbers, sums, products, quotients and powers.

use rug::{Integer, Rational};

use super::{Binding, Joint, Laid, Layout, Mark, MathStyle, Node, is_degree, is_small};
use crate::expr::{Expr, Function, Kind, Numeral};

pub fn sum(terms: impl IntoIterator<Item = Laid>) -> Laid {
    let mut row = Vec::new();
    for term in terms {
        if row.is_empty() {
            row.push(term.whole());
        } else {
            row.push(Node::Joint(if term.negative { Joint::Minus } else { Joint::Plus }));
            row.push(term.magnitude(Binding::Quotient));
        }
    }
    Laid::new(Node::Row(row), Binding::Sum)
}

pub fn degrees(number: Node) -> Laid {
    Laid::new(Node::Row(vec![number, Node::Mark(Mark::Degree)]), Binding::Product)
}

impl Layout<'_> {
    pub(super) fn number(self, value: &Rational, numeral: Numeral) -> Laid {
        let size = value.clone().abs();
        let laid = match decimal(&size).filter(|_| numeral != Numeral::Fraction || size.is_integer()) {
            Some(digits) if numeral == Numeral::Scientific => scientific(&digits),
            Some(digits) => Laid::new(Node::Digits(digits), Binding::Atom),
            None => self.divided(Node::digits(size.numer()), Joint::TightSlash, Node::digits(size.denom())),
        };
        Laid { negative: *value < 0, ..laid }
    }

    pub(super) fn divided(self, above: Node, slash: Joint, below: Node) -> Laid {
        match self.math_style {
            MathStyle::Display => Laid::new(Node::Fraction(Box::new(above), Box::new(below)), Binding::Factor),
            _ => Laid::new(Node::joined([above, below], slash), Binding::Quotient),
        }
    }

    pub(super) fn product(self, factors: &[Expr]) -> Laid {
        let (coefficient, rest) = match factors {
            [first, rest @ ..] if first.as_number().is_some() && !rest.is_empty() => (Some(first), rest),
            _ => (None, factors),
        };
        let mut negative = false;
        let mut rest = rest;
        let mut laid = Vec::new();
        if let Some(coefficient) = coefficient {
            let mut number = self.lay(coefficient);
            negative = std::mem::take(&mut number.negative);
            if is_degree(&rest[0]) && number.binding == Binding::Atom {
                number = degrees(number.node);
                rest = &rest[1..];
            } else if self.is_typed() {
                // `1/2 m v²` has one reading.
                number.binding = Binding::Factor;
            } else if let Node::Fraction(above, below) = &number.node
                && let (Node::Digits(above), Node::Digits(below)) = (&**above, &**below)
            {
                number.node = Node::Coefficient(above.clone(), below.clone());
            }
            if !coefficient.is_integer(-1) || rest.len() + 1 < factors.len() {
                laid.push(number);
            }
        }
        laid.extend(rest.iter().map(|factor| self.lay(factor)));
        if let Some(first) = laid.first_mut().filter(|_| coefficient.is_none()) {
            negative = std::mem::take(&mut first.negative);
        }
        Laid { negative, ..side_by_side(laid) }
    }

    pub(super) fn quotient(self, above: &Expr, below: &Expr) -> Laid {
        if self.math_style == MathStyle::Display
            && let Some((scalar, vector)) = without_vector(above)
        {
            return self.product(&[Expr::new(Kind::Quotient(scalar, below.clone())), vector.clone()]);
        }
        let (mut numerator, denominator) = (self.tier(above), self.tier(below));
        let negative = std::mem::take(&mut numerator.negative);
        let laid = if self.math_style == MathStyle::Display {
            self.divided(numerator.node, Joint::Slash, denominator.whole())
        } else {
            let is_symbol = |laid: &Laid| laid.binding == Binding::Atom && is_plain(&laid.node) && !laid.negative;
            let slash = if is_symbol(&numerator) && is_symbol(&denominator) { Joint::TightSlash } else { Joint::Slash };
            self.divided(numerator.magnitude(Binding::Product), slash, denominator.at_least(Binding::Bare))
        };
        Laid { negative, ..laid }
    }

    /// A numerator or a denominator, in which small quotients are not stacked again.
    fn tier(self, expr: &Expr) -> Laid {
        let term = |term: &Expr| if is_small(term) { self.inline().lay(term) } else { self.lay(term) };
        match expr.kind() {
            Kind::Sum(terms) => sum(terms.iter().map(term)),
            _ => term(expr),
        }
    }

    pub(super) fn power(self, base: &Expr, exponent: &Expr) -> Laid {
        let is_whole = exponent.as_number().is_some_and(|number| number.is_integer() && *number > 0);
        let raised = self.inline().lay(exponent);
        let script = match self.is_typed() {
            true if raised.negative || !is_plain(&raised.node) => raised.whole().bracketed(),
            _ => raised.whole(),
        };
        match base.kind() {
            Kind::Call(function, arguments) if is_whole && takes_exponent(*function) => {
                self.call(*function, Node::Function(*function).raised(script), arguments)
            }
            _ => Laid::new(self.lay(base).at_least(Binding::Atom).raised(script), Binding::Factor),
        }
    }
}

/// A column stands beside a fraction, never above its bar.
fn without_vector(numerator: &Expr) -> Option<(Expr, &Expr)> {
    let factors = match numerator.kind() {
        Kind::Product(factors) => factors.as_slice(),
        _ => std::slice::from_ref(numerator),
    };
    let (last, scalars) = factors.split_last()?;
    matches!(last.kind(), Kind::Vector(_)).then(|| (Expr::product(scalars.to_vec()), last))
}

pub fn times_ten_to(mantissa: Node, exponent: i64) -> Laid {
    let size = Node::digits(exponent.abs());
    let scale = Node::digits(10).raised(if exponent < 0 { size.negated() } else { size });
    Laid::new(Node::joined([mantissa, scale], Joint::Cross), Binding::Product)
}

/// The same digits, with one before the point.
fn scientific(decimal: &str) -> Laid {
    let (point, digits) = (decimal.find('.').unwrap_or(decimal.len()), decimal.replace('.', ""));
    let significant = digits.trim_start_matches('0');
    let exponent = point as i64 - 1 - (digits.len() - significant.len()) as i64;
    match significant.trim_end_matches('0').split_at_checked(1) {
        Some((first, "")) => times_ten_to(Node::digits(first), exponent),
        Some((first, rest)) => times_ten_to(Node::digits(format!("{first}.{rest}")), exponent),
        None => Laid::new(Node::digits(0), Binding::Atom),
    }
}

/// The digits of a number that is not negative, where they end.
fn decimal(number: &Rational) -> Option<String> {
    let (odd, twos) = number.denom().clone().remove_factor(&Integer::from(2));
    let (rest, fives) = odd.remove_factor(&Integer::from(5));
    if rest != 1 {
        return None;
    }
    let places = twos.max(fives);
    let digits = (Integer::from(Integer::u_pow_u(10, places)) * number.numer() / number.denom()).to_string();
    let places = places as usize;
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + digits.as_str();
    let (whole, fraction) = digits.split_at(digits.len() - places);
    Some(if places == 0 { digits } else { format!("{whole}.{fraction}") })
}

/// A name or a number, and nothing more.
fn is_plain(node: &Node) -> bool {
    match node {
        Node::Letters(_) | Node::Digits(_) => true,
        Node::Scripted(name) => is_plain(&name.base) && name.primes + name.dots == 0 && name.exponent.is_none(),
        _ => false,
    }
}

fn side_by_side(mut factors: Vec<Laid>) -> Laid {
    if factors.len() == 1 && !factors[0].negative {
        return factors.remove(0);
    }
    let mut backwards: Vec<Node> = Vec::new();
    for factor in factors.into_iter().rev() {
        let mut node = factor.at_least(Binding::Product);
        if let Some(next) = backwards.last().map(Node::first) {
            let is_function = matches!(next, Node::Function(function) if *function != Function::Sqrt);
            if !is_function && !matches!(next, Node::Matrix(_)) {
                close_bare_argument(&mut node);
            }
            backwards.push(Node::Joint(if reads_as_number(next) { Joint::Dot } else { Joint::Beside }));
        }
        backwards.push(node);
    }
    backwards.reverse();
    Laid::new(Node::Row(backwards), Binding::Product)
}

/// Shuts a bare argument at the end of a factor off from what follows it: `sin(θ) x`.
fn close_bare_argument(factor: &mut Node) {
    let Node::Row(row) = factor else { return };
    match row.as_mut_slice() {
        [Node::Function(Function::Sqrt), Node::Fenced(..)] => {}
        [function, Node::Joint(Joint::Argument), argument] | [function @ Node::Function(Function::Sqrt), argument] => {
            *factor = function.clone().applied([argument.clone()]);
        }
        [.., Node::Joint(Joint::Beside | Joint::Dot), last] => close_bare_argument(last),
        _ => {}
    }
}

/// Whether a factor that starts so would run into a number before it, as in 2 3 or 2 ½.
fn reads_as_number(first: &Node) -> bool {
    match first {
        Node::Fraction(above, below) => matches!((&**above, &**below), (Node::Digits(_), Node::Digits(_))),
        _ => matches!(first, Node::Digits(_) | Node::Coefficient(..)),
    }
}

fn takes_exponent(function: Function) -> bool {
    use Function::{Cos, Cosh, Cot, Csc, Sec, Sin, Sinh, Tan, Tanh};
    matches!(function, Sin | Cos | Tan | Cot | Sec | Csc | Sinh | Cosh | Tanh)
}
