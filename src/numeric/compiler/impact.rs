//! The jump of the speeds at an impact: M Δq′ = DGᵀP + J, with G′ after = −e G′ before on each closed row.

use super::lowering::Compiler;
use super::modes::ELASTIC;
use crate::expr::quantity::Blow;
use crate::model::Duty;
use crate::numeric::graph::{Id, IfSingular, Node, Uses};

/// In the mode variables, by which the constraint that is struck counts as closed.
pub struct Jump {
    /// The change of the speed of every coordinate.
    pub speeds: Vec<Id>,
    /// One for each row.
    pub impulses: Vec<Id>,
}

impl Compiler<'_> {
    /// Rows that contradict each other still give numbers, so whoever uses it must test the speeds that result.
    pub(in crate::numeric) fn jump(&mut self, blow: Option<&Blow>) -> Jump {
        let (system, inertia, jacobian) = (self.system, self.inertia(), self.jacobian());
        let (size, count) = (system.coordinates.len(), system.constraints.len());
        let mut entries: Vec<_> =
            (0..size).flat_map(|i| inertia.mass[i].iter().map(move |&(j, mass)| (i, j, mass))).collect();
        let mut right = vec![Id::ZERO; size];
        if let Some(Blow { on, of, .. }) = blow {
            let work: Vec<_> = self.lower_all(on).into_iter().zip(self.lower_all(of)).collect();
            self.slopes(&work, Uses::POSITION).into_iter().for_each(|(coordinate, share)| right[coordinate] = share);
        }
        for (id, row) in system.constraints.iter_enumerated() {
            let index = size + id.index();
            let weight = if let Duty::WhileStuck(_) = row.duty { Id::ZERO } else { self.weight(row) };
            for &(coordinate, slope) in &jacobian[id.index()] {
                entries.extend([
                    (index, coordinate, self.graph.mul(weight, slope)),
                    (coordinate, index, self.graph.neg(slope)),
                ]);
            }
            entries.push((index, index, self.unless(weight)));
            let closing = system.intermittent.iter().find(|own| own.gap == id).and_then(|own| own.closing.as_ref());
            let restitution = closing.map_or(Id::ZERO, |own| self.lower(&own.restitution()));
            let elastic = if closing.is_some() { self.graph.variable(ELASTIC) } else { Id::ZERO };
            let (factor, speed) =
                (self.graph.dot([(Id::ONE, Id::ONE), (elastic, restitution)]), self.speed_constraint(id.index()));
            let (factor, reversed) = (self.graph.mul(weight, factor), self.graph.neg(speed));
            right.push(self.graph.mul(factor, reversed));
        }
        let matrix = self.graph.matrix(size + count, size + count, &entries);
        let solution = self.graph.insert(Node::Solve { matrix, right, singular: IfSingular::Draw });
        let mut speeds: Vec<Id> = (0..size + count).map(|index| self.graph.entry(solution, index)).collect();
        let impulses = speeds.split_off(size);
        Jump { speeds: self.with_the_charts(speeds, |_, _| Id::ZERO, IfSingular::Zero), impulses }
    }
}
