//! Runs a tape exactly on a switch, where no state in floating point need lie.

use super::nodes::{Id, Node};
use super::state::State;
use super::tape::{Tape, Values};

/// A speed that only gives friction its direction. Its square is still a number in `f64`.
pub const CREEP: f64 = 1e-140;
/// A node that changes by less than this across such a speed is continuous, even if it is a root.
const CONTINUOUS: f64 = 1e-60;
/// A sum that is this small against its terms is as near to its zero as a step comes.
const NEAR_ZERO: f64 = 1e-11;

impl Tape {
    /// For two states on either side of a switch that all but coincide: the values when each node that jumps there has
    /// gone a part of its way, as the direction of friction has when it sticks.
    pub fn within_jump<'a>(&'a self, ends: [&'a State<f64>; 2]) -> impl Fn(f64) -> Values<'a, f64> {
        let [first, second] = ends.map(|state| self.run(state));
        let change = |id: Id| second.scalar(id) - first.scalar(id);
        let jumps = |(id, node): &(Id, &Node)| {
            change(*id).abs() > CONTINUOUS && node.inputs().all(|input| change(input).abs() <= CONTINUOUS)
        };
        let jumps: Vec<_> = self.numbered().filter(jumps).map(|(id, _)| (id, *first.scalar(id), change(id))).collect();
        move |part| self.run_holding(ends[0], jumps.iter().map(|(id, from, by)| (*id, from + part * by)).collect())
    }

    /// For the ends of a step: the values at each, and the same with 0 for the sums that pass through it just there.
    pub fn on_zeros(&self, ends: [&State<f64>; 2]) -> Vec<[Values<'_, f64>; 2]> {
        let runs = ends.map(|state| self.run(state));
        let crosses = |(id, node): &(Id, &Node)| {
            matches!(node, Node::Add(..) | Node::Sub(..) | Node::Variable(_))
                && *runs[0].scalar(*id) != 0.0
                && runs[0].scalar(*id).signum() * runs[1].scalar(*id) <= 0.0
        };
        let crossing: Vec<Id> = self.numbered().filter(crosses).map(|(id, _)| id).collect();
        let on_zeros = |(state, values): (_, Values<'_, f64>)| {
            let sizes = (!crossing.is_empty()).then(|| values.all_sizes())?;
            let near = crossing.iter().filter(|id| values.scalar(**id).abs() <= NEAR_ZERO * sizes[id.index()]);
            let zeros: Vec<_> = near.map(|id| (*id, 0.0)).collect();
            (!zeros.is_empty()).then(|| [self.run(state), self.run_holding(state, zeros)])
        };
        ends.into_iter().zip(runs).filter_map(on_zeros).collect()
    }

    fn numbered(&self) -> impl Iterator<Item = (Id, &Node)> {
        (0..).map(Id).zip(&self.nodes)
    }
}
