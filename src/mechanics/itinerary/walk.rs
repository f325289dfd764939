//! From event to event: what ends a phase, the impact, and the modes of the next phase.

use super::branch::{Branch, is_known};
use super::leg::Leg;
use crate::algebra::Value;
use crate::expr::Expr;
use crate::expr::quantity::{Cause, IntermittentId, Parts};
use crate::mechanics::closed_forms::{Before, Impact, not_found};
use crate::mechanics::failure::Outcome;
use crate::mechanics::layers::Layers;
use crate::model::{Change, Changes, Closing, Duty, Given, Grip, Mode, Phase, System};

/// A longer motion is left to the numerical route.
const MOST_LEGS: usize = 24;
const MOST_COMBINATIONS: usize = 32;

#[derive(Clone)]
pub struct Walk<'b, 'a> {
    pub leg: Leg<'b, 'a>,
    /// What the statement fixes.
    pub fixed: Phase,
    pub first: Phase,
    pub events: Vec<(Value, Changes)>,
    /// Whether the phase has ended, and the next is yet to begin.
    pub is_due: bool,
    legs: usize,
    /// The phase, the state and the time at each place that has been marked.
    marks: Vec<(Phase, Vec<Value>, Value)>,
}

impl<'b, 'a> Walk<'b, 'a> {
    pub fn new(layers: &'a Layers<'a>, fixed: &Phase, start: &Given, branch: &'b Branch) -> Outcome<Self> {
        let plain =
            |mode: &Mode| Mode { closed: mode.closed.or(Some(false)), grip: mode.grip.or(Some(Grip::Slipping)) };
        let first: Phase = fixed.0.iter().map(plain).collect();
        let laws = layers.of(&first)?;
        let restriction = laws.restrictions.by(start)?;
        let starts = laws.kinematics.variables.state.iter().flat_map(|jet| [jet.initial_position, jet.initial_speed]);
        let state = starts.map(|own| restriction.shorten(&restriction.apply(&own.into())?)).collect::<Outcome<_>>()?;
        let leg = Leg { layers, laws, branch, start: start.clone(), state, time: Value::default() };
        let mut own =
            Self { leg, fixed: fixed.clone(), first, events: Vec::new(), is_due: false, legs: 0, marks: Vec::new() };
        own.settle(None)?;
        (own.first, own.is_due) = (own.phase(), !own.struck()?.is_empty());
        Ok(own)
    }

