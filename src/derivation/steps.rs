//! The working between a model and its results.

use serde::{Deserialize, Serialize};

use super::{Formula, LawKind, Reactions};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Steps {
    /// DG in the model's coordinates: a row for each constraint.
    pub jacobian: Matrix,
    /// DG in the chart, where that is another matrix.
    pub jacobian_in_chart: Option<Matrix>,
    pub virtual_displacements: Vec<VirtualDisplacement>,
    pub mass: Matrix,
    /// F, for each coordinate of the model. Friction shows as a multiplier in it.
    pub force: Vec<Formula>,
    pub route: Route,
    /// For each constraint.
    pub right_side: Vec<RightSide>,
    /// For each constraint; `None` where it is indeterminate.
    pub multipliers: Vec<Option<Formula>>,
    pub reactions: Reactions,
    /// `None` where it is too long to print.
    pub lagrange: Option<Lagrange>,
    /// `None` where it is indeterminate.
    pub power: Option<Formula>,
    /// Each meaning is a speed or the square of one, and the printed side has initial values.
    pub eliminations: Vec<(Formula, Vec<LawKind>)>,
}

/// Entries that are not listed are zero, which the check confirms.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    /// Row, column and entry, in that order.
    pub entries: Vec<(usize, usize, Formula)>,
}

/// ∂r/∂u at frozen time, where it is not zero.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VirtualDisplacement {
    pub body: usize,
    /// The place of u in the state.
    pub coordinate: usize,
    /// True for the virtual rotation σ of a rigid body, false for the shift of its centre.
    pub rotation: bool,
    pub formula: Formula,
}

/// How the multipliers are determined.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Route {
    /// There are none.
    Unconstrained,
    /// C Λ = −(DG M⁻¹ F + bias), with this C. Redundant constraints make it singular.
    Gram(Matrix),
    /// F holds multipliers, so q″ and Λ solve the joint system.
    Friction,
    /// M has no inverse, so q″ and Λ solve the joint system.
    Massless,
}

/// The terms of one row of DG M⁻¹ F + G_tt + 2 G_tq q′ + G_qq[q′, q′].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RightSide {
    /// DG M⁻¹ F, on the route by C.
    pub pull: Option<Formula>,
    /// G_tt, or G_t for a velocity constraint.
    pub time: Formula,
    /// 2 G_tq q′, which is zero for a velocity constraint.
    pub mixed: Formula,
    /// G_qq[q′, q′], or G_q q′ for a velocity constraint.
    pub curvature: Formula,
}

/// The same motion by virtual work, in the coordinates of the state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lagrange {
    pub kinetic: Formula,
    pub potential: Formula,
    pub equations: Vec<LagrangeEquation>,
}

/// d/dt ∂K/∂u′ − ∂K/∂u = Q + reaction, for one coordinate u. Accelerations and multipliers
/// stand in it unsolved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LagrangeEquation {
    pub inertia: Formula,
    pub force: Formula,
    /// Zero where the chart takes up every constraint.
    pub reaction: Formula,
}
