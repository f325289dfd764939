//! The verdict on each claim.

use super::estimate::{Judgement, judge};
use super::examiner::Shortfall;
use super::findings::{Conclusions, Findings, Trouble};
use super::group::{Support, Witness};
use super::implicit::{Implicit, Premise};
use super::plan::{Check, CheckId, Plan, Standing, Subject, paired};
use super::report::{Evidence, Extent, Verdict};
use super::structure::{PropertyCheck, PropertyFinding};
use crate::derivation::{Condition, Ground, Proof};
use crate::diagnostic::{Diagnostic, Fault};
use crate::expr::{Expr, Kind, Quantity};
use crate::model::{Assertion, Assignment, Claim, Given, Property, System};

pub enum ClaimCheck {
    Compared(Comparison),
    /// With the premises of those parts that have closed forms.
    Estimated(Vec<Premise>),
}

pub struct Comparison {
    id: CheckId,
    /// For a conserved quantity that could jump: that it keeps its initial value.
    continuity: Option<CheckId>,
    premises: Vec<Premise>,
    /// For a property of the constraints, whose own id only shows that the `where` can be met.
    property: Option<PropertyCheck>,
    /// Whether closed forms have left nothing in it that changes, so that the later course of a motion cannot matter.
    is_steady: bool,
}

/// What the numbers say of a claim.
enum Assessment {
    /// With the evidence, if that is of a kind that may stand without a proof.
    Holds(Option<Evidence>),
    False(Diagnostic),
    Unknown(String),
}

impl ClaimCheck {
    pub fn plan(plan: &mut Plan, system: &System, claim: &Claim, proof: &Proof) -> Self {
        match proof.unsolved {
            Some(_) => Self::Estimated(Implicit::partial_premises(plan, system, &proof.closed)),
            None => Self::Compared(Comparison::plan(plan, system, claim, proof)),
        }
    }

    /// The costly part of the verdict on one that has no closed form.
    pub fn estimated(&self, findings: &Findings, system: &System, claim: &Claim, proof: &Proof) -> Option<Judgement> {
        let Self::Estimated(premises) = self else { return None };
        let closed = if findings.premises(premises, claim.span).is_ok() { &proof.closed[..] } else { &[] };
        Some(judge(system, closed, claim, proof))
    }

    pub fn conclude(
        self,
        findings: &Findings,
        judgement: Option<Judgement>,
        claim: &Claim,
        proof: &Proof,
        conclusions: &mut Conclusions,
    ) -> (Verdict, Extent) {
        let judgement = match (self, judgement) {
            (Self::Compared(comparison), _) => return comparison.conclude(findings, claim, proof, conclusions),
            (_, judgement) => judgement.unwrap_or_else(|| Err(Diagnostic::limit("it was not tried"))),
        };
        let (verdict, error) = match judgement {
            Ok(Ok(states)) => {
                return (
                    proof.ground.map_or(Verdict::Supported(Evidence::Estimate), Verdict::Proved),
                    Extent { states, ..Extent::default() },
                );
            }
            Ok(Err(witness)) => (Verdict::Refuted, refutation(claim, &witness, "")),
            Err(error) if error.fault == Fault::Input => {
                conclusions.errors.push(error.at(claim.span));
                return (Verdict::Undecided, Extent::default());
            }
            Err(error) => {
                let reasons = proof.unsolved.iter().chain([&error]);
                let undecided = Diagnostic::limit("this claim is undecided").at(claim.span);
                let told = |all: Diagnostic, own: &Diagnostic| {
                    let all = all.remark(&own.message);
                    Diagnostic { remarks: [all.remarks, own.remarks.clone()].concat(), hints: own.hints.clone(), ..all }
                };
                (Verdict::Undecided, reasons.fold(undecided, told))
            }
        };
        conclusions.failed_claims.push(error);
        (verdict, Extent::default())
    }
}

