//! Values of names that are worked out on their first use, and the error where they go round in a circle.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::builtin::Builtin;
use super::log::{Outcome, Stop};
use super::symbols::Symbol;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Name;

/// A name may have a value for each `Key`.
pub struct Memo<Key, T> {
    /// `None` for one that failed, or is being worked out.
    known: FxHashMap<(Name, Key), Option<T>>,
    /// The names being worked out, outermost first, with their declarations.
    pending: Vec<(Name, Span)>,
}

impl<Key, T> Default for Memo<Key, T> {
    fn default() -> Self {
        Self { known: FxHashMap::default(), pending: Vec::new() }
    }
}

impl<Key: Copy + Eq + Hash, T: Clone> Memo<Key, T> {
    /// What is known of a symbol that is used at `span`. After `None`, the caller works it out and calls `finish`.
    pub fn begin(&mut self, symbol: &Symbol, key: Key, span: Span) -> Option<Outcome<T>> {
        let name = &symbol.name;
        let Some(known) = self.known.get(&(name.clone(), key)) else {
            self.known.insert((name.clone(), key), None);
            self.pending.push((name.clone(), symbol.span));
            return None;
        };
        Some(known.clone().ok_or_else(|| match self.pending.iter().position(|(pending, _)| pending == name) {
            Some(start) => circle(self.pending[start..].to_vec(), span).into(),
            None => Stop::Reported,
        }))
    }

    pub fn finish(&mut self, key: Key, value: Option<T>) -> Outcome<T> {
        let (name, _) = self.pending.pop().expect("`begin` came first");
        self.known.insert((name, key), value.clone());
        value.ok_or(Stop::Reported)
    }
}

fn circle(mut circle: Vec<(Name, Span)>, closing: Span) -> Diagnostic {
    let earliest = (0..circle.len()).min_by_key(|index| circle[*index].1).unwrap_or(0);
    circle.rotate_left(earliest);
    let (name, span) = &circle[0];
    if circle.len() == 1 {
        let error = Diagnostic::input(format!("`{name}` is defined in terms of itself")).at(*span);
        let error = error.label(closing, "used here");
        return match Builtin::named(&name.to_string()) {
            Some(_) => error.hint(format!("a declared `{name}` hides the built-in one: choose another name")),
            None => error,
        };
    }
    let names: Vec<_> = circle.iter().take(10).map(|(name, _)| name.to_string()).collect();
    let more = if circle.len() > names.len() { ", …" } else { "" };
    let mut error = Diagnostic::input(format!("these definitions go round in a circle: {}{more}", names.join(", ")));
    for (index, (name, span)) in circle.iter().enumerate().take(names.len()) {
        error = error.label(*span, format!("`{name}` uses `{}`", circle[(index + 1) % circle.len()].0));
    }
    error
}
