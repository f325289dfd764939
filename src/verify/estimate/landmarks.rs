//! The places at which a formula can change faster than a grid or a quadrature would notice.

use rug::Float;

use super::estimator::Estimator;
use crate::expr::{Expr, Function, Kind};
use crate::model::{Coordinate, Given};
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

fn is_among(kind: &Kind, coordinates: &[Coordinate]) -> bool {
    matches!(kind, Kind::Symbol(name) if coordinates.iter().any(|own| own.name == *name))
}

impl Estimator<'_> {
    /// A coordinate of the chart may move any of the model.
    fn is_moved_by(&self, expr: &Expr, variables: &[Expr]) -> bool {
        let through_chart =
            self.system.chart.is_some() && variables.iter().any(|own| is_among(own.kind(), self.system.state()));
        expr.contains(|kind| {
            variables.iter().any(|own| own.kind() == kind) || through_chart && is_among(kind, &self.system.coordinates)
        })
    }

    /// Those that the variables move. A force or an energy has the features of the model.
    fn features(&self, exprs: &[Expr], variables: &[Expr], given: &Given) -> Vec<Expr> {
        let mut exprs: Vec<Expr> = exprs.iter().map(|own| self.with_closed_forms(own, given)).collect();
        let is_of_model = |kind: &Kind| match kind {
            Kind::Rate(inner) => inner.as_symbol().is_none(),
            _ => matches!(kind, Kind::Quantity(..)),
        };
        if exprs.iter().any(|own| own.contains(is_of_model) && !own.contains(Kind::is_procedural)) {
            exprs.extend(self.system.formulas().cloned());
        }
        let is_plain = |own: &Expr| self.is_moved_by(own, variables) && !own.contains(Kind::is_procedural);
        Expr::nodes_of(&exprs).into_iter().filter_map(feature).filter(is_plain).take(MOST_FEATURES).collect()
    }

    /// For several variables: the innermost sums of the features, at whose common zeros their centres lie.
    pub(super) fn centre_lines(&self, exprs: &[Expr], variables: &[Expr], given: &Given) -> Vec<Expr> {
        let is_sum = |own: &&Expr| matches!(own.kind(), Kind::Sum(_)) && self.is_moved_by(own, variables);
        let is_innermost = |own: &&Expr| !Expr::nodes_of(own.children()).iter().any(is_sum);
        let features = self.features(exprs, variables, given);
        Expr::nodes_of(&features).into_iter().filter(is_sum).filter(is_innermost).cloned().collect()
    }

    /// Those at which none of the margins is negative.
    pub(super) fn landmarks(&self, expr: &Expr, margins: &[Expr], variable: &Expr, given: &Given) -> Vec<Float> {
        let features = self.features(std::slice::from_ref(expr), std::slice::from_ref(variable), given).into_iter();
        let places = |feature: Expr| {
            self.function(&[&[feature], margins].concat(), std::slice::from_ref(variable), given, |values| {
                let values = |at: &Float| values(std::slice::from_ref(at));
                Ok(Curve { values: &values, precision: self.precision, landmarks: &[] }.low_points())
            })
        };
        // Of a feature that repeats with an angle, one turn to either side is enough.
        let few = |mut places: Vec<Float>| {
            if places.len() > MOST_PLACES {
                places.retain(|at| at.magnitude() <= std::f64::consts::TAU);
            }
            (places.len() <= MOST_PLACES).then_some(places)
        };
        let mut all: Vec<Float> = features.filter_map(|own| few(places(own).ok()?)).flatten().collect();
        all.sort_by(Float::total_cmp);
        all.dedup_by(|a, b| (a.clone() - &*b).magnitude() <= 1e-15 * b.magnitude());
        all
    }
}
