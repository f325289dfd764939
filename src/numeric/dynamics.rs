//! The equations of motion, M q″ = F + DGᵀΛ with DG q″ + bias = 0, as one linear system.

use std::rc::Rc;

use super::calculus::Images;
use super::graph::{Id, IfSingular, Node, Uses};
use super::mechanism::Mechanism;
use super::state::Variable;
use crate::expr::{Expr, Kind, Quantity};
use crate::model::ConstraintKind;

/// The entries that are not plainly zero, each with its column, in order.
pub type SparseRow = Vec<(usize, Id)>;

/// The parts that have been formed so far.
#[derive(Default)]
pub(super) struct Dynamics {
    jacobian: Option<Rc<Vec<SparseRow>>>,
    inertia: Option<Rc<Inertia>>,
    solved: Option<Rc<Solved>>,
    /// While the loads are being read, multipliers are blanks and accelerations have no value.
    reading_loads: bool,
}

pub struct Inertia {
    pub mass: Vec<SparseRow>,
    /// ∂K/∂q less the part of d/dt ∂K/∂q′ that is free of accelerations.
    forces: Vec<Id>,
    /// The sets of coordinates that M couples, and the set that each coordinate lies in.
    pub(super) blocks: Vec<Vec<usize>>,
    pub(super) block_of: Vec<usize>,
}

pub(super) struct Solved {
    /// q″, then Λ.
    pub unknowns: Vec<Id>,
    /// Q and F, with the multipliers in them solved for.
    pub applied: Vec<Id>,
    pub forces: Vec<Id>,
}

