//! Tests claims all along one motion, and follows it for as long as anything is drifting towards a failure.

use super::instants::instants;
use super::trend::Trend;
use crate::numeric::{CREEP, EventFinder, Flow, Halt, LATEST, PhasePoint, State, Step, repeat};
use crate::verify::check_tape::{Margin, Outcome};
use crate::verify::compare::Precisions;
use crate::verify::examiner::{Examiner, Shortfall};

/// In `f64`, a bound or an equality that fails by this part of its terms is looked into.
const SUSPICIOUS_BOUND: f64 = 1e-12;
const SUSPICIOUS_EQUALITY: f64 = 1e-10;
/// What each step may add to the relative error.
const ERROR_PER_STEP: f64 = 1e-14;
/// A failure this large in `f64` has not crept up by rounding.
const ABRUPT: f64 = 1e-5;
/// How many integrations at high precision may turn out to show nothing, for a proved claim and for an open one.
const MOST_FALSE_ALARMS: [usize; 2] = [2, 8];
const MOST_SECOND_LOOKS: usize = 4;
/// Beyond this many steps times their cost, a second integration in `f64` stands in for those at high precision.
const AFFORDABLE: usize = 200_000;
const FIRST_STRETCH: usize = 6;
/// A step in extended precision counts as so many.
const EXTENDED_COST: usize = 12;
/// A motion whose margin wanders is followed so many times as far: away from zero, and near it.
const WANDERING: [usize; 2] = [4, 32];
/// No feature takes more steps than this to pass.
const FEATURE_STEPS: usize = 1500;

/// How far a motion is followed.
#[derive(Clone, Copy)]
pub struct Length {
    pub steps: usize,
    /// It is followed at least to this time, and further while anything drifts, if there is one.
    pub until: Option<f64>,
    /// Whether its start is of the usual sizes, so that `f64` should be able to follow it.
    pub is_usual: bool,
}

pub struct Follower<'a> {
    flow: &'a Flow,
    checks: &'a [usize],
    /// The time beyond which the file has no scale.
    horizon: f64,
    /// For all motions together, in steps.
    budget: usize,
    false_alarms: usize,
    second_looks: usize,
}

/// What one motion has shown of one check.
struct Watch {
    check: usize,
    is_live: bool,
    /// The least relative margin that rounding has been seen to give.
    excused: f64,
    trend: Trend,
    least: Option<Margin>,
    /// The instant of the least gap, and the work that it took to get there.
    lowest: Option<(PhasePoint, usize)>,
}

impl<'a> Follower<'a> {
    pub fn new(flow: &'a Flow, checks: &'a [usize], horizon: f64, work: usize) -> Self {
        Self { flow, checks, horizon, budget: work / (flow.cost() + 50), false_alarms: 0, second_looks: 0 }
    }

    /// The least gap and the least relative margin of each check.
    pub fn follow(&mut self, examiner: &mut Examiner, departure: &PhasePoint, length: Length) -> Vec<Option<Margin>> {
        let ensemble = examiner.ensemble;
        let watch = |&check: &usize| {
            let is_live = !examiner.is_decided(check);
            Watch { check, is_live, excused: 0.0, trend: Trend::default(), least: None, lowest: None }
        };
        let mut pass = Pass { watches: self.checks.iter().map(watch).collect(), departure, length, count: 0 };
        let Some(mut steps) = ensemble.follow_in(self.flow, departure) else { return Vec::new() };
        let (mut finder, mut features) = (EventFinder::new(ensemble, departure), Vec::<Trend>::new());
        let deadline = finder.as_ref().and_then(|finder| finder.deadline);
        let first = finder.as_mut().map_or_else(|| Some(departure.clone()), EventFinder::at_start);
        first.iter().for_each(|point| self.test(examiner, &mut pass, point));

        let (mut stretch, mut time, mut sliding) = ((FIRST_STRETCH / 2, 0.0), 0.0, departure.state.speeds.clone());
        while pass.watches.iter().any(|watch| watch.is_live) && deadline.is_none_or(|deadline| time < deadline) {
            let Some(step) = steps.next() else { break };
            (pass.count, time) = (pass.count + 1, step.elapsed + step.length);
            let points = match &mut finder {
                Some(finder) => finder.within(&step),
                None => instants(&step, |offset| ensemble.point_in(departure, &step, offset)),
            };
            points.iter().for_each(|point| self.test(examiner, &mut pass, point));
            if finder.is_none() {
                pass.test_switches(examiner, &step, steps.state());
            }
            features.resize_with(step.clearances.len(), Trend::default);
            features.iter_mut().zip(&step.clearances).for_each(|(trend, own)| trend.observe(own.least, own.noise));
            if !is_at_rest(steps.state()) {
                sliding.clone_from(&steps.state().speeds);
            }

            let is_beyond = pass.count > length.steps;
            self.budget =
                self.budget.saturating_sub(usize::from(is_beyond) * if step.is_extended { EXTENDED_COST } else { 1 });
            let has_doubled = time >= 2.0 * stretch.1 || !self.flow.has_features() || length.until.is_none();
            let is_due = pass.count >= 2 * stretch.0 + if has_doubled { 0 } else { FEATURE_STEPS };
            let is_spent = time >= LATEST || (is_beyond && self.budget == 0);
            if is_due || (time >= self.horizon && stretch.1 < self.horizon) {
                stretch = (pass.count, time);
                features
                    .iter_mut()
                    .chain(pass.watches.iter_mut().map(|it| &mut it.trend))
                    .for_each(Trend::close_stretch);
                let goes_on = pass.goes_on(&features, time, self.horizon) || pass.wanders(self.budget);
                if (pass.count >= length.steps || time >= self.horizon) && !goes_on {
                    break;
                }
            }
            if is_spent {
                pass.watches
                    .iter()
                    .filter(|it| it.is_live)
                    .for_each(|it| pass.note_drift(examiner, it, &features, time));
                break;
            }
        }
        for watch in pass.watches.iter().filter(|watch| !watch.is_live) {
            pass.note_drift(examiner, watch, &features, time);
        }
        match steps.halt {
            Some(Halt::Stuck) if finder.is_none() => self.test_rest(examiner, &mut pass, steps.state(), &sliding),
            Some(Halt::Stuck) if deadline.is_some() => pass.fall_short(examiner, Shortfall::Sticking(time)),
            Some(Halt::Jump) => pass.fall_short(examiner, Shortfall::Impulse(time)),
            Some(Halt::Undetermined(_)) if length.is_usual => pass.fall_short(examiner, Shortfall::Undetermined(time)),
            Some(Halt::Singular) if length.is_usual => pass.fall_short(examiner, Shortfall::Singularity(time)),
            _ => {}
        }
        for watch in &pass.watches {
            self.look_again(examiner, watch);
            examiner.extent(watch.check).add_motion(deadline.unwrap_or(time).min(time));
        }
        pass.watches.into_iter().map(|watch| watch.least).collect()
    }

