//! Keeps to one branch of the constraints, by continuation from a state on it, and finds the state nearest a guess.

use super::newton::{Equations, Movable};
use crate::numeric::arithmetic::Seed;
use crate::numeric::graph::{State, Variable};

/// The longest step in any one coordinate, as a part of their size.
const STRIDE: f64 = 0.3;
/// A step stands if Newton's method corrects it by less than this part of it.
const CORRECTION: f64 = 0.1;
const MOST_HALVINGS: usize = 8;
const MOST_PULLS: usize = 120;
/// A random walk has up to so many steps.
const LONGEST_WALK: usize = 12;
/// The parameters change in at least so many steps, each of which may take Newton's method so many.
const PARAMETER_STEPS: (f64, usize) = (4.0, 6);

/// Values that some variables are to come near.
pub type Targets = [(Variable, f64)];

pub fn distance(state: &State<f64>, targets: &Targets) -> f64 {
    targets.iter().fold(0.0, |sum, (variable, value)| sum.hypot(state[*variable] - value))
}

fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |most, own| most.max(own.abs()))
}

/// The set on which some equations hold, as far as it is reached by moving some of their variables.
pub struct Manifold<'a> {
    pub equations: &'a Equations,
    pub movable: Movable,
    /// Whether its coordinates may be angles, whose size says nothing of a good step.
    pub has_angles: bool,
}

impl Manifold<'_> {
    fn moved(&self) -> impl Iterator<Item = Variable> {
        self.equations.unknowns().iter().copied().filter(|own| self.movable.moves(*own))
    }

    fn stride(&self, state: &State<f64>) -> f64 {
        let size = largest(self.moved().map(|own| state[own]));
        STRIDE * if self.has_angles || size == 0.0 { 1.0 } else { size }
    }

    /// Along this tangent, or as much of it as stays near. The tangent carries it through a crossing of branches.
    fn step(&self, state: &mut State<f64>, tangent: &[f64], longest: f64) -> Option<()> {
        let (unknowns, length) = (self.equations.unknowns(), largest(tangent.iter().copied()));
        let attempt = |halvings: usize| {
            let (factor, mut ahead) = ((longest / length).min(1.0) / (1 << halvings) as f64, state.clone());
            unknowns.iter().zip(tangent).for_each(|(own, change)| ahead[*own] += factor * change);
            let mut landed = ahead.clone();
            self.equations.descend(&mut landed, self.movable)?;
            let correction = largest(unknowns.iter().map(|own| landed[*own] - ahead[*own]));
            (correction <= CORRECTION * factor * length).then_some(landed)
        };
        *state = (0..MOST_HALVINGS).filter(|_| length > 0.0).find_map(attempt)?;
        Some(())
    }

    pub fn wander(&self, state: &mut State<f64>, seed: Seed) {
        let (unknowns, stride) = (self.equations.unknowns(), self.stride(state) * seed.at(0).between(0.3, 1.0));
        let mut heading: Vec<f64> = unknowns.iter().map(|own| seed.at(1).at(own.label()).between(-1.0, 1.0)).collect();
        for _ in 0..=seed.below(LONGEST_WALK) {
            let Some(tangent) = self.equations.tangent(state, self.movable, &heading) else { return };
            let length = largest(tangent.iter().copied());
            heading = tangent.iter().map(|own| own * stride / length).collect();
            if length < 1e-6 * stride || self.step(state, &heading, stride).is_none() {
                return;
            }
        }
    }

    /// By steepest descent of the distance, until a step is shorter than this part of a stride.
    pub fn pull(&self, state: &mut State<f64>, targets: &Targets, tolerance: f64) {
        let (unknowns, stride) = (self.equations.unknowns(), self.stride(state));
        targets.iter().filter(|own| !unknowns.contains(&own.0)).for_each(|(own, value)| state[*own] = *value);
        let aims: Vec<_> = unknowns.iter().map(|own| targets.iter().find(|it| it.0 == *own).map(|it| it.1)).collect();
        for _ in 0..MOST_PULLS {
            let wish: Vec<f64> =
                unknowns.iter().zip(&aims).map(|(own, aim)| aim.map_or(0.0, |it| it - state[*own])).collect();
            let Some(tangent) = self.equations.tangent(state, self.movable, &wish) else { return };
            let aimed = || tangent.iter().zip(&wish).zip(&aims).filter(|own| own.1.is_some()).map(|own| own.0);
            let factor = aimed().map(|(a, b)| a * b).sum::<f64>() / aimed().map(|(a, _)| a * a).sum::<f64>();
            let (step, before): (Vec<f64>, _) = (tangent.iter().map(|own| own * factor).collect(), state.clone());
            let is_stuck = largest(tangent.iter().copied()) <= 1e-9 * largest(wish.iter().copied());
            if is_stuck
                || largest(step.iter().copied()) < tolerance * stride
                || self.step(state, &step, stride).is_none()
            {
                return;
            } else if distance(state, targets) > distance(&before, targets) {
                return *state = before;
            }
        }
    }

    /// Follows it as the parameters and the time change to those of `wanted`.
    pub fn carry(&self, state: &mut State<f64>, wanted: &State<f64>) -> Option<()> {
        let changing = self.equations.unknowns().iter().filter(|own| !self.movable.moves(**own));
        let changes: Vec<_> =
            changing.map(|own| (*own, state[*own], wanted[*own])).filter(|own| own.1 != own.2).collect();
        let (mut done, mut part) = (if changes.is_empty() { 1.0 } else { 0.0 }, 1.0 / PARAMETER_STEPS.0);
        while done < 1.0 {
            let (next, mut trial) = ((done + part).min(1.0), state.clone());
            changes.iter().for_each(|&(own, from, to)| trial[own] = (1.0 - next) * from + next * to);
            let steps = self.equations.descend(&mut trial, self.movable);
            let is_near = largest(self.moved().map(|own| trial[own] - state[own])) <= self.stride(state);
            match steps.is_some_and(|steps| steps <= PARAMETER_STEPS.1) && is_near {
                true => (*state, done) = (trial, next),
                false => part = Some(part / 2.0).filter(|own| *own > 1.0 / 70.0)?,
            }
        }
        (state.constants, state.time) = (wanted.constants.clone(), wanted.time);
        Some(())
    }
}
