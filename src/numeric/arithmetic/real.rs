//! The numbers that the numerical route computes with: `f64`, and rug's floats of any precision.

use std::cell::RefCell;
use std::fmt::Debug;
use std::ops::{Add, Div, Mul, Neg, Sub};

use rug::float::Constant;
use rug::ops::Pow;
use rug::{Assign, Float, Rational};
use smallvec::SmallVec;

use super::dot;
use crate::expr::Function;

/// The length of a significand, in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precision(pub u32);

impl Precision {
    pub const DOUBLE: Self = Self(53);

    /// The leading bits that rounding is not expected to reach.
    pub fn trusted(self) -> i32 {
        if self == Self::DOUBLE { 46 } else { (self.0 * 13 / 16) as i32 }
    }

    pub fn tolerance(self) -> f64 {
        0.5f64.powi(self.trusted())
    }

    /// The bits that must cancel in an elimination for a row to count as dependent. Fewer than
    /// the trusted ones, since the state is itself only near the constraints.
    pub fn dependent(self) -> i32 {
        (self.0 * 5 / 8) as i32
    }
}

pub trait Real:
    'static
    + Clone
    + Debug
    + Send
    + Sync
    + PartialOrd
    + PartialOrd<f64>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + Add<f64, Output = Self>
    + for<'a> Add<&'a Self, Output = Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> Div<&'a Self, Output = Self>
{
    fn of(value: f64, precision: Precision) -> Self;
    fn exactly(value: &Rational, precision: Precision) -> Self;
    fn pi(precision: Precision) -> Self;
    fn precision(&self) -> Precision;
    fn rounded(&self) -> f64;
    /// The binary order of magnitude; `None` for zero and for what is not finite.
    fn exponent(&self) -> Option<i32>;
    fn vanishes(&self) -> bool;
    fn has_value(&self) -> bool;
    fn add_products<'a>(&mut self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>);
    fn raised(self, exponent: &Self) -> Self;
    /// The angle of the point (x, self).
    fn angle(self, x: &Self) -> Self;
    /// One of the functions of one argument.
    fn elementary(self, function: Function) -> Self;

    fn constant(&self, value: f64) -> Self {
        Self::of(value, self.precision())
    }

    fn add_product(&mut self, a: &Self, b: &Self) {
        self.add_products([(a, b)].into_iter());
    }

    fn magnitude(&self) -> f64 {
        self.rounded().abs()
    }

    /// Zero, if this is what was left when `bits` bits of a number of that order cancelled.
    fn unless_cancelled(self, order: Option<i32>, bits: i32) -> Self {
        match (self.exponent(), order) {
            (Some(own), Some(order)) if own < order.saturating_sub(bits) => self.constant(0.0),
            _ => self,
        }
    }

    /// The sum, with pure rounding error made zero, so that a divisor or a sign sees a true zero.
    fn plus(&self, other: &Self) -> Self {
        (self.clone() + other).unless_cancelled(self.exponent(), self.precision().trusted())
    }

    fn minus(&self, other: &Self) -> Self {
        (self.clone() - other).unless_cancelled(self.exponent(), self.precision().trusted())
    }

    /// The quotient, which has no value rather than an infinite one, since 1/∞ would have one again.
    fn over(&self, divisor: &Self) -> Self {
        if divisor.vanishes() { self.constant(f64::NAN) } else { self.clone() / divisor }
    }

    /// Like `elementary`, but exact at the zeros of sine and cosine and at the ends of ±1.
    fn call(&self, function: Function) -> Self {
        let (one, trusted) = (|| self.constant(1.0), self.precision().trusted());
        match function {
            Function::Sin | Function::Cos => {
                self.clone().elementary(function).unless_cancelled(self.exponent(), trusted)
            }
            Function::Tan => self.call(Function::Sin).over(&self.call(Function::Cos)),
            Function::Cot => self.call(Function::Cos).over(&self.call(Function::Sin)),
            Function::Sec => one().over(&self.call(Function::Cos)),
            Function::Csc => one().over(&self.call(Function::Sin)),
            Function::Asin | Function::Acos if self.call(Function::Abs).minus(&one()).vanishes() => {
                self.call(Function::Sign).elementary(function)
            }
            Function::Ln if self.vanishes() => self.constant(f64::NAN),
            Function::Ln => self.clone().elementary(function).unless_cancelled(Some(0), trusted),
            Function::Sign if self.vanishes() => self.clone(),
            _ => self.clone().elementary(function),
        }
    }
}

macro_rules! elementary {
    ($value:expr, $function:expr) => {
        match $function {
            Function::Sin => $value.sin(),
            Function::Cos => $value.cos(),
            Function::Tan => $value.tan(),
            Function::Cot => $value.tan().recip(),
            Function::Sec => $value.cos().recip(),
            Function::Csc => $value.sin().recip(),
            Function::Asin => $value.asin(),
            Function::Acos => $value.acos(),
            Function::Atan | Function::Atan2 => $value.atan(),
            Function::Sinh => $value.sinh(),
            Function::Cosh => $value.cosh(),
            Function::Tanh => $value.tanh(),
            Function::Exp => $value.exp(),
            Function::Ln => $value.ln(),
            Function::Sqrt => $value.sqrt(),
            Function::Abs => $value.abs(),
            Function::Sign => $value.signum(),
            Function::Asinh => $value.asinh(),
            Function::Acosh => $value.acosh(),
            Function::Atanh => $value.atanh(),
            Function::Ellipk | Function::Ellipe => elliptic($value, $function),
        }
    };
}

