//! From a report to the text of a file, in the style asked for.

use std::path::Path;

use super::layout::{Layout, MathStyle};
use super::pages::plain::Plain;
use super::pages::{self, Fitter, Labels, html, latex, macros, markdown, typst};
use super::spelling::Typed;
use super::{FigureFormat, Format, LabelStyle, Source, Style, Width, json, picture};
use crate::diagnostic::{Diagnostic, Span};
use crate::document::{self, Figures, Illustration, Options};
use crate::model::System;
use crate::verify::Report;

/// One file's share of the output.
#[derive(Clone, Debug)]
pub struct Rendered {
    title: String,
    body: String,
}

impl Rendered {
    /// `body` is what [`report`] gave.
    pub fn new(source: Source, system: &System, body: String) -> Self {
        Self { title: system.title.clone().unwrap_or_else(|| stem(source.name)), body }
    }
}

pub fn report(
    source: Source,
    system: &System,
    report: &Report,
    (options, figures): (&Options, &Figures),
    style: &Style,
) -> Result<String, Diagnostic> {
    Ok(match style.format {
        _ if style.macros => definitions(source, system, report, options, style)?,
        Format::Json => json::report(source, system, report, (options, figures), style.notation),
        _ => page(source, system, &document::compose(system, report, options, figures), style)?,
    })
}

/// One picture, without its caption.
pub fn figure(
    source: Source,
    system: &System,
    figure: &Illustration,
    format: FigureFormat,
    style: &Style,
) -> Result<String, Diagnostic> {
    let layout = Layout { system, notation: style.notation, math_style: MathStyle::Display };
    let set = picture::set(&figure.picture, layout, style.line.map_or(latex::FRAGMENT_WIDTH, Width::ems));
    match format {
        FigureFormat::Svg => Ok(picture::svg(&set)),
        FigureFormat::Tikz => settable(format!("{}{}%\n", latex::NEEDS_TIKZ, picture::tikz(&set)), source),
        FigureFormat::Typst => Ok(picture::typst(&set) + "\n"),
    }
}

/// What stands for each of these files in its labels. Files of one name are told apart by their folders.
pub fn file_labels(names: &[&str], prefix: Option<&str>) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    let stems: Vec<String> = names.iter().map(|name| stem(name)).collect();
    for (name, own) in names.iter().zip(&stems) {
        let folder = Path::new(name)
            .parent()
            .and_then(Path::file_name)
            .filter(|_| stems.iter().filter(|other| *other == own).count() > 1);
        let own = folder.map_or(own.clone(), |folder| format!("{}-{own}", pages::key(&folder.to_string_lossy())));
        let own = prefix.map_or(own.clone(), |prefix| format!("{}:{own}", pages::key(prefix)));
        let copies = [own.clone()].into_iter().chain((2..).map(|copy| format!("{own}-{copy}")));
        all.extend(copies.into_iter().find(|own| !all.contains(own)));
    }
    all
}

/// The whole output for one file or several.
pub fn assemble(parts: &[Rendered], style: &Style) -> String {
    let Some(first) = parts.first() else { return String::new() };
    let bodies: Vec<_> = parts.iter().map(|part| part.body.as_str()).collect();
    match style.format {
        Format::Typst if style.macros => macros::TYPST_HEADER.to_owned() + bodies.concat().as_str(),
        _ if style.macros => macros::LATEX_HEADER.to_owned() + bodies.concat().as_str(),
        Format::Latex if style.standalone => latex::standalone(&bodies, style.is_continuous),
        Format::Typst if style.standalone => typst::standalone(&bodies, style.is_continuous),
        Format::Html if style.standalone => html::standalone(&first.title, &bodies),
        Format::Html => html::fragment(&bodies),
        Format::Json => bodies.concat(),
        _ => bodies.join("\n"),
    }
}

fn page(source: Source, system: &System, document: &document::Document, style: &Style) -> Result<String, Diagnostic> {
    let title = document.title.as_deref().filter(|_| style.standalone || !document.is_excerpt);
    let layout = |math_style| Layout { system, notation: style.notation, math_style };
    let plain =
        |math_style, typed| Plain { layout: layout(math_style), typed, width: style.width }.body(title, document);
    let has_labels = style.labels != LabelStyle::None;
    let fit = |usual| {
        Fitter { layout: layout(MathStyle::Display), width: style.line.map_or(usual, Width::ems), has_labels }
            .fit(document)
    };
    let file = Labels { file: style.file_label.clone().unwrap_or_else(|| stem(source.name)), style: style.labels };
    Ok(match style.format {
        Format::Text | Format::Json => plain(MathStyle::Unicode, Typed::Unicode),
        Format::Ascii => plain(MathStyle::Ascii, Typed::Ascii),
        Format::Latex => {
            let width = if style.standalone { latex::PAGE_WIDTH } else { latex::FRAGMENT_WIDTH };
            let body = settable(latex::body(title, &fit(width), &file, style.line == Some(Width::Slide)), source)?;
            if style.standalone || document.is_excerpt { body } else { latex::within_host(&body) }
        }
        Format::Markdown => markdown::body(title, &fit(markdown::PAGE_WIDTH)),
        Format::Typst => typst::body(title, &fit(typst::PAGE_WIDTH), &file),
        Format::Html => html::body(title, &fit(html::PAGE_WIDTH), &file),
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
    let only = options.only.clone().or_else(|| Some((0..system.questions.len()).collect()));
    let options = Options { only, full_labels: options.full_labels, ..Options::default() };
    let document = document::compose(system, report, &options, &Figures::default());
    let file = style.file_label.clone().unwrap_or_else(|| stem(source.name));
    let layout = Layout { system, notation: style.notation, math_style: MathStyle::Display };
    match style.format {
        Format::Text | Format::Latex => settable(macros::latex(&document, layout, &file), source),
        Format::Typst => Ok(macros::typst(&document, layout, &file)),
        _ => {
            Err(Diagnostic::input("only LaTeX and Typst have macros").hint("use `--format latex` or `--format typst`"))
        }
    }
}

/// The file's name without folder and extension, which keeps the labels of different files apart.
fn stem(name: &str) -> String {
    let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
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
