//! The motion in closed form. Read `linear`, `energy`, `nonlinear`, `solution`, then `libration` and `turning`.

mod energy;
mod libration;
mod linear;
mod nonlinear;
mod solution;
mod turning;

pub use energy::moving_coordinate;
pub use libration::Libration;
pub use linear::Regime;
pub use solution::{along, in_regime, in_time};
pub use turning::Turning;
