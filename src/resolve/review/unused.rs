//! Names that nothing uses.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Span, Warning};
use crate::resolve::statement::{Entry, Instance, Statement};
use crate::resolve::symbols::{InstanceId, Role, Symbol, Symbols};
use crate::syntax::limits::ERRORS;
use crate::syntax::{PartKind, excerpt};

/// Which statements the file has.
struct Contents {
    bodies: bool,
    gravity: bool,
    forces: bool,
}

pub fn unused(source: &str, symbols: &Symbols, instances: &IndexVec<InstanceId, Instance>) -> Vec<Warning> {
    let statements = || instances.iter().map(|instance| &*instance.statement);
    let target = |entry: &Entry| match entry {
        Entry::Value { target, .. } | Entry::Function { function: target, .. } => {
            target.stem().map(|_| target.span.start)
        }
        _ => None,
    };
    let clauses = statements().filter_map(Statement::clause);
    let targets: FxHashSet<usize> = clauses.flat_map(|clause| &clause.entries).filter_map(target).collect();
    // A declaration in a loop is in use if any of its names is.
    let mut declarations: BTreeMap<Span, Option<&Symbol>> = BTreeMap::new();
    let needs_use = |symbol: &&Symbol| {
        matches!(
            symbol.role,
            Role::Parameter { .. }
                | Role::Function
                | Role::Let(_)
                | Role::Const
                | Role::Frame(_)
                | Role::Part(PartKind::Surface | PartKind::Impulse, _)
        )
    };
    for symbol in symbols.declared().filter(needs_use) {
        let unused = declarations.entry(symbol.span).or_insert(Some(symbol));
        *unused = unused.filter(|_| symbols.uses(symbol).all(|span| targets.contains(&span.start)));
    }
    let contents = Contents {
        bodies: statements().any(|statement| matches!(statement, Statement::Body(_))),
        gravity: statements().any(|statement| matches!(statement, Statement::Gravity(_))),
        forces: statements().any(|statement| {
            use Statement::{Dissipation, Force, Gravity, Lagrangian, Part, Potential, Torque};
            matches!(
                statement,
                Gravity(_)
                    | Potential(_)
                    | Dissipation(_)
                    | Force { .. }
                    | Torque { .. }
                    | Lagrangian(_)
                    | Part(PartKind::Spring, _)
            )
        }),
    };
    let warning = |symbol: &Symbol| {
        let name = excerpt(source, symbol.span);
        let what = if symbols.uses(symbol).next().is_some() {
            "is given a value, but nothing uses it"
        } else {
            "is never used"
        };
        let warning = Warning::new(format!("`{name}` {what}"), symbol.span);
        match advice(symbol, &name, &contents) {
            Some((lack, statement)) => warning.remark(lack).hint(statement),
            None => warning.hint("use it, or remove it"),
        }
    };
    declarations.into_values().flatten().take(ERRORS).map(warning).collect()
}

/// For a name that looks like a part of the model: what the system lacks without it, and how to put it in.
fn advice(symbol: &Symbol, name: &str, has: &Contents) -> Option<(&'static str, String)> {
    let statement = match (symbol.role, symbol.name.stem()) {
        (Role::Parameter { .. }, "g") if has.bodies && !has.gravity => {
            let statement = format!("write `gravity {name}`; on a line whose axis points up, `gravity -{name}`");
            return Some(("there is no gravity unless a statement gives it", statement));
        }
        (Role::Part(PartKind::Impulse, _), _) => {
            return Some((
                "an impulse plays no part in the motion",
                format!("ask for its effect with `after({name}, …)`"),
            ));
        }
        (Role::Part(..), _) => {
            return Some((
                "a surface holds nothing until a contact says so",
                format!("write `contact base: of …, on {name}`"),
            ));
        }
        (Role::Let(_), "V" | "U" | "PE") => format!("for a potential energy, write `potential {name}`"),
        (Role::Let(_), "L") if !has.forces && !has.bodies => {
            format!("to use it as the Lagrangian, write `lagrangian {name}`")
        }
        (Role::Let(_), "L" | "H") if !has.forces => {
            "give the parts of a Lagrangian with `kinetic …` and `potential …`".into()
        }
        (Role::Let(_), "T" | "K" | "KE") if !has.forces || !has.bodies => {
            format!("for kinetic energy beyond that of the bodies, write `kinetic {name}`")
        }
        (Role::Let(_), "F" | "Q") => format!("to apply it, write `force on …: {name}`"),
        (Role::Let(_), _) if !has.forces => {
            format!("use it in a statement such as `potential {name}` or `force on …: {name}`")
        }
        _ => return None,
    };
    let lack = match has.forces {
        true => "a `let` only names a value, and adds nothing to the system",
        false => "a `let` only names a value, so this system has no forces",
    };
    Some((lack, statement))
}
