//! Draws the members, with each string laid round its pulleys, and finds the strings that bare rows stand for.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::kinematics::{BodyPoint, least_solution, vector};
use super::members::{Member, MemberKind, Members, Vertex, bare_rows, bodies_in};
use super::shapes::{Coil, Drawing, Path, Pulley, Span, SpanKind, Track, Wall, at};
use super::survey::Survey;
use crate::expr::{BodyId, Expr, Frame};
use crate::model::{System, mentions};
use crate::numeric::{Compiler, State, Tape};

const ARC_POINTS: usize = 9;

/// The direction in which a function of the coordinates pushes a body, from those that move no other.
pub struct Push {
    tape: Tape,
    dimension: usize,
}

impl Push {
    /// `None` if no such coordinate is in the function.
    pub fn new(compiler: &mut Compiler, function: &Expr, body: BodyId) -> Option<Self> {
        let system: &System = compiler.system;
        let moves = |body: BodyId, name| system.bodies[body].position.iter().any(|own| mentions(own, name));
        let mut outputs = Vec::new();
        for name in system.coordinates_in([function]) {
            if moves(body, name) && system.bodies.indices().all(|other| other == body || !moves(other, name)) {
                let all = [function].into_iter().chain(&system.bodies[body].position);
                outputs.extend(all.map(|own| own.clone().partial(Expr::symbol(name), Frame::Model)));
            }
        }
        (!outputs.is_empty()).then(|| Self { tape: compiler.tape(&outputs), dimension: system.dimension() })
    }

    pub fn at(&self, state: &State<f64>) -> DVec3 {
        let values: Vec<f64> = self.tape.run(state).outputs().copied().collect();
        let share = |own: &[f64]| {
            let shift = vector(own[1..].iter().copied());
            Some(own[0] * shift / shift.length_squared()).filter(|own| own.is_finite())
        };
        values.chunks(self.dimension + 1).filter_map(share).sum()
    }
}

