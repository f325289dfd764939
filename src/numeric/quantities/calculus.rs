//! An operator has no formula here. `verify` samples its operand, as a [`Curve`](crate::numeric::Curve) or as a
//! [`Signal`](crate::numeric::Signal) along a motion.

use crate::expr::Expr;
use crate::expr::quantity::{Calculus, Restricted};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::Id;

pub fn meaning(quantity: &Calculus) -> Option<Vec<Id>> {
    use Calculus::*;
    match quantity {
        Series { .. }
        | Limit { .. }
        | Integral { .. }
        | Maximum { .. }
        | Minimum { .. }
        | Argmax { .. }
        | Argmin { .. } => None,
        Period | Average { .. } | InTime { .. } | When { .. } | Lasting { .. } | Amplitude { .. } => None,
    }
}

/// `verify` finds a state that meets the values.
pub fn restricted(Restricted::Where { .. }: &Restricted) -> Option<Vec<Id>> {
    None
}

impl Compiler<'_> {
    /// In the chart, and with the values of the `where`, which may hold the variables and each other.
    pub fn with_values(&mut self, expr: &Expr, variables: &[Id]) -> Id {
        let (mut value, mut values) = (self.lower(expr), self.equations(&self.given.clone()));
        values.retain(|(target, _)| !variables.contains(target) && self.graph.as_variable(*target).is_some());
        for _ in 0..=values.len() {
            let mut known = self.images(values.clone());
            value = self.graph.substitute(value, &mut known);
        }
        value
    }
}
