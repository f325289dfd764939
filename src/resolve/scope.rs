//! The names that an expression can see.

use super::symbols::{Role, Symbols};
use super::tree::Tree;
use crate::diagnostic::Span;
use crate::expr::Name;
use crate::syntax::excerpt;

pub struct Scope<'a> {
    pub source: &'a str,
    pub symbols: &'a Symbols,
    /// The indices of loops and sums, and a function's argument.
    pub locals: Vec<Name>,
}

impl Scope<'_> {
    pub fn quote(&self, span: Span) -> String {
        excerpt(self.source, span)
    }

    /// What the names are that an index makes of this stem, if there are any.
    pub fn family(&self, stem: &Name) -> Option<Role> {
        self.symbols.family(stem).next_back().map(|symbol| symbol.role)
    }

    /// What a name is, or the names that it makes with an index. A local counts as a `const`.
    pub fn role(&self, name: &Name) -> Option<Role> {
        if self.locals.contains(name) {
            return Some(Role::Const);
        }
        self.symbols.role(name).or_else(|| self.family(name))
    }

    pub fn role_of(&self, tree: &Tree) -> Option<Role> {
        self.role(tree.stem()?)
    }

    pub fn is_time(&self, tree: &Tree) -> bool {
        self.role_of(tree) == Some(Role::Time)
    }

    pub fn is_coordinate(&self, tree: &Tree) -> bool {
        self.role_of(tree).is_some_and(Role::is_coordinate)
    }
}
