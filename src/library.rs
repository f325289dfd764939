//! The pipeline as other programs see it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{error, fmt};

use crate::derivation::definitions;
use crate::diagnostic::{Diagnostic, Fault};
use crate::model::System;
use crate::pipeline::{Derived, Pipeline, Rendering, Request, gravest};
use crate::render::{Format, Rendered, Source, Style};
use crate::worker::{Limits, Observer, on_deep_stack};
use crate::{document, render, snapshot};

/// Derives and checks `.cons` texts, each in worker processes of its own.
#[derive(Clone, Debug)]
pub struct Deriver(Pipeline);

/// The results of one text. Each of its formulas has passed the numerical check, and each of its claims holds.
#[derive(Debug)]
pub struct Derivation {
    name: String,
    derived: Derived,
}

/// Why a text gave no [`Derivation`]. It displays as the command prints it, with file and line.
#[derive(Clone, Debug)]
pub struct Error {
    fault: Fault,
    message: String,
}

/// Passes on the engine's licence notice, and nothing else.
struct Quiet;

impl Observer for Quiet {
    fn step(&self, _: &str) {}

    fn queued(&self) {}

    fn printed(&self, text: &str) {
        let _ = io::stderr().write_all(text.as_bytes());
    }
}

impl Deriver {
    /// `worker` is the `cons` command of this version, or any program that calls [`serve_worker`](crate::serve_worker).
    /// A bare name is looked for on the `PATH`.
    pub fn new(worker: impl Into<PathBuf>) -> Self {
        Self(Pipeline { worker: worker.into(), constants: Vec::new(), limits: Limits::default(), strict: false })
    }

    /// Overrides a `const`, as `--set` does.
    #[must_use]
    pub fn set(mut self, constant: &str, value: i64) -> Self {
        self.0.constants.retain(|(name, _)| name != constant);
        self.0.constants.push((constant.into(), value));
        self
    }

    /// Replaces the default limits on time and memory.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.0.limits = limits;
        self
    }

    /// `name` stands for the text in errors and labels. This waits while another process has the engine.
    ///
    /// # Errors
    /// On bad input, a claim that is refuted or undecided, a failed check, or a limit reached.
    pub fn derive(&self, name: &str, text: impl AsRef<[u8]>) -> Result<Derivation, Error> {
        let bytes = text.as_ref();
        deep(|| {
            let checked = self.0.run(bytes, &Request::default(), &Quiet).and_then(|derived| match derived.failures() {
                failures if failures.is_empty() => Ok(derived),
                failures => Err(derived.refuse(failures)),
            });
            checked.map(|derived| Derivation { name: name.into(), derived }).map_err(|refusal| {
                Error::new(&refusal.diagnostics, Some(Source { name, text: &refusal.text }), refusal.system.as_deref())
            })
        })
    }
}

impl Derivation {
    /// The report that `cons derive` prints in this format.
    ///
    /// # Errors
    /// If the format cannot set a character of the title or of a note, or a limit is reached.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let Derived { text, system, .. } = &self.derived;
        let (source, style) = (Source { name: &self.name, text }, Style { format, ..Style::default() });
        let rendering =
            Rendering::Report { name: self.name.clone(), options: document::Options::default(), style: style.clone() };
        deep(|| match self.derived.render(&rendering, &Quiet) {
            Ok(body) => Ok(render::assemble(&[Rendered::new(source, system, body)], &style)),
            Err(diagnostics) => Err(Error::new(&diagnostics, Some(source), Some(system))),
        })
    }

    /// The forms of the result with this name, as `.cons` text: the one in the state, then any in initial values.
    /// A long form is written with the names of [`definitions`](Self::definitions).
    pub fn forms(&self, result: &str) -> Option<Vec<String>> {
        let Derived { system, report, .. } = &self.derived;
        let is_named = |place: usize| {
            system.questions[place]
                .name
                .as_ref()
                .is_some_and(|name| name.to_string() == result || name.ascii() == result)
        };
        let answer = report.derivation.answers.iter().find(|answer| is_named(answer.question))?;
        Some(answer.forms.iter().map(|form| render::text(&form.printed, system)).collect())
    }

    /// The name and text of each intermediate that the forms use, each after those that it uses itself.
    pub fn definitions(&self) -> Vec<(String, String)> {
        let Derived { system, report, .. } = &self.derived;
        let forms = report.derivation.answers.iter().flat_map(|answer| &answer.forms);
        let used = definitions(forms.map(|form| &form.printed));
        used.into_iter().map(|(name, value)| (name.to_string(), render::text(value, system))).collect()
    }

    /// What the text may say that was not meant, each as the command prints it.
    pub fn warnings(&self) -> Vec<String> {
        let Derived { text, system, report, .. } = &self.derived;
        let source = Source { name: &self.name, text };
        report.warnings.iter().map(|warning| render::warning(warning, source, Some(system), false)).collect()
    }

    /// The text that `cons test` stores and compares.
    pub fn snapshot(&self) -> String {
        snapshot::Snapshot::of(&self.derived.system, &self.derived.report).to_string()
    }
}

fn deep<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    on_deep_stack(work).unwrap_or_else(|diagnostic| Err(Error::new(&[diagnostic], None, None)))
}

impl Error {
    fn new(diagnostics: &[Diagnostic], source: Option<Source>, system: Option<&System>) -> Self {
        let shown: Vec<_> = diagnostics.iter().map(|each| render::diagnostic(each, source, system, false)).collect();
        Self { fault: gravest(diagnostics).unwrap_or(Fault::Input), message: shown.join("\n\n") }
    }

    /// As the command's: 1 if a claim or check failed, 2 for bad input, 3 for a limit or an undecided claim.
    pub fn exit_status(&self) -> u8 {
        self.fault.exit_status()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl error::Error for Error {}
