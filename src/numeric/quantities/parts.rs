//! Rods, strings, springs and contacts, from true distances and from rotation matrices. A normal is the direction to the
//! nearest point, a spring's energy is the work of its mean pull, and a moment of inertia is a quadrature.

use rug::Rational;

use super::reactions::row_gradient;
use crate::expr::quantity::{Figure, Friction, IntermittentId, Outline, Parts, Round, Spring, Subject, Support, Touch};
use crate::expr::{BodyId, ConstraintId, Function};
use crate::model::{ConstraintKind, Duty, Grip};
use crate::numeric::compiler::{Compiler, modes};
use crate::numeric::graph::Id;

pub fn meaning(compiler: &mut Compiler, quantity: &Parts) -> Option<Vec<Id>> {
    Some(match quantity {
        Parts::Excess { link } => {
            let points: Vec<_> = link.points.iter().map(|point| compiler.lower_all(point)).collect();
            let (length, graph) = (compiler.lower(&link.length), &mut compiler.graph);
            let run = |ends: &[Vec<Id>]| {
                let between = graph.difference(&ends[1], &ends[0]);
                graph.length(&between)
            };
            let runs: Vec<Id> = points.windows(2).map(run).collect();
            let total = graph.sum(runs);
            vec![graph.sub(total, length)]
        }
        Parts::Gap { touch } => vec![Nearest::of(compiler, touch).gap],
        Parts::Slip { touch } => slip(compiler, touch),
        Parts::Skid { touch } => {
            let (slip, tangents) = (slip(compiler, touch), tangents(compiler, touch));
            tangents.iter().map(|tangent| compiler.graph.inner(tangent, &slip)).collect()
        }
        Parts::Friction { of } => friction(compiler, of)?,
        // Without its root the square of a distance is smooth where the ends meet.
        Parts::Stored { spring } if spring.length.is_integer(0) => {
            let (between, stiffness) = (between(compiler, spring), compiler.lower(&spring.stiffness));
            let pull = compiler.graph.multiple(stiffness, &between);
            vec![half_of(compiler, &pull, &between)]
        }
        Parts::Stored { spring } => {
            let [stretch, pull, _, _] = pulls(compiler, spring);
            vec![half_of(compiler, &[pull], &[stretch])]
        }
        Parts::Dissipated { spring } => {
            let [_, _, rate, drag] = pulls(compiler, spring);
            vec![half_of(compiler, &[drag], &[rate])]
        }
        Parts::Elastic { spring } => {
            let [_, pull, _, drag] = pulls(compiler, spring);
            vec![compiler.graph.add(pull, drag)]
        }
        Parts::Gyration { outline } => gyration(compiler, outline),
    })
}

fn half_of(compiler: &mut Compiler, force: &[Id], along: &[Id]) -> Id {
    let (half, whole) = (compiler.graph.number((1, 2)), compiler.graph.inner(force, along));
    compiler.graph.mul(half, whole)
}

fn between(compiler: &mut Compiler, spring: &Spring) -> Vec<Id> {
    let [from, to] = [0, 1].map(|end| compiler.lower_all(&spring.ends[end]));
    compiler.graph.difference(&to, &from)
}

/// The stretch and its pull, and the rate of stretching and its pull.
fn pulls(compiler: &mut Compiler, spring: &Spring) -> [Id; 4] {
    let between = between(compiler, spring);
    let [stiffness, length, damping] =
        [&spring.stiffness, &spring.length, &spring.damping].map(|own| compiler.lower(own));
    let extent = if let [on_a_line] = between[..] { on_a_line } else { compiler.graph.length(&between) };
    let (stretch, rate) = (compiler.graph.sub(extent, length), compiler.coasting_rate(extent));
    [stretch, compiler.graph.mul(stiffness, stretch), rate, compiler.graph.mul(damping, rate)]
}

/// The mean of u² over 0 ≤ u ≤ 1 with the weight uⁿ, by Boole's rule, which is exact to the fifth degree.
fn mean_square(n: u32) -> Rational {
    let integral = |power: u32| {
        (0..5i32)
            .zip([7, 32, 12, 32, 7])
            .map(|(step, weight)| Rational::from((weight * step.pow(power), 4i32.pow(power))))
            .sum::<Rational>()
    };
    integral(n + 2) / integral(n)
}

