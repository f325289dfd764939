//! Everything that is to be checked, grouped so that checks at the same states share them.

use rustc_hash::FxHashMap;

use crate::derivation::{Closed, Condition};
use crate::expr::quantity::Calculus;
use crate::expr::quantity::{Parameter, Steady};
use crate::expr::{Expr, Function, Kind};
use crate::model::{Given, Phase};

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
    Balanced(Steady),
    Undamped(Steady),
    /// This is one of the squared frequencies.
    Frequency(Steady, Expr),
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
            Self::Balanced(rest) | Self::Undamped(rest) => rest.exprs(),
            Self::Frequency(rest, value) => rest.exprs().into_iter().chain([value]).collect(),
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
pub enum Standing {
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
    pub standing: Standing,
    /// Whether it is simply left out if no state is found, so that the search may be short.
    pub dispensable: bool,
    /// Whether it is a claim, for which a state that refutes it is searched for.
    pub is_claim: bool,
}

impl Check {
    pub fn new(subject: Subject, standing: Standing) -> Self {
        Self { subject, conditions: Vec::new(), standing, dispensable: false, is_claim: false }
    }
}

pub fn condition_value(condition: &Condition) -> &Expr {
    let (Condition::NonZero(value) | Condition::NotNegative(value) | Condition::Positive(value)) = condition;
    value
}

/// Which states some checks are made at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    pub given: Given,
    /// A further equation: the unknown of a `solve`, and its value.
    pub solved: Option<(Expr, Expr)>,
    pub with_start: bool,
    pub phase: Option<Phase>,
}

pub struct Group {
    pub domain: Domain,
    pub checks: Vec<Check>,
}

/// Names a check in a plan.
#[derive(Clone, Copy, Debug)]
pub struct CheckId {
    pub group: usize,
    pub check: usize,
}

/// What an expression has in it somewhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    pub initial: bool,
    pub time: bool,
    /// A function that can jump, as `sign` does, or `atan` of a quotient.
    pub jump: bool,
    /// An absolute value or a root, whose quotients can jump.
    pub bar: bool,
    /// A `solve` or a mode.
    pub implicit: bool,
    /// Anything that is not a number.
    pub symbolic: bool,
}

#[derive(Default)]
pub struct Plan {
    pub groups: Vec<Group>,
    /// That of the statement which is being planned.
    pub phase: Option<Phase>,
    by_domain: FxHashMap<Domain, usize>,
    contents: FxHashMap<Expr, Contents>,
    pub estimates: Vec<Estimated>,
}

/// A closed form to be compared with its numerical procedure.
pub struct Estimated {
    pub closed: Closed,
    pub procedure: Procedure,
    pub phase: Option<Phase>,
}

pub enum Procedure {
    /// The estimator, which takes the other closed forms of the statement as they are.
    Estimator(Vec<Closed>),
    /// Samples of an operator's operand, which is in closed form.
    Operator(Calculus, Expr),
}

impl Plan {
    /// Its place among the estimates. Several statements often rest on one closed form.
    pub fn add_estimate(&mut self, closed: &Closed, procedure: Procedure) -> usize {
        let is_same = |Estimated { closed: own, phase, .. }: &Estimated| {
            (&own.quantity, &own.given, &own.value, phase)
                == (&closed.quantity, &closed.given, &closed.value, &self.phase)
        };
        self.estimates.iter().position(is_same).unwrap_or_else(|| {
            self.estimates.push(Estimated { closed: closed.clone(), procedure, phase: self.phase.clone() });
            self.estimates.len() - 1
        })
    }

    pub fn add(&mut self, given: &Given, check: Check) -> CheckId {
        self.add_solved(given.clone(), None, check)
    }

    pub fn add_solved(&mut self, given: Given, solved: Option<(Expr, Expr)>, check: Check) -> CheckId {
        let mut exprs = check.subject.exprs().into_iter().chain(check.conditions.iter().map(condition_value));
        let with_start = given.has_start() || exprs.any(|expr| self.contents(expr).initial);
        let domain = Domain { given, solved, with_start, phase: self.phase.clone() };
        let group = *self.by_domain.entry(domain).or_insert_with_key(|domain| {
            self.groups.push(Group { domain: domain.clone(), checks: Vec::new() });
            self.groups.len() - 1
        });
        self.groups[group].checks.push(check);
        CheckId { group, check: self.groups[group].checks.len() - 1 }
    }

    pub fn contents(&mut self, expr: &Expr) -> Contents {
        if let Some(known) = self.contents.get(expr) {
            return *known;
        }
        let kind = expr.kind();
        let own = Contents {
            initial: matches!(kind, Kind::Initial(_)),
            time: matches!(kind, Kind::Time),
            jump: matches!(kind, Kind::Call(Function::Sign | Function::Atan | Function::Atan2 | Function::Tanh, _)),
            bar: matches!(kind, Kind::Call(Function::Abs | Function::Sqrt, _)),
            implicit: kind.is_implicit(),
            symbolic: matches!(kind, Kind::Time | Kind::Symbol(_) | Kind::Unspecified { .. } | Kind::Quantity(..)),
        };
        let contents = expr.children().into_iter().fold(own, |all, child| {
            let below = self.contents(child);
            Contents {
                initial: all.initial || below.initial,
                time: all.time || below.time,
                jump: all.jump || below.jump || (below.bar && matches!(kind, Kind::Quotient(..) | Kind::Power(..))),
                bar: all.bar || below.bar,
                implicit: all.implicit || below.implicit,
                symbolic: all.symbolic || below.symbolic,
            }
        });
        self.contents.insert(expr.clone(), contents);
        contents
    }
}
