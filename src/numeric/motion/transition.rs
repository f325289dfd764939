//! From one phase to the next: Newton's law of impact, and then the modes that Coulomb's law and the signs of the
//! forces allow.

use super::flow::Flow;
use super::guards::{Guards, Measured, Reading, Trigger, Watched};
use super::halt::{Halt, Obstacle};
use super::integrator::Integrator;
use crate::expr::quantity::IntermittentId;
use crate::numeric::arithmetic::{Real, Seed};
use crate::numeric::compiler::modes::{ELASTIC, closed, direction, stuck};
use crate::numeric::graph::State;

const MOST_PIVOTS: usize = 256;
/// With friction, every combination of modes is tried.
const MOST_COMBINATIONS: usize = 1024;
/// What is zero just now has the sign that it takes at one of these parts of the next step.
const AHEAD: [f64; 4] = [1e-6, 1e-4, 1e-2, 0.3];

pub struct Transition<'a> {
    pub flow: &'a Flow,
    pub guards: &'a Guards,
}

/// The values of the three mode variables of one constraint.
#[derive(Clone, Copy, PartialEq)]
struct Choice {
    closed: bool,
    stuck: bool,
    direction: i8,
}

const OPEN: Choice = Choice { closed: false, stuck: false, direction: 0 };

impl Choice {
    fn put<R: Real>(self, id: IntermittentId, state: &mut State<R>) {
        state[closed(id)] = state.time.constant(self.closed.into());
        state[stuck(id)] = state.time.constant(self.stuck.into());
        state[direction(id)] = state.time.constant(self.direction.into());
    }
}

fn set<R: Real>(state: &mut State<R>, variable: crate::numeric::graph::Variable, is_so: bool) {
    state[variable] = state.time.constant(is_so.into());
}

fn differ<R: Real>(a: &R, b: &R, size: f64) -> bool {
    a.minus(b).magnitude() > a.precision().tolerance().sqrt() * size
}

