//! One step of Taylor's method: its order, its length, and the tests along it.

use std::cell::LazyCell;

use super::features::{Feature, FeatureKind};
use super::flow::Flow;
use super::halt::Halt;
use super::lookahead::{Clearance, Limit, Lookahead};
use super::series::{Expansion, Series, USUAL_ORDER};
use super::step::Step;
use super::truncation::{HEAD, Head, TAIL, head_of, heads_of, log_reach, power_of_two, reach_of, size_at};
use crate::numeric::arithmetic::{Precision, Real, turning_points};
use crate::numeric::graph::{Id, State};

pub enum Failure {
    Halt(Halt),
    /// `f64` cannot take this step: it crosses a switch, overflows, gains rank, or is too short for the size of the state.
    NeedsBits,
}

/// A step is short below this part of the time so far, and this part of the longest step.
const SHORT: (f64, f64) = (1e-6, 1e-3);
/// The shortest part of the time so far that the integration in `f64` resolves, with the help of more bits.
const RESOLUTION: f64 = 1e-27;
/// The shortest for what is only watched.
const WATCHED_RESOLUTION: f64 = 1e-13;
/// A sum has lost too many of the bits of `f64` if it is this small against a term.
const CANCELLED: f64 = 1e-6;
/// So many steps below the resolution, each no longer than the last, halt the motion. So do as many that miss its equations.
const MOST_STALLS: usize = 40;
/// The error at the end of a step may exceed that of the last terms by this many bits.
const DEFECT_SLACK: i32 = 22;
const MOST_SHORTENINGS: usize = 12;
const FURTHER_ORDERS: usize = 10;
const GAP_BITS: i32 = 26;
/// By how much a step may be longer than the unit of its series.
const MOST_GROWTH: f64 = 1e6;

/// What the choice of a step remembers of those before it.
#[derive(Clone, Copy, Debug)]
pub struct History {
    /// Each step is this part of what it could be.
    pub caution: f64,
    unit: f64,
    last: f64,
    longest: f64,
    /// The time against which a step is negligible, if that is more than the time so far.
    time_scale: f64,
    stalls: usize,
    /// How many steps in a row have missed the equations of motion, however they were shortened.
    misses: usize,
    /// How many steps in a row have failed to get a switch off its zero.
    on_switch: i32,
    /// The greatest speed before the steps became short.
    speed: f64,
    /// Of the equations of motion in the last step.
    rank: usize,
}

impl Default for History {
    fn default() -> Self {
        Self {
            caution: 1.0,
            unit: 1.0,
            last: 0.0,
            longest: 0.0,
            time_scale: 0.0,
            stalls: 0,
            misses: 0,
            on_switch: 0,
            speed: 0.0,
            rank: usize::MAX,
        }
    }
}

impl History {
    pub fn forget_stalls(&mut self) {
        (self.stalls, self.misses, self.on_switch) = (0, 0, 0);
    }
}

/// How a step's length came about.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Smooth,
    Crossing,
    /// It is as short as rounding, and passes a point at which there is no series.
    Creeping,
}

pub struct Stepper<'a, R> {
    flow: &'a Flow,
    state: &'a State<R>,
    elapsed: &'a R,
    /// That of the result, which may be less than that of the arithmetic.
    accuracy: Precision,
    history: History,
    expansion: Expansion<'a, R>,
}

impl<'a, R: Real> Stepper<'a, R> {
    pub fn new(flow: &'a Flow, state: &'a State<R>, elapsed: &'a R, accuracy: Precision, history: History) -> Self {
        let expansion = flow.recurrence.begin(state, history.unit, accuracy);
        Self { flow, state, elapsed, accuracy, history, expansion }
    }

