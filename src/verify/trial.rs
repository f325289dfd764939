//! Chooses the states for one group of checks, and sums up what each check said at them.

use super::bench::{Bench, Mismatch, Outcome};
use super::bounds;
use super::compare::Ladder;
use super::parallel;
use super::plan::{Check, Group, Stake, Subject};
use crate::derivation::{Law, LawKind};
use crate::model::System;
use crate::numeric::{Id, Lack, Mechanism, Miss, MotionId, Scene, Search, Span, Step, Visit};

/// How many states a printed formula is compared at.
pub const STATES: usize = 16;
const STATES_WHEN_PROVED: usize = 4;
/// How many states are drawn in search of those at which a check says something.
const MOST_DRAWS: usize = 400;
/// In `f64`, a difference of this part of the sizes involved is looked into.
const SUSPICIOUS: f64 = 1e-10;
/// How often a difference in `f64` is looked into that then turns out to be rounding.
const FALSE_ALARMS: usize = 2;
/// From this many steps in a tape, one state is work enough for a thread.
const WORTH_A_THREAD: usize = 1500;

/// What one check came to.
#[derive(Clone, Debug)]
pub enum Finding {
    Holds(Support),
    Fails {
        witness: Witness,
        /// Whether it held at another state.
        held: bool,
    },
    LeftOpen,
    NoValue(Lack),
    /// There were states, but it could be settled at none of them.
    Unsettled,
    Unreachable,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    /// `None` where the `where` clause leaves too few states to count.
    pub states: Option<usize>,
    pub motions: usize,
    /// It fails somewhere on the level set of the conservation laws, and so says something of the motion.
    pub needs_motion: bool,
}

#[derive(Clone, Debug)]
pub struct Witness {
    pub state: String,
    pub component: Option<usize>,
    pub values: [String; 2],
}

#[derive(Clone, Default)]
struct Tally {
    /// At high precision, and in `f64` alone.
    settled: usize,
    screened: usize,
    motions: Vec<MotionId>,
    false_alarms: usize,
    lack: Option<Lack>,
    mismatch: Option<Box<Mismatch>>,
    left_open: bool,
}

impl Tally {
    fn is_decided(&self) -> bool {
        self.mismatch.is_some() || self.left_open
    }
}

pub struct Trial<'a> {
    pub scene: &'a Scene,
    pub bench: &'a Bench<'a>,
    tallies: Vec<Tally>,
    /// Why there were no states.
    miss: Option<Miss>,
    /// Whether the scene has as many states as were wanted.
    plentiful: bool,
    /// Whether any motion got away from its start.
    moved: bool,
}

/// The findings of a group's checks, in their order.
pub fn run(system: &System, rank: usize, laws: &[Law], group: &Group) -> Vec<Finding> {
    let mut mechanism = Mechanism::new(system, &group.setting.given);
    mechanism.know_rank(rank);
    let mut equations = mechanism.equations(&group.setting.given);
    equations
        .extend(group.setting.solved.iter().map(|(unknown, value)| (mechanism.lower(unknown), mechanism.lower(value))));
    let scene = Scene::new(&mut mechanism, &equations, group.setting.with_start);
    let bench = Bench::new(&mut mechanism, group.checks.iter().collect());
    let mut trial = Trial::new(&scene, &bench);
    trial.visit_scene();
    let mut findings = trial.findings(&mechanism, group.setting.with_start || scene.span() != Span::Instant);
    let in_the_limit =
        group.setting.solved.is_some() && scene.span() == Span::Meeting && trial.miss != Some(Miss::Wide);
    let undecided = |(check, finding): &(&Check, &mut Finding)| match finding {
        Finding::Holds(_) => check.stake == Stake::Open && matches!(check.subject, Subject::Equal(_)),
        Finding::Unsettled | Finding::Unreachable => in_the_limit,
        _ => false,
    };
    let (checks, undecided): (Vec<_>, Vec<_>) = group.checks.iter().zip(&mut findings).filter(undecided).unzip();
    if scene.span() != Span::Instant && !checks.is_empty() {
        for (finding, tally) in undecided.into_iter().zip(on_level_set(&mut mechanism, equations, laws, checks)) {
            match finding {
                Finding::Holds(support) => support.needs_motion = tally.mismatch.is_some(),
                // The least speed that reaches the top takes for ever to do so, and is a solution all the same.
                _ if tally.settled > 0 && !tally.is_decided() => *finding = Finding::Holds(Support::default()),
                _ => {}
            }
        }
    }
    findings
}

/// Tries the checks wherever the conservation laws have their initial values, reached or not.
fn on_level_set(
    mechanism: &mut Mechanism,
    mut equations: Vec<(Id, Id)>,
    laws: &[Law],
    checks: Vec<&Check>,
) -> Vec<Tally> {
    for law in laws.iter().filter(|law| law.kind != LawKind::Itself) {
        for value in mechanism.lower_all(&law.meaning.components()) {
            equations.push((value, mechanism.at_start(value)));
        }
    }
    let (scene, bench) = (Scene::unjoined(mechanism, &equations), Bench::new(mechanism, checks));
    let mut trial = Trial::new(&scene, &bench);
    trial.settle(&scene.starts(STATES).take(STATES / 2).collect::<Vec<_>>(), Ladder::Usual, Stake::Proved);
    trial.tallies
}

