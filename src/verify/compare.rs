//! Whether two computed numbers are the same. A true difference stays as the precision grows,
//! and rounding error shrinks, so no tolerance needs guessing.

use rug::Float;

use crate::numeric::{Precision, Real};

/// The precisions that are tried in turn, for as long as a comparison is in doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precisions {
    /// For states at the end of a long integration.
    Far,
    Usual,
    /// To expose a claim that is very nearly true.
    Deep,
}

/// The digits to which values agree on the usual precisions.
pub const DIGITS: u32 = 50;

impl Precisions {
    /// MPFR is fastest just below two and three words.
    pub fn levels(self) -> [Precision; 4] {
        match self {
            Self::Far => [127, 191, 256, 384],
            Self::Usual => [256, 320, 448, 704],
            Self::Deep => [768, 832, 896, 960],
        }
        .map(Precision)
    }

    /// The leading bits that must agree: 26, 57 and 183 digits.
    fn bits(self) -> i32 {
        self.levels()[0].trusted() - 16
    }
}

#[derive(Clone, Debug)]
pub struct Sides {
    pub left: Float,
    pub right: Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Same,
    Different,
    InDoubt,
}

/// What is only rounding error falls by at least this many bits from one level to the next,
/// even at a double root, where half the digits are lost.
const SHRINKAGE: i32 = 16;
const STABLE_BITS: i32 = 8;

fn below(small: &Float, large: Option<i32>, bits: i32) -> bool {
    small.is_zero() || small.get_exp() < large.map(|order| order - bits)
}

impl Sides {
    fn difference(&self) -> Float {
        self.left.clone() - &self.right
    }

    fn order(&self) -> Option<i32> {
        self.left.get_exp().max(self.right.get_exp())
    }

    /// `before` is the same comparison on the level below.
    pub fn compare(&self, before: Option<&Self>, precisions: Precisions) -> Comparison {
        let difference = self.difference();
        if below(&difference, self.order(), precisions.bits()) {
            return Comparison::Same;
        }
        let Some(before) = before else { return Comparison::InDoubt };
        if [&self.left, &self.right].into_iter().all(|side| below(side, before.order(), SHRINKAGE)) {
            Comparison::Same
        } else if below(&(difference.clone() - before.difference()), difference.get_exp(), STABLE_BITS) {
            Comparison::Different
        } else {
            Comparison::InDoubt
        }
    }

    /// `size` is that of the terms that went into them.
    pub fn is_within_rounding(&self, size: impl FnOnce() -> f64) -> bool {
        self.right.has_value() && below(&self.difference(), size().exponent(), self.left.precision().trusted())
    }

    /// Whether the difference is as small as the rounding of numbers near 1.
    pub fn is_minute(&self) -> bool {
        self.right.has_value() && below(&self.difference(), Some(0), self.left.precision().trusted() * 3 / 4)
    }

    /// Both values, with enough digits to tell them apart.
    pub fn shown(&self) -> [String; 2] {
        let shared = self.order().zip(self.difference().get_exp()).map_or(0, |(own, gap)| (own - gap).max(0));
        let digits = (shared as usize * 3 / 10 + 4).max(6);
        let noise = self.order().map(|order| order - self.left.precision().trusted() / 2);
        [&self.left, &self.right]
            .map(|side| if side.get_exp() < noise { "0".to_owned() } else { decimal(side, digits) })
    }
}

fn decimal(value: &Float, digits: usize) -> String {
    let (negative, digits, Some(point)) = value.to_sign_string_exp(10, Some(digits)) else {
        return if value.is_zero() { "0" } else { "no value" }.to_owned();
    };
    let (sign, digits) = (if negative { "−" } else { "" }, digits.trim_end_matches('0'));
    let with_point = |whole: usize| match digits.split_at_checked(whole) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
        _ => format!("{digits:0<whole$}"),
    };
    match point {
        -3..=0 => format!("{sign}0.{}{digits}", "0".repeat(point.unsigned_abs() as usize)),
        1..=9 => format!("{sign}{}", with_point(point as usize)),
        _ => format!("{sign}{}e{}", with_point(1), point - 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(bits: u32, left: &str, right: &str) -> Sides {
        let [left, right] = [left, right].map(|text| Float::with_val(bits, Float::parse(text).unwrap()));
        Sides { left, right }
    }

    #[test]
    fn what_shrinks_is_rounding_and_what_stays_is_real() {
        let compare =
            |low: &str, high: &str| sides(320, high, "0").compare(Some(&sides(256, low, "0")), Precisions::Usual);
        assert_eq!(compare("1e-70", "3e-90"), Comparison::Same);
        assert_eq!(compare("1e-70", "1e-70"), Comparison::Different);
        assert_eq!(compare("1e70", "1e90"), Comparison::InDoubt);
    }

    #[test]
    fn values_are_shown_as_far_as_they_differ() {
        assert_eq!(sides(256, "-20", "0.00125").shown(), ["−20", "0.00125"]);
        assert_eq!(sides(256, "1.5e30", "1.500000000003e30").shown(), ["1.5e30", "1.500000000003e30"]);
    }
}
