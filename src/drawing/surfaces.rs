//! Floors, slopes, bowls and wedges. A particle is drawn with a size, so what it lies on is drawn that far back.

use std::f64::consts::TAU;

use glam::DVec3;

use super::bodies::rim;
use super::members::Members;
use super::shapes::{DOT, Drawing, Path, Solid, Span, SpanKind, Track, Wall, at};
use super::survey::Survey;
use crate::expr::quantity::{Round, Support, Touch, Turn};
use crate::expr::{BodyId, Expr};
use crate::model::PartKind;
use crate::numeric::Compiler;

/// How far a slope reaches beyond what lies on it, in units.
const MARGIN: f64 = 4.5;
const CIRCLE_POINTS: usize = 96;

/// A straight surface.
pub struct Slope {
    /// A point of it, and the unit vector to its free side.
    pub through: Track,
    pub normal: Track,
    /// Each point that lies on it, with the body that the point belongs to.
    pub resting: Vec<(Track, Option<usize>)>,
    pub carrier: Option<usize>,
    /// How far behind its true place it is drawn.
    pub setback: f64,
}

impl Slope {
    /// The farthest that a body which rests on it reaches along it.
    fn reach(&self, drawing: &Drawing) -> f64 {
        let bodies = self.resting.iter().flat_map(|own| own.1);
        bodies.map(|body| drawing.solids[body].reach(self.tangent(0))).fold(0.0, f64::max)
    }

    pub fn under(point: Track, normal: Track, body: usize) -> Self {
        Self { through: vec![point[0]], normal, resting: vec![(point, Some(body))], carrier: None, setback: 0.0 }
    }

    fn tangent(&self, frame: usize) -> DVec3 {
        let normal = at(&self.normal, frame);
        normal.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X)
    }

    fn point(&self, frame: usize, along: f64) -> DVec3 {
        at(&self.through, frame) + along * self.tangent(frame) - self.setback * at(&self.normal, frame)
    }

    fn along(&self, point: DVec3, frame: usize) -> f64 {
        (point - at(&self.through, frame)).dot(self.tangent(frame))
    }

    /// The least and the greatest place along it of what lies on it.
    fn used(&self) -> [f64; 2] {
        let places = self
            .resting
            .iter()
            .flat_map(|own| own.0.iter().enumerate().map(|(frame, point)| self.along(*point, frame)));
        places
            .fold(None, |range: Option<[f64; 2]>, own| {
                Some(range.map_or([own; 2], |[low, high]| [low.min(own), high.max(own)]))
            })
            .unwrap_or_default()
    }

    /// Where along it another crosses it, in the first frame.
    fn crossing(&self, other: &Self) -> Option<f64> {
        let closing = self.tangent(0).dot(other.normal[0]);
        (closing.abs() > 0.05).then(|| (other.point(0, 0.0) - self.point(0, 0.0)).dot(other.normal[0]) / closing)
    }
}

