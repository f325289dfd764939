//! The names that hold within a loop, a sum, or the value that a case gives a function.

use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Local {
    Index(i64),
    /// With its place among those of the function.
    Argument(usize),
}

/// The outermost first.
#[derive(Clone, Debug, Default)]
pub struct Locals(Vec<(Name, Local)>);

impl Locals {
    pub fn with(&self, name: &Name, local: Local) -> Self {
        Self(self.0.iter().cloned().chain([(name.clone(), local)]).collect())
    }

    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// What the name is, and how many locals were bound before it.
    pub fn find(&self, name: &Name) -> Option<(Local, usize)> {
        let depth = self.0.iter().rposition(|(known, _)| known == name)?;
        Some((self.0[depth].1, depth))
    }

    pub fn names(&self) -> Vec<Name> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    /// Gives an error its span, saying which pass of the loops it arose on.
    pub fn locate(&self, error: Diagnostic, span: Span) -> Diagnostic {
        let shown = |(name, local): &(Name, Local)| match local {
            Local::Index(value) => Some(format!("{name} = {value}")),
            Local::Argument(_) => None,
        };
        let indices: Vec<_> = self.0.iter().filter_map(shown).collect();
        if indices.is_empty() { error.at(span) } else { error.label(span, format!("at {}", indices.join(", "))) }
    }
}
