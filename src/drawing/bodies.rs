//! The shape of each body. One that the file gives none is a wheel if it rolls, a bar or a top if it is held at some
//! points, and else a block.

use std::f64::consts::TAU;

use glam::DVec3;

use super::kinematics::{BodyPoint, Pose, axes_of, least_solution, vector};
use super::members::Members;
use super::shapes::{Solid, Span, SpanKind, Track};
use super::survey::Survey;
use crate::expr::quantity::Figure;
use crate::expr::{Expr, Frame, Name};
use crate::model::{System, Tree, mentions};
use crate::numeric::{Compiler, Id, State, Tape};

const RIM_POINTS: usize = 48;

pub struct Outline {
    pub body: usize,
    pub mounting: Mounting,
    /// The principal moments over the mass; none for a particle and one in the plane.
    gyrations: Vec<f64>,
    /// The points that go with it and hold something else, in its own axes.
    carried: Vec<DVec3>,
}

pub enum Mounting {
    Particle,
    /// At these points, in its own axes, each by a constraint or by the way that it is placed.
    Hinged(Vec<(Option<Name>, DVec3)>),
    /// A ball has no one axle.
    Wheel {
        radius: f64,
        axle: Option<DVec3>,
    },
    Free,
}

/// The rows of each constraint statement, with its name.
pub fn statements(system: &System) -> Vec<(&Name, Vec<usize>)> {
    let rows: Vec<usize> = (0..system.constraints.len()).collect();
    let name = |row: &usize| &system.constraints[*row].name;
    rows.chunk_by(|a, b| name(a) == name(b)).map(|rows| (name(&rows[0]), rows.to_vec())).collect()
}

/// ∂G by each component of the body's position, if those are coordinates or constants.
pub fn gradient(system: &System, body: usize, row: usize) -> Option<Vec<Expr>> {
    let is_coordinate = |name: &Name| system.coordinates.iter().any(|coordinate| coordinate.name == *name);
    let slope = |part: &Expr| match part.as_symbol().filter(|name| is_coordinate(name)) {
        Some(name) => Some(Expr::jacobian(row, name)),
        None => (!Expr::nodes_of([part]).into_iter().filter_map(Expr::as_symbol).any(is_coordinate))
            .then(|| Expr::number(0)),
    };
    system.bodies[body].position.iter().map(slope).collect()
}

impl Outline {
    pub fn is_spatial(&self) -> bool {
        self.gyrations.len() == 3
    }

    /// The points at which something may hold it.
    pub fn points(&self) -> Vec<BodyPoint> {
        match &self.mounting {
            Mounting::Particle | Mounting::Free => vec![BodyPoint::Fixed(self.body, DVec3::ZERO)],
            Mounting::Hinged(holds) => holds.iter().map(|(_, arm)| BodyPoint::Fixed(self.body, *arm)).collect(),
            Mounting::Wheel { .. } => vec![BodyPoint::Contact(self.body)],
        }
    }

    /// The point that leaves the trail.
    pub fn traced(&self) -> BodyPoint {
        match &self.mounting {
            Mounting::Wheel { .. } if self.is_spatial() => BodyPoint::Contact(self.body),
            Mounting::Hinged(holds) if self.is_spatial() && holds.len() == 1 => {
                BodyPoint::Fixed(self.body, -TOP_STEM * holds[0].1)
            }
            _ => BodyPoint::Fixed(self.body, DVec3::ZERO),
        }
    }
}

/// How far the axis of a top reaches beyond its centre, against the distance of its tip.
const TOP_STEM: f64 = 0.45;

