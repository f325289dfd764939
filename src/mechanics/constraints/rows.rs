//! One row of DG.

use crate::algebra::{Point, Scrutiny, SymbolKind, Value};
use crate::diagnostic::Diagnostic;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Kinematics;
use crate::model::{Constraint, ConstraintKind};

/// An entry of DG that is not zero.
pub struct Entry {
    pub coordinate: usize,
    pub in_model: Value,
    /// Equal to it on the position constraints.
    pub in_chart: Value,
}

/// A constraint on the speeds: gradient · q′ + drift = 0.
#[derive(Default)]
pub struct Row {
    /// G, in the model's frame.
    pub function: Value,
    pub gradient: Vec<Entry>,
    /// In the chart's frame. It is G_t for a position constraint.
    pub drift: Value,
}

impl Row {
    pub(super) fn new(constraint: &Constraint, function: Value, kinematics: &Kinematics) -> Outcome<Self> {
        let on_speeds =
            if constraint.kind == ConstraintKind::Velocity { function.clone() } else { kinematics.rate(&function)? };
        let (mut gradient, mut drift) = (Vec::new(), vec![on_speeds.clone()]);
        for (coordinate, in_model) in kinematics.gradient(&on_speeds, SymbolKind::Speed)? {
            drift.push(-&(&in_model * &kinematics.variables.model[coordinate].speed.into()));
            gradient.push(Entry { coordinate, in_chart: kinematics.in_chart(&in_model)?, in_model });
        }
        if gradient.iter().all(|slope| slope.in_chart.is_zero()) {
            let message = format!("the gradient of `{}` vanishes on the whole locus", constraint.label());
            let hint = "a constraint must change to first order as the system leaves it: write `A = 0`, not `A^2 = 0`";
            return Err(Diagnostic::input(message).hint(hint).into());
        }
        Ok(Self { function, gradient, drift: kinematics.in_chart(&drift.into_iter().sum())? })
    }

    /// The left side of the row's equation on the speeds, in the chart's frame.
    pub fn on_speeds(&self, kinematics: &Kinematics) -> Outcome<Value> {
        let term = |slope: &Entry| {
            Ok(&slope.in_chart * &kinematics.in_chart(&kinematics.variables.model[slope.coordinate].speed.into())?)
        };
        self.gradient.iter().map(term).chain([Ok(self.drift.clone())]).sum()
    }

    /// The row's derivative by time, with the accelerations as atoms. Each entry is differentiated
    /// in the chart, where it is short, and only then meets the speed.
    pub fn on_accelerations(&self, kinematics: &Kinematics) -> Outcome<Value> {
        let mut terms = vec![kinematics.rate(&self.drift)?];
        for Entry { coordinate, in_chart, .. } in &self.gradient {
            let jet = kinematics.variables.model[*coordinate];
            terms.push(in_chart * &jet.acceleration.into());
            terms.push(&kinematics.rate(in_chart)? * &kinematics.in_chart(&jet.speed.into())?);
        }
        Ok(terms.into_iter().sum())
    }
}

/// For each row, the earlier ones that it seems to depend on at this point, unless it certainly does not.
pub(super) fn row_dependencies<'r>(rows: impl IntoIterator<Item = &'r Row>, point: &Point) -> Vec<Option<Vec<usize>>> {
    let entries = |row: &Row| row.gradient.iter().map(|slope| (slope.coordinate, slope.in_chart.clone())).collect();
    point.dependencies(&rows.into_iter().map(entries).collect::<Vec<_>>(), Scrutiny::Thorough)
}
