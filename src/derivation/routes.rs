//! The working by the methods of Lagrange, Newton and Hamilton. That by multipliers is in `steps`.

use serde::{Deserialize, Serialize};

use super::{Formula, LawKind, Reactions};
use crate::expr::{BodyId, ConstraintId, Expr, Name};

/// The route that the steps take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Method {
    /// The Jacobian of the constraints, the multipliers, and then the motion
    #[default]
    Multipliers,
    /// The energies, the Lagrangian, its derivatives and its equations
    Lagrange,
    /// Body after body, with the forces on it
    Newton,
    /// The momenta, the Hamiltonian and its equations
    Hamilton,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Working {
    pub equations: Equations,
    /// Where a result needs them, and the equations do not hold them.
    pub reactions: Option<Reactions>,
    /// As in [`Steps`](super::Steps).
    pub eliminations: Vec<(Formula, Vec<LawKind>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Equations {
    Lagrange(ByLagrange),
    Newton(ByNewton),
    Hamilton(ByHamilton),
}

/// Two printed sides that are equal along every motion. Forces stand in them as named expressions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Balance {
    pub left: Expr,
    pub right: Expr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Energies {
    /// Of each body whose velocity is more than the rates of its coordinates.
    pub velocities: Vec<(BodyId, Formula)>,
    /// The angular velocity of each rigid body that turns, in its own axes.
    pub spins: Vec<(BodyId, Formula)>,
    pub kinetic: Formula,
    pub potential: Formula,
    pub lagrangian: Formula,
    /// Whether the speeds that the chart leaves to the constraints have been put in.
    pub is_reduced: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ByLagrange {
    pub energies: Energies,
    pub rows: Vec<LagrangeRow>,
    /// The rows that still bind the coordinates, with their terms in the accelerations, which vanish.
    pub ties: Vec<(ConstraintId, Expr)>,
    /// Of those rows, where they are determinate.
    pub multipliers: Vec<Formula>,
}

/// For one coordinate q.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LagrangeRow {
    pub coordinate: Name,
    /// ∂L/∂q′, its rate, and ∂L/∂q.
    pub momentum: Formula,
    pub rate: Formula,
    pub slope: Formula,
    /// Of the applied forces that L does not hold.
    pub force: Formula,
    pub equation: Balance,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ByHamilton {
    pub energies: Energies,
    pub hamiltonian: Formula,
    pub rows: Vec<HamiltonRow>,
}

/// For one coordinate q. The meaning of `momentum` is a named expression, in which the other three are printed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HamiltonRow {
    pub coordinate: Name,
    pub momentum: Formula,
    /// q′ as the momenta give it, and as ∂H/∂p does.
    pub inverted: Formula,
    pub speed: Formula,
    /// Of the applied forces that H does not hold.
    pub force: Formula,
    /// p′, as −∂H/∂q and that force.
    pub push: Formula,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ByNewton {
    /// In the order of the system's bodies.
    pub bodies: Vec<SecondLaw>,
    /// The sizes of forces that a law gives, as Hooke's and Coulomb's do.
    pub laws: Vec<Formula>,
    /// By virtual work along a coordinate: for what is no body, and for the forces that positions build in.
    pub remaining: Vec<(Name, Balance)>,
    /// As in [`ByLagrange`].
    pub ties: Vec<(ConstraintId, Expr)>,
    /// The sizes that the equations determine, and the names of those that they leave open.
    pub solved: Vec<Formula>,
    pub open: Vec<Expr>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SecondLaw {
    /// For each force of its free body, the size and the direction of each term that does not vanish.
    pub forces: Vec<Vec<(Expr, Option<Formula>)>>,
    pub acceleration: Formula,
    /// Each with the unit vector that it is taken along.
    pub along: Vec<(Expr, Balance)>,
    /// Of moments about the centre, each with its axis in the body.
    pub about: Vec<(usize, Balance)>,
}
