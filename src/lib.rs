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
//! The algebra is Symbolica's, whose licence applies to your program too. Without a key it is for non-commercial use
//! by one process of a machine at a time: calls queue for it, and its notice is printed once on standard error.

#![warn(missing_docs)]

mod algebra;
mod cli;
mod derivation;
mod diagnostic;
mod document;
mod expr;
mod library;
mod mechanics;
mod model;
mod numeric;
mod pipeline;
mod present;
mod render;
mod simulate;
mod snapshot;
mod syntax;
#[cfg(test)]
mod testing;
mod verify;
mod worker;

pub use cli::run_command;
pub use library::{Derivation, Deriver, Error};
pub use pipeline::serve_worker;
pub use render::Format;
pub use worker::Limits;
