//! From a form to an expression: the order of terms and factors, and where the signs go.

use super::parts::{Bracketing, Class, Factor, Letter, NameOrder, Numerals, OrderInClass, SortKey, SumId, Sums, Term};
use crate::algebra::Assumptions;
use crate::expr::{Expr, Kind};

/// A longer sum is not asked whether the assumptions fix its sign.
const LARGEST_SIGNED: usize = 3;

/// Terms are written in this order: the slow before the fast, the plain before the involved.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Precedence {
    /// Minus one for each acceleration, which leads an equation of motion.
    accelerations: i32,
    speed_degree: i32,
    /// Whether it has a function, or a bracket of speeds.
    is_involved: bool,
    speeds: Vec<NameOrder>,
    varying: Vec<(Class, OrderInClass)>,
    degree: i32,
    keys: Vec<SortKey>,
}

impl Precedence {
    fn add_letter(&mut self, letter: &Letter, exponent: i32) {
        match letter.key.class {
            Class::Acceleration => self.accelerations -= 1,
            Class::Speed => {
                self.speed_degree += exponent;
                self.speeds.push(letter.key.within.name_order);
            }
            class if letter.varies => self.varying.push((class, letter.key.within)),
            _ => {}
        }
        self.is_involved |= letter.key.class > Class::Bracket;
        self.degree += exponent.abs();
        self.keys.push(letter.key.clone());
    }

    fn add(&mut self, other: &Self, exponent: i32) {
        self.accelerations += other.accelerations;
        self.speed_degree += other.speed_degree * exponent;
        self.is_involved |= other.is_involved || !other.speeds.is_empty();
        self.speeds.extend(&other.speeds);
        self.varying.extend(&other.varying);
        self.degree += other.degree;
        self.keys.extend(other.keys.iter().cloned());
    }
}

/// A factor as it will be written.
struct WrittenFactor {
    class: Class,
    key: Option<SortKey>,
    expr: Expr,
    exponent: i32,
    /// The negative of a bracket, where that reads as well.
    turned: Option<Expr>,
}

/// A term without its sign.
struct WrittenTerm {
    expr: Expr,
    negative: bool,
    /// Its negative, with a bracket turned round in place of a sign.
    turned: Option<Expr>,
    precedence: Precedence,
    /// The last class among its factors.
    class: Class,
}

/// The sum of the terms or its negative, with a positive term first if there is one.
fn joined(written: &[WrittenTerm], negate: bool) -> Expr {
    let term = |own: &WrittenTerm| match (own.negative != negate, &own.turned) {
        (false, _) => (own.expr.clone(), false),
        (true, Some(turned)) => (turned.clone(), false),
        (true, None) => (negated(&own.expr), true),
    };
    let mut terms: Vec<_> = written.iter().map(term).collect();
    let first = terms.iter().position(|(_, negative)| !negative).unwrap_or(0);
    let kind = |own: &WrittenTerm| (own.precedence.speed_degree, own.precedence.varying.is_empty());
    if kind(&written[first]) == kind(&written[0]) {
        terms[..=first].rotate_right(1);
    } else if first > 0 {
        terms.sort_by_key(|(_, negative)| *negative);
    }
    Expr::sum(terms.into_iter().map(|(expr, _)| expr))
}

fn negated(expr: &Expr) -> Expr {
    match expr.kind() {
        Kind::Sum(_) => Expr::new(Kind::Product(vec![Expr::number(-1), expr.clone()])),
        _ => -expr.clone(),
    }
}

pub struct Typesetter<'a> {
    pub sums: &'a Sums,
    pub assumed: &'a Assumptions,
    pub numerals: Numerals,
    /// In an energy.
    pub speeds_lead: bool,
}

