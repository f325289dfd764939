//! Which factors of a product are worth taking into one of its sums, as 1/l in (φ′² cos θ − g/l) sin θ.

use super::cost::{NESTED_BRACKET, SYMBOL};
use super::letter::Nature;
use super::order::Class;
use super::product::{Base, Product, SumId};
use super::search::Search;
use crate::algebra::{Ratio, Var};

impl Search {
    pub fn intakes(&mut self, product: &Product, sum: SumId, exponent: i32) -> Vec<Product> {
        let rest = product.clone().without(Base::Sum(sum));
        let intakes = if exponent > 0 { self.intakes_above(&rest, sum) } else { self.intakes_below(&rest, sum) };
        let mut distinct = Vec::new();
        for intake in intakes {
            if !intake.is_one() && !distinct.contains(&intake) {
                distinct.push(intake);
            }
        }
        distinct
    }

    fn intakes_above(&mut self, rest: &Product, sum: SumId) -> Vec<Product> {
        let below = rest.keeping(|_, exponent| exponent < 0);
        let fraction = Ratio::from(rest.number.denominator()).inv();
        let mut cancelling = Vec::new();
        for &(base, exponent) in below.powers() {
            if self.may_cancel(sum, base) && !self.is_spent() {
                cancelling.push((base, exponent.max(-self.reach(sum, base))));
            }
        }
        let mut intakes = Vec::new();
        if !cancelling.is_empty() {
            intakes.push(Product::of(cancelling.iter().copied()));
            if cancelling.len() <= 3 {
                intakes.extend(cancelling.iter().map(|&power| Product::of([power])));
            }
            intakes.push(below.scaled(&fraction));
        } else if rest.has_denominator() {
            return intakes;
        } else {
            intakes.push(Product::number(fraction));
        }
        if rest.sums().all(|(_, exponent)| exponent < 0) {
            let inner = self.sum(sum).open;
            let above = rest.letters().filter(|(_, exponent)| *exponent > 0);
            let repeated: u32 = above.map(|(var, _)| self.letter(var).cost).sum();
            // Multiplying out pays only by cancelling, by merging numbers, or by undoing nested brackets.
            if (inner.terms.len() as u32 - 1) * repeated < inner.cost.nesting + NESTED_BRACKET + 2 * SYMBOL {
                intakes.push(rest.clone());
            }
        }
        intakes
    }

    /// Only into a sum of constants, and only what then leaves its upper line altogether, as in m₁ + m₂ + I/R².
    fn intakes_below(&mut self, rest: &Product, sum: SumId) -> Vec<Product> {
        let poly = self.poly(sum);
        let mut leaving = Vec::new();
        if poly.powers().any(|(var, _)| self.letter(var).place.class > Class::Parameter) {
            return Vec::new();
        }
        for (var, exponent) in rest.letters() {
            let degree = poly.degree(var) as i32;
            if (1..=exponent).contains(&degree) {
                leaving.push((Base::Letter(var), degree));
            }
        }
        let singles = leaving.iter().take(3).map(|&power| Product::of([power]));
        [Product::of(leaving.iter().copied())].into_iter().chain(singles).collect()
    }

    /// The greatest power of it that one of the sum's terms could cancel.
    fn reach(&mut self, sum: SumId, base: Base) -> i32 {
        let Base::Letter(var) = base else { return i32::MAX };
        let poly = self.poly(sum);
        self.relatives(var).into_iter().map(|own| poly.degree(own) as i32).max().unwrap_or(0).max(1)
    }

    /// Whether this factor across the line could cancel against some of the sum's terms.
    pub fn may_cancel(&mut self, sum: SumId, base: Base) -> bool {
        let vars = self.sums[sum.0].vars.clone();
        let is_within = |own: &Var| vars.binary_search(own).is_ok();
        let direct = match base {
            Base::Letter(var) => self.relatives(var).iter().any(is_within),
            Base::Sum(other) => self.sums[other.0].vars.iter().all(is_within),
        };
        direct || vars.iter().any(|&var| self.is_made_of(var, base))
    }

    fn relatives(&mut self, var: Var) -> [Var; 2] {
        self.angle_of(var).map_or([var, var], |angle| [angle.sine, angle.cosine])
    }

    /// Whether it is a root or the sign of something with this factor.
    pub fn is_made_of(&mut self, var: Var, base: Base) -> bool {
        match &self.letter(var).nature {
            Nature::Root { radicand: inner, .. } | Nature::Sign(inner) => inner.exponent(base) != 0,
            _ => false,
        }
    }
}
