//! From a report to text, in a worker of its own, so that the limits cover that too.

use std::io;

use serde::{Deserialize, Serialize};

use super::derived::Derived;
use crate::diagnostic::Diagnostic;
use crate::document::Options;
use crate::figure::Subject;
use crate::model::System;
use crate::render::code::{self, Export};
use crate::render::{self, FigureFormat, Format, Source, Style};
use crate::snapshot::{self, Snapshot};
use crate::verify::Report;
use crate::worker::{Observer, Parent, WorkerKind};

/// A text that is made from a report.
#[derive(Serialize, Deserialize)]
pub enum Rendering {
    /// `name` is the file's.
    Report {
        name: String,
        options: Options,
        style: Style,
    },
    Code(Export),
    /// The figure of this place among the file's.
    Figure {
        name: String,
        place: usize,
        format: FigureFormat,
        style: Style,
    },
    /// Nothing, if each of the file's figures can be drawn.
    Trial,
    Snapshot,
    /// How the snapshot differs from this stored one, in colour.
    Difference(String),
}

impl Derived {
    pub fn render(&self, rendering: &Rendering, observer: &dyn Observer) -> Result<String, Vec<Diagnostic>> {
        let request = (rendering, &self.text, &self.pipeline.constants, &self.system, &self.report);
        self.ask(WorkerKind::Renderer, &request, observer)
    }
}

type Request = (Rendering, String, Vec<(String, i64)>, System, Report);

pub(super) fn serve_renderer(parent: &Parent) -> io::Result<()> {
    let rendered =
        parent.answer(|(rendering, text, constants, system, mut report): Request, progress| match rendering {
            Rendering::Report { name, options, style } => {
                progress("drawing the figures");
                let is_shown = !style.macros
                    && (style.format != Format::Json || options.steps || options.sheet || options.figures);
                let subject = Subject { system: &system, derivation: &report.derivation };
                let figures = is_shown
                    .then(|| subject.figures(&options, style.format.draws_unaided()))
                    .transpose()?
                    .unwrap_or_default();
                progress("writing the report");
                report.derivation.name_steps_after_results(&system);
                Ok(render::report(Source { name: &name, text: &text }, &system, &report, (&options, &figures), &style)?)
            }
            Rendering::Figure { name, place, format, style } => {
                progress("drawing the figure");
                let (kind, given, span) =
                    system.handout.figures().nth(place).ok_or_else(|| Diagnostic::input("there is no such figure"))?;
                let figure = Subject { system: &system, derivation: &report.derivation }.figure(kind, given, span)?;
                Ok(render::figure(Source { name: &name, text: &text }, &system, &figure, format, &style)?)
            }
            Rendering::Trial => {
                progress("drawing the figures");
                Subject { system: &system, derivation: &report.derivation }.figures(&Options::default(), false)?;
                Ok(String::new())
            }
            Rendering::Code(export) => {
                progress("writing the code");
                Ok(code::export(&system, &report.derivation, &export))
            }
            Rendering::Snapshot => {
                progress("writing the snapshot");
                Ok(Snapshot::of(&system, &report).to_string())
            }
            Rendering::Difference(stored) => {
                progress("comparing with the snapshot");
                Ok(snapshot::difference(&stored, &Snapshot::of(&system, &report), &text, &constants))
            }
        });
    rendered.map(drop)
}
