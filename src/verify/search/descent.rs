//! Moves the worst starts downhill.

use super::simplex;
use super::starts::{Search, Worst};
use crate::numeric::{Landmark, PhasePoint, State, Tape, Variable};
use crate::verify::check_tape::Margin;

/// As a part of each variable.
const FIRST_STEP: f64 = 0.25;
const LEAST_STEP: f64 = 1e-14;
/// A simplex in more variables than this makes too little way.
const MOST_AT_ONCE: usize = 10;
/// For each trial of one variable at a time, a simplex may make so many.
const SIMPLEX_TRIALS: usize = 3;
/// A bound that is in truth an equality has only margins below this, which lead nowhere.
const ROUNDING: f64 = 1e-12;
const EDGE_HALVINGS: i32 = 30;
/// A descent that leads farther from 1 would soon overflow.
const MOST_DECADES: f64 = 60.0;

#[derive(Clone, Copy)]
pub enum Shifts {
    /// A parameter changes by a factor, so that it keeps its sign, and any other variable by a part of itself or of 1.
    Usual,
    ByFactors,
}

impl Shifts {
    fn apply(self, state: &mut State<f64>, variable: Variable, part: f64) {
        match (self, variable) {
            (Self::ByFactors, _) | (_, Variable::Constant(_)) => state[variable] *= part.exp2(),
            (Self::Usual, _) => state[variable] += state[variable].abs().max(1.0) * part,
        }
    }
}

/// The assumed ranges, and a state within them.
pub struct Ranges {
    pub margins: Tape,
    pub inside: State<f64>,
}

impl Ranges {
    /// Moves a state that is beyond their edge back onto it, so that a descent can slide along that edge.
    fn pull_inside(&self, state: &mut State<f64>, variables: &[Variable]) {
        let (outside, is_inside) =
            (state.clone(), |state: &State<f64>| self.margins.run(state).outputs().all(|own| *own > 0.0));
        if is_inside(state) {
            return;
        }
        let mut part = 0.0;
        variables.iter().for_each(|own| state[*own] = self.inside[*own]);
        for step in (1..=EDGE_HALVINGS).map(|halvings| 0.5f64.powi(halvings)) {
            let mut trial = state.clone();
            variables
                .iter()
                .for_each(|own| trial[*own] = self.inside[*own] + (part + step) * (outside[*own] - self.inside[*own]));
            if is_inside(&trial) {
                (*state, part) = (trial, part + step);
            }
        }
    }
}

impl Search<'_, '_> {
    /// Those `of_usual_size` keep their parameters.
    pub(super) fn descend_from_worst(&mut self, of_usual_size: Vec<Worst>, count: usize) {
        let all: Vec<Variable> = self.examiner.ensemble.free_variables().collect();
        let state: Vec<Variable> = all.iter().copied().filter(|it| !matches!(it, Variable::Constant(_))).collect();
        let searches = std::mem::take(&mut self.worst).into_iter().map(|worst| (worst, &all));
        for (worst, variables) in searches.chain(of_usual_size.into_iter().map(|worst| (worst, &state))) {
            let check = self.checks[worst.index];
            (self.worst, self.false_alarms) = (vec![worst], 0);
            if self.examiner.tape.is_bound(check) {
                self.descend_in_turn(variables, count);
                // A motion costs too much to spend on the parameters, which mostly only scale it.
                if self.follower.is_none() || variables == &state {
                    self.descend_at_once(variables, SIMPLEX_TRIALS * count);
                }
            }
            if let Some((_, point)) = self.worst.pop().and_then(|it| it.found).filter(|_| self.follower.is_none()) {
                self.probe(&point, check);
            }
        }
    }

