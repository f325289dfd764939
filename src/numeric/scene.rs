//! The real states at which a `where` clause is met, along motions if it speaks of their start.

use std::sync::Arc;

use rug::Float;

use super::flow::{Flow, Motion, Step};
use super::graph::{Id, Uses};
use super::locus::{Instants, Locus, Point};
use super::mechanism::Mechanism;
use super::meeting::Meeting;
use super::real::{Precision, Real, root_between};
use super::seed::Seed;
use super::shooting::Aim;
use super::state::{State, Variable};

#[derive(Clone, Debug)]
pub struct Scene {
    /// The states themselves, or the starts if there is a journey.
    pub(super) locus: Locus,
    pub(super) journey: Option<Journey>,
}

#[derive(Clone, Debug)]
pub(super) struct Journey {
    pub flow: Flow,
    /// Every state on the constraints.
    pub anywhere: Locus,
    /// The coordinates that results are written in.
    pub state: Vec<usize>,
    /// What must hold at the instants that count, unless all do.
    pub meeting: Option<Meeting>,
}

/// How the states of a scene are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// Outright, with no motion.
    Instant,
    /// All along the motions from some starts.
    Motion,
    /// At the instants of those motions at which further equations hold.
    Meeting,
}

/// A state in `f64`, with the way to find it again at any precision.
#[derive(Clone, Debug)]
pub struct Visit {
    pub state: State<f64>,
    pub(super) start: Arc<Point>,
    /// The direction of the vanishing nudge, for a start from an unstable rest.
    pub(super) nudge: Option<Seed>,
    pub(super) arrival: Arrival,
}

/// Tells the motions of one scene apart, by the seeds that they were drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MotionId(Option<Seed>, Option<Seed>);

/// Times count from the start, or from the departure after a nudge.
#[derive(Clone, Debug)]
pub(super) enum Arrival {
    Outright,
    After(f64),
    /// Where this output of the meeting's tape changes sign between these times.
    Crossing(usize, f64, f64),
    Aimed(f64, Arc<Aim>),
    /// At t = 0, from the meeting's own locus.
    AtOnce,
}

/// A nudged motion counts as under way at this speed.
const DEPARTURE_SPEED: f64 = 1.0 / 1024.0;

impl Visit {
    pub(super) fn at(point: Point) -> Self {
        Self { state: point.state.clone(), start: Arc::new(point), nudge: None, arrival: Arrival::Outright }
    }

    pub(super) fn later(&self, state: State<f64>, arrival: Arrival) -> Self {
        Self { state, start: self.start.clone(), nudge: self.nudge, arrival }
    }

    pub fn is_nudged(&self) -> bool {
        self.nudge.is_some()
    }

    pub fn motion(&self) -> MotionId {
        MotionId(self.state.freedom, self.nudge)
    }
}

impl Scene {
    /// `with_start` says that initial values matter even if the equations have none.
    pub fn new(mechanism: &mut Mechanism, equations: &[(Id, Id)], with_start: bool) -> Self {
        let time = mechanism.graph.variable(Variable::Time);
        let graph = &mechanism.graph;
        let uses = |&(left, right): &(Id, Id), kinds| graph.uses(left, kinds) || graph.uses(right, kinds);
        if !with_start && !equations.iter().any(|equation| uses(equation, Uses::START)) {
            return Self { locus: Locus::new(mechanism, equations, Instants::Any), journey: None };
        }
        if equations.contains(&(time, Id::ZERO)) {
            return Self { locus: Locus::new(mechanism, equations, Instants::Start), journey: None };
        }
        let (later, first): (Vec<_>, Vec<_>) = equations.iter().partition(|equation| uses(equation, Uses::INSTANT));
        let journey = Journey {
            flow: Flow::new(mechanism),
            anywhere: Locus::new(mechanism, &[], Instants::Any),
            state: mechanism.state.clone(),
            meeting: (!later.is_empty()).then(|| Meeting::new(mechanism, &first, &later)),
        };
        Self { locus: Locus::new(mechanism, &first, Instants::Start), journey: Some(journey) }
    }

