//! A root has no formula here. `verify` reaches a state at which the closed form holds, tests the equation there,
//! and scans for other roots.

use crate::expr::quantity::Roots;
use crate::numeric::graph::Id;

pub fn meaning(quantity: &Roots) -> Option<Vec<Id>> {
    match quantity {
        Roots::Solve { .. } | Roots::Simultaneous { .. } | Roots::Solutions { .. } | Roots::Equilibria => None,
    }
}
