//! The system under the values of a `where`.
//!
//! Read `restriction`, `structure`, `identities`, `continuity`.

mod continuity;
mod identities;
mod restriction;
mod structure;

pub use identities::Identities;
pub use restriction::{Restriction, Restrictions};
