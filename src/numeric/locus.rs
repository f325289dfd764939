//! The real states that meet the constraints and some further equations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calculus::Images;
use super::graph::{Graph, Id, Node, Uses};
use super::mechanism::Mechanism;
use super::newton::{Equations, Leeway};
use super::ranges::{Inequality, Ranges, Spread};
use super::real::{Precision, Real};
use super::seed::Seed;
use super::state::{State, Variable};
use super::tape::Tape;
use crate::expr::Function::{Cos, Cot, Csc, Sec, Sin, Tan};
use crate::model::ConstraintKind;

/// Which instants the equations speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instants {
    /// Any one instant, with no initial values.
    Any,
    /// t = 0, where values and initial values are the same.
    Start,
    /// The start and any other instant, with no motion between them.
    Both,
}

/// A state of the locus in `f64`, from which it can be found to any precision.
#[derive(Clone, Debug)]
pub struct Point {
    pub state: State<f64>,
    leeway: Leeway,
    /// Whether Newton's method crept towards it, as it does towards a multiple root.
    pub(super) singular: bool,
}

#[derive(Clone, Debug)]
pub struct Locus {
    instants: Instants,
    blank: State<f64>,
    /// The variables that are drawn, and moved to meet the equations.
    pub(super) free: Vec<(Variable, Spread)>,
    /// The variables that follow from those, one for each output of `definitions`.
    defined: Vec<Variable>,
    definitions: Tape,
    /// The equations without speeds, then all the others, then both.
    pub(super) stages: [Equations; 3],
    pub(super) ranges: Ranges,
    /// Constraints must hold for any parameters, but a `where` may tie them.
    widest: Leeway,
    /// Whether a position stands in a sine or the like, where a huge value would be all rounding.
    periodic: bool,
}

const CREEPING_STEPS: usize = 16;

impl Locus {
    pub fn new(mechanism: &mut Mechanism, equations: &[(Id, Id)], instants: Instants) -> Self {
        let all: Vec<usize> = (0..mechanism.system.constraints.len()).collect();
        Self::of_constraints(mechanism, &all, equations, instants)
    }

    pub fn of_constraints(
        mechanism: &mut Mechanism,
        constraints: &[usize],
        equations: &[(Id, Id)],
        instants: Instants,
    ) -> Self {
        let mut conditions = Conditions::of_model(mechanism, constraints, equations);
        match instants {
            Instants::Any => conditions.impose(&mut mechanism.graph, equations),
            Instants::Start => conditions.impose_at_start(mechanism, equations),
            Instants::Both => {
                conditions.repeat_at_start(mechanism);
                conditions.impose(&mut mechanism.graph, equations);
            }
        }
        let values = conditions.resolve(&mut mechanism.graph);
        let (defined, values): (Vec<Variable>, Vec<Id>) = values.into_iter().unzip();

        let blank = mechanism.blank_state();
        let coordinates = || 0..mechanism.coordinates.len();
        let mut variables: Vec<Variable> = (0..blank.constants.len()).map(Variable::Constant).collect();
        variables.push(Variable::Time);
        variables.extend(coordinates().flat_map(|i| [Variable::Position(i), Variable::Speed(i)]));
        if instants == Instants::Both {
            variables.extend(coordinates().flat_map(|i| [Variable::StartPosition(i), Variable::StartSpeed(i)]));
        }
        variables.retain(|variable| !conditions.definitions.contains_key(variable));
        let free = variables.into_iter().map(|variable| (variable, Spread::of(mechanism, variable))).collect();

        let graph = &mut mechanism.graph;
        let has_speeds = |id: &Id| graph.variables_in([*id]).into_iter().any(Variable::is_speed);
        let (moving, still): (Vec<Id>, Vec<Id>) = conditions.residuals.iter().copied().partition(has_speeds);
        let stages = [&still, &moving, &conditions.residuals].map(|residuals| Equations::new(graph, residuals));
        let definitions = Tape::new(graph, &values);
        let placed = graph.below(conditions.residuals.iter().chain(&values).copied(), Uses::POSITION | Uses::START);
        let periodic =
            placed.into_iter().any(|id| matches!(graph.node(id), Node::Call(Sin | Cos | Tan | Cot | Sec | Csc, _)));
        let ranges = Ranges::new(mechanism, &conditions.inequalities);
        let widest = if equations.is_empty() { Leeway::Coordinates } else { Leeway::Everything };
        Self { instants, blank, free, defined, definitions, stages, ranges, widest, periodic }
    }

    /// Whether the equations leave nothing to choose.
    pub fn is_single(&self) -> bool {
        self.free.is_empty()
    }

    /// The variables that no equation gives outright.
    pub fn free_variables(&self) -> impl Iterator<Item = Variable> {
        self.free.iter().map(|free| free.0)
    }

