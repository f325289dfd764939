//! The indivisible things that polynomials are made of, and the table that numbers them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::fraction::Value;
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::expr::{Expr, Function, Kind, Name};

/// What a symbol stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SymbolKind {
    /// A parameter, π, or a named constant.
    Parameter,
    InitialCoordinate,
    InitialSpeed,
    Time,
    Coordinate,
    Speed,
    Acceleration,
    Multiplier,
}

/// `scale · base`, where the scale is positive and the base is one term without a coefficient.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scaled {
    pub scale: Ratio,
    pub base: Value,
}

impl Scaled {
    pub fn value(&self) -> Value {
        self.base.scaled(&self.scale)
    }
}

/// The circular and hyperbolic functions and exp, whose arguments are split into terms by their addition theorems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trig {
    Sin,
    Cos,
    Sinh,
    Cosh,
    Exp,
}

impl Trig {
    pub fn function(self) -> Function {
        match self {
            Self::Sin => Function::Sin,
            Self::Cos => Function::Cos,
            Self::Sinh => Function::Sinh,
            Self::Cosh => Function::Cosh,
            Self::Exp => Function::Exp,
        }
    }

    pub fn is_circular(self) -> bool {
        matches!(self, Self::Sin | Self::Cos)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// Prints as this expression.
    Symbol(Expr, SymbolKind),
    /// Cos² and cosh² are always rewritten in the sine.
    Trig(Trig, Scaled),
    /// The root of this degree that is not negative.
    Root(Poly, u32),
    Sign(Poly),
    /// A logarithm, an inverse circular function or a complete elliptic integral.
    Inverse(Function, Vec<Value>),
    Unspecified {
        name: Name,
        orders: Vec<u32>,
        arguments: Vec<Value>,
    },
    /// An intermediate that is kept whole, with the letter that suits it.
    Intermediate(Value, &'static str),
}

impl Atom {
    /// The derivative of an unspecified function by each of its arguments.
    pub fn slopes(&self) -> Vec<Value> {
        let Self::Unspecified { name, orders, arguments } = self else { return Vec::new() };
        let by = |index: usize| {
            let orders = orders.iter().enumerate().map(|(place, own)| own + u32::from(place == index)).collect();
            Var::of(Self::Unspecified { name: name.clone(), orders, arguments: arguments.clone() }).into()
        };
        (0..orders.len()).map(by).collect()
    }

    /// The same unspecified function of other arguments.
    pub fn of_arguments(&self, arguments: Vec<Value>) -> Value {
        match self {
            Self::Unspecified { name, orders, .. } => {
                Var::of(Self::Unspecified { name: name.clone(), orders: orders.clone(), arguments })
            }
            other => Var::of(other.clone()),
        }
        .into()
    }

    /// The values directly inside it.
    pub fn arguments(&self) -> Vec<Value> {
        match self {
            Self::Symbol(..) => Vec::new(),
            Self::Trig(_, angle) => vec![angle.base.clone()],
            Self::Root(poly, _) | Self::Sign(poly) => vec![Value::from(poly.clone())],
            Self::Inverse(_, arguments) | Self::Unspecified { arguments, .. } => arguments.clone(),
            Self::Intermediate(argument, _) => vec![argument.clone()],
        }
    }
}

struct Entry {
    atom: Rc<Atom>,
    /// Of the symbols inside it, distinct and in order.
    kinds: SmallVec<[SymbolKind; 8]>,
    relation: Option<(u32, Poly)>,
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    numbers: FxHashMap<Rc<Atom>, Var>,
    /// The scale first met for each base, and whether that was in exp, among circular functions and among the others.
    first_angles: FxHashMap<(bool, Value), (Ratio, bool)>,
    has_mixed_angles: bool,
    /// The degree first met for each radicand.
    first_degrees: FxHashMap<Poly, u32>,
    has_mixed_roots: bool,
}

// One table for the thread, so that a value is a plain number to copy and compare. It only numbers atoms by their
// structure: nothing in it depends on what is assumed.
thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

pub fn forget_atoms() {
    TABLE.take();
}

/// Whether some base stands at two scales, or both exp and sinh, which need relating.
pub(super) fn has_mixed_angles() -> bool {
    TABLE.with_borrow(|table| table.has_mixed_angles)
}

/// Whether some radicand stands under roots of two degrees.
pub(super) fn has_mixed_roots() -> bool {
    TABLE.with_borrow(|table| table.has_mixed_roots)
}

impl Var {
    pub fn of(atom: Atom) -> Self {
        if let Some(known) = TABLE.with_borrow(|table| table.numbers.get(&atom).copied()) {
            return known;
        }
        let square = |trig, angle: &Scaled| Poly::from(Self::of(Atom::Trig(trig, angle.clone()))).pow(2);
        let relation = match &atom {
            Atom::Trig(Trig::Cos, angle) => Some((2, &Poly::constant(1) - &square(Trig::Sin, angle))),
            Atom::Trig(Trig::Cosh, angle) => Some((2, &Poly::constant(1) + &square(Trig::Sinh, angle))),
            Atom::Root(radicand, degree) => Some((*degree, radicand.clone())),
            Atom::Sign(_) => Some((2, Poly::constant(1))),
            _ => None,
        };
        let mut kinds: SmallVec<[SymbolKind; 8]> = match &atom {
            Atom::Symbol(_, kind) => [*kind].into_iter().collect(),
            _ => atom
                .arguments()
                .iter()
                .flat_map(Value::vars)
                .flat_map(|var| var.read(|own| own.kinds.clone()))
                .collect(),
        };
        kinds.sort_unstable();
        kinds.dedup();
        TABLE.with_borrow_mut(|table| {
            if let Atom::Trig(trig, angle) = &atom {
                let own = (angle.scale.clone(), *trig == Trig::Exp);
                let first = table.first_angles.entry((trig.is_circular(), angle.base.clone())).or_insert(own.clone());
                table.has_mixed_angles |= *first != own;
            } else if let Atom::Root(radicand, degree) = &atom {
                table.has_mixed_roots |= table.first_degrees.entry(radicand.clone()).or_insert(*degree) != degree;
            }
            let (var, atom) = (Self::numbered(table.entries.len()), Rc::new(atom));
            table.numbers.insert(atom.clone(), var);
            table.entries.push(Entry { atom, kinds, relation });
            var
        })
    }

    pub fn symbol(expr: Expr, kind: SymbolKind) -> Self {
        Self::of(Atom::Symbol(expr, kind))
    }

    fn read<T>(self, read: impl FnOnce(&Entry) -> T) -> T {
        TABLE.with_borrow(|table| read(&table.entries[self.number() as usize]))
    }

    pub fn atom(self) -> Rc<Atom> {
        self.read(|entry| entry.atom.clone())
    }

    /// The power of it that is rewritten, and what that power equals.
    pub fn relation(self) -> Option<(u32, Poly)> {
        self.read(|entry| entry.relation.clone())
    }

    /// Whether it is, or has inside it, a symbol of this kind.
    pub fn has(self, kind: SymbolKind) -> bool {
        self.read(|entry| entry.kinds.contains(&kind))
    }

    /// The last kind, in their order, among the symbols in it. A number counts as a parameter.
    pub fn kind(self) -> SymbolKind {
        self.read(|entry| entry.kinds.last().copied()).unwrap_or(SymbolKind::Parameter)
    }

    /// Whether it has more in it than parameters: time, or the state at present or at the start.
    pub fn varies(self) -> bool {
        self.kind() != SymbolKind::Parameter
    }

    pub fn is_symbol(self) -> bool {
        self.read(|entry| matches!(*entry.atom, Atom::Symbol(..)))
    }

    pub fn is_logarithm(self) -> bool {
        self.read(|entry| matches!(*entry.atom, Atom::Inverse(Function::Ln, _)))
    }

    pub fn is_intermediate(self) -> bool {
        self.read(|entry| matches!(*entry.atom, Atom::Intermediate(..)))
    }
}

impl Value {
    pub fn pi() -> Self {
        Var::symbol(Expr::new(Kind::Pi), SymbolKind::Parameter).into()
    }

    pub fn has(&self, kind: SymbolKind) -> bool {
        self.any_var(|var| var.has(kind))
    }

    /// Whether it is the same at every instant of a motion, by its look alone.
    pub fn is_steady(&self) -> bool {
        !self.any_var(|var| var.kind() >= SymbolKind::Time)
    }

    pub fn has_steady_denominator(&self) -> bool {
        self.denominator.iter().flat_map(|(factor, _)| factor.powers()).all(|(var, _)| var.kind() < SymbolKind::Time)
    }

    /// The symbols at any depth, in order. π is not counted.
    pub fn symbols(&self) -> BTreeSet<Var> {
        let pi = Self::pi().as_var();
        self.atoms().into_iter().filter(|var| var.is_symbol() && Some(*var) != pi).collect()
    }

    /// Whether this symbol is in it, at any depth.
    pub fn holds(&self, symbol: Var) -> bool {
        self.atoms().contains(&symbol)
    }

    /// The atoms at any depth, in order.
    pub fn atoms(&self) -> Vec<Var> {
        let (mut seen, mut open) = (FxHashSet::default(), self.vars());
        while let Some(var) = open.pop() {
            if seen.insert(var) {
                open.extend(var.atom().arguments().iter().flat_map(Self::vars));
            }
        }
        let mut atoms: Vec<_> = seen.into_iter().collect();
        atoms.sort_unstable();
        atoms
    }
}

/// Applies the atoms' relations until none applies.
pub fn reduced(mut poly: Poly) -> Poly {
    loop {
        let excess = |&(var, power): &(Var, u32)| power > 1 && var.relation().is_some_and(|(least, _)| power >= least);
        let Some((var, _)) = poly.powers().filter(excess).max() else { return poly };
        let Some((degree, value)) = var.relation() else { return poly };
        poly = poly.rewritten(var, degree, &value);
    }
}
