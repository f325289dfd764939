//! The places at which a formula can change faster than a grid or a quadrature would notice.

use rug::Float;

use super::estimator::Estimator;
use crate::expr::{Expr, Function, Kind};
use crate::model::Given;
use crate::numeric::{Curve, Real};

const MOST_FEATURES: usize = 12;
/// A feature with more oscillates, and its places would say little.
const MOST_PLACES: usize = 32;

/// A node changes abruptly only where this is small.
fn feature(node: &Expr) -> Option<Expr> {
    use Function::{Abs, Atan, Cos, Cosh, Cot, Csc, Exp, Ln, Sec, Sign, Sin, Sqrt, Tan, Tanh};
    Some(match node.kind() {
        Kind::Call(Abs | Atan | Cosh | Exp | Ln | Sign | Sqrt | Tanh, arguments) => arguments[0].clone(),
        Kind::Call(Tan | Sec, arguments) => Expr::call(Cos, arguments[0].clone()),
        Kind::Call(Cot | Csc, arguments) => Expr::call(Sin, arguments[0].clone()),
        Kind::Quotient(_, divisor) => divisor.clone(),
        Kind::Power(base, exponent) if !exponent.is_integer(2) && !exponent.is_integer(3) => base.clone(),
        _ => return None,
    })
}

impl Estimator<'_> {
    /// Those at which none of the margins is negative.
    pub(super) fn landmarks(&self, expr: &Expr, margins: &[Expr], variable: &Expr, given: &Given) -> Vec<Float> {
        let expr = self.with_closed_forms(expr, given);
        let is_plain = |own: &Expr| own.contains(|kind| kind == variable.kind()) && !own.contains(Kind::is_procedural);
        let features = Expr::nodes_of([&expr]).into_iter().filter_map(feature).filter(is_plain).take(MOST_FEATURES);
        let places = |feature: Expr| {
            self.function(&[&[feature], margins].concat(), std::slice::from_ref(variable), given, |values| {
                let values = |at: &Float| values(std::slice::from_ref(at));
                Ok(Curve { values: &values, precision: self.precision, landmarks: &[] }.low_points())
            })
        };
        let mut all: Vec<Float> =
            features.filter_map(|own| places(own).ok()).filter(|own| own.len() <= MOST_PLACES).flatten().collect();
        all.sort_by(Float::total_cmp);
        all.dedup_by(|a, b| (a.clone() - &*b).magnitude() <= 1e-15 * b.magnitude());
        all
    }
}