    pub fn cost(&self) -> usize {
        self.stages[2].cost() + self.definitions.cost()
    }

    /// The state of this number, within `octaves` doublings of the usual sizes if it can be.
    /// Each variable starts from opposite signs in states 2k and 2k + 1.
    pub fn sample(&self, index: usize, octaves: usize) -> Option<Point> {
        let attempts = if self.is_single() { 1 } else { (400_000 / (self.cost() + 1)).clamp(12, 240) };
        (0..attempts).find_map(|attempt| self.attempt(index, attempt, octaves).ok())
    }

    /// Whether the state keeps to the assumed ranges.
    pub fn admits(&self, state: &State<f64>) -> bool {
        self.ranges.admit(state)
    }

    /// The place of an assumption that stands in the way of finding a state.
    pub fn broken_assumption(&self) -> Option<usize> {
        self.ranges.broken_assumptions(&*self.attempt(0, 0, 0).err()?).first().copied()
    }

    /// Gives the state at which it stopped, if it fails.
    pub(super) fn attempt(&self, index: usize, attempt: usize, octaves: usize) -> Result<Point, Box<State<f64>>> {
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
        let leeway = if attempt >= 6 && !attempt.is_multiple_of(3) { self.widest } else { Leeway::Coordinates };
        for round in 0..4 {
            if !self.ranges.repair(&mut state, seed.at(usize::MAX - 2).at(round)) {
                break;
            }
            let Some(singular) = self.project(&mut state, leeway) else { break };
            if self.ranges.admit(&state) {
                return self.completed(state, leeway, singular);
            }
        }
        Err(Box::new(state))
    }

    /// The state of the locus near this one, whose free variables alone count.
    pub fn near(&self, point: &Point, mut state: State<f64>) -> Option<Point> {
        let singular = self.project(&mut state, point.leeway)?;
        self.ranges.admit(&state).then(|| self.completed(state, point.leeway, singular).ok())?
    }

    fn completed(&self, mut state: State<f64>, leeway: Leeway, singular: bool) -> Result<Point, Box<State<f64>>> {
        match self.define(&mut state) {
            Some(()) => Ok(Point { state, leeway, singular }),
            None => Err(Box::new(state)),
        }
    }

    /// Positions first, so that the speeds then meet linear equations.
    fn project(&self, state: &mut State<f64>, leeway: Leeway) -> Option<bool> {
        let before = state.constants.clone();
        let steps = self.stages[0].descend(state, leeway)?;
        if self.stages[1].descend(state, Leeway::Speeds).is_none() {
            self.stages[2].descend(state, leeway)?;
        }
        let collapsed = before.iter().zip(&state.constants).any(|(old, new)| new.abs() < 1e-6 * old.abs());
        (!collapsed && state.time >= 0.0).then_some(steps > CREEPING_STEPS)
    }

    fn define<R: Real>(&self, state: &mut State<R>) -> Option<()> {
        let values = self.definitions.run(state);
        self.defined.iter().zip(values.outputs()).for_each(|(variable, value)| state[*variable] = value.clone());
        if self.instants == Instants::Start {
            state.start_here();
        }
        values.outputs().all(R::has_value).then_some(())
    }

    pub fn refined<R: Real>(&self, point: &Point, precision: Precision) -> Option<State<R>> {
        let mut state = point.state.widened(precision);
        self.polish(&mut state, point.leeway)?;
        Some(state)
    }

    /// Like `refined`, for a state that has been moved a little from that point.
    pub fn refined_near<R: Real>(&self, point: &Point, state: &mut State<R>) -> Option<()> {
        self.polish(state, point.leeway)
    }

    /// Brings a state that has drifted back onto the locus, moving coordinates and speeds alone.
    pub fn settle<R: Real>(&self, state: &mut State<R>) -> Option<()> {
        self.polish(state, Leeway::Coordinates)
    }

    fn polish<R: Real>(&self, state: &mut State<R>, leeway: Leeway) -> Option<()> {
        self.stages[0].polish(state, leeway)?;
        if self.stages[1].polish(state, Leeway::Speeds).is_none() {
            self.stages[2].polish(state, leeway)?;
        }
        self.define(state)
    }
}

/// The equations, sorted into those that give a variable outright and those to be solved.
struct Conditions {
    definitions: FxHashMap<Variable, Id>,
    order: Vec<Variable>,
    residuals: Vec<Id>,
    inequalities: Vec<Inequality>,
}

