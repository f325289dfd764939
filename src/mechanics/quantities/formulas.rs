//! The quantities that are formulas in others. Polynomials and graphs read the same ones.

use super::{energy, kinematics, momenta, parts};
use crate::expr::quantity::Phases;
use crate::expr::{Expr, Quantity};
use crate::model::{Grip, System};

pub fn formula(system: &System, quantity: &Quantity, component: usize) -> Option<Expr> {
    match quantity {
        Quantity::Kinematic(own) => Some(kinematics::formula(system, own, component)),
        Quantity::Parts(own) => parts::formula(system, own, component),
        Quantity::Momenta(own) => Some(momenta::formula(system, own, component)),
        Quantity::Energy(own) => energy::formula(system, own),
        Quantity::Phases(own) => {
            let mode = system.intermittent[own.of()].mode;
            Some(Expr::number(i64::from(match own {
                Phases::Closed { .. } => mode.closed == Some(true),
                Phases::Opened { .. } => mode.closed == Some(false),
                Phases::Stuck { .. } => mode.grip == Some(Grip::Stuck),
            })))
        }
        _ => None,
    }
}
