//! What a report says, and in which order.

mod blocks;
mod checks;
mod conditions;
mod dynamics;
mod geometry;
mod maths;
mod motion;
mod names;
mod problem;
mod prose;
mod results;
mod wording;
mod writer;

pub use blocks::{Block, Document, Equation, Matrix, Side};
pub use conditions::inequality;
pub use maths::Maths;
pub use prose::{Inline, Prose};
pub use wording::{asserted, law, positive_when};
use writer::Writer;

use crate::derivation::Steps;
use crate::model::System;
use crate::verify::Report;

/// Which report is wanted.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Tell the whole derivation.
    pub steps: bool,
    /// Give the problem and its questions, without the answers.
    pub sheet: bool,
    /// Places in the system's questions; all of them where this is `None`.
    pub only: Option<Vec<usize>>,
}

impl Options {
    pub fn wants(&self, question: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only.contains(&question))
    }
}

pub fn compose(system: &System, report: &Report, options: &Options) -> Document {
    let mut writer = Writer::new(system, report, options);
    let steps = report.derivation.steps.as_ref().filter(|_| options.steps);
    let is_excerpt = options.only.is_some() && steps.is_none() && !options.sheet;
    match steps {
        _ if options.sheet => writer.sheet(),
        Some(steps) => writer.lecture(steps),
        None if is_excerpt => writer.excerpt(),
        None => writer.brief(),
    }
    Document { title: system.title.clone(), is_excerpt, blocks: writer.finish() }
}

impl Writer<'_> {
    /// The results, and what a reader needs to rely on them.
    fn brief(&mut self) {
        self.push(Block::Subtitle(self.summary()));
        self.warn_of_failed_checks();
        self.results();
        let mut lines = self.senses();
        lines.extend(self.contacts());
        lines.extend(self.conditions());
        lines.extend(self.assumptions());
        lines.extend(self.surprising_verdicts());
        lines.extend(self.laws_found());
        lines.extend(self.cases_named());
        self.small_print(lines);
        self.checks();
    }

    /// Results to set among the author's own words.
    fn excerpt(&mut self) {
        self.warn_of_failed_checks();
        self.results();
        let mut lines = self.conditions();
        lines.extend(self.cases_named());
        self.small_print(lines);
    }

    fn lecture(&mut self, steps: &Steps) {
        self.push(Block::Subtitle(self.summary()));
        self.warn_of_failed_checks();
        self.heading("The model");
        self.model();
        self.constraints(steps);
        self.virtual_displacements(steps);
        self.multipliers(steps);
        self.reactions(steps);
        self.equations_of_motion(steps);
        self.conservation(steps);
        self.results_told();
        self.heading("Checks");
        self.checks();
    }
}
