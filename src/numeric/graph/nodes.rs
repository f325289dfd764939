//! A computation as a graph of arithmetic steps. Equal steps are shared, and nothing is rewritten
//! beyond dropping zeros and ones.

use std::ops::BitOr;
use std::sync::Arc;

use rug::{Integer, Rational};
use rustc_hash::{FxHashMap, FxHashSet};

use super::state::Variable;
use crate::expr::Function;
use crate::numeric::arithmetic::Operation;

/// A node's index in its graph, always after those of its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(in crate::numeric) u32);

impl Id {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const UNDEFINED: Self = Self(2);

    pub(in crate::numeric) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where the entries of a sparse matrix stand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<(usize, usize)>,
}

/// What a linear system gives where its matrix has no inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IfSingular {
    /// No value if there is no solution, and else one drawn at random.
    Test,
    /// A solution drawn at random; there is known to be one.
    Draw,
    /// The solution whose free entries are zero.
    Zero,
}

/// What is not known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blank {
    /// Of the constraint with this index.
    Multiplier(usize),
    /// The same, as it is without the friction that goes with its size.
    SmoothMultiplier(usize),
    /// Of the unspecified function with this index, at this place.
    Argument(usize, usize),
    /// A virtual displacement.
    Shift,
    /// The time at which that is made.
    Instant,
    /// The independent speed with this index.
    Speed(usize),
    /// The value (0) or the speed (1) of the displacement of a joint that has this index.
    Displacement(usize, usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Number(Arc<Rational>),
    Pi,
    Undefined,
    Variable(Variable),
    Blank(Blank),
    Add(Id, Id),
    Sub(Id, Id),
    Neg(Id),
    Mul(Id, Id),
    Div(Id, Id),
    Pow(Id, Id),
    Call(Function, Id),
    Atan2(Id, Id),
    Matrix(Arc<Pattern>, Vec<Id>),
    Rank(Id),
    /// The vector x with `matrix` x = `right`.
    Solve {
        matrix: Id,
        right: Vec<Id>,
        singular: IfSingular,
    },
    /// The squared frequencies of u″ = A u + B u′ on the kernel of `rows`, lowest first.
    /// `slopes` holds A and then B, row by row.
    Spectrum {
        rows: Id,
        slopes: Vec<Id>,
    },
    /// The vector that it makes of all the entries of these scalars and vectors.
    Dense(Operation, Vec<Id>),
    /// Of a vector.
    Entry(Id, usize),
    /// The entry of a vector that lies nearest to a value.
    Nearest(Id, Id),
}

impl Node {
    pub fn inputs(&self) -> impl Iterator<Item = Id> + '_ {
        let (first, second, rest): (_, _, &[Id]) = match self {
            Self::Number(_) | Self::Pi | Self::Undefined | Self::Variable(_) | Self::Blank(_) => (None, None, &[]),
            Self::Neg(a) | Self::Call(_, a) | Self::Rank(a) | Self::Entry(a, _) => (Some(*a), None, &[]),
            Self::Add(a, b) | Self::Sub(a, b) | Self::Mul(a, b) | Self::Div(a, b) => (Some(*a), Some(*b), &[]),
            Self::Pow(a, b) | Self::Atan2(a, b) | Self::Nearest(a, b) => (Some(*a), Some(*b), &[]),
            Self::Matrix(_, all) | Self::Dense(_, all) => (None, None, all),
            Self::Solve { matrix: a, right: all, .. } | Self::Spectrum { rows: a, slopes: all } => {
                (Some(*a), None, all)
            }
        };
        first.into_iter().chain(second).chain(rest.iter().copied())
    }

    pub fn map_inputs(mut self, mut map: impl FnMut(Id) -> Id) -> Self {
        let mut change = |id: &mut Id| *id = map(*id);
        match &mut self {
            Self::Number(_) | Self::Pi | Self::Undefined | Self::Variable(_) | Self::Blank(_) => {}
            Self::Neg(a) | Self::Call(_, a) | Self::Rank(a) | Self::Entry(a, _) => change(a),
            Self::Add(a, b) | Self::Sub(a, b) | Self::Mul(a, b) | Self::Div(a, b) => {
                [a, b].into_iter().for_each(change)
            }
            Self::Pow(a, b) | Self::Atan2(a, b) | Self::Nearest(a, b) => [a, b].into_iter().for_each(change),
            Self::Matrix(_, all) | Self::Dense(_, all) => all.iter_mut().for_each(change),
            Self::Solve { matrix: a, right: all, .. } | Self::Spectrum { rows: a, slopes: all } => {
                [a].into_iter().chain(all).for_each(change);
            }
        }
        self
    }
}

