//! A motion through its phases, in closed form. Read `branch`, `leg`, `walk` and `pile_up`; then `operators`, `run` and
//! `follower`.

mod branch;
mod follower;
mod leg;
mod operators;
mod pile_up;
mod run;
mod walk;

pub use follower::{Followed, Follower};
pub use run::Piece;