/// About each axis, the sum of the mean squares along the other two.
fn gyration(compiler: &mut Compiler, outline: &Outline) -> Vec<Id> {
    let sizes = compiler.lower_all(&outline.sizes);
    let spread = |axis: usize| match outline.figure {
        Figure::Bar | Figure::Box => (sizes.get(axis).copied().unwrap_or(Id::ZERO), mean_square(0) / 4),
        Figure::Disc | Figure::Hoop if axis == 2 => (Id::ZERO, Rational::new()),
        Figure::Disc => (sizes[0], mean_square(1) / 2),
        Figure::Hoop => (sizes[0], Rational::from((1, 2))),
        Figure::Ball => (sizes[0], mean_square(2) / 3),
        Figure::Shell => (sizes[0], Rational::from((1, 3))),
    };
    let graph = &mut compiler.graph;
    let squares = [0, 1, 2].map(spread).map(|(size, part)| (graph.mul(size, size), graph.number(part)));
    (0..3).map(|axis| graph.dot([squares[(axis + 1) % 3], squares[(axis + 2) % 3]])).collect()
}

/// The point of a thing that is nearest to its support.
struct Nearest {
    point: Vec<Id>,
    /// A unit vector towards the free side.
    normal: Vec<Id>,
    gap: Id,
}

impl Nearest {
    fn of(compiler: &mut Compiler, Touch { of, on }: &Touch) -> Self {
        let (centre, radius) = (compiler.lower_all(&of.centre), compiler.lower(&of.radius));
        let (normal, height) = above(compiler, on, &centre);
        if !of.is_flat {
            let arm = compiler.graph.multiple(radius, &normal);
            return Self {
                point: compiler.graph.difference(&centre, &arm),
                normal,
                gap: compiler.graph.sub(height, radius),
            };
        }
        let mut across = compiler.in_axes(&of.turns, &normal);
        across[2] = Id::ZERO;
        let across = compiler.graph.direction(&across);
        let up = compiler.in_space(&of.turns, &across);
        let arm = compiler.graph.multiple(radius, &up);
        let point = compiler.graph.difference(&centre, &arm);
        let (normal, gap) = above(compiler, on, &point);
        Self { point, normal, gap }
    }
}

/// The way from a support to a point on its free side, and how far that is.
fn above(compiler: &mut Compiler, support: &Support, point: &[Id]) -> (Vec<Id>, Id) {
    match support {
        Support::Plane { through, normal, turns } => {
            let (through, normal) = (compiler.lower_all(through), compiler.lower_all(normal));
            let (offset, normal) = (compiler.graph.difference(point, &through), compiler.graph.direction(&normal));
            let normal = compiler.in_space(turns, &normal);
            let height = compiler.graph.inner(&normal, &offset);
            (normal, height)
        }
        Support::Outside(round) | Support::Inside(round) => {
            let (centre, radius, graph) =
                (compiler.lower_all(&round.centre), compiler.lower(&round.radius), &mut compiler.graph);
            let (side, offset) = (
                graph.number(if matches!(support, Support::Inside(_)) { -1 } else { 1 }),
                graph.difference(point, &centre),
            );
            let (outwards, distance) = (graph.direction(&offset), graph.length(&offset));
            let beyond = graph.sub(distance, radius);
            (graph.multiple(side, &outwards), graph.mul(side, beyond))
        }
    }
}

fn slip(compiler: &mut Compiler, touch: &Touch) -> Vec<Id> {
    let point = Nearest::of(compiler, touch).point;
    let (Support::Plane { through: origin, turns, .. }
    | Support::Outside(Round { centre: origin, turns, .. })
    | Support::Inside(Round { centre: origin, turns, .. })) = &touch.on;
    let (own, other) =
        (compiler.carried(&touch.of.centre, &touch.of.turns, &point), compiler.carried(origin, turns, &point));
    compiler.graph.difference(&own, &other)
}

fn tangents(compiler: &mut Compiler, touch: &Touch) -> Vec<Vec<Id>> {
    let normal = Nearest::of(compiler, touch).normal;
    let up = [Id::ZERO, Id::ZERO, Id::ONE];
    if touch.dimension() == 2 {
        return vec![compiler.graph.cross(&normal, &up)[..2].to_vec()];
    }
    let turns = if let Support::Plane { turns, .. } = &touch.on { &turns[..] } else { &[] };
    let tangent = |axis: usize| {
        let along = compiler.rotation(turns).map(|row| row[axis]);
        let sideways = compiler.graph.cross(&along, &normal);
        compiler.graph.cross(&normal, &sideways).to_vec()
    };
    touch.slip_axes().map(tangent).collect()
}

