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

pub use child::{Parent, serve};
#[cfg(test)]
pub use lock::EngineLock;
pub use parent::{Allowance, Observer, Worker};
pub use resources::{Limits, decline_huge_pages, deep_thread, on_deep_stack};

/// The first argument of a worker's command line.
const WORKER_FLAG: &str = "--internal-worker";

/// Messages are not stable, so both ends must be of one version.
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How a worker exits on passing its memory limit, and on being called by another version.
const OUT_OF_MEMORY: i32 = 70;
const WRONG_VERSION: i32 = 71;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Uses the engine, and so takes the lock.
    Engine,
    /// Reads the file and checks the results; any number may run at once.
    Checker,
    /// Follows a motion.
    Simulator,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Checker => "checker",
            Self::Simulator => "simulator",
        }
    }
}
