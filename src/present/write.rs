//! From a form to an expression: the order of terms and factors, and where the signs go.

use super::form::{Factor, Form, Term};
use super::letter::{Letter, Place, Rank};
use super::number::Numerals;
use super::order::{Class, Seniority};
use super::product::{Product, SumId};
use super::search::Search;
use crate::algebra::Value;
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
    speeds: Vec<Seniority>,
    varying: Vec<(Class, Rank)>,
    degree: i32,
    places: Vec<Place>,
}

impl Precedence {
    fn add_letter(&mut self, letter: &Letter, exponent: i32) {
        match letter.place.class {
            Class::Acceleration => self.accelerations -= 1,
            Class::Speed => {
                self.speed_degree += exponent;
                self.speeds.push(letter.place.within.seniority);
            }
            class if letter.varies => self.varying.push((class, letter.place.within)),
            _ => {}
        }
        self.is_involved |= letter.place.class > Class::Bracket;
        self.degree += exponent.abs();
        self.places.push(letter.place.clone());
    }

    fn add(&mut self, other: &Self, exponent: i32) {
        self.accelerations += other.accelerations;
        self.speed_degree += other.speed_degree * exponent;
        self.is_involved |= other.is_involved || !other.speeds.is_empty();
        self.speeds.extend(&other.speeds);
        self.varying.extend(&other.varying);
        self.degree += other.degree;
        self.places.extend(other.places.iter().cloned());
    }
}

/// A factor as it will be written.
struct Piece {
    class: Class,
    place: Option<Place>,
    expr: Expr,
    exponent: i32,
    /// The negative of a bracket, where that reads as well.
    turned: Option<Expr>,
}

/// A term without its sign.
struct Line {
    expr: Expr,
    negative: bool,
    /// Its negative, with a bracket turned round in place of a sign.
    turned: Option<Expr>,
    precedence: Precedence,
    /// The last class among its factors.
    class: Class,
}

