//! Every rewrite keeps the value, by floating-point arithmetic that shares nothing with the algebra.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::Formulas;
use crate::algebra::{Poly, Reader, Value};
use crate::expr::{Expr, Function, Kind};
use crate::present::Presenter;
use crate::present::parts::{Base, Product, SumId};
use crate::present::search::Search;
use crate::testing::on_engine;

const CASES: usize = 150;
const FILE: &str = "param m, l, g\ncoord θ, φ\nparticle p: mass m, at (x, y)\ngravity (0, -g)";

#[rustfmt::skip]
const PIECES: [&str; 36] = [
    "m", "l", "g", "x", "y", "θ'", "φ'^2", "2", "3", "(1/2)", "0.3", "(m + l)", "sin(θ)", "cos(θ)", "cos(θ)^2", "sin(φ)",
    "tan(φ)", "cos(θ - φ)", "sin(θ + φ)", "sin(2 θ)", "cos(θ/2)", "sinh(x)", "cosh(x - y)", "tanh(y)", "sqrt(g/l)",
    "sqrt(2)", "sqrt(l^2 + x^2)", "sqrt(x + 2)", "(m + x^2)^(1/3)", "abs(x)", "sign(x - y)", "exp(-x)", "exp(2 x + y)", "l^m",
    "(l^2 / sqrt(l^2 + m^2))", "(l / abs(l - m))",
];

fn formula() -> impl Strategy<Value = String> {
    let piece = proptest::sample::select(&PIECES[..]).prop_map(str::to_owned);
    piece.prop_recursive(4, 12, 2, |inner| {
        let operator = proptest::sample::select(&["+", "+", "-", "*", "*", "*", "/"][..]);
        (inner.clone(), operator, inner).prop_map(|(a, operator, b)| format!("({a} {operator} {b})"))
    })
}

fn number(expr: &Expr) -> f64 {
    let all = || expr.children().into_iter().map(number).collect::<Vec<_>>();
    match expr.kind() {
        Kind::Number(value, _) => value.to_f64(),
        Kind::Symbol(name) => {
            let values = [("m", 1.3), ("l", 0.7), ("g", 2.9), ("x", -0.6), ("y", 0.45), ("θ", 2.2), ("φ", -0.9)];
            values.iter().find(|(own, _)| *own == name.stem()).unwrap().1
        }
        Kind::Rate(of) => 0.3 - number(of),
        Kind::Sum(_) => all().iter().sum(),
        Kind::Product(_) => all().iter().product(),
        Kind::Quotient(above, below) => number(above) / number(below),
        Kind::Power(base, exponent) => number(base).powf(number(exponent)),
        Kind::Defined(_, value) => number(value),
        Kind::Call(function, _) => apply(*function, all()[0]),
        Kind::Pi => std::f64::consts::PI,
        other => panic!("{other:?} was not expected"),
    }
}

fn apply(function: Function, x: f64) -> f64 {
    match function {
        Function::Sin => x.sin(),
        Function::Cos => x.cos(),
        Function::Tan => x.tan(),
        Function::Cot => 1.0 / x.tan(),
        Function::Sinh => x.sinh(),
        Function::Cosh => x.cosh(),
        Function::Tanh => x.tanh(),
        Function::Exp => x.exp(),
        Function::Ln => x.ln(),
        Function::Sqrt => x.sqrt(),
        Function::Abs => x.abs(),
        Function::Sign => x.signum(),
        other => panic!("{other:?} was not expected"),
    }
}

#[track_caller]
fn assert_close(a: f64, b: f64, rewrite: &str, text: &str) {
    assert!((a - b).abs() <= 1e-6 * (1.0 + a.abs()), "{rewrite} turned {a} into {b} in {text}");
}

impl Search {
    fn number_of_poly(&mut self, poly: &Poly) -> f64 {
        let terms = poly.terms().iter().map(|(monomial, coefficient)| {
            let powers = monomial
                .powers()
                .iter()
                .map(|&(var, power)| number(&self.rewriter.letters.get(var).expr).powi(power as i32));
            coefficient.to_f64() * powers.product::<f64>()
        });
        terms.sum()
    }

    fn number_of(&mut self, product: &Product) -> f64 {
        let powers = product.powers().iter().map(|&(base, exponent)| match base {
            Base::Letter(var) => number(&self.rewriter.letters.get(var).expr).powi(exponent),
            Base::Sum(sum) => self.number_of_poly(&self.rewriter.sums.poly(sum)).powi(exponent),
        });
        product.number.to_f64() * powers.product::<f64>()
    }

    /// Also the rewrites that were tried and not chosen. Returns how many there were.
    fn check_rewrites(&mut self, text: &str) -> usize {
        let mut pairs = Vec::new();
        let products: Vec<_> = self.products.keys().cloned().collect();
        for sum in (0..self.rewriter.sums.count()).map(SumId) {
            let value = self.number_of_poly(&self.rewriter.sums.poly(sum));
            for spelling in self.rewriter.spellings(sum).iter() {
                pairs.push(("a spelling", value, self.number_of_poly(spelling)));
            }
            for factors in self.rewriter.factorings(sum).iter() {
                pairs.push(("factoring", value, self.number_of(factors)));
            }
            for [first, second] in self.rewriter.splits(&self.rewriter.sums.poly(sum)) {
                pairs.push(("a split", value, self.number_of(&first) + self.number_of(&second)));
            }
        }
        for product in products {
            let (value, fused) = (self.number_of(&product), self.fused(&product));
            pairs.push(("fusing", value, self.number_of(&fused)));
            pairs.push(("writing", value, number(&self.written(&product))));
            for (sum, _) in product.sums() {
                let value = self.number_of_poly(&self.rewriter.sums.poly(sum));
                for [first, second] in self.rewriter.cancelling_splits(sum, &product) {
                    pairs.push(("a division", value, self.number_of(&first) + self.number_of(&second)));
                }
            }
        }
        pairs.iter().for_each(|&(rewrite, before, after)| assert_close(before, after, rewrite, text));
        pairs.len()
    }
}

#[test]
fn every_rewrite_keeps_the_value() {
    on_engine(|| {
        let (mut runner, mut rewrites) = (TestRunner::deterministic(), 0);
        for case in 0..CASES {
            let mut next = || formula().new_tree(&mut runner).unwrap().current();
            let (a, b, c) = (next(), next(), next());
            let text = if case % 5 == 0 { format!("{a} * ({b}, {c})") } else { format!("{a} * {b} + {c}") };
            let mut formulas = Formulas::of(FILE);
            let Ok(expr) = formulas.try_expr(&text) else { continue };
            let values: Result<Vec<Value>, _> = expr.components().iter().map(|own| formulas.read(own)).collect();
            let Some(values) = values.ok().filter(|values| values.iter().all(|own| own.terms() <= 24)) else {
                continue;
            };
            let spellings: Vec<_> = values.into_iter().map(|value| vec![value]).collect();
            let mut presenter = Presenter::new(&formulas.system, &formulas.assumed.clone());
            let printed = match (case % 5, &spellings[..]) {
                (1, _) => presenter.in_decimals(&spellings),
                (2, [scalar]) => presenter.energy(scalar),
                _ => presenter.vector(&spellings),
            };
            for (before, after) in expr.components().iter().zip(printed.components()) {
                assert_close(number(before), number(&after), "the search", &text);
            }
            rewrites += presenter.searches.iter_mut().map(|search| search.check_rewrites(&text)).sum::<usize>();
        }
        assert!(rewrites > 20 * CASES, "only {rewrites} rewrites were tried");
    });
}
