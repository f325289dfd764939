//! A free-body diagram. A named size points the way in which it is positive, and any other force as it acts.

use glam::{DVec2, DVec3};

use super::canvas::Canvas;
use super::pose::Posed;
use super::scene::Scene;
use super::sketch::{LONGEST_LABEL, around, around_tip};
use crate::derivation::{Force, ForceLabel, FreeBody, Source, moment, resultant};
use crate::document::picture::{Colour, Pen};
use crate::document::{Illustration, LUMPED, Maths, Prose, force_label, prose};
use crate::drawing::Solid;
use crate::expr::{Expr, Kind};

/// In points.
const ARROW: f64 = 38.0;
const BLOCK: f64 = 10.0;

/// A force as it is drawn.
struct Arrow {
    text: Maths,
    force: DVec3,
    moment: DVec3,
    at: Option<DVec3>,
}

pub fn diagram(posed: &mut Posed, free_body: &FreeBody) -> Illustration {
    let (body, drawing) = (&posed.compiler.system.bodies[free_body.body], posed.drawing.clone());
    let (solid, mut canvas) = (&drawing.solids[free_body.body.index()], Canvas::default());
    let unscaled = Scene { drawing: &drawing, frame: 0, scale: 1.0 };
    let reaches = unscaled.outline(solid).into_iter().map(|own| own.distance(unscaled.point(&solid.centre)));
    let most = reaches.fold(0.0, f64::max);
    let is_round = solid.is_round();
    let scale = if solid.is_rigid || solid.wedge.is_some() {
        (if is_round { 30.0 } else { 46.0 }) / most
    } else {
        BLOCK / drawing.unit
    };
    let scene = Scene { scale, ..unscaled };
    scene.paint_solid(solid, &mut canvas);

    let (position, centre) = (posed.vector(&body.position), scene.point(&solid.centre));
    let mut shafts: Vec<[DVec2; 2]> = Vec::new();
    for Arrow { text, force, moment, at } in arrows(posed, free_body) {
        if force == DVec3::ZERO {
            couple(&mut canvas, scene, at.map_or(centre, |own| scene.seen(own)), moment, text);
            continue;
        }
        let at = at.unwrap_or_else(|| on_line_of_action(solid, position, force, moment));
        let point = if scene.seen(at - position).length() < 0.1 { centre } else { scene.seen(at) };
        let seen = scene.seen(force.normalize()) / scale;
        let Some(way) = seen.try_normalize().filter(|_| seen.length() > 0.05) else {
            // Straight at the reader, or away.
            canvas.circle(point, 3.0, Pen::FORCE, Some(Colour::WHITE));
            canvas.label(text, around(point, 4.0), Colour::FORCE);
            continue;
        };
        // A push on the edge comes from outside.
        let pushes = (centre - point).normalize_or_zero().dot(way) > 0.8 && is_round;
        let length =
            ARROW * seen.length().max(0.65) * if solid.is_rigid && is_round && point == centre { 0.7 } else { 1.0 };
        let mut shaft = if pushes { [point - length * way, point] } else { [point, point + length * way] };
        for shift in [4.5, -9.0, 13.5, -18.0] {
            if shafts.iter().any(|other| hides(*other, shaft)) {
                shaft = shaft.map(|own| own + shift * way.perp());
            }
        }
        canvas.arrow(shaft[0], shaft[1], Pen::FORCE);
        canvas.circle(
            if pushes { shaft[1] } else { shaft[0] },
            0.9,
            Pen::solid(0.3, Colour::FORCE),
            Some(Colour::FORCE),
        );
        canvas.label(text, if pushes { around_tip(shaft[0], -way) } else { around_tip(shaft[1], way) }, Colour::FORCE);
        shafts.push(shaft);
    }
    let lead = if canvas.picture.labels.is_empty() { "No force acts on " } else { "The forces on " };
    Illustration {
        picture: canvas.picture,
        caption: prose![lead, Prose::term(&body.name), ".", free_body.is_lumped.then(|| prose![" ", LUMPED])],
    }
}

/// Whether two shafts run along each other.
fn hides(a: [DVec2; 2], b: [DVec2; 2]) -> bool {
    let (way, length) = (a[1] - a[0]).normalize_and_length();
    let along = b.map(|own| (own - a[0]).dot(way));
    b.iter().all(|own| (*own - a[0]).perp_dot(way).abs() < 3.0)
        && along[0].max(along[1]).min(length) - along[0].min(along[1]).max(0.0) > 3.0
}

