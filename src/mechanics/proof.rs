//! Proofs of claims by exact algebra. Failing to find one says nothing: only a real state refutes.

use super::closed_forms::{ClosedForms, along, in_time};
use super::conservation::Laws;
use super::constraints::Constraints;
use super::dynamics::Solution;
use super::evaluator::Evaluator;
use super::failure::{Failure, Outcome};
use super::given::{Identities, Restriction, Restrictions};
use super::kinematics::{Evaluate, Kinematics};
use crate::algebra::{Value, Var};
use crate::derivation::{Closed, Ground, Holonomy, Proof, Rheonomy};
use crate::diagnostic::Fault;
use crate::expr::quantity::{Dependence, Equilibrium};
use crate::expr::{Expr, Frame, Kind, Quantity};
use crate::model::{Assertion, Claim, Given, Property, Target};

/// The highest order of differential equation that a proof by uniqueness looks for.
const HIGHEST_ORDER: usize = 3;
/// Such a proof is given up once a rate is heavier than this.
const HEAVIEST_RATE: usize = 2000;

pub struct Prover<'a> {
    kinematics: &'a Kinematics<'a>,
    constraints: &'a Constraints<'a>,
    solution: &'a Solution<'a>,
    evaluator: Evaluator<'a>,
    restrictions: &'a Restrictions<'a>,
    identities: &'a Identities<'a>,
    laws: &'a Laws<'a>,
    closed_forms: &'a ClosedForms<'a>,
}

impl<'a> Prover<'a> {
    pub fn new(laws: &'a Laws<'a>, closed_forms: &'a ClosedForms<'a>) -> Self {
        let Laws { kinematics, constraints, solution, evaluator, restrictions, identities, .. } = *laws;
        Self { kinematics, constraints, solution, evaluator, restrictions, identities, laws, closed_forms }
    }

    pub fn prove(&self, claim: &Claim) -> Outcome<Proof> {
        let (mut closed, mut exceptions) = (Vec::new(), Vec::new());
        let explicit =
            self.closed_forms.explicit(&claim.given, &mut closed).map(|given| Claim { given, ..claim.clone() });
        let attempt = explicit.and_then(|own| Ok((self.ground(&own, &mut closed, &mut exceptions)?, own)));
        let (ground, claim) = match attempt {
            // The numerical route can still judge it: a mode by its formula, and the others by its procedures.
            Err(Failure::Refused(error)) if error.fault == Fault::Limit => {
                let is_procedural = claim.exprs().any(|own| own.contains(needs_procedure));
                return Ok(Proof {
                    closed,
                    unsolved: is_procedural.then(|| Failure::Refused(error).at(claim.span)),
                    ..Proof::default()
                });
            }
            attempt => attempt?,
        };
        exceptions.dedup();
        let denies_a_law =
            matches!(claim.assertion, Assertion::Has { property: Property::Conserved(_), negated: true });
        let (ground, shows_opposite) = if denies_a_law { (None, ground.is_some()) } else { (ground, false) };
        let is_constant = match &claim.assertion {
            Assertion::About { value, target, .. } => {
                [value, target].iter().all(|side| self.is_number(side, &claim.given).unwrap_or(false))
            }
            _ => false,
        };
        let exceptions = if ground.is_some() { exceptions } else { Vec::new() };
        Ok(Proof { ground, shows_opposite, is_constant, exceptions, closed, ..Proof::default() })
    }

