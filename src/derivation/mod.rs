//! What the engine hands back: plain data, none of it checked yet.

mod steps;

use serde::{Deserialize, Serialize};
pub use steps::*;

use crate::expr::{Expr, Kind, Name};
use crate::model::Given;

/// What the engine is asked to work out, beyond the structure and the claims.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wanted {
    /// Places in the system's questions; all of them where this is `None`.
    pub only: Option<Vec<usize>>,
    pub steps: bool,
    pub accelerations: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Derivation {
    pub structure: Structure,
    pub laws: Vec<Law>,
    pub contacts: Vec<Contact>,
    pub answers: Vec<Answer>,
    /// One for each of the system's claims.
    pub proofs: Vec<Proof>,
    /// Of each coordinate of the state, where they were wanted or the steps were; else empty.
    /// `None` for one that the equations of motion leave open.
    pub accelerations: Vec<Option<Formula>>,
    pub steps: Option<Steps>,
}

/// A printed expression and what it is said to equal at every state on the constraints or,
/// where either side has initial values, all along every motion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Formula {
    /// In the system's own terms, so that the numerical route can evaluate it.
    pub meaning: Expr,
    pub printed: Expr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Structure {
    pub rank: usize,
    /// Sets of constraints whose rows are dependent on the locus.
    pub redundant: Vec<Vec<usize>>,
    pub holonomy: Holonomy,
    pub rheonomy: Rheonomy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holonomy {
    /// Every constraint is an equation among positions, or there is none.
    Positions,
    /// The velocity constraints pass Frobenius' test; `exact` if each is a total derivative as written.
    Integrable { exact: bool },
    /// This constraint is an inequality.
    OneSided(usize),
    /// This velocity constraint fails Frobenius' test.
    NotIntegrable(usize),
}

impl Holonomy {
    pub fn is_holonomic(&self) -> bool {
        matches!(self, Self::Positions | Self::Integrable { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rheonomy {
    Scleronomic,
    /// This constraint has `t` in it.
    MovingConstraint(usize),
    /// This velocity constraint has a term free of speeds.
    DrivenConstraint(usize),
    /// The position or rotation of this body has `t` in it.
    MovingBody(usize),
}

/// A quantity that is constant along every motion.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Law {
    pub kind: LawKind,
    pub meaning: Expr,
    /// Worked out only for the steps, and only where it is short enough to print.
    pub printed: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LawKind {
    Energy,
    /// The energy less the work of the applied forces that are constant.
    EnergyLessWork,
    Jacobi,
    Speed(Name),
    /// Conjugate to this coordinate.
    Momentum(Name),
    /// The total along this axis, from 0.
    LinearMomentum(usize),
    /// The total about this axis through the origin; 2 in the plane.
    AngularMomentum(usize),
    /// The result that is being derived is itself constant.
    Itself,
}

/// A one-sided constraint holds while this force is not negative.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contact {
    pub constraint: usize,
    /// A positive multiple of its multiplier; `None` where that is indeterminate.
    pub force: Option<Formula>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    /// The place in the system's questions.
    pub question: usize,
    /// The form in the state, then the one in initial values if there is one.
    pub forms: Vec<Form>,
    pub cases: Vec<CaseForm>,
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

/// The closed form found for a `solve` or a mode, inner ones first. It needs checking too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Closed {
    /// The node as it stands in the question or claim.
    pub quantity: Expr,
    pub value: Expr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proof {
    /// `None` where exact algebra did not settle it, or was not tried, as for a bound.
    pub ground: Option<Ground>,
    pub closed: Vec<Closed>,
}

/// How exact algebra showed a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ground {
    /// From the constraints, the chart and the equations of motion.
    Identity,
    /// With the help of conservation laws.
    Conservation,
    /// The difference starts at zero and obeys a linear differential equation without a source.
    Uniqueness,
    /// From the form of the constraints.
    Structure,
}

/// The intermediates that these expressions are written with, each after those it uses.
pub fn definitions<'a>(printed: impl IntoIterator<Item = &'a Expr>) -> Vec<(&'a Name, &'a Expr)> {
    let definition = |node: &'a Expr| match node.kind() {
        Kind::Defined(name, value) => Some((name, value)),
        _ => None,
    };
    Expr::nodes_of(printed).into_iter().filter_map(definition).collect()
}
