//! Where the bodies are in a state, and how the constraints let them move from there.

use glam::{DMat3, DVec3};

use crate::expr::Expr;
use crate::numeric::{Compiler, Id, Instants, Locus, Seed, State, Tape};

const NEIGHBOURS: usize = 10;
/// This many random virtual displacements span the ways in which a point can move.
const DISPLACEMENTS: usize = 4;
/// The numbers in a pose: a centre and three axes, then their rates.
const POSE: usize = 24;
const UNTURNED: [Id; 9] = [Id::ONE, Id::ZERO, Id::ZERO, Id::ZERO, Id::ONE, Id::ZERO, Id::ZERO, Id::ZERO, Id::ONE];

pub struct Kinematics {
    tape: Tape,
    constraints: Locus,
    state: Vec<usize>,
    /// How far each pose is drawn from where it is.
    pub offsets: Vec<DVec3>,
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub centre: DVec3,
    pub axes: DMat3,
    velocity: DVec3,
    turning: DMat3,
}

/// A point that goes with a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BodyPoint {
    /// In body axes.
    Fixed(usize, DVec3),
    /// Where it touches what it rolls on.
    Contact(usize),
}

/// A virtual displacement: the change of each coordinate, and the poses with their changes as rates.
pub struct Displacement {
    pub change: Vec<f64>,
    pub poses: Vec<Pose>,
}

impl Pose {
    pub fn point(&self, arm: DVec3) -> DVec3 {
        self.centre + self.axes * arm
    }

    pub fn velocity_of(&self, arm: DVec3) -> DVec3 {
        self.velocity + self.turning * arm
    }
}

impl BodyPoint {
    pub fn body(self) -> usize {
        let (Self::Fixed(body, _) | Self::Contact(body)) = self;
        body
    }
}

/// The body's three axes in space, one after another.
pub fn axes_of(compiler: &mut Compiler, body: usize) -> [Id; 9] {
    let turns = compiler.system.bodies[body].shape.turns();
    let rotation = compiler.rotation(&turns);
    std::array::from_fn(|entry| rotation[entry % 3][entry / 3])
}

impl Kinematics {
    /// The poses of these massless points follow those of the bodies.
    pub fn new(compiler: &mut Compiler, points: &[Vec<Expr>]) -> Self {
        let mut outputs = Vec::new();
        let bodies = compiler.system.bodies.iter().enumerate().map(|(index, body)| (&body.position, Some(index)));
        for (position, body) in bodies.chain(points.iter().map(|point| (point, None))) {
            let mut pose = compiler.lower_all(position);
            pose.resize(3, Id::ZERO);
            pose.extend(body.map_or(UNTURNED, |body| axes_of(compiler, body)));
            outputs.extend(&pose);
            outputs.extend(pose.into_iter().map(|value| compiler.coasting_rate(value)));
        }
        let constraints = Locus::new(compiler, &[], Instants::Any);
        Self {
            tape: Tape::new(&compiler.graph, &outputs),
            constraints,
            state: compiler.variables.state.clone(),
            offsets: Vec::new(),
        }
    }

    fn numbers(&self, state: &State<f64>) -> Vec<f64> {
        self.tape.run(state).outputs().copied().collect()
    }

    pub fn poses(&self, state: &State<f64>) -> Vec<Pose> {
        let mut poses = poses_of(&self.numbers(state));
        poses.iter_mut().zip(&self.offsets).for_each(|(pose, offset)| pose.centre += *offset);
        poses
    }

    pub fn position(&self, point: BodyPoint, state: &State<f64>) -> DVec3 {
        self.position_among(point, state, &self.poses(state))
    }

    pub fn position_among(&self, point: BodyPoint, state: &State<f64>, poses: &[Pose]) -> DVec3 {
        poses[point.body()].point(match point {
            BodyPoint::Fixed(_, arm) => arm,
            BodyPoint::Contact(body) => self.pivot(body, state).unwrap_or_default(),
        })
    }

    /// The point of the body, in its own axes, that no virtual displacement moves.
    pub fn pivot(&self, body: usize, state: &State<f64>) -> Option<DVec3> {
        let rows = |Displacement { poses, .. }: Displacement| {
            (0..3).map(move |axis| (poses[body].turning.row(axis), -poses[body].velocity[axis]))
        };
        least_solution(&self.displacements(state).into_iter().flat_map(rows).collect::<Vec<_>>())
    }

    /// The state on the constraints that is nearest to this one.
    pub fn settled(&self, mut state: State<f64>) -> Option<State<f64>> {
        self.constraints.settle(&mut state).map(|()| state)
    }

    pub fn displacements(&self, state: &State<f64>) -> Vec<Displacement> {
        self.random_displacements(state, DISPLACEMENTS)
    }

