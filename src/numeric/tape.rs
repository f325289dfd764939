//! The part of a graph that some outputs need, ready to run at many states.

use super::graph::{Graph, Id, IfSingular, Node};
use super::real::Real;
use super::sparse::Factors;
use super::spectrum::squared_frequencies;
use super::state::{State, Variable};
use crate::expr::Function;

#[derive(Clone, Debug, Default)]
pub struct Tape {
    pub(super) nodes: Vec<Node>,
    /// Each node's place in the graph that it came from.
    pub(super) origins: Vec<Id>,
    pub(super) outputs: Vec<Id>,
}

#[derive(Clone, Debug)]
pub(super) enum Value<R> {
    Scalar(R),
    Vector(Vec<R>),
    Matrix(Box<Factors<R>>),
}

/// The outcome of one run. What has no value is NaN.
pub struct Values<'a, R> {
    tape: &'a Tape,
    pub(super) all: Vec<Value<R>>,
    undefined: R,
}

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
        let mut places = vec![Id::ZERO; count];
        origins.iter().zip(0..).for_each(|(id, place)| places[id.index()] = Id(place));
        let nodes = origins.iter().map(|id| graph.node(*id).clone().map_inputs(|input| places[input.index()]));
        Self { nodes: nodes.collect(), outputs: outputs.iter().map(|id| places[id.index()]).collect(), origins }
    }

    /// The number of steps, as a measure of what a run costs.
    pub fn cost(&self) -> usize {
        self.nodes.len()
    }

    pub fn run<R: Real>(&self, state: &State<R>) -> Values<'_, R> {
        let undefined = state.time.constant(f64::NAN);
        let mut values = Values { tape: self, all: Vec::with_capacity(self.nodes.len()), undefined };
        for node in &self.nodes {
            let value = values.evaluate(node, state);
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

    pub(super) fn scalar(&self, id: Id) -> &R {
        match &self.all[id.index()] {
            Value::Scalar(value) => value,
            _ => &self.undefined,
        }
    }

    pub(super) fn vector(&self, id: Id) -> &[R] {
        match &self.all[id.index()] {
            Value::Vector(entries) => entries,
            _ => &[],
        }
    }

    pub(super) fn factors(&self, id: Id) -> Option<&Factors<R>> {
        match &self.all[id.index()] {
            Value::Matrix(factors) => Some(factors),
            _ => None,
        }
    }

    fn scalars(&self, ids: &[Id]) -> Vec<R> {
        ids.iter().map(|id| self.scalar(*id).clone()).collect()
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
                let entries = pattern.places.iter().zip(entries).map(|(&(i, j), id)| (i, j, self.scalar(*id).clone()));
                let factors = Factors::new((pattern.rows, pattern.columns), entries, state.precision())?;
                Some(Value::Matrix(Box::new(factors)))
            }
            Node::Rank(matrix) => Some(Value::Scalar(state.time.constant(self.factors(*matrix)?.rank() as f64))),
            Node::Solve { matrix, right, singular } => {
                let seed = state.freedom.filter(|_| *singular != IfSingular::Zero).map(|seed| seed.at(self.all.len()));
                let free = |column| seed.map_or(0.0, |seed| seed.at(column).between(0.5, 1.5) * seed.at(column).sign());
                let (solution, consistent) = self.factors(*matrix)?.solve(self.scalars(right), free);
                (consistent || *singular != IfSingular::Test).then_some(Value::Vector(solution))
            }
            Node::Spectrum { rows, slopes } => {
                squared_frequencies(self.factors(*rows)?, &self.scalars(slopes)).map(Value::Vector)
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
    /// the size against which an error in it counts as small. A coordinate counts as at least 1.
    pub fn sizes(&self) -> Vec<f64> {
        let mut sizes: Vec<f64> = Vec::with_capacity(self.all.len());
        for (node, id) in self.tape.nodes.iter().zip((0..).map(Id)) {
            let (value, size) = (|id: &Id| self.scalar(*id).magnitude(), |id: &Id| sizes[id.index()]);
            let own = value(&id);
            let bound = match node {
                Node::Variable(Variable::Constant(_)) => own,
                Node::Variable(_) => own.max(1.0),
                Node::Add(a, b) | Node::Sub(a, b) => size(a) + size(b),
                Node::Neg(a) | Node::Entry(a, _) | Node::Nearest(a, _) => size(a),
                Node::Mul(a, b) => size(a) * value(b) + value(a) * size(b),
                Node::Div(a, b) => (size(a) + own * size(b)) / value(b),
                Node::Pow(a, b) => own * (1.0 + value(b) * size(a) / value(a)),
                Node::Atan2(y, x) => own + (size(y) + size(x)) / value(y).hypot(value(x)),
                // However large its argument, a sine that misses by much has missed.
                Node::Call(Function::Sin | Function::Cos, a) => own + size(a).min(1e5),
                Node::Call(function, a) => own + steepness(*function, value(a), own) * size(a),
                Node::Solve { .. } | Node::Spectrum { .. } => {
                    self.vector(id).iter().map(R::magnitude).sum::<f64>() * 8.0
                }
                _ => own,
            };
            sizes.push(if bound.is_finite() { bound } else { own });
        }
        self.tape.outputs.iter().map(|id| sizes[id.index()]).collect()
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
