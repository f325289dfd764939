//! Conservation laws, and what they eliminate.
//!
//! Read `laws`, `elimination`.

mod elimination;
mod laws;

pub use laws::{LARGEST_STATE, Laws};
