//! The motion near a steady state. Read `tangent`, `steady`, `linearisation`, `modes`, `stability`, then `quantities`.

mod linearisation;
mod modes;
mod quantities;
mod stability;
mod steady;
mod tangent;

pub use quantities::SmallMotions;
pub use stability::without_positive_factors;
