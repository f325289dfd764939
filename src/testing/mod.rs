//! The engine for unit tests.

#[cfg(not(feature = "flint"))]
mod engine_thread;

#[cfg(not(feature = "flint"))]
pub use engine_thread::on_engine;

use crate::derivation::{Derivation, Wanted};
use crate::diagnostic::Diagnostic;
use crate::model::{self, System};
use crate::{numeric, pipeline};

/// Runs `task` where it may use the engine. For FLINT that is any thread with a deep stack.
#[cfg(feature = "flint")]
pub fn on_engine<T: Send + 'static>(task: impl FnOnce() -> T + Send + 'static) -> T {
    crate::worker::on_deep_stack(task).expect("a thread starts")
}

/// The system of a file, and what the engine makes of it or its errors.
pub fn try_derived(source: &str, wanted: &Wanted) -> Result<(System, Derivation), Vec<Diagnostic>> {
    let (source, wanted) = (source.to_owned(), wanted.clone());
    on_engine(move || {
        let system = model::build(&source, &[])?;
        let (assembled, derivation) = pipeline::derive(&system, &numeric::samples(&system)?, &wanted, &|_| {})?;
        Ok((assembled.unwrap_or(system), derivation))
    })
}

#[track_caller]
pub fn derived(source: &str, wanted: &Wanted) -> (System, Derivation) {
    try_derived(source, wanted).expect("the file derives")
}
