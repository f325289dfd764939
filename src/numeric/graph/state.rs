//! Everything that an expression's value can depend on.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::numeric::arithmetic::{Precision, Real, Seed};

/// Coordinates are numbered through the model's, then the chart's new ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variable {
    /// A parameter or, after those, a coefficient of a function's stand-in.
    Constant(usize),
    Time,
    Position(usize),
    Speed(usize),
    StartPosition(usize),
    StartSpeed(usize),
    /// One of the numbers that say which constraints act. Only an event changes it.
    Mode(usize),
}

impl Variable {
    pub fn is_speed(self) -> bool {
        matches!(self, Self::Speed(_) | Self::StartSpeed(_))
    }

    pub fn is_position(self) -> bool {
        matches!(self, Self::Position(_) | Self::StartPosition(_))
    }

    /// A number of its own, by which its random values are drawn.
    pub fn label(self) -> usize {
        match self {
            Self::Time => 0,
            Self::Constant(index) => 1 + 8 * index,
            Self::Position(index) => 2 + 8 * index,
            Self::Speed(index) => 3 + 8 * index,
            Self::StartPosition(index) => 4 + 8 * index,
            Self::StartSpeed(index) => 5 + 8 * index,
            Self::Mode(index) => 6 + 8 * index,
        }
    }
}

/// How large a coordinate and its speed have been.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amplitude {
    pub position: f64,
    pub speed: f64,
}

/// What the errors of a state are measured against, so that no unit is preferred.
#[derive(Debug, PartialEq)]
pub struct Amplitudes {
    each: Vec<Amplitude>,
    /// Of all coordinates, but no more than 1.
    greatest: Amplitude,
}

/// A value this small against the others of its kind may be nothing but their rounding.
const NOISE: f64 = 1e-13;

impl Amplitudes {
    pub fn of(each: impl Iterator<Item = Amplitude>) -> Arc<Self> {
        let each: Vec<Amplitude> = each.collect();
        let greatest = |part: fn(&Amplitude) -> f64| each.iter().map(part).fold(0.0, f64::max).min(1.0);
        let greatest = Amplitude { position: greatest(|it| it.position), speed: greatest(|it| it.speed) };
        Arc::new(Self { each, greatest })
    }

    /// The least size that a variable counts as having. Without amplitudes that is 1, but for a parameter.
    pub fn typical(amplitudes: Option<&Self>, variable: Variable) -> f64 {
        let (own, greatest) = match (amplitudes, variable) {
            (_, Variable::Constant(_) | Variable::Mode(_)) | (Some(_), Variable::Time) => return 0.0,
            (None, _) => return 1.0,
            (Some(all), Variable::Position(i) | Variable::StartPosition(i)) => {
                (all.each[i].position, all.greatest.position)
            }
            (Some(all), Variable::Speed(i) | Variable::StartSpeed(i)) => (all.each[i].speed, all.greatest.speed),
        };
        if own > NOISE * greatest { own } else { greatest }
    }
}

/// One instant of one motion of one system.
#[derive(Clone, Debug, PartialEq)]
pub struct State<R> {
    pub constants: Vec<R>,
    pub time: R,
    pub positions: Vec<R>,
    pub speeds: Vec<R>,
    pub start_positions: Vec<R>,
    pub start_speeds: Vec<R>,
    pub modes: Vec<R>,
    /// Draws whatever the equations of motion leave open, which is zero without it.
    pub freedom: Option<Seed>,
    /// Along the motion so far.
    pub amplitudes: Option<Arc<Amplitudes>>,
}

impl State<f64> {
    pub fn zero(constants: usize, coordinates: usize) -> Self {
        let zeros = || vec![0.0; coordinates];
        Self {
            constants: vec![0.0; constants],
            time: 0.0,
            positions: zeros(),
            speeds: zeros(),
            start_positions: zeros(),
            start_speeds: zeros(),
            modes: Vec::new(),
            freedom: None,
            amplitudes: None,
        }
    }

    pub fn widened<R: Real>(&self, precision: Precision) -> State<R> {
        self.map(|value| R::of(*value, precision))
    }
}

impl<R: Real> State<R> {
    pub fn precision(&self) -> Precision {
        self.time.precision()
    }

    pub fn rounded(&self) -> State<f64> {
        self.map(R::rounded)
    }

    /// Makes this instant the start of the motion.
    pub fn start_here(&mut self) {
        self.start_positions.clone_from(&self.positions);
        self.start_speeds.clone_from(&self.speeds);
    }

    pub fn amplitude(&self, coordinate: usize) -> Amplitude {
        let past = self.amplitudes.as_ref().map_or_else(Amplitude::default, |all| all.each[coordinate]);
        Amplitude {
            position: past.position.max(self.positions[coordinate].magnitude()),
            speed: past.speed.max(self.speeds[coordinate].magnitude()),
        }
    }

    pub fn typical(&self, variable: Variable) -> f64 {
        Amplitudes::typical(self.amplitudes.as_deref(), variable)
    }

    /// With its own values for amplitudes, if it has none.
    pub fn measured(self) -> Self {
        Self { amplitudes: Some(Amplitudes::of((0..self.positions.len()).map(|it| self.amplitude(it)))), ..self }
    }

    /// With no error but that of rounding each value.
    pub fn taken_as_exact(self) -> Self {
        Self { amplitudes: Some(Amplitudes::of(self.positions.iter().map(|_| Amplitude::default()))), ..self }
    }

    /// With these speeds, which have no error but that of rounding.
    pub fn with_exact_speeds(&self, speeds: Vec<R>) -> Self {
        let amplitudes = (0..speeds.len()).map(|coordinate| Amplitude { speed: 0.0, ..self.amplitude(coordinate) });
        Self { amplitudes: Some(Amplitudes::of(amplitudes)), speeds, ..self.clone() }
    }

    pub fn greatest_speed(&self) -> f64 {
        self.speeds.iter().map(R::magnitude).fold(0.0, f64::max)
    }

    pub fn map<S>(&self, convert: impl Fn(&R) -> S) -> State<S> {
        let all = |values: &[R]| values.iter().map(&convert).collect();
        State {
            constants: all(&self.constants),
            time: convert(&self.time),
            positions: all(&self.positions),
            speeds: all(&self.speeds),
            start_positions: all(&self.start_positions),
            start_speeds: all(&self.start_speeds),
            modes: all(&self.modes),
            freedom: self.freedom,
            amplitudes: self.amplitudes.clone(),
        }
    }
}

impl<R> Index<Variable> for State<R> {
    type Output = R;
    fn index(&self, variable: Variable) -> &R {
        match variable {
            Variable::Constant(index) => &self.constants[index],
            Variable::Time => &self.time,
            Variable::Position(index) => &self.positions[index],
            Variable::Speed(index) => &self.speeds[index],
            Variable::StartPosition(index) => &self.start_positions[index],
            Variable::StartSpeed(index) => &self.start_speeds[index],
            Variable::Mode(index) => &self.modes[index],
        }
    }
}

impl<R> IndexMut<Variable> for State<R> {
    fn index_mut(&mut self, variable: Variable) -> &mut R {
        match variable {
            Variable::Constant(index) => &mut self.constants[index],
            Variable::Time => &mut self.time,
            Variable::Position(index) => &mut self.positions[index],
            Variable::Speed(index) => &mut self.speeds[index],
            Variable::StartPosition(index) => &mut self.start_positions[index],
            Variable::StartSpeed(index) => &mut self.start_speeds[index],
            Variable::Mode(index) => &mut self.modes[index],
        }
    }
}
