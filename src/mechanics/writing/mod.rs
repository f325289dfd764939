//! From values to the formulas of a derivation.
//!
//! Read `conditions`, `writer`, `answer`, `cases`, `steps`.

mod answer;
mod asides;
mod cases;
mod conditions;
mod followed;
mod steps;
mod writer;

pub use conditions::Conditions;
pub use writer::{HEAVIEST_ASIDE, Writer, if_determinate};
