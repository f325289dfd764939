//! Elementary functions, derivatives and substitution, all of which simplify by what is assumed.
//!
//! Read `trigonometry`, `root`, `exponential`, `arcs`, `reader`, `derivative`, `substitution`.

mod arcs;
mod derivative;
mod exponential;
mod reader;
mod root;
mod substitution;
mod trigonometry;

pub use derivative::Derivative;
pub use reader::Reader;
pub use substitution::Substitution;
