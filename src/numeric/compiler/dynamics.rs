//! The equations of motion, M q″ = F + DGᵀΛ with DG q″ + bias = 0, as one linear system.

use std::rc::Rc;

use super::equations::{Inertia, Solved, SparseRow};
use super::lowering::Compiler;
use super::speeds::Sides;
use crate::expr::{Expr, Kind};
use crate::model::ConstraintKind;
use crate::numeric::graph::{Blank, Id, IfSingular, Images, Node, Uses, Variable};

impl Compiler<'_> {
    /// The constraint as one on the speeds: G′ for a position constraint, else G.
    pub fn speed_constraint(&mut self, index: usize) -> Id {
        if self.touching(index).is_some() {
            return Id::ZERO;
        }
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

    pub(in crate::numeric) fn model_slopes(&mut self, value: Id, kind: Uses) -> SparseRow {
        let mut row = self.slopes(&[(value, Id::ONE)], kind);
        row.retain(|(coordinate, _)| *coordinate < self.system.coordinates.len());
        row
    }

    pub fn inertia(&mut self) -> Rc<Inertia> {
        if let Some(known) = &self.dynamics.inertia {
            return known.clone();
        }
        let (mut mass, kinetic) = (vec![Vec::new(); self.system.coordinates.len()], self.inertial_energy());
        for (coordinate, momentum) in self.model_slopes(kinetic, Uses::SPEED) {
            mass[coordinate] = self.model_slopes(momentum, Uses::SPEED);
        }
        let (blocks, block_of) = coupled_sets(&mass);
        self.dynamics.inertia.insert(Rc::new(Inertia { mass, blocks, block_of })).clone()
    }

    /// ∂K/∂q less the part of d/dt ∂K/∂q′ that is free of accelerations.
    fn inertial_forces(&mut self) -> Vec<Id> {
        let (mut forces, kinetic) = (vec![Id::ZERO; self.system.coordinates.len()], self.inertial_energy());
        for (coordinate, slope) in self.model_slopes(kinetic, Uses::POSITION) {
            forces[coordinate] = slope;
        }
        for (coordinate, momentum) in self.model_slopes(kinetic, Uses::SPEED) {
            let drift = self.coasting_rate(momentum);
            forces[coordinate] = self.graph.sub(forces[coordinate], drift);
        }
        let excess = self.excess_inertia();
        for (coordinate, share) in self.slopes(&excess, Uses::POSITION) {
            forces[coordinate] = self.graph.add(forces[coordinate], share);
        }
        forces
    }

    /// Runs `read` with multipliers as blanks, and keeps those out of what is remembered.
    pub(in crate::numeric) fn with_blank_multipliers<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut loads = self.system.loads.iter().flat_map(|load| &load.value);
        let needs_mechanics =
            loads.any(|value| value.contains(|kind| matches!(kind, Kind::Quantity(..) | Kind::Rate(_))));
        self.dynamics.reading_loads = true;
        let result = if needs_mechanics { self.apart(read) } else { read(self) };
        self.dynamics.reading_loads = false;
        result
    }

    /// The same for an expression that is no load.
    pub(in crate::numeric) fn in_blank_multipliers(&mut self, expr: &Expr) -> Id {
        self.with_blank_multipliers(|own| own.apart(|own| own.lower(expr)))
    }

    pub(in crate::numeric) fn multiplier(&mut self, constraint: usize) -> Id {
        match self.solved() {
            Some(solved) => solved.unknowns[self.system.coordinates.len() + constraint],
            None => self.graph.insert(Node::Blank(Blank::Multiplier(constraint))),
        }
    }

    /// The same for a load that is not linear in it. The load is given the value that it has without such loads,
    /// which is its own where they do not change it.
    pub(in crate::numeric) fn smooth_multiplier(&mut self, constraint: usize) -> Id {
        match self.dynamics.reading_loads {
            true => self.graph.insert(Node::Blank(Blank::SmoothMultiplier(constraint))),
            false => self.multiplier(constraint),
        }
    }

    /// `None` for a load that asks for it.
    pub(in crate::numeric) fn solved(&mut self) -> Option<Rc<Solved>> {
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
        let (inertial, applied) = (self.inertial_forces(), self.with_blank_multipliers(Self::applied_forces));
        if let Some(unknowns) = self.free_accelerations() {
            let forces = applied.iter().zip(inertial).map(|(a, b)| self.graph.add(*a, b)).collect();
            return Solved { unknowns, applied, forces };
        }
        let (inertia, jacobian) = (self.inertia(), self.jacobian());
        let blanks: Vec<Id> =
            (0..count).map(|index| self.graph.insert(Node::Blank(Blank::Multiplier(index)))).collect();

        // The coefficients of Λ on the side of F: DGᵀ, and whatever friction adds.
        let mut coupling = std::collections::BTreeMap::new();
        let mut entries = Vec::new();
        for (index, row) in jacobian.iter().enumerate() {
            // A row that does not act says that its multiplier is zero.
            let weight = self.weight(&self.system.constraints[index]);
            entries.extend(
                row.iter().map(|&(coordinate, slope)| (size + index, coordinate, self.graph.mul(weight, slope))),
            );
            entries.push((size + index, size + index, self.unless(weight)));
            coupling.extend(row.iter().map(|&(coordinate, slope)| ((coordinate, size + index), slope)));
        }
        let mut without = Images::of(&self.graph, blanks.iter().map(|blank| (*blank, Id::ZERO)));
        let mut right = Vec::new();
        for (coordinate, &force) in applied.iter().enumerate() {
            entries.extend(inertia.mass[coordinate].iter().map(|&(other, mass)| (coordinate, other, mass)));
            for (blank, slope) in self.graph.gradient(&[(force, Id::ONE)], Uses::BLANK) {
                let Node::Blank(Blank::Multiplier(index)) = *self.graph.node(blank) else { continue };
                let total = coupling.entry((coordinate, size + index)).or_insert(Id::ZERO);
                *total = self.graph.add(*total, slope);
            }
            let plain = self.graph.substitute(force, &mut without);
            right.push(self.graph.add(plain, inertial[coordinate]));
        }
        entries.extend(coupling.into_iter().map(|((row, column), slope)| (row, column, self.graph.neg(slope))));
        for index in 0..count {
            let (bias, weight) = (self.bias(index), self.weight(&self.system.constraints[index]));
            let bias = self.graph.mul(weight, bias);
            right.push(self.graph.neg(bias));
        }

        if self.system.phase().is_driven() {
            self.add_drives(Sides(&mut entries, &mut right));
        }
        let matrix = self.graph.matrix(right.len(), right.len(), &entries);
        let smooth: Vec<Id> =
            (0..count).map(|index| self.graph.insert(Node::Blank(Blank::SmoothMultiplier(index)))).collect();
        let mut solve = |estimates: &[Id]| {
            let mut estimated = Images::of(&self.graph, smooth.iter().copied().zip(estimates.iter().copied()));
            let right = right.iter().map(|side| self.graph.substitute(*side, &mut estimated)).collect();
            let solution = self.graph.insert(Node::Solve { matrix, right, singular: IfSingular::Test });
            (0..size + count).map(|index| self.graph.entry(solution, index)).collect::<Vec<Id>>()
        };
        // Without such loads the two solutions are one node.
        let first = solve(&vec![Id::ZERO; count]);
        let unknowns = solve(&first[size..]);
        let mut with =
            Images::of(&self.graph, blanks.into_iter().chain(smooth).zip(unknowns[size..].iter().copied().cycle()));
        let applied: Vec<Id> = applied.into_iter().map(|force| self.graph.substitute(force, &mut with)).collect();
        let forces = applied.iter().zip(&inertial).map(|(a, b)| self.graph.add(*a, *b)).collect();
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
    pub(in crate::numeric) fn accelerations_at_poles(&mut self, singular: IfSingular) -> Option<Vec<Id>> {
        let joint = self.solved()?.unknowns[..self.system.coordinates.len()].to_vec();
        let accelerations = self.accelerations_on_branch().unwrap_or(joint);
        Some(self.with_the_charts(accelerations, Self::coasting_rate, singular))
    }

    /// From the changes of the model's speeds to those of all. `bias` is the change of one at fixed speeds of the chart.
    pub(super) fn with_the_charts(
        &mut self,
        mut accelerations: Vec<Id>,
        bias: fn(&mut Self, Id) -> Id,
        singular: IfSingular,
    ) -> Vec<Id> {
        let size = accelerations.len();
        let added = self.variables.coordinates.len() - size;
        let (mut entries, mut right) = (Vec::new(), Vec::new());
        for (variable, speed) in self.placements().into_iter().filter(|_| added > 0) {
            let Variable::Speed(coordinate) = variable else { continue };
            let mut known = vec![(bias(self, speed), Id::ONE)];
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
        accelerations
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
