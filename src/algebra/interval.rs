//! Bounds on an expression over the assumed ranges.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::expr::{Expr, Function, Kind};

/// Ends this close are the same, as π/2 is when reached by two routes.
const ROUNDING: f64 = 1e-14;

#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub at: f64,
    pub reached: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub low: End,
    pub high: End,
}

const fn closed(at: f64) -> End {
    End { at, reached: true }
}

const fn open(at: f64) -> End {
    End { at, reached: false }
}

impl Interval {
    pub const ANY: Self = Self { low: open(f64::NEG_INFINITY), high: open(f64::INFINITY) };
    const NOT_NEGATIVE: Self = Self { low: closed(0.0), high: open(f64::INFINITY) };

    pub fn of(expr: &Expr) -> Self {
        let found = match expr.kind() {
            // A number too small for `f64` still has its sign.
            Kind::Number(value, _) if *value != 0 && !value.to_f64().is_normal() => {
                let positive = Self { low: open(0.0), ..Self::ANY };
                if *value > 0 { positive } else { positive.times(Self::point(-1.0)) }
            }
            Kind::Number(value, _) => Self::point(value.to_f64()),
            Kind::Pi => Self::point(PI),
            Kind::Sum(terms) => terms.iter().map(Self::of).fold(Self::point(0.0), Self::plus),
            Kind::Product(factors) => factors.iter().map(Self::of).fold(Self::point(1.0), Self::times),
            Kind::Quotient(above, below) => Self::of(above).times(Self::of(below).inverse()),
            Kind::Power(base, exponent) => Self::of(base).raised(exponent),
            Kind::Call(function, arguments) => Self::of(&arguments[0]).through(*function),
            Kind::Named(_, value) => Self::of(value),
            _ => Self::ANY,
        };
        super::sign::assumed_range(expr).map_or(found, |assumed| found.meet(assumed))
    }

    pub fn is_within(self, least: f64, greatest: f64) -> bool {
        self.low.at >= least - ROUNDING && self.high.at <= greatest + ROUNDING
    }

    pub fn meet(self, other: Self) -> Self {
        let tighter = |a: End, b: End, a_is_tighter: bool| match a.at == b.at {
            true => End { at: a.at, reached: a.reached && b.reached },
            false if a_is_tighter => a,
            false => b,
        };
        Self {
            low: tighter(self.low, other.low, self.low.at > other.low.at),
            high: tighter(self.high, other.high, self.high.at < other.high.at),
        }
    }

    fn point(at: f64) -> Self {
        Self { low: closed(at), high: closed(at) }
    }

    fn hull(ends: &[End]) -> Self {
        let extreme = |at: f64| End { at, reached: ends.iter().any(|end| end.at == at && end.reached) };
        if ends.iter().any(|end| end.at.is_nan()) {
            return Self::ANY;
        }
        let values = ends.iter().map(|end| end.at);
        Self {
            low: extreme(values.clone().fold(f64::INFINITY, f64::min)),
            high: extreme(values.fold(f64::NEG_INFINITY, f64::max)),
        }
    }

    fn plus(self, other: Self) -> Self {
        let add = |a: End, b: End, outward: f64| {
            let at = a.at + b.at;
            let reached = a.reached && b.reached;
            // What is left after near cancellation is rounding, so it is widened.
            let is_noise = at != 0.0 && at.abs() < ROUNDING * a.at.abs();
            End { at: if is_noise { outward * ROUNDING * a.at.abs() } else { at }, reached }
        };
        Self::hull(&[add(self.low, other.low, -1.0), add(self.high, other.high, 1.0)])
    }

    fn times(self, other: Self) -> Self {
        let multiply = |a: End, b: End| match (a.at == 0.0, b.at == 0.0) {
            (false, false) => End { at: a.at * b.at, reached: a.reached && b.reached },
            (a_zero, b_zero) => End { at: 0.0, reached: a_zero && a.reached || b_zero && b.reached },
        };
        let (a, b) = (self, other);
        Self::hull(&[
            multiply(a.low, b.low),
            multiply(a.low, b.high),
            multiply(a.high, b.low),
            multiply(a.high, b.high),
        ])
    }

    fn inverse(self) -> Self {
        match (self.low.at >= 0.0, self.high.at <= 0.0) {
            (true, _) => self.monotone(|x| 1.0 / x.abs()),
            (_, true) => self.monotone(|x| -1.0 / x.abs()),
            _ => Self::ANY,
        }
    }

    fn monotone(self, map: impl Fn(f64) -> f64) -> Self {
        Self::hull(&[self.low, self.high].map(|end| End { at: map(end.at), ..end }))
    }

    fn magnitude(self) -> Self {
        let ends = self.monotone(f64::abs);
        if self.low.at < 0.0 && self.high.at > 0.0 { Self { low: closed(0.0), ..ends } } else { ends }
    }

    fn raised(self, exponent: &Expr) -> Self {
        let Some(power) = exponent.as_number() else {
            return if self.low.at > 0.0 { Self::ANY.through(Function::Exp) } else { Self::ANY };
        };
        let size = power.to_f64().abs();
        let positive_power = match power.is_integer() && power.numer().is_odd() {
            true => self.monotone(|x| x.powf(size)),
            false => self.magnitude().monotone(|x| x.powf(size)),
        };
        if *power < 0 { positive_power.inverse() } else { positive_power }
    }

    fn sine(self) -> Self {
        if self.high.at - self.low.at > TAU + ROUNDING || !self.low.at.is_finite() {
            return Self { low: closed(-1.0), high: closed(1.0) };
        }
        let ends =
            self.monotone(|x| if x.sin().abs() < ROUNDING && (x == 0.0 || x.abs() > 1.0) { 0.0 } else { x.sin() });
        let mut all = vec![ends.low, ends.high];
        for (phase, peak) in [(FRAC_PI_2, 1.0), (-FRAC_PI_2, -1.0)] {
            let next = phase + TAU * ((self.low.at + ROUNDING - phase) / TAU).ceil();
            all.extend((next < self.high.at - ROUNDING).then_some(closed(peak)));
        }
        Self::hull(&all)
    }

    fn through(self, function: Function) -> Self {
        let cosine = || self.monotone(|x| x + FRAC_PI_2).sine();
        let unit = || self.meet(Self { low: closed(-1.0), high: closed(1.0) });
        match function {
            Function::Sin => self.sine(),
            Function::Cos => cosine(),
            Function::Tan => self.sine().times(cosine().inverse()),
            Function::Cot => cosine().times(self.sine().inverse()),
            Function::Sec => cosine().inverse(),
            Function::Csc => self.sine().inverse(),
            Function::Asin => unit().monotone(f64::asin),
            Function::Acos => unit().monotone(f64::acos),
            Function::Atan => self.monotone(f64::atan),
            Function::Atan2 => Self { low: open(-PI), high: closed(PI) },
            Function::Sinh => self.monotone(f64::sinh),
            Function::Cosh => self.magnitude().monotone(f64::cosh),
            Function::Tanh => self.monotone(f64::tanh),
            Function::Exp => self.monotone(f64::exp),
            Function::Ln => self.meet(Self::NOT_NEGATIVE).monotone(f64::ln),
            Function::Sqrt => self.meet(Self::NOT_NEGATIVE).monotone(f64::sqrt),
            Function::Abs => self.magnitude(),
            Function::Sign => Self { low: closed(-1.0), high: closed(1.0) },
        }
    }
}
