//! The Taylor series of a motion, one order at a time through the equations of motion.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::expr::Function;
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::graph::{Graph, Id, Node, State, Tape, Uses, Values, Variable};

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

    pub fn slope_at(&self, offset: &R) -> R {
        let terms = self.0.iter().enumerate().skip(1).rev();
        terms.fold(offset.constant(0.0), |sum, (order, coefficient)| {
            sum * offset + &(coefficient.clone() * order as f64)
        })
    }

    /// The coefficients in a unit that is `factor` times as long.
    pub fn scaled(&self, factor: f64) -> Vec<R> {
        let mut power = self.0[0].constant(1.0);
        let scale = |coefficient: &R| {
            let term = coefficient.clone() * &power;
            power = power.clone() * factor;
            term
        };
        self.0.iter().map(scale).collect()
    }

    /// The terms at this offset, each over the size of the largest, and that size.
    pub fn terms(&self, offset: f64) -> (Vec<f64>, R) {
        let terms = self.scaled(offset);
        let largest = terms.iter().filter(|term| !term.vanishes()).max_by_key(|term| term.exponent());
        let size = largest.map_or_else(|| terms[0].constant(1.0), |largest| largest.call(Function::Abs));
        (terms.into_iter().map(|term| (term / &size).rounded()).collect(), size)
    }

    /// Adds the terms `self[j] other[order − j]` from j = `first` on.
    fn convolve(&self, other: &Self, order: usize, first: usize, sum: &mut R) {
        let (first, end) = (first.max((order + 1).saturating_sub(other.0.len())), self.0.len().min(order + 1));
        if first < end {
            sum.add_products(self.0[first..end].iter().zip(other.0[..=order - first].iter().rev()));
        }
    }

    /// That coefficient of the square, in which all but the middle term occur twice.
    fn square(&self, order: usize, mut sum: R) -> R {
        self.convolve(self, order, order / 2 + 1, &mut sum);
        sum = sum * 2.0;
        if let Some(middle) = self.0.get(order / 2).filter(|_| order.is_multiple_of(2)) {
            sum.add_product(middle, middle);
        }
        sum
    }
}

#[derive(Clone, Debug)]
pub struct Recurrence {
    /// Its outputs are the accelerations.
    tape: Tape,
    /// The nodes that change with time, each with the slope by each input if it is a function.
    varying: Vec<(Id, Vec<(Id, Id)>)>,
}

/// The nodes that are to have series, each with its slopes.
#[derive(Default)]
pub struct Slopes(FxHashMap<Id, Vec<(Id, Id)>>);

impl Slopes {
    /// Takes in the nodes that the series of these need, and gives them in the graph's order.
    pub fn extend(&mut self, graph: &mut Graph, mut roots: Vec<Id>) -> Vec<Id> {
        let mut all = BTreeSet::new();
        while !roots.is_empty() {
            for id in graph.below(std::mem::take(&mut roots), Uses::INSTANT).into_iter().filter(|id| all.insert(*id)) {
                roots.extend(self.0.entry(id).or_insert_with(|| slopes_of(graph, id)).iter().map(|pair| pair.1));
            }
        }
        all.into_iter().collect()
    }
}

impl Recurrence {
    pub fn new(graph: &Graph, accelerations: &[Id], further: &[Id], slopes: &Slopes) -> Self {
        let needed = slopes.0.iter().flat_map(|(id, own)| own.iter().map(|pair| pair.1).chain([*id]));
        let outputs: Vec<Id> = accelerations.iter().chain(further).copied().chain(needed).collect();
        let mut recurrence = Self { tape: Tape::new(graph, &outputs), varying: Vec::new() };
        recurrence.tape.outputs.truncate(accelerations.len());
        let local = |id| recurrence.local(id);
        let varying = |id: &Id| {
            Some((local(*id), slopes.0.get(id)?.iter().map(|&(input, slope)| (local(input), local(slope))).collect()))
        };
        Self { varying: recurrence.tape.origins.iter().filter_map(varying).collect(), tape: recurrence.tape }
    }

