//! What is known to be positive.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::interval::{End, Interval};
use super::{Atom, Point, Poly, Ratio, Value, Var};
use crate::expr::Expr;

/// How many assumptions may be combined to show one sign.
const DEPTH: u32 = 2;
/// Each sine or cosine doubles the corners that are looked at.
const MOST_WAVES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definite {
    Positive,
    NotNegative,
    NotPositive,
    Negative,
}

impl Definite {
    fn new(negative: bool, strict: bool) -> Self {
        match (negative, strict) {
            (false, true) => Self::Positive,
            (false, false) => Self::NotNegative,
            (true, false) => Self::NotPositive,
            (true, true) => Self::Negative,
        }
    }

    /// 1 or −1.
    pub fn unit(self) -> i64 {
        if matches!(self, Self::Positive | Self::NotNegative) { 1 } else { -1 }
    }

    pub fn is_strict(self) -> bool {
        matches!(self, Self::Positive | Self::Negative)
    }

    /// The sign that shows from the way an expression is written, as in m₁ + m₂ sin²(θ₁ − θ₂).
    pub fn of(expr: &Expr) -> Option<Self> {
        let Interval { low, high } = Interval::of(expr);
        match (low.at >= 0.0, high.at <= 0.0) {
            (true, _) => Some(Self::new(false, low.at > 0.0 || !low.reached)),
            (_, true) => Some(Self::new(true, high.at < 0.0 || !high.reached)),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Assumptions {
    /// Of single atoms, by their plain expressions.
    ranges: FxHashMap<Expr, Interval>,
    /// Other polynomials that are not negative, with whether they are positive.
    facts: Vec<(Poly, bool)>,
    signs: FxHashMap<Poly, Option<Definite>>,
}

thread_local! {
    static ASSUMED: RefCell<Assumptions> = RefCell::default();
}

pub(super) fn forget() {
    ASSUMED.take();
}

pub(super) fn assumed_range(expr: &Expr) -> Option<Interval> {
    ASSUMED.with_borrow(|assumed| assumed.ranges.get(expr).copied())
}

/// From now on this is positive, or not negative where it is not strict.
pub fn assume(value: &Value, strict: bool) {
    let (content, factors) = value.numerator().factors_by_relations();
    let mut fact = Poly::constant(if content.is_negative() { -1 } else { 1 });
    for (factor, power) in factors.iter().chain(value.denominator()) {
        fact = match factor.definite() {
            Some(sign) if sign.is_strict() => fact.scaled(&Ratio::from(sign.unit()).pow((*power).into())),
            _ => &fact * &factor.pow(*power),
        };
    }
    let fact = super::value::reduced(fact);
    let range = single_range(&fact, strict);
    ASSUMED.with_borrow_mut(|assumed| {
        assumed.signs.clear();
        if fact.len() > 1 || range.is_none() {
            assumed.facts.push((fact, strict));
        }
        if let Some((atom, range)) = range {
            let known = assumed.ranges.entry(atom).or_insert(Interval::ANY);
            *known = known.meet(range);
        }
    });
}

/// The range that a fact such as π − θ > 0 gives to its one atom.
fn single_range(fact: &Poly, strict: bool) -> Option<(Expr, Interval)> {
    let mut varying = fact.vars().into_iter().filter(|&var| !Value::from(var).leaves().is_empty());
    let (Some(var), None) = (varying.next(), varying.next()) else { return None };
    let [constant, slope] = &fact.coefficients(var)[..] else { return None };
    let number = |poly: &Poly| Point::default().value(&poly.clone().into());
    let end = End { at: -number(constant) / number(slope), reached: !strict };
    let range = if number(slope) > 0.0 {
        Interval { low: end, ..Interval::ANY }
    } else {
        Interval { high: end, ..Interval::ANY }
    };
    Some((var.plain(), range))
}

/// Whether it is positive, if it is known not to be negative.
fn not_negative(poly: &Poly, depth: u32) -> Option<bool> {
    let shown = poly.spellings().into_iter().filter_map(|spelling| Definite::of(&spelling.plain()));
    if let Some(strict) = shown.filter(|sign| sign.unit() > 0).map(Definite::is_strict).max() {
        return Some(strict);
    }
    if depth == 0 || poly.len() > 12 {
        return None;
    }
    // Take away a positive multiple of a fact, chosen to cancel a term.
    let facts = ASSUMED.with_borrow(|assumed| assumed.facts.clone());
    let pairs = poly.terms().iter().flat_map(|term| facts.iter().map(move |fact| (term, fact)));
    let shown = pairs.flat_map(|((monomial, coefficient), (fact, strict))| {
        fact.terms().iter().filter_map(move |(own, factor)| {
            let multiple = Poly::term(monomial.over(own)?, coefficient / factor);
            let is_positive = not_negative(&multiple, 0)?;
            Some(not_negative(&super::value::reduced(poly - &(&multiple * fact)), depth - 1)? || is_positive && *strict)
        })
    });
    shown.max()
}

/// A polynomial that is linear in a sine, a cosine or a squared sine lies between its values at
/// that one's two ends: so a² sin² + b² cos² is positive, and l − r sin is where l > r.
fn between_extremes(poly: &Poly) -> Option<Definite> {
    let is_bounded = |var: &Var| matches!(&*var.atom(), Atom::Wave(wave, _) if wave.is_circular());
    let ends = |var: Var| match &poly.coefficients(var)[..] {
        [constant, slope] => Some([constant - slope, constant + slope]),
        [constant, odd, square] if odd.is_zero() => Some([constant.clone(), constant + square]),
        _ => None,
    };
    let bounded: Vec<_> = poly.vars().into_iter().filter(is_bounded).collect();
    let [first, last] = bounded.iter().rev().filter(|_| bounded.len() <= MOST_WAVES).find_map(|var| ends(*var))?;
    let (first, last) = (first.definite()?, last.definite()?);
    (first.unit() == last.unit()).then(|| Definite::new(first.unit() < 0, first.is_strict() && last.is_strict()))
}

impl Poly {
    /// Its sign, where the assumptions settle that. It must be reduced.
    pub fn definite(&self) -> Option<Definite> {
        if let Some(known) = ASSUMED.with_borrow(|assumed| assumed.signs.get(self).copied()) {
            return known;
        }
        let either = || {
            let positive = not_negative(self, DEPTH).map(|strict| Definite::new(false, strict));
            positive.or_else(|| not_negative(&-self, DEPTH).map(|strict| Definite::new(true, strict)))
        };
        let by_factors = || {
            let (content, factors) = self.factors();
            let signs = factors.iter().map(|(factor, _)| (factors.len() > 1).then(|| factor.definite())?);
            let signs = signs.collect::<Option<Vec<_>>>()?;
            let units = signs.iter().zip(&factors).filter(|(sign, (_, power))| sign.unit() < 0 && power % 2 == 1);
            Some(Definite::new(
                content.is_negative() ^ (units.count() % 2 == 1),
                signs.iter().all(|sign| sign.is_strict()),
            ))
        };
        let sign = match self.len() {
            // Nothing is known of an intermediate, and writing out its chain would be costly.
            _ if self.powers().any(|(var, _)| var.is_held()) => None,
            2 if self.common_monomial().is_one() && self.powers().all(|(_, power)| power % 2 == 0) => {
                by_factors().or_else(either)
            }
            0 | 200.. => None,
            _ => between_extremes(self)
                .filter(|sign| sign.is_strict())
                .or_else(either)
                .or_else(|| between_extremes(self)),
        };
        ASSUMED.with_borrow_mut(|assumed| assumed.signs.insert(self.clone(), sign));
        sign
    }
}

impl Value {
    /// Its sign wherever it has a value, if the assumptions settle that.
    pub fn definite(&self) -> Option<Definite> {
        if self.is_zero() || self.numerator().len() > 60 {
            return None;
        }
        let (content, factors) = self.numerator().factors_by_relations();
        let (mut negative, mut strict) = (content.is_negative(), true);
        let above = factors.iter().map(|factor| (factor, true));
        for ((factor, power), is_above) in above.chain(self.denominator().iter().map(|factor| (factor, false))) {
            let sign = factor.definite();
            strict &= !is_above || sign.is_some_and(Definite::is_strict);
            if power % 2 == 1 {
                negative ^= sign?.unit() < 0;
            }
        }
        Some(Definite::new(negative, strict))
    }
}
