//! The errors and warnings found so far, and the work done. All three are bounded.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Remark, Span, Warning};
use crate::syntax::limits::{ERRORS, TERMS};

/// Why a piece of work has no result.
pub enum Stop {
    Refused(Diagnostic),
    /// It rests on something whose error is already in the log.
    Reported,
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Refused(error)
    }
}

pub type Outcome<T> = Result<T, Stop>;

pub fn refuse<T>(message: impl Into<String>, span: Span) -> Outcome<T> {
    Err(Diagnostic::input(message).at(span).into())
}

pub fn advise<T>(message: impl Into<String>, span: Span, hint: impl Into<String>) -> Outcome<T> {
    Err(Diagnostic::input(message).at(span).hint(hint).into())
}

/// A span is reported once, however many passes of a loop reach it.
#[derive(Clone, Default)]
pub struct Log {
    errors: Vec<Diagnostic>,
    reported: FxHashSet<Span>,
    warnings: BTreeMap<Span, Warning>,
    /// The spans of those that are about a reading.
    misread: FxHashSet<Span>,
    /// In terms, with loops and sums written out.
    work: usize,
}

impl Log {
    pub fn with_errors(errors: Vec<Diagnostic>) -> Self {
        Self { errors, ..Self::default() }
    }

    pub fn report(&mut self, error: Diagnostic) {
        if self.errors.len() < ERRORS && error.labels.first().is_none_or(|label| self.reported.insert(label.span)) {
            self.errors.push(error);
        }
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < ERRORS {
            self.warnings.entry(warning.span()).or_insert(warning);
        }
    }

    /// A misreading is the likeliest cause of an error in the same expression, and is then shown with that.
    pub fn warn_of_reading(&mut self, warning: Warning) {
        self.misread.insert(warning.span());
        self.warn(warning);
    }

    /// The result, or else nothing, with its error logged.
    pub fn keep<T>(&mut self, outcome: Outcome<T>) -> Option<T> {
        match outcome {
            Ok(result) => return Some(result),
            Err(Stop::Refused(error)) => self.report(error),
            Err(Stop::Reported) => {}
        }
        None
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn is_exhausted(&self) -> bool {
        self.errors.len() >= ERRORS || self.work > TERMS.most
    }

    /// Counts work against the limit, which is reported once.
    pub fn charge(&mut self, terms: usize, span: Span) -> Outcome<()> {
        if self.work > TERMS.most {
            return Err(Stop::Reported);
        }
        self.work += terms;
        Ok(TERMS.check(self.work, span)?)
    }

    /// Counts work that has no span of its own. The next charge reports the limit.
    pub fn tally(&mut self, terms: usize) {
        self.work += terms.min(TERMS.most.saturating_sub(self.work));
    }

    /// Sets the count, around work that repeats what has been counted, and gives what it was.
    pub fn replace_work(&mut self, work: usize) -> usize {
        std::mem::replace(&mut self.work, work)
    }

    pub fn work(&self) -> usize {
        self.work
    }

    /// The warnings, or else the errors, in the order of the file.
    pub fn finish(self, source: &str) -> Result<Vec<Warning>, Vec<Diagnostic>> {
        let Self { mut errors, warnings, misread, .. } = self;
        if errors.is_empty() {
            return Ok(warnings.into_values().collect());
        }
        errors.sort_by_key(|error| error.labels.first().map(|label| label.span));
        for error in &mut errors {
            let Some(span) = error.labels.first().map(|label| label.span) else { continue };
            hint_at_decimal_comma(source, span, error);
            let is_cause = |warning: &&Warning| misread.contains(&warning.span()) && span.contains(warning.span());
            if let Some(Warning(cause)) = warnings.values().find(is_cause) {
                error.remarks.push(Remark { text: cause.message.clone(), formula: None });
                error.hints.clone_from(&cause.hints);
            }
        }
        if let Some(last) = errors.get_mut(ERRORS - 1..).and_then(<[_]>::last_mut) {
            last.hints.push(format!("reading stopped after {ERRORS} errors, and there may be more"));
        }
        Err(errors)
    }
}

/// A decimal comma shows as an error right beside it, or as a vector with a component too many.
fn hint_at_decimal_comma(source: &str, Span { start, end }: Span, error: &mut Diagnostic) {
    let end = if error.message.contains("components") { end } else { start + 1 };
    let near = &source.as_bytes()[start.saturating_sub(2)..source.len().min(end + 1)];
    if near.windows(3).any(|three| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit()) {
        error.hints = vec!["a comma separates two values: for a decimal comma write a point, as in `9.81`".into()];
    }
}
