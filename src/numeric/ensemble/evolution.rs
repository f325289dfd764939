//! What carries a start to the later states of its motion.

use super::event::Event;
use crate::numeric::arithmetic::{Precision, Real, Seed, root_between};
use crate::numeric::graph::{Amplitude, Amplitudes, State};
use crate::numeric::motion::{Flow, Halt, Motion, Step};
use crate::numeric::states::Locus;

/// A nudged motion counts as under way at this speed.
const DEPARTURE_SPEED: f64 = 1.0 / 1024.0;

#[derive(Clone, Debug)]
pub(super) struct Evolution {
    pub flow: Flow,
    /// Every state on the constraints.
    pub anywhere: Locus,
    /// The coordinates that results are written in.
    pub state: Vec<usize>,
    /// What must hold at the instants that count, unless all do.
    pub event: Option<Event>,
}

impl Evolution {
    pub fn admits(&self, state: &State<f64>) -> bool {
        self.anywhere.ranges.admit(state)
    }

    /// Nudges a state of rest by less the higher the precision, and follows it until it is under
    /// way. `None` if it never is.
    pub fn depart<R: Real>(&self, mut state: State<R>, nudge: Seed) -> Option<State<R>> {
        let precision = state.precision();
        let size = if precision == Precision::DOUBLE { 0.5f64.powi(30) } else { 16.0 * precision.tolerance() };
        let direction = state.freedom.unwrap_or_default();
        for &coordinate in &self.state {
            let seed = direction.at(coordinate);
            state.speeds[coordinate] = R::of(size * nudge.sign() * seed.sign() * seed.between(0.5, 1.0), precision);
        }
        self.anywhere.settle(&mut state)?;
        let excess = |state: &State<R>| {
            let mut sum = R::of(-DEPARTURE_SPEED * DEPARTURE_SPEED, precision);
            self.state.iter().for_each(|i| sum.add_product(&state.speeds[*i], &state.speeds[*i]));
            sum
        };
        // The nudge itself need not be followed to many digits.
        let usual = state.positions.iter().map(|_| Amplitude { position: 1.0, speed: 1.0 });
        let mut motion = Motion::new(&self.flow, State { amplitudes: Some(Amplitudes::of(usual)), ..state });
        for _ in 0..precision.0 + 8 {
            let step = motion.step(None).ok()?;
            if excess(motion.state()) > 0.0 {
                let offset =
                    root_between(|offset| excess(&step.at(offset)), R::of(0.0, precision), step.length.clone());
                return Some(step.at(&offset));
            }
        }
        None
    }
}

/// The steps of a motion in `f64`, up to the one that leaves the assumed ranges.
pub struct Steps<'a> {
    evolution: &'a Evolution,
    motion: Motion<'a, f64>,
    count: usize,
    /// Why they ended, unless it was by leaving the ranges.
    pub halt: Option<Halt>,
}

/// After so many steps the state is taken back onto the constraints.
const PROJECTION_STEPS: usize = 8;

impl<'a> Steps<'a> {
    pub(super) fn new(evolution: &'a Evolution, motion: Motion<'a, f64>) -> Self {
        Self { evolution, motion, count: 0, halt: None }
    }

    /// At the end of the last step.
    pub fn state(&self) -> &State<f64> {
        self.motion.state()
    }

    /// As where the argument of a root reaches zero.
    fn is_leaving_ranges(&self) -> bool {
        let (mut ahead, moment) = (self.state().clone(), 1e-9 * self.motion.elapsed());
        ahead.time += moment;
        ahead.positions.iter_mut().zip(&ahead.speeds).for_each(|(position, speed)| *position += speed * moment);
        !self.evolution.admits(&ahead)
    }
}

impl Iterator for Steps<'_> {
    type Item = Step<f64>;

    fn next(&mut self) -> Option<Step<f64>> {
        if self.halt.is_some() || !self.evolution.admits(self.state()) {
            return None;
        }
        self.count += 1;
        if self.count.is_multiple_of(PROJECTION_STEPS) && self.evolution.anywhere.has_residuals() {
            self.motion.project(&self.evolution.anywhere);
        }
        let step = self.motion.step(None);
        self.halt = step.as_ref().err().copied().filter(|halt| *halt != Halt::Singular || !self.is_leaving_ranges());
        step.ok()
    }
}
