//! The bounds on what a file may hold. `docs/limits.md` lists them.

use crate::diagnostic::{Diagnostic, Span};

pub struct Limit {
    pub most: usize,
    /// What is counted, in the plural.
    pub of: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 4_194_304, of: "bytes in a file" };
pub const NESTING: Limit = Limit { most: 100, of: "levels of nesting" };
pub const WORD_LENGTH: Limit = Limit { most: 100, of: "characters in a name" };
pub const DIGITS: Limit = Limit { most: 1_000, of: "digits in a written number" };
pub const COMPUTED_DIGITS: Limit = Limit { most: 100_000, of: "digits in a computed number" };
pub const EXPONENT: Limit = Limit { most: 1_000, of: "as an exponent" };
pub const DERIVATIVES: Limit = Limit { most: 12, of: "derivatives of one expression" };
pub const REPEATS: Limit = Limit { most: 100_000, of: "repeats of a loop or sum" };
pub const STATEMENTS: Limit = Limit { most: 200_000, of: "statements once loops are written out" };
pub const TERMS: Limit = Limit { most: 4_000_000, of: "terms once loops and sums are written out" };
pub const DEPTH: Limit = Limit { most: 10_000, of: "levels in an expression once names are written out" };

/// Reading stops after this many errors.
pub const ERRORS: usize = 50;

impl Limit {
    pub fn check(&self, count: usize, span: Span) -> Result<(), Diagnostic> {
        if count <= self.most { Ok(()) } else { Err(self.passed().at(span)) }
    }

    pub fn passed(&self) -> Diagnostic {
        Diagnostic::limit(format!("this is over the limit of {} {}", self.most, self.of))
    }
}
