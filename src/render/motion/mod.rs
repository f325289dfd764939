//! A trajectory as a table, as plots, as an animation, and in a few lines of text.

mod animation;
mod drawing;
mod labels;
mod panels;
mod plot;
mod summary;

use std::fmt::Write;

pub use animation::animation;
pub use panels::Panels;
pub use plot::plot;
pub use summary::summary;

use crate::derivation::Derivation;
use crate::model::System;
use crate::simulate::{Subject, Trajectory};

/// A trajectory with what it is the motion of.
#[derive(Clone, Copy)]
pub struct Simulated<'a> {
    pub system: &'a System,
    pub derivation: &'a Derivation,
    pub trajectory: &'a Trajectory,
}

/// Time, each coordinate and speed, and each scalar result, with the digits that give each number back exactly.
pub fn table(Simulated { system, trajectory, .. }: Simulated) -> String {
    let heads = labels::identifiers(system, trajectory.columns.iter().map(|column| &column.subject));
    let columns = trajectory.columns.iter().zip(heads);
    let (columns, heads): (Vec<_>, Vec<_>) =
        columns.filter(|(column, _)| !matches!(column.subject, Subject::Result { component: Some(_), .. })).unzip();
    let mut text = heads.join(",");
    for row in 0..trajectory.times().len() {
        for (place, column) in columns.iter().enumerate() {
            let (before, value) = (if place == 0 { '\n' } else { ',' }, column.values[row] + 0.0);
            let _ = match value.abs() {
                0.0 | 1e-5..1e16 => write!(text, "{before}{value}"),
                size if size.is_finite() => write!(text, "{before}{value:e}"),
                _ => write!(text, "{before}nan"),
            };
        }
    }
    text + "\n"
}
