//! Rods, strings, springs and contacts, by a textbook's formulas. Where a distance is fixed, its square stands in for it:
//! (d² − l²) / 2l has the value and the gradient of d − l there, and no root.

use super::inputs::Inputs;
use super::reactions::row_gradient;
use crate::algebra::Value;
use crate::expr::quantity::{Figure, Friction, Link, Outline, Parts, Spring, Subject, Support, Touch};
use crate::expr::{BodyId, ConstraintId, Expr, Function, Kind};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::vectors::{
    Vector, axis, carried, cross, dot, in_space, minus, norm, plus, rate, scaled, times, unit,
};
use crate::model::{ConstraintKind, Duty, Grip, Mode, System};

/// Of the one that is no formula: the friction of a constraint, which needs its gradient.
pub fn meaning(inputs: Inputs, quantity: &Parts, component: usize) -> Outcome<Value> {
    let Parts::Friction { of: Friction::Rough { particle, rows, coefficient } } = quantity else {
        return Err(Failure::Declined);
    };
    inputs.value(&times(&against_motion(inputs, *particle, rows)?[component], coefficient))
}

pub fn formula(system: &System, quantity: &Parts, component: usize) -> Option<Expr> {
    let half = Expr::number((1, 2));
    Some(match quantity {
        Parts::Excess { link } => excess(link),
        Parts::Gap { touch } => ContactGeometry::of(touch).gap,
        Parts::Slip { touch } => ContactGeometry::of(touch).slip.swap_remove(component),
        Parts::Skid { touch } => {
            let geometry = ContactGeometry::of(touch);
            dot(&geometry.tangents[component], &geometry.slip)
        }
        Parts::Friction { of } => friction(system, of)?.swap_remove(component),
        Parts::Stored { spring } => {
            half * spring.stiffness.clone() * (extent(spring) - spring.length.clone()).squared()
        }
        Parts::Dissipated { spring } => half * spring.damping.clone() * extent(spring).rate().squared(),
        Parts::Elastic { spring } => {
            times(&spring.stiffness, &(extent(spring) - spring.length.clone()))
                + times(&spring.damping, &extent(spring).rate())
        }
        Parts::Gyration { outline } => gyration(outline, component),
    })
}

fn by_squares(vector: &[Expr], length: &Expr) -> Expr {
    (dot(vector, vector) - length.clone().squared()) / (Expr::number(2) * length.clone())
}

fn excess(Link { points, length }: &Link) -> Expr {
    match &points[..] {
        [from, to] if from.len() > 1 => by_squares(&minus(to, from), length),
        _ => Expr::sum(points.windows(2).map(|run| norm(&minus(&run[1], &run[0])))) - length.clone(),
    }
}

/// On a line it has a sign.
fn extent(spring: &Spring) -> Expr {
    let mut between = minus(&spring.ends[1], &spring.ends[0]);
    if between.len() == 1 { between.remove(0) } else { norm(&between) }
}

fn gyration(Outline { figure, sizes }: &Outline, about: usize) -> Expr {
    let of_square = |fraction: (i32, i32)| Expr::number(fraction) * sizes[0].clone().squared();
    match figure {
        Figure::Bar | Figure::Box => {
            let across = sizes.iter().enumerate().filter(|(axis, _)| *axis != about);
            Expr::sum(across.map(|(_, side)| side.clone().squared())) / Expr::number(12)
        }
        Figure::Disc => of_square(if about == 2 { (1, 2) } else { (1, 4) }),
        Figure::Hoop => of_square(if about == 2 { (1, 1) } else { (1, 2) }),
        Figure::Ball => of_square((2, 5)),
        Figure::Shell => of_square((2, 3)),
    }
}

/// Of a contact that is closed.
pub struct ContactGeometry {
    pub point: Vector,
    /// A unit vector, away from the support.
    pub normal: Vector,
    gap: Expr,
    slip: Vector,
    /// The directions of the rows that rolling brings. In the plane it is a unit vector.
    pub tangents: Vec<Vector>,
}