    fn is_number(&self, expr: &Expr, given: &Given) -> Outcome<bool> {
        let (restriction, mut closed) = (self.restrictions.by(given)?, Vec::new());
        for component in self.closed_forms.in_closed_form(expr, given, &mut closed)?.components() {
            let value = restriction.apply(&self.evaluator.solved(&component)?)?;
            if !value.symbols().is_empty() || !self.identities.exceptions(&component, &value, &restriction)?.is_empty()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn ground(&self, claim: &Claim, closed: &mut Vec<Closed>, exceptions: &mut Vec<Expr>) -> Outcome<Option<Ground>> {
        let given = &claim.given;
        let constants = || self.restrictions.by(&given.keeping(Target::is_constant));
        let mut determinate = |expr: &Expr| {
            let expr = self.closed_forms.in_closed_form(expr, given, closed)?;
            expr.components().iter().try_for_each(|component| self.check_determinate(component))?;
            if self.kinematics.system.slips().next().is_some() {
                self.identities.check_slipping(&expr, &*self.restrictions.by(given)?)?;
            }
            Outcome::Ok(expr)
        };
        match &claim.assertion {
            Assertion::Equal(left, right) => {
                let (left, right) = (determinate(left)?, determinate(right)?);
                let counts = [&left, &right].iter().any(|side| {
                    side.contains(|kind| {
                        kind.as_quantity().is_some_and(|own| own.signature().dependence == Dependence::Structure)
                    })
                });
                if left.components().len() != right.components().len() {
                    return Ok(None);
                }
                let mut ground = (!counts || self.constraints.rank_is_proved()?).then_some(Ground::Identity);
                for (left, right) in left.components().into_iter().zip(right.components()) {
                    let difference = left - right;
                    let own = self.ground_for_zero(&difference, given)?;
                    if own.is_some() {
                        let restriction = self.restrictions.by(given)?;
                        let zero = Value::default();
                        exceptions.extend(self.identities.exceptions(&difference, &zero, &restriction)?);
                        if given.has_start() {
                            exceptions.extend(self.identities.standstills(&difference, &zero, &restriction)?);
                        }
                    }
                    ground = ground.zip(own).map(|(so_far, own)| if own == Ground::Identity { so_far } else { own });
                }
                Ok(ground)
            }
            Assertion::AtLeast { greater: a, lesser: b } | Assertion::About { value: a, target: b, .. } => {
                determinate(a).and(determinate(b)).map(|_| None)
            }
            Assertion::Holds { truth, negated } => {
                Ok(determinate(truth)?.is_integer(i32::from(!*negated)).then_some(Ground::Identity))
            }
            Assertion::Has { property: Property::Conserved(quantity), .. } => {
                let (quantity, mut holds) = (determinate(quantity)?, true);
                let motions = self.restrictions.by(&given.keeping(Target::holds_throughout))?;
                for component in quantity.components() {
                    holds = holds
                        && (self.identities.shows_conserved(&component, &*constants()?)?
                            || self.shows_conserved_by_laws(&component, &motions)?);
                    if holds {
                        exceptions.extend(self.identities.standstills(&component, &Value::default(), &motions)?);
                    }
                }
                Ok(holds.then_some(Ground::Identity))
            }
            Assertion::Has { property: Property::Holonomic, negated } => Ok(match constants()?.holonomy()? {
                Holonomy::NotIntegrable(_) => None,
                holonomy => (holonomy.is_holonomic() != *negated).then_some(Ground::Structure),
            }),
            Assertion::Has { property: Property::Scleronomic, negated } => {
                Ok(((constants()?.rheonomy(&self.evaluator)? == Rheonomy::Scleronomic) != *negated)
                    .then_some(Ground::Structure))
            }
        }
    }

    fn check_determinate(&self, expr: &Expr) -> Outcome<()> {
        let value = self.evaluator.value(expr, Frame::Chart)?;
        match self.solution.leaves_some_open() {
            true => self.solution.determinate(&self.solution.resolve(&value)?).map(drop),
            false => self.constraints.check_divisors(&value),
        }
    }

    fn ground_for_zero(&self, difference: &Expr, given: &Given) -> Outcome<Option<Ground>> {
        let value = self.evaluator.value(difference, Frame::Chart)?;
        let attempt = || {
            let restriction = self.restrictions.by(given)?;
            if self.identities.vanishes(&value, &restriction)? {
                return Ok(Some(Ground::Identity));
            }
            let Some(explicit) = self.identities.explicit(&value, &restriction)? else { return Ok(None) };
            if self.laws.integrals(&restriction)?.locus(&restriction)?.reduces_to_zero(&explicit) {
                return Ok(Some(Ground::Conservation));
            }
            let motions = self.restrictions.by(&given.keeping(Target::holds_throughout))?;
            // Only where the file asks for the motion, so that the verdicts in older snapshots stay.
            let by_solution = || {
                let (system, Ok(value)) = (self.kinematics.system, self.solution.resolve(&value)) else { return false };
                let is_zero = |own: Outcome<Option<Value>>| {
                    own.is_ok_and(|own| own.is_some_and(|own| restriction.shows_zero(&own).unwrap_or(false)))
                };
                let mut clocks = system.questions.iter().filter_map(|own| system.orbit_over(own));
                system.asks_for_motion() && is_zero(in_time(self.laws, &value, &restriction))
                    || clocks.any(|name| {
                        is_zero(along(self.laws, &value, self.kinematics.variables.jet(name), &restriction))
                    })
            };
            Ok((by_solution() || self.stays_zero(&value, &motions)?).then_some(Ground::Uniqueness))
        };
        // Where the values meet a pole of our form, the numerical route decides if it is a real one.
        attempt().or_else(|failure| if matches!(failure, Failure::Undefined(_)) { Ok(None) } else { Err(failure) })
    }

    /// Whether it is constant on the motions from given initial values.
    fn shows_conserved_by_laws(&self, quantity: &Expr, motions: &Restriction) -> Outcome<bool> {
        let change = quantity.clone() - quantity.clone().initial();
        Ok(motions.given.has_start() && self.ground_for_zero(&change, &motions.given)?.is_some())
    }

    /// Whether d and its first rates start at zero, and the next is a regular multiple of one of
    /// them: then d is the one solution of a linear equation without a source, which is zero.
    fn stays_zero(&self, difference: &Value, motions: &Restriction) -> Outcome<bool> {
        let mut rate = self.solution.resolve(difference)?;
        if rate.any_var(Var::is_intermediate) {
            return Ok(false);
        }
        let mut earlier = Vec::new();
        for _ in 0..HIGHEST_ORDER {
            if rate.weight() > HEAVIEST_RATE
                || !self.identities.is_continuous(&rate, motions)?
                || self.identities.may_be_struck(&rate)?
                || !motions.shows_zero(&motions.apply(&self.kinematics.at_start(&rate)?)?)?
            {
                return Ok(false);
            }
            earlier.push(motions.apply(&rate)?);
            rate = self.solution.resolve(&self.kinematics.rate(&rate)?)?;
            let integrals = self.laws.integrals(motions)?;
            for locus in [motions.locus_with_start()?, integrals.locus(motions)?] {
                let [rules] = locus.branches() else { continue };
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

pub fn needs_procedure(kind: &Kind) -> bool {
    kind.is_procedural() || matches!(kind.as_quantity(), Some(Quantity::Equilibrium(Equilibrium::Stable { .. })))
}
