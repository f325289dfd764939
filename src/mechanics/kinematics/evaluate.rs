//! How a layer reads the file's expressions, whatever quantities stand in them.

use crate::algebra::Value;
use crate::expr::{Expr, Frame};
use crate::mechanics::failure::Outcome;

pub trait Evaluate {
    /// In the chart's frame, no position or speed outside the chart is left.
    fn value(&self, expr: &Expr, frame: Frame) -> Outcome<Value>;

    fn values(&self, exprs: &[Expr], frame: Frame) -> Outcome<Vec<Value>> {
        exprs.iter().map(|expr| self.value(expr, frame)).collect()
    }
}