impl Mechanism<'_> {
    /// The constraint as one on the speeds: G′ for a position constraint, else G.
    pub fn speed_constraint(&mut self, index: usize) -> Id {
        let constraint = &self.system.constraints[index];
        let function = self.lower(&constraint.function);
        if constraint.kind == ConstraintKind::Velocity { function } else { self.coasting_rate(function) }
    }

    /// The rows of DG.
    pub fn jacobian(&mut self) -> Rc<Vec<SparseRow>> {
        if let Some(known) = &self.dynamics.jacobian {
            return known.clone();
        }
        let count = self.system.constraints.len();
        let row = |index| {
            let constraint = self.speed_constraint(index);
            self.model_slopes(constraint, Uses::SPEED)
        };
        let rows = Rc::new((0..count).map(row).collect::<Vec<_>>());
        self.dynamics.jacobian.insert(rows).clone()
    }

    pub(super) fn model_slopes(&mut self, value: Id, kind: Uses) -> SparseRow {
        let mut row = self.slopes(&[(value, Id::ONE)], kind);
        row.retain(|(coordinate, _)| *coordinate < self.system.coordinates.len());
        row
    }

    pub fn inertia(&mut self) -> Rc<Inertia> {
        if let Some(known) = &self.dynamics.inertia {
            return known.clone();
        }
        let size = self.system.coordinates.len();
        let kinetic = self.lower(&Expr::quantity(Quantity::Kinetic));
        let (mut mass, mut forces) = (vec![Vec::new(); size], vec![Id::ZERO; size]);
        for (coordinate, slope) in self.model_slopes(kinetic, Uses::POSITION) {
            forces[coordinate] = slope;
        }
        for (coordinate, momentum) in self.model_slopes(kinetic, Uses::SPEED) {
            mass[coordinate] = self.model_slopes(momentum, Uses::SPEED);
            let drift = self.coasting_rate(momentum);
            forces[coordinate] = self.graph.sub(forces[coordinate], drift);
        }
        let (blocks, block_of) = coupled_sets(&mass);
        self.dynamics.inertia.insert(Rc::new(Inertia { mass, forces, blocks, block_of })).clone()
    }

    /// Runs `read` with multipliers as blanks, and keeps those out of what is remembered.
    pub(super) fn with_blank_multipliers<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut loads = self.system.loads.iter().flat_map(|load| &load.value);
        let needs_mechanics =
            loads.any(|value| value.contains(|kind| matches!(kind, Kind::Quantity(_) | Kind::Rate(_))));
        let remembered = needs_mechanics.then(|| std::mem::take(&mut self.lowered));
        self.dynamics.reading_loads = true;
        let result = read(self);
        self.dynamics.reading_loads = false;
        if let Some(remembered) = remembered {
            self.lowered = remembered;
        }
        result
    }

    pub(super) fn multiplier(&mut self, constraint: usize) -> Id {
        match self.solved() {
            Some(solved) => solved.unknowns[self.system.coordinates.len() + constraint],
            None => self.graph.insert(Node::Blank(constraint)),
        }
    }

    /// `None` for a load that asks for it.
    pub(super) fn solved(&mut self) -> Option<Rc<Solved>> {
        if self.dynamics.reading_loads {
            return None;
        }
        if self.dynamics.solved.is_none() {
            self.dynamics.solved = Some(Rc::new(self.solve_jointly()));
        }
        self.dynamics.solved.clone()
    }

    fn solve_jointly(&mut self) -> Solved {
        let (size, count) = (self.system.coordinates.len(), self.system.constraints.len());
        let (inertia, jacobian) = (self.inertia(), self.jacobian());
        let applied = self.with_blank_multipliers(Self::applied_forces);
        let blanks: Vec<Id> = (0..count).map(|index| self.graph.insert(Node::Blank(index))).collect();

        // The coefficients of Λ on the side of F: DGᵀ, and whatever friction adds.
        let mut coupling = std::collections::BTreeMap::new();
        let mut entries = Vec::new();
        for (index, row) in jacobian.iter().enumerate() {
            entries.extend(row.iter().map(|&(coordinate, slope)| (size + index, coordinate, slope)));
            coupling.extend(row.iter().map(|&(coordinate, slope)| ((coordinate, size + index), slope)));
        }
        let mut without = Images::of(&self.graph, blanks.iter().map(|blank| (*blank, Id::ZERO)));
        let mut right = Vec::new();
        for (coordinate, &force) in applied.iter().enumerate() {
            entries.extend(inertia.mass[coordinate].iter().map(|&(other, mass)| (coordinate, other, mass)));
            for (blank, slope) in self.graph.gradient(&[(force, Id::ONE)], Uses::BLANK) {
                let Node::Blank(index) = *self.graph.node(blank) else { continue };
                let total = coupling.entry((coordinate, size + index)).or_insert(Id::ZERO);
                *total = self.graph.add(*total, slope);
            }
            let plain = self.graph.substitute(force, &mut without);
            right.push(self.graph.add(plain, inertia.forces[coordinate]));
        }
        entries.extend(coupling.into_iter().map(|((row, column), slope)| (row, column, self.graph.neg(slope))));
        for index in 0..count {
            let bias = self.bias(index);
            right.push(self.graph.neg(bias));
        }

        let matrix = self.graph.matrix(size + count, size + count, &entries);
        let solution = self.graph.insert(Node::Solve { matrix, right, singular: IfSingular::Test });
        let unknowns: Vec<Id> = (0..size + count).map(|index| self.graph.entry(solution, index)).collect();
        let mut with = Images::of(&self.graph, blanks.into_iter().zip(unknowns[size..].iter().copied()));
        let applied: Vec<Id> = applied.into_iter().map(|force| self.graph.substitute(force, &mut with)).collect();
        let forces = applied.iter().zip(&inertia.forces).map(|(a, b)| self.graph.add(*a, *b)).collect();
        Solved { unknowns, applied, forces }
    }

    /// G_tt + 2 G_tq q′ + G_qq[q′, q′], or G_t + G_q q′ for a velocity constraint.
    pub fn bias(&mut self, constraint: usize) -> Id {
        let on_speeds = self.speed_constraint(constraint);
        self.coasting_rate(on_speeds)
    }

    /// Of every coordinate. Those that only the chart has follow from the model's, by
    /// differentiating the chart twice. `None` for a load that asks for them.
    pub fn accelerations(&mut self) -> Option<Vec<Id>> {
        self.accelerations_at_poles(IfSingular::Draw)
    }

    /// `singular` says what they are where the chart is, as at the pole of a sphere.
    pub(super) fn accelerations_at_poles(&mut self, singular: IfSingular) -> Option<Vec<Id>> {
        let size = self.system.coordinates.len();
        let mut accelerations = self.solved()?.unknowns[..size].to_vec();
        let added = self.coordinates.len() - size;
        let (mut entries, mut right) = (Vec::new(), Vec::new());
        for (variable, speed) in self.placements.clone().into_iter().filter(|_| added > 0) {
            let Variable::Speed(coordinate) = variable else { continue };
            let mut known = vec![(self.coasting_rate(speed), Id::ONE)];
            for (other, slope) in self.slopes(&[(speed, Id::ONE)], Uses::SPEED) {
                match other.checked_sub(size) {
                    Some(column) => entries.push((right.len(), column, slope)),
                    None => known.push((slope, accelerations[other])),
                }
            }
            let known = self.graph.dot(known);
            right.push(self.graph.sub(accelerations[coordinate], known));
        }
        let matrix = self.graph.matrix(right.len(), added, &entries);
        let solution = self.graph.insert(Node::Solve { matrix, right, singular });
        accelerations.extend((0..added).map(|index| self.graph.entry(solution, index)));
        Some(accelerations)
    }
}

fn coupled_sets(mass: &[SparseRow]) -> (Vec<Vec<usize>>, Vec<usize>) {
    let mut block_of = vec![usize::MAX; mass.len()];
    let mut blocks = Vec::new();
    for first in 0..mass.len() {
        let (mut block, mut pending) = (Vec::new(), vec![first]);
        while let Some(coordinate) = pending.pop() {
            if block_of[coordinate] == usize::MAX {
                block_of[coordinate] = blocks.len();
                block.push(coordinate);
                pending.extend(mass[coordinate].iter().map(|entry| entry.0));
            }
        }
        if !block.is_empty() {
            block.sort_unstable();
            blocks.push(block);
        }
    }
    (blocks, block_of)
}
