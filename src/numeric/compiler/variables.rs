//! Which entry of a state each name of a system stands for, and states in words.

use rustc_hash::FxHashMap;

use super::modes::first_modes;
use crate::expr::{Expr, Name};
use crate::model::{Given, Sinusoid, StandIn, System, Target, speed_name};
use crate::numeric::graph::{State, Variable};

/// A stand-in has an offset, then an amplitude, a frequency and a phase for each of its sinusoids.
pub const WAVES: usize = 3;
const COEFFICIENTS: usize = 1 + 3 * WAVES;
const MOST_VALUES: usize = 36;

pub struct Variables<'a> {
    system: &'a System,
    /// The model's coordinates, then the chart's new ones.
    pub coordinates: Vec<&'a Name>,
    /// The indices among those of the coordinates that results are written in.
    pub state: Vec<usize>,
    indices: FxHashMap<&'a Name, usize>,
    /// Which functions have a stand-in, since they are not given.
    stood_in: Vec<bool>,
}

/// What a [`Variable::Constant`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstantKind {
    Parameter(usize),
    /// Of the stand-in for this function.
    Coefficient {
        function: usize,
        index: usize,
    },
    /// The rate of an independent speed, where that is free.
    Acceleration,
}

/// Six significant digits, without idle zeros.
pub fn brief(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    let plain = rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs());
    let text = if plain { format!("{}", rounded + 0.0) } else { format!("{rounded:e}") };
    text.replacen('-', "−", usize::from(value < 0.0))
}

impl<'a> Variables<'a> {
    pub fn new(system: &'a System, given: &Given) -> Self {
        let (mut coordinates, mut indices) = (Vec::new(), FxHashMap::default());
        for coordinate in system.coordinates.iter().chain(system.state()) {
            indices.entry(&coordinate.name).or_insert_with(|| {
                coordinates.push(&coordinate.name);
                coordinates.len() - 1
            });
        }
        let is_given = |wanted: &Name| {
            given.0.iter().any(|entry| matches!(&entry.target, Target::Function { name, .. } if name == wanted))
        };
        let stood_in = system.functions.iter().map(|function| !is_given(&function.name)).collect();
        let state = system.state().iter().map(|coordinate| indices[&coordinate.name]).collect();
        Self { system, coordinates, state, indices, stood_in }
    }

    pub fn coordinate(&self, name: &Name) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// Whether the file leaves this function open, and no value is given for it.
    pub fn is_stood_in(&self, name: &Name) -> bool {
        self.system.functions.iter().zip(&self.stood_in).any(|(own, is_open)| own.name == *name && *is_open)
    }

    pub fn constant(&self, index: usize) -> ConstantKind {
        match index.checked_sub(self.system.parameters.len()) {
            None => ConstantKind::Parameter(index),
            Some(beyond) if beyond / COEFFICIENTS >= self.system.functions.len() => ConstantKind::Acceleration,
            Some(beyond) => ConstantKind::Coefficient { function: beyond / COEFFICIENTS, index: beyond % COEFFICIENTS },
        }
    }

    pub fn coefficient(&self, function: usize, index: usize) -> Variable {
        Variable::Constant(self.system.parameters.len() + COEFFICIENTS * function + index)
    }

    /// The rate of the independent speed with this index, where that is free.
    pub fn acceleration(&self, speed: usize) -> Variable {
        self.coefficient(self.system.functions.len(), speed)
    }

    fn free_accelerations(&self) -> &[Expr] {
        if self.system.phase().is_driven() { &self.system.speeds.each } else { &[] }
    }

    /// A state of the right shape, with every value zero.
    pub fn blank_state(&self) -> State<f64> {
        let constants =
            self.system.parameters.len() + COEFFICIENTS * self.system.functions.len() + self.free_accelerations().len();
        State { modes: first_modes(self.system), ..State::zero(constants, self.coordinates.len()) }
    }

    /// The parameters, and the functions with stand-ins, that these variables belong to.
    pub fn constants_among(&self, variables: Vec<Variable>) -> Vec<Target> {
        let target = |variable| {
            let Variable::Constant(index) = variable else { return None };
            Some(match self.constant(index) {
                ConstantKind::Parameter(index) => Target::Parameter(self.system.parameters[index].name.clone()),
                ConstantKind::Acceleration => return None,
                ConstantKind::Coefficient { function, .. } => {
                    let function = &self.system.functions[function];
                    Target::Function { name: function.name.clone(), arguments: function.arguments.clone() }
                }
            })
        };
        let mut targets: Vec<Target> = variables.into_iter().filter_map(target).collect();
        targets.dedup();
        targets
    }

    /// One for each of the system's functions.
    pub fn stand_ins(&self, state: &State<f64>) -> Vec<StandIn> {
        let sinusoid =
            |sinusoid: &[f64]| Sinusoid { amplitude: sinusoid[0], frequency: sinusoid[1], phase: sinusoid[2] };
        let stand_in = |all: &[f64]| StandIn { offset: all[0], sinusoids: all[1..].chunks(3).map(sinusoid).collect() };
        state.constants[self.system.parameters.len()..]
            .chunks(COEFFICIENTS)
            .take(self.system.functions.len())
            .map(stand_in)
            .collect()
    }

    /// The state as a `where` clause would give it.
    pub fn describe(&self, state: &State<f64>, with_start: bool, with_time: bool) -> String {
        let system = self.system;
        let value =
            |name: String, value: f64| format!("{name} = {}", brief(if value.abs() < 1e-30 { 0.0 } else { value }));
        let parameters = system.parameters.iter().zip(&state.constants);
        let mut parts: Vec<String> = parameters.map(|(each, own)| format!("{} = {}", each.name, brief(*own))).collect();
        for (index, stand_in) in self.stand_ins(state).iter().enumerate().filter(|(i, _)| self.stood_in[*i]) {
            let function = &system.functions[index];
            let names: Vec<String> = function
                .arguments
                .iter()
                .map(|own| own.as_symbol().map_or("t".to_owned(), ToString::to_string))
                .collect();
            let sinusoid = |(index, own): (usize, &Sinusoid)| {
                let terms = names
                    .iter()
                    .enumerate()
                    .map(|(place, name)| format!("{} {name} + ", brief(stand_in.frequency(index, place))));
                format!(" + {} sin({}{})", brief(own.amplitude), terms.collect::<String>(), brief(own.phase))
            };
            let sinusoids =
                stand_in.sinusoids.iter().enumerate().map(sinusoid).collect::<String>().replace("+ −", "− ");
            parts.push(format!("{}({}) = {}{sinusoids}", function.name, names.join(", "), brief(stand_in.offset)));
        }
        let mut instant = |positions: &[f64], speeds: &[f64], when: &str| {
            for &index in &self.state {
                let name = self.coordinates[index];
                parts.extend([
                    value(format!("{name}{when}"), positions[index]),
                    value(format!("{name}′{when}"), speeds[index]),
                ]);
            }
        };
        if with_start && state.time != 0.0 {
            instant(&state.start_positions, &state.start_speeds, "(0)");
        }
        instant(&state.positions, &state.speeds, "");
        for (index, speed) in self.free_accelerations().iter().enumerate() {
            parts.push(value(format!("{}′", speed_name(speed)), state[self.acceleration(index)]));
        }
        if with_start || with_time {
            parts.push(value("t".to_owned(), state.time));
        }
        if parts.len() > MOST_VALUES {
            let omitted = parts.len() - MOST_VALUES;
            parts.splice(MOST_VALUES / 2..MOST_VALUES / 2 + omitted, [format!("… ({omitted} more)")]);
        }
        parts.join(", ")
    }
}
