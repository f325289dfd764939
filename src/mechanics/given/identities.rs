//! What the constraints and the equations of motion show to be zero at every state.

use std::collections::BTreeSet;

use super::restriction::Restriction;
use crate::algebra::{Budget, Poly, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame};
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::dynamics::{Equations, Solution};
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, Kinematics, unknowns_in};
use crate::mechanics::lazy::Lazy;

pub struct Identities<'a> {
    pub(super) kinematics: &'a Kinematics<'a>,
    pub(super) equations: &'a Equations<'a>,
    pub(super) solution: &'a Solution<'a>,
    pub(super) evaluator: Evaluator<'a>,
    pub(super) poles: Lazy<BTreeSet<Poly>>,
    pub(super) jumping_speeds: Lazy<BTreeSet<Var>>,
}

impl<'a> Identities<'a> {
    pub fn new(solution: &'a Solution<'a>) -> Self {
        let evaluator = Evaluator::with_solution(solution);
        let (poles, jumping_speeds) = Default::default();
        Self {
            kinematics: solution.kinematics,
            equations: solution.equations,
            solution,
            evaluator,
            poles,
            jumping_speeds,
        }
    }

    /// Resolved, with the restriction's values in and no intermediate left, if that is not too large.
    pub fn explicit(&self, value: &Value, restriction: &Restriction) -> Outcome<Option<Value>> {
        // With numbers for everything, a chain of intermediates collapses at once.
        let in_steps = restriction.apply(&self.solution.resolve(value)?.without_removable_poles())?;
        if let Some(short) = in_steps.unfolded(Budget::of(PROOF_WORK / 30)) {
            return Ok(Some(short));
        }
        let in_full = self.solution.resolve_in_full(value)?.map(|in_full| restriction.apply(&in_full)).transpose()?;
        Ok(in_full.unwrap_or(in_steps).unfolded(Budget::of(PROOF_WORK)))
    }

    /// Coulomb's law gives no force where nothing slips, so neither do the equations of motion.
    pub fn check_slipping(&self, expr: &Expr, restriction: &Restriction) -> Outcome<()> {
        for (part, slip) in self.kinematics.system.slips().filter(|_| restriction.fixes_instant()) {
            let is_zero = |own: &Expr| restriction.shows_zero(&restriction.apply(&self.evaluator.solved(own)?)?);
            let has_forces =
                |own: &Expr| self.evaluator.value(own, Frame::Chart).is_ok_and(|own| !unknowns_in(&own).is_empty());
            if expr.components().iter().any(has_forces) && slip.iter().all(|own| is_zero(own).unwrap_or(false)) {
                let error = Diagnostic::input(format!(
                    "`{}` does not slip at these values, so its friction is not μ N",
                    part.name
                ));
                let hint = "for the forces as it slides, leave the speed open and give its sign, as in `assume x' > 0`";
                return Err(error.hint(hint).into());
            }
        }
        Ok(())
    }

    /// Whether the constraints and the equations of motion show that it is zero.
    pub fn vanishes(&self, value: &Value, restriction: &Restriction) -> Outcome<bool> {
        if value.is_zero() {
            return Ok(true);
        }
        if !self.solution.is_closed() && !unknowns_in(value).is_empty() {
            // Much holds whatever the multipliers are, and then their long chains need not be opened.
            let unsolved = restriction.apply(&self.equations.in_multipliers(value)?)?;
            if restriction.shorten(&unsolved)?.is_zero() || restriction.apply(&self.solution.resolve(value)?)?.is_zero()
            {
                return Ok(true);
            }
        }
        self.explicit(value, restriction)?.map_or(Ok(false), |explicit| restriction.shows_zero(&explicit))
    }
}
