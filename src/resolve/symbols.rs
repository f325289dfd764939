//! The symbol table: what each name is, where it is declared, and where it is used.

use std::collections::BTreeSet;

use index_vec::{IndexVec, define_index_type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Span;
use crate::expr::{BodyId, Name};
use crate::syntax::{Label, PartKind};
use crate::units::WrittenUnit;

define_index_type! {
    struct SymbolId = u32;
}

define_index_type! {
    /// A statement at one pass of the loops around it.
    pub struct InstanceId = u32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Time,
    Pi,
    Parameter {
        positive: bool,
    },
    Coordinate,
    /// New in the chart.
    ChartCoordinate,
    Function,
    Body(BodyId),
    Frame(InstanceId),
    /// Named by this `speeds`, or a component of what is.
    Speed(InstanceId),
    /// Named by this `let`.
    Let(InstanceId),
    /// Named by this `derive`.
    Result(InstanceId),
    Const,
    Constraint,
    Part(PartKind, InstanceId),
    Case,
}

/// Constraints and parts, and cases, are named apart from everything else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    Values,
    Constraints,
    Cases,
}

impl Role {
    pub fn is_coordinate(self) -> bool {
        matches!(self, Self::Coordinate | Self::ChartCoordinate)
    }

    pub fn is_parameter(self) -> bool {
        matches!(self, Self::Parameter { .. })
    }

    /// The statement that gives a named expression its value.
    pub fn definition(self) -> Option<InstanceId> {
        if let Self::Let(instance) | Self::Result(instance) = self { Some(instance) } else { None }
    }

    pub fn is_named_expression(self) -> bool {
        self.definition().is_some()
    }

    /// Whether `name[1]` could be a component.
    pub fn may_be_vector(self) -> bool {
        matches!(self, Self::Body(_) | Self::Frame(_) | Self::Let(_) | Self::Result(_) | Self::Speed(_))
    }

    pub fn namespace(self) -> Namespace {
        match self {
            Self::Constraint | Self::Part(..) => Namespace::Constraints,
            Self::Case => Namespace::Cases,
            _ => Namespace::Values,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Pi => "the number π",
            Self::Parameter { .. } => "a parameter",
            Self::Coordinate => "a coordinate",
            Self::ChartCoordinate => "a coordinate of the chart",
            Self::Function => "a function",
            Self::Body(_) => "a particle or body",
            Self::Let(_) | Self::Result(_) => "a named expression",
            Self::Speed(_) => "a named speed",
            Self::Const => "a `const`",
            Self::Constraint => "a constraint",
            Self::Frame(_) => "a frame",
            Self::Part(kind, _) => {
                ["a rod", "a string", "a spring", "a surface", "a contact", "an impulse"][kind as usize]
            }
            Self::Case => "a case",
        }
    }
}

/// A declaration in a loop makes a symbol on each pass, all with one span.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Name,
    pub role: Role,
    pub span: Span,
    /// The `x` of one that was declared as `x[i]`.
    pub family: Option<Name>,
    /// As declared. Those that are inferred are in the `System`.
    pub unit: Option<WrittenUnit>,
}

/// A word, or a piece of one, that refers to a symbol.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    pub namespace: Namespace,
    pub name: Name,
    /// With an index after it, it refers to all the symbols that an index can make of the name.
    pub indexed: bool,
    /// Its start and end among the bytes of the cleaned word, where it is only a piece of that.
    pub piece: Option<(usize, usize)>,
}

impl Mention {
    pub fn of(label: &Label, namespace: Namespace) -> Self {
        let (span, name) = (label.word.span, label.word.name.clone());
        Self { span, namespace, name, indexed: !label.indices.is_empty(), piece: None }
    }
}

pub struct Symbols {
    all: IndexVec<SymbolId, Symbol>,
    by_name: FxHashMap<(Namespace, Name), SymbolId>,
    /// For each stem that an index may follow, the symbols that have it.
    families: FxHashMap<(Namespace, Name), Vec<SymbolId>>,
    /// Names such as `Δx` by their ASCII spelling, which the rules for words do not undo.
    spelt: FxHashMap<String, Name>,
    mentions: BTreeSet<Mention>,
    /// The spans of the mentions, by what they say.
    uses: FxHashMap<(Namespace, Name, bool), Vec<Span>>,
    /// Perhaps declared by a statement that could not be read.
    doubtful: FxHashSet<Name>,
}

impl Symbols {
    /// The coordinate whose momentum this name is, as θ is for an undeclared `p_θ`.
    pub fn conjugate_to(&self, name: &Name) -> Option<Name> {
        let coordinate = crate::syntax::spelling::name_of(name.subscript().filter(|_| name.stem() == "p")?);
        (self.role(name).is_none() && self.role(&coordinate).is_some_and(Role::is_coordinate)).then_some(coordinate)
    }

    pub(super) fn new(doubtful: &[Name]) -> Self {
        let mut symbols = Self {
            all: IndexVec::new(),
            by_name: FxHashMap::default(),
            families: FxHashMap::default(),
            spelt: FxHashMap::default(),
            mentions: BTreeSet::new(),
            uses: FxHashMap::default(),
            doubtful: doubtful.iter().cloned().collect(),
        };
        for (name, role) in [("t", Role::Time), ("π", Role::Pi)] {
            symbols.insert(Symbol { name: Name::new(name), role, span: Span::default(), family: None, unit: None });
        }
        symbols
    }