impl Conditions {
    /// A chart stands for the position constraints, whether it meets them or not.
    fn of_model(mechanism: &mut Mechanism, constraints: &[usize], equations: &[(Id, Id)]) -> Self {
        let mut residuals = Vec::new();
        for &index in constraints {
            let constraint = &mechanism.system.constraints[index];
            if constraint.kind == ConstraintKind::Velocity {
                residuals.push(mechanism.speed_constraint(index));
            } else if mechanism.system.chart.is_none() {
                residuals.extend([mechanism.lower(&constraint.function), mechanism.speed_constraint(index)]);
            }
        }
        let mut inequalities = mechanism.assumed();
        let mut real_valued = mechanism.real_valued(equations.iter().map(|equation| equation.1).collect());
        inequalities.append(&mut real_valued);
        let definitions = mechanism.placements.iter().copied().collect();
        Self { definitions, order: mechanism.placements.iter().map(|pair| pair.0).collect(), residuals, inequalities }
    }

    fn repeat_at_start(&mut self, mechanism: &mut Mechanism) {
        for (variable, value) in mechanism.placements.clone() {
            let leaf = mechanism.graph.variable(variable);
            let equation = (mechanism.at_start(leaf), mechanism.at_start(value));
            self.impose(&mut mechanism.graph, &[equation]);
        }
        let residuals: Vec<Id> = self.residuals.iter().map(|residual| mechanism.at_start(*residual)).collect();
        self.residuals.extend(residuals);
        for Inequality { lesser, greater, assumption } in self.inequalities.clone() {
            let (lesser, greater) = (mechanism.at_start(lesser), mechanism.at_start(greater));
            self.inequalities.push(Inequality { lesser, greater, assumption });
        }
    }

    fn impose_at_start(&mut self, mechanism: &mut Mechanism, equations: &[(Id, Id)]) {
        let graph = &mut mechanism.graph;
        let mut present = Images::default();
        for index in 0..mechanism.coordinates.len() {
            let position = (Variable::StartPosition(index), Variable::Position(index));
            for (start, now) in [position, (Variable::StartSpeed(index), Variable::Speed(index))] {
                let (start, now) = (graph.variable(start), graph.variable(now));
                present.set(graph, start, now);
            }
        }
        let mut all = vec![(graph.variable(Variable::Time), Id::ZERO)];
        let mut now = |id| graph.substitute(id, &mut present);
        all.extend(equations.iter().map(|&(left, right)| (now(left), now(right))));
        self.inequalities
            .iter_mut()
            .for_each(|each| (each.lesser, each.greater) = (now(each.lesser), now(each.greater)));
        self.impose(graph, &all);
    }

    fn impose(&mut self, graph: &mut Graph, equations: &[(Id, Id)]) {
        for &(left, right) in equations.iter().filter(|(left, right)| left != right) {
            let open = |variable: &Variable| !self.definitions.contains_key(variable);
            match graph.as_variable(left).filter(open).filter(|variable| !self.leads_to(graph, right, *variable)) {
                Some(variable) => {
                    self.definitions.insert(variable, right);
                    self.order.push(variable);
                }
                None => self.residuals.push(graph.sub(left, right)),
            }
        }
    }

    fn leads_to(&self, graph: &Graph, value: Id, wanted: Variable) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
        while let Some(id) = pending.pop() {
            if graph.uses(id, Uses::VARIABLE) && seen.insert(id) {
                match graph.as_variable(id) {
                    Some(variable) if variable == wanted => return true,
                    Some(variable) => pending.extend(self.definitions.get(&variable)),
                    None => pending.extend(graph.node(id).inputs()),
                }
            }
        }
        false
    }

    /// Writes everything in the free variables, and gives the defined ones with their values.
    fn resolve(&mut self, graph: &mut Graph) -> Vec<(Variable, Id)> {
        let mut resolved = FxHashMap::default();
        let mut resolve = |id| resolve(graph, id, &self.definitions, &mut resolved);
        self.residuals.iter_mut().for_each(|residual| *residual = resolve(*residual));
        self.inequalities
            .iter_mut()
            .for_each(|each| (each.lesser, each.greater) = (resolve(each.lesser), resolve(each.greater)));
        self.order.iter().map(|variable| (*variable, resolve(self.definitions[variable]))).collect()
    }
}

fn resolve(graph: &mut Graph, id: Id, definitions: &FxHashMap<Variable, Id>, resolved: &mut FxHashMap<Id, Id>) -> Id {
    if definitions.is_empty() || !graph.uses(id, Uses::VARIABLE) {
        return id;
    }
    if let Some(known) = resolved.get(&id) {
        return *known;
    }
    let value = match graph.as_variable(id) {
        Some(variable) => definitions.get(&variable).map_or(id, |value| resolve(graph, *value, definitions, resolved)),
        None => {
            let node = graph.node(id).clone().map_inputs(|input| resolve(graph, input, definitions, resolved));
            graph.insert(node)
        }
    };
    resolved.insert(id, value);
    value
}
