//! What a file asks of its system: results, claims, and the values they are taken at.

use rug::Rational;
use serde::{Deserialize, Serialize};

use super::Unit;
use crate::diagnostic::Span;
use crate::expr::{Expr, Kind, Name};

/// A `derive` statement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    pub name: Option<Name>,
    /// What is asked for, as written.
    pub written: Expr,
    /// A scalar, or a vector of scalars.
    pub value: Expr,
    /// The list after `in`: symbols, their rates, time, initial values and named expressions.
    pub in_terms_of: Option<Vec<Expr>>,
    pub given: Given,
    pub unit: Option<Unit>,
    pub sense: Option<Sense>,
    pub span: Span,
}

/// Which way a tension or a normal force points when positive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sense {
    /// The place in the system's constraints.
    pub constraint: usize,
    /// Whether it points towards smaller G.
    pub reversed: bool,
    /// The bodies or coordinates that it acts on.
    pub parts: Vec<Name>,
}

/// An `expect` statement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub assertion: Assertion,
    /// As written, without `not` and without the `where`.
    pub written: Expr,
    pub given: Given,
    pub span: Span,
}

/// Both sides have the same shape: scalars, or vectors of scalars.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Assertion {
    Equal(Expr, Expr),
    AtLeast {
        greater: Expr,
        lesser: Expr,
    },
    /// Each tolerance is half a unit of the last digit written in that component.
    About {
        value: Expr,
        target: Expr,
        tolerances: Vec<Rational>,
    },
    Has {
        property: Property,
        negated: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Property {
    Conserved(Expr),
    Holonomic,
    Scleronomic,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: Name,
    pub given: Given,
    pub span: Span,
}

/// A `where` clause with its cases written out. Each target stands once. A value may mention
/// other targets, wherever they stand, but never in a circle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Given(pub Vec<Assignment>);

impl Given {
    /// These values, with those of `later` taking their place where both have one.
    pub fn overridden_by(&self, later: &Given) -> Given {
        let kept = self.0.iter().filter(|own| later.value_of(&own.target).is_none());
        Given(kept.chain(&later.0).cloned().collect())
    }

    pub fn value_of(&self, target: &Target) -> Option<&Expr> {
        self.0.iter().find(|assignment| assignment.target == *target).map(|assignment| &assignment.value)
    }

    pub fn keeping(&self, keep: impl Fn(&Target) -> bool) -> Given {
        Given(self.0.iter().filter(|assignment| keep(&assignment.target)).cloned().collect())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Assignment {
    pub target: Target,
    pub value: Expr,
}

/// A coordinate here is any of the model's or the chart's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    Parameter(Name),
    /// The value is written in `argument`, which is the one the function was declared with.
    Function {
        name: Name,
        argument: Expr,
    },
    InitialCoordinate(Name),
    InitialSpeed(Name),
    Coordinate(Name),
    Speed(Name),
    Time,
}

impl Target {
    /// The left side of the assignment.
    pub fn expr(&self) -> Expr {
        match self {
            Self::Parameter(name) | Self::Coordinate(name) => Expr::symbol(name),
            Self::Function { name, argument } => {
                Expr::new(Kind::Unspecified { name: name.clone(), order: 0, argument: argument.clone() })
            }
            Self::InitialCoordinate(name) => Expr::symbol(name).initial(),
            Self::InitialSpeed(name) => Expr::symbol(name).rate().initial(),
            Self::Speed(name) => Expr::symbol(name).rate(),
            Self::Time => Expr::time(),
        }
    }

    /// Whether it chooses the system, as against a motion of it or an instant.
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Parameter(_) | Self::Function { .. })
    }

    pub fn is_initial(&self) -> bool {
        matches!(self, Self::InitialCoordinate(_) | Self::InitialSpeed(_))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub pieces: Vec<NotePiece>,
    /// How many questions stand before it.
    pub after: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NotePiece {
    Text(String),
    /// As written: names stay symbols.
    Maths(Expr),
}
