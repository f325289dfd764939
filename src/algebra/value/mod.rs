//! Values and their normal form, which takes nothing for granted.
//!
//! Read `fraction`, `atom`, `residue`, `factor`, `arithmetic`, `multiples`, `radicals`, `intermediate`, `plain`.

mod arithmetic;
mod atom;
mod factor;
mod fraction;
mod intermediate;
mod multiples;
mod plain;
mod radicals;
mod residue;

pub use atom::{Atom, Scaled, SymbolKind, Trig, forget_atoms, reduced};
pub use factor::forget_factors;
pub use fraction::{Undefined, Value};
pub use multiples::{GREATEST_MULTIPLE, SineCosine};
pub use residue::{PRIME, over, scramble, times};