    /// The step, no longer than `limit`, and the state at its end. Steps grow at most with the time already passed,
    /// so that an exactly polynomial motion is still seen at all its scales.
    pub fn take(mut self, limit: Option<&R>) -> Result<(Step<R>, State<R>, History), Failure> {
        // Near some poses, rounding lets a redundant constraint pass for an independent one, which then acts as a blow.
        let before = std::mem::replace(&mut self.history.rank, self.expansion.rank());
        if self.is_double() && self.history.rank > before {
            return Err(Failure::NeedsBits);
        }
        let (unit, elapsed) = (self.history.unit, self.elapsed.rounded());
        let natural = (elapsed / 2.0).max(0.25).min(MOST_GROWTH * unit);
        let reach = self.expand(natural.min(limit.map_or(f64::INFINITY, |limit| 2.0 * limit.rounded())))?;
        let (mut length, mut ending) = self.length(reach, natural)?;
        if let Some(limit) = limit.filter(|limit| **limit < length) {
            (length, ending) = (limit.clone(), Ending::Smooth);
        }
        let allowed = length.rounded();
        if let Some(watched) = self.watched_length(allowed).filter(|watched| *watched < 0.99 * allowed) {
            (length, ending) = (length.constant(watched), Ending::Smooth);
        }
        let mut step = Step {
            start: self.state.clone(),
            elapsed: self.elapsed.clone(),
            length,
            creeps: ending == Ending::Creeping,
            is_extended: false,
            is_summed: false,
            event: None,
            turns: Vec::new(),
            clearances: Vec::new(),
            unit,
            positions: std::mem::take(&mut self.expansion.positions),
            speeds: std::mem::take(&mut self.expansion.speeds),
        };
        let (planned, end) = (step.length.rounded(), self.end(&mut step, ending)?);
        let is_cut = limit.is_some_and(|limit| *limit == step.length);
        let own = if step.length < planned { step.length.rounded() } else { allowed };
        if !is_cut {
            self.remember(own, reach.unwrap_or(unit), &end)?;
        }
        if self.is_double() && self.is_ill_conditioned(own) {
            return Err(Failure::NeedsBits);
        }
        self.history.last = step.length.rounded();
        if self.flow.is_watching {
            self.watch(&mut step);
        }
        Ok((step, end, self.history))
    }

    fn is_double(&self) -> bool {
        self.state.precision() == Precision::DOUBLE
    }

    fn bits(&self) -> i32 {
        self.accuracy.trusted() + 8
    }

    /// A time so short that the error of crossing a switch with the wrong sign is rounding.
    fn creep(&self, scale: f64) -> f64 {
        scale.max(self.elapsed.rounded()).max(self.history.time_scale) * self.state.precision().tolerance() * 64.0
    }

    fn heads(&self, positions: &[Series<R>], speeds: &[Series<R>]) -> [Vec<Head>; 2] {
        let amplitudes = || (0..positions.len()).map(|coordinate| self.state.amplitude(coordinate));
        [heads_of(positions, amplitudes().map(|it| it.position)), heads_of(speeds, amplitudes().map(|it| it.speed))]
    }

    /// Raises the order until the series reach as far as `cap`, or to the order that is cheapest for this accuracy.
    /// Gives how far they reach; `None` at a corner, as of |v| at rest, where only their first terms exist.
    fn expand(&mut self, cap: f64) -> Result<Option<f64>, Failure> {
        let (bits, unit) = (self.bits(), self.history.unit);
        // With many bits, each step has a large cost of its own, so fewer and longer ones pay.
        let highest = if self.accuracy == Precision::DOUBLE { USUAL_ORDER } else { bits as usize / 3 + FURTHER_ORDERS };
        let lowest = if self.flow.has_features() || self.flow.is_watching { USUAL_ORDER } else { 2 * TAIL };
        let (mut heads, mut reaches) = (Vec::new(), Vec::with_capacity(highest));
        loop {
            self.expansion.extend();
            let Expansion { order, positions, speeds, .. } = &self.expansion;
            let (order, all) = (*order, || positions.iter().chain(speeds));
            if all().filter_map(|series| series.0.get(order)).any(|last| !last.has_value()) {
                self.expansion.truncate();
                return match order {
                    _ if self.is_double() => Err(Failure::NeedsBits),
                    1 => Err(Failure::Halt(Halt::Singular)),
                    _ => Ok(None),
                };
            }
            if order == HEAD {
                heads = self.heads(positions, speeds).concat();
            }
            if order + TAIL > lowest {
                let own = |(series, head): (&Series<R>, _)| Some(log_reach(head, order, series.0.get(order)?, bits));
                reaches.push(unit * power_of_two(all().zip(&heads).filter_map(own).fold(f64::INFINITY, f64::min)));
            }
            let reach = reaches.iter().rev().take(TAIL).fold(cap, |least, reach| least.min(*reach));
            if order >= highest || (order >= lowest && reach >= cap) {
                return Ok(Some(reach * self.history.caution));
            }
        }
    }

    fn lookahead(&self) -> Lookahead {
        let all = self.flow.features.iter().chain(&self.flow.watched_features);
        let series = all.map(|feature| (feature, self.expansion.series(feature.argument)));
        Lookahead::new(series, self.expansion.order - 1, self.accuracy)
    }

