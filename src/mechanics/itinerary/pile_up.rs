//! Bounces under constant forces off a flat wall. Each is e times the one before, so their times sum to a geometric series.

use super::walk::Walk;
use crate::algebra::{Definite, Substitution, SymbolKind, Value, Var};
use crate::expr::quantity::IntermittentId;
use crate::expr::{Expr, Name};
use crate::mechanics::closed_forms::{Before, sign_of};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Variables;
use crate::model::{Change, Duty};

pub struct PileUp<'b, 'a> {
    id: IntermittentId,
    bouncing: Walk<'b, 'a>,
    /// The motion after a dead impact, which is that of the bounces but for the gap and its rate.
    mean: Walk<'b, 'a>,
    solution: Vec<Option<Value>>,
    /// How each coordinate changes with the gap.
    direction: Vec<Value>,
    duration: Value,
}

fn gap() -> Var {
    Variables::constant(&Name::new("·gap"))
}

fn parting() -> Var {
    Variables::constant(&Name::new("·parting"))
}

impl<'b, 'a> PileUp<'b, 'a> {
    /// For a walk that has just rebounded, if nothing else can happen on the way.
    pub fn of(walk: &Walk<'b, 'a>) -> Outcome<Option<Self>> {
        let (system, leg, laws) = (walk.system(), &walk.leg, walk.leg.laws);
        let Some(&[(id, Change::Impact)]) = walk.events.last().map(|own| &own.1[..]) else { return Ok(None) };
        let (own, function) = (&system.intermittent[id], walk.gap(id));
        let rows = (0..system.constraints.len()).filter_map(|row| laws.constraints.row(row).ok());
        let is_flat = rows.flat_map(|row| &row.gradient).all(|entry| entry.in_chart.is_steady())
            && laws.solution.equations.inertia.iter().all(|own| {
                own.symbols().iter().all(|symbol| !symbol.varies() || symbol.kind() == SymbolKind::Acceleration)
            });
        let falling = leg.read(&function.clone().rate().rate())?;
        let is_uniform = is_flat && falling.is_steady() && leg.accelerations()?.iter().all(Value::is_steady);
        let is_alone =
            walk.guards().len() == 1 && own.holding.is_none() && system.rows_on(Duty::WhileClosed(id)).count() == 1;
        let loss =
            &Value::number(1) - &leg.now(&own.closing.as_ref().map_or(Expr::number(1), |own| own.restitution()))?;
        if !is_uniform || !is_alone || leg.sign(&loss)? <= 0 || leg.sign(&falling)? >= 0 {
            return Ok(None);
        }
        let (speed, mut mean) = (leg.now(&function.rate())?, walk.clone());
        mean.strike(id, false)?;
        let direction =
            leg.state.chunks(2).zip(mean.leg.state.chunks(2)).map(|(own, mean)| (&own[1] - &mean[1]).over(&speed));
        let (direction, duration) =
            (direction.collect::<Result<_, _>>()?, speed.scaled(&(-2).into()).over(&(&falling * &loss))?);
        Ok(Some(Self { id, bouncing: walk.clone(), solution: mean.leg.solution()?, mean, direction, duration }))
    }

    /// At any instant of the bounces: in the time from now, the gap and its rate.
    fn in_general(&self, expr: &Expr) -> Outcome<Option<Value>> {
        let offsets = self.direction.iter().flat_map(|own| [own * &gap().into(), own * &parting().into()]);
        let state: Vec<Option<Value>> =
            self.solution.iter().zip(offsets).map(|(own, offset)| Some(own.as_ref()? + &offset)).collect();
        Ok(self.bouncing.leg.along(&self.bouncing.leg.read(expr)?, &state))
    }

    /// Whether it is shown not to vanish before the bounces end.
    pub fn passes_no_zero(&self, expr: &Expr) -> Outcome<bool> {
        let (leg, Some(value)) = (&self.mean.leg, self.in_general(expr)?) else { return Ok(false) };
        if !value.holds(gap()) && !value.holds(parting()) {
            return leg.first_root(&value)?.map_or(Ok(true), |root| Ok(leg.sign(&(&root - &self.duration))? >= 0));
        }
        let mut assumed = leg.branch.assumed();
        [gap(), leg.clock()].into_iter().for_each(|own| assumed.assume(&own.into(), true));
        let mut signs = vec![sign_of(&value, &assumed)];
        for side in [1, -1] {
            let at_impact = [(gap(), Value::default()), (parting(), Value::from(gap()).scaled(&side.into()))];
            signs.push(sign_of(&Substitution::new(&assumed, at_impact).apply(&value)?, &assumed));
        }
        Ok(signs.into_iter().all(|sign| sign.is_some_and(Definite::is_strict)))
    }

    /// Whether its excess over its final value is in each bounce a fixed part of that in the one before.
    pub fn shrinks(&self, expr: &Expr) -> Outcome<bool> {
        let (leg, Some(value)) = (&self.mean.leg, self.in_general(expr)?) else { return Ok(false) };
        let scaled = |factor: i64| {
            let images = [
                (gap(), Value::from(gap()).scaled(&(factor * factor).into())),
                (parting(), Value::from(parting()).scaled(&factor.into())),
            ];
            Substitution::new(&leg.laws.kinematics.assumed, images).apply(&value)
        };
        let (last, doubled) = (scaled(0)?, scaled(2)?);
        Ok(!value.holds(leg.clock())
            && (value == last || (&doubled - &last).over(&(&value - &last))?.as_number().is_some()))
    }

    /// The walk at the end of the bounces.
    pub fn ended(self) -> Outcome<Walk<'b, 'a>> {
        let mut walk = self.mean;
        (walk.leg.state, walk.leg.time) = walk.leg.after(&self.solution, &self.duration)?;
        walk.events.push((walk.leg.time.clone(), vec![(self.id, Change::PilesUp)]));
        Ok(walk)
    }
}
