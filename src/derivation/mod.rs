//! What the engine hands back: plain data, none of it checked yet.

mod answers;
mod forces;
mod naming;
mod routes;
mod steps;

pub use answers::*;
pub use forces::*;
pub use routes::*;
use serde::{Deserialize, Serialize};
pub use steps::*;

use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind, Name};
use crate::model::Phase;

/// What the engine is asked to work out, beyond the structure and the claims.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Wanted {
    /// Places in the system's questions; all of them where this is `None`.
    pub only: Option<Vec<usize>>,
    pub steps: bool,
    pub method: Method,
    /// Whether a report shows free-body diagrams beyond those that the file asks for.
    pub figures: bool,
    pub accelerations: bool,
    /// Only the first form of each result, which is all that code and motions use.
    pub first_forms: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Derivation {
    pub structure: Structure,
    /// The points of bodies in the model, in sines and cosines.
    pub kinematics: Vec<Formula>,
    pub laws: Vec<Law>,
    pub contacts: Vec<Contact>,
    pub answers: Vec<Answer>,
    /// One for each of the system's claims.
    pub proofs: Vec<Proof>,
    /// Of each coordinate of the state, where they were wanted or the steps were; else empty.
    /// `None` for one that the equations of motion leave open.
    pub accelerations: Vec<Option<Formula>>,
    /// One of these two, where the steps were wanted.
    pub steps: Option<Steps>,
    pub working: Option<Working>,
    pub free_bodies: Vec<FreeBody>,
    /// Where the accelerations were wanted.
    pub routines: Routines,
}

/// What exported code has beyond the results. Each has steps of its own, and is empty if there is none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Routines {
    /// Of each coordinate and then of each independent speed, unless those are just the rates of the coordinates.
    pub rates: Vec<Formula>,
    /// The mass matrix by rows, and then the forcing.
    pub dynamics: Vec<Formula>,
    pub efforts: Vec<Formula>,
}

impl Derivation {
    /// With nothing else.
    pub fn of(structure: Structure) -> Self {
        let (kinematics, laws, contacts, answers, proofs, accelerations, steps, routines) = Default::default();
        let (working, free_bodies) = Default::default();
        Self {
            structure,
            kinematics,
            laws,
            contacts,
            answers,
            proofs,
            accelerations,
            steps,
            working,
            free_bodies,
            routines,
        }
    }

    /// The answers that have one formula throughout, without the values of a case.
    pub fn with_formulas(&self) -> impl Iterator<Item = &Answer> {
        self.answers.iter().filter(|answer| answer.has_formula())
    }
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Proof {
    /// `None` where exact algebra did not settle it, or was not tried, as for a bound.
    pub ground: Option<Ground>,
    /// Whether it showed the opposite instead: that what is said to change is conserved.
    pub shows_opposite: bool,
    /// Whether both sides of an `≈` are shown to be mere numbers, so that no other state need be searched for.
    pub is_constant: bool,
    /// Whether the lack of a proof says nothing against it, as for a mechanism that is too large to multiply out.
    pub is_beyond_algebra: bool,
    /// Whether the sides are equal on the phases that an integration has chosen, which is no proof.
    pub is_guided: bool,
    /// The proof says nothing of the instants at which one of these is zero.
    pub exceptions: Vec<Expr>,
    pub closed: Vec<Closed>,
    /// Why a root or an operator in the claim has no closed form.
    pub unsolved: Option<Diagnostic>,
    /// As for an [`Answer`].
    pub phase: Option<Phase>,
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
    /// From the closed form of each phase of the motion.
    Phases,
}

/// The intermediates that these expressions are written with, each after those it uses.
pub fn definitions<'a>(printed: impl IntoIterator<Item = &'a Expr>) -> Vec<(&'a Name, &'a Expr)> {
    let definition = |node: &'a Expr| match node.kind() {
        Kind::Defined(name, value) => Some((name, value)),
        _ => None,
    };
    Expr::nodes_of(printed).into_iter().filter_map(definition).collect()
}
