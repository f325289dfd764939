//! States that meet equations and inequalities: `newton` and `ranges`, then `conditions` and `locus`, then `branch`
//! and `guesses`, then `samples` and `landmarks`.

mod branch;
mod conditions;
mod guesses;
mod landmarks;
mod locus;
mod newton;
mod ranges;
mod samples;

pub use conditions::Instants;
pub use guesses::Branch;
pub use landmarks::{Landmark, centres_first, decades_of, landmark_nodes};
pub use locus::{Locus, Point};
pub use newton::{Damping, Linear};
pub use samples::{generic_rank, sample, samples};
