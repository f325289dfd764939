//! Motions for a figure. Each ends where a contact lets go or the equations fail, as a simulation does.

use super::values::{Filled, usual};
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::expr::Expr;
use crate::model::{Given, System, Target};
use crate::numeric::{Compiler, Flow, Instants, Locus, Motion, State, Step};
use crate::simulate::Contacts;

const MOST_STEPS: usize = 20_000;

pub struct Orbits {
    flow: Flow,
    constraints: Locus,
    contacts: Contacts,
    state: Vec<usize>,
}

#[derive(Default)]
pub struct Orbit {
    /// Each with the length of it that counts.
    steps: Vec<(Step<f64>, f64)>,
    /// The instants at which the first speed that does so changes its sign.
    pub reversals: Vec<f64>,
    /// Whether it ended by itself.
    pub has_ended: bool,
}

impl Orbits {
    /// Its system is in the phase that leaves all to the motion.
    pub fn new(compiler: &mut Compiler, derivation: &Derivation) -> Self {
        compiler.know_rank(derivation.structure.rank);
        let determinate = derivation.contacts.iter().filter(|contact| contact.force.is_some());
        let contacts = Contacts::new(compiler, determinate.map(|contact| contact.constraint).collect());
        let (flow, constraints) = (contacts.flow(compiler), Locus::new(compiler, &[], Instants::Any));
        Self { flow, constraints, contacts, state: compiler.variables.state.clone() }
    }

    /// The state that the motion from a start has reached at a time.
    pub fn state_at(
        system: &System,
        derivation: &Derivation,
        given: &Given,
        time: &Expr,
    ) -> Result<State<f64>, Diagnostic> {
        let mut compiler = Compiler::new(system, given);
        let start = Filled::new(&mut compiler, &given.keeping(Target::holds_throughout), Instants::Start, usual)?.state;
        let until = *compiler.tape([time]).run(&start).get(0);
        if until > 0.0 && !system.intermittent.is_empty() {
            let error = Diagnostic::input("a sketch cannot follow a motion through its phases");
            return Err(error.hint("give the coordinates at that instant"));
        }
        let orbit = Self::new(&mut compiler, derivation).follow(start.clone(), until, &mut |_, _| false);
        match orbit.steps.last() {
            _ if orbit.has_ended || orbit.duration() < until * (1.0 - 1e-9) => {
                Err(Diagnostic::input("the motion ends before the time of this figure"))
            }
            Some((step, length)) => Ok(step.at(length)),
            None => Ok(start),
        }
    }

    /// Up to a time, or until `is_enough` says so of the orbit so far and its latest state.
    pub fn follow(
        &self,
        start: State<f64>,
        until: f64,
        is_enough: &mut dyn FnMut(&Orbit, &State<f64>) -> bool,
    ) -> Orbit {
        let (start, mut orbit) = (self.flow.with_modes(start), Orbit::default());
        if self.contacts.pulling(&start).is_some() {
            return Orbit { has_ended: true, ..orbit };
        }
        let (mut motion, mut signs, mut counted) = (Motion::new(&self.flow, start), vec![0.0; self.state.len()], None);
        while *motion.elapsed() < until * (1.0 - 1e-12) && orbit.steps.len() < MOST_STEPS {
            let Ok(step) = motion.step(Some(&(until - motion.elapsed()).min(until / 24.0))) else {
                return Orbit { has_ended: true, ..orbit };
            };
            let release = self.contacts.release(&step).map(|own| own.0);
            let (length, end) = (release.unwrap_or(step.length), step.at(&release.unwrap_or(step.length)));
            for (place, speed) in
                self.state.iter().map(|own| end.speeds[*own]).enumerate().filter(|own| own.1.abs() > 1e-9)
            {
                if std::mem::replace(&mut signs[place], speed.signum()) == -speed.signum()
                    && *counted.get_or_insert(place) == place
                {
                    orbit.reversals.push(step.elapsed + length);
                }
            }
            orbit.steps.push((step, length));
            orbit.has_ended = release.is_some();
            if orbit.has_ended || is_enough(&orbit, &end) {
                break;
            }
            motion.project(&self.constraints);
        }
        orbit
    }
}

impl Orbit {
    pub fn duration(&self) -> f64 {
        self.steps.last().map_or(0.0, |(step, length)| step.elapsed + length)
    }

    /// From when on nothing moves, if that is after the start.
    pub fn time_of_rest(&self) -> Option<f64> {
        let is_still = |(step, length): &&(Step<f64>, f64)| {
            [0.0, *length].iter().all(|at| step.at(at).speeds.iter().all(|own| own.abs() < 1e-12))
        };
        self.steps.iter().rev().take_while(is_still).last().map(|own| own.0.elapsed).filter(|time| *time > 0.0)
    }

    pub fn has_events(&self) -> bool {
        self.steps.iter().any(|own| own.0.event.is_some())
    }

    /// About so many up to this time, with both ends of every step, so that jumps stay sharp.
    pub fn states(&self, until: f64, count: usize) -> Vec<State<f64>> {
        let within = |(step, length): &(Step<f64>, f64)| {
            let length = length.min(until - step.elapsed);
            let parts = ((count as f64 * length / until).ceil() as usize).max(2);
            let offsets = (0..=parts).map(|part| length * part as f64 / parts as f64);
            offsets.map(|offset| State { time: step.elapsed + offset, ..step.at(&offset) }).collect::<Vec<_>>()
        };
        self.steps.iter().take_while(|own| own.0.elapsed < until).flat_map(within).collect()
    }
}