    pub(super) fn insert(&mut self, symbol: Symbol) {
        let (id, name, namespace) = (self.all.next_idx(), &symbol.name, symbol.role.namespace());
        for stem in stems(&symbol) {
            self.families.entry((namespace, stem)).or_default().push(id);
        }
        let mixed = |part: &str| !part.is_ascii() && part.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
        if namespace == Namespace::Values && (mixed(name.stem()) || name.subscript().is_some_and(mixed)) {
            self.spelt.insert(name.ascii(), name.clone());
        }
        self.by_name.insert((namespace, name.clone()), id);
        self.all.push(symbol);
    }

    /// Gives back any unit that the value had before.
    pub(super) fn set_unit(&mut self, name: &Name, unit: WrittenUnit) -> Option<WrittenUnit> {
        let id = self.id(Namespace::Values, name)?;
        self.all[id].unit.replace(unit)
    }

    pub(super) fn mention(&mut self, mention: Mention) {
        if self.mentions.insert(mention.clone()) {
            self.uses.entry((mention.namespace, mention.name, mention.indexed)).or_default().push(mention.span);
        }
    }

    pub(super) fn doubt(&mut self, name: &Name) {
        self.doubtful.insert(name.clone());
    }

    pub fn is_doubtful(&self, name: &Name) -> bool {
        self.doubtful.contains(name)
    }

    /// Whether every declaration could be read.
    pub fn is_whole(&self) -> bool {
        self.doubtful.is_empty()
    }

    fn id(&self, namespace: Namespace, name: &Name) -> Option<SymbolId> {
        self.by_name.get(&(namespace, name.clone())).copied()
    }

    pub fn find(&self, namespace: Namespace, name: &Name) -> Option<&Symbol> {
        self.id(namespace, name).map(|id| &self.all[id])
    }

    /// The value with this name.
    pub fn get(&self, name: &Name) -> Option<&Symbol> {
        self.find(Namespace::Values, name)
    }

    pub fn role(&self, name: &Name) -> Option<Role> {
        self.get(name).map(|symbol| symbol.role)
    }

    /// The values that an index can make of this stem.
    pub fn family(&self, stem: &Name) -> impl DoubleEndedIterator<Item = &Symbol> {
        self.members(Namespace::Values, stem)
    }

    pub fn members(&self, namespace: Namespace, stem: &Name) -> impl DoubleEndedIterator<Item = &Symbol> {
        self.families.get(&(namespace, stem.clone())).map_or(&[][..], Vec::as_slice).iter().map(|id| &self.all[*id])
    }

    pub fn spelt_as(&self, name: &Name) -> Option<&Name> {
        if self.spelt.is_empty() { None } else { self.spelt.get(&name.ascii()) }
    }

    /// All that the file declares, in the order in which they were.
    pub fn declared(&self) -> impl Iterator<Item = &Symbol> {
        self.all.iter().filter(|symbol| !matches!(symbol.role, Role::Time | Role::Pi))
    }

    pub fn names_in(&self, namespace: Namespace) -> impl Iterator<Item = &Name> {
        self.declared().filter(move |symbol| symbol.role.namespace() == namespace).map(|symbol| &symbol.name)
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.iter()
    }

    /// What the text at this byte refers to or declares. A word such as `mgl`, or `x[i]`, gives several.
    pub fn at(&self, offset: usize) -> Vec<&Symbol> {
        let covers = |span: Span| (span.start..span.end).contains(&offset);
        let referents = |mention: &Mention| {
            let members = mention.indexed.then(|| self.members(mention.namespace, &mention.name));
            self.find(mention.namespace, &mention.name)
                .into_iter()
                .chain(members.into_iter().flatten())
                .collect::<Vec<_>>()
        };
        let used: Vec<_> = self.mentions.iter().filter(|mention| covers(mention.span)).flat_map(referents).collect();
        if used.is_empty() { self.declared().filter(|symbol| covers(symbol.span)).collect() } else { used }
    }

    /// Where the symbol is used, by its name or by its stem and an index.
    pub fn uses(&self, symbol: &Symbol) -> impl Iterator<Item = Span> {
        let named = [(symbol.name.clone(), false), (symbol.name.clone(), true)];
        let (keys, namespace) =
            (named.into_iter().chain(stems(symbol).map(|stem| (stem, true))), symbol.role.namespace());
        keys.filter_map(move |(name, indexed)| self.uses.get(&(namespace, name, indexed))).flatten().copied()
    }
}

/// What an index may follow to make this symbol's name: `x` for `x₁`, and also `x_cm` for `x_cm[1]`.
fn stems(symbol: &Symbol) -> impl Iterator<Item = Name> + use<> {
    let plain = symbol.name.subscript().map(|_| Name::new(symbol.name.stem()));
    let declared = symbol.family.clone().filter(|family| Some(family) != plain.as_ref());
    plain.into_iter().chain(declared)
}