impl Survey<'_> {
    pub(super) fn outlines(&self, compiler: &mut Compiler, members: &Members) -> Vec<Outline> {
        let (system, tree) = (compiler.system, Tree::of(compiler.system));
        let mut all: Vec<Outline> =
            (0..compiler.system.bodies.len()).map(|body| self.outline(compiler, body)).collect();
        let witnesses = self.witnesses();
        let at_hub = |own: BodyPoint| {
            if let BodyPoint::Contact(wheel) = own { BodyPoint::Fixed(wheel, DVec3::ZERO) } else { own }
        };
        let massless = (all.len()..self.poses[0].len()).map(|pose| BodyPoint::Fixed(pose, DVec3::ZERO));
        let points = all.iter().flat_map(Outline::points).map(at_hub).chain(massless);
        let places = |point: BodyPoint| {
            (
                point,
                witnesses.iter().map(|(state, poses)| self.kinematics.position_among(point, state, poses)).collect(),
            )
        };
        let points: Vec<(BodyPoint, Track)> = points.map(places).collect();
        for outline in all.iter_mut().filter(|own| self.is_rigid[own.body] && witnesses.len() > 2) {
            // Links that move in parallel keep their distances, and do not hold each other.
            let is_its = |pose: usize| match tree.parents.get(pose) {
                Some(parent) => *parent == Some(outline.body.into()),
                None => {
                    members.hinges.iter().any(|own| own.0 == pose && own.1.contains(&outline.body))
                        || system.owner_of(&members.points[pose - members.bodies]) == Some(outline.body.into())
                }
            };
            let others = points.iter().filter(|(point, _)| {
                point.body() != outline.body && (!members.is_mounted(system, outline.body) || is_its(point.body()))
            });
            outline.carried = others.filter_map(|(_, places)| self.arm_in(outline.body, places, &witnesses)).collect();
            outline.carried.retain(|arm| !self.is_negligible(arm.length()));
        }
        all
    }

    /// Where in a body these places are, if that is the same for each witness.
    pub(super) fn arm_in(
        &self,
        body: usize,
        places: &[DVec3],
        witnesses: &[(&State<f64>, Vec<Pose>)],
    ) -> Option<DVec3> {
        let mut arms = places
            .iter()
            .zip(witnesses)
            .map(|(place, (_, poses))| poses[body].axes.transpose() * (*place - poses[body].centre));
        arms.next().filter(|first| arms.all(|arm| self.is_negligible(arm.distance(*first))))
    }

    /// The point about which its own angles turn a body that another carries.
    fn hinge(&self, compiler: &mut Compiler, body: usize) -> Option<DVec3> {
        let system = compiler.system;
        let turns =
            |body: usize, name: &Name| system.bodies[body].shape.angles().into_iter().any(|own| mentions(own, name));
        let (axes, centre, mut outputs) =
            (axes_of(compiler, body), compiler.lower_all(&system.bodies[body].position), Vec::new());
        for own in system
            .coordinates
            .iter()
            .filter(|own| turns(body, &own.name) && !(0..body).any(|other| turns(other, &own.name)))
        {
            let by = compiler.lower(&Expr::symbol(&own.name));
            for (axis, centre) in centre.iter().enumerate() {
                outputs.extend(
                    [axes[axis], axes[3 + axis], axes[6 + axis], *centre]
                        .map(|entry| compiler.partial(entry, by, Frame::Model)),
                );
            }
        }
        self.solved_arm(compiler, &outputs).map(|arm| -arm)
    }

    /// Each four outputs are the row and the right side of an equation for the arm, which holds at every neighbour.
    fn solved_arm(&self, compiler: &Compiler, outputs: &[Id]) -> Option<DVec3> {
        let tape = Tape::new(&compiler.graph, outputs);
        let numbers = self.neighbours.iter().flat_map(|state| tape.run(state).outputs().copied().collect::<Vec<_>>());
        let numbers: Vec<f64> = numbers.collect();
        let equations: Vec<_> = numbers.chunks(4).map(|row| (DVec3::from_slice(row), row[3])).collect();
        least_solution(&equations).filter(|arm| arm.length() > 1e-9 * self.size)
    }

    fn outline(&self, compiler: &mut Compiler, body: usize) -> Outline {
        let system = compiler.system;
        let own = &system.bodies[body];
        let moments = own.shape.moments();
        if moments.is_empty() {
            return Outline { body, mounting: Mounting::Particle, gyrations: Vec::new(), carried: Vec::new() };
        }
        let gyration = |moment: &Expr| self.value(compiler, &(moment.clone() / own.mass.clone()));
        let gyrations = moments.iter().map(gyration).map(|it| if it.is_finite() { it } else { 0.0 }).collect();
        let hold = |(name, rows): (&Name, Vec<usize>)| Some((Some(name.clone()), self.hold(compiler, body, &rows)?));
        let mut holds: Vec<_> = statements(system).into_iter().filter_map(hold).collect();
        holds.extend(self.hinge(compiler, body).map(|arm| (None, arm)));
        Outline {
            body,
            gyrations,
            carried: Vec::new(),
            mounting: if holds.is_empty() { self.pivoted(body) } else { Mounting::Hinged(holds) },
        }
    }

    /// The point off the centre, fixed in the body, through which the force of these rows always acts.
    pub(super) fn hold(&self, compiler: &mut Compiler, body: usize, rows: &[usize]) -> Option<DVec3> {
        let (system, axes) = (compiler.system, axes_of(compiler, body));
        let mut outputs = Vec::new();
        for &row in rows {
            let force = compiler.lower_all(&gradient(system, body, row)?);
            for coordinate in system.coordinates.iter().filter(|_| force.iter().any(|part| *part != Id::ZERO)) {
                let by = compiler.lower(&Expr::symbol(&coordinate.name));
                let turning = axes.map(|entry| compiler.partial(entry, by, Frame::Model));
                if turning.iter().any(|entry| *entry != Id::ZERO) {
                    let work = |axis: &[Id]| compiler.graph.dot(force.iter().copied().zip(axis.iter().copied()));
                    outputs.extend(turning.chunks(3).map(work));
                    outputs.push(compiler.lower(&Expr::jacobian(row, &coordinate.name)));
                }
            }
        }
        self.solved_arm(compiler, &outputs)
    }

    /// A point at rest is a hinge if it stays put in the body, and a wheel's contact if it stays on a circle.
    fn pivoted(&self, body: usize) -> Mounting {
        let pivots: Option<Vec<DVec3>> =
            self.neighbours.iter().map(|state| self.kinematics.pivot(body, state)).collect();
        let Some(pivots @ [first, ..]) = pivots.as_deref() else { return Mounting::Free };
        let radius = first.length();
        let all = |gap: &dyn Fn(&DVec3) -> f64| pivots.iter().all(|pivot| gap(pivot).abs() <= 1e-6 * radius);
        if radius <= 1e-9 * self.size {
            Mounting::Free
        } else if all(&|pivot| pivot.distance(*first)) {
            Mounting::Hinged(vec![(None, *first)])
        } else if all(&|pivot| pivot.length() - radius) {
            Mounting::Wheel { radius, axle: DVec3::AXES.into_iter().find(|axis| all(&|pivot| pivot.dot(*axis))) }
        } else {
            Mounting::Free
        }
    }

    pub(super) fn solid(&self, compiler: &mut Compiler, outline: &Outline, spans: &mut Vec<Span>) -> Solid {
        let body = &compiler.system.bodies[outline.body];
        let poses = || self.poses.iter().map(|poses| poses[outline.body]);
        let mut solid = Solid {
            name: body.name.to_string(),
            is_rigid: self.is_rigid[outline.body],
            mass: self.value(compiler, &body.mass),
            centre: poses().map(|pose| pose.centre).collect(),
            offset: self.kinematics.offsets.get(outline.body).copied().unwrap_or_default(),
            ..Solid::default()
        };
        let holds = if let Mounting::Hinged(holds) = &outline.mounting { &holds[..] } else { &[] };
        let mut arms: Vec<DVec3> = Vec::new();
        for arm in holds.iter().map(|hold| hold.1).chain(outline.carried.iter().copied()) {
            if !arms.iter().any(|own| self.is_negligible(own.distance(arm))) {
                arms.push(arm);
            }
        }
        let sizes = body.outline.iter().flat_map(|own| &own.sizes).map(|size| self.value(compiler, size));
        let (sizes, is_spatial) = (vector(sizes.collect::<Vec<_>>()), outline.is_spatial());
        // Each from one end to the other, in the body's axes.
        let mut edges: Vec<([DVec3; 2], SpanKind)> = Vec::new();
        match (body.outline.as_ref().map(|own| own.figure), &outline.mounting) {
            (_, Mounting::Particle) => return solid,
            (Some(Figure::Bar), _) => {
                edges.push((solid.bar(sizes / 2.0, -sizes / 2.0, self.unit, is_spatial), SpanKind::Member))
            }
            (Some(Figure::Box), _) => {
                solid.cuboid(sizes / 2.0, is_spatial);
                edges.extend(DVec3::AXES.map(|axis| ([-sizes / 2.0, sizes * axis - sizes / 2.0], SpanKind::Member)));
            }
            (Some(figure), _) => {
                solid.is_hollow = matches!(figure, Figure::Hoop | Figure::Shell);
                let is_ball = is_spatial && matches!(figure, Figure::Ball | Figure::Shell);
                edges.extend(solid.wheel((!is_ball).then_some(DVec3::Z), sizes.x));
            }
            (None, Mounting::Wheel { radius, axle }) => {
                edges.extend(solid.wheel(if is_spatial { *axle } else { Some(DVec3::Z) }, *radius))
            }
            (None, Mounting::Hinged(_)) if is_spatial && arms.len() == 1 => solid.top(arms[0], &outline.gyrations),
            _ if !arms.is_empty() => {
                let end = arms.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(DVec3::X);
                let beyond = arms.iter().map(|arm| -arm.dot(end.normalize())).fold(0.0, f64::max);
                // On through the centre, as far as a uniform rod would reach.
                let reach = (3.0 * outline.gyrations.iter().copied().fold(0.0, f64::max)).sqrt().min(end.length());
                let other_end = -end.normalize() * if beyond > 0.0 { beyond } else { reach };
                edges.push((solid.bar(end, other_end, self.unit, is_spatial), SpanKind::Member));
            }
            _ => solid.block(&outline.gyrations, self.size),
        }
        let is_outside = |arm: &&DVec3| {
            let corners = solid.faces.iter().chain(&solid.lines).flatten();
            corners.fold(0.0, |most: f64, own| most.max(own.dot(arm.normalize()))) < 0.98 * arm.length()
        };
        let stems: Vec<DVec3> = arms.iter().filter(is_outside).copied().collect();
        solid.lines.extend(stems.into_iter().map(|arm| vec![DVec3::ZERO, arm]));
        edges.extend(holds.iter().map(|hold| ([hold.1, DVec3::ZERO], SpanKind::Construction)));
        edges.extend(
            [DVec3::X, DVec3::Z]
                .into_iter()
                .take(1 + usize::from(is_spatial))
                .map(|axis| ([DVec3::ZERO, 4.0 * self.unit * axis], SpanKind::Construction)),
        );
        solid.axes = (0..3).map(|axis| poses().map(|pose| pose.axes.col(axis)).collect()).collect();
        spans.extend(edges.into_iter().map(|(ends, kind)| Span { ends: ends.map(|end| solid.placed(end)), kind }));
        solid
    }
}

