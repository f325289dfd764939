//! The answer to one question: its forms, their conditions, and the closed forms that they rest on.

use serde::{Deserialize, Serialize};

use super::LawKind;
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::IntermittentId;
use crate::expr::{Expr, Kind, Name, Relation};
use crate::model::{Changes, Given, Phase, Question, System};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    /// The place in the system's questions.
    pub question: usize,
    /// The form in the state, then the one in initial values or those of other regimes. There is none where there is
    /// no closed form, unless the check has put in a number.
    pub forms: Vec<Form>,
    pub cases: Vec<CaseForm>,
    pub unsolved: Option<Unsolved>,
    pub asides: Vec<Aside>,
    /// That of the question, less what the assumptions leave no choice in.
    pub phase: Option<Phase>,
    pub following: Following,
    pub itinerary: Option<Itinerary>,
}

/// How the forms of a result have come by the phases of a motion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Following {
    /// They are of one phase.
    #[default]
    None,
    Exact,
    /// An integration has chosen among the roots at some event.
    Guided,
}

/// The phases of the motion from one start, as far as a result needs them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Itinerary {
    pub start: Given,
    pub first: Phase,
    pub events: Vec<Event>,
    /// Whether the list stops only for want of room.
    pub is_cut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// `None` where it has no closed form.
    pub time: Option<Expr>,
    pub changes: Changes,
}

/// Why there is no closed form, and those that were found for some of its parts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unsolved {
    pub reason: Diagnostic,
    pub closed: Vec<Closed>,
}

/// A question that the file does not ask, and whose answer is a step towards another or a remark on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Aside {
    pub topic: Topic,
    pub question: Question,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    /// M, D or K.
    Matrix,
    /// In [`exponent`].
    Characteristic,
    AtRest,
    /// That of one equilibrium of a list.
    Stability,
    Residual,
    Momentum,
    SpeedInMomenta,
    EquationOfMotion,
    /// The square of a speed as a function of its coordinate.
    FirstIntegral,
    /// Of a speed that the conservation laws fix but for its sign.
    Size,
    /// The multiplier of a one-sided constraint, in a phase that is not the plain one.
    Pressure(usize),
    /// |f| and μ N of a contact that is stuck.
    FrictionNeeded(IntermittentId),
    FrictionLimit(IntermittentId),
    /// G′ before an impact.
    Approach(IntermittentId),
    /// The entry of C for a constraint that is struck.
    Mobility,
    /// The entries of Λ at an impact.
    Impulses,
    SpeedsAfter,
    /// At an impact, or with the other sign from a blow.
    EnergyLost(Option<IntermittentId>),
}

/// The s of exp(s t), under a name that the file does not declare.
pub fn exponent(system: &System) -> Expr {
    let names = ["s", "σ", "z"].map(Name::new).into_iter().chain((1..).map(|index| Name::subscripted("s", index)));
    Expr::symbol(&names.into_iter().find(|name| !system.declares(name)).expect("a file declares only so many names"))
}

impl Answer {
    pub fn has_formula(&self) -> bool {
        self.forms.first().is_some_and(|own| !matches!(own.kind, FormKind::Piece { .. }))
    }

    /// Of its components. A zero may be printed for many, and the length of a list shows only in its form.
    pub fn count(&self, system: &System) -> usize {
        let printed = self.forms.first().map_or(0, |form| form.printed.components().len());
        system.questions[self.question].value.components().len().max(printed)
    }
}

/// Says that the question's value equals `printed` wherever `given` is met.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Form {
    pub printed: Expr,
    pub given: Given,
    /// The laws that removed the speeds; none for a form in the state.
    pub by: Vec<LawKind>,
    pub conditions: Vec<Condition>,
    pub closed: Vec<Closed>,
    pub kind: FormKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FormKind {
    Exact,
    /// It holds where this stands so to zero: greater if the motion oscillates, equal if it is critically damped.
    Regime(Expr, Relation),
    /// A number to 12 digits, from the numerical route alone.
    Estimate,
    /// One of several, each of which holds under its conditions, and in one phase of the motion if that is given.
    Piece {
        place: usize,
        during: Option<During<Expr>>,
    },
}

/// A phase of a motion, by its place among them. It may last through later ones, where its ends are known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct During<T> {
    pub phase: usize,
    pub from: Option<T>,
    pub until: Option<T>,
}

impl Form {
    /// What tells it from the first form of its answer.
    pub fn tag(&self) -> String {
        match self.kind {
            FormKind::Regime(_, Relation::Less) => "overdamped".into(),
            FormKind::Regime(..) => "critical".into(),
            FormKind::Piece { place, .. } => format!("piece-{}", place + 1),
            FormKind::Exact | FormKind::Estimate => "initial".into(),
        }
    }

    /// One of the equations of motion: it prints the left side less the right.
    pub fn balance(left: Expr, right: Expr, given: Given) -> Self {
        let opposite = Expr::new(Kind::Product(vec![Expr::number(-1), right]));
        Self::new(Expr::new(Kind::Sum(vec![left, opposite])), given)
    }

    /// Of such an equation.
    pub fn sides(&self) -> Option<[&Expr; 2]> {
        let Kind::Sum(terms) = self.printed.kind() else { return None };
        Some([terms.first()?, terms.get(1)?.children().pop()?])
    }

    pub fn new(printed: Expr, given: Given) -> Self {
        Self { printed, given, by: Vec::new(), conditions: Vec::new(), closed: Vec::new(), kind: FormKind::Exact }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseForm {
    /// The place in the system's cases.
    pub case: usize,
    /// Those of the case's values that went into the form.
    pub used: Given,
    /// `None` where the case's values make a divisor vanish or a root imaginary.
    pub form: Option<Form>,
}

/// What must hold for a printed form to have a value, beyond what the file assumes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Condition {
    NonZero(Expr),
    NotNegative(Expr),
    Positive(Expr),
}

/// The closed form found for a `solve`, a mode or a rank, inner ones first. It needs checking too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closed {
    /// The node as it stands in the question or claim.
    pub quantity: Expr,
    /// The values that hold within it. One node may stand under several sets of them.
    pub given: Given,
    pub value: Expr,
    /// It has this value only where none of these is negative, which algebra could not settle.
    pub presumed: Vec<Expr>,
    /// For a truth that depends on the parameters: it is 1 just where all of these are positive.
    pub margins: Vec<Expr>,
    /// For an operator, the operand as it was worked on, if that is in time and the initial values, or in momenta.
    pub operand: Option<Expr>,
    /// For an average of such an operand, the period that it is taken over.
    pub period: Option<Expr>,
    /// Where such an operand is of one motion that all others approach: the position and then the speed of each
    /// coordinate at its start.
    pub settled_start: Vec<Expr>,
}

impl Closed {
    pub fn new(quantity: Expr, given: Given, value: Expr) -> Self {
        let (presumed, margins, settled_start) = Default::default();
        Self { quantity, given, value, presumed, margins, operand: None, period: None, settled_start }
    }
}

/// The closed form of a node that stands under these values.
pub fn closed_form<'c>(all: &'c [Closed], node: &Expr, system: &System, given: &Given) -> Option<&'c Closed> {
    let mut own = all.iter().filter(|closed| closed.quantity == *node).peekable();
    let (first, within) = (*own.peek()?, system.given_within(node.kind().as_quantity()?, given));
    own.find(|closed| closed.given == within).or(Some(first))
}
