//! Which constraints act, as variables of the state. So one set of equations serves every phase of a motion.

use super::lowering::Compiler;
use crate::expr::quantity::IntermittentId;
use crate::model::{Constraint, Duty, Grip, Mode, Phase, System};
use crate::numeric::arithmetic::Real;
use crate::numeric::graph::{Id, State, Variable};

/// 1 where an impact has its restitution, and 0 where it is dead.
pub const ELASTIC: Variable = Variable::Mode(0);

/// 1 or 0.
pub fn closed(id: IntermittentId) -> Variable {
    Variable::Mode(1 + 3 * id.index())
}

/// 1 or 0.
pub fn stuck(id: IntermittentId) -> Variable {
    Variable::Mode(2 + 3 * id.index())
}

/// The sign of the slip, which in space is 1; or 0 where no friction slides.
pub fn direction(id: IntermittentId) -> Variable {
    Variable::Mode(3 + 3 * id.index())
}

/// What is left to the motion starts as open, and without friction.
pub fn first_modes(system: &System) -> Vec<f64> {
    let own = |mode: &Mode| {
        let direction = if let Some(Grip::Towards(sign)) = mode.grip { sign.into() } else { 0.0 };
        [f64::from(mode.closed == Some(true)), f64::from(mode.grip == Some(Grip::Stuck)), direction]
    };
    [1.0].into_iter().filter(|_| !system.intermittent.is_empty()).chain(system.phase().0.iter().flat_map(own)).collect()
}

impl<R: Real> State<R> {
    pub fn phase(&self) -> Phase {
        let mode = |id: IntermittentId| {
            let grip = match self[direction(id)].rounded() as i8 {
                _ if self[stuck(id)] > 0.0 => Grip::Stuck,
                0 => Grip::Slipping,
                sign => Grip::Towards(sign),
            };
            Mode { closed: Some(self[closed(id)] > 0.0), grip: Some(grip) }
        };
        (0..self.modes.len() / 3).map(|index| mode(index.into())).collect()
    }
}

impl Compiler<'_> {
    /// 1 while the row acts, and otherwise 0.
    pub fn weight(&mut self, row: &Constraint) -> Id {
        match row.duty {
            Duty::Always => Id::ONE,
            Duty::WhileClosed(id) => self.graph.variable(closed(id)),
            Duty::WhileStuck(id) => self.graph.variable(stuck(id)),
        }
    }

    /// One less this.
    pub(in crate::numeric) fn unless(&mut self, weight: Id) -> Id {
        if weight == Id::ONE { Id::ZERO } else { self.graph.sub(Id::ONE, weight) }
    }
}
