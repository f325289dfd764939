//! Looks for the state at which a bound comes nearest to failing.

use super::compare::Ladder;
use super::trial::Trial;
use crate::numeric::{PARTS, Seed, Span, Step, Visit};

/// A margin in `f64` below this is more than the error of an integration.
const BEYOND_ROUNDING: f64 = -1e-12;
const GOLDEN_SECTIONS: usize = 32;

/// How much work a search takes on, in a small system.
struct Effort {
    starts: usize,
    /// For each motion: steps, or instants at which the `where` is met.
    length: usize,
    /// How many starts near the worst one are tried.
    climbs: usize,
}

/// The least margin found, and where. Once the bound seems broken it is the earliest such
/// instant, which is the surest to be found again at high precision.
#[derive(Clone)]
struct Worst {
    margin: f64,
    visit: Visit,
}

fn keep_worse(worst: &mut Option<Worst>, margin: Option<f64>, visit: &Visit) -> bool {
    let beaten = |margin: &f64| worst.as_ref().is_none_or(|old| old.margin >= BEYOND_ROUNDING && *margin < old.margin);
    margin.filter(beaten).map(|margin| *worst = Some(Worst { margin, visit: visit.clone() })).is_some()
}

pub fn search(trial: &mut Trial, bounds: &[usize]) {
    let scene = trial.scene;
    let share = |count: usize| count.min(2 + count * 1000 / (scene.cost() + trial.bench.cost()));
    let only = scene.starts(1).nth(1).is_none();
    let (starts, length, climbs) = match scene.span() {
        Span::Instant => (256, 0, 400),
        Span::Motion if only => (1, 240, 0),
        Span::Motion => (24, 48, 32),
        Span::Meeting => (24, 8, 32),
    };
    let effort = Effort { starts: share(starts), length: share(length).max(length / 4), climbs: share(climbs) };
    let mut worst = vec![None; bounds.len()];
    for start in scene.starts(effort.starts.div_ceil(8)).take(effort.starts) {
        explore(trial, &start, &effort, bounds, &mut worst);
    }
    for (&check, mut worst) in bounds.iter().zip(worst) {
        if !only {
            climb(trial, check, &effort, &mut worst);
        }
        let worth_a_look = |worst: &Worst| worst.margin < BEYOND_ROUNDING || scene.span() == Span::Instant;
        if let Some(worst) = worst.filter(worth_a_look) {
            let ladder = if scene.span() == Span::Instant { Ladder::Usual } else { Ladder::Far };
            trial.settle_checks(&worst.visit, ladder, &[check]);
        }
    }
}

/// Tries starts at random about the worst so far, further off after a success and nearer after a failure.
fn climb(trial: &Trial, check: usize, effort: &Effort, worst: &mut Option<Worst>) {
    let mut size: f64 = 0.5;
    for round in 0..effort.climbs {
        let Some(old) = worst.clone().filter(|old| old.margin >= BEYOND_ROUNDING) else { return };
        if let Some(start) = trial.scene.jiggled(&old.visit, Seed::default().at(check).at(round), size) {
            explore(trial, &start, effort, &[check], std::slice::from_mut(worst));
        }
        let gained = worst.as_ref().is_some_and(|new| new.margin < old.margin);
        size = if gained { (size * 1.5).min(0.9) } else { size * 0.9 };
    }
}

fn explore(trial: &Trial, start: &Visit, effort: &Effort, bounds: &[usize], worst: &mut [Option<Worst>]) {
    let scene = trial.scene;
    let mut look = |visit: &Visit| {
        let margins = trial.bench.margins(&visit.state);
        bounds.iter().zip(&mut *worst).for_each(|(check, worst)| _ = keep_worse(worst, margins[*check], visit));
    };
    match scene.span() {
        Span::Instant => look(start),
        Span::Meeting => {
            scene
                .departures(start)
                .iter()
                .flat_map(|from| scene.meetings_from(from, effort.length))
                .for_each(|at| look(&at));
        }
        Span::Motion => {
            for departure in scene.departures(start) {
                Path { trial, steps: scene.follow(&departure).take(effort.length).collect(), departure: &departure }
                    .explore(bounds, worst);
            }
        }
    }
}

/// A motion, with a place on it given as a number of steps.
struct Path<'a> {
    trial: &'a Trial<'a>,
    departure: &'a Visit,
    steps: Vec<Step<f64>>,
}

impl Path<'_> {
    fn at(&self, place: f64) -> Option<(Visit, Vec<Option<f64>>)> {
        let step = self.steps.get(place as usize)?;
        let visit = self.trial.scene.visit(self.departure, step, place.fract() * step.length)?;
        let margins = self.trial.bench.margins(&visit.state);
        Some((visit, margins))
    }

    fn explore(&self, bounds: &[usize], worst: &mut [Option<Worst>]) {
        let place = |mark: usize| mark as f64 / PARTS as f64;
        let marks: Vec<_> = (0..self.steps.len() * PARTS).map_while(|mark| self.at(place(mark))).collect();
        for (&check, worst) in bounds.iter().zip(worst).filter(|(check, _)| !self.trial.is_decided(**check)) {
            let margin = |mark: usize| marks[mark].1[check].unwrap_or(f64::INFINITY);
            // A parabola through three marks dips below the middle one by less than their spread.
            let floor = |mark: usize| 2.0 * margin(mark) - margin(mark.saturating_sub(1)).max(margin(mark + 1));
            let mut dips = 0;
            for (mark, (visit, margins)) in marks.iter().enumerate() {
                keep_worse(worst, margins[check], visit);
                let dip =
                    mark + 1 < marks.len() && margin(mark) <= margin(mark.saturating_sub(1)).min(margin(mark + 1));
                let least = worst.as_ref().map_or(f64::INFINITY, |worst| worst.margin);
                if dip && floor(mark) < least.min(margin(mark) - 1e-13) && (dips < 8 || floor(mark) < 0.0 && dips < 16)
                {
                    dips += 1;
                    self.descend(check, place(mark.saturating_sub(1)), place(mark + 1), worst);
                }
            }
        }
    }

    /// A golden-section search for the least margin between two places.
    fn descend(&self, check: usize, mut low: f64, mut high: f64, worst: &mut Option<Worst>) {
        const RATIO: f64 = 0.381_966_011_250_105;
        let mut margin = |place: f64| {
            let Some((visit, margins)) = self.at(place) else { return f64::INFINITY };
            keep_worse(worst, margins[check], &visit);
            margins[check].unwrap_or(f64::INFINITY)
        };
        let mut best = low + RATIO * (high - low);
        let mut least = margin(best);
        for _ in 0..GOLDEN_SECTIONS {
            let probe =
                if high - best > best - low { best + RATIO * (high - best) } else { best - RATIO * (best - low) };
            let value = margin(probe);
            let (kept, dropped) = if value < least { (probe, best) } else { (best, probe) };
            *(if dropped < kept { &mut low } else { &mut high }) = dropped;
            (best, least) = (kept, least.min(value));
        }
    }
}
