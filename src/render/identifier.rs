//! Names in ASCII, for the heads of columns and for code: `theta`, `theta_dot`, `T_1`.

use rustc_hash::FxHashSet;

use crate::expr::{Expr, Kind, Name, Written};
use crate::model::System;

/// The identifiers that are in use in one scope.
#[derive(Clone, Default)]
pub struct Scope(FxHashSet<String>);

impl Scope {
    /// `reserved` holds words with white space between them.
    pub fn avoiding(reserved: &str) -> Self {
        Self(reserved.split_whitespace().map(str::to_owned).collect())
    }

    /// The wanted identifier, with as many underscores after it as make it new.
    pub fn claim(&mut self, mut wanted: String) -> String {
        while !self.0.insert(wanted.clone()) {
            wanted.push('_');
        }
        wanted
    }
}

/// A letter that has no spelling in ASCII becomes its code point.
pub fn of_name(name: &Name) -> String {
    let safe = |letter: char| match letter.is_ascii_alphanumeric() || letter == '_' {
        true => letter.to_string(),
        false => format!("u{:04x}", u32::from(letter)),
    };
    name.ascii().chars().map(safe).collect()
}

/// `None` for what is more than a name with its primes and arguments.
pub fn of_expr(expr: &Expr) -> Option<String> {
    let joined =
        |head: String, rest: &[Expr]| rest.iter().try_fold(head, |all, it| Some(format!("{all}_{}", part(it)?)));
    match expr.kind() {
        Kind::Time => Some("t".to_owned()),
        Kind::Symbol(name) | Kind::Named(name, _) | Kind::Defined(name, _) => Some(of_name(name)),
        Kind::Rate(of) => Some(match of.kind() {
            Kind::Rate(twice) => of_expr(twice)? + "_ddot",
            _ => of_expr(of)? + "_dot",
        }),
        Kind::Initial(of) => Some(of_expr(of)? + "_0"),
        Kind::Written(Written::Call(name, arguments)) => joined(of_name(name), arguments),
        Kind::Written(Written::Index(vector, index)) => joined(of_expr(vector)?, std::slice::from_ref(index)),
        _ => None,
    }
}

fn part(expr: &Expr) -> Option<String> {
    of_expr(expr).or_else(|| Some(expr.as_number()?.to_string()).filter(|it| it.bytes().all(|b| b.is_ascii_digit())))
}

/// A result without a name goes by what it asks for, as `tension_rod` does, or else by its place.
pub fn of_question(system: &System, place: usize) -> String {
    let question = &system.questions[place];
    let named = question.name.as_ref().map(of_name).or_else(|| of_expr(&question.written));
    named.unwrap_or_else(|| format!("result_{}", place + 1))
}
