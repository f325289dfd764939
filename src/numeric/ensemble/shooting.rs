//! Adjusts whatever is free at the start until the motion meets the later equations.

use std::cell::Cell;
use std::sync::Arc;

use rug::Float;

use super::members::Ensemble;
use super::phase_point::{PhasePoint, Provenance, Sensitivity};
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::graph::{State, Variable};
use crate::numeric::states::{Damping, Linear, Point};

/// A motion up to the time at which it is meant to arrive.
struct Shot {
    start: PhasePoint,
    elapsed: f64,
    end: State<f64>,
    misses: Vec<f64>,
}

const MOST_TRIES: usize = 8;
const MOST_CORRECTIONS: usize = 40;
/// For all the shots at one set of equations together.
const MOST_STEPS: usize = 12_000;
const DIFFERENCE: f64 = 1e-7;

struct Shooting<'a> {
    ensemble: &'a Ensemble,
    steps_left: Cell<usize>,
}

/// Tries starts that meet the equations at once, then these near misses with their times.
pub(super) fn shoot_at_event(ensemble: &Ensemble, missed: Vec<(PhasePoint, f64)>, wanted: usize) -> Vec<PhasePoint> {
    let Some(event) = ensemble.event() else { return Vec::new() };
    let from_the_end = |index| {
        let point = (0..12).find_map(|attempt| event.untimed.attempt(index, attempt, 0).ok())?;
        let elapsed = event.deadline(&point.state).unwrap_or(0.125);
        Some((ensemble.at(ensemble.locus.near(&point, point.state.clone())?), elapsed))
    };
    let tries = (0..MOST_TRIES).map_while(from_the_end).chain(missed.into_iter().take(MOST_TRIES));
    let shooting = Shooting { ensemble, steps_left: Cell::new(MOST_STEPS) };
    let hits: Vec<PhasePoint> =
        tries.filter_map(|(start, elapsed)| shooting.aim(start, elapsed)).take(wanted).collect();
    let at_once =
        |index| Some(PhasePoint { provenance: Provenance::AtOnce, ..ensemble.at(event.at_once.sample(index, 0)?) });
    if hits.is_empty() { (0..wanted).map_while(at_once).collect() } else { hits }
}

/// The same shot at a higher precision, corrected with the slopes that were found in `f64`.
/// A little damping keeps their errors from being magnified where the equations are dependent.
pub(super) fn shoot_again(
    ensemble: &Ensemble,
    point: &PhasePoint,
    mut elapsed: Float,
    aim: &Sensitivity,
) -> Option<State<Float>> {
    let (event, precision) = (ensemble.event()?, elapsed.precision());
    let factored = aim.slopes.factored(1e-8, Precision::DOUBLE)?;
    let mut start: State<Float> = ensemble.locus.refined(&point.start, precision)?;
    let mut before = f64::INFINITY;
    loop {
        let end = ensemble.after(start.clone(), point, &elapsed)?.into_state();
        let misses: Vec<f64> = event.residuals(&end).iter().map(Real::rounded).collect();
        let distance = aim.slopes.distance(&misses);
        if distance <= precision.tolerance() || !(0.0..before / 4.0).contains(&distance) {
            return Some(end);
        }
        before = distance;
        let changes = factored.step(&misses);
        aim.variables.iter().zip(&changes).for_each(|(variable, change)| start[*variable] += change);
        elapsed += changes[aim.variables.len()];
        ensemble.locus.refined_near(&point.start, &mut start)?;
    }
}

impl Shooting<'_> {
    fn shoot(&self, start: PhasePoint, elapsed: f64) -> Option<Shot> {
        let departure = match start.nudge {
            Some(_) => self.ensemble.departures(&start).into_iter().find(|other| other.nudge == start.nudge)?,
            None => start,
        };
        let mut steps = self
            .ensemble
            .follow(&departure)
            .take(self.steps_left.get())
            .inspect(|_| self.steps_left.update(|left| left - 1));
        let last = steps.find(|step| step.elapsed + step.length >= elapsed).filter(|_| elapsed >= 0.0)?;
        drop(steps);
        let end = self.ensemble.point_in(&departure, &last, elapsed - last.elapsed)?.state;
        Some(Shot { misses: self.ensemble.event()?.residuals(&end), start: departure, elapsed, end })
    }

    fn corrected(&self, shot: &Shot, variables: &[Variable], changes: &[f64]) -> Option<Shot> {
        let point: &Point = &shot.start.start;
        let mut state = point.state.clone();
        variables.iter().zip(changes).for_each(|(variable, change)| state[*variable] += change);
        let start = PhasePoint { nudge: shot.start.nudge, ..self.ensemble.at(self.ensemble.locus.near(point, state)?) };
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

    fn aim(&self, start: PhasePoint, elapsed: f64) -> Option<PhasePoint> {
        let variables: Vec<Variable> = self.ensemble.locus.free_variables().collect();
        let mut shot = self.shoot(start, elapsed)?;
        let mut damping = Damping::default();
        for _ in 0..MOST_CORRECTIONS {
            let slopes = self.slopes(&shot, &variables);
            if let Some(state) = self.ensemble.event()?.pinned(shot.end.clone()) {
                return Some(
                    shot.start
                        .later(state, Provenance::Shot(shot.elapsed, Arc::new(Sensitivity { variables, slopes }))),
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
