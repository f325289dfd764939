//! Moves the numbers of a form to where they read as the data did: 9.8 cos θ + 0.3 θ′, not (98 cos θ + 3 θ′) / 10.

use rug::{Integer, Rational};

use crate::expr::{Expr, Function, Kind, Numeral};
use crate::model::System;
use crate::present::parts::Numerals;

/// In symbols. The search is exponential in the depth of the brackets.
const LONGEST: usize = 64;
const MOST_SCALES: usize = 3;

/// The whole numbers of a factor that is left before a root.
const LARGEST_BEFORE_ROOT: u32 = 12;

pub struct Decimals {
    /// Those of the model.
    values: Vec<Rational>,
    /// The whole numbers that betray one of them: 49 and 5 for 9.8.
    marks: Vec<Integer>,
}

impl Decimals {
    pub fn of(system: &System) -> Self {
        let masses = system.bodies.iter().map(|body| &body.mass);
        let loads = system.loads.iter().flat_map(|load| &load.value);
        let asked = system.questions.iter().map(|own| &own.value);
        let (mut values, mut marks) = (Vec::new(), Vec::new());
        for node in Expr::nodes_of(system.shown().chain(masses).chain(loads).chain(&system.gravity).chain(asked)) {
            if let Kind::Number(value, Numeral::Decimal) = node.kind().clone()
                && !value.is_integer()
            {
                let odd = value.numer().clone().abs().remove_factor(&2.into()).0;
                marks.extend([odd, value.denom().clone().gcd(&5.into())].into_iter().filter(|own| *own > 3));
                values.push(value.abs());
            }
        }
        Self { values, marks }
    }

    /// Each term that shows one of them is rewritten.
    pub fn restored(&self, form: &Expr) -> Expr {
        let is_marked = |kind: &Kind| matches!(kind, Kind::Number(own, _) if *own != 0 && self.marks.iter().any(|mark| own.numer().is_divisible(mark) || own.denom().is_divisible(mark)));
        match form.kind() {
            _ if self.marks.is_empty() || form.symbols() > LONGEST || !form.contains(is_marked) => form.clone(),
            Kind::Sum(_) | Kind::Vector(_) => form.map_children(|own| self.restored(own)),
            _ if let Some(own) = self.under_root(form) => own,
            _ => {
                let is_decimal = |kind: &Kind| matches!(kind, Kind::Number(_, Numeral::Decimal));
                Some(scaled(form, &1.into()))
                    .filter(|own| own.contains(is_decimal) && own.symbols() <= form.symbols())
                    .unwrap_or(form.clone())
            }
        }
    }

    /// 2 π √(l/9.8), if a product has one root and its numbers come to that.
    fn under_root(&self, form: &Expr) -> Option<Expr> {
        let (mut number, mut factors) = (Rational::from(1), Vec::new());
        factors_of(form, 1, &mut number, &mut factors);
        let is_root = |own: &(Expr, i32)| matches!(own.0.kind(), Kind::Call(Function::Sqrt, _));
        let (roots, mut others): (Vec<_>, Vec<_>) = factors.into_iter().partition(is_root);
        let [(root, side)] = &roots[..] else { return None };
        let (mut square, mut inner) = (number.clone().square(), Vec::new());
        factors_of(root.children()[0], *side, &mut square, &mut inner);
        let outside = |decimal: Rational| {
            let rest = square.clone() / &decimal;
            let whole = |own: &Integer| {
                Some(own.clone().sqrt()).filter(|root| own.is_perfect_square() && *root <= LARGEST_BEFORE_ROOT)
            };
            Some(Rational::from((whole(rest.numer())?, whole(rest.denom())?)))
        };
        let both_ways = self.values.iter().flat_map(|own| [(own, 1), (own, -1)]);
        let options = both_ways.filter_map(|(own, power)| Some((outside(raised(own, power))?, own, power)));
        let (before, decimal, power) =
            options.filter(|_| !inner.is_empty()).min_by_key(|own| own.0.numer().clone() * own.0.denom())?;
        inner.insert(0, (Expr::new(Kind::Number(decimal.clone(), Numeral::Decimal)), power));
        others.push((Expr::call(Function::Sqrt, written(&1.into(), &inner)), 1));
        Some(written(&(before * number.signum()), &others))
    }
}

/// A symbol counts as three digits.
fn cost(form: &Expr) -> usize {
    let digits = |node: &Expr| node.as_number().map(|own| own.to_f64().abs().to_string().len());
    3 * form.symbols() + Expr::nodes_of([form]).into_iter().filter_map(digits).sum::<usize>()
}

