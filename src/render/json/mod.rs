//! A report, or the errors that took its place, as one line of JSON.

mod findings;
mod schema;

use super::error::remark_text;
use super::layout::{Joint, Layout, MathStyle, Node};
use super::spelling::{Latex, Spelling, Typed};
use super::{Notation, Source, picture};
use crate::diagnostic::{Diagnostic, Label, Warning};
use crate::document::{self, Block, Equation, Figures, Illustration, Inline, Maths, Options, Prose};
use crate::model::System;
use crate::verify::Report;

/// The line for a file that gave no report.
pub fn json_errors(
    diagnostics: &[Diagnostic],
    warnings: &[Warning],
    source: Option<Source>,
    system: Option<&System>,
) -> String {
    line(&schema::File {
        schema: schema::VERSION,
        file: source.map(|source| source.name.to_owned()),
        title: system.and_then(|system| system.title.clone()),
        findings: None,
        document: None,
        errors: errors(diagnostics, source, system),
        warnings: messages(warnings.iter().map(|warning| &warning.0), source, system),
    })
}

pub fn report(
    source: Source,
    system: &System,
    report: &Report,
    (options, figures): (&Options, &Figures),
    notation: Notation,
) -> String {
    let speller = Speller { system, notation };
    let blocks = || {
        document::compose(system, report, options, figures)
            .blocks
            .iter()
            .flat_map(|block| speller.blocks(block))
            .collect()
    };
    line(&schema::File {
        schema: schema::VERSION,
        file: Some(source.name.to_owned()),
        title: system.title.clone(),
        findings: (!options.sheet).then(|| speller.findings(source, report, options)),
        document: (options.steps || options.sheet || options.figures).then(blocks),
        errors: errors(report.failed_checks.iter().chain(&report.failed_claims), Some(source), Some(system)),
        warnings: messages(report.warnings.iter().map(|warning| &warning.0), Some(source), Some(system)),
    })
}

fn line(file: &schema::File) -> String {
    serde_json::to_string(file).expect("the schema has only strings for keys") + "\n"
}

fn errors<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic> + Clone,
    source: Option<Source>,
    system: Option<&System>,
) -> Vec<schema::Error> {
    let statuses = diagnostics.clone().into_iter().map(|diagnostic| diagnostic.fault.exit_status());
    statuses
        .zip(messages(diagnostics, source, system))
        .map(|(status, message)| schema::Error { status, message })
        .collect()
}

fn messages<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    source: Option<Source>,
    system: Option<&System>,
) -> Vec<schema::Message> {
    let lines = source.map(Source::lines);
    let label = |label: &Label| {
        let (source, lines) = (source?, lines.as_ref()?);
        let (range, line) = (source.range(label.span), lines.of(label.span));
        let column = source.text.get(lines.start(line)..range.start).map_or(0, |before| before.chars().count()) + 1;
        Some(schema::Label { line, column, source: source.text[range].to_owned(), text: label.text.clone() })
    };
    let message = |diagnostic: &Diagnostic| {
        let labels: Vec<_> = diagnostic.labels.iter().filter_map(label).collect();
        schema::Message {
            message: diagnostic.message.clone(),
            place: source.zip(labels.first()).map(|(source, first)| format!("{}:{}", source.name, first.line)),
            line: labels.first().map(|first| first.line),
            column: labels.first().map(|first| first.column),
            labels,
            notes: diagnostic.remarks.iter().map(|remark| remark_text(remark, system)).collect(),
            hints: diagnostic.hints.clone(),
        }
    };
    diagnostics.into_iter().map(message).collect()
}

#[derive(Clone, Copy)]
struct Speller<'a> {
    system: &'a System,
    notation: Notation,
}

impl Speller<'_> {
    fn laid(self, maths: &Maths, math_style: MathStyle) -> Node {
        Layout { system: self.system, notation: self.notation, math_style }.maths(maths)
    }

    fn text(self, maths: impl Into<Maths>) -> String {
        Typed::Unicode.spell(&self.laid(&maths.into(), MathStyle::Unicode))
    }

    fn formula(self, maths: impl Into<Maths>) -> schema::Formula {
        let maths = maths.into();
        schema::Formula {
            ascii: Typed::Ascii.spell(&self.laid(&maths, MathStyle::Ascii)),
            latex: Latex::Print.spell(&self.laid(&maths, MathStyle::Display)),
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

    fn blocks(self, block: &Block) -> Vec<schema::Block> {
        let list = |items: &[Prose]| schema::Block::List { items: items.iter().map(|item| self.prose(item)).collect() };
        let figure = |own: &Illustration| {
            let layout = Layout { system: self.system, notation: self.notation, math_style: MathStyle::Display };
            schema::Block::Figure {
                caption: self.prose(&own.caption),
                svg: picture::svg(&picture::set(&own.picture, layout, f32::MAX)),
            }
        };
        vec![match block {
            Block::Heading(heading) => schema::Block::Heading { text: heading.clone() },
            Block::Subheading(heading) => schema::Block::Heading { text: (*heading).to_owned() },
            Block::Subtitle(prose) | Block::Paragraph(prose) => schema::Block::Paragraph { text: self.prose(prose) },
            Block::Part(letter, prose) => {
                schema::Block::Paragraph { text: format!("({letter}) {}", self.prose(prose)) }
            }
            Block::SmallPrint(items) | Block::List(items) | Block::Numbered(items) => list(items),
            Block::Equations(equations) => self.equations(equations),
            Block::Matrix(matrix) => self.equations(&matrix.entries),
            Block::Illustrated(items, own) => return vec![list(items), figure(own)],
            Block::Figures(all) => return all.iter().map(figure).collect(),
            Block::Checks(summary, lines) => {
                let summary = schema::Block::Paragraph { text: self.prose(summary) };
                return [summary].into_iter().chain((!lines.is_empty()).then(|| list(lines))).collect();
            }
        }]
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
