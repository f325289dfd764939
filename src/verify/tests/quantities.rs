//! Each quantity has two meanings, so a wrong sign in the algebraic one must fail the check. The uses are the manual's.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::{checked, system, with_steps};
use crate::expr::Quantity;
use crate::expr::quantity::Spelling;
use crate::mechanics::planted::{MET, WRONG};
use crate::testing::on_engine;
use crate::{numeric, pipeline};

fn reference() -> String {
    let paths = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")).unwrap();
    let paths: BTreeSet<_> =
        paths.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("tutorial.md")).collect();
    paths
        .iter()
        .filter(|path| path.extension().is_some_and(|own| own == "md"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

/// An example that asks for the left side of each equality, so that no known answer helps to catch the fault.
fn without_answers(example: &str) -> String {
    let line = |line: &str| {
        let Some(claim) = line.strip_prefix("expect ") else { return format!("{line}\n") };
        let outside =
            |(place, _): &(usize, &str)| claim[..*place].matches('(').count() == claim[..*place].matches(')').count();
        let (claim, given) =
            claim.split_at(claim.match_indices(" where ").find(outside).map_or(claim.len(), |own| own.0));
        claim
            .match_indices(" = ")
            .find(outside)
            .map_or(String::new(), |(place, _)| format!("derive ({}){given}\n", &claim[..place]))
    };
    example.lines().map(line).collect()
}

/// Whether a report comes out with every formula checked, if algebra gives one; and the quantities that it used.
fn passes(text: &str, wrong: Option<&'static str>) -> (Option<bool>, BTreeSet<&'static str>) {
    let system = system(text);
    let (derived, met) = on_engine(move || {
        MET.take();
        WRONG.set(wrong);
        let samples = numeric::samples(&system).unwrap();
        let derived = pipeline::derive(&system, &samples, &with_steps(), &|_| {}).ok();
        let derived = derived.map(|(assembled, derivation)| (assembled.unwrap_or(system), derivation));
        WRONG.set(None);
        (derived, MET.take())
    });
    let check = |(system, derivation)| checked(&system, derivation).is_ok_and(|report| report.failed_checks.is_empty());
    (derived.map(check), met)
}

#[test]
fn a_wrong_sign_in_any_quantity_is_caught() {
    let reference = reference();
    let mut examples: Vec<String> =
        reference.split("```cons\n").skip(1).map(|rest| without_answers(rest.split("```").next().unwrap())).collect();
    examples.sort_by_key(String::len);
    let mut uncaught: BTreeSet<_> = Quantity::TABLE.iter().map(|signature| signature.name()).collect();
    for example in &examples {
        let (outcome, met) = passes(example, None);
        assert_eq!(outcome, Some(true), "{example}");
        uncaught.retain(|name| !met.contains(name) || passes(example, Some(name)).0 != Some(false));
    }
    assert!(uncaught.is_empty(), "no example of the manual catches a wrong sign in {uncaught:?}");
}

#[test]
fn the_reference_lists_every_quantity_that_a_file_may_ask_for() {
    let pages = reference();
    let rows: Vec<_> =
        pages.lines().filter_map(|line| line.split(" | ").next()).filter(|row| row.starts_with("| `")).collect();
    for signature in Quantity::TABLE {
        let (name, is_asked) = (signature.name(), matches!(signature.spelling, Spelling::Asked(_)));
        let is_listed = |row: &&str| row.contains(&format!("`{name}`")) || row.contains(&format!("`{name}("));
        assert!(!is_asked || rows.iter().any(is_listed), "the manual has no row for `{name}`");
    }
}
