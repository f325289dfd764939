//! Reads expressions among the names that are declared so far, and keeps what that shows.

use std::mem::{replace, take};

use rustc_hash::FxHashSet;

use super::reader::{Context, Found, Reader};
use super::words::as_product;
use crate::expr::Name;
use crate::resolve::log::Log;
use crate::resolve::review::Suspicions;
use crate::resolve::scope::Scope;
use crate::resolve::symbols::Symbols;
use crate::resolve::tree::{Node, Tree};
use crate::syntax::{Ast, Run, Word};

pub struct Resolver<'a> {
    pub source: &'a str,
    pub symbols: Symbols,
    /// Whether all names are declared.
    pub is_complete: bool,
    /// Whether an expression has in it what version 0.1 would have refused.
    pub has_later_notation: bool,
    pub log: Log,
    pub suspicions: Suspicions,
    /// An undeclared name is reported once.
    missing: FxHashSet<Name>,
}

impl<'a> Resolver<'a> {
    pub fn new(source: &'a str, ast: &Ast) -> Self {
        Self {
            source,
            symbols: Symbols::new(&ast.doubtful),
            is_complete: false,
            has_later_notation: false,
            log: Log::with_errors(ast.errors.clone()),
            suspicions: Suspicions::default(),
            missing: FxHashSet::default(),
        }
    }

    /// Where it cannot be read, its errors are logged and the tree says that it failed.
    pub fn tree(&mut self, run: &Run, locals: &[Name]) -> Tree {
        self.read(run, locals, if self.is_complete { Context::Statement } else { Context::Declaration })
    }

    /// A note is only shown, so nothing in it can be misread.
    pub fn tree_in_note(&mut self, run: &Run, locals: &[Name]) -> Tree {
        let suspicions = take(&mut self.suspicions);
        let tree = self.read(run, locals, Context::Note);
        self.suspicions = suspicions;
        tree
    }

    /// The product that a word would be if it were not declared.
    pub fn as_product(&self, word: &Word, locals: &[Name]) -> Option<String> {
        as_product(&Scope { source: self.source, symbols: &self.symbols, locals: locals.to_vec() }, word)
    }

    /// Whether each word of the run is a name or a product of names.
    pub(super) fn can_read(&self, run: &Run, locals: &[Name]) -> bool {
        Scope { source: self.source, symbols: &self.symbols, locals: locals.to_vec() }.can_read(&run.items)
    }

    /// Keeps nothing of the work but the uses of names that it meets.
    pub fn for_uses_alone(&mut self, work: impl FnOnce(&mut Self)) {
        let mut scratch = Log::default();
        scratch.tally(self.log.work());
        let kept = (replace(&mut self.log, scratch), take(&mut self.suspicions), take(&mut self.missing));
        work(self);
        (self.log, self.suspicions, self.missing) = kept;
    }

    pub(super) fn read(&mut self, run: &Run, locals: &[Name], context: Context) -> Tree {
        if self.log.is_exhausted() {
            return Node::Failed.at(run.span);
        }
        let scope = Scope { source: self.source, symbols: &self.symbols, locals: locals.to_vec() };
        let mut reader = Reader {
            scope,
            context,
            missing: &mut self.missing,
            suspicions: &mut self.suspicions,
            found: Found::default(),
        };
        let tree = reader.run(run);
        let Found { mentions, errors, has_unknown_word, has_later_notation, tokens } = reader.found;
        self.has_later_notation |= has_later_notation;
        mentions.into_iter().for_each(|mention| self.symbols.mention(mention));
        errors.into_iter().for_each(|error| self.log.report(error));
        // An unknown word may be the cause of any other error.
        let tree = if has_unknown_word { None } else { self.log.keep(tree.map_err(Into::into)) };
        let charged = self.log.charge(tokens, run.span);
        self.log.keep(charged).and(tree).unwrap_or_else(|| Node::Failed.at(run.span))
    }
}