impl<'a> Trial<'a> {
    fn new(scene: &'a Scene, bench: &'a Bench<'a>) -> Self {
        Self {
            scene,
            bench,
            tallies: vec![Tally::default(); bench.checks.len()],
            miss: None,
            plentiful: false,
            moved: false,
        }
    }

    /// The checks that are still undecided and have at least this much at stake.
    fn pending(&self, least: Stake) -> Vec<usize> {
        let pending = |check: &usize| !self.tallies[*check].is_decided() && self.bench.checks[*check].stake >= least;
        (0..self.tallies.len()).filter(pending).collect()
    }

    /// The highest stake of an equality. Bounds have a search of their own.
    fn stake(&self) -> Stake {
        let stake = |check: &&Check| match check.subject {
            Subject::AtLeast(_) | Subject::Near(_) => check.stake.min(Stake::Printed),
            _ => check.stake,
        };
        self.bench.checks.iter().map(stake).max().unwrap_or(Stake::Proved)
    }

    pub fn is_decided(&self, check: usize) -> bool {
        self.tallies[check].is_decided()
    }

    fn visit_scene(&mut self) {
        match self.scene.span() {
            Span::Instant => _ = self.visit_starts(),
            Span::Motion => {
                let starts = self.visit_starts();
                self.visit_motions(&starts);
            }
            Span::Meeting => self.visit_meetings(),
        }
        let is_bound = |check: &usize| matches!(self.bench.checks[*check].subject, Subject::AtLeast(_));
        let bounds: Vec<usize> = self.pending(Stake::Open).into_iter().filter(is_bound).collect();
        if self.miss.is_none() && !bounds.is_empty() {
            bounds::search(self, &bounds);
        }
    }

    /// Gives the states that it used.
    fn visit_starts(&mut self) -> Vec<Visit> {
        let wanted = if self.stake() == Stake::Proved { STATES_WHEN_PROVED } else { STATES };
        let mut starts = self.scene.starts(2 * STATES).take(MOST_DRAWS);
        let mut used: Vec<Visit> = starts.by_ref().take(wanted).collect();
        (self.miss, self.plentiful) = (used.is_empty().then_some(Miss::Wide), used.len() == wanted);
        self.settle(&used, Ladder::Usual, Stake::Proved);
        if self.stake() == Stake::Open {
            self.settle(&used[..used.len().min(2)], Ladder::Deep, Stake::Open);
        }
        loop {
            let short = |check: &usize| {
                let least = if self.bench.checks[*check].stake == Stake::Proved { 1 } else { wanted };
                self.tallies[*check].settled < least && self.tallies[*check].lack != Some(Lack::NoMethod)
            };
            let short: Vec<usize> = self.pending(Stake::Proved).into_iter().filter(short).collect();
            let useful = |visit: &Visit| {
                let margins = self.bench.margins(&visit.state);
                short.iter().any(|check| margins[*check].is_some())
            };
            let Some(visit) = (!short.is_empty()).then(|| starts.find(useful)).flatten() else { return used };
            self.settle_checks(&visit, Ladder::Usual, &short);
            used.push(visit);
        }
    }

    /// Follows some motions a short way at high precision, and a long way in `f64`.
    fn visit_motions(&mut self, starts: &[Visit]) {
        let (motions, steps) = match self.stake() {
            Stake::Proved => (1, 16),
            Stake::Printed => (2, 24),
            Stake::Open => (6, 200),
        };
        let steps = steps.min(4 + steps * 2000 / (self.scene.cost() + self.bench.cost()));
        let mut followed = 0;
        for start in starts {
            let unfollowed = |check: &usize| self.tallies[*check].motions.is_empty();
            let unfollowed: Vec<usize> = self.pending(Stake::Printed).into_iter().filter(unfollowed).collect();
            if (followed >= motions && unfollowed.is_empty()) || self.tallies.iter().all(Tally::is_decided) {
                break;
            }
            let margins = self.bench.margins(&start.state);
            if followed < motions || unfollowed.iter().any(|check| margins[*check].is_some()) {
                self.scene
                    .departures(start)
                    .iter()
                    .for_each(|departure| self.visit_motion(departure, steps, followed == 0));
                followed += 1;
            }
        }
    }

    fn visit_motion(&mut self, departure: &Visit, steps: usize, first: bool) {
        let scene = self.scene;
        for (index, step) in scene.follow(departure).take(steps).enumerate() {
            let Some(end) = scene.visit(departure, &step, 0.9 * step.length) else {
                self.visit_shortly(departure, &step);
                break;
            };
            if index < 3 {
                self.visit_shortly(departure, &step);
            } else if index == 3 && first && self.stake() == Stake::Open {
                self.settle_along(&end, Ladder::Usual, &self.pending(Stake::Open));
            }
            self.screen(&end);
            if self.tallies.iter().all(Tally::is_decided) {
                break;
            }
        }
    }