impl Comparison {
    fn plan(plan: &mut Plan, system: &System, claim: &Claim, proof: &Proof) -> Self {
        let implicit =
            Implicit { system, given: &claim.given, closed: &proof.closed, conditions: &[], dispensable: false };
        let explicit = |own: &Assignment| Assignment { value: implicit.explicit(&own.value), ..own.clone() };
        let given = &Given(claim.given.0.iter().map(explicit).collect());
        let implicit = Implicit { given, ..implicit };
        let both = |left: &Expr, right: &Expr| {
            let is_list = [left, right].iter().any(|side| side.kind().as_whole_list().is_some());
            let sides = [left, right].map(|side| implicit.explicit(side));
            let [a, b] = [0, 1].map(|side| sides[side].components().len() as i64);
            if is_list && a != b { vec![(Expr::number(a), Expr::number(b))] } else { paired(&sides[0], &sides[1]) }
        };
        let (mut standing, mut property) =
            (if proof.ground.is_some() || proof.is_constant { Standing::Proved } else { Standing::Open }, None);
        let mut continuity = None;
        let add = |plan: &mut Plan, subject, standing| {
            let mut check = Check { is_claim: true, ..implicit.check(subject, standing) };
            check.conditions.extend(proof.exceptions.iter().cloned().map(Condition::NonZero));
            plan.add(given, check)
        };
        let (sides, subject) = match &claim.assertion {
            Assertion::Equal(left, right) => (vec![left, right], Subject::Equal(both(left, right))),
            Assertion::AtLeast { greater, lesser } => (vec![greater, lesser], Subject::AtLeast(both(greater, lesser))),
            Assertion::Holds { truth, negated } => {
                let (truth_now, half) = (implicit.explicit(truth), Expr::number((1, 2)));
                (vec![truth], Subject::AtLeast(vec![if *negated { (half, truth_now) } else { (truth_now, half) }]))
            }
            Assertion::About { value, target, tolerances } => {
                let near = |((value, target), tolerance)| (value, target, Expr::number(tolerance));
                (
                    vec![value, target],
                    Subject::Near(both(value, target).into_iter().zip(tolerances).map(near).collect()),
                )
            }
            Assertion::Has { property: Property::Conserved(value), negated } => {
                standing = if *negated { Standing::Open } else { standing };
                let explicit = implicit.explicit(value);
                let vanishing = |change: fn(Expr) -> Expr| {
                    Subject::Equal(explicit.components().into_iter().map(|it| (change(it), Expr::number(0))).collect())
                };
                let change = (plan.contents(&explicit).jump || system.phase().is_followed())
                    .then(|| vanishing(|it| it.clone() - it.initial()));
                continuity = change.map(|change| add(plan, change, Standing::Proved));
                (vec![value], vanishing(Expr::rate))
            }
            Assertion::Has { property: kind, .. } => {
                let check = if matches!(kind, Property::Holonomic) {
                    PropertyCheck::holonomic
                } else {
                    PropertyCheck::scleronomic
                };
                (standing, property) = (Standing::Proved, Some(check(plan, system, given)));
                (Vec::new(), Subject::Equal(Vec::new()))
            }
        };
        let is_steady = !proof.closed.is_empty()
            && given.holds_throughout()
            && sides.iter().all(|side| is_steady(system, &implicit.explicit(side)));
        let premises = implicit.premises(plan, &sides);
        Self { premises, id: add(plan, subject, standing), continuity, property, is_steady }
    }

    fn conclude(
        self,
        findings: &Findings,
        claim: &Claim,
        proof: &Proof,
        conclusions: &mut Conclusions,
    ) -> (Verdict, Extent) {
        let outcome = findings.outcome(self.id, &self.premises, claim.span);
        let extent = outcome.as_ref().map(|support| support.extent).unwrap_or_default();
        (self.verdict(findings, claim, proof, outcome, conclusions), extent)
    }

    fn verdict(
        &self,
        findings: &Findings,
        claim: &Claim,
        proof: &Proof,
        outcome: Result<Support, Trouble>,
        conclusions: &mut Conclusions,
    ) -> Verdict {
        let assessment = match outcome {
            Ok(support) => match self.continuity.and_then(|id| findings.witness(id)) {
                Some(witness) => assess_failing(claim, witness, "since the start it has changed by"),
                None => self.assess_holding(findings, claim, proof, support),
            },
            Err(Trouble::Differs(witness)) => assess_failing(claim, &witness, "it changes at the rate"),
            Err(Trouble::Unchecked(reason)) => Assessment::Unknown(reason.into()),
            Err(Trouble::WrongPremise(error)) => {
                conclusions.failed_checks.push(error);
                Assessment::Unknown("a closed form that it rests on failed the numerical check".into())
            }
            Err(Trouble::Meaningless(error) | Trouble::Unreachable(error)) => {
                conclusions.errors.push(error);
                return Verdict::Undecided;
            }
        };
        let undecided = |reason: &str| Diagnostic::limit("this claim is undecided").at(claim.span).remark(reason);
        let (verdict, error) = match (assessment, proof.ground) {
            (Assessment::Holds(_), Some(_)) if proof.closed.iter().any(|closed| !closed.presumed.is_empty()) => {
                return Verdict::Supported(Evidence::Bound);
            }
            (Assessment::Holds(_), Some(ground)) => return Verdict::Proved(ground),
            (Assessment::Holds(Some(evidence)), None) => return Verdict::Supported(evidence),
            (Assessment::Holds(None), None) if proof.is_beyond_algebra => return Verdict::Supported(Evidence::States),
            (Assessment::Holds(None), None) => (
                Verdict::Undecided,
                undecided("it holds at every state that was tried, but exact algebra did not prove it"),
            ),
            (Assessment::Unknown(reason), _) => (Verdict::Undecided, undecided(&reason)),
            (Assessment::False(error), None) => (Verdict::Refuted, error),
            (Assessment::False(error), Some(_)) => {
                (Verdict::Refuted, error.remark("exact algebra took it for true, which is a fault in cons"))
            }
        };
        conclusions.failed_claims.push(error);
        verdict
    }

