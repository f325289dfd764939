//! An impact is the equations of motion integrated over no time: M Δq′ = DGᵀΛ + J, where G′ becomes −e G′.

use super::found::not_found;
use crate::algebra::{Substitution, SymbolKind, Value, Var};
use crate::expr::Frame;
use crate::expr::quantity::{Cause, Impacts, IntermittentId};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, unknowns_in};
use crate::mechanics::layers::Layers;
use crate::model::{Closing, Duty, Grip};

const MOST_PIVOTS: usize = 16;

/// The state just before, as far as it is known.
pub trait Before {
    fn at(&self, value: &Value) -> Outcome<Value>;
    /// 1, 0 or −1, of a value that the state has been put into.
    fn sign(&self, value: &Value) -> Outcome<i64>;
}

pub struct Impact<'i, 'a> {
    /// Of the phase before it.
    pub laws: &'a Laws<'a>,
    pub cause: &'i Cause,
    pub before: &'i dyn Before,
}

pub struct Jump {
    /// Of each speed of the state.
    pub changes: Vec<Value>,
    impulses: Vec<Value>,
    /// The closed constraints that have let go.
    parted: Vec<IntermittentId>,
}

impl Impact<'_, '_> {
    fn restitution(&self) -> Outcome<Value> {
        let closing = self.cause.struck().and_then(|id| self.laws.kinematics.system.intermittent[id].closing.as_ref());
        closing.map_or(Ok(Value::default()), |own| self.before.at(&self.laws.evaluator.solved(&own.restitution())?))
    }

    fn parting(&self, id: IntermittentId) -> Outcome<Value> {
        self.laws
            .constraints
            .row(self.laws.kinematics.system.intermittent[id].gap.index())?
            .on_speeds(self.laws.kinematics)
    }

    /// The value with the speeds after the jump, before the state is put in.
    fn shifted(&self, value: &Value, jump: &Jump) -> Outcome<Value> {
        let speeds = self
            .laws
            .kinematics
            .variables
            .state
            .iter()
            .zip(&jump.changes)
            .map(|(jet, change)| (jet.speed, change + &jet.speed.into()));
        self.before.at(&Substitution::new(&self.laws.kinematics.assumed, speeds).apply(value)?)
    }

    /// The accelerations stand for the changes of the speeds, and the multipliers for their impulses.
    fn solve(&self, restitution: &Value, parted: Vec<IntermittentId>) -> Outcome<Jump> {
        let Laws { kinematics, constraints, evaluator, solution, .. } = self.laws;
        let (system, variables) = (kinematics.system, &kinematics.variables);
        let mut placed = Vec::new();
        for jet in &variables.model {
            let speed = kinematics.in_chart(&jet.speed.into())?;
            let terms = variables
                .state
                .iter()
                .map(|own| Ok(&speed.partial(own.speed, &kinematics.assumed)? * &own.acceleration.into()));
            placed.push((jet.acceleration, terms.sum::<Outcome<Value>>()?));
        }
        let mut equations = (0..placed.len())
            .map(|index| solution.equations.mass_times_acceleration(index))
            .collect::<Outcome<Vec<_>>>()?;
        for (on, of) in self.cause.blow().iter().flat_map(|own| own.on.iter().zip(&own.of)) {
            for (index, slope) in kinematics.gradient(&evaluator.value(on, Frame::Model)?, SymbolKind::Coordinate)? {
                equations[index] = &equations[index] - &(&slope * &evaluator.value(of, Frame::Model)?);
            }
        }
        for (index, constraint) in system.constraints.iter().enumerate() {
            let (impulse, is_struck) = (
                Value::from(variables.multipliers[index]),
                self.cause.struck().map(Duty::WhileClosed) == Some(constraint.duty),
            );
            let holds = match constraint.duty {
                Duty::WhileStuck(_) => false,
                Duty::WhileClosed(id) if parted.contains(&id) => false,
                _ => is_struck || system.acts(constraint) == Some(true),
            };
            if !holds {
                equations.push(impulse);
                continue;
            }
            let row = constraints.row(index)?;
            for entry in &row.gradient {
                equations[entry.coordinate] = &equations[entry.coordinate] - &(&entry.in_chart * &impulse);
            }
            let change: Value = row
                .gradient
                .iter()
                .map(|entry| &entry.in_chart * &variables.model[entry.coordinate].acceleration.into())
                .sum();
            let factor =
                if constraint.component.is_none() { restitution + &Value::number(1) } else { Value::number(1) };
            if is_struck {
                equations.push(&change + &(&factor * &row.on_speeds(kinematics)?));
            } else if system.binds(constraint) {
                equations.push(change);
            }
        }
        let mut placed = Substitution::new(&kinematics.assumed, placed);
        let read = |own: &Value| self.before.at(&placed.apply(&kinematics.in_chart(own)?)?);
        let unknowns: Vec<Var> =
            variables.state.iter().map(|jet| jet.acceleration).chain(variables.multipliers.clone()).collect();
        let mut changes =
            constraints.solve_either_way(&equations.iter().map(read).collect::<Outcome<Vec<_>>>()?, &unknowns)?;
        Ok(Jump { impulses: changes.split_off(variables.state.len()), changes, parted })
    }

