//! Checks each printed form and settles each claim, by the numerical route.

mod report;

pub use report::*;
