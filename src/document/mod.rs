//! What a report says, and in which order.

mod asides;
mod blocks;
mod checks;
mod conditions;
mod dynamics;
mod forces;
mod geometry;
mod glossary;
mod handout;
mod labels;
mod maths;
mod motion;
mod names;
mod numbers;
mod options;
mod parts;
mod phases;
pub mod picture;
mod problem;
mod prose;
mod results;
mod routes;
mod sheet;
mod wording;
mod writer;

pub use blocks::{Block, Document, Equation, Matrix, Side};
pub use conditions::{inequality, regime};
pub use forces::{LUMPED, force_label};
pub use labels::clashing_labels;
pub use maths::Maths;
pub use names::potential_letter;
pub use options::Options;
pub use phases::happening;
pub use picture::{Figures, Illustration};
pub(crate) use prose::prose;
pub use prose::{Inline, Prose};
pub use wording::{asserted, law, positive_when, values};
use writer::Writer;

use rustc_hash::FxHashMap;

use crate::derivation::{Derivation, Steps};
use crate::expr::quantity::{Parts, Quantity};
use crate::expr::{Expr, Kind};
use crate::model::System;
use crate::verify::Report;

pub fn compose(system: &System, report: &Report, options: &Options, figures: &Figures) -> Document {
    // On a sheet the kinematics are the student's to work out.
    let is_gyration = |own: &Expr| matches!(own.kind(), Kind::Quantity(Quantity::Parts(Parts::Gyration { .. }), _));
    let shown = report.derivation.kinematics.iter().filter(|it| !options.sheet || is_gyration(&it.meaning));
    let points: FxHashMap<_, _> = shown.map(|it| (&it.meaning, &it.printed)).collect();
    let written_out = |expr: &Expr| expr.replace(|node| points.get(node).copied().cloned());
    let written_out = (!points.is_empty()).then(|| system.showing(written_out));
    let system = written_out.as_ref().unwrap_or(system);
    let mut writer = Writer::new(system, report, options, figures);
    let is_told = options.steps && (report.derivation.steps.is_some() || report.derivation.working.is_some());
    let is_excerpt = options.only.is_some() && !is_told && !options.sheet;
    if let Some(number) = options.number {
        let title = system.title.as_ref().map(|own| format!(". {own}")).unwrap_or_default();
        writer.push(Block::Heading(format!("Problem {number}{title}")));
    }
    if options.sheet {
        writer.sheet();
    } else if is_told {
        writer.lecture();
    } else if is_excerpt {
        writer.excerpt();
    } else {
        writer.brief();
    }
    let title = if options.number.is_some() { &options.title } else { &system.title };
    Document { title: title.clone(), is_excerpt, blocks: writer.finish() }
}

impl Writer<'_> {
    /// The results, and what a reader needs to rely on them.
    fn brief(&mut self) {
        self.opening();
        self.diagrams();
        self.results();
        let mut lines = self.itineraries();
        lines.extend(self.senses());
        lines.extend(self.contacts());
        lines.extend(self.conditions());
        lines.extend(self.assumptions());
        lines.extend(self.readings());
        lines.extend(self.surprising_verdicts());
        lines.extend(self.laws_found());
        lines.extend(self.cases_named());
        self.small_print(lines);
        self.checks();
    }

    /// Results to set among the author's own words.
    fn excerpt(&mut self) {
        self.warn_of_failed_checks();
        self.sketches();
        self.diagrams();
        self.results();
        let mut lines = self.conditions();
        lines.extend(self.cases_named());
        self.small_print(lines);
    }

    /// A problem that is stated in words stands first, and the summary is then left to the working.
    fn opening(&mut self) {
        if self.system.handout.problem.is_none() && self.options.number.is_none() {
            self.push(Block::Subtitle(self.summary()));
        }
        self.warn_of_failed_checks();
        self.statement();
        self.sketches();
    }

    fn by_multipliers(&mut self, steps: &Steps) {
        self.constraints(steps);
        self.virtual_displacements(steps);
        self.multipliers(steps);
        self.reactions(steps);
        self.equations_of_motion(steps);
        self.conservation(&steps.eliminations);
    }

    fn lecture(&mut self) {
        let Derivation { steps, working, .. } = &self.report.derivation;
        self.opening();
        self.heading("The model");
        self.model();
        steps.iter().for_each(|own| self.by_multipliers(own));
        working.iter().for_each(|own| self.by_route(own));
        let itineraries = self.itineraries();
        if !itineraries.is_empty() {
            self.heading("The phases of the motion");
            itineraries.into_iter().for_each(|own| self.say(own));
        }
        self.results_told();
        if self.options.number.is_none() {
            self.heading("Checks");
        }
        self.checks();
    }
}
