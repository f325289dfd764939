//! Tests of the whole front end, from text to system.

mod fuzz;
mod meaning;
mod pasted;
mod units;
mod warnings;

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
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/editors/cons.tmLanguage.json");
    let stored = std::fs::read_to_string(path).unwrap();
    let lists: [(&str, Vec<&str>); 3] = [
        ("(system|", crate::syntax::KEYWORDS.iter().map(|(keyword, _)| *keyword).collect()),
        ("(atan2|", crate::expr::Function::ALL.iter().map(|(_, name)| *name).collect()),
        ("(diff|", crate::resolve::Builtin::all().map(|builtin| builtin.name()).collect()),
    ];
    let mut text = stored.clone();
    for (opening, words) in lists {
        let start = text.find(opening).unwrap() + 1;
        let end = start + text[start..].find(')').unwrap();
        let missing: String = words
            .iter()
            .filter(|word| !text[start..end].split('|').any(|own| own == **word))
            .flat_map(|word| ["|", word])
            .collect();
        text.insert_str(end, &missing);
    }
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(path, text).unwrap();
    } else {
        assert!(text == stored, "the grammar lacks some words: run this test with INSTA_UPDATE=always");
    }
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
