//! From a flat run of tokens to a tree: words are split, and then precedence applies.

mod application;
mod fields;
mod measurement;
mod precedence;
mod reader;
mod resolver;
mod statements;
mod undeclared;
mod words;

pub use fields::allowed as fields_of;
pub use measurement::USUAL_NAMES;
pub use resolver::Resolver;
pub use statements::{PROPERTIES, read_statement};
