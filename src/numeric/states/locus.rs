//! The real states that meet the constraints and some further equations.

use rug::Float;
use rustc_hash::FxHashMap;

use super::conditions::{Conditions, Instants};
use super::guesses::Guesses;
use super::newton::{Equations, Movable};
use super::ranges::{Distribution, Ranges};
use crate::expr::Function::{Abs, Cos, Cot, Csc, Sec, Sin, Sqrt, Tan};
use crate::numeric::arithmetic::{Precision, Real, Seed};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, Node, State, Tape, Uses, Variable};

/// A state of the locus in `f64`, from which it can be found to any precision.
#[derive(Clone, Debug)]
pub struct Point {
    pub state: State<f64>,
    approach: Approach,
    /// Whether Newton's method crept towards it, as it does towards a multiple root.
    pub(in crate::numeric) singular: bool,
}

/// How a state is moved onto the equations.
#[derive(Clone, Copy, Debug)]
struct Approach {
    movable: Movable,
    /// An equation on the positions that follows from the others here, and is left out.
    surplus: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Locus {
    instants: Instants,
    blank: State<f64>,
    /// The variables that are drawn, and moved to meet the equations.
    pub(in crate::numeric) free: Vec<(Variable, Distribution)>,
    /// The variables that follow from those, one for each output of `definitions`.
    pub(super) defined: Vec<Variable>,
    definitions: Tape,
    /// The same as nodes, with the initial values if they are the present ones; and the equations that remain.
    pub(super) defined_leaves: Vec<(Id, Id)>,
    pub(super) residuals: Vec<Id>,
    /// The equations without speeds, all the others, and both.
    pub(super) on_positions: Equations,
    pub(super) on_speeds: Equations,
    on_both: Equations,
    pub(in crate::numeric) ranges: Ranges,
    /// Constraints must hold for any parameters, but a `where` may tie them.
    widest: Movable,
    /// Whether a position stands in a sine or the like, where a huge value would be all rounding.
    pub(super) periodic: bool,
    /// What stands between bars or under a root in the equations. Where one is zero the locus has a corner.
    corners: Tape,
    pub(super) guesses: Guesses,
}

/// Newton's method is drawn to corners, which are no general states. Only a `where` that names one leaves no other.
const CORNERLESS_ATTEMPTS: usize = 11;
const CREEPING_STEPS: usize = 16;
/// So many of the last equations are tried as the surplus one.
const SURPLUS_TRIALS: usize = 6;
/// Newton's method in `f64` takes coordinates to be of size 1, and leaves smaller ones than this with few digits.
const MINUTE: f64 = 1e-2;

impl Locus {
    pub fn new(compiler: &mut Compiler, equations: &[(Id, Id)], instants: Instants) -> Self {
        let all: Vec<usize> = (0..compiler.system.constraints.len()).collect();
        let mut guesses = Guesses::new(compiler, &compiler.given.clone(), instants);
        guesses.branch = compiler.branch();
        Self { guesses, ..Self::of_constraints(compiler, &all, equations, instants) }
    }

    pub fn of_constraints(
        compiler: &mut Compiler,
        constraints: &[usize],
        equations: &[(Id, Id)],
        instants: Instants,
    ) -> Self {
        let mut conditions = Conditions::of_model(compiler, constraints, equations, instants);
        match instants {
            Instants::Any => {
                let is_of_start = |id| compiler.graph.uses(id, Uses::START);
                conditions.inequalities.retain(|own| !is_of_start(own.lesser) && !is_of_start(own.greater));
                conditions.impose(&mut compiler.graph, equations);
            }
            Instants::Start => conditions.impose_at_start(compiler, equations),
            Instants::Both => {
                conditions.repeat_at_start(compiler);
                conditions.impose(&mut compiler.graph, equations);
            }
        }
        let values = conditions.resolve(&mut compiler.graph);
        let (defined, values): (Vec<Variable>, Vec<Id>) = values.into_iter().unzip();

        let blank = compiler.variables.blank_state();
        let coordinates = 0..compiler.variables.coordinates.len();
        let mut variables: Vec<Variable> = (0..blank.constants.len()).map(Variable::Constant).collect();
        variables.push(Variable::Time);
        variables.extend(coordinates.clone().flat_map(|i| [Variable::Position(i), Variable::Speed(i)]));
        if instants == Instants::Both {
            variables.extend(coordinates.clone().flat_map(|i| [Variable::StartPosition(i), Variable::StartSpeed(i)]));
        }
        variables.retain(|variable| !conditions.definitions.contains_key(variable));
        let free = variables.into_iter().map(|variable| (variable, Distribution::of(compiler, variable))).collect();

        let graph = &mut compiler.graph;
        let has_speeds = |id: &Id| graph.variables_in([*id]).into_iter().any(Variable::is_speed);
        let (moving, still): (Vec<Id>, Vec<Id>) = conditions.residuals.iter().copied().partition(has_speeds);
        let [on_positions, on_speeds, on_both] =
            [&still, &moving, &conditions.residuals].map(|residuals| Equations::new(graph, residuals));
        let definitions = Tape::new(graph, &values);
        let known: FxHashMap<Variable, Id> = defined.iter().copied().zip(values.iter().copied()).collect();
        let mut defined_leaves: Vec<_> = defined.iter().map(|it| (graph.variable(*it), known[it])).collect();
        for index in coordinates.clone().filter(|_| instants == Instants::Start) {
            let position = (Variable::StartPosition(index), Variable::Position(index));
            for (start, now) in [position, (Variable::StartSpeed(index), Variable::Speed(index))] {
                let value = known.get(&now).copied().unwrap_or_else(|| graph.variable(now));
                defined_leaves.push((graph.variable(start), value));
            }
        }
        let placed = graph.below(conditions.residuals.iter().chain(&values).copied(), Uses::POSITION | Uses::START);
        let periodic =
            placed.into_iter().any(|id| matches!(graph.node(id), Node::Call(Sin | Cos | Tan | Cot | Sec | Csc, _)));
        let barred = graph.below(conditions.residuals.iter().copied(), Uses::POSITION).into_iter();
        let barred = barred
            .filter_map(|id| if let Node::Call(Abs | Sqrt, inner) = graph.node(id) { Some(*inner) } else { None });
        let corners = Tape::new(graph, &barred.collect::<Vec<_>>());
        let ranges = Ranges::new(compiler, &conditions.inequalities);
        let widest = if equations.is_empty() { Movable::Coordinates } else { Movable::Everything };
        Self {
            instants,
            blank,
            free,
            defined,
            definitions,
            defined_leaves,
            residuals: conditions.residuals,
            on_positions,
            on_speeds,
            on_both,
            ranges,
            widest,
            periodic,
            corners,
            guesses: Guesses::default(),
        }
    }

