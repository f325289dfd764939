//! The one test binary: each further one would link the engine again.

mod animation;
mod architecture;
mod command;
mod faults;
mod handouts;
mod impacts;
mod language;
mod library;
#[cfg(not(feature = "flint"))]
mod lock;
mod lsp;
mod manual;
mod mechanisms;
mod reports;
mod robustness;
mod simulate;
mod snapshots;
mod solvers;
mod support;
mod typesetting;
mod warnings;
