//! The system, with its masses, its springs, its loads and gravity.

use glam::{DVec2, DVec3};

use super::canvas::Canvas;
use super::dimensions;
use super::pose::Posed;
use super::scene::Scene;
use crate::document::picture::{Colour, Pen};
use crate::document::{Illustration, Maths, prose};
use crate::drawing::Solid;
use crate::expr::Expr;
use crate::model::{LoadTarget, PartKind, System};

/// In points. With its labels it fits a column of a page that has two.
const ROOM: DVec2 = DVec2::new(180.0, 135.0);
const WIDE_ROOM: DVec2 = DVec2::new(260.0, 135.0);
const LARGE_ROOM: DVec2 = DVec2::new(250.0, 190.0);
/// Of more bodies than this, only the first and the last are labelled.
pub const MOST_LABELLED: usize = 8;
/// In symbols.
pub const LONGEST_LABEL: usize = 6;
const LOAD: f64 = 30.0;

pub fn sketch(posed: &mut Posed) -> Illustration {
    let (system, drawing, mut canvas) = (posed.compiler.system, posed.drawing.clone(), Canvas::default());
    let room = match (system.bodies.len(), drawing.dimensions) {
        (3.., 1) => WIDE_ROOM,
        (4.., _) => LARGE_ROOM,
        _ => ROOM,
    };
    let scene = Scene::fitted(&drawing, 1, room);
    scene.paint(&mut canvas);
    let placed = dimensions::mark(posed, scene, &mut canvas);
    add_loads(posed, scene, &mut canvas);
    let count = system.bodies.len();
    for (place, (body, solid)) in system.bodies.iter().zip(&drawing.solids).enumerate() {
        if count > MOST_LABELLED && place % (count - 1) != 0 {
            continue;
        }
        let has_mass = body.mass.symbols() <= 3 && body.mass.as_number().is_none();
        let is_alike = system.bodies.iter().filter(|own| own.mass == body.mass).nth(1).is_some();
        let name = (!has_mass || is_alike && body.name.stem().chars().count() == 1).then(|| Expr::symbol(&body.name));
        let position = placed.contains(&place).then(|| Expr::vector(body.position.clone()));
        for (order, text) in has_mass.then(|| body.mass.clone()).into_iter().chain(name).chain(position).enumerate() {
            canvas.label(text, beside(scene, solid, order == 0), Colour::INK);
        }
    }
    for spring in drawing.springs.iter().take(MOST_LABELLED) {
        let ends = scene.ends_of(spring);
        let (side, clearance) = (
            (ends[1] - ends[0]).perp(),
            if spring.damping.is_some() && spring.stiffness.is_some() { 9.5 } else { 4.0 },
        );
        for (constant, side) in [(&spring.stiffness, side), (&spring.damping, -side)] {
            match constant.as_ref().filter(|own| own.symbols() <= LONGEST_LABEL && own.as_number().is_none()) {
                Some(constant) if spring.is_torsion => canvas.label(constant, around(ends[0], 11.0), Colour::INK),
                Some(constant) => canvas.label_along(constant, ends, clearance, side),
                None => {}
            }
        }
    }
    add_gravity(posed, scene, &mut canvas);
    Illustration { picture: canvas.picture, caption: prose![] }
}

pub fn around(centre: DVec2, radius: f64) -> Vec<(DVec2, DVec2)> {
    let ways = [0, 45, -45, 180, 135, -135, 90, -90].map(|degrees| DVec2::from_angle(f64::from(degrees).to_radians()));
    ways.map(|way| (centre + radius * way, way)).into()
}