    pub fn system(&self) -> &'a System {
        self.leg.laws.kinematics.system
    }

    pub fn phase(&self) -> Phase {
        self.system().phase()
    }

    pub fn gap(&self, id: IntermittentId) -> Expr {
        self.system().constraints[self.system().intermittent[id].gap].function.clone()
    }

    fn force(&self, id: IntermittentId) -> Expr {
        Expr::multiplier(self.system().intermittent[id].gap)
    }

    fn functions(&self, duty: Duty) -> Vec<Expr> {
        self.system().rows_on(duty).map(|row| self.system().constraints[row].function.clone()).collect()
    }

    fn latches(&self, id: IntermittentId) -> bool {
        matches!(self.system().intermittent[id].closing, Some(Closing::Sticks))
    }

    /// What is not negative while a contact can stay stuck.
    fn reserves(&self, id: IntermittentId) -> Vec<Expr> {
        let system = self.system();
        let limit = system.intermittent[id].holding.clone().unwrap_or(Expr::number(0)) * self.force(id);
        match (&system.rows_on(Duty::WhileStuck(id)).collect::<Vec<_>>()[..], system.friction_of(id)) {
            (&[row], _) => vec![limit.clone() - Expr::multiplier(row), limit + Expr::multiplier(row)],
            (_, friction) => {
                let square =
                    |(of, axis): (&_, usize)| Expr::component(Parts::Friction { of: Clone::clone(of) }, axis).squared();
                vec![limit.squared() - Expr::sum(friction.into_iter().cycle().zip(0..3).map(square))]
            }
        }
    }

    /// The phase lasts until one of these vanishes.
    pub fn guards(&self) -> Vec<Expr> {
        let mut all = Vec::new();
        for (id, own) in self.system().intermittent.iter_enumerated() {
            match own.mode.closed.filter(|_| self.fixed.0[id].closed.is_none()) {
                Some(false) => all.push(self.gap(id)),
                Some(true) if !self.latches(id) => all.push(self.force(id)),
                _ => {}
            }
            match own.mode.grip.filter(|_| self.fixed.0[id].grip.is_none()) {
                Some(Grip::Stuck) => all.extend(self.reserves(id)),
                Some(Grip::Towards(_)) => all.extend(self.functions(Duty::WhileStuck(id))),
                _ => {}
            }
        }
        all
    }

    fn are_zero(&self, all: impl IntoIterator<Item = Expr>) -> Outcome<bool> {
        let values = all.into_iter().map(|own| self.leg.now(&own)).collect::<Outcome<Vec<_>>>()?;
        values.iter().all(is_known).then(|| values.iter().all(Value::is_zero)).ok_or_else(|| not_found("motion"))
    }

    /// Goes on to the end of the phase, or to a zero of `watched`. False if there is neither.
    pub fn advance(&mut self, watched: Option<&Expr>) -> Outcome<bool> {
        self.legs += 1;
        if self.legs > MOST_LEGS {
            return Err(not_found("motion"));
        }
        let guards = self.guards();
        let values = guards.iter().chain(watched).map(|own| self.leg.read(own)).collect::<Outcome<Vec<_>>>()?;
        let Some(arrival) = self.leg.first_zero(&values)? else { return Ok(false) };
        (self.leg.state, self.leg.time) = arrival;
        let zeros = values.iter().map(|own| Ok(self.leg.at(own)?.is_zero())).collect::<Outcome<Vec<bool>>>()?;
        self.is_due = zeros[..guards.len()].contains(&true);
        zeros.contains(&true).then_some(true).ok_or_else(|| not_found("instant"))
    }

    fn struck(&self) -> Outcome<Vec<IntermittentId>> {
        let mut all = Vec::new();
        for (id, own) in self.system().intermittent.iter_enumerated() {
            if self.fixed.0[id].closed.is_none() && own.mode.closed == Some(false) && self.are_zero([self.gap(id)])? {
                all.extend((self.leg.trend(&self.gap(id).rate())? < 0).then_some(id));
            }
        }
        Ok(all)
    }

    /// Makes the speeds jump. The other closed constraints may let go.
    pub fn strike(&mut self, id: IntermittentId, is_elastic: bool) -> Outcome<()> {
        let may_let_go = |other: &IntermittentId| {
            self.fixed.0[*other].closed.is_none()
                && !self.latches(*other)
                && self.phase().0[*other].closed == Some(true)
        };
        let others: Vec<IntermittentId> = self.fixed.0.indices().filter(may_let_go).collect();
        let jump =
            Impact { laws: self.leg.laws, cause: &Cause::Impact(id), before: &self.leg }.jump(&others, is_elastic)?;
        self.leg.state.chunks_mut(2).zip(&jump.changes).for_each(|(own, change)| own[1] = &own[1] + change);
        self.settle(Some(id))
    }

    /// Begins the next phase, and gives what has changed.
    pub fn cross(&mut self) -> Outcome<Changes> {
        let (before, struck) = (self.phase(), self.struck()?);
        match struck[..] {
            [] => self.settle(None)?,
            [id] => self.strike(id, true)?,
            _ => return Err(not_found("impact")),
        }
        let changes: Changes =
            struck.into_iter().map(|id| (id, Change::Impact)).chain(before.changes_to(&self.phase())).collect();
        self.events.extend((!changes.is_empty()).then(|| (self.leg.time.clone(), changes.clone())));
        self.is_due = false;
        Ok(changes)
    }

    /// The most binding come first.
    fn choices(&self, id: IntermittentId, struck: Option<IntermittentId>) -> Outcome<Vec<Mode>> {
        let (fixed, open) = (self.fixed.0[id], Mode { closed: Some(false), grip: Some(Grip::Slipping) });
        let latched = self.latches(id).then(|| struck == Some(id) || self.phase().0[id].closed == Some(true));
        let closed = fixed.closed.or(latched);
        let rolling = self.functions(Duty::WhileClosed(id)).into_iter().skip(1);
        let touches =
            || Outcome::Ok(self.are_zero([self.gap(id)])? && self.are_zero(rolling.chain([self.gap(id).rate()]))?);
        if !closed.map_or_else(touches, Ok)? {
            return Ok(vec![open]);
        }
        let skids = self.functions(Duty::WhileStuck(id));
        let grips = match (fixed.grip, &skids[..]) {
            (Some(grip), _) => vec![grip],
            (None, [_]) if self.are_zero(skids.clone())? => vec![Grip::Stuck, Grip::Towards(1), Grip::Towards(-1)],
            (None, [skid]) => vec![Grip::Towards(self.leg.sign(&self.leg.now(skid)?)? as i8)],
            _ if self.are_zero(skids.clone())? => vec![Grip::Stuck],
            _ => return Err(not_found("motion")),
        };
        Ok(grips
            .into_iter()
            .map(|grip| Mode { closed: Some(true), grip: Some(grip) })
            .chain(closed.is_none().then_some(open))
            .collect())
    }

    /// Takes the first set of modes that its own motion keeps to. The numerical route says if there are others.
    fn settle(&mut self, struck: Option<IntermittentId>) -> Outcome<()> {
        let all = self.fixed.0.indices().map(|id| self.choices(id, struck)).collect::<Outcome<Vec<_>>>()?;
        let count = all.iter().fold(1usize, |count, own| count.saturating_mul(own.len()));
        for mut number in 0..count.min(MOST_COMBINATIONS) {
            let mut choose = |own: &Vec<Mode>| {
                let mode = own[number % own.len()];
                number /= own.len();
                mode
            };
            self.leg.laws = self.leg.layers.of(&all.iter().map(&mut choose).collect())?;
            if self.keeps_to_its_modes(&all)? {
                return Ok(());
            }
        }
        Err(not_found("motion"))
    }

    fn keeps_to_its_modes(&self, choices: &[Vec<Mode>]) -> Outcome<bool> {
        for ((id, mode), choices) in self.phase().0.into_iter_enumerated().zip(choices) {
            let (may_open, may_stick) = (
                choices.iter().any(|own| own.closed == Some(false)),
                self.fixed.0[id].grip.is_none() && choices[0].grip == Some(Grip::Stuck),
            );
            let mut least: Vec<(Expr, i64)> = match mode.closed {
                Some(false) if choices.len() > 1 => vec![(self.gap(id).rate().rate(), 1)],
                Some(true) if may_open => vec![(self.force(id), 0)],
                _ => Vec::new(),
            };
            match mode.grip.filter(|_| may_stick) {
                Some(Grip::Stuck) => least.extend(self.reserves(id).into_iter().map(|own| (own, 0))),
                Some(Grip::Towards(sign)) => least.extend(
                    self.functions(Duty::WhileStuck(id)).into_iter().map(|own| (Expr::number(sign) * own.rate(), 1)),
                ),
                _ => {}
            }
            for (value, least) in least {
                if self.leg.trend(&value)? < least {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Marks this place. If it has been marked before, the motion repeats: gives the time since then.
    pub fn mark(&mut self) -> Outcome<Option<Value>> {
        let (phase, Leg { state, time, .. }) = (self.phase(), &self.leg);
        let earlier = self.marks.iter().find(|own| own.0 == phase && own.1 == *state).map(|own| time - &own.2);
        self.marks.push((phase, state.clone(), time.clone()));
        let has_time = self
            .guards()
            .iter()
            .map(|own| self.leg.read(own))
            .any(|own| own.is_ok_and(|own| own.holds(self.leg.clock())));
        Ok(earlier.filter(|_| !has_time && self.leg.is_autonomous().unwrap_or(false)))
    }

    pub fn forget_marks(&mut self) {
        self.marks.clear();
    }
}
