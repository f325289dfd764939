//! Tests of the whole front end, from text to system.

use std::path::{Path, PathBuf};

use super::build;

/// Every `.cons` file under this folder of the project, with its text.
fn files(folder: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    let mut open = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "cons") {
            let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
            found.push((path, text));
        }
    }
    found.sort();
    found
}

#[test]
fn every_derivation_builds() {
    let all = files("derivations");
    assert!(all.len() >= 44);
    let failures: Vec<_> = all.iter().filter_map(|(path, text)| Some((path, build(text, &[]).err()?))).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
