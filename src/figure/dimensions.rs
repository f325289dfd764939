//! Marks the lengths and the angles that are symbols of the file. A symbol goes on a line only if it measures that
//! line both at the pose and at another state, so no label rests on a coincidence.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::canvas::Canvas;
use super::pose::Posed;
use super::scene::Scene;
use super::sketch::{LONGEST_LABEL, MOST_LABELLED, around_tip};
use crate::document::picture::{Colour, Pen};
use crate::drawing::{Detail, Span, SpanKind, draw};
use crate::expr::{Expr, Frame, Kind};
use crate::model::{Field, PartKind};

/// In points.
const ARC: f64 = 24.0;
const AXIS: f64 = 24.0;
const FURTHEST: f64 = 170.0;
const MOST_SPANS: usize = 80;
/// With more bodies than this, only so many lengths are marked.
const CROWD: usize = 4;

/// Something at the pose, and at the other state.
type Both<T> = [T; 2];

/// A way to show an angle: from a reference direction to a line, at one end of that.
struct Corner {
    vertex: DVec3,
    reference: DVec3,
    line: DVec3,
    /// A line that is not drawn unless this corner is.
    helper: Option<Vec<DVec3>>,
    angle: Both<f64>,
    rank: f64,
    is_of_slope: bool,
}

struct Marker<'p, 'a> {
    posed: &'p mut Posed<'a>,
    scene: Scene<'p>,
    canvas: &'p mut Canvas,
    spans: Vec<Both<Span>>,
    marked: Vec<Expr>,
    /// Where arcs stand already.
    vertices: Vec<DVec3>,
}

fn way(span: &Span) -> DVec3 {
    span.ends[1] - span.ends[0]
}

fn agree(a: Both<f64>, b: Both<f64>) -> bool {
    a.iter().zip(b).all(|(a, b)| (a.abs() - b.abs()).abs() <= 1e-6 * a.abs())
}

/// Gives the places of the bodies that are to be labelled with their positions.
pub fn mark(posed: &mut Posed, scene: Scene, canvas: &mut Canvas) -> Vec<usize> {
    let own = &scene.drawing.spans;
    let others = posed
        .other
        .clone()
        .map(|other| draw(&mut posed.compiler, &posed.derivation.structure, &[other], Detail::Outline).spans);
    let others = others.filter(|others| others.iter().map(|own| own.kind).eq(own.iter().map(|own| own.kind)));
    if others.is_none() {
        posed.other = None;
    }
    let mut spans: Vec<Both<Span>> = own.iter().zip(others.as_ref().unwrap_or(own)).map(|(a, b)| [*a, *b]).collect();
    spans.retain(|own| scene.seen(way(&own[0])).length() > 8.0);
    spans.sort_by_key(|own| own[0].kind as usize);
    spans.truncate(MOST_SPANS);
    let mut marker = Marker { posed, scene, canvas, spans, marked: Vec::new(), vertices: Vec::new() };
    marker.angles();
    marker.lengths();
    marker.displacements()
}

impl Marker<'_, '_> {
    fn values(&mut self, symbol: &Expr) -> Both<f64> {
        let symbol = std::slice::from_ref(symbol);
        [self.posed.vector(symbol).x, self.posed.other_vector(symbol).x]
    }

    fn coordinates(&self) -> Vec<Expr> {
        self.posed.compiler.system.state().iter().take(MOST_LABELLED).map(|own| Expr::symbol(&own.name)).collect()
    }

