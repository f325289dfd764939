//! A function of the state along one motion, at high precision: its zeros, extremes, integral and limit, and the period.

use rug::Float;

use super::members::{Ensemble, LATEST};
use crate::expr::Function;
use crate::expr::quantity::Phases;
use crate::model::{Change, brings_about};
use crate::numeric::arithmetic::{Gauss, Real, root_between};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, Node, State, Tape, Uses, Variable};
use crate::numeric::motion::{Flow, Motion, Step};

const MOST_STEPS: usize = 1500;
/// So many steps that begin with an event count as one, since bounces pile up.
const BOUNCES_A_STEP: usize = 4;
/// A step is searched for turning points in this many parts.
const PARTS: u32 = 5;
/// What has fallen for so many steps, and for the last nine tenths of the time, is taken to fall on.
const FALLING_STEPS: usize = 80;
/// A motion is taken to end, as in a collision, once so many steps in a row are below this part of the time.
const ENDING: (usize, f64) = (10, 1e-15);
/// What changes by less than this part of its range while the time doubles has settled.
const SETTLED: f64 = 1e-24;
/// Shifts of a position that show whether anything depends on it.
const SHIFTS: [(i32, i32); 3] = [(7, 10), (-31, 10), (997, 1)];

/// Why there is no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Silence {
    /// The motion was followed to this time in vain.
    Until(f64),
    /// No coordinate comes back, since no force depends on any.
    Aperiodic,
    /// An impact at this time makes it infinite.
    Impulsive(f64),
}

pub struct Signal<'a> {
    ensemble: &'a Ensemble,
    flow: Flow,
    /// The function and its rate, then what must vanish with it.
    tape: Tape,
    /// The function alone, which may need no accelerations.
    integrand: Tape,
    start: State<Float>,
    is_timed: bool,
    /// Whether it holds a reaction or an acceleration, which an impact makes infinite.
    has_forces: bool,
}

/// An instant, with the function's value there: exactly 0 if that is rounding.
#[derive(Clone)]
struct Mark {
    offset: Float,
    value: Float,
}

impl<'a> Signal<'a> {
    pub fn new(compiler: &mut Compiler, ensemble: &'a Ensemble, start: State<Float>, value: Id) -> Self {
        Self::with_others(compiler, ensemble, start, value, &[])
    }

    fn with_others(
        compiler: &mut Compiler,
        ensemble: &'a Ensemble,
        start: State<Float>,
        value: Id,
        others: &[Id],
    ) -> Self {
        let (rate, flow) = (compiler.rate(value), Flow::watching(compiler, &[value], &[value]));
        let is_timed = flow.has_time() || compiler.graph.uses(value, Uses::TIME);
        let has_forces = compiler.graph.uses(value, Uses::MATRIX);
        Self {
            ensemble,
            flow,
            has_forces,
            tape: Tape::new(&compiler.graph, &[&[value, rate], others].concat()),
            integrand: Tape::new(&compiler.graph, &[value]),
            start,
            is_timed,
        }
    }

    /// It vanishes, with all its others, when the speeds are back at their start, and so are the coordinates that the
    /// forces or these nodes depend on, an angle modulo 2π. `None` if there is no such coordinate, or time matters.
    pub fn of_return(
        compiler: &mut Compiler,
        ensemble: &'a Ensemble,
        start: State<Float>,
        watched: &[Id],
    ) -> Option<Self> {
        let all = compiler.accelerations()?;
        let state = compiler.variables.state.clone();
        let nodes: Vec<Id> = state.iter().map(|index| all[*index]).chain(watched.iter().copied()).collect();
        let nodes = [&nodes, ensemble.evolution.as_ref()?.flow.guard_nodes()].concat();
        let is_tied = compiler.system.ties().next().is_some();
        let has_phases = compiler.system.phase().is_followed();
        let (mut section, mut distances) = (Vec::new(), Vec::new());
        for &index in &state {
            let (position, speed) = compiler.leaves(index);
            let (pi, two) = (compiler.graph.insert(Node::Pi), compiler.graph.number(2));
            let (shifts, turn) = (SHIFTS.map(|shift| compiler.graph.number(shift)), compiler.graph.mul(two, pi));
            let mut is_unchanged = |shift: Id| !is_tied && are_unchanged(compiler, &nodes, position, shift, &start);
            let (is_ignorable, is_angle) = (shifts.into_iter().all(&mut is_unchanged), is_unchanged(turn));
            // A later phase may depend on what the first does not.
            let is_ignorable = is_ignorable && !(has_phases && is_in_gap(compiler, index));
            let [first_position, first_speed, first_acceleration] =
                [position, speed, all[index]].map(|own| compiler.at_start(own));
            let graph = &mut compiler.graph;
            let (moved, gained) = (graph.sub(position, first_position), graph.sub(speed, first_speed));
            distances.push(gained);
            section.push((gained, first_acceleration));
            if !is_ignorable {
                let half = graph.div(moved, two);
                distances.push(if is_angle { graph.call(Function::Sin, half) } else { moved });
                section.push((if is_angle { graph.call(Function::Sin, moved) } else { moved }, first_speed));
            }
        }
        // The plane through the start, across the flow.
        let (is_aperiodic, section) = (distances.len() == state.len(), compiler.graph.dot(section));
        let signal = Self::with_others(compiler, ensemble, start, section, &distances);
        let is_timed = signal.is_timed || watched.iter().any(|id| compiler.graph.uses(*id, Uses::TIME));
        (!is_aperiodic && !is_timed).then_some(signal)
    }