/// A number, and factors with their exponents.
fn factors_of(form: &Expr, exponent: i32, number: &mut Rational, all: &mut Vec<(Expr, i32)>) {
    match form.kind() {
        Kind::Number(own, _) if *own != 0 => *number *= raised(own, exponent),
        Kind::Product(factors) => factors.iter().for_each(|own| factors_of(own, exponent, number, all)),
        Kind::Quotient(above, below) => {
            factors_of(above, exponent, number, all);
            factors_of(below, -exponent, number, all);
        }
        Kind::Power(base, power) if matches!(base.kind(), Kind::Sum(_)) && (2..=4).any(|own| power.is_integer(own)) => {
            all.push((base.clone(), exponent * power.as_number().map_or(1, |own| own.to_f64() as i32)));
        }
        _ => all.push((form.clone(), exponent)),
    }
}

fn raised(number: &Rational, exponent: i32) -> Rational {
    rug::ops::Pow::pow(number.clone(), exponent)
}

fn number_of(term: &Expr) -> Rational {
    let mut number = Rational::from(1);
    factors_of(term, 1, &mut number, &mut Vec::new());
    number.abs()
}

/// The shortest way to write this multiple of it.
fn scaled(form: &Expr, by: &Rational) -> Expr {
    match form.kind() {
        Kind::Sum(terms) => {
            let flat = |term: Expr| crate::present::typesetter::terms_of(&term);
            return Expr::sum(terms.iter().flat_map(|term| flat(scaled(term, by))));
        }
        Kind::Vector(_) => return form.map_children(|own| scaled(own, by)),
        _ if form.is_integer(0) => return form.clone(),
        _ => {}
    }
    let (mut number, mut factors) = (by.clone(), Vec::new());
    factors_of(form, 1, &mut number, &mut factors);
    for (factor, exponent) in &mut factors {
        let mut scale = Rational::from(1);
        if let Kind::Sum(terms) = factor.kind() {
            let scales = [scale].into_iter().chain(terms.iter().take(MOST_SCALES).map(|own| number_of(own).recip()));
            let best = scales.map(|own| (scaled(factor, &own), own)).min_by_key(|own| cost(&own.0));
            (*factor, scale) = best.unwrap_or((factor.clone(), 1.into()));
            number /= raised(&scale, *exponent);
        } else if matches!(factor.kind(), Kind::Call(..)) && !factor.contains(|kind| *kind == Kind::Pi) {
            *factor = factor.map_children(|own| {
                [own.clone(), scaled(own, &scale)].into_iter().min_by_key(cost).unwrap_or(own.clone())
            });
        }
    }
    let (size, sign) = (number.clone().abs(), number.clone().signum());
    let taken_in = |place: usize| {
        let (mut own, (factor, exponent)) = (factors.clone(), &factors[place]);
        let size = raised(&size, *exponent);
        own[place] = match factor.kind() {
            _ if exponent.abs() != 1 || size == 1 => return None,
            Kind::Sum(_) if *exponent > 0 => (scaled(factor, &size), 1),
            Kind::Call(_, inner) if inner[0].as_number().is_some() => return None,
            Kind::Call(Function::Sqrt, inner) if *exponent < 0 => {
                (Expr::call(Function::Sqrt, scaled(&(Expr::number(1) / inner[0].clone()), &size.square().recip())), 1)
            }
            Kind::Call(Function::Sqrt, inner) => (Expr::call(Function::Sqrt, scaled(&inner[0], &size.square())), 1),
            _ => return None,
        };
        Some(written(&sign, &own))
    };
    let plain = written(&number, &factors);
    [plain.clone()].into_iter().chain((0..factors.len()).filter_map(taken_in)).min_by_key(cost).unwrap_or(plain)
}

fn written(number: &Rational, factors: &[(Expr, i32)]) -> Expr {
    let side = |sign: i32| {
        factors
            .iter()
            .filter(move |own| own.1.signum() == sign)
            .map(|(factor, exponent)| factor.clone().pow(Expr::number(exponent.abs())))
    };
    let size = number.clone().abs();
    let (above, below) = match [Numerals::Decimals.parts_of(size.clone()), Numerals::Decimals.parts_of(size.recip())] {
        [(_, rest), (below, above)] if !rest.is_integer(1) && above.is_integer(1) && cost(&below) <= 7 => {
            (above, below)
        }
        [plain, _] => plain,
    };
    let above = Expr::product([if *number < 0 { -above } else { above }].into_iter().chain(side(1)));
    above / Expr::product([below].into_iter().chain(side(-1)))
}
