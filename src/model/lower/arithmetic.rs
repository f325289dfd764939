//! Sums, products, powers and functions, with the types that they allow.

use super::lowerer::Lowerer;
use super::memory::Stage;
use super::value::{Type, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Function, Kind};
use crate::resolve::{Builtin, Link, Measured, Node, Outcome, Stop, Tree, advise, refuse};

pub type Spanned = (Value, Span);

impl Lowerer<'_> {
    pub(super) fn sum(&mut self, terms: &[Tree]) -> Outcome<Value> {
        let terms = terms.iter().map(|term| Ok((self.value(term)?, term.span))).collect::<Outcome<_>>()?;
        self.add(terms)
    }

    pub(super) fn add(&mut self, mut terms: Vec<Spanned>) -> Outcome<Value> {
        terms.iter().try_for_each(|(term, span)| term.check_length(*span))?;
        terms.retain(|(term, _)| !term.is_zero());
        let Some(first) = terms.first() else { return Ok(Expr::number(0).into()) };
        if let Some(other) = terms.iter().find(|(term, _)| term.ty() != first.0.ty()) {
            return Err(mismatch("add", first, other));
        }
        Ok(Value::from_fn(first.0.ty(), |index| Expr::sum(terms.iter().map(|(term, _)| term.parts()[index].clone()))))
    }

    /// The two sides of a relation, which have one type.
    pub fn sides(&mut self, left: &Tree, right: &Tree) -> Outcome<(Value, Value)> {
        let read = if self.stage == Stage::Questions { Self::value } else { Self::lower };
        let (a, b) = (read(self, left)?, read(self, right)?);
        if a.as_whole_list().or(b.as_whole_list()).is_some() {
            return Ok((a, b));
        }
        let (left_type, right_type) = (a.ty(), b.ty());
        let (a, b) = (a.widened(right_type), b.widened(left_type));
        if a.ty() == b.ty() { Ok((a, b)) } else { Err(mismatch("compare", &(a, left.span), &(b, right.span))) }
    }

    /// The words after a number may have been found to be its unit. Where that is left open, a symbol stands for them.
    pub(super) fn product_or_measure(&mut self, factors: &[(Link, Tree)]) -> Outcome<Value> {
        let is_unit = |(_, factor): &(Link, Tree)| self.file.measures.contains_key(&factor.span);
        if let Some(start @ 1..) = factors.iter().position(|(_, factor)| self.memory.units.is_unit(factor.span)) {
            let Measured { unit, factors_before, .. } = &self.file.measures[&factors[start].1.span];
            let (before, numbers) = factors[..start].split_at(*factors_before);
            let value = self.product(numbers)?.map(|part| unit.times(part));
            let measurement = value.clone().into_expr();
            self.memory.units.decided(measurement.clone());
            return Ok(if before.is_empty() {
                value
            } else {
                self.product(before)?.map(|part| part.clone() * measurement.clone())
            });
        }
        if self.memory.units.leaves_measures_open()
            && let Some(start @ 1..) = factors.iter().position(is_unit)
            && let Value::Scalar(words) = self.product(&factors[start..])?
        {
            let stand_in = self.memory.units.open_measure(factors[start].1.span, words);
            return Ok(self.product(&factors[..start])?.map(|part| part.clone() * stand_in.clone()));
        }
        self.product(factors)
    }

    fn product(&mut self, factors: &[(Link, Tree)]) -> Outcome<Value> {
        let values = factors.iter().map(|(_, tree)| self.value(tree)).collect::<Outcome<Vec<_>>>()?;
        let span = factors[0].1.span.to(factors[factors.len() - 1].1.span);
        values.iter().try_for_each(|value| value.check_length(span))?;
        let width = values.iter().map(|value| value.ty().size()).max().unwrap_or(1);
        let length = |part: &Expr| if let Kind::Product(inner) = part.kind() { inner.len() } else { 0 };
        self.log.charge(width * values.iter().map(|value| 1 + length(&value.parts()[0])).sum::<usize>(), span)?;
        for ((_, tree), value) in factors.iter().zip(&values).filter(|((link, _), _)| *link == Link::Over) {
            self.check_divisor(value, tree.span)?;
        }
        let vectors: Vec<_> = (0..values.len()).filter(|index| !values[*index].is_scalar()).collect();
        let mut linked: Vec<_> = factors.iter().map(|(link, _)| *link).zip(values).collect();
        match vectors[..] {
            [first, _, ..] if linked.iter().any(|(_, value)| value.is_matrix()) => {
                let mut product = linked[first].1.clone();
                for &next in &vectors[1..] {
                    let right = (std::mem::replace(&mut linked[next].1, Expr::number(1).into()), factors[next].1.span);
                    self.log.charge(product.parts().len() * right.0.shape().1, span)?;
                    let left = (product, factors[first].1.span.to(factors[next - 1].1.span));
                    product = match (left.0.is_matrix() || right.0.is_matrix(), factors[next].0) {
                        (true, Link::Cross) => return Err(mismatch("cross", &left, &right)),
                        (true, _) => {
                            left.0.matrix_product(&right.0).ok_or_else(|| mismatch("multiply", &left, &right))?
                        }
                        (false, _) => vector_product(Link::Dot, left, right)?,
                    };
                }
                linked[first].1 = product;
            }
            [] | [_] => {}
            [first, second] => {
                let link = self.link_between(factors, first, second)?;
                let (right, left) = (linked.remove(second).1, linked[first].1.clone());
                linked[first].1 = vector_product(link, (left, factors[first].1.span), (right, factors[second].1.span))?;
            }
            [first, second, third, ..] => return Err(self.triple_product(factors, [first, second, third])),
        }
        let ty = linked.iter().map(|(_, value)| value.ty()).find(|ty| *ty != Type::Scalar).unwrap_or(Type::Scalar);
        Ok(Value::from_fn(ty, |index| component_product(&linked, index)))
    }

    fn check_divisor(&mut self, divisor: &Value, span: Span) -> Outcome<()> {
        if !divisor.is_scalar() {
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
        let span = |index: usize| factors[index].1.span;
        let sign = |from: usize, to: usize| {
            let link = factors[from + 1..=to]
                .iter()
                .map(|(link, _)| *link)
                .find(|link| matches!(link, Link::Dot | Link::Cross));
            link.map_or(" ", |link| if link == Link::Dot { " · " } else { " × " })
        };
        let [a, b, c] = [first, second, third].map(|index| self.quote(span(index)));
        let (one, two, whole) = (sign(first, second), sign(second, third), span(first).to(span(third)));
        let (left, right) = (format!("({a}{one}{b}){two}{c}"), format!("{a}{one}({b}{two}{c})"));
        let error = Diagnostic::input(format!("`{}` has two readings: `{left}` and `{right}`", self.quote(whole)));
        let error = error.at(whole).hint("write the one that you mean");
        // The readings leave out any scalar between the vectors.
        if third == first + 2 { error.replacement(left).replacement(right) } else { error }.into()
    }

    pub(super) fn power(&mut self, base: &Tree, exponent: &Tree) -> Outcome<Expr> {
        let span = base.span.to(exponent.span);
        let raised = self.lower(base)?;
        if !raised.is_scalar() {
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

pub(super) fn vector_product(link: Link, left: Spanned, right: Spanned) -> Outcome<Value> {
    match link {
        _ if left.0.ty() != right.0.ty() => Err(mismatch("multiply", &left, &right)),
        Link::Cross => match left.0.cross(&right.0) {
            Some(product) => Ok(product),
            None => refuse("a cross product takes vectors of two or three components", left.1.to(right.1)),
        },
        _ => Ok(left.0.dot(&right.0).into()),
    }
}

/// One component of a product that has at most one vector in it.
fn component_product(linked: &[(Link, Value)], index: usize) -> Expr {
    let mut factors = Vec::with_capacity(linked.len());
    for (link, value) in linked {
        let part = value.parts().get(index).unwrap_or(&value.parts()[0]).clone();
        if !value.is_scalar() && part.is_integer(0) {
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

fn mismatch(verb: &str, (a, first): &Spanned, (b, second): &Spanned) -> Stop {
    let has_scalar = a.is_scalar() || b.is_scalar();
    let kind = |value: &Value| {
        if has_scalar && !value.is_scalar() {
            if value.is_matrix() { "a matrix" } else { "a vector" }.into()
        } else {
            value.ty().to_string()
        }
    };
    let error = Diagnostic::input(format!("cannot {verb} {} and {}", kind(a), kind(b)));
    let error = error.label(*first, a.ty().to_string()).label(*second, b.ty().to_string());
    if !has_scalar {
        return error.into();
    }
    error.hint("take a component with `v[1]` or the length with `|v|`, or give the scalar a direction").into()
}
