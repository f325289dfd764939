//! The one test binary: each further one would link the engine again.

mod architecture;
mod command;
mod library;
mod robustness;
mod snapshots;
mod support;
