//! From a checked derivation to a motion and its document, in a worker of its own.

use std::io;

use serde::{Deserialize, Serialize};

use super::derived::Derived;
use super::selection::name_typed;
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::model::System;
use crate::render::motion::{self, Panels, Simulated};
use crate::simulate::{self, Purpose, Run};
use crate::worker::{Observer, Parent, WorkerKind};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
pub enum MotionFormat {
    /// A table
    Csv,
    /// Plots
    Svg,
    /// An animation in one file
    #[value(alias = "htm")]
    Html,
}

/// The options of `cons simulate`, with names as the user typed them.
#[derive(Serialize, Deserialize)]
pub struct Simulation {
    pub case: Option<String>,
    pub until: f64,
    pub step: Option<f64>,
    pub format: MotionFormat,
    pub plot: Vec<String>,
    pub against: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct RenderedMotion {
    pub document: String,
    /// A few lines for standard error.
    pub summary: String,
}

impl Derived {
    pub fn simulate(&self, wanted: &Simulation, observer: &dyn Observer) -> Result<RenderedMotion, Vec<Diagnostic>> {
        let purpose = match wanted.format {
            MotionFormat::Csv => Purpose::Table,
            MotionFormat::Svg => Purpose::Plot,
            MotionFormat::Html => Purpose::Animation(self.text.clone(), self.pipeline.constants.clone()),
        };
        self.ask(WorkerKind::Simulator, &(wanted, purpose, &self.system, &self.report.derivation), observer)
    }
}

pub(super) fn serve_simulator(parent: &Parent) -> io::Result<()> {
    let rendered = parent.answer(|request: (Simulation, Purpose, System, Derivation), progress| {
        let (wanted, purpose, ref system, ref derivation) = request;
        let case = wanted.case.as_deref().map(|typed| case_named(system, typed)).transpose()?;
        let panels = Panels::new((system, derivation), &wanted.plot, wanted.against.as_deref(), name_typed)?;
        let run = Run { case, until: wanted.until, step: wanted.step, purpose };
        let trajectory = &simulate::simulate(system, derivation, &run, progress)?;
        progress("writing the motion");
        let simulated = Simulated { system, derivation, trajectory };
        let document = match wanted.format {
            MotionFormat::Csv => motion::table(simulated),
            MotionFormat::Svg => motion::plot(simulated, &panels)?,
            MotionFormat::Html => motion::animation(simulated),
        };
        Ok(RenderedMotion { document, summary: motion::summary(simulated) })
    });
    rendered.map(drop)
}

/// The place among the system's cases of the one that `--case` names.
fn case_named(system: &System, typed: &str) -> Result<usize, Diagnostic> {
    system.cases.iter().position(|case| case.name == name_typed(typed)).ok_or_else(|| {
        let names: Vec<String> = system.cases.iter().map(|case| case.name.to_string()).collect();
        Diagnostic::input(format!("`--case {typed}` names no case of this file")).hint(match names[..] {
            [] => format!("the file has none; write one as in `case {typed}: m = 1, θ₀ = 1, θ₀' = 0`"),
            _ => format!("the cases are {}", names.join(", ")),
        })
    })
}