    /// Pairs of a start and a state that meet the equations, whether or not a motion joins them.
    pub fn unjoined(mechanism: &mut Mechanism, equations: &[(Id, Id)]) -> Self {
        Self { locus: Locus::new(mechanism, equations, Instants::Both), journey: None }
    }

    pub fn span(&self) -> Span {
        match &self.journey {
            None => Span::Instant,
            Some(Journey { meeting: None, .. }) => Span::Motion,
            Some(_) => Span::Meeting,
        }
    }

    /// A measure of the work in one state or one step.
    pub fn cost(&self) -> usize {
        self.locus.cost() + self.journey.as_ref().map_or(0, |journey| journey.flow.cost())
    }

    /// Distinct states, or starts of motions, for as long as there seem to be more. They begin at
    /// the usual sizes, and spread by an octave after every `per_octave` of them.
    pub fn starts(&self, per_octave: usize) -> impl Iterator<Item = Visit> {
        let mut found: Vec<Arc<Point>> = Vec::new();
        let mut misses = 0;
        let draw = move |index: usize| {
            let patience = if found.is_empty() || self.locus.is_single() { 1 } else { 4 };
            if misses >= patience || (index > 0 && self.locus.is_single()) {
                return None;
            }
            let point = self.locus.sample(index, (index / per_octave).min(10));
            let fresh = point.filter(|point| !found.iter().take(8).any(|other| coincide(&other.state, &point.state)));
            misses = if fresh.is_some() { 0 } else { misses + 1 };
            let visit = fresh.map(Visit::at);
            found.extend(visit.iter().map(|visit| visit.start.clone()));
            Some(visit)
        };
        (0..).map_while(draw).flatten()
    }

    /// The variables that can be chosen at the start.
    pub fn free_variables(&self) -> impl Iterator<Item = Variable> {
        self.locus.free_variables()
    }

    /// This visit's start with one variable changed: a parameter by this part of itself, and any
    /// other by this much or, if it is large, this part.
    pub fn shifted(&self, visit: &Visit, variable: Variable, change: f64) -> Option<Visit> {
        let mut state = visit.start.state.clone();
        state[variable] += match variable {
            Variable::Constant(_) if change < 0.0 => state[variable] * change / (1.0 - change),
            Variable::Constant(_) => state[variable] * change,
            _ => state[variable].abs().max(1.0) * change,
        };
        self.locus.near(&visit.start, state).map(Visit::at)
    }

    /// The motions from a start: one, or two opposite ones from an unstable rest.
    pub fn departures(&self, start: &Visit) -> Vec<Visit> {
        let Some(journey) = &self.journey else { return vec![start.clone()] };
        let slow = journey.state.iter().all(|coordinate| start.state.speeds[*coordinate].abs() < 1e-13);
        // At any given time, the limit is still at rest.
        let timed = journey.meeting.as_ref().is_some_and(Meeting::is_timed);
        let first = || journey.flow.from(start.state.clone()).step(None);
        if !slow || timed || !first().is_ok_and(|step| step.rests(&journey.state)) {
            return vec![start.clone()];
        }
        let seed = start.state.freedom.unwrap_or_default();
        let nudged = |sign| {
            let nudge = (0..).map(|label| seed.at(label)).find(|nudge| nudge.sign() == sign);
            let state = journey.depart(start.state.clone(), nudge?)?;
            Some(Visit { state, start: start.start.clone(), nudge, arrival: Arrival::After(0.0) })
        };
        let departures: Vec<Visit> = [1.0, -1.0].into_iter().filter_map(nudged).collect();
        if departures.is_empty() { vec![start.clone()] } else { departures }
    }

    /// The steps from a departure, up to the one that leaves the assumed ranges.
    pub fn follow(&self, departure: &Visit) -> impl Iterator<Item = Step<f64>> {
        let mut moving = self.journey.as_ref().map(|journey| (journey, journey.flow.from(departure.state.clone())));
        std::iter::from_fn(move || {
            let (journey, motion) = moving.as_mut().filter(|(journey, motion)| journey.admits(&motion.state))?;
            motion.step(None).ok().filter(|_| journey.meeting.is_some() || motion.elapsed < 1e12)
        })
    }

