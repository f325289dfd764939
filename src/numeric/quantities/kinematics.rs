//! Points and spins of rigid bodies, from their rotation matrices.

use crate::expr::Expr;
use crate::expr::quantity::{Attitude, BodyVector, Kinematic, Variation};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::Id;

pub fn meaning(compiler: &mut Compiler, quantity: &Kinematic) -> Vec<Id> {
    let system = compiler.system;
    match quantity {
        Kinematic::Point { pose, offset } => {
            let (centre, arm) = (compiler.lower_all(&pose.centre), in_space(compiler, &pose.attitude, offset));
            centre.into_iter().zip(arm).map(|(centre, arm)| compiler.graph.add(centre, arm)).collect()
        }
        Kinematic::InSpace { attitude, vector } => in_space(compiler, attitude, vector),
        Kinematic::InAxes { attitude, vector } => {
            let vector = compiler.lower_all(&vector.0);
            compiler.in_axes(&attitude.turns, &vector)
        }
        Kinematic::Carried { pose, at } => {
            let at = compiler.lower_all(&at.0);
            compiler.carried(&pose.centre, if at.len() > 1 { &pose.attitude.turns } else { &[] }, &at)
        }
        Kinematic::AngularVelocity { attitude } => compiler.angular_velocity(attitude),
        // A virtual displacement is a velocity for each unit of the speed.
        Kinematic::Virtual { position, by } => {
            let position = compiler.lower(&position.0);
            let (velocity, speed) =
                (compiler.coasting_rate(position), compiler.lower(&Expr::symbol(&by.coordinate).rate()));
            vec![compiler.partial(velocity, speed, by.frame)]
        }
        Kinematic::VirtualRotation { attitude, by: Variation { coordinate, frame } } => {
            let by = compiler.lower(&Expr::symbol(coordinate).rate());
            compiler.turning(attitude, |compiler, entry| {
                let rate = compiler.coasting_rate(entry);
                compiler.partial(rate, by, *frame)
            })
        }
        Kinematic::Centre { body } => compiler.lower_all(&system.bodies[*body].position),
        Kinematic::Angles { body } => compiler.lower_all(system.bodies[*body].shape.angles()),
    }
}

fn in_space(compiler: &mut Compiler, attitude: &Attitude, vector: &BodyVector) -> Vec<Id> {
    let vector = compiler.lower_all(&vector.0);
    compiler.in_space(&attitude.turns, &vector)
}
