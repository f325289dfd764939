//! The Taylor series of a motion, one order at a time through the equations of motion.

use rustc_hash::FxHashMap;

use super::graph::{Graph, Id, Node, Uses};
use super::real::Real;
use super::state::{State, Variable};
use super::tape::{Tape, Values};
use crate::expr::Function;

/// How far series go in `f64`, and at least at any precision.
pub const USUAL_ORDER: usize = 18;

/// Coefficients from order 0, without the zeros at the end.
#[derive(Clone, Debug)]
pub struct Series<R>(pub Vec<R>);

impl<R: Real> Series<R> {
    fn set(&mut self, order: usize, value: R) {
        if !value.vanishes() {
            if self.0.len() == 1 {
                self.0.reserve(USUAL_ORDER);
            }
            self.0.resize_with(order, || value.constant(0.0));
            self.0.push(value);
        }
    }

    pub fn at(&self, offset: &R) -> R {
        let (last, rest) = self.0.split_last().expect("a series has its order 0");
        rest.iter().rev().fold(last.clone(), |sum, coefficient| sum * offset + coefficient)
    }

    /// Adds the terms `self[j] other[order − j]` from j = `first` on.
    fn convolve(&self, other: &Self, order: usize, first: usize, sum: &mut R) {
        let (first, end) = (first.max((order + 1).saturating_sub(other.0.len())), self.0.len().min(order + 1));
        if first < end {
            sum.add_products(self.0[first..end].iter().zip(other.0[..=order - first].iter().rev()));
        }
    }
}

#[derive(Clone, Debug)]
pub struct Recurrence {
    /// Its first outputs are the accelerations.
    tape: Tape,
    /// The nodes that change with time, each with the slope by each input if it is a function.
    varying: Vec<(Id, Vec<(Id, Id)>)>,
    /// The nodes at whose zeros the equations of motion are not smooth.
    switches: Vec<Id>,
}

impl Recurrence {
    pub fn new(graph: &mut Graph, accelerations: &[Id]) -> Self {
        let mut slopes: FxHashMap<Id, Vec<(Id, Id)>> = FxHashMap::default();
        let mut outputs = accelerations.to_vec();
        let mut visited = 0;
        while visited < outputs.len() {
            let below = graph.below(outputs[visited..].to_vec(), Uses::INSTANT);
            visited = outputs.len();
            for id in below {
                slopes.entry(id).or_insert_with(|| {
                    let found = slopes_of(graph, id);
                    outputs.extend(found.iter().map(|pair| pair.1));
                    found
                });
            }
        }
        let tape = Tape::new(graph, &outputs);
        let place = |id: Id| Id(tape.origins.partition_point(|origin| *origin < id) as u32);
        let (mut varying, mut switches) = (Vec::new(), Vec::new());
        for (id, own) in tape.origins.iter().filter_map(|id| Some((*id, slopes.get(id)?))) {
            varying.push((place(id), own.iter().map(|&(input, slope)| (place(input), place(slope))).collect()));
            match graph.node(id) {
                Node::Call(Function::Abs | Function::Sign, argument) => switches.push(place(*argument)),
                Node::Call(Function::Sqrt, _) => switches.push(place(id)),
                _ => {}
            }
        }
        Self { tape, varying, switches }
    }

    pub fn cost(&self) -> usize {
        self.tape.cost()
    }

    /// Up to order 0.
    pub fn begin<R: Real>(&self, state: &State<R>) -> Expansion<'_, R> {
        let values = self.tape.run(state);
        let all = |values: &[R]| values.iter().map(|value| Series(vec![value.clone()])).collect::<Vec<_>>();
        let ids = || (0..self.tape.nodes.len() as u32).map(Id);
        Expansion {
            recurrence: self,
            positions: all(&state.positions),
            speeds: all(&state.speeds),
            scalars: ids().map(|id| Series(vec![values.scalar(id).clone()])).collect(),
            vectors: ids().map(|id| all(values.vector(id))).collect(),
            rates: vec![Series(Vec::new()); self.tape.nodes.len()],
            zero: state.time.constant(0.0),
            order: 0,
            values,
        }
    }
}

fn slopes_of(graph: &mut Graph, id: Id) -> Vec<(Id, Id)> {
    let node = graph.node(id).clone();
    if !matches!(node, Node::Call(..) | Node::Pow(..) | Node::Atan2(..)) {
        return Vec::new();
    }
    let inputs: Vec<_> = node.inputs().enumerate().filter(|(_, input)| graph.uses(*input, Uses::INSTANT)).collect();
    let slope = |(place, input)| match node {
        // Written with the power itself, or there would be no end of lower ones.
        Node::Pow(base, exponent) if place == 0 => {
            let ratio = graph.div(id, base);
            (input, graph.mul(exponent, ratio))
        }
        _ => (input, graph.chain(id, place, Id::ONE)),
    };
    inputs.into_iter().map(slope).collect()
}

