//! The centre of mass and the momenta, summed over the bodies.

use crate::mechanics::kinematics::vectors::{Vector, cross, in_space, minus, plus, rate, scaled, times};

use crate::expr::Expr;
use crate::expr::quantity::{Kinematic, Momenta};

use crate::model::{Body, System};

pub fn formula(system: &System, quantity: &Momenta, component: usize) -> Expr {
    let bodies = &system.bodies;
    let total = |term: &dyn Fn(&Body) -> Expr| Expr::sum(bodies.iter().map(term));
    match quantity {
        Momenta::CentreOfMass => {
            total(&|body| times(&body.mass, &body.position[component])) / total(&|body| body.mass.clone())
        }
        Momenta::Linear => total(&|body| body.mass.clone() * body.position[component].clone().rate()),
        Momenta::Angular { of, about } => {
            let own = |body: &Body| {
                angular_momentum(body, &about.0).swap_remove(if about.0.len() == 3 { component } else { 2 })
            };
            of.map_or_else(|| total(&own), |body| own(&bodies[body]))
        }
    }
}

/// m (r − P) × r′, and I ω taken from body axes to those of space.
fn angular_momentum(body: &Body, about: &[Expr]) -> Vector {
    let orbital = scaled(&cross(&minus(&body.position, about), &rate(&body.position)), &body.mass);
    let Some(attitude) = body.attitude() else { return orbital };
    let mut spin = vec![Expr::number(0); 3];
    for (row, column, entry) in body.shape.inertia() {
        let (row, turning) =
            (if attitude.is_planar { 2 } else { row }, Kinematic::AngularVelocity { attitude: attitude.clone() });
        spin[row] = spin[row].clone() + times(entry, &Expr::component(turning, column));
    }
    plus(&orbital, &in_space(&attitude.turns, &spin))
}
