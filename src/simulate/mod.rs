//! Trajectories and their events.
//!
//! The equations of motion are solved numerically at each step, as they are in the check, so a divisor
//! that a printed formula happens to have never stops a motion.

mod column;
mod contact;
mod ending;
mod integration;
mod start;

#[cfg(test)]
pub use column::direct_value;
pub use column::{Column, Subject, subjects};
pub use contact::Contacts;
pub use ending::{Deviations, Drift, Ending, Event, Stop};
use serde::{Deserialize, Serialize};

use self::column::Recorder;
use self::integration::Integration;
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::drawing::{Detail, Drawing, draw};
use crate::model::System;
pub use crate::numeric::brief;
use crate::numeric::{Compiler, State};

/// A table of more values than this would take gigabytes as text.
const MOST_VALUES: f64 = 5e7;
/// A picture of more values than this would be slow to open.
const MOST_DRAWN_VALUES: usize = 1_000_000;
const TABLE_ROWS: f64 = 1000.0;
const FEWEST_DRAWN_ROWS: usize = 1200;
const MOST_DRAWN_ROWS: usize = 20_000;
const DRAWN_ROWS_PER_STEP: usize = 4;

/// Which motion is wanted, and what for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// The index in the system's cases; without one, the only case that gives a start.
    pub case: Option<usize>,
    pub until: f64,
    /// The time between rows; without one, what suits the purpose.
    pub step: Option<f64>,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Purpose {
    Table,
    Plot,
    /// With the file's text and the overrides of its `const`s, in which the reactions on its bodies are read.
    Animation(String, Vec<(String, i64)>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trajectory {
    /// The index in the system's cases.
    pub case: usize,
    /// Time comes first.
    pub columns: Vec<Column>,
    pub ending: Ending,
    pub deviations: Deviations,
    /// For an animation of a system that has bodies.
    pub drawing: Option<Drawing>,
}

impl Trajectory {
    pub fn times(&self) -> &[f64] {
        &self.columns[0].values
    }
}

pub fn simulate(
    system: &System,
    derivation: &Derivation,
    run: &Run,
    progress: &dyn Fn(&str),
) -> Result<Trajectory, Diagnostic> {
    progress("completing the start");
    let (case, start) = start::chosen(system, derivation, run.case)?;
    let system = &*start::following(system, case);
    let mut compiler = Compiler::new(system, &system.case_in_full(case));
    compiler.know_rank(derivation.structure.rank);
    let integration = Integration::new(&mut compiler, derivation, start, run.until);
    let mut recorder = Recorder::new(&mut compiler, derivation);
    let step = row_interval(run, recorder.width() + 12 * system.bodies.len(), &integration, progress);
    if run.until / step * recorder.width() as f64 > MOST_VALUES && (run.step.is_some() || !run.is_drawn()) {
        let rows = brief((run.until / step).ceil());
        return Err(Diagnostic::input(format!("{rows} rows are too many")).hint("give a longer `--step`"));
    }

    let mut frames: Vec<State<f64>> = Vec::new();
    let (ending, deviations) = integration.sample(step, run.is_drawn(), progress, |state| {
        recorder.record(&state);
        frames.extend(matches!(run.purpose, Purpose::Animation(..)).then_some(state));
    });
    if run.is_drawn() {
        recorder.drop_noise();
    }
    let drawing = match &run.purpose {
        Purpose::Animation(source, constants) if !system.bodies.is_empty() => {
            progress("drawing the mechanism");
            Some(draw(&mut compiler, &derivation.structure, &frames, Detail::WithReactions(source, constants)))
        }
        _ => None,
    };
    Ok(Trajectory { case, columns: recorder.finish(), ending, deviations, drawing })
}

impl Run {
    fn is_drawn(&self) -> bool {
        !matches!(self.purpose, Purpose::Table)
    }
}

/// A picture needs rows enough for smooth curves, however soon the motion stops and however fast it changes.
fn row_interval(run: &Run, width: usize, integration: &Integration, progress: &dyn Fn(&str)) -> f64 {
    match run.step {
        Some(step) => step,
        None if run.is_drawn() => {
            let (duration, steps) = integration.survey(progress);
            let rows = (steps * DRAWN_ROWS_PER_STEP).min(MOST_DRAWN_VALUES / width);
            let duration = if duration > 0.0 { duration } else { run.until };
            duration / rows.clamp(FEWEST_DRAWN_ROWS, MOST_DRAWN_ROWS) as f64
        }
        None => round_below(run.until / TABLE_ROWS),
    }
}

/// The greatest of 1, 2 and 5 times a power of ten that is no greater.
fn round_below(value: f64) -> f64 {
    let written = format!("{value:.9e}");
    let digit = ['5', '2'].into_iter().find(|digit| written.starts_with(|first| first >= *digit)).unwrap_or('1');
    written.split_once('e').and_then(|(_, power)| format!("{digit}e{power}").parse().ok()).unwrap_or(value)
}

#[test]
fn the_usual_step_is_a_round_number() {
    assert_eq!([0.01, 0.0031, 0.1999, 70.0].map(round_below), [0.01, 0.002, 0.1, 50.0]);
}
