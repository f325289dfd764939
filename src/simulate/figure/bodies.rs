//! The shape of each body: a wheel if it rolls, a bar or a top if it is held at some points, else a block.

use std::f64::consts::TAU;

use glam::DVec3;

use super::rig::{Spot, axes_of, least_solution, vector};
use super::{Solid, Studio};
use crate::expr::{Expr, Frame, Name, Quantity};
use crate::model::{Shape, System};
use crate::numeric::{Id, Mechanism, Tape};

const RIM_POINTS: usize = 48;

pub struct Build {
    pub body: usize,
    pub form: Form,
    /// The principal moments over the mass; none for a particle and one in the plane.
    gyrations: Vec<f64>,
}

pub enum Form {
    Particle,
    /// At these points, in its own axes, each by a constraint or by the way that it is placed.
    Held(Vec<(Option<Name>, DVec3)>),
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
        Some(name) => Some(Expr::quantity(Quantity::Jacobian(row, name.clone()))),
        None => (!Expr::nodes_of([part]).into_iter().filter_map(Expr::as_symbol).any(is_coordinate))
            .then(|| Expr::number(0)),
    };
    system.bodies[body].position.iter().map(slope).collect()
}

impl Build {
    pub fn is_spatial(&self) -> bool {
        self.gyrations.len() == 3
    }

    /// The points at which something may hold it.
    pub fn spots(&self) -> Vec<Spot> {
        match &self.form {
            Form::Particle | Form::Free => vec![Spot::Fixed(self.body, DVec3::ZERO)],
            Form::Held(holds) => holds.iter().map(|(_, arm)| Spot::Fixed(self.body, *arm)).collect(),
            Form::Wheel { .. } => vec![Spot::Contact(self.body)],
        }
    }

    /// The point that leaves the trail.
    pub fn traced(&self) -> Spot {
        match &self.form {
            Form::Wheel { .. } if self.is_spatial() => Spot::Contact(self.body),
            Form::Held(holds) if self.is_spatial() && holds.len() == 1 => {
                Spot::Fixed(self.body, -TOP_STEM * holds[0].1)
            }
            _ => Spot::Fixed(self.body, DVec3::ZERO),
        }
    }
}

/// How far the axis of a top reaches beyond its centre, against the distance of its tip.
const TOP_STEM: f64 = 0.45;

impl Studio<'_> {
    pub(super) fn build(&self, mechanism: &mut Mechanism, body: usize) -> Build {
        let system = mechanism.system;
        let own = &system.bodies[body];
        let moments = match &own.shape {
            Shape::Point => return Build { body, form: Form::Particle, gyrations: Vec::new() },
            Shape::Planar { inertia, .. } => std::slice::from_ref(inertia),
            Shape::Spatial { inertia, .. } => inertia,
        };
        let gyration = |moment: &Expr| self.value(mechanism, &(moment.clone() / own.mass.clone()));
        let gyrations = moments.iter().map(gyration).map(|it| if it.is_finite() { it } else { 0.0 }).collect();
        let hold = |(name, rows): (&Name, Vec<usize>)| Some((Some(name.clone()), self.hold(mechanism, body, &rows)?));
        let holds: Vec<_> = statements(system).into_iter().filter_map(hold).collect();
        Build { body, gyrations, form: if holds.is_empty() { self.pivoted(body) } else { Form::Held(holds) } }
    }

    /// The point off the centre, fixed in the body, through which the force of these rows always acts.
    fn hold(&self, mechanism: &mut Mechanism, body: usize, rows: &[usize]) -> Option<DVec3> {
        let (system, axes) = (mechanism.system, axes_of(mechanism, body));
        let mut outputs = Vec::new();
        for &row in rows {
            let force = mechanism.lower_all(&gradient(system, body, row)?);
            for coordinate in system.coordinates.iter().filter(|_| force.iter().any(|part| *part != Id::ZERO)) {
                let by = mechanism.lower(&Expr::symbol(&coordinate.name));
                let turning = axes.map(|entry| mechanism.partial(entry, by, Frame::Model));
                if turning.iter().any(|entry| *entry != Id::ZERO) {
                    let work = |axis: &[Id]| mechanism.graph.dot(force.iter().copied().zip(axis.iter().copied()));
                    outputs.extend(turning.chunks(3).map(work));
                    outputs.push(mechanism.lower(&Expr::quantity(Quantity::Jacobian(row, coordinate.name.clone()))));
                }
            }
        }
        let tape = Tape::new(&mechanism.graph, &outputs);
        let numbers = self.neighbours.iter().flat_map(|state| tape.run(state).outputs().copied().collect::<Vec<_>>());
        let numbers: Vec<f64> = numbers.collect();
        let equations: Vec<_> = numbers.chunks(4).map(|row| (DVec3::from_slice(row), row[3])).collect();
        least_solution(&equations).filter(|arm| arm.length() > 1e-9 * self.size)
    }

    /// A point at rest is a hinge if it stays put in the body, and a wheel's contact if it stays on a circle.
    fn pivoted(&self, body: usize) -> Form {
        let pivots: Option<Vec<DVec3>> = self.neighbours.iter().map(|state| self.rig.pivot(body, state)).collect();
        let Some(pivots @ [first, ..]) = pivots.as_deref() else { return Form::Free };
        let radius = first.length();
        let all = |gap: &dyn Fn(&DVec3) -> f64| pivots.iter().all(|pivot| gap(pivot).abs() <= 1e-6 * radius);
        if radius <= 1e-9 * self.size {
            Form::Free
        } else if all(&|pivot| pivot.distance(*first)) {
            Form::Held(vec![(None, *first)])
        } else if all(&|pivot| pivot.length() - radius) {
            Form::Wheel { radius, axle: DVec3::AXES.into_iter().find(|axis| all(&|pivot| pivot.dot(*axis))) }
        } else {
            Form::Free
        }
    }

    pub(super) fn solid(&self, mechanism: &mut Mechanism, build: &Build) -> Solid {
        let body = &mechanism.system.bodies[build.body];
        let poses = || self.poses.iter().map(|poses| poses[build.body]);
        let mut solid = Solid {
            name: body.name.to_string(),
            mass: self.value(mechanism, &body.mass),
            centre: poses().map(|pose| pose.centre).collect(),
            ..Solid::default()
        };
        match &build.form {
            Form::Particle => return solid,
            Form::Wheel { radius, axle: Some(axle) } => solid.disc(*axle, *radius),
            Form::Wheel { radius, axle: None } => {
                solid.ball = Some(*radius);
                solid.lines = DVec3::AXES.map(|axis| rim(axis, *radius)).into();
            }
            Form::Held(holds) if build.is_spatial() && holds.len() == 1 => solid.top(holds[0].1, &build.gyrations),
            Form::Held(holds) => solid.bar(holds.iter().map(|hold| hold.1).collect(), &build.gyrations),
            Form::Free => solid.block(&build.gyrations, self.size),
        }
        solid.axes = (0..3).map(|axis| poses().map(|pose| pose.axes.col(axis)).collect()).collect();
        solid
    }
}

