//! Which module may import which. Above all, the numerical check shares no code with the algebra.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Open to every module that stands after them.
const FOUNDATIONS: [&str; 2] = ["expr", "diagnostic"];

/// Each module with what it may import beyond the foundations.
const TABLE: &[(&str, &str)] = &[
    ("expr", ""),
    ("diagnostic", ""),
    ("worker", ""),
    ("syntax", "pest pest_derive"),
    ("units", "syntax"),
    ("resolve", "syntax units"),
    ("model", "syntax units resolve"),
    ("derivation", "model"),
    ("algebra", "symbolica libloading"),
    ("present", "model algebra"),
    ("mechanics", "model derivation algebra present"),
    ("numeric", "model worker"),
    ("verify", "model derivation numeric worker"),
    ("drawing", "model derivation numeric"),
    ("simulate", "model derivation numeric drawing"),
    ("document", "model derivation verify"),
    ("figure", "model derivation numeric drawing simulate document"),
    ("render", "model derivation verify drawing simulate document"),
    ("snapshot", "model derivation verify render"),
    (
        "pipeline",
        "syntax model derivation algebra mechanics numeric verify simulate document figure render snapshot worker",
    ),
    ("library", "model derivation worker document render pipeline snapshot"),
    ("lsp", "syntax units resolve model worker render pipeline"),
    ("cli", "lsp syntax model derivation worker numeric verify simulate document render pipeline snapshot"),
];

/// Outside crates that only the modules which list them may use.
const CONFINED: [&str; 4] = ["symbolica", "libloading", "pest", "pest_derive"];

/// The roots of the crates, and what only tests compile.
const UNRULED: [&str; 4] = ["lib", "main", "testing", "tests"];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    if stem(&path).ends_with("tests") {
        Vec::new()
    } else if path.is_dir() {
        fs::read_dir(path).unwrap().flat_map(|entry| sources(entry.unwrap().path())).collect()
    } else {
        path.extension().is_some_and(|extension| extension == "rs").then_some(path).into_iter().collect()
    }
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// Without comments, and without the items that only tests compile.
fn product_code(source: &str) -> String {
    let mut in_test_item = false;
    let is_product = |line: &&str| {
        let was_in_test_item = in_test_item;
        let ends_item = !line.starts_with(' ') && (line.ends_with(';') || line.ends_with('}'));
        in_test_item = matches!(*line, "#[cfg(test)]" | "#[test]") || in_test_item && !ends_item;
        !was_in_test_item && !line.trim_start().starts_with("//")
    };
    source.lines().filter(is_product).collect::<Vec<_>>().join("\n")
}

/// The modules and confined crates that the code names. From `depth` modules down, as many `super`s reach the root.
fn imports(code: &str, depth: usize) -> BTreeSet<String> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let starts = |prefix: &str| -> Vec<usize> {
        let places = code.match_indices(prefix).map(|(place, _)| place);
        places.filter(|&place| !code[..place].ends_with(is_word)).map(|place| place + prefix.len()).collect()
    };
    let first_word = |path: &str| path.trim_start().chars().take_while(|&letter| is_word(letter)).collect::<String>();
    let own = [starts("crate::"), starts(&"super::".repeat(depth))].concat().into_iter();
    let own = own.flat_map(|place| branches(&code[place..])).map(first_word).filter(|word| !word.is_empty());
    let outside = CONFINED.iter().filter(|name| !starts(&format!("{name}::")).is_empty());
    own.chain(outside.map(|name| name.to_string())).collect()
}

/// Where each path starts in a group such as `{a, b::{c, d}}`; a plain path has one branch.
fn branches(path: &str) -> Vec<&str> {
    if !path.starts_with('{') {
        return vec![path];
    }
    let (mut depth, mut found) = (0, Vec::new());
    for (place, mark) in path.match_indices(['{', ',', '}']) {
        depth += i32::from(mark == "{") - i32::from(mark == "}");
        match depth {
            0 => break,
            1 if mark != "}" => found.push(&path[place + 1..]),
            _ => {}
        }
    }
    found
}

fn may_import(module: &str, import: &str) -> bool {
    let (_, listed) = TABLE.iter().find(|(name, _)| *name == module).unwrap_or_else(|| panic!("{module} has no row"));
    let foundations = FOUNDATIONS.into_iter().take_while(|foundation| *foundation != module);
    foundations.chain(listed.split_whitespace()).chain([module]).any(|allowed| allowed == import)
}

#[test]
fn modules_import_only_what_the_table_allows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut breaches = Vec::new();
    for file in sources(root.clone()) {
        let place = file.strip_prefix(&root).unwrap();
        let module = stem(place.iter().next().unwrap().as_ref());
        let depth = place.iter().count() - usize::from(stem(place) == "mod");
        if !UNRULED.contains(&module) {
            let imports = imports(&product_code(&fs::read_to_string(&file).unwrap()), depth);
            let refused = imports.iter().filter(|import| !may_import(module, import));
            breaches.extend(refused.map(|import| format!("{} imports `{import}`", place.display())));
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn the_table_has_no_cycle() {
    for (row, (module, listed)) in TABLE.iter().enumerate() {
        for import in listed.split_whitespace().filter(|import| !CONFINED.contains(import)) {
            assert!(TABLE[..row].iter().any(|(earlier, _)| *earlier == import), "{module} stands before {import}");
        }
    }
}

#[test]
fn a_planted_import_is_seen() {
    let source = "use crate::{algebra::{Ring, Poly}, present};\n// crate::cli\n#[cfg(test)]\nmod tests {\n    use crate::render;\n}\n\
                  fn f() { super::super::mechanics::g(symbolica::H, super::sibling) }\n";
    let found = imports(&product_code(source), 2);
    assert_eq!(Vec::from_iter(&found), ["algebra", "mechanics", "present", "symbolica"]);
    assert!(found.iter().all(|import| !may_import("verify", import)));
}
