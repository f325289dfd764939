//! A state that was found in `f64`, and how it was found.

use std::sync::Arc;

use crate::numeric::arithmetic::Seed;
use crate::numeric::graph::{State, Variable};
use crate::numeric::states::{Landmark, Linear, Point};

/// A state in `f64`, with the way to find it again at any precision.
#[derive(Clone, Debug)]
pub struct PhasePoint {
    pub state: State<f64>,
    pub(super) start: Arc<Point>,
    /// The direction of the vanishing nudge, for a start from an unstable rest.
    pub(super) nudge: Option<Seed>,
    pub(super) provenance: Provenance,
}

/// Tells the motions of one ensemble apart, by the seeds that they were drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MotionId(Option<Seed>, Option<Seed>);

/// Times count from the start, or from the departure after a nudge.
#[derive(Clone, Debug)]
pub(super) enum Provenance {
    Outright,
    After(f64),
    /// Just to this side of each of these landmarks.
    Beside(Vec<Landmark>, f64),
    /// Where this output of the event's tape changes sign between these times. Without one, the equations were found
    /// to hold halfway.
    Crossing(Option<usize>, f64, f64),
    /// This long after friction has brought everything to rest.
    Resting(f64),
    Shot(f64, Arc<Sensitivity>),
    /// At t = 0, from the event's own locus.
    AtOnce,
}

impl PhasePoint {
    pub(super) fn at(point: Point) -> Self {
        Self { state: point.state.clone(), start: Arc::new(point), nudge: None, provenance: Provenance::Outright }
    }

    pub(super) fn later(&self, state: State<f64>, provenance: Provenance) -> Self {
        Self { state, start: self.start.clone(), nudge: self.nudge, provenance }
    }

    /// The same start, at a state that `f64` cannot tell from it.
    pub fn beside(&self, landmarks: &[Landmark], side: f64) -> Self {
        self.later(self.state.clone(), Provenance::Beside(landmarks.to_vec(), side))
    }

    /// This long after the motion from this departure has stuck in that state.
    pub fn resting(&self, mut state: State<f64>, delay: f64) -> Self {
        state.speeds.fill(0.0);
        state.time += delay;
        self.later(state, Provenance::Resting(delay))
    }

    pub fn is_nudged(&self) -> bool {
        self.nudge.is_some()
    }

    pub fn motion(&self) -> MotionId {
        MotionId(self.state.freedom, self.nudge)
    }
}

/// How the misses change with the free values at the start and, last, with the time.
#[derive(Debug)]
pub(super) struct Sensitivity {
    pub variables: Vec<Variable>,
    pub slopes: Linear<f64>,
}
