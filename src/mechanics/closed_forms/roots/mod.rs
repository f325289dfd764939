//! The real solutions of equations. Read `signs`, `polynomial`, `equation`, `lists`, `solve`, then `simultaneous`.

mod equation;
mod lists;
mod polynomial;
mod signs;
mod simultaneous;
mod solve;

pub use equation::{ENOUGH, Solutions, Unknown, margins};
pub use lists::{List, common_zeros, equilibria, for_being_real, margins_there, ordered, unsettled};
pub use polynomial::{monic, passes_routh, roots, roots_known_real};
pub use signs::{has_no_zero, sign_of, strict_sign, with_known_signs};
pub use simultaneous::simultaneous;
pub use solve::{all_solutions, solve};
