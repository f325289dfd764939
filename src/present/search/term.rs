//! One term of a bracketing.

use std::rc::Rc;

use super::cheapest::Search;
use crate::algebra::Ratio;
use crate::present::parts::{Base, Best, Bracketing, Factor, Product, SumId, Term};

impl Search {
    /// The factors side by side as a form of `value`, with `special` as the form of one of the sums.
    pub fn term(&mut self, value: &Product, factors: &Product, special: Option<(SumId, Best)>) -> Best {
        // The special sum has taken other factors in, so it must not fuse with a root or sign of itself.
        let special = special.map(|(sum, best)| (sum, best, factors.exponent(Base::Sum(sum))));
        let fused = match &special {
            Some((sum, ..)) => self.fused(&factors.clone().without(Base::Sum(*sum))),
            None => self.fused(factors),
        };
        match (&special, fused.powers(), fused.number.is_one()) {
            (Some((_, best, 1)), [], true) => return best.clone(),
            (None, [(Base::Sum(sum), 1)], true) => return self.sum(*sum),
            _ => {}
        }
        let factor = |&(base, exponent): &(Base, i32)| match base {
            Base::Letter(var) => (Factor::Letter(self.rewriter.letters.get(var)), exponent),
            Base::Sum(sum) => (Factor::Bracket(sum, self.sum(sum).enclosed), exponent),
        };
        let special = special.map(|(sum, best, exponent)| (Factor::Bracket(sum, best.enclosed), exponent));
        let factors = fused.powers().iter().map(factor).chain(special).collect();
        let negative = fused.number.is_negative();
        let value = value.clone().scaled(&Ratio::from(if negative { -1 } else { 1 }));
        let term = Term { number: fused.number.abs(), factors, value };
        Best::of(Bracketing {
            cost: term.cost(self.numerals),
            terms: [(Rc::new(term), negative)].into_iter().collect(),
        })
    }
}
