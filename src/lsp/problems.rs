//! Errors and warnings as an editor shows them, and their quick fixes.

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, Location, TextEdit, Uri};

use super::text::Text;
use crate::diagnostic::{Diagnostic, Fault, Fix, Label, Span, Warning};
use crate::model::System;
use crate::render::remark_text;
use crate::syntax::{self, StatementKind};

#[derive(Clone)]
pub struct Problem {
    severity: DiagnosticSeverity,
    /// With the notes and the hints.
    message: String,
    labels: Vec<Label>,
}

impl Problem {
    pub fn all(errors: &[Diagnostic], warnings: &[Warning], system: Option<&System>) -> Vec<Self> {
        let new = |diagnostic: &Diagnostic, severity| {
            let label = diagnostic.labels.first().map(|label| label.text.clone()).filter(|text| !text.is_empty());
            let notes = diagnostic.remarks.iter().map(|remark| format!("note: {}", remark_text(remark, system)));
            let hints = diagnostic.hints.iter().map(|hint| format!("help: {hint}"));
            let lines: Vec<_> =
                [diagnostic.message.clone()].into_iter().chain(label).chain(notes).chain(hints).collect();
            Self { severity, message: lines.join("\n"), labels: diagnostic.labels.clone() }
        };
        // A limit or an undecided claim does not show the file to be wrong.
        let severity = |error: &Diagnostic| match error.fault {
            Fault::Limit if system.is_some() => DiagnosticSeverity::WARNING,
            _ => DiagnosticSeverity::ERROR,
        };
        let errors = errors.iter().map(|error| new(error, severity(error)));
        errors.chain(warnings.iter().map(|warning| new(&warning.0, DiagnosticSeverity::WARNING))).collect()
    }

    /// For what an editor has no other way to show.
    pub fn information(span: Span, message: String) -> Self {
        let labels = vec![Label { span, text: String::new(), fixes: Vec::new() }];
        Self { severity: DiagnosticSeverity::INFORMATION, message, labels }
    }

    pub fn span(&self) -> Span {
        self.labels.first().map_or_else(Span::default, |label| label.span)
    }

    pub fn shown(&self, uri: &Uri, text: &Text) -> lsp_types::Diagnostic {
        let related = self.labels.iter().skip(1).map(|label| DiagnosticRelatedInformation {
            location: Location::new(uri.clone(), text.range(label.span)),
            message: if label.text.is_empty() { "see here".into() } else { label.text.clone() },
        });
        lsp_types::Diagnostic {
            range: text.range(self.span()),
            severity: Some(self.severity),
            source: Some("cons".into()),
            message: self.message.clone(),
            related_information: Some(related.collect()).filter(|all: &Vec<_>| !all.is_empty()),
            ..lsp_types::Diagnostic::default()
        }
    }

    /// Each with its title.
    pub fn fixes(&self, text: &Text) -> Vec<(String, TextEdit)> {
        let edit = |fix: &Fix| match fix {
            Fix::Replace(span, written) => (format!("Write `{written}`"), text.edit(*span, written)),
            Fix::Declare(statement) => {
                let start = first_statement(&text.source);
                let line = format!("{statement}{}", text.line_end);
                (format!("Declare `{statement}`"), text.edit(Span { start, end: start }, line))
            }
        };
        self.labels.iter().flat_map(|label| &label.fixes).map(edit).collect()
    }
}

/// Where the statements after the title begin.
fn first_statement(source: &str) -> usize {
    let statements = syntax::parse(source).statements;
    statements.iter().find(|own| !matches!(own.kind, StatementKind::Title(_))).map_or(0, |own| own.span.start)
}
