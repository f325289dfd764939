//! Follows one phase of a motion step by step, to the precision of its state.

use rug::Float;

use super::flow::Flow;
use super::halt::Halt;
use super::step::Step;
use super::stepper::{Failure, History, Stepper};
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::graph::State;
use crate::numeric::states::Locus;

/// What a motion in `f64` is computed in where it meets a switch or a narrow feature. Its accuracy stays that of `f64`.
const EXTENDED: Precision = Precision(191);

pub struct Integrator<'a, R> {
    flow: &'a Flow,
    state: State<R>,
    elapsed: R,
    history: History,
    /// The state and the time with all their bits, if the last step needed those.
    extended: Option<(State<Float>, Float)>,
}

impl<'a, R: Real> Integrator<'a, R> {
    pub fn new(flow: &'a Flow, state: State<R>) -> Self {
        Self { flow, elapsed: state.time.constant(0.0), state, history: History::default(), extended: None }
    }

    /// The same motion in other, shorter steps, so that its errors are different ones.
    pub fn with_other_steps(mut self) -> Self {
        self.history.caution = 0.7;
        self
    }

    pub fn state(&self) -> &State<R> {
        &self.state
    }

    pub fn into_state(self) -> State<R> {
        self.state
    }

    /// How long it has been followed.
    pub fn elapsed(&self) -> &R {
        &self.elapsed
    }

    /// Takes the state back onto the locus that it has drifted from. Where Newton's method fails, as it may at a
    /// crossing of branches, it stays as it is.
    pub fn project(&mut self, locus: &Locus) {
        if self.extended.is_some() {
            return;
        }
        let mut state = self.state.clone();
        if locus.settle(&mut state).is_some() {
            self.state = state;
        }
    }

    /// The next step, no longer than `limit`.
    pub fn step(&mut self, limit: Option<&R>) -> Result<Step<R>, Halt> {
        let precision = self.state.precision();
        match Stepper::new(self.flow, &self.state, &self.elapsed, precision, self.history).take(limit) {
            Ok((step, end, history)) => {
                self.elapsed = self.elapsed.clone() + &step.length;
                (self.state, self.history, self.extended) = (end, history, None);
                Ok(step)
            }
            Err(Failure::Halt(halt)) => Err(halt),
            Err(Failure::NeedsBits) => self.extended_step(limit),
        }
    }

    fn extended_step(&mut self, limit: Option<&R>) -> Result<Step<R>, Halt> {
        let (precision, widen) = (self.state.precision(), |value: &R| Float::of(value.rounded(), EXTENDED));
        let (state, elapsed) = self.extended.take().unwrap_or_else(|| (self.state.map(widen), widen(&self.elapsed)));
        let stepper = Stepper::new(self.flow, &state, &elapsed, precision, self.history);
        let (step, end, history) = stepper.take(limit.map(widen).as_ref()).map_err(|failure| match failure {
            Failure::Halt(halt) => halt,
            Failure::NeedsBits => Halt::Singular,
        })?;
        let (elapsed, narrow) = (elapsed + &step.length, |value: &Float| R::of(value.rounded(), precision));
        (self.state, self.elapsed, self.history) = (end.map(narrow), narrow(&elapsed), history);
        self.extended = Some((end, elapsed));
        Ok(step.converted(precision))
    }

    /// Goes back into the last step, or on from another state at that instant.
    pub fn resume(&mut self, state: State<R>, elapsed: R) {
        (self.state, self.elapsed, self.extended) = (state, elapsed, None);
        self.history.forget_stalls();
    }
}
