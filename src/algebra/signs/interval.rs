//! Bounds on an expression over the assumed ranges. An end is exact, or else rounded outwards.

use std::cmp::Ordering;

use rug::float::Round;
use rustc_hash::FxHashMap;

use super::bound::Bound;
use crate::algebra::sample::Enclosure;
use crate::expr::{Expr, Function, Kind};

/// A higher power of a fraction is rounded.
const HIGHEST_EXACT_POWER: u32 = 32;

#[derive(Clone, Debug)]
pub struct End {
    pub at: Bound,
    /// False only if the value is never this.
    pub reached: bool,
}

#[derive(Clone, Debug)]
pub struct Interval {
    pub low: End,
    pub high: End,
}

fn closed(at: Bound) -> End {
    End { at, reached: true }
}

const fn open(at: Bound) -> End {
    End { at, reached: false }
}

impl End {
    /// Where its image lies: `exact`, or else within what `enclosed` makes of its enclosure.
    fn image(&self, exact: Option<Bound>, enclosed: impl FnOnce(Enclosure) -> Enclosure) -> Interval {
        if let Some(at) = exact {
            let end = Self { at, reached: self.reached };
            return Interval { low: end.clone(), high: end };
        }
        let enclosure = enclosed(self.at.enclosure());
        let end = |number: &rug::Float, side| {
            let at = Bound::of_float(number, side);
            Self { reached: self.reached && (number.is_zero() || at.sign().is_ne()), at }
        };
        Interval { low: end(enclosure.low(), Round::Down), high: end(enclosure.high(), Round::Up) }
    }

    /// The lower of the two, or the higher. Where they coincide, `reached` joins their flags.
    fn extreme(self, other: Self, side: Ordering, reached: fn(bool, bool) -> bool) -> Self {
        match self.at.cmp(&other.at) {
            Ordering::Equal => Self { reached: reached(self.reached, other.reached), ..self },
            order if order == side => self,
            _ => other,
        }
    }
}

impl Interval {
    pub const ANY: Self = Self { low: open(Bound::MinusInfinity), high: open(Bound::Infinity) };

    pub fn of(expr: &Expr, ranges: &FxHashMap<Expr, Self>) -> Self {
        let of = |part: &Expr| Self::of(part, ranges);
        let number = |number: i64| Self::point(Bound::number(number));
        let found = match expr.kind() {
            Kind::Number(value, _) => Self::point(Bound::number(value)),
            Kind::Pi => Self::point(Bound::quarter_turns(2)),
            Kind::Sum(terms) => terms.iter().map(of).fold(number(0), |sum, term| sum.plus(&term)),
            Kind::Product(factors) => factors.iter().map(of).fold(number(1), |product, factor| product.times(&factor)),
            Kind::Quotient(above, below) => of(above).times(&of(below).inverse()),
            Kind::Power(base, exponent) => match exponent.as_number() {
                Some(power) => of(base).raised(power),
                None if of(base).is_positive() => {
                    of(base).through(Function::Ln).times(&of(exponent)).through(Function::Exp)
                }
                None => Self::ANY,
            },
            Kind::Call(function, arguments) => of(&arguments[0]).through(*function),
            Kind::Named(_, value) => of(value),
            _ => Self::ANY,
        };
        match ranges.get(expr) {
            Some(assumed) => found.meet(assumed.clone()),
            None => found,
        }
    }

    pub fn is_within(&self, least: &Bound, greatest: &Bound) -> bool {
        self.low.at >= *least && self.high.at <= *greatest
    }

