//! Mechanisms, by Kane's method on a graph of shared steps. Only what is small is multiplied out.
//!
//! `size` says which systems and statements come here. Then read `model`, `speeds`, `work`, `motion` and `quantities`,
//! which give any expression a node; `given`, `structure` and `linearisation`; and `steps`, `deriver`, `answers`,
//! `proofs`, `summary` and `statements`, which make a derivation of that. `linkage` places coordinates before any of it.

mod answers;
mod deriver;
mod given;
mod linearisation;
mod linkage;
mod model;
mod motion;
mod proofs;
mod quantities;
mod reactions;

mod size;
mod speeds;
mod statements;
mod steps;
mod structure;
mod summary;
mod work;

pub use linkage::with_proportions;

pub use size::{is_large, stays_in_steps};
pub use statements::{Share, derive};
