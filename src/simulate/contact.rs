//! The instant at which a one-sided constraint lets go.

use crate::expr::{Expr, Quantity};
use crate::numeric::{Mechanism, State, Step, Tape, root_between};

/// A force is negative only beyond this share of the forces around it, so that one which touches zero holds.
const NOISE: f64 = 1e-11;
/// A stretch is halved until a cubic gives the force at its middle to this share.
const SMOOTH: f64 = 1e-2;
const MOST_HALVINGS: usize = 16;

/// The multipliers of the one-sided constraints, each followed by its rate.
pub struct Contacts {
    constraints: Vec<usize>,
    tape: Tape,
}

/// One instant of a step.
struct Probe {
    offset: f64,
    forces: Vec<Force>,
}

#[derive(Clone, Copy)]
struct Force {
    value: f64,
    rate: f64,
    noise: f64,
}

impl Force {
    fn pulls(self) -> bool {
        self.value < -self.noise
    }
}

impl Contacts {
    pub fn new(mechanism: &mut Mechanism, constraints: Vec<usize>) -> Self {
        let multipliers = constraints.iter().map(|constraint| Expr::quantity(Quantity::Multiplier(*constraint)));
        let watched: Vec<Expr> = multipliers.flat_map(|multiplier| [multiplier.clone(), multiplier.rate()]).collect();
        Self { tape: mechanism.tape(&watched), constraints }
    }

    /// A constraint that would have to pull in this state.
    pub fn pulling(&self, state: &State<f64>) -> Option<usize> {
        self.forces(state).into_iter().position(Force::pulls).map(|place| self.constraints[place])
    }

    /// The offset in the step at which a constraint first lets go, and that constraint.
    pub fn release(&self, step: &Step<f64>) -> Option<(f64, usize)> {
        if self.constraints.is_empty() {
            return None;
        }
        self.search(step, &self.probe(step, 0.0), &self.probe(step, step.length), 0)
    }

    fn forces(&self, state: &State<f64>) -> Vec<Force> {
        let values = self.tape.run(state);
        let sizes = values.sizes();
        let force = |at| Force { value: *values.get(at), rate: *values.get(at + 1), noise: NOISE * sizes[at] };
        (0..sizes.len()).step_by(2).map(force).collect()
    }

    fn probe(&self, step: &Step<f64>, offset: f64) -> Probe {
        Probe { offset, forces: self.forces(&step.at(&offset)) }
    }

    /// A force may change faster than the motion does, as on a body at rest, so a step's length says nothing of it.
    fn search(&self, step: &Step<f64>, from: &Probe, to: &Probe, halvings: usize) -> Option<(f64, usize)> {
        let middle = self.probe(step, from.offset.midpoint(to.offset));
        let is_rough = |((first, last), between): ((&Force, &Force), &Force)| {
            let cubic = first.value.midpoint(last.value) + (first.rate - last.rate) * (to.offset - from.offset) / 8.0;
            let least = first.value.abs().min(last.value.abs());
            (cubic - between.value).abs() > SMOOTH * least.max(between.value.abs()) + between.noise
        };
        let halve = halvings < MOST_HALVINGS && from.forces.iter().zip(&to.forces).zip(&middle.forces).any(is_rough);
        [(from, &middle), (&middle, to)].into_iter().find_map(|(from, to)| match halve {
            true => self.search(step, from, to, halvings + 1),
            false => {
                let zero = |place| Some((self.zero(step, from, to, place)?, self.constraints[place]));
                (0..self.constraints.len()).filter_map(zero).min_by(|a, b| a.0.total_cmp(&b.0))
            }
        })
    }

    /// Where one force turns negative in a stretch in which it has at most one extreme.
    fn zero(&self, step: &Step<f64>, from: &Probe, to: &Probe, place: usize) -> Option<f64> {
        let force = |offset: &f64| self.probe(step, *offset).forces[place];
        let (first, last) = (from.forces[place], to.forces[place]);
        let turns = first.rate * last.rate < 0.0;
        let extreme = || root_between(|offset| force(offset).rate, from.offset, to.offset);
        let (early, late) = match last.pulls() {
            true if turns && first.rate > 0.0 => (extreme(), to.offset),
            true => (from.offset, to.offset),
            false if turns && first.rate < 0.0 => (from.offset, Some(extreme()).filter(|at| force(at).pulls())?),
            false => return None,
        };
        Some(if force(&early).value > 0.0 { root_between(|offset| force(offset).value, early, late) } else { early })
    }
}
