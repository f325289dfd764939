//! What a drawing is made of.

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use crate::expr::{Expr, Name};

/// A vector in each frame, or one for all of them.
pub type Track = Vec<DVec3>;
pub type Path = Vec<Track>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Drawing {
    /// Takes a vector of the model to the picture's right, up and front. Gravity points down.
    pub view: DMat3,
    pub is_flat: bool,
    pub dimensions: usize,
    /// Half the side of a block that stands for a particle. Whatever else has no size of its own goes by this.
    pub unit: f64,
    pub solids: Vec<Solid>,
    /// Each has two points.
    pub rods: Vec<Path>,
    /// Each with its arcs over its pulleys.
    pub strings: Vec<Path>,
    pub springs: Vec<Coil>,
    pub pulleys: Vec<Pulley>,
    /// Wires and rails, and the edges of a floor in space.
    pub guides: Vec<Path>,
    /// What is solid on one side, and so is hatched.
    pub walls: Vec<Wall>,
    /// The outline of each body that carries a slope.
    pub wedges: Vec<Path>,
    /// The lines that show a surface.
    pub nets: Vec<Path>,
    /// What rods, strings and bodies hang from.
    pub supports: Vec<Track>,
    /// Hinges that move.
    pub joints: Vec<Track>,
    pub trails: Vec<Track>,
    pub arrows: Vec<Arrow>,
    /// In the first frame.
    pub spans: Vec<Span>,
}

/// A particle or a rigid body.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Solid {
    pub name: String,
    pub mass: f64,
    pub centre: Track,
    /// How far it is drawn from where it is, as on a line, where bodies would hide each other.
    pub offset: DVec3,
    /// The three axes of a rigid body or a block, in which its faces and lines are given.
    pub axes: Vec<Track>,
    pub faces: Vec<Vec<DVec3>>,
    pub lines: Vec<Vec<DVec3>>,
    /// The radius of a ball.
    pub ball: Option<f64>,
    pub is_hollow: bool,
    pub is_rigid: bool,
    /// Its place among the wedges, if that is its shape.
    pub wedge: Option<usize>,
}

/// A spring. A torsion spring has both ends at its hinge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Coil {
    pub ends: [Track; 2],
    pub is_torsion: bool,
    pub stiffness: Option<Expr>,
    pub damping: Option<Expr>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pulley {
    pub centre: Track,
    pub radius: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wall {
    pub path: Path,
    /// A point on the solid side of its first segment.
    pub behind: Track,
}

/// A reaction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arrow {
    /// The constraint, unless it is the total on its body.
    pub constraint: Option<Name>,
    pub from: Track,
    pub force: Track,
}

/// A straight line whose length or slope may be one of the file's symbols.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    /// An angle is marked at the first.
    pub ends: [DVec3; 2],
    pub kind: SpanKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SpanKind {
    /// Along something that is drawn anyway.
    Member,
    /// Along a wall, whose length means nothing.
    Slope,
    /// From a centre to a rim, in no direction that means anything.
    Radius,
    /// To be dashed, if it bears a label.
    Construction,
}

/// The radius of a particle that is no block, in units.
pub const DOT: f64 = 0.5;

/// In this frame.
pub fn at(track: &Track, frame: usize) -> DVec3 {
    track[frame.min(track.len() - 1)]
}

impl Solid {
    pub fn is_round(&self) -> bool {
        self.ball.is_some() || self.faces.first().is_some_and(|face| face.len() > 4)
    }

    /// Of the smallest ball about its centre that holds its faces.
    pub fn radius(&self) -> f64 {
        self.faces.iter().flatten().fold(self.ball.unwrap_or_default(), |most, own| most.max(own.length()))
    }

    /// From its own axes to those of space, in the first frame.
    pub fn placed(&self, point: DVec3) -> DVec3 {
        self.placed_in(0, point)
    }

    pub fn placed_in(&self, frame: usize, point: DVec3) -> DVec3 {
        self.axes
            .iter()
            .zip(point.to_array())
            .fold(at(&self.centre, frame), |sum, (axis, along)| sum + along * at(axis, frame))
    }
}

impl Drawing {
    /// A motion that keeps to a plane of the axes is seen straight on.
    pub(super) fn face(&mut self, up: DVec3, has_spatial_body: bool) {
        let paths = [&self.guides, &self.nets, &self.rods, &self.strings].into_iter().flatten().flatten();
        let spread = extent(self.trails.iter().chain(&self.supports).chain(paths).flatten().copied());
        let is_still = |axis: &DVec3| spread.dot(*axis) <= 1e-9 * spread.length();
        let normal = [DVec3::Z, DVec3::Y, DVec3::X].into_iter().find(is_still).filter(|_| !has_spatial_body);
        let normal = normal.or((self.dimensions < 3).then_some(DVec3::Z));
        self.is_flat = normal.is_some();
        let up = normal.map_or(up, |normal| {
            up.reject_from(normal).try_normalize().unwrap_or(normal.any_orthonormal_pair().1.abs())
        });
        let right = match normal {
            Some(normal) => up.cross(normal),
            None => DVec3::X.reject_from(up).try_normalize().unwrap_or(DVec3::Y),
        };
        let right = if right.x < 0.0 || right.x == 0.0 && right.y < 0.0 { -right } else { right };
        self.view = DMat3::from_cols(right, up, right.cross(up)).transpose();
    }
}

/// The sides of the box around these points.
pub fn extent(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let widen = |(low, high): (DVec3, DVec3), point: DVec3| (low.min(point), high.max(point));
    let (low, high) = points.into_iter().filter(|point| point.is_finite()).fold((DVec3::MAX, DVec3::MIN), widen);
    (high - low).max(DVec3::ZERO)
}
