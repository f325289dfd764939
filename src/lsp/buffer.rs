//! An open file, and what is known of it.

use std::cell::OnceCell;

use super::problems::Problem;
use super::references::References;
use super::saving::{Findings, Job};
use super::text::Text;
use crate::diagnostic::Diagnostic;
use crate::model::{self, System};
use crate::pipeline::Constants;
use crate::render::Margin;

pub struct Buffer {
    pub text: Text,
    pub version: i32,
    /// These override the file's `const`s.
    pub constants: Vec<(String, i64)>,
    system: OnceCell<Result<System, Vec<Diagnostic>>>,
    references: OnceCell<References>,
    pub saved: Option<Saved>,
}

/// The text as it was last saved.
pub struct Saved {
    pub source: String,
    pub progress: Progress,
}

pub enum Progress {
    /// The job ends when this is dropped.
    Deriving {
        _job: Job,
    },
    Derived(Findings),
}

impl Buffer {
    pub fn new(typed: &str, version: i32, constants: &[(String, i64)]) -> Self {
        let text = Text::new(typed);
        let constants = if constants.is_empty() {
            Vec::new()
        } else {
            Constants::of(Some(text.source.as_bytes())).among(constants)
        };
        Self { text, version, constants, system: OnceCell::new(), references: OnceCell::new(), saved: None }
    }

    pub fn system(&self) -> Result<&System, &[Diagnostic]> {
        let build = || match &self.text.error {
            Some(error) => Err(error.clone().into()),
            None => model::build(&self.text.source, &self.constants),
        };
        self.system.get_or_init(build).as_ref().map_err(Vec::as_slice)
    }

    pub fn references(&self) -> &References {
        self.references.get_or_init(|| References::new(&self.text.source, &self.constants))
    }

    /// Any edit may change any result, so they count only while the text is the one that was derived.
    fn findings(&self) -> Option<&Findings> {
        match &self.saved {
            Some(Saved { source, progress: Progress::Derived(findings) }) if *source == self.text.source => {
                Some(findings)
            }
            _ => None,
        }
    }

    pub fn margins(&self) -> &[Margin] {
        self.findings().map_or(&[], |findings| &findings.margins)
    }

    pub fn problems(&self) -> Vec<Problem> {
        match (self.findings(), self.system()) {
            (_, Err(errors)) => Problem::all(errors, &[], None),
            (Some(findings), _) => findings.problems.clone(),
            (None, Ok(system)) => Problem::all(&[], &system.warnings, Some(system)),
        }
    }
}
