//! Adjusts whatever is free at the start until the motion meets the later equations.

use std::cell::Cell;
use std::sync::Arc;

use rug::Float;

use super::locus::Point;
use super::newton::{Damping, Linear};
use super::real::{Precision, Real};
use super::scene::{Arrival, Scene, Visit};
use super::state::{State, Variable};

/// How the misses change with the free values at the start and, last, with the time.
#[derive(Debug)]
pub(super) struct Aim {
    variables: Vec<Variable>,
    slopes: Linear<f64>,
}

/// A motion up to the time at which it is meant to arrive.
struct Shot {
    start: Visit,
    elapsed: f64,
    end: State<f64>,
    misses: Vec<f64>,
}

const MOST_TRIES: usize = 8;
const MOST_CORRECTIONS: usize = 40;
/// For all the shots at one set of equations together.
const MOST_STEPS: usize = 12_000;
const DIFFERENCE: f64 = 1e-7;

struct Marksman<'a> {
    scene: &'a Scene,
    steps_left: Cell<usize>,
}

impl Scene {
    /// Tries starts that meet the equations at once, then these near misses with their times.
    pub(super) fn aimed(&self, missed: Vec<(Visit, f64)>, wanted: usize) -> Vec<Visit> {
        let Some(meeting) = self.meeting() else { return Vec::new() };
        let from_the_end = |index| {
            let point = (0..12).find_map(|attempt| meeting.untimed.attempt(index, attempt, 0).ok())?;
            let elapsed = meeting.deadline(&point.state).unwrap_or(0.125);
            Some((Visit::at(self.locus.near(&point, point.state.clone())?), elapsed))
        };
        let tries = (0..MOST_TRIES).map_while(from_the_end).chain(missed.into_iter().take(MOST_TRIES));
        let marksman = Marksman { scene: self, steps_left: Cell::new(MOST_STEPS) };
        let hits: Vec<Visit> = tries.filter_map(|(start, elapsed)| marksman.aim(start, elapsed)).take(wanted).collect();
        let at_once = |index| Some(Visit { arrival: Arrival::AtOnce, ..Visit::at(meeting.at_once.sample(index, 0)?) });
        if hits.is_empty() { (0..wanted).map_while(at_once).collect() } else { hits }
    }

    /// The same shot at a higher precision, corrected with the slopes that were found in `f64`.
    /// A little damping keeps their errors from being magnified where the equations are dependent.
    pub(super) fn aim_again(&self, visit: &Visit, mut elapsed: Float, aim: &Aim) -> Option<State<Float>> {
        let (meeting, precision) = (self.meeting()?, elapsed.precision());
        let factored = aim.slopes.factored(1e-8, Precision::DOUBLE)?;
        let mut start: State<Float> = self.locus.refined(&visit.start, precision)?;
        let mut before = f64::INFINITY;
        loop {
            let end = self.after(start.clone(), visit, &elapsed)?.state;
            let misses: Vec<f64> = meeting.residuals(&end).iter().map(Real::rounded).collect();
            let distance = aim.slopes.distance(&misses);
            if distance <= precision.tolerance() || !(0.0..before / 4.0).contains(&distance) {
                return Some(end);
            }
            before = distance;
            let changes = factored.step(&misses);
            aim.variables.iter().zip(&changes).for_each(|(variable, change)| start[*variable] += change);
            elapsed += changes[aim.variables.len()];
            self.locus.refined_near(&visit.start, &mut start)?;
        }
    }
}

impl Marksman<'_> {
    fn shoot(&self, start: Visit, elapsed: f64) -> Option<Shot> {
        let departure = match start.nudge {
            Some(_) => self.scene.departures(&start).into_iter().find(|other| other.nudge == start.nudge)?,
            None => start,
        };
        let mut steps = self
            .scene
            .follow(&departure)
            .take(self.steps_left.get())
            .inspect(|_| self.steps_left.update(|left| left - 1));
        let last = steps.find(|step| step.elapsed + step.length >= elapsed).filter(|_| elapsed >= 0.0)?;
        drop(steps);
        let end = self.scene.visit(&departure, &last, elapsed - last.elapsed)?.state;
        Some(Shot { misses: self.scene.meeting()?.residuals(&end), start: departure, elapsed, end })
    }

    fn corrected(&self, shot: &Shot, variables: &[Variable], changes: &[f64]) -> Option<Shot> {
        let point: &Point = &shot.start.start;
        let mut state = point.state.clone();
        variables.iter().zip(changes).for_each(|(variable, change)| state[*variable] += change);
        let start = Visit { nudge: shot.start.nudge, ..Visit::at(self.scene.locus.near(point, state)?) };
        self.shoot(start, shot.elapsed + changes[variables.len()])
    }

    fn slopes(&self, shot: &Shot, variables: &[Variable]) -> Linear<f64> {
        let mut entries = Vec::new();
        for column in 0..=variables.len() {
            let mut changes = vec![0.0; variables.len() + 1];
            changes[column] = DIFFERENCE;
            let Some(other) = self.corrected(shot, variables, &changes) else { continue };
            let slopes = other.misses.iter().zip(&shot.misses).map(|(new, old)| (new - old) / DIFFERENCE);
            entries.extend(slopes.enumerate().filter(|(_, slope)| slope.abs() > 1e-6).map(|(row, s)| (row, column, s)));
        }
        Linear::new(shot.misses.len(), variables.len() + 1, entries)
    }

    fn aim(&self, start: Visit, elapsed: f64) -> Option<Visit> {
        let variables: Vec<Variable> = self.scene.locus.free_variables().collect();
        let mut shot = self.shoot(start, elapsed)?;
        let mut damping = Damping::default();
        for _ in 0..MOST_CORRECTIONS {
            let slopes = self.slopes(&shot, &variables);
            if let Some(state) = self.scene.meeting()?.pinned(shot.end.clone()) {
                return Some(
                    shot.start.later(state, Arrival::Aimed(shot.elapsed, Arc::new(Aim { variables, slopes }))),
                );
            }
            shot = damping.search(slopes.distance(&shot.misses), |damping| {
                let changes = slopes.factored(damping, Precision::DOUBLE)?.step(&shot.misses);
                self.corrected(&shot, &variables, &changes).map(|next| (slopes.distance(&next.misses), next))
            })?;
        }
        None
    }
}
