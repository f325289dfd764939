//! Factors and exact quotients, with and without the atoms' relations.

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::atom::{Atom, Trig, reduced};
use super::residue::may_divide;
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var, engine_factors};

/// A conjugate with more terms than this costs more than a missed cancellation does.
const LARGEST_CONJUGATE: usize = 150;

/// A number, and primitive factors in order with their powers.
pub type Factors = (Ratio, Vec<(Poly, u32)>);

/// A polynomial times `conjugate` is `norm`, which has no atom with a quadratic relation.
#[derive(Clone)]
struct Conjugation {
    conjugate: Poly,
    norm: Poly,
}

// Factors follow from a polynomial and its atoms alone, so they are remembered beside the table of atoms.
thread_local! {
    static FACTORS: RefCell<FxHashMap<Poly, Vec<(Poly, u32)>>> = RefCell::default();
    static CONJUGATIONS: RefCell<FxHashMap<Poly, Option<Conjugation>>> = RefCell::default();
}

pub fn forget_factors() {
    FACTORS.take();
    CONJUGATIONS.take();
}

impl Poly {
    /// Its irreducible factors, with the atoms taken as independent.
    pub fn factors(&self) -> Factors {
        let common = self.common_monomial();
        let (content, rest) = self.over(&Self::term(common.clone(), Ratio::one())).unwrap_or_default().primitive();
        let mut factors: Vec<_> = common.powers().iter().map(|&(var, power)| (Self::from(var), power)).collect();
        if rest.len() > 1 {
            factors.extend(irreducible_factors(rest));
        }
        factors.sort();
        (content, factors)
    }

    /// Its factors when 1 − sin² counts as cos², and so on. It must be reduced, and they are.
    pub fn factors_by_relations(&self) -> Factors {
        let (mut rest, mut found) = (self.clone(), BTreeMap::new());
        for var in self.vars().into_iter().filter_map(squared_by_relation) {
            while let Some(quotient) = over_related(&rest, var) {
                rest = quotient;
                *found.entry(Self::from(var)).or_default() += 1;
            }
        }
        let (mut content, factors) = rest.factors();
        for (factor, power) in factors {
            let (number, pieces) = split_in_cosines(&factor).unwrap_or((Ratio::one(), vec![(factor, 1)]));
            content *= &number.pow(power.into());
            for (piece, times) in pieces {
                *found.entry(piece).or_default() += times * power;
            }
        }
        (content, found.into_iter().collect())
    }

    /// With the square of this sine, circular or hyperbolic, written in the cosine. Not reduced.
    pub fn in_cosine(&self, sine: Var) -> Self {
        let one = Self::constant(1);
        match (&*sine.atom(), cosine_of(sine)) {
            (Atom::Trig(Trig::Sin, _), Some(cosine)) => self.rewritten(sine, 2, &(&one - &Self::from(cosine).pow(2))),
            (_, Some(cosine)) => self.rewritten(sine, 2, &(&Self::from(cosine).pow(2) - &one)),
            _ => self.clone(),
        }
    }

    /// Itself, then with each squared sine written in the cosine, then with all of them.
    pub fn spellings(&self) -> Vec<Self> {
        let sines = self.vars().into_iter().filter(|&var| cosine_of(var).is_some() && self.degree(var) > 1);
        let sines: Vec<_> = sines.collect();
        let mut spellings = vec![self.clone()];
        spellings.extend(sines.iter().map(|&sine| self.in_cosine(sine)));
        if sines.len() > 1 {
            spellings.push(sines.iter().fold(self.clone(), |poly, &sine| poly.in_cosine(sine)));
        }
        spellings
    }
}

fn cosine_of(sine: Var) -> Option<Var> {
    match &*sine.atom() {
        Atom::Trig(Trig::Sin, angle) => Some(Var::of(Atom::Trig(Trig::Cos, angle.clone()))),
        Atom::Trig(Trig::Sinh, angle) => Some(Var::of(Atom::Trig(Trig::Cosh, angle.clone()))),
        _ => None,
    }
}

