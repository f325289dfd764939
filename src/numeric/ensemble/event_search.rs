//! Looks along motions for the instants at which the later equations hold.

use super::event::{Event, Mark};
use super::members::Ensemble;
use super::phase_point::{PhasePoint, Provenance};
use super::shooting::shoot_at_event;
use crate::numeric::graph::State;
use crate::numeric::motion::{Halt, Step};

/// How hard to look.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// How many motions that have such instants are wanted.
    pub motions: usize,
    /// How many instants are wanted of each.
    pub instants: usize,
    /// For how many steps a motion that nothing is free in is followed without coming nearer.
    pub patience: usize,
}

/// Why no state was found that meets the later equations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Wide,
    /// A motion came very near, as one does that takes for ever to arrive.
    Narrow,
    /// A motion was still on its way when the steps ran out.
    TooFar,
    /// A motion met an impulse, or stuck before the given time.
    Interrupted,
}

const MOST_STEPS: usize = 20_000;
const MOST_STARTS: usize = 48;
/// The patience for a motion that is one of many, and for further instants of one that has had some.
const BRIEF_PATIENCE: usize = 16;

/// What one motion came to.
struct Scan {
    points: Vec<PhasePoint>,
    /// How near it came to event the equations after its start, and when.
    nearest: (f64, f64),
    /// Whether it was still on its way when the steps ran out.
    too_far: bool,
    interrupted: bool,
}

/// States that meet the later equations: found on motions drawn at random or, where those
/// miss, by aiming the start at them.
pub fn find_events(ensemble: &Ensemble, search: Search) -> Result<Vec<PhasePoint>, Miss> {
    let mut starts = ensemble.starts(6).take(MOST_STARTS).peekable();
    let (mut points, mut missed, mut motions) = (Vec::new(), Vec::new(), 0);
    // Several equations are met at once by chance, or not at all.
    let chancy = ensemble.event().is_some_and(|event| event.count > 1);
    let (mut only, mut interrupted) = (true, false);
    while let Some(start) = starts.next().filter(|_| motions < search.motions) {
        only &= starts.peek().is_none();
        let patience = if only { search.patience } else { BRIEF_PATIENCE };
        for departure in ensemble.departures(&start) {
            let scan = scan_motion(ensemble, &departure, Search { patience, ..search });
            if scan.too_far && points.is_empty() {
                return Err(Miss::TooFar);
            }
            interrupted |= scan.interrupted;
            motions += usize::from(!scan.points.is_empty());
            if scan.points.is_empty() {
                missed.push((departure, scan.nearest));
            }
            points.extend(scan.points);
        }
        if chancy && motions == 0 && missed.len() >= 8 {
            break;
        }
    }
    missed.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    let miss = if missed.first().is_some_and(|miss| miss.1.0 < 1e-6) { Miss::Narrow } else { Miss::Wide };
    let miss = if interrupted { Miss::Interrupted } else { miss };
    if points.is_empty() && !only {
        points = shoot_at_event(
            ensemble,
            missed.into_iter().map(|(start, nearest)| (start, nearest.1)).collect(),
            search.motions,
        );
    }
    if points.is_empty() { Err(miss) } else { Ok(points) }
}

/// Finds the instants of one motion at which the equations hold, a step at a time.
pub struct EventFinder<'a> {
    ensemble: &'a Ensemble,
    event: &'a Event,
    departure: &'a PhasePoint,
    marks: Vec<Mark>,
    times: Vec<f64>,
    /// The time, if the equations give it.
    pub deadline: Option<f64>,
}

impl<'a> EventFinder<'a> {
    pub fn new(ensemble: &'a Ensemble, departure: &'a PhasePoint) -> Option<Self> {
        let event = ensemble.event()?;
        let deadline = event.deadline(&departure.state);
        Some(Self { ensemble, event, departure, marks: Vec::new(), times: Vec::new(), deadline })
    }

    pub fn at_start(&mut self) -> Option<PhasePoint> {
        let start = PhasePoint { nudge: None, ..self.departure.clone() };
        let state = self.event.pinned(start.start.state.clone().measured())?;
        self.times.push(0.0);
        Some(start.later(state, Provenance::Outright))
    }

    pub fn within(&mut self, step: &Step<f64>) -> Vec<PhasePoint> {
        let mut points = Vec::new();
        for (offset, output) in self.event.candidates(step, &mut self.marks) {
            let time = step.elapsed + offset;
            let margin = (1e-5 * step.length.min(time)).max(1e-9 * time);
            let admits = |state: &State<f64>| self.ensemble.evolution.as_ref().is_some_and(|it| it.admits(state));
            let state = self.event.pinned(step.at(&offset)).filter(admits);
            if let Some(state) = state.filter(|_| self.times.iter().rev().take(8).all(|it| (time - it).abs() > margin))
            {
                points.push(self.departure.later(state, Provenance::Crossing(output, time - margin, time + margin)));
                self.times.push(time);
            }
        }
        points
    }
}

fn scan_motion(ensemble: &Ensemble, departure: &PhasePoint, search: Search) -> Scan {
    let mut scan = Scan { points: Vec::new(), nearest: (f64::INFINITY, 0.0), too_far: false, interrupted: false };
    let steps = ensemble.evolution.as_ref().and_then(|evolution| ensemble.follow_in(&evolution.flow, departure));
    let (Some(mut steps), Some(mut finder)) = (steps, EventFinder::new(ensemble, departure)) else { return scan };
    scan.points.extend(finder.at_start());
    let mut idle = 0;
    for (count, step) in steps.by_ref().enumerate() {
        let found = finder.within(&step);
        // The many short steps through a narrow feature do not try the patience.
        idle =
            if found.is_empty() { idle + usize::from(100.0 * step.length * count as f64 >= step.elapsed) } else { 0 };
        scan.points.extend(found);
        for mark in finder.marks.iter().skip(1) {
            let distance = finder.event.distance(mark);
            if distance < 0.999 * scan.nearest.0 {
                (scan.nearest, idle) = ((distance, step.elapsed + mark.offset), 0);
            }
        }
        let patience = if scan.points.is_empty() { search.patience } else { BRIEF_PATIENCE * search.instants };
        let over = finder.deadline.map_or(idle > patience, |deadline| step.elapsed + step.length >= deadline);
        scan.too_far = count >= MOST_STEPS && !over && scan.points.is_empty();
        if over || count >= MOST_STEPS || scan.points.len() >= search.instants {
            break;
        }
    }
    scan.interrupted = matches!(steps.halt, Some(Halt::Jump | Halt::Undetermined(_)))
        || (steps.halt == Some(Halt::Stuck) && finder.deadline.is_some());
    scan
}
