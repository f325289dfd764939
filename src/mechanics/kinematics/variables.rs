//! The atoms that stand for a system's names.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::algebra::{Assumptions, Derivative, Enclosure, Point, Substitution, SymbolKind, Value, Var};
use crate::expr::{Expr, Function, Name};
use crate::model::{Sample, StandIn, System};

/// A coordinate with its rates and initial values.
#[derive(Clone, Copy)]
pub struct Jet {
    pub position: Var,
    pub speed: Var,
    pub acceleration: Var,
    pub initial_position: Var,
    pub initial_speed: Var,
}

impl Jet {
    fn new(name: &Name) -> Self {
        let position = Expr::symbol(name);
        let speed = position.clone().rate();
        Self {
            initial_position: Var::symbol(position.clone().initial(), SymbolKind::InitialCoordinate),
            initial_speed: Var::symbol(speed.clone().initial(), SymbolKind::InitialSpeed),
            position: Var::symbol(position, SymbolKind::Coordinate),
            speed: Var::symbol(speed.clone(), SymbolKind::Speed),
            acceleration: Var::symbol(speed.rate(), SymbolKind::Acceleration),
        }
    }
}

pub struct Variables {
    pub parameters: Vec<Var>,
    pub time: Var,
    pub model: Vec<Jet>,
    /// The chart's coordinates, or the model's again.
    pub state: Vec<Jet>,
    pub multipliers: Vec<Var>,
    jets: FxHashMap<Name, Jet>,
    /// The index in the model of each position, speed and acceleration.
    indices: FxHashMap<Var, usize>,
}

impl Variables {
    pub fn new(system: &System) -> Self {
        // Numbered first, so that they weigh least in the order of terms.
        let parameters = system.parameters.iter().map(|parameter| Self::constant(&parameter.name)).collect();
        let time = Var::symbol(Expr::time(), SymbolKind::Time);
        let names = system.state().iter().chain(&system.coordinates).map(|coordinate| &coordinate.name);
        let jets: FxHashMap<_, _> = names.map(|name| (name.clone(), Jet::new(name))).collect();
        let model: Vec<_> = system.coordinates.iter().map(|coordinate| jets[&coordinate.name]).collect();
        let state = system.state().iter().map(|coordinate| jets[&coordinate.name]).collect();
        let indices = model
            .iter()
            .enumerate()
            .flat_map(|(index, jet)| [jet.position, jet.speed, jet.acceleration].map(|var| (var, index)));
        let multiplier = |index| Var::symbol(Expr::multiplier(index), SymbolKind::Multiplier);
        let multipliers = (0..system.constraints.len()).map(multiplier).collect();
        Self { parameters, time, indices: indices.collect(), model, state, multipliers, jets }
    }

    /// A parameter, or a name of our own for a variable that time does not change.
    pub fn constant(name: &Name) -> Var {
        Var::symbol(Expr::symbol(name), SymbolKind::Parameter)
    }

    pub fn named(&self, name: &Name) -> Var {
        self.jets.get(name).map_or_else(|| Self::constant(name), |jet| jet.position)
    }

    pub fn jet(&self, coordinate: &Name) -> Jet {
        self.jets[coordinate]
    }

    pub fn index(&self, var: Var) -> Option<usize> {
        self.indices.get(&var).copied()
    }

    /// The derivative by time, with the accelerations left as atoms.
    pub fn rate(&self, assumed: &Assumptions) -> Derivative {
        let pairs = self.jets.values().flat_map(|jet| [(jet.position, jet.speed), (jet.speed, jet.acceleration)]);
        let (rates, time): (FxHashMap<_, _>, _) = (pairs.collect(), self.time);
        Derivative::new(assumed, move |var| {
            if var == time { Some(Value::number(1)) } else { rates.get(&var).map(|rate| (*rate).into()) }
        })
    }

    /// Each position and speed with its initial value.
    pub fn starts(&self) -> impl Iterator<Item = (Var, Var)> {
        self.jets.values().flat_map(|jet| [(jet.position, jet.initial_position), (jet.speed, jet.initial_speed)])
    }

    pub fn to_start(&self, assumed: &Assumptions) -> Substitution {
        Substitution::new(
            assumed,
            self.starts().map(|(now, then)| (now, then.into())).chain([(self.time, Value::default())]),
        )
    }

    /// The sample as it is given, which meets the constraints only nearly. Initial values are left arbitrary.
    pub fn point(&self, sample: &Sample) -> Point {
        let parameters = sample.parameters.iter().map(|(name, value)| (Self::constant(name), *value));
        let coordinates = sample
            .coordinates
            .iter()
            .flat_map(|(name, position, speed)| [(self.jet(name).position, *position), (self.jet(name).speed, *speed)]);
        let functions: FxHashMap<_, _> = sample.functions.iter().cloned().collect();
        Point::new(
            parameters.chain(coordinates).chain([(self.time, sample.time)]).collect(),
            Rc::new(move |name, orders, arguments| Some(stand_in_derivative(functions.get(name)?, orders, arguments))),
        )
    }
}

/// The accelerations and multipliers in a value, at any depth.
pub fn unknowns_in(value: &Value) -> Vec<Var> {
    let mut unknowns = Vec::new();
    for var in value.vars().into_iter().filter(|var| var.kind() >= SymbolKind::Acceleration) {
        unknowns
            .extend(Value::from(var).symbols().into_iter().filter(|symbol| symbol.kind() >= SymbolKind::Acceleration));
    }
    unknowns
}

pub fn has_initial_values(value: &Value) -> bool {
    value.has(SymbolKind::InitialCoordinate) || value.has(SymbolKind::InitialSpeed)
}

fn stand_in_derivative(function: &StandIn, orders: &[u32], arguments: &[Enclosure]) -> Enclosure {
    let (precision, order) = (arguments[0].precision(), orders.iter().sum::<u32>());
    let number = |value: f64| Enclosure::of_f64(value, precision);
    let quarter_turns = &Enclosure::pi(precision) * &number(f64::from(order) / 2.0);
    function.sinusoids.iter().enumerate().fold(
        number(if order == 0 { function.offset } else { 0.0 }),
        |sum, (index, term)| {
            let (mut phase, mut amplitude) = (&number(term.phase) + &quarter_turns, number(term.amplitude));
            for (place, (argument, order)) in arguments.iter().zip(orders).enumerate() {
                let frequency = number(function.frequency(index, place));
                (phase, amplitude) = (&phase + &(&frequency * argument), &amplitude * &frequency.pow(*order));
            }
            &sum + &(&amplitude * &phase.through(Function::Sin))
        },
    )
}
