//! A report, or the errors that took its place, as one line of JSON.

mod findings;
mod schema;

use super::error::remark_text;
use super::layout::{Joint, Layout, Node, Setting};
use super::spelling::{Latex, Spelling, Typed};
use super::{Notation, Source};
use crate::diagnostic::{Diagnostic, Label};
use crate::document::{self, Block, Equation, Inline, Maths, Options, Prose};
use crate::model::System;
use crate::verify::Report;

/// The line for a file that gave no report.
pub fn json_errors(diagnostics: &[Diagnostic], source: Option<Source>, system: Option<&System>) -> String {
    line(&schema::File {
        schema: schema::VERSION,
        file: source.map(|source| source.name.to_owned()),
        title: system.and_then(|system| system.title.clone()),
        findings: None,
        document: None,
        errors: errors(diagnostics, source, system),
    })
}

pub fn report(source: Source, system: &System, report: &Report, options: &Options, notation: Notation) -> String {
    let speller = Speller { system, notation };
    let blocks =
        || document::compose(system, report, options).blocks.iter().map(|block| speller.block(block)).collect();
    line(&schema::File {
        schema: schema::VERSION,
        file: Some(source.name.to_owned()),
        title: system.title.clone(),
        findings: (!options.sheet).then(|| speller.findings(source, report, options)),
        document: (options.steps || options.sheet).then(blocks),
        errors: errors(report.failed_checks.iter().chain(&report.failed_claims), Some(source), Some(system)),
    })
}

fn line(file: &schema::File) -> String {
    serde_json::to_string(file).expect("the schema has only strings for keys") + "\n"
}

fn errors<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    source: Option<Source>,
    system: Option<&System>,
) -> Vec<schema::Error> {
    let lines = source.map(Source::lines);
    let label = |label: &Label| {
        let (source, lines) = (source?, lines.as_ref()?);
        let (range, line) = (source.range(label.span), lines.of(label.span));
        let column = source.text.get(lines.start(line)..range.start).map_or(0, |before| before.chars().count()) + 1;
        Some(schema::Label { line, column, source: source.text[range].to_owned(), text: label.text.clone() })
    };
    let error = |diagnostic: &Diagnostic| {
        let labels: Vec<_> = diagnostic.labels.iter().filter_map(label).collect();
        schema::Error {
            status: diagnostic.fault.exit_status(),
            message: diagnostic.message.clone(),
            place: source.zip(labels.first()).map(|(source, first)| format!("{}:{}", source.name, first.line)),
            line: labels.first().map(|first| first.line),
            column: labels.first().map(|first| first.column),
            labels,
            notes: diagnostic.remarks.iter().map(|remark| remark_text(remark, system)).collect(),
            hints: diagnostic.hints.clone(),
        }
    };
    diagnostics.into_iter().map(error).collect()
}

#[derive(Clone, Copy)]
struct Speller<'a> {
    system: &'a System,
    notation: Notation,
}

impl Speller<'_> {
    fn laid(self, maths: &Maths, setting: Setting) -> Node {
        Layout { system: self.system, notation: self.notation, setting }.maths(maths)
    }

    fn text(self, maths: impl Into<Maths>) -> String {
        Typed::Unicode.spell(&self.laid(&maths.into(), Setting::Unicode))
    }

    fn formula(self, maths: impl Into<Maths>) -> schema::Formula {
        let maths = maths.into();
        schema::Formula {
            ascii: Typed::Ascii.spell(&self.laid(&maths, Setting::Ascii)),
            latex: Latex::Print.spell(&self.laid(&maths, Setting::Display)),
            text: self.text(maths),
        }
    }

    fn prose(self, prose: &Prose) -> String {
        let inline = |inline: &Inline| match inline {
            Inline::Text(text) => text.clone(),
            Inline::Term(name, None) => name.to_string(),
            Inline::Term(name, Some(component)) => format!("{name}[{component}]"),
            Inline::Maths(maths) => self.text(maths.clone()),
        };
        prose.0.iter().map(inline).collect()
    }

    fn block(self, block: &Block) -> schema::Block {
        match block {
            Block::Heading(heading) => schema::Block::Heading { text: (*heading).to_owned() },
            Block::Subtitle(prose) | Block::Paragraph(prose) => schema::Block::Paragraph { text: self.prose(prose) },
            Block::SmallPrint(items) | Block::List(items) | Block::Numbered(items) => {
                schema::Block::List { items: items.iter().map(|item| self.prose(item)).collect() }
            }
            Block::Equations(equations) => self.equations(equations),
            Block::Matrix(matrix) => self.equations(&matrix.entries),
        }
    }

    fn equations(self, equations: &[Equation]) -> schema::Block {
        let sides = equations.iter().flat_map(|equation| equation.sides.iter().map(move |side| (equation, side)));
        let equation = |(equation, side): (&Equation, &document::Side)| schema::Equation {
            left: self.formula(equation.left.clone()),
            relation: Typed::Unicode.spell(&Node::Joint(Joint::Relation(side.relation))).trim().to_owned(),
            right: self.formula(side.right.clone()),
            remark: self.prose(&side.remark),
        };
        schema::Block::Equations { equations: sides.map(equation).collect() }
    }
}
