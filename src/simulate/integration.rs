//! Follows one motion, on its constraints, to the end of its time or to what stops it.

use std::cell::Cell;

use super::contact::Contacts;
use super::ending::{Deviations, Drift, Ending, Event, Stop};
use crate::derivation::{Derivation, Law, LawKind, Rheonomy};
use crate::expr::Expr;
use crate::expr::quantity::Friction;
use crate::model::Phase;
use crate::numeric::{Compiler, Flow, Halt, Instants, Locus, Motion, State, Step, Tape, brief};

/// Progress is told after this many steps and rows.
const QUIET_WORK: usize = 500;
/// Against its size at the start or 1, an acceleration is unbounded when it is this large.
const UNBOUNDED: f64 = 1e5;

pub struct Integration {
    start: State<f64>,
    until: f64,
    flow: Flow,
    constraints: Locus,
    contacts: Contacts,
    /// The indices of the state's coordinates.
    state: Vec<usize>,
    laws: Tape,
    /// For each law, whether it is an energy that only impacts change.
    lasting: Vec<bool>,
    /// The phase that the laws were found in.
    plain: Phase,
    residuals: Tape,
    /// By how much each assumption holds.
    margins: Tape,
    /// Those of the model's coordinates, if there is a chart.
    model_accelerations: Option<Tape>,
}

/// Where an integration ended.
struct End {
    state: State<f64>,
    stop: Option<Stop>,
}

impl Integration {
    pub fn new(compiler: &mut Compiler, derivation: &Derivation, start: State<f64>, until: f64) -> Self {
        let system = compiler.system;
        let determinate = derivation.contacts.iter().filter(|contact| contact.force.is_some());
        let margins = system.assumptions.iter().map(|range| range.greater.clone() - range.lesser.clone());
        let accelerations = system.coordinates.iter().map(|coordinate| Expr::symbol(&coordinate.name).rate().rate());
        let contacts = Contacts::new(compiler, determinate.map(|contact| contact.constraint).collect());
        let (flow, rows) = (contacts.flow(compiler), system.constraints.iter());
        let residuals: Vec<_> = rows.map(|row| (compiler.weight(row), compiler.lower(&row.function))).collect();
        let residuals: Vec<_> =
            residuals.into_iter().map(|(weight, function)| compiler.graph.mul(weight, function)).collect();
        let is_energy = |law: &Law| matches!(law.kind, LawKind::Energy | LawKind::EnergyLessWork);
        let is_smooth =
            system.parts.iter().all(|part| matches!(part.friction(), None | Some(Friction::Rolling { .. })));
        let is_still = derivation.structure.rheonomy == Rheonomy::Scleronomic;
        Self {
            start: flow.with_modes(start),
            until,
            flow,
            lasting: derivation.laws.iter().map(|law| is_energy(law) && is_smooth && is_still).collect(),
            plain: system.intermittent.iter().map(|own| own.plain_mode()).collect(),
            constraints: Locus::new(compiler, &[], Instants::Any),
            contacts,
            state: compiler.variables.state.clone(),
            laws: compiler.tape(derivation.laws.iter().map(|law| &law.meaning)),
            residuals: Tape::new(&compiler.graph, &residuals),
            margins: compiler.tape(&margins.collect::<Vec<_>>()),
            model_accelerations: system.chart.as_ref().map(|_| compiler.tape(&accelerations.collect::<Vec<_>>())),
        }
    }

    /// How long the motion lasts, and in how many steps.
    pub fn survey(&self, progress: &dyn Fn(&str)) -> (f64, usize) {
        let mut steps = 0usize;
        let end = self.integrate(|step, _| {
            steps += 1;
            if steps.is_multiple_of(QUIET_WORK) {
                progress(&self.headway("looking ahead", step.elapsed));
            }
        });
        (end.state.time, steps)
    }

