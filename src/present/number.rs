//! How the number in a product is written.

use rug::{Integer, Rational};

use super::product::Product;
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
        let number = number.clone().to_multi_prec();
        let below = match self {
            Self::Fractions => number.denom().clone(),
            Self::Decimals => without_tens(number.denom()),
        };
        let above: Rational = number * &below;
        let numeral = if above.is_integer() { Numeral::Fraction } else { Numeral::Decimal };
        (Expr::new(Kind::Number(above, numeral)), Expr::number(below))
    }

    /// How many symbols the number of this product takes.
    pub fn symbols(self, product: &Product) -> u32 {
        let is_alone = product.powers().iter().all(|(_, exponent)| *exponent < 0);
        let (above, below) = match self {
            _ if product.number.is_one() => (false, false),
            Self::Fractions => (!product.number.numerator_ref().abs().is_one(), !product.number.is_integer()),
            Self::Decimals => {
                let (above, below) = self.parts(&product.number.abs());
                (!above.is_integer(1), !below.is_integer(1))
            }
        };
        u32::from(above || is_alone) + u32::from(below)
    }
}

fn without_tens(number: &Integer) -> Integer {
    number.clone().remove_factor(&Integer::from(2)).0.remove_factor(&Integer::from(5)).0
}