fn friction(compiler: &mut Compiler, friction: &Friction) -> Option<Vec<Id>> {
    let (system, mode) = (compiler.system, compiler.system.mode_of(friction));
    let (pressure, direction, coefficient) = match friction {
        _ if friction.gap() >= system.constraints.len() => return Some(vec![Id::ZERO; system.dimension()]),
        Friction::Rolling { touch, rows } => return Some(tangential(compiler, touch, rows)),
        Friction::Sliding { touch, row, coefficient } => {
            let (slip, tangents) = (slip(compiler, touch), tangents(compiler, touch));
            let direction = match system.intermittent_of(friction).filter(|_| mode.grip != Some(Grip::Slipping)) {
                Some(id) => heading_in_mode(compiler, id, &slip, &tangents),
                None => heading(compiler, &slip, (touch.dimension() == 2).then(|| &tangents[0][..])),
            };
            (compiler.multiplier(row.index()), direction, coefficient)
        }
        Friction::Rough { particle, rows, coefficient } => {
            let (pressure, direction) = on_constraint(compiler, *particle, rows)?;
            (pressure, direction, coefficient)
        }
    };
    let coefficient = compiler.lower(coefficient);
    let size = compiler.graph.mul(coefficient, pressure);
    let against = compiler.graph.neg(size);
    let sliding = compiler.graph.multiple(against, &direction);
    let (Friction::Sliding { touch, .. }, Some(id)) = (friction, system.intermittent_of(friction)) else {
        return Some(sliding);
    };
    let holding = tangential(compiler, touch, &system.rows_on(Duty::WhileStuck(id)).collect::<Vec<_>>());
    Some(sliding.into_iter().zip(holding).map(|(a, b)| compiler.graph.add(a, b)).collect())
}

/// The force of rows that forbid a slip.
fn tangential(compiler: &mut Compiler, touch: &Touch, rows: &[ConstraintId]) -> Vec<Id> {
    let multipliers: Vec<Id> = rows.iter().map(|row| compiler.multiplier(row.index())).collect();
    let tangents = tangents(compiler, touch);
    let along =
        |axis| compiler.graph.dot(tangents.iter().map(|tangent: &Vec<Id>| tangent[axis]).zip(multipliers.clone()));
    (0..touch.dimension()).map(along).collect()
}

/// It is smooth within a phase, and zero where nothing slides.
fn heading_in_mode(compiler: &mut Compiler, id: IntermittentId, slip: &[Id], tangents: &[Vec<Id>]) -> Vec<Id> {
    let sign = compiler.graph.variable(modes::direction(id));
    if let [tangent] = tangents {
        return compiler.graph.multiple(sign, tangent);
    }
    let (idle, graph) = (compiler.unless(sign), &mut compiler.graph);
    let sliding = graph.multiple(sign, slip);
    let length = graph.length(&[&sliding[..], &[idle]].concat());
    sliding.into_iter().map(|own| graph.div(own, length)).collect()
}

/// Along a curve the direction is a switch, which the integrator can locate and leave.
fn heading(compiler: &mut Compiler, velocity: &[Id], unit_tangent: Option<&[Id]>) -> Vec<Id> {
    let graph = &mut compiler.graph;
    let Some(tangent) = unit_tangent else { return graph.direction(velocity) };
    let speed = graph.inner(tangent, velocity);
    let sign = graph.call(Function::Sign, speed);
    graph.multiple(sign, tangent)
}

/// The size of a constraint's force on a particle, and the direction of the particle's motion in it.
fn on_constraint(compiler: &mut Compiler, particle: BodyId, rows: &[ConstraintId]) -> Option<(Id, Vec<Id>)> {
    let system = compiler.system;
    let normals: Vec<Vec<Id>> =
        rows.iter().map(|row| row_gradient(compiler, *row, &Subject::Body(particle))).collect::<Option<_>>()?;
    let position = compiler.lower_all(&system.bodies[particle].position);
    let velocity: Vec<Id> = position.into_iter().map(|own| compiler.coasting_rate(own)).collect();
    let is_one_sided = system.constraints[rows[0]].kind == ConstraintKind::OneSided;
    let multipliers: Vec<Id> = rows
        .iter()
        .map(
            |row| if is_one_sided { compiler.multiplier(row.index()) } else { compiler.smooth_multiplier(row.index()) },
        )
        .collect();
    let graph = &mut compiler.graph;
    let (pressure, tangent) = match (&multipliers[..], &normals[..]) {
        ([multiplier], [normal]) => {
            let (size, length) =
                (if is_one_sided { *multiplier } else { graph.length(&multipliers) }, graph.length(normal));
            (
                graph.mul(size, length),
                (normal.len() == 2).then(|| graph.cross(normal, &[Id::ZERO, Id::ZERO, Id::ONE])[..2].to_vec()),
            )
        }
        _ => {
            let force: Vec<Id> = (0..3)
                .map(|axis| graph.dot(normals.iter().map(|normal| normal[axis]).zip(multipliers.clone())))
                .collect();
            (graph.length(&force), Some(graph.cross(&normals[0], &normals[1]).to_vec()))
        }
    };
    let (tangent, sideways) = (tangent.map(|tangent| graph.direction(&tangent)), graph.cross(&velocity, &normals[0]));
    let within = if tangent.is_some() { velocity } else { graph.cross(&normals[0], &sideways).to_vec() };
    Some((pressure, heading(compiler, &within, tangent.as_deref())))
}
