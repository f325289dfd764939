//! Looks for the state at which a bound comes nearest to failing.

use super::bench::Margin;
use super::compare::Ladder;
use super::trial::Trial;
use crate::numeric::{PARTS, Span, Step, Variable, Visit};

/// A relative margin in `f64` below this is more than the error of an integration.
const BEYOND_ROUNDING: f64 = -1e-12;
const GOLDEN_SECTIONS: usize = 24;
/// How many of a motion's dips are searched for their lowest point.
const MOST_DIPS: usize = 8;

/// How much work a search takes on.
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
    check: usize,
    /// The gap itself leads best to the worst state of one system, and the relative one to the worst system.
    measure: fn(Margin) -> f64,
    found: Option<(Margin, Visit)>,
}

impl Worst {
    fn least(&self) -> f64 {
        self.found.as_ref().map_or(f64::INFINITY, |found| (self.measure)(found.0))
    }

    fn seems_broken(&self) -> bool {
        self.found.as_ref().is_some_and(|found| found.0.relative < BEYOND_ROUNDING)
    }

    fn measured(&self, margins: &[Option<Margin>]) -> f64 {
        margins[self.check].map_or(f64::INFINITY, self.measure)
    }

    fn offer(&mut self, margins: &[Option<Margin>], visit: &Visit) {
        if self.measured(margins) < self.least() && !self.seems_broken() {
            self.found = margins[self.check].map(|margin| (margin, visit.clone()));
        }
    }
}

pub fn search(trial: &mut Trial, bounds: &[usize]) {
    let scene = trial.scene;
    let share = |count: usize| count.min(2 + count * 400 / (scene.cost() + trial.bench.cost()));
    let only = scene.starts(1).nth(1).is_none();
    let (starts, length, climbs) = match scene.span() {
        Span::Instant => (256, 0, 600),
        Span::Motion if only => (1, 200, 0),
        Span::Motion => (24, 48, 60),
        Span::Meeting => (24, 4, 60),
    };
    let effort = Effort { starts: share(starts), length: share(length).max(length / 4), climbs: share(climbs) };
    let searches = |measure| bounds.iter().map(move |&check| Worst { check, measure, found: None });
    let mut worst: Vec<Worst> = searches(|margin| margin.relative).collect();
    let mut of_usual_size = Vec::new();
    let per_octave = effort.starts.div_ceil(8).max(4);
    for (index, start) in scene.starts(per_octave).take(effort.starts).enumerate() {
        explore(trial, &start, &effort, &mut worst);
        if index < per_octave {
            of_usual_size.clone_from(&worst);
        }
    }
    if !only {
        let all: Vec<Variable> = scene.free_variables().collect();
        let state: Vec<Variable> = all.iter().copied().filter(|it| !matches!(it, Variable::Constant(_))).collect();
        worst.iter_mut().for_each(|worst| climb(trial, &effort, &all, worst));
        for mut usual in of_usual_size.into_iter().map(|usual| Worst { measure: |margin| margin.gap, ..usual }) {
            climb(trial, &effort, &state, &mut usual);
            worst.push(usual);
        }
    }
    let (ladder, cheap) = if scene.span() == Span::Instant { (Ladder::Usual, true) } else { (Ladder::Far, false) };
    for worst in worst.into_iter().filter(|worst| cheap || worst.seems_broken()) {
        if let Some((_, visit)) = worst.found.filter(|_| !trial.is_decided(worst.check)) {
            trial.settle_checks(&visit, ladder, &[worst.check]);
        }
    }
}

/// Shifts each variable in turn: further after a gain, and back and less far after a loss.
fn climb(trial: &Trial, effort: &Effort, variables: &[Variable], worst: &mut Worst) {
    let mut changes = vec![0.25f64; variables.len()];
    for place in (0..variables.len()).cycle().take(effort.climbs) {
        let (Some((_, visit)), before, false) = (&worst.found, worst.least(), worst.seems_broken()) else { return };
        if let Some(start) = trial.scene.shifted(visit, variables[place], changes[place]) {
            explore(trial, &start, effort, std::slice::from_mut(worst));
        }
        changes[place] = (changes[place] * if worst.least() < before { 2.0 } else { -0.5 }).clamp(-1.0, 1.0);
    }
}

