//! The numerical route: evaluation, automatic differentiation, sampling and integration, in `f64`
//! or at any precision. It forms the equations of motion for itself and does no algebra.
//!
//! Each folder uses only those above it.
//!
//! | folder | gives |
//! | --- | --- |
//! | `arithmetic` | numbers, seeds and linear algebra |
//! | `graph` | a [`Tape`] of arithmetic steps, which runs at a [`State`] |
//! | `compiler`, `quantities` | a [`Compiler`], which turns a system's expressions into such steps |
//! | `states` | a [`Locus`], which finds states on the constraints |
//! | `motion` | a [`Flow`], which follows the motion from a state |
//! | `ensemble` | an [`Ensemble`], which joins those two to find the states that meet a `where` clause |

mod arithmetic;
mod compiler;
mod curve;
mod ensemble;
mod graph;
mod motion;
mod quantities;
mod states;

pub use arithmetic::{Precision, Real, Seed, newton, root_between};
pub use compiler::{Compiler, Variables, brief};
pub use curve::{CURVE_PRECISIONS, Curve};
pub use ensemble::{
    Ensemble, EnsembleKind, EventFinder, LATEST, Miss, MotionId, PhasePoint, Record, Search, Signal, Silence,
    find_events, first_zeros, record, refine, repeat,
};
pub use graph::{CREEP, Id, Lack, Node, State, Tape, Uses, Values, Variable};
pub use motion::{Flow, Halt, Motion, Obstacle, Step};
pub use states::{Instants, Landmark, Locus, Point, centres_first, decades_of, generic_rank, landmark_nodes, samples};
