//! Checks each printed form and settles each claim, by the numerical route.
//!
//! Everything to be checked goes into one plan, grouped by the states it needs. The groups run on
//! all cores, and the verdicts and messages are then read from their findings.

mod answers;
mod bench;
mod bounds;
mod claims;
mod compare;
mod implicit;
mod ledger;
mod parallel;
mod plan;
mod report;
mod structure;
#[cfg(test)]
mod tests;
mod trial;
mod working;

pub use report::*;
use rug::Float;

use self::answers::AnswerCheck;
use self::claims::ClaimCheck;
use self::compare::{DIGITS, Ladder};
use self::ledger::Ledger;
use self::plan::Plan;
use self::structure::StructureCheck;
use self::trial::{STATES, Support};
use self::working::WorkingCheck;
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::expr::Expr;
use crate::model::{Given, System};
use crate::numeric::{self, Mechanism, Real};

/// What has been concluded so far.
#[derive(Default)]
struct Outcomes {
    /// Faults of the input, which leave no report.
    errors: Vec<Diagnostic>,
    failed_checks: Vec<Diagnostic>,
    failed_claims: Vec<Diagnostic>,
    /// The least that any formula was checked at.
    states: Option<usize>,
    motions: Option<usize>,
}

impl Outcomes {
    fn cover(&mut self, support: Support) {
        self.states = self.states.into_iter().chain(support.states).min();
        self.motions = self.motions.into_iter().chain(Some(support.motions).filter(|count| *count > 0)).min();
    }
}

/// Fails where the file asks for what does not exist, such as a state that no motion reaches.
pub fn verify(system: &System, mut derivation: Derivation) -> Result<Report, Vec<Diagnostic>> {
    let Some(rank) = numeric::generic_rank(system) else {
        let unsettled = || Diagnostic::limit("no state on the constraints could be found to high precision");
        return Err(numeric::samples(system).err().unwrap_or_else(unsettled).into());
    };
    let mut plan = Plan::default();
    let structure = StructureCheck::plan(&mut plan, system, &derivation.structure);
    let working = WorkingCheck::plan(&mut plan, system, &derivation);
    let answers: Vec<_> =
        derivation.answers.iter().map(|answer| AnswerCheck::plan(&mut plan, system, answer)).collect();
    let claims = || system.claims.iter().zip(&derivation.proofs);
    let claim_checks: Vec<_> =
        claims().map(|(claim, proof)| ClaimCheck::plan(&mut plan, system, claim, proof)).collect();

    let ledger = Ledger(parallel::map(&plan.groups, |group| trial::run(system, rank, &derivation.laws, group)));

    let mut outcomes = Outcomes::default();
    structure.conclude(&ledger, system, &derivation.structure, rank, &mut outcomes);
    working.conclude(&ledger, &mut outcomes);
    for (check, answer) in answers.into_iter().zip(&mut derivation.answers) {
        check.conclude(&ledger, system, answer, &mut outcomes);
    }
    let conclude = |(check, (claim, proof)): (ClaimCheck, _)| check.conclude(&ledger, claim, proof, &mut outcomes);
    let verdicts = claim_checks.into_iter().zip(claims()).map(conclude).collect();

    let Outcomes { mut errors, mut failed_checks, failed_claims, states, motions } = outcomes;
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.labels.first().map(|label| label.span));
        errors.dedup();
        return Err(errors);
    }
    failed_checks.dedup_by(|a, b| a.message == b.message && a.labels == b.labels);
    let coverage =
        Coverage { digits: DIGITS, states: states.unwrap_or(STATES).min(STATES), motions: motions.unwrap_or(0) };
    let values = pure_numbers(&mut plan, &derivation);
    Ok(Report { derivation, verdicts, failed_checks, failed_claims, coverage, values })
}

fn pure_numbers(plan: &mut Plan, derivation: &Derivation) -> Vec<(Expr, Vec<f64>)> {
    let forms = derivation
        .answers
        .iter()
        .flat_map(|answer| answer.forms.iter().chain(answer.cases.iter().filter_map(|case| case.form.as_ref())));
    let numbers: Vec<&Expr> =
        forms.map(|form| &form.printed).filter(|printed| !plan.contents(printed).symbolic).collect();
    let components: Vec<Vec<Expr>> = numbers.iter().map(|number| number.components()).collect();
    let nothing = System::default();
    let mut mechanism = Mechanism::new(&nothing, &Given::default());
    let tape = mechanism.tape(components.iter().flatten());
    let values = tape.run(&mechanism.blank_state().widened::<Float>(Ladder::Usual.rungs()[0]));
    let mut values = values.outputs().map(Real::rounded);
    let evaluated =
        |(number, parts): (&Expr, &Vec<Expr>)| (number.clone(), values.by_ref().take(parts.len()).collect());
    numbers.into_iter().zip(&components).map(evaluated).collect()
}