    /// The id by which an expansion knows this node of the graph.
    pub fn local(&self, id: Id) -> Id {
        Id(self.tape.origins.partition_point(|origin| *origin < id) as u32)
    }

    pub fn cost(&self) -> usize {
        self.tape.cost()
    }

    /// Up to order 0, in the time over `unit`.
    pub fn begin<R: Real>(&self, state: &State<R>, unit: f64, accuracy: Precision) -> Expansion<'_, R> {
        let values = self.tape.run_along(state, accuracy);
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
            unit,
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
    let slope = |(operand, input)| match node {
        // Written with the power itself, or there would be no end of lower ones.
        Node::Pow(base, exponent) if operand == 0 => {
            let ratio = graph.div(id, base);
            (input, graph.mul(exponent, ratio))
        }
        _ => (input, graph.chain(id, operand, Id::ONE)),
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
    unit: f64,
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
        for (coordinate, output) in recurrence.tape.outputs.iter().enumerate() {
            if let Some(speed) = self.speeds[coordinate].0.get(order) {
                self.positions[coordinate].set(self.order, speed.clone() * self.unit / self.order as f64);
            }
            if let Some(acceleration) = self.scalars[output.index()].0.get(order) {
                self.speeds[coordinate].set(self.order, acceleration.clone() * self.unit / self.order as f64);
            }
        }
    }

    /// Takes back the last order of the positions and speeds.
    pub fn truncate(&mut self) {
        self.positions.iter_mut().chain(&mut self.speeds).for_each(|series| series.0.truncate(self.order));
    }

    pub fn series(&self, id: Id) -> &Series<R> {
        &self.scalars[id.index()]
    }

    /// Of the equations of motion, at the start.
    pub fn rank(&self) -> usize {
        self.values.rank()
    }

    /// Of every node, at the start.
    pub fn sizes(&self) -> Vec<f64> {
        self.values.all_sizes()
    }

    /// `None` where it is plainly zero.
    fn coefficient(&self, id: Id, slopes: &[(Id, Id)]) -> Option<R> {
        let order = self.order;
        let series = |id: &Id| &self.scalars[id.index()];
        let own = |id: &Id| series(id).0.get(order);
        let or_zero = |id: &Id| own(id).unwrap_or(&self.zero);
        match &self.recurrence.tape.nodes[id.index()] {
            Node::Variable(Variable::Time) => (order == 1).then(|| self.zero.constant(self.unit)),
            Node::Variable(Variable::Position(index)) => self.positions[*index].0.get(order).cloned(),
            Node::Variable(Variable::Speed(index)) => self.speeds[*index].0.get(order).cloned(),
            Node::Add(a, b) => own(a).or(own(b)).map(|_| or_zero(a).plus(or_zero(b))),
            Node::Sub(a, b) => own(a).or(own(b)).map(|_| or_zero(a).minus(or_zero(b))),
            Node::Neg(a) => own(a).map(|value| -value.clone()),
            Node::Mul(a, b) if a == b => Some(series(a).square(order, self.zero.clone())),
            Node::Mul(a, b) => {
                let mut sum = self.zero.clone();
                series(a).convolve(series(b), order, 0, &mut sum);
                Some(sum)
            }
            Node::Div(a, b) => {
                let mut sum = self.zero.clone();
                series(b).convolve(series(&id), order, 1, &mut sum);
                Some(or_zero(a).minus(&sum).over(&series(b).0[0]))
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
        for (&(row, column), entry) in pattern.cells.iter().zip(entries) {
            self.scalars[entry.index()].convolve(&known[column], self.order, 1, &mut sums[row]);
        }
        if sums.iter().all(R::vanishes) {
            return Vec::new();
        }
        factors.solve(sums.into_iter().map(R::neg).collect(), |_| 0.0).0
    }
}
