//! The units that parameters, coordinates and results are shown with.

use rustc_hash::FxHashSet;

use super::dimension::Dimension;
use super::infer::Inference;
use super::notation::{Measure, natural_unit};
use crate::expr::{Expr, Function, Kind, Name, Quantity};
use crate::model::{Shape, System, Unit};

impl Inference<'_, '_> {
    pub fn label(&mut self, system: &mut System) {
        let angles = angles(system);
        let measure = |name: &Name| if angles.contains(name) { Measure::Angle } else { Measure::Plain };
        for parameter in &mut system.parameters {
            parameter.unit = self.unit_of_name(&parameter.name, measure(&parameter.name));
        }
        let charted = system.chart.iter_mut().flat_map(|chart| &mut chart.coordinates);
        for coordinate in system.coordinates.iter_mut().chain(charted) {
            coordinate.unit = self.unit_of_name(&coordinate.name, Measure::Angle);
            let force = Dimension::energy() / self.of_name(&coordinate.name);
            coordinate.force_unit = natural_unit(&self.unknowns.resolve(&force), Measure::Torque);
        }
        for question in &mut system.questions {
            let dimension = self.of(&question.value).map(|dimension| self.unknowns.resolve(&dimension));
            question.unit =
                dimension.and_then(|dimension| natural_unit(&dimension, self.measure(&question.value, &angles)));
        }
    }

    fn unit_of_name(&mut self, name: &Name, measure: Measure) -> Option<Unit> {
        if let Some((_, declared)) = self.builder.units.declared.get(name) {
            return declared.clone();
        }
        let dimension = self.of_name(name);
        natural_unit(&self.unknowns.resolve(&dimension), measure)
    }

    fn measure(&self, value: &Expr, angles: &FxHashSet<Name>) -> Measure {
        let is_energy = |kind: &Kind| matches!(kind, Kind::Quantity(Quantity::Kinetic | Quantity::Potential));
        let is_force =
            |kind: &Kind| matches!(kind, Kind::Quantity(Quantity::Multiplier(_) | Quantity::GeneralizedForce(..)));
        match value.kind() {
            Kind::Named(_, inner) | Kind::Rate(inner) | Kind::Initial(inner) => self.measure(inner, angles),
            Kind::Quantity(Quantity::Solve { unknown, .. }) => self.measure(unknown, angles),
            Kind::Vector(parts) => self.measure(&parts[0], angles),
            Kind::Symbol(name) if angles.contains(name) || self.builder.coordinate_under(value).is_some() => {
                Measure::Angle
            }
            Kind::Quantity(Quantity::AngularVelocity { .. }) => Measure::Angle,
            Kind::Call(Function::Asin | Function::Acos | Function::Atan | Function::Atan2, _) => Measure::Angle,
            _ if value.contains(is_force) && !value.contains(is_energy) => Measure::Torque,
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
        match &body.shape {
            Shape::Point => {}
            Shape::Planar { angle, .. } => turns.push(angle),
            Shape::Spatial { rotation, .. } => turns.extend(rotation.iter().map(|turn| &turn.angle)),
        }
    }
    roots.extend(system.constraints.iter().map(|constraint| &constraint.function));
    roots.extend(system.potential.iter().map(|term| &term.value));
    roots.extend(system.loads.iter().flat_map(|load| &load.value));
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
