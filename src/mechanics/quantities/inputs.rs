//! What the meaning of a quantity may use.

use crate::algebra::Value;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::constraints::Constraints;
use crate::mechanics::dynamics::{Energies, Equations};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, Kinematics};

/// The layers that are built so far. The front end keeps a quantity out of the statements that it depends on.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub constraints: Option<&'a Constraints<'a>>,
    pub equations: Option<&'a Equations<'a>>,
    pub evaluator: &'a dyn Evaluate,
}

pub fn built<T>(layer: Option<T>) -> Outcome<T> {
    Ok(layer.ok_or_else(|| Diagnostic::input("this depends on a quantity that follows from it"))?)
}

impl<'a> Inputs<'a> {
    pub fn constraints(self) -> Outcome<&'a Constraints<'a>> {
        built(self.constraints)
    }

    pub fn equations(self) -> Outcome<&'a Equations<'a>> {
        built(self.equations)
    }

    pub fn energies(self) -> Energies<'a> {
        Energies { kinematics: self.kinematics, evaluator: self.evaluator }
    }

    /// In the model's frame.
    pub fn value(self, expr: &Expr) -> Outcome<Value> {
        self.evaluator.value(expr, Frame::Model)
    }

    /// Of a coordinate of the model.
    pub fn index(self, coordinate: &Name) -> Outcome<usize> {
        let variables = &self.kinematics.variables;
        let outside = || Diagnostic::input(format!("`{coordinate}` is not one of the model's coordinates"));
        Ok(variables.index(variables.named(coordinate)).ok_or_else(outside)?)
    }
}
