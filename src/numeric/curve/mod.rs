//! A function of one variable that can only be evaluated.

mod sampling;
mod zeros;

pub use sampling::{CURVE_PRECISIONS, Curve};
