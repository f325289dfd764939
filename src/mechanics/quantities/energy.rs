//! Energies, momenta and generalised forces.

use super::inputs::Inputs;
use crate::algebra::Value;
use crate::expr::quantity::{Energy, Variation};
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::failure::{Failure, Outcome};
use crate::model::{Coordinate, System};

fn speed(coordinate: &Name) -> Expr {
    Expr::symbol(coordinate).rate()
}

pub fn formula(system: &System, quantity: &Energy) -> Option<Expr> {
    let [kinetic, potential, lagrangian] = [Energy::Kinetic, Energy::Potential, Energy::Lagrangian].map(Expr::quantity);
    Some(match quantity {
        Energy::Lagrangian => system.lagrangian.iter().fold(kinetic - potential, |all, term| all + term.value.clone()),
        Energy::Total => kinetic + potential,
        Energy::Jacobi => {
            let term = |name: &Name| speed(name) * lagrangian.clone().partial(speed(name), Frame::Chart);
            Expr::sum(system.state().iter().map(|coordinate| term(&coordinate.name))) - lagrangian.clone()
        }
        Energy::Momentum { of } => lagrangian.partial(speed(&of.coordinate), of.frame),
        _ => return None,
    })
}

/// Of those that are no formulas.
pub fn meaning(inputs: Inputs, quantity: &Energy) -> Outcome<Value> {
    let kinematics = inputs.kinematics;
    match quantity {
        Energy::Kinetic => Ok(inputs.energies().kinetic_terms()?.into_iter().sum()),
        Energy::Potential => Ok(inputs.energies().potential_terms()?.into_iter().sum()),
        Energy::Lagrangian | Energy::Total | Energy::Jacobi | Energy::Momentum { .. } => Err(Failure::Declined),
        Energy::GeneralizedForce { along: Variation { coordinate, frame } } => {
            let applied = &inputs.equations()?.applied;
            if *frame == Frame::Independent {
                let work = |(own, force): (&Coordinate, &Value)| {
                    Ok(force * &inputs.value(&speed(&own.name).partial(speed(coordinate), *frame))?)
                };
                kinematics.system.coordinates.iter().zip(applied).map(work).sum()
            } else if *frame == Frame::Chart && kinematics.system.chart.is_some() {
                kinematics.along_chart(kinematics.variables.named(coordinate), |index| Ok(applied[index].clone()))
            } else {
                Ok(applied[inputs.index(coordinate)?].clone())
            }
        }
        Energy::Mass { row, column } => {
            let inertia = &inputs.equations()?.inertia[inputs.index(row)?];
            Ok(inertia.partial(kinematics.variables.jet(column).acceleration, &kinematics.assumed)?)
        }
        Energy::Force { coordinate } => inputs.equations()?.force(inputs.index(coordinate)?),
    }
}
