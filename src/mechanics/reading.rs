//! The value of any expression of the system.
//!
//! Accelerations and multipliers stay atoms until a value is resolved, so what does not depend on
//! them never needs the equations solved.

use super::Mechanism;
use super::failure::{Failure, Outcome, listed};
use super::leaves::unknowns_in;
use crate::algebra::{Reader, Role, Value};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Kind, Name, Quantity};

struct Reading<'m, 'a> {
    mechanism: &'m Mechanism<'a>,
    frame: Frame,
}

impl Reader for Reading<'_, '_> {
    type Error = Failure;

    fn read(&mut self, expr: &Expr) -> Outcome<Value> {
        let (mechanism, key) = (self.mechanism, (expr.clone(), self.frame));
        if let Some(known) = mechanism.values.borrow().get(&key) {
            return Ok(known.clone());
        }
        let value = match self.elementary(expr)? {
            Some(value) => value,
            None if self.frame == Frame::Chart => mechanism.in_chart(&mechanism.value(expr, Frame::Model)?)?,
            None => mechanism.mechanical(expr)?,
        };
        mechanism.values.borrow_mut().insert(key, value.clone());
        Ok(value)
    }
}

impl Mechanism<'_> {
    /// In the chart's frame, no position or speed outside the chart is left.
    pub fn value(&self, expr: &Expr, frame: Frame) -> Outcome<Value> {
        let frame = if self.system.chart.is_some() { frame } else { Frame::Model };
        Reading { mechanism: self, frame }.read(expr)
    }

    pub fn values(&self, exprs: &[Expr], frame: Frame) -> Outcome<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, frame)).collect()
    }

    /// As a function of the state alone.
    pub fn solved(&self, expr: &Expr) -> Outcome<Value> {
        self.determinate(&self.resolve(&self.value(expr, Frame::Chart)?)?)
    }

    fn mechanical(&self, expr: &Expr) -> Outcome<Value> {
        match expr.kind() {
            Kind::Time => Ok(self.leaves.time.into()),
            Kind::Symbol(name) => Ok(self.leaves.symbol(name).into()),
            Kind::Initial(of) => self.at_start(&self.solved(of)?),
            Kind::Rate(of) => {
                let value = self.value(of, Frame::Model)?;
                match unknowns_in(&value).is_empty() {
                    true => self.by_work_and_energy(self.rate(&value)?),
                    false => self.rate(&self.solved(of)?),
                }
            }
            Kind::Partial { of, by, frame } => {
                let value = self.value(of, *frame)?;
                let value = if unknowns_in(&value).is_empty() { value } else { self.solved(of)? };
                let by = self.value(by, Frame::Model)?.as_var();
                Ok(value.partial(by.ok_or_else(|| Diagnostic::input("a derivative is taken by one variable"))?)?)
            }
            Kind::Quantity(quantity) => self.quantity(quantity),
            _ => Err(Diagnostic::input("a scalar is needed here").into()),
        }
    }

    fn quantity(&self, quantity: &Quantity) -> Outcome<Value> {
        let place = |name: &Name| {
            let outside = || Diagnostic::input(format!("`{name}` is not one of the model's coordinates"));
            self.leaves.place(self.leaves.symbol(name)).ok_or_else(outside)
        };
        Ok(match quantity {
            Quantity::Kinetic => self.kinetic_terms()?.into_iter().sum(),
            Quantity::Potential => self.potential_terms()?.into_iter().sum(),
            Quantity::AngularVelocity { body, axis } => self.angular_velocity(*body)?.swap_remove(*axis),
            Quantity::Mass(row, column) => {
                self.equations()?.inertia[place(row)?].partial(self.leaves.jet(column).acceleration)?
            }
            Quantity::Force(coordinate) => self.force(place(coordinate)?)?,
            Quantity::GeneralizedForce(coordinate, Frame::Chart) if self.system.chart.is_some() => {
                self.along_chart(self.leaves.symbol(coordinate), |place| Ok(self.equations()?.applied[place].clone()))?
            }
            Quantity::GeneralizedForce(coordinate, _) => self.equations()?.applied[place(coordinate)?].clone(),
            Quantity::Jacobian(constraint, coordinate) => {
                let (coordinate, mut gradient) = (place(coordinate)?, self.rows[*constraint].gradient.iter());
                gradient
                    .find(|slope| slope.coordinate == coordinate)
                    .map(|slope| slope.in_model.clone())
                    .unwrap_or_default()
            }
            Quantity::Gram(first, second) => self.gram(*first, *second)?,
            Quantity::Pull(constraint) => {
                self.row_through_mobility(*constraint, |place| self.in_chart(&self.force(place)?))?
            }
            Quantity::Multiplier(constraint) => self.leaves.multipliers[*constraint].into(),
            Quantity::Steepness { constraint, squares } => self.steepness(*constraint, squares)?,
            Quantity::Power => self.power(),
            Quantity::Rank => Value::number(self.rank() as i64),
            Quantity::Solve { .. } | Quantity::Mode { .. } => {
                return Err(Diagnostic::input("`solve` and `modes` may stand only in a result or a claim").into());
            }
        })
    }

    fn steepness(&self, constraint: usize, squares: &[(Name, Expr)]) -> Outcome<Value> {
        let locus = self.locus()?;
        let square = |(_, square): &(Name, Expr)| locus.shorten(self, &self.value(square, Frame::Chart)?);
        let values = squares.iter().map(square).collect::<Outcome<Vec<_>>>()?;
        for other in &values[1..] {
            let difference = other - &values[0];
            if self.point.shows_nonzero(&difference) || !locus.shows_zero(self, &difference)? {
                let label = self.system.constraints[constraint].label();
                let message =
                    format!("the force of `{label}` differs between {}", listed(squares.iter().map(|(name, _)| name)));
                let hint =
                    format!("say on which, as in `normal({label}, {0})` or `tension({label}, {0})`", squares[0].0);
                return Err(Diagnostic::input(message).hint(hint).into());
            }
        }
        Ok(values[0].sqrt()?)
    }

    /// The rate of an energy, with the work of the forces put for the accelerations.
    fn by_work_and_energy(&self, rate: Value) -> Outcome<Value> {
        if rate.has(Role::Speed) && rate.has(Role::Acceleration) {
            let balance = &(&rate - &self.equations()?.unbalanced_power) + &self.power();
            if !balance.has(Role::Acceleration) {
                return Ok(balance);
            }
        }
        Ok(rate)
    }
}
