//! Takes to the graphs each statement that belongs there.

use super::answers::is_implicit;
use super::deriver::{Deriver, Store};
use super::size::{is_large, is_mechanism, needs_graph};
use crate::derivation::{Answer, Derivation, Proof, Routines, Unsolved, Wanted};
use crate::diagnostic::{Diagnostic, Span};
use crate::mechanics::failure::Failure;
use crate::mechanics::layers::Guide;
use crate::mechanics::proof::needs_procedure;
use crate::model::{Sample, System};

/// A system that is not large has the routine `dynamics` only up to so many speeds, since its size is their square.
const MOST_SPEEDS: usize = 32;

/// What is `None` is left to the polynomials.
pub struct Share {
    pub answers: Vec<Option<Answer>>,
    pub proofs: Vec<Option<Proof>>,
    /// With no answers or proofs.
    pub summary: Option<Derivation>,
    pub routines: Routines,
}

/// `asked` are the places of the questions.
pub fn derive(
    system: &System,
    (sample, guide): (&Sample, Guide),
    (wanted, asked): (&Wanted, &[usize]),
    progress: &dyn Fn(&str),
) -> Result<Share, Vec<Diagnostic>> {
    let of_questions: Vec<bool> =
        asked.iter().map(|own| &system.questions[*own]).map(|own| needs_graph([&own.value], &own.given)).collect();
    let of_claims: Vec<bool> = system.claims.iter().map(|own| needs_graph(own.exprs(), &own.given)).collect();
    let (answers, proofs, is_first) = (vec![None; asked.len()], vec![None; of_claims.len()], is_mechanism(system));
    let mut share = Share { answers, proofs, summary: None, routines: Routines::default() };
    if !is_first && !wanted.accelerations && !of_questions.contains(&true) && !of_claims.contains(&true) {
        return Ok(share);
    }

    crate::algebra::start();
    let model = system.coordinates.first().map_or(Span::default(), |coordinate| coordinate.span);
    let (store, is_large, mut errors) = (Store::default(), is_large(system), Vec::new());
    let mut deriver = Deriver::new(&store, system, sample, guide).map_err(|failure| failure.at(model))?;
    progress("forming the equations of motion");
    if is_first && (is_large || !wanted.steps) {
        share.summary = if_taken(deriver.summary(wanted)).map_err(|failure| failure.at(model))?;
    }
    for (place, index) in asked.iter().copied().enumerate().filter(|own| is_first || of_questions[own.0]) {
        let (question, must_stay) = (&system.questions[index], of_questions[place]);
        match deriver.answer(index, !wanted.first_forms) {
            Ok(answer) => share.answers[place] = Some(answer),
            Err(Failure::Declined) if (must_stay || is_large) && is_implicit(question) => {
                let unsolved = Some(Unsolved { reason: Failure::Declined.at(question.span), closed: Vec::new() });
                share.answers[place] =
                    Some(Answer { question: index, phase: question.phase.clone(), unsolved, ..Answer::default() });
            }
            Err(Failure::Declined) if !must_stay && (!is_large || system.dependent_positions.is_empty()) => {}
            Err(failure) => errors.push(failure.at(question.span)),
        }
    }
    progress("proving the claims");
    for (place, claim) in system.claims.iter().enumerate().filter(|own| is_first || of_claims[own.0]) {
        match deriver.prove(claim) {
            Ok(proof) => share.proofs[place] = Some(proof),
            Err(Failure::Declined) if of_claims[place] || is_large => {
                let unsolved =
                    claim.exprs().any(|own| own.contains(needs_procedure)).then(|| Failure::Declined.at(claim.span));
                share.proofs[place] =
                    Some(Proof { unsolved, is_beyond_algebra: true, phase: claim.phase.clone(), ..Proof::default() });
            }
            Err(Failure::Declined) => {}
            Err(failure) => errors.push(failure.at(claim.span)),
        }
    }
    errors.dedup();
    if !errors.is_empty() {
        return Err(errors);
    }

    progress("writing out the steps");
    let forces = share.summary.iter_mut().flat_map(|own| &mut own.contacts).flat_map(|own| &mut own.force);
    deriver.finish(share.answers.iter_mut().flatten(), forces.map(|own| &mut own.printed));
    if wanted.accelerations {
        share.routines = deriver.routines(is_first || system.speeds.each.len() <= MOST_SPEEDS);
        for summary in share.summary.iter_mut().filter(|_| share.routines.rates.is_empty()) {
            summary.accelerations =
                if_taken(deriver.accelerations()).map_err(|failure| failure.at(model))?.unwrap_or_default();
        }
        share.summary.take_if(|own| own.accelerations.is_empty() && share.routines.rates.is_empty());
    }
    Ok(share)
}

fn if_taken<T>(outcome: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match outcome {
        Err(Failure::Declined) => Ok(None),
        outcome => outcome.map(Some),
    }
}
