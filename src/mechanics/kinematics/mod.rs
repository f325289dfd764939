//! The variables, their ranges, the chart and rates: all that needs no force.
//!
//! Read `vectors`, `variables`, `evaluate`, `frames`.

mod evaluate;
mod frames;
mod variables;
pub mod vectors;

pub use evaluate::Evaluate;
pub use frames::Kinematics;
pub use variables::{Jet, Variables, has_initial_values, unknowns_in};
