//! Chooses the states at which every check of a group is made.

use super::compare::Precisions;
use super::examiner::{Examiner, Tally};
use super::plan::{Check, Standing, Subject};
use crate::numeric::{EnsembleKind, Lack, Miss, PhasePoint, Search, State, Step, find_events, repeat};

/// How many states a printed formula is compared at.
pub const STATES: usize = 16;
const STATES_WHEN_PROVED: usize = 4;
/// How many states are drawn in search of those at which a check says something.
const MOST_DRAWS: usize = 400;
/// In `f64`, a difference of this part of the sizes involved is looked into.
const SUSPICIOUS: f64 = 1e-10;
/// How often a difference in `f64` is looked into that then turns out to be rounding.
const FALSE_ALARMS: usize = 2;

/// From this many steps in a state, a claim about a mere number is spared the search and the long integrations.
const COSTLY: usize = 300;

/// What the states turned out to be.
#[derive(Default)]
pub struct Sampled {
    /// Why there were none.
    pub miss: Option<Miss>,
    /// Whether there are as many as were wanted.
    pub plentiful: bool,
    /// Whether any motion got away from its start.
    pub moved: bool,
    /// The time of the last event.
    pub latest: f64,
}

struct Sampling<'a, 'b> {
    examiner: &'a mut Examiner<'b>,
    sampled: Sampled,
}

pub fn sample(examiner: &mut Examiner) -> Sampled {
    let mut sampling = Sampling { examiner, sampled: Sampled::default() };
    match sampling.examiner.ensemble.kind() {
        EnsembleKind::States => _ = sampling.sample_starts(),
        EnsembleKind::Motions => {
            let starts = sampling.sample_starts();
            sampling.sample_motions(&starts);
        }
        EnsembleKind::Events => sampling.sample_events(),
    }
    sampling.sampled
}

impl Sampling<'_, '_> {
    /// The highest standing of an equality. Bounds have a search of their own.
    fn standing(&self) -> Standing {
        let standing = |check: &&Check| match check.subject {
            Subject::AtLeast(_) | Subject::Near(_) => check.standing.min(Standing::Printed),
            _ => check.standing,
        };
        self.examiner.tape.checks.iter().map(standing).max().unwrap_or(Standing::Proved)
    }

    /// The claims with `≈` that are costly to settle, where nothing narrow could set in at some other state.
    fn costly_numbers(&self) -> Vec<usize> {
        let Examiner { ensemble, tape, .. } = *self.examiner;
        let mut all = self.examiner.pending(Standing::Proved);
        all.retain(|check| matches!(tape.checks[*check].subject, Subject::Near(_)));
        let is_costly = || ensemble.cost() + tape.cost() >= COSTLY && ensemble.is_smooth() && !tape.has_peak();
        if !all.is_empty() && is_costly() { all } else { Vec::new() }
    }

    /// Gives the states that it used.
    fn sample_starts(&mut self) -> Vec<PhasePoint> {
        let wanted = if self.standing() == Standing::Proved { STATES_WHEN_PROVED } else { STATES };
        let mut starts = self.examiner.ensemble.starts(2 * STATES).take(MOST_DRAWS);
        let mut used: Vec<PhasePoint> = starts.by_ref().take(wanted).collect();
        (self.sampled.miss, self.sampled.plentiful) = (used.is_empty().then_some(Miss::Wide), used.len() == wanted);
        if self.examiner.ensemble.kind() == EnsembleKind::States && used.len() == STATES {
            let (mut numbers, states) = (self.costly_numbers(), Vec::from_iter(used.iter().map(|own| &own.state)));
            numbers.retain(|check| self.examiner.tape.is_safely_near(*check, &states));
            for check in self.examiner.settle_checks(&used[0], Precisions::Usual, &numbers) {
                let tally = &mut self.examiner.tallies[check];
                (tally.is_closed, tally.settled) = (true, STATES);
            }
        }
        self.examiner.settle(&used, Precisions::Usual, Standing::Proved);
        if self.standing() == Standing::Open {
            self.examiner.settle(&used[..used.len().min(2)], Precisions::Deep, Standing::Open);
        }
        loop {
            let short = |check: &usize| {
                let least = if self.examiner.tape.checks[*check].standing == Standing::Proved { 1 } else { wanted };
                self.examiner.tallies[*check].settled < least
                    && self.examiner.tallies[*check].lack != Some(Lack::NoMethod)
            };
            let short: Vec<usize> = self.examiner.pending(Standing::Proved).into_iter().filter(short).collect();
            let useful = |point: &PhasePoint| {
                let margins = self.examiner.tape.margins(&point.state);
                short.iter().any(|check| margins[*check].is_some())
            };
            let Some(point) = (!short.is_empty()).then(|| starts.find(useful)).flatten() else { return used };
            self.examiner.settle_checks(&point, Precisions::Usual, &short);
            used.push(point);
        }
    }

    /// Follows some motions a short way at high precision, and further in `f64`.
    fn sample_motions(&mut self, starts: &[PhasePoint]) {
        let (motions, steps) = match self.standing() {
            Standing::Proved => (1, 16),
            Standing::Printed => (2, 24),
            Standing::Open => (6, 24),
        };
        let steps = steps.min(4 + steps * 2000 / (self.examiner.ensemble.cost() + self.examiner.tape.cost()));
        let mut followed = 0;
        for start in starts {
            let unfollowed = |check: &usize| self.examiner.tallies[*check].motions.is_empty();
            let unfollowed: Vec<usize> =
                self.examiner.pending(Standing::Printed).into_iter().filter(unfollowed).collect();
            if (followed >= motions && unfollowed.is_empty()) || self.examiner.tallies.iter().all(Tally::is_decided) {
                break;
            }
            let margins = self.examiner.tape.margins(&start.state);
            if followed < motions || unfollowed.iter().any(|check| margins[*check].is_some()) {
                self.examiner
                    .ensemble
                    .departures(start)
                    .iter()
                    .for_each(|departure| self.sample_motion(departure, steps, followed == 0));
                followed += 1;
            }
        }
    }

