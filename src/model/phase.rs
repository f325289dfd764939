//! Constraints that act only at times, and the phases that they divide a motion into.
//!
//! A [`System`] as it is built is in its plain phase: what can open is open, and friction slips. The rows of the other
//! phases are kept apart, and [`System::in_phase`] adds them.

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

use super::{Constraint, ConstraintKind, Given, Question, System, Target};
use crate::diagnostic::Span;
use crate::expr::quantity::{Argument, Friction, IntermittentId, Mechanisms, Phases, Restricted};
use crate::expr::{ConstraintId, Expr, Kind, Name, Quantity};

/// A constraint that can open, or a contact that can stick, or one that can do both.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Intermittent {
    pub name: Name,
    /// The row of its G. Those of its rolling follow.
    pub gap: ConstraintId,
    /// `None` if it never opens.
    pub closing: Option<Closing>,
    /// The coefficient of static friction; `None` if it never sticks.
    pub holding: Option<Expr>,
    /// Those that act while it is closed, if it can open, and then those that act while it is stuck. Each has the
    /// coordinates that it involves.
    pub rows: Vec<(Constraint, Vec<Name>)>,
    pub mode: Mode,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Closing {
    Restitution(Expr),
    /// It closes dead, and never opens again.
    Sticks,
}

impl Closing {
    pub fn restitution(&self) -> Expr {
        if let Self::Restitution(own) = self { own.clone() } else { Expr::number(0) }
    }
}

/// When a row acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Duty {
    Always,
    WhileClosed(IntermittentId),
    WhileStuck(IntermittentId),
}

