//! From trees to typed values: names are written out, and vectors taken apart.

mod arguments;
mod arithmetic;
mod axes;
mod bodies;
mod by_name;
mod canonical;
mod derivative;
mod further;
mod given;
mod impacts;
mod lowerer;
mod mechanisms;
mod memory;
mod names;
mod operators;
mod parts;
mod quantity;
mod roots;
mod rows;
mod series;
mod slot;
mod steady;
mod value;
mod written;

pub use axes::Declaration;
pub use given::arguments_of;
pub use lowerer::Lowerer;
pub use memory::{Memory, Stage};
pub use slot::Slot;
pub use value::{Type, Value};
