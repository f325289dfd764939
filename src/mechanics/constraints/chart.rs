//! Proves a chart against the constraints.

use rustc_hash::FxHashMap;

use super::rows::{Row, row_dependencies};
use crate::algebra::{Scrutiny, SymbolKind};
use crate::diagnostic::Diagnostic;
use crate::expr::Frame;
use crate::mechanics::failure::{Outcome, listed};
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::model::{Chart, ConstraintKind, Duty};
use crate::present::Presenter;

pub(super) fn check_chart(
    chart: &Chart,
    rows: &[Row],
    kinematics: &Kinematics,
    evaluator: &dyn Evaluate,
) -> Outcome<()> {
    let on_positions = |index: &usize| {
        let row = &kinematics.system.constraints[*index];
        row.kind != ConstraintKind::Velocity && row.duty == Duty::Always
    };
    let on_positions: Vec<_> = (0..rows.len()).filter(on_positions).collect();
    for constraint in on_positions.iter().map(|index| &kinematics.system.constraints[*index]) {
        let left =
            evaluator.value(&constraint.function, Frame::Chart).map_err(|failure| failure.located(chart.span))?;
        if !left.with_arcs_related(&kinematics.assumed).is_zero() {
            let hint = match kinematics.sample.shows_nonzero(&left, Scrutiny::Thorough) {
                true => "correct the chart, so that the constraint holds for all values of its coordinates",
                false => "if that vanishes only over some range, give the range with `assume`",
            };
            return Err(Diagnostic::input(format!("the chart does not satisfy `{}`", constraint.label()))
                .label(chart.span, "this chart")
                .label(constraint.span, "this constraint")
                .showing(
                    "what is left of it is",
                    Presenter::new(kinematics.system, &kinematics.assumed).scalar(&[left]),
                )
                .hint(hint)
                .into());
        }
    }
    let rank = row_dependencies(on_positions.iter().map(|index| &rows[*index]), &kinematics.sample)
        .iter()
        .filter(|on| on.is_none())
        .count();
    let (given, free) = (chart.coordinates.len(), kinematics.variables.model.len() - rank);
    if given != free {
        let count = |n: usize| if n == 1 { "1 coordinate".to_owned() } else { format!("{n} coordinates") };
        let hint = match given < free {
            true => "add coordinates to the chart, or add the constraints that it takes for granted",
            false => "a chart has as many coordinates as the position constraints leave free",
        };
        let message = format!("the chart gives {}, but the constraints leave {free} free", count(given));
        return Err(Diagnostic::input(message).at(chart.span).hint(hint).into());
    }
    check_chart_rank(chart, kinematics)
}

fn check_chart_rank(chart: &Chart, kinematics: &Kinematics) -> Outcome<()> {
    let indices: FxHashMap<_, _> =
        kinematics.variables.state.iter().enumerate().map(|(index, jet)| (jet.speed, index)).collect();
    let mut tangents = vec![Vec::new(); indices.len()];
    for (coordinate, jet) in kinematics.variables.model.iter().enumerate() {
        let speed = kinematics.in_chart(&jet.speed.into())?;
        for (monomial, coefficient) in speed.numerator().collected(|var| var.has(SymbolKind::Speed)) {
            if let Some(index) = monomial.powers().first().and_then(|(var, _)| indices.get(var)) {
                tangents[*index].push((coordinate, speed.with_numerator(coefficient)));
            }
        }
    }
    let Some((index, on)) = kinematics
        .sample
        .dependencies(&tangents, Scrutiny::Thorough)
        .into_iter()
        .enumerate()
        .find_map(|(index, on)| Some((index, on?)))
    else {
        return Ok(());
    };
    let name = |index: usize| &chart.coordinates[index].name;
    let cause = match on.is_empty() {
        true => format!("`{}` moves nothing", name(index)),
        false => {
            format!("{} do not move the system independently", listed(on.into_iter().chain([index]).map(name)))
        }
    };
    Err(Diagnostic::input(format!("the chart does not have full rank: {cause}")).at(chart.span).into())
}