impl Survey<'_> {
    /// A bare row that pulls two particles equally, and not towards each other, is a string over pegs. One that ties
    /// a particle to the angle of a round body is wound on that.
    pub(super) fn add_cords(&self, compiler: &mut Compiler, members: &mut Members) {
        let system = compiler.system;
        for (id, row) in bare_rows(system).filter(|_| system.dimension() > 1) {
            let bodies = bodies_in(system, id);
            let pushes: Option<Vec<Push>> =
                bodies.iter().map(|body| Push::new(compiler, &row.function, *body)).collect();
            let are_particles = bodies.iter().all(|body| system.attitude(*body).is_none());
            let is_wound = |body: &BodyId| system.own_angle(*body).is_some_and(|name| mentions(&row.function, name));
            let vertices = match (&bodies[..], pushes.filter(|_| are_particles && !members.rows.contains(&id))) {
                ([a, b], Some(pushes)) => self.over_pegs([a.index(), b.index()], &pushes),
                ([end], Some(pushes)) => system.bodies.indices().find(is_wound).map(|drum| {
                    let (from, way) =
                        (self.poses[0][end.index()].centre, pushes[0].at(&self.frames[0]).normalize_or_zero());
                    let shift = (from - self.poses[0][drum.index()].centre).reject_from_normalized(way);
                    vec![Vertex { shift, ..Vertex::at(drum.index()) }, Vertex::at(end.index())]
                }),
                _ => None,
            };
            if let Some(vertices) = vertices {
                members.all.push(Member { kind: MemberKind::String, vertices });
                members.rows.push(id);
            }
        }
    }

    fn over_pegs(&self, ends: [usize; 2], pushes: &[Push]) -> Option<Vec<Vertex>> {
        let lines = |end: usize| -> Vec<(DVec3, DVec3)> {
            self.neighbours
                .iter()
                .map(|state| (self.kinematics.poses(state)[ends[end]].centre, pushes[end].at(state)))
                .collect()
        };
        let lines = [lines(0), lines(1)];
        let ((_, a), (_, b)) = (lines[0][0], lines[1][0]);
        if (a.length() - b.length()).abs() > 1e-7 * a.length() || (a + b).length() < 1e-7 * a.length() {
            return None;
        }
        // The point of all these lines that is nearest to `near`.
        let meeting = |lines: &[(DVec3, DVec3)], near: DVec3| {
            let rows = |(point, way): &(DVec3, DVec3)| {
                DVec3::AXES.map(|axis| axis.reject_from(*way)).map(|across| (across, across.dot(*point - near)))
            };
            let rows: Vec<_> = lines.iter().flat_map(rows).collect();
            let is_met = rows.iter().all(|row| self.is_negligible(row.1));
            if is_met { Some(near) } else { least_solution(&rows).map(|shift| near + shift) }
        };
        let highest =
            self.poses.iter().flat_map(|poses| ends.map(|end| poses[end].centre.dot(self.up))).fold(f64::MIN, f64::max);
        let above = self.up * highest.max(-4.0 * self.unit) + self.up * 4.0 * self.unit;
        let pegs = match meeting(&lines.concat(), above) {
            Some(only) => vec![only],
            None => {
                let first = meeting(&lines[0], meeting(&lines[1], above)?)?;
                vec![first, meeting(&lines[1], first)?]
            }
        };
        let pegs = pegs.into_iter().map(|shift| Vertex { shift, ..Vertex::default() });
        Some([Vertex::at(ends[0])].into_iter().chain(pegs).chain([Vertex::at(ends[1])]).collect())
    }

    pub(super) fn vertex(&self, vertex: &Vertex) -> Track {
        let track = vertex.pose.map_or(vec![DVec3::ZERO], |pose| self.track(BodyPoint::Fixed(pose, DVec3::ZERO)));
        track.into_iter().map(|point| point + vertex.shift).collect()
    }

    pub(super) fn connect(&self, members: &Members, drawing: &mut Drawing) {
        for Member { kind, vertices } in &members.all {
            let tracks: Path = vertices.iter().map(|own| self.vertex(own)).collect();
            let given = |value: &Expr| Some(value.clone()).filter(|own| own.as_number().is_none_or(|own| *own != 0));
            for run in tracks.windows(2).filter(|_| drawing.dimensions > 1 || *kind == MemberKind::Rod) {
                drawing.spans.push(Span { ends: [run[0][0], run[1][0]], kind: SpanKind::Member });
            }
            for (end, other) in [(0, 1), (vertices.len() - 1, vertices.len().saturating_sub(2))] {
                if vertices.len() > 1 && !members.moves(&vertices[end]) && vertices[end].radius == 0.0 {
                    self.anchor(&tracks[end], tracks[other][0], drawing);
                }
            }
            match kind {
                MemberKind::Rod => drawing.rods.push(tracks),
                MemberKind::String => self.lay_string(members, vertices, tracks, drawing),
                MemberKind::Spring { stiffness, damping, .. } => {
                    let ends = [tracks[0].clone(), tracks[1].clone()];
                    drawing.springs.push(Coil {
                        ends,
                        is_torsion: false,
                        stiffness: given(stiffness),
                        damping: given(damping),
                    });
                }
                MemberKind::Torsion { stiffness } => {
                    let body = vertices[0].pose.unwrap_or_default();
                    let arm = || self.kinematics.pivot(body, &self.frames[0]).unwrap_or_default();
                    let hinge = match self.is_rigid[body] {
                        true => Some(self.track(BodyPoint::Fixed(body, arm()))),
                        false => self.centre_of_path(BodyPoint::Fixed(body, DVec3::ZERO)),
                    };
                    let Some(hinge) = hinge else { continue };
                    drawing.springs.push(Coil {
                        ends: [hinge.clone(), hinge],
                        is_torsion: true,
                        stiffness: given(stiffness),
                        damping: None,
                    });
                }
            }
        }
    }

    /// On a line, a wall across it.
    fn anchor(&self, point: &Track, held: DVec3, drawing: &mut Drawing) {
        let shifted = |by: DVec3| point.iter().map(|own| *own + self.unit * by).collect::<Track>();
        if drawing.dimensions == 1 {
            let (behind, low) = (DVec3::X * (point[0].x - held.x).signum(), if self.has_gravity { -1.6 } else { -1.0 });
            drawing
                .walls
                .push(Wall { path: vec![shifted(low * DVec3::Y), shifted(1.6 * DVec3::Y)], behind: shifted(behind) });
        } else {
            self.add_support(point.clone(), drawing);
        }
    }

    pub(super) fn add_support(&self, point: Track, drawing: &mut Drawing) {
        if !drawing.supports.iter().any(|own| self.is_negligible(own[0].distance(point[0]))) {
            drawing.supports.push(point);
        }
    }

    fn lay_string(&self, members: &Members, vertices: &[Vertex], mut centres: Path, drawing: &mut Drawing) {
        let mut radii: Vec<f64> = vertices.iter().map(|own| own.radius).collect();
        let corners: Vec<DVec3> = centres.iter().map(|own| own[0]).collect();
        for place in (1..vertices.len() - 1).filter(|_| drawing.dimensions == 2) {
            // The pulley fills the corner, so that both runs keep their true lines.
            let [back, on] = [place - 1, place + 1].map(|other| (corners[other] - corners[place]).normalize_or_zero());
            let sine = (back.angle_between(on) / 2.0).sin();
            radii[place] =
                self.unit.copysign(on.cross(back).z) * if members.moves(&vertices[place]) { 0.0 } else { 1.0 };
            let inwards = (back + on).normalize_or_zero() * radii[place].abs() / sine.max(0.3);
            centres[place].iter_mut().for_each(|own| *own += inwards);
        }
        for (place, (centre, radius)) in centres.iter().zip(&radii).enumerate() {
            let (vertex, is_inner) = (&vertices[place], (1..vertices.len() - 1).contains(&place));
            let is_new = !drawing.pulleys.iter().any(|own| own.centre[0] == centre[0]);
            if *radius != 0.0 && is_new {
                drawing.pulleys.push(Pulley { centre: centre.clone(), radius: radius.abs() });
                drawing.spans.push(Span {
                    ends: [centre[0], centre[0] + radius.abs() * DVec3::new(0.6, 0.8, 0.0)],
                    kind: SpanKind::Radius,
                });
                match vertex.pose.filter(|_| members.moves(vertex)) {
                    Some(pose) if pose < members.bodies => {
                        drawing.rods.push(vec![centre.clone(), self.vertex(&Vertex::at(pose))])
                    }
                    None if drawing.dimensions == 1 => self.add_support(centre.clone(), drawing),
                    _ => {}
                }
            } else if is_inner && is_new {
                drawing.joints.push(centre.clone());
            }
        }
        if radii.iter().all(|radius| *radius == 0.0) {
            return drawing.strings.push(centres);
        }
        let frames: Vec<Vec<DVec2>> = (0..self.frames.len())
            .map(|frame| {
                round_pulleys(&centres.iter().map(|own| at(own, frame).truncate()).collect::<Vec<_>>(), &radii)
            })
            .collect();
        drawing.strings.push(
            (0..frames[0].len()).map(|point| frames.iter().map(|own| own[point].extend(0.0)).collect()).collect(),
        );
    }
}

