//! The meaning of each quantity on a graph. Those that are formulas have the same ones as for polynomials.

use std::rc::Rc;

use super::model::Multibody;
use super::work::{Speeds, kinetic_energy, potential_energy};
use crate::algebra::graph::{Id, Images, SparseRow};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Energy, Matrices, Mechanisms, Mounted, Operand, Square, Structural, Variation};
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::quantities::formula;
use crate::model::{ConstraintKind, Joint, System};

/// A larger determinant has too many minors.
const LARGEST_DETERMINANT: usize = 12;

pub fn entry(row: &SparseRow, column: usize) -> Id {
    row.get(&column).copied().unwrap_or(Id::ZERO)
}

impl Multibody<'_> {
    pub(super) fn quantity(&mut self, quantity: &Quantity, component: usize) -> Outcome<Id> {
        let value = match (formula(self.system, quantity, component), quantity) {
            (Some(formula), _) => self.read(&formula)?,
            (_, Quantity::Mechanisms(own)) => self.of_mechanism(own, component)?,
            (_, Quantity::Reactions(own)) => self.reaction(own)?[component],
            (_, Quantity::Energy(own)) => self.energy(own)?,
            (_, Quantity::Structural(own)) => self.structural(own)?,
            (_, Quantity::Matrices(own)) => self.of_matrix(own, component)?,
            _ => return Err(Failure::Declined),
        };
        #[cfg(test)]
        let value = if crate::mechanics::planted::is_wrong(quantity) { -value } else { value };
        Ok(value)
    }

    fn of_mechanism(&mut self, quantity: &Mechanisms, component: usize) -> Outcome<Id> {
        let system = self.system;
        let index = |speed: &Operand| system.speeds.index(&speed.0).ok_or(Failure::Declined);
        Ok(match quantity {
            Mechanisms::Inertia { row, column } => entry(&self.equations()?.mass[index(row)?], index(column)?),
            Mechanisms::Forcing { along } => self.equations()?.forcing[index(along)?],
            Mechanisms::Effort { along } => self.efforts()?[index(along)?],
            Mechanisms::Coriolis { row, column } => entry(&self.coriolis()?[index(row)?], index(column)?),
            Mechanisms::JointForce { on: Mounted(name) } => self.held(name)?[component],
            Mechanisms::JointMoment { on: Mounted(name) } => {
                self.held(name)?[if system.dimension() == 3 { 3 + component } else { 5 }]
            }
        })
    }

    /// Half the derivative, by the speeds, of the part of the inertial forces that is quadratic in them.
    fn coriolis(&mut self) -> Outcome<Rc<[SparseRow]>> {
        let system = self.system;
        let rolls =
            system.eliminating_rows().into_iter().any(|row| system.constraints[row].kind == ConstraintKind::Velocity);
        if let Some(known) = &self.motion.coriolis {
            return Ok(known.clone());
        } else if rolls || system.speeds.each.iter().any(|own| !matches!(own.kind(), Kind::Rate(_))) {
            let error = Diagnostic::input("`coriolis` needs speeds that are the rates of independent coordinates");
            return Err(error.hint("ask for `forcing`, which holds the same terms").into());
        }
        let (potential, dissipation, loads) = Default::default();
        let unforced = System { potential, dissipation, loads, ..system.clone() };
        let (power, speeds) = (self.unbalanced_power(&unforced, Speeds::Independent)?, self.independent_speeds());
        let (forces, accelerations) = (self.along(&power, &speeds), self.independent_accelerations());
        let forces = self.graph.at_zero(&forces, &accelerations);
        let (mut rows, graph) = (self.graph.jacobian(&forces, &speeds), &mut self.graph);
        let mut resting = Images::of(graph, speeds.into_iter().map(|own| (own, Id::ZERO)));
        for slope in rows.iter_mut().flat_map(SparseRow::values_mut) {
            let linear = graph.substitute(*slope, &mut resting);
            let twice = graph.sub(*slope, linear);
            *slope = graph.scaled(twice, (1, 2));
        }
        Ok(self.motion.coriolis.insert(rows.into()).clone())
    }

    /// The force and then the moment: what is unbalanced along each displacement that the joint forbids.
    fn held(&mut self, name: &Name) -> Outcome<Vec<Id>> {
        let power = self.power_left_over(&self.system.joint(name).ok_or(Failure::Declined)?.displaced)?;
        let jets: Vec<[Id; 3]> = Joint::displacements().filter_map(|own| Some(self.jet(own.as_symbol()?))).collect();
        let unbalanced = self.along(&power, &Vec::from_iter(jets.iter().map(|jet| jet[1])));
        Ok(self.graph.at_zero(&unbalanced, jets.as_flattened()))
    }

    fn energy(&mut self, quantity: &Energy) -> Outcome<Id> {
        let system = self.system;
        let weights = || system.bodies.iter().map(|body| potential_energy(system, body));
        match quantity {
            Energy::Kinetic => {
                let further = system.kinetic.iter().map(|own| own.value.clone());
                self.read(&Expr::sum(system.bodies.iter().map(kinetic_energy).chain(further)))
            }
            Energy::Potential => {
                self.read(&Expr::sum(weights().chain(system.potential.iter().map(|own| own.value.clone()))))
            }
            Energy::GeneralizedForce { along: Variation { coordinate, frame } }
                if system.bodies.iter().all(|own| own.exchange.is_none()) =>
            {
                let (mut power, speed) = (self.applied_power(system)?, self.jet(coordinate)[1]);
                power.push((self.read(&Expr::sum(weights()).rate())?, -Id::ONE));
                self.check_variable(speed, *frame)?;
                let power = power
                    .into_iter()
                    .map(|(own, force)| Ok((self.in_frame(own, *frame)?, force)))
                    .collect::<Outcome<_>>()?;
                Ok(self.along(&power, &[speed])[0])
            }
            _ => Err(Failure::Declined),
        }
    }

    fn structural(&mut self, quantity: &Structural) -> Outcome<Id> {
        let (rows, coordinates) = (self.rows()?, &self.system.coordinates);
        match quantity {
            Structural::Jacobian { constraint, coordinate } => {
                let column = coordinates.iter().position(|own| own.name == *coordinate).ok_or(Failure::Declined)?;
                Ok(entry(&rows.jacobian[constraint.index()], column))
            }
            Structural::Rank => Ok(self.graph.number(rows.independent.len())),
            Structural::Dof => Ok(self.graph.number(coordinates.len() - rows.independent.len())),
            Structural::Gram { .. } | Structural::Pull { .. } => Err(Failure::Declined),
        }
    }

    fn of_matrix(&mut self, quantity: &Matrices, component: usize) -> Outcome<Id> {
        let (Matrices::Determinant { of } | Matrices::Inverse { of }): &Matrices = quantity;
        let (Square(entries), size) = (of, of.size());
        if size > LARGEST_DETERMINANT {
            return Err(Diagnostic::limit(format!(
                "a matrix of more than {LARGEST_DETERMINANT} rows is too large for this"
            ))
            .into());
        }
        let matrix = entries.chunks(size).map(|row| self.read_all(row)).collect::<Outcome<Vec<_>>>()?;
        let whole = self.graph.determinant(&matrix);
        Ok(match quantity {
            Matrices::Determinant { .. } => whole,
            Matrices::Inverse { .. } => {
                let cofactor = self.graph.cofactor(&matrix, component % size, component / size);
                self.graph.div(cofactor, whole)
            }
        })
    }
}
