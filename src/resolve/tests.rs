//! What an editor can ask of the symbol table.

use super::{Namespace, Role, resolve};
use crate::expr::Name;
use crate::units::unit_text;

const TEXT: &str = "const n = 2
param m [kg], g
for i in 1..n { param k[i]; particle p[i]: mass m, at x[i] }
constraint m: x₁ = x₂
potential mg x₁ + sum(i in 1..n, k[i] x[i]^2)
case data: g = 1
derive tension(m) where data";

/// The names and roles at the start of `near`.
fn at(near: &str) -> Vec<(String, Role)> {
    let (file, _) = resolve(TEXT, &[]);
    file.symbols.at(TEXT.find(near).unwrap()).into_iter().map(|symbol| (symbol.name.to_string(), symbol.role)).collect()
}

#[test]
fn an_offset_gives_what_is_used_or_declared_there() {
    let parameters = |names: &[&str]| {
        names.iter().map(|name| (name.to_string(), Role::Parameter { positive: true })).collect::<Vec<_>>()
    };
    assert_eq!(at("m [kg]"), parameters(&["m"]));
    assert_eq!(at("mg x"), parameters(&["g", "m"]));
    assert_eq!(at("k[i] x"), parameters(&["k₁", "k₂"]));
    assert_eq!(at("x₂"), [("x₂".to_owned(), Role::Coordinate)]);
    assert_eq!(at("m) where"), [("m".to_owned(), Role::Constraint)]);
    assert_eq!(at("potential"), []);
}

#[test]
fn a_symbol_knows_its_declaration_its_unit_and_its_uses() {
    let (file, log) = resolve(TEXT, &[]);
    let line = |offset: usize| TEXT[..offset].matches('\n').count() + 1;
    let lines = |namespace, name: &str| {
        let symbol = file.symbols.find(namespace, &Name::new(name)).unwrap();
        (line(symbol.span.start), file.symbols.uses(symbol).map(|span| line(span.start)).collect::<Vec<_>>())
    };
    assert_eq!(lines(Namespace::Values, "m"), (2, vec![3, 5]));
    assert_eq!(lines(Namespace::Values, "n"), (1, vec![3, 5]));
    assert_eq!(lines(Namespace::Constraints, "m"), (4, vec![7]));
    assert_eq!(lines(Namespace::Cases, "data"), (6, vec![7]));
    let mass = file.symbols.get(&Name::new("m")).unwrap();
    assert_eq!(unit_text(&mass.unit.as_ref().unwrap().dimension), "kg");
    assert_eq!(log.finish(TEXT), Ok(Vec::new()));
}

#[test]
fn a_file_with_errors_still_has_its_symbols() {
    let text = "param m\npotential m unknown +\nderive (m";
    let (file, log) = resolve(text, &[]);
    assert!(log.has_errors());
    assert_eq!(file.symbols.at(text.find('m').unwrap() + 2).len(), 1);
}

#[test]
fn a_constant_may_be_computed() {
    let text = "const n = 2^3 - |1 - 3|; const pairs = n (n - 1) / 2; const all = sum(i in 1..n, i)";
    let value =
        |name: &str, overrides: &[(String, i64)]| resolve(text, overrides).0.declarations.constants[&Name::new(name)];
    assert_eq!((value("n", &[]), value("pairs", &[]), value("all", &[])), (6, 15, 21));
    assert_eq!(value("pairs", &[("n".into(), 4)]), 6);
}
