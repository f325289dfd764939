//! The numerical route: evaluation, automatic differentiation, sampling and integration, in `f64`
//! or at any precision. It forms the equations of motion for itself and does no algebra.
//!
//! A [`Mechanism`] turns expressions into a [`Tape`], which runs at a [`State`]. A [`Locus`] finds
//! states on the constraints.

mod bodies;
mod calculus;
mod dynamics;
mod graph;
mod locus;
mod mechanism;
mod newton;
mod quantities;
mod ranges;
mod real;
mod samples;
mod seed;
mod sparse;
mod spectrum;
mod state;
mod tape;

pub use samples::{generic_rank, samples};
