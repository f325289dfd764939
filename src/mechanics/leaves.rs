//! The atoms that stand for a system's names.

use rustc_hash::FxHashMap;

use crate::algebra::{self, Derivative, Point, Role, Substitution, Value, Var};
use crate::expr::{Expr, Name, Quantity};
use crate::model::{Sample, System};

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
            initial_position: Var::leaf(position.clone().initial(), Role::InitialCoordinate),
            initial_speed: Var::leaf(speed.clone().initial(), Role::InitialSpeed),
            position: Var::leaf(position, Role::Coordinate),
            speed: Var::leaf(speed.clone(), Role::Speed),
            acceleration: Var::leaf(speed.rate(), Role::Acceleration),
        }
    }
}

pub struct Leaves {
    pub time: Var,
    pub model: Vec<Jet>,
    /// The chart's coordinates, or the model's again.
    pub state: Vec<Jet>,
    pub multipliers: Vec<Var>,
    jets: FxHashMap<Name, Jet>,
    /// The place in the model of each position, speed and acceleration.
    places: FxHashMap<Var, usize>,
}

impl Leaves {
    pub fn new(system: &System) -> Self {
        for parameter in &system.parameters {
            let leaf = Self::constant(&parameter.name);
            if parameter.positive {
                algebra::assume(&leaf.into(), true);
            }
        }
        let time = Var::leaf(Expr::time(), Role::Time);
        let names = system.state().iter().chain(&system.coordinates).map(|coordinate| &coordinate.name);
        let jets: FxHashMap<_, _> = names.map(|name| (name.clone(), Jet::new(name))).collect();
        let model: Vec<_> = system.coordinates.iter().map(|coordinate| jets[&coordinate.name]).collect();
        let state = system.state().iter().map(|coordinate| jets[&coordinate.name]).collect();
        let places = model
            .iter()
            .enumerate()
            .flat_map(|(place, jet)| [jet.position, jet.speed, jet.acceleration].map(|var| (var, place)));
        let multiplier = |place| Var::leaf(Expr::quantity(Quantity::Multiplier(place)), Role::Multiplier);
        let multipliers = (0..system.constraints.len()).map(multiplier).collect();
        Self { time, places: places.collect(), model, state, multipliers, jets }
    }

    /// A parameter, or a name of our own for a variable that time does not change.
    pub fn constant(name: &Name) -> Var {
        Var::leaf(Expr::symbol(name), Role::Parameter)
    }

    pub fn symbol(&self, name: &Name) -> Var {
        self.jets.get(name).map_or_else(|| Self::constant(name), |jet| jet.position)
    }

    pub fn jet(&self, coordinate: &Name) -> Jet {
        self.jets[coordinate]
    }

    pub fn place(&self, var: Var) -> Option<usize> {
        self.places.get(&var).copied()
    }

    /// The derivative by time, with the accelerations left as atoms.
    pub fn rate(&self) -> Derivative {
        let pairs = self.jets.values().flat_map(|jet| [(jet.position, jet.speed), (jet.speed, jet.acceleration)]);
        let (rates, time): (FxHashMap<_, _>, _) = (pairs.collect(), self.time);
        Derivative::new(
            move |var| if var == time { Some(Value::number(1)) } else { rates.get(&var).map(|rate| (*rate).into()) },
        )
    }

    /// Each position and speed with its initial value.
    pub fn starts(&self) -> impl Iterator<Item = (Var, Var)> {
        self.jets.values().flat_map(|jet| [(jet.position, jet.initial_position), (jet.speed, jet.initial_speed)])
    }

    pub fn to_start(&self) -> Substitution {
        self.starts().map(|(now, then)| (now, then.into())).chain([(self.time, Value::default())]).collect()
    }

    /// The sample as a point. Initial values are left arbitrary.
    pub fn point(&self, sample: &Sample) -> Point {
        // A coordinate that a constraint holds at zero comes back from Newton's method as rounding.
        let cleaned = |value: f64| if value.abs() < 1e-12 { 0.0 } else { value };
        let parameters = sample.parameters.iter().map(|(name, value)| (Self::constant(name), *value));
        let coordinates = sample.coordinates.iter().flat_map(|(name, position, speed)| {
            [(self.jet(name).position, cleaned(*position)), (self.jet(name).speed, cleaned(*speed))]
        });
        let functions: FxHashMap<_, _> = sample.functions.iter().cloned().collect();
        Point::new(parameters.chain(coordinates).chain([(self.time, sample.time)]), move |name, order, x| {
            let Some(function) = functions.get(name) else { return f64::NAN };
            let quarter_turns = f64::from(order) * std::f64::consts::FRAC_PI_2;
            let waves = function.waves.iter().map(|wave| {
                wave.amplitude
                    * wave.frequency.powi(order as i32)
                    * (wave.frequency * x + wave.phase + quarter_turns).sin()
            });
            waves.sum::<f64>() + if order == 0 { function.offset } else { 0.0 }
        })
    }
}

/// The accelerations and multipliers in a value, at any depth.
pub fn unknowns_in(value: &Value) -> Vec<Var> {
    let mut unknowns = Vec::new();
    for var in value.vars().into_iter().filter(|var| var.role() >= Role::Acceleration) {
        unknowns.extend(Value::from(var).leaves().into_iter().filter(|leaf| leaf.role() >= Role::Acceleration));
    }
    unknowns
}

pub fn has_initial_values(value: &Value) -> bool {
    value.has(Role::InitialCoordinate) || value.has(Role::InitialSpeed)
}
