//! The algebraic meaning of each quantity: a file for each chapter of the table, which matches on all its rows.
//!
//! The chapters whose values depend on a `where` as a whole are in `closed_forms`, and `Mechanisms` is in `multibody`.

mod canonical;
mod energy;
mod formulas;
mod inputs;
mod kinematics;
mod matrices;
mod momenta;
mod parts;
mod reactions;
mod structure;

pub use formulas::formula;
pub use inputs::{Inputs, built};
pub use kinematics::written_out;
pub use matrices::determinant;
pub use parts::ContactGeometry;
pub use reactions::{gradient_length, row_gradient};

use super::failure::{Failure, Outcome};
use crate::algebra::Value;
use crate::diagnostic::Diagnostic;
use crate::expr::Quantity;

/// One component, in the model's frame unless the quantity is one of the chart.
pub fn meaning(inputs: Inputs, quantity: &Quantity, component: usize) -> Outcome<Value> {
    let value = match (formula(inputs.kinematics.system, quantity, component), quantity) {
        (Some(formula), _) => inputs.value(&formula)?,
        (_, Quantity::Parts(own)) => parts::meaning(inputs, own, component)?,
        (_, Quantity::Structural(own)) => structure::meaning(inputs, own)?,
        (_, Quantity::Reactions(own)) => reactions::meaning(inputs, own)?.swap_remove(component),
        (_, Quantity::Energy(own)) => energy::meaning(inputs, own)?,
        (_, Quantity::Matrices(own)) => matrices::meaning(inputs, own, component)?,
        (_, Quantity::Canonical(own)) => canonical::meaning(inputs, own)?,
        (_, Quantity::Kinematic(_) | Quantity::Momenta(_) | Quantity::Phases(_) | Quantity::Mechanisms(_)) => {
            return Err(Failure::Declined);
        }
        (
            _,
            Quantity::Impacts(_)
            | Quantity::Equilibrium(_)
            | Quantity::Roots(_)
            | Quantity::Calculus(_)
            | Quantity::Restricted(_),
        ) => {
            let name = quantity.signature().name();
            return Err(Diagnostic::input(format!("`{name}` may stand only in a result or a claim")).into());
        }
    };
    #[cfg(test)]
    let value = super::planted::sign(quantity, value);
    Ok(value)
}
