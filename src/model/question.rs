//! What a file asks of its system: results, claims, and the values they are taken at.

use rug::Rational;
use serde::{Deserialize, Serialize};

use super::Phase;
use crate::diagnostic::Span;
use crate::expr::quantity::{IntermittentId, Mechanisms, Phases};
use crate::expr::{ConstraintId, Expr, Kind, Name, Quantity, Relation, Unit};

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
    /// `None` for the plain one.
    pub phase: Option<Phase>,
    pub unit: Option<Unit>,
    /// The unit that its numbers are to be shown in, and one of that in SI.
    pub shown_in: Option<(Unit, f64)>,
    pub is_angle: bool,
    pub sense: Option<Sense>,
    pub span: Span,
}

impl Question {
    /// Whether it asks for the motion, as in `x in t`.
    pub fn is_in_time(&self) -> bool {
        self.in_terms_of.as_deref() == Some(&[Expr::time()])
    }

    /// Whether it asks for a function of the state, with no values and in no other variables.
    pub fn is_plain(&self) -> bool {
        self.given.0.is_empty() && self.in_terms_of.is_none() && self.phase.is_none()
    }

    /// Whether it is one of `equations`: an effort where none acts, which is printed as the terms that balance.
    pub fn is_equation(&self) -> bool {
        matches!(self.value.kind().as_quantity(), Some(Quantity::Mechanisms(Mechanisms::Effort { .. })))
            && !self.phase.as_ref().is_some_and(Phase::is_driven)
    }
}

/// Which way a tension or a normal force points when positive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sense {
    pub constraint: ConstraintId,
    /// As against a normal force.
    pub is_tension: bool,
    /// The bodies or coordinates that it acts on; none for the force of a part.
    pub parts: Vec<Name>,
}

/// An `expect` statement.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub assertion: Assertion,
    /// As written, without `not` and without the `where`.
    pub written: Expr,
    pub given: Given,
    /// `None` for the plain one.
    pub phase: Option<Phase>,
    pub span: Span,
}

impl Claim {
    /// Its sides, and the values of its `where`.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let sides = match &self.assertion {
            Assertion::Equal(a, b)
            | Assertion::AtLeast { greater: a, lesser: b }
            | Assertion::About { value: a, target: b, .. } => vec![a, b],
            Assertion::Has { property: Property::Conserved(value), .. } | Assertion::Holds { truth: value, .. } => {
                vec![value]
            }
            Assertion::Has { .. } => Vec::new(),
        };
        sides.into_iter().chain(self.given.0.iter().map(|own| &own.value))
    }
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
    /// `truth` is 1 where it holds and 0 where it does not.
    Holds {
        truth: Expr,
        negated: bool,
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

    /// Those that go in before an operator works: all but that of its variable, and over time none of an instant.
    pub fn for_operator(&self, variable: &Expr) -> Given {
        self.keeping(|target| target.expr() != *variable && (*variable != Expr::time() || target.holds_throughout()))
    }

    /// Without any for these variables, or for one that they are terms in: cos θ names θ, and θ′ does not.
    pub fn without(&self, unknowns: &[Expr]) -> Given {
        fn names(unknown: &Expr, variable: &Expr) -> bool {
            let opens = !matches!(unknown.kind(), Kind::Rate(_) | Kind::Initial(_));
            unknown == variable || opens && unknown.children().into_iter().any(|child| names(child, variable))
        }
        self.keeping(|target| !unknowns.iter().any(|unknown| names(unknown, &target.expr())))
    }

    /// Without the values that are found from the others.
    pub fn plain(&self) -> Given {
        Given(self.0.iter().filter(|own| !own.value.contains(Kind::is_implicit)).cloned().collect())
    }

    /// Whether it picks out no instants of a motion.
    pub fn holds_throughout(&self) -> bool {
        self.0.iter().all(|own| own.target.holds_throughout())
    }

    pub fn has_start(&self) -> bool {
        self.0.iter().any(|own| own.target.is_initial())
    }

    pub fn has_guess(&self) -> bool {
        self.0.iter().any(|own| matches!(own.target, Target::Guess(_)))
    }

    pub fn sets_acceleration(&self) -> bool {
        self.0.iter().any(|own| matches!(own.target, Target::Acceleration(_)))
    }

    pub fn keeping(&self, keep: impl Fn(&Target) -> bool) -> Given {
        fn keeping(given: &Given, keep: &dyn Fn(&Target) -> bool) -> Given {
            Given(given.0.iter().filter(|assignment| keep(&assignment.target)).cloned().collect())
        }
        keeping(self, &keep)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Assignment {
    pub target: Target,
    pub value: Expr,
}

impl Assignment {
    pub fn relation(&self) -> Relation {
        if matches!(self.target, Target::Guess(_)) { Relation::About } else { Relation::Equal }
    }
}

/// A coordinate here is any of the model's or the chart's.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Target {
    Parameter(Name),
    /// The value is written in `arguments`, which are those that the function was declared with.
    Function {
        name: Name,
        arguments: Vec<Expr>,
    },
    InitialCoordinate(Name),
    InitialSpeed(Name),
    Coordinate(Name),
    Speed(Name),
    /// Of these two and the next, one of the system's `speeds`.
    NamedSpeed(Expr),
    InitialNamedSpeed(Expr),
    Acceleration(Expr),
    /// A position or a speed that is to be as near to the value as the other entries and the constraints allow.
    Guess(Box<Target>),
    Time,
    /// The value of each of these two is 1 or 0.
    Closed(IntermittentId),
    Stuck(IntermittentId),
    /// The G of a constraint that is about to close.
    Gap(IntermittentId, Expr),
}

impl Target {
    /// The left side of the assignment.
    pub fn expr(&self) -> Expr {
        match self {
            Self::Parameter(name) | Self::Coordinate(name) => Expr::symbol(name),
            Self::Function { name, arguments } => Expr::unspecified(name, arguments.clone()),
            Self::InitialCoordinate(name) => Expr::symbol(name).initial(),
            Self::InitialSpeed(name) => Expr::symbol(name).rate().initial(),
            Self::Speed(name) => Expr::symbol(name).rate(),
            Self::NamedSpeed(speed) => speed.clone(),
            Self::InitialNamedSpeed(speed) => speed.clone().initial(),
            Self::Acceleration(speed) => speed.clone().rate(),
            Self::Guess(own) => own.expr(),
            Self::Time => Expr::time(),
            Self::Closed(of) => Expr::quantity(Phases::Closed { of: *of }),
            Self::Stuck(of) => Expr::quantity(Phases::Stuck { of: *of }),
            Self::Gap(_, function) => function.clone(),
        }
    }

    /// Whether it chooses the system, as against a motion of it or an instant.
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Parameter(_) | Self::Function { .. }) || self.is_of_phase()
    }

    /// The phase of the statement meets it.
    pub fn is_of_phase(&self) -> bool {
        matches!(self, Self::Closed(_) | Self::Stuck(_))
    }

    pub fn is_initial(&self) -> bool {
        match self {
            Self::Guess(own) => own.is_initial(),
            _ => matches!(self, Self::InitialCoordinate(_) | Self::InitialSpeed(_) | Self::InitialNamedSpeed(_)),
        }
    }

    /// Whether its entry says that its two sides are equal.
    pub fn is_equation(&self) -> bool {
        !matches!(self, Self::Guess(_)) && !self.is_of_phase()
    }

    /// Whether it has one value all along a motion, as against picking out instants of it.
    pub fn holds_throughout(&self) -> bool {
        self.is_constant() || self.is_initial()
    }
}
