//! Child processes that can be held to limits, and the lock on the engine.
//!
//! A thread can be neither killed nor counted across processes, so whatever may run long runs in a
//! copy of the binary. It is started with the lock file as its standard input, a socket for messages
//! as its standard output, and a pipe for all that it prints as its standard error.

mod child;
mod lock;
mod message;
mod notice;
mod parent;
mod resources;
mod timed;

pub use child::{Parent, serve};
#[cfg(all(test, not(feature = "flint")))]
pub use lock::EngineLock;
pub use parent::{Allowance, Observer, Worker};
pub use resources::{Limits, decline_huge_pages, deep_thread, on_deep_stack};

/// The first argument of a worker's command line.
const WORKER_FLAG: &str = "--internal-worker";

/// Symbolica's licence allows one process of a machine at a time. FLINT has no such term.
pub const ENGINE_IS_EXCLUSIVE: bool = cfg!(not(feature = "flint"));

/// Messages are not stable, and only one engine takes the lock, so both ends must be of one version and engine.
const VERSION: &str =
    if ENGINE_IS_EXCLUSIVE { env!("CARGO_PKG_VERSION") } else { concat!(env!("CARGO_PKG_VERSION"), "+flint") };

/// How a worker exits on passing its memory limit, and on being called by another version.
const OUT_OF_MEMORY: i32 = 70;
const WRONG_VERSION: i32 = 71;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerKind {
    /// Derives, with the engine.
    Engine,
    /// Reads the file and checks the results; any number may run at once.
    Checker,
    /// Writes a report out.
    Renderer,
    /// Follows a motion, and writes it out.
    Simulator,
}

impl WorkerKind {
    const ALL: [Self; 4] = [Self::Engine, Self::Checker, Self::Renderer, Self::Simulator];

    fn takes_lock(self) -> bool {
        ENGINE_IS_EXCLUSIVE && self == Self::Engine
    }

    fn name(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Checker => "checker",
            Self::Renderer => "renderer",
            Self::Simulator => "simulator",
        }
    }
}
