//! Whether a factor across the line could cancel against the terms of a sum.

use super::rewriter::Rewriter;
use crate::algebra::Var;
use crate::present::parts::{Base, LetterKind, SumId};

impl Rewriter {
    /// The greatest power of it that one of the sum's terms could cancel.
    pub fn reach(&self, sum: SumId, base: Base) -> i32 {
        let Base::Letter(var) = base else { return i32::MAX };
        let poly = self.sums.poly(sum);
        self.relatives(var).into_iter().map(|own| poly.degree(own) as i32).max().unwrap_or(0).max(1)
    }

    /// Whether this factor across the line could cancel against some of the sum's terms.
    pub fn may_cancel(&self, sum: SumId, base: Base) -> bool {
        let vars = self.sums[sum].vars.clone();
        let is_within = |own: &Var| vars.binary_search(own).is_ok();
        let direct = match base {
            Base::Letter(var) => self.relatives(var).iter().any(is_within),
            Base::Sum(other) => self.sums[other].vars.iter().all(is_within),
        };
        direct || vars.iter().any(|&var| self.is_made_of(var, base))
    }

    fn relatives(&self, var: Var) -> [Var; 2] {
        self.letters.angle_of(var).map_or([var, var], |angle| [angle.sine, angle.cosine])
    }

    /// Whether it is a root or the sign of something with this factor.
    pub fn is_made_of(&self, var: Var, base: Base) -> bool {
        match &self.letters.get(var).kind {
            LetterKind::Root { radicand: inner, .. } | LetterKind::Sign(inner) => inner.exponent(base) != 0,
            _ => false,
        }
    }
}
