//! Exact algebra, and the only user of the engine.
//!
//! A [`Value`] is a fraction of polynomials in atoms: names, sines, roots and so on. Atoms with a
//! relation (cos² = 1 − sin², (√p)² = p) are kept reduced by it, so a value that is zero by those
//! relations has the numerator zero. Whatever depends on the ranges of the symbols takes [`Assumptions`].
//!
//! Each of these uses only those before it: `budget`, `engine`, `polynomial`, `value`, `sample`, `signs`, `functions`,
//! `linear`, `reduction`, `graph`.

mod budget;
mod engine;
mod functions;
pub mod graph;
mod linear;
mod polynomial;
mod reduction;

mod sample;
mod signs;
mod start;
#[cfg(test)]
mod tests;
mod value;

pub use budget::Budget;
pub use engine::{Ratio, load as load_engine};
pub use functions::{Derivative, Reader, Substitution};
pub use linear::{Domain, Effort, Unsolved, solve_closed, solve_stepwise};
pub use polynomial::{Monomial, Poly, Var};
pub use reduction::{Shortener, Triangular, follows_from};
pub use sample::{Enclosure, Equation, Point, Scrutiny};
pub use signs::{Assumptions, Definite};
pub use start::start;
pub use value::{Atom, SymbolKind, Trig, Undefined, Value};
