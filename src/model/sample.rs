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

/// The smooth function that stands in for an unspecified one: `offset` plus the sinusoids.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StandIn {
    pub offset: f64,
    pub sinusoids: Vec<Sinusoid>,
}

impl StandIn {
    /// A later argument stands in a sinusoid with the frequency of another, times 1 + its place times the amplitude of a
    /// third. These are the indices of those two.
    pub fn sources(sinusoid: usize, argument: usize, count: usize) -> [usize; 2] {
        [1, 2].map(|stride| (sinusoid + stride * argument) % count)
    }

    pub fn frequency(&self, sinusoid: usize, argument: usize) -> f64 {
        let [own, other] = Self::sources(sinusoid, argument, self.sinusoids.len()).map(|index| &self.sinusoids[index]);
        own.frequency * (1.0 + argument as f64 * other.amplitude)
    }
}

/// amplitude · sin(frequency · x + phase)
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sinusoid {
    pub amplitude: f64,
    pub frequency: f64,
    pub phase: f64,
}
