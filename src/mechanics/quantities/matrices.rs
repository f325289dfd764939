//! Determinants and inverses, by Cramer's rule.

use super::inputs::Inputs;
use crate::algebra::{Budget, Value};
use crate::expr::Frame;
use crate::expr::quantity::{Matrices, Square};
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::failure::Outcome;

pub fn meaning(inputs: Inputs, quantity: &Matrices, component: usize) -> Outcome<Value> {
    let rows = |of: &Square| {
        of.0.chunks(of.size()).map(|row| inputs.evaluator.values(row, Frame::Model)).collect::<Outcome<Vec<_>>>()
    };
    match quantity {
        Matrices::Determinant { of } => determinant(&rows(of)?),
        Matrices::Inverse { of } => {
            let unit: Vec<_> =
                (0..of.size()).map(|row| Value::number(i64::from(row == component % of.size()))).collect();
            unknown(&rows(of)?, &unit, component / of.size())
        }
    }
}

pub fn determinant(matrix: &[Vec<Value>]) -> Outcome<Value> {
    Ok(if matrix.is_empty() { Value::number(1) } else { Value::determinant(matrix, Budget::of(PROOF_WORK))? })
}

/// One entry of the x with `matrix` x = `right`.
pub fn unknown(matrix: &[Vec<Value>], right: &[Value], index: usize) -> Outcome<Value> {
    let mut changed = matrix.to_vec();
    changed.iter_mut().zip(right).for_each(|(row, entry)| row[index] = entry.clone());
    Ok(determinant(&changed)?.over(&determinant(matrix)?)?)
}
