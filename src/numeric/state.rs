//! Everything that an expression's value can depend on.

use std::ops::{Index, IndexMut};

use super::real::{Precision, Real};
use super::seed::Seed;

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
        }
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
    /// Draws whatever the equations of motion leave open, which is zero without it.
    pub freedom: Option<Seed>,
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
            freedom: None,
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

    fn map<S>(&self, convert: impl Fn(&R) -> S) -> State<S> {
        let all = |values: &[R]| values.iter().map(&convert).collect();
        State {
            constants: all(&self.constants),
            time: convert(&self.time),
            positions: all(&self.positions),
            speeds: all(&self.speeds),
            start_positions: all(&self.start_positions),
            start_speeds: all(&self.start_speeds),
            freedom: self.freedom,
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
        }
    }
}
