//! The calls into Symbolica. They are generic, so each further type of polynomial is compiled in our crate.

use std::cell::RefCell;
use std::sync::Arc;

use symbolica::domains::integer::{Integer, IntegerRing, Z};
use symbolica::poly::factor::Factorize;
use symbolica::poly::polynomial::MultivariatePolynomial;
use symbolica::poly::{PolyVariable, PositiveExponent};
use symbolica::symbol;

use super::dense::Dense;
use super::ratio::Ratio;

type Polynomial<E> = MultivariatePolynomial<IntegerRing, E>;

thread_local! {
    static SYMBOLS: RefCell<Vec<PolyVariable>> = RefCell::default();
}

/// Zero, over generated symbols: a user's name, such as `gamma`, could mean something to Symbolica.
fn zero<E: PositiveExponent>(variables: usize) -> Polynomial<E> {
    SYMBOLS.with_borrow_mut(|symbols| {
        for index in symbols.len()..variables {
            symbols.push(symbol!(format!("v{index}")).into());
        }
        Polynomial::new(&Z, None, Arc::new(symbols[..variables].to_vec()))
    })
}

/// Symbolica keeps terms in rising order.
fn write<E: PositiveExponent>(dense: &Dense, zero: &Polynomial<E>) -> Polynomial<E> {
    let (mut poly, mut powers) = (zero.zero_with_capacity(dense.terms().len()), Vec::new());
    for (coefficient, exponents) in dense.terms().rev() {
        let large = || Integer::from(coefficient.to_multi_prec().into_numer_denom().0);
        powers.clear();
        powers.extend(exponents.iter().map(|exponent| E::from_u32(*exponent)));
        poly.append_monomial_back(coefficient.to_i64().map_or_else(large, Integer::from), &powers);
    }
    poly
}

fn read<E: PositiveExponent>(poly: &Polynomial<E>) -> Dense {
    let (mut dense, mut powers) = (Dense::with_capacity(poly.nvars(), poly.nterms()), Vec::new());
    for (index, coefficient) in poly.coefficients.iter().enumerate().rev() {
        let large = || Ratio::from(coefficient.clone().to_multi_prec());
        powers.clear();
        powers.extend(poly.exponents(index).iter().map(E::to_u32));
        dense.push(coefficient.to_i64().map_or_else(large, Ratio::from), &powers);
    }
    dense
}

/// It is linked in.
pub fn load() -> Result<(), String> {
    Ok(())
}

pub fn start() {
    zero::<u32>(1);
}

pub fn product(left: &Dense, right: &Dense) -> Dense {
    let zero = zero::<u32>(left.variables());
    read(&(&write(left, &zero) * &write(right, &zero)))
}

pub fn quotient(dividend: &Dense, divisor: &Dense) -> Option<Dense> {
    let zero = zero::<u32>(dividend.variables());
    Some(read(&write(dividend, &zero).try_div(&write(divisor, &zero))?))
}

/// Its factoring has parts in `u16` whatever we ask for, and with another type would be compiled twice.
pub fn factors(poly: &Dense) -> Vec<(Dense, u32)> {
    let factors = write(poly, &zero::<u16>(poly.variables())).factor();
    factors.iter().map(|(factor, power)| (read(factor), *power as u32)).collect()
}
