//! Values that are never multiplied out: a graph of arithmetic steps with shared parts, for large mechanisms.
//!
//! Read `nodes`, `residues`, `functions`, `calculus`, `expansion`, `sample`, `linear`.

mod calculus;
mod expansion;
mod functions;
mod linear;
mod nodes;
mod residues;
mod sample;
#[cfg(test)]
mod tests;

pub use calculus::Images;
pub use linear::SparseRow;
pub use nodes::{Graph, Id, Kinds, Node, Sharing};