/// By the arithmetic-geometric mean.
fn elliptic<R: Real>(parameter: R, function: Function) -> R {
    let (mut a, mut b) = (parameter.constant(1.0), (-parameter.clone() + 1.0).elementary(Function::Sqrt));
    if b.vanishes() {
        return parameter.constant(if function == Function::Ellipe { 1.0 } else { f64::NAN });
    }
    let (mut sum, mut weight) = (parameter.clone() * 0.5, 1.0);
    while b.has_value() && (a.clone() - &b).exponent() > a.exponent().map(|order| order - a.precision().0 as i32 + 4) {
        let gap = (a.clone() - &b) * 0.5;
        (sum, weight) = (sum + &(gap.clone() * &gap * weight), 2.0 * weight);
        (a, b) = ((a.clone() + &b) * 0.5, (a * &b).elementary(Function::Sqrt));
    }
    let first = R::pi(parameter.precision()) / &(a + &b);
    if function == Function::Ellipk { first } else { first * &(-sum + 1.0) }
}

impl Real for f64 {
    fn of(value: f64, _: Precision) -> Self {
        value
    }

    fn exactly(value: &Rational, _: Precision) -> Self {
        let quotient = value.numer().to_f64() / value.denom().to_f64();
        if quotient.is_normal() { quotient } else { value.to_f64() }
    }

    fn pi(_: Precision) -> Self {
        std::f64::consts::PI
    }

    fn precision(&self) -> Precision {
        Precision::DOUBLE
    }

    fn rounded(&self) -> f64 {
        *self
    }

    fn exponent(&self) -> Option<i32> {
        (*self != 0.0 && self.is_finite()).then(|| (self.to_bits() >> 52 & 0x7ff) as i32 - 1022)
    }

    fn vanishes(&self) -> bool {
        *self == 0.0
    }

    fn has_value(&self) -> bool {
        self.is_finite()
    }

    fn add_products<'a>(&mut self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) {
        *self = pairs.fold(*self, |sum, (a, b)| sum + a * b);
    }

    fn raised(self, exponent: &Self) -> Self {
        self.powf(*exponent)
    }

    fn angle(self, x: &Self) -> Self {
        // Adding zero turns −0 into 0, so that the negative axis lies at +π.
        (self + 0.0).atan2(*x)
    }

    fn elementary(self, function: Function) -> Self {
        elementary!(self, function)
    }
}

/// A sine's argument is reduced with as many digits of π as it has before the point.
const LARGEST_ARGUMENT_EXPONENT: i32 = 4096;

thread_local! {
    static PRODUCT: RefCell<Float> = RefCell::new(Float::new(64));
}

impl Real for Float {
    fn of(value: f64, precision: Precision) -> Self {
        if value == 0.0 { Self::new(precision.0) } else { Self::with_val(precision.0, value) }
    }

    fn exactly(value: &Rational, precision: Precision) -> Self {
        if value.is_integer() { Self::with_val(precision.0, value.numer()) } else { Self::with_val(precision.0, value) }
    }

    fn pi(precision: Precision) -> Self {
        Self::with_val(precision.0, Constant::Pi)
    }

    fn precision(&self) -> Precision {
        Precision(self.prec())
    }

    fn rounded(&self) -> f64 {
        self.to_f64()
    }

    fn exponent(&self) -> Option<i32> {
        self.get_exp()
    }

    fn vanishes(&self) -> bool {
        self.is_zero()
    }

    fn has_value(&self) -> bool {
        self.is_finite()
    }

    fn add_products<'a>(&mut self, pairs: impl Iterator<Item = (&'a Self, &'a Self)>) {
        let pairs: SmallVec<[_; dot::MOST_TERMS]> = pairs.collect();
        if pairs.is_empty() || !pairs.spilled() && dot::add_products(self, &pairs).is_some() {
            return;
        }
        pairs.iter().for_each(|(a, b)| self.add_product(a, b));
    }

    /// MPFR's fused multiply-add takes twice as long as its two steps.
    fn add_product(&mut self, a: &Self, b: &Self) {
        PRODUCT.with_borrow_mut(|product| {
            if product.prec() != self.prec() {
                product.set_prec(self.prec());
            }
            product.assign(a * b);
            *self += &*product;
        });
    }

    fn raised(self, exponent: &Self) -> Self {
        self.pow(exponent)
    }

    fn angle(self, x: &Self) -> Self {
        if self.is_zero() { self.abs().atan2(x) } else { self.atan2(x) }
    }

    fn elementary(self, function: Function) -> Self {
        let periodic = matches!(function, Function::Sin | Function::Cos);
        if periodic && self.get_exp() > Some(LARGEST_ARGUMENT_EXPONENT) {
            return self.constant(f64::NAN);
        }
        elementary!(self, function)
    }
}

/// The root of `function` between two arguments where its signs differ, by the Illinois method.
pub fn root_between<R: Real>(mut function: impl FnMut(&R) -> R, low: R, high: R) -> R {
    let precision = low.precision();
    let (mut old, mut new) = ((function(&low), low), (function(&high), high));
    if old.0.vanishes() {
        return old.1;
    }
    for _ in 0..2 * precision.0 {
        let width = new.1.clone() - &old.1;
        if new.0.vanishes()
            || !new.0.has_value()
            || width.magnitude() <= new.1.magnitude() * precision.tolerance() / 32.0
        {
            break;
        }
        // From the nearer end, so that a root close to zero keeps its digits.
        let nearer = if old.0.magnitude() < new.0.magnitude() { &old } else { &new };
        let argument = nearer.1.clone() - &(width * &nearer.0 / &(new.0.clone() - &old.0));
        let value = function(&argument);
        if (value < 0.0) == (new.0 < 0.0) {
            old.0 = old.0 * 0.5;
        } else {
            old = new;
        }
        new = (value, argument);
    }
    new.1
}
