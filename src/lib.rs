//! Derives the forces of constrained mechanics as a textbook prints them, and checks them numerically.
//!
//! A [`Deriver`] takes the text of a `.cons` file and gives a [`Derivation`] or an [`Error`]. The work is done in
//! child processes, which can be held to [`Limits`]: either the `cons` command, or your own program if it calls
//! [`serve_worker`] first.
//!
//! ```no_run
#![doc = include_str!("../examples/tension.rs")]
//! ```
//!
//! By default the algebra is Symbolica's, whose licence applies to your program too. Without a key it is for
//! non-commercial use by one process of a machine at a time, and prints a notice once on standard error. Calls queue
//! for it, with or without a key. With `default-features = false` and the feature `flint`, the algebra is that of the
//! system's FLINT (LGPL), with no queue and no notice.

#![warn(missing_docs)]

mod algebra;
mod cli;
mod derivation;
mod diagnostic;
mod document;
mod drawing;
mod expr;
mod figure;
mod library;
mod lsp;
mod mechanics;
mod model;
mod numeric;
mod pipeline;
mod present;
mod render;
mod resolve;
mod simulate;
mod snapshot;
mod syntax;
#[cfg(test)]
mod testing;
mod units;
mod verify;
mod worker;

pub use cli::run_command;
pub use library::{Derivation, Deriver, Error};
pub use pipeline::serve_worker;
pub use render::Format;
pub use worker::Limits;
