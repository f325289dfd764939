//! Arithmetic modulo a prime, which rules out most trial divisions before they start.

use rustc_hash::FxHashMap;

use super::atom::{Atom, Trig};
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};

pub const PRIME: u64 = (1 << 61) - 1;

pub fn scramble(var: Var) -> u64 {
    let mixed = (u64::from(var.number()) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 4
}

pub fn times(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    ((product as u64 & PRIME) + (product >> 61) as u64) % PRIME
}

fn power(base: u64, exponent: u64) -> u64 {
    match exponent {
        0 => 1,
        1 => base,
        _ => times(power(times(base, base), exponent / 2), power(base, exponent % 2)),
    }
}

pub fn over(a: u64, b: u64) -> u64 {
    if b == 1 { a } else { times(a, power(b, PRIME - 2)) }
}

/// An arbitrary residue that keeps the atom's relation; `None` for a root.
fn residue(var: Var) -> Option<u64> {
    let Atom::Trig(trig, angle) = &*var.atom() else {
        return if var.relation().is_some() { None } else { Some(scramble(var)) };
    };
    // The tangent of the half angle gives both the sine and the cosine.
    let half = |sine| scramble(Var::of(Atom::Trig(sine, angle.clone())));
    let (u, circular) = (half(if trig.is_circular() { Trig::Sin } else { Trig::Sinh }), trig.is_circular());
    let square = if circular { times(u, u) } else { PRIME - times(u, u) };
    match trig {
        Trig::Sin | Trig::Sinh => Some(over(times(2, u), (1 + square) % PRIME)),
        Trig::Cos | Trig::Cosh => Some(over((PRIME + 1 - square) % PRIME, (1 + square) % PRIME)),
        Trig::Exp => Some(scramble(var)),
    }
}

fn residue_of(poly: &Poly, residues: &FxHashMap<Var, u64>) -> Option<u64> {
    let coefficient = |ratio: &Ratio| {
        let (above, below) = ratio.small_parts()?;
        let [above, below] = [above, below].map(|part| part.rem_euclid(PRIME as i64) as u64);
        (below != 0).then(|| over(above, below))
    };
    poly.terms().iter().try_fold(0, |sum, (monomial, factor)| {
        let powers = monomial.powers().iter().map(|(var, exponent)| power(residues[var], (*exponent).into()));
        Some((sum + powers.fold(coefficient(factor)?, times)) % PRIME)
    })
}

/// False where a point modulo a prime makes the divisor vanish and not the dividend.
pub(super) fn may_divide(dividend: &Poly, divisor: &Poly) -> bool {
    let remainder = || {
        let linear = divisor.vars().into_iter().find(|&var| var.is_symbol() && divisor.degree(var) == 1)?;
        let vars = dividend.vars().into_iter().chain(divisor.vars());
        let mut residues = vars.map(|var| Some((var, residue(var)?))).collect::<Option<FxHashMap<_, _>>>()?;
        let [constant, slope] = &divisor.coefficients(linear)[..] else { return None };
        let slope = residue_of(slope, &residues).filter(|slope| *slope != 0)?;
        residues.insert(linear, over((PRIME - residue_of(constant, &residues)?) % PRIME, slope));
        residue_of(dividend, &residues)
    };
    divisor.powers().any(|(var, _)| var.relation().is_some()) && remainder().is_none_or(|remainder| remainder == 0)
}
