//! What a file may say that its writer did not mean. Nothing here changes a reading.

mod called;
mod lookalike;
mod measure;
mod reach;
mod settle;
mod suspicion;
mod unused;

pub use settle::settle;
pub use suspicion::{Measured, Review, Suspicions};
pub use unused::unused;
