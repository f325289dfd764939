//! From a value to a product, and from a sum to its factors.

use std::rc::Rc;

use super::rewriter::Rewriter;
use crate::algebra::{Poly, Value, Var};
use crate::present::parts::{Base, Product, SumId};

/// A longer sum with no atom to collect by is not handed to the general factoriser.
const LARGEST_FACTORED: usize = 40;

impl Rewriter {
    pub fn product_of_value(&mut self, value: &Value) -> Product {
        let above = self.gathered(value.numerator());
        let below = self.product_of_factors(value.denominator().to_vec());
        self.sums.product_of(&above).over(&below)
    }

    /// In the factors that it would have in a denominator.
    pub fn factored(&mut self, poly: &Poly) -> Product {
        let (content, factors) = poly.factors();
        self.product_of_factors(factors).scaled(&content)
    }

    fn product_of_factors(&mut self, factors: Vec<(Poly, u32)>) -> Product {
        let mut product = Product::one();
        for (factor, power) in with_conjugates_joined(factors) {
            // Sums of angles can show a zero that the algebra did not see, which must not come below a line.
            let factor = Some(self.gathered(&factor)).filter(|gathered| !gathered.is_zero()).unwrap_or(factor);
            let mut factor = self.sums.product_of(&factor);
            // 1 − sin² is cos², which must be in sight to cancel.
            if let Some((sum, _)) = factor.clone().sums().next()
                && let Some(letters) = self.factorings(sum).iter().find(|own| own.sums().next().is_none())
                && letters.letters().all(|(var, _)| self.may_cancel(sum, Base::Letter(var)))
            {
                factor = factor.without(Base::Sum(sum)).times(letters);
            }
            product = product.times_power(&factor, power as i32);
        }
        product
    }

    /// The products that it equals, one for each of its spellings that has factors.
    pub fn factorings(&mut self, sum: SumId) -> Rc<[Product]> {
        if let Some(known) = self.factorings.get(&sum) {
            return known.clone();
        }
        let mut found = Vec::new();
        for spelling in self.spellings(sum).iter() {
            let mut product = self.sums.product_of(spelling);
            if let Some((rest, _)) = product.clone().sums().next() {
                let poly = self.sums.poly(rest);
                self.charge(poly.len());
                let factors = with_conjugates_joined(irreducibles(&poly));
                if factors.len() > 1 || factors[0].1 > 1 {
                    product = product.without(Base::Sum(rest));
                    for (factor, power) in factors {
                        product = product.times_power(&self.sums.product_of(&factor), power as i32);
                    }
                }
            }
            if !matches!(product.powers(), [(Base::Sum(_), 1)]) && !found.contains(&product) {
                found.push(product);
            }
        }
        self.factorings.entry(sum).or_insert(found.into()).clone()
    }
}

/// With (a − b)(a + b) as a² − b².
fn with_conjugates_joined(mut factors: Vec<(Poly, u32)>) -> Vec<(Poly, u32)> {
    for first in 0..factors.len() {
        for second in first + 1..factors.len() {
            let ((a, a_power), (b, b_power)) = (&factors[first], &factors[second]);
            let power = *a_power.min(b_power);
            let alike = a.len() == 2 && b.len() == 2 && a.terms().iter().zip(b.terms()).all(|(a, b)| a.0 == b.0);
            if let Some(joined) = (alike && power > 0).then(|| a * b).filter(|joined| joined.len() == 2) {
                factors[first].1 -= power;
                factors[second].1 -= power;
                factors.push((joined, power));
            }
        }
    }
    factors.retain(|(_, power)| *power > 0);
    factors
}

/// Primitive factors whose product is this primitive polynomial, which no letter divides.
///
/// Results in mechanics are linear in most of their letters, or in a letter's square. A factor
/// without such a letter divides both of its coefficients, so it is found in the shorter one.
fn irreducibles(poly: &Poly) -> Vec<(Poly, u32)> {
    let Some(coefficient) = shortest_coefficient(poly) else {
        return if poly.len() <= LARGEST_FACTORED { poly.factors().1 } else { vec![(poly.clone(), 1)] };
    };
    if coefficient.len() == 1 {
        return vec![(poly.clone(), 1)];
    }
    let common = Poly::term(coefficient.common_monomial(), 1.into());
    let (_, coefficient) = coefficient.over(&common).unwrap_or(coefficient).primitive();
    let (mut rest, mut factors) = (poly.clone(), Vec::new());
    for (factor, most) in irreducibles(&coefficient) {
        let mut power = 0;
        while power < most
            && let Some(quotient) = rest.over(&factor)
        {
            (rest, power) = (quotient, power + 1);
        }
        factors.extend((power > 0).then_some((factor, power)));
    }
    // What is left may still be a square or the like in that letter, which reads better whole.
    factors.push((rest, 1));
    factors
}

/// Among the letters that stand to one power only, the shortest coefficient of that power or of none.
fn shortest_coefficient(poly: &Poly) -> Option<Poly> {
    let mut powers: Vec<(Var, u32)> = poly.powers().collect();
    powers.sort_unstable();
    let single = powers.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].1 == run[run.len() - 1].1);
    let sides = single.flat_map(|run| [(run.len(), run[0].0, true), (poly.len() - run.len(), run[0].0, false)]);
    let (_, var, with) = sides.min()?;
    let terms = poly.terms().iter().filter(|(monomial, _)| (monomial.degree(var) > 0) == with);
    Some(terms.cloned().collect())
}
