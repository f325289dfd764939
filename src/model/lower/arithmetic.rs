//! Sums, products, powers and functions, with the shapes that they allow.

use super::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Function, Kind};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::read::{Builtin, Link, Node, Tree};

pub type Placed = (Value, Span);

impl Builder<'_> {
    pub(super) fn sum(&mut self, terms: &[Tree]) -> Outcome<Value> {
        let terms = terms.iter().map(|term| Ok((self.lower(term)?, term.span))).collect::<Outcome<_>>()?;
        self.add(terms)
    }

    pub(super) fn add(&mut self, mut terms: Vec<Placed>) -> Outcome<Value> {
        terms.retain(|(term, _)| !term.is_zero());
        let Some(first) = terms.first() else { return Ok(Expr::number(0).into()) };
        if let Some(other) = terms.iter().find(|(term, _)| term.len() != first.0.len()) {
            return Err(mismatch("add", first, other));
        }
        Ok((0..first.0.len())
            .map(|place| Expr::sum(terms.iter().map(|(term, _)| term.parts()[place].clone())))
            .collect())
    }

    /// The two sides of a relation, which have one shape.
    pub fn sides(&mut self, left: &Tree, right: &Tree) -> Outcome<(Value, Value)> {
        let (a, b) = (self.lower(left)?, self.lower(right)?);
        let length = a.len().max(b.len());
        let (a, b) = (a.widened(length), b.widened(length));
        if a.len() == b.len() { Ok((a, b)) } else { Err(mismatch("compare", &(a, left.span), &(b, right.span))) }
    }

    pub(super) fn product(&mut self, factors: &[(Link, Tree)]) -> Outcome<Value> {
        let values = factors.iter().map(|(_, tree)| self.lower(tree)).collect::<Outcome<Vec<_>>>()?;
        let span = factors[0].1.span.to(factors[factors.len() - 1].1.span);
        let width = values.iter().map(Value::len).max().unwrap_or(1);
        let length = |part: &Expr| if let Kind::Product(inner) = part.kind() { inner.len() } else { 0 };
        self.charge(width * values.iter().map(|value| 1 + length(&value.parts()[0])).sum::<usize>(), span)?;
        for ((_, tree), value) in factors.iter().zip(&values).filter(|((link, _), _)| *link == Link::Over) {
            self.check_divisor(value, tree.span)?;
        }
        let vectors: Vec<_> = (0..values.len()).filter(|place| values[*place].is_vector()).collect();
        let mut linked: Vec<_> = factors.iter().map(|(link, _)| *link).zip(values).collect();
        match vectors[..] {
            [] | [_] => {}
            [first, second] => {
                let link = self.link_between(factors, first, second)?;
                let (right, left) = (linked.remove(second).1, linked[first].1.clone());
                linked[first].1 = vector_product(link, (left, factors[first].1.span), (right, factors[second].1.span))?;
            }
            [first, second, third, ..] => return Err(self.triple_product(factors, [first, second, third])),
        }
        let width = linked.iter().map(|(_, value)| value.len()).max().unwrap_or(1);
        Ok((0..width).map(|place| component_product(&linked, place)).collect())
    }

    fn check_divisor(&mut self, divisor: &Value, span: Span) -> Outcome<()> {
        if divisor.is_vector() {
            return advise("cannot divide by a vector", span, "divide by its length, `|v|`, or by a component, `v[1]`");
        }
        match self.rational(&divisor.parts()[0]) {
            Some(value) if value == 0 => refuse("this divisor is zero", span),
            _ => Ok(()),
        }
    }

    fn link_between(&self, factors: &[(Link, Tree)], first: usize, second: usize) -> Outcome<Link> {
        let between = |wanted| factors[first + 1..=second].iter().any(|(link, _)| *link == wanted);
        match (between(Link::Dot), between(Link::Cross)) {
            (true, false) => Ok(Link::Dot),
            (false, true) => Ok(Link::Cross),
            _ => {
                let (a, b) = (factors[first].1.span, factors[second].1.span);
                let (left, right) = (self.quote(a), self.quote(b));
                let hint =
                    format!("write `dot({left}, {right})` or `cross({left}, {right})`, or put `·` or `×` between them");
                advise("two vectors have two products", a.to(b), hint)
            }
        }
    }

    fn triple_product(&self, factors: &[(Link, Tree)], [first, second, third]: [usize; 3]) -> Stop {
        let span = |place: usize| factors[place].1.span;
        let sign = |from: usize, to: usize| {
            let link = factors[from + 1..=to]
                .iter()
                .map(|(link, _)| *link)
                .find(|link| matches!(link, Link::Dot | Link::Cross));
            link.map_or(" ", |link| if link == Link::Dot { " · " } else { " × " })
        };
        let [a, b, c] = [first, second, third].map(|place| self.quote(span(place)));
        let (one, two, whole) = (sign(first, second), sign(second, third), span(first).to(span(third)));
        let readings = format!("`({a}{one}{b}){two}{c}` and `{a}{one}({b}{two}{c})`");
        let error = Diagnostic::input(format!("`{}` has two readings: {readings}", self.quote(whole)));
        error.at(whole).hint("write the one that you mean").into()
    }

    pub(super) fn power(&mut self, base: &Tree, exponent: &Tree) -> Outcome<Expr> {
        let span = base.span.to(exponent.span);
        let raised = self.lower(base)?;
        if raised.is_vector() {
            let vector = self.quote(base.span);
            let hint = format!("for its squared length write `{vector} · {vector}` or `|{vector}|^2`");
            return advise("a vector has no powers", span, hint);
        }
        let (raised, power) = (raised.into_expr(), self.scalar(exponent)?);
        let value = self.rational(&power);
        // Without the root, `|v|^2` is smooth where v vanishes.
        if let (Node::Norm(_) | Node::Builtin(Builtin::Norm, _), Kind::Call(Function::Sqrt, square)) =
            (&base.node, raised.kind())
            && let Some(even) = value.as_ref().filter(|value| value.is_integer() && value.numer().is_even())
        {
            return Ok(square[0].clone().pow(Expr::number(even.clone() / 2)));
        }
        match (self.rational(&raised), &value) {
            (Some(raised), Some(power)) if raised == 0 && *power < 0 => refuse("this divides by zero", span),
            (Some(raised), Some(power)) if raised < 0 && !power.is_integer() => {
                refuse("a negative number has no fractional power here", span)
            }
            (_, Some(value)) if power.as_number().is_none() => Ok(raised.pow(Expr::number(value))),
            _ => Ok(raised.pow(power)),
        }
    }

    pub(super) fn call(&mut self, function: Function, trees: &[Tree]) -> Outcome<Expr> {
        let arguments = trees.iter().map(|tree| self.scalar(tree)).collect::<Outcome<Vec<_>>>()?;
        let values: Option<Vec<_>> = arguments.iter().map(|argument| self.rational(argument)).collect();
        let has_value = match (function, values.as_deref()) {
            (Function::Sqrt, Some([x])) => *x >= 0,
            (Function::Ln, Some([x])) => *x > 0,
            (Function::Asin | Function::Acos, Some([x])) => *x.as_abs() <= 1,
            (Function::Cot | Function::Csc, Some([x])) => *x != 0,
            (Function::Atan2, Some([y, x])) => *y != 0 || *x != 0,
            _ => true,
        };
        if !has_value {
            let span = trees[0].span.to(trees[trees.len() - 1].span);
            return refuse(format!("`{}` has no real value at `{}`", function.name(), self.quote(span)), span);
        }
        Ok(Expr::new(Kind::Call(function, arguments)))
    }
}