    /// Early in a step few orders reach full precision.
    fn visit_shortly(&mut self, departure: &Visit, step: &Step<f64>) {
        let Some(visit) = self.scene.visit(departure, step, step.length / 1024.0).filter(|_| !step.creeps) else {
            return;
        };
        self.moved = true;
        let costly = departure.is_nudged();
        let wanting = |check: &usize| {
            let motions = &self.tallies[*check].motions;
            if costly { motions.is_empty() } else { !motions.contains(&visit.motion()) }
        };
        let checks: Vec<usize> = self.pending(Stake::Printed).into_iter().filter(wanting).collect();
        self.settle_along(&visit, if costly { Ladder::Far } else { Ladder::Usual }, &checks);
    }

    fn visit_meetings(&mut self) {
        let (motions, instants) = if self.stake() == Stake::Open { (6, 6) } else { (2, 2) };
        let patience = if self.bench.checks.iter().all(|check| check.dispensable) { 60 } else { 2000 };
        let ladder = if self.stake() == Stake::Open { Ladder::Usual } else { Ladder::Far };
        let visits = self.scene.meetings(Search { motions, instants, patience });
        self.miss = visits.as_ref().err().copied();
        for visit in visits.into_iter().flatten() {
            let wanting = |check: &usize| self.tallies[*check].settled == 0 || self.tallies[*check].motions.is_empty();
            let mut checks: Vec<usize> = self.pending(Stake::Printed).into_iter().filter(wanting).collect();
            let margins = self.bench.margins(&visit.state);
            let unexplained = |check: &usize| margins[*check].is_none() && self.tallies[*check].lack.is_none();
            checks.extend(self.pending(Stake::Proved).into_iter().filter(unexplained));
            self.settle_along(&visit, ladder, &checks);
            self.screen(&visit);
        }
    }

    /// Looks in `f64`, and closely only at what seems wrong.
    fn screen(&mut self, visit: &Visit) {
        let margins = self.bench.margins(&visit.state);
        let mut suspects = Vec::new();
        for check in self.pending(Stake::Proved) {
            let tally = &mut self.tallies[check];
            match margins[check] {
                Some(margin) if margin.relative >= -SUSPICIOUS => tally.screened += 1,
                Some(_) if tally.false_alarms < FALSE_ALARMS => {
                    tally.false_alarms += 1;
                    suspects.push(check);
                }
                _ => {}
            }
        }
        self.settle_checks(visit, Ladder::Far, &suspects);
    }

    fn settle(&mut self, visits: &[Visit], ladder: Ladder, least: Stake) {
        let checks = self.pending(least);
        let visits = if checks.is_empty() { &[] } else { visits };
        let (scene, bench) = (self.scene, self.bench);
        let settle = |visit: &Visit| bench.settle(scene, visit, ladder, &checks);
        let costly = scene.cost() + bench.cost() >= WORTH_A_THREAD;
        let outcomes = if costly { parallel::map(visits, settle) } else { visits.iter().map(settle).collect() };
        outcomes.into_iter().for_each(|outcomes| _ = self.record(&checks, outcomes));
    }

    /// Gives the checks that held.
    pub fn settle_checks(&mut self, visit: &Visit, ladder: Ladder, checks: &[usize]) -> Vec<usize> {
        if checks.is_empty() {
            return Vec::new();
        }
        self.record(checks, self.bench.settle(self.scene, visit, ladder, checks))
    }

    fn settle_along(&mut self, visit: &Visit, ladder: Ladder, checks: &[usize]) {
        for check in self.settle_checks(visit, ladder, checks) {
            let motions = &mut self.tallies[check].motions;
            if !motions.contains(&visit.motion()) {
                motions.push(visit.motion());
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

    fn findings(&self, mechanism: &Mechanism, with_start: bool) -> Vec<Finding> {
        let finding = |(check, tally): (usize, &Tally)| {
            let Check { stake, dispensable, .. } = self.bench.checks[check];
            // A case that friction holds fast, or that starts at a pole of the chart, has its start alone.
            let motionless = self.scene.span() == Span::Instant || (*dispensable && !self.moved);
            let enough = match stake {
                Stake::Proved => tally.settled + tally.screened > 0,
                _ => tally.settled > 0 && (motionless || !tally.motions.is_empty()),
            };
            match &tally.mismatch {
                _ if matches!(self.miss, Some(Miss::Wide | Miss::Narrow)) => Finding::Unreachable,
                _ if tally.left_open => Finding::LeftOpen,
                Some(mismatch) => {
                    let state = mechanism.describe(&mismatch.state, with_start, self.bench.is_timed(check));
                    let witness = Witness { state, component: mismatch.component, values: mismatch.sides.shown() };
                    Finding::Fails { witness, held: tally.settled > 0 }
                }
                None if enough => Finding::Holds(Support {
                    states: self.plentiful.then_some(tally.settled),
                    motions: tally.motions.len(),
                    needs_motion: false,
                }),
                None => tally.lack.filter(|_| tally.settled == 0).map_or(Finding::Unsettled, Finding::NoValue),
            }
        };
        self.tallies.iter().enumerate().map(finding).collect()
    }
}
