//! The states from which the shapes are found.

use std::cell::OnceCell;

use glam::DVec3;

use super::kinematics::{BodyPoint, Kinematics, Pose, vector};
use super::shapes::Track;
use crate::expr::Expr;
use crate::numeric::{Compiler, Id, State, Tape};

/// The frames that are drawn, with what their drawing needs at every turn.
pub struct Survey<'a> {
    pub kinematics: Kinematics,
    pub frames: &'a [State<f64>],
    /// Of each body and then of each massless point, in each frame.
    pub poses: Vec<Vec<Pose>>,
    /// States near the first frame, at its time, that the constraints allow.
    pub neighbours: Vec<State<f64>>,
    /// The diagonal of the room that the frames take.
    pub size: f64,
    /// See [`Drawing::unit`](super::Drawing::unit).
    pub unit: f64,
    /// Whether a constraint or a position has time in it.
    pub is_driven: bool,
    pub is_nonholonomic: bool,
    /// The track of each wheel's contact, which is costly to find.
    pub contacts: Vec<OnceCell<Track>>,
    pub up: DVec3,
    pub has_gravity: bool,
    /// For each body.
    pub is_rigid: Vec<bool>,
    pub has_outline: Vec<bool>,
}

impl Survey<'_> {
    pub fn track(&self, point: BodyPoint) -> Track {
        let at = |(frame, poses): (_, &Vec<Pose>)| self.kinematics.position_among(point, frame, poses);
        let track = || self.frames.iter().zip(&self.poses).map(at).collect();
        match point {
            BodyPoint::Fixed(..) => track(),
            BodyPoint::Contact(body) => self.contacts[body].get_or_init(track).clone(),
        }
    }

    pub fn value(&self, compiler: &mut Compiler, constant: &Expr) -> f64 {
        *compiler.tape([constant]).run(&self.frames[0]).get(0)
    }

    /// The vector with these components, in each frame.
    pub fn followed(&self, compiler: &Compiler, components: &[Id]) -> Track {
        let tape = Tape::new(&compiler.graph, components);
        self.frames.iter().map(|frame| vector(tape.run(frame).outputs().copied())).collect()
    }

    pub fn evaluated(&self, compiler: &mut Compiler, components: &[Expr]) -> Track {
        let components = compiler.lower_all(components);
        self.followed(compiler, &components)
    }

    /// Whether two lengths are the same but for rounding.
    pub fn is_negligible(&self, length: f64) -> bool {
        length.abs() <= 1e-7 * self.size
    }
}
