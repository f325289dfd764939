//! Interval arithmetic in MPFR, with every end rounded outwards.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use rug::Float;
use rug::float::{Constant, Round, Special};
use rug::ops::{AssignRound, PowAssignRound};

use crate::algebra::engine::Ratio;
use crate::expr::Function;

/// A closed interval that holds the true value, if there is one. Where nothing is known it is the whole line.
#[derive(Clone, Debug)]
pub struct Enclosure {
    low: Float,
    high: Float,
}

fn rounded<T>(precision: u32, value: T, round: Round) -> Float
where
    Float: AssignRound<T, Round = Round, Ordering = Ordering>,
{
    Float::with_val_round(precision, value, round).0
}

impl Enclosure {
    pub fn between(low: Float, high: Float) -> Self {
        if low <= high { Self { low, high } } else { Self::unknown(low.prec()) }
    }

    pub fn unknown(precision: u32) -> Self {
        let [low, high] = [Special::NegInfinity, Special::Infinity].map(|end| Float::with_val(precision, end));
        Self { low, high }
    }

    fn around<T: Copy>(value: T, precision: u32) -> Self
    where
        Float: AssignRound<T, Round = Round, Ordering = Ordering>,
    {
        Self::between(rounded(precision, value, Round::Down), rounded(precision, value, Round::Up))
    }

    /// Of exactly this binary number.
    pub fn of_f64(value: f64, precision: u32) -> Self {
        Self::around(value, precision)
    }

    pub fn of_ratio(value: &Ratio, precision: u32) -> Self {
        match value.to_i64() {
            Some(whole) => Self::around(whole, precision),
            None => Self::around(&value.to_multi_prec(), precision),
        }
    }

    pub fn pi(precision: u32) -> Self {
        Self::around(Constant::Pi, precision)
    }

    pub fn precision(&self) -> u32 {
        self.low.prec()
    }

    pub fn low(&self) -> &Float {
        &self.low
    }

    pub fn high(&self) -> &Float {
        &self.high
    }

    /// How all its numbers compare with zero, if they agree.
    pub fn sign(&self) -> Option<Ordering> {
        self.low.cmp0().filter(|sign| Some(*sign) == self.high.cmp0())
    }

    pub fn excludes_zero(&self) -> bool {
        self.sign().is_some_and(Ordering::is_ne)
    }

    pub fn is_zero(&self) -> bool {
        self.sign() == Some(Ordering::Equal)
    }