    fn test(&mut self, examiner: &mut Examiner, pass: &mut Pass, point: &PhasePoint) {
        let (margins, error) = (examiner.tape.margins(&point.state), ERROR_PER_STEP * pass.count as f64);
        let work = pass.count * self.flow.cost();
        for watch in pass.watches.iter_mut().filter(|watch| watch.is_live) {
            let (Some(margin), is_bound) = (margins[watch.check], examiner.tape.is_bound(watch.check)) else {
                continue;
            };
            if is_bound {
                watch.trend.observe(margin.gap, error * margin.size);
            }
            if watch.least.is_none_or(|least| margin.gap < least.gap) {
                watch.lowest = Some((point.clone(), work));
            }
            watch.least = Some(watch.least.map_or(margin, |least| least.lesser(margin)));
            let suspicious = error + if is_bound { SUSPICIOUS_BOUND } else { SUSPICIOUS_EQUALITY };
            let suspicious = if work > AFFORDABLE { suspicious.max(ABRUPT / 100.0) } else { suspicious };
            if margin.relative >= -suspicious.max(1000.0 * watch.excused) {
                continue;
            }
            let is_abrupt = margin.relative < -ABRUPT && watch.excused == 0.0;
            if work > AFFORDABLE {
                let again = repeat(examiner.ensemble, point);
                again.inspect(|again| examiner.compare_in_double(watch.check, &point.state, again));
            } else if self.false_alarms < MOST_FALSE_ALARMS[usize::from(examiner.is_open(watch.check))]
                || (is_abrupt && pass.length.is_usual)
            {
                examiner.probe(point, Precisions::Far, watch.check);
            }
            // Once rounding has shown twice, the integration in `f64` has nothing more to say.
            watch.is_live = !examiner.is_decided(watch.check) && !is_abrupt && watch.excused == 0.0;
            watch.excused = -margin.relative;
            self.false_alarms += usize::from(!examiner.is_decided(watch.check));
            if is_abrupt && pass.length.is_usual {
                examiner.fall_short(watch.check, Shortfall::Unconfirmed(point.state.time));
            }
        }
    }

    /// In a narrow feature the terms are so sensitive that `f64` takes any failure for rounding.
    fn look_again(&mut self, examiner: &mut Examiner, watch: &Watch) {
        let fails = watch.is_live && watch.least.is_some_and(|least| least.gap < 0.0) && self.flow.has_features();
        let lowest = watch.lowest.as_ref().filter(|lowest| fails && lowest.1 <= AFFORDABLE / 2);
        if let Some((point, _)) =
            lowest.filter(|_| self.second_looks < MOST_SECOND_LOOKS && examiner.is_open(watch.check))
        {
            self.second_looks += 1;
            examiner.probe(point, Precisions::Far, watch.check);
        }
    }