    fn assess_holding(&self, findings: &Findings, claim: &Claim, proof: &Proof, support: Support) -> Assessment {
        // A proof by uniqueness follows the same equations as the integration, and cannot go where they do not hold.
        let undermines = |shortfall: &Shortfall| match proof.ground {
            None => !self.is_steady,
            Some(Ground::Uniqueness) => matches!(shortfall, Shortfall::Sticking(_) | Shortfall::Impulse(_)),
            Some(_) => false,
        };
        if let Some(shortfall) = support.shortfall.filter(undermines) {
            return Assessment::Unknown(shortfall.reason());
        }
        let negated = matches!(claim.assertion, Assertion::Has { negated: true, .. });
        match (&claim.assertion, self.property.as_ref().map(|property| property.finding(findings))) {
            (Assertion::AtLeast { .. } | Assertion::Holds { .. }, _) => Assessment::Holds(Some(Evidence::Bound)),
            (Assertion::About { .. }, _) => Assessment::Holds(Some(Evidence::Digits)),
            (_, None) if proof.shows_opposite => {
                Assessment::False(refuted(claim).remark("exact algebra shows that it is conserved"))
            }
            (_, None) if negated => {
                Assessment::Unknown("its rate of change is zero at every state that was tried".into())
            }
            // The closed form of an operator may differ from the claim by an identity among transcendental functions.
            (_, None)
                if proof
                    .closed
                    .iter()
                    .any(|own| matches!(own.quantity.kind(), Kind::Quantity(Quantity::Calculus(_), _))) =>
            {
                Assessment::Holds(Some(Evidence::Bound))
            }
            (_, None) => Assessment::Holds(support.needs_motion.then_some(Evidence::Integration)),
            (_, Some(PropertyFinding::Has)) if negated => {
                Assessment::False(refuted(claim).remark("the constraints have this property"))
            }
            (_, Some(PropertyFinding::Has | PropertyFinding::Ambiguous)) => Assessment::Holds(None),
            (_, Some(PropertyFinding::Lacks(..))) if negated => Assessment::Holds(Some(Evidence::Witness)),
            (_, Some(PropertyFinding::Lacks(reason, witness))) => {
                let error = refuted(claim).remark(reason);
                Assessment::False(witness.into_iter().fold(error, |error, witness| witness.explain(error, ["", ""])))
            }
            (_, Some(PropertyFinding::Unknown)) => Assessment::Unknown("no state settles it".into()),
        }
    }
}

/// Whether it is in parameters and initial values alone.
fn is_steady(system: &System, expr: &Expr) -> bool {
    let present = expr.replace(|node| matches!(node.kind(), Kind::Initial(_)).then(|| Expr::new(Kind::Pi)));
    !present.contains(|kind| match kind {
        Kind::Symbol(name) => system.state().iter().chain(&system.coordinates).any(|own| own.name == *name),
        other => matches!(other, Kind::Time | Kind::Quantity(..)),
    })
}

/// Only a claim with `~=` takes the values that the parameters were declared with. The last failure is this claim's.
pub fn advise_of_data(system: &System, claim: &Claim, conclusions: &mut Conclusions) {
    let mut data = system.defaults.iter().flat_map(|case| &system.cases[*case].given.0);
    if data.any(|own| claim.given.value_of(&own.target).is_none()) {
        let hint = "this is claimed for all values of the parameters: for the file's own, add `given` to its `where`";
        let error = conclusions.failed_claims.pop();
        conclusions.failed_claims.extend(error.map(|error| error.hint(hint)));
    }
}

fn refuted(claim: &Claim) -> Diagnostic {
    Diagnostic::new(Fault::Failed, "this claim is refuted").at(claim.span)
}

fn assess_failing(claim: &Claim, witness: &Witness, change: &str) -> Assessment {
    match claim.assertion {
        Assertion::Has { negated: true, .. } => Assessment::Holds(Some(Evidence::Witness)),
        _ => Assessment::False(refutation(claim, witness, change)),
    }
}

fn refutation(claim: &Claim, witness: &Witness, change: &str) -> Diagnostic {
    let names = match claim.assertion {
        Assertion::Has { .. } => [change, ""],
        Assertion::Holds { .. } => ["", ""],
        Assertion::AtLeast { .. } => ["the side that should be greater is", "the other side is"],
        Assertion::Equal(..) | Assertion::About { .. } => ["the left side is", "the right side is"],
    };
    witness.explain(refuted(claim), names)
}
