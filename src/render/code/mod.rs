//! The results and the equations of motion as functions in a programming language.

mod argument;
mod c;
mod elliptic;
mod formula;
mod julia;
mod language;
mod lines;
mod matlab;
mod program;
mod python;
mod reserved;
mod routine;
mod rust;
#[cfg(test)]
mod tests;
mod together;

pub use language::{Export, Language};
use program::Program;
pub use program::open_coordinate;
pub use reserved::clashes_with_gsl;

use crate::derivation::Derivation;
use crate::model::System;

/// The derivation must have the accelerations.
pub fn export(system: &System, derivation: &Derivation, export: &Export) -> String {
    let program = Program::new(system, derivation, export);
    match export.language {
        Language::Python | Language::Sympy => python::module(&program),
        Language::Julia => julia::file(&program),
        Language::C => c::file(&program),
        Language::Rust => rust::module(&program),
        Language::Matlab => matlab::file(&program),
    }
}
