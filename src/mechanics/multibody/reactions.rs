//! Forces of constraint on a graph: DGᵀΛ, or by Newton's second law for what a position builds in.

use super::model::Multibody;
use crate::algebra::SymbolKind;
use crate::algebra::graph::{Id, Images, Kinds};
use crate::expr::quantity::{Kinematic, Reactions, Subject};
use crate::expr::{BodyId, ConstraintId, Expr, Frame, Function, Name};
use crate::mechanics::failure::{Failure, Outcome};
use crate::model::{ConstraintKind, LoadTarget, Transmission, centres_in};

impl Multibody<'_> {
    pub(super) fn reaction(&mut self, quantity: &Reactions) -> Outcome<Vec<Id>> {
        let system = self.system;
        let total = |own: &mut Self, name: &Name| {
            own.of_rows(system.incidence.rows_with(name), &Subject::Coordinate(name.clone()))
        };
        Ok(match quantity {
            Reactions::Multiplier { constraint } => vec![self.multiplier(constraint.index())],
            Reactions::Reaction { of: None, on: Subject::Coordinate(name) } => total(self, name)?,
            Reactions::Reaction { of: None, on: Subject::Body(body) } => match system.incidence.cartesian(*body) {
                Some(names) => names.into_iter().map(|name| total(self, name)).collect::<Outcome<Vec<_>>>()?.concat(),
                None => self.by_second_law(*body)?,
            },
            Reactions::Reaction { of: Some(rows), on } => self.of_rows(rows, on)?,
            Reactions::Normal { constraint, on } => vec![self.normal(*constraint, on)?],
            Reactions::Tension { constraint, on }
                if system.constraints[*constraint].kind == ConstraintKind::OneSided =>
            {
                vec![self.normal(*constraint, on)?]
            }
            Reactions::Tension { constraint, on } => vec![-self.normal(*constraint, on)?],
            Reactions::Power => {
                let (rows, speeds) = (self.rows()?, self.model_speeds());
                let drifts = self.graph.at_zero(&rows.on_speeds, &speeds).into_iter().enumerate();
                let terms: Vec<_> = drifts.map(|(row, drift)| (self.multiplier(row), -drift)).collect();
                vec![self.graph.dot(terms)]
            }
        })
    }

    fn of_rows(&mut self, rows: &[ConstraintId], on: &Subject) -> Outcome<Vec<Id>> {
        let parts = rows.iter().map(|row| Ok((self.multiplier(row.index()), self.row_gradient(*row, on)?)));
        let parts = parts.collect::<Outcome<Vec<_>>>()?;
        Ok(self.combination(&parts, parts.first().map_or(1, |own| own.1.len())))
    }

    fn combination(&mut self, parts: &[(Id, Vec<Id>)], size: usize) -> Vec<Id> {
        (0..size)
            .map(|axis| self.graph.dot(parts.iter().filter_map(|(weight, own)| Some((*weight, *own.get(axis)?)))))
            .collect()
    }

    fn normal(&mut self, row: ConstraintId, on: &[Subject]) -> Outcome<Id> {
        let mut squares = Vec::new();
        for subject in on {
            let gradient = self.row_gradient(row, subject)?;
            let square = self.graph.dot(gradient.iter().map(|own| (*own, *own)));
            squares.push(self.in_chart(square));
        }
        squares.dedup();
        let length = match squares[..] {
            [] => Id::ONE,
            [square] => self.graph.call(Function::Sqrt, &[square]),
            _ => return Err(Failure::Declined),
        };
        let multiplier = self.multiplier(row.index());
        Ok(self.graph.mul(multiplier, length))
    }

    fn row_gradient(&mut self, row: ConstraintId, on: &Subject) -> Outcome<Vec<Id>> {
        let (incidence, constraint) = (&self.system.incidence, &self.system.constraints[row]);
        let names = match on {
            Subject::Coordinate(name) => vec![name],
            Subject::Body(body) => match incidence.cartesian(*body) {
                Some(names) => names,
                None => {
                    let through = incidence.of_row(&constraint.by_name, *body)?;
                    return self.by_centre(
                        &constraint.by_name,
                        *body,
                        &through,
                        constraint.kind == ConstraintKind::Velocity,
                    );
                }
            },
        };
        names.into_iter().map(|name| self.read(&Expr::jacobian(row, name))).collect()
    }

    fn by_second_law(&mut self, id: BodyId) -> Outcome<Vec<Id>> {
        let (system, body) = (self.system, &self.system.bodies[id]);
        let mass = self.read(&body.mass)?;
        if self.graph.has(mass, Kinds::MOVING) {
            return Err(Failure::Declined);
        }
        let acceleration: Vec<Expr> = body.position.iter().map(|own| own.clone().rate().rate()).collect();
        let mut parts = vec![(mass, self.read_all(&acceleration)?), (-mass, self.read_all(&system.gravity)?)];
        for (term, by_speed) in
            system.potential.iter().map(|own| (own, false)).chain(system.dissipation.iter().map(|own| (own, true)))
        {
            let through = system.incidence.of_load(std::slice::from_ref(&term.by_name), id)?;
            parts.push((Id::ONE, self.by_centre(&term.by_name, id, &through, by_speed)?));
        }
        for load in &system.loads {
            let through = system.incidence.of_load(&load.by_name, id)?;
            for (point, force) in load.by_name.iter().zip(&load.value) {
                parts.push((
                    -self.read(force)?,
                    self.by_centre(point, id, &through, matches!(load.on, LoadTarget::Velocity(_)))?,
                ));
            }
        }
        Ok(self.combination(&parts, body.position.len()))
    }

    /// The gradient by the position of a body's centre, or by its velocity.
    fn by_centre(&mut self, by_name: &Expr, body: BodyId, through: &Transmission, by_speed: bool) -> Outcome<Vec<Id>> {
        let bodies = &self.system.bodies;
        let mut gradient = vec![Id::ZERO; bodies[body].position.len()];
        match through {
            Transmission::Nothing => {}
            Transmission::Components(names) => {
                for (axis, name) in names.iter().enumerate().filter_map(|(axis, own)| Some((axis, own.as_ref()?))) {
                    gradient[axis] = self.slope(by_name, &Expr::symbol(name), by_speed)?;
                }
            }
            Transmission::Block { coordinates, components } => {
                let force =
                    |index| self.symbol(Expr::symbol(&Name::subscripted("·force", index)), SymbolKind::Multiplier);
                let (forces, mut equations): (Vec<Id>, _) = ((0..components.len()).map(force).collect(), Vec::new());
                for by in coordinates.iter().map(Expr::symbol) {
                    let shift = |(own, axis): &(BodyId, usize)| {
                        bodies[*own].position[*axis].clone().partial(by.clone(), Frame::Model)
                    };
                    let (shifts, whole) = (
                        self.read_all(&Vec::from_iter(components.iter().map(shift)))?,
                        self.slope(by_name, &by, by_speed)?,
                    );
                    equations.push(
                        self.graph.dot(shifts.into_iter().zip(forces.iter().copied()).chain([(whole, -Id::ONE)])),
                    );
                }
                let values = self.graph.solve(&equations, &forces).ok_or(Failure::Declined)?;
                components
                    .iter()
                    .zip(values)
                    .filter(|own| own.0.0 == body)
                    .for_each(|(own, value)| gradient[own.1] = value);
            }
        }
        for (axis, own) in gradient.iter_mut().enumerate().filter(|_| centres_in(by_name).contains(&body)) {
            let named = self.slope(by_name, &Expr::component(Kinematic::Centre { body }, axis), by_speed)?;
            *own = self.graph.add(*own, named);
        }
        Ok(gradient)
    }

    /// By one node or its rate, with every other node that stands for a position held. A displacement of a joint, which
    /// nothing else here holds, serves to move it.
    fn slope(&mut self, by_name: &Expr, moved: &Expr, by_speed: bool) -> Outcome<Id> {
        let shift = crate::model::Joint::shift(0);
        let shifted = self.read(&by_name.replace(|node| (node == moved).then(|| node.clone() + shift.clone())))?;
        let jet = self.read_all(&[shift.clone(), shift.rate()])?;
        let slope =
            self.graph.derivative(shifted, &mut Images::of(&self.graph, [(jet[usize::from(by_speed)], Id::ONE)]));
        Ok(self.graph.at_zero(&[slope], &jet)[0])
    }
}
