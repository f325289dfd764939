//! The mechanism as one drawing, for the figures and the animation. Parts say what they are. For a bare constraint or
//! a position in other coordinates, the shape is found from the ways in which each point can move while time stands
//! still.
//!
//! Read `shapes`, `kinematics` and `survey`; then `members`, `lanes` and `strings`; `bodies`; `surfaces`, `guides` and
//! `holds`; and `forces`.

mod bodies;
mod forces;
mod guides;
mod holds;
mod kinematics;
mod lanes;
mod members;
mod shapes;
mod strings;
mod surfaces;
mod survey;

use std::cell::OnceCell;

use glam::DVec3;
pub use kinematics::vector;
pub use shapes::{Arrow, Coil, DOT, Drawing, Path, Solid, Span, SpanKind, Track, at, extent};

use self::bodies::Outline;
use self::kinematics::{Kinematics, Pose};
use self::members::Members;
use self::survey::Survey;
use crate::derivation::{Holonomy, Rheonomy, Structure};
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Frame};
use crate::model::System;
use crate::numeric::{Compiler, State};

/// Against the size of the mechanism.
const UNIT: f64 = 0.075;

/// How much of a drawing is wanted.
#[derive(Clone, Copy)]
pub enum Detail<'a> {
    /// The spans and the solids, without the curves that are costly to trace.
    Outline,
    Whole,
    /// With the reactions, which are read in the text of the file and the overrides of its `const`s.
    WithReactions(&'a str, &'a [(String, i64)]),
}

/// On a line with no `gravity`, the force for each unit of mass that the potential gives the first body.
fn field(system: &System) -> Vec<Expr> {
    match (&system.bodies[0].position[..], &system.bodies[0].mass) {
        ([position], mass)
            if system.gravity.is_empty() && position.as_symbol().is_some() && mass.as_symbol().is_some() =>
        {
            let potential = Expr::quantity(Energy::Potential);
            vec![-potential.partial(position.clone(), Frame::Model).partial(mass.clone(), Frame::Model)]
        }
        _ => system.gravity.clone(),
    }
}

/// The system has a body.
pub fn draw(compiler: &mut Compiler, structure: &Structure, frames: &[State<f64>], detail: Detail) -> Drawing {
    let (system, mut members) = (compiler.system, Members::read(compiler, &frames[0]));
    let (mut kinematics, dimensions) = (Kinematics::new(compiler, &members.points), system.dimension());
    let gravity = vector(compiler.tape(&field(system)).run(&frames[0]).outputs().copied());
    let sizes = system.bodies.iter().flat_map(|body| &body.outline).flat_map(|own| &own.sizes);
    let largest = compiler.tape(sizes).run(&frames[0]).outputs().fold(0.0, |most: f64, own| most.max(*own));
    let mut poses: Vec<Vec<Pose>> = frames.iter().map(|frame| kinematics.poses(frame)).collect();
    let room = |poses: &[Vec<Pose>]| extent(poses.iter().flatten().map(|pose| pose.centre)).length().max(2.0 * largest);
    let from_origin = poses[0].iter().fold(0.0, |most: f64, pose| most.max(pose.centre.length()));
    let size = Some(room(&poses).max(from_origin)).filter(|size| *size > 1e-12).unwrap_or(1.0);
    // A mechanism that travels far keeps its own proportions.
    let own_size = Some(room(&poses[..1])).filter(|own| frames.len() > 1 && dimensions > 1 && *own > 0.02 * size);
    let (mut size, mut unit) = (size, UNIT * own_size.map_or(size, |own| size.min(2.0 * own)));
    if dimensions > 1 && system.bodies.len() > 3 {
        let mut gaps: Vec<f64> =
            poses[0][..system.bodies.len()].windows(2).map(|own| own[0].centre.distance(own[1].centre)).collect();
        gaps.sort_by(f64::total_cmp);
        unit = unit.min(0.27 * gaps[gaps.len() / 2]).max(0.1 * unit);
    } else if dimensions == 1 {
        (kinematics.offsets, unit) = lanes::lay_out(&mut members, &poses, gravity.x, unit);
        poses = frames.iter().map(|frame| kinematics.poses(frame)).collect();
        size = size.max(room(&poses));
    }
    let survey = Survey {
        neighbours: kinematics.neighbours(&frames[0], size),
        is_driven: structure.rheonomy != Rheonomy::Scleronomic,
        is_nonholonomic: matches!(structure.holonomy, Holonomy::NotIntegrable(_)),
        contacts: vec![OnceCell::new(); system.bodies.len()],
        up: (-gravity).try_normalize().unwrap_or(if dimensions == 3 { DVec3::Z } else { DVec3::Y }),
        has_gravity: gravity != DVec3::ZERO,
        is_rigid: system.bodies.iter().map(|body| body.attitude().is_some()).collect(),
        has_outline: system.bodies.iter().map(|body| body.outline.is_some()).collect(),
        kinematics,
        poses,
        frames,
        size,
        unit,
    };

    survey.add_cords(compiler, &mut members);
    let outlines: Vec<Outline> = survey.outlines(compiler, &members);
    let mut drawing = Drawing { dimensions, unit, ..Drawing::default() };
    drawing.solids = outlines.iter().map(|outline| survey.solid(compiler, outline, &mut drawing.spans)).collect();
    drawing.trails = outlines.iter().map(|outline| survey.track(outline.traced())).collect();
    survey.connect(&members, &mut drawing);
    let mut slopes = survey.surfaces(compiler, &mut drawing);
    survey.hold_all(compiler, (&members, &outlines), detail, &mut slopes, &mut drawing);
    survey.build(slopes, &members, &mut drawing);
    if let Detail::WithReactions(text, constants) = detail {
        drawing.arrows = survey.arrows(compiler, structure, (text, constants), &outlines);
    }
    drawing.face(survey.up, outlines.iter().any(Outline::is_spatial));
    drawing
}