pub struct Expansion<'a, R> {
    recurrence: &'a Recurrence,
    values: Values<'a, R>,
    pub positions: Vec<Series<R>>,
    pub speeds: Vec<Series<R>>,
    scalars: Vec<Series<R>>,
    vectors: Vec<Vec<Series<R>>>,
    /// The derivatives of the arguments of functions.
    rates: Vec<Series<R>>,
    zero: R,
    /// That of the positions and speeds. The other nodes are one behind.
    pub order: usize,
}

impl<R: Real> Expansion<'_, R> {
    pub fn extend(&mut self) {
        let (recurrence, order) = (self.recurrence, self.order);
        for (id, slopes) in recurrence.varying.iter().filter(|_| order > 0) {
            for (input, _) in slopes {
                if let Some(coefficient) = self.scalars[input.index()].0.get(order) {
                    self.rates[input.index()].set(order - 1, coefficient.clone() * order as f64);
                }
            }
            if let Node::Solve { matrix, right, .. } = &recurrence.tape.nodes[id.index()] {
                let solution = self.solution(*id, *matrix, right);
                self.vectors[id.index()].iter_mut().zip(solution).for_each(|(series, value)| series.set(order, value));
            } else if let Some(value) = self.coefficient(*id, slopes) {
                self.scalars[id.index()].set(order, value);
            }
        }
        self.order += 1;
        for (coordinate, output) in recurrence.tape.outputs[..self.speeds.len()].iter().enumerate() {
            if let Some(speed) = self.speeds[coordinate].0.get(order) {
                self.positions[coordinate].set(self.order, speed.clone() / self.order as f64);
            }
            if let Some(acceleration) = self.scalars[output.index()].0.get(order) {
                self.speeds[coordinate].set(self.order, acceleration.clone() / self.order as f64);
            }
        }
    }

    pub fn switches(&self) -> impl Iterator<Item = &Series<R>> {
        self.recurrence.switches.iter().map(|id| &self.scalars[id.index()])
    }

    /// `None` where it is plainly zero.
    fn coefficient(&self, id: Id, slopes: &[(Id, Id)]) -> Option<R> {
        let order = self.order;
        let series = |id: &Id| &self.scalars[id.index()];
        let own = |id: &Id| series(id).0.get(order);
        let or_zero = |id: &Id| own(id).unwrap_or(&self.zero);
        match &self.recurrence.tape.nodes[id.index()] {
            Node::Variable(Variable::Time) => (order == 1).then(|| self.zero.constant(1.0)),
            Node::Variable(Variable::Position(index)) => self.positions[*index].0.get(order).cloned(),
            Node::Variable(Variable::Speed(index)) => self.speeds[*index].0.get(order).cloned(),
            Node::Add(a, b) => own(a).or(own(b)).map(|_| or_zero(a).plus(or_zero(b))),
            Node::Sub(a, b) => own(a).or(own(b)).map(|_| or_zero(a).minus(or_zero(b))),
            Node::Neg(a) => own(a).map(|value| -value.clone()),
            Node::Mul(a, b) => {
                let mut sum = self.zero.clone();
                series(a).convolve(series(b), order, 0, &mut sum);
                Some(sum)
            }
            Node::Div(a, b) => {
                let mut sum = -or_zero(a).clone();
                series(b).convolve(series(&id), order, 1, &mut sum);
                Some(-sum.over(&series(b).0[0]))
            }
            Node::Entry(vector, index) => self.vectors[vector.index()].get(*index)?.0.get(order).cloned(),
            // y′ = Σ slope · input′, which needs the slopes to the order before only.
            Node::Call(..) | Node::Pow(..) | Node::Atan2(..) => {
                let mut sum = self.zero.clone();
                for (input, slope) in slopes {
                    self.rates[input.index()].convolve(series(slope), order - 1, 0, &mut sum);
                }
                Some(sum / order as f64)
            }
            _ => None,
        }
    }

    /// A₀ xₖ = bₖ − Σ Aⱼ xₖ₋ⱼ, with the factors of A₀.
    fn solution(&self, id: Id, matrix: Id, right: &[Id]) -> Vec<R> {
        let known = &self.vectors[id.index()];
        let (Node::Matrix(pattern, entries), Some(factors), false) =
            (&self.recurrence.tape.nodes[matrix.index()], self.values.factors(matrix), known.is_empty())
        else {
            return Vec::new();
        };
        let negated = |id: &Id| -self.scalars[id.index()].0.get(self.order).unwrap_or(&self.zero).clone();
        let mut sums: Vec<R> = right.iter().map(negated).collect();
        for (&(row, column), entry) in pattern.places.iter().zip(entries) {
            self.scalars[entry.index()].convolve(&known[column], self.order, 1, &mut sums[row]);
        }
        if sums.iter().all(R::vanishes) {
            return Vec::new();
        }
        factors.solve(sums.into_iter().map(R::neg).collect(), |_| 0.0).0
    }
}
