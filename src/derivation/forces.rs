//! The forces on one body, each under a name.

use serde::{Deserialize, Serialize};

use super::Formula;
use crate::expr::{BodyId, ConstraintId, Expr, Name};
use crate::model::Phase;

/// A report with figures has free-body diagrams of no more bodies than this.
pub const MOST_DIAGRAMS: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FreeBody {
    pub body: BodyId,
    /// `None` for the plain one.
    pub phase: Option<Phase>,
    pub forces: Vec<Force>,
    /// The mass times the acceleration.
    pub inertia: Vec<Expr>,
    /// Whether some force has no known point or direction, and so counts among those that are built in.
    pub is_lumped: bool,
    /// Of the forces that are built in, along each coordinate that they leave free. Each is zero.
    pub virtual_work: Vec<Expr>,
}

/// A force or a couple.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Force {
    pub source: Source,
    pub label: ForceLabel,
    /// `None` where only its line of action is known, from its moment.
    pub at: Option<Vec<Expr>>,
    /// It is their sum.
    pub terms: Vec<ForceTerm>,
}

/// A size times a force and a moment about the body's centre, both in the axes of space.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ForceTerm {
    /// A named expression, if it is not known beforehand.
    pub size: Expr,
    /// Empty for a couple.
    pub direction: Vec<Expr>,
    /// One component in the plane, three in space, and none on a particle.
    pub lever: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    Weight,
    /// Of a rod or a string.
    Tension(ConstraintId),
    Normal(ConstraintId),
    /// One row of a constraint that is no part, or of a part that reaches the body by way of something else.
    Row(ConstraintId),
    /// With the rows whose force it is, if it does not slip.
    Friction(Name, Vec<ConstraintId>),
    Spring(Name),
    Load,
    /// Potentials, dissipation, further terms of the Lagrangian, and loads that do not name the body.
    Field,
    /// The push of the matter that the body gains or loses.
    Exchange,
    /// What keeps the body to the positions and angles that it was declared with.
    BuiltIn,
    /// The opposite of that on a body which is placed from this one.
    Carried(BodyId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ForceLabel {
    /// Its component along the direction of its one term, which may be negative.
    Size(Expr),
    /// The whole of it, as the file writes or names it.
    Written(Expr),
    /// The whole of it, by the usual letter for its source, with this below.
    Letter(Option<Name>),
    /// The same with a minus sign, on the other body of a pair.
    Opposite(Option<Name>),
}

/// The forces of constraint, as a book writes them: named sizes times unit vectors.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reactions {
    pub each: Vec<Reaction>,
    /// The generalised reaction along each coordinate that moves no centre.
    pub along: Vec<(Name, Formula)>,
    pub directions: Vec<Expr>,
    /// Each meaning is a named expression.
    pub sizes: Vec<Formula>,
    /// The sizes that the equations leave open.
    pub open: Vec<Expr>,
    /// The bodies on which the forces that are built in are too long to print.
    pub too_long: Vec<BodyId>,
}

/// The total on one body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reaction {
    pub body: BodyId,
    /// Each a size, with the place of its unit vector among the directions. On a line there is none.
    pub terms: Vec<(Expr, Option<usize>)>,
    /// Their sum, in the system's own terms.
    pub meaning: Expr,
}

impl Source {
    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn | Self::Carried(_))
    }

    pub fn rows(&self) -> &[ConstraintId] {
        match self {
            Self::Tension(row) | Self::Normal(row) | Self::Row(row) => std::slice::from_ref(row),
            Self::Friction(_, rows) => rows,
            _ => &[],
        }
    }
}

impl Force {
    pub fn is_couple(&self) -> bool {
        self.terms.iter().all(|term| term.direction.is_empty())
    }
}

/// The component of the sum of these forces along an axis.
pub fn resultant<'f>(forces: impl IntoIterator<Item = &'f Force>, axis: usize) -> Expr {
    total(forces, |term| term.direction.get(axis))
}

/// The same for their moments about the centre.
pub fn moment<'f>(forces: impl IntoIterator<Item = &'f Force>, axis: usize) -> Expr {
    total(forces, |term| term.lever.get(axis))
}

fn total<'f>(forces: impl IntoIterator<Item = &'f Force>, factor: impl Fn(&ForceTerm) -> Option<&Expr>) -> Expr {
    let share = |term: &ForceTerm| Some(term.size.clone() * factor(term).filter(|own| !own.is_integer(0))?.clone());
    Expr::sum(forces.into_iter().flat_map(|force| &force.terms).filter_map(share))
}