impl Transition<'_> {
    /// The open constraints that are closing just now. One that rolls is struck if it touches and slips.
    pub fn struck<R: Real>(&self, state: &State<R>, trigger: Trigger) -> Vec<IntermittentId> {
        let now = self.guards.read(state);
        let is_closing = |id| now.sign(id, Reading::Gap) <= Some(0) && now.sign(id, Reading::Parting) == Some(-1);
        let is_struck = |own: &&Watched| {
            own.mode.closed.is_none()
                && state[closed(own.id)].vanishes()
                && (trigger == Trigger::Gap(own.id) || is_closing(own.id))
        };
        self.guards.all.iter().filter(is_struck).map(|own| own.id).collect()
    }

    /// Several impacts at once have an outcome only if none changes the speed of approach of another.
    pub fn after_impacts<R: Real>(&self, state: &State<R>, struck: &[IntermittentId]) -> Result<State<R>, Halt> {
        let before = self.guards.read(state);
        for &id in struck.iter().filter(|_| struck.len() > 1) {
            let after = self.guards.read(&self.after_impact(state, id, true)?);
            let is_changed = |other: &&IntermittentId| {
                let [old, new] = [&before, &after].map(|own| own.get(**other, Reading::Parting));
                **other != id && differ(old, new, old.magnitude())
            };
            if let Some(other) = struck.iter().find(is_changed) {
                return Err(Halt::Undetermined(Obstacle::Simultaneous(id, *other)));
            }
        }
        struck.iter().try_fold(state.clone(), |state, id| self.after_impact(&state, *id, true))
    }

    /// The other closed constraints let go if they then part, and hold if they then press, by Murty's rule.
    pub fn after_impact<R: Real>(
        &self,
        state: &State<R>,
        id: IntermittentId,
        is_elastic: bool,
    ) -> Result<State<R>, Halt> {
        let may_let_go = |own: &&Watched| own.mode.closed.is_none() && !own.latches && state[closed(own.id)] > 0.0;
        let others: Vec<IntermittentId> = self.guards.all.iter().filter(may_let_go).map(|own| own.id).collect();
        let (mut during, before, count) = (state.clone(), self.guards.read(state), state.speeds.len());
        others.iter().for_each(|other| set(&mut during, closed(*other), false));
        set(&mut during, closed(id), true);
        set(&mut during, ELASTIC, is_elastic);
        for _ in 0..MOST_PIVOTS {
            let (jump, mut after) = (Measured::new(&self.guards.jump, &during), during.clone());
            after.speeds.iter_mut().enumerate().for_each(|(index, speed)| *speed = speed.plus(jump.output(index)));
            let now = self.guards.read(&after);
            let is_wrong = |other: &&IntermittentId| match during[closed(**other)] > 0.0 {
                true => jump.sign_of(count + other.index()) < Some(0),
                false => now.sign(**other, Reading::Parting) <= Some(0),
            };
            if let Some(&other) = others.iter().find(is_wrong) {
                let holds = during[closed(other)].vanishes();
                set(&mut during, closed(other), holds);
                continue;
            }
            let approach = before.get(id, Reading::Parting);
            let rebound = -(approach.clone() * before.get(id, Reading::Restitution) * &during[ELASTIC]);
            let is_held = |other: &IntermittentId| {
                during[closed(*other)].vanishes() || now.sign(*other, Reading::Parting) == Some(0)
            };
            let is_met = now.sign(id, Reading::Parting) == Some(0) && rebound.vanishes()
                || !differ(now.get(id, Reading::Parting), &rebound, approach.magnitude())
                || before.sign(id, Reading::Parting) == Some(0);
            if !is_met || !others.iter().all(is_held) || after.speeds.iter().any(|speed| !speed.has_value()) {
                break;
            }
            set(&mut after, closed(id), now.sign(id, Reading::Parting) == Some(0));
            set(&mut after, ELASTIC, true);
            // Friction gives no impulse, so what was stuck may now slip.
            for own in self.guards.all.iter().filter(|own| own.mode.grip.is_none()) {
                set(&mut after, stuck(own.id), false);
            }
            return Ok(after);
        }
        Err(Halt::Undetermined(Obstacle::Jammed(id)))
    }

    /// The most binding come first.
    fn choices<R: Real>(
        &self,
        own: &Watched,
        state: &State<R>,
        now: &Measured<R>,
        trigger: Option<Trigger>,
    ) -> Vec<Choice> {
        let is_zero = |reading| now.sign(own.id, reading) == Some(0);
        let was_closed = state[closed(own.id)] > 0.0;
        let touches = !own.latches && [Reading::Gap, Reading::Parting, Reading::Unrolled].into_iter().all(is_zero);
        let is_fixed = own.mode.closed.is_some() || own.latches;
        if !was_closed && (own.mode.closed.is_some() || !touches) {
            return vec![OPEN];
        }
        let sliding = |direction| Choice { closed: true, stuck: false, direction };
        let rests = state[stuck(own.id)] > 0.0 || trigger == Some(Trigger::Grip(own.id)) || is_zero(Reading::Skid);
        let mut all = match own.mode.grip {
            Some(_) => vec![Choice {
                closed: true,
                stuck: state[stuck(own.id)] > 0.0,
                direction: state[direction(own.id)].rounded() as i8,
            }],
            None if rests && own.is_in_space => vec![Choice { stuck: true, ..sliding(0) }],
            None if rests => vec![Choice { stuck: true, ..sliding(0) }, sliding(1), sliding(-1)],
            None => vec![sliding(now.sign(own.id, Reading::Skid).unwrap_or(0))],
        };
        all.extend((!is_fixed).then_some(OPEN));
        all
    }

    /// The first constraint whose choice the motion from this state would break at once.
    fn first_broken<R: Real>(&self, state: &State<R>, all: &[Vec<Choice>]) -> Option<IntermittentId> {
        let (now, mut ahead) = (self.guards.read(state), None);
        let mut sign = |id, reading| {
            let later = || {
                let step = Integrator::new(self.flow, state.clone()).step(None).ok();
                step.iter()
                    .flat_map(|step| AHEAD.map(|part| self.guards.read(&step.at(&(step.length.clone() * part)))))
                    .collect::<Vec<_>>()
            };
            match now.sign(id, reading) {
                Some(0) => ahead
                    .get_or_insert_with(later)
                    .iter()
                    .map(|own| own.sign(id, reading))
                    .find(|own| *own != Some(0))
                    .unwrap_or(Some(0)),
                sign => sign,
            }
        };
        let is_broken = |own: &&Watched| {
            let (id, choices, heading) = (own.id, &all[own.id.index()], state[direction(own.id)].rounded() as i8);
            if state[closed(id)].vanishes() {
                return choices.len() > 1 && sign(id, Reading::GapAcceleration) < Some(1);
            }
            let is_chosen = own.mode.grip.is_none() && choices[0].stuck;
            choices.contains(&OPEN) && sign(id, Reading::Force) < Some(0)
                || is_chosen && heading == 0 && sign(id, Reading::Reserve) < Some(0)
                || is_chosen && heading != 0 && sign(id, Reading::SkidAcceleration) != Some(heading)
        };
        self.guards.all.iter().find(is_broken).map(|own| own.id)
    }

    /// The state with the one set of modes that its motion keeps to.
    pub fn settled<R: Real>(&self, mut state: State<R>, trigger: Option<Trigger>) -> Result<State<R>, Halt> {
        let now = self.guards.read(&state);
        let all: Vec<Vec<Choice>> =
            self.guards.all.iter().map(|own| self.choices(own, &state, &now, trigger)).collect();
        all.iter().enumerate().for_each(|(index, own)| own[0].put(index.into(), &mut state));
        if all.iter().flatten().any(|own| own.stuck || own.direction != 0) {
            return self.with_friction(state, &all);
        }
        // Without friction there is just one.
        for _ in 0..MOST_PIVOTS {
            let Some(id) = self.first_broken(&state, &all) else { return Ok(state) };
            all[id.index()][usize::from(state[closed(id)] > 0.0)].put(id, &mut state);
        }
        Err(Halt::Singular)
    }

    fn with_friction<R: Real>(&self, first: State<R>, all: &[Vec<Choice>]) -> Result<State<R>, Halt> {
        let undetermined = |obstacle| Err(Halt::Undetermined(obstacle));
        let count = all.iter().fold(1usize, |count, own| count.saturating_mul(own.len()));
        let rough = IntermittentId::from(all.iter().position(|own| own[0].stuck || own[0].direction != 0).unwrap_or(0));
        if count > MOST_COMBINATIONS {
            return undetermined(Obstacle::TooMany);
        }
        let mut possible = Vec::new();
        for mut number in 0..count {
            let mut state = first.clone();
            for (index, own) in all.iter().enumerate() {
                own[number % own.len()].put(index.into(), &mut state);
                number /= own.len();
            }
            if let Some(id) = self.shares_its_load(&state) {
                return undetermined(Obstacle::SharedLoad(id));
            }
            possible.extend(self.first_broken(&state, all).is_none().then_some(state));
        }
        // What can hold does, although it could also go on slipping.
        let ids = || self.guards.all.iter().map(|own| own.id);
        let holds_more = |a: &State<R>, b: &State<R>| {
            ids().all(|id| a[stuck(id)] >= b[stuck(id)]) && ids().any(|id| a[stuck(id)] > b[stuck(id)])
        };
        let mut kept = possible.iter().filter(|own| !possible.iter().any(|other| holds_more(other, own)));
        let Some(chosen) = kept.next() else {
            let is_in_space = self.guards.all[rough.index()].is_in_space && first[stuck(rough)] > 0.0;
            return undetermined(if is_in_space { Obstacle::SlipsInSpace(rough) } else { Obstacle::NoMotion(rough) });
        };
        let accelerations = self.flow.accelerations.run(chosen);
        let size = accelerations.sizes().into_iter().fold(0.0, f64::max);
        match kept.any(|other| {
            self.flow.accelerations.run(other).outputs().zip(accelerations.outputs()).any(|(a, b)| differ(a, b, size))
        }) {
            true => undetermined(Obstacle::SeveralMotions(rough)),
            false => Ok(chosen.clone()),
        }
    }

    /// A contact that is stuck, and whose forces the equations leave open.
    fn shares_its_load<R: Real>(&self, state: &State<R>) -> Option<IntermittentId> {
        let mut ids = self
            .guards
            .all
            .iter()
            .filter(|own| own.mode.grip.is_none() && state[stuck(own.id)] > 0.0)
            .map(|own| own.id)
            .peekable();
        ids.peek()?;
        let [a, b] =
            [1, 2].map(|label| self.guards.read(&State { freedom: Some(Seed::default().at(label)), ..state.clone() }));
        ids.find(|id| {
            let [a, b] = [&a, &b].map(|own| own.get(*id, Reading::Reserve));
            differ(a, b, a.magnitude() + b.magnitude())
                && self.guards.read(state).sign(*id, Reading::Reserve) != Some(0)
        })
    }
}
