//! The classification of the constraints, and the conservation laws, on a graph.

use super::model::Multibody;
use super::quantities::entry;
use crate::algebra::SymbolKind;
use crate::algebra::graph::{Graph, Id, Images, Kinds, SparseRow};
use crate::derivation::{Holonomy, Law, LawKind, Rheonomy, Structure};
use crate::expr::quantity::{Energy, Location, Momenta};
use crate::expr::{Expr, Function, Kind};
use crate::mechanics::failure::Outcome;
use crate::model::{ConstraintKind, System};

/// All that says where things are, and the potential.
pub fn geometry(system: &System) -> Vec<&Expr> {
    let poses = system
        .bodies
        .iter()
        .flat_map(|own| own.position.iter().chain(own.shape.angles()).chain(own.shape.moments()).chain([&own.mass]));
    let rows = system.constraints.iter().map(|row| &row.function);
    Expr::nodes_of(poses.chain(rows).chain(&system.gravity).chain(system.potential.iter().map(|own| &own.value)))
}

impl Multibody<'_> {
    pub fn structure(&mut self) -> Outcome<Structure> {
        let (rows, holonomy, rheonomy) = (self.rows()?, self.holonomy()?, self.rheonomy()?);
        Ok(Structure { rank: rows.independent.len(), redundant: rows.redundant.clone(), holonomy, rheonomy })
    }

    /// Frobenius' test, at the sample: the Lagrange derivative of each row must be a combination of the rows.
    fn holonomy(&mut self) -> Outcome<Holonomy> {
        let (system, rows) = (self.system, self.rows()?);
        let of_kind = |kind| {
            (0..rows.jacobian.len()).filter(move |row| {
                system.constraints[*row].kind == kind && system.acts(&system.constraints[*row]) == Some(true)
            })
        };
        let opening = system.intermittent.iter().filter(|own| own.closing.is_some()).map(|own| own.gap.index());
        if let Some(row) = of_kind(ConstraintKind::OneSided).chain(opening).next() {
            return Ok(Holonomy::OneSided(row));
        }
        let (positions, mut exact): (Vec<Id>, _) =
            (system.coordinates.iter().map(|own| self.position(&own.name)).collect(), None);
        for row in of_kind(ConstraintKind::Velocity) {
            let slopes = self.graph.jacobian(&[rows.on_speeds[row]], &positions).remove(0);
            let difference = |column: usize| {
                let rate = self.rate(entry(&rows.jacobian[row], column));
                (column, self.graph.sub(rate, entry(&slopes, column)))
            };
            let derivative: SparseRow = (0..positions.len()).map(difference).filter(|own| own.1 != Id::ZERO).collect();
            let all = rows.independent.iter().map(|own| &rows.jacobian[*own]).chain([&derivative]);
            if let Some(None) = self.graph.dependencies(all).pop() {
                return Ok(Holonomy::NotIntegrable(row));
            }
            exact = Some(exact.unwrap_or(true) && derivative.is_empty());
        }
        Ok(exact.map_or(Holonomy::Positions, |exact| Holonomy::Integrable { exact }))
    }

    fn rheonomy(&mut self) -> Outcome<Rheonomy> {
        let (system, rows, speeds) = (self.system, self.rows()?, self.model_speeds());
        let moves =
            |own: &mut Self, expr: &Expr| own.read(expr).map(|node| own.graph.has(node, Kinds::of(SymbolKind::Time)));
        for (index, drift) in self.graph.at_zero(&rows.on_speeds, &speeds).into_iter().enumerate() {
            if moves(self, &system.constraints[index].function)? {
                return Ok(Rheonomy::MovingConstraint(index));
            } else if drift != Id::ZERO {
                return Ok(Rheonomy::DrivenConstraint(index));
            }
        }
        for (gap, row) in system.intermittent.iter().filter_map(|own| Some((own.gap, system.row(own.gap)?))) {
            if moves(self, &row.function)? {
                return Ok(Rheonomy::MovingConstraint(gap.index()));
            }
        }
        let has_time = geometry(system).contains(&&Expr::time());
        for (index, body) in system.bodies.iter().enumerate().filter(|_| has_time) {
            for part in body.position.iter().chain(body.shape.angles()) {
                if moves(self, part)? {
                    return Ok(Rheonomy::MovingBody(index));
                }
            }
        }
        Ok(Rheonomy::Scleronomic)
    }

    /// Whether nothing in the model can jump or has a corner.
    pub fn is_smooth(&self) -> bool {
        let jumps = |own: &Expr| matches!(own.kind(), Kind::Call(Function::Sign | Function::Abs | Function::Atan, _));
        !geometry(self.system).into_iter().any(jumps)
    }

    /// Whether the form of the model shows it: the constraints do no work, and all else has a potential without time.
    pub fn conserves_energy(&mut self) -> Outcome<bool> {
        let system = self.system;
        let has_other_terms =
            [&system.kinetic, &system.lagrangian, &system.dissipation].iter().any(|own| !own.is_empty());
        let is_plain =
            !has_other_terms && system.loads.is_empty() && system.bodies.iter().all(|own| own.exchange.is_none());
        let is_still = !geometry(system).contains(&&Expr::time()) && !system.phase().is_driven();
        Ok(is_plain && is_still && self.is_smooth() && self.rheonomy()? == Rheonomy::Scleronomic)
    }

    /// The energy and the components of the total momenta, as far as their rates are seen to vanish.
    pub fn laws(&mut self) -> Outcome<Vec<Law>> {
        let (dimension, energy) = (self.system.dimension(), Expr::quantity(Energy::Total));
        let linear = (0..dimension).map(|axis| (LawKind::LinearMomentum(axis), Expr::component(Momenta::Linear, axis)));
        let angular = Momenta::Angular { of: None, about: Location(vec![Expr::number(0); dimension]) };
        let axes = [3..3, 3..3, 2..3, 0..3][dimension].clone();
        let angular = axes
            .enumerate()
            .map(|(component, axis)| (LawKind::AngularMomentum(axis), Expr::component(angular.clone(), component)));
        let mut laws = Vec::new();
        for (kind, meaning) in [(LawKind::Energy, energy)].into_iter().chain(linear).chain(angular) {
            if kind == LawKind::Energy && self.conserves_energy()? || self.is_constant(&meaning).unwrap_or(false) {
                laws.push(Law { kind, meaning, printed: None });
            }
        }
        Ok(laws)
    }

    /// With one freedom: the values with the square of the speed from the energy, if they are linear in that square.
    pub fn without_speed(&mut self, values: &[Id]) -> Outcome<Option<Vec<Id>>> {
        let [speed] = self.independent_speeds()[..] else { return Ok(None) };
        if !values.iter().any(|own| self.graph.has(*own, Kinds::SPEEDS)) || !self.conserves_energy()? {
            return Ok(None);
        }
        let energy = self.read(&Expr::quantity(Energy::Total)).and_then(|own| self.solved(own))?;
        let (first, graph) = (self.at_start(energy), &mut self.graph);
        let (square, mut moving) = (graph.mul(speed, speed), Images::of(graph, [(speed, Id::ONE)]));
        let mut coefficients = |graph: &mut Graph, value: Id| {
            let (still, at_one) = (graph.at_zero(&[value], &[speed])[0], graph.substitute(value, &mut moving));
            let slope = graph.sub(at_one, still);
            let line = graph.dot([(still, Id::ONE), (slope, square)]);
            (graph.sub(line, value) == Id::ZERO).then_some((still, slope))
        };
        let Some((potential, inertia)) = coefficients(graph, energy) else { return Ok(None) };
        let kinetic = graph.sub(first, potential);
        let square = graph.div(kinetic, inertia);
        let each = |value: &Id| {
            coefficients(graph, *value).map(|(still, slope)| graph.dot([(still, Id::ONE), (slope, square)]))
        };
        Ok(values.iter().map(each).collect())
    }

    fn is_constant(&mut self, meaning: &Expr) -> Outcome<bool> {
        let value = self.read(meaning).and_then(|own| self.reduced(own))?;
        let rate = self.reduced_rate(value)?;
        Ok(self.graph.has(value, Kinds::SPEEDS) && self.is_smooth() && self.solved(rate)? == Id::ZERO)
    }
}
