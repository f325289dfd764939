//! What an editor shows beside each `derive` and `expect`.

use std::collections::BTreeMap;

use super::Notation;
use super::layout::{Layout, MathStyle};
use super::pages::plain::Plain;
use super::spelling::{Spelling, Typed};
use super::text::text;
use crate::diagnostic::Span;
use crate::document::{self, Block, Document, Figures, Maths, Options};
use crate::model::{System, Unit};
use crate::verify::{Report, Verdict};

/// In characters.
const LONGEST_LINE: usize = 120;
const DETAIL_WIDTH: usize = 80;
/// So wide that no formula is broken.
const UNBROKEN: usize = 1 << 20;

pub struct Margin {
    pub statement: Span,
    /// It ends in `…` if it leaves a formula or a remark out.
    pub line: String,
    /// The result as the report has it, with its intermediates and conditions.
    pub detail: Option<String>,
}

/// A statement in a loop has one for all its passes.
pub fn margins<'a>(system: &'a System, report: &'a Report) -> impl Iterator<Item = Margin> + 'a {
    let results = by_statement(system.questions.iter().map(|question| question.span));
    let claims = by_statement(system.claims.iter().map(|claim| claim.span));
    let results = results.into_iter().map(|(statement, questions)| result(system, report, statement, questions));
    let verdicts = claims.into_iter().map(|(statement, claims)| Margin {
        statement,
        line: verdict(system, report, &claims),
        detail: None,
    });
    results.chain(verdicts)
}

/// As a report prints it.
pub fn unit(unit: &Unit) -> String {
    Typed::Unicode.spell(&layout(&System::default()).maths(&Maths::Unit(unit.clone())))
}

fn layout(system: &System) -> Layout<'_> {
    Layout { system, notation: Notation::Prime, math_style: MathStyle::Unicode }
}

fn by_statement(spans: impl Iterator<Item = Span>) -> BTreeMap<Span, Vec<usize>> {
    let mut places: BTreeMap<Span, Vec<usize>> = BTreeMap::new();
    spans.enumerate().for_each(|(place, span)| places.entry(span).or_default().push(place));
    places
}

fn result(system: &System, report: &Report, statement: Span, questions: Vec<usize>) -> Margin {
    let page = |document: &Document, width| {
        Plain { layout: layout(system), typed: Typed::Unicode, width }.body(None, document).trim_end().to_owned()
    };
    let mut document = document::compose(
        system,
        report,
        &Options { only: Some(questions), ..Options::default() },
        &Figures::default(),
    );
    let detail = Some(page(&document, DETAIL_WIDTH));
    // Results have labels, and intermediates none. A few results are sentences.
    let is_result = |block: &Block| matches!(block, Block::Equations(all) if all.iter().flat_map(|own| &own.sides).any(|side| side.label.is_some()));
    if document.blocks.iter().any(is_result) {
        document.blocks.retain(is_result);
    }
    Margin { statement, line: one_line(&page(&document, UNBROKEN)), detail }
}

/// As many whole lines as fit, each with its remark in brackets.
fn one_line(page: &str) -> String {
    let mut joined = String::new();
    for line in page.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let line = match line.split_once("    ") {
            Some((formula, remark)) => format!("{formula}  [{}]", remark.trim_start()),
            None => line.to_owned(),
        };
        if joined.is_empty() && line.chars().count() > LONGEST_LINE {
            return line.chars().take(LONGEST_LINE).chain(['…']).collect();
        } else if joined.chars().count() + line.chars().count() > LONGEST_LINE {
            return joined + "  …";
        }
        joined += if joined.is_empty() { "" } else { "  " };
        joined += &line;
    }
    joined
}

fn verdict(system: &System, report: &Report, claims: &[usize]) -> String {
    let verdicts: Vec<Verdict> = claims.iter().map(|claim| report.verdicts[*claim].clone()).collect();
    let counts = Verdict::counts(&verdicts);
    let words = if claims.len() == 1 { counts.trim_start_matches("1 ") } else { &counts };
    let exceptions = claims.iter().flat_map(|claim| report.exceptions(*claim));
    let conditions: Vec<_> = exceptions.map(|zero| format!("{} ≠ 0", text(zero, system))).collect();
    one_line(&if conditions.is_empty() { words.to_owned() } else { format!("{words} where {}", conditions.join(", ")) })
}
