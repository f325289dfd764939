//! Turns the expressions of one system into nodes of a graph.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::derivatives::Derivatives;
use super::equations::Dynamics;
use super::functions::OpenFunctions;
use super::variables::Variables;
use crate::expr::{Expr, Frame, Function, Kind, Name};
use crate::model::{Assignment, Given, System, Target};
use crate::numeric::graph::{Graph, Id, Images, Node, Tape, Variable};
use crate::numeric::states::Branch;

/// An expression may name a quantity or an acceleration, and those are made of expressions again. That is the one
/// recursion in the numerical route: `lower` calls `quantity` and `accelerations`, which call `lower`.
pub struct Compiler<'a> {
    pub system: &'a System,
    /// The `where` of what is being checked.
    pub given: Given,
    pub graph: Graph,
    pub variables: Variables<'a>,
    pub(in crate::numeric) dynamics: Dynamics,
    /// `None` until it is looked for.
    pub(in crate::numeric) branch: Option<Option<Arc<Branch>>>,
    derivatives: Derivatives,
    functions: OpenFunctions,
    symbols: FxHashMap<Name, Id>,
    lowered: FxHashMap<Expr, Id>,
}

impl<'a> Compiler<'a> {
    /// A function that `given` leaves open gets a stand-in.
    pub fn new(system: &'a System, given: &Given) -> Self {
        let (mut graph, variables) = (Graph::default(), Variables::new(system, given));
        let mut symbols = FxHashMap::default();
        for (index, parameter) in system.parameters.iter().enumerate() {
            symbols.insert(parameter.name.clone(), graph.variable(Variable::Constant(index)));
        }
        let derivatives = Derivatives::new(&mut graph, variables.coordinates.len());
        for (index, &name) in variables.coordinates.iter().enumerate() {
            symbols.insert(name.clone(), graph.leaves(index).0);
        }
        let mut compiler = Self {
            system,
            given: given.clone(),
            graph,
            variables,
            dynamics: Dynamics::default(),
            branch: None,
            derivatives,
            functions: OpenFunctions::new(system.functions.len()),
            symbols,
            lowered: FxHashMap::default(),
        };
        (0..system.functions.len()).for_each(|function| compiler.define_function(function, given, 0));
        for placement in system.chart.iter().flat_map(|chart| &chart.placements) {
            let Some(coordinate) = compiler.coordinate(&placement.coordinate) else { continue };
            let position = compiler.lower(&placement.value);
            compiler.derivatives.add_placement(&mut compiler.graph, coordinate, position);
        }
        for speed in &system.dependent_speeds {
            let own = compiler
                .coordinate(&speed.coordinate)
                .map(|index| (Variable::Speed(index), compiler.lower(&speed.value)));
            compiler.derivatives.dependent_speeds.extend(own);
        }
        compiler
    }

    /// The position and the speed of a coordinate.
    pub fn leaves(&mut self, coordinate: usize) -> (Id, Id) {
        self.graph.leaves(coordinate)
    }

    pub fn coordinate(&self, name: &Name) -> Option<usize> {
        self.variables.coordinate(name)
    }

    /// The positions and speeds that the chart gives, each with its value.
    pub fn placements(&self) -> Vec<(Variable, Id)> {
        self.derivatives.placements().to_vec()
    }

    /// Puts these values for some leaves, and what follows from them for the variables that the chart gives.
    pub fn images(&mut self, values: impl IntoIterator<Item = (Id, Id)>) -> Images {
        let mut images = Images::of(&self.graph, values);
        for (variable, placed) in self.placements() {
            let (leaf, value) = (self.graph.variable(variable), self.graph.substitute(placed, &mut images));
            images.set(&self.graph, leaf, value);
        }
        images
    }

    /// The positions and the speeds that results are written in.
    pub fn state_leaves(&mut self) -> (Vec<Id>, Vec<Id>) {
        self.variables.state.clone().into_iter().map(|coordinate| self.leaves(coordinate)).unzip()
    }

    /// Takes this node for the expression from now on.
    pub fn remember(&mut self, expr: Expr, node: Id) {
        self.lowered.insert(expr, node);
    }

