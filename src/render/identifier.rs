//! Names in ASCII, for the heads of columns and for code: `theta`, `theta_dot`, `T_1`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::expr::{Expr, Kind, Name, Written};
use crate::model::System;

/// Past this many copies of a name they are numbered, since their underscores would grow with the square.
const MOST_UNDERSCORES: usize = 100;

/// The identifiers that are in use in one scope.
#[derive(Clone, Default)]
pub struct Scope<'a> {
    outer: Option<&'a Self>,
    taken: FxHashSet<String>,
    /// How many spellings of each wanted identifier have been tried.
    tried: FxHashMap<String, usize>,
}

impl<'a> Scope<'a> {
    /// `reserved` holds words with white space between them.
    pub fn avoiding(reserved: &str) -> Self {
        Self { taken: reserved.split_whitespace().map(str::to_owned).collect(), ..Self::default() }
    }

    /// A scope within this one, which shadows nothing.
    pub fn inner(&'a self) -> Self {
        Self { outer: Some(self), ..Self::default() }
    }

    fn has(&self, identifier: &str) -> bool {
        self.taken.contains(identifier) || self.outer.is_some_and(|outer| outer.has(identifier))
    }

    /// The wanted identifier, with as many underscores after it as make it new.
    pub fn claim(&mut self, wanted: String) -> String {
        let mut tried = self.tried.get(&wanted).copied().unwrap_or(0);
        let free = loop {
            let spelling = match tried {
                ..=MOST_UNDERSCORES => format!("{wanted}{}", "_".repeat(tried)),
                _ => format!("{wanted}_{}", tried + 1),
            };
            tried += 1;
            if !self.has(&spelling) {
                break spelling;
            }
        };
        self.tried.insert(wanted, tried);
        self.taken.insert(free.clone());
        free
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
