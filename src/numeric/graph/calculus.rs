//! Automatic differentiation and substitution, each of which adds nodes to the graph.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::nodes::{Graph, Id, IfSingular, Node, Uses};
use crate::expr::Function;

/// Gives some leaves an image, and remembers what follows for the nodes above them. The image
/// is a derivative in [`Graph::derivative`] and a replacement in [`Graph::substitute`].
#[derive(Clone, Debug, Default)]
pub struct Images {
    kinds: Uses,
    known: FxHashMap<Id, Id>,
    prunes: bool,
}

impl Images {
    pub fn of(graph: &Graph, leaves: impl IntoIterator<Item = (Id, Id)>) -> Self {
        let mut images = Self::default();
        leaves.into_iter().for_each(|(leaf, image)| images.set(graph, leaf, image));
        images
    }

    /// For replacements of which many are zero: the steps that those make idle are left out.
    pub fn pruning(self) -> Self {
        Self { prunes: true, ..self }
    }

    /// Only before anything above the leaf has been asked for.
    pub fn set(&mut self, graph: &Graph, leaf: Id, image: Id) {
        self.kinds = self.kinds | Uses::of(graph.node(leaf));
        self.known.insert(leaf, image);
    }
}

impl Graph {
    pub fn substitute(&mut self, id: Id, images: &mut Images) -> Id {
        if !self.uses(id, images.kinds) {
            return id;
        }
        if let Some(known) = images.known.get(&id) {
            return *known;
        }
        let node = self.node(id).clone().map_inputs(|input| self.substitute(input, images));
        let image = if images.prunes { self.pruned(node) } else { self.insert(node) };
        images.known.insert(id, image);
        image
    }

    fn pruned(&mut self, node: Node) -> Id {
        match node {
            Node::Div(_, Id::ZERO) => Id::UNDEFINED,
            Node::Add(..) | Node::Sub(..) | Node::Mul(..) | Node::Div(..) | Node::Neg(_) | Node::Call(..)
                if node.inputs().any(|own| own == Id::UNDEFINED) =>
            {
                Id::UNDEFINED
            }
            Node::Add(a, b) => self.add(a, b),
            Node::Sub(a, b) => self.sub(a, b),
            Node::Neg(a) => self.neg(a),
            Node::Mul(a, b) => self.mul(a, b),
            Node::Div(Id::ZERO, _) | Node::Call(Function::Sin | Function::Sqrt, Id::ZERO) => Id::ZERO,
            Node::Call(Function::Cos, Id::ZERO) | Node::Call(Function::Sqrt, Id::ONE) => Id::ONE,
            Node::Div(a, b) => self.div(a, b),
            node => self.insert(node),
        }
    }

    /// Forward mode: the derivative along the direction that `images` gives the leaves.
    pub fn derivative(&mut self, id: Id, images: &mut Images) -> Id {
        if !self.uses(id, images.kinds) {
            return Id::ZERO;
        }
        if let Some(known) = images.known.get(&id) {
            return *known;
        }
        let image = match self.node(id).clone() {
            Node::Solve { matrix, right, .. } => self.solution_derivative(id, matrix, &right, images),
            Node::Entry(vector, index) => {
                let change = self.derivative(vector, images);
                self.entry(change, index)
            }
            Node::Spectrum { .. } | Node::Dense(..) | Node::Nearest(..) => Id::UNDEFINED,
            Node::Sub(a, b) => {
                let (a, b) = (self.derivative(a, images), self.derivative(b, images));
                self.sub(a, b)
            }
            Node::Neg(a) => {
                let change = self.derivative(a, images);
                self.neg(change)
            }
            Node::Rank(_) => Id::ZERO,
            node => node.inputs().enumerate().fold(Id::ZERO, |sum, (operand, input)| {
                let change = self.derivative(input, images);
                let term = self.chain(id, operand, change);
                self.add(sum, term)
            }),
        };
        images.known.insert(id, image);
        image
    }

    /// A x = b gives A dx = db − dA x.
    fn solution_derivative(&mut self, solution: Id, matrix: Id, right: &[Id], images: &mut Images) -> Id {
        let Node::Matrix(pattern, entries) = self.node(matrix).clone() else { return Id::UNDEFINED };
        let mut right: Vec<Id> = right.iter().map(|value| self.derivative(*value, images)).collect();
        for (&(row, column), entry) in pattern.cells.iter().zip(entries) {
            let change = self.derivative(entry, images);
            if change != Id::ZERO {
                let unknown = self.entry(solution, column);
                let term = self.mul(change, unknown);
                right[row] = self.sub(right[row], term);
            }
        }
        self.insert(Node::Solve { matrix, right, singular: IfSingular::Draw })
    }

    /// Reverse mode: Σ weight · ∂value/∂leaf for each leaf of these kinds on which it depends.
    pub fn gradient(&mut self, weighted: &[(Id, Id)], kinds: Uses) -> Vec<(Id, Id)> {
        if weighted.iter().any(|(value, _)| self.uses(*value, Uses::MATRIX)) {
            return self.gradient_by_each(weighted, kinds);
        }
        let mut pending = BTreeMap::new();
        let mut found = Vec::new();
        for &(value, weight) in weighted {
            self.accumulate(&mut pending, value, weight, kinds);
        }
        while let Some((id, weight)) = pending.pop_last() {
            let node = self.node(id).clone();
            if matches!(node, Node::Variable(_) | Node::Blank(_)) {
                found.push((id, weight));
            }
            for (operand, input) in node.inputs().enumerate() {
                if self.uses(input, kinds) {
                    let share = self.chain(id, operand, weight);
                    self.accumulate(&mut pending, input, share, kinds);
                }
            }
        }
        found.reverse();
        found
    }