impl Survey<'_> {
    fn turned(&self, compiler: &mut Compiler, turns: &[Turn], vector: &[Expr]) -> Track {
        let (rotation, vector) = (compiler.rotation(turns), compiler.lower_all(vector));
        let turned = rotation.map(|row| compiler.graph.dot(row.into_iter().zip(vector.iter().copied())));
        self.followed(compiler, &turned).into_iter().map(DVec3::normalize_or_zero).collect()
    }

    /// Draws the round surfaces of the system, and gives the straight ones.
    pub(super) fn surfaces(&self, compiler: &mut Compiler, drawing: &mut Drawing) -> Vec<Slope> {
        let (system, mut slopes) = (compiler.system, Vec::new());
        for support in system
            .parts
            .iter()
            .filter_map(|part| if let PartKind::Surface(own) = &part.kind { Some(own) } else { None })
        {
            let is_on_it = |touch: &Touch| match (&touch.on, support) {
                (Support::Inside(a), Support::Outside(b)) => a == b,
                (a, b) => a == b,
            };
            let contacts = system.parts.iter().filter_map(|part| match &part.kind {
                PartKind::Contact { touch, .. } if is_on_it(touch) => Some((touch, system.carrier_of(part, touch))),
                _ => None,
            });
            let (touches, carriers): (Vec<&Touch>, Vec<Option<BodyId>>) = contacts.unzip();
            let owner = |touch: &Touch| system.owner_of(&touch.of.centre);
            match support {
                Support::Plane { through, normal, turns } => {
                    let resting = |touch: &&Touch| {
                        let body = owner(touch).map(BodyId::index);
                        let offset = body.map_or(DVec3::ZERO, |body| drawing.solids[body].offset);
                        (self.evaluated(compiler, &touch.of.centre).into_iter().map(|own| own + offset).collect(), body)
                    };
                    let resting = touches.iter().map(resting).collect();
                    let (through, normal) = (self.evaluated(compiler, through), self.turned(compiler, turns, normal));
                    let carrier = carriers.first().copied().flatten().map(BodyId::index);
                    slopes.push(Slope { through, normal, resting, carrier, setback: 0.0 });
                }
                Support::Outside(round) | Support::Inside(round) => {
                    let is_inside = touches.iter().any(|touch| matches!(touch.on, Support::Inside(_)));
                    let bears_dots =
                        touches.iter().all(|touch| owner(touch).is_some_and(|body| system.attitude(body).is_none()));
                    self.add_round(compiler, round, is_inside, bears_dots, drawing);
                }
            }
        }
        slopes
    }

    fn add_round(
        &self,
        compiler: &mut Compiler,
        round: &Round,
        is_inside: bool,
        bears_dots: bool,
        drawing: &mut Drawing,
    ) {
        let (centre, radius) = (self.evaluated(compiler, &round.centre), self.value(compiler, &round.radius));
        if self.is_negligible(radius) {
            return self.add_support(centre, drawing);
        }
        let aside = (0.75 * self.up.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X) + 0.66 * self.up).normalize();
        drawing.spans.push(Span { ends: [centre[0], centre[0] - radius * aside], kind: SpanKind::Radius });
        let ahead = drawing
            .solids
            .iter()
            .map(|solid| Span { ends: [centre[0], solid.centre[0]], kind: SpanKind::Construction });
        drawing.spans.extend(ahead.collect::<Vec<_>>());
        let side = if is_inside { 1.0 } else { -1.0 };
        let shown = radius + if bears_dots { side * DOT * self.unit } else { 0.0 };
        let around = |arm: DVec3| -> Track { centre.iter().map(|own| *own + arm).collect() };
        if drawing.dimensions == 3 {
            drawing.nets.extend(DVec3::AXES.map(|axis| rim(axis, shown).into_iter().map(around).collect()));
            return;
        }
        let arm = |step: usize| glam::DVec2::from_angle(TAU * step as f64 / CIRCLE_POINTS as f64).extend(0.0);
        let path = (0..=CIRCLE_POINTS).map(|step| around(shown * arm(step % CIRCLE_POINTS))).collect();
        drawing.walls.push(Wall { path, behind: around(shown * (1.0 + 0.1 * side) * arm(0)) });
    }

    /// Makes blocks of the particles on the slopes, and walls and wedges of the slopes.
    pub(super) fn build(&self, mut slopes: Vec<Slope>, members: &Members, drawing: &mut Drawing) {
        if drawing.dimensions == 1 {
            self.block_all(&mut slopes, members, drawing);
        }
        slopes = self.merged(slopes);
        for slope in &mut slopes {
            let is_dot = |body: &Option<usize>| body.is_some_and(|own| !self.is_rigid[own]);
            if drawing.dimensions == 1
                && slope
                    .resting
                    .iter()
                    .flat_map(|own| own.1)
                    .any(|body| !self.is_rigid[body] && self.flies(body, members))
            {
                slope.setback = DOT * self.unit;
            } else if drawing.dimensions < 3
                && slope.resting.iter().all(|own| is_dot(&own.1))
                && !slope.resting.is_empty()
            {
                slope.setback = self.unit;
                slope
                    .resting
                    .iter()
                    .flat_map(|own| own.1)
                    .for_each(|body| drawing.solids[body].make_block(&slope.normal, self.unit));
            }
        }
        let wedges: Vec<usize> = slopes.iter().filter_map(|slope| self.add_wedge(slope, drawing)).collect();
        let is_wedge = |body: &Option<usize>| body.is_some_and(|own| wedges.contains(&own));
        slopes.retain(|slope| !(is_wedge(&slope.carrier) || slope.resting.len() == 1 && is_wedge(&slope.resting[0].1)));
        for slope in slopes
            .iter()
            .filter(|slope| {
                slope.carrier.is_none_or(|body| drawing.solids[body].faces.is_empty() || !self.is_rigid[body])
            })
            .collect::<Vec<_>>()
        {
            if drawing.dimensions == 3 {
                drawing.guides.push(self.tile(slope, &drawing.solids));
                continue;
            }
            let ends = self.ends(slope, &slopes, members, drawing);
            let track = |along: f64, back: f64| -> Track {
                (0..slope.through.len().max(slope.normal.len()))
                    .map(|frame| slope.point(frame, along) - back * at(&slope.normal, frame))
                    .collect()
            };
            self.add_slope_span(ends.map(|own| slope.point(0, own)), drawing);
            drawing
                .walls
                .push(Wall { path: ends.map(|own| track(own, 0.0)).into(), behind: track(ends[0], self.unit) });
        }
    }

    fn add_slope_span(&self, mut ends: [DVec3; 2], drawing: &mut Drawing) {
        ends.sort_by(|a, b| a.dot(self.up).total_cmp(&b.dot(self.up)));
        drawing.spans.push(Span { ends, kind: SpanKind::Slope });
    }

    /// On a line a particle that does not fly is a block, and stands on a floor unless the line is upright.
    fn block_all(&self, slopes: &mut Vec<Slope>, members: &Members, drawing: &mut Drawing) {
        for (body, solid) in drawing.solids.iter_mut().enumerate() {
            if !self.is_rigid[body] && !self.flies(body, members) {
                solid.make_block(&vec![DVec3::Y], self.unit);
            }
            if !self.has_gravity {
                slopes.push(Slope::under(solid.centre.clone(), vec![DVec3::Y], body));
            }
        }
    }

    /// Whether a body on an upright line hangs from nothing.
    fn flies(&self, body: usize, members: &Members) -> bool {
        self.has_gravity && members.at(body).next().is_none()
    }

    /// Bodies on one floor are found one by one.
    fn merged(&self, slopes: Vec<Slope>) -> Vec<Slope> {
        let mut all: Vec<Slope> = Vec::new();
        for slope in slopes {
            let is_same = |own: &&mut Slope| {
                let apart = (own.point(0, 0.0) - slope.point(0, 0.0)).dot(own.normal[0]);
                own.carrier == slope.carrier
                    && own.normal[0].abs_diff_eq(slope.normal[0], 1e-7)
                    && self.is_negligible(apart)
            };
            match all.iter_mut().find(is_same) {
                Some(known) => known.resting.extend(slope.resting),
                None => all.push(slope),
            }
        }
        all
    }

    /// It stops at a pulley that stands on it and at another slope or wall that meets it, and otherwise after a margin.
    fn ends(&self, slope: &Slope, all: &[Slope], members: &Members, drawing: &Drawing) -> [f64; 2] {
        let [low, high] = slope.used();
        let reach = slope.reach(drawing);
        let margin = if drawing.dimensions == 1 && slope.normal[0].x != 0.0 {
            3.0 * self.unit
        } else {
            MARGIN * self.unit + 0.5 * reach
        };
        let height = |point: DVec3| (point - slope.through[0]).dot(slope.normal[0]);
        let pulleys =
            drawing.pulleys.iter().map(|own| own.centre[0]).filter(|own| height(*own).abs() < 2.0 * self.unit);
        let anchors = members
            .all
            .iter()
            .flat_map(|own| &own.vertices)
            .filter(|own| drawing.dimensions == 1 && !self.has_gravity && !members.moves(own));
        let anchors = anchors.map(|own| self.vertex(own)[0]).filter(|_| slope.normal[0].x == 0.0);
        let mut stops: Vec<f64> = pulleys.chain(anchors).map(|own| slope.along(own, 0)).collect();
        if stops.is_empty() || drawing.dimensions == 1 {
            let corners = all.iter().filter_map(|other| slope.crossing(other));
            stops.extend(corners.filter(|own| low - 2.5 * self.size < *own && *own < high + 2.5 * self.size));
        }
        let before = stops.iter().copied().filter(|own| *own < low - 0.5 * self.unit).reduce(f64::max);
        let after = stops.iter().copied().filter(|own| *own > high + 0.5 * self.unit).reduce(f64::min);
        [before.unwrap_or(low - margin), after.unwrap_or(high + margin)]
    }

    /// A body with no shape of its own is drawn as the wedge under the slope that it carries, on a level floor.
    fn add_wedge(&self, slope: &Slope, drawing: &mut Drawing) -> Option<usize> {
        let body = slope.carrier.filter(|body| {
            !self.has_outline[*body] && drawing.dimensions == 2 && drawing.solids[*body].wedge.is_none()
        })?;
        let rise = slope.tangent(0).dot(self.up);
        if slope.normal[0].dot(self.up) < 0.05 {
            return None;
        }
        let [low, high] = slope.used();
        let reach = slope.reach(drawing).max(self.unit);
        let margin = 3.0 * self.unit + reach + 0.1 * self.size;
        let (top, foot) =
            if rise > 0.0 { (high + margin, low - 1.5 * margin) } else { (low - margin, high + 1.5 * margin) };
        let thickness = if rise.abs() < 0.05 { 1.6 * self.unit } else { 0.0 };
        let corners = |frame: usize| {
            let (top, foot) = (slope.point(frame, top), slope.point(frame, foot));
            let base = foot - thickness * self.up;
            [top, foot, base, top - self.up * (top - base).dot(self.up)]
        };
        let frames: Vec<[DVec3; 4]> = (0..self.frames.len()).map(corners).collect();
        let outline: Path = (0..4).map(|corner| frames.iter().map(|own| own[corner]).collect()).collect();
        let (across, base) = (self.up.cross(DVec3::Z), frames[0][2]);
        let places = frames.iter().flat_map(|own| [own[2], own[3]]).map(|own| (own - base).dot(across));
        let (left, right) = places.fold((0.0, 0.0), |(low, high): (f64, f64), own| (low.min(own), high.max(own)));
        let path = [left - 2.0 * self.unit, right + 2.0 * self.unit].map(|along| vec![base + along * across]);
        drawing.walls.push(Wall { path: path.into(), behind: vec![base - self.up] });
        self.add_slope_span([frames[0][0], frames[0][1]], drawing);
        let solid = &mut drawing.solids[body];
        let centre: Track = frames.iter().map(|own| (own[0] + own[1].midpoint(own[2]) + own[3]) / 3.0).collect();
        (solid.offset, solid.centre, solid.wedge) = (centre[0] - solid.centre[0], centre, Some(drawing.wedges.len()));
        (solid.faces, solid.lines) = Default::default();
        drawing.wedges.push(outline);
        Some(body)
    }

    /// In space, a square of the plane around what lies on it.
    fn tile(&self, slope: &Slope, solids: &[Solid]) -> Path {
        let margin = MARGIN * self.unit
            + slope.resting.iter().flat_map(|own| own.1).map(|body| solids[body].radius()).fold(0.0, f64::max);
        let (first, second) = (slope.tangent(0), slope.normal[0].cross(slope.tangent(0)));
        let places = || {
            slope
                .resting
                .iter()
                .flat_map(|own| own.0.iter().enumerate())
                .map(|(frame, own)| *own - at(&slope.through, frame))
        };
        let range = |axis: DVec3| {
            let along = || places().map(|own| own.dot(axis));
            let (low, high) =
                (along().reduce(f64::min).unwrap_or_default(), along().reduce(f64::max).unwrap_or_default());
            [low - margin, high + margin]
        };
        let (a, b) = (range(first), range(second));
        let corner =
            |(i, j): (usize, usize)| slope.through.iter().map(|own| *own + a[i] * first + b[j] * second).collect();
        [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(corner).into()
    }
}
