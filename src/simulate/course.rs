//! Follows one motion, on its constraints, to the end of its time or to what stops it.

use super::contact::Contacts;
use super::{Drift, Ending, Stop, Upkeep};
use crate::derivation::Derivation;
use crate::expr::{Expr, Function};
use crate::numeric::{Flow, Halt, Instants, Locus, Mechanism, Node, State, Step, Tape, Uses, brief};

/// Progress is told after this many steps and rows.
const QUIET_WORK: usize = 500;
/// Against its size at the start or 1, a value has vanished when it is this small, and is unbounded at the inverse.
const VANISHED: f64 = 1e-5;
/// A motion stalls if so many steps add less than this share to its time.
const STALL_STEPS: usize = 256;
const STALL_SHARE: f64 = 1e-6;

pub struct Course {
    start: State<f64>,
    until: f64,
    flow: Flow,
    constraints: Locus,
    contacts: Contacts,
    /// The places of the state's coordinates.
    state: Vec<usize>,
    laws: Tape,
    residuals: Tape,
    /// By how much each assumption holds.
    margins: Tape,
    /// The speeds at whose zeros a force jumps.
    slips: Tape,
    /// Those of the model's coordinates, if there is a chart.
    model_accelerations: Option<Tape>,
}

/// Where a walk ended.
struct Arrival {
    state: State<f64>,
    stop: Option<Stop>,
}

impl Course {
    pub fn new(mechanism: &mut Mechanism, derivation: &Derivation, start: State<f64>, until: f64) -> Self {
        let system = mechanism.system;
        let determinate = derivation.contacts.iter().filter(|contact| contact.force.is_some());
        let margins = system.assumptions.iter().map(|range| range.greater.clone() - range.lesser.clone());
        let accelerations = system.coordinates.iter().map(|coordinate| Expr::symbol(&coordinate.name).rate().rate());
        Self {
            start,
            until,
            flow: Flow::new(mechanism),
            constraints: Locus::new(mechanism, &[], Instants::Any),
            contacts: Contacts::new(mechanism, determinate.map(|contact| contact.constraint).collect()),
            state: mechanism.state.clone(),
            laws: mechanism.tape(derivation.laws.iter().map(|law| &law.meaning)),
            residuals: mechanism.tape(system.constraints.iter().map(|constraint| &constraint.function)),
            margins: mechanism.tape(&margins.collect::<Vec<_>>()),
            slips: slips(mechanism),
            model_accelerations: system.chart.as_ref().map(|_| mechanism.tape(&accelerations.collect::<Vec<_>>())),
        }
    }

    /// How long the motion lasts, and in how many steps.
    pub fn survey(&self, progress: &dyn Fn(&str)) -> (f64, usize) {
        let mut steps = 0usize;
        let arrival = self.walk(|step, _| {
            steps += 1;
            if steps.is_multiple_of(QUIET_WORK) {
                progress(&self.headway("looking ahead", step.elapsed));
            }
        });
        (arrival.state.time, steps)
    }

    /// Hands over the state at each multiple of `interval`, and at the end unless that is singular.
    pub fn sample(
        &self,
        interval: f64,
        progress: &dyn Fn(&str),
        mut record: impl FnMut(State<f64>),
    ) -> (Ending, Upkeep) {
        let starts = self.laws.run(&self.start);
        let drifts = starts.outputs().map(|&start| Drift { start, greatest: 0.0 }).collect();
        let mut upkeep = Upkeep { drifts, ..Upkeep::default() };
        let mut keep = |state: State<f64>| {
            self.audit(&state, &mut upkeep);
            record(state);
        };
        progress(&self.headway("integrating", 0.0));
        keep(self.start.clone());
        let (mut rows, mut last, mut work) = (1, 0.0, 0usize);
        let mut tell = |time| {
            work += 1;
            if work.is_multiple_of(QUIET_WORK) {
                progress(&self.headway("integrating", time));
            }
        };
        let Arrival { state, stop } = self.walk(|step, length| {
            tell(step.elapsed);
            while let Some(time) = Some(multiple(rows, interval)).filter(|time| *time <= step.elapsed + length) {
                keep(State { time, ..step.at(&(time - step.elapsed)) });
                (rows, last) = (rows + 1, time);
                tell(time);
            }
        });
        let ending = Ending {
            time: state.time,
            state: self.state.iter().map(|&place| (state.positions[place], state.speeds[place])).collect(),
            stop,
        };
        if state.time - last > 1e-9 * interval.min(self.until)
            && !matches!(stop, Some(Stop::Singularity | Stop::EndOfChart))
        {
            keep(state);
        }
        (ending, upkeep)
    }