    fn sample_motion(&mut self, departure: &PhasePoint, steps: usize, first: bool) {
        let ensemble = self.examiner.ensemble;
        for (index, step) in
            ensemble.follow(departure).take(steps + 4).filter(|step| !step.creeps).take(steps).enumerate()
        {
            let Some(end) = ensemble.point_in(departure, &step, 0.9 * step.length) else {
                self.sample_early(departure, &step);
                break;
            };
            if index < 3 {
                self.sample_early(departure, &step);
            } else if index == 3 && first && self.standing() == Standing::Open {
                self.examiner.settle_along(&end, Precisions::Usual, &self.examiner.pending(Standing::Open));
            }
            self.screen(&end);
            if self.examiner.tallies.iter().all(Tally::is_decided) {
                break;
            }
        }
    }

    /// Early in a step few orders reach full precision.
    fn sample_early(&mut self, departure: &PhasePoint, step: &Step<f64>) {
        let Some(point) = self.examiner.ensemble.point_in(departure, step, step.length / 1024.0) else {
            return;
        };
        self.sampled.moved = true;
        let costly = departure.is_nudged();
        let wanting = |check: &usize| {
            let motions = &self.examiner.tallies[*check].motions;
            if costly { motions.is_empty() } else { !motions.contains(&point.motion()) }
        };
        let checks: Vec<usize> = self.examiner.pending(Standing::Printed).into_iter().filter(wanting).collect();
        self.examiner.settle_along(&point, if costly { Precisions::Far } else { Precisions::Usual }, &checks);
    }

    fn sample_events(&mut self) {
        let (motions, instants) = if self.standing() == Standing::Open { (6, 6) } else { (2, 2) };
        let patience = if self.examiner.tape.checks.iter().all(|check| check.dispensable) { 60 } else { 2000 };
        let precisions = if self.standing() == Standing::Open { Precisions::Usual } else { Precisions::Far };
        let points = find_events(self.examiner.ensemble, Search { motions, instants, patience });
        self.sampled.miss = points.as_ref().err().copied();
        if let Ok(points) = &points {
            self.settle_in_double(points);
        }
        for point in points.into_iter().flatten() {
            self.sampled.latest = self.sampled.latest.max(point.state.time);
            let wanting = |check: &usize| {
                self.examiner.tallies[*check].settled == 0 || self.examiner.tallies[*check].motions.is_empty()
            };
            let mut checks: Vec<usize> = self.examiner.pending(Standing::Printed).into_iter().filter(wanting).collect();
            let margins = self.examiner.tape.margins(&point.state);
            let unexplained = |check: &usize| margins[*check].is_none() && self.examiner.tallies[*check].lack.is_none();
            checks.extend(self.examiner.pending(Standing::Proved).into_iter().filter(unexplained));
            self.examiner.settle_along(&point, precisions, &checks);
            self.screen(&point);
        }
    }

    /// A second integration shows the error of the first: one that has gone elsewhere, or else one with other steps.
    fn settle_in_double(&mut self, points: &[PhasePoint]) {
        let (ensemble, first) = (self.examiner.ensemble, &points[0]);
        let others = || points.iter().filter(|own| own.motion() != first.motion());
        let mut states: Vec<&State<f64>> = points.iter().map(|own| &own.state).collect();
        if others().any(|own| own.state.speeds != first.state.speeds) {
            self.close_along(points, &states);
        }
        let checks = self.costly_numbers();
        let Some(again) = (!checks.is_empty()).then(|| repeat(ensemble, first)).flatten() else { return };
        checks.into_iter().for_each(|check| self.examiner.compare_in_double(check, &first.state, &again));
        states.push(&again);
        if others().next().is_some() || ensemble.starts(2).nth(1).is_none() {
            self.close_along(points, &states);
        }
    }

    fn close_along(&mut self, points: &[PhasePoint], states: &[&State<f64>]) {
        for check in self.costly_numbers() {
            if self.examiner.tape.is_safely_near(check, states) {
                let tally = &mut self.examiner.tallies[check];
                (tally.is_closed, tally.settled, tally.motions) = (true, points.len(), vec![points[0].motion()]);
                points.iter().for_each(|own| tally.extent.add_motion(own.state.time));
            }
        }
    }

    /// Looks in `f64`, and closely only at what seems wrong.
    fn screen(&mut self, point: &PhasePoint) {
        let margins = self.examiner.tape.margins(&point.state);
        let mut suspects = Vec::new();
        for check in self.examiner.pending(Standing::Proved) {
            let tally = &mut self.examiner.tallies[check];
            match margins[check] {
                Some(margin) if margin.relative >= -SUSPICIOUS => tally.screened += 1,
                Some(_) if tally.false_alarms < FALSE_ALARMS => {
                    tally.false_alarms += 1;
                    suspects.push(check);
                }
                _ => {}
            }
        }
        self.examiner.settle_checks(point, Precisions::Far, &suspects);
    }
}
