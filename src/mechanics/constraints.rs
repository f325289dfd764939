//! The rows of DG, and what is made of them alone.

use super::Mechanism;
use super::failure::Outcome;
use crate::algebra::{Role, Shortener, Value};
use crate::diagnostic::Diagnostic;
use crate::expr::Frame;
use crate::model::{Constraint, ConstraintKind};

/// An entry of DG that is not zero.
pub struct Slope {
    pub coordinate: usize,
    pub in_model: Value,
    /// Equal to it on the position constraints.
    pub in_chart: Value,
}

/// A constraint on the speeds: gradient · q′ + drift = 0.
pub struct Row {
    pub gradient: Vec<Slope>,
    /// In the chart's frame. It is G_t for a position constraint.
    pub drift: Value,
}

impl Mechanism<'_> {
    pub(super) fn row(&self, constraint: &Constraint) -> Outcome<Row> {
        let function = self.value(&constraint.function, Frame::Model)?;
        let on_speeds = if constraint.kind == ConstraintKind::Velocity { function } else { self.rate(&function)? };
        let (mut gradient, mut drift) = (Vec::new(), vec![on_speeds.clone()]);
        for (coordinate, in_model) in self.gradient(&on_speeds, Role::Speed)? {
            drift.push(-&(&in_model * &self.leaves.model[coordinate].speed.into()));
            gradient.push(Slope { coordinate, in_chart: self.in_chart(&in_model)?, in_model });
        }
        if gradient.iter().all(|slope| slope.in_chart.is_zero()) {
            let message = format!("the gradient of `{}` vanishes on the whole locus", constraint.label());
            let hint = "a constraint must change to first order as the system leaves it: write `A = 0`, not `A^2 = 0`";
            return Err(Diagnostic::input(message).hint(hint).into());
        }
        Ok(Row { gradient, drift: self.in_chart(&drift.into_iter().sum())? })
    }

    /// Without a chart, uses the position constraints on entries with roots: the gradient of |A| is A/l.
    pub(super) fn shorten_rows(&mut self) -> Outcome<()> {
        let has_roots = |slope: &Slope| slope.in_chart.any_var(|var| !var.is_leaf() && var.role() >= Role::Coordinate);
        if self.system.chart.is_some() || !self.rows.iter().flat_map(|row| &row.gradient).any(has_roots) {
            return Ok(());
        }
        let on_positions = self.system.constraints.iter().filter(|own| own.kind != ConstraintKind::Velocity);
        let functions = on_positions.map(|own| self.value(&own.function, Frame::Model)).collect::<Outcome<Vec<_>>>()?;
        let shortener = Shortener::new(&functions);
        for row in &mut self.rows {
            row.gradient.iter_mut().for_each(|slope| slope.in_chart = shortener.shorten(&slope.in_chart));
            row.drift = shortener.shorten(&row.drift);
        }
        Ok(())
    }

    /// The left side of the row's equation on the speeds, in the chart's frame.
    pub fn on_speeds(&self, row: &Row) -> Outcome<Value> {
        let term =
            |slope: &Slope| Ok(&slope.in_chart * &self.in_chart(&self.leaves.model[slope.coordinate].speed.into())?);
        row.gradient.iter().map(term).chain([Ok(row.drift.clone())]).sum()
    }

    /// The row's derivative by time, with the accelerations as atoms. Each entry is differentiated
    /// in the chart, where it is short, and only then meets the speed.
    pub fn on_accelerations(&self, row: &Row) -> Outcome<Value> {
        let mut terms = vec![self.rate(&row.drift)?];
        for Slope { coordinate, in_chart, .. } in &row.gradient {
            let jet = self.leaves.model[*coordinate];
            terms.push(in_chart * &jet.acceleration.into());
            terms.push(&self.rate(in_chart)? * &self.in_chart(&jet.speed.into())?);
        }
        Ok(terms.into_iter().sum())
    }

    /// One entry of DGᵀΛ.
    pub fn reaction(&self, coordinate: usize) -> Value {
        let part = |&(row, entry): &(usize, usize)| {
            &self.rows[row].gradient[entry].in_chart * &self.leaves.multipliers[row].into()
        };
        self.columns[coordinate].iter().map(part).sum()
    }

    /// R·q′, which on the constraints is −Λ·drift.
    pub fn power(&self) -> Value {
        self.rows
            .iter()
            .zip(&self.leaves.multipliers)
            .map(|(row, multiplier)| -&(&row.drift * &(*multiplier).into()))
            .sum()
    }

    /// The equations that tie the state's coordinates and speeds. A chart has used up those on positions.
    pub fn state_equations(&self) -> Outcome<Vec<Value>> {
        let mut equations = Vec::new();
        for (constraint, row) in self.system.constraints.iter().zip(&self.rows) {
            if constraint.kind == ConstraintKind::Velocity {
                equations.push(self.on_speeds(row)?);
            } else if self.system.chart.is_none() {
                equations.extend([self.value(&constraint.function, Frame::Model)?, self.on_speeds(row)?]);
            }
        }
        equations.retain(|equation| !equation.is_zero());
        Ok(equations)
    }
}
