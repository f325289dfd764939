//! Closed forms for the quantities that depend on a `where` as a whole.
//!
//! Read `found`, `echelon` and `mechanism`; the folders `roots`, `calculus` and `motion`; `momenta` and `operators`; the folder
//! `small_motions`; `rank` and `impact`; then `replace`.

mod calculus;
mod echelon;
mod found;
mod impact;
mod mechanism;
mod momenta;
mod motion;
mod operators;
mod rank;
mod replace;
mod roots;
mod small_motions;

pub use calculus::{Curve, Place};
pub use found::not_found;
pub use impact::{Before, Impact, of_impact};
pub use mechanism::{Mechanism, Pencil};
pub use momenta::in_variables;
pub use motion::{Regime, along, in_regime, in_time, moving_coordinate, since_epoch};
pub use replace::{ClosedForms, check_derivatives, without_unknowns};
pub use roots::{ENOUGH, Unknown, common_zeros, for_being_real, margins, sign_of};
pub use small_motions::without_positive_factors;
