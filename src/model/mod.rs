//! From statements to a mechanical system.

mod question;
mod sample;
mod system;

pub use question::*;
pub use sample::{Sample, StandIn, Wave};
pub use system::*;
