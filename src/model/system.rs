//! The mechanical system that a file describes. Every expression in it is a scalar, save where
//! a field says otherwise.

use serde::{Deserialize, Serialize};

use super::{Case, Claim, Note, Question};
use crate::diagnostic::Span;
use crate::expr::{Expr, Name};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct System {
    pub title: Option<String>,
    pub parameters: Vec<Parameter>,
    pub functions: Vec<OpenFunction>,
    /// The model's coordinates q, in the order of the file.
    pub coordinates: Vec<Coordinate>,
    pub assumptions: Vec<Assumption>,
    pub bodies: Vec<Body>,
    /// Has as many components as every body's position, or none.
    pub gravity: Vec<Expr>,
    /// Beyond that of the bodies.
    pub kinetic: Vec<Term>,
    /// Beyond that of gravity.
    pub potential: Vec<Term>,
    pub dissipation: Vec<Term>,
    pub loads: Vec<Load>,
    /// One for each row of DG.
    pub constraints: Vec<Constraint>,
    pub chart: Option<Chart>,
    pub cases: Vec<Case>,
    pub questions: Vec<Question>,
    pub claims: Vec<Claim>,
    pub notes: Vec<Note>,
    /// Every name that the file declares, sorted.
    pub declared: Vec<Name>,
}

impl System {
    /// The coordinates that results are written in: the chart's, or the model's without one.
    pub fn state(&self) -> &[Coordinate] {
        self.chart.as_ref().map_or(&self.coordinates, |chart| &chart.coordinates)
    }

    pub fn declares(&self, name: &Name) -> bool {
        self.declared.binary_search(name).is_ok()
    }
}

/// A coherent SI unit as it prints: each symbol with its exponent, as numerator and denominator.
/// A pure number has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit(pub Vec<(String, (i32, i32))>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Name,
    /// False where it is marked `real`.
    pub positive: bool,
    pub unit: Option<Unit>,
    pub span: Span,
}

/// A smooth function that the file leaves unspecified.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OpenFunction {
    pub name: Name,
    /// The symbol, or time, that it was declared with.
    pub argument: Expr,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coordinate {
    pub name: Name,
    pub unit: Option<Unit>,
    /// The unit of its generalised force.
    pub force_unit: Option<Unit>,
    pub span: Span,
}

/// `lesser < greater`, or `≤` where it is not strict. `0 < θ < π` makes two with one span.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assumption {
    pub lesser: Expr,
    pub greater: Expr,
    pub strict: bool,
    pub span: Span,
}

/// A particle or a rigid body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub name: Name,
    pub mass: Expr,
    /// Of the centre of mass.
    pub position: Vec<Expr>,
    pub shape: Shape,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shape {
    Point,
    Planar {
        inertia: Expr,
        angle: Expr,
    },
    /// The body-to-space rotation is the product of the turns, as written from left to right.
    Spatial {
        inertia: [Expr; 3],
        rotation: Vec<Turn>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// 0, 1 or 2 for x, y or z.
    pub axis: usize,
    pub angle: Expr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Term {
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Load {
    pub on: Seat,
    /// The components of the force or torque. They may hold multipliers, linearly.
    pub value: Vec<Expr>,
    /// What it acts on and its value, as written.
    pub written: (Expr, Expr),
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Seat {
    /// The X of the virtual work V·δX. A torque on a planar body acts on its angle.
    Place(Vec<Expr>),
    /// A torque, in space axes, on this body in space.
    Rotation(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Constraint {
    pub name: Name,
    /// Which row of a vector equation it is, from 1.
    pub component: Option<usize>,
    pub kind: ConstraintKind,
    /// G, which vanishes.
    pub function: Expr,
    /// The whole statement's equation or inequality, as written.
    pub written: Expr,
    pub span: Span,
}

impl Constraint {
    /// How a file refers to it: `rod`, or `roll[2]`.
    pub fn label(&self) -> String {
        match self.component {
            Some(component) => format!("{}[{component}]", self.name),
            None => self.name.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConstraintKind {
    Position,
    /// G ≥ 0 among the positions, derived as active.
    OneSided,
    /// Linear in the speeds.
    Velocity,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chart {
    /// New names and kept coordinates.
    pub coordinates: Vec<Coordinate>,
    /// One for each coordinate of the model that is not kept.
    pub placements: Vec<Placement>,
    /// Of the first `chart` statement.
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placement {
    pub coordinate: Name,
    /// In the chart's coordinates, the parameters and time alone.
    pub value: Expr,
    pub span: Span,
}