    pub fn is_bounded(&self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// The greatest absolute value in it.
    pub fn magnitude(&self) -> Float {
        self.low.clone().abs().max(&self.high.as_abs())
    }

    /// One number in it, to go on from.
    pub fn middle(&self) -> Self {
        Self::around(&(Float::with_val(self.precision(), &self.low + &self.high) >> 1u32), self.precision())
    }

    pub fn widened(&self, radius: &Float) -> Self {
        self + &Self::between(-radius.clone(), radius.clone())
    }

    /// Through a rising function, given as MPFR's method that rounds it in place.
    pub fn rising(&self, function: impl Fn(&mut Float, Round) -> Ordering) -> Self {
        let (mut low, mut high) = (self.low.clone(), self.high.clone());
        function(&mut low, Round::Down);
        function(&mut high, Round::Up);
        Self::between(low, high)
    }

    /// The part of it within a function's domain.
    fn within(&self, least: f64, greatest: f64) -> Option<Self> {
        let domain = |end| Float::with_val(self.precision(), end);
        let (low, high) = (domain(least).max(&self.low), domain(greatest).min(&self.high));
        (low <= high).then_some(Self { low, high })
    }

    fn rising_within(&self, least: f64, greatest: f64, function: impl Fn(&mut Float, Round) -> Ordering) -> Self {
        self.within(least, greatest).map_or_else(|| Self::unknown(self.precision()), |part| part.rising(function))
    }

    pub fn abs(&self) -> Self {
        match self.sign() {
            Some(Ordering::Less) => -self,
            Some(_) => self.clone(),
            None => Self { low: Float::new(self.precision()), high: self.magnitude() },
        }
    }

    pub fn signum(&self) -> Self {
        let unit = |end: &Float| Float::with_val(self.precision(), end.cmp0().map_or(0, |sign| sign as i32));
        Self { low: unit(&self.low), high: unit(&self.high) }
    }

    pub fn pow(&self, exponent: u32) -> Self {
        let base = if exponent.is_multiple_of(2) { &self.abs() } else { self };
        base.rising(|end, round| end.pow_assign_round(exponent, round))
    }

    pub fn root(&self, degree: u32) -> Self {
        self.rising_within(0.0, f64::INFINITY, |end, round| end.root_round(degree, round))
    }

    pub fn inverse(&self) -> Self {
        &Self::of_f64(1.0, self.precision()) / self
    }

    /// Through a sine or a cosine, which changes by no more than its argument does.
    fn oscillating(&self, function: impl Fn(&mut Float, Round) -> Ordering) -> Self {
        let width = rounded(self.precision(), &self.high - &self.low, Round::Up);
        // A huge argument would cost MPFR as many bits of π as it has before its point.
        if self.is_bounded() && width < 2 && self.low.get_exp().is_none_or(|bits| bits < 1 << 16) {
            Self::around(&self.low, self.precision()).rising(function).widened(&width)
        } else {
            Self::of_f64(0.0, self.precision()).widened(&Float::with_val(self.precision(), 1))
        }
    }

    /// Of a function of one argument.
    pub fn through(&self, function: Function) -> Self {
        match function {
            Function::Sin => self.oscillating(Float::sin_round),
            Function::Cos => self.oscillating(Float::cos_round),
            Function::Tan => &self.through(Function::Sin) / &self.through(Function::Cos),
            Function::Cot => &self.through(Function::Cos) / &self.through(Function::Sin),
            Function::Sec => self.through(Function::Cos).inverse(),
            Function::Csc => self.through(Function::Sin).inverse(),
            Function::Asin => self.rising_within(-1.0, 1.0, Float::asin_round),
            Function::Acos => (-self).rising_within(-1.0, 1.0, |end, round| {
                *end = -end.clone();
                end.acos_round(round)
            }),
            Function::Atan => self.rising(Float::atan_round),
            Function::Atan2 => Self::unknown(self.precision()),
            Function::Sinh => self.rising(Float::sinh_round),
            Function::Cosh => self.abs().rising(Float::cosh_round),
            Function::Tanh => self.rising(Float::tanh_round),
            Function::Exp => self.rising(Float::exp_round),
            Function::Ln => self.rising_within(0.0, f64::INFINITY, Float::ln_round),
            Function::Sqrt => self.root(2),
            Function::Abs => self.abs(),
            Function::Sign => self.signum(),
            Function::Asinh => self.rising(Float::asinh_round),
            Function::Acosh => self.rising_within(1.0, f64::INFINITY, Float::acosh_round),
            Function::Atanh => self.rising_within(-1.0, 1.0, Float::atanh_round),
            Function::Ellipk | Function::Ellipe => self.elliptic(function),
        }
    }

    /// By the arithmetic-geometric mean, which lies between each pair of means. The last term bounds the rest of the sum.
    fn elliptic(&self, function: Function) -> Self {
        let number = |value: f64| Self::of_f64(value, self.precision());
        let (mut a, mut b) = (number(1.0), (&number(1.0) - self).root(2));
        let (mut sum, mut term, mut gap) = (self * &number(0.5), number(0.0), number(0.0));
        for step in 0..self.precision().ilog2() as i32 + 4 {
            gap = &(&a - &b) * &number(0.5);
            term = &gap.pow(2) * &number(2f64.powi(step));
            (sum, a, b) = (&sum + &term, &(&a + &b) * &number(0.5), (&a * &b).root(2));
        }
        let first = &Self::pi(self.precision()) / &(&a.widened(&gap.magnitude()) * &number(2.0));
        if function == Function::Ellipk { first } else { &first * &(&number(1.0) - &sum.widened(&term.magnitude())) }
    }

    pub fn atan2(y: &Self, x: &Self) -> Self {
        let pi = Self::pi(y.precision());
        match (y.sign(), x.sign()) {
            (_, Some(Ordering::Greater)) => (y / x).through(Function::Atan),
            (Some(Ordering::Equal), Some(Ordering::Less)) => pi,
            (Some(Ordering::Less | Ordering::Greater), _) => {
                &(&(&pi * &y.signum()) * &Self::of_f64(0.5, y.precision())) - &(x / y).through(Function::Atan)
            }
            _ => Self::of_f64(0.0, y.precision()).widened(&pi.high),
        }
    }

    /// The ends of the two that give the least product, and those that give the greatest. One must not straddle zero.
    fn extreme_ends<'a>(&'a self, other: &'a Self) -> [(&'a Float, &'a Float); 2] {
        let (a, b) = (self, other);
        match (a.low >= 0, b.low >= 0, b.high <= 0) {
            (true, true, _) => [(&a.low, &b.low), (&a.high, &b.high)],
            (true, _, true) => [(&a.high, &b.low), (&a.low, &b.high)],
            (true, ..) => [(&a.high, &b.low), (&a.high, &b.high)],
            (false, true, _) => [(&a.low, &b.high), (&a.high, &b.low)],
            (false, _, true) => [(&a.high, &b.high), (&a.low, &b.low)],
            (false, ..) => [(&a.low, &b.high), (&a.low, &b.low)],
        }
    }

    fn straddles_zero(&self) -> bool {
        self.low < 0 && self.high > 0
    }
}

impl Add for &Enclosure {
    type Output = Enclosure;
    fn add(self, other: Self) -> Enclosure {
        let precision = self.precision();
        let low = rounded(precision, &self.low + &other.low, Round::Down);
        Enclosure::between(low, rounded(precision, &self.high + &other.high, Round::Up))
    }
}

impl Sub for &Enclosure {
    type Output = Enclosure;
    fn sub(self, other: Self) -> Enclosure {
        let precision = self.precision();
        let low = rounded(precision, &self.low - &other.high, Round::Down);
        Enclosure::between(low, rounded(precision, &self.high - &other.low, Round::Up))
    }
}

impl Neg for &Enclosure {
    type Output = Enclosure;
    fn neg(self) -> Enclosure {
        Enclosure { low: -self.high.clone(), high: -self.low.clone() }
    }
}

impl Mul for &Enclosure {
    type Output = Enclosure;
    fn mul(self, other: Self) -> Enclosure {
        let precision = self.precision();
        let [least, greatest] = match (self.straddles_zero(), other.straddles_zero()) {
            (false, _) => self.extreme_ends(other),
            (true, false) => other.extreme_ends(self),
            (true, true) => {
                let size = rounded(precision, &self.magnitude() * &other.magnitude(), Round::Up);
                return Enclosure::between(-size.clone(), size);
            }
        };
        let low = rounded(precision, least.0 * least.1, Round::Down);
        Enclosure::between(low, rounded(precision, greatest.0 * greatest.1, Round::Up))
    }
}

impl Div for &Enclosure {
    type Output = Enclosure;
    fn div(self, other: Self) -> Enclosure {
        let precision = self.precision();
        if !other.excludes_zero() {
            return Enclosure::unknown(precision);
        }
        let low = rounded(precision, other.high.recip_ref(), Round::Down);
        self.mul(&Enclosure::between(low, rounded(precision, other.low.recip_ref(), Round::Up)))
    }
}
