//! A diagnostic as rustc shows one: the place, the line, and what to do.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Source;
use super::text::text;
use crate::diagnostic::{Diagnostic, Remark, Warning};
use crate::model::System;

/// Without a source the places are left out; without a system, formulas use no shorthand.
pub fn diagnostic(diagnostic: &Diagnostic, source: Option<Source>, system: Option<&System>, colour: bool) -> String {
    shown(Level::ERROR, diagnostic, source, system, colour)
}

pub fn warning(warning: &Warning, source: Source, system: Option<&System>, colour: bool) -> String {
    shown(Level::WARNING, &warning.0, Some(source), system, colour)
}

fn shown(
    level: Level,
    diagnostic: &Diagnostic,
    source: Option<Source>,
    system: Option<&System>,
    colour: bool,
) -> String {
    let mut group = Group::with_title(level.primary_title(&diagnostic.message));
    match source {
        Some(source) if diagnostic.labels.is_empty() => group = group.element(Origin::path(source.name)),
        Some(source) => {
            let annotations = diagnostic.labels.iter().enumerate().map(|(place, label)| {
                let kind = if place == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(source.range(label.span)).label(Some(label.text.as_str()).filter(|text| !text.is_empty()))
            });
            group =
                group.element(Snippet::source(with_line_feeds(source.text)).path(source.name).annotations(annotations));
        }
        None => {}
    }
    let remarks = diagnostic.remarks.iter().map(|remark| Level::NOTE.message(printable(&remark_text(remark, system))));
    let hints = diagnostic.hints.iter().map(|hint| Level::HELP.message(printable(hint)));
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group.elements(remarks).elements(hints)])
}

pub fn remark_text(remark: &Remark, system: Option<&System>) -> String {
    let Some(formula) = &remark.formula else { return remark.text.clone() };
    let formula = text(formula, system.unwrap_or(&System::default()));
    format!("{} {formula}", remark.text.trim_end()).trim_start().to_owned()
}

/// Remarks quote the file, whose control characters must not reach a terminal.
pub fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// A lone carriage return ends a line too. The swap keeps every span in place.
fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return Cow::Borrowed(text);
    }
    Cow::Owned(text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n"))
}
