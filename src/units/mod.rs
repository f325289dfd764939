//! Physical dimensions, and units as they are typed and as they print.

mod dimension;
mod notation;
mod symbols;

pub use dimension::{Dimension, Unknowns};
pub use notation::{WrittenUnit, bare_unit, dimension_of, natural_unit, read_coherent_unit, read_unit, unit_text};
pub use symbols::{COHERENT, defined, symbol_for};
