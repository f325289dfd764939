//! How the number in a product is written.

use rug::{Integer, Rational};

use crate::algebra::Ratio;
use crate::expr::{Expr, Kind, Numeral};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numerals {
    Fractions,
    /// 1.962 for 981/500, and 9.81/7 for 981/700.
    Decimals,
}

impl Numerals {
    /// The parts of a positive number above and below the line.
    pub fn parts(self, number: &Ratio) -> (Expr, Expr) {
        self.parts_of(number.to_multi_prec())
    }

    pub fn parts_of(self, number: Rational) -> (Expr, Expr) {
        let below = match self {
            Self::Fractions => number.denom().clone(),
            Self::Decimals => without_tens(number.denom()),
        };
        let above: Rational = number * &below;
        let numeral = if above.is_integer() { Numeral::Fraction } else { Numeral::Decimal };
        (Expr::new(Kind::Number(above, numeral)), Expr::number(below))
    }

    /// Whether each of those parts is other than 1.
    pub fn shown(self, number: &Ratio) -> (bool, bool) {
        if self == Self::Fractions || number.is_integer() {
            return (!number.numerator().is_one(), !number.is_integer());
        }
        let (above, below) = self.parts(number);
        (!above.is_integer(1), !below.is_integer(1))
    }
}

fn without_tens(number: &Integer) -> Integer {
    number.clone().remove_factor(&Integer::from(2)).0.remove_factor(&Integer::from(5)).0
}
