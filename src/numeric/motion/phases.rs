//! Follows a motion through its phases. A step ends where its phase does, and the next begins with the event.

use super::flow::Flow;
use super::guards::{Guards, Reading, Trigger};
use super::halt::{Halt, Obstacle};
use super::integrator::Integrator;
use super::step::{Occurrence, Step};
use super::transition::Transition;
use crate::expr::quantity::IntermittentId;
use crate::model::Change;
use crate::numeric::arithmetic::Real;
use crate::numeric::compiler::modes::{closed, direction};
use crate::numeric::graph::State;
use crate::numeric::states::Locus;

const MOST_STEPS: usize = 100_000;
/// Bounces are summed once the time that is left of them is this power of the tolerance, against the time so far.
/// The error is of the second order in that.
const PILE_UP: f64 = 0.35;
/// So many events in no time are a collapse among several constraints.
const MOST_AT_ONCE: usize = 200;
/// A change of the kinetic energy below this part of it is rounding.
const NO_LOSS: f64 = 1e-14;
/// An event within so many tolerances of an instant is at that instant.
const SAME_INSTANT: f64 = 4096.0;

pub struct Motion<'a, R> {
    flow: &'a Flow,
    integrator: Integrator<'a, R>,
    due: Option<Due>,
    /// The constraint whose last bounces are being summed, and when they end.
    tail: Option<(IntermittentId, R)>,
    /// The next step is no longer than this, so that it resolves a short flight.
    flight: Option<R>,
    /// When the first of the latest events was, and how many they are.
    cluster: (f64, usize),
}

/// What must be done before the next step.
#[derive(Clone, Copy, PartialEq)]
enum Due {
    Start,
    Event(Trigger),
    EndOfTail(IntermittentId),
}

impl<'a, R: Real> Motion<'a, R> {
    pub fn new(flow: &'a Flow, state: State<R>) -> Self {
        let due = flow.guards.as_ref().map(|_| Due::Start);
        Self { flow, integrator: Integrator::new(flow, state), due, tail: None, flight: None, cluster: (0.0, 0) }
    }

    /// The same motion in other, shorter steps, so that its errors are different ones.
    pub fn with_other_steps(self) -> Self {
        Self { integrator: self.integrator.with_other_steps(), ..self }
    }

    /// At an impact, it is that just before.
    pub fn state(&self) -> &State<R> {
        self.integrator.state()
    }

    pub fn into_state(self) -> State<R> {
        self.integrator.into_state()
    }

    /// How long it has been followed.
    pub fn elapsed(&self) -> &R {
        self.integrator.elapsed()
    }

    pub fn is_at_event(&self) -> bool {
        self.due.is_some_and(|own| own != Due::Start)
    }

    pub fn project(&mut self, locus: &Locus) {
        if self.due.is_none() {
            self.integrator.project(locus);
        }
    }

    /// The next step, no longer than `limit`.
    pub fn step(&mut self, limit: Option<&R>) -> Result<Step<R>, Halt> {
        let Some(guards) = &self.flow.guards else { return self.integrator.step(limit) };
        let event = self.due.map(|due| self.cross(guards, due)).transpose()?.flatten();
        self.due = None;
        let rest = self.tail.as_ref().map(|(_, end)| end.minus(self.elapsed()));
        let least = limit
            .cloned()
            .into_iter()
            .chain(self.flight.take())
            .chain(rest.clone())
            .reduce(|a, b| if b < a { b } else { a });
        let mut step = match self.integrator.step(least.as_ref()) {
            Ok(step) => Step { event, is_summed: self.tail.is_some(), ..step },
            Err(halt) => {
                self.due = Some(Due::Event(self.stops_in_space(guards).filter(|_| event.is_none()).ok_or(halt)?));
                return self.step(limit);
            }
        };
        let turns = step.turns.split_off(step.turns.len() - guards.nodes.len());
        if let Some((id, _)) = &self.tail {
            self.due = rest.filter(|rest| *rest <= step.length).map(|_| Due::EndOfTail(*id));
        } else if let Some((offset, trigger)) = guards.first_zero(&step, &turns) {
            self.integrator.resume(step.at(&offset), step.elapsed.clone() + &offset);
            step.turns.iter_mut().for_each(|own| own.retain(|turn| offset > *turn));
            (step.length, self.due) = (offset, Some(Due::Event(trigger)));
        }
        Ok(step)
    }

