//! From a report to the text of a file, in the style asked for.

use std::path::Path;

use super::layout::{Layout, Setting};
use super::pages::plain::Plain;
use super::pages::{self, Setter, html, latex, macros, markdown, typst};
use super::spelling::Typed;
use super::{Format, Source, Style, json};
use crate::diagnostic::{Diagnostic, Span};
use crate::document::{self, Options};
use crate::model::System;
use crate::verify::Report;

/// One file's share of the output.
#[derive(Clone, Debug)]
pub struct Rendered {
    title: String,
    body: String,
}

pub fn report(
    source: Source,
    system: &System,
    report: &Report,
    options: &Options,
    style: &Style,
) -> Result<Rendered, Diagnostic> {
    let body = match style.format {
        _ if style.macros => definitions(source, system, report, options, style)?,
        Format::Json => json::report(source, system, report, options, style.notation),
        _ => page(source, system, &document::compose(system, report, options), style)?,
    };
    Ok(Rendered { title: system.title.clone().unwrap_or_else(|| stem(source)), body })
}

/// The whole output for one file or several.
pub fn assemble(parts: &[Rendered], style: &Style) -> String {
    let Some(first) = parts.first() else { return String::new() };
    let bodies: Vec<_> = parts.iter().map(|part| part.body.as_str()).collect();
    match style.format {
        Format::Typst if style.macros => macros::TYPST_HEADER.to_owned() + bodies.concat().as_str(),
        _ if style.macros => macros::LATEX_HEADER.to_owned() + bodies.concat().as_str(),
        Format::Latex if style.standalone => latex::standalone(&bodies),
        Format::Typst if style.standalone => typst::standalone(&bodies),
        Format::Html if style.standalone => html::standalone(&first.title, &bodies),
        Format::Html => html::fragment(&bodies),
        Format::Json => bodies.concat(),
        _ => bodies.join("\n"),
    }
}

fn page(source: Source, system: &System, document: &document::Document, style: &Style) -> Result<String, Diagnostic> {
    let title = document.title.as_deref().filter(|_| style.standalone || !document.is_excerpt);
    let layout = |setting| Layout { system, notation: style.notation, setting };
    let plain = |setting, typed| Plain { layout: layout(setting), typed, width: style.width }.body(title, document);
    let set = |width| Setter { layout: layout(Setting::Display), width }.set(document);
    let file = stem(source);
    Ok(match style.format {
        Format::Text | Format::Json => plain(Setting::Unicode, Typed::Unicode),
        Format::Ascii => plain(Setting::Ascii, Typed::Ascii),
        Format::Latex => {
            let width = if style.standalone { latex::PAGE_WIDTH } else { latex::FRAGMENT_WIDTH };
            let body = settable(latex::body(title, &set(width), &file), source)?;
            if style.standalone || document.is_excerpt { body } else { latex::within_host(&body) }
        }
        Format::Markdown => markdown::body(title, &set(markdown::PAGE_WIDTH)),
        Format::Typst => typst::body(title, &set(typst::PAGE_WIDTH), &file),
        Format::Html => html::body(title, &set(html::PAGE_WIDTH), &file),
    })
}

fn definitions(
    source: Source,
    system: &System,
    report: &Report,
    options: &Options,
    style: &Style,
) -> Result<String, Diagnostic> {
    if let Some(failure) = report.failed_checks.first() {
        // A macro has no place for the warning that a report would carry.
        return Err(failure.clone().remark("no macros are written while a formula fails its check"));
    }
    let document = document::compose(system, report, &Options { only: options.only.clone(), ..Options::default() });
    let layout = Layout { system, notation: style.notation, setting: Setting::Display };
    match style.format {
        Format::Text | Format::Latex => settable(macros::latex(&document, layout, &stem(source)), source),
        Format::Typst => Ok(macros::typst(&document, layout, &stem(source))),
        _ => {
            Err(Diagnostic::input("only LaTeX and Typst have macros").hint("use `--format latex` or `--format typst`"))
        }
    }
}

/// The file's name without folder and extension, which keeps the labels of different files apart.
fn stem(source: Source) -> String {
    let stem = Path::new(source.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    Some(pages::key(stem).trim_matches('-').to_owned())
        .filter(|key| !key.is_empty())
        .unwrap_or_else(|| "stdin".to_owned())
}

/// Whatever pdfLaTeX can set has been spelt in ASCII by now.
fn settable(latex: String, source: Source) -> Result<String, Diagnostic> {
    let Some(letter) = latex.chars().find(|letter| !letter.is_ascii()) else { return Ok(latex) };
    let error =
        Diagnostic::input(format!("pdfLaTeX cannot set the character `{letter}` (U+{:04X})", u32::from(letter)))
            .hint("replace it, or use `--format typst` or `--format html`, which take any character");
    let is_in_comment = |start: usize| {
        let before = source.text[..start].rsplit(['\n', '\r']).next().unwrap_or_default();
        before.split('"').step_by(2).any(|code| code.contains('#'))
    };
    Err(match source.text.match_indices(letter).map(|(start, _)| start).find(|start| !is_in_comment(*start)) {
        Some(start) => error.at(Span { start, end: start + letter.len_utf8() }),
        None => error,
    })
}
