//! What one term costs.

use std::rc::Rc;

use super::bracketing::{Factor, Term};
use super::cost::{
    BRACKET, Cost, FRACTION, NESTED_BRACKET, NESTED_CONSTANT, NESTED_FRACTION, SPLIT_POWER, STACKED_FRACTION, SYMBOL,
};
use super::letter::Letter;
use super::number::Numerals;
use super::order::Class;
use crate::algebra::Ratio;

impl Term {
    fn has_denominator(&self) -> bool {
        self.factors.iter().any(|(_, exponent)| *exponent < 0)
    }

    /// ½ m v², ¾ m g and ½ W cot θ, but F/3, m g/2 and m (a + b)/8.
    pub fn leads_with_fraction(&self, numerals: Numerals) -> bool {
        if self.number.is_integer() || numerals == Numerals::Decimals || self.has_denominator() {
            return false;
        }
        let has = |wanted: fn(Class, i32) -> bool| {
            self.factors.iter().any(|(factor, exponent)| match factor {
                Factor::Letter(letter) => wanted(letter.key.class, *exponent),
                Factor::Bracket(..) => wanted(Class::Bracket, *exponent),
            })
        };
        let has_function = has(|class, _| class >= Class::Trig);
        match self.factors.len() {
            0 => false,
            1 => has_function,
            _ if !self.number.numerator().is_one() || has_function => true,
            _ if has(|class, _| class == Class::Bracket) => self.number == Ratio::new(1, 2),
            _ => has(|_, exponent| exponent > 1),
        }
    }

    fn trigs(&self) -> impl Iterator<Item = &Rc<Letter>> {
        self.factors.iter().filter_map(|(factor, exponent)| match factor {
            Factor::Letter(letter) if letter.key.class == Class::Trig && *exponent > 0 => Some(letter),
            _ => None,
        })
    }

    fn splits_a_power(&self) -> bool {
        self.trigs().any(|outer| {
            self.factors.iter().any(|(factor, exponent)| match (factor, exponent) {
                (Factor::Bracket(_, form), 1) => {
                    form.terms.iter().flat_map(|(term, _)| term.trigs()).any(|inner| Rc::ptr_eq(inner, outer))
                }
                _ => false,
            })
        })
    }

    pub fn cost(&self, numerals: Numerals) -> Cost {
        let is_fraction = self.has_denominator();
        let (above, below) = numerals.shown(&self.number);
        let above =
            above || self.factors.iter().all(|(_, exponent)| *exponent < 0) || self.leads_with_fraction(numerals);
        let exponents = self.factors.iter().filter(|(_, exponent)| exponent.abs() > 1).count() as u32;
        // 1/m₁ + 1/m₂ is as plain as a sum of names.
        let is_reciprocal = self.number.is_one() && matches!(self.factors[..], [(Factor::Letter(_), -1)]);
        let line = Cost {
            open: if is_reciprocal { 0 } else { FRACTION },
            nesting: NESTED_FRACTION,
            stacking: STACKED_FRACTION,
        };
        let mut cost: Cost = self.factors.iter().map(|(factor, exponent)| factor.cost(*exponent, is_fraction)).sum();
        cost.open += SYMBOL * (u32::from(above) + u32::from(below) + exponents);
        // Such a bracket pays here, and not again for being nested.
        if self.splits_a_power() {
            cost = Cost { open: cost.open + SPLIT_POWER, nesting: cost.nesting.saturating_sub(SPLIT_POWER), ..cost };
        }
        if is_fraction { cost + line } else { cost }
    }
}

impl Factor {
    fn is_plain_constant(&self) -> bool {
        matches!(self, Self::Letter(letter) if letter.key.class <= Class::Parameter && letter.key.class != Class::Gravity)
    }

    fn cost(&self, exponent: i32, in_fraction: bool) -> Cost {
        let form = match self {
            Self::Letter(letter) => return Cost::of(letter.cost),
            Self::Bracket(_, form) => form,
        };
        let mut inner = form.terms.iter().flat_map(|(term, _)| &term.factors);
        let is_light = exponent < 0 || inner.all(|(factor, _)| factor.is_plain_constant());
        let (now, later) = if in_fraction { (form.cost.stacking, 0) } else { (0, form.cost.stacking) };
        Cost {
            open: form.cost.enclosed() + BRACKET + now,
            nesting: if is_light { NESTED_CONSTANT } else { NESTED_BRACKET },
            stacking: later,
        }
    }
}