    /// An instant in one of the steps from this departure.
    pub fn visit(&self, departure: &Visit, step: &Step<f64>, offset: f64) -> Option<Visit> {
        let state = step.at(&offset);
        self.journey.as_ref()?.admits(&state).then(|| departure.later(state, Arrival::After(step.elapsed + offset)))
    }

    pub fn refined(&self, visit: &Visit, precision: Precision) -> Option<State<Float>> {
        let meeting = || self.journey.as_ref()?.meeting.as_ref();
        let time = |value: &f64| Float::of(*value, precision);
        let state = match &visit.arrival {
            Arrival::Outright => self.locus.refined(&visit.start, precision)?,
            Arrival::AtOnce => meeting()?.at_once.refined(&visit.start, precision)?,
            Arrival::After(elapsed) => {
                self.after(self.locus.refined(&visit.start, precision)?, visit, &time(elapsed))?.state
            }
            Arrival::Crossing(output, from, to) => {
                let motion = self.after(self.locus.refined(&visit.start, precision)?, visit, &time(from))?;
                meeting()?.crossing(motion, *output, &time(to))?
            }
            Arrival::Aimed(elapsed, aim) => self.aim_again(visit, time(elapsed), aim)?,
        };
        let state = match meeting() {
            Some(meeting) => meeting.pinned(state)?,
            None => state,
        };
        self.journey.as_ref().map_or(&self.locus, |journey| &journey.anywhere).ranges.admit(&state).then_some(state)
    }

    pub(super) fn after<R: Real>(&self, start: State<R>, visit: &Visit, elapsed: &R) -> Option<Motion<'_, R>> {
        let journey = self.journey.as_ref()?;
        let mut motion = journey.flow.from(match visit.nudge {
            Some(nudge) => journey.depart(start, nudge)?,
            None => start,
        });
        motion.advance_to(elapsed).ok()?;
        Some(motion)
    }
}

impl Journey {
    pub fn admits(&self, state: &State<f64>) -> bool {
        self.anywhere.ranges.admit(state)
    }

    /// Nudges a state of rest by less the higher the precision, and follows it until it is under
    /// way. `None` if it never is.
    fn depart<R: Real>(&self, mut state: State<R>, nudge: Seed) -> Option<State<R>> {
        let precision = state.precision();
        let size = if precision == Precision::DOUBLE { 0.5f64.powi(30) } else { 16.0 * precision.tolerance() };
        let direction = state.freedom.unwrap_or_default();
        for &coordinate in &self.state {
            let seed = direction.at(coordinate);
            state.speeds[coordinate] = R::of(size * nudge.sign() * seed.sign() * seed.between(0.5, 1.0), precision);
        }
        self.anywhere.settle(&mut state)?;
        let excess = |state: &State<R>| {
            let mut sum = R::of(-DEPARTURE_SPEED * DEPARTURE_SPEED, precision);
            self.state.iter().for_each(|i| sum.add_product(&state.speeds[*i], &state.speeds[*i]));
            sum
        };
        let mut motion = self.flow.from(state);
        for _ in 0..precision.0 + 8 {
            let step = motion.step(None).ok()?;
            if excess(&motion.state) > 0.0 {
                let offset =
                    root_between(|offset| excess(&step.at(offset)), R::of(0.0, precision), step.length.clone());
                return Some(step.at(&offset));
            }
        }
        None
    }
}

fn coincide(a: &State<f64>, b: &State<f64>) -> bool {
    let close = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-6 * a.abs().max(1e-1));
    let pairs = [(&a.constants, &b.constants), (&a.positions, &b.positions), (&a.speeds, &b.speeds)];
    pairs.into_iter().all(|(a, b)| close(a, b)) && close(&a.start_positions, &b.start_positions) && a.time == b.time
}