    /// Whether the equations leave nothing to choose.
    pub fn is_single(&self) -> bool {
        self.free.is_empty()
    }

    /// Whether there are equations that a motion can drift from.
    pub fn has_residuals(&self) -> bool {
        !self.residuals.is_empty()
    }

    /// The variables that no equation gives outright.
    pub fn free_variables(&self) -> impl Iterator<Item = Variable> {
        self.free.iter().map(|free| free.0)
    }

    pub fn cost(&self) -> usize {
        self.on_both.cost() + self.definitions.cost()
    }

    /// The state of this number, within `octaves` doublings of the usual sizes if it can be.
    /// Each variable starts from opposite signs in states 2k and 2k + 1.
    pub fn sample(&self, index: usize, octaves: usize) -> Option<Point> {
        let attempts = if self.is_single() { 1 } else { (400_000 / (self.cost() + 1)).clamp(12, 240) };
        let mut found = (0..attempts).filter_map(|attempt| self.attempt(index, attempt, octaves).ok());
        let first = found.next()?;
        let may_be_avoidable = first.singular && self.on_positions.count() > 2;
        let regular = may_be_avoidable.then(|| found.take(4 * SURPLUS_TRIALS).find(|point| !point.singular));
        regular.flatten().or(Some(first))
    }

    /// Whether the state keeps to the assumed ranges.
    pub fn admits(&self, state: &State<f64>) -> bool {
        self.ranges.admit(state)
    }

    fn has_corner_at(&self, state: &State<f64>) -> bool {
        let values = self.corners.run(state);
        values.outputs().zip(values.sizes()).any(|(inner, size)| inner.abs() < 1e-12 * size.clamp(1e-6, 1.0))
    }

    /// The index of an assumption that stands in the way of finding a state.
    pub fn broken_assumption(&self) -> Option<usize> {
        self.ranges.broken_assumptions(&*self.attempt(0, 0, 0).err()?).first().copied()
    }

    /// Gives the state at which it stopped, if it fails.
    pub(in crate::numeric) fn attempt(
        &self,
        index: usize,
        attempt: usize,
        octaves: usize,
    ) -> Result<Point, Box<State<f64>>> {
        let seed = Seed::default().at(index).at(attempt);
        let signs = Seed::default().at(index / 2).at(attempt).at(usize::MAX - 1);
        let octaves = octaves + if attempt.is_multiple_of(2) { 0 } else { (attempt / 8).min(8) };
        // Newton's method finds a locus of astronomical size from outside, but not from within.
        let reach =
            if attempt % 8 == 7 && attempt > 16 && !self.periodic { 2f64.powi(attempt as i32 / 3) } else { 1.0 };
        let mut state = self.blank.clone();
        state.freedom = Some(seed);
        for &(variable, spread) in &self.free {
            let sign = signs.at(variable.label()).sign() * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let size = if variable.is_position() { reach } else { 1.0 };
            state[variable] = size * spread.draw(seed.at(variable.label()), sign, octaves);
        }
        let movable = if attempt >= 6 && !attempt.is_multiple_of(3) { self.widest } else { Movable::Coordinates };
        let first = (attempt >= CORNERLESS_ATTEMPTS && self.guesses.is_empty()).then(|| state.clone());
        for round in 0..4 {
            if !self.ranges.repair(&mut state, seed.at(usize::MAX - 2).at(round)) {
                return first.and_then(|own| self.on_edge(own)).ok_or_else(|| Box::new(state));
            }
            if !self.guesses.is_empty() {
                let Some(near) = self.approached(state.clone(), attempt, seed.at(usize::MAX - 3).at(round)) else {
                    break;
                };
                state = near;
            }
            let (drawn, approach) = (state.clone(), Approach { movable, surplus: None });
            let Some(singular) = self.project(&mut state, approach) else { break };
            if let Some(regular) =
                (singular && self.guesses.is_empty()).then(|| self.without_surplus(&drawn, movable)).flatten()
            {
                return Ok(regular);
            }
            if attempt < CORNERLESS_ATTEMPTS && !self.is_single() && self.has_corner_at(&state) {
                break;
            }
            if self.ranges.admit(&state) {
                return self.completed(state, approach, singular);
            }
        }
        Err(Box::new(state))
    }

