//! The numerical route: evaluation, automatic differentiation, sampling and integration, in `f64`
//! or at any precision. It forms the equations of motion for itself and does no algebra.
//!
//! A [`Mechanism`] turns expressions into a [`Tape`], which runs at a [`State`]. A [`Locus`] finds
//! states on the constraints, a [`Flow`] follows the motion from one, and a [`Scene`] joins the two
//! to find the states that meet a `where` clause.

mod bodies;
mod calculus;
mod describe;
mod dynamics;
mod flow;
mod graph;
mod locus;
mod mechanism;
mod meeting;
mod newton;
mod quantities;
mod ranges;
mod real;
mod samples;
mod scene;
mod seed;
mod series;
mod shooting;
mod sparse;
mod spectrum;
mod state;
mod tape;

pub use describe::brief;
pub use flow::{Flow, Halt, PARTS, Step};
pub use graph::{Id, Node, Uses};
pub use locus::{Instants, Locus};
pub use mechanism::Mechanism;
pub use meeting::{Miss, Search};
pub use real::{Precision, Real, root_between};
pub use samples::{generic_rank, samples};
pub use scene::{MotionId, Scene, Span, Visit};
pub use seed::Seed;
pub use state::{State, Variable};
pub use tape::{Lack, Tape, Values};
