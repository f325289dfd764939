//! Each claim of each worked problem is made false, and must then be refuted.

use rug::Rational;

use super::{checked, problems};
use crate::derivation::{Derivation, Wanted};
use crate::expr::Expr;
use crate::model::{Assertion, Claim, Phase, Property, System};
use crate::numeric::samples;
use crate::pipeline::derive;
use crate::testing::{derived, on_engine};
use crate::verify::Verdict;

fn scaled(value: &Expr, factor: &Rational) -> Expr {
    let components = value.components();
    let zero = components.iter().all(|component| component.is_integer(0));
    let spoil = |part: Expr| if zero { Expr::number((1, 1_000_000)) } else { Expr::number(factor) * part };
    Expr::vector(components.into_iter().map(spoil).collect())
}

/// The false claims that come of a true one.
fn spoilings(claim: &Claim) -> Vec<Claim> {
    let factors = [Rational::from(-1), Rational::from(2), Rational::from((1_000_001, 1_000_000))];
    let assertions = match claim.assertion.clone() {
        Assertion::Holds { truth, negated } => vec![Assertion::Holds { truth, negated: !negated }],
        Assertion::Equal(left, right) => {
            let mut wrong = factors.map(|factor| scaled(&right, &factor)).to_vec();
            wrong.dedup();
            wrong.into_iter().map(|right| Assertion::Equal(left.clone(), right)).collect()
        }
        Assertion::About { value, target, tolerances } => {
            let about = |factor| Assertion::About {
                value: value.clone(),
                target: scaled(&target, factor),
                tolerances: tolerances.clone(),
            };
            factors[..2].iter().map(about).collect()
        }
        Assertion::AtLeast { greater, lesser } => vec![Assertion::AtLeast { greater: lesser, lesser: greater }],
        Assertion::Has { property, negated } => vec![Assertion::Has { property, negated: !negated }],
    };
    assertions.into_iter().map(|assertion| Claim { assertion, ..claim.clone() }).collect()
}

fn survivors(source: &str, system: &System, derivation: Derivation) -> Vec<String> {
    let verdicts = checked(system, derivation).unwrap_or_else(|errors| panic!("{source}\n{errors:#?}")).verdicts;
    let surviving = system.claims.iter().zip(verdicts).filter(|(_, verdict)| *verdict != Verdict::Refuted);
    surviving.map(|(claim, verdict)| format!("{verdict:?}: {}", &source[claim.span.start..claim.span.end])).collect()
}

#[test]
#[ignore = "sweeps every worked problem"]
fn spoiled_claims_are_refuted_even_with_the_proofs_of_the_true_ones() {
    let mut all = Vec::new();
    for (name, source) in problems() {
        let (system, derivation) = derived(&source, &Wanted { only: Some(Vec::new()), ..Wanted::default() });
        let spoil =
            |(claim, proof): (&Claim, &_)| spoilings(claim).into_iter().zip(std::iter::repeat(Clone::clone(proof)));
        // No state can show that a quantity never changes: that takes algebra, as in the next test.
        let has_witness = |(claim, _): &(Claim, _)| {
            !matches!(claim.assertion, Assertion::Has { property: Property::Conserved(_), negated: true })
        };
        let (claims, proofs) = system.claims.iter().zip(&derivation.proofs).flat_map(spoil).filter(has_witness).unzip();
        let found = survivors(&source, &System { claims, ..system }, Derivation { proofs, ..derivation });
        all.extend(found.into_iter().map(|survivor| format!("{name}: {survivor}")));
    }
    assert!(all.is_empty(), "{all:#?}");
}

#[test]
#[ignore = "sweeps every worked problem"]
fn spoiled_claims_are_not_proved_and_are_refuted() {
    let mut all = Vec::new();
    for (name, source) in problems() {
        let mut system = super::system(&source);
        // Algebra shows nothing to be conserved across events, so it cannot refute that something changes there.
        let is_refutable = |own: &Claim| {
            !matches!(own.assertion, Assertion::Has { property: Property::Conserved(_), negated: true })
                || !own.phase.as_ref().is_some_and(Phase::is_followed)
        };
        system.claims = system.claims.iter().flat_map(spoilings).filter(is_refutable).collect();
        let (spoiled, samples) = (system.clone(), samples(&system).unwrap());
        let wanted = Wanted { only: Some(Vec::new()), ..Wanted::default() };
        let (assembled, derivation) = on_engine(move || derive(&spoiled, &samples, &wanted, &|_| ())).unwrap();
        let system = assembled.unwrap_or(system);
        let proved = system.claims.iter().zip(&derivation.proofs).filter(|(_, proof)| proof.ground.is_some());
        all.extend(proved.map(|(claim, _)| format!("{name}: proved: {}", &source[claim.span.start..claim.span.end])));
        all.extend(survivors(&source, &system, derivation).into_iter().map(|survivor| format!("{name}: {survivor}")));
    }
    assert!(all.is_empty(), "{all:#?}");
}
