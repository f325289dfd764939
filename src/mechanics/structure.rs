//! Counting and classifying the constraints.

use rustc_hash::FxHashMap;

use super::Mechanism;
use super::failure::Outcome;
use super::setting::{LAST_RESORT_WORK, PROOF_WORK, Setting, urgency};
use crate::algebra::{Budget, Derivative, Role, Substitution, Triangular, Value, Var, dependencies, follows_from};
use crate::derivation::{Holonomy, Rheonomy, Structure};
use crate::expr::{Expr, Frame, Name};
use crate::model::{ConstraintKind, Shape};

impl Mechanism<'_> {
    pub fn structure(&self) -> Outcome<Structure> {
        let locus = self.locus()?;
        let (holonomy, rheonomy) = (self.holonomy(&locus)?, self.rheonomy(&locus)?);
        Ok(Structure { rank: self.rank(), redundant: self.redundant(), holonomy, rheonomy })
    }

    pub fn row_dependencies(&self, rows: impl IntoIterator<Item = usize>) -> Vec<Option<Vec<usize>>> {
        let at_point = |place: usize| {
            self.rows[place]
                .gradient
                .iter()
                .map(|slope| (slope.coordinate, self.point.value(&slope.in_chart)))
                .collect()
        };
        dependencies(rows.into_iter().map(at_point))
    }

    pub fn rank(&self) -> usize {
        self.rows.len() - self.redundant().len()
    }

    /// For each row that depends on earlier ones: those, and itself.
    pub fn redundant(&self) -> Vec<Vec<usize>> {
        let rows = self.row_dependencies(0..self.rows.len()).into_iter().enumerate();
        rows.filter_map(|(place, on)| Some(on?.into_iter().chain([place]).collect())).collect()
    }

    /// The sample shows that the rank is no less. Exact algebra must show that it is no more.
    pub fn rank_is_proved(&self) -> Outcome<bool> {
        self.rank_proof.get(|| self.prove_rank()).copied()
    }

    fn prove_rank(&self) -> Outcome<bool> {
        let on_speeds = |place: &usize| self.system.constraints[*place].kind == ConstraintKind::Velocity;
        let locus = self.locus()?;
        for mut set in self.redundant() {
            // The chart's own tangents lie in the kernel of the position constraints.
            if self.system.chart.is_some() && !set.iter().any(on_speeds) {
                continue;
            }
            let Some(dependent) = set.pop() else { continue };
            let others = set.iter().map(|place| self.on_speeds(&self.rows[*place]));
            let on_positions =
                locus.constraints(self)?.iter().filter(|equation| !equation.has(Role::Speed)).cloned().map(Ok);
            let equations = on_positions.chain(others).collect::<Outcome<Vec<_>>>()?;
            let dependent = self.on_speeds(&self.rows[dependent])?;
            if !Triangular::new(&equations, urgency, PROOF_WORK / 10).shows_zero(&dependent)
                && !follows_from(&dependent, &equations, Budget::of(LAST_RESORT_WORK))
                && !Triangular::new(&equations, urgency, PROOF_WORK).shows_zero(&dependent)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Frobenius' test: for any two velocities v and w that the constraints allow, the change of
    /// each row at w along v equals its change at v along w.
    pub fn holonomy(&self, setting: &Setting) -> Outcome<Holonomy> {
        let of_kind = |kind| (0..self.rows.len()).filter(move |place| self.system.constraints[*place].kind == kind);
        if let Some(place) = of_kind(ConstraintKind::OneSided).next() {
            return Ok(Holonomy::OneSided(place));
        }
        if of_kind(ConstraintKind::Velocity).next().is_none() {
            return Ok(Holonomy::Positions);
        }
        let other_speed = |place: usize| Var::leaf(Expr::symbol(&Name::subscripted("·speed", place)), Role::Speed);
        let state = || self.leaves.state.iter().enumerate();
        let mut to_other: Substitution = state().map(|(place, jet)| (jet.speed, other_speed(place).into())).collect();
        let along = |speeds: FxHashMap<Var, Value>| {
            let time = self.leaves.time;
            Derivative::new(move |var| if var == time { Some(Value::number(1)) } else { speeds.get(&var).cloned() })
        };
        let mut along_own = along(state().map(|(_, jet)| (jet.position, jet.speed.into())).collect());
        let mut along_other = along(state().map(|(place, jet)| (jet.position, other_speed(place).into())).collect());

        let own = setting.constraints(self)?;
        let others = own.iter().filter(|equation| equation.has(Role::Speed)).map(|equation| to_other.apply(equation));
        let both: Vec<_> = others.chain(own.iter().cloned().map(Ok)).collect::<Result<_, _>>()?;
        let allowed = Triangular::new(&both, urgency, PROOF_WORK);
        let mut exact = true;
        for place in of_kind(ConstraintKind::Velocity) {
            let row = setting.apply(&self.on_speeds(&self.rows[place])?)?;
            let twist = &along_own.of(&to_other.apply(&row)?)? - &along_other.of(&row)?;
            exact &= twist.is_zero();
            if !twist.is_zero() && !allowed.shows_zero(&twist) {
                return Ok(Holonomy::NotIntegrable(place));
            }
        }
        Ok(Holonomy::Integrable { exact })
    }

    pub fn rheonomy(&self, setting: &Setting) -> Outcome<Rheonomy> {
        let value = |expr: &Expr| setting.apply(&self.value(expr, Frame::Model)?);
        for (place, (constraint, row)) in self.system.constraints.iter().zip(&self.rows).enumerate() {
            if value(&constraint.function)?.has(Role::Time) {
                return Ok(Rheonomy::MovingConstraint(place));
            }
            if !setting.apply(&row.drift)?.is_zero() {
                return Ok(Rheonomy::DrivenConstraint(place));
            }
        }
        for (place, body) in self.system.bodies.iter().enumerate() {
            let angles = match &body.shape {
                Shape::Point => Vec::new(),
                Shape::Planar { angle, .. } => vec![angle],
                Shape::Spatial { rotation, .. } => rotation.iter().map(|turn| &turn.angle).collect(),
            };
            for part in body.position.iter().chain(angles) {
                if value(part)?.has(Role::Time) {
                    return Ok(Rheonomy::MovingBody(place));
                }
            }
        }
        Ok(Rheonomy::Scleronomic)
    }
}
