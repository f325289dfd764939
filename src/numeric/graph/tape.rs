//! The part of a graph that some outputs need, ready to run at many states.

use std::sync::Arc;

use super::nodes::{Graph, Id, IfSingular, Node};
use super::state::{Amplitudes, State};
use crate::expr::Function;
use crate::numeric::arithmetic::{Factors, Operation, Precision, Real, squared_frequencies};

#[derive(Clone, Debug, Default)]
pub struct Tape {
    pub(in crate::numeric) nodes: Vec<Node>,
    /// Each node's id in the graph that it came from.
    pub(in crate::numeric) origins: Vec<Id>,
    pub(in crate::numeric) outputs: Vec<Id>,
}

#[derive(Clone, Debug)]
pub(in crate::numeric) enum Value<R> {
    Scalar(R),
    Vector(Vec<R>),
    Matrix(Box<Factors<R>>),
}

/// The outcome of one run. What has no value is NaN.
pub struct Values<'a, R> {
    tape: &'a Tape,
    pub(in crate::numeric) all: Vec<Value<R>>,
    undefined: R,
    amplitudes: Option<Arc<Amplitudes>>,
    /// That of an integration, if this is a part of one.
    accuracy: Option<Precision>,
    /// The nodes that were given a value, which counts as exact.
    held: Vec<(Id, f64)>,
}

/// In an integration a larger exponential counts as this one, so that its inverse is zero and has a series.
const GREATEST_EXPONENT: f64 = 1e7;

/// What the doublings of a flow cost, in steps.
const ITERATION_COST: usize = 1000;

/// Why an output has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lack {
    ZeroDivisor,
    /// A root, logarithm or inverse sine outside its domain, or a frequency that is not real.
    NotReal,
    /// The equations of motion contradict each other.
    NoSolution,
    /// The numerical route has no way to evaluate it.
    NoMethod,
}

impl Tape {
    pub fn new(graph: &Graph, outputs: &[Id]) -> Self {
        let count = outputs.iter().max().map_or(0, |last| last.index() + 1);
        let mut needed = vec![false; count];
        outputs.iter().for_each(|output| needed[output.index()] = true);
        for id in (0..count as u32).rev().map(Id) {
            if needed[id.index()] {
                graph.node(id).inputs().for_each(|input| needed[input.index()] = true);
            }
        }
        let origins: Vec<Id> = (0..count as u32).map(Id).filter(|id| needed[id.index()]).collect();
        let mut renumbered = vec![Id::ZERO; count];
        origins.iter().zip(0..).for_each(|(id, new)| renumbered[id.index()] = Id(new));
        let nodes = origins.iter().map(|id| graph.node(*id).clone().map_inputs(|input| renumbered[input.index()]));
        Self { nodes: nodes.collect(), outputs: outputs.iter().map(|id| renumbered[id.index()]).collect(), origins }
    }

    /// The number of steps, as a measure of what a run costs.
    pub fn cost(&self) -> usize {
        let iterates = |own: &&Node| matches!(own, Node::Dense(Operation::Growth | Operation::Bounded, _));
        self.nodes.len() + ITERATION_COST * self.nodes.iter().filter(iterates).count()
    }

    /// Whether it has a function that can be all but constant everywhere except in a narrow range.
    pub fn has_peak(&self) -> bool {
        use Function::{Abs, Atan, Cosh, Exp, Sign, Sinh, Tanh};
        // The size of a miss is no part of the value.
        let is_inner = |place: usize| !self.outputs.contains(&Id(place as u32));
        self.nodes.iter().enumerate().any(|(place, own)| match own {
            Node::Call(Abs, _) => is_inner(place),
            own => matches!(own, Node::Pow(..) | Node::Call(Atan | Cosh | Exp | Sign | Sinh | Tanh, _)),
        })
    }