/// The kinds of things that a node depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses(u8);

impl Uses {
    pub const CONSTANT: Self = Self(1);
    pub const TIME: Self = Self(2);
    pub const POSITION: Self = Self(4);
    pub const SPEED: Self = Self(8);
    pub const START: Self = Self(16);
    pub const BLANK: Self = Self(32);
    /// A linear solve, a rank or a spectrum.
    pub const MATRIX: Self = Self(64);
    pub const MODE: Self = Self(128);
    pub const INSTANT: Self = Self(Self::TIME.0 | Self::POSITION.0 | Self::SPEED.0);
    pub const VARIABLE: Self = Self(Self::INSTANT.0 | Self::CONSTANT.0 | Self::START.0);

    pub(in crate::numeric) fn of(node: &Node) -> Self {
        match node {
            Node::Variable(Variable::Constant(_)) => Self::CONSTANT,
            Node::Variable(Variable::Time) => Self::TIME,
            Node::Variable(Variable::Position(_)) => Self::POSITION,
            Node::Variable(Variable::Speed(_)) => Self::SPEED,
            Node::Variable(Variable::StartPosition(_) | Variable::StartSpeed(_)) => Self::START,
            Node::Variable(Variable::Mode(_)) => Self::MODE,
            Node::Blank(_) => Self::BLANK,
            Node::Matrix(..) => Self::MATRIX,
            _ => Self::default(),
        }
    }
}

impl BitOr for Uses {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Debug)]
pub struct Graph {
    nodes: Vec<(Node, Uses)>,
    known: FxHashMap<Node, Id>,
}

impl Default for Graph {
    fn default() -> Self {
        let mut graph = Self { nodes: Vec::new(), known: FxHashMap::default() };
        graph.number(0);
        graph.number(1);
        graph.insert(Node::Undefined);
        graph
    }
}

