//! Writes out the loops, and gives every declared name its role.

mod constants;
mod implicit;
mod loops;
mod names;

pub use loops::Pass;
pub use names::{Declarations, GIVEN, declare};
