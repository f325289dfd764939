//! A piece of a motion, known at every instant in it.

use super::lookahead::Clearance;
use super::series::Series;
use super::truncation::HEAD;
use crate::model::Changes;
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::graph::{Amplitude, Amplitudes, State};

/// The end of one phase and the beginning of the next.
#[derive(Clone, Debug)]
pub struct Occurrence {
    pub changes: Changes,
    /// The kinetic energy that its impacts take.
    pub lost: f64,
}

#[derive(Clone, Debug)]
pub struct Step<R> {
    pub start: State<R>,
    /// How long the motion had been followed at the start.
    pub elapsed: R,
    pub length: R,
    /// Whether it only takes the motion off a corner, or up to the edge of the chart.
    pub creeps: bool,
    /// Whether it was computed with more bits than it has.
    pub is_extended: bool,
    /// Whether it stands for the last bounces of a pile-up, and has only their mean.
    pub is_summed: bool,
    /// What has just happened at its start.
    pub event: Option<Occurrence>,
    /// For each gap that the flow watches, the offsets at which it turns.
    pub turns: Vec<Vec<f64>>,
    /// For each feature, if the flow watches anything.
    pub clearances: Vec<Clearance>,
    /// The series are in the offset over this time, so that their coefficients neither overflow nor underflow.
    pub(super) unit: f64,
    pub(super) positions: Vec<Series<R>>,
    pub(super) speeds: Vec<Series<R>>,
}

impl<R: Real> Step<R> {
    pub fn at(&self, offset: &R) -> State<R> {
        let (start, scaled) = (&self.start, offset.clone() / self.unit);
        let all = |series: &[Series<R>]| series.iter().map(|each| each.at(&scaled)).collect();
        let part = scaled.rounded();
        let size =
            |series: &Series<R>| series.0.iter().take(HEAD).rev().fold(0.0, |sum, it| sum * part + it.magnitude());
        let amplitude = |coordinate: usize| {
            let Amplitude { position, speed } = start.amplitude(coordinate);
            Amplitude {
                position: position.max(size(&self.positions[coordinate])),
                speed: speed.max(size(&self.speeds[coordinate])),
            }
        };
        State {
            constants: start.constants.clone(),
            time: start.time.clone() + offset,
            positions: all(&self.positions),
            speeds: all(&self.speeds),
            start_positions: start.start_positions.clone(),
            start_speeds: start.start_speeds.clone(),
            modes: start.modes.clone(),
            freedom: start.freedom,
            amplitudes: Some(Amplitudes::of((0..self.positions.len()).map(amplitude))),
        }
    }

    /// The same step of a motion that is taken to start at this state.
    pub fn counted_from(mut self, start: &State<R>) -> Self {
        (self.start.start_positions, self.start.start_speeds) = (start.positions.clone(), start.speeds.clone());
        self
    }

    /// Whether the first terms of these coordinates' speeds are all below `tolerance`.
    pub fn rests(&self, coordinates: &[usize], tolerance: f64) -> bool {
        let negligible = |value: &R| value.magnitude() <= tolerance;
        coordinates.iter().all(|coordinate| self.speeds[*coordinate].0.iter().take(HEAD).all(negligible))
    }

    /// The same step in other numbers, with its length for the unit.
    pub(super) fn converted<S: Real>(self, precision: Precision) -> Step<S> {
        let convert = |value: &R| S::of(value.rounded(), precision);
        let unit = self.length.rounded().max(f64::MIN_POSITIVE);
        let rescaled = |series: &Series<R>| Series(series.scaled(unit / self.unit).iter().map(convert).collect());
        Step {
            start: self.start.map(convert),
            elapsed: convert(&self.elapsed),
            length: convert(&self.length),
            creeps: self.creeps,
            is_extended: true,
            is_summed: self.is_summed,
            event: self.event,
            unit,
            positions: self.positions.iter().map(rescaled).collect(),
            speeds: self.speeds.iter().map(rescaled).collect(),
            turns: self.turns,
            clearances: self.clearances,
        }
    }
}
