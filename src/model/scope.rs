//! What each declared name is.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Span;
use crate::expr::Name;
use crate::syntax::{Run, Statement};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Time,
    Pi,
    Parameter,
    Coordinate,
    /// New in the chart.
    ChartCoordinate,
    /// The place in the system's functions.
    Function(usize),
    /// The place in the system's bodies.
    Body(usize),
    /// Named by `let` or `derive`: the place in the definitions.
    Definition(usize),
    /// The place in the definitions.
    Const(usize),
}

impl Role {
    pub fn is_coordinate(self) -> bool {
        matches!(self, Self::Coordinate | Self::ChartCoordinate)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Pi => "the number π",
            Self::Parameter => "a parameter",
            Self::Coordinate => "a coordinate",
            Self::ChartCoordinate => "a coordinate of the chart",
            Self::Function(_) => "a function",
            Self::Body(_) => "a particle or body",
            Self::Definition(_) => "a named expression",
            Self::Const(_) => "a `const`",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub role: Role,
    /// Whether it was declared as `x[i]`.
    pub indexed: bool,
    pub span: Span,
}

/// A name that holds within a loop, a sum, or the value that a case gives a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Local {
    Index(i64),
    Argument,
}

pub type Locals = Vec<(Name, Local)>;

/// A statement at one pass of the loops around it.
#[derive(Clone)]
pub struct Instance<'a> {
    pub statement: &'a Statement,
    pub locals: Locals,
}

pub struct Definition<'a> {
    pub name: Name,
    pub value: &'a Run,
    pub locals: Locals,
    pub span: Span,
}

pub struct Scope {
    names: FxHashMap<Name, Entry>,
    /// The stems that an index may follow, and whether they name functions.
    families: FxHashMap<Name, bool>,
    /// Names such as `Δx` by their ASCII spelling, which the rules for words do not undo.
    spelt: FxHashMap<String, Name>,
    pub constraints: FxHashMap<Name, Span>,
    pub cases: FxHashMap<Name, Vec<usize>>,
    /// Perhaps declared by a statement that could not be read.
    pub doubtful: FxHashSet<Name>,
    /// False while only the `const`s are known.
    pub complete: bool,
}

impl Scope {
    pub fn new(doubtful: &[Name]) -> Self {
        let given = |role| Entry { role, indexed: false, span: Span::default() };
        let names = [(Name::new("t"), given(Role::Time)), (Name::new("π"), given(Role::Pi))];
        Self {
            names: names.into_iter().collect(),
            families: FxHashMap::default(),
            spelt: FxHashMap::default(),
            constraints: FxHashMap::default(),
            cases: FxHashMap::default(),
            doubtful: doubtful.iter().cloned().collect(),
            complete: false,
        }
    }

    pub fn insert(&mut self, name: &Name, stem: &Name, entry: Entry) {
        let is_function = matches!(entry.role, Role::Function(_));
        if name.subscript().is_some() {
            self.families.insert(Name::new(name.stem()), is_function);
        }
        if entry.indexed {
            self.families.insert(stem.clone(), is_function);
        }
        let mixed = |part: &str| !part.is_ascii() && part.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
        if mixed(name.stem()) || name.subscript().is_some_and(mixed) {
            self.spelt.insert(name.ascii(), name.clone());
        }
        self.names.insert(name.clone(), entry);
    }

    pub fn entry(&self, name: &Name) -> Option<Entry> {
        self.names.get(name).copied()
    }

    pub fn role(&self, name: &Name) -> Option<Role> {
        self.entry(name).map(|entry| entry.role)
    }

    /// `Some` if indexed names have this stem; true if they are functions.
    pub fn family(&self, stem: &Name) -> Option<bool> {
        self.families.get(stem).copied()
    }

    pub fn spelt_as(&self, name: &Name) -> Option<&Name> {
        if self.spelt.is_empty() { None } else { self.spelt.get(&name.ascii()) }
    }

    /// The names that the file declares, in no order.
    pub fn declared(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|(_, entry)| !matches!(entry.role, Role::Time | Role::Pi)).map(|(name, _)| name)
    }
}