    /// Each of `others` lets go if it then parts, and holds if it then presses.
    pub fn jump(&self, others: &[IntermittentId], is_elastic: bool) -> Outcome<Jump> {
        let (restitution, mut parted) =
            (if is_elastic { self.restitution()? } else { Value::default() }, others.to_vec());
        let approach = self
            .cause
            .struck()
            .map(|id| self.before.at(&-&self.parting(id)?))
            .transpose()?
            .filter(|own| !own.is_zero());
        let sign =
            |value: Value| self.before.sign(&approach.as_ref().map_or(Ok(value.clone()), |own| value.over(own))?);
        'pivots: for _ in 0..MOST_PIVOTS {
            let jump = self.solve(&restitution, parted.clone())?;
            for &id in others {
                match parted.iter().position(|own| *own == id) {
                    Some(place) if sign(self.shifted(&self.parting(id)?, &jump)?)? <= 0 => drop(parted.remove(place)),
                    None if sign(jump.impulses[self.laws.kinematics.system.intermittent[id].gap.index()].clone())?
                        < 0 =>
                    {
                        parted.push(id)
                    }
                    _ => continue,
                }
                continue 'pivots;
            }
            return Ok(jump);
        }
        Err(not_found("impact"))
    }
}

/// `laws` are those of the phase before it.
pub fn of_impact<'a>(
    layers: &Layers<'a>,
    laws: &'a Laws<'a>,
    quantity: &Impacts,
    before: &dyn Before,
) -> Outcome<Value> {
    let ((cause, of), Laws { kinematics, evaluator, solution, .. }) = (quantity.parts(), laws);
    let (system, impact) = (kinematics.system, Impact { laws, cause, before });
    let may_let_go = |id: &IntermittentId| {
        matches!(system.intermittent[*id].closing, Some(Closing::Restitution(_)))
            && system.intermittent[*id].mode.closed == Some(true)
    };
    let jump = impact.jump(&system.intermittent.indices().filter(may_let_go).collect::<Vec<_>>(), true)?;
    if let Impacts::Impulse { .. } = quantity {
        let reaction = evaluator.value(&of.without_sliding(), Frame::Chart)?;
        let share = |(multiplier, impulse): (&Var, &Value)| {
            Ok(&before.at(&reaction.partial(*multiplier, &kinematics.assumed)?)? * impulse)
        };
        return solution.determinate(
            &kinematics.variables.multipliers.iter().zip(&jump.impulses).map(share).sum::<Outcome<Value>>()?,
        );
    } else if unknowns_in(&evaluator.value(of, Frame::Chart)?).is_empty() || system.intermittent.is_empty() {
        return solution.determinate(&impact.shifted(&evaluator.solved(of)?, &jump)?);
    }
    let mut phase = system.phase();
    jump.parted.iter().for_each(|id| phase.0[*id].closed = Some(false));
    if let Some(id) = cause.struck().filter(|_| impact.restitution().is_ok_and(|own| own.is_zero())) {
        (phase.0[id].closed, phase.0[id].grip) = (Some(true), Some(Grip::Slipping));
        let force = || {
            impact.shifted(
                &layers.of(&phase)?.evaluator.solved(&crate::expr::Expr::multiplier(system.intermittent[id].gap))?,
                &jump,
            )
        };
        phase.0[id].closed =
            Some(matches!(system.intermittent[id].closing, Some(Closing::Sticks)) || before.sign(&force()?)? >= 0);
    }
    impact.shifted(&layers.of(&phase)?.evaluator.solved(of)?, &jump)
}
