//! What is known to be positive.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::interval::{End, Interval};
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::sample::{Enclosure, Point};
use crate::algebra::value::{Atom, Value, reduced};
use crate::expr::Expr;

/// How many assumptions may be combined to show one sign.
const DEPTH: u32 = 2;
/// Each sine or cosine doubles the corners that are looked at.
const MOST_SINES: usize = 3;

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

    pub fn of(expr: &Expr, assumed: &Assumptions) -> Option<Self> {
        let range = assumed.range(expr);
        match (range.low.at.sign(), range.high.at.sign()) {
            (Ordering::Equal | Ordering::Greater, _) => Some(Self::new(false, range.is_positive())),
            (_, Ordering::Equal | Ordering::Less) => Some(Self::new(true, range.negated().is_positive())),
            _ => None,
        }
    }
}

/// What is assumed of the symbols, and the signs that have followed from it. Cheap to clone.
#[derive(Clone, Default)]
pub struct Assumptions(Rc<Inequalities>);

#[derive(Clone, Default)]
struct Inequalities {
    /// Of single atoms, by their plain expressions.
    ranges: FxHashMap<Expr, Interval>,
    /// Other polynomials that are not negative, with whether they are positive.
    facts: Vec<(Poly, bool)>,
    signs: RefCell<FxHashMap<Poly, Option<Definite>>>,
}

impl Assumptions {
    /// From now on this is positive, or not negative where it is not strict.
    pub fn assume(&mut self, value: &Value, strict: bool) {
        let (content, factors) = value.numerator().factors_by_relations();
        let mut fact = Poly::constant(if content.is_negative() { -1 } else { 1 });
        for (factor, power) in factors.iter().chain(value.denominator()) {
            fact = match factor.definite(self) {
                Some(sign) if sign.is_strict() => fact.scaled(&Ratio::from(sign.unit()).pow((*power).into())),
                _ => &fact * &factor.pow(*power),
            };
        }
        let fact = reduced(fact);
        let range = single_range(&fact, strict, self);
        let assumed = Rc::make_mut(&mut self.0);
        assumed.signs.get_mut().clear();
        if fact.len() > 1 || range.is_none() {
            assumed.facts.push((fact, strict));
        }
        if let Some((atom, range)) = range {
            let known = assumed.ranges.entry(atom).or_insert(Interval::ANY);
            *known = known.clone().meet(range);
        }
    }

    pub(in crate::algebra) fn range(&self, expr: &Expr) -> Interval {
        Interval::of(expr, &self.0.ranges)
    }
}

/// The range that a fact such as π − θ > 0 gives to its one atom.
fn single_range(fact: &Poly, strict: bool, assumed: &Assumptions) -> Option<(Expr, Interval)> {
    let mut varying = fact.vars().into_iter().filter(|&var| !is_number(&var.into()));
    let (Some(var), None) = (varying.next(), varying.next()) else { return None };
    let [constant, slope] = &fact.coefficients(var)[..] else { return None };
    let root = assumed.range(&Value::from(-constant).over(&slope.clone().into()).ok()?.plain());
    let end = |end: End| End { reached: end.reached && !strict, ..end };
    let range = match slope.definite(assumed)? {
        Definite::Positive => Interval { low: end(root.low), ..Interval::ANY },
        Definite::Negative => Interval { high: end(root.high), ..Interval::ANY },
        _ => return None,
    };
    Some((var.plain(), range))
}

/// Whether it is one real number, such as √2 − sin 1.
fn is_number(value: &Value) -> bool {
    let is_open = |var: &Var| matches!(*var.atom(), Atom::Unspecified { .. });
    !value.any_var(Var::varies) && value.symbols().is_empty() && !value.atoms().iter().any(is_open)
}

/// The sign of a number whose terms cancel beyond the precision of ranges.
fn of_number(poly: &Poly) -> Option<Definite> {
    let number = Some(Value::from(poly.clone())).filter(is_number)?;
    Point::default().sign(&number).filter(|sign| sign.is_ne()).map(|sign| Definite::new(sign.is_lt(), true))
}

/// Of a difference of two positive symbols, where an assumption compares their squares.
fn by_squares(poly: &Poly, assumed: &Assumptions) -> Option<Definite> {
    let [first, second] = poly.terms() else { return None };
    let [a, b] = [first, second].map(|(monomial, factor)| Poly::term(monomial.clone(), factor.abs()));
    let is_compared = assumed.0.facts.iter().any(|(fact, _)| poly.vars().iter().all(|var| fact.degree(*var) == 2));
    if !is_compared
        || first.1.is_negative() == second.1.is_negative()
        || [&a, &b].iter().any(|own| not_negative(own, 0, assumed).is_none())
    {
        return None;
    }
    let excess = reduced(&a.pow(2) - &b.pow(2));
    let holds = |is_less: bool| {
        not_negative(&if is_less { -&excess } else { excess.clone() }, DEPTH, assumed)
            .map(|strict| Definite::new(is_less != first.1.is_negative(), strict))
    };
    holds(false).or_else(|| holds(true))
}

