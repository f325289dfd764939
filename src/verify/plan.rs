//! Everything that is to be checked, grouped so that checks at the same states share them.

use rustc_hash::FxHashMap;

use crate::derivation::Condition;
use crate::expr::{Expr, Kind, Name, Quantity};
use crate::model::Given;

pub type Equilibrium = Vec<(Name, Expr)>;

/// What is said to hold at every state.
#[derive(Clone, Debug)]
pub enum Subject {
    /// Pairs of scalars.
    Equal(Vec<(Expr, Expr)>),
    /// Pairs of scalars, the greater first.
    AtLeast(Vec<(Expr, Expr)>),
    /// Values, targets and tolerances.
    Near(Vec<(Expr, Expr, Expr)>),
    /// Nothing moves the system from this rest.
    Balanced(Equilibrium),
    Undamped(Equilibrium),
    /// This is one of the squared frequencies.
    Frequency(Equilibrium, Expr),
    /// This velocity constraint passes Frobenius' test.
    Untwisted(usize),
    /// This velocity constraint is a total derivative.
    Exact(usize),
    /// This velocity constraint has no term free of speeds.
    Undriven(usize),
    /// These rows of DG are dependent.
    Dependent(Vec<usize>),
}

impl Subject {
    /// Compares two scalars or vectors; a scalar zero stands for a vector of zeros.
    pub fn equal(left: &Expr, right: &Expr) -> Self {
        Self::Equal(paired(left, right))
    }

    pub fn zero(value: &Expr) -> Self {
        Self::equal(value, &Expr::number(0))
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Self::Equal(pairs) | Self::AtLeast(pairs) => pairs.iter().flat_map(|(a, b)| [a, b]).collect(),
            Self::Near(triples) => triples.iter().flat_map(|(a, b, _)| [a, b]).collect(),
            Self::Balanced(rest) | Self::Undamped(rest) => rest.iter().map(|pair| &pair.1).collect(),
            Self::Frequency(rest, value) => rest.iter().map(|pair| &pair.1).chain([value]).collect(),
            Self::Untwisted(_) | Self::Exact(_) | Self::Undriven(_) | Self::Dependent(_) => Vec::new(),
        }
    }
}

/// A component that one side lacks has no value there, so that it cannot pass.
pub fn paired(left: &Expr, right: &Expr) -> Vec<(Expr, Expr)> {
    let sides = [left, right].map(|side| (side, side.components()));
    let count = sides[0].1.len().max(sides[1].1.len());
    let component = |(whole, parts): &(&Expr, Vec<Expr>), index: usize| match parts.get(index) {
        _ if whole.is_integer(0) => Expr::number(0),
        Some(part) if parts.len() == count => part.clone(),
        _ => Expr::new(Kind::Vector(Vec::new())),
    };
    (0..count).map(|index| (component(&sides[0], index), component(&sides[1], index))).collect()
}

/// How much rests on a check, which decides how far it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    /// A second opinion on what exact algebra has shown.
    Proved,
    /// The right side is printed as checked.
    Printed,
    /// Nothing else speaks for it.
    Open,
}

#[derive(Clone, Debug)]
pub struct Check {
    pub subject: Subject,
    /// It says nothing where one of these fails.
    pub conditions: Vec<Condition>,
    pub stake: Stake,
    /// Whether it is simply left out if no state is found, so that the search may be short.
    pub dispensable: bool,
}

impl Check {
    pub fn new(subject: Subject, stake: Stake) -> Self {
        Self { subject, conditions: Vec::new(), stake, dispensable: false }
    }
}

pub fn condition_value(condition: &Condition) -> &Expr {
    let (Condition::NonZero(value) | Condition::NotNegative(value) | Condition::Positive(value)) = condition;
    value
}

/// Which states some checks are made at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    pub given: Given,
    /// A further equation: the unknown of a `solve`, and its value.
    pub solved: Option<(Expr, Expr)>,
    pub with_start: bool,
}

pub struct Group {
    pub setting: Setting,
    pub checks: Vec<Check>,
}

/// The place of a check in a plan.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    pub group: usize,
    pub check: usize,
}

/// What an expression has in it somewhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    pub initial: bool,
    pub time: bool,
    pub sign: bool,
    /// A `solve` or a mode.
    pub implicit: bool,
    /// Anything that is not a number.
    pub symbolic: bool,
}

#[derive(Default)]
pub struct Plan {
    pub groups: Vec<Group>,
    places: FxHashMap<Setting, usize>,
    contents: FxHashMap<Expr, Contents>,
}

impl Plan {
    pub fn add(&mut self, given: &Given, check: Check) -> Ticket {
        self.add_solved(given.clone(), None, check)
    }

    pub fn add_solved(&mut self, given: Given, solved: Option<(Expr, Expr)>, check: Check) -> Ticket {
        let mut exprs = check.subject.exprs().into_iter().chain(check.conditions.iter().map(condition_value));
        let with_start =
            given.0.iter().any(|entry| entry.target.is_initial()) || exprs.any(|expr| self.contents(expr).initial);
        let setting = Setting { given, solved, with_start };
        let group = *self.places.entry(setting).or_insert_with_key(|setting| {
            self.groups.push(Group { setting: setting.clone(), checks: Vec::new() });
            self.groups.len() - 1
        });
        self.groups[group].checks.push(check);
        Ticket { group, check: self.groups[group].checks.len() - 1 }
    }

    pub fn contents(&mut self, expr: &Expr) -> Contents {
        if let Some(known) = self.contents.get(expr) {
            return *known;
        }
        let kind = expr.kind();
        let own = Contents {
            initial: matches!(kind, Kind::Initial(_)),
            time: matches!(kind, Kind::Time),
            sign: matches!(kind, Kind::Call(crate::expr::Function::Sign, _)),
            implicit: matches!(kind, Kind::Quantity(Quantity::Solve { .. } | Quantity::Mode { .. })),
            symbolic: matches!(kind, Kind::Time | Kind::Symbol(_) | Kind::Unspecified { .. } | Kind::Quantity(_)),
        };
        let contents = expr.children().into_iter().fold(own, |all, child| {
            let below = self.contents(child);
            Contents {
                initial: all.initial || below.initial,
                time: all.time || below.time,
                sign: all.sign || below.sign,
                implicit: all.implicit || below.implicit,
                symbolic: all.symbolic || below.symbolic,
            }
        });
        self.contents.insert(expr.clone(), contents);
        contents
    }
}
