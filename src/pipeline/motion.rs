//! From a checked derivation to a motion, in a worker of its own.

use std::io;

use super::selection::name_typed;
use super::{Derived, Pipeline};
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::model::System;
use crate::simulate::{self, Run, Trajectory};
use crate::worker::{Observer, Parent, Role, Worker};

impl Pipeline {
    /// Has the time that the derivation left over.
    pub fn simulate(
        &self,
        derived: &Derived,
        run: &Run,
        observer: &dyn Observer,
    ) -> Result<Trajectory, Vec<Diagnostic>> {
        let mut simulator = Worker::start(&self.worker, Role::Simulator, self.limits, observer)?;
        simulator.ask(&(&derived.system, &derived.report.derivation, run), &mut derived.allowance.clone())
    }
}

pub(super) fn serve_simulator(parent: &Parent) -> io::Result<()> {
    let trajectory = parent.answer(|(system, derivation, run): (System, Derivation, Run), progress| {
        Ok(simulate::simulate(&system, &derivation, &run, progress)?)
    });
    trajectory.map(drop)
}

/// The place among the system's cases of the one that `--case` names.
pub fn case_named(system: &System, typed: &str) -> Result<usize, Diagnostic> {
    system.cases.iter().position(|case| case.name == name_typed(typed)).ok_or_else(|| {
        let names: Vec<String> = system.cases.iter().map(|case| case.name.to_string()).collect();
        Diagnostic::input(format!("`--case {typed}` names no case of this file")).hint(match names[..] {
            [] => format!("the file has none; write one as in `case {typed}: m = 1, θ₀ = 1, θ₀' = 0`"),
            _ => format!("the cases are {}", names.join(", ")),
        })
    })
}
