//! From statements as written to statements whose words have meanings: declarations, loops, words and precedence.
//!
//! Nothing here knows the value or the type of an expression, save the whole numbers that loops and indices need.

mod builtin;
mod declare;
mod file;
pub mod indices;
mod lexeme;
mod locals;
mod log;
mod memo;
mod read;
mod review;
mod scope;
mod statement;
mod symbols;
#[cfg(test)]
mod tests;
mod tree;

pub use builtin::Builtin;
pub use builtin::function_named;
pub use declare::GIVEN;
pub use file::{File, resolve};
pub use locals::{Local, Locals};
pub use log::{Log, Outcome, Stop, advise, refuse};
pub use memo::Memo;
pub use read::{PROPERTIES, USUAL_NAMES, fields_of};
pub use review::Measured;
pub use statement::*;
pub use symbols::{InstanceId, Mention, Namespace, Role, Symbol, Symbols};
pub use tree::{Link, Node, Tree};
