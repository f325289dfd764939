//! Sparse polynomials with rational coefficients, in numbered variables.

mod poly;
mod var;

pub use poly::{Monomial, Poly, engine_factors};
pub use var::Var;
