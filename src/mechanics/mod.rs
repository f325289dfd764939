//! The symbolic derivation: constraints, chart, multipliers, conservation laws and proofs.
//!
//! Everything is a method of one [`Mechanism`], a file for each topic. What is costly is worked
//! out when it is first asked for.

mod answer;
mod chart;
mod conditions;
mod constraints;
mod elimination;
mod equations;
mod failure;
mod laws;
mod leaves;
mod mechanism;
mod modes;
mod motion;
mod proof;
mod reading;
mod roots;
mod setting;
mod solve;
mod steps;
mod structure;
#[cfg(test)]
mod tests;
mod writer;

use failure::Failure;
use mechanism::Mechanism;
use writer::Writer;

use crate::algebra;
use crate::derivation::{Derivation, Wanted};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Sample, System};

/// Uses the engine, so it runs only on the thread that holds the engine's lock.
pub fn derive(
    system: &System,
    samples: &[Sample],
    wanted: &Wanted,
    progress: &dyn Fn(&str),
) -> Result<Derivation, Vec<Diagnostic>> {
    algebra::start();
    let model = system.coordinates.first().map_or(Span::default(), |coordinate| coordinate.span);
    let of_model = |failure: Failure| failure.at(model);

    progress("differentiating the constraints");
    let mechanism = Mechanism::new(system, &samples[0]).map_err(of_model)?;
    let structure = mechanism.structure().map_err(of_model)?;
    progress("solving for the multipliers");
    mechanism.motion().map_err(of_model)?;
    progress("looking for conservation laws");
    mechanism.laws().map_err(of_model)?;

    let mut writer = Writer::new(&mechanism);
    let (mut answers, mut proofs, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    progress("deriving the results");
    for place in wanted.only.clone().unwrap_or_else(|| (0..system.questions.len()).collect()) {
        match writer.answer(place) {
            Ok(answer) => answers.push(answer),
            Err(failure) => errors.push(failure.at(system.questions[place].span)),
        }
    }
    progress("proving the claims");
    for claim in &system.claims {
        match mechanism.prove(claim) {
            Ok(proof) => proofs.push(proof),
            Err(failure) => errors.push(failure.at(claim.span)),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }

    progress("writing out the equations of motion");
    let contacts = writer.contacts().map_err(of_model)?;
    let steps = wanted.steps.then(|| writer.steps()).transpose().map_err(of_model)?;
    let accelerations = (wanted.steps || wanted.accelerations).then(|| writer.accelerations());
    let accelerations = accelerations.transpose().map_err(of_model)?.unwrap_or_default();
    let laws = writer.laws(wanted.steps).map_err(of_model)?;
    Ok(Derivation { structure, laws, contacts, answers, proofs, accelerations, steps })
}