    pub fn run<R: Real>(&self, state: &State<R>) -> Values<'_, R> {
        self.run_with(state, None, Vec::new())
    }

    /// At a state of a motion, which is on its constraints only to this accuracy.
    pub fn run_along<R: Real>(&self, state: &State<R>, accuracy: Precision) -> Values<'_, R> {
        self.run_with(state, Some(accuracy), Vec::new())
    }

    /// With these values for some nodes, whatever their inputs.
    pub(super) fn run_holding(&self, state: &State<f64>, held: Vec<(Id, f64)>) -> Values<'_, f64> {
        self.run_with(state, None, held)
    }

    fn run_with<R: Real>(&self, state: &State<R>, accuracy: Option<Precision>, held: Vec<(Id, f64)>) -> Values<'_, R> {
        let (undefined, amplitudes) = (state.time.constant(f64::NAN), state.amplitudes.clone());
        let mut values =
            Values { tape: self, all: Vec::with_capacity(self.nodes.len()), undefined, amplitudes, accuracy, held };
        for (node, id) in self.nodes.iter().zip((0..).map(Id)) {
            let value = match values.held_at(id) {
                Some(value) => Value::Scalar(state.time.constant(value)),
                None => values.evaluate(node, state),
            };
            values.all.push(value);
        }
        values
    }
}

