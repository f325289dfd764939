//! Which factors of a product are worth taking into one of its sums, as 1/l in (φ′² cos θ − g/l) sin θ.

use super::cheapest::Search;
use crate::present::parts::{Base, Class, NESTED_BRACKET, Product, SYMBOL, SumId};

impl Search {
    pub fn distributable(&mut self, product: &Product, sum: SumId, exponent: i32) -> Vec<Product> {
        let rest = product.clone().without(Base::Sum(sum));
        let distributable =
            if exponent > 0 { self.distributable_above(&rest, sum) } else { self.distributable_below(&rest, sum) };
        let mut distinct = Vec::new();
        for factor in distributable {
            if !factor.is_one() && !distinct.contains(&factor) {
                distinct.push(factor);
            }
        }
        distinct
    }

    fn distributable_above(&mut self, rest: &Product, sum: SumId) -> Vec<Product> {
        let below = rest.keeping(|_, exponent| exponent < 0);
        let fraction = rest.number.denominator().inv();
        let mut cancelling = Vec::new();
        for &(base, exponent) in below.powers() {
            if self.rewriter.may_cancel(sum, base) && !self.rewriter.is_spent() {
                cancelling.push((base, exponent.max(-self.rewriter.reach(sum, base))));
            }
        }
        let mut distributable = Vec::new();
        if !cancelling.is_empty() {
            distributable.push(Product::of(cancelling.iter().copied()));
            if cancelling.len() <= 3 {
                distributable.extend(cancelling.iter().map(|&power| Product::of([power])));
            }
            distributable.push(below.scaled(&fraction));
        } else if rest.has_denominator() {
            return distributable;
        } else {
            distributable.push(Product::number(fraction));
        }
        if rest.sums().all(|(_, exponent)| exponent < 0) {
            let inner = self.sum(sum).open;
            let above = rest.letters().filter(|(_, exponent)| *exponent > 0);
            let repeated: u32 = above.map(|(var, _)| self.rewriter.letters.get(var).cost).sum();
            // Multiplying out pays only by cancelling, by merging numbers, or by undoing nested brackets.
            if (inner.terms.len() as u32 - 1) * repeated < inner.cost.nesting + NESTED_BRACKET + 2 * SYMBOL {
                distributable.push(rest.clone());
            }
        }
        distributable
    }

    /// Only into a sum of constants, and only what then leaves its upper line altogether, as in m₁ + m₂ + I/R².
    fn distributable_below(&mut self, rest: &Product, sum: SumId) -> Vec<Product> {
        let poly = self.rewriter.sums.poly(sum);
        let mut leaving = Vec::new();
        if poly.powers().any(|(var, _)| self.rewriter.letters.get(var).key.class > Class::Parameter) {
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
}
