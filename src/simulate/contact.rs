//! The instant at which a one-sided constraint lets go.

use crate::expr::Expr;
use crate::numeric::{Compiler, Flow, Id, State, Step, Tape, root_between};

/// A force is negative only beyond this share of the forces around it, so that one which touches zero holds.
const NOISE: f64 = 1e-11;

/// The multipliers of the one-sided constraints.
pub struct Contacts {
    constraints: Vec<usize>,
    forces: Vec<Id>,
    tape: Tape,
}

impl Contacts {
    pub fn new(compiler: &mut Compiler, constraints: Vec<usize>) -> Self {
        let multipliers = constraints.iter().map(|constraint| Expr::multiplier(*constraint));
        let forces = compiler.lower_all(&multipliers.collect::<Vec<_>>());
        Self { tape: Tape::new(&compiler.graph, &forces), forces, constraints }
    }

    /// A force may change faster than the motion does, as on a body at rest, so the steps must keep to it too.
    pub fn flow(&self, compiler: &mut Compiler) -> Flow {
        if self.forces.is_empty() { Flow::new(compiler) } else { Flow::watching(compiler, &[], &self.forces) }
    }

    /// A constraint that would have to pull in this state.
    pub fn pulling(&self, state: &State<f64>) -> Option<usize> {
        (0..self.forces.len()).find(|index| self.pulls(*index, state)).map(|index| self.constraints[index])
    }

    /// The offset in the step at which a constraint first lets go, and that constraint.
    pub fn release(&self, step: &Step<f64>) -> Option<(f64, usize)> {
        let zero = |index| Some((self.zero(step, index)?, self.constraints[index]));
        (0..self.forces.len()).filter_map(zero).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    fn pulls(&self, index: usize, state: &State<f64>) -> bool {
        let values = self.tape.run(state);
        *values.get(index) < 0.0 && *values.get(index) < -NOISE * values.sizes()[index]
    }

    /// Between its turning points a force has one zero at most.
    fn zero(&self, step: &Step<f64>, index: usize) -> Option<f64> {
        let ends: Vec<f64> = [&[0.0], &step.turns[index][..], &[step.length]].concat();
        let stretch = ends.windows(2).find(|stretch| self.pulls(index, &step.at(&stretch[1])))?;
        let force = |offset: &f64| *self.tape.run(&step.at(offset)).get(index);
        Some(if force(&stretch[0]) > 0.0 { root_between(force, stretch[0], stretch[1]) } else { stretch[0] })
    }
}
