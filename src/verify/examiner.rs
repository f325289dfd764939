//! Puts the checks of one group to states, and keeps count of what each has said.

use super::check_tape::{CheckTape, Mismatch, Outcome};
use super::compare::Precisions;
use super::parallel;
use super::plan::Standing;
use super::report::Extent;
use crate::numeric::{Ensemble, Lack, MotionId, PhasePoint, State, brief};

/// From this many steps in a tape, one state is work enough for a thread.
const WORTH_A_THREAD: usize = 1500;

/// Why a search that found no failure does not support a claim, and the time at which it ended.
#[derive(Clone, Copy, Debug)]
pub enum Shortfall {
    Sticking(f64),
    Impulse(f64),
    Singularity(f64),
    Drift(f64),
    Unconfirmed(f64),
    Switch(f64),
    Undetermined(f64),
}

impl Shortfall {
    pub fn reason(self) -> String {
        let (time, reason) = match self {
            Self::Sticking(time) => (time, "friction sticks, and the motion is not followed beyond that"),
            Self::Impulse(time) => (time, "an energy jumps or a constraint has a corner, which takes an impulse"),
            Self::Singularity(time) => (time, "the equations of motion are singular, though the motion may go on"),
            Self::Undetermined(time) => (time, "the laws of impact and of friction do not give one motion"),
            Self::Drift(time) => (time, "the search ended, with the motion still drifting towards where it may fail"),
            Self::Unconfirmed(time) => (time, "it fails in double precision, but no second integration bears that out"),
            Self::Switch(time) => (time, "it seems to fail at the very instant of a switch, on which no step can land"),
        };
        format!("it holds up to t = {}; there {reason}", brief(time))
    }
}

#[derive(Clone, Default)]
pub struct Tally {
    /// At high precision, and in `f64` alone.
    pub settled: usize,
    pub screened: usize,
    pub motions: Vec<MotionId>,
    pub false_alarms: usize,
    pub lack: Option<Lack>,
    pub mismatch: Option<Box<Mismatch>>,
    pub left_open: bool,
    /// It is of one number, whatever the `where` leaves open, and holds.
    pub is_closed: bool,
    pub extent: Extent,
    pub shortfall: Option<Shortfall>,
}

impl Tally {
    pub fn is_decided(&self) -> bool {
        self.mismatch.is_some() || self.left_open || self.is_closed
    }
}

pub struct Examiner<'a> {
    pub ensemble: &'a Ensemble,
    pub tape: &'a CheckTape<'a>,
    pub tallies: Vec<Tally>,
}

impl<'a> Examiner<'a> {
    pub fn new(ensemble: &'a Ensemble, tape: &'a CheckTape<'a>) -> Self {
        Self { ensemble, tape, tallies: vec![Tally::default(); tape.checks.len()] }
    }

    /// The checks that are still undecided and have at least this standing.
    pub fn pending(&self, least: Standing) -> Vec<usize> {
        let pending = |check: &usize| !self.is_decided(*check) && self.tape.checks[*check].standing >= least;
        (0..self.tallies.len()).filter(pending).collect()
    }

    pub fn is_decided(&self, check: usize) -> bool {
        self.tallies[check].is_decided()
    }

    pub fn is_open(&self, check: usize) -> bool {
        self.tape.checks[check].standing == Standing::Open
    }

    pub fn extent(&mut self, check: usize) -> &mut Extent {
        &mut self.tallies[check].extent
    }

    pub fn fall_short(&mut self, check: usize, shortfall: Shortfall) {
        self.tallies[check].shortfall.get_or_insert(shortfall);
    }

    /// Only a failure counts. A search goes to singular states, where a value may well be open or missing.
    pub fn probe(&mut self, point: &PhasePoint, precisions: Precisions, check: usize) -> Outcome {
        if self.is_decided(check) {
            return Outcome::Silent;
        }
        let outcome = self.tape.settle(self.ensemble, point, precisions, &[check]).remove(0);
        if let Outcome::Fails(mismatch) = &outcome {
            self.tallies[check].mismatch = Some(mismatch.clone());
        }
        outcome
    }

    /// For one instant as two integrations give it.
    pub fn compare_in_double(&mut self, check: usize, state: &State<f64>, again: &State<f64>) {
        if !self.is_decided(check) {
            self.tallies[check].mismatch = self.tape.failure_in_double(check, state, again).map(Box::new);
        }
    }

    pub fn settle(&mut self, points: &[PhasePoint], precisions: Precisions, least: Standing) {
        let checks = self.pending(least);
        let points = if checks.is_empty() { &[] } else { points };
        let (ensemble, tape) = (self.ensemble, self.tape);
        let settle = |point: &PhasePoint| tape.settle(ensemble, point, precisions, &checks);
        let costly = ensemble.cost() + tape.cost() >= WORTH_A_THREAD;
        let outcomes = if costly { parallel::map(points, settle) } else { points.iter().map(settle).collect() };
        outcomes.into_iter().for_each(|outcomes| _ = self.record(&checks, outcomes));
    }

    /// Gives the checks that held.
    pub fn settle_checks(&mut self, point: &PhasePoint, precisions: Precisions, checks: &[usize]) -> Vec<usize> {
        if checks.is_empty() {
            return Vec::new();
        }
        self.record(checks, self.tape.settle(self.ensemble, point, precisions, checks))
    }

    pub fn settle_along(&mut self, point: &PhasePoint, precisions: Precisions, checks: &[usize]) {
        for check in self.settle_checks(point, precisions, checks) {
            let motions = &mut self.tallies[check].motions;
            if !motions.contains(&point.motion()) {
                motions.push(point.motion());
            }
        }
    }

    fn record(&mut self, checks: &[usize], outcomes: Vec<Outcome>) -> Vec<usize> {
        let mut held = Vec::new();
        for (&check, outcome) in checks.iter().zip(outcomes) {
            let tally = &mut self.tallies[check];
            match outcome {
                Outcome::Holds => {
                    tally.settled += 1;
                    held.push(check);
                }
                Outcome::Fails(mismatch) => _ = tally.mismatch.get_or_insert(mismatch),
                Outcome::LeftOpen => tally.left_open = true,
                Outcome::NoValue(lack) => tally.lack = Some(lack),
                Outcome::Silent => {}
            }
        }
        held
    }
}
