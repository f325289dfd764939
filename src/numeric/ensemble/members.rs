//! The real states at which a `where` clause is met, along motions if it speaks of their start.

use std::sync::Arc;

use rug::Float;

use super::event::Event;
use super::event_search::{Search, find_events};
use super::evolution::{Evolution, Steps};
use super::phase_point::{PhasePoint, Provenance};
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Graph, Id, State, Uses, Variable};
use crate::numeric::motion::{Flow, Motion, Step};
use crate::numeric::states::{Instants, Landmark, Locus, Point};

#[derive(Clone, Debug)]
pub struct Ensemble {
    /// The states themselves, or the starts if there is an evolution.
    pub(super) locus: Locus,
    pub(super) evolution: Option<Evolution>,
    /// It gives each state its modes, where those are left to the motion and there is no evolution.
    phases: Option<Flow>,
}

/// How the states of an ensemble are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnsembleKind {
    /// Outright, with no motion.
    States,
    /// All along the motions from some starts.
    Motions,
    /// At the instants of those motions at which further equations hold.
    Events,
}

/// No motion is followed beyond this time.
pub const LATEST: f64 = 1e40;
/// A speed or an acceleration below this is none, even at a double root.
const STILL: f64 = 1e-29;
const RESTING_STEPS: usize = 400;

impl Ensemble {
    /// `with_start` says that initial values matter even if the equations have none.
    pub fn new(compiler: &mut Compiler, equations: &[(Id, Id)], with_start: bool) -> Self {
        let time = compiler.graph.variable(Variable::Time);
        let outright = |compiler: &mut Compiler, instants| {
            let phases = compiler.system.phase().is_followed().then(|| Flow::new(compiler));
            Self { locus: Locus::new(compiler, equations, instants), evolution: None, phases }
        };
        let graph = &compiler.graph;
        let uses = |&(left, right): &(Id, Id), kinds| graph.uses(left, kinds) || graph.uses(right, kinds);
        if !with_start && !equations.iter().any(|equation| uses(equation, Uses::START)) {
            return outright(compiler, Instants::Any);
        }
        if equations.contains(&(time, Id::ZERO)) {
            return outright(compiler, Instants::Start);
        }
        let (later, first): (Vec<_>, Vec<_>) = equations.iter().partition(|equation| uses(equation, Uses::INSTANT));
        let evolution = Evolution {
            flow: Flow::new(compiler),
            anywhere: Locus::new(compiler, &[], Instants::Any),
            state: compiler.variables.state.clone(),
            event: (!later.is_empty()).then(|| Event::new(compiler, &first, &later)),
        };
        Self { locus: Locus::new(compiler, &first, Instants::Start), evolution: Some(evolution), phases: None }
    }

    /// Pairs of a start and a state that meet the equations, whether or not a motion joins them.
    pub fn unjoined(compiler: &mut Compiler, equations: &[(Id, Id)]) -> Self {
        Self { locus: Locus::new(compiler, equations, Instants::Both), evolution: None, phases: None }
    }

    pub(super) fn at(&self, mut point: Point) -> PhasePoint {
        if let Some(flow) = self.evolution.as_ref().map(|own| &own.flow).or(self.phases.as_ref()) {
            point.state = flow.with_modes(point.state);
        }
        PhasePoint::at(point)
    }

    pub fn kind(&self) -> EnsembleKind {
        match &self.evolution {
            None => EnsembleKind::States,
            Some(Evolution { event: None, .. }) => EnsembleKind::Motions,
            Some(_) => EnsembleKind::Events,
        }
    }

    pub(super) fn event(&self) -> Option<&Event> {
        self.evolution.as_ref()?.event.as_ref()
    }

    /// Whether a motion goes on at this state, which it does within the assumed ranges.
    pub fn admits(&self, state: &State<f64>) -> bool {
        self.evolution.as_ref().is_some_and(|evolution| evolution.admits(state))
    }

    /// Whether its motions have no phases, switches or narrow peaks.
    pub fn is_smooth(&self) -> bool {
        self.phases.is_none() && self.evolution.as_ref().is_none_or(|own| own.flow.is_smooth())
    }

    /// A measure of the work in one state or one step.
    pub fn cost(&self) -> usize {
        self.locus.cost() + self.evolution.as_ref().map_or(0, |evolution| evolution.flow.cost())
    }

