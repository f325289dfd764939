//! The search for the cheapest bracketing. It is one recursion: a product holds sums, and a sum products.
//!
//! Read `cheapest`, `term`, `distribute`, `fuse`, `arguments`, `values`, then its uses `energy` and `vector`.

mod arguments;
mod cheapest;
mod distribute;
mod energy;
mod fuse;
mod term;
mod values;
mod vector;

pub use cheapest::Search;