    fn has_returned(&self, state: &State<Float>) -> bool {
        let values = self.tape.run(state);
        values
            .outputs()
            .zip(values.sizes())
            .skip(2)
            .all(|(own, size)| own.magnitude() <= size * state.precision().tolerance().sqrt())
    }

    pub fn period(&self) -> Result<Float, Silence> {
        self.zero(|state| self.has_returned(state))
    }

    fn steps(&self) -> impl Iterator<Item = Step<Float>> {
        let mut motion = Motion::new(&self.flow, self.start.clone());
        let admits =
            |step: &Step<Float>| self.ensemble.evolution.as_ref().is_none_or(|own| own.admits(&step.start.rounded()));
        let mut work = 0;
        let is_affordable = move |step: &Step<Float>| {
            work += if step.event.is_some() { 1 } else { BOUNCES_A_STEP };
            work <= MOST_STEPS * BOUNCES_A_STEP
        };
        std::iter::from_fn(move || motion.step(None).ok()).take_while(is_affordable).take_while(admits)
    }

    fn output(&self, step: &Step<Float>, offset: &Float, output: usize) -> Float {
        self.tape.run(&step.at(offset)).get(output).clone()
    }

    /// The start of the step, its turning points and its end, between which the function is monotonic.
    fn marks(&self, step: &Step<Float>) -> Vec<Mark> {
        if step.is_summed {
            return Vec::new();
        }
        let with_rate = |offset: Float| {
            let values = self.tape.run(&step.at(&offset));
            let bits = offset.precision().trusted() - 12;
            let value = values.get(0).clone().unless_cancelled(values.sizes()[0].exponent(), bits);
            (Mark { value, offset }, values.get(1).clone())
        };
        let parts: Vec<_> = (0..=PARTS).map(|part| with_rate(step.length.clone() * part / PARTS)).collect();
        let mut marks = vec![parts[0].0.clone()];
        for ((from, before), (to, after)) in parts.iter().zip(&parts[1..]) {
            if before.clone() * after < 0.0 {
                let turn = root_between(|offset| self.output(step, offset, 1), from.offset.clone(), to.offset.clone());
                marks.push(with_rate(turn).0);
            }
            marks.push(to.clone());
        }
        marks
    }

    /// Those within a step. `before` is the last value, or `None` at the start, whose own zero does not count. An
    /// interval is one zero, and a jump across zero is none.
    fn zeros(&self, step: &Step<Float>, before: &mut Option<Float>) -> Vec<State<Float>> {
        let marks = self.marks(step);
        let zero =
            |(index, mark): (usize, &Mark)| match before.replace(mark.value.clone()).filter(|last| !last.vanishes())? {
                _ if mark.value.vanishes() => Some(mark.offset.clone()),
                last if index > 0 && last.clone() * &mark.value < 0.0 => {
                    let zero = root_between(
                        |offset| self.output(step, offset, 0),
                        marks[index - 1].offset.clone(),
                        mark.offset.clone(),
                    );
                    (self.output(step, &zero, 0).magnitude() <= 1e-12 * (last - &mark.value).magnitude())
                        .then_some(zero)
                }
                _ => None,
            };
        marks.iter().enumerate().filter_map(zero).map(|offset| step.at(&offset)).collect()
    }

    /// The time of the first that `counts`.
    fn zero(&self, mut counts: impl FnMut(&State<Float>) -> bool) -> Result<Float, Silence> {
        let (mut before, mut until) = (None, 0.0);
        for step in self.steps() {
            if let Some(state) = self.zeros(&step, &mut before).into_iter().find(&mut counts) {
                return Ok(state.time);
            }
            until = step.elapsed.rounded() + step.length.rounded();
        }
        Err(Silence::Until(until))
    }

    pub fn instant(&self, count: u32) -> Result<Float, Silence> {
        let mut seen = 0;
        self.zero(|_| {
            seen += 1;
            seen == count
        })
    }

