//! The value of any expression of the system.
//!
//! Accelerations and multipliers stay atoms until a value is resolved, so what does not depend on
//! them never needs the equations solved.

use super::constraints::Constraints;
use super::dynamics::{Equations, Solution};
use super::failure::{Failure, Outcome};
use super::kinematics::{Evaluate, Kinematics, unknowns_in};
use super::quantities::{Inputs, built, meaning};
use crate::algebra::{Assumptions, Reader, Substitution, SymbolKind, Value};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Kind};
use crate::model::Placement;

/// Reads expressions by the layers that are built so far. Each layer is built with the evaluator of those below it.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub kinematics: &'a Kinematics<'a>,
    constraints: Option<&'a Constraints<'a>>,
    equations: Option<&'a Equations<'a>>,
    solution: Option<&'a Solution<'a>>,
}

struct InFrame<'a> {
    evaluator: Evaluator<'a>,
    frame: Frame,
}

impl Reader for InFrame<'_> {
    type Error = Failure;

    fn assumptions(&self) -> &Assumptions {
        &self.evaluator.kinematics.assumed
    }

    fn read(&mut self, expr: &Expr) -> Outcome<Value> {
        let Self { evaluator, frame } = *self;
        evaluator.kinematics.remembered(expr, frame, || match self.elementary(expr)? {
            Some(value) => Ok(value),
            None if frame == Frame::Chart => evaluator.kinematics.in_chart(&evaluator.value(expr, Frame::Model)?),
            None => evaluator.mechanical(expr),
        })
    }
}

impl Evaluate for Evaluator<'_> {
    fn value(&self, expr: &Expr, frame: Frame) -> Outcome<Value> {
        if frame == Frame::Independent {
            return self.in_independent_speeds(self.value(expr, Frame::Chart)?);
        }
        let frame = if self.kinematics.system.chart.is_some() { frame } else { Frame::Model };
        InFrame { evaluator: *self, frame }.read(expr)
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(kinematics: &'a Kinematics<'a>) -> Self {
        Self { kinematics, constraints: None, equations: None, solution: None }
    }

    pub fn with_constraints(constraints: &'a Constraints<'a>) -> Self {
        Self { constraints: Some(constraints), ..Self::new(constraints.kinematics) }
    }

    pub fn with_equations(equations: &'a Equations<'a>) -> Self {
        Self { equations: Some(equations), ..Self::with_constraints(equations.constraints) }
    }

    pub fn with_solution(solution: &'a Solution<'a>) -> Self {
        Self { solution: Some(solution), ..Self::with_equations(solution.equations) }
    }

    pub fn inputs(&self) -> Inputs<'_> {
        Inputs {
            kinematics: self.kinematics,
            constraints: self.constraints,
            equations: self.equations,
            evaluator: self,
        }
    }

    pub fn solution(&self) -> Outcome<&'a Solution<'a>> {
        built(self.solution)
    }

    /// As a function of the state alone.
    pub fn solved(&self, expr: &Expr) -> Outcome<Value> {
        self.in_independent_speeds(
            self.solution()?.determinate(&self.solution()?.resolve(&self.value(expr, Frame::Chart)?)?)?,
        )
    }

    pub fn in_independent_speeds(&self, value: Value) -> Outcome<Value> {
        let Kinematics { system, variables, assumed, .. } = self.kinematics;
        if system.dependent_speeds.is_empty() {
            return Ok(value);
        }
        let mut images = Vec::new();
        for Placement { coordinate, value, .. } in &system.dependent_speeds {
            let (jet, image) = (variables.jet(coordinate), self.value(value, Frame::Model)?);
            images.extend([(jet.initial_speed, self.kinematics.at_start(&image)?), (jet.speed, image)]);
        }
        Ok(Substitution::new(assumed, images).apply(&value)?)
    }

    fn mechanical(&self, expr: &Expr) -> Outcome<Value> {
        match expr.kind() {
            Kind::Time => Ok(self.kinematics.variables.time.into()),
            Kind::Symbol(name) => Ok(self.kinematics.variables.named(name).into()),
            // An assumption on the start is read before the equations are solved.
            Kind::Initial(of) if self.solution.is_none() => self.kinematics.at_start(&self.value(of, Frame::Chart)?),
            Kind::Initial(of) => self.kinematics.at_start(&self.solved(of)?),
            Kind::Rate(of) => {
                let value = self.value(of, Frame::Model)?;
                match unknowns_in(&value).is_empty() {
                    true => self.by_work_and_energy(self.kinematics.rate(&value)?),
                    false => self.kinematics.rate(&self.solved(of)?),
                }
            }
            Kind::Partial { of, by, frame } => {
                let value = self.value(of, *frame)?;
                let value = if unknowns_in(&value).is_empty() { value } else { self.solved(of)? };
                let by = self.value(by, Frame::Model)?.as_var();
                let is_by_position = by.is_some_and(|by| by.kind() == SymbolKind::Coordinate);
                if *frame == Frame::Independent && is_by_position && self.kinematics.system.chart.is_none() {
                    let error =
                        Diagnostic::input("this derivative needs every other coordinate in terms of the chart's");
                    return Err(error
                        .hint("give them after a colon in the `chart`, or give their ranges with `assume`")
                        .into());
                }
                Ok(value.partial(
                    by.ok_or_else(|| Diagnostic::input("a derivative is taken by one variable"))?,
                    &self.kinematics.assumed,
                )?)
            }
            Kind::Quantity(quantity, component) => meaning(self.inputs(), quantity, *component),
            _ => Err(Diagnostic::input("a scalar is needed here").into()),
        }
    }

    /// The rate of an energy, with the work of the forces put for the accelerations.
    fn by_work_and_energy(&self, rate: Value) -> Outcome<Value> {
        if rate.has(SymbolKind::Speed) && rate.has(SymbolKind::Acceleration) {
            let balance =
                &(&rate - &self.inputs().equations()?.unbalanced_power) + &self.inputs().constraints()?.power();
            if !balance.has(SymbolKind::Acceleration) {
                return Ok(balance);
            }
        }
        Ok(rate)
    }
}