    /// Each is the difference between two sets of speeds that the constraints allow.
    fn random_displacements(&self, state: &State<f64>, count: usize) -> Vec<Displacement> {
        let moving = |draw: usize| {
            let mut state = state.clone();
            let speed = |index| if draw == 0 { 0.0 } else { Seed::default().at(draw).at(index).between(-1.0, 1.0) };
            self.state.iter().for_each(|&index| state.speeds[index] = speed(index));
            self.settled(state).map(|state| (self.numbers(&state), state.speeds))
        };
        let Some((still, rest)) = moving(0) else { return Vec::new() };
        let displacement = |(mut numbers, speeds): (Vec<f64>, Vec<f64>)| {
            let rates = numbers.iter_mut().zip(&still).enumerate().filter(|(index, _)| index % POSE >= POSE / 2);
            rates.for_each(|(_, (rate, still))| *rate -= still);
            Displacement { change: speeds.iter().zip(&rest).map(|(a, b)| a - b).collect(), poses: poses_of(&numbers) }
        };
        (1..=count).filter_map(moving).map(displacement).collect()
    }

    /// `None` beyond the assumed ranges, unless the state was beyond them already.
    pub fn displaced(&self, state: &State<f64>, change: &[f64], factor: f64) -> Option<State<f64>> {
        let (was_admitted, mut state) = (self.constraints.admits(state), state.clone());
        state.positions.iter_mut().zip(change).for_each(|(position, change)| *position += factor * change);
        self.settled(state).filter(|state| !was_admitted || self.constraints.admits(state))
    }

    /// This state, and others at its time that lie a fair part of `size`, or of a turn, away.
    pub fn neighbours(&self, state: &State<f64>, size: f64) -> Vec<State<f64>> {
        let neighbour = |(draw, Displacement { change, poses }): (usize, Displacement)| {
            let turn = |pose: &Pose| pose.turning.to_cols_array().into_iter().fold(0.0, f64::hypot);
            let reach = poses.iter().map(|pose| turn(pose).max(pose.velocity.length() / size)).fold(0.0, f64::max);
            let share = Seed::default().at(draw).between(0.1, 0.4);
            self.displaced(state, &change, Some(share / reach).filter(|factor| factor.is_finite())?)
        };
        let others = self.random_displacements(state, NEIGHBOURS).into_iter().enumerate().filter_map(neighbour);
        [state.clone()].into_iter().chain(others).collect()
    }

    /// Takes states that a moving constraint allowed a moment ago to this time.
    pub fn carry(&self, states: &mut [State<f64>], time: f64) {
        for state in states {
            state.time = time;
            if let Some(settled) = self.settled(state.clone()) {
                *state = settled;
            }
        }
    }
}

fn poses_of(numbers: &[f64]) -> Vec<Pose> {
    let pose = |own: &[f64]| Pose {
        centre: DVec3::from_slice(own),
        axes: DMat3::from_cols_slice(&own[3..]),
        velocity: DVec3::from_slice(&own[12..]),
        turning: DMat3::from_cols_slice(&own[15..]),
    };
    numbers.chunks(POSE).map(pose).collect()
}

/// With zeros for the components that are lacking.
pub fn vector(components: impl IntoIterator<Item = f64>) -> DVec3 {
    let mut components = components.into_iter();
    DVec3::from_array(std::array::from_fn(|_| components.next().unwrap_or(0.0)))
}

/// The shortest x with `row · x = value` for all of these, if there is one. By Gram and Schmidt, longest row first.
pub fn least_solution(equations: &[(DVec3, f64)]) -> Option<DVec3> {
    let longest = |rows: &[(DVec3, f64)]| rows.iter().copied().max_by(|a, b| a.0.length().total_cmp(&b.0.length()));
    let (scale, size) = (longest(equations)?.0.length(), equations.iter().fold(0.0, |sum: f64, it| sum.hypot(it.1)));
    let (mut rest, mut solution) = (equations.to_vec(), DVec3::ZERO);
    while let Some((row, value)) = longest(&rest).filter(|(row, _)| row.length() > 1e-7 * scale) {
        let (direction, along) = (row.normalize(), value / row.length());
        solution += along * direction;
        for (row, value) in &mut rest {
            (*row, *value) = (row.reject_from_normalized(direction), *value - along * row.dot(direction));
        }
    }
    rest.iter().all(|(_, value)| value.abs() <= 1e-7 * size).then_some(solution)
}

#[test]
fn the_least_solution_is_found_at_any_rank() {
    let slanted = DVec3::new(1.0, 1.0, 0.0);
    let near = |found: Option<DVec3>, wanted| found.is_some_and(|found| found.abs_diff_eq(wanted, 1e-14));
    assert!(near(least_solution(&[(slanted, 2.0), (2.0 * slanted, 4.0)]), slanted));
    assert!(near(least_solution(&[(slanted, 3.0), (DVec3::X, 1.0), (DVec3::Z, 3.0)]), DVec3::new(1.0, 2.0, 3.0)));
    assert_eq!(least_solution(&[(slanted, 2.0), (slanted, 3.0)]), None);
}