impl Graph {
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.index()].0
    }

    /// Whether the node depends on any of these.
    pub fn uses(&self, id: Id, kinds: Uses) -> bool {
        self.nodes[id.index()].1.0 & kinds.0 != 0
    }

    pub fn as_variable(&self, id: Id) -> Option<Variable> {
        match self.node(id) {
            Node::Variable(variable) => Some(*variable),
            _ => None,
        }
    }

    pub fn as_number(&self, id: Id) -> Option<f64> {
        match self.node(id) {
            Node::Number(value) => Some(value.to_f64()),
            _ => None,
        }
    }

    /// How many it is, from 0 to 3, if it is written as a whole number of them.
    pub fn right_angles(&self, angle: Id) -> Option<usize> {
        let (number, _) = self.in_pi(angle).filter(|own| own.1 == 1)?;
        Some(number * 2u8).filter(Rational::is_integer).map(|own| own.numer().mod_u(4) as usize)
    }

    /// As a number and the power of π that it multiplies.
    fn in_pi(&self, id: Id) -> Option<(Rational, i32)> {
        match *self.node(id) {
            _ if self.uses(id, Uses::VARIABLE) => None,
            Node::Number(ref value) => Some(((**value).clone(), 0)),
            Node::Pi => Some((1.into(), 1)),
            Node::Neg(a) => self.in_pi(a).map(|own| (-own.0, own.1)),
            Node::Mul(a, b) if a != b => self.in_pi(a).zip(self.in_pi(b)).map(|(a, b)| (a.0 * b.0, a.1 + b.1)),
            Node::Mul(a, _) => self.in_pi(a).filter(|own| *own.0.as_abs() == 1).map(|own| (1.into(), 2 * own.1)),
            Node::Div(a, b) => {
                self.in_pi(a).zip(self.in_pi(b).filter(|own| own.0 != 0)).map(|(a, b)| (a.0 / b.0, a.1 - b.1))
            }
            _ => None,
        }
    }

    /// Every number that it has.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        (0..self.nodes.len() as u32).filter_map(|id| self.as_number(Id(id)))
    }

    /// The node exactly as given. The other constructors drop zeros and ones.
    pub fn insert(&mut self, node: Node) -> Id {
        let nodes = &mut self.nodes;
        *self.known.entry(node).or_insert_with_key(|node| {
            let uses = node.inputs().fold(Uses::of(node), |uses, input| uses | nodes[input.index()].1);
            nodes.push((node.clone(), uses));
            Id(nodes.len() as u32 - 1)
        })
    }

    pub fn number(&mut self, value: impl Into<Rational>) -> Id {
        self.insert(Node::Number(Arc::new(value.into())))
    }

    pub fn variable(&mut self, variable: Variable) -> Id {
        self.insert(Node::Variable(variable))
    }

    /// The position and the speed of a coordinate.
    pub fn leaves(&mut self, coordinate: usize) -> (Id, Id) {
        (self.variable(Variable::Position(coordinate)), self.variable(Variable::Speed(coordinate)))
    }

    pub fn add(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (Id::ZERO, other) | (other, Id::ZERO) => other,
            _ => self.insert(Node::Add(a.min(b), a.max(b))),
        }
    }

    pub fn sub(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (_, Id::ZERO) => a,
            (Id::ZERO, _) => self.neg(b),
            _ => self.insert(Node::Sub(a, b)),
        }
    }

    pub fn neg(&mut self, a: Id) -> Id {
        match self.node(a) {
            _ if a == Id::ZERO => a,
            Node::Neg(inner) => *inner,
            _ => self.insert(Node::Neg(a)),
        }
    }

    pub fn mul(&mut self, a: Id, b: Id) -> Id {
        match (a, b) {
            (Id::ZERO, _) | (_, Id::ZERO) => Id::ZERO,
            (Id::ONE, other) | (other, Id::ONE) => other,
            _ => self.insert(Node::Mul(a.min(b), a.max(b))),
        }
    }

    pub fn div(&mut self, a: Id, b: Id) -> Id {
        if b == Id::ONE { a } else { self.insert(Node::Div(a, b)) }
    }

    pub fn call(&mut self, function: Function, argument: Id) -> Id {
        self.insert(Node::Call(function, argument))
    }

    pub fn entry(&mut self, vector: Id, index: usize) -> Id {
        if vector == Id::ZERO { vector } else { self.insert(Node::Entry(vector, index)) }
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Id>) -> Id {
        terms.into_iter().fold(Id::ZERO, |sum, term| self.add(sum, term))
    }

    pub fn dot(&mut self, pairs: impl IntoIterator<Item = (Id, Id)>) -> Id {
        pairs.into_iter().fold(Id::ZERO, |sum, (a, b)| {
            let term = self.mul(a, b);
            self.add(sum, term)
        })
    }

    /// Whole powers become products, whose series have no trouble at zero.
    pub fn pow(&mut self, base: Id, exponent: Id) -> Id {
        match self.node(exponent).clone() {
            Node::Number(power) if power.is_integer() && power.numer().significant_bits() <= 32 => {
                self.whole_power(base, power.numer())
            }
            Node::Number(power) if *power == Rational::from((1, 2)) => self.call(Function::Sqrt, base),
            _ => self.insert(Node::Pow(base, exponent)),
        }
    }

    fn whole_power(&mut self, base: Id, power: &Integer) -> Id {
        let size = power.clone().abs();
        let mut product = Id::ONE;
        for bit in (0..size.significant_bits()).rev() {
            product = self.mul(product, product);
            if size.get_bit(bit) {
                product = self.mul(product, base);
            }
        }
        if power.is_negative() { self.div(Id::ONE, product) } else { product }
    }

    pub fn matrix(&mut self, rows: usize, columns: usize, entries: &[(usize, usize, Id)]) -> Id {
        let entries = entries.iter().filter(|entry| entry.2 != Id::ZERO);
        let (cells, values) = entries.map(|&(row, column, value)| ((row, column), value)).unzip();
        self.insert(Node::Matrix(Arc::new(Pattern { rows, columns, cells }), values))
    }

    /// The x with A x = `right`, for the matrix with these rows.
    pub fn solution(&mut self, rows: &[Vec<Id>], right: Vec<Id>, singular: IfSingular) -> Vec<Id> {
        let columns = rows.first().map_or(0, Vec::len);
        let entries =
            rows.iter().enumerate().flat_map(|(i, row)| row.iter().enumerate().map(move |(j, entry)| (i, j, *entry)));
        let matrix = self.matrix(rows.len(), columns, &entries.collect::<Vec<_>>());
        let solution = self.insert(Node::Solve { matrix, right, singular });
        (0..columns).map(|index| self.entry(solution, index)).collect()
    }

    /// The nodes at or below these that depend on any of `kinds`, inputs first.
    pub fn below(&self, roots: impl IntoIterator<Item = Id>, kinds: Uses) -> Vec<Id> {
        let mut seen = FxHashSet::default();
        let mut stack: Vec<Id> = roots.into_iter().collect();
        let mut found = Vec::new();
        while let Some(id) = stack.pop() {
            if self.uses(id, kinds) && seen.insert(id) {
                found.push(id);
                stack.extend(self.node(id).inputs());
            }
        }
        found.sort_unstable();
        found
    }

    pub fn variables_in(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Variable> {
        self.below(roots, Uses::VARIABLE).into_iter().filter_map(|id| self.as_variable(id)).collect()
    }
}
