//! Values kept whole under a name, so that a long elimination is never multiplied out.

use super::atom::Atom;
use super::fraction::Value;
use crate::algebra::budget::Budget;
use crate::algebra::polynomial::Var;

impl Value {
    /// The same value as one atom, unless it is as short as a name for it would be.
    pub fn as_intermediate(&self, letter: &'static str) -> Self {
        let steps = self.vars().into_iter().filter(|var| var.is_intermediate()).count();
        if self.polys().all(|poly| poly.len() <= 1) && steps <= 2 {
            return self.clone();
        }
        Var::of(Atom::Intermediate(self.clone(), letter)).into()
    }

    /// With its intermediates written out, the latest first, if the budget allows.
    pub fn unfolded(&self, budget: Budget) -> Option<Self> {
        let mut value = self.clone();
        while let Some(var) = value.vars().into_iter().rfind(|var| var.is_intermediate()) {
            let inner = var.atom().arguments().pop()?;
            if !budget.allows(value.terms() * inner.terms()) {
                return None;
            }
            value = value.with_var(var, &inner).ok()?;
        }
        Some(value)
    }
}
