//! Turns the expressions of one system into nodes of a graph.

use rustc_hash::FxHashMap;

use super::calculus::Images;
use super::dynamics::Dynamics;
use super::graph::{Graph, Id, Node, Uses};
use super::state::{State, Variable};
use super::tape::Tape;
use crate::expr::{Expr, Frame, Function, Kind, Name};
use crate::model::{Given, System, Target};

/// A stand-in has an offset, then an amplitude, a frequency and a phase for each of its waves.
pub(super) const WAVES: usize = 3;
pub(super) const STAND_IN_COEFFICIENTS: usize = 1 + 3 * WAVES;

pub struct Mechanism<'a> {
    pub system: &'a System,
    pub graph: Graph,
    /// The model's coordinates, then the chart's new ones.
    pub coordinates: Vec<&'a Name>,
    /// The places among those of the coordinates that results are written in.
    pub state: Vec<usize>,
    /// The positions and speeds that the chart gives, each with its value.
    pub(super) placements: Vec<(Variable, Id)>,
    pub(super) dynamics: Dynamics,
    pub(super) lowered: FxHashMap<Expr, Id>,
    symbols: FxHashMap<Name, Id>,
    /// Each function and its derivatives so far, at a blank argument.
    functions: Vec<Vec<Id>>,
    /// Which functions have a stand-in.
    pub(super) stood_in: Vec<bool>,
    coasting: Images,
    moving: Option<Images>,
    partials: FxHashMap<(Id, Frame), Images>,
    starting: Option<Images>,
}

impl<'a> Mechanism<'a> {
    /// Of `given` only the functions count here; the others get stand-ins.
    pub fn new(system: &'a System, given: &Given) -> Self {
        let mut mechanism = Self {
            system,
            graph: Graph::default(),
            coordinates: Vec::new(),
            state: Vec::new(),
            placements: Vec::new(),
            dynamics: Dynamics::default(),
            lowered: FxHashMap::default(),
            symbols: FxHashMap::default(),
            functions: vec![Vec::new(); system.functions.len()],
            stood_in: vec![false; system.functions.len()],
            coasting: Images::default(),
            moving: None,
            partials: FxHashMap::default(),
            starting: None,
        };
        mechanism.declare_symbols();
        (0..system.functions.len()).for_each(|function| mechanism.define_function(function, given, 0));
        mechanism.place_coordinates();
        mechanism
    }

    fn declare_symbols(&mut self) {
        for (index, parameter) in self.system.parameters.iter().enumerate() {
            self.symbols.insert(parameter.name.clone(), self.graph.variable(Variable::Constant(index)));
        }
        let time = self.graph.variable(Variable::Time);
        self.coasting.set(&self.graph, time, Id::ONE);
        for coordinate in self.system.coordinates.iter().chain(self.system.state()) {
            if !self.symbols.contains_key(&coordinate.name) {
                let (position, speed) = self.leaves(self.coordinates.len());
                self.symbols.insert(coordinate.name.clone(), position);
                self.coasting.set(&self.graph, position, speed);
                self.coordinates.push(&coordinate.name);
            }
        }
        self.state = self.system.state().iter().filter_map(|coordinate| self.coordinate(&coordinate.name)).collect();
    }

    fn place_coordinates(&mut self) {
        for placement in self.system.chart.iter().flat_map(|chart| &chart.placements) {
            let Some(index) = self.coordinate(&placement.coordinate) else { continue };
            let position = self.lower(&placement.value);
            let speed = self.coasting_rate(position);
            self.placements.extend([(Variable::Position(index), position), (Variable::Speed(index), speed)]);
        }
    }

    /// The position and the speed of a coordinate.
    pub fn leaves(&mut self, coordinate: usize) -> (Id, Id) {
        (self.graph.variable(Variable::Position(coordinate)), self.graph.variable(Variable::Speed(coordinate)))
    }

    pub fn coordinate(&self, name: &Name) -> Option<usize> {
        match self.graph.as_variable(*self.symbols.get(name)?)? {
            Variable::Position(index) => Some(index),
            _ => None,
        }
    }

    /// A state of the right shape, with every value zero.
    pub fn blank_state(&self) -> State<f64> {
        let constants = self.system.parameters.len() + STAND_IN_COEFFICIENTS * self.system.functions.len();
        State::zero(constants, self.coordinates.len())
    }

