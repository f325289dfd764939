//! Reduction by polynomial equations: to a shorter value, or to zero.

mod groebner;
mod shorten;
mod triangular;

pub use groebner::follows_from;
pub use shorten::Shortener;
pub use triangular::Triangular;