impl Solid {
    /// How far it reaches from its centre in this direction, in the first frame.
    pub fn reach(&self, direction: DVec3) -> f64 {
        let corners = self.faces.iter().chain(&self.lines).flatten();
        corners.fold(0.0, |most: f64, own| most.max((self.placed(*own) - self.centre[0]).dot(direction)))
    }

    /// For a particle, with one side across this normal.
    pub(super) fn make_block(&mut self, normal: &Track, unit: f64) {
        self.cuboid(DVec3::new(unit, unit, 0.0), false);
        self.axes = vec![normal.iter().map(|own| own.cross(DVec3::Z)).collect(), normal.clone(), vec![DVec3::Z]];
    }

    /// A ball has no axle. It gives a radius that is free for a label.
    fn wheel(&mut self, axle: Option<DVec3>, radius: f64) -> Option<([DVec3; 2], SpanKind)> {
        match axle {
            Some(axle) => self.disc(axle, radius),
            None => (self.ball, self.lines) = (Some(radius), DVec3::AXES.map(|axis| rim(axis, radius)).into()),
        }
        Some(([DVec3::ZERO, rim(axle.unwrap_or(DVec3::Z), radius)[0]], SpanKind::Member))
    }

    /// With a spoke, which shows it turn.
    fn disc(&mut self, axle: DVec3, radius: f64) {
        let rim = rim(axle, radius);
        (self.lines, self.faces) = (vec![vec![DVec3::ZERO, rim[0]]], vec![rim]);
    }

