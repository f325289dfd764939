//! What is done to a chosen form.
//!
//! Read `guard`, `names`, `intermediates`, and `decimals`.

pub mod decimals;
pub(super) mod guard;
mod intermediates;
mod names;

pub use intermediates::Intermediates;
