//! Linear systems.
//!
//! Read `system`,  `cramer`, `elimination`.

mod cramer;
mod elimination;

mod system;

pub use elimination::{solve_closed, solve_stepwise};
pub use system::{Domain, Effort, Unsolved};