impl ContactGeometry {
    pub fn of(touch: &Touch) -> Self {
        let (Touch { of, on }, dimension) = (touch, touch.dimension());
        let (origin, turns, away) = match on {
            Support::Plane { through, normal, turns } => (through, turns, in_space(turns, &unit(normal))),
            Support::Outside(round) => (&round.centre, &round.turns, minus(&of.centre, &round.centre)),
            Support::Inside(round) => (&round.centre, &round.turns, minus(&round.centre, &of.centre)),
        };
        // A disc in space touches as the nearest point of its rim does.
        let (centre, radius) = match of.is_flat {
            true => {
                let axle = in_space(&of.turns, &axis(2, 3));
                let up = unit(&minus(&away, &scaled(&axle, &dot(&axle, &away))));
                (minus(&of.centre, &scaled(&up, &of.radius)), Expr::number(0))
            }
            false => (of.centre.clone(), of.radius.clone()),
        };
        let from_origin = minus(&centre, origin);
        let (gap, normal) = match on {
            Support::Plane { .. } => (dot(&from_origin, &away) - radius.clone(), away),
            Support::Outside(round) => {
                let reach = round.radius.clone() + radius.clone();
                (by_squares(&from_origin, &reach), scaled(&from_origin, &(Expr::number(1) / reach)))
            }
            Support::Inside(round) => {
                let reach = round.radius.clone() - radius.clone();
                (-by_squares(&from_origin, &reach), scaled(&from_origin, &(Expr::number(-1) / reach)))
            }
        };
        let point = minus(&centre, &scaled(&normal, &radius));
        let slip = minus(&carried(&of.centre, &of.turns, &point), &carried(origin, turns, &point));
        let tangent = |index: usize| {
            let along = if let Support::Plane { .. } = on { in_space(turns, &axis(index, 3)) } else { axis(index, 3) };
            minus(&along, &scaled(&normal, &dot(&normal, &along)))
        };
        let tangents = match dimension {
            3 => touch.slip_axes().map(tangent).collect(),
            2 => vec![vec![normal[1].clone(), -normal[0].clone()]],
            _ => Vec::new(),
        };
        Self { point, normal, gap, slip, tangents }
    }
}

fn friction(system: &System, friction: &Friction) -> Option<Vector> {
    let tangential = |touch: &Touch, rows: &[ConstraintId]| {
        let parts = rows
            .iter()
            .zip(ContactGeometry::of(touch).tangents)
            .map(|(row, tangent)| scaled(&tangent, &Expr::multiplier(*row)));
        parts.reduce(|a, b| plus(&a, &b)).unwrap_or_default()
    };
    let Mode { closed, grip } = system.mode_of(friction);
    Some(match friction {
        Friction::Rolling { touch, rows } => tangential(touch, rows),
        _ if closed == Some(false) => vec![Expr::number(0); system.dimension()],
        Friction::Sliding { touch, row, coefficient } => {
            let ContactGeometry { slip, tangents, .. } = ContactGeometry::of(touch);
            let direction = match (&tangents[..], grip, system.intermittent_of(friction)) {
                (_, Some(Grip::Stuck), Some(id)) => {
                    return Some(tangential(touch, &system.rows_on(Duty::WhileStuck(id)).collect::<Vec<_>>()));
                }
                ([tangent], Some(Grip::Towards(sign)), _) => scaled(tangent, &Expr::number(sign)),
                ([tangent], ..) => along(tangent, &slip),
                _ => unit(&slip),
            };
            scaled(&direction, &-(coefficient.clone() * Expr::multiplier(*row)))
        }
        Friction::Rough { .. } => return None,
    })
}

fn along(tangent: &[Expr], slip: &[Expr]) -> Vector {
    scaled(tangent, &Expr::call(Function::Sign, dot(tangent, slip)))
}

/// The force of a curve or a surface on a particle, turned against the particle's motion in it.
fn against_motion(inputs: Inputs, particle: BodyId, rows: &[ConstraintId]) -> Outcome<Vector> {
    let (system, constraints) = (inputs.kinematics.system, inputs.constraints()?);
    let gradient = |row: &ConstraintId| {
        Ok(row_gradient(inputs, *row, &Subject::Body(particle))?.iter().map(Value::plain).collect())
    };
    let gradients: Vec<Vector> = rows.iter().map(gradient).collect::<Outcome<_>>()?;
    // On the constraints the length of a gradient is often a constant.
    let length = |vector: &[Expr]| {
        let square = constraints.locus.shorten(&inputs.kinematics.in_chart(&inputs.value(&dot(vector, vector))?)?);
        Outcome::Ok(if square.is_steady() { Expr::call(Function::Sqrt, square.plain()) } else { norm(vector) })
    };
    let velocity = rate(&system.bodies[particle].position);
    let (pressure, tangent) = match (rows, &gradients[..]) {
        ([row], [normal]) => {
            let multiplier = Expr::multiplier(*row);
            let size = if system.constraints[*row].kind == ConstraintKind::OneSided {
                multiplier
            } else {
                Expr::call(Function::Abs, multiplier)
            };
            (size * length(normal)?, (normal.len() == 2).then(|| vec![normal[1].clone(), -normal[0].clone()]))
        }
        _ => {
            let [first, second] = [0, 1].map(|index| scaled(&gradients[index], &Expr::multiplier(rows[index])));
            (norm(&plus(&first, &second)), Some(cross(&gradients[0], &gradients[1])))
        }
    };
    let moves = rows.iter().any(|row| system.constraints[*row].function.contains(|kind| *kind == Kind::Time));
    let direction = match (tangent, &gradients[0]) {
        (Some(tangent), _) => scaled(&along(&tangent, &velocity), &(Expr::number(1) / length(&tangent)?)),
        (None, normal) if moves => {
            unit(&minus(&velocity, &scaled(normal, &(dot(normal, &velocity) / dot(normal, normal)))))
        }
        (None, _) => unit(&velocity),
    };
    Ok(scaled(&direction, &-pressure))
}
