//! Counting and classifying the constraints.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::restriction::Restriction;
use crate::algebra::{
    Budget, Definite, Derivative, Scrutiny, Substitution, SymbolKind, Triangular, Value, Var, follows_from,
};
use crate::derivation::{Holonomy, Rheonomy, Structure};
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::constraints::{LAST_RESORT_WORK, PROOF_WORK, Row, priority};
use crate::mechanics::failure::{Outcome, undecided};
use crate::mechanics::kinematics::Evaluate;
use crate::model::{Constraint, ConstraintKind};

impl Restriction<'_> {
    pub fn structure(&self, evaluator: &dyn Evaluate) -> Outcome<Structure> {
        let (holonomy, rheonomy) = (self.holonomy()?, self.rheonomy(evaluator)?);
        Ok(Structure {
            rank: self.constraints.rank(),
            redundant: self.constraints.redundant.clone(),
            holonomy,
            rheonomy,
        })
    }

    /// Frobenius' test: for any two velocities v and w that the constraints allow, the change of
    /// each row at w along v equals its change at v along w.
    pub fn holonomy(&self) -> Outcome<Holonomy> {
        let kinematics = self.constraints.kinematics;
        let of_kind = |kind| {
            let is_of_kind = move |row: &Constraint| row.kind == kind && kinematics.system.acts(row) == Some(true);
            (0..self.constraints.rows.len()).filter(move |index| is_of_kind(&kinematics.system.constraints[*index]))
        };
        let opening =
            kinematics.system.intermittent.iter().filter(|own| own.closing.is_some()).map(|own| own.gap.index());
        if let Some(index) = of_kind(ConstraintKind::OneSided).chain(opening).next() {
            return Ok(Holonomy::OneSided(index));
        }
        if of_kind(ConstraintKind::Velocity).next().is_none() {
            return Ok(Holonomy::Positions);
        }
        let other_speed =
            |index: usize| Var::symbol(Expr::symbol(&Name::subscripted("·speed", index)), SymbolKind::Speed);
        let state = || kinematics.variables.state.iter().enumerate();
        let mut to_other =
            Substitution::new(&kinematics.assumed, state().map(|(index, jet)| (jet.speed, other_speed(index).into())));
        let along = |speeds: FxHashMap<Var, Value>| {
            let time = kinematics.variables.time;
            Derivative::new(&kinematics.assumed, move |var| {
                if var == time { Some(Value::number(1)) } else { speeds.get(&var).cloned() }
            })
        };
        let mut along_own = along(state().map(|(_, jet)| (jet.position, jet.speed.into())).collect());
        let mut along_other = along(state().map(|(index, jet)| (jet.position, other_speed(index).into())).collect());

        let own = self.locus()?.equations();
        let others =
            own.iter().filter(|equation| equation.has(SymbolKind::Speed)).map(|equation| to_other.apply(equation));
        let others: Vec<_> = others.collect::<Result<_, _>>()?;
        let on_others = others.iter().map(|own| kinematics.equation(own, |var| var.kind() == SymbolKind::Speed));
        let point = self.point()?.on(on_others.collect::<Outcome<_>>()?);
        let both = [&others[..], own].concat();
        let allowed = Triangular::new(&both, priority, PROOF_WORK, &kinematics.assumed);
        let mut exact = true;
        for index in of_kind(ConstraintKind::Velocity) {
            let row = self.apply(&self.constraints.rows[index].on_speeds(kinematics)?)?;
            let twist = &along_own.of(&to_other.apply(&row)?)? - &along_other.of(&row)?;
            exact = exact && twist.is_zero() && self.is_total_derivative(&self.constraints.rows[index].function)?;
            if point.shows_nonzero(&twist, Scrutiny::Quick) {
                return Ok(Holonomy::NotIntegrable(index));
            }
            if !twist.is_zero()
                && !allowed.shows_zero(&twist)
                && !follows_from(&twist, &both, Budget::of(LAST_RESORT_WORK))
            {
                let label = kinematics.system.constraints[index].label();
                return match point.shows_nonzero(&twist, Scrutiny::Thorough) {
                    true => Ok(Holonomy::NotIntegrable(index)),
                    false => Err(undecided(&format!("`{label}` passes Frobenius' test")).into()),
                };
            }
        }
        Ok(Holonomy::Integrable { exact })
    }

    /// As it is written, in the model's coordinates: then its Lagrange derivative vanishes. A chart can hide that it is not.
    fn is_total_derivative(&self, function: &Value) -> Outcome<bool> {
        let kinematics = self.constraints.kinematics;
        let mut derivative: BTreeMap<_, _> =
            kinematics.gradient(function, SymbolKind::Coordinate)?.into_iter().collect();
        for (coordinate, momentum) in kinematics.gradient(function, SymbolKind::Speed)? {
            let entry = derivative.entry(coordinate).or_default();
            *entry = &*entry - &kinematics.rate(&momentum)?;
        }
        for entry in derivative.values() {
            if !self.shows_zero(&self.apply(&kinematics.in_chart(entry)?)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a term free of speeds drives a constraint.
    fn is_driven(&self, row: &Row) -> Outcome<bool> {
        let drift = self.apply(&row.drift)?;
        if drift.is_zero() {
            return Ok(false);
        }
        let is_strict = drift.definite(&self.constraints.kinematics.assumed).is_some_and(Definite::is_strict);
        if is_strict || self.point()?.shows_nonzero(&drift, Scrutiny::Thorough) {
            return Ok(true);
        }
        match self.shows_zero(&drift)? {
            true => Ok(false),
            false => Err(undecided("a constraint's term without speeds is zero").into()),
        }
    }

    pub fn rheonomy(&self, evaluator: &dyn Evaluate) -> Outcome<Rheonomy> {
        let kinematics = self.constraints.kinematics;
        let value = |expr: &Expr| self.apply(&evaluator.value(expr, Frame::Model)?);
        for (index, (constraint, row)) in kinematics.system.constraints.iter().zip(&self.constraints.rows).enumerate() {
            if value(&constraint.function)?.has(SymbolKind::Time) {
                return Ok(Rheonomy::MovingConstraint(index));
            }
            if self.is_driven(row)? {
                return Ok(Rheonomy::DrivenConstraint(index));
            }
        }
        for gap in kinematics.system.intermittent.iter().map(|own| own.gap) {
            if kinematics
                .system
                .row(gap)
                .map(|row| value(&row.function))
                .transpose()?
                .is_some_and(|own| own.has(SymbolKind::Time))
            {
                return Ok(Rheonomy::MovingConstraint(gap.index()));
            }
        }
        for (index, body) in kinematics.system.bodies.iter().enumerate() {
            let angles = body.shape.angles();
            for part in body.position.iter().chain(angles) {
                if value(part)?.has(SymbolKind::Time) {
                    return Ok(Rheonomy::MovingBody(index));
                }
            }
        }
        Ok(Rheonomy::Scleronomic)
    }
}
