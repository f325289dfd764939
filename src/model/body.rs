//! A particle or a rigid body, and how it is turned.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Span;
use crate::expr::quantity::{Attitude, Outline, Turn};
use crate::expr::{Expr, Name};

/// A particle or a rigid body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub name: Name,
    pub mass: Expr,
    /// Of the centre of mass.
    pub position: Vec<Expr>,
    pub shape: Shape,
    pub outline: Option<Outline>,
    /// The frame or the body that it is declared on.
    pub on: Option<Name>,
    /// The velocity of the matter that it gains or loses.
    pub exchange: Option<Vec<Expr>>,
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
        /// The entries off the diagonal, each under the index of the axis that is in neither its row nor its column.
        products: [Expr; 3],
        rotation: Vec<Turn>,
    },
}

impl Shape {
    /// The moments of inertia about the body axes: none, one or three.
    pub fn moments(&self) -> &[Expr] {
        match self {
            Self::Point => &[],
            Self::Planar { inertia, .. } => std::slice::from_ref(inertia),
            Self::Spatial { inertia, .. } => inertia,
        }
    }

    pub(super) fn moments_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Point => &mut [],
            Self::Planar { inertia, .. } => std::slice::from_mut(inertia),
            Self::Spatial { inertia, .. } => inertia,
        }
    }

    /// The entries of the matrix of inertia that are not plainly zero, with their rows and columns.
    pub fn inertia(&self) -> Vec<(usize, usize, &Expr)> {
        let mut entries: Vec<_> =
            self.moments().iter().enumerate().map(|(axis, moment)| (axis, axis, moment)).collect();
        if let Self::Spatial { products, .. } = self {
            for (axis, product) in products.iter().enumerate().filter(|(_, product)| !product.is_integer(0)) {
                let (i, j) = ((axis + 1) % 3, (axis + 2) % 3);
                entries.extend([(i, j, product), (j, i, product)]);
            }
        }
        entries
    }

    /// Their product, from left to right, takes body axes to space axes. A body in the plane turns about z.
    pub fn turns(&self) -> Vec<Turn> {
        match self {
            Self::Point => Vec::new(),
            Self::Planar { angle, .. } => vec![Turn::About { axis: 2, angle: angle.clone() }],
            Self::Spatial { rotation, .. } => rotation.clone(),
        }
    }

    /// The angle of each turn, or the parts of its quaternion.
    pub fn angles(&self) -> Vec<&Expr> {
        match self {
            Self::Point => Vec::new(),
            Self::Planar { angle, .. } => vec![angle],
            Self::Spatial { rotation, .. } => rotation.iter().flat_map(Turn::parts).collect(),
        }
    }

    pub(super) fn angles_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Point => Vec::new(),
            Self::Planar { angle, .. } => vec![angle],
            Self::Spatial { rotation, .. } => rotation.iter_mut().flat_map(Turn::parts_mut).collect(),
        }
    }
}

impl Body {
    /// `None` for a particle.
    pub fn attitude(&self) -> Option<Attitude> {
        let is_planar = matches!(self.shape, Shape::Planar { .. });
        (!matches!(self.shape, Shape::Point)).then(|| Attitude {
            name: self.name.clone(),
            turns: self.shape.turns(),
            is_planar,
        })
    }
}
