//! The quantities of the language, from the equations of motion.

use std::collections::BTreeSet;

use super::calculus::Images;
use super::dynamics::SparseRow;
use super::graph::{Id, IfSingular, Node, Uses};
use super::mechanism::Mechanism;
use super::state::Variable;
use crate::expr::{Expr, Frame, Function, Name, Quantity};

/// The motion linearised about a state of rest.
pub struct Oscillation {
    /// The vector of squared frequencies.
    pub spectrum: Id,
    /// These all vanish if it is an equilibrium.
    pub imbalance: Vec<Id>,
    /// The trace of ∂u″/∂u′, which vanishes without damping.
    pub damping: Id,
}

fn entry_of(row: &SparseRow, column: usize) -> Id {
    row.binary_search_by_key(&column, |entry| entry.0).map_or(Id::ZERO, |place| row[place].1)
}

impl Mechanism<'_> {
    /// Spares finding the rank again for each mechanism of one system.
    pub fn know_rank(&mut self, rank: usize) {
        let rank = self.graph.number(rank);
        self.lowered.insert(Expr::quantity(Quantity::Rank), rank);
    }

    pub(super) fn quantity(&mut self, quantity: &Quantity) -> Id {
        self.determined(quantity).unwrap_or(Id::UNDEFINED)
    }

    fn determined(&mut self, quantity: &Quantity) -> Option<Id> {
        Some(match quantity {
            Quantity::Kinetic => self.kinetic(),
            Quantity::Potential => self.potential(),
            Quantity::AngularVelocity { body, axis } => *self.angular_velocity(*body).get(*axis)?,
            Quantity::Mass(a, b) => entry_of(self.inertia().mass.get(self.coordinate(a)?)?, self.coordinate(b)?),
            Quantity::Force(name) => *self.solved()?.forces.get(self.coordinate(name)?)?,
            Quantity::GeneralizedForce(name, frame) => self.generalized_force(self.coordinate(name)?, *frame)?,
            Quantity::Jacobian(row, name) => entry_of(self.jacobian().get(*row)?, self.coordinate(name)?),
            Quantity::Gram(row, other) => {
                let jacobian = self.jacobian();
                let other = jacobian.get(*other)?;
                self.through_inverse_mass(jacobian.get(*row)?, |coordinate| entry_of(other, coordinate))
            }
            Quantity::Pull(row) => {
                let (jacobian, solved) = (self.jacobian(), self.solved()?);
                self.through_inverse_mass(jacobian.get(*row)?, |coordinate| solved.forces[coordinate])
            }
            Quantity::Multiplier(index) if *index < self.system.constraints.len() => self.multiplier(*index),
            Quantity::Steepness { squares, .. } => {
                let square = self.lower(&squares.first()?.1);
                self.graph.call(Function::Sqrt, square)
            }
            Quantity::Power => self.reaction_power(),
            Quantity::Rank => self.graph.number(super::generic_rank(self.system)?),
            Quantity::Mode { equilibrium, place } => {
                let spectrum = self.oscillation(equilibrium)?.spectrum;
                self.graph.entry(spectrum, *place)
            }
            Quantity::Multiplier(_) | Quantity::Solve { .. } => return None,
        })
    }

    fn generalized_force(&mut self, coordinate: usize, frame: Frame) -> Option<Id> {
        let solved = self.solved()?;
        if frame == Frame::Model {
            return solved.applied.get(coordinate).copied();
        }
        let by = self.leaves(coordinate).0;
        let work = |(other, force): (usize, &Id)| {
            let position = self.leaves(other).0;
            (*force, self.partial(position, by, frame))
        };
        let terms: Vec<_> = solved.applied.iter().enumerate().map(work).collect();
        Some(self.graph.dot(terms))
    }

    fn reaction_power(&mut self) -> Id {
        let mut terms = Vec::new();
        for (index, row) in self.jacobian().iter().enumerate() {
            let along: Vec<_> = row.iter().map(|&(coordinate, slope)| (slope, self.leaves(coordinate).1)).collect();
            terms.push((self.multiplier(index), self.graph.dot(along)));
        }
        self.graph.dot(terms)
    }

    /// row · M⁻¹ column, one block of M at a time.
    fn through_inverse_mass(&mut self, row: &SparseRow, column: impl Fn(usize) -> Id) -> Id {
        let inertia = self.inertia();
        let touched: BTreeSet<usize> = row.iter().map(|entry| inertia.block_of[entry.0]).collect();
        let mut terms = Vec::new();
        for block in touched.into_iter().map(|block| &inertia.blocks[block]) {
            let right: Vec<Id> = block.iter().map(|coordinate| column(*coordinate)).collect();
            if right.iter().all(|value| *value == Id::ZERO) {
                continue;
            }
            if let [only] = block[..] {
                terms.push((entry_of(row, only), self.graph.div(right[0], entry_of(&inertia.mass[only], only))));
                continue;
            }
            let place = |coordinate: usize| block.partition_point(|other| *other < coordinate);
            let entries = |&i: &usize| inertia.mass[i].iter().map(move |&(j, mass)| (place(i), place(j), mass));
            let entries: Vec<_> = block.iter().flat_map(entries).collect();
            let matrix = self.graph.matrix(block.len(), block.len(), &entries);
            let solution = self.graph.insert(Node::Solve { matrix, right, singular: IfSingular::Test });
            terms.extend(block.iter().map(|&i| (entry_of(row, i), self.graph.entry(solution, place(i)))));
        }
        self.graph.dot(terms)
    }

    /// The places in C whose entries are not plainly zero.
    pub fn gram_places(&mut self) -> BTreeSet<(usize, usize)> {
        let inertia = self.inertia();
        let mut touching = vec![BTreeSet::new(); inertia.blocks.len()];
        for (index, row) in self.jacobian().iter().enumerate() {
            row.iter().for_each(|entry| _ = touching[inertia.block_of[entry.0]].insert(index));
        }
        touching.iter().flat_map(|rows| rows.iter().flat_map(move |a| rows.iter().map(move |b| (*a, *b)))).collect()
    }

    /// These rows of DG as a matrix.
    pub fn jacobian_matrix(&mut self, rows: &[usize]) -> Id {
        let jacobian = self.jacobian();
        let entries = |(place, row): (usize, &usize)| jacobian[*row].iter().map(move |&(j, slope)| (place, j, slope));
        let entries: Vec<_> = rows.iter().enumerate().flat_map(entries).collect();
        self.graph.matrix(rows.len(), self.system.coordinates.len(), &entries)
    }

    /// d/dt ∂G/∂q′ − ∂G/∂q for a constraint on the speeds, which vanishes if it is a total derivative.
    pub fn lagrange_derivative(&mut self, constraint: usize) -> SparseRow {
        let on_speeds = self.speed_constraint(constraint);
        let mut terms = std::collections::BTreeMap::new();
        for &(coordinate, slope) in &self.jacobian()[constraint] {
            terms.insert(coordinate, self.coasting_rate(slope));
        }
        for (coordinate, slope) in self.model_slopes(on_speeds, Uses::POSITION) {
            let term = terms.entry(coordinate).or_insert(Id::ZERO);
            *term = self.graph.sub(*term, slope);
        }
        terms.into_iter().collect()
    }

    /// The constraint's exterior derivative on the motion's direction and a random virtual
    /// displacement. By Frobenius' theorem the constraints integrate if it vanishes for each.
    pub fn twist(&mut self, constraint: usize) -> Id {
        let rows: Vec<usize> = (0..self.system.constraints.len()).collect();
        let matrix = self.jacobian_matrix(&rows);
        let virtually =
            self.graph.insert(Node::Solve { matrix, right: vec![Id::ZERO; rows.len()], singular: IfSingular::Draw });
        let terms = self.lagrange_derivative(constraint).into_iter();
        let terms: Vec<_> = terms.map(|(coordinate, term)| (term, self.graph.entry(virtually, coordinate))).collect();
        self.graph.dot(terms)
    }

    /// The term of a constraint on the speeds that is free of them.
    pub fn drive(&mut self, constraint: usize) -> Id {
        let on_speeds = self.speed_constraint(constraint);
        let speeds: Vec<_> =
            self.jacobian()[constraint].iter().map(|entry| (self.leaves(entry.0).1, Id::ZERO)).collect();
        self.graph.substitute(on_speeds, &mut Images::of(&self.graph, speeds))
    }

    /// Coordinates that `equilibrium` does not name stay where they are.
    pub fn oscillation(&mut self, equilibrium: &[(Name, Expr)]) -> Option<Oscillation> {
        let mut resting = self.at_rest(equilibrium)?;
        let all = self.accelerations()?;
        let accelerations: Vec<Id> = self.state.iter().map(|coordinate| all[*coordinate]).collect();
        let (positions, speeds): (Vec<Id>, Vec<Id>) = self.state.clone().into_iter().map(|c| self.leaves(c)).unzip();
        let mut slopes = Vec::new();
        for leaves in [&positions, &speeds] {
            for acceleration in &accelerations {
                slopes.extend(leaves.iter().map(|by| self.partial(*acceleration, *by, Frame::Chart)));
            }
        }
        let size = speeds.len();
        let damping = self.graph.sum((0..size).map(|i| slopes[size * size + i * size + i]));

        let (mut imbalance, mut entries) = (accelerations, Vec::new());
        for (index, constraint) in self.system.constraints.iter().enumerate() {
            let on_speeds = self.speed_constraint(index);
            imbalance.extend([self.lower(&constraint.function), on_speeds]);
            if self.system.chart.is_none() || constraint.kind == crate::model::ConstraintKind::Velocity {
                entries.extend((0..size).map(|j| (index, j, self.partial(on_speeds, speeds[j], Frame::Chart))));
            }
        }
        for (name, value) in equilibrium {
            let (position, value) = (self.lower(&Expr::symbol(name)), self.lower(value));
            imbalance.push(self.graph.sub(position, value));
        }
        let rows = self.graph.matrix(self.system.constraints.len(), size, &entries);
        let spectrum = self.graph.insert(Node::Spectrum { rows, slopes });
        let mut there = |id| self.graph.substitute(id, &mut resting);
        Some(Oscillation {
            spectrum: there(spectrum),
            damping: there(damping),
            imbalance: imbalance.into_iter().map(there).collect(),
        })
    }

    fn at_rest(&mut self, equilibrium: &[(Name, Expr)]) -> Option<Images> {
        let mut resting = Images::default();
        for coordinate in self.state.clone() {
            let speed = self.graph.variable(Variable::Speed(coordinate));
            resting.set(&self.graph, speed, Id::ZERO);
        }
        for (name, value) in equilibrium {
            let coordinate = self.coordinate(name)?;
            let (position, value) = (self.leaves(coordinate).0, self.lower(value));
            resting.set(&self.graph, position, value);
        }
        for (variable, placed) in self.placements.clone() {
            let (leaf, value) = (self.graph.variable(variable), self.graph.substitute(placed, &mut resting));
            resting.set(&self.graph, leaf, value);
        }
        Some(resting)
    }
}
