//! Moves a state onto some equations by the shortest steps, however many or dependent they are.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::numeric::arithmetic::{Factors, Precision, Real};
use crate::numeric::graph::{Graph, Id, State, Tape, Uses, Values, Variable};

/// Which variables may move. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Movable {
    Speeds,
    Coordinates,
    /// Parameters and time too.
    Everything,
}

impl Movable {
    pub fn moves(self, variable: Variable) -> bool {
        Self::needed_for(variable) <= self
    }

    fn needed_for(variable: Variable) -> Self {
        match variable {
            _ if variable.is_speed() => Self::Speeds,
            _ if variable.is_position() => Self::Coordinates,
            _ => Self::Everything,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Equations {
    residuals: Tape,
    slopes: Tape,
    /// The row and the unknown of each slope.
    cells: Vec<(usize, usize)>,
    unknowns: Vec<Variable>,
    count: usize,
    /// An equation that is taken as met.
    surplus: Option<usize>,
    /// Variables that stay as they are.
    held: Vec<Variable>,
}

impl Equations {
    pub fn new(graph: &mut Graph, residuals: &[Id]) -> Self {
        let (mut slopes, mut cells, mut unknowns) = (Vec::new(), Vec::new(), Vec::new());
        let mut columns = FxHashMap::default();
        for (row, residual) in residuals.iter().enumerate() {
            for (leaf, slope) in graph.gradient(&[(*residual, Id::ONE)], Uses::VARIABLE) {
                let Some(variable) = graph.as_variable(leaf) else { continue };
                let column = *columns.entry(variable).or_insert_with(|| {
                    unknowns.push(variable);
                    unknowns.len() - 1
                });
                cells.push((row, column));
                slopes.push(slope);
            }
        }
        let count = residuals.len();
        Self {
            residuals: Tape::new(graph, residuals),
            slopes: Tape::new(graph, &slopes),
            cells,
            unknowns,
            count,
            surplus: None,
            held: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn without(&self, surplus: Option<usize>) -> Cow<'_, Self> {
        surplus.map_or(Cow::Borrowed(self), |_| Cow::Owned(Self { surplus, ..self.clone() }))
    }

    pub fn holding(&self, held: Vec<Variable>) -> Self {
        Self { held, ..self.clone() }
    }

    pub fn unknowns(&self) -> &[Variable] {
        &self.unknowns
    }

    /// The part of a change of the unknowns that keeps to the equations, to first order.
    pub fn tangent(&self, state: &State<f64>, movable: Movable, change: &[f64]) -> Option<Vec<f64>> {
        let (linear, mut residuals) = (self.linearise(state, movable), vec![0.0; self.count]);
        linear.entries.iter().for_each(|(row, column, slope)| residuals[*row] += slope * change[*column]);
        let back = linear.factored(1e-13, Precision::DOUBLE)?.step(&residuals);
        let kept =
            |((own, change), back): ((&Variable, &f64), f64)| if movable.moves(*own) { change + back } else { 0.0 };
        Some(self.unknowns.iter().zip(change).zip(back).map(kept).collect())
    }

    pub fn cost(&self) -> usize {
        self.residuals.cost() + self.slopes.cost()
    }

    /// The equations that the state does not meet to its precision.
    pub fn unmet<R: Real>(&self, state: &State<R>) -> Vec<usize> {
        let (residuals, sizes) = self.measure(state);
        (0..self.count).filter(|row| !is_met(&residuals[*row], sizes[*row])).collect()
    }

    pub fn last_residual(&self, state: &State<f64>) -> f64 {
        *self.residuals.run(state).get(self.count - 1)
    }

    fn measure<R: Real>(&self, state: &State<R>) -> (Vec<R>, Vec<f64>) {
        let values = self.residuals.run(state);
        (self.counted(&values), values.sizes())
    }

    fn counted<R: Real>(&self, residuals: &Values<R>) -> Vec<R> {
        let counted = |(row, own): (usize, &R)| if self.surplus == Some(row) { own.constant(0.0) } else { own.clone() };
        residuals.outputs().enumerate().map(counted).collect()
    }

    fn linearise<R: Real>(&self, state: &State<R>, movable: Movable) -> Linear<R> {
        let slopes = self.slopes.run(state);
        let movable =
            |column: usize| movable.moves(self.unknowns[column]) && !self.held.contains(&self.unknowns[column]);
        let entries = self
            .cells
            .iter()
            .zip(slopes.outputs())
            .filter(|((row, column), _)| movable(*column) && self.surplus != Some(*row));
        let entries = entries.map(|(&(row, column), slope)| (row, column, slope.clone()));
        let mut entries: Vec<_> = entries.collect();
        // A row that is only rounding, as one that the chart meets already is, would be scaled up like any other.
        let (mut lengths, tolerance) = (vec![0.0f64; self.count], state.precision().tolerance());
        entries.iter().for_each(|(row, _, slope)| lengths[*row] = lengths[*row].max(slope.magnitude()));
        let is_faint = |length: &f64| *length > 0.0 && *length < 1e-9;
        if lengths.iter().any(is_faint) {
            let mut noise = vec![0.0f64; self.count];
            self.cells
                .iter()
                .zip(slopes.sizes())
                .for_each(|((row, _), size)| noise[*row] = noise[*row].max(size * tolerance));
            entries.retain(|(row, ..)| !is_faint(&lengths[*row]) || lengths[*row] > noise[*row]);
        }
        Linear::new(self.count, self.unknowns.len(), entries)
    }

    fn shift<R: Real>(&self, state: &mut State<R>, step: impl IntoIterator<Item = R>) {
        self.unknowns.iter().zip(step).for_each(|(variable, change)| state[*variable] = state[*variable].plus(&change));
    }

    /// Levenberg and Marquardt's method. Gives the number of steps taken, if it arrives.
    pub fn descend<R: Real>(&self, state: &mut State<R>, movable: Movable) -> Option<usize> {
        let precision = state.precision();
        let mut damping = if precision == Precision::DOUBLE { Damping::default() } else { Damping::NONE };
        let (mut residuals, mut sizes) = self.measure(state);
        for steps in 0..2 * precision.0 as usize + 40 {
            if residuals.iter().zip(&sizes).all(|(residual, size)| is_met(residual, *size)) {
                return Some(steps);
            }
            let linear = self.linearise(state, movable);
            let before = linear.distance(&residuals);
            let step = |damping| {
                let mut trial = state.clone();
                self.shift(&mut trial, linear.factored(damping, precision)?.step(&residuals));
                let measured = self.measure(&trial);
                Some((linear.distance(&measured.0), (trial, measured)))
            };
            // Linear equations, such as those on the speeds, take one full step however long a chain they form.
            let outright = (steps == 0).then(|| step(0.0)).flatten().filter(|(after, _)| *after < 1e-6 * before);
            (*state, (residuals, sizes)) = match outright {
                Some((_, outcome)) => {
                    damping = Damping::NONE;
                    outcome
                }
                None => damping.search(before, step)?,
            };
        }
        None
    }

    /// From a state that meets the equations in `f64` to one that does at its own precision.
    /// One factorisation in `f64` serves every step, unless the root is a singular one.
    pub fn polish<R: Real>(&self, state: &mut State<R>, movable: Movable) -> Option<()> {
        let (mut residuals, sizes) = self.measure(state);
        let met =
            |residuals: &[R]| residuals.iter().zip(&sizes).all(|(residual, size)| is_met(residual, *size / 256.0));
        if met(&residuals) {
            return Some(());
        }
        let (precision, linear) = (state.precision(), self.linearise(&state.rounded(), movable));
        if let Some(factored) = linear.factored(0.0, Precision::DOUBLE) {
            let mut before = f64::INFINITY;
            while !met(&residuals) {
                let rounded: Vec<f64> = residuals.iter().map(R::rounded).collect();
                let distance = linear.distance(&rounded);
                if !(0.0..before * 1e-3).contains(&distance) {
                    return self.descend(state, movable).map(|_| ());
                }
                before = distance;
                self.shift(state, factored.step(&rounded).into_iter().map(|change| R::of(change, precision)));
                residuals = self.counted(&self.residuals.run(state));
            }
            return Some(());
        }
        self.descend(state, movable).map(|_| ())
    }
}

fn is_met<R: Real>(residual: &R, size: f64) -> bool {
    residual.magnitude() <= size * residual.precision().tolerance() && residual.has_value()
}

/// How strongly a step is held back, and how many steps in a row have gained little.
pub struct Damping {
    strength: f64,
    idle: usize,
}

impl Default for Damping {
    fn default() -> Self {
        Self { strength: 1e-4, idle: 0 }
    }
}

impl Damping {
    const NONE: Self = Self { strength: 0.0, idle: 0 };

    /// The first trial whose distance is below `before`; `None` once there is no more to gain.
    pub fn search<T>(&mut self, before: f64, mut trial: impl FnMut(f64) -> Option<(f64, T)>) -> Option<T> {
        while self.strength < 1e4 && self.idle < 4 && before.is_finite() {
            match trial(self.strength) {
                Some((after, outcome)) if after < before => {
                    self.idle = if after > 0.98 * before { self.idle + 1 } else { 0 };
                    self.strength *= (after / before).min(0.5).powi(2);
                    return Some(outcome);
                }
                _ => self.strength = (self.strength * 8.0).max(1e-3),
            }
        }
        None
    }
}

/// A Jacobian, with its rows scaled to unit length so that scaling an equation changes nothing.
#[derive(Debug)]
pub struct Linear<R> {
    columns: usize,
    entries: Vec<(usize, usize, R)>,
    weights: Vec<f64>,
}

pub struct Factored<'a, R> {
    linear: &'a Linear<R>,
    factors: Factors<R>,
}

impl<R: Real> Linear<R> {
    pub fn new(rows: usize, columns: usize, entries: Vec<(usize, usize, R)>) -> Self {
        let mut lengths = vec![0.0f64; rows];
        entries.iter().for_each(|(row, _, slope)| lengths[*row] = lengths[*row].hypot(slope.rounded()));
        let weights = lengths.into_iter().map(|length| if length > 0.0 { 1.0 / length } else { 1.0 }).collect();
        Self { columns, entries, weights }
    }

    pub fn distance(&self, residuals: &[R]) -> f64 {
        residuals.iter().zip(&self.weights).fold(0.0, |sum, (residual, weight)| sum.hypot(residual.rounded() * weight))
    }

    /// The system [1 Jᵀ; J −damping], which stays sparse where J Jᵀ would not.
    pub fn factored(&self, damping: f64, precision: Precision) -> Option<Factored<'_, R>> {
        let size = self.columns + self.weights.len();
        let diagonal = (0..size).map(|i| (i, i, R::of(if i < self.columns { 1.0 } else { -damping }, precision)));
        let mirrored = self.entries.iter().flat_map(|(row, column, slope)| {
            let scaled = slope.clone() * self.weights[*row];
            [(self.columns + row, *column, scaled.clone()), (*column, self.columns + row, scaled)]
        });
        Some(Factored { linear: self, factors: Factors::new((size, size), diagonal.chain(mirrored), precision)? })
    }
}

impl<R: Real> Factored<'_, R> {
    pub fn step(&self, residuals: &[R]) -> Vec<R> {
        let Some(first) = residuals.first() else { return Vec::new() };
        let mut right = vec![first.constant(0.0); self.linear.columns];
        right.extend(residuals.iter().zip(&self.linear.weights).map(|(residual, weight)| residual.clone() * -weight));
        let mut step = self.factors.solve(right, |_| 0.0).0;
        step.truncate(self.linear.columns);
        step
    }
}