    fn corners(&self) -> Vec<Corner> {
        let (drawing, mut all) = (self.scene.drawing, Vec::new());
        let axes = drawing.view.transpose();
        let (right, up, front) = (axes.col(0), axes.col(1), axes.col(2));
        let fixed = [-up, up, right, -right, front, -front];
        let is_pin = |point: DVec3| {
            drawing.supports.iter().chain(&drawing.joints).any(|own| self.scene.seen(own[0] - point).length() < 0.1)
        };
        let is_along_wall = |point: DVec3, along: DVec3| {
            let slopes = self.spans.iter().map(|own| &own[0]).filter(|own| own.kind == SpanKind::Slope);
            slopes.into_iter().any(|own| {
                [point - own.ends[0], along]
                    .iter()
                    .all(|it| it.cross(way(own).normalize()).length() < 1e-6 * it.length())
            })
        };
        for (span, end) in
            self.spans.iter().filter(|own| own[0].kind != SpanKind::Radius).flat_map(|own| [(own, 0), (own, 1)])
        {
            let (vertex, lines) = (span[0].ends[end], span.each_ref().map(|own| (1.0 - 2.0 * end as f64) * way(own)));
            let is_drawn = span[0].kind != SpanKind::Construction;
            let rank = if is_drawn { 0.0 } else { 2.0 } + if is_pin(vertex) { 0.0 } else { 1.0 + 3.0 * end as f64 };
            let mut add = |references: Both<DVec3>, lines: Both<DVec3>, helper: Option<Vec<DVec3>>, more: f64| {
                let angle = [0, 1].map(|own| references[own].angle_between(lines[own]));
                let reference = references[0].normalize();
                let rank = if span[0].kind == SpanKind::Member && is_along_wall(vertex, reference) {
                    -1.0
                } else {
                    rank + more
                };
                all.push(Corner {
                    vertex,
                    reference,
                    line: lines[0],
                    helper,
                    angle,
                    rank,
                    is_of_slope: span[0].kind == SpanKind::Slope,
                });
            };
            let helper = (!is_drawn).then(|| span[0].ends.to_vec());
            fixed[..if drawing.is_flat { 4 } else { 6 }]
                .iter()
                .for_each(|own| add([*own; 2], lines, helper.clone(), 0.0));
            let ends_here = |own: &&Both<Span>| {
                own[0].kind == SpanKind::Member && self.scene.seen(own[0].ends[1] - vertex).length() < 0.1
            };
            self.spans
                .iter()
                .filter(ends_here)
                .for_each(|own| add(own.each_ref().map(way), lines, helper.clone(), 0.5));
            let level = lines.map(|own| own.reject_from_normalized(up));
            for reference in fixed[2..].iter().filter(|_| !drawing.is_flat) {
                add([*reference; 2], level, Some(vec![vertex, vertex + level[0], vertex + lines[0]]), 0.7);
            }
        }
        all
    }

    fn angles(&mut self) {
        let (corners, geometry) = (self.corners(), &self.posed.geometry);
        let is_plain =
            |own: &&Expr| own.symbols() <= 2 && (own.as_symbol().is_some() || own.contains(|kind| *kind == Kind::Time));
        let is_placed =
            |own: &&Expr| self.posed.compiler.system.coordinates.iter().any(|it| own.as_symbol() == Some(&it.name));
        let others = geometry.angles.iter().filter(is_plain).filter(|own| !is_placed(own)).cloned();
        let is_angular = |own: &Expr| own.as_symbol().is_some_and(|name| geometry.angular.contains(name));
        let symbols: Vec<Expr> = self.coordinates().into_iter().filter(is_angular).chain(others).collect();
        let system = self.posed.compiler.system;
        for symbol in symbols.into_iter().take(if system.bodies.len() > MOST_LABELLED { CROWD - 1 } else { usize::MAX })
        {
            // The angle of a frame is marked at its origin, though a link in parallel has it too.
            let frame = system.parts.iter().find(|own| own.field(Field::Angle) == Some(&symbol));
            let origin = frame.and_then(|own| system.frame(&own.name)).map(|own| self.posed.vector(&own.1.centre));
            let is_there = |own: &&Corner| origin.is_none_or(|it| self.scene.seen(it - own.vertex).length() < 0.1);
            let corners: Vec<&Corner> = corners.iter().filter(is_there).collect();
            let values = self.values(&symbol).map(|own| (own + PI).rem_euclid(TAU) - PI);
            let fitting = corners.into_iter().filter(|own| agree(own.angle, values) && values[0].abs() > 0.05);
            // A constant angle is that of the slope, and not of what runs along it.
            let is_constant = !self.coordinates().contains(&symbol);
            let rank = |own: &Corner| own.rank - if own.is_of_slope && is_constant { 4.5 } else { 0.0 };
            if let Some(corner) =
                fitting.min_by(|a, b| rank(a).total_cmp(&rank(b))).filter(|_| !self.marked.contains(&symbol))
            {
                self.arc(corner, if values[0] < 0.0 { -symbol.clone() } else { symbol.clone() });
                self.marked.push(symbol);
            }
        }
    }