    /// Distinct states, or starts of motions, for as long as there seem to be more. They begin at
    /// the usual sizes, and spread by an octave after every `per_octave` of them.
    pub fn starts(&self, per_octave: usize) -> impl Iterator<Item = PhasePoint> {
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
            let point = fresh.map(|point| self.at(point));
            found.extend(point.iter().map(|point| point.start.clone()));
            Some(point)
        };
        (0..).map_while(draw).flatten()
    }

    /// The variables that can be chosen at the start.
    pub fn free_variables(&self) -> impl Iterator<Item = Variable> {
        self.locus.free_variables()
    }

    /// This point's start with some variables changed, and moved back onto the constraints.
    pub fn changed(&self, point: &PhasePoint, change: impl FnOnce(&mut State<f64>)) -> Option<PhasePoint> {
        let mut state = point.start.state.clone();
        change(&mut state);
        self.locus.near(&point.start, state).map(|point| self.at(point))
    }

    /// The starts, found near this one, of motions that also meet `more` at an instant at which the `equations` hold.
    pub fn aimed(
        &self,
        compiler: &mut Compiler,
        equations: &[(Id, Id)],
        more: &[Id],
        near: &PhasePoint,
    ) -> Vec<PhasePoint> {
        let all: Vec<(Id, Id)> = equations.iter().copied().chain(more.iter().map(|node| (*node, Id::ZERO))).collect();
        let search = Search { motions: 1, instants: 1, patience: 0 };
        let points = find_events(&Self::new(compiler, &all, true), search).unwrap_or_default();
        points.iter().filter_map(|point| self.changed(near, |state| state.clone_from(&point.start.state))).collect()
    }

    /// This point's start with one variable set, if that needs no other free one to move.
    pub fn with_value(&self, point: &PhasePoint, variable: Variable, value: f64) -> Option<State<f64>> {
        let mut state = point.start.state.clone();
        state[variable] = value;
        let near = self.locus.near(&point.start, state.clone())?.state;
        self.free_variables().all(|free| near[free] == state[free]).then_some(near)
    }

    /// The motions from a start: one, or two opposite ones from an unstable rest.
    pub fn departures(&self, start: &PhasePoint) -> Vec<PhasePoint> {
        let Some(evolution) = &self.evolution else { return vec![start.clone()] };
        // At any given time, the limit is still at rest.
        let timed = evolution.event.as_ref().is_some_and(Event::is_timed);
        if timed || !self.rests(evolution, start) {
            return vec![start.clone()];
        }
        let seed = start.state.freedom.unwrap_or_default();
        let nudged = |sign| {
            let nudge = (0..).map(|label| seed.at(label)).find(|nudge| nudge.sign() == sign);
            let state = evolution.depart(start.state.clone(), nudge?)?;
            Some(PhasePoint { state, start: start.start.clone(), nudge, provenance: Provenance::After(0.0) })
        };
        let departures: Vec<PhasePoint> = [1.0, -1.0].into_iter().filter_map(nudged).collect();
        if departures.is_empty() { vec![start.clone()] } else { departures }
    }

    /// Whether the motion from this start stays where it is. Rounding in `f64` may hide a minute acceleration, and a
    /// force may set in later.
    fn rests(&self, evolution: &Evolution, start: &PhasePoint) -> bool {
        let Evolution { flow, state: coordinates, .. } = evolution;
        let roughly = || Motion::new(flow, start.state.clone()).step(None).is_ok_and(|it| it.rests(coordinates, 1e-14));
        let closely = |state| Motion::<Float>::new(flow, state).step(None).is_ok_and(|it| it.rests(coordinates, STILL));
        let lastingly = || self.follow(start).take(RESTING_STEPS).all(|step| step.start.greatest_speed() < STILL);
        coordinates.iter().all(|coordinate| start.state.speeds[*coordinate].abs() < 1e-13)
            && roughly()
            && self.locus.refined(&start.start, Precision(256)).is_some_and(closely)
            && (!flow.has_time() || lastingly())
    }

    /// The steps from a departure.
    pub fn follow(&self, departure: &PhasePoint) -> impl Iterator<Item = Step<f64>> {
        let steps = self.evolution.as_ref().and_then(|evolution| self.follow_in(&evolution.flow, departure));
        steps.into_iter().flatten().take_while(|step| step.elapsed < LATEST)
    }

    /// The same in a flow that watches more.
    pub fn follow_in<'a>(&'a self, flow: &'a Flow, departure: &PhasePoint) -> Option<Steps<'a>> {
        Some(Steps::new(self.evolution.as_ref()?, Motion::new(flow, departure.state.clone())))
    }

    pub fn landmark(&self, graph: &mut Graph, nodes: &[Id]) -> Option<Landmark> {
        Landmark::new(graph, &self.locus, nodes)
    }

    /// A start on the landmark, found from this one.
    pub fn on_landmark(&self, landmark: &Landmark, from: &PhasePoint) -> Option<PhasePoint> {
        landmark.reached(&self.locus, &from.start).map(|point| self.at(point))
    }

    /// An instant in one of the steps from this departure.
    pub fn point_in(&self, departure: &PhasePoint, step: &Step<f64>, offset: f64) -> Option<PhasePoint> {
        let state = step.at(&offset);
        self.evolution
            .as_ref()?
            .admits(&state)
            .then(|| departure.later(state, Provenance::After(step.elapsed + offset)))
            // An instant of an event is the end of the phase before it.
            .filter(|_| !step.is_summed && (step.event.is_none() || offset > 0.0))
    }

    pub(super) fn after<R: Real>(&self, start: State<R>, point: &PhasePoint, elapsed: &R) -> Option<Motion<'_, R>> {
        let evolution = self.evolution.as_ref()?;
        let mut motion = Motion::new(
            &evolution.flow,
            match point.nudge {
                Some(nudge) => evolution.depart(start, nudge)?,
                None => start,
            },
        );
        motion.advance_to(elapsed).ok()?;
        Some(motion)
    }
}

fn coincide(a: &State<f64>, b: &State<f64>) -> bool {
    let close = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| (a - b).abs() <= 1e-6 * a.abs().max(1e-1));
    let pairs = [(&a.constants, &b.constants), (&a.positions, &b.positions), (&a.speeds, &b.speeds)];
    pairs.into_iter().all(|(a, b)| close(a, b)) && close(&a.start_positions, &b.start_positions) && a.time == b.time
}
