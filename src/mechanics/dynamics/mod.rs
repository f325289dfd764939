//! The equations of motion and their solution.
//!
//! Read `energy`, `mobility`, `equations`, `unknowns`, `solution`.

mod energy;
mod equations;
mod mobility;
mod solution;
mod unknowns;

pub use energy::Energies;
pub use equations::Equations;
pub use solution::Solution;
