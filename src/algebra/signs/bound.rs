//! The ends of ranges. They are exact, so that sin θ is positive for 0 < θ < π and for no wider range.

use std::cmp::Ordering;

use rug::Float;
use rug::float::{Round, Special};

use crate::algebra::engine::Ratio;
use crate::algebra::sample::Enclosure;
use crate::expr::Function;

/// Of the enclosures that stand in where a bound has no exact image.
const PRECISION: u32 = 192;
/// A rounded number beyond 2 to this power, or its inverse, is not worth writing out as a fraction.
const GREATEST_EXPONENT: i32 = 8192;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Bound {
    MinusInfinity,
    /// a + b π
    Finite(Ratio, Ratio),
    Infinity,
}

impl Bound {
    pub fn number(number: impl Into<Ratio>) -> Self {
        Self::Finite(number.into(), Ratio::zero())
    }

    /// So many times π/2.
    pub fn quarter_turns(count: i64) -> Self {
        Self::Finite(Ratio::zero(), Ratio::new(count, 2))
    }

    /// The number itself, or a simpler one on that side of it.
    pub fn of_float(number: &Float, side: Round) -> Self {
        let (is_negative, exponent) = (number.is_sign_negative(), number.get_exp().unwrap_or(0));
        let is_outward = is_negative == (side == Round::Down);
        let power = |exponent| Float::with_val(PRECISION, if is_negative { -1 } else { 1 }) << exponent;
        let simpler = match exponent {
            _ if exponent > GREATEST_EXPONENT && is_outward => None,
            _ if exponent > GREATEST_EXPONENT => power(GREATEST_EXPONENT - 1).to_rational(),
            _ if exponent < -GREATEST_EXPONENT && is_outward => power(-GREATEST_EXPONENT).to_rational(),
            _ if exponent < -GREATEST_EXPONENT => Some(0.into()),
            _ => number.to_rational(),
        };
        match simpler {
            Some(simpler) => Self::number(&simpler),
            None if is_negative => Self::MinusInfinity,
            None => Self::Infinity,
        }
    }

    pub fn as_number(&self) -> Option<&Ratio> {
        match self {
            Self::Finite(number, turns) if turns.is_zero() => Some(number),
            _ => None,
        }
    }

    pub fn enclosure(&self) -> Enclosure {
        self.enclosure_to(PRECISION)
    }

    fn enclosure_to(&self, precision: u32) -> Enclosure {
        let infinite = |end| Enclosure::between(Float::with_val(precision, end), Float::with_val(precision, end));
        match self {
            Self::MinusInfinity => infinite(Special::NegInfinity),
            Self::Infinity => infinite(Special::Infinity),
            Self::Finite(a, b) => {
                &Enclosure::of_ratio(a, precision) + &(&Enclosure::of_ratio(b, precision) * &Enclosure::pi(precision))
            }
        }
    }

    pub fn sign(&self) -> Ordering {
        match self {
            Self::MinusInfinity => Ordering::Less,
            Self::Infinity => Ordering::Greater,
            Self::Finite(a, b) if a.is_zero() || b.is_zero() => (a + b).cmp(&Ratio::zero()),
            // π is irrational, so some precision tells.
            Self::Finite(..) => {
                (0..).find_map(|more| self.enclosure_to(PRECISION << more).sign()).unwrap_or(Ordering::Equal)
            }
        }
    }

    /// `None` for ∞ − ∞.
    pub fn plus(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Finite(a, b), Self::Finite(c, d)) => Some(Self::Finite(a + c, b + d)),
            (Self::Finite(..), infinite) | (infinite, Self::Finite(..)) => Some(infinite.clone()),
            _ => (self == other).then(|| self.clone()),
        }
    }

    /// `None` where that has π² in it. As the ends of ranges, 0 times ∞ is 0.
    pub fn times(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Finite(a, b), Self::Finite(c, d)) => {
                (b.is_zero() || d.is_zero()).then(|| Self::Finite(a * c, &(a * d) + &(b * c)))
            }
            _ => Some(match self.sign() as i8 * other.sign() as i8 {
                0 => Self::number(0),
                1 => Self::Infinity,
                _ => Self::MinusInfinity,
            }),
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::MinusInfinity => Self::Infinity,
            Self::Finite(a, b) => Self::Finite(-a.clone(), -b.clone()),
            Self::Infinity => Self::MinusInfinity,
        }
    }

    /// Its image, at the points where that is again a bound and no binary fraction finds it.
    pub fn exactly_through(&self, function: Function) -> Option<Self> {
        let sixths = |count: i64| Self::Finite(Ratio::zero(), Ratio::new(count, 6));
        let halves = || (self.as_number()? * &Ratio::from(2)).to_i64();
        match (function, self) {
            (Function::Sin, Self::Finite(a, b)) if a.is_zero() => {
                let sixths = (b * &Ratio::from(6)).to_i64()?.rem_euclid(12);
                let halves = [Some(0), Some(1), None, Some(2), None, Some(1)][sixths as usize % 6]?;
                Some(Self::number(Ratio::new(if sixths < 6 { halves } else { -halves }, 2)))
            }
            (Function::Asin, _) => {
                halves().map(|halves| sixths(if halves.abs() == 2 { 3 * halves / 2 } else { halves }))
            }
            (Function::Acos, _) => self.exactly_through(Function::Asin)?.negated().plus(&Self::quarter_turns(1)),
            (Function::Atan, Self::MinusInfinity | Self::Infinity) => Some(Self::quarter_turns(self.sign() as i64)),
            (Function::Atan, _) => halves()
                .filter(|halves| halves.abs() == 2)
                .map(|halves| Self::Finite(Ratio::zero(), Ratio::new(halves, 8))),
            (Function::Sqrt, _) => {
                let (above, below) = self.as_number()?.to_multi_prec().into_numer_denom();
                let is_square = above.is_perfect_square() && below.is_perfect_square();
                is_square.then(|| Self::number(rug::Rational::from((above.sqrt(), below.sqrt()))))
            }
            _ => None,
        }
    }
}

impl Ord for Bound {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Finite(a, b), Self::Finite(c, d)) if b == d => a.cmp(c),
            _ => self.plus(&other.negated()).map_or(Ordering::Equal, |difference| difference.sign()),
        }
    }
}

impl PartialOrd for Bound {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
