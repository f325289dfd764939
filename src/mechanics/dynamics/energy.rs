//! The energies and the applied forces, from the file's bodies and statements.

use crate::algebra::{Ratio, SymbolKind, Value};
use crate::expr::quantity::Attitude;
use crate::expr::{BodyId, Expr, Frame, Kind};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::vectors::{spin_in_axes, spin_in_space};
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::model::{Body, LoadTarget, Term};

fn half(value: &Value) -> Value {
    value.scaled(&Ratio::new(1, 2))
}

/// Reads the bodies and statements of the model.
#[derive(Clone, Copy)]
pub struct Energies<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub evaluator: &'a dyn Evaluate,
}

impl Energies<'_> {
    /// In body axes.
    fn angular_velocity(&self, attitude: &Attitude) -> Outcome<Vec<Value>> {
        let mut spin = self.evaluator.values(&spin_in_axes(&attitude.turns), Frame::Model)?;
        Ok(if attitude.is_planar { spin.split_off(2) } else { spin })
    }

    /// None for a particle.
    fn spin(&self, body: BodyId) -> Outcome<Vec<Value>> {
        self.kinematics.system.attitude(body).map_or(Ok(Vec::new()), |attitude| self.angular_velocity(&attitude))
    }

    /// The terms of these statements, kept apart so that each meets only its own coordinates.
    fn summands(&self, statements: &[Term]) -> Outcome<Vec<Value>> {
        let read = |statement: &Term| {
            let summands = match statement.value.kind() {
                Kind::Sum(summands) => summands,
                _ => std::slice::from_ref(&statement.value),
            };
            self.evaluator.values(summands, Frame::Model).map_err(|failure| failure.located(statement.span))
        };
        Ok(statements.iter().map(read).collect::<Outcome<Vec<_>>>()?.concat())
    }

    pub fn kinetic_terms(&self) -> Outcome<Vec<Value>> {
        self.kinetic_of(|_| true)
    }

    /// The terms whose Lagrange derivative is inertia. A particle that exchanges matter has a law of its own.
    pub fn inertial_terms(&self) -> Outcome<Vec<Value>> {
        Ok([self.kinetic_of(|body| body.exchange.is_none())?, self.summands(&self.kinematics.system.lagrangian)?]
            .concat())
    }

    fn kinetic_of(&self, counts: fn(&Body) -> bool) -> Outcome<Vec<Value>> {
        let mut terms = self.summands(&self.kinematics.system.kinetic)?;
        for (index, body) in self.kinematics.system.bodies.iter_enumerated().filter(|(_, body)| counts(body)) {
            let own = || {
                let (mass, mut twice) = (self.evaluator.value(&body.mass, Frame::Model)?, Vec::new());
                for component in self.evaluator.values(&body.position, Frame::Model)? {
                    twice.push(&mass * &self.kinematics.rate(&component)?.pow(2));
                }
                let spin = self.spin(index)?;
                for (row, column, entry) in body.shape.inertia() {
                    twice.push(&self.evaluator.value(entry, Frame::Model)? * &(&spin[row] * &spin[column]));
                }
                Outcome::Ok(half(&twice.into_iter().sum()))
            };
            terms.push(own().map_err(|failure| failure.located(body.span))?);
        }
        Ok(terms)
    }

    pub fn potential_terms(&self) -> Outcome<Vec<Value>> {
        self.potential_of(|_| true)
    }

    fn potential_of(&self, counts: fn(&Body) -> bool) -> Outcome<Vec<Value>> {
        let mut terms = self.summands(&self.kinematics.system.potential)?;
        for body in self.kinematics.system.bodies.iter().filter(|body| counts(body)) {
            let depth = Expr::sum(
                self.kinematics.system.gravity.iter().zip(&body.position).map(|(g, x)| g.clone() * x.clone()),
            );
            terms.push(-&self.evaluator.value(&(body.mass.clone() * depth), Frame::Model)?);
        }
        Ok(terms)
    }

    /// m r″ = m g + m′ (V − r′) for each axis of each particle that exchanges matter: the position, and the two sides.
    pub fn exchanges(&self) -> Outcome<Vec<[Value; 3]>> {
        let (system, mut all) = (self.kinematics.system, Vec::new());
        for (body, exchange) in system.bodies.iter().filter_map(|body| Some((body, body.exchange.as_ref()?))) {
            for (axis, (position, matter)) in body.position.iter().zip(exchange).enumerate() {
                let (mass, velocity) = (body.mass.clone(), position.clone().rate());
                let weight = system.gravity.get(axis).map_or(Expr::number(0), |field| mass.clone() * field.clone());
                let force = weight + mass.clone().rate() * (matter.clone() - velocity.clone());
                let [position, mass, velocity, force] =
                    [position, &mass, &velocity, &force].map(|own| self.evaluator.value(own, Frame::Model));
                all.push([position?, &mass? * &self.kinematics.rate(&velocity?)?, force?]);
            }
        }
        Ok(all)
    }

    pub fn applied_forces(&self) -> Outcome<Vec<Value>> {
        let mut forces = vec![Vec::new(); self.kinematics.variables.model.len()];
        let mut add = |weight: &Value, of: &Value, by: SymbolKind| {
            self.kinematics
                .gradient(of, by)?
                .into_iter()
                .for_each(|(index, slope)| forces[index].push(weight * &slope));
            Outcome::Ok(())
        };
        let downhill = Value::number(-1);
        self.potential_of(|body| body.exchange.is_none())?
            .iter()
            .try_for_each(|term| add(&downhill, term, SymbolKind::Coordinate))?;
        self.exchanges()?.iter().try_for_each(|[position, _, force]| add(force, position, SymbolKind::Coordinate))?;
        self.summands(&self.kinematics.system.dissipation)?
            .iter()
            .try_for_each(|term| add(&downhill, term, SymbolKind::Speed))?;
        for load in &self.kinematics.system.loads {
            let mut add_load = || {
                let (moved, by) = match &load.on {
                    LoadTarget::Position(point) => {
                        (self.evaluator.values(point, Frame::Model)?, SymbolKind::Coordinate)
                    }
                    LoadTarget::Velocity(velocity) => {
                        (self.evaluator.values(velocity, Frame::Model)?, SymbolKind::Speed)
                    }
                    LoadTarget::Rotation(turns) => {
                        (self.evaluator.values(&spin_in_space(turns), Frame::Model)?, SymbolKind::Speed)
                    }
                };
                self.evaluator
                    .values(&load.value, Frame::Model)?
                    .iter()
                    .zip(&moved)
                    .try_for_each(|(force, moved)| add(force, moved, by))
            };
            add_load().map_err(|failure| failure.located(load.span))?;
        }
        Ok(forces.into_iter().map(|terms| terms.into_iter().sum()).collect())
    }
}