    pub fn is_positive(&self) -> bool {
        let sign = self.low.at.sign();
        sign.is_gt() || sign.is_eq() && !self.low.reached
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            low: self.low.extreme(other.low, Ordering::Greater, |a, b| a && b),
            high: self.high.extreme(other.high, Ordering::Less, |a, b| a && b),
        }
    }

    fn hull(self, other: Self) -> Self {
        Self {
            low: self.low.extreme(other.low, Ordering::Less, |a, b| a || b),
            high: self.high.extreme(other.high, Ordering::Greater, |a, b| a || b),
        }
    }

    fn point(at: Bound) -> Self {
        Self { low: closed(at.clone()), high: closed(at) }
    }

    fn unit() -> Self {
        Self { low: closed(Bound::number(-1)), high: closed(Bound::number(1)) }
    }

    pub fn negated(&self) -> Self {
        let negated = |end: &End| End { at: end.at.negated(), reached: end.reached };
        Self { low: negated(&self.high), high: negated(&self.low) }
    }

    fn plus(&self, other: &Self) -> Self {
        let add = |a: &End, b: &End| Some(End { at: a.at.plus(&b.at)?, reached: a.reached && b.reached });
        add(&self.low, &other.low).zip(add(&self.high, &other.high)).map_or(Self::ANY, |(low, high)| Self { low, high })
    }

    pub fn times(&self, other: &Self) -> Self {
        let multiply = |a: &End, b: &End| {
            let is_zero = |end: &End| end.reached && end.at.sign().is_eq();
            let reached = a.reached && b.reached || is_zero(a) || is_zero(b);
            End { at: a.at.clone(), reached }.image(a.at.times(&b.at), |own| &own * &b.at.enclosure())
        };
        let by = |end: &End| multiply(&self.low, end).hull(multiply(&self.high, end));
        by(&other.low).hull(by(&other.high))
    }

    pub fn inverse(&self) -> Self {
        let exact = |at: &Bound| match at {
            Bound::Infinity => Some(Bound::number(0)),
            _ if at.sign().is_eq() => Some(Bound::Infinity),
            _ => at.as_number().map(|number| Bound::number(number.inv())),
        };
        match (self.low.at.sign(), self.high.at.sign()) {
            (Ordering::Equal | Ordering::Greater, Ordering::Greater) => self.monotone(exact, |own| own.inverse()),
            (Ordering::Less, Ordering::Equal | Ordering::Less) => self.negated().inverse().negated(),
            _ => Self::ANY,
        }
    }

    fn monotone(&self, exact: impl Fn(&Bound) -> Option<Bound>, enclosed: impl Fn(Enclosure) -> Enclosure) -> Self {
        self.low.image(exact(&self.low.at), &enclosed).hull(self.high.image(exact(&self.high.at), &enclosed))
    }

    /// Through a function that is monotone on it.
    fn ends_through(&self, function: Function) -> Self {
        self.monotone(|at| at.exactly_through(function), |own| own.through(function))
    }

    fn magnitude(&self) -> Self {
        match (self.low.at.sign(), self.high.at.sign()) {
            (Ordering::Less, Ordering::Greater) => {
                Self { low: closed(Bound::number(0)), ..self.clone().hull(self.negated()) }
            }
            (Ordering::Less, _) => self.negated(),
            _ => self.clone(),
        }
    }

    fn raised(&self, power: &rug::Rational) -> Self {
        let (Some(times), Some(degree)) = (power.numer().as_abs().to_u32(), power.denom().to_u32()) else {
            return Self::ANY;
        };
        let base = if degree == 1 && times % 2 == 1 { self.clone() } else { self.magnitude() };
        let root = match degree {
            1 => base,
            2 => base.ends_through(Function::Sqrt),
            _ => base.monotone(|_| None, |own| own.root(degree)),
        };
        let exact = |at: &Bound| match at.as_number() {
            Some(number) => (times <= HIGHEST_EXACT_POWER).then(|| Bound::number(number.pow(times.into()))),
            None => (times == 1 || times > 0 && *at == Bound::Infinity).then(|| at.clone()),
        };
        let positive_power =
            if times == 0 { Self::point(Bound::number(1)) } else { root.monotone(exact, |own| own.pow(times)) };
        if *power < 0 { positive_power.inverse() } else { positive_power }
    }

    fn sine(&self) -> Self {
        let in_turns = |at: &Bound| &at.enclosure() / &Bound::quarter_turns(1).enclosure();
        let first = in_turns(&self.low.at).low().to_i32_saturating_round(Round::Down);
        let last = in_turns(&self.high.at).high().to_i32_saturating_round(Round::Up);
        let is_near = |turns: &i32| turns.unsigned_abs() < 1 << 30;
        let Some((first, last)) =
            first.filter(is_near).zip(last.filter(is_near)).filter(|(first, last)| last - first < 8)
        else {
            return Self::unit();
        };
        let is_inside = |turns: &i32| {
            let at = Bound::quarter_turns((*turns).into());
            turns % 2 != 0 && self.low.at < at && at < self.high.at
        };
        let peaks = (first..=last).filter(is_inside).map(|turns| Self::point(Bound::number(2 - turns.rem_euclid(4))));
        peaks.fold(self.ends_through(Function::Sin), Self::hull).meet(Self::unit())
    }

    /// The part of it in a function's domain, through that function.
    fn within_through(&self, domain: Self, function: Function) -> Self {
        let part = self.clone().meet(domain);
        if part.low.at <= part.high.at { part.ends_through(function) } else { Self::ANY }
    }

    fn through(&self, function: Function) -> Self {
        let cosine = || self.plus(&Self::point(Bound::quarter_turns(1))).sine();
        let from = |low: End| Self { low, ..Self::ANY };
        match function {
            Function::Sin => self.sine(),
            Function::Cos => cosine(),
            Function::Tan => self.sine().times(&cosine().inverse()),
            Function::Cot => cosine().times(&self.sine().inverse()),
            Function::Sec => cosine().inverse(),
            Function::Csc => self.sine().inverse(),
            Function::Asin | Function::Acos => self.within_through(Self::unit(), function),
            Function::Atan | Function::Sinh | Function::Tanh => self.ends_through(function),
            Function::Atan2 => Self { low: open(Bound::quarter_turns(-2)), high: closed(Bound::quarter_turns(2)) },
            Function::Cosh => self.magnitude().ends_through(function),
            Function::Exp => self.ends_through(function).meet(from(open(Bound::number(0)))),
            Function::Ln | Function::Sqrt => self.within_through(from(closed(Bound::number(0))), function),
            Function::Abs => self.magnitude(),
            Function::Sign => Self::unit(),
            Function::Asinh => self.ends_through(function),
            Function::Acosh => from(closed(Bound::number(0))),
            Function::Atanh => Self::ANY,
            Function::Ellipk | Function::Ellipe => from(open(Bound::number(0))),
        }
    }
}