/// Within it, if it may be and has room, and else at its edge.
fn beside(scene: Scene, solid: &Solid, may_be_within: bool) -> Vec<(DVec2, DVec2)> {
    let (centre, outline) = (scene.point(&solid.centre), scene.outline(solid));
    let reach = |way: DVec2| outline.iter().fold(0.0, |most: f64, own| most.max((*own - centre).dot(way)));
    let ways: Vec<DVec2> = around(DVec2::ZERO, 1.0).into_iter().map(|own| own.1).collect();
    let thickness =
        (0..36).map(|step| reach(DVec2::from_angle(f64::from(step * 10).to_radians()))).fold(f64::MAX, f64::min);
    let mut anchors = Vec::new();
    // The middle of a rigid body has the dot of its centre of mass.
    let has_dot = solid.is_rigid && solid.wedge.is_none();
    if may_be_within && has_dot && thickness > 12.0 {
        anchors.extend(ways.iter().map(|way| (centre + 0.55 * thickness * *way, DVec2::ZERO)));
    } else if may_be_within && !has_dot && thickness > 6.0 {
        anchors.push((centre, DVec2::ZERO));
    }
    anchors.extend(
        ways.iter().filter(|way| reach(**way) < 2.0 * thickness + 6.0).map(|way| (centre + reach(*way) * *way, *way)),
    );
    if anchors.is_empty() { around(centre, thickness) } else { anchors }
}

/// Forces from their points of application, and torques as arcs.
fn add_loads(posed: &mut Posed, scene: Scene, canvas: &mut Canvas) {
    let system: &System = posed.compiler.system;
    let loads = system.loads.iter().filter(|load| system.parts.iter().all(|part| part.span != load.span));
    let loads = loads.filter_map(|load| match &load.on {
        LoadTarget::Position(at) => Some((at, &load.value, load.written.1.clone())),
        _ => None,
    });
    let blows = system.parts.iter().filter_map(|part| match &part.kind {
        PartKind::Impulse(blow) => Some((&blow.on, &blow.of, Expr::vector(blow.of.clone()))),
        _ => None,
    });
    for (at, value, written) in loads.chain(blows).take(MOST_LABELLED) {
        let (size, turned) = (
            super::diagram::size_of(posed, value, &written),
            system.bodies.position(|own| own.shape.angles() == [&at[0]]),
        );
        let Some((text, way)) = size.filter(|own| own.0.symbols() <= LONGEST_LABEL) else { continue };
        if let Some(body) = turned.filter(|_| at.len() == 1 && system.dimension() == 2) {
            super::diagram::couple(
                canvas,
                scene,
                scene.point(&scene.drawing.solids[body.index()].centre),
                way.x * DVec3::Z,
                text.into(),
            );
        } else if let Some(body) = system.owner_of(at).filter(|_| at.len() == system.dimension()) {
            let (solid, way) = (&scene.drawing.solids[body.index()], scene.seen(way).normalize_or_zero());
            let is_central = *at == system.bodies[body].position;
            let centre = if is_central { scene.point(&solid.centre) } else { scene.seen(posed.vector(at)) };
            let edge = scene.outline(solid).into_iter().fold(0.0, |most: f64, own| most.max((own - centre).dot(way)));
            let from = if is_central && !solid.is_rigid { centre + edge * way } else { centre };
            canvas.arrow(from, from + LOAD * way, Pen::FORCE);
            canvas.label(text, around_tip(from + LOAD * way, way), Colour::FORCE);
        }
    }
}

/// Beyond the tip of an arrow, or else beside it.
pub fn around_tip(tip: DVec2, way: DVec2) -> Vec<(DVec2, DVec2)> {
    let beside = |back: f64| [way.perp(), -way.perp()].map(|side| (tip - back * way + 2.0 * side, side));
    [(tip, way)].into_iter().chain(beside(4.0)).chain(beside(16.0)).collect()
}

/// To the right of all else.
fn add_gravity(posed: &mut Posed, scene: Scene, canvas: &mut Canvas) {
    let system = posed.compiler.system;
    let written = Expr::vector(system.gravity.clone());
    let Some((size, way)) = super::diagram::size_of(posed, &system.gravity, &written) else { return };
    let (way, [_, high]) = (scene.seen(way).normalize_or_zero(), canvas.picture.bounds());
    let middle = DVec2::new(high.x + 26.0, high.y - 16.0);
    canvas.arrow(middle - 11.0 * way, middle + 11.0 * way, Pen::PLAIN);
    let text =
        if size.symbols() <= LONGEST_LABEL && size.components().len() == 1 { size.into() } else { Maths::Array("g") };
    canvas.label(text, vec![(middle + DVec2::X, DVec2::X)], Colour::INK);
}
