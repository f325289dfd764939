//! Proofs of claims by exact algebra. Failing to find one says nothing: only a real state refutes.

use super::Mechanism;
use super::failure::{Failure, Outcome};
use super::leaves::unknowns_in;
use super::setting::{PROOF_WORK, Setting, Using};
use crate::algebra::{Atom, Budget, Role, Value, Var};
use crate::derivation::{Closed, Ground, Holonomy, Proof, Rheonomy};
use crate::diagnostic::Fault;
use crate::expr::{Expr, Frame, Function, Kind, Quantity};
use crate::model::{Assertion, Claim, Given, Property};

/// The highest order of differential equation that a proof by uniqueness looks for.
const HIGHEST_ORDER: usize = 3;
/// Such a proof is given up once a rate is heavier than this.
const HEAVIEST_RATE: usize = 2000;

impl Mechanism<'_> {
    pub fn prove(&self, claim: &Claim) -> Outcome<Proof> {
        let mut closed = Vec::new();
        let ground = match self.ground(claim, &mut closed) {
            // The numerical route can still judge a mode that has no closed form.
            Err(Failure::Refused(error)) if error.fault == Fault::Limit && !mentions_solve(&claim.assertion) => None,
            ground => ground?,
        };
        Ok(Proof { ground, closed })
    }

    fn ground(&self, claim: &Claim, closed: &mut Vec<Closed>) -> Outcome<Option<Ground>> {
        let given = &claim.given;
        let constants = || self.setting(&given.keeping(|target| target.is_constant()));
        let mut determinate = |expr: &Expr| {
            let expr = self.in_closed_form(expr, given, closed)?;
            expr.components().iter().try_for_each(|component| self.check_determinate(component))?;
            Outcome::Ok(expr)
        };
        match &claim.assertion {
            Assertion::Equal(left, right) => {
                let (left, right) = (determinate(left)?, determinate(right)?);
                let counts =
                    [&left, &right].iter().any(|side| side.contains(|kind| *kind == Kind::Quantity(Quantity::Rank)));
                let mut ground = (!counts || self.rank_is_proved()?).then_some(Ground::Identity);
                for (left, right) in left.components().into_iter().zip(right.components()) {
                    let own = self.ground_for_zero(&(left - right), given)?;
                    ground = ground.zip(own).map(|(so_far, own)| if own == Ground::Identity { so_far } else { own });
                }
                Ok(ground)
            }
            Assertion::AtLeast { greater: a, lesser: b } | Assertion::About { value: a, target: b, .. } => {
                determinate(a).and(determinate(b)).map(|_| None)
            }
            Assertion::Has { property: Property::Conserved(quantity), negated } => {
                let (quantity, mut holds) = (determinate(quantity)?, !negated);
                let motions = self.setting(&given.keeping(|target| target.is_constant() || target.is_initial()))?;
                for component in quantity.components() {
                    holds = holds
                        && (self.shows_conserved(&component, &*constants()?)?
                            || self.shows_conserved_by_laws(&component, &motions)?);
                }
                Ok(holds.then_some(Ground::Identity))
            }
            Assertion::Has { property: Property::Holonomic, negated } => Ok(match self.holonomy(&*constants()?)? {
                Holonomy::NotIntegrable(_) => None,
                holonomy => (holonomy.is_holonomic() != *negated).then_some(Ground::Structure),
            }),
            Assertion::Has { property: Property::Scleronomic, negated } => {
                Ok(((self.rheonomy(&*constants()?)? == Rheonomy::Scleronomic) != *negated).then_some(Ground::Structure))
            }
        }
    }

    fn check_determinate(&self, expr: &Expr) -> Outcome<()> {
        let value = self.value(expr, Frame::Chart)?;
        match self.motion()?.leaves_some_open {
            true => self.determinate(&self.resolve(&value)?).map(drop),
            false => self.check_divisors(&value),
        }
    }

    fn ground_for_zero(&self, difference: &Expr, given: &Given) -> Outcome<Option<Ground>> {
        let value = self.value(difference, Frame::Chart)?;
        let attempt = || {
            let setting = self.setting(given)?;
            if self.vanishes(&value, &setting)? {
                return Ok(Some(Ground::Identity));
            }
            let Some(explicit) = self.explicit(&value, &setting)? else { return Ok(None) };
            if setting.shows_zero_using(self, &explicit, Using::Laws)? {
                return Ok(Some(Ground::Conservation));
            }
            let motions = self.setting(&given.keeping(|target| target.is_constant() || target.is_initial()))?;
            Ok(self.stays_zero(&value, &motions)?.then_some(Ground::Uniqueness))
        };
        // Where the values meet a pole of our form, the numerical route decides if it is a real one.
        attempt().or_else(|failure| if matches!(failure, Failure::Undefined(_)) { Ok(None) } else { Err(failure) })
    }

    /// Resolved, with the setting's values in and no intermediate left, if that is not too large.
    fn explicit(&self, value: &Value, setting: &Setting) -> Outcome<Option<Value>> {
        // With numbers for everything, a chain of intermediates collapses at once.
        let in_steps = setting.apply(&self.resolve(value)?.without_removable_poles())?;
        if let Some(short) = in_steps.unfolded(Budget::of(PROOF_WORK / 30)) {
            return Ok(Some(short));
        }
        let in_full = self.resolve_in_full(value)?.map(|in_full| setting.apply(&in_full)).transpose()?;
        Ok(in_full.unwrap_or(in_steps).unfolded(Budget::of(PROOF_WORK)))
    }

    /// Whether the constraints and the equations of motion show that it is zero.
    fn vanishes(&self, value: &Value, setting: &Setting) -> Outcome<bool> {
        if value.is_zero() {
            return Ok(true);
        }
        if !self.motion()?.is_closed && !unknowns_in(value).is_empty() {
            // Much holds whatever the multipliers are, and then their long chains need not be opened.
            let unsolved = setting.apply(&self.in_multipliers(value)?)?;
            if setting.shorten(self, &unsolved)?.is_zero() || setting.apply(&self.resolve(value)?)?.is_zero() {
                return Ok(true);
            }
        }
        self.explicit(value, setting)?.map_or(Ok(false), |explicit| setting.shows_zero(self, &explicit))
    }

    /// A sign or a polar angle can jump while its derivative is zero. It does not if its argument is
    /// constant, and neither does a sign times its own argument, which is an absolute value.
    fn is_continuous(&self, value: &Value, setting: &Setting) -> Outcome<bool> {
        let inner =
            value.atoms().into_iter().filter(|var| var.role() >= Role::Time).flat_map(|var| var.atom().arguments());
        for part in inner.chain([value.clone()]) {
            for var in part.vars().into_iter().filter(|var| var.role() >= Role::Time) {
                let atom = var.atom();
                let may_jump = match &*atom {
                    Atom::Sign(argument) => {
                        let side = |sign| part.with_var(var, &Value::number(sign));
                        let jump = side(1).and_then(|right| Ok(&right - &side(-1)?));
                        !jump.is_ok_and(|jump| jump.numerator().over(argument).is_some())
                    }
                    other => matches!(other, Atom::Inverse(Function::Atan2, _)),
                };
                for argument in atom.arguments().iter().filter(|_| may_jump) {
                    if !self.vanishes(&self.rate(&self.in_chart(argument)?)?, setting)? {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Whether its rate vanishes identically, under a setting of constants.
    pub fn shows_conserved(&self, quantity: &Expr, constants: &Setting) -> Outcome<bool> {
        let rate = self.value(&quantity.clone().rate(), Frame::Chart)?;
        Ok(self.vanishes(&rate, constants)?
            && self.is_continuous(&self.resolve(&self.value(quantity, Frame::Model)?)?, constants)?)
    }

    /// Whether it is constant on the motions from given initial values.
    fn shows_conserved_by_laws(&self, quantity: &Expr, motions: &Setting) -> Outcome<bool> {
        let change = quantity.clone() - quantity.clone().initial();
        Ok(motions.given.0.iter().any(|own| own.target.is_initial())
            && self.ground_for_zero(&change, &motions.given)?.is_some())
    }

    /// Whether d and its first rates start at zero, and the next is a regular multiple of one of
    /// them: then d is the one solution of a linear equation without a source, which is zero.
    fn stays_zero(&self, difference: &Value, motions: &Setting) -> Outcome<bool> {
        let mut rate = self.resolve(difference)?;
        if rate.any_var(Var::is_held) {
            return Ok(false);
        }
        let mut earlier = Vec::new();
        for _ in 0..HIGHEST_ORDER {
            if rate.weight() > HEAVIEST_RATE
                || !self.is_continuous(&rate, motions)?
                || !motions.shows_zero(self, &motions.apply(&self.at_start(&rate)?)?)?
            {
                return Ok(false);
            }
            earlier.push(motions.apply(&rate)?);
            rate = self.resolve(&self.rate(&rate)?)?;
            for using in [Using::Start, Using::Laws] {
                let [rules] = &motions.branches(self, using)?[..] else { continue };
                let next = rules.reduce(&motions.apply(&rate)?)?;
                let is_multiple = |of: &Value| {
                    let ratio = rules.reduce(of).and_then(|of| next.over(&of));
                    ratio.is_ok_and(|ratio| ratio.has_steady_denominator())
                };
                if next.is_zero() || earlier.iter().any(is_multiple) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn mentions_solve(assertion: &Assertion) -> bool {
    let is_solve = |kind: &Kind| matches!(kind, Kind::Quantity(Quantity::Solve { .. }));
    match assertion {
        Assertion::Equal(a, b)
        | Assertion::AtLeast { greater: a, lesser: b }
        | Assertion::About { value: a, target: b, .. } => a.contains(is_solve) || b.contains(is_solve),
        Assertion::Has { property: Property::Conserved(quantity), .. } => quantity.contains(is_solve),
        Assertion::Has { .. } => false,
    }
}