    /// The instant at which a constraint comes to this mode for the nth time.
    pub fn event(&self, mode: &Phases, count: u32) -> Result<Float, Silence> {
        let (mut until, is_it) =
            (0.0, |step: &Step<Float>| step.event.as_ref().is_some_and(|own| brings_about(&own.changes, mode)));
        let steps =
            self.steps().inspect(|step| until = step.elapsed.rounded()).take_while(|step| step.elapsed < LATEST);
        let found = steps.filter(is_it).nth(count as usize - 1);
        found.map(|step| step.start.time).ok_or(Silence::Until(until))
    }

    /// The greatest value, times `sign`, and its first instant; `None` for that if it is only approached. The motion must
    /// return by the signal `recurrence`, or else the function must settle or keep falling.
    pub fn greatest(&self, sign: f64, recurrence: Option<&Self>) -> Result<(Float, Option<Float>), Silence> {
        let (mut best, mut trend) = (None::<(Float, Float)>, Settling::default());
        let (mut falling, mut last, mut section) = ((0, 0.0), None::<Float>, None);
        let mut short_steps = 0;
        // A last phase may repeat itself, and never come back to the start.
        let (mut latest, mut own_section) = (None::<State<Float>>, None);
        for step in self.steps() {
            self.check_finite(&step)?;
            if step.event.is_some() {
                (latest, own_section) = (Some(step.start.clone()), None);
            }
            for Mark { offset, value } in self.marks(&step) {
                let (height, time) = (value * sign, offset + &step.elapsed);
                if best.as_ref().is_none_or(|(most, _)| height.minus(most) > most.magnitude() * SETTLED) {
                    best = Some((height.clone(), time.clone()));
                }
                if last.replace(height.clone()).is_some_and(|last| height.minus(&last) > 0.0) {
                    falling = (0, time.rounded());
                }
                trend.observe(&height, time.rounded());
            }
            let (Some((most, instant)), now) = (&best, step.elapsed.clone() + &step.length) else { continue };
            falling.0 += 1;
            let is_past = |part: f64| {
                trend.spread().is_some_and(|spread| spread <= part)
                    && last.as_ref().is_some_and(|last| most.minus(last) > 10.0 * part * trend.range())
            };
            let is_short = step.length.rounded() < ENDING.1 * now.rounded() && !step.creeps && step.event.is_none();
            short_steps = if is_short { short_steps + 1 } else { 0 };
            let is_late = now > 10.0 * falling.1 || short_steps >= ENDING.0;
            let has_fallen = falling.0 >= FALLING_STEPS && is_late || is_past(1e-3);
            let has_returned = recurrence
                .is_some_and(|own| own.zeros(&step, &mut section).iter().any(|state| own.has_returned(state)));
            let has_returned = has_returned
                || recurrence.zip(latest.as_ref()).is_some_and(|(own, latest)| {
                    own.zeros(&step.clone().counted_from(latest), &mut own_section)
                        .iter()
                        .any(|state| own.has_returned(state))
                });
            if has_returned || !self.is_timed && has_fallen {
                return Ok((most.clone() * sign, Some(instant.clone())));
            } else if !self.is_timed && trend.spread().is_some_and(|spread| spread <= SETTLED) {
                return Ok((most.clone() * sign, (instant.rounded() < now.rounded() / 4.0).then(|| instant.clone())));
            }
        }
        Err(Silence::Until(trend.time))
    }

    pub fn limit(&self) -> Result<Float, Silence> {
        let mut trend = Settling::default();
        for step in self.steps().take_while(|_| !self.is_timed) {
            let value = self.output(&step, &step.length, 0);
            trend.observe(&value, step.elapsed.rounded() + step.length.rounded());
            if trend.spread().is_some_and(|spread| spread <= SETTLED) {
                return Ok(value.unless_cancelled(trend.range().exponent(), 70));
            }
        }
        Err(Silence::Until(trend.time))
    }

    fn check_finite(&self, step: &Step<Float>) -> Result<(), Silence> {
        let is_struck = step.event.iter().flat_map(|own| &own.changes).any(|own| own.1 == Change::Impact);
        if self.has_forces && is_struck { Err(Silence::Impulsive(step.elapsed.rounded())) } else { Ok(()) }
    }

    /// Between two offsets in a step, with the integral of its size.
    fn integral_in(&self, rule: &Gauss, step: &Step<Float>, [from, to]: [&Float; 2]) -> Result<(Float, f64), Silence> {
        if from.vanishes() {
            self.check_finite(step)?;
        }
        let value = |offset: &Float| self.integrand.run(&step.at(offset)).get(0).clone();
        rule.integral(&value, from, to).ok_or(Silence::Until(step.elapsed.rounded()))
    }