    /// The parameters, and the functions with stand-ins, that these nodes depend on.
    pub fn constants_in(&self, roots: Vec<Id>) -> Vec<Target> {
        let System { parameters, functions, .. } = self.system;
        let target = |variable| match variable {
            Variable::Constant(index) if index < parameters.len() => {
                Some(Target::Parameter(parameters[index].name.clone()))
            }
            Variable::Constant(index) => {
                let function = &functions[(index - parameters.len()) / STAND_IN_COEFFICIENTS];
                Some(Target::Function { name: function.name.clone(), argument: function.argument.clone() })
            }
            _ => None,
        };
        let mut targets: Vec<Target> = self.graph.variables_in(roots).into_iter().filter_map(target).collect();
        targets.dedup();
        targets
    }

    /// A tape with one output for each of these scalars.
    pub fn tape<'e>(&mut self, scalars: impl IntoIterator<Item = &'e Expr>) -> Tape {
        let outputs = self.lower_all(scalars);
        Tape::new(&self.graph, &outputs)
    }

    /// The two sides of each entry but those for functions.
    pub fn equations(&mut self, given: &Given) -> Vec<(Id, Id)> {
        let entries = given.0.iter().filter(|entry| !matches!(entry.target, Target::Function { .. }));
        entries.map(|entry| (self.lower(&entry.target.expr()), self.lower(&entry.value))).collect()
    }

    pub fn lower_all<'e>(&mut self, scalars: impl IntoIterator<Item = &'e Expr>) -> Vec<Id> {
        scalars.into_iter().map(|scalar| self.lower(scalar)).collect()
    }

    /// The node of a scalar. What is no scalar, and a `solve`, have no value.
    pub fn lower(&mut self, expr: &Expr) -> Id {
        if let Some(known) = self.lowered.get(expr) {
            return *known;
        }
        let id = match expr.kind() {
            Kind::Number(value, _) => self.graph.number(value),
            Kind::Pi => self.graph.insert(Node::Pi),
            Kind::Time => self.graph.variable(Variable::Time),
            Kind::Symbol(name) => self.symbols.get(name).copied().unwrap_or(Id::UNDEFINED),
            Kind::Named(_, value) | Kind::Defined(_, value) => self.lower(value),
            Kind::Quantity(quantity) => self.quantity(quantity),
            Kind::Vector(_) | Kind::Written(_) => Id::UNDEFINED,
            kind => {
                let inputs = self.lower_all(expr.children());
                self.combine(kind, &inputs)
            }
        };
        self.lowered.insert(expr.clone(), id);
        id
    }

    fn combine(&mut self, kind: &Kind, inputs: &[Id]) -> Id {
        match (kind, inputs) {
            (Kind::Sum(_), _) => self.graph.sum(inputs.iter().copied()),
            // A written zero must not hide a factor that has no value.
            (Kind::Product(_), _) => inputs.iter().fold(Id::ONE, |product, &factor| match (product, factor) {
                (Id::ZERO, other) | (other, Id::ZERO) => self.graph.insert(Node::Mul(Id::ZERO, other)),
                _ => self.graph.mul(product, factor),
            }),
            (Kind::Quotient(..), &[a, b]) => self.graph.div(a, b),
            (Kind::Power(..), &[base, exponent]) => self.graph.pow(base, exponent),
            (Kind::Call(Function::Atan2, _), &[y, x]) => self.graph.insert(Node::Atan2(y, x)),
            (Kind::Call(function, _), &[argument]) => self.graph.call(*function, argument),
            (Kind::Unspecified { name, order, .. }, &[argument]) => self.apply(name, *order as usize, argument),
            (Kind::Rate(_), &[value]) => self.rate(value),
            (Kind::Initial(_), &[value]) => self.at_start(value),
            (Kind::Partial { frame, .. }, &[value, by]) => self.partial(value, by, *frame),
            _ => Id::UNDEFINED,
        }
    }

    fn argument_of(&mut self, function: usize) -> Id {
        self.graph.insert(Node::Blank(self.system.constraints.len() + function))
    }

    /// A given function may be written with others, which are then defined first.
    fn define_function(&mut self, function: usize, given: &Given, depth: usize) {
        let all = &self.system.functions;
        if !self.functions[function].is_empty() || depth > all.len() {
            return;
        }
        let blank = self.argument_of(function);
        let definition = given.0.iter().find_map(|entry| match &entry.target {
            Target::Function { name, argument } if *name == all[function].name => Some((argument, &entry.value)),
            _ => None,
        });
        let value = match definition {
            Some((argument, value)) => {
                for (other, open) in all.iter().enumerate() {
                    if value.contains(|kind| matches!(kind, Kind::Unspecified { name, .. } if *name == open.name)) {
                        self.define_function(other, given, depth + 1);
                    }
                }
                let name = Name::subscripted("the argument", function);
                self.symbols.insert(name.clone(), blank);
                self.lower(&value.replace(|node| (node == argument).then(|| Expr::symbol(&name))))
            }
            None => self.stand_in(function, blank),
        };
        self.functions[function] = vec![value];
    }

    fn stand_in(&mut self, function: usize, argument: Id) -> Id {
        let first = self.system.parameters.len() + STAND_IN_COEFFICIENTS * function;
        self.stood_in[function] = true;
        let graph = &mut self.graph;
        let offset = graph.variable(Variable::Constant(first));
        (0..WAVES).fold(offset, |sum, wave| {
            let [amplitude, frequency, phase] =
                [1, 2, 3].map(|k| graph.variable(Variable::Constant(first + 3 * wave + k)));
            let angle = graph.dot([(frequency, argument), (phase, Id::ONE)]);
            let sine = graph.call(Function::Sin, angle);
            graph.dot([(sum, Id::ONE), (amplitude, sine)])
        })
    }

    fn apply(&mut self, name: &Name, order: usize, argument: Id) -> Id {
        let Some(function) = self.system.functions.iter().position(|open| open.name == *name) else {
            return Id::UNDEFINED;
        };
        let blank = self.argument_of(function);
        while self.functions[function].len() <= order {
            let Some(&last) = self.functions[function].last() else { return Id::UNDEFINED };
            let next = self.graph.derivative(last, &mut Images::of(&self.graph, [(blank, Id::ONE)]));
            self.functions[function].push(next);
        }
        self.graph.substitute(self.functions[function][order], &mut Images::of(&self.graph, [(blank, argument)]))
    }

    /// The derivative by time with every speed held fixed.
    pub fn coasting_rate(&mut self, value: Id) -> Id {
        self.graph.derivative(value, &mut self.coasting)
    }

    /// The derivative by time along the motion.
    pub fn rate(&mut self, value: Id) -> Id {
        if !self.graph.uses(value, Uses::SPEED | Uses::MATRIX) {
            return self.coasting_rate(value);
        }
        let mut moving = match self.moving.take() {
            Some(moving) => moving,
            None => {
                let Some(accelerations) = self.accelerations() else { return Id::UNDEFINED };
                let mut rates = vec![(self.graph.variable(Variable::Time), Id::ONE)];
                for (coordinate, acceleration) in accelerations.into_iter().enumerate() {
                    let (position, speed) = self.leaves(coordinate);
                    rates.extend([(position, speed), (speed, acceleration)]);
                }
                Images::of(&self.graph, rates)
            }
        };
        let rate = self.graph.derivative(value, &mut moving);
        self.moving = Some(moving);
        rate
    }

    pub fn partial(&mut self, value: Id, by: Id, frame: Frame) -> Id {
        if self.graph.as_variable(by).is_none() {
            return Id::UNDEFINED;
        }
        let graph = &mut self.graph;
        let images = self.partials.entry((by, frame)).or_insert_with(|| {
            let mut images = Images::of(graph, [(by, Id::ONE)]);
            for &(variable, placed) in self.placements.iter().filter(|_| frame == Frame::Chart) {
                let (leaf, slope) = (graph.variable(variable), graph.derivative(placed, &mut images));
                if leaf != by {
                    images.set(graph, leaf, slope);
                }
            }
            images
        });
        graph.derivative(value, images)
    }

    /// The value at t = 0.
    pub fn at_start(&mut self, value: Id) -> Id {
        let graph = &mut self.graph;
        let images = self.starting.get_or_insert_with(|| {
            let mut pairs = vec![(graph.variable(Variable::Time), Id::ZERO)];
            for index in 0..self.coordinates.len() {
                pairs.push((graph.variable(Variable::Position(index)), graph.variable(Variable::StartPosition(index))));
                pairs.push((graph.variable(Variable::Speed(index)), graph.variable(Variable::StartSpeed(index))));
            }
            Images::of(graph, pairs)
        });
        graph.substitute(value, images)
    }
}
