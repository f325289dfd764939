//! Our rationals against rug's, and the engine against products worked out term by term.

use std::collections::BTreeMap;

use rug::ops::Pow;
use rug::{Integer, Rational};

use super::{Dense, Ratio, factors, product, quotient};
use crate::testing::on_engine;

/// Every fraction of some numbers around the edges of a word.
fn awkward_numbers() -> Vec<Rational> {
    let sizes = [1, 2, 6, 35, 3 << 31, 1 << 62, (1 << 63) - 1, 1 << 63, (1 << 63) + 1, 15_i128 << 64];
    let fractions = sizes.iter().flat_map(|&above| sizes.map(|below| Rational::from((above, below))));
    fractions.flat_map(|number| [-number.clone(), number]).chain([Rational::new()]).collect()
}

#[test]
fn rationals_agree_with_rug_where_they_outgrow_a_word() {
    let numbers = awkward_numbers();
    for a in &numbers {
        let x = Ratio::from(a);
        assert_eq!(x.to_multi_prec(), *a);
        assert_eq!((x.is_negative(), x.is_integer(), x.is_zero()), (*a < 0, a.is_integer(), *a == 0));
        assert_eq!((x.numerator(), x.denominator()), (a.numer().clone().into(), a.denom().clone().into()));
        assert_eq!(x.pow(3), a.clone().pow(3_u32).into());
        assert!((x.to_f64() - a.to_f64()).abs() <= 1e-15 * a.to_f64().abs());
        for b in &numbers {
            let y = Ratio::from(b);
            assert_eq!(x.cmp(&y), a.cmp(b));
            assert_eq!(&x + &y, (a.clone() + b).into());
            assert_eq!(&x - &y, (a.clone() - b).into());
            assert_eq!(&x * &y, (a.clone() * b).into());
            if *b != 0 {
                assert_eq!(&x / &y, (a.clone() / b).into());
                let common = x.gcd(&y).to_multi_prec();
                let (p, q) = (a.clone() / &common, b.clone() / &common);
                assert!(common > 0 && p.is_integer() && q.is_integer() && p.numer().clone().gcd(q.numer()) == 1);
            }
        }
    }
}

fn polynomial(terms: impl IntoIterator<Item = (Ratio, [u32; 3])>) -> Dense {
    let mut sums = BTreeMap::new();
    for (coefficient, exponents) in terms {
        *sums.entry(exponents).or_insert_with(Ratio::zero) += &coefficient;
    }
    let mut dense = Dense::with_capacity(3, sums.len());
    for (exponents, coefficient) in sums.into_iter().rev().filter(|(_, coefficient)| !coefficient.is_zero()) {
        dense.push(coefficient, &exponents);
    }
    dense
}

fn term_by_term(left: &Dense, right: &Dense) -> Dense {
    polynomial(left.terms().flat_map(|(a, p)| right.terms().map(move |(b, q)| (a * b, [0, 1, 2].map(|i| p[i] + q[i])))))
}

/// Irreducible, with positive first coefficients, and with coefficients of one, two and four words.
fn irreducibles() -> [Dense; 4] {
    let power = |base: i32, exponent: u32| Ratio::from(Integer::from(base).pow(exponent));
    [
        polynomial([(1.into(), [1, 0, 0]), ((-1).into(), [0, 1, 0])]),
        polynomial([(3.into(), [2, 0, 1]), (i64::MIN.into(), [0, 0, 0])]),
        polynomial([(power(3, 45), [0, 2, 0]), (power(-7, 71), [0, 1, 1]), (1.into(), [0, 0, 0])]),
        polynomial([(1.into(), [0, 0, 4]), (1.into(), [0, 0, 0])]),
    ]
}

#[test]
fn products_and_quotients_are_exact() {
    on_engine(|| {
        let [a, b, c, d] = irreducibles();
        let (left, right) = (term_by_term(&a, &b), term_by_term(&c, &a));
        let whole = product(&left, &right);
        assert_eq!(whole, term_by_term(&left, &right));
        assert_eq!(quotient(&whole, &right), Some(left));
        assert_eq!(quotient(&whole, &d), None);
    });
}

#[test]
fn factors_come_in_our_order_and_signs() {
    on_engine(|| {
        let mut expected: Vec<_> = irreducibles().into_iter().zip([3, 1, 2, 1]).collect();
        let repeated = expected.iter().flat_map(|(factor, power)| std::iter::repeat_n(factor, *power as usize));
        let whole = repeated.fold(polynomial([((-1).into(), [0; 3])]), |all, factor| term_by_term(&all, factor));
        expected.sort();
        assert_eq!(factors(&whole), expected);
    });
}

#[test]
fn a_degree_beyond_sixteen_bits_is_left_whole() {
    let huge = || polynomial([(Ratio::one(), [70_000, 0, 0]), (Ratio::from(-1), [0, 2, 0])]);
    assert!(on_engine(move || factors(&huge()) == [(huge(), 1)]));
}
