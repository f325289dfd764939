//! Substitution, and differentiation forwards and in reverse.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::nodes::{Graph, Id, Kinds, Node, Sharing};
use super::residues::{opposite, random};
use crate::algebra::polynomial::Var;
use crate::algebra::signs::Assumptions;
use crate::algebra::value::{PRIME, SymbolKind, Value, times};
use crate::expr::{Expr, Function, Name};

/// The replacements or the derivatives of some nodes, and what has followed for the nodes above them.
#[derive(Clone, Default)]
pub struct Images {
    kinds: Kinds,
    known: FxHashMap<Id, Id>,
}

impl Images {
    pub fn of(graph: &Graph, pairs: impl IntoIterator<Item = (Id, Id)>) -> Self {
        let mut images = Self::default();
        pairs.into_iter().for_each(|(node, image)| images.set(graph, node, image));
        images
    }

    /// Only before anything above it has been asked for. What is no symbol must hold one that has an image.
    pub fn set(&mut self, graph: &Graph, node: Id, image: Id) {
        if let Node::Symbol(var) = graph.node(node) {
            self.kinds = self.kinds | Kinds::of(var.kind());
        }
        self.known.insert(node.unsigned(), image.signed_as(node));
    }
}

impl Graph {
    pub fn substitute(&mut self, id: Id, images: &mut Images) -> Id {
        if !self.has(id, images.kinds) {
            return id;
        } else if let Some(known) = images.known.get(&id.unsigned()) {
            return known.signed_as(id);
        }
        let node = self.node(id).clone();
        let inputs: SmallVec<[Id; 2]> = node.inputs().iter().map(|own| self.substitute(*own, images)).collect();
        let image = match node {
            _ if *node.inputs() == *inputs => id.unsigned(),
            Node::Add(_) => self.add(inputs[0], inputs[1]),
            Node::Mul(_) => self.mul(inputs[0], inputs[1]),
            Node::Div(_) => self.div(inputs[0], inputs[1]),
            Node::Pow(_) => self.pow(inputs[0], inputs[1]),
            Node::Call(function, _) => self.call(function, &inputs),
            Node::Unspecified(function, _) => self.insert(Node::Unspecified(function, inputs.to_vec())),
            Node::Undefined | Node::Number(_) | Node::Symbol(_) => id.unsigned(),
        };
        images.known.insert(id.unsigned(), image);
        image.signed_as(id)
    }

    pub fn substitute_all(&mut self, all: &[Id], images: &mut Images) -> Vec<Id> {
        all.iter().map(|own| self.substitute(*own, images)).collect()
    }

    /// Along the direction that the images give the symbols.
    pub fn derivative(&mut self, id: Id, images: &mut Images) -> Id {
        if !self.has(id, images.kinds) {
            return if id == Id::UNDEFINED { id } else { Id::ZERO };
        } else if let Some(known) = images.known.get(&id.unsigned()) {
            return known.signed_as(id);
        }
        let (node, own) = (self.node(id).clone(), id.unsigned());
        let changes: SmallVec<[Id; 2]> = node.inputs().iter().map(|input| self.derivative(*input, images)).collect();
        let change = match node {
            Node::Div([_, below]) => {
                let above = self.dot([(changes[0], Id::ONE), (-own, changes[1])]);
                self.div(above, below)
            }
            _ => changes.into_iter().enumerate().fold(Id::ZERO, |sum, (place, change)| {
                let term = self.chain(own, place, change);
                self.add(sum, term)
            }),
        };
        images.known.insert(own, change);
        change.signed_as(id)
    }

    /// Σ weight · ∂value/∂symbol, for each symbol of these kinds for which that is not zero. It costs a few
    /// operations for each node, however many symbols there are.
    pub fn gradient(&mut self, weighted: &[(Id, Id)], kinds: Kinds) -> BTreeMap<Id, Id> {
        let (mut pending, mut found) = (BTreeMap::new(), BTreeMap::new());
        weighted.iter().for_each(|&(value, weight)| self.gather(&mut pending, value, weight.signed_as(value), kinds));
        while let Some((id, weight)) = pending.pop_last() {
            let node = self.node(id).clone();
            found.extend((node.inputs().is_empty() && weight != Id::ZERO).then_some((id, weight)));
            for (place, &input) in node.inputs().iter().enumerate() {
                if self.has(input, kinds) {
                    let share = self.chain(id, place, weight);
                    self.gather(&mut pending, input, share.signed_as(input), kinds);
                }
            }
        }
        found
    }

    fn gather(&mut self, pending: &mut BTreeMap<Id, Id>, id: Id, share: Id, kinds: Kinds) {
        if share != Id::ZERO && self.has(id, kinds) {
            let total = pending.entry(id.unsigned()).or_insert(Id::ZERO);
            *total = self.add(*total, share);
        }
    }