/// The atom that could be a hidden factor of a polynomial with this one in it.
fn squared_by_relation(var: Var) -> Option<Var> {
    match &*var.atom() {
        Atom::Root(radicand, 2) if radicand.as_constant().is_none() => Some(var),
        _ => cosine_of(var),
    }
}

/// (A + B v) / v where v² = p, which is B + (A / p) v.
fn over_related(poly: &Poly, var: Var) -> Option<Poly> {
    let (_, square) = var.relation()?;
    let coefficients = poly.coefficients(var);
    let odd = &coefficients[0].over(&square)? * &Poly::from(var);
    (!poly.is_zero()).then(|| &odd + &coefficients.get(1).cloned().unwrap_or_default())
}

/// Finds (1 + cos)² in 2 + 2 cos − sin².
fn split_in_cosines(poly: &Poly) -> Option<Factors> {
    if poly.len() > 40 {
        return None;
    }
    let splits = |(_, factors): &Factors| factors.iter().map(|(_, power)| power).sum::<u32>() > 1;
    let (mut content, factors) = poly.spellings().iter().skip(1).map(Poly::factors).find(splits)?;
    let mut pieces = Vec::new();
    for (factor, power) in factors {
        let (number, piece) = reduced(factor).primitive();
        content *= &number.pow(power.into());
        pieces.push((piece, power));
    }
    Some((content, pieces))
}

/// Of a primitive polynomial that no atom divides.
fn irreducible_factors(poly: Poly) -> Vec<(Poly, u32)> {
    let mut degrees: FxHashMap<Var, u32> = FxHashMap::default();
    for (var, power) in poly.powers() {
        *degrees.entry(var).or_default() += power;
    }
    // An atom that stands just once, to the first power, could only be in a factor of one term.
    if degrees.values().any(|total| *total == 1) {
        return vec![(poly, 1)];
    }
    if let Some(known) = FACTORS.with_borrow(|known| known.get(&poly).cloned()) {
        return known;
    }
    let factors = engine_factors(&poly);
    FACTORS.with_borrow_mut(|known| known.insert(poly, factors.clone()));
    factors
}

fn is_quadratic(var: Var) -> bool {
    var.relation().is_some_and(|(degree, _)| degree == 2)
}

fn conjugation(poly: &Poly) -> Option<Conjugation> {
    if poly.len() == 1 || !poly.powers().any(|(var, _)| is_quadratic(var)) {
        return None;
    }
    if let Some(known) = CONJUGATIONS.with_borrow(|known| known.get(poly).cloned()) {
        return known;
    }
    let found = || {
        let (mut conjugate, mut norm) = (Poly::constant(1), poly.clone());
        while let Some(var) = norm.vars().into_iter().rfind(|&var| is_quadratic(var)) {
            if norm.len() * conjugate.len() > LARGEST_CONJUGATE {
                return None;
            }
            let mirrored = norm.rewritten(var, 1, &-&Poly::from(var));
            conjugate = reduced(&conjugate * &mirrored);
            norm = reduced(&norm * &mirrored);
        }
        (!norm.is_zero()).then_some(Conjugation { conjugate, norm })
    };
    let found = found();
    CONJUGATIONS.with_borrow_mut(|known| known.insert(poly.clone(), found.clone()));
    found
}

/// The exact quotient by a divisor with cosines or roots in it, such as sin² over 1 + cos.
pub(super) fn quotient_by_relations(dividend: &Poly, divisor: &Poly) -> Option<Poly> {
    if divisor.len() == 1 || dividend.as_constant().is_some() || !may_divide(dividend, divisor) {
        return None;
    }
    let Conjugation { conjugate, norm } = conjugation(divisor)?;
    reduced(dividend * &conjugate).over(&norm)
}

/// The inverse of a number such as 1 + √2, as a polynomial.
pub(super) fn numeric_inverse(poly: &Poly) -> Option<Poly> {
    let is_surd = |var: Var| matches!(&*var.atom(), Atom::Root(radicand, _) if radicand.as_constant().is_some());
    let Conjugation { conjugate, norm } = poly.powers().all(|(var, _)| is_surd(var)).then(|| conjugation(poly))??;
    Some(conjugate.scaled(&norm.as_constant()?.inv()))
}
