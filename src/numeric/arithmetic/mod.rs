//! Numbers at any precision, random numbers, and linear algebra. Nothing here knows of mechanics.

mod dense;
mod dot;
mod methods;
mod polynomial;
mod real;
mod seed;
mod sparse;
mod spectrum;

pub use dense::Operation;
pub use methods::{Gauss, newton};
pub use polynomial::{polynomial_at, positive_until, turning_points};
pub use real::{Precision, Real, root_between};
pub use seed::Seed;
pub use sparse::Factors;
pub use spectrum::squared_frequencies;