    /// A range may be met only at its edge, where the equations lead and no draw falls: a string may be just taut.
    fn on_edge(&self, mut state: State<f64>) -> Option<Point> {
        let approach = Approach { movable: Movable::Coordinates, surplus: None };
        let singular = self.project(&mut state, approach)?;
        self.ranges.admit(&state).then(|| self.completed(state, approach, singular).ok())?
    }

    /// An equation that only touches the others draws Newton's method to the points where their branches cross.
    fn without_surplus(&self, drawn: &State<f64>, movable: Movable) -> Option<Point> {
        (0..self.on_positions.count()).rev().take(SURPLUS_TRIALS).find_map(|row| {
            let (mut state, approach) = (drawn.clone(), Approach { movable, surplus: Some(row) });
            let is_regular = !self.project(&mut state, approach)? && self.on_positions.unmet(&state).is_empty();
            (is_regular && self.ranges.admit(&state)).then(|| self.completed(state, approach, false).ok())?
        })
    }

    /// The state of the locus near this one, whose free variables alone count.
    pub fn near(&self, point: &Point, state: State<f64>) -> Option<Point> {
        let mut state = self.continued(&point.state, state)?;
        let singular = self.project(&mut state, point.approach)?;
        self.ranges.admit(&state).then(|| self.completed(state, point.approach, singular).ok())?
    }

    fn completed(&self, mut state: State<f64>, approach: Approach, singular: bool) -> Result<Point, Box<State<f64>>> {
        let is_minute =
            |values: &[f64]| values.iter().any(|it| *it != 0.0) && values.iter().all(|it| it.abs() < MINUTE);
        if self.has_residuals() && (is_minute(&state.positions) || is_minute(&state.speeds)) {
            let mut fine: State<Float> = state.widened(Precision(191));
            state = self.polish(&mut fine, approach).map_or(state, |()| fine.rounded());
        }
        match self.define(&mut state) {
            Some(()) => Ok(Point { state, approach, singular }),
            None => Err(Box::new(state)),
        }
    }

    /// Positions first, so that the speeds then meet linear equations.
    fn project(&self, state: &mut State<f64>, Approach { movable, surplus }: Approach) -> Option<bool> {
        let before = state.constants.clone();
        let steps = self.on_positions.without(surplus).descend(state, movable)?;
        if self.on_speeds.descend(state, Movable::Speeds).is_none() {
            self.on_both.descend(state, movable)?;
        }
        let collapsed = before.iter().zip(&state.constants).any(|(old, new)| new.abs() < 1e-6 * old.abs());
        (!collapsed && state.time >= 0.0).then_some(steps > CREEPING_STEPS)
    }

    pub(super) fn define<R: Real>(&self, state: &mut State<R>) -> Option<()> {
        let values = self.definitions.run(state);
        self.defined.iter().zip(values.outputs()).for_each(|(variable, value)| state[*variable] = value.clone());
        if self.instants == Instants::Start {
            state.start_here();
        }
        values.outputs().all(R::has_value).then_some(())
    }

    pub fn refined<R: Real>(&self, point: &Point, precision: Precision) -> Option<State<R>> {
        let mut state = point.state.widened(precision);
        self.polish(&mut state, point.approach)?;
        Some(state)
    }

    /// Like `refined`, for a state that has been moved a little from that point.
    pub fn refined_near<R: Real>(&self, point: &Point, state: &mut State<R>) -> Option<()> {
        self.polish(state, point.approach)
    }

    /// Brings a state that has drifted back onto the locus, moving coordinates and speeds alone.
    pub fn settle<R: Real>(&self, state: &mut State<R>) -> Option<()> {
        self.polish(state, Approach { movable: Movable::Coordinates, surplus: None })
    }

    fn polish<R: Real>(&self, state: &mut State<R>, Approach { movable, surplus }: Approach) -> Option<()> {
        self.on_positions.without(surplus).polish(state, movable)?;
        if self.on_speeds.polish(state, Movable::Speeds).is_none() {
            self.on_both.polish(state, movable)?;
        }
        self.define(state)
    }
}
