//! From each statement to its part of the system. These functions give the part, and the builder puts it in.

mod body;
mod chart;
mod claim;
mod constraint;
mod contact;
mod forces;
mod handout;
mod intermittent;
mod part;
mod question;

pub use body::{body, while_it_lasts};
pub use chart::Placements;
pub use claim::claim;
pub use constraint::{assumption, constraint, unit_lengths};
pub use forces::{dissipation, force, gravity, kinetic, lagrangian, potential, torque};
pub use handout::{handout, idle_asks};
pub use intermittent::intermittent;
pub use part::{Contribution, frame, part, roughness};
pub use question::questions;
