//! The motion in closed form.
//!
//! Read `linear`, `energy`, `nonlinear`, `solution`, `settled`, then `libration`, `turning` and `passage`.

mod energy;
mod libration;
mod linear;
mod nonlinear;
mod passage;
mod settled;
mod solution;
mod turning;

pub use energy::moving_coordinate;
pub use libration::Libration;
pub use linear::Regime;
pub use passage::{extreme_at_rest, first_instant};
pub use settled::{Settled, settled};
pub use solution::{along, in_regime, in_time, since_epoch};
pub use turning::Turning;