    fn arc(&mut self, Corner { vertex, reference, line, helper, angle, .. }: &Corner, text: Expr) {
        let scene = self.scene;
        let earlier = self.vertices.iter().filter(|own| scene.seen(**own - *vertex).length() < 1.0).count();
        // A narrow angle needs a wide arc to hold its label.
        let wanted = (ARC + 8.0 * earlier as f64).max(13.0 / angle[0]) / scene.scale;
        let (radius, across) =
            (wanted.min(0.8 * line.length()), line.reject_from_normalized(*reference).normalize_or_zero());
        let point = |share: f64| {
            let (sine, cosine) = (share * angle[0]).sin_cos();
            scene.seen(*vertex + radius * (cosine * *reference + sine * across))
        };
        self.canvas.line(
            [*vertex, *vertex + (radius + 12.0 / scene.scale) * *reference].map(|own| scene.seen(own)),
            Pen::DASHED,
        );
        self.canvas.line(helper.iter().flatten().map(|own| scene.seen(*own)), Pen::DASHED);
        self.canvas.line((0..=16).map(|step| point(f64::from(step) / 16.0)), Pen::THIN);
        let outwards = |share: f64| (point(share), (point(share) - scene.seen(*vertex)).normalize_or_zero());
        let beyond = (point(0.0), scene.seen(-across).normalize_or_zero());
        // This one may lie on a body, as the angle of a wedge must.
        let within = (point(0.5) + 7.0 * outwards(0.5).1, DVec2::ZERO);
        self.canvas.label(text, vec![outwards(0.5), outwards(0.35), outwards(0.65), within, beyond], Colour::INK);
        self.vertices.push(*vertex);
    }

    fn lengths(&mut self) {
        let (system, scene) = (self.posed.compiler.system, self.scene);
        let of_links = system.parts.iter().filter_map(|part| match &part.kind {
            PartKind::Rod(link) | PartKind::String(link) => Some(&link.length),
            _ => None,
        });
        let written = of_links.chain(system.bodies.iter().flat_map(|body| &body.outline).flat_map(|own| &own.sizes));
        let written = written.filter(|own| own.symbols() <= LONGEST_LABEL).take(MOST_SPANS).cloned();
        let is_component = |own: &Expr| system.bodies.iter().any(|body| body.position.contains(own));
        let symbols = self
            .coordinates()
            .into_iter()
            .filter(|own| !self.marked.contains(own) && system.dimension() > 1 && !is_component(own));
        let mut room = if system.bodies.len() > CROWD { CROWD } else { usize::MAX };
        let symbols: Vec<Expr> =
            symbols.chain(self.posed.geometry.lengths.iter().take(MOST_SPANS).cloned()).chain(written).collect();
        let symbols: Vec<(Both<f64>, Expr)> = symbols.into_iter().map(|own| (self.values(&own), own)).collect();
        let middle = scene.window().into_iter().sum::<DVec2>() / 2.0;
        let is_drawn = |span: &&Both<Span>| span[0].kind != SpanKind::Slope;
        for (count, span) in self.spans.clone().iter().filter(is_drawn).enumerate() {
            let is_member = span[0].kind == SpanKind::Member;
            let lengths = span.each_ref().map(|own| way(own).length());
            let is_due = |symbol: &Expr| {
                !self.marked.contains(symbol)
                    || is_member && count < MOST_LABELLED && !self.coordinates().contains(symbol)
            };
            let Some((values, symbol)) = symbols.iter().find(|own| agree(lengths, own.0) && is_due(&own.1)) else {
                continue;
            };
            if room == 0 || system.bodies.len() > CROWD && !is_member {
                break;
            }
            room -= 1;
            let ends = span[0].ends.map(|own| scene.seen(own));
            match span[0].kind {
                SpanKind::Radius => self.canvas.arrow(ends[0], ends[1], Pen::THIN),
                SpanKind::Construction => {
                    if !self.is_covered(ends) {
                        self.canvas.line(ends, Pen::DASHED);
                    }
                    self.canvas.circle(ends[0], 0.9, Pen::THIN, Some(Colour::INK));
                }
                _ => {}
            }
            let is_coil = scene
                .drawing
                .springs
                .iter()
                .any(|own| scene.point(&own.ends[0]) == ends[0] && scene.point(&own.ends[1]) == ends[1]);
            let (clearance, side) = if is_coil {
                (4.5, (ends[0] - ends[1]).perp())
            } else {
                (1.0, ends[0].midpoint(ends[1]) - middle + DVec2::ONE)
            };
            self.canvas.label_along(
                if values[0] < 0.0 { -symbol.clone() } else { symbol.clone() },
                ends,
                clearance,
                side,
            );
            self.marked.push(symbol.clone());
        }
    }

    /// Whether a line is drawn there already.
    fn is_covered(&self, ends: [DVec2; 2]) -> bool {
        let is_same = |line: &Vec<DVec2>| line.len() == 2 && line.iter().zip(ends).all(|(a, b)| a.distance(b) < 0.1);
        self.canvas.picture.strokes.iter().any(|stroke| stroke.trace.lines().iter().any(is_same))
    }

