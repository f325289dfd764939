//! Whole documents, from reports that the engine would not give: a failed check, a formula far too long.

use clap::ValueEnum;
use unicode_width::UnicodeWidthStr;

use crate::derivation::{Answer, Condition, Derivation, Form, Holonomy, Rheonomy, Structure};
use crate::diagnostic::{Diagnostic, Fault};
use crate::document::{Figures, Options};
use crate::expr::{Expr, Kind, Name};
use crate::model::{self, Given};
use crate::render::{self, Format, Source, Style};
use crate::verify::{Coverage, Report};

fn file(results: usize) -> String {
    format!("param m, l\ncoord θ\nkinetic θ'^2\nfor i in 1..{results} {{\nderive T[i] = m\n}}\n")
}

fn read(formula: &str) -> Expr {
    model::read_expression(&file(1), &[], &[], formula).unwrap()
}

fn report(forms: impl IntoIterator<Item = (Expr, Vec<Condition>)>) -> Report {
    let answer = |(question, (printed, conditions))| {
        let form = Form { conditions, ..Form::new(printed, Given::default()) };
        Answer { question, forms: vec![form], ..Answer::default() }
    };
    let structure =
        Structure { rank: 0, redundant: Vec::new(), holonomy: Holonomy::Positions, rheonomy: Rheonomy::Scleronomic };
    let derivation =
        Derivation { answers: forms.into_iter().enumerate().map(answer).collect(), ..Derivation::of(structure) };
    Report {
        warnings: Vec::new(),
        derivation,
        verdicts: Vec::new(),
        extents: Vec::new(),
        failed_checks: Vec::new(),
        failed_claims: Vec::new(),
        coverage: Coverage { digits: 50, states: 16, motions: 0 },
        values: Vec::new(),
        rounded: Vec::new(),
        integrated: Vec::new(),
    }
}

fn rendered(report: &Report, options: &Options, style: &Style) -> Result<String, Diagnostic> {
    let text = file(report.derivation.answers.len());
    let (source, system) = (Source { name: "p.cons", text: &text }, model::build(&text, &[]).unwrap());
    let body = render::report(source, &system, report, (options, &Figures::default()), style)?;
    Ok(render::assemble(&[render::Rendered::new(source, &system, body)], style))
}

#[test]
fn nothing_is_called_checked_once_a_check_has_failed() {
    let mut report = report([(read("m"), Vec::new())]);
    assert!(rendered(&report, &Options::default(), &Style::default()).unwrap().contains("Checked to 50 digits"));
    report.failed_checks.push(Diagnostic::new(Fault::Failed, "wrong sign"));
    for format in Format::value_variants() {
        for only in [None, Some(vec![0])] {
            let style = Style { format: *format, ..Style::default() };
            let page = rendered(&report, &Options { only, ..Options::default() }, &style).unwrap();
            let warning = if *format == Format::Json { "\"passed\":false" } else { "did not pass the numerical check" };
            assert!(page.contains(warning) && !page.to_lowercase().contains("checked"), "{page}");
        }
    }
    assert!(rendered(&report, &Options::default(), &Style { macros: true, ..Style::default() }).is_err());
}

#[test]
fn a_long_formula_keeps_to_the_width_and_reads_back() {
    let sum = (1..=14).map(|k| format!("{k} m l θ'^2 sin({k} θ + 1)")).collect::<Vec<_>>().join(" - ");
    let long = read(&format!("m (l + sqrt({sum})) ({sum})^2 / (1 + cos({sum}))"));
    let report = report([(long.clone(), Vec::new())]);
    for (format, width) in [(Format::Text, 40), (Format::Text, 80), (Format::Ascii, 60)] {
        let only = Options { only: Some(vec![0]), ..Options::default() };
        let page = rendered(&report, &only, &Style { format, width, ..Style::default() }).unwrap();
        assert!(page.lines().all(|line| line.width() <= width), "{page}");
        assert_eq!(read(page.split_once(" = ").unwrap().1.trim_end()), long);
    }
}

/// Each result of a chain uses, and needs, every intermediate before it.
#[test]
fn a_chain_prints_each_intermediate_and_each_condition_once() {
    let size = |links: usize| {
        let (mut last, mut conditions) = (read("m"), Vec::new());
        let link = |place: usize| {
            last = Expr::new(Kind::Defined(Name::subscripted("D", place), read("l") + read("m") / last.clone()));
            conditions.push(Condition::NonZero(last.clone()));
            (last.clone().squared(), conditions.clone())
        };
        let page = rendered(&report((1..=links).map(link)), &Options::default(), &Style::default()).unwrap();
        assert_eq!(page.lines().filter(|line| line.starts_with("D₁ ") && line.contains('=')).count(), 1);
        assert_eq!(page.matches("D₁ ≠ 0").count(), 1);
        assert!(page.find("D₁ ") < page.find("T₁ "));
        page.chars().count()
    };
    assert!(size(100) < 12 * size(10));
}