/// What is `None` is as the motion has it at each instant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mode {
    pub closed: Option<bool>,
    pub grip: Option<Grip>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Grip {
    /// Whichever way the state has it.
    Slipping,
    /// In the plane, along the tangent times this sign.
    Towards(i8),
    Stuck,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Phase(pub IndexVec<IntermittentId, Mode>, pub Accelerations);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Accelerations {
    /// The equations of motion give them.
    #[default]
    Solved,
    /// They are free, and the efforts act that bring them about.
    Driven,
}

impl FromIterator<Mode> for Phase {
    fn from_iter<I: IntoIterator<Item = Mode>>(modes: I) -> Self {
        Self(modes.into_iter().collect(), Accelerations::Solved)
    }
}

impl Phase {
    pub fn is_driven(&self) -> bool {
        self.1 == Accelerations::Driven
    }

    /// Whether anything in it is left to the motion.
    pub fn is_followed(&self) -> bool {
        self.0.iter().any(|mode| mode.closed.is_none() || mode.grip.is_none())
    }

    /// What has happened in between. Neither may be followed.
    pub fn changes_to(&self, next: &Self) -> Vec<(IntermittentId, Change)> {
        let mut all = Vec::new();
        for ((id, old), new) in self.0.iter_enumerated().zip(&next.0) {
            let is_closed = new.closed == Some(true);
            all.extend(
                (old.closed != new.closed).then_some((id, if is_closed { Change::Closes } else { Change::Opens })),
            );
            all.extend(match (old.grip, new.grip) {
                (old, new) if old == new || !is_closed => None,
                (_, Some(Grip::Stuck)) => Some((id, Change::Sticks)),
                (Some(Grip::Towards(_)), _) => Some((id, Change::Reverses)),
                _ => Some((id, Change::Slips)),
            });
        }
        all
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Impact,
    Closes,
    /// It closes at the end of infinitely many bounces.
    PilesUp,
    Opens,
    Sticks,
    Slips,
    Reverses,
}

/// All that happens at one instant.
pub type Changes = Vec<(IntermittentId, Change)>;

/// Whether these changes make it so. A bounce both closes and opens.
pub fn brings_about(changes: &[(IntermittentId, Change)], mode: &Phases) -> bool {
    let has = |change| changes.contains(&(mode.of(), change));
    match mode {
        Phases::Closed { .. } => has(Change::Impact) || has(Change::Closes) || has(Change::PilesUp),
        Phases::Opened { .. } => has(Change::Opens) || has(Change::Impact) && !has(Change::Closes),
        Phases::Stuck { .. } => has(Change::Sticks),
    }
}

impl Intermittent {
    pub fn plain_mode(&self) -> Mode {
        Mode { closed: Some(self.closing.is_none()), grip: Some(Grip::Slipping) }
    }
}

impl System {
    /// Of a system in its plain phase.
    pub fn in_phase(&self, phase: &Phase) -> Self {
        let mut own = Self { accelerations: phase.1, ..self.clone() };
        own.joints.iter_mut().for_each(|joint| joint.displaced = joint.displaced.in_phase(phase));
        let all = || self.intermittent.iter().flat_map(|own| &own.rows);
        let is_skid = |row: &&(Constraint, _)| matches!(row.0.duty, Duty::WhileStuck(_));
        for (row, coordinates) in all().filter(|row| !is_skid(row)).chain(all().filter(is_skid)) {
            own.constraints.push(row.clone());
            own.incidence.add_row(coordinates.clone());
        }
        for (id, mode) in phase.0.iter_enumerated() {
            let Intermittent { holding, span, .. } = &self.intermittent[id];
            own.intermittent[id].mode = *mode;
            // Static friction is the force of the rows that it brings.
            let loads =
                own.loads.iter_mut().filter(|load| load.written.0.as_symbol() == Some(&self.intermittent[id].name));
            for value in loads.filter(|load| holding.is_some() && load.span == *span).flat_map(|load| &mut load.value) {
                *value = value.clone() * (Expr::number(1) - Expr::quantity(Phases::Stuck { of: id }));
            }
        }
        own
    }

    pub fn phase(&self) -> Phase {
        Phase(self.intermittent.iter().map(|own| own.mode).collect(), self.accelerations)
    }

    /// Also one that the plain phase lacks.
    pub fn row(&self, id: ConstraintId) -> Option<&Constraint> {
        let owner = || self.intermittent.iter().rfind(|own| own.closing.is_some() && own.gap <= id);
        self.constraints.get(id).or_else(|| Some(&owner()?.rows.get((id - owner()?.gap).index())?.0))
    }

    /// `None` where that is as the motion has it.
    pub fn acts(&self, row: &Constraint) -> Option<bool> {
        match row.duty {
            Duty::Always => Some(true),
            Duty::WhileClosed(id) => self.intermittent[id].mode.closed,
            Duty::WhileStuck(id) => self.intermittent[id].mode.grip.map(|grip| grip == Grip::Stuck),
        }
    }

    /// Whether it acts, and the chart does not already meet it.
    pub fn binds(&self, row: &Constraint) -> bool {
        let is_charted = self.chart.is_some() && row.duty == Duty::Always && row.kind != ConstraintKind::Velocity;
        self.acts(row) == Some(true) && !is_charted
    }

    pub fn rows_on(&self, duty: Duty) -> impl Iterator<Item = ConstraintId> {
        self.constraints.iter_enumerated().filter(move |(_, row)| row.duty == duty).map(|(id, _)| id)
    }

    pub fn intermittent_of(&self, friction: &Friction) -> Option<IntermittentId> {
        self.intermittent.position(|own| own.gap == friction.gap())
    }

    /// That of any friction, be it intermittent or not.
    pub fn mode_of(&self, friction: &Friction) -> Mode {
        let lasting = Mode { closed: Some(true), grip: Some(Grip::Slipping) };
        self.intermittent_of(friction).map_or(lasting, |id| self.intermittent[id].mode)
    }

    pub fn friction_of(&self, id: IntermittentId) -> Option<&Friction> {
        self.parts.iter().find(|part| part.name == self.intermittent[id].name)?.friction()
    }

    /// Whether a result of this phase may be shown under this case. One that names a later instant of a motion may lie in
    /// another phase.
    pub fn case_suits(&self, case: usize, question: &Question) -> bool {
        let given = self.cases[case].given.overridden_by(&question.given);
        let (own, fixed) = (self.phase(), self.followed(&given));
        let agrees = |(own, fixed): (&Mode, &Mode)| {
            fixed.closed.is_none_or(|closed| own.closed == Some(closed))
                && fixed.grip.is_none_or(|grip| (grip == Grip::Stuck) == (own.grip == Some(Grip::Stuck)))
        };
        let is_later = given.has_start() && !question.given.has_start() && !given.holds_throughout();
        own.0.iter().zip(&fixed.0).all(agrees)
            && (own.is_driven() || !given.sets_acceleration())
            && !(is_later && fixed.is_followed())
    }

    /// The phase in which all is left to the motion that these values do not fix.
    pub fn followed(&self, given: &Given) -> Phase {
        let mode = |(id, own): (IntermittentId, &Intermittent)| {
            let is = |target| given.value_of(&target).map(|value| !value.is_integer(0));
            let (stuck, closed) = (is(Target::Stuck(id)), is(Target::Closed(id)));
            let closed = if own.closing.is_none() || stuck == Some(true) { Some(true) } else { closed };
            let stuck = if own.holding.is_none() || closed == Some(false) { Some(false) } else { stuck };
            Mode { closed, grip: stuck.map(|own| if own { Grip::Stuck } else { Grip::Slipping }) }
        };
        self.intermittent.iter_enumerated().map(mode).collect()
    }

    /// That of a statement with these expressions and values; `None` for the plain one.
    pub fn phase_of<'e>(
        &self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        given: &'e Given,
        is_of_motion: bool,
    ) -> Option<Phase> {
        let exprs: Vec<&Expr> = exprs.into_iter().chain(given.0.iter().map(|own| &own.value)).collect();
        let drives = |kind: &Kind| match kind.as_quantity() {
            Some(own @ Quantity::Restricted(_)) => self.given_within(own, &Given::default()).sets_acceleration(),
            own => matches!(own, Some(Quantity::Mechanisms(Mechanisms::Effort { .. }))),
        };
        let is_driven = given.sets_acceleration() || exprs.iter().any(|own| own.contains(drives));
        let phase = self.modes_of(&exprs, given, is_of_motion);
        if is_driven { Some(Phase(phase.unwrap_or_else(|| self.phase()).0, Accelerations::Driven)) } else { phase }
    }

    fn modes_of(&self, exprs: &[&Expr], given: &Given, is_of_motion: bool) -> Option<Phase> {
        if self.intermittent.is_empty() {
            return None;
        }
        let has = |test: &dyn Fn(&Kind) -> bool| exprs.iter().any(|own| own.contains(test));
        let has_own_start = |kind: &Kind| match kind.as_quantity() {
            Some(own @ Quantity::Restricted(Restricted::Where { .. })) => {
                self.given_within(own, &Given::default()).has_start()
            }
            _ => kind.is_over_time(),
        };
        let mut phase = self.followed(given);
        if is_of_motion || given.has_start() || has(&has_own_start) {
            return Some(phase);
        }
        let mut asked = Vec::new();
        exprs.iter().for_each(|own| self.add_forces_asked(own, None, &mut asked));
        for (id, mode) in phase.0.iter_mut_enumerated() {
            *mode =
                Mode { closed: mode.closed.or(Some(asked.contains(&id))), grip: mode.grip.or(Some(Grip::Slipping)) };
        }
        let is_plain = phase.0.iter().zip(&self.intermittent).all(|(mode, own)| *mode == own.plain_mode());
        let needs_rows = !asked.is_empty() || has(&|kind| kind.as_impact().is_some());
        (!is_plain || needs_rows).then_some(phase)
    }

    /// Within an impact, the force of the constraint that is struck is its impulse.
    fn add_forces_asked(&self, expr: &Expr, struck: Option<IntermittentId>, asked: &mut Vec<IntermittentId>) {
        expr.replace(|node| {
            if let Some((cause, of)) = node.kind().as_impact().map(|own| own.parts()) {
                self.add_forces_asked(of, cause.struck(), asked);
                return Some(node.clone());
            }
            asked.extend(self.opening_in(node.kind().as_quantity()?).filter(|id| Some(*id) != struck));
            None
        });
    }

    /// The constraints that can open, and whose rows this quantity speaks of.
    pub fn opening_in(&self, quantity: &Quantity) -> impl Iterator<Item = IntermittentId> {
        let rows = quantity.arguments().into_iter().filter_map(|argument| match argument {
            Argument::Constraint(row) => Some(row),
            Argument::Constraints(rows) => rows?.first().copied(),
            Argument::Friction(friction) => Some(friction.gap()),
            _ => None,
        });
        rows.filter_map(|row| if let Duty::WhileClosed(id) = self.row(row)?.duty { Some(id) } else { None })
    }
}
