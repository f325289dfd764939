//! The order of the stages, and the worker that does each.

mod constants;
mod derived;
mod motion;
mod rendering;
mod selection;

pub use constants::Constants;
#[cfg(test)]
pub use derived::derive;
pub use derived::{Claims, Derived, Pipeline, Purpose, Refusal, Request, gravest};
pub use motion::{MotionFormat, Simulation};
pub use rendering::Rendering;

use crate::worker::{self, WorkerKind};

/// Does a worker's job and exits, if this process was started as one. Otherwise it returns at once.
///
/// A program that calls this first in its `main` can name itself as the worker of a [`Deriver`](crate::Deriver).
pub fn serve_worker() {
    worker::serve(|kind, parent| match kind {
        WorkerKind::Checker => derived::serve_checker(parent),
        WorkerKind::Engine => derived::serve_engine(parent),
        WorkerKind::Renderer => rendering::serve_renderer(parent),
        WorkerKind::Simulator => motion::serve_simulator(parent),
    });
}