    /// Hands over the state at each multiple of `interval`, and at the end unless that is singular. `with_jumps` adds
    /// those on both sides of each event.
    pub fn sample(
        &self,
        interval: f64,
        with_jumps: bool,
        progress: &dyn Fn(&str),
        mut record: impl FnMut(State<f64>),
    ) -> (Ending, Deviations) {
        let starts = self.laws.run(&self.start);
        let drifts = starts.outputs().map(|&start| Some(Drift { start, greatest: 0.0 })).collect();
        let mut deviations = Deviations { drifts, ..Deviations::default() };
        let (mut events, lost, mut latest) = (Vec::new(), Cell::new(0.0), None::<State<f64>>);
        let mut keep = |state: State<f64>| {
            self.audit(&state, lost.get(), &mut deviations);
            record(State { amplitudes: None, ..state });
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
        let End { state, stop } = self.integrate(|step, length| {
            tell(step.elapsed);
            if let Some(event) = &step.event {
                // Jumps closer than the rows would only blur the picture.
                let is_apart =
                    with_jumps && events.last().is_none_or(|own: &Event| step.start.time - own.time > interval);
                latest.take().filter(|_| is_apart).into_iter().for_each(&mut keep);
                lost.set(lost.get() + event.lost);
                is_apart.then(|| keep(step.start.clone()));
                events.push(Event { time: step.start.time, changes: event.changes.clone(), lost: event.lost });
            }
            latest = (with_jumps && self.flow.has_phases()).then(|| step.at(&length));
            while let Some(time) = Some(multiple(rows, interval)).filter(|time| *time <= step.elapsed + length) {
                keep(State { time, ..step.at(&(time - step.elapsed)) });
                (rows, last) = (rows + 1, time);
                tell(time);
            }
        });
        let ending = Ending {
            time: state.time,
            state: self.state.iter().map(|&index| (state.positions[index], state.speeds[index])).collect(),
            stop,
            events,
        };
        if state.time - last > 1e-9 * interval.min(self.until)
            && !matches!(stop, Some(Stop::Singularity | Stop::EndOfChart))
        {
            keep(state);
        }
        let is_closed = |phase: &Phase| phase.0.iter().map(|own| own.closed).collect::<Vec<_>>();
        if !ending.events.is_empty() || is_closed(&self.start.phase()) != is_closed(&self.plain) {
            deviations
                .drifts
                .iter_mut()
                .zip(&self.lasting)
                .filter(|(_, lasts)| !**lasts)
                .for_each(|(drift, _)| *drift = None);
        }
        (ending, deviations)
    }

    fn headway(&self, doing: &str, time: f64) -> String {
        format!("{doing}, t = {} of {} ({:.0}%)", brief(time), brief(self.until), 100.0 * time / self.until)
    }

    /// Hands over each step with the length of it that counts.
    fn integrate(&self, mut visit: impl FnMut(&Step<f64>, f64)) -> End {
        if let Some(constraint) = self.contacts.pulling(&self.start) {
            return End { state: self.start.clone(), stop: Some(Stop::Release(constraint)) };
        }
        let mut motion = Motion::new(&self.flow, self.start.clone());
        while *motion.elapsed() < self.until * (1.0 - 4.0 * f64::EPSILON) {
            let step = match motion.step(Some(&(self.until - motion.elapsed()))) {
                Ok(step) => step,
                Err(halt) => return End { stop: Some(self.reason(halt, motion.state())), state: motion.into_state() },
            };
            if let Some((offset, constraint)) = self.contacts.release(&step) {
                visit(&step, offset);
                return End { state: step.at(&offset), stop: Some(Stop::Release(constraint)) };
            }
            visit(&step, step.length);
            motion.project(&self.constraints);
        }
        End { state: State { time: self.until, ..motion.into_state() }, stop: None }
    }

    fn reason(&self, halt: Halt, state: &State<f64>) -> Stop {
        let is_bounded = |tape: &Tape| {
            let (now, then) = (tape.run(state), tape.run(&self.start));
            now.outputs().zip(then.outputs()).all(|(now, then)| now.abs() < UNBOUNDED * then.abs().max(1.0))
        };
        match halt {
            Halt::Stuck => Stop::Sticking,
            Halt::Jump => Stop::Impulse,
            Halt::Undetermined(obstacle) => Stop::Undetermined(obstacle),
            _ if self.model_accelerations.as_ref().is_some_and(is_bounded) => Stop::EndOfChart,
            Halt::Singular | Halt::Escapes => Stop::Singularity,
        }
    }

    fn audit(&self, state: &State<f64>, lost: f64, deviations: &mut Deviations) {
        for (drift, value) in deviations.drifts.iter_mut().flatten().zip(self.laws.run(state).outputs()) {
            drift.greatest = drift.greatest.max((value + lost - drift.start).abs());
        }
        let residuals = self.residuals.run(state);
        deviations.violation =
            residuals.outputs().fold(deviations.violation, |most, residual| most.max(residual.abs()));
        for (assumption, margin) in self.margins.run(state).outputs().enumerate() {
            if *margin < -1e-9 && deviations.broken_assumptions.iter().all(|(known, _)| *known != assumption) {
                deviations.broken_assumptions.push((assumption, state.time));
            }
        }
    }
}

/// Without the rounding that makes 3 × 0.1 differ from 0.3.
fn multiple(count: u64, interval: f64) -> f64 {
    let product = count as f64 * interval;
    format!("{product:.14e}").parse().unwrap_or(product)
}