    fn top(&mut self, tip: DVec3, gyrations: &[f64]) {
        let axis = tip.normalize();
        let gyration = (axis * axis).dot(DVec3::from_slice(gyrations));
        self.disc(axis, (2.0 * gyration).sqrt().clamp(0.1 * tip.length(), 0.55 * tip.length()));
        self.lines = vec![vec![tip, -TOP_STEM * tip]];
    }

    /// It gives its ends.
    fn bar(&mut self, end: DVec3, other_end: DVec3, unit: f64, is_spatial: bool) -> [DVec3; 2] {
        let side = 0.25 * unit * DVec3::Z.cross(end).try_normalize().unwrap_or(DVec3::X);
        let face = |side: DVec3| vec![end + side, end - side, other_end - side, other_end + side];
        self.faces = [side, side.cross(end.normalize_or_zero())]
            .into_iter()
            .take(1 + usize::from(is_spatial))
            .map(face)
            .collect();
        [end, other_end]
    }

    /// The uniform block with these moments.
    fn block(&mut self, gyrations: &[f64], size: f64) {
        let squares = match *gyrations {
            [a, b, c] => 1.5 * DVec3::new(b + c - a, c + a - b, a + b - c),
            _ => gyrations[0] * DVec3::new(2.4, 0.6, 0.0),
        };
        let half = vector(squares.to_array().map(|square| square.max(0.0).sqrt()));
        let half = if half.length() > 0.0 { half } else { size * DVec3::new(0.1, 0.05, 0.0) };
        self.cuboid(half.clamp_length_max(0.3 * size), gyrations.len() == 3);
    }

    fn cuboid(&mut self, half: DVec3, is_spatial: bool) {
        let face = |normal: usize, side: f64| {
            let [across, first, second] = [0, 1, 2].map(|turn| half * DVec3::AXES[(normal + turn) % 3]);
            [first + second, first - second, -first - second, second - first]
                .map(|corner| side * across + corner)
                .into()
        };
        self.faces = match is_spatial {
            true => (0..3).flat_map(|normal| [face(normal, 1.0), face(normal, -1.0)]).collect(),
            false => vec![face(2, 0.0)],
        };
    }
}

pub fn rim(axle: DVec3, radius: f64) -> Vec<DVec3> {
    let first = DVec3::AXES.into_iter().find_map(|axis| axis.reject_from(axle).try_normalize()).unwrap_or(DVec3::X);
    let second = axle.cross(first);
    let angles = (0..=RIM_POINTS).map(|index| TAU * index as f64 / RIM_POINTS as f64);
    angles.map(|angle| radius * (angle.cos() * first + angle.sin() * second)).collect()
}
