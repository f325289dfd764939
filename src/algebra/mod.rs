//! Exact algebra, and the only user of Symbolica.
//!
//! A [`Value`] is a fraction of polynomials in atoms: names, sines, roots and so on. Atoms with a
//! relation (cos² = 1 − sin², (√p)² = p) are kept reduced by it, so a value that is zero by those
//! relations has the numerator zero. Atoms live in a table that belongs to the engine's thread.

mod angle;
mod atom;
mod budget;
mod calculus;
mod convert;
mod cramer;
mod engine;
mod exponential;
mod factor;
mod groebner;
mod interval;
mod linear;
mod point;
mod poly;
mod rank;
mod residue;
mod root;
mod shorten;
mod sign;
mod substitute;
#[cfg(test)]
mod tests;
mod triangular;
mod value;

pub use atom::{Atom, Role, Scaled, Var, Wave, start};
pub use budget::Budget;
pub use calculus::Derivative;
pub use convert::Reader;
pub use engine::Ratio;
pub use groebner::follows_from;
pub use linear::{Effort, Judge, Unsolved, solve_closed, solve_stepwise};
pub use point::Point;
pub use poly::{Monomial, Poly};
pub use rank::dependencies;
pub use shorten::Shortener;
pub use sign::{Definite, assume};
pub use substitute::Substitution;
pub use triangular::Triangular;
pub use value::{Undefined, Value};