impl Solid {
    /// With a dark quarter, which shows it turn.
    fn disc(&mut self, axle: DVec3, radius: f64) {
        let rim = rim(axle, radius);
        let sector = [DVec3::ZERO].into_iter().chain(rim[..=RIM_POINTS / 4].iter().copied()).collect();
        self.faces = vec![rim, sector];
    }

    fn top(&mut self, tip: DVec3, gyrations: &[f64]) {
        let axis = tip.normalize();
        let gyration = (axis * axis).dot(DVec3::from_slice(gyrations));
        self.disc(axis, (2.0 * gyration).sqrt().clamp(0.1 * tip.length(), 0.55 * tip.length()));
        self.lines = vec![vec![tip, -TOP_STEM * tip]];
    }

    /// From its farthest hold through the centre, and on as far as a uniform rod would reach.
    fn bar(&mut self, holds: Vec<DVec3>, gyrations: &[f64]) {
        let end = holds.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(DVec3::X);
        let reach = (3.0 * gyrations.iter().copied().fold(0.0, f64::max)).sqrt();
        let other_end = -end.clamp_length_max(reach);
        let side = 0.035 * end.length() * DVec3::Z.cross(end).try_normalize().unwrap_or(DVec3::X);
        self.faces = vec![vec![end + side, end - side, other_end - side, other_end + side]];
        let aside = holds.into_iter().filter(|hold| hold.cross(end).length() > 1e-6 * end.length_squared());
        self.lines = aside.map(|hold| vec![DVec3::ZERO, hold]).collect();
    }

    /// The uniform block with these moments.
    fn block(&mut self, gyrations: &[f64], size: f64) {
        let squares = match *gyrations {
            [a, b, c] => 1.5 * DVec3::new(b + c - a, c + a - b, a + b - c),
            _ => gyrations[0] * DVec3::new(2.4, 0.6, 0.0),
        };
        let half = vector(squares.to_array().map(|square| square.max(0.0).sqrt()));
        let half = if half.length() > 0.0 { half } else { size * DVec3::new(0.1, 0.05, 0.0) };
        let face = |normal: usize, side: f64| {
            let [across, first, second] = [0, 1, 2].map(|turn| half * DVec3::AXES[(normal + turn) % 3]);
            [first + second, first - second, -first - second, second - first]
                .map(|corner| side * across + corner)
                .into()
        };
        self.faces = match gyrations.len() {
            3 => (0..3).flat_map(|normal| [face(normal, 1.0), face(normal, -1.0)]).collect(),
            _ => vec![face(2, 0.0)],
        };
    }
}

fn rim(axle: DVec3, radius: f64) -> Vec<DVec3> {
    let (first, second) = axle.any_orthonormal_pair();
    let angles = (0..=RIM_POINTS).map(|place| TAU * place as f64 / RIM_POINTS as f64);
    angles.map(|angle| radius * (angle.cos() * first + angle.sin() * second)).collect()
}
