//! A branch on which each dependent coordinate is a multiple of an independent one, as in a parallelogram.

use std::f64::consts::PI;

use super::deriver::unconnected;
use super::model::Multibody;
use crate::algebra::graph::Sharing;
use crate::expr::{Expr, Kind, Name};
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::model::{Chart, ConstraintKind, Placement, Sample, System};

/// A ratio is a whole number of these parts of 1, and an offset of these parts of π.
const PARTS: i64 = 12;
const MOST_TERMS: usize = 64;

fn whole(value: f64) -> Option<i64> {
    let parts = value * PARTS as f64;
    ((parts - parts.round()).abs() < 1e-7).then_some(parts.round() as i64)
}

fn proportion(dependent: &Name, independent: &Name, samples: &[Sample]) -> Option<Expr> {
    let fit = |sample: &Sample| {
        let [own, other] = [dependent, independent].map(|name| sample.coordinates.iter().find(|it| it.0 == *name));
        let ratio = whole(own?.2 / other?.2)?;
        Some((ratio, whole((own?.1 - other?.1 * ratio as f64 / PARTS as f64) / PI)?))
    };
    let (ratio, offset) = fit(&samples[0]).filter(|first| samples.iter().all(|own| fit(own) == Some(*first)))?;
    let terms = [(ratio, Expr::symbol(independent)), (offset, Expr::new(Kind::Pi))];
    Some(Expr::sum(terms.into_iter().filter(|own| own.0 != 0).map(|(parts, own)| Expr::number((parts, PARTS)) * own)))
}

/// The samples suggest the chart, and exact algebra shows that it meets the constraints.
pub fn with_proportions(system: &System, samples: &[Sample]) -> Option<System> {
    let chart = system
        .chart
        .as_ref()
        .filter(|own| system.branch.is_some() && own.placements.is_empty() && samples.len() > 1)?;
    let kept: Vec<_> = chart.coordinates.iter().filter(|own| !chart.dependent.contains(&own.name)).cloned().collect();
    let placement = |name: &Name| {
        let value = kept.iter().find_map(|own| proportion(name, &own.name, samples))?;
        Some(Placement { coordinate: name.clone(), value, span: chart.span })
    };

    let placements = chart.dependent.iter().map(placement).collect::<Option<_>>()?;
    let placed = System {
        chart: Some(Chart { coordinates: kept, placements, dependent: Vec::new(), span: chart.span }),
        ..system.clone()
    };
    let free = unconnected(system);
    let kinematics =
        Kinematics::new(&free, &samples[0], |own, expr, frame| Evaluator::new(own).value(expr, frame)).ok()?;
    let mut body = Multibody::new(&placed, &kinematics, Sharing::Exact).ok()?;
    for row in system.constraints.iter().filter(|row| row.kind != ConstraintKind::Velocity) {
        let left = body.read(&row.function).map(|own| body.in_chart(own)).ok()?;
        body.graph.expanded(left, MOST_TERMS).filter(|own| own.is_zero())?;
    }
    Some(placed.clone())
}
