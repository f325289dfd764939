//! How the printed results compare with the forms that textbooks give. `make forms` prints the figures.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::derivation::{Derivation, Wanted};
use crate::expr::{Expr, Kind, Name};
use crate::model::System;
use crate::{render, testing};

/// How many of the worst forms are shown.
const SHOWN: usize = 8;

struct Comparison {
    label: String,
    textbook: String,
    textbook_size: usize,
    printed: String,
    size: usize,
}

/// A name that the form relies on is charged once.
fn size(printed: &Expr) -> usize {
    let named = Expr::nodes_of([printed]).into_iter().filter_map(|node| match node.kind() {
        Kind::Named(_, value) | Kind::Defined(_, value) => Some(value.symbols()),
        _ => None,
    });
    printed.symbols() + named.sum::<usize>()
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn derived(problem: &str) -> (System, Derivation) {
    let topics = fs::read_dir(in_project("derivations")).unwrap();
    let path = topics.map(|topic| topic.unwrap().path().join(format!("{problem}.cons"))).find(|path| path.exists());
    let source = fs::read_to_string(path.unwrap_or_else(|| panic!("{problem} is not under derivations/"))).unwrap();
    testing::try_derived(&source, &Wanted::default()).unwrap_or_else(|errors| panic!("{problem}: {errors:?}"))
}

fn label(name: &Name) -> String {
    name.subscript().map_or(name.stem().to_owned(), |subscript| format!("{}_{subscript}", name.stem()))
}

/// The comparisons, worst first, and the rows for which nothing is printed.
fn compare(table: &str) -> (Vec<Comparison>, Vec<String>) {
    let (mut problems, mut comparisons, mut missing) = (BTreeMap::new(), Vec::new(), Vec::new());
    for row in fs::read_to_string(in_project(table)).unwrap().lines().skip(1) {
        let [problem, result, form, symbols, textbook] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("not five columns: {row}")
        };
        let (system, derivation) = problems.entry(problem.to_owned()).or_insert_with(|| derived(problem));
        let is_named = |index: usize| system.questions[index].name.as_ref().is_some_and(|name| label(name) == result);
        let answer = derivation.answers.iter().find(|answer| is_named(answer.question));
        let label = format!("{problem}: {result}, {form}");
        match answer.and_then(|answer| answer.forms.get(usize::from(form != "state"))) {
            Some(form) => comparisons.push(Comparison {
                label,
                textbook: textbook.to_owned(),
                textbook_size: symbols.parse().unwrap(),
                printed: render::text(&form.printed, system),
                size: size(&form.printed),
            }),
            None => missing.push(label),
        }
    }
    comparisons.sort_by_key(|own| own.textbook_size as i64 - own.size as i64);
    (comparisons, missing)
}

fn hold_to(table: &str) {
    let (comparisons, missing) = compare(table);
    let rows = comparisons.len() + missing.len();
    let near = comparisons.iter().filter(|own| own.size <= own.textbook_size + 1).count();
    let total: usize = comparisons.iter().map(|own| own.size).sum();
    let textbook_total: usize = comparisons.iter().map(|own| own.textbook_size).sum();
    let worst = comparisons.iter().map(|own| own.size as f64 / own.textbook_size as f64).fold(0.0, f64::max);
    let mut report = format!(
        "\n{table}\n  {near} of {rows} forms ({:.1}%) are at most one symbol longer than the textbook's\n  \
         {total} symbols in all, against {textbook_total}\n  the worst is {worst:.2} times as long\n  {} missing {}\n",
        100.0 * near as f64 / rows as f64,
        missing.len(),
        missing.join("; ")
    );
    for own in comparisons.iter().take(SHOWN).filter(|own| own.size > own.textbook_size) {
        let Comparison { label, textbook, textbook_size, printed, size } = own;
        report += &format!("\n  {label}\n    {size:3}  {printed}\n    {textbook_size:3}  {textbook}\n");
    }
    println!("{report}");
    assert!(missing.is_empty() && 100 * near >= 95 * rows && worst <= 1.5 && total <= textbook_total);
}

#[test]
fn the_reference_forms_are_as_short_as_the_textbooks() {
    hold_to("benches/textbook_forms.tsv");
}

#[test]
fn further_forms_are_as_short_as_the_textbooks() {
    hold_to("benches/further_forms.tsv");
}