impl<R: Real> Values<'_, R> {
    pub fn get(&self, output: usize) -> &R {
        self.scalar(self.tape.outputs[output])
    }

    pub fn outputs(&self) -> impl Iterator<Item = &R> {
        self.tape.outputs.iter().map(|id| self.scalar(*id))
    }

    /// The first step on the way to this output that gave no value.
    pub fn lack(&self, output: usize) -> Option<Lack> {
        let lacking = |id: &Id| matches!(&self.all[id.index()], Value::Scalar(value) if !value.has_value());
        let mut id = Some(self.tape.outputs[output]).filter(lacking)?;
        while let Some(input) = self.tape.nodes[id.index()].inputs().find(lacking) {
            id = input;
        }
        Some(match self.tape.nodes[id.index()] {
            Node::Div(..) | Node::Call(Function::Tan | Function::Cot | Function::Sec | Function::Csc, _) => {
                Lack::ZeroDivisor
            }
            Node::Solve { .. } => Lack::NoSolution,
            Node::Undefined | Node::Blank(_) => Lack::NoMethod,
            _ => Lack::NotReal,
        })
    }

    pub(in crate::numeric) fn scalar(&self, id: Id) -> &R {
        match &self.all[id.index()] {
            Value::Scalar(value) => value,
            _ => &self.undefined,
        }
    }

    pub(in crate::numeric) fn vector(&self, id: Id) -> &[R] {
        match &self.all[id.index()] {
            Value::Vector(entries) => entries,
            _ => &[],
        }
    }

    pub(in crate::numeric) fn factors(&self, id: Id) -> Option<&Factors<R>> {
        match &self.all[id.index()] {
            Value::Matrix(factors) => Some(factors),
            _ => None,
        }
    }

    /// Of all its matrices together.
    pub(in crate::numeric) fn rank(&self) -> usize {
        self.all.iter().map(|own| if let Value::Matrix(factors) = own { factors.rank() } else { 0 }).sum()
    }

    fn held_at(&self, id: Id) -> Option<f64> {
        self.held.iter().find(|own| own.0 == id).map(|own| own.1)
    }

    fn scalars(&self, ids: &[Id]) -> Vec<R> {
        ids.iter().map(|id| self.scalar(*id).clone()).collect()
    }

    /// An entry that should be zero and is only rounding would serve as a pivot.
    fn without_noise(&self, ids: &[Id]) -> Vec<R> {
        let (mut entries, precision) = (self.scalars(ids), self.undefined.precision());
        let orders = || entries.iter().filter_map(R::exponent);
        let spread = orders().max().zip(orders().min()).map_or(0, |(most, least)| most.saturating_sub(least));
        if precision != Precision::DOUBLE && spread > precision.dependent() {
            let sizes = self.all_sizes();
            for (entry, id) in entries.iter_mut().zip(ids) {
                if entry.magnitude() < sizes[id.index()] * precision.tolerance() {
                    *entry = entry.constant(0.0);
                }
            }
        }
        entries
    }

    fn evaluate(&self, node: &Node, state: &State<R>) -> Value<R> {
        let (at, precision) = (|id: &Id| self.scalar(*id), state.precision());
        let scalar = match node {
            Node::Number(value) => R::exactly(value, precision),
            Node::Pi => R::pi(precision),
            Node::Variable(variable) => state[*variable].clone(),
            Node::Add(a, b) => at(a).plus(at(b)),
            Node::Sub(a, b) => at(a).minus(at(b)),
            Node::Neg(a) => -at(a).clone(),
            Node::Mul(a, b) => at(a).clone() * at(b),
            Node::Div(a, b) => at(a).over(at(b)),
            Node::Pow(a, b) if at(a).has_value() && at(b).has_value() && !(at(a).vanishes() && *at(b) < 0.0) => {
                at(a).clone().raised(at(b))
            }
            Node::Call(function @ (Function::Exp | Function::Sinh | Function::Cosh), a)
                if self.accuracy.is_some() && at(a).magnitude() > GREATEST_EXPONENT =>
            {
                (at(a).call(Function::Sign) * GREATEST_EXPONENT).call(*function)
            }
            Node::Call(function, a) => at(a).call(*function),
            Node::Atan2(y, x) if !(at(y).vanishes() && at(x).vanishes()) => at(y).clone().angle(at(x)),
            Node::Entry(vector, index) => self.vector(*vector).get(*index).unwrap_or(&self.undefined).clone(),
            _ => return self.evaluate_linear(node, state).unwrap_or_else(|| Value::Scalar(self.undefined.clone())),
        };
        Value::Scalar(scalar)
    }

    fn evaluate_linear(&self, node: &Node, state: &State<R>) -> Option<Value<R>> {
        match node {
            Node::Matrix(pattern, entries) => {
                let entries =
                    pattern.cells.iter().zip(self.without_noise(entries)).map(|(&(i, j), entry)| (i, j, entry));
                let (shape, precision) = ((pattern.rows, pattern.columns), state.precision());
                let factors = Factors::of_accuracy(shape, entries, precision, self.accuracy.unwrap_or(precision))?;
                Some(Value::Matrix(Box::new(factors)))
            }
            Node::Rank(matrix) => Some(Value::Scalar(state.time.constant(self.factors(*matrix)?.rank() as f64))),
            Node::Solve { matrix, right, singular } => {
                let seed = state
                    .freedom
                    .filter(|_| *singular != IfSingular::Zero)
                    .map(|seed| seed.at(self.tape.origins[self.all.len()].index()));
                // Open multipliers have no bearing on a motion, but would turn its drift from the constraints into a force.
                let is_drawn = |column| self.accuracy.is_none() || column < state.positions.len();
                let free = |column| {
                    seed.filter(|_| is_drawn(column))
                        .map_or(0.0, |seed| seed.at(column).between(0.5, 1.5) * seed.at(column).sign())
                };
                let (solution, consistent) = self.factors(*matrix)?.solve(self.scalars(right), free);
                (consistent || *singular != IfSingular::Test).then_some(Value::Vector(solution))
            }
            Node::Spectrum { rows, slopes } => {
                squared_frequencies(self.factors(*rows)?, &self.scalars(slopes)).map(Value::Vector)
            }
            Node::Dense(operation, inputs) => {
                let entries = |id: &Id| match &self.all[id.index()] {
                    Value::Vector(entries) => entries.clone(),
                    _ => vec![self.scalar(*id).clone()],
                };
                let numbers: Vec<R> = inputs.iter().flat_map(entries).collect();
                operation.apply(&numbers, &state.time.constant(1.0)).map(Value::Vector)
            }
            Node::Nearest(vector, value) => {
                let distance = |entry: &&R| (*entry).minus(self.scalar(*value)).magnitude();
                let nearest = self.vector(*vector).iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
                nearest.cloned().map(Value::Scalar)
            }
            _ => None,
        }
    }

    /// For each output, how far it moves when every input and step is off by one part in one:
    /// the size against which an error in it counts as small. A coordinate counts as its amplitude at least.
    pub fn sizes(&self) -> Vec<f64> {
        self.of_outputs(&self.all_sizes())
    }

    /// The same with what has cancelled on the right side of a linear system. Beside a switch these are so large that a
    /// check by them could not fail.
    pub fn sizes_through_solutions(&self) -> Vec<f64> {
        self.of_outputs(&self.propagated_sizes(true))
    }

    fn of_outputs(&self, sizes: &[f64]) -> Vec<f64> {
        self.tape.outputs.iter().map(|id| sizes[id.index()]).collect()
    }

    pub(in crate::numeric) fn all_sizes(&self) -> Vec<f64> {
        self.propagated_sizes(false)
    }

    fn propagated_sizes(&self, through_solutions: bool) -> Vec<f64> {
        let mut sizes: Vec<f64> = Vec::with_capacity(self.all.len());
        for (node, id) in self.tape.nodes[..self.all.len()].iter().zip((0..).map(Id)) {
            let (value, size) = (|id: &Id| self.scalar(*id).magnitude(), |id: &Id| sizes[id.index()]);
            let own = value(&id);
            let bound = match node {
                _ if self.held_at(id).is_some() => own,
                Node::Variable(variable) => own.max(Amplitudes::typical(self.amplitudes.as_deref(), *variable)),
                Node::Add(a, b) | Node::Sub(a, b) => size(a) + size(b),
                Node::Neg(a) | Node::Entry(a, _) | Node::Nearest(a, _) => size(a),
                Node::Mul(a, b) => size(a) * value(b) + value(a) * size(b),
                Node::Div(a, b) => (size(a) + own * size(b)) / value(b),
                Node::Pow(a, b) => own * (1.0 + value(b) * size(a) / value(a)),
                Node::Atan2(y, x) => own + (size(y) + size(x)) / value(y).hypot(value(x)),
                // However large its argument, a sine that misses by much has missed.
                Node::Call(Function::Sin | Function::Cos, a) => own + size(a).min(1e5),
                Node::Call(Function::Tanh, a) => own + (1.0 - own * own) * size(a),
                Node::Call(Function::Atan, a) => own + size(a) / (1.0 + value(a) * value(a)),
                Node::Call(function, a) => own + steepness(*function, value(a), own) * size(a),
                Node::Matrix(_, entries) if through_solutions => entries.iter().map(value).fold(0.0, f64::max),
                Node::Solve { matrix, right, .. } if through_solutions => {
                    right.iter().map(size).fold(0.0, f64::max) / size(matrix)
                }
                Node::Solve { .. } | Node::Spectrum { .. } | Node::Dense(..) => {
                    self.vector(id).iter().map(R::magnitude).sum::<f64>() * 8.0
                }
                _ => own,
            };
            sizes.push(if bound.is_finite() { bound } else { own });
        }
        sizes
    }
}

/// Roughly the size of the function's derivative, from the sizes of its argument and its value.
fn steepness(function: Function, argument: f64, value: f64) -> f64 {
    match function {
        Function::Tan | Function::Cot | Function::Sec | Function::Csc => 1.0 + value * value,
        Function::Sinh | Function::Cosh => 1.0 + value,
        Function::Exp => value,
        Function::Ln => 1.0 / argument,
        Function::Sqrt => 0.5 / value,
        Function::Sign => 0.0,
        _ => 1.0,
    }
}