/// Whether it is positive, if it is known not to be negative.
fn not_negative(poly: &Poly, depth: u32, assumed: &Assumptions) -> Option<bool> {
    let shown = poly.spellings().into_iter().filter_map(|spelling| Definite::of(&spelling.plain(), assumed));
    if let Some(strict) = shown.filter(|sign| sign.unit() > 0).map(Definite::is_strict).max() {
        return Some(strict);
    }
    if depth == 0 || poly.len() > 12 {
        return None;
    }
    // Take away a positive multiple of a fact, chosen to cancel a term.
    let facts = &assumed.0.facts;
    let pairs = poly.terms().iter().flat_map(|term| facts.iter().map(move |fact| (term, fact)));
    let shown = pairs.flat_map(|((monomial, coefficient), (fact, strict))| {
        fact.terms().iter().filter_map(move |(own, factor)| {
            let multiple = Poly::term(monomial.over(own)?, coefficient / factor);
            let is_positive = not_negative(&multiple, 0, assumed)?;
            Some(not_negative(&reduced(poly - &(&multiple * fact)), depth - 1, assumed)? || is_positive && *strict)
        })
    });
    shown.max()
}

/// A polynomial that is linear in a sine, a cosine or a squared sine lies between its values at
/// that one's two ends: so a² sin² + b² cos² is positive, and l − r sin is where l > r.
fn between_extremes(poly: &Poly, assumed: &Assumptions) -> Option<Definite> {
    let is_bounded = |var: &Var| matches!(&*var.atom(), Atom::Trig(trig, _) if trig.is_circular());
    let ends = |var: Var| match &poly.coefficients(var)[..] {
        [constant, slope] => Some([constant - slope, constant + slope]),
        [constant, odd, square] if odd.is_zero() => Some([constant.clone(), constant + square]),
        _ => None,
    };
    let bounded: Vec<_> = poly.vars().into_iter().filter(is_bounded).collect();
    let [first, last] = bounded.iter().rev().filter(|_| bounded.len() <= MOST_SINES).find_map(|var| ends(*var))?;
    let (first, last) = (first.definite(assumed)?, last.definite(assumed)?);
    (first.unit() == last.unit()).then(|| Definite::new(first.unit() < 0, first.is_strict() && last.is_strict()))
}

impl Poly {
    /// Its sign, where the assumptions settle that. It must be reduced.
    pub fn definite(&self, assumed: &Assumptions) -> Option<Definite> {
        if let Some(known) = assumed.0.signs.borrow().get(self).copied() {
            return known;
        }
        let either = || {
            let positive = not_negative(self, DEPTH, assumed).map(|strict| Definite::new(false, strict));
            positive.or_else(|| not_negative(&-self, DEPTH, assumed).map(|strict| Definite::new(true, strict)))
        };
        let by_factors = || {
            let (content, factors) = self.factors();
            let signs = factors.iter().map(|(factor, _)| (factors.len() > 1).then(|| factor.definite(assumed))?);
            let signs = signs.collect::<Option<Vec<_>>>()?;
            let units = signs.iter().zip(&factors).filter(|(sign, (_, power))| sign.unit() < 0 && power % 2 == 1);
            Some(Definite::new(
                content.is_negative() ^ (units.count() % 2 == 1),
                signs.iter().all(|sign| sign.is_strict()),
            ))
        };
        let sign = match self.len() {
            // Nothing is known of an intermediate, and writing out its chain would be costly.
            _ if self.powers().any(|(var, _)| var.is_intermediate()) => None,
            2 if self.common_monomial().is_one() && self.powers().all(|(_, power)| power % 2 == 0) => {
                by_factors().or_else(either)
            }
            0 | 200.. => None,
            _ => between_extremes(self, assumed)
                .filter(|sign| sign.is_strict())
                .or_else(either)
                .or_else(|| between_extremes(self, assumed)),
        };
        let sign = sign.or_else(|| of_number(self)).or_else(|| by_squares(self, assumed));
        assumed.0.signs.borrow_mut().insert(self.clone(), sign);
        sign
    }
}

impl Value {
    /// Its sign wherever it has a value, if the assumptions settle that.
    pub fn definite(&self, assumed: &Assumptions) -> Option<Definite> {
        if self.is_zero() || self.numerator().len() > 60 {
            return None;
        }
        let (content, factors) = self.numerator().factors_by_relations();
        let (mut negative, mut strict, mut open) = (content.is_negative(), true, BTreeSet::new());
        let above = factors.iter().map(|factor| (factor, true));
        for ((factor, power), is_above) in above.chain(self.denominator().iter().map(|factor| (factor, false))) {
            let sign = factor.definite(assumed);
            strict &= !is_above || sign.is_some_and(Definite::is_strict);
            match sign {
                _ if power % 2 == 0 => {}
                Some(sign) => negative ^= sign.unit() < 0,
                // A factor and its own sign make an absolute value.
                None => {
                    let argument = match factor.as_var().map(Var::atom).as_deref() {
                        Some(Atom::Sign(argument)) => argument.clone(),
                        _ => factor.clone(),
                    };
                    if !open.remove(&argument) {
                        open.insert(argument);
                    }
                }
            }
        }
        open.is_empty().then(|| Definite::new(negative, strict))
    }

    /// Holds its values over the assumed ranges.
    pub fn enclosure(&self, assumed: &Assumptions) -> Enclosure {
        let Interval { low, high } = assumed.range(&self.plain());
        Enclosure::between(low.at.enclosure().low().clone(), high.at.enclosure().high().clone())
    }
}
