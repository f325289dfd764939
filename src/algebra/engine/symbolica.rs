//! The calls into Symbolica, over one polynomial type to keep the build short.

use std::cell::RefCell;
use std::sync::Arc;

use symbolica::domains::integer::{Integer, IntegerRing, Z};
use symbolica::poly::PolyVariable;
use symbolica::poly::factor::Factorize;
use symbolica::poly::polynomial::MultivariatePolynomial;
use symbolica::symbol;

use super::dense::Dense;
use super::ratio::Ratio;

type Polynomial = MultivariatePolynomial<IntegerRing, u32>;

thread_local! {
    static SYMBOLS: RefCell<Vec<PolyVariable>> = RefCell::default();
}

/// Zero, over generated symbols: a user's name, such as `gamma`, could mean something to Symbolica.
fn zero(variables: usize) -> Polynomial {
    SYMBOLS.with_borrow_mut(|symbols| {
        for index in symbols.len()..variables {
            symbols.push(symbol!(format!("v{index}")).into());
        }
        Polynomial::new(&Z, None, Arc::new(symbols[..variables].to_vec()))
    })
}

/// Symbolica keeps terms in rising order.
fn write(dense: &Dense, zero: &Polynomial) -> Polynomial {
    let mut poly = zero.zero_with_capacity(dense.terms().len());
    for (coefficient, exponents) in dense.terms().rev() {
        let large = || Integer::from(coefficient.to_multi_prec().into_numer_denom().0);
        poly.append_monomial_back(coefficient.to_i64().map_or_else(large, Integer::from), exponents);
    }
    poly
}

fn read(poly: &Polynomial) -> Dense {
    let mut dense = Dense::with_capacity(poly.nvars(), poly.nterms());
    for (index, coefficient) in poly.coefficients.iter().enumerate().rev() {
        let large = || Ratio::from(coefficient.clone().to_multi_prec());
        dense.push(coefficient.to_i64().map_or_else(large, Ratio::from), poly.exponents(index));
    }
    dense
}

/// It is linked in.
pub fn load() -> Result<(), String> {
    Ok(())
}

pub fn start() {
    zero(1);
}

pub fn product(left: &Dense, right: &Dense) -> Dense {
    let zero = zero(left.variables());
    read(&(&write(left, &zero) * &write(right, &zero)))
}

pub fn quotient(dividend: &Dense, divisor: &Dense) -> Option<Dense> {
    let zero = zero(dividend.variables());
    Some(read(&write(dividend, &zero).try_div(&write(divisor, &zero))?))
}

pub fn factors(poly: &Dense) -> Vec<(Dense, u32)> {
    let factors = write(poly, &zero(poly.variables())).factor();
    factors.iter().map(|(factor, power)| (read(factor), *power as u32)).collect()
}
