//! The bounds on what a file may hold. `docs/limits.md` lists them.

use crate::diagnostic::{Diagnostic, Span};

pub struct Limit {
    pub most: usize,
    /// What is counted.
    pub of: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 4_194_304, of: "the bytes in a file" };
pub const NESTING: Limit = Limit { most: 100, of: "nesting" };
pub const WORD_LENGTH: Limit = Limit { most: 100, of: "the characters in a name" };
pub const DIGITS: Limit = Limit { most: 1_000, of: "the digits of a written number" };
pub const COMPUTED_DIGITS: Limit = Limit { most: 100_000, of: "the digits of a computed number" };
pub const EXPONENT: Limit = Limit { most: 1_000, of: "the size of an exponent" };
pub const DERIVATIVES: Limit = Limit { most: 12, of: "the order of a derivative" };
pub const REPEATS: Limit = Limit { most: 100_000, of: "the passes of a loop or sum" };
pub const STATEMENTS: Limit = Limit { most: 200_000, of: "the statements, with loops written out" };
pub const TERMS: Limit = Limit { most: 2_000_000, of: "the terms, with loops and sums written out" };
pub const DEPTH: Limit = Limit { most: 10_000, of: "the depth of an expression, with its names written out" };

/// Reading stops after this many errors.
pub const ERRORS: usize = 50;

impl Limit {
    pub fn check(&self, count: usize, span: Span) -> Result<(), Diagnostic> {
        if count <= self.most { Ok(()) } else { Err(self.passed().at(span)) }
    }

    pub fn passed(&self) -> Diagnostic {
        Diagnostic::limit(format!("this passes the limit of {} on {}", self.most, self.of))
    }
}