pub(super) fn vector_product(link: Link, left: Placed, right: Placed) -> Outcome<Value> {
    match link {
        _ if left.0.len() != right.0.len() => Err(mismatch("multiply", &left, &right)),
        Link::Cross => match left.0.cross(&right.0) {
            Some(product) => Ok(product),
            None => refuse("a cross product takes vectors of two or three components", left.1.to(right.1)),
        },
        _ => Ok(left.0.dot(&right.0).into()),
    }
}

/// One component of a product that has at most one vector in it.
fn component_product(linked: &[(Link, Value)], place: usize) -> Expr {
    let mut factors = Vec::with_capacity(linked.len());
    for (link, value) in linked {
        let part = value.parts().get(place).unwrap_or(&value.parts()[0]).clone();
        if value.is_vector() && part.is_integer(0) {
            return part;
        }
        if *link == Link::Over {
            factors = vec![Expr::product(factors) / part];
        } else {
            factors.push(part);
        }
    }
    Expr::product(factors)
}

fn mismatch(verb: &str, (a, first): &Placed, (b, second): &Placed) -> Stop {
    let kind = |value: &Value| {
        if a.is_vector() && b.is_vector() || !value.is_vector() { value.shape() } else { "a vector".into() }
    };
    let error = Diagnostic::input(format!("cannot {verb} {} and {}", kind(a), kind(b)));
    let error = error.label(*first, a.shape()).label(*second, b.shape());
    if a.is_vector() && b.is_vector() {
        return error.into();
    }
    error.hint("take a component with `v[1]` or the length with `|v|`, or give the scalar a direction").into()
}
