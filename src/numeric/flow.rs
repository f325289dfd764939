//! Integrates the equations of motion by Taylor's method, to the precision of the state.

use super::graph::{Id, IfSingular};
use super::mechanism::Mechanism;
use super::real::{Precision, Real, root_between};
use super::series::{Expansion, Recurrence, Series, USUAL_ORDER};
use super::state::{State, Variable};
use super::tape::Tape;

/// Why a motion cannot be followed further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// An acceleration has no value or grows without bound, or the chart ends.
    Singular,
    /// A force that switches with a sign drives the motion back from both sides, as when friction sticks.
    Stuck,
}

#[derive(Clone, Debug)]
pub struct Flow {
    recurrence: Recurrence,
    placed: Vec<Variable>,
    placements: Tape,
}

/// A piece of a motion, known at every instant in it.
#[derive(Clone, Debug)]
pub struct Step<R> {
    pub start: State<R>,
    /// How long the motion had been followed at the start.
    pub elapsed: R,
    pub length: R,
    /// Whether it only takes the motion across a corner, or up to the edge of the chart.
    pub creeps: bool,
    positions: Vec<Series<R>>,
    speeds: Vec<Series<R>>,
}

pub struct Motion<'a, R> {
    flow: &'a Flow,
    pub state: State<R>,
    pub elapsed: R,
    /// How many steps in a row have made next to no way.
    hesitations: usize,
}

/// So many orders in a row must be negligible, since a series may have gaps.
const TAIL: usize = 4;
const MOST_HESITATIONS: usize = 12;
/// A step is searched for changes of sign in this many parts.
pub const PARTS: usize = 4;

impl Flow {
    pub fn new(mechanism: &mut Mechanism) -> Self {
        let accelerations = mechanism.accelerations_at_poles(IfSingular::Zero);
        let accelerations = accelerations.unwrap_or_else(|| vec![Id::UNDEFINED; mechanism.coordinates.len()]);
        let (placed, values): (Vec<Variable>, Vec<Id>) = mechanism.placements.iter().copied().unzip();
        let placements = Tape::new(&mechanism.graph, &values);
        Self { recurrence: Recurrence::new(&mut mechanism.graph, &accelerations), placed, placements }
    }

    pub fn cost(&self) -> usize {
        self.recurrence.cost() + self.placements.cost()
    }

    pub fn from<R: Real>(&self, state: State<R>) -> Motion<'_, R> {
        Motion { flow: self, elapsed: state.time.constant(0.0), state, hesitations: 0 }
    }

    /// Puts the model's coordinates where the chart says, unless they have gone where it does not reach.
    fn placed<R: Real>(&self, mut state: State<R>) -> Option<State<R>> {
        let (values, slack) = (self.placements.run(&state), 4096.0 * state.precision().tolerance());
        for (variable, value) in self.placed.iter().zip(values.outputs()) {
            let near = value.minus(&state[*variable]).magnitude() <= slack * value.magnitude().max(1.0);
            state[*variable] = near.then(|| value.clone())?;
        }
        state.positions.iter().chain(&state.speeds).all(|value| value.magnitude() < 1e40).then_some(state)
    }
}

impl<R: Real> Step<R> {
    pub fn at(&self, offset: &R) -> State<R> {
        let all = |series: &[Series<R>]| series.iter().map(|each| each.at(offset)).collect();
        let start = &self.start;
        State {
            constants: start.constants.clone(),
            time: start.time.clone() + offset,
            positions: all(&self.positions),
            speeds: all(&self.speeds),
            start_positions: start.start_positions.clone(),
            start_speeds: start.start_speeds.clone(),
            freedom: start.freedom,
        }
    }

    /// Whether these coordinates stay where they are.
    pub fn rests(&self, coordinates: &[usize]) -> bool {
        let negligible = |value: &R| value.magnitude() <= value.precision().tolerance();
        coordinates.iter().all(|coordinate| self.speeds[*coordinate].0.iter().take(TAIL).all(negligible))
    }
}

