//! From each statement to its part of the system.

mod allowed;
mod body;
mod chart;
mod claim;
mod constraint;
mod forces;
mod given;
mod question;

pub use given::Cases;
