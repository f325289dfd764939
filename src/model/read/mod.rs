//! From a flat run of tokens to a tree: words are split, and then precedence applies.

mod application;
mod builtin;
mod lexeme;
mod precedence;
mod tree;
mod undeclared;
mod words;

pub use builtin::Builtin;
use rustc_hash::FxHashSet;
pub use tree::{Link, Node, Tree};

use self::lexeme::Cursor;
use super::scope::Scope;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::Name;
use crate::syntax::Run;

type Read<T> = Result<T, Diagnostic>;

pub struct Reader<'a> {
    source: &'a str,
    scope: &'a Scope,
    locals: Vec<Name>,
    /// In a note, constraints and cases can be named too.
    pub in_note: bool,
    /// Undeclared names that have been reported.
    missing: &'a mut FxHashSet<Name>,
    errors: Vec<Diagnostic>,
    failed: bool,
    tokens: usize,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a str, scope: &'a Scope, locals: Vec<Name>, missing: &'a mut FxHashSet<Name>) -> Self {
        Self { source, scope, locals, in_note: false, missing, errors: Vec::new(), failed: false, tokens: 0 }
    }

    /// The errors about names, whether any name had no meaning, and the number of tokens read.
    pub fn finish(self) -> (Vec<Diagnostic>, bool, usize) {
        (self.errors, self.failed, self.tokens)
    }

    pub fn run(&mut self, run: &Run) -> Read<Tree> {
        let lexemes = self.lexemes(run)?;
        self.tokens += lexemes.len();
        self.sum(&mut Cursor::new(self.source, &lexemes))
    }

    fn runs(&mut self, runs: &[Run]) -> Read<Vec<Tree>> {
        runs.iter().map(|run| self.run(run)).collect()
    }
}

/// The text at this place, on one line and cut to a length that suits a message.
pub fn excerpt(source: &str, span: Span) -> String {
    let text = source[span.start..span.end].split_whitespace().take(40).collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text,
    }
}
