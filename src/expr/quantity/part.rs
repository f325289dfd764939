//! The parts of a system, as arguments of quantities. Positions and directions are in the axes of space.

use serde::{Deserialize, Serialize};

use super::{BodyId, ConstraintId, Turn};
use crate::expr::Expr;

/// A rod, or a string with the pulleys that it runs over.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Link {
    /// Two or more, from end to end.
    pub points: Vec<Vec<Expr>>,
    pub length: Expr,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Spring {
    /// A torsion spring runs on a line, from 0 to its angle.
    pub ends: [Vec<Expr>; 2],
    pub stiffness: Expr,
    pub length: Expr,
    pub damping: Expr,
}

/// A sphere, a circle or a disc. With the radius 0 it is a point.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Round {
    pub centre: Vec<Expr>,
    pub radius: Expr,
    /// Of the matter that it is made of.
    pub turns: Vec<Turn>,
    /// Whether it is a disc in space, about its third axis.
    pub is_flat: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Support {
    Plane {
        through: Vec<Expr>,
        /// Of any length, and in the axes that the turns give.
        normal: Vec<Expr>,
        turns: Vec<Turn>,
    },
    Outside(Round),
    Inside(Round),
}

/// Something that lies against a support.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Touch {
    pub of: Round,
    pub on: Support,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Friction {
    /// It is whatever keeps these rows, one for each direction of the slip.
    Rolling { touch: Touch, rows: Vec<ConstraintId> },
    /// Coulomb's, from the normal force of this row.
    Sliding { touch: Touch, row: ConstraintId, coefficient: Expr },
    /// The same for a particle on the curve or surface that these rows give.
    Rough { particle: BodyId, rows: Vec<ConstraintId>, coefficient: Expr },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Figure {
    /// Along the first body axis.
    Bar,
    Box,
    Disc,
    Hoop,
    Ball,
    Shell,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Outline {
    pub figure: Figure,
    /// A length, the sides or a radius.
    pub sizes: Vec<Expr>,
}

impl Figure {
    #[rustfmt::skip]
    pub const ALL: [(Self, &str); 6] = [
        (Self::Bar, "bar"), (Self::Box, "box"), (Self::Disc, "disc"),
        (Self::Hoop, "hoop"), (Self::Ball, "ball"), (Self::Shell, "shell"),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

impl Outline {
    pub fn radius(&self) -> Option<&Expr> {
        (!matches!(self.figure, Figure::Bar | Figure::Box)).then(|| &self.sizes[0])
    }
}

impl Touch {
    pub fn dimension(&self) -> usize {
        self.of.centre.len()
    }

    /// In space, the two axes whose parts in the surface are the directions in which rolling forbids slip.
    /// They are among those of a plane's own axes, and those of space for a sphere.
    pub fn slip_axes(&self) -> impl Iterator<Item = usize> {
        let across = match &self.on {
            Support::Plane { normal, .. } => normal.iter().rposition(|part| !part.is_integer(0)),
            Support::Outside(_) | Support::Inside(_) => None,
        };
        (0..3).filter(move |axis| *axis != across.unwrap_or(2))
    }
}

/// The expressions in each type, by `&` or by `&mut`.
macro_rules! walks {
    ($walk:ident, $iter:ident, $parts:ident $(, $unique:tt)?) => {
        impl Spring {
            pub(super) fn $walk(&$($unique)? self) -> Vec<&$($unique)? Expr> {
                let Self { ends, stiffness, length, damping } = self;
                ends.$iter().flatten().chain([stiffness, length, damping]).collect()
            }
        }

        impl Round {
            fn $walk(&$($unique)? self) -> Vec<&$($unique)? Expr> {
                let Self { centre, radius, turns, .. } = self;
                centre.$iter().chain([radius]).chain(turns.$iter().flat_map(Turn::$parts)).collect()
            }
        }

        impl Touch {
            pub(super) fn $walk(&$($unique)? self) -> Vec<&$($unique)? Expr> {
                let Self { of, on } = self;
                let mut all = of.$walk();
                match on {
                    Support::Plane { through, normal, turns } => {
                        all.extend(through.$iter().chain(normal).chain(turns.$iter().flat_map(Turn::$parts)))
                    }
                    Support::Outside(round) | Support::Inside(round) => all.extend(round.$walk()),
                }
                all
            }
        }

        impl Friction {
            pub(super) fn $walk(&$($unique)? self) -> Vec<&$($unique)? Expr> {
                match self {
                    Self::Rolling { touch, .. } => touch.$walk(),
                    Self::Sliding { touch, coefficient, .. } => touch.$walk().into_iter().chain([coefficient]).collect(),
                    Self::Rough { coefficient, .. } => vec![coefficient],
                }
            }
        }
    };
}

walks!(walk, iter, parts);
walks!(walk_mut, iter_mut, parts_mut, mut);

impl Friction {
    /// The row whose force presses the two together.
    pub fn gap(&self) -> ConstraintId {
        match self {
            Self::Rolling { rows, .. } => rows[0] - 1,
            Self::Sliding { row, .. } => *row,
            Self::Rough { rows, .. } => rows[0],
        }
    }
}
