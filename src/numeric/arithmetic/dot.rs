//! Sums of products of short floats, gathered in fixed point and rounded once. A Taylor step is little else, and MPFR
//! takes several times as long to round each product and each sum.

use std::ptr::NonNull;

use gmp_mpfr_sys::mpfr;
use rug::float::BorrowFloat;
use rug::{Assign, Float};

/// The sum of up to so many terms fits into the bits that are left free above the largest.
pub const MOST_TERMS: usize = 64;
const HEADROOM: i64 = 8;

/// Of a float that is neither zero nor without a value, lowest first.
fn limbs<const N: usize>(value: &Float) -> Option<[u64; N]> {
    // SAFETY: such a float has one initialised limb for each 64 bits of its precision.
    let read = || unsafe { (*value.as_raw()).d.cast::<[u64; N]>().read() };
    (value.is_normal() && value.prec().div_ceil(64) as usize == N).then(read)
}

/// With zeros above it.
fn product<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; 12] {
    let mut all = [0; 12];
    for (i, a) in a.into_iter().enumerate() {
        let mut carry = 0;
        for (j, b) in b.into_iter().enumerate() {
            (all[i + j], carry) = a.carrying_mul_add(b, all[i + j], carry);
        }
        all[i + N] = carry;
    }
    all
}

/// Adds the products to `sum`, to within 2⁻⁴⁸ of a unit in the last place of the largest. `None` leaves it as it was.
pub fn add_products(sum: &mut Float, pairs: &[(&Float, &Float)]) -> Option<()> {
    match (sum.prec().div_ceil(64), gmp_mpfr_sys::gmp::LIMB_BITS) {
        (2, 64) => gather::<2, 3>(sum, pairs),
        (3, 64) => gather::<3, 4>(sum, pairs),
        _ => None,
    }
}

fn gather<const N: usize, const WIDTH: usize>(sum: &mut Float, pairs: &[(&Float, &Float)]) -> Option<()> {
    let order = |(a, b): &(&Float, &Float)| Some(i64::from(a.get_exp()?) + i64::from(b.get_exp()?));
    let top = pairs.iter().filter_map(order).chain(sum.get_exp().map(i64::from)).max()? + HEADROOM;
    let mut total = [0u64; WIDTH];
    let mut add = |wide: [u64; 12], order: i64, is_negative: bool| {
        let shift = (top - order).min(64 * WIDTH as i64) as usize;
        let (first, mask) = (N - 1 + shift / 64, if is_negative { u64::MAX } else { 0 });
        let mut carry = is_negative;
        for (place, own) in total.iter_mut().enumerate() {
            let pair = u128::from(wide[first + place + 1]) << 64 | u128::from(wide[first + place]);
            (*own, carry) = own.carrying_add((pair >> (shift % 64)) as u64 ^ mask, carry);
        }
    };
    if !sum.is_zero() {
        let mut wide = [0; 12];
        wide[N..2 * N].copy_from_slice(&limbs::<N>(sum)?);
        add(wide, sum.get_exp()?.into(), sum.is_sign_negative());
    }
    for pair @ (a, b) in pairs {
        if let Some(order) = order(pair) {
            add(product::<N>(limbs(a)?, limbs(b)?), order, a.is_sign_negative() != b.is_sign_negative());
        } else if !a.is_finite() || !b.is_finite() {
            return None;
        }
    }
    (top.abs() < 1 << 28).then(|| round(sum, total, top))
}

/// `total` is in two's complement, and is a part of 2 to the power `top`.
fn round<const WIDTH: usize>(sum: &mut Float, mut total: [u64; WIDTH], mut top: i64) {
    let is_negative = total[WIDTH - 1] >> 63 == 1;
    if is_negative {
        let mut carry = true;
        total.iter_mut().for_each(|own| (*own, carry) = (!*own).overflowing_add(carry.into()));
    } else if total == [0; WIDTH] {
        return sum.assign(0);
    }
    while total[WIDTH - 1] == 0 {
        total.rotate_right(1);
        top -= 64;
    }
    let shift = total[WIDTH - 1].leading_zeros();
    let below = |place: usize| place.checked_sub(1).map_or(0, |own| total[own].unbounded_shr(64 - shift));
    let mut limbs: [u64; WIDTH] = std::array::from_fn(|place| total[place] << shift | below(place));
    let (sign, exp) = (if is_negative { -1 } else { 1 }, (top - i64::from(shift)) as mpfr::exp_t);
    let raw = mpfr::mpfr_t { prec: 64 * WIDTH as mpfr::prec_t, sign, exp, d: NonNull::from(&mut limbs).cast() };
    // SAFETY: the limbs are normalised and outlive the borrow, and the exponent is within MPFR's range.
    sum.assign(&*unsafe { BorrowFloat::from_raw(raw) });
}

#[test]
fn it_is_the_exact_sum_but_for_one_rounding() {
    for (case, bits) in (0..2000).zip([103, 127, 128, 167, 191].into_iter().cycle()) {
        let seed = super::Seed::default().at(case);
        let draw = |index: usize| {
            let (size, spread) = (Float::with_val(bits, seed.at(index).between(0.1, 9.0)).sqrt(), case % 7 * 30 + 1);
            let sign = if seed.at(index).at(2).below(9) == 0 { 0.0 } else { seed.at(index).at(0).sign() };
            (size * sign) >> seed.at(index).at(1).below(spread)
        };
        let all: Vec<Float> = (0..2 * (case % MOST_TERMS) + 1).map(draw).collect();
        let (mut sum, pairs): (_, Vec<_>) =
            (all[0].clone(), all[1..].chunks(2).map(|own| (&own[0], &own[1])).collect());
        let terms = pairs.iter().map(|(a, b)| Float::with_val(2000, *a * *b)).chain([Float::with_val(2000, &sum)]);
        let (exact, size) =
            terms.fold((Float::new(2000), Float::new(2000)), |(all, size), own| (all + &own, size + own.abs()));
        assert!(add_products(&mut sum, &pairs).is_some() || size.is_zero());
        assert!((exact.clone() - &sum).abs() <= (exact.abs() >> bits) + (size >> (bits + 44)), "case {case}");
    }
}
