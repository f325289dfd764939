//! The calls into Symbolica, over one polynomial type to keep the build short.

use std::cell::RefCell;
use std::sync::Arc;

use symbolica::domains::integer::{Integer, IntegerRing, Z};
pub use symbolica::domains::rational::Rational as Ratio;
use symbolica::poly::PolyVariable;
use symbolica::poly::factor::Factorize;
use symbolica::poly::polynomial::MultivariatePolynomial;
use symbolica::symbol;

use super::budget::charge;
use super::{Poly, Var};

type Dense = MultivariatePolynomial<IntegerRing, u32>;

thread_local! {
    static SYMBOLS: RefCell<Vec<PolyVariable>> = RefCell::default();
}

/// Generated symbols: a user's name, such as `gamma`, could mean something to Symbolica.
pub(super) fn symbols(count: usize) -> Arc<Vec<PolyVariable>> {
    SYMBOLS.with_borrow_mut(|symbols| {
        for place in symbols.len()..count {
            symbols.push(symbol!(format!("v{place}")).into());
        }
        Arc::new(symbols[..count].to_vec())
    })
}

/// The ring over just the atoms of one operation.
struct Ring {
    vars: Vec<Var>,
    zero: Dense,
}

impl Ring {
    fn of(polys: &[&Poly]) -> Self {
        let mut vars: Vec<_> = polys.iter().flat_map(|poly| poly.vars()).collect();
        // Latest first, so that Symbolica orders terms as we do.
        vars.sort_unstable_by(|a, b| b.cmp(a));
        vars.dedup();
        let zero = Dense::new(&Z, None, symbols(vars.len()));
        Self { vars, zero }
    }

    /// The content, and the primitive part in Symbolica's form.
    fn dense(&self, poly: &Poly) -> (Ratio, Dense) {
        let (content, primitive) = poly.primitive();
        let mut dense = self.zero.zero_with_capacity(poly.len());
        let mut exponents = vec![0; self.vars.len()];
        for (monomial, coefficient) in primitive.terms().iter().rev() {
            exponents.fill(0);
            for (var, exponent) in monomial.powers() {
                exponents[self.vars.partition_point(|own| own > var)] = *exponent;
            }
            dense.append_monomial_back(coefficient.numerator(), &exponents);
        }
        (content, dense)
    }

    fn sparse(&self, dense: &Dense, content: &Ratio) -> Poly {
        let term = |place: usize| {
            let monomial = self.vars.iter().copied().zip(dense.exponents(place).iter().copied()).collect();
            (monomial, content * &Ratio::from(dense.coefficients[place].clone()))
        };
        (0..dense.nterms()).rev().map(term).collect()
    }
}

pub(super) fn product(left: &Poly, right: &Poly) -> Poly {
    charge(left.len() * right.len());
    let ring = Ring::of(&[left, right]);
    let ((a, left), (b, right)) = (ring.dense(left), ring.dense(right));
    ring.sparse(&(&left * &right), &(&a * &b))
}

pub(super) fn quotient(dividend: &Poly, divisor: &Poly) -> Option<Poly> {
    charge(dividend.len());
    let ring = Ring::of(&[dividend]);
    let ((a, dividend), (b, divisor)) = (ring.dense(dividend), ring.dense(divisor));
    Some(ring.sparse(&dividend.try_div(&divisor)?, &(&a / &b)))
}

/// The irreducible factors that are not numbers, each up to a number, in no fixed order.
pub(super) fn factors(poly: &Poly) -> Vec<(Poly, u32)> {
    charge(20 * poly.len());
    let ring = Ring::of(&[poly]);
    let factors = ring.dense(poly).1.factor().into_iter().filter(|(factor, _)| !factor.is_constant());
    factors.map(|(factor, power)| (ring.sparse(&factor, &Ratio::one()), power as u32)).collect()
}

pub(super) fn ratio(number: &rug::Rational) -> Ratio {
    Ratio::new(Integer::from(number.numer().clone()), Integer::from(number.denom().clone()))
}

/// The value of a whole number that is small.
pub(super) fn small_integer(number: &Ratio) -> Option<i64> {
    number.is_integer().then(|| number.numerator_ref().to_i64())?
}
