//! What holds each point: a pin, a rod, or a guide.

use glam::DVec3;

use super::bodies::{Build, gradient};
use super::rig::{Spot, least_solution};
use super::{Figure, Studio, Track, extent};
use crate::expr::{Expr, Kind, Written};
use crate::model::{ConstraintKind, System};
use crate::numeric::{Id, Mechanism, State};

/// A bead on a ring and a bob on a rod obey the same equation. These words tell the first.
const GUIDE_WORDS: [&str; 14] = [
    "ball", "bowl", "circle", "cylinder", "dome", "floor", "hoop", "loop", "rail", "ring", "sphere", "surface",
    "track", "wire",
];

impl Studio<'_> {
    pub(super) fn link(&self, mechanism: &mut Mechanism, builds: &[Build], figure: &mut Figure) {
        let spots: Vec<Spot> = builds.iter().flat_map(Build::spots).collect();
        // Frames as well as neighbours, since time may change a distance.
        let states: Vec<_> =
            self.neighbours.iter().chain(self.frames.iter().step_by(self.frames.len() / 7 + 1)).collect();
        let poses: Vec<_> = states.iter().map(|state| self.rig.poses(state)).collect();
        let places = |spot: &Spot| -> Vec<DVec3> {
            states.iter().zip(&poses).map(|(state, poses)| self.rig.place_among(*spot, state, poses)).collect()
        };
        let places: Vec<_> = spots.iter().map(places).collect();
        let is_pinned = |own: &[DVec3]| extent(own[..self.neighbours.len()].to_vec()).length() <= 1e-9 * self.size;

        let mut rods: Vec<(usize, usize)> = Vec::new();
        for (first, second) in (0..spots.len()).flat_map(|second| (0..second).rev().map(move |first| (first, second))) {
            let lengths: Vec<f64> = places[first].iter().zip(&places[second]).map(|(a, b)| a.distance(*b)).collect();
            let is_rigid = lengths.iter().all(|length| (length - lengths[0]).abs() <= 1e-8 * self.size);
            let (a, b) = (spots[first], spots[second]);
            if is_rigid && a.body() != b.body() && (figure.dimensions > 1 || second == first + 1) {
                rods.push((first, second));
                figure.rods.push(vec![self.track(a), self.track(b)]);
            }
        }
        for (place, (&spot, own)) in spots.iter().zip(&places).enumerate() {
            let hangs = matches!(spot, Spot::Fixed(..)) && !is_called_guide(mechanism, spot.body());
            if is_pinned(own) {
                figure.supports.push(self.track(spot));
            } else if let Some(support) = hangs.then(|| self.support(spot)).flatten() {
                figure.rods.push(vec![support.clone(), self.track(spot)]);
                figure.supports.push(support);
            } else if !self.roams(mechanism, spot.body())
                && !self.guide(spot, figure)
                && rods.iter().all(|&(a, b)| a != place && b != place)
            {
                figure.guides.extend(self.faces(mechanism, spot));
            }
        }
    }

    /// A skate has one way to go at each instant, and yet keeps to no curve.
    fn roams(&self, mechanism: &mut Mechanism, body: usize) -> bool {
        let constraints = &mechanism.system.constraints;
        self.is_nonholonomic
            && rows_on(mechanism, body).into_iter().any(|row| constraints[row].kind == ConstraintKind::Velocity)
    }

    /// The point from which the spot keeps its distance at each instant.
    fn support(&self, spot: Spot) -> Option<Track> {
        let centre = |states: &[State<f64>]| {
            let places: Vec<DVec3> = states.iter().map(|state| self.rig.place(spot, state)).collect();
            let chords = places.iter().map(|place| *place - places[0]);
            let bisectors: Vec<_> = chords.map(|chord| (chord, chord.length_squared() / 2.0)).collect();
            // Any four points lie on a sphere.
            least_solution(&bisectors).filter(|_| states.len() > 5).map(|radius| places[0] + radius)
        };
        let first = centre(&self.neighbours)?;
        if !self.is_driven {
            return Some(vec![first]);
        }
        let mut states = self.neighbours.clone();
        let carried = |frame: &State<f64>| {
            self.rig.carry(&mut states, frame.time);
            centre(&states)
        };
        self.frames.iter().map(carried).collect()
    }

    /// For a point in the plane that rides on something which itself moves: a piece of the tangent of each constraint.
    fn faces(&self, mechanism: &mut Mechanism, spot: Spot) -> Vec<Vec<Track>> {
        let system = mechanism.system;
        let (places, mut faces) = (self.track(spot), Vec::new());
        let reach = 0.5 * extent(self.poses[0].iter().map(|pose| pose.centre)).length();
        for row in rows_on(mechanism, spot.body()).into_iter().filter(|_| reach > 0.0) {
            let Some(normal) = gradient(system, spot.body(), row).filter(|normal| normal.len() == 2) else { continue };
            let tape = mechanism.tape(&normal);
            let tangent = |frame| {
                let normal = tape.run(frame);
                reach * DVec3::new(-normal.get(1), *normal.get(0), 0.0).normalize_or_zero()
            };
            let tangents: Track = self.frames.iter().map(tangent).collect();
            let end = |side: f64| places.iter().zip(&tangents).map(|(place, along)| *place + side * *along).collect();
            faces.push(vec![end(-1.0), end(1.0)]);
        }
        faces
    }
}

/// The rows of DG that act on the body.
fn rows_on(mechanism: &mut Mechanism, body: usize) -> Vec<usize> {
    let system = mechanism.system;
    let nodes = Expr::nodes_of(&system.bodies[body].position).into_iter();
    let own: Vec<usize> = nodes.filter_map(|node| mechanism.coordinate(node.as_symbol()?)).collect();
    let acts = |row: &[(usize, Id)]| row.iter().any(|(coordinate, _)| own.contains(coordinate));
    mechanism.jacobian().iter().enumerate().filter(|(_, row)| acts(row)).map(|(place, _)| place).collect()
}

/// Whether the file speaks of a constraint on this body as it would of a wire or a surface, and of none as of a rod.
fn is_called_guide(mechanism: &mut Mechanism, body: usize) -> bool {
    let (system, rows) = (mechanism.system, rows_on(mechanism, body));
    let is_named = |row: &usize| GUIDE_WORDS.contains(&system.constraints[*row].name.stem());
    let any_asked = |function| rows.iter().any(|row| is_asked(system, *row, function));
    rows.iter().any(is_named) || (any_asked("normal") && !any_asked("tension"))
}

fn is_asked(system: &System, row: usize, function: &str) -> bool {
    let calls = |kind: &Kind| matches!(kind, Kind::Written(Written::Call(name, _)) if name.stem() == function);
    let about = system.questions.iter().filter(|it| it.sense.as_ref().is_some_and(|sense| sense.constraint == row));
    about.into_iter().any(|question| question.written.contains(calls))
}