    /// `factor` times the derivative of a node by the input at this place.
    fn chain(&mut self, id: Id, place: usize, factor: Id) -> Id {
        let slope = match (self.node(id).clone(), place) {
            _ if factor == Id::ZERO => return factor,
            (Node::Mul(factors), _) => factors[1 - place],
            (Node::Div([_, below]), _) => {
                let share = self.div(factor, below);
                return if place == 0 { share } else { self.mul(-id, share) };
            }
            (Node::Pow([base, exponent]), 0) => {
                let lower = self.sub(exponent, Id::ONE);
                let power = self.pow(base, lower);
                self.mul(exponent, power)
            }
            (Node::Pow([base, _]), _) => {
                let logarithm = self.call(Function::Ln, &[base]);
                self.mul(id, logarithm)
            }
            (Node::Call(Function::Sin, angle), _) => self.call(Function::Cos, &angle),
            (Node::Call(Function::Cos, angle), _) => -self.call(Function::Sin, &angle),
            (Node::Call(Function::Sqrt, _), _) => {
                let half = self.scaled(factor, (1, 2));
                return self.div(half, id);
            }
            (Node::Call(function, arguments), _) => self.slope_of_call(function, &arguments, place),
            (Node::Unspecified(function, arguments), _) => {
                let (name, mut orders) = *function;
                orders[place] += 1;
                self.unspecified(&name, orders, arguments)
            }
            (Node::Add(_) | Node::Undefined | Node::Number(_) | Node::Symbol(_), _) => Id::ONE,
        };
        self.mul(slope, factor)
    }

    fn slope_of_call(&mut self, function: Function, arguments: &[Id], place: usize) -> Id {
        let formal = |index| Var::symbol(Expr::symbol(&Name::subscripted("·argument", index)), SymbolKind::Parameter);
        let (values, nothing) =
            (Vec::from_iter((0..arguments.len()).map(formal).map(Value::from)), Assumptions::default());
        let slope = Value::call(function, &values, &nothing).and_then(|own| own.partial(formal(place), &nothing));
        let slope = slope.map_or(Id::UNDEFINED, |own| self.of_value(&own));
        let actual: Vec<_> =
            arguments.iter().enumerate().map(|(index, own)| (self.symbol(formal(index)), *own)).collect();
        self.substitute(slope, &mut Images::of(self, actual))
    }

    /// Those by which no value has a slope.
    fn idle_positions(&mut self, values: &[Id]) -> Vec<Id> {
        if self.sharing() == Sharing::ByResidue {
            return self.idle_by_residue(values);
        }
        let weight = |index: usize| (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32;
        let weighted: Vec<_> =
            values.iter().enumerate().map(|(index, own)| (*own, self.number(weight(index)))).collect();
        let slopes = self.gradient(&weighted, Kinds::POSITIONS);
        let is_idle = |own: &Id| self.has(*own, Kinds::POSITIONS) && !slopes.contains_key(own);
        self.symbols(values.iter().copied()).into_iter().filter(is_idle).collect()
    }

    /// The same with no sum or product added to the graph, which n results would otherwise make n times as large.
    fn idle_by_residue(&mut self, values: &[Id]) -> Vec<Id> {
        let mut weights: FxHashMap<Id, u64> = FxHashMap::default();
        let add = |weights: &mut FxHashMap<Id, u64>, id: Id, share: u64| {
            let total = weights.entry(id.unsigned()).or_default();
            *total = (*total + if id.is_negated() { opposite(share) } else { share }) % PRIME;
        };
        values.iter().enumerate().for_each(|(index, own)| add(&mut weights, *own, random(index)));
        let mut idle = Vec::new();
        for id in self.below(values.iter().copied()).into_iter().rev() {
            if !self.has(id, Kinds::POSITIONS) {
                continue;
            }
            let (weight, inputs) =
                (weights.get(&id).copied().unwrap_or(0), SmallVec::<[Id; 2]>::from(self.node(id).inputs()));
            idle.extend((inputs.is_empty() && weight == 0).then_some(id));
            for (place, input) in inputs.into_iter().enumerate() {
                if self.has(input, Kinds::POSITIONS) {
                    let slope = self.chain(id, place, Id::ONE);
                    add(&mut weights, input, times(weight, self.residue(slope)));
                }
            }
        }
        idle.reverse();
        idle
    }

    /// The same values with 0 for each coordinate that they hold and do not depend on, such as a heading.
    pub fn without_idle_positions(&mut self, values: &[Id]) -> Vec<Id> {
        let idle = self.idle_positions(values);
        let mut all = values.to_vec();
        // Where 0 is a pole of the way that they are worked out, the others may still go one by one.
        for set in [&idle[..]].into_iter().chain(idle.chunks(1).filter(|_| idle.len() > 1)) {
            let shorter = self.substitute_all(&all, &mut Images::of(self, set.iter().map(|own| (*own, Id::ZERO))));
            // A zero slope does not rule out a jump.
            let jumps =
                |id: &Id| matches!(self.node(*id), Node::Call(Function::Sign | Function::Atan | Function::Atan2, _));
            let is_smooth =
                !self.below(all.iter().copied()).iter().any(|id| jumps(id) && self.has(*id, Kinds::POSITIONS));
            let is_same = shorter.iter().zip(&all).all(|(new, old)| self.residue(*new) == self.residue(*old));
            if is_smooth && is_same && !shorter.contains(&Id::UNDEFINED) {
                all = shorter;
                if set.len() == idle.len() {
                    break;
                }
            }
        }
        all
    }
}
