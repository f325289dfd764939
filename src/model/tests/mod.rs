//! Tests of the whole front end, from text to system.

mod fuzz;
mod meaning;
mod pasted;
mod units;

use std::path::{Path, PathBuf};

use super::build;

/// Every `.cons` file under this folder of the project, with its bytes.
fn files(folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let mut found = Vec::new();
    let mut open = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "cons") {
            found.push((path.clone(), std::fs::read(&path).unwrap()));
        }
    }
    found.sort();
    found
}

/// Runs on a stack as deep as the pipeline's own.
fn with_deep_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn every_derivation_builds() {
    let all = files("derivations");
    assert!(all.len() >= 44);
    for (path, bytes) in all {
        let errors = build(&crate::syntax::decode(&bytes).unwrap(), &[]).err();
        assert_eq!(errors, None, "{}", path.display());
    }
}

#[test]
fn the_listed_limits_are_the_real_ones() {
    use crate::syntax::limits::*;
    let page = include_str!("../../../docs/limits.md").replace(',', "");
    for limit in [
        FILE_BYTES,
        NESTING,
        WORD_LENGTH,
        DIGITS,
        COMPUTED_DIGITS,
        EXPONENT,
        DERIVATIVES,
        REPEATS,
        STATEMENTS,
        TERMS,
        DEPTH,
    ] {
        let row = format!("| {} | {} |", limit.of.replace(',', ""), limit.most);
        assert!(page.contains(&row), "docs/limits.md lacks {row}");
    }
}

#[test]
fn the_editor_grammar_knows_every_word() {
    let grammar: serde_json::Value =
        serde_json::from_str(include_str!("../../../editors/cons.tmLanguage.json")).unwrap();
    let lists = |rule: &str, word: &str| {
        let pattern = grammar["repository"][rule]["match"].as_str().unwrap();
        assert!(pattern.split(['(', '|', ')', ':']).any(|known| known == word), "the rule {rule} lacks {word}");
    };
    crate::syntax::KEYWORDS.iter().for_each(|(keyword, _)| lists("statement", keyword));
    crate::expr::Function::ALL.iter().for_each(|(_, name)| lists("function", name));
    super::read::Builtin::all().for_each(|builtin| lists("quantity", builtin.name()));
}

#[test]
fn each_use_of_a_large_name_counts_against_the_limit() {
    with_deep_stack(|| {
        let text = "
            coord x
            let a[0] = x
            for i in 1..1000 { let a[i] = a[i - 1] + a[i - 1] }
            for i in 1..20000 { constraint c[i]: a[1000] = 1 }";
        assert!(build(text, &[]).unwrap_err()[0].message.contains("the terms"));
    });
}