    /// Over one period, which ends where the motion returns by the signal `recurrence`.
    pub fn average(&self, recurrence: &Self) -> Result<Float, Silence> {
        let rule = Gauss::new(self.start.precision());
        let (mut sum, mut size, mut section, mut until) = (self.start.time.constant(0.0), 0.0, None, 0.0);
        for step in self.steps() {
            let returned = recurrence.zeros(&step, &mut section).into_iter().find(|own| recurrence.has_returned(own));
            let end = returned.as_ref().map_or(step.length.clone(), |own| own.time.clone() - &step.start.time);
            let own = self.integral_in(&rule, &step, [&end.constant(0.0), &end])?;
            (sum, size, until) = (sum + own.0, size + own.1, step.elapsed.rounded() + end.rounded());
            if let Some(returned) = returned {
                return Ok(sum.unless_cancelled(size.exponent(), 75) / returned.time);
            }
        }
        Err(Silence::Until(until))
    }

    /// From one time to a later one, which may be infinite.
    pub fn integral(&self, since: &Float, until: &Float) -> Result<Float, Silence> {
        let (rule, mut trend) = (Gauss::new(until.precision()), Settling::default());
        let (mut sum, mut size) = (until.constant(0.0), 0.0);
        for step in self.steps().filter(|step| step.elapsed.clone() + &step.length > *since) {
            let (from, rest) = ((since.clone() - &step.elapsed).max(&sum.constant(0.0)), until.clone() - &step.elapsed);
            let end = rest.clone().min(&step.length);
            let own = self.integral_in(&rule, &step, [&from, &end])?;
            (sum, size) = (sum + own.0, size + own.1);
            trend.observe(&sum, step.elapsed.rounded() + end.rounded());
            if rest <= step.length
                || until.is_infinite() && !self.is_timed && trend.spread().is_some_and(|spread| spread <= SETTLED)
            {
                return Ok(sum.unless_cancelled(size.exponent(), 75));
            }
        }
        Err(Silence::Until(trend.time))
    }
}

fn is_in_gap(compiler: &mut Compiler, coordinate: usize) -> bool {
    let system = compiler.system;
    let gaps =
        system.intermittent.iter().filter(|own| own.closing.is_some()).map(|own| &system.constraints[own.gap].function);
    let (gaps, mut images) = (compiler.lower_all(gaps), compiler.images([]));
    let gaps: Vec<Id> = gaps.into_iter().map(|own| compiler.graph.substitute(own, &mut images)).collect();
    compiler.graph.variables_in(gaps).contains(&Variable::Position(coordinate))
}

/// Whether the nodes are the same with a position shifted, at a state near this one in which nothing is special.
fn are_unchanged(compiler: &mut Compiler, nodes: &[Id], position: Id, shift: Id, near: &State<Float>) -> bool {
    let moved = compiler.graph.add(position, shift);
    let [here, there] = [position, moved].map(|image| {
        let mut images = compiler.images([(position, image)]);
        nodes.iter().map(|node| compiler.graph.substitute(*node, &mut images)).collect::<Vec<_>>()
    });
    let mut state = near.clone();
    for (place, &index) in compiler.variables.state.iter().enumerate() {
        for variable in [Variable::Position(index), Variable::Speed(index)] {
            state[variable] = state[variable].clone() * 1.003 + 1e-3 / (place + 1) as f64;
        }
    }
    let tape = Tape::new(&compiler.graph, &[here, there].concat());
    let values = tape.run(&state);
    let sizes = values.sizes();
    (0..nodes.len())
        .all(|index| (values.get(index).clone() - values.get(nodes.len() + index)).magnitude() <= 1e-22 * sizes[index])
}

/// How much a function has varied, in all and since half of the time.
#[derive(Default)]
struct Settling {
    values: Vec<(f64, Float)>,
    time: f64,
}

impl Settling {
    fn observe(&mut self, value: &Float, time: f64) {
        self.values.push((time, value.clone()));
        self.time = time;
    }

    fn since(&self, time: f64) -> f64 {
        let later = &self.values[self.values.partition_point(|own| own.0 < time).saturating_sub(1)..];
        let offsets = || later.iter().map(|own| (own.1.clone() - &later[later.len() - 1].1).rounded());
        offsets().fold(0.0, f64::max) - offsets().fold(0.0, f64::min)
    }

    fn range(&self) -> f64 {
        self.since(0.0)
    }

    /// As a part of the range; `None` while there is too little to go by.
    fn spread(&self) -> Option<f64> {
        (self.values.len() > FALLING_STEPS).then(|| self.since(self.time / 2.0) / self.range().max(f64::MIN_POSITIVE))
    }
}