    /// As far as the series reach and every feature of the equations of motion allows.
    fn length(&mut self, reach: Option<f64>, natural: f64) -> Result<(R, Ending), Failure> {
        let (unit, lookahead) = (self.history.unit, self.lookahead());
        let (mut smooth, mut crossing, mut on_switch) = (reach.unwrap_or(0.0), None::<R>, reach.is_none());
        for feature in self.flow.features.iter().filter(|_| reach.is_some()) {
            match lookahead.limit(feature, self.expansion.series(feature.argument), smooth / unit) {
                Some(Limit::Before(offset)) => smooth = offset * unit,
                Some(Limit::Crossing(zero)) => {
                    let zero = zero * unit;
                    crossing = Some(crossing.filter(|other| *other < zero).unwrap_or(zero));
                }
                Some(Limit::Leaving | Limit::Unknown) => on_switch = true,
                None => {}
            }
        }
        let crossing = crossing.filter(|zero| *zero <= smooth);
        if self.is_double() && (on_switch || crossing.is_some()) {
            return Err(Failure::NeedsBits);
        }
        let constant = |value: f64| self.elapsed.constant(value);
        if on_switch {
            if self.elapsed.vanishes() {
                self.history.time_scale = reach.unwrap_or(natural);
            }
            // A switch that leaves its zero at second order takes longer to get clear of rounding.
            let stretch = 2f64.powi(self.history.on_switch * self.state.precision().trusted() / 12);
            let creep = self.creep(0.0) * stretch;
            if reach.is_none() && self.history.on_switch > 10 {
                return Err(Failure::Halt(Halt::Singular));
            }
            self.history.on_switch = (self.history.on_switch + 1).min(12);
            if reach.is_none() || (creep < smooth && crossing.as_ref().is_none_or(|zero| *zero > creep)) {
                return Ok((constant(creep), Ending::Creeping));
            }
        } else {
            self.history.on_switch = 0;
        }
        Ok(match crossing {
            Some(zero) => (constant(self.creep(zero.rounded())) + &zero, Ending::Crossing),
            None if !self.is_double() && smooth < self.creep(0.0) => (constant(self.creep(0.0)), Ending::Creeping),
            None => (constant(smooth), Ending::Smooth),
        })
    }

    /// How much of `length` the watched nodes allow. At their resolution they are passed over.
    fn watched_length(&self, length: f64) -> Option<f64> {
        if !self.flow.is_watching || self.expansion.order < USUAL_ORDER {
            return None;
        }
        let (unit, lookahead, order) = (self.history.unit, self.lookahead(), self.expansion.order - 1);
        let mut allowed = length / unit;
        for feature in &self.flow.watched_features {
            allowed = allowed.min(match lookahead.limit(feature, self.expansion.series(feature.argument), allowed) {
                Some(Limit::Before(offset)) => offset,
                Some(Limit::Crossing(zero)) => zero.rounded() * (1.0 - 1e-4),
                Some(Limit::Leaving) if self.elapsed.vanishes() => 1e-30 * allowed,
                Some(Limit::Leaving) => 16.0 * self.history.last / unit,
                Some(Limit::Unknown) | None => allowed,
            });
        }
        let sizes = if self.flow.gaps.is_empty() { Vec::new() } else { self.expansion.sizes() };
        for gap in &self.flow.gaps {
            let series = self.expansion.series(*gap);
            if series.0.iter().all(R::has_value) {
                allowed = allowed.min(reach_of(series, order, GAP_BITS, 1e-5 * sizes[gap.index()]));
            }
        }
        Some((allowed * unit).max(WATCHED_RESOLUTION * self.elapsed.rounded()).max(1e-60))
    }

    fn watch(&self, step: &mut Step<R>) {
        let (unit, length) = (step.unit, step.length.rounded());
        let turns = |gap: &Id| {
            let series = self.expansion.series(*gap);
            let terms = if series.0.iter().all(R::has_value) { series.terms(length / unit).0 } else { Vec::new() };
            turning_points(&terms).into_iter().map(|part| part * length).collect()
        };
        step.turns = self.flow.gaps.iter().map(turns).collect();
        let clearance = |feature: &Feature| match self.expansion.series(feature.argument) {
            series if series.0.iter().all(R::has_value) => {
                Clearance::of(feature, series, self.elapsed.rounded() / unit, length / unit)
            }
            _ => Clearance { least: f64::INFINITY, noise: 0.0 },
        };
        step.clearances = self.flow.features.iter().chain(&self.flow.watched_features).map(clearance).collect();
    }