impl<R: Real> Motion<'_, R> {
    /// The next step, no longer than `limit`. Steps grow at most with the time already passed,
    /// so that an exactly polynomial motion is still seen at all its scales.
    pub fn step(&mut self, limit: Option<&R>) -> Result<Step<R>, Halt> {
        let precision = self.state.precision();
        let cap = (self.elapsed.rounded() / 2.0).max(0.25).min(limit.map_or(f64::INFINITY, R::rounded));
        let mut expansion = self.flow.recurrence.begin(&self.state);
        let reach = expand(&mut expansion, cap, precision)?;
        let mut length = match limit {
            Some(limit) if limit.rounded() <= reach => limit.clone(),
            _ => R::of(reach, precision),
        };
        let switch = expansion.switches().filter_map(|switch| first_zero(switch, &length));
        let switch = switch.reduce(|a, b| if b < a { b } else { a });
        if let Some(past) = switch.clone().map(|zero| zero + creep(reach.max(self.elapsed.rounded()), precision)) {
            length = if past < length { past } else { length };
        }
        let creeps = length <= 4.0 * creep(cap.max(self.elapsed.rounded()), precision)
            && (switch.is_some() || expansion.order < TAIL);
        let (start, elapsed) = (self.state.clone(), self.elapsed.clone());
        let mut step =
            Step { start, elapsed, length, creeps, positions: expansion.positions, speeds: expansion.speeds };
        let full = step.length.clone();
        let mut shorter = (0..24).map(|halvings| full.clone() / f64::from(1 << halvings));
        (self.state, step.length) =
            shorter.find_map(|length| Some((self.flow.placed(step.at(&length))?, length))).ok_or(Halt::Singular)?;
        self.elapsed = self.elapsed.clone() + &step.length;
        step.creeps |= step.length < full * 1e-3;

        let least = if switch.is_some() { 1e-6 * reach } else { 1e-11 * self.elapsed.rounded() };
        self.hesitations = if step.creeps || step.length < least { self.hesitations + 1 } else { 0 };
        match self.hesitations > MOST_HESITATIONS {
            true if switch.is_some() => Err(Halt::Stuck),
            true => Err(Halt::Singular),
            false => Ok(step),
        }
    }

    /// Goes on until it has been followed for this long.
    pub fn advance_to(&mut self, elapsed: &R) -> Result<(), Halt> {
        while elapsed.minus(&self.elapsed) > 0.0 {
            self.step(Some(&elapsed.minus(&self.elapsed)))?;
        }
        Ok(())
    }
}

/// A time so short that the error of crossing a switch with the wrong sign is rounding.
fn creep(scale: f64, precision: Precision) -> f64 {
    scale * precision.tolerance() * 64.0
}

/// Raises the order until the series reach as far as `cap`, or to the order that is cheapest
/// for this precision. Gives how far they reach.
fn expand<R: Real>(expansion: &mut Expansion<R>, cap: f64, precision: Precision) -> Result<f64, Halt> {
    let bits = precision.trusted() + 8;
    let highest = (bits as usize / 3).max(USUAL_ORDER);
    let mut reaches = Vec::with_capacity(highest);
    loop {
        expansion.extend();
        let order = expansion.order;
        let mut largest = None;
        for series in expansion.positions.iter().chain(&expansion.speeds) {
            let Some(coefficient) = series.0.get(order) else { continue };
            if !coefficient.has_value() {
                return off_a_corner(expansion, creep(cap, precision));
            }
            largest = largest.max(coefficient.exponent().map(|own| own - series.0[0].exponent().unwrap_or(0).max(0)));
        }
        reaches.push(largest.map_or(cap, |largest| eighths_of_octaves(-(bits + largest) * 8 / order as i32)));
        let reach = reaches.iter().rev().take(TAIL).fold(cap, |least, reach| least.min(*reach));
        if order >= highest || (order >= 2 * TAIL && reach >= cap) {
            return if reach > 0.0 { Ok(reach) } else { Err(Halt::Singular) };
        }
    }
}

/// About 2^(count/8) and no more, by arithmetic that is the same on every machine.
fn eighths_of_octaves(count: i32) -> f64 {
    2f64.powi(count.div_euclid(8)) * (0.88 + 0.11 * f64::from(count.rem_euclid(8)))
}

/// Where there is no series, as for |v| at rest, the terms so far serve for a creeping step.
fn off_a_corner<R: Real>(expansion: &mut Expansion<R>, length: f64) -> Result<f64, Halt> {
    let order = expansion.order;
    expansion.positions.iter_mut().chain(&mut expansion.speeds).for_each(|series| series.0.truncate(order));
    if order > 1 { Ok(length) } else { Err(Halt::Singular) }
}

/// Where a switch first changes its sign, or leaves zero.
fn first_zero<R: Real>(switch: &Series<R>, length: &R) -> Option<R> {
    let start = &switch.0[0];
    if start.vanishes() {
        return (switch.0.len() > 1 && switch.0.iter().all(R::has_value)).then(|| start.clone());
    }
    let part = |count: usize| length.clone() * (count as f64 / PARTS as f64);
    let crossed = |value: R| value.has_value() && (value < 0.0) != (*start < 0.0);
    let count = (1..=PARTS).find(|count| crossed(switch.at(&part(*count))))?;
    Some(root_between(|offset| switch.at(offset), part(count - 1), part(count)))
}
