//! A real state on the constraints, by which the engine tells ranks and orderings.

use serde::{Deserialize, Serialize};

use crate::expr::Name;

/// Generic, within the assumed ranges, and on the constraints to the precision of `f64`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub time: f64,
    pub parameters: Vec<(Name, f64)>,
    /// Each coordinate of the model and of the chart, with its value and its speed.
    pub coordinates: Vec<(Name, f64, f64)>,
    pub functions: Vec<(Name, StandIn)>,
}

/// The smooth function that stands in for an unspecified one: `offset` plus the waves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StandIn {
    pub offset: f64,
    pub waves: Vec<Wave>,
}

/// amplitude · sin(frequency · x + phase)
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wave {
    pub amplitude: f64,
    pub frequency: f64,
    pub phase: f64,
}