    /// What friction has brought to rest stays so, unless a force changes with time. The friction is then somewhere
    /// between that of sliding on and of sliding back, so a claim on forces is shown only if it holds for all of that.
    fn test_rest(&mut self, examiner: &mut Examiner, pass: &mut Pass, state: &State<f64>, sliding: &[f64]) {
        let shortfall = Shortfall::Sticking(state.time);
        let has_hardly_moved = state.greatest_speed() < 1e-35;
        if self.flow.has_time() || !(is_at_rest(state) || has_hardly_moved) {
            return pass.fall_short(examiner, shortfall);
        }
        let first = if has_hardly_moved && state.time < 1e-30 { 1.0 / self.horizon } else { state.time / 4.0 };
        let creep = CREEP / sliding.iter().fold(f64::MIN_POSITIVE, |most, own| own.abs().max(most));
        let delays = std::iter::successors(Some(first), |delay| Some(1.5 * delay)).take_while(|it| *it < self.horizon);
        for (index, point) in delays.map(|delay| pass.departure.resting(state.clone(), delay)).enumerate() {
            let moving = |by: f64| point.state.with_exact_speeds(sliding.iter().map(|it| by * it).collect());
            let at_rest = examiner.tape.margins(&point.state);
            let ends = [creep, -creep].map(moving);
            let [on, back] = ends.each_ref().map(|end| examiner.tape.margins(end));
            for watch in pass.watches.iter_mut().filter(|watch| watch.is_live) {
                let check = watch.check;
                let holds = |margin: Option<Margin>| margin.is_some_and(|it| it.relative >= -SUSPICIOUS_EQUALITY);
                let holds_between = || {
                    index > 0
                        || !examiner.is_open(check)
                        || holds(examiner.tape.least_within_jump(check, ends.each_ref()))
                };
                let has_forces = examiner.tape.has_forces(check);
                watch.is_live = if has_forces {
                    holds(on[check]) && holds(back[check]) && holds_between()
                } else {
                    holds(at_rest[check])
                };
                let is_settled = |outcome| matches!(outcome, Outcome::Fails(_));
                if !watch.is_live && (has_forces || !is_settled(examiner.probe(&point, Precisions::Far, check))) {
                    examiner.fall_short(check, shortfall);
                }
            }
        }
    }
}

/// The search along one motion.
struct Pass<'a> {
    watches: Vec<Watch>,
    departure: &'a PhasePoint,
    length: Length,
    count: usize,
}

impl Pass<'_> {
    fn goes_on(&self, features: &[Trend], time: f64, horizon: f64) -> bool {
        let is_early = self.count < 16 * self.length.steps && time < horizon;
        let drifts = |watch: &Watch| watch.trend.may_be_falling() || (is_early && watch.trend.is_changing_steadily());
        let is_on_its_way = |watch: &Watch| watch.is_live && (watch.least.is_none() || watch.trend.record().is_some());
        (self.count < 4 * self.length.steps && self.watches.iter().any(is_on_its_way))
            || self.length.until.is_some_and(|until| {
                time < until
                    || features.iter().any(|trend| trend.falls_steadily(2) || trend.is_closing_in())
                    || self.watches.iter().any(|watch| watch.is_live && drifts(watch))
            })
    }

    /// Whether a margin may yet be used up by chance, and the budget has ample steps for another stretch.
    fn wanders(&self, budget: usize) -> bool {
        let is_due = |trend: &Trend| self.count < WANDERING[usize::from(trend.is_near_zero())] * self.length.steps;
        self.length.until.is_some()
            && self.count < budget / 4
            && self.watches.iter().any(|watch| watch.is_live && watch.trend.wanders() && is_due(&watch.trend))
    }

    /// A cusp is deepest at its switch, and may be so in less time than a step resolves.
    fn test_switches(&self, examiner: &mut Examiner, step: &Step<f64>, end: &State<f64>) {
        let live = self.watches.iter().filter(|watch| watch.is_live).map(|watch| watch.check);
        let bounds: Vec<usize> = live.filter(|own| examiner.is_open(*own) && examiner.tape.is_bound(*own)).collect();
        if bounds.is_empty() || step.clearances.is_empty() || !examiner.ensemble.admits(end) {
            return;
        }
        for check in examiner.tape.failures_on_switch([&step.start, end]).into_iter().filter(|own| bounds.contains(own))
        {
            examiner.fall_short(check, Shortfall::Switch(end.time));
        }
    }

    fn note_drift(&self, examiner: &mut Examiner, watch: &Watch, features: &[Trend], time: f64) {
        if self.length.until.is_some() && features.iter().chain([&watch.trend]).any(|trend| trend.falls_steadily(3)) {
            examiner.fall_short(watch.check, Shortfall::Drift(time));
        }
    }

    fn fall_short(&self, examiner: &mut Examiner, shortfall: Shortfall) {
        self.watches.iter().for_each(|watch| examiner.fall_short(watch.check, shortfall));
    }
}

fn is_at_rest(state: &State<f64>) -> bool {
    let greatest = (0..state.speeds.len()).map(|coordinate| state.amplitude(coordinate).speed).fold(0.0, f64::max);
    state.greatest_speed() <= 1e-14 * greatest
}
