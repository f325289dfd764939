//! The nodes of a graph, and their arithmetic.

use std::ops::{BitOr, Neg};

use rug::Rational;
use rustc_hash::{FxHashMap, FxHashSet};

use super::residues::opposite;
use crate::algebra::polynomial::Var;
use crate::algebra::sample::{Enclosure, Point};
use crate::algebra::signs::Assumptions;
use crate::algebra::value::{SymbolKind, Value};
use crate::expr::{Function, Name};

/// A node or its negative. A node comes after its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

impl Id {
    pub const ZERO: Self = Self(0);
    /// What a division by zero gives, and all that is made of that.
    pub const UNDEFINED: Self = Self(2);
    pub const ONE: Self = Self(4);

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn unsigned(self) -> Self {
        Self(self.0 & !1)
    }

    /// Its negative if the other is negated.
    pub fn signed_as(self, other: Self) -> Self {
        if other.is_negated() { -self } else { self }
    }

    fn index(self) -> usize {
        (self.0 / 2) as usize
    }
}

impl Neg for Id {
    type Output = Self;

    fn neg(self) -> Self {
        if self < Self::ONE { self } else { Self(self.0 ^ 1) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Undefined,
    /// Not negative.
    Number(Box<Rational>),
    Symbol(Var),
    Add([Id; 2]),
    Mul([Id; 2]),
    Div([Id; 2]),
    Pow([Id; 2]),
    Call(Function, Vec<Id>),
    /// With the order of its derivative by each argument.
    Unspecified(Box<(Name, Vec<u32>)>, Vec<Id>),
}

impl Node {
    pub fn inputs(&self) -> &[Id] {
        match self {
            Self::Undefined | Self::Number(_) | Self::Symbol(_) => &[],
            Self::Add(pair) | Self::Mul(pair) | Self::Div(pair) | Self::Pow(pair) => pair,
            Self::Call(_, all) | Self::Unspecified(_, all) => all,
        }
    }
}

/// The kinds of symbol that a node holds. π is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u16);

impl Kinds {
    pub const POSITIONS: Self = Self::of(SymbolKind::Coordinate);
    pub const SPEEDS: Self = Self::of(SymbolKind::Speed);

    pub const MULTIPLIERS: Self = Self::of(SymbolKind::Multiplier);
    pub const UNKNOWNS: Self = Self::from(SymbolKind::Acceleration);
    pub const MOVING: Self = Self::from(SymbolKind::Time);
    pub const ANY: Self = Self::from(SymbolKind::Parameter);
    /// It divides by something that moves.
    const POLES: Self = Self(1 << 8);

    pub const fn of(kind: SymbolKind) -> Self {
        Self(1 << kind as u16)
    }

    const fn from(first: SymbolKind) -> Self {
        Self(0xFF >> (first as u16) << (first as u16))
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Which nodes are taken for one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sharing {
    /// Those with the same operation on the same inputs. Only such a graph serves for proofs.
    Exact,
    /// Also those that agree at a random point modulo a prime, so that Rᵀ R v is v again. That is wrong about once in
    /// 10¹⁵ times, which the numerical check would catch.
    ByResidue,
}

struct Entry {
    node: Node,
    kinds: Kinds,
    /// The number of operations if nothing were shared.
    size: f32,
    residue: u64,
    /// A bit for each coordinate that it holds; beyond 64 they share them.
    positions: u64,
}

/// A node takes the place of an equal one if it is smaller by this factor.
const WORTH_REPLACING: f32 = 0.7;

pub struct Graph {
    entries: Vec<Entry>,
    known: FxHashMap<Node, Id>,
    position_count: u32,
    by_residue: Option<FxHashMap<u64, Id>>,
    pub(super) assumed: Assumptions,
    /// A generic state that nearly meets the constraints.
    pub(super) point: Point,
    /// A failure has the most terms that were allowed.
    pub(super) expansions: FxHashMap<Id, Result<Value, usize>>,
    pub(super) enclosures: FxHashMap<Id, Enclosure>,
}

impl Graph {
    pub fn new(sharing: Sharing, assumed: &Assumptions, point: Point) -> Self {
        let (entries, known, expansions, enclosures) = Default::default();
        let by_residue = (sharing == Sharing::ByResidue).then(FxHashMap::default);
        let mut graph = Self {
            entries,
            known,
            position_count: 0,
            by_residue,
            assumed: assumed.clone(),
            point,
            expansions,
            enclosures,
        };
        graph.number(0);
        graph.insert(Node::Undefined);
        graph.number(1);
        graph
    }

    pub(super) fn sharing(&self) -> Sharing {
        if self.by_residue.is_some() { Sharing::ByResidue } else { Sharing::Exact }
    }

    /// Without its sign.
    pub fn node(&self, id: Id) -> &Node {
        &self.entries[id.index()].node
    }

    pub fn has(&self, id: Id, kinds: Kinds) -> bool {
        self.entries[id.index()].kinds.0 & kinds.0 != 0
    }

    pub fn size(&self, id: Id) -> f32 {
        self.entries[id.index()].size
    }

    pub(super) fn residue(&self, id: Id) -> u64 {
        let own = self.entries[id.index()].residue;
        if id.is_negated() { opposite(own) } else { own }
    }

    pub fn as_number(&self, id: Id) -> Option<Rational> {
        let Node::Number(size) = self.node(id) else { return None };
        Some(if id.is_negated() { -(**size).clone() } else { (**size).clone() })
    }

    pub fn as_symbol(&self, id: Id) -> Option<Var> {
        if let (Node::Symbol(var), false) = (self.node(id), id.is_negated()) { Some(*var) } else { None }
    }

    pub(super) fn insert(&mut self, node: Node) -> Id {
        if node.inputs().contains(&Id::UNDEFINED) {
            return Id::UNDEFINED;
        } else if let Some(known) = self.known.get(&node) {
            return *known;
        }
        let own = match &node {
            Node::Symbol(var) if Some(*var) != Value::pi().as_var() => Kinds::of(var.kind()),
            Node::Div([_, below]) if self.has(*below, Kinds::MOVING) => Kinds::POLES,
            _ => Kinds::default(),
        };
        let inputs = || node.inputs().iter().map(|input| &self.entries[input.index()]);
        let kinds = inputs().fold(own, |all, input| all | input.kinds);
        let size = inputs().map(|input| input.size).reduce(|a, b| a + b).map_or(0.0, |below| below + 1.0);
        let is_position = own == Kinds::POSITIONS;
        let positions =
            inputs().fold(u64::from(is_position) << (self.position_count % 64), |all, input| all | input.positions);
        self.position_count += u32::from(is_position);
        let (mut id, mut residue) = (Id(2 * self.entries.len() as u32), 0);
        if self.by_residue.is_some() {
            residue = self.residue_of(&node);
            id = self.equal_to(residue, size, kinds, positions).unwrap_or(id);
        }
        if id.index() == self.entries.len() {
            self.by_residue.iter_mut().for_each(|all| _ = all.insert(residue.min(opposite(residue)), id));
            self.entries.push(Entry { node: node.clone(), kinds, size, residue, positions });
        }
        self.known.insert(node, id);
        id
    }

    /// An earlier node with this residue, unless it is much larger or brings in poles, coordinates or other kinds of symbol.
    fn equal_to(&self, residue: u64, size: f32, kinds: Kinds, positions: u64) -> Option<Id> {
        let id = *self.by_residue.as_ref()?.get(&residue.min(opposite(residue)))?;
        let earlier = &self.entries[id.index()];
        let is_better = size == 0.0
            || size < WORTH_REPLACING * earlier.size
            || earlier.kinds.0 & !kinds.0 != 0
            || earlier.positions & !positions != 0;
        (!is_better).then(|| if earlier.residue == residue { id } else { -id })
    }

    pub fn number(&mut self, value: impl Into<Rational>) -> Id {
        let value = value.into();
        if value < 0 { -self.number(-value) } else { self.insert(Node::Number(Box::new(value))) }
    }

    pub fn symbol(&mut self, var: Var) -> Id {
        self.insert(Node::Symbol(var))
    }

    fn numbers(&self, a: Id, b: Id) -> Option<(Rational, Rational)> {
        matches!(self.node(b), Node::Number(_)).then(|| self.as_number(a).zip(self.as_number(b)))?
    }

    pub fn add(&mut self, a: Id, b: Id) -> Id {
        let (a, b) = (a.min(b), a.max(b));
        match self.numbers(a, b) {
            _ if a == Id::ZERO => b,
            _ if a == Id::UNDEFINED => a,
            _ if a == -b => Id::ZERO,
            Some((a, b)) => self.number(a + b),
            None if a == b => self.scaled(a, 2),
            None => self.insert(Node::Add([a.unsigned(), b.signed_as(a)])).signed_as(a),
        }
    }

    pub fn sub(&mut self, a: Id, b: Id) -> Id {
        self.add(a, -b)
    }

    pub fn scaled(&mut self, a: Id, factor: impl Into<Rational>) -> Id {
        let factor = self.number(factor);
        self.mul(factor, a)
    }

    /// The number that a product has as a factor, and the other factor.
    fn coefficient(&self, id: Id) -> Option<(Id, Id)> {
        let Node::Mul([a, b]) = *self.node(id) else { return None };
        [(a, b), (b, a)].into_iter().find(|own| matches!(self.node(own.0), Node::Number(_)))
    }

    pub fn mul(&mut self, first: Id, second: Id) -> Id {
        let (a, b) = (first.unsigned().min(second.unsigned()), first.unsigned().max(second.unsigned()));
        let nested = [(a, b), (b, a)].into_iter().find_map(|(number, other)| {
            matches!(self.node(number), Node::Number(_)).then(|| Some((number, self.coefficient(other)?)))?
        });
        let product = match (self.numbers(a, b), self.node(a), nested) {
            _ if a == Id::UNDEFINED || b == Id::UNDEFINED => Id::UNDEFINED,
            _ if a == Id::ZERO => a,
            _ if a == Id::ONE => b,
            (Some((a, b)), ..) => self.number(a * b),
            (_, Node::Call(Function::Sqrt, square), _) if a == b => square[0],
            (.., Some((outer, (inner, rest)))) => {
                let number = self.mul(outer, inner);
                self.mul(number, rest)
            }
            _ => self.insert(Node::Mul([a, b])),
        };
        product.signed_as(first).signed_as(second)
    }

    pub fn div(&mut self, above: Id, below: Id) -> Id {
        match self.as_number(below) {
            _ if below < Id::ONE => Id::UNDEFINED,
            _ if above < Id::ONE => above,
            Some(number) => self.scaled(above, number.recip()),
            None => self.insert(Node::Div([above.unsigned(), below.unsigned()])).signed_as(above).signed_as(below),
        }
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

    /// The nodes at or below these, without their signs, inputs first.
    pub fn below(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
        while let Some(id) = pending.pop() {
            if seen.insert(id.unsigned()) {
                pending.extend(self.node(id).inputs());
            }
        }
        let mut all = Vec::from_iter(seen);
        all.sort_unstable();
        all
    }

    /// The symbols in these, but for π.
    pub fn symbols(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let is_symbol = |id: &Id| self.as_symbol(*id).is_some() && self.has(*id, Kinds::ANY);
        self.below(roots).into_iter().filter(is_symbol).collect()
    }

    /// How many it takes to work out all of these.
    pub fn operations(&self, roots: &[Id]) -> usize {
        self.below(roots.iter().copied()).into_iter().filter(|id| self.size(*id) > 0.0).count()
    }
}
