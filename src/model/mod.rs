//! From statements to a mechanical system.

mod builder;
mod declare;
mod facts;
mod lower;
mod question;
mod read;
mod sample;
mod scope;
mod statements;
mod system;
#[cfg(test)]
mod tests;
mod units;

pub use builder::{build, read_expression};
pub use question::*;
pub use sample::{Sample, StandIn, Wave};
pub use system::*;
