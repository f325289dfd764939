//! The chart: read, proved against the constraints, and used to project forces and accelerations.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Mechanism;
use super::failure::{Outcome, listed};
use crate::algebra::{Poly, Role, Substitution, Value, Var, dependencies};
use crate::diagnostic::Diagnostic;
use crate::expr::Frame;
use crate::model::{Chart, ConstraintKind, Placement};
use crate::present::Presenter;

impl Mechanism<'_> {
    pub fn placements(&self) -> &[Placement] {
        self.system.chart.as_ref().map_or(&[], |chart| &chart.placements)
    }

    pub(super) fn read_chart(&self) -> Outcome<Substitution> {
        let mut images = Vec::new();
        for placement in self.placements() {
            let jet = self.leaves.jet(&placement.coordinate);
            let position =
                self.value(&placement.value, Frame::Model).map_err(|failure| failure.placed(placement.span))?;
            images.extend([(jet.speed, self.rate(&position)?), (jet.position, position)]);
        }
        Ok(images.into_iter().collect())
    }

    pub(super) fn check_chart(&self) -> Outcome<()> {
        let Some(chart) = &self.system.chart else { return Ok(()) };
        let on_positions = |place: &usize| self.system.constraints[*place].kind != ConstraintKind::Velocity;
        let on_positions: Vec<_> = (0..self.rows.len()).filter(on_positions).collect();
        for constraint in on_positions.iter().map(|place| &self.system.constraints[*place]) {
            let left = self.value(&constraint.function, Frame::Chart).map_err(|failure| failure.placed(chart.span))?;
            if !left.is_zero() {
                let hint = match self.point.shows_nonzero(&left) {
                    true => "correct the chart, so that the constraint holds for all values of its coordinates",
                    false => "if that vanishes only over some range, give the range with `assume`",
                };
                return Err(Diagnostic::input(format!("the chart does not satisfy `{}`", constraint.label()))
                    .label(chart.span, "this chart")
                    .label(constraint.span, "this constraint")
                    .showing("what is left of it is", Presenter::new(self.system).scalar(&[left]))
                    .hint(hint)
                    .into());
            }
        }
        let rank = self.row_dependencies(on_positions).iter().filter(|on| on.is_none()).count();
        let (given, free) = (chart.coordinates.len(), self.leaves.model.len() - rank);
        if given != free {
            let count = |n: usize| if n == 1 { "1 coordinate".to_owned() } else { format!("{n} coordinates") };
            let hint = match given < free {
                true => "add coordinates to the chart, or add the constraints that it takes for granted",
                false => "a chart has as many coordinates as the position constraints leave free",
            };
            let message = format!("the chart gives {}, but the constraints leave {free} free", count(given));
            return Err(Diagnostic::input(message).at(chart.span).hint(hint).into());
        }
        self.check_chart_rank(chart)
    }

    fn check_chart_rank(&self, chart: &Chart) -> Outcome<()> {
        let places: FxHashMap<_, _> =
            self.leaves.state.iter().enumerate().map(|(place, jet)| (jet.speed, place)).collect();
        let mut tangents = vec![BTreeMap::new(); places.len()];
        for (coordinate, jet) in self.leaves.model.iter().enumerate() {
            let speed = self.in_chart(&jet.speed.into())?;
            for (monomial, coefficient) in speed.numerator().collected(|var| var.has(Role::Speed)) {
                if let Some(place) = monomial.powers().first().and_then(|(var, _)| places.get(var)) {
                    tangents[*place].insert(coordinate, self.point.value(&speed.with_numerator(coefficient)));
                }
            }
        }
        let Some((place, on)) =
            dependencies(tangents).into_iter().enumerate().find_map(|(place, on)| Some((place, on?)))
        else {
            return Ok(());
        };
        let name = |place: usize| &chart.coordinates[place].name;
        let cause = match on.is_empty() {
            true => format!("`{}` moves nothing", name(place)),
            false => {
                format!("{} do not move the system independently", listed(on.into_iter().chain([place]).map(name)))
            }
        };
        Err(Diagnostic::input(format!("the chart does not have full rank: {cause}")).at(chart.span).into())
    }

    /// Σ ∂q/∂u times a generalised force on each q, for the state's coordinate u.
    pub fn along_chart(&self, coordinate: Var, force: impl Fn(usize) -> Outcome<Value>) -> Outcome<Value> {
        let mut terms = Vec::new();
        for (place, jet) in self.leaves.model.iter().enumerate() {
            let shift = self.in_chart(&jet.position.into())?.partial(coordinate)?;
            if !shift.is_zero() {
                terms.push(&shift * &self.in_chart(&force(place)?)?);
            }
        }
        Ok(terms.into_iter().sum())
    }

    /// Normal equations for the accelerations of the chart's new coordinates in those of the model.
    /// Their matrix is singular only where the chart is.
    pub fn chart_acceleration_equations(&self, unknowns: &[Var]) -> Outcome<Vec<Value>> {
        let mut placed = Vec::new();
        for placement in self.placements() {
            let coordinate = Value::from(self.leaves.symbol(&placement.coordinate));
            placed.push((self.in_chart(&coordinate)?, coordinate));
        }
        placed.sort_by_key(|(position, _)| position.terms());
        let mut equations = vec![Vec::new(); unknowns.len()];
        for (place, (position, coordinate)) in placed.iter().enumerate() {
            // A link's position is its parent's and more; their difference keeps the system sparse.
            let parent = placed[..place].iter().rfind(|(parent, _)| extends(position, parent));
            let own =
                parent.map_or(position - coordinate, |parent| &(position - &parent.0) - &(coordinate - &parent.1));
            let residual = self.in_chart(&self.rate(&self.rate(&own)?)?)?;
            let vars = residual.vars();
            for (unknown, terms) in unknowns.iter().zip(&mut equations).filter(|(unknown, _)| vars.contains(unknown)) {
                terms.push(&residual.partial(*unknown)? * &residual);
            }
        }
        Ok(equations.into_iter().map(|terms| terms.into_iter().sum()).collect())
    }
}

fn extends(position: &Value, parent: &Value) -> bool {
    let has_all = |whole: &Poly, part: &Poly| {
        let mut terms = whole.terms().iter();
        part.terms().iter().all(|term| terms.any(|own| own == term))
    };
    !parent.is_steady()
        && position.denominator() == parent.denominator()
        && has_all(position.numerator(), parent.numerator())
}