    /// Runs `read` with nothing remembered, and forgets what it lowers.
    pub(super) fn apart<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let remembered = std::mem::take(&mut self.lowered);
        let result = read(self);
        self.lowered = remembered;
        result
    }

    /// A tape with one output for each of these scalars.
    pub fn tape<'e>(&mut self, scalars: impl IntoIterator<Item = &'e Expr>) -> Tape {
        let outputs = self.lower_all(scalars);
        Tape::new(&self.graph, &outputs)
    }

    /// The two sides of each entry but those for functions, modes and guesses.
    pub fn equations(&mut self, given: &Given) -> Vec<(Id, Id)> {
        let entries = given
            .0
            .iter()
            .filter(|entry| !matches!(entry.target, Target::Function { .. }) && entry.target.is_equation());
        let sides = |entry: &Assignment| {
            let driven = match &entry.target {
                Target::Acceleration(speed) if self.system.phase().is_driven() => self.system.speeds.index(speed),
                _ => None,
            };
            let driven = driven.map(|index| self.graph.variable(self.variables.acceleration(index)));
            (driven.unwrap_or_else(|| self.lower(&entry.target.expr())), self.lower(&entry.value))
        };
        entries.map(sides).collect()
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
            Kind::Measurement(own) => self.lower(&own.si),
            Kind::Quantity(quantity, component) => self.quantity(quantity, *component),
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
            (Kind::Unspecified { name, orders, .. }, _) => self.apply(name, orders, inputs),
            (Kind::Rate(_), &[value]) => self.rate(value),
            (Kind::Initial(_), &[value]) => self.at_start(value),
            (Kind::Partial { frame, .. }, &[value, by]) => self.partial(value, by, *frame),
            _ => Id::UNDEFINED,
        }
    }

    /// A given function may be written with others, which are then defined first.
    fn define_function(&mut self, function: usize, given: &Given, depth: usize) {
        let all = &self.system.functions;
        if self.functions.is_defined(function) || depth > all.len() {
            return;
        }
        let definition = given.0.iter().find_map(|entry| match &entry.target {
            Target::Function { name, arguments } if *name == all[function].name => Some((arguments, &entry.value)),
            _ => None,
        });
        let value = match definition {
            Some((arguments, value)) => {
                for (other, open) in all.iter().enumerate() {
                    if value.contains(|kind| matches!(kind, Kind::Unspecified { name, .. } if *name == open.name)) {
                        self.define_function(other, given, depth + 1);
                    }
                }
                let name = |place: usize| Name::subscripted("the argument", format!("{function},{place}"));
                for place in 0..arguments.len() {
                    self.symbols.insert(name(place), OpenFunctions::argument(&mut self.graph, function, place));
                }
                self.lower(&value.replace(|node| {
                    arguments.iter().position(|own| own == node).map(|place| Expr::symbol(&name(place)))
                }))
            }
            None => OpenFunctions::stand_in(&mut self.graph, &self.variables, function, all[function].arguments.len()),
        };
        self.functions.define(function, value);
    }

    fn apply(&mut self, name: &Name, orders: &[u32], arguments: &[Id]) -> Id {
        let function = self.system.functions.iter().position(|open| open.name == *name);
        function.map_or(Id::UNDEFINED, |function| self.functions.apply(&mut self.graph, function, orders, arguments))
    }

    /// The derivative by time with every speed held fixed.
    pub fn coasting_rate(&mut self, value: Id) -> Id {
        self.derivatives.coasting_rate(&mut self.graph, value)
    }

    /// The derivative by time along the motion.
    pub fn rate(&mut self, value: Id) -> Id {
        if let Some(rate) = self.derivatives.rate(&mut self.graph, value) {
            return rate;
        }
        let Some(accelerations) = self.accelerations() else { return Id::UNDEFINED };
        self.derivatives.know_accelerations(&mut self.graph, &accelerations);
        self.rate(value)
    }

    pub fn partial(&mut self, value: Id, by: Id, frame: Frame) -> Id {
        if frame == Frame::Independent
            && self.derivatives.dependent_speeds.is_empty()
            && !self.system.speeds.has_names()
        {
            self.derivatives.dependent_speeds = self.following_speeds();
        }
        self.derivatives.partial(&mut self.graph, value, by, frame)
    }

    /// The value at t = 0.
    pub fn at_start(&mut self, value: Id) -> Id {
        self.derivatives.at_start(&mut self.graph, value)
    }
}