/// The sum of the lines or its negative, with a positive term first if there is one.
fn joined(lines: &[Line], negate: bool) -> Expr {
    let term = |line: &Line| match (line.negative != negate, &line.turned) {
        (false, _) => (line.expr.clone(), false),
        (true, Some(turned)) => (turned.clone(), false),
        (true, None) => (negated(&line.expr), true),
    };
    let mut terms: Vec<_> = lines.iter().map(term).collect();
    let first = terms.iter().position(|(_, negative)| !negative).unwrap_or(0);
    let kind = |line: &Line| (line.precedence.speed_degree, line.precedence.varying.is_empty());
    if kind(&lines[first]) == kind(&lines[0]) {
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

impl Search {
    pub fn expr(&mut self, value: &Value) -> Expr {
        let product = self.product_of_value(value);
        self.written(&product)
    }

    pub fn written(&mut self, product: &Product) -> Expr {
        let best = self.best(product);
        self.write(&best.open)
    }

    /// It or its negative, whichever reads better.
    pub fn written_either_way(&mut self, product: &Product) -> Expr {
        let best = self.best(product);
        let lines = self.lines(&best.open);
        joined(&lines, prefers_negative(&lines))
    }

    pub fn write(&mut self, form: &Form) -> Expr {
        joined(&self.lines(form), false)
    }

    /// Whether its negative is the more natural to write.
    pub fn reads_negative(&mut self, form: &Form) -> bool {
        prefers_negative(&self.lines(form))
    }

    /// A sum that will stand in brackets, with its sign outside if all its terms have one.
    pub fn write_as_factor(&mut self, form: &Form) -> Expr {
        let lines = self.lines(form);
        if lines.iter().all(|line| line.negative) { negated(&joined(&lines, true)) } else { joined(&lines, false) }
    }

    fn lines(&mut self, form: &Form) -> Vec<Line> {
        let mut lines: Vec<_> = form.terms.iter().map(|(term, negative)| self.line(term, *negative)).collect();
        lines.sort_by(|a, b| a.precedence.cmp(&b.precedence));
        lines
    }

    fn line(&mut self, term: &Term, mut negative: bool) -> Line {
        let (mut pieces, mut precedence) = (Vec::new(), Precedence::default());
        for (factor, exponent) in &term.factors {
            pieces.push(match factor {
                Factor::Letter(letter) => {
                    precedence.add_letter(letter, *exponent);
                    let (class, place) = (letter.place.class, Some(letter.place.clone()));
                    Piece { class, place, expr: letter.expr.clone(), exponent: *exponent, turned: None }
                }
                Factor::Bracket(sum, form) => {
                    let lines = self.lines(form);
                    precedence.add(&lines[0].precedence, *exponent);
                    let (piece, is_turned) = self.bracket(*sum, &lines, *exponent);
                    negative ^= is_turned && exponent % 2 != 0;
                    piece
                }
            });
        }
        if self.speeds_lead {
            precedence.speed_degree = -precedence.speed_degree.abs();
        }
        precedence.speeds.sort();
        precedence.varying.sort();
        precedence.places.sort();
        pieces.sort_by_cached_key(|piece| {
            let size = if piece.place.is_none() { piece.expr.symbols() } else { 0 };
            (piece.class, size, piece.place.clone(), piece.expr.clone())
        });
        let class = pieces.iter().map(|piece| piece.class).max().unwrap_or(Class::Number);
        let expr = self.fraction(term, &pieces);
        let turnable = pieces.iter_mut().rfind(|piece| piece.turned.is_some());
        let is_turned = turnable.and_then(|piece| piece.turned.take().map(|turned| piece.expr = turned)).is_some();
        Line { expr, negative, turned: is_turned.then(|| self.fraction(term, &pieces)), precedence, class }
    }

    /// The bracket the way round that reads best, and whether that is its negative.
    fn bracket(&mut self, sum: SumId, lines: &[Line], exponent: i32) -> (Piece, bool) {
        let is_mixed = lines.iter().any(|line| line.negative != lines[0].negative)
            || lines.iter().all(|line| line.turned.is_some());
        let poly = self.poly(sum);
        let is_small = poly.len() <= LARGEST_SIGNED && !poly.powers().any(|(var, _)| var.is_held());
        let assumed = || (is_mixed && is_small).then(|| poly.definite())?.map(|sign| sign.unit() < 0);
        let sign = self.sums[sum.0].is_negative.or_else(assumed);
        // A denominator is written 4 − 3 sin² θ − …, however many minus signs that takes.
        let number = lines.iter().find(|line| exponent < 0 && line.expr.as_number().is_some());
        let is_turned = sign.or(number.map(|line| line.negative)).unwrap_or_else(|| prefers_negative(lines));
        let class = match lines.iter().map(|line| line.class).max().unwrap_or(Class::Number) {
            _ if lines.iter().all(is_massive) => Class::MassSum,
            class if class <= Class::MassSum => Class::MassSum,
            class if class <= Class::ParameterSum => Class::ParameterSum,
            _ => Class::Bracket,
        };
        let turns = is_mixed && sign.is_none() && exponent > 0 && exponent % 2 == 1;
        let turned = turns.then(|| joined(lines, !is_turned));
        (Piece { class, place: None, expr: joined(lines, is_turned), exponent, turned }, is_turned)
    }

    fn fraction(&self, term: &Term, pieces: &[Piece]) -> Expr {
        let (top, bottom) = self.numerals.parts(&term.number);
        let side = |sign: i32| {
            let own = pieces.iter().filter(move |piece| piece.exponent.signum() == sign);
            own.map(|piece| piece.expr.clone().pow(Expr::number(piece.exponent.abs()))).collect::<Vec<_>>()
        };
        let (above, below) = (side(1), side(-1));
        let is_constant = |piece: &&Piece| piece.place.is_some() && piece.class <= Class::Parameter;
        if term.leads_with_fraction(self.numerals) || pieces.is_empty() && self.numerals == Numerals::Fractions {
            return Expr::product([Expr::number(term.number.clone().to_multi_prec())].into_iter().chain(above));
        }
        // (g/l) sin θ
        if let ([first, waves @ ..], [divisor]) = (&above[..], &below[..])
            && term.number.is_one()
            && pieces.iter().filter(is_constant).filter(|piece| piece.exponent.abs() == 1).count() == 2
            && pieces.iter().filter(|piece| piece.class == Class::Wave && piece.exponent > 0).count() == waves.len()
            && !waves.is_empty()
        {
            return Expr::product([first.clone() / divisor.clone()].into_iter().chain(waves.iter().cloned()));
        }
        Expr::product([top].into_iter().chain(above)) / Expr::product([bottom].into_iter().chain(below))
    }
}

/// A constant term with a mass or a moment of inertia in it, as in I + m R².
fn is_massive(line: &Line) -> bool {
    let has_mass = |place: &Place| matches!(place.class, Class::Mass | Class::Inertia);
    line.class <= Class::ParameterSum && line.precedence.places.iter().any(has_mass)
}

/// Whether the negative has fewer minus signs or, with as many, starts with its natural first term.
fn prefers_negative(lines: &[Line]) -> bool {
    // A displacement is x − l.
    if let [rest, moving] = lines
        && rest.class <= Class::Parameter
        && moving.class == Class::Coordinate
        && rest.negative != moving.negative
        && moving.precedence.degree == 1
        && rest.precedence.degree == 1
    {
        return moving.negative;
    }
    let fixed: Vec<_> = lines.iter().filter(|line| line.turned.is_none()).collect();
    let negative = fixed.iter().filter(|line| line.negative).count();
    if 2 * negative == fixed.len() { fixed.first().unwrap_or(&&lines[0]).negative } else { 2 * negative > fixed.len() }
}
