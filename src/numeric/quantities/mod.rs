//! The numerical meaning of each quantity: a file for each chapter of the table, which matches on all its rows.
//!
//! Each takes another way than its algebraic meaning where there is one.

mod calculus;
mod canonical;
mod energy;
mod equilibrium;
mod impacts;
mod kinematics;
mod matrices;
mod mechanisms;
mod momenta;
mod parts;
mod reactions;
mod roots;
mod steady_speeds;
mod structure;

use super::compiler::Compiler;
use super::graph::Id;
use crate::expr::Quantity;

impl Compiler<'_> {
    /// One component. What the equations of motion cannot give, as in a load that is still being read, has no value.
    pub(super) fn quantity(&mut self, quantity: &Quantity, component: usize) -> Id {
        let components = match quantity {
            Quantity::Kinematic(own) => Some(kinematics::meaning(self, own)),
            Quantity::Parts(own) => parts::meaning(self, own),
            Quantity::Momenta(own) => Some(momenta::meaning(self, own)),
            Quantity::Structural(own) => structure::meaning(self, own),
            Quantity::Reactions(own) => reactions::meaning(self, own),
            Quantity::Energy(own) => energy::meaning(self, own),
            Quantity::Mechanisms(own) => mechanisms::meaning(self, own),
            Quantity::Equilibrium(own) => equilibrium::meaning(self, own),
            Quantity::Matrices(own) => Some(matrices::meaning(self, own)),
            Quantity::Canonical(own) => canonical::meaning(self, own).map(|value| vec![value]),
            Quantity::Calculus(own) => calculus::meaning(own),
            Quantity::Restricted(own) => calculus::restricted(own),
            Quantity::Phases(own) => Some(vec![impacts::mode(self, own)]),
            Quantity::Impacts(own) => impacts::meaning(self, own).map(|value| vec![value]),
            Quantity::Roots(own) => roots::meaning(own),
        };
        components.and_then(|all| all.get(component).copied()).unwrap_or(Id::UNDEFINED)
    }
}
