//! The independent speeds, how the others follow from them, and accelerations that are given.

use std::rc::Rc;

use super::equations::SparseRow;
use super::lowering::Compiler;
use crate::numeric::graph::{Blank, Id, IfSingular, Images, Node, Uses, Variable};

/// The entries of a sparse matrix, and a right side.
pub(super) struct Sides<'a>(pub &'a mut Vec<(usize, usize, Id)>, pub &'a mut Vec<Id>);

impl Compiler<'_> {
    /// As functions of the state.
    pub(in crate::numeric) fn independent_speeds(&mut self) -> Vec<Id> {
        self.lower_all(&self.system.speeds.each)
    }

    /// Whether every coordinate moves freely, at one of the independent speeds.
    fn has_free_speeds(&self) -> bool {
        self.system.chart.is_none() && self.system.has_plain_speeds() && self.system.eliminating_rows().is_empty()
    }

    /// Each speed that the chart gives, less its value.
    fn placed_speeds(&mut self) -> Vec<Id> {
        let placed = self.placements().into_iter().filter(|own| own.0.is_speed());
        let residual = |(variable, value)| {
            let leaf = self.graph.variable(variable);
            self.graph.sub(leaf, value)
        };
        placed.map(residual).collect()
    }

    /// Where these linear functions of some leaves vanish. A leaf that they leave open is 0.
    pub(in crate::numeric) fn zero_of(&mut self, residuals: &[Id], leaves: &[Id], kind: Uses) -> Vec<Id> {
        let mut without = Images::of(&self.graph, leaves.iter().map(|leaf| (*leaf, Id::ZERO)));
        let (mut entries, mut right) = (Vec::new(), Vec::new());
        for (row, residual) in residuals.iter().enumerate() {
            let slopes = self.graph.gradient(&[(*residual, Id::ONE)], kind).into_iter();
            for (column, slope) in
                slopes.filter_map(|(leaf, slope)| Some((leaves.iter().position(|own| *own == leaf)?, slope)))
            {
                entries.push((row, column, self.graph.substitute(slope, &mut without)));
            }
            let rest = self.graph.substitute(*residual, &mut without);
            right.push(self.graph.neg(rest));
        }
        let matrix = self.graph.matrix(residuals.len(), leaves.len(), &entries);
        let solution = self.graph.insert(Node::Solve { matrix, right, singular: IfSingular::Zero });
        (0..leaves.len()).map(|index| self.graph.entry(solution, index)).collect()
    }

    /// A blank for each independent speed, and the speed of every coordinate in those.
    pub(in crate::numeric) fn speeds_in_blanks(&mut self) -> (Vec<Id>, Vec<Id>) {
        let blank = |index| self.graph.insert(Node::Blank(Blank::Speed(index)));
        let blanks: Vec<Id> = (0..self.system.speeds.each.len()).map(blank).collect();
        if self.has_free_speeds() {
            return (blanks.clone(), blanks);
        }
        let (mut residuals, own) = (self.placed_speeds(), self.independent_speeds());
        residuals.extend(self.system.eliminating_rows().into_iter().map(|row| self.speed_constraint(row)));
        residuals.extend(self.graph.difference(&own, &blanks));
        let leaves: Vec<Id> = (0..self.variables.coordinates.len()).map(|index| self.leaves(index).1).collect();
        let all = self.zero_of(&residuals, &leaves, Uses::SPEED);
        (blanks, all)
    }

    /// For each independent speed, how fast each coordinate changes with it.
    pub(in crate::numeric) fn partial_speeds(&mut self) -> Rc<Vec<SparseRow>> {
        if let Some(known) = &self.dynamics.partial_speeds {
            return known.clone();
        }
        let ((blanks, all), is_free) = (self.speeds_in_blanks(), self.has_free_speeds());
        let column = |(index, blank): (usize, &Id)| {
            let mut unit = Images::of(&self.graph, [(*blank, Id::ONE)]);
            let slopes = all.iter().map(|speed| self.graph.derivative(*speed, &mut unit)).enumerate();
            if is_free { vec![(index, Id::ONE)] } else { slopes.collect() }
        };
        let columns = Rc::new(blanks.iter().enumerate().map(column).collect());
        self.dynamics.partial_speeds.insert(columns).clone()
    }

    /// The speeds of the state that are not independent, in those that are.
    pub(super) fn following_speeds(&mut self) -> Vec<(Variable, Id)> {
        let ((blanks, all), own) = (self.speeds_in_blanks(), self.independent_speeds());
        let mut filled = Images::of(&self.graph, blanks.into_iter().zip(own));
        let follows = |index: &&usize| !self.system.speeds.has_rate_of(self.variables.coordinates[**index]);
        let following: Vec<usize> = self.variables.state.iter().filter(follows).copied().collect();
        following
            .into_iter()
            .map(|index| (Variable::Speed(index), self.graph.substitute(all[index], &mut filled)))
            .collect()
    }

    /// The accelerations, where they are given and nothing ties them.
    pub(super) fn free_accelerations(&mut self) -> Option<Vec<Id>> {
        let is_free = self.system.phase().is_driven() && self.system.constraints.is_empty() && self.has_free_speeds();
        let own = |index| self.graph.variable(self.variables.acceleration(index));
        is_free.then(|| (0..self.system.speeds.each.len()).map(own).collect())
    }

    /// Those of every coordinate, from the chart in place of the constraints. Where two branches cross, the constraints
    /// are singular and a chart of one of them is not.
    pub(super) fn accelerations_on_branch(&mut self) -> Option<Vec<Id>> {
        let system = self.system;
        let is_charted = system.branch.is_some()
            && system.chart.is_some()
            && system.intermittent.is_empty()
            && !system.phase().is_driven();
        (is_charted && system.constraints.iter().all(|row| !system.binds(row))).then_some(())?;
        let mut right = self.solved()?.forces.clone();
        right.iter().all(|own| !self.graph.uses(*own, Uses::MATRIX)).then_some(())?;
        let inertia = self.inertia();
        let mut entries: Vec<_> =
            inertia.mass.iter().enumerate().flat_map(|(i, row)| row.iter().map(move |&(j, own)| (i, j, own))).collect();
        self.add_chart(Sides(&mut entries, &mut right), Vec::new());
        let matrix = self.graph.matrix(right.len(), right.len(), &entries);
        let solution = self.graph.insert(Node::Solve { matrix, right, singular: IfSingular::Test });
        Some((0..system.coordinates.len()).map(|index| self.graph.entry(solution, index)).collect())
    }

    /// Holds the rate of each independent speed to its value, by a further constraint whose multiplier is the effort.
    pub(super) fn add_drives(&mut self, sides: Sides) {
        let speeds = self.independent_speeds().into_iter().enumerate();
        let drives =
            speeds.map(|(index, speed)| (speed, self.graph.variable(self.variables.acceleration(index)))).collect();
        self.add_chart(sides, drives);
    }

    /// Its coordinates join in without mass, and its equations as constraints; so does the rate of each of these speeds.
    fn add_chart(&mut self, Sides(entries, right): Sides, drives: Vec<(Id, Id)>) {
        let (size, first) = (self.system.coordinates.len(), right.len());
        right.resize(first + self.variables.coordinates.len() - size, Id::ZERO);
        for (speed, rate) in self.placed_speeds().into_iter().map(|own| (own, Id::ZERO)).chain(drives) {
            for (coordinate, slope) in self.slopes(&[(speed, Id::ONE)], Uses::SPEED) {
                let column = coordinate.checked_sub(size).map_or(coordinate, |added| first + added);
                entries.extend([(right.len(), column, slope), (column, right.len(), self.graph.neg(slope))]);
            }
            let bias = self.coasting_rate(speed);
            right.push(self.graph.sub(rate, bias));
        }
    }
}
