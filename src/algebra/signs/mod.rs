//! What is certain of a value's sign and size over the assumed ranges.
//!
//! Read `bound`, `interval`, `assumptions`.

mod assumptions;
mod bound;
mod interval;

pub use assumptions::{Assumptions, Definite};
pub use bound::Bound;