    fn headway(&self, doing: &str, time: f64) -> String {
        format!("{doing}, t = {} of {} ({:.0}%)", brief(time), brief(self.until), 100.0 * time / self.until)
    }

    /// Hands over each step with the length of it that counts.
    fn walk(&self, mut visit: impl FnMut(&Step<f64>, f64)) -> Arrival {
        if let Some(constraint) = self.contacts.pulling(&self.start) {
            return Arrival { state: self.start.clone(), stop: Some(Stop::Release(constraint)) };
        }
        let mut motion = self.flow.from(self.start.clone());
        let (mut steps, mut milestone) = (0usize, 0.0);
        while motion.elapsed < self.until * (1.0 - 4.0 * f64::EPSILON) {
            let step = match motion.step(Some(&(self.until - motion.elapsed))) {
                Ok(step) => step,
                Err(halt) => return Arrival { stop: Some(self.reason(halt, &motion.state)), state: motion.state },
            };
            if let Some((offset, constraint)) = self.contacts.release(&step) {
                visit(&step, offset);
                return Arrival { state: step.at(&offset), stop: Some(Stop::Release(constraint)) };
            }
            visit(&step, step.length);
            steps += 1;
            if steps.is_multiple_of(STALL_STEPS) {
                // Friction in a plane has no sign to switch: it whirls a vanishing velocity about.
                if motion.elapsed - milestone < STALL_SHARE * milestone && self.has_slipped_to_rest(&motion.state) {
                    return Arrival { state: motion.state, stop: Some(Stop::Sticking) };
                }
                milestone = motion.elapsed;
            }
            // Where Newton's method fails, as it may at a crossing of branches, the next step's end is tried.
            let mut settled = motion.state.clone();
            if self.constraints.settle(&mut settled).is_some() {
                motion.state = settled;
            }
        }
        Arrival { state: State { time: self.until, ..motion.state }, stop: None }
    }

    /// The size of each output against that at the start, or against 1.
    fn growths(&self, tape: &Tape, state: &State<f64>) -> Vec<f64> {
        let (now, then) = (tape.run(state), tape.run(&self.start));
        now.outputs().zip(then.outputs()).map(|(now, then)| now.abs() / then.abs().max(1.0)).collect()
    }

    fn has_slipped_to_rest(&self, state: &State<f64>) -> bool {
        self.growths(&self.slips, state).into_iter().any(|growth| growth < VANISHED)
    }

    fn reason(&self, halt: Halt, state: &State<f64>) -> Stop {
        let is_bounded = |tape| self.growths(tape, state).into_iter().all(|growth| growth < 1.0 / VANISHED);
        match halt {
            _ if self.has_slipped_to_rest(state) => Stop::Sticking,
            Halt::Singular if self.model_accelerations.as_ref().is_some_and(is_bounded) => Stop::EndOfChart,
            Halt::Singular | Halt::Stuck => Stop::Singularity,
        }
    }

    fn audit(&self, state: &State<f64>, upkeep: &mut Upkeep) {
        for (drift, value) in upkeep.drifts.iter_mut().zip(self.laws.run(state).outputs()) {
            drift.greatest = drift.greatest.max((value - drift.start).abs());
        }
        let residuals = self.residuals.run(state);
        upkeep.violation = residuals.outputs().fold(upkeep.violation, |most, residual| most.max(residual.abs()));
        for (assumption, margin) in self.margins.run(state).outputs().enumerate() {
            if *margin < -1e-9 && upkeep.broken_assumptions.iter().all(|(known, _)| *known != assumption) {
                upkeep.broken_assumptions.push((assumption, state.time));
            }
        }
    }
}

/// What stands under a sign, a bar or a root in the equations of motion and holds a speed.
fn slips(mechanism: &mut Mechanism) -> Tape {
    let accelerations = mechanism.accelerations().unwrap_or_default();
    let graph = &mechanism.graph;
    let slip = |id| match *graph.node(id) {
        Node::Call(Function::Sign | Function::Abs, speed) => Some(speed),
        Node::Call(Function::Sqrt, _) => Some(id),
        _ => None,
    };
    Tape::new(graph, &graph.below(accelerations, Uses::SPEED).into_iter().filter_map(slip).collect::<Vec<_>>())
}

/// Without the rounding that makes 3 × 0.1 differ from 0.3.
fn multiple(count: u64, interval: f64) -> f64 {
    let product = count as f64 * interval;
    format!("{product:.14e}").parse().unwrap_or(product)
}