    fn accumulate(&mut self, pending: &mut BTreeMap<Id, Id>, id: Id, share: Id, kinds: Uses) {
        if share != Id::ZERO && self.uses(id, kinds) {
            let total = pending.entry(id).or_insert(Id::ZERO);
            *total = self.add(*total, share);
        }
    }

    /// Through a linear solve, reverse mode would need the transpose; so this goes forward.
    fn gradient_by_each(&mut self, weighted: &[(Id, Id)], kinds: Uses) -> Vec<(Id, Id)> {
        let mut leaves = self.below(weighted.iter().map(|pair| pair.0), kinds);
        leaves.retain(|id| matches!(self.node(*id), Node::Variable(_) | Node::Blank(_)));
        let by_leaf = |leaf| {
            let mut images = Images::of(self, [(leaf, Id::ONE)]);
            let terms: Vec<_> =
                weighted.iter().map(|&(value, weight)| (self.derivative(value, &mut images), weight)).collect();
            (leaf, self.dot(terms))
        };
        leaves.into_iter().map(by_leaf).collect()
    }

    /// `factor` times the derivative of a scalar node by its input of this number.
    pub(in crate::numeric) fn chain(&mut self, id: Id, operand: usize, factor: Id) -> Id {
        if factor == Id::ZERO {
            return factor;
        }
        let slope = match (self.node(id).clone(), operand) {
            (Node::Add(..), _) | (Node::Sub(..), 0) => return factor,
            (Node::Sub(..) | Node::Neg(_), _) => return self.neg(factor),
            (Node::Mul(_, other), 0) | (Node::Mul(other, _), _) => other,
            (Node::Div(_, divisor), 0) => return self.div(factor, divisor),
            (Node::Div(_, divisor), _) => {
                let ratio = self.div(id, divisor);
                self.neg(ratio)
            }
            (Node::Pow(base, exponent), 0) => {
                let lower = self.sub(exponent, Id::ONE);
                let power = self.insert(Node::Pow(base, lower));
                self.mul(exponent, power)
            }
            (Node::Pow(base, _), _) => {
                let logarithm = self.call(Function::Ln, base);
                self.mul(id, logarithm)
            }
            (Node::Atan2(y, x), _) => {
                let square = self.dot([(x, x), (y, y)]);
                let across = if operand == 0 { x } else { self.neg(y) };
                self.div(across, square)
            }
            (Node::Call(function, argument), _) => self.slope_of_call(id, function, argument),
            _ => Id::UNDEFINED,
        };
        self.mul(slope, factor)
    }

    fn slope_of_call(&mut self, value: Id, function: Function, argument: Id) -> Id {
        let mut square_and_one = |of: Id, sign: fn(&mut Self, Id, Id) -> Id| {
            let square = self.mul(of, of);
            sign(self, Id::ONE, square)
        };
        let slope = match function {
            Function::Tan | Function::Cot => square_and_one(value, Self::add),
            Function::Tanh => square_and_one(value, Self::sub),
            Function::Atan | Function::Atan2 => square_and_one(argument, Self::add),
            Function::Asin | Function::Acos => {
                let square = square_and_one(argument, Self::sub);
                self.call(Function::Sqrt, square)
            }
            Function::Sin => self.call(Function::Cos, argument),
            Function::Cos => self.call(Function::Sin, argument),
            Function::Sec | Function::Csc => {
                let ratio = self.call(if function == Function::Sec { Function::Tan } else { Function::Cot }, argument);
                self.mul(value, ratio)
            }
            Function::Sinh => self.call(Function::Cosh, argument),
            Function::Cosh => self.call(Function::Sinh, argument),
            Function::Exp => value,
            Function::Ln => argument,
            Function::Sqrt => self.add(value, value),
            Function::Abs => self.call(Function::Sign, argument),
            Function::Sign => Id::ZERO,
            Function::Asinh => {
                let square = square_and_one(argument, Self::add);
                self.call(Function::Sqrt, square)
            }
            Function::Acosh => {
                let opposite = square_and_one(argument, Self::sub);
                let square = self.neg(opposite);
                self.call(Function::Sqrt, square)
            }
            Function::Atanh => square_and_one(argument, Self::sub),
            Function::Ellipk | Function::Ellipe => {
                let [first, second] = [Function::Ellipk, Function::Ellipe].map(|kind| self.call(kind, argument));
                let rest = if function == Function::Ellipk { self.sub(Id::ONE, argument) } else { Id::ONE };
                let (second, twice) = (self.div(second, rest), self.add(argument, argument));
                let excess = self.sub(second, first);
                self.div(excess, twice)
            }
        };
        use Function::{Acos, Acosh, Asin, Asinh, Atan, Atan2, Atanh, Cos, Cot, Csc, Ln, Sqrt};
        let inverted = matches!(function, Asin | Acos | Atan | Atan2 | Asinh | Acosh | Atanh | Ln | Sqrt);
        let slope = if inverted { self.div(Id::ONE, slope) } else { slope };
        if matches!(function, Cos | Cot | Csc | Acos) { self.neg(slope) } else { slope }
    }
}