impl Typesetter<'_> {
    /// It or its negative, whichever reads better.
    pub fn write_either_way(&self, form: &Bracketing) -> Expr {
        let written = self.terms(form);
        joined(&written, prefers_negative(&written))
    }

    pub fn write(&self, form: &Bracketing) -> Expr {
        joined(&self.terms(form), false)
    }

    /// Whether its negative is the more natural to write.
    pub fn reads_negative(&self, form: &Bracketing) -> bool {
        prefers_negative(&self.terms(form))
    }

    /// A sum that will stand in brackets, with its sign outside if all its terms have one.
    pub fn write_as_factor(&self, form: &Bracketing) -> Expr {
        let written = self.terms(form);
        if written.iter().all(|own| own.negative) { negated(&joined(&written, true)) } else { joined(&written, false) }
    }

    fn terms(&self, form: &Bracketing) -> Vec<WrittenTerm> {
        let mut written: Vec<_> = form.terms.iter().map(|(term, negative)| self.term(term, *negative)).collect();
        written.sort_by(|a, b| a.precedence.cmp(&b.precedence));
        written
    }

    fn term(&self, term: &Term, mut negative: bool) -> WrittenTerm {
        let (mut factors, mut precedence) = (Vec::new(), Precedence::default());
        for (factor, exponent) in &term.factors {
            factors.push(match factor {
                Factor::Letter(letter) => {
                    precedence.add_letter(letter, *exponent);
                    let (class, key) = (letter.key.class, Some(letter.key.clone()));
                    WrittenFactor { class, key, expr: letter.expr.clone(), exponent: *exponent, turned: None }
                }
                Factor::Bracket(sum, form) => {
                    let written = self.terms(form);
                    precedence.add(&written[0].precedence, *exponent);
                    let (factor, is_turned) = self.bracket(*sum, &written, *exponent);
                    negative ^= is_turned && exponent % 2 != 0;
                    factor
                }
            });
        }
        if self.speeds_lead {
            precedence.speed_degree = -precedence.speed_degree.abs();
        }
        precedence.speeds.sort();
        precedence.varying.sort();
        precedence.keys.sort();
        factors.sort_by_cached_key(|factor| {
            let size = if factor.key.is_none() { factor.expr.symbols() } else { 0 };
            (factor.class, size, factor.key.clone(), factor.expr.clone())
        });
        let class = factors.iter().map(|factor| factor.class).max().unwrap_or(Class::Number);
        let expr = self.fraction(term, &factors);
        let turnable = factors.iter_mut().rfind(|factor| factor.turned.is_some());
        let is_turned = turnable.and_then(|factor| factor.turned.take().map(|turned| factor.expr = turned)).is_some();
        WrittenTerm { expr, negative, turned: is_turned.then(|| self.fraction(term, &factors)), precedence, class }
    }

    /// The bracket the way round that reads best, and whether that is its negative.
    fn bracket(&self, sum: SumId, written: &[WrittenTerm], exponent: i32) -> (WrittenFactor, bool) {
        let is_mixed = written.iter().any(|own| own.negative != written[0].negative)
            || written.iter().all(|own| own.turned.is_some());
        let poly = self.sums.poly(sum);
        let is_small = poly.len() <= LARGEST_SIGNED && !poly.powers().any(|(var, _)| var.is_intermediate());
        let assumed = || (is_mixed && is_small).then(|| poly.definite(self.assumed))?.map(|sign| sign.unit() < 0);
        let sign = self.sums[sum].is_negative.or_else(assumed);
        // A denominator is written 4 − 3 sin² θ − …, however many minus signs that takes.
        let number = written.iter().find(|own| exponent < 0 && own.expr.as_number().is_some());
        let is_turned = sign.or(number.map(|own| own.negative)).unwrap_or_else(|| prefers_negative(written));
        let class = match written.iter().map(|own| own.class).max().unwrap_or(Class::Number) {
            _ if written.iter().all(is_massive) => Class::MassSum,
            class if class <= Class::MassSum => Class::MassSum,
            class if class <= Class::ParameterSum => Class::ParameterSum,
            _ => Class::Bracket,
        };
        let turns = is_mixed && sign.is_none() && exponent > 0 && exponent % 2 == 1;
        let turned = turns.then(|| joined(written, !is_turned));
        (WrittenFactor { class, key: None, expr: joined(written, is_turned), exponent, turned }, is_turned)
    }

    fn fraction(&self, term: &Term, factors: &[WrittenFactor]) -> Expr {
        let (top, bottom) = self.numerals.parts(&term.number);
        let side = |sign: i32| {
            let own = factors.iter().filter(move |factor| factor.exponent.signum() == sign);
            own.map(|factor| factor.expr.clone().pow(Expr::number(factor.exponent.abs()))).collect::<Vec<_>>()
        };
        let (above, below) = (side(1), side(-1));
        let is_constant = |factor: &&WrittenFactor| factor.key.is_some() && factor.class <= Class::Parameter;
        if term.leads_with_fraction(self.numerals) || factors.is_empty() && self.numerals == Numerals::Fractions {
            return Expr::product([Expr::number(term.number.to_multi_prec())].into_iter().chain(above));
        }
        // (g/l) sin θ
        if let ([first, trigs @ ..], [divisor]) = (&above[..], &below[..])
            && term.number.is_one()
            && factors.iter().filter(is_constant).filter(|factor| factor.exponent.abs() == 1).count() == 2
            && factors.iter().filter(|factor| factor.class == Class::Trig && factor.exponent > 0).count() == trigs.len()
            && !trigs.is_empty()
        {
            return Expr::product([first.clone() / divisor.clone()].into_iter().chain(trigs.iter().cloned()));
        }
        Expr::product([top].into_iter().chain(above)) / Expr::product([bottom].into_iter().chain(below))
    }
}

/// A constant term with a mass or a moment of inertia in it, as in I + m R².
fn is_massive(own: &WrittenTerm) -> bool {
    let has_mass = |key: &SortKey| matches!(key.class, Class::Mass | Class::Inertia);
    own.class <= Class::ParameterSum && own.precedence.keys.iter().any(has_mass)
}

/// Whether the negative has fewer minus signs or, with as many, starts with its natural first term.
fn prefers_negative(written: &[WrittenTerm]) -> bool {
    // A displacement is x − l.
    if let [rest, moving] = written
        && rest.class <= Class::Parameter
        && moving.class == Class::Coordinate
        && rest.negative != moving.negative
        && moving.precedence.degree == 1
        && rest.precedence.degree == 1
    {
        return moving.negative;
    }
    let fixed: Vec<_> = written.iter().filter(|own| own.turned.is_none()).collect();
    let negative = fixed.iter().filter(|own| own.negative).count();
    if 2 * negative == fixed.len() {
        fixed.first().unwrap_or(&&written[0]).negative
    } else {
        2 * negative > fixed.len()
    }
}

pub fn terms_of(expr: &Expr) -> Vec<Expr> {
    match expr.kind() {
        Kind::Sum(terms) => terms.clone(),
        _ => vec![expr.clone()],
    }
}