    /// In space the direction of a slip has no value where that ends, so the integration itself halts there.
    fn stops_in_space(&self, guards: &Guards) -> Option<Trigger> {
        let (state, now) = (self.state(), guards.read(self.state()));
        let speed = (0..state.speeds.len()).map(|index| state.amplitude(index).speed).fold(0.0, f64::max);
        let has_stopped = |id| {
            state[direction(id)] > 0.0
                && now.get(id, Reading::Skid).magnitude() < speed * state.precision().tolerance().sqrt()
        };
        guards.all.iter().find(|own| own.is_in_space && has_stopped(own.id)).map(|own| Trigger::Grip(own.id))
    }

    fn cross(&mut self, guards: &Guards, due: Due) -> Result<Option<Occurrence>, Halt> {
        let (transition, before, time) =
            (Transition { flow: self.flow, guards }, self.state().clone(), self.elapsed().clone());
        let is_at_once = time.rounded() - self.cluster.0 <= time.rounded() * time.precision().tolerance().sqrt();
        self.cluster = if is_at_once { (self.cluster.0, self.cluster.1 + 1) } else { (time.rounded(), 0) };
        if self.cluster.1 > MOST_AT_ONCE {
            return Err(Halt::Undetermined(Obstacle::Collapse));
        }
        let trigger = if let Due::Event(trigger) = due { Some(trigger) } else { None };
        let struck = trigger.map(|own| transition.struck(&before, own)).unwrap_or_default();
        let mut after =
            transition.settled(transition.after_impacts(&before, &struck)?, trigger.filter(|_| struck.is_empty()))?;
        let mut changes: Vec<_> =
            struck.iter().map(|id| (*id, Change::Impact)).chain(before.phase().changes_to(&after.phase())).collect();
        if let Due::EndOfTail(id) = due {
            changes.insert(0, (id, Change::PilesUp));
            self.tail = None;
        } else if let [id] = struck[..] {
            after = self.rebound(&transition, after, id)?;
        }
        let (old, new) = (guards.kinetic(&before), guards.kinetic(&after));
        let lost = if (old - new).abs() > NO_LOSS * old { old - new } else { 0.0 };
        self.integrator.resume(after, time);
        Ok((due != Due::Start && !changes.is_empty()).then_some(Occurrence { changes, lost }))
    }

    /// Foresees the flight after an impact. If the bounces that are left are brief, they are taken as one dead impact
    /// and then a contact without friction, which is their mean.
    fn rebound(&mut self, transition: &Transition, state: State<R>, id: IntermittentId) -> Result<State<R>, Halt> {
        let now = transition.guards.read(&state);
        if state[closed(id)] > 0.0
            || now.sign(id, Reading::GapAcceleration) != Some(-1)
            || now.sign(id, Reading::Parting) != Some(1)
        {
            return Ok(state);
        }
        let flight = now.get(id, Reading::Parting).over(now.get(id, Reading::GapAcceleration)) * -2.0;
        let rest = flight.over(&flight.constant(1.0).minus(now.get(id, Reading::Restitution)));
        if rest.has_value() && rest.magnitude() < self.elapsed().rounded() * rest.precision().tolerance().powf(PILE_UP)
        {
            self.tail = Some((id, rest + self.elapsed()));
            return transition.after_impact(&state, id, false);
        }
        self.flight = Some(flight * 1.5);
        Ok(state)
    }

    /// Goes on until it has been followed for this long.
    pub fn advance_to(&mut self, elapsed: &R) -> Result<(), Halt> {
        for _ in 0..MOST_STEPS {
            let rest = elapsed.minus(self.elapsed());
            if rest <= 0.0
                || self.is_at_event() && rest <= SAME_INSTANT * elapsed.rounded() * elapsed.precision().tolerance()
            {
                return Ok(());
            }
            self.step(Some(&rest))?;
        }
        Err(Halt::Singular)
    }
}

impl Flow {
    /// The state with the modes that a motion from it begins in. They have no value if the laws give none.
    pub fn with_modes(&self, state: State<f64>) -> State<f64> {
        let Some(guards) = &self.guards else { return state };
        let settled = Transition { flow: self, guards }.settled(state.clone(), None);
        settled.unwrap_or_else(|_| State { modes: self.without_modes(&state), ..state })
    }

    fn without_modes(&self, state: &State<f64>) -> Vec<f64> {
        let mut own = state.clone();
        for watched in self.guards.iter().flat_map(|own| &own.all).filter(|own| own.mode.grip.is_none()) {
            own[direction(watched.id)] = f64::NAN;
        }
        own.modes
    }
}
