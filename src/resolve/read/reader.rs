//! The state of reading one expression.

use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::resolve::lexeme::{Cursor, Lexeme, Meaning};
use crate::resolve::review::{Review, Suspicions};
use crate::resolve::scope::Scope;
use crate::resolve::symbols::{Mention, Namespace};
use crate::resolve::tree::Tree;
use crate::syntax::{Run, Token};

pub type Read<T> = Result<T, Diagnostic>;

/// Where an expression stands, as far as that bears on its words.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// In an index or the ends of a loop, while not all names are known.
    Declaration,
    Statement,
    /// In a case or a `where`.
    Value,
    /// In the value that a `param` gives, where no result can be meant.
    Datum,
    /// After `≈`, where every word after the number is a unit.
    Rounded,
    /// Constraints and cases can be named too, and a quantity needs no arguments.
    Note,
}

pub struct Reader<'a> {
    pub scope: Scope<'a>,
    pub context: Context,
    /// Undeclared names that have been reported.
    pub missing: &'a mut FxHashSet<Name>,
    pub suspicions: &'a mut Suspicions,
    pub found: Found,
}

/// What the words of an expression came to.
#[derive(Default)]
pub struct Found {
    pub mentions: Vec<Mention>,
    /// About names that have no meaning, but for those that were reported before.
    pub errors: Vec<Diagnostic>,
    pub has_unknown_word: bool,
    pub has_later_notation: bool,
    pub tokens: usize,
}

impl Reader<'_> {
    pub fn run(&mut self, run: &Run) -> Read<Tree> {
        let lexemes = self.lexemes(run)?;
        self.found.tokens += lexemes.len();
        self.record_mentions(&lexemes);
        let mut cursor = Cursor::new(self.scope.source, &lexemes);
        self.review().lookalikes(&cursor);
        let tree = self.sum(&mut cursor)?;
        self.review().measures(run, &tree);
        Ok(tree)
    }

    pub fn runs(&mut self, runs: &[Run]) -> Read<Vec<Tree>> {
        runs.iter().map(|run| self.run(run)).collect()
    }

    pub fn review(&mut self) -> Review<'_> {
        Review { scope: &self.scope, found: self.suspicions }
    }

    fn record_mentions(&mut self, lexemes: &[Lexeme]) {
        for (index, lexeme) in lexemes.iter().enumerate() {
            if let Meaning::Name { name, .. } | Meaning::Unspecified { name, .. } = &lexeme.meaning
                && !self.scope.locals.contains(name)
            {
                let indexed = matches!(lexemes.get(index + 1).and_then(Lexeme::token), Some(Token::Square(_)));
                let before = lexemes[..index].iter().rev().take_while(|other| other.span == lexeme.span);
                let start: usize = before.filter_map(|other| Some(other.piece.as_ref()?.len())).sum();
                self.found.mentions.push(Mention {
                    span: lexeme.span,
                    namespace: Namespace::Values,
                    name: name.clone(),
                    indexed,
                    piece: lexeme.piece.as_ref().map(|piece| (start, start + piece.len())),
                });
            }
        }
    }
}
