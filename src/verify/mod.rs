//! Checks each printed form and settles each claim, by the numerical route.
//!
//! Everything to be checked goes into one plan, grouped by the states it needs. The groups run on
//! all cores, and the verdicts and messages are then read from their findings.

mod answers;
mod check_tape;
mod claims;
mod compare;
mod estimate;
mod examiner;
mod findings;
mod followed;
mod group;
mod implicit;
mod numbers;
mod operators;
mod other_equilibria;
mod other_roots;
mod parallel;
mod plan;
mod report;
mod routes;
mod sampling;
mod search;
mod structure;
#[cfg(test)]
mod tests;
mod working;

pub use report::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::answers::AnswerCheck;
use self::claims::ClaimCheck;
use self::compare::DIGITS;
use self::findings::{Conclusions, Findings};
use self::followed::{FollowedCheck, confirm_itinerary};
use self::operators::{Operator, at_drawn_or_given_values};
use self::plan::{Estimated, Plan, Procedure};
use self::sampling::STATES;
use self::structure::StructureCheck;
use self::working::WorkingCheck;
use crate::derivation::{Answer, Closed, Derivation, Following, Proof};
use crate::diagnostic::Diagnostic;
use crate::model::{Claim, Phase, System};
use crate::numeric;

/// Fails where the file asks for what does not exist, such as a state that no motion reaches.
pub fn verify(system: &System, mut derivation: Derivation) -> Result<Report, Vec<Diagnostic>> {
    let Some(rank) = numeric::generic_rank(system) else {
        let unsettled = || Diagnostic::limit("no state on the constraints could be found to high precision");
        return Err(numeric::samples(system).err().unwrap_or_else(unsettled).into());
    };
    let mut plan = Plan::default();
    let structure = StructureCheck::plan(&mut plan, system, &derivation.structure);
    let working = WorkingCheck::plan(&mut plan, system, &derivation);
    let phases = derivation.answers.iter().map(|own| &own.phase).chain(derivation.proofs.iter().map(|own| &own.phase));
    let phases: FxHashSet<_> = phases.chain(plan.groups.iter().map(|own| &own.domain.phase)).collect();
    let phases: FxHashMap<Phase, System> =
        phases.into_iter().flatten().map(|own| (own.clone(), system.in_phase(own))).collect();
    let within = |phase: &Option<Phase>| phase.as_ref().map_or(system, |own| &phases[own]);
    let mut plan_answer = |answer: &Answer| {
        plan.phase.clone_from(&answer.phase);
        (answer.following == Following::None).then(|| AnswerCheck::plan(&mut plan, within(&answer.phase), answer))
    };
    let answers: Vec<_> = derivation.answers.iter().map(&mut plan_answer).collect();
    let mut claims = Vec::new();
    for (claim, proof) in system.claims.iter().zip(&derivation.proofs) {
        plan.phase.clone_from(&proof.phase);
        claims.push((ClaimCheck::plan(&mut plan, within(&proof.phase), claim, proof), claim, proof));
    }

    let sample = |group: &plan::Group| group::run(within(&group.domain.phase), rank, &derivation.laws, group);
    let estimate = |Estimated { closed, procedure, phase }: &Estimated| {
        let compare = |closed: &Closed| match procedure {
            Procedure::Estimator(all) => estimate::agreement(within(phase), all, closed),
            Procedure::Operator(quantity, operand) => Operator { quantity, operand, closed }.check(within(phase)),
        };
        at_drawn_or_given_values(system, closed, compare)
    };
    let (groups, estimates) =
        parallel::join(|| parallel::map(&plan.groups, sample), || parallel::map(&plan.estimates, estimate));
    let findings = Findings { groups, estimates };
    let judge = |(check, claim, proof): &(ClaimCheck, &Claim, &Proof)| {
        check.estimated(&findings, within(&proof.phase), claim, proof)
    };
    let compute = |(check, answer): &(&Option<AnswerCheck>, &Answer)| match check {
        Some(check) => (check.estimated(&findings, within(&answer.phase), answer), None),
        None => (None, Some(FollowedCheck::run(within(&answer.phase), answer))),
    };
    let planned: Vec<_> = answers.iter().zip(&derivation.answers).collect();
    let (judgements, computed) = parallel::join(|| parallel::map(&claims, judge), || parallel::map(&planned, compute));

    let mut conclusions = Conclusions::default();
    structure.conclude(&findings, system, &derivation.structure, rank, &mut conclusions);
    working.conclude(&findings, &mut conclusions);
    let mut integrated = Vec::new();
    for ((check, (filled, followed)), answer) in answers.into_iter().zip(computed).zip(&mut derivation.answers) {
        let own = within(&answer.phase);
        check.into_iter().for_each(|check| check.conclude(&findings, filled.clone(), own, answer, &mut conclusions));
        followed.into_iter().for_each(|check| check.conclude(own, answer, &mut conclusions));
        if own.phase().is_followed() {
            confirm_itinerary(own, answer);
        }
        if conclusions.errors.is_empty() {
            integrated.extend(numbers::integrated(&mut plan, system, answer));
        }
        let is_answered = !answer.forms.is_empty()
            || !answer.cases.is_empty()
            || integrated.iter().any(|own| own.question == answer.question);
        conclusions.errors.extend(
            answer
                .unsolved
                .iter()
                .filter(|_| answer.following != Following::None && !is_answered)
                .map(|own| own.reason.clone()),
        );
    }
    let conclude = |((check, claim, proof), judgement): ((ClaimCheck, &Claim, &Proof), _)| {
        let (own, earlier) = (within(&proof.phase), conclusions.errors.len());
        let (verdict, extent) = check.conclude(&findings, judgement, claim, proof, &mut conclusions);
        if verdict == Verdict::Refuted {
            claims::advise_of_data(system, claim, &mut conclusions);
        }
        let is_open = verdict == Verdict::Undecided && own.phase().is_followed();
        if let Some(error) = is_open.then(|| estimate::obstacle(own, &claim.given)).flatten() {
            conclusions.errors.truncate(earlier);
            conclusions.errors.push(error.at(claim.span));
        }
        (verdict, extent)
    };
    let (verdicts, extents) = claims.into_iter().zip(judgements).map(conclude).unzip();

    let Conclusions { mut errors, mut failed_checks, failed_claims, states, motions } = conclusions;
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.labels.first().map(|label| label.span));
        errors.dedup();
        return Err(errors);
    }
    failed_checks.dedup_by(|a, b| a.message == b.message && a.labels == b.labels);
    let coverage =
        Coverage { digits: DIGITS, states: states.unwrap_or(STATES).min(STATES), motions: motions.unwrap_or(0) };
    let (values, rounded) =
        (numbers::pure_numbers(&mut plan, &derivation), numbers::rounded_forms(&mut plan, &derivation));
    numbers::round_times(&mut plan, &mut derivation);
    // Beside the number, a formula with only the data put in says nothing.
    for answer in derivation.answers.iter_mut().filter(|own| integrated.iter().any(|it| it.question == own.question)) {
        answer.cases.retain(|case| Some(case.case) != system.defaults);
    }
    let warnings = system.warnings.clone();
    Ok(Report {
        derivation,
        verdicts,
        extents,
        failed_checks,
        failed_claims,
        warnings,
        coverage,
        values,
        rounded,
        integrated,
    })
}
