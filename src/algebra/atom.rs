//! The indivisible things that polynomials are made of, and the table that numbers them.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Poly, Ratio, Value, engine, factor, sign};
use crate::expr::{Expr, Function, Name};

/// What a leaf stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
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

/// The functions whose arguments are split into terms by their addition theorems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wave {
    Sin,
    Cos,
    Sinh,
    Cosh,
    Exp,
}

impl Wave {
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
    Leaf(Expr, Role),
    /// Cos² and cosh² are always rewritten in the sine.
    Wave(Wave, Scaled),
    /// The root of this degree that is not negative.
    Root(Poly, u32),
    Sign(Poly),
    /// A logarithm or an inverse circular function.
    Inverse(Function, Vec<Value>),
    Unspecified {
        name: Name,
        order: u32,
        argument: Value,
    },
    /// An intermediate that is kept whole, with the letter that suits it.
    Held(Value, &'static str),
}

impl Atom {
    /// The values directly inside it.
    pub fn arguments(&self) -> Vec<Value> {
        match self {
            Self::Leaf(..) => Vec::new(),
            Self::Wave(_, angle) => vec![angle.base.clone()],
            Self::Root(poly, _) | Self::Sign(poly) => vec![Value::from(poly.clone())],
            Self::Inverse(_, arguments) => arguments.clone(),
            Self::Unspecified { argument, .. } | Self::Held(argument, _) => vec![argument.clone()],
        }
    }
}

/// An atom's number. An atom is numbered after everything inside it or in its relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

struct Entry {
    atom: Rc<Atom>,
    /// One bit for the role of each leaf inside it.
    roles: u8,
    relation: Option<(u32, Poly)>,
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    numbers: FxHashMap<Rc<Atom>, Var>,
    /// The first wave met for each base, among circular functions and among the others.
    first_waves: FxHashMap<(bool, Value), (Ratio, bool)>,
    has_mixed_waves: bool,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

/// Starts Symbolica, and forgets all atoms and assumptions. Earlier values must not be used again.
pub fn start() {
    engine::symbols(1);
    TABLE.take();
    factor::forget();
    sign::forget();
}

/// Whether some base has waves of two scales, or both exp and sinh, which need relating.
pub(super) fn has_mixed_waves() -> bool {
    TABLE.with_borrow(|table| table.has_mixed_waves)
}

impl Var {
    pub fn of(atom: Atom) -> Self {
        if let Some(known) = TABLE.with_borrow(|table| table.numbers.get(&atom).copied()) {
            return known;
        }
        let square = |wave, angle: &Scaled| Poly::from(Self::of(Atom::Wave(wave, angle.clone()))).pow(2);
        let relation = match &atom {
            Atom::Wave(Wave::Cos, angle) => Some((2, &Poly::constant(1) - &square(Wave::Sin, angle))),
            Atom::Wave(Wave::Cosh, angle) => Some((2, &Poly::constant(1) + &square(Wave::Sinh, angle))),
            Atom::Root(radicand, degree) => Some((*degree, radicand.clone())),
            Atom::Sign(_) => Some((2, Poly::constant(1))),
            _ => None,
        };
        let roles = match &atom {
            Atom::Leaf(_, role) => 1 << *role as u8,
            _ => atom.arguments().iter().flat_map(Value::vars).fold(0, |roles, var| roles | var.roles()),
        };
        TABLE.with_borrow_mut(|table| {
            if let Atom::Wave(wave, angle) = &atom {
                let own = (angle.scale.clone(), *wave == Wave::Exp);
                let first = table.first_waves.entry((wave.is_circular(), angle.base.clone())).or_insert(own.clone());
                table.has_mixed_waves |= *first != own;
            }
            let (var, atom) = (Self(table.entries.len() as u32), Rc::new(atom));
            table.numbers.insert(atom.clone(), var);
            table.entries.push(Entry { atom, roles, relation });
            var
        })
    }

    pub fn leaf(expr: Expr, role: Role) -> Self {
        Self::of(Atom::Leaf(expr, role))
    }

    fn read<T>(self, read: impl FnOnce(&Entry) -> T) -> T {
        TABLE.with_borrow(|table| read(&table.entries[self.0 as usize]))
    }

    pub fn atom(self) -> Rc<Atom> {
        self.read(|entry| entry.atom.clone())
    }

    /// The power of it that is rewritten, and what that power equals.
    pub fn relation(self) -> Option<(u32, Poly)> {
        self.read(|entry| entry.relation.clone())
    }

    fn roles(self) -> u8 {
        self.read(|entry| entry.roles)
    }

    /// Whether it is, or has inside it, a leaf of this role.
    pub fn has(self, role: Role) -> bool {
        self.roles() & 1 << role as u8 != 0
    }

    /// The last role, in their order, among the leaves in it. A number counts as a parameter.
    pub fn role(self) -> Role {
        use Role::*;
        let last_first = [Multiplier, Acceleration, Speed, Coordinate, Time, InitialSpeed, InitialCoordinate];
        last_first.into_iter().find(|role| self.has(*role)).unwrap_or(Parameter)
    }

    pub fn is_leaf(self) -> bool {
        self.read(|entry| matches!(*entry.atom, Atom::Leaf(..)))
    }

    pub fn is_held(self) -> bool {
        self.read(|entry| matches!(*entry.atom, Atom::Held(..)))
    }

    pub fn number(self) -> u32 {
        self.0
    }
}
