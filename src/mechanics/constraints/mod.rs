//! The constraints, and what is made of them alone.
//!
//! Read `locus`, `rows`, `chart`, `jacobian`.

mod chart;
mod jacobian;
mod locus;
mod rows;

pub use jacobian::Constraints;
pub use locus::{LAST_RESORT_WORK, Locus, PROOF_WORK, priority};
pub use rows::{Entry, Row};