fn explore(trial: &Trial, start: &Visit, effort: &Effort, worst: &mut [Worst]) {
    let scene = trial.scene;
    for departure in scene.departures(start) {
        let visits = match scene.span() {
            Span::Instant => vec![departure],
            Span::Meeting => scene.meetings_from(&departure, effort.length),
            Span::Motion => {
                Path::follow(trial, &departure, effort.length, worst);
                continue;
            }
        };
        for visit in visits {
            let margins = trial.bench.margins(&visit.state);
            worst.iter_mut().for_each(|worst| worst.offer(&margins, &visit));
        }
    }
}

/// A motion, with a place on it given as a number of steps.
struct Path<'a> {
    trial: &'a Trial<'a>,
    departure: &'a Visit,
    steps: Vec<Step<f64>>,
}

impl<'a> Path<'a> {
    /// Explores `length` steps, and up to twice as many again while a margin is at its lowest at the end.
    fn follow(trial: &'a Trial<'a>, departure: &'a Visit, length: usize, worst: &mut [Worst]) {
        let mut steps = trial.scene.follow(departure);
        let mut path = Self { trial, departure, steps: Vec::new() };
        for _ in 0..3 {
            // The last step is kept, so that a dip at the join is seen from both sides.
            path.steps = path.steps.pop().into_iter().chain(steps.by_ref().take(length)).collect();
            if !path.explore(worst) || path.steps.len() < length {
                return;
            }
        }
    }

    fn at(&self, place: f64) -> Option<(Visit, Vec<Option<Margin>>)> {
        let step = self.steps.get(place as usize)?;
        let visit = self.trial.scene.visit(self.departure, step, place.fract() * step.length)?;
        let margins = self.trial.bench.margins(&visit.state);
        Some((visit, margins))
    }

    /// Whether some margin was still falling at the end.
    fn explore(&self, worst: &mut [Worst]) -> bool {
        let mut falling = false;
        let place = |mark: usize| mark as f64 / PARTS as f64;
        let marks: Vec<_> = (0..self.steps.len() * PARTS).map_while(|mark| self.at(place(mark))).collect();
        for worst in worst {
            marks.iter().for_each(|(visit, margins)| worst.offer(margins, visit));
            let heights: Vec<f64> = marks.iter().map(|mark| worst.measured(&mark.1)).collect();
            if let Some((last, earlier)) = heights.split_last().filter(|_| !worst.seems_broken()) {
                falling |= *last > 1e-13 && earlier.iter().all(|height| height > last);
            }
            let dip = |mark: usize| {
                let (before, own, after) = (heights[mark.saturating_sub(1)], heights[mark], *heights.get(mark + 1)?);
                // A parabola through three marks dips below the middle one by less than their spread.
                (own <= before.min(after)).then_some((2.0 * own - before.max(after), mark))
            };
            let mut dips: Vec<_> = (0..heights.len()).filter_map(dip).collect();
            dips.sort_by(|a, b| a.0.total_cmp(&b.0));
            dips.truncate(MOST_DIPS);
            dips.sort_by_key(|dip| dip.1);
            for (floor, mark) in dips {
                if floor < worst.least() - 1e-13 && !worst.seems_broken() {
                    self.descend(place(mark.saturating_sub(1)), place(mark + 1), worst);
                }
            }
        }
        falling
    }

    /// A golden-section search for the least margin between two places.
    fn descend(&self, mut low: f64, mut high: f64, worst: &mut Worst) {
        const RATIO: f64 = 0.381_966_011_250_105;
        let mut height = |place: f64| {
            let Some((visit, margins)) = self.at(place) else { return f64::INFINITY };
            worst.offer(&margins, &visit);
            worst.measured(&margins)
        };
        let mut best = low + RATIO * (high - low);
        let mut least = height(best);
        for _ in 0..GOLDEN_SECTIONS {
            let probe = best + RATIO * if high - best > best - low { high - best } else { low - best };
            let value = height(probe);
            let (kept, dropped) = if value < least { (probe, best) } else { (best, probe) };
            *(if dropped < kept { &mut low } else { &mut high }) = dropped;
            (best, least) = (kept, least.min(value));
        }
    }
}