    /// A sign has no slope to follow, so this follows that of its argument until it changes.
    pub(super) fn try_other_side(&mut self, switch: &Landmark, start: &PhasePoint, count: usize) {
        let (ensemble, variables) = (self.examiner.ensemble, &switch.variables);
        if !(2..=MOST_AT_ONCE).contains(&variables.len()) || ensemble.on_landmark(switch, start).is_some() {
            return;
        }
        let (side, mut trials) = (switch.value(&start.state).signum(), 0..count);
        simplex::minimise(variables.len(), FIRST_STEP, &mut |parts| {
            trials.next()?;
            let shift = |state: &mut State<f64>| {
                variables.iter().zip(parts).for_each(|(variable, part)| Shifts::Usual.apply(state, *variable, *part));
            };
            let Some(point) = ensemble.changed(start, shift) else { return Some(f64::INFINITY) };
            let value = side * switch.value(&point.state);
            if value < 0.0 {
                self.explore(&point, self.brief);
                return None;
            }
            Some(value)
        });
    }

    /// The worst start so far and its measure, while its check is undecided.
    fn lowest(&self) -> Option<(f64, PhasePoint)> {
        self.worst[0].found.clone().filter(|_| !self.examiner.is_decided(self.checks[self.worst[0].index]))
    }

    /// Shifts each variable in turn: further after a gain, and back and less far after a loss.
    fn descend_in_turn(&mut self, variables: &[Variable], count: usize) {
        let mut parts = vec![FIRST_STEP; variables.len()];
        for index in (0..variables.len()).cycle().take(count) {
            let has_steps = parts.iter().any(|part| part.abs() > LEAST_STEP);
            let Some((before, point)) = self.lowest().filter(|_| has_steps) else { return };
            let has_gained = self.measure_at(&point, &variables[index..=index], &parts[index..=index]) < before;
            parts[index] = (parts[index] * if has_gained { 2.0 } else { -0.5 }).clamp(-1.0, 1.0);
        }
    }

    /// Shifts together the variables that matter, and starts afresh as long as that gains.
    fn descend_at_once(&mut self, variables: &[Variable], mut count: usize) {
        let Some((least, point)) = self.lowest() else { return };
        let measure = self.worst[0].measure;
        let matters = |own: &Variable| {
            self.margin_at(&point, &[*own], &[FIRST_STEP]).is_none_or(|margin| {
                margin.relative.abs() > ROUNDING && (measure(margin) - least).abs() > LEAST_STEP * least.abs()
            })
        };
        let variables: Vec<Variable> = variables.iter().copied().filter(matters).take(MOST_AT_ONCE + 1).collect();
        let mut earlier = f64::INFINITY;
        while let Some((before, point)) = self.lowest().filter(|own| own.0 < earlier && count > 0) {
            if !(2..=MOST_AT_ONCE).contains(&variables.len()) {
                return;
            }
            earlier = before;
            simplex::minimise(variables.len(), FIRST_STEP, &mut |parts| {
                count = count.checked_sub(1)?;
                Some(self.measure_at(&point, &variables, parts))
            });
        }
    }

    /// Infinite where the shifted start has no margin.
    fn measure_at(&mut self, point: &PhasePoint, variables: &[Variable], parts: &[f64]) -> f64 {
        self.margin_at(point, variables, parts).map_or(f64::INFINITY, self.worst[0].measure)
    }

    fn margin_at(&mut self, point: &PhasePoint, variables: &[Variable], parts: &[f64]) -> Option<Margin> {
        let mut shifted = point.state.clone();
        variables
            .iter()
            .zip(parts)
            .for_each(|(variable, part)| self.worst[0].shifts.apply(&mut shifted, *variable, *part));
        let is_moderate = |own: &Variable| shifted[*own] == 0.0 || shifted[*own].abs().log10().abs() < MOST_DECADES;
        if !variables.iter().all(is_moderate) {
            return None;
        }
        if variables.len() > 1 {
            self.ranges.pull_inside(&mut shifted, variables);
        }
        let margins = self.try_changed(point, |state| variables.iter().for_each(|own| state[*own] = shifted[*own]));
        let worst = &self.worst[0];
        let own = margins.iter().filter_map(|margins| margins.get(worst.index).copied().flatten());
        own.min_by(|a, b| (worst.measure)(*a).total_cmp(&(worst.measure)(*b)))
    }
}
