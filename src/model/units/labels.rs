//! The units that parameters, coordinates and results are shown with.

use rustc_hash::FxHashSet;

use super::infer::Inference;
use super::record::UnitRecord;
use crate::expr::quantity::Measure;
use crate::expr::{Expr, Function, Kind, Name, Unit};
use crate::model::facts::FactCache;
use crate::model::system::System;
use crate::resolve::Log;
use crate::units::{Dimension, natural_unit};

/// In a file that gives any unit: logs what does not agree, and labels the system. A file that version 0.1 read as
/// having no units is not refused for them.
pub fn check(system: &mut System, has_later_notation: bool, record: &UnitRecord, facts: &mut FactCache, log: &mut Log) {
    let angles = angles(system);
    system.questions.iter_mut().for_each(|question| question.is_angle = is_angle(&question.value, &angles));
    system.measurements.clone_from(&record.decided);
    if record.in_use() {
        let mut inference = Inference::new(system, record, facts);
        inference.check(system);
        if inference.errors.is_empty() || has_later_notation || !record.declared.is_empty() {
            inference.label(system);
            inference.errors.into_iter().for_each(|error| log.report(error));
        }
    }
}

fn is_angle(value: &Expr, angles: &FxHashSet<Name>) -> bool {
    match value.kind() {
        Kind::Named(_, inner) | Kind::Initial(inner) => is_angle(inner, angles),
        Kind::Symbol(name) => angles.contains(name),
        Kind::Call(function, _) => {
            matches!(function, Function::Asin | Function::Acos | Function::Atan | Function::Atan2)
        }
        kind => kind.as_solve().is_some_and(|(_, unknown)| is_angle(unknown, angles)),
    }
}

impl Inference<'_> {
    fn label(&mut self, system: &mut System) {
        let angles = angles(system);
        let measure = |name: &Name| if angles.contains(name) { Measure::Angle } else { Measure::Plain };
        for parameter in &mut system.parameters {
            parameter.unit = self.unit_of_name(&parameter.name, measure(&parameter.name));
        }
        let charted = system.chart.iter_mut().flat_map(|chart| &mut chart.coordinates);
        for coordinate in system.coordinates.iter_mut().chain(charted) {
            coordinate.unit = self.unit_of_name(&coordinate.name, Measure::Angle);
            let force = Dimension::energy() / self.of_name(&coordinate.name);
            coordinate.force_unit = natural_unit(&self.unknowns.resolve(&force), Measure::Force);
        }
        for question in &mut system.questions {
            let dimension = self.of(&question.value).map(|dimension| self.unknowns.resolve(&dimension));
            question.is_angle &= dimension.as_ref().is_none_or(|dimension| *dimension == Dimension::pure());
            question.unit =
                dimension.and_then(|dimension| natural_unit(&dimension, self.measure(&question.value, &angles)));
        }
    }

    fn unit_of_name(&mut self, name: &Name, measure: Measure) -> Option<Unit> {
        if let Some(declared) = self.record.declared.get(name) {
            return Some(declared.shown.clone());
        }
        let dimension = self.of_name(name);
        natural_unit(&self.unknowns.resolve(&dimension), measure)
    }

    fn measure(&self, value: &Expr, angles: &FxHashSet<Name>) -> Measure {
        let measures =
            |wanted| move |kind: &Kind| kind.as_quantity().is_some_and(|own| own.signature().unit.measure == wanted);
        if let Some((_, unknown)) = value.kind().as_solve() {
            return self.measure(unknown, angles);
        }
        match value.kind() {
            Kind::Named(_, inner) | Kind::Rate(inner) | Kind::Initial(inner) => self.measure(inner, angles),
            Kind::Vector(parts) => self.measure(&parts[0], angles),
            Kind::Symbol(name) if angles.contains(name) || self.facts.coordinate_under(value).is_some() => {
                Measure::Angle
            }
            kind if measures(Measure::Angle)(kind) => Measure::Angle,
            Kind::Call(Function::Asin | Function::Acos | Function::Atan | Function::Atan2, _) => Measure::Angle,
            _ if value.contains(measures(Measure::Force)) && !value.contains(measures(Measure::Energy)) => {
                Measure::Force
            }
            _ => Measure::Plain,
        }
    }
}

/// The names that the model turns something by: alone, or multiplied by time.
fn angles(system: &System) -> FxHashSet<Name> {
    let mut turns: Vec<&Expr> = Vec::new();
    let mut roots: Vec<&Expr> = system.gravity.iter().collect();
    for body in &system.bodies {
        roots.extend(&body.position);
        turns.extend(body.shape.angles());
    }
    roots.extend(system.constraints.iter().map(|constraint| &constraint.function));
    roots.extend(system.potential.iter().map(|term| &term.value));
    roots.extend(system.loads.iter().flat_map(|load| &load.value));
    roots.extend(system.chart.iter().flat_map(|chart| &chart.placements).map(|placement| &placement.value));
    for node in Expr::nodes_of(roots) {
        if let Kind::Call(Function::Sin | Function::Cos | Function::Tan | Function::Cot, arguments) = node.kind() {
            turns.extend(arguments);
        }
    }
    let turning = |turn: &Expr| match turn.kind() {
        Kind::Product(factors) if factors.len() == 2 && *factors[1].kind() == Kind::Time => {
            factors[0].as_symbol().cloned()
        }
        _ => turn.as_symbol().cloned(),
    };
    turns.into_iter().filter_map(turning).collect()
}
