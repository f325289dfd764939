//! Statements whose words have their meanings and whose expressions are trees.

use std::rc::Rc;

use super::locals::Locals;
use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::Figure;
use crate::expr::{Name, Relation};
use crate::syntax::{PartKind, example};
use crate::units::WrittenUnit;

/// A statement at one pass of the loops around it.
pub struct Instance {
    pub statement: Rc<Statement>,
    pub locals: Locals,
    /// What it declares, with the indices put in: a body, a constraint, a case or a named expression.
    pub name: Option<Name>,
    pub span: Span,
}

pub enum Statement {
    /// All that it says is in the symbol table, or its error is in the log.
    Empty,
    Title(String),
    Assume(Vec<Relations>),
    Body(Fields),
    Frame(Fields),
    Part(PartKind, Fields),
    Lagrangian(Tree),
    Kinetic(Tree),
    Gravity(Tree),
    Potential(Tree),
    Dissipation(Tree),
    Force {
        on: Tree,
        value: Tree,
    },
    Torque {
        on: Tree,
        value: Tree,
    },
    Constraint(Comparison, Fields),
    /// Its equations; `None` for one that is none.
    Chart(Vec<Option<Comparison>>),
    Speeds(Vec<Speed>),
    Let(Tree),
    Case(Clause),
    Derive {
        value: Tree,
        variables: Option<Vec<Tree>>,
        /// What its numbers are to be shown in.
        unit: Option<WrittenUnit>,
        given: Clause,
    },
    /// The claim is `None` where it could not be read.
    Expect {
        claim: Option<Claim>,
        given: Clause,
    },
    Handout(HandoutStatement),
}

pub enum HandoutStatement {
    Problem(Vec<NotePart>),
    Ask(Vec<NotePart>),
    Note(Vec<NotePart>),
    Figure(Box<crate::syntax::Depicted<Tree>>, Clause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Field {
    Mass,
    At,
    Inertia,
    Angle,
    Rotation,
    Shape,
    On,
    Exchange,
    From,
    Over,
    To,
    Length,
    Stiffness,
    Damping,
    Through,
    Normal,
    Centre,
    Radius,
    Of,
    Inside,
    Rolling,
    Friction,
    Restitution,
    Sticks,
}

impl Field {
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What follows the colon of a body, a frame or a part. Which of them it needs depends on the space that it is in.
#[derive(Default)]
pub struct Fields {
    pub keyword: &'static str,
    /// In the order of the file. Only `over` may stand more than once.
    pub values: Vec<(Field, Tree)>,
    pub rotation: Option<Rotation>,
    pub shape: Option<(Figure, Vec<Tree>, Span)>,
    pub rolling: Option<Span>,
    pub sticks: Option<Span>,
}

pub struct Rotation {
    pub turns: Vec<WrittenTurn>,
    pub span: Span,
}

pub enum WrittenTurn {
    /// The axis is 0, 1 or 2 for x, y or z.
    Principal(usize, Tree),
    /// The axis and the angle.
    About(Tree, Tree),
    Quaternion(Box<[Tree; 4]>),
}

/// An entry of `speeds`.
pub struct Speed {
    /// The stem and the indices of the name that it is given.
    pub name: Option<(Name, Vec<Tree>)>,
    pub value: Tree,
}

pub struct Comparison {
    pub left: Tree,
    pub relation: Relation,
    pub right: Tree,
    pub span: Span,
}

/// `0 < θ < π`, or one expression alone.
pub struct Relations {
    pub first: Tree,
    pub rest: Vec<(Relation, Tree)>,
    pub span: Span,
}

pub enum Claim {
    Comparison(Comparison),
    Conserved {
        value: Tree,
        negated: bool,
    },
    /// `stable(…)` or `equilibrium(…)`.
    Holds {
        truth: Tree,
        negated: bool,
    },
    Holonomic {
        negated: bool,
    },
    Scleronomic {
        negated: bool,
    },
}

/// The entries of a case or of a `where`.
pub struct Clause {
    pub entries: Vec<Entry>,
    pub span: Span,
}

pub enum Entry {
    /// Its error is in the log.
    Failed,
    Case {
        stem: Name,
        indices: Vec<Tree>,
        span: Span,
    },
    Value {
        target: Tree,
        value: Tree,
    },
    /// `θ ≈ 1.2`
    Guess {
        target: Tree,
        value: Tree,
    },
    /// `f(x) = …`
    Function {
        function: Tree,
        arguments: Vec<Name>,
        value: Tree,
    },
}

pub enum NotePart {
    Text(String),
    Maths(Relations),
}

impl Statement {
    /// The expression that a `let` or a `derive` names.
    pub fn value(&self) -> Option<&Tree> {
        if let Self::Let(value) | Self::Derive { value, .. } = self { Some(value) } else { None }
    }

    pub fn clause(&self) -> Option<&Clause> {
        match self {
            Self::Case(given) | Self::Derive { given, .. } | Self::Expect { given, .. } => Some(given),
            Self::Handout(HandoutStatement::Figure(_, given)) => Some(given),
            _ => None,
        }
    }
}

impl Fields {
    pub fn get(&self, field: Field) -> Option<&Tree> {
        self.all(field).next()
    }

    /// The field by which a constraint can open.
    pub fn closing(&self) -> Option<Span> {
        self.sticks.or(self.get(Field::Restitution).map(|tree| tree.span))
    }

    pub fn all(&self, field: Field) -> impl Iterator<Item = &Tree> {
        self.values.iter().filter(move |(own, _)| *own == field).map(|(_, tree)| tree)
    }

    /// The error, with an example of the statement.
    pub fn explained(&self, error: Diagnostic) -> Diagnostic {
        error.hint(format!("the statement looks like this: `{}`", example(self.keyword).unwrap_or_default()))
    }
}

impl Claim {
    pub const KINDS: &str = "a claim is `A = B`, `A >= B`, `A <= B`, `A ~= 0.84`, `conserved(E)`, `equilibrium(S)`, `stable(S)`, `holonomic` or `scleronomic`";
}
