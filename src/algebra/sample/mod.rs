//! Values at a real state, enclosed with outward rounding: enough to show that something is not zero,
//! and never that it is.
//!
//! Read `enclosure`, `echelon`, `valuation`, `refinement`, `point`.

mod echelon;
mod enclosure;
mod point;
mod refinement;
mod valuation;

pub use echelon::Echelon;
pub use enclosure::Enclosure;
pub use point::{Point, Scrutiny};
pub use refinement::Equation;
pub use valuation::Valuation;
