//! Equal ways to write a polynomial.
//!
//! Read `rewriter`, `cancelling`, `spellings`, `angles`, `factors`, `splits`.

mod angles;
mod cancelling;
mod factors;
mod rewriter;
mod spellings;
mod splits;

pub use rewriter::Rewriter;
