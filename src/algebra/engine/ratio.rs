//! Rational numbers that allocate only when they outgrow a machine word.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroI64;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use num_integer::gcd;
use rug::ops::Pow;
use rug::{Integer, Rational};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Ratio(Storage);

/// In lowest terms with a positive denominator, and small whenever it fits, so equal numbers are stored alike.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Storage {
    /// The numerator is not `i64::MIN`, so it can be negated.
    Small(i64, NonZeroI64),
    Large(Box<Rational>),
}

impl Ratio {
    pub fn new(numerator: i64, denominator: i64) -> Self {
        &Self::from(numerator) / &Self::from(denominator)
    }

    pub fn zero() -> Self {
        Self::from(0)
    }

    pub fn one() -> Self {
        Self::from(1)
    }

    /// Of coprime parts, the second of them positive.
    #[inline]
    fn in_lowest_terms(numerator: i128, denominator: i128) -> Self {
        match (i64::try_from(numerator), i64::try_from(denominator).map(NonZeroI64::new)) {
            (Ok(above), Ok(Some(below))) if above != i64::MIN => Self(Storage::Small(above, below)),
            _ => Self::large(numerator, denominator),
        }
    }

    #[cold]
    fn large(numerator: i128, denominator: i128) -> Self {
        Self(Storage::Large(Box::new(Rational::from((numerator, denominator)))))
    }

    /// The numerator and the denominator, if both fit a word.
    #[inline]
    pub fn small_parts(&self) -> Option<(i64, i64)> {
        match self.0 {
            Storage::Small(above, below) => Some((above, below.get())),
            Storage::Large(_) => None,
        }
    }

    fn wide(&self) -> Cow<'_, Rational> {
        match &self.0 {
            Storage::Small(above, below) => Cow::Owned(Rational::from((*above, below.get()))),
            Storage::Large(large) => Cow::Borrowed(large),
        }
    }

    pub fn to_multi_prec(&self) -> Rational {
        self.wide().into_owned()
    }

    /// The value of a whole number that fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.small_parts().and_then(|(above, below)| (below == 1).then_some(above))
    }

    /// To within a few units in the last place.
    pub fn to_f64(&self) -> f64 {
        self.small_parts().map_or_else(|| self.wide().to_f64(), |(above, below)| above as f64 / below as f64)
    }

    pub fn numerator(&self) -> Self {
        self.small_parts().map_or_else(|| self.wide().numer().clone().into(), |(above, _)| above.into())
    }

    pub fn denominator(&self) -> Self {
        self.small_parts().map_or_else(|| self.wide().denom().clone().into(), |(_, below)| below.into())
    }

    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_i64() == Some(1)
    }

    pub fn is_negative(&self) -> bool {
        self.small_parts().map_or_else(|| self.wide().is_negative(), |(above, _)| above < 0)
    }

    pub fn is_integer(&self) -> bool {
        self.small_parts().map_or_else(|| self.wide().is_integer(), |(_, below)| below == 1)
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// Of a number that is not zero.
    pub fn inv(&self) -> Self {
        match self.small_parts() {
            Some((0, _)) => panic!("division by zero"),
            Some((above, below)) => Self::in_lowest_terms((below * above.signum()).into(), above.abs().into()),
            None => self.to_multi_prec().recip().into(),
        }
    }

    pub fn pow(&self, exponent: u64) -> Self {
        let exponent = u32::try_from(exponent).expect("degrees are bounded");
        let small = |(above, below): (i64, i64)| {
            Some(Self::in_lowest_terms(above.checked_pow(exponent)?.into(), below.checked_pow(exponent)?.into()))
        };
        self.small_parts().and_then(small).unwrap_or_else(|| self.to_multi_prec().pow(exponent).into())
    }

    /// The greatest number of which both are whole multiples.
    pub fn gcd(&self, other: &Self) -> Self {
        if let (Some((a, b)), Some((c, d))) = (self.small_parts(), other.small_parts()) {
            return Self::in_lowest_terms(common(a, c).into(), times(b / common(b, d), d));
        }
        let ((a, b), (c, d)) = (self.to_multi_prec().into_numer_denom(), other.to_multi_prec().into_numer_denom());
        Rational::from((a.gcd(&c), b.lcm(&d))).into()
    }
}

