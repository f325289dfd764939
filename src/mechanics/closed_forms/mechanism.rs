//! Closed forms for a mechanism that is worked on a graph. They are searched for in a system with the same names and
//! ranges and no mechanics, and this is all that the search learns of the real one.

use crate::algebra::{Value, Var};
use crate::expr::quantity::{Equilibrium, Restricted, Roots, Steady};
use crate::expr::{Expr, Quantity};
use crate::mechanics::failure::Outcome;
use crate::model::{Given, System};

/// Of the motion near a steady state.
pub struct Pencil {
    /// Singular at each s of a departure that goes as exp(s t).
    pub matrix: Vec<Vec<Value>>,
    /// How many independent coordinates have positions.
    pub freedoms: usize,
}

pub trait Mechanism {
    /// As a formula of a state that nothing ties, under these values.
    fn in_state(&self, expr: &Expr, given: &Given) -> Outcome<Expr>;

    fn pencil(&self, about: &Steady, given: &Given, exponent: Var) -> Outcome<Pencil>;
}

/// Whether that is enough for it.
pub fn needs_no_mechanics(system: &System, quantity: &Quantity, given: &Given) -> bool {
    use Equilibrium::{Characteristic, Eigenvalues, Growth, Modes, Stable};
    match quantity {
        Quantity::Roots(own) => *own != Roots::Equilibria,
        Quantity::Calculus(own) => {
            let (operand, variable) = own.operand();
            variable != Expr::time() && system.momenta_held_in(&operand, &variable).is_none()
        }
        Quantity::Equilibrium(
            Characteristic { .. } | Eigenvalues { .. } | Growth { .. } | Modes { .. } | Stable { .. },
        ) => true,
        Quantity::Restricted(Restricted::Where { .. }) => !given.has_start(),
        Quantity::Structural(_) => given.0.is_empty(),
        _ => false,
    }
}
