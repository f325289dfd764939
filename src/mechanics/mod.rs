//! The symbolic derivation: constraints, chart, multipliers, conservation laws and proofs.
//!
//! It is built in layers, each of which borrows only those before it. Read them in this order.
//!
//! | layer | owns |
//! | --- | --- |
//! | `kinematics` | the variables, their assumed ranges, the sample, the chart, and rates |
//! | `constraints` | DG, its rank, and the locus on which values are shortened and tested for zero |
//! | `dynamics` | the equations of motion, and their solution |
//! | `quantities` | the algebraic meaning of each row of the table of quantities |
//! | `evaluator` | the value of any expression, from the layers that are built so far |
//! | `given` | values and identities under a `where` |
//! | `conservation` | conservation laws, and the elimination of speeds by them |
//! | `layers` | all of those, for each phase of a motion |
//! | `closed_forms` | roots, operators, small motions and impacts |
//! | `itinerary` | a motion through its phases |
//! | `proof` | proofs of claims |
//! | `assembly` | the coordinates and speeds that a file leaves to the constraints, or to a balance of forces |
//! | `writing` | printed forms, their conditions, and the steps |
//! | `statements` | the phase that each result and claim is worked in |
//! | `routes` | the forces on each body, and the methods of Lagrange, Newton and Hamilton |
//! | `multibody` | the same results for a mechanism, on a graph of shared steps; it comes first, and leaves the rest to these |

mod assembly;
mod closed_forms;
mod conservation;
mod constraints;
mod dynamics;
mod evaluator;
mod failure;
mod given;
mod itinerary;
mod kinematics;
mod layers;
mod lazy;
mod multibody;
#[cfg(test)]
pub mod planted;
mod proof;
mod quantities;
mod routes;
mod statements;
#[cfg(test)]
mod tests;
mod writing;

use crate::derivation::{Answer, Derivation, Method, Proof, Wanted};
use crate::diagnostic::{Diagnostic, Span};
use crate::model::{Sample, System};
pub use assembly::assembled;
use failure::Failure;
pub use layers::Guide;
use layers::{Layers, Storage};
use multibody::Share;
use statements::Statements;

/// Uses the engine, so it runs only on the thread that holds the engine's lock.
pub fn derive(
    system: &System,
    samples: &[Sample],
    guide: Guide,
    wanted: &Wanted,
    progress: &dyn Fn(&str),
) -> Result<Derivation, Vec<Diagnostic>> {
    if wanted.steps && wanted.method != Method::Multipliers && multibody::stays_in_steps(system) {
        return Err(routes::too_long().into());
    }
    let asked = wanted.only.clone().unwrap_or_else(|| (0..system.questions.len()).collect());
    let Share { mut answers, mut proofs, summary, routines } =
        multibody::derive(system, (&samples[0], guide), (wanted, &asked), progress)?;
    let summary = summary.map(|own| Derivation { free_bodies: routes::unsimplified(system, wanted), ..own });
    let whole = |answers: Vec<Option<Answer>>, proofs: Vec<Option<Proof>>, summary: Derivation| Derivation {
        answers: answers.into_iter().flatten().collect(),
        proofs: proofs.into_iter().flatten().collect(),
        routines,
        ..summary
    };
    if let Some(summary) =
        summary.clone().filter(|_| answers.iter().all(Option::is_some) && proofs.iter().all(Option::is_some))
    {
        return Ok(whole(answers, proofs, summary));
    }

    crate::algebra::start();
    let model = system.coordinates.first().map_or(Span::default(), |coordinate| coordinate.span);
    let of_model = |failure: Failure| failure.at(model);

    let storage = Storage::default();
    let layers = storage.keep(Layers::new(&storage, system, &samples[0], guide, progress).map_err(of_model)?);
    let structure = layers.plain.restrictions.none().and_then(|all| all.structure(&layers.plain.evaluator));
    let structure = structure.map_err(of_model)?;
    let closed_forms = typed_arena::Arena::new();
    let mut statements = Statements::new(layers, &closed_forms);

    let mut errors = Vec::new();
    progress("deriving the results");
    for (index, place) in asked.into_iter().zip(&mut answers).filter(|own| own.1.is_none()) {
        match statements.answer(index, wanted) {
            Ok(answer) => *place = Some(answer),
            Err(failure) => errors.push(failure.at(system.questions[index].span)),
        }
    }
    progress("proving the claims");
    for (claim, place) in system.claims.iter().zip(&mut proofs).filter(|own| own.1.is_none()) {
        match statements.prove(claim) {
            // Polynomials take in every branch of the constraints, and cannot prove what holds on one.
            Ok(proof) => *place = Some(Proof { is_beyond_algebra: system.branch.is_some(), ..proof }),
            Err(failure) => errors.push(failure.at(claim.span)),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    } else if let Some(summary) = summary {
        return Ok(whole(answers, proofs, summary));
    }

    progress("writing out the equations of motion");
    let writer = statements.writer(None).map_err(of_model)?;
    let contacts = writer.contacts().map_err(of_model)?;
    let (steps, working) = routes::steps(writer, wanted).map_err(of_model)?;
    let accelerations = (wanted.steps || wanted.accelerations).then(|| writer.accelerations());
    let accelerations = accelerations.transpose().map_err(of_model)?.unwrap_or_default();
    let laws = writer.laws(wanted.steps).map_err(of_model)?;
    let kinematics = writer.written_out(wanted.steps).map_err(of_model)?;
    let free_bodies = routes::free_bodies(&mut statements, system, wanted).map_err(of_model)?;
    Ok(whole(
        answers,
        proofs,
        Derivation {
            kinematics,
            laws,
            contacts,
            accelerations,
            steps,
            working,
            free_bodies,
            ..Derivation::of(structure)
        },
    ))
}
