//! The verdict on each claim.

use super::implicit::{Implicit, Premise};
use super::ledger::{Ledger, Trouble};
use super::plan::{Plan, Stake, Subject, Ticket, paired};
use super::structure::{PropertyCheck, Showing};
use super::trial::{Support, Witness};
use super::{Evidence, Outcomes, Verdict};
use crate::derivation::Proof;
use crate::diagnostic::{Diagnostic, Fault};
use crate::expr::Expr;
use crate::model::{Assertion, Claim, Property, System};

pub struct ClaimCheck {
    ticket: Ticket,
    premises: Vec<Premise>,
    /// For a property of the constraints, whose own ticket only shows that the `where` can be met.
    property: Option<PropertyCheck>,
}

/// What the numbers say of a claim.
enum Judgement {
    /// With the evidence, if that is of a kind that may stand without a proof.
    Holds(Option<Evidence>),
    False(Diagnostic),
    Unknown(&'static str),
}

impl ClaimCheck {
    pub fn plan(plan: &mut Plan, system: &System, claim: &Claim, proof: &Proof) -> Self {
        let given = &claim.given;
        let implicit = Implicit { system, given, closed: &proof.closed, conditions: &[], dispensable: false };
        let both = |left, right| paired(&implicit.explicit(left), &implicit.explicit(right));
        let (mut stake, mut property) = (if proof.ground.is_some() { Stake::Proved } else { Stake::Open }, None);
        let (sides, subject) = match &claim.assertion {
            Assertion::Equal(left, right) => (vec![left, right], Subject::Equal(both(left, right))),
            Assertion::AtLeast { greater, lesser } => (vec![greater, lesser], Subject::AtLeast(both(greater, lesser))),
            Assertion::About { value, target, tolerances } => {
                let near = |((value, target), tolerance)| (value, target, Expr::number(tolerance));
                (
                    vec![value, target],
                    Subject::Near(both(value, target).into_iter().zip(tolerances).map(near).collect()),
                )
            }
            Assertion::Has { property: Property::Conserved(value), negated } => {
                stake = if *negated { Stake::Open } else { stake };
                (vec![value], constancy(plan, &implicit.explicit(value)))
            }
            Assertion::Has { property: kind, .. } => {
                let check = if matches!(kind, Property::Holonomic) {
                    PropertyCheck::holonomic
                } else {
                    PropertyCheck::scleronomic
                };
                (stake, property) = (Stake::Proved, Some(check(plan, system, given)));
                (Vec::new(), Subject::Equal(Vec::new()))
            }
        };
        Self {
            premises: implicit.premises(plan, &sides),
            ticket: plan.add(given, implicit.check(subject, stake)),
            property,
        }
    }

    pub fn conclude(self, ledger: &Ledger, claim: &Claim, proof: &Proof, outcomes: &mut Outcomes) -> Verdict {
        let judgement = match ledger.outcome(self.ticket, &self.premises, claim.span) {
            Ok(support) => self.judge_holding(ledger, claim, support),
            Err(Trouble::Differs(witness)) => judge_failing(claim, &witness),
            Err(Trouble::Unchecked(reason)) => Judgement::Unknown(reason),
            Err(Trouble::WrongPremise(error)) => {
                outcomes.failed_checks.push(error);
                Judgement::Unknown("a closed form that it rests on failed the numerical check")
            }
            Err(Trouble::Meaningless(error) | Trouble::Unreachable(error)) => {
                outcomes.errors.push(error);
                return Verdict::Undecided;
            }
        };
        let undecided = |reason: &str| Diagnostic::limit("this claim is undecided").at(claim.span).remark(reason);
        let (verdict, error) = match (judgement, proof.ground) {
            (Judgement::Holds(_), Some(ground)) => return Verdict::Proved(ground),
            (Judgement::Holds(Some(evidence)), None) => return Verdict::Supported(evidence),
            (Judgement::Holds(None), None) => (
                Verdict::Undecided,
                undecided("it holds at every state that was tried, but exact algebra did not prove it"),
            ),
            (Judgement::Unknown(reason), _) => (Verdict::Undecided, undecided(reason)),
            (Judgement::False(error), None) => (Verdict::Refuted, error),
            (Judgement::False(error), Some(_)) => {
                (Verdict::Refuted, error.remark("exact algebra took it for true, which is a fault in cons"))
            }
        };
        outcomes.failed_claims.push(error);
        verdict
    }

    fn judge_holding(&self, ledger: &Ledger, claim: &Claim, support: Support) -> Judgement {
        let negated = matches!(claim.assertion, Assertion::Has { negated: true, .. });
        match (&claim.assertion, self.property.as_ref().map(|property| property.showing(ledger))) {
            (Assertion::AtLeast { .. }, _) => Judgement::Holds(Some(Evidence::Bound)),
            (Assertion::About { .. }, _) => Judgement::Holds(Some(Evidence::Digits)),
            (_, None) if negated => {
                Judgement::False(refuted(claim).remark("its rate of change is zero at every state that was tried"))
            }
            (_, None) => Judgement::Holds(support.needs_motion.then_some(Evidence::Integration)),
            (_, Some(Showing::Has)) if negated => {
                Judgement::False(refuted(claim).remark("the constraints have this property"))
            }
            (_, Some(Showing::Has | Showing::Ambiguous)) => Judgement::Holds(None),
            (_, Some(Showing::Lacks(..))) if negated => Judgement::Holds(Some(Evidence::Witness)),
            (_, Some(Showing::Lacks(reason, witness))) => {
                let error = refuted(claim).remark(reason);
                Judgement::False(witness.into_iter().fold(error, |error, witness| witness.explain(error, ["", ""])))
            }
            (_, Some(Showing::Unknown)) => Judgement::Unknown("no state settles it"),
        }
    }
}

/// A zero rate, and the initial value too where the quantity could jump.
fn constancy(plan: &mut Plan, value: &Expr) -> Subject {
    let mut pairs: Vec<_> = value.components().into_iter().map(|part| (part.rate(), Expr::number(0))).collect();
    if plan.contents(value).sign {
        pairs.extend(value.components().into_iter().map(|part| (part.clone() - part.initial(), Expr::number(0))));
    }
    Subject::Equal(pairs)
}

fn refuted(claim: &Claim) -> Diagnostic {
    Diagnostic::new(Fault::Failed, "this claim is refuted").at(claim.span)
}

fn judge_failing(claim: &Claim, witness: &Witness) -> Judgement {
    let names = match claim.assertion {
        Assertion::Has { negated: true, .. } => return Judgement::Holds(Some(Evidence::Witness)),
        Assertion::Has { .. } => ["it changes at the rate", ""],
        Assertion::AtLeast { .. } => ["the side that should be greater is", "the other side is"],
        Assertion::Equal(..) | Assertion::About { .. } => ["the left side is", "the right side is"],
    };
    Judgement::False(witness.explain(refuted(claim), names))
}
