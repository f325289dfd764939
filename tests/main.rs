//! The one test binary: each further one would link the engine again.

mod animation;
mod architecture;
mod command;
mod language;
mod library;
mod reports;
mod robustness;
mod simulate;
mod snapshots;
mod support;
mod typesetting;