    /// The coordinates that are left: as the axes of a position, or each as an arrow from where it is zero.
    fn displacements(&mut self) -> Vec<usize> {
        let (system, scene) = (self.posed.compiler.system, self.scene);
        let mut left = self.coordinates();
        left.retain(|own| !self.marked.contains(own));
        let is_plain = |position: &[Expr]| position.len() > 1 && position.iter().all(|own| left.contains(own));
        let placed: Vec<usize> =
            (0..system.bodies.len()).filter(|own| is_plain(&system.bodies[*own].position)).collect();
        left.retain(|own| !placed.iter().any(|body| system.bodies[*body].position.contains(own)));
        let mut earlier: Vec<[DVec2; 2]> = Vec::new();
        for symbol in left.into_iter().take(5) {
            let value = self.values(&symbol)[0];
            let moved = system.bodies.iter().zip(&scene.drawing.solids).filter_map(|(body, solid)| {
                let shift: Vec<Expr> =
                    body.position.iter().map(|own| own.clone().partial(symbol.clone(), Frame::Chart)).collect();
                let shifts = [self.posed.vector(&shift), self.posed.other_vector(&shift)];
                agree([1.0; 2], shifts.map(DVec3::length)).then_some((
                    !body.position.contains(&symbol),
                    solid,
                    shifts[0],
                ))
            });
            let Some((_, solid, shift)) = moved.collect::<Vec<_>>().into_iter().min_by_key(|own| own.0) else {
                continue;
            };
            let (here, way) = (scene.point(&solid.centre), scene.seen(shift).normalize_or_zero());
            let origin = here - scene.seen(value * shift);
            let outwards = (here - scene.window().into_iter().sum::<DVec2>() / 2.0).x;
            let side = if way.x.abs() > 0.1 {
                way.perp() * way.perp().y.signum()
            } else {
                DVec2::X * if outwards < -0.1 { -1.0 } else { 1.0 }
            };
            let mut distance =
                8.0 + scene.outline(solid).into_iter().fold(0.0, |most: f64, own| most.max((own - here).dot(side)));
            let overlaps = |[a, b]: &[DVec2; 2], distance: f64| {
                let (own, other) = ([origin, here].map(|it| it.dot(way)), [a.dot(way), b.dot(way)]);
                let is_apart =
                    own[0].max(own[1]) < other[0].min(other[1]) || own[0].min(own[1]) > other[0].max(other[1]);
                !is_apart && ((*a - here).dot(side) - distance).abs() < 12.0 && (*b - *a).perp_dot(way).abs() < 1.0
            };
            while earlier.iter().any(|own| overlaps(own, distance)) {
                distance += 14.0;
            }
            let ends = [origin, here].map(|own| own + distance * side);
            if ends[0].distance(ends[1]) < 9.0 || value < 0.0 || ends[0].distance(ends[1]) > FURTHEST {
                let ends = [ends[1]; 2];
                // It only says which way the coordinate grows.
                self.canvas.line([ends[0] - 3.5 * side, ends[0] + 3.5 * side], Pen::THIN);
                self.canvas.arrow(ends[0], ends[0] + 20.0 * way, Pen::THIN);
                self.canvas.label(symbol, around_tip(ends[0] + 20.0 * way, way), Colour::INK);
                continue;
            }
            self.canvas.line([ends[0] - 3.5 * side, ends[0] + 3.5 * side], Pen::THIN);
            self.canvas.line([ends[1] - 6.5 * side, ends[1] + 3.5 * side], Pen::HATCH);
            self.canvas.arrow(ends[0], ends[1], Pen::THIN);
            self.canvas.label_along(symbol, ends, 0.5, side);
            earlier.push(ends);
        }
        if !placed.is_empty() {
            self.axes(system.dimension());
        }
        placed
    }

    /// To the left of all else. They show the directions, and not the origin.
    fn axes(&mut self, dimension: usize) {
        let [low, _] = self.canvas.picture.bounds();
        let ways: Vec<DVec2> =
            DVec3::AXES[..dimension].iter().map(|axis| self.scene.seen(*axis) / self.scene.scale).collect();
        let origin = DVec2::new(low.x - AXIS - 14.0, low.y);
        for (way, letter) in ways.into_iter().zip(["x", "y", "z"]).filter(|own| own.0.length() > 0.1) {
            self.canvas.arrow(origin, origin + AXIS * way, Pen::THIN);
            self.canvas.label(
                crate::document::Maths::word(letter),
                around_tip(origin + AXIS * way, way.normalize()),
                Colour::INK,
            );
        }
    }
}