    /// The state at the end of the step, which is shortened until that is in the chart and meets the equations of motion.
    fn end(&mut self, step: &mut Step<R>, ending: Ending) -> Result<State<R>, Failure> {
        let (full, mut ending) = (step.length.rounded(), ending);
        for shortenings in 0..=MOST_SHORTENINGS {
            let end = self.flow.placed(step.at(&step.length), self.accuracy);
            let inside = || step.at(&(step.length.clone() - &step.length.constant(2.0 * self.creep(full))));
            let is_sound = |end: &State<R>| match ending {
                _ if shortenings == MOST_SHORTENINGS => true,
                Ending::Smooth => self.meets_equations(step, end, &step.length),
                Ending::Crossing => {
                    let offset = step.length.clone() * 0.999;
                    step.length < 4096.0 * self.creep(0.0) || self.meets_equations(step, &step.at(&offset), &offset)
                }
                Ending::Creeping => true,
            };
            if let Some(end) = end.filter(is_sound) {
                let jumps = match ending {
                    Ending::Smooth => false,
                    Ending::Crossing => self.flow.jumps(&inside(), &end, self.creep(full)),
                    Ending::Creeping => self.flow.jumps(self.state, &end, self.creep(full)),
                };
                step.creeps |= step.length < full * 1e-3;
                self.history.misses = if shortenings == MOST_SHORTENINGS { self.history.misses + 1 } else { 0 };
                return if jumps { Err(Failure::Halt(Halt::Jump)) } else { Ok(end) };
            }
            (step.length, ending) = (step.length.clone() / 4.0, Ending::Smooth);
        }
        Err(Failure::Halt(Halt::Escapes))
    }

    /// Whether the series give the accelerations that the equations do. This sees what lies beyond their order.
    fn meets_equations(&self, step: &Step<R>, state: &State<R>, offset: &R) -> bool {
        let values = self.flow.accelerations.run_along(state, self.accuracy);
        let (part, slack) = (offset.clone() / step.unit, 2f64.powi(DEFECT_SLACK - self.bits()));
        let heads = heads_of(&step.speeds, (0..).map(|it| state.amplitude(it).speed).take(step.speeds.len()));
        let (sizes, cancelled) = (LazyCell::new(|| values.sizes()), LazyCell::new(|| values.sizes_through_solutions()));
        step.speeds.iter().zip(values.outputs()).enumerate().all(|(coordinate, (speed, acceleration))| {
            let defect = (speed.slope_at(&part) / step.unit - acceleration).magnitude();
            defect * offset.rounded() <= slack * size_at(&heads[coordinate], part.rounded())
                || defect <= 64.0 * self.accuracy.tolerance() * sizes[coordinate]
                || (!self.is_double() && defect <= state.precision().tolerance() * cancelled[coordinate])
        })
    }

    /// Whether a sum that goes into a feature has cancelled, all along a step of this length.
    fn is_ill_conditioned(&self, length: f64) -> bool {
        self.flow.sums.iter().any(|(sum, term)| {
            let (sum, term) = (self.expansion.series(*sum), &self.expansion.series(*term).0[0]);
            let size = || size_at(&head_of(sum, 0.0), length / self.history.unit);
            let floor = CANCELLED * term.magnitude();
            sum.0.len() > 1 && sum.0[0].magnitude() < floor && (!sum.0[0].vanishes() || size() < floor)
        })
    }

    /// `length` is what the equations of motion allowed, and `reach` what their series did.
    fn remember(&mut self, length: f64, reach: f64, end: &State<R>) -> Result<(), Failure> {
        let time = self.elapsed.rounded().max(self.history.time_scale);
        let is_short = length < SHORT.0 * time && length < SHORT.1 * self.history.longest;
        if self.is_double() && (is_short || length <= 0.0) {
            return Err(Failure::NeedsBits);
        }
        let least = if self.accuracy == Precision::DOUBLE { RESOLUTION * time } else { 65536.0 * self.creep(0.0) };
        let history = &mut self.history;
        if !is_short {
            history.speed = history.speed.max(end.greatest_speed());
        }
        history.stalls = if length > least { 0 } else { history.stalls + usize::from(length <= history.last) };
        history.longest = history.longest.max(length);
        history.unit = reach.exponent().map_or(history.unit, |order| 2f64.powi(order.max(-900)));
        if history.stalls.max(history.misses) > MOST_STALLS { Err(Failure::Halt(self.reason())) } else { Ok(()) }
    }

    /// Why the motion makes no more way.
    fn reason(&self) -> Halt {
        let moment = 1e-12 * self.elapsed.rounded().max(self.history.time_scale) / self.history.unit;
        let is_slipping_to_rest = |feature: &Feature| {
            let series = &self.expansion.series(feature.argument).0;
            let vanishes_soon = series.get(1).is_some_and(|rate| series[0].magnitude() <= rate.magnitude() * moment);
            feature.has_speed && feature.kind == FeatureKind::Switch && (series[0].vanishes() || vanishes_soon)
        };
        if self.history.speed > 0.0
            && self.history.longest > 1e6 * self.history.last
            && self.state.greatest_speed() > 100.0 * self.history.speed
        {
            Halt::Escapes
        } else if self.flow.features.iter().any(is_slipping_to_rest) {
            Halt::Stuck
        } else {
            Halt::Singular
        }
    }
}