/// Without those that vanish at the pose and at the other state too.
fn arrows(posed: &mut Posed, free_body: &FreeBody) -> Vec<Arrow> {
    let dimension = posed.compiler.system.dimension();
    let in_space = |own: DVec3| if dimension == 2 { own.x * DVec3::Z } else { own };
    let whole = |force: &Force| [resultant, moment].map(|total| [0, 1, 2].map(|axis| total([force], axis)));
    let sizes: Vec<[DVec3; 2]> =
        free_body.forces.iter().map(|force| whole(force).map(|own| posed.vector(&own))).collect();
    let strongest = sizes.iter().flatten().map(|own| own.length()).filter(|own| own.is_finite()).fold(0.0, f64::max);
    let noise = 1e-7 * strongest.max(posed.other_vector(&free_body.inertia).length());
    let mut all = Vec::new();
    for (force, own) in free_body.forces.iter().zip(sizes) {
        let part = usize::from(force.is_couple());
        let acts = |own: &[DVec3; 2]| own[part].length() > noise;
        let (mut text, term) = (force_label(force), &force.terms[0]);
        let own = match &force.label {
            ForceLabel::Size(_) => Some([posed.vector(&term.direction), posed.vector(&term.lever)]),
            _ if acts(&own) => Some(own),
            _ => Some(whole(force).map(|own| posed.other_vector(&own))).filter(acts),
        };
        let Some(mut own) = own.filter(|own| own[part].is_finite() && own[part] != DVec3::ZERO) else { continue };
        if let (Source::Load, ForceLabel::Written(written)) = (&force.source, &force.label) {
            let value = if force.is_couple() { &term.lever } else { &term.direction };
            match size_of(posed, value, written).filter(|own| own.0.symbols() <= 2 * LONGEST_LABEL) {
                Some((size, way)) => (text, own[part]) = (size.into(), way),
                None => {
                    text = force_label(&Force {
                        label: ForceLabel::Letter(Some(crate::expr::Name::new("applied"))),
                        ..force.clone()
                    })
                }
            }
        }
        // The couple of a hinge is drawn where its force is.
        let mut alike = free_body.forces.iter().filter(|own| own.source == force.source && own.source.is_built_in());
        let at = force.at.as_ref().or_else(|| alike.find_map(|own| own.at.as_ref())).map(|at| posed.vector(at));
        all.push(Arrow {
            text,
            force: if force.is_couple() { DVec3::ZERO } else { own[0] },
            moment: in_space(own[1]),
            at,
        });
    }
    all
}

/// A scalar that the vector is written with and that is its size but for the sign, with the way in which that is
/// positive: F for (−F, 0) or for F (cos α, sin α). Failing that, the vector as it is written. `None` if it is zero.
pub fn size_of(posed: &mut Posed, vector: &[Expr], written: &Expr) -> Option<(Expr, DVec3)> {
    let both = [posed.vector(vector), posed.other_vector(vector)];
    let nodes = Expr::nodes_of(vector).into_iter().filter(|node| node.as_number().is_none() || vector.contains(node));
    let unsigned = |node: &Expr| match node.kind() {
        Kind::Product(factors) if factors[0].as_number().is_some_and(|own| *own < 0) => -node.clone(),
        Kind::Number(value, _) if *value < 0 => -node.clone(),
        _ => node.clone(),
    };
    let is_plain = |node: &Expr| !node.contains(|kind| kind.as_quantity().is_some());
    for node in nodes.take(200).map(unsigned).filter(is_plain) {
        let size = [posed.vector(std::slice::from_ref(&node)).x, posed.other_vector(std::slice::from_ref(&node)).x];
        let is_size = (0..2).all(|own| (both[own].length() - size[own].abs()).abs() <= 1e-9 * size[own].abs());
        if let Some(own) = (0..2).find(|own| is_size && size[*own] != 0.0) {
            return Some((node, both[own] / size[own]));
        }
    }
    Some((written.clone(), both.into_iter().find_map(DVec3::try_normalize)?))
}

/// The point of the body's edge at which a force with this moment comes in, or else the nearest one of its line.
fn on_line_of_action(solid: &Solid, position: DVec3, force: DVec3, moment: DVec3) -> DVec3 {
    let (foot, way) = (position + force.cross(moment) / force.length_squared(), force.normalize());
    let middles = |face: &Vec<DVec3>| {
        (0..face.len()).map(|own| face[own].midpoint(face[(own + 1) % face.len()])).collect::<Vec<_>>()
    };
    let edge = solid.faces.iter().flat_map(middles).map(|own| solid.placed(own) - solid.offset);
    let is_on_line =
        |point: &DVec3| (*point - foot).reject_from_normalized(way).length() < 0.07 * point.distance(position);
    let entry = edge.filter(|_| solid.is_rigid).filter(is_on_line).map(|own| (own - foot).dot(way)).reduce(f64::min);
    // A force along the rim of a wheel acts where it touches.
    foot + entry.filter(|own| own.abs() > 0.4 * foot.distance(position)).unwrap_or_default() * way
}

/// An arc in a flat view, and in space an arrow with two heads.
pub fn couple(canvas: &mut Canvas, scene: Scene, centre: DVec2, moment: DVec3, text: Maths) {
    let seen = scene.turned(moment.normalize());
    if seen.truncate().length() < 0.3 {
        let way = |step: i32| DVec2::from_angle(f64::from(90 + seen.z.signum() as i32 * 10 * step).to_radians());
        canvas.curved_arrow((-7..=7).map(|step| centre + 15.0 * way(step)).collect(), Pen::solid(0.9, Colour::FORCE));
        return canvas.label(
            text,
            [0, 4, -4, 7].map(|step| (centre + 15.0 * way(step), way(step))).into(),
            Colour::FORCE,
        );
    }
    let way = seen.truncate().normalize();
    canvas.arrow(centre, centre + ARROW * way, Pen::FORCE);
    canvas.head(centre + (ARROW - 5.0) * way, way, Pen::FORCE);
    canvas.label(text, around_tip(centre + ARROW * way, way), Colour::FORCE);
}
