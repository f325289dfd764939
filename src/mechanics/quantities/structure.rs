//! DG, and what is made of it.

use super::inputs::Inputs;
use crate::algebra::Value;
use crate::expr::quantity::Structural;
use crate::mechanics::failure::Outcome;

pub fn meaning(inputs: Inputs, quantity: &Structural) -> Outcome<Value> {
    let constraints = inputs.constraints()?;
    match quantity {
        Structural::Jacobian { constraint, coordinate } => {
            let (coordinate, mut gradient) =
                (inputs.index(coordinate)?, constraints.row(constraint.index())?.gradient.iter());
            Ok(gradient
                .find(|entry| entry.coordinate == coordinate)
                .map(|entry| entry.in_model.clone())
                .unwrap_or_default())
        }
        Structural::Gram { row, column } => {
            inputs.equations()?.mobility()?.gram(constraints.row(row.index())?, constraints.row(column.index())?)
        }
        Structural::Pull { constraint } => {
            let equations = inputs.equations()?;
            let force = |coordinate| inputs.kinematics.in_chart(&equations.force(coordinate)?);
            equations.mobility()?.row_times(constraints.row(constraint.index())?, force)
        }
        Structural::Rank => Ok(Value::number(constraints.proved_rank()? as i64)),
        Structural::Dof => Ok(Value::number((constraints.columns.len() - constraints.proved_rank()?) as i64)),
    }
}