/// The greatest common divisor. Most denominators are 1.
#[inline]
fn common(a: i64, b: i64) -> i64 {
    if a == 1 || b == 1 { 1 } else { gcd(a, b) }
}

#[inline]
fn times(a: i64, b: i64) -> i128 {
    i128::from(a) * i128::from(b)
}

impl Add for &Ratio {
    type Output = Ratio;
    fn add(self, other: Self) -> Ratio {
        match (self.small_parts(), other.small_parts()) {
            (Some((a, 1)), Some((c, 1))) => Ratio::in_lowest_terms(i128::from(a) + i128::from(c), 1),
            (Some((a, b)), Some((c, d))) => {
                // Only a factor that the denominators share can cancel.
                let shared = common(b, d);
                let sum = times(a, d / shared) + times(c, b / shared);
                let cancelled = common((sum % i128::from(shared)) as i64, shared);
                Ratio::in_lowest_terms(sum / i128::from(cancelled), times(b / shared, d / cancelled))
            }
            _ => Rational::from(&*self.wide() + &*other.wide()).into(),
        }
    }
}

impl Mul for &Ratio {
    type Output = Ratio;
    fn mul(self, other: Self) -> Ratio {
        match (self.small_parts(), other.small_parts()) {
            (Some((a, 1)), Some((c, 1))) => Ratio::in_lowest_terms(times(a, c), 1),
            (Some((a, b)), Some((c, d))) => {
                let (first, second) = (common(a, d), common(c, b));
                Ratio::in_lowest_terms(times(a / first, c / second), times(b / second, d / first))
            }
            _ => Rational::from(&*self.wide() * &*other.wide()).into(),
        }
    }
}

impl Neg for &Ratio {
    type Output = Ratio;
    fn neg(self) -> Ratio {
        match &self.0 {
            Storage::Small(above, below) => Ratio(Storage::Small(-above, *below)),
            Storage::Large(_) => Ratio::from(-self.to_multi_prec()),
        }
    }
}

impl Neg for Ratio {
    type Output = Self;
    fn neg(self) -> Self {
        -&self
    }
}

impl Sub for &Ratio {
    type Output = Ratio;
    fn sub(self, other: Self) -> Ratio {
        self.add(&other.neg())
    }
}

impl Div for &Ratio {
    type Output = Ratio;
    fn div(self, other: Self) -> Ratio {
        self.mul(&other.inv())
    }
}

/// An operator on an owned number and its assignment, from the one on references.
macro_rules! by_reference {
    ($($Operator:ident $operate:ident $Assign:ident $assign:ident),*) => {$(
        impl $Operator<&Self> for Ratio {
            type Output = Self;
            fn $operate(self, other: &Self) -> Self {
                (&self).$operate(other)
            }
        }

        impl $Assign<&Self> for Ratio {
            fn $assign(&mut self, other: &Self) {
                *self = (&*self).$operate(other);
            }
        }
    )*};
}

by_reference!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign
);

impl Ord for Ratio {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.small_parts(), other.small_parts()) {
            (Some((a, b)), Some((c, d))) => times(a, d).cmp(&times(c, b)),
            _ => self.wide().cmp(&other.wide()),
        }
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Ratio {
    fn from(whole: i64) -> Self {
        Self::in_lowest_terms(whole.into(), 1)
    }
}

impl From<i32> for Ratio {
    fn from(whole: i32) -> Self {
        i64::from(whole).into()
    }
}

impl From<Integer> for Ratio {
    fn from(whole: Integer) -> Self {
        Rational::from(whole).into()
    }
}

impl From<Rational> for Ratio {
    fn from(number: Rational) -> Self {
        match (number.numer().to_i64(), number.denom().to_i64()) {
            (Some(above), Some(below)) => Self::in_lowest_terms(above.into(), below.into()),
            _ => Self(Storage::Large(Box::new(number))),
        }
    }
}

impl From<&Rational> for Ratio {
    fn from(number: &Rational) -> Self {
        number.clone().into()
    }
}

impl fmt::Debug for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.wide())
    }
}