/// From tangent to tangent, and along the arcs between. A positive radius keeps its circle to the left.
fn round_pulleys(centres: &[DVec2], radii: &[f64]) -> Vec<DVec2> {
    let heading = |run: usize| {
        let between = centres[run + 1] - centres[run];
        between.to_angle()
            - ((radii[run + 1] - radii[run]) / between.length().max(f64::MIN_POSITIVE)).clamp(-1.0, 1.0).asin()
    };
    let mut points = Vec::new();
    for (place, (centre, radius)) in centres.iter().zip(radii).enumerate() {
        let (before, after) = (heading(place.saturating_sub(1)), heading(place.min(centres.len() - 2)));
        let turn = ((after - before) * radius.signum()).rem_euclid(TAU) * radius.signum();
        let count = if *radius == 0.0 { 1 } else { ARC_POINTS };
        let angles = (0..count).map(|step| before + turn * step as f64 / (ARC_POINTS - 1) as f64);
        points.extend(angles.map(|angle| *centre - *radius * DVec2::from_angle(angle).perp()));
    }
    points
}

#[test]
fn a_string_leaves_its_pulley_along_tangents() {
    let path = round_pulleys(&[DVec2::new(-1.0, -5.0), DVec2::ZERO, DVec2::new(1.0, -3.0)], &[0.0, -1.0, 0.0]);
    let wanted = [(1, -1.0, 0.0), (1 + ARC_POINTS / 2, 0.0, 1.0), (ARC_POINTS, 1.0, 0.0)];
    assert!(wanted.iter().all(|(place, x, y)| path[*place].abs_diff_eq(DVec2::new(*x, *y), 1e-12)), "{path:?}");
}
