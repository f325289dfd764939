//! The mechanism as a drawing. A file has equations but no shapes, so these are inferred from the ways in which
//! the constraints let each point move while time stands still.

mod bodies;
mod forces;
mod guides;
mod links;
mod rig;

use std::cell::OnceCell;

use glam::{DMat3, DVec3};
use serde::{Deserialize, Serialize};

use self::bodies::Build;
use self::rig::{Pose, Rig, Spot};
use crate::derivation::{Holonomy, Rheonomy, Structure};
use crate::expr::{Expr, Name};
use crate::numeric::{Mechanism, State};

/// A vector at each row of the trajectory, or one for all of them.
pub type Track = Vec<DVec3>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Figure {
    /// Takes a vector of the model to the picture's right, up and front. Gravity points down.
    pub view: DMat3,
    pub is_flat: bool,
    pub dimensions: usize,
    pub solids: Vec<Solid>,
    /// Rods and strings, each with two points.
    pub rods: Vec<Path>,
    /// Wires, rails and floors.
    pub guides: Vec<Path>,
    /// The lines that show a surface.
    pub nets: Vec<Path>,
    /// What rods and bodies hang from.
    pub supports: Vec<Track>,
    pub trails: Vec<Track>,
    pub arrows: Vec<Arrow>,
}

pub type Path = Vec<Track>;

/// A particle or a rigid body.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Solid {
    pub name: String,
    pub mass: f64,
    pub centre: Track,
    /// The three axes of a rigid body, in which its faces and lines are given.
    pub axes: Vec<Track>,
    pub faces: Vec<Vec<DVec3>>,
    pub lines: Vec<Vec<DVec3>>,
    /// The radius of a ball.
    pub ball: Option<f64>,
}

/// A reaction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arrow {
    /// The constraint, unless it is the total on its body.
    pub constraint: Option<Name>,
    pub from: Track,
    pub force: Track,
}

/// The motion that is drawn, with what its drawing needs at every turn.
struct Studio<'a> {
    rig: Rig,
    frames: &'a [State<f64>],
    /// Of each body, in each frame.
    poses: Vec<Vec<Pose>>,
    /// States near the first frame, at its time, that the constraints allow.
    neighbours: Vec<State<f64>>,
    /// The diagonal of the room that the motion takes.
    size: f64,
    /// Whether a constraint or a position has time in it.
    is_driven: bool,
    is_nonholonomic: bool,
    /// The track of each wheel's contact, which is costly to find.
    contacts: Vec<OnceCell<Track>>,
    up: DVec3,
}

/// `file` is the text of the file with the overrides of its `const`s.
pub fn draw(
    mechanism: &mut Mechanism,
    structure: &Structure,
    file: (&str, &[(String, i64)]),
    frames: &[State<f64>],
) -> Figure {
    let system = mechanism.system;
    let mut rig = Rig::new(mechanism);
    let dimensions = system.bodies[0].position.len();
    let gravity = rig::vector(mechanism.tape(&system.gravity).run(&frames[0]).outputs().copied());
    let centres = frames.iter().flat_map(|frame| rig.poses(frame)).map(|pose| pose.centre);
    let size = [extent(centres).length(), rig.poses(&frames[0])[0].centre.length()];
    let size = size.into_iter().find(|size| *size > 1e-12).unwrap_or(1.0);
    if dimensions == 1 && gravity != DVec3::ZERO {
        // Weights on one line pass each other, as on an Atwood machine.
        rig.lane = DVec3::Y * gravity.x.signum() * size / 6.0;
    }
    let studio = Studio {
        poses: frames.iter().map(|frame| rig.poses(frame)).collect(),
        neighbours: rig.neighbours(&frames[0], size),
        is_driven: structure.rheonomy != Rheonomy::Scleronomic,
        is_nonholonomic: matches!(structure.holonomy, Holonomy::NotIntegrable(_)),
        contacts: vec![OnceCell::new(); system.bodies.len()],
        up: (-gravity).try_normalize().unwrap_or(if dimensions == 3 { DVec3::Z } else { DVec3::Y }),
        rig,
        frames,
        size,
    };

    let builds: Vec<Build> = (0..system.bodies.len()).map(|body| studio.build(mechanism, body)).collect();
    let mut figure = Figure { dimensions, ..Figure::default() };
    figure.solids = builds.iter().map(|build| studio.solid(mechanism, build)).collect();
    figure.arrows = studio.arrows(mechanism, structure, file, &builds);
    figure.trails = builds.iter().map(|build| studio.track(build.traced())).collect();
    studio.link(mechanism, &builds, &mut figure);
    figure.face(studio.up, builds.iter().any(Build::is_spatial));
    figure
}

impl Studio<'_> {
    fn track(&self, spot: Spot) -> Track {
        let at = |(frame, poses): (_, &Vec<Pose>)| self.rig.place_among(spot, frame, poses);
        let track = || self.frames.iter().zip(&self.poses).map(at).collect();
        match spot {
            Spot::Fixed(..) => track(),
            Spot::Contact(body) => self.contacts[body].get_or_init(track).clone(),
        }
    }

    fn value(&self, mechanism: &mut Mechanism, constant: &Expr) -> f64 {
        *mechanism.tape([constant]).run(&self.frames[0]).get(0)
    }
}

impl Figure {
    /// A motion that keeps to a plane of the axes is seen straight on.
    fn face(&mut self, up: DVec3, has_spatial_body: bool) {
        let points = self.trails.iter().chain(&self.supports).chain(self.guides.iter().chain(&self.nets).flatten());
        let spread = extent(points.flatten().copied());
        let is_still = |axis: &DVec3| spread.dot(*axis) <= 1e-9 * spread.length();
        let normal = [DVec3::Z, DVec3::Y, DVec3::X].into_iter().find(is_still).filter(|_| !has_spatial_body);
        let normal = normal.or((self.dimensions == 1 && up.x != 0.0).then_some(DVec3::Z));
        self.is_flat = normal.is_some();
        let up = normal.map_or(up, |normal| {
            up.reject_from(normal).try_normalize().unwrap_or(normal.any_orthonormal_pair().1.abs())
        });
        let right = match normal {
            Some(normal) => up.cross(normal),
            None => DVec3::X.reject_from(up).try_normalize().unwrap_or(DVec3::Y),
        };
        let right = if right.x < 0.0 { -right } else { right };
        self.view = DMat3::from_cols(right, up, right.cross(up)).transpose();
    }
}

/// The sides of the box around these points.
fn extent(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let widen = |(low, high): (DVec3, DVec3), point: DVec3| (low.min(point), high.max(point));
    let (low, high) = points.into_iter().filter(|point| point.is_finite()).fold((DVec3::MAX, DVec3::MIN), widen);
    (high - low).max(DVec3::ZERO)
}
