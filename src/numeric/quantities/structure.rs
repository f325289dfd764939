//! DG, what is made of it, and the tests of whether the constraints integrate or drive.

use std::collections::BTreeSet;

use crate::expr::Expr;
use crate::expr::quantity::Structural;
use crate::numeric::compiler::{Compiler, SparseRow, entry_of};
use crate::numeric::graph::{Id, IfSingular, Images, Node, Uses};

pub fn meaning(compiler: &mut Compiler, quantity: &Structural) -> Option<Vec<Id>> {
    let jacobian = compiler.jacobian();
    Some(vec![match quantity {
        Structural::Jacobian { constraint, coordinate } => {
            entry_of(jacobian.get(constraint.index())?, compiler.coordinate(coordinate)?)
        }
        Structural::Gram { row, column } => {
            let column = jacobian.get(column.index())?;
            compiler.through_inverse_mass(jacobian.get(row.index())?, |coordinate| entry_of(column, coordinate))
        }
        Structural::Pull { constraint } => {
            let solved = compiler.solved()?;
            compiler.through_inverse_mass(jacobian.get(constraint.index())?, |coordinate| solved.forces[coordinate])
        }
        Structural::Rank => {
            let system = compiler.system;
            let acting = (0..jacobian.len()).filter(|row| system.acts(&system.constraints[*row]) == Some(true));
            let matrix = compiler.jacobian_matrix(&acting.collect::<Vec<_>>());
            compiler.graph.insert(Node::Rank(matrix))
        }
        Structural::Dof => {
            let coordinates = compiler.graph.number(compiler.system.coordinates.len());
            let rank = compiler.lower(&Expr::quantity(Structural::Rank));
            compiler.graph.sub(coordinates, rank)
        }
    }])
}

impl Compiler<'_> {
    /// Takes this for the rank at every state, in place of that at each.
    pub fn know_rank(&mut self, rank: usize) {
        let rank = self.graph.number(rank);
        self.remember(Expr::quantity(Structural::Rank), rank);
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

    /// The cells in C whose entries are not plainly zero.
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
}
