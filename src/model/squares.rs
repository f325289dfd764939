//! The squares that an expression is written with, from which a distance or a spring can be read.

use rug::Rational;

use crate::expr::{Expr, Function, Kind};

/// A longer expression is not read, since its shared parts would be met many times.
const MOST_NODES: usize = 20_000;

/// A term of a sum: a number, times constant factors, times a square.
pub struct Square {
    pub number: Rational,
    pub factors: Vec<Expr>,
    pub base: Expr,
}

/// A number and other factors.
type Term = (Rational, Vec<Expr>);

/// With a product over one sum multiplied out.
fn terms(expr: &Expr) -> Vec<Term> {
    match expr.kind() {
        Kind::Named(_, inner) => terms(inner),
        Kind::Number(value, _) => vec![(value.clone(), Vec::new())],
        Kind::Sum(all) => all.iter().flat_map(terms).collect(),
        Kind::Quotient(above, below) if below.as_number().is_some_and(|own| *own != 0) => {
            let divided = |(number, factors): Term| Some((number / below.as_number()?, factors));
            terms(above).into_iter().filter_map(divided).collect()
        }
        Kind::Product(all) => {
            let each: Vec<Vec<Term>> = all.iter().map(terms).collect();
            if each.iter().filter(|own| own.len() > 1).count() > 1 {
                return vec![(1.into(), vec![expr.clone()])];
            }
            each.iter().fold(vec![(1.into(), Vec::new())], |so_far, next| {
                let joined = |a: &Term, b: &Term| (a.0.clone() * &b.0, [&a.1[..], &b.1].concat());
                so_far.iter().flat_map(|a| next.iter().map(move |b| joined(a, b))).collect()
            })
        }
        _ => vec![(1.into(), vec![expr.clone()])],
    }
}

fn base(factor: &Expr) -> Option<Expr> {
    match factor.kind() {
        Kind::Power(base, exponent) if exponent.is_integer(2) => Some(base.clone()),
        _ => None,
    }
}

fn short_terms(expr: &Expr) -> Vec<Term> {
    let mut stack = vec![expr];
    let is_short = (0..MOST_NODES).any(|_| stack.pop().map(|node| stack.extend(node.children())).is_none());
    if is_short { terms(expr) } else { Vec::new() }
}

/// The terms that have one squared factor which `varies`, and no other that does.
pub fn squares(expr: &Expr, varies: impl Fn(&Expr) -> bool) -> Vec<Square> {
    let square = |(number, factors): Term| {
        let (varying, factors): (Vec<Expr>, Vec<Expr>) = factors.into_iter().partition(&varies);
        let [only] = &varying[..] else { return None };
        Some(Square { number, factors, base: base(only)? })
    };
    short_terms(expr).into_iter().filter_map(square).collect()
}

/// The components of the vector whose length this compares with another: a and b, for a² + b² − l² or √(a² + b²) − l.
pub fn separation(function: &Expr) -> Option<Vec<Expr>> {
    let all = short_terms(function);
    let bases = |terms: &[Term], sign: i32| -> Option<Vec<Expr>> {
        let root = |(number, factors): &Term| {
            let bases = factors.iter().map(base).collect::<Option<Vec<_>>>()?;
            (*number == sign && !bases.is_empty()).then(|| Expr::product(bases))
        };
        terms.iter().map(root).collect()
    };
    let of_side = |sign: i32| {
        let own: Vec<Term> = all.iter().filter(|term| (term.0 > 0) == (sign > 0)).cloned().collect();
        let found = match &own[..] {
            [(_, factors)] => match factors.first().filter(|_| factors.len() == 1)?.kind() {
                Kind::Call(Function::Sqrt, inner) => bases(&terms(&inner[0]), 1),
                _ => None,
            },
            _ => bases(&own, sign),
        };
        found.filter(|found| (2..=3).contains(&found.len()) && own.len() < all.len())
    };
    of_side(1).or_else(|| of_side(-1))
}
