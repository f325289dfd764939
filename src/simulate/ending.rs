//! Where a motion ended, and how well it kept to its laws on the way.

use serde::{Deserialize, Serialize};

use crate::model::Changes;
use crate::numeric::Obstacle;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    pub time: f64,
    /// The value and the speed of each coordinate of the state.
    pub state: Vec<(f64, f64)>,
    /// `None` if the motion was followed for as long as was asked.
    pub stop: Option<Stop>,
    /// On the way there.
    pub events: Vec<Event>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub time: f64,
    pub changes: Changes,
    /// The kinetic energy that its impacts take.
    pub lost: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    /// The force of this one-sided constraint turns negative.
    Release(usize),
    Sticking,
    /// An energy jumps, or a constraint has a corner.
    Impulse,
    Undetermined(Obstacle),
    Singularity,
    /// The model's own coordinates could go on.
    EndOfChart,
}

/// How well the motion kept to what it should.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Deviations {
    /// One for each of the derivation's laws; `None` for one that does not hold in every phase of this motion. That of
    /// an energy is what the impacts leave unexplained.
    pub drifts: Vec<Option<Drift>>,
    /// The greatest |G| of any constraint.
    pub violation: f64,
    /// Each assumption that the motion breaks, with the first time at which it was seen to.
    pub broken_assumptions: Vec<(usize, f64)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Drift {
    pub start: f64,
    /// The greatest distance from the value at the start.
    pub greatest: f64,
}
