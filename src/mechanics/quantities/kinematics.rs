//! Points and spins of rigid bodies, turn by turn.

use crate::mechanics::kinematics::vectors;

use crate::expr::quantity::{Attitude, BodyVector, Kinematic};
use crate::expr::{Expr, Frame, Kind, Quantity};
use crate::model::System;

pub fn formula(system: &System, quantity: &Kinematic, component: usize) -> Expr {
    match quantity {
        Kinematic::Point { pose, offset } => {
            pose.centre[component].clone() + in_space(&pose.attitude, offset, component)
        }
        Kinematic::InSpace { attitude, vector } => in_space(attitude, vector, component),
        Kinematic::InAxes { attitude, vector } => vectors::in_axes(&attitude.turns, &vector.0).swap_remove(component),
        Kinematic::Carried { pose, at } => {
            vectors::carried(&pose.centre, &pose.attitude.turns, &at.0).swap_remove(component)
        }
        Kinematic::AngularVelocity { attitude } => {
            vectors::spin_in_axes(&attitude.turns).swap_remove(if attitude.is_planar { 2 } else { component })
        }
        // A coordinate that rolls along follows through its speed alone.
        Kinematic::Virtual { position, by } if by.frame == Frame::Independent => {
            position.0.clone().rate().partial(Expr::symbol(&by.coordinate).rate(), by.frame)
        }
        Kinematic::Virtual { position, by } => position.0.clone().partial(Expr::symbol(&by.coordinate), by.frame),
        Kinematic::VirtualRotation { attitude, by } => {
            let spin = Expr::component(Kinematic::AngularVelocity { attitude: attitude.clone() }, component);
            spin.partial(Expr::symbol(&by.coordinate).rate(), by.frame)
        }
        Kinematic::Centre { body } => system.bodies[*body].position[component].clone(),
        Kinematic::Angles { body } => system.bodies[*body].shape.angles()[component].clone(),
    }
}

/// The expression with each point of a body, and each vector in its axes, in sines and cosines.
pub fn written_out(expr: &Expr) -> Expr {
    expr.replace(|node| {
        let Kind::Quantity(Quantity::Kinematic(own), component) = node.kind() else { return None };
        let written = match own {
            Kinematic::Point { pose, offset } => {
                pose.centre[*component].clone() + in_space(&pose.attitude, offset, *component)
            }
            Kinematic::InSpace { attitude, vector } => in_space(attitude, vector, *component),
            _ => return None,
        };
        Some(written_out(&written))
    })
}

fn in_space(attitude: &Attitude, vector: &BodyVector, component: usize) -> Expr {
    vectors::in_space(&attitude.turns, &vector.0).swap_remove(component)
}
