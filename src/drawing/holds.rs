//! What holds each point that no part holds: a pin, a rod, a slope or a guide.

use glam::DVec3;

use super::Detail;
use super::bodies::{Mounting, Outline};
use super::kinematics::{BodyPoint, Pose, least_solution};
use super::members::{MemberKind, Members, bare_rows, bodies_in};
use super::shapes::{DOT, Drawing, Path, Span, SpanKind, Track, Wall, at, extent};
use super::strings::Push;
use super::surfaces::Slope;
use super::survey::Survey;
use crate::expr::{BodyId, ConstraintId, Kind, Quantity, Written};
use crate::model::{ConstraintKind, Duty, Field, Part, PartKind, System};
use crate::numeric::{Compiler, State};

/// What the file's statements say of how a point is held.
#[derive(Default)]
struct Holding {
    /// The bare rows on its body that are no member.
    rows: Vec<ConstraintId>,
    /// Whether its place is an expression, or a bare row binds it.
    is_open_to_reading: bool,
    has_contact: bool,
    roams: bool,
}

impl Holding {
    fn of(system: &System, members: &Members, pose: usize, is_nonholonomic: bool) -> Self {
        if pose >= members.bodies {
            return Self {
                is_open_to_reading: system.owner_of(&members.points[pose - members.bodies]).is_none(),
                ..Self::default()
            };
        }
        let body = BodyId::new(pose);
        let moving =
            crate::expr::Expr::nodes_of(&system.bodies[body].position).into_iter().filter_map(|own| own.as_symbol());
        let mut all: Vec<ConstraintId> = moving.flat_map(|name| system.incidence.rows_with(name)).copied().collect();
        all.sort();
        all.dedup();
        all.retain(|row| system.constraints[*row].duty == Duty::Always);
        let is_of_part = |kind: &Kind| matches!(kind.as_quantity(), Some(Quantity::Parts(_)));
        let is_bare =
            |row: &ConstraintId| !members.rows.contains(row) && !system.constraints[*row].function.contains(is_of_part);
        let rows: Vec<ConstraintId> = all.iter().copied().filter(is_bare).collect();
        let touches = |part: &Part| matches!(&part.kind, PartKind::Contact { touch, .. } if system.owner_of(&touch.of.centre) == Some(body));
        Self {
            is_open_to_reading: !rows.is_empty() || system.incidence.cartesian(body).is_none(),
            has_contact: system.parts.iter().any(touches),
            // A skate has one way to go at each instant, and yet keeps to no curve.
            roams: is_nonholonomic && all.iter().any(|row| system.constraints[*row].kind == ConstraintKind::Velocity),
            rows,
        }
    }

    fn one_sided(&self, system: &System) -> Option<ConstraintId> {
        self.rows.iter().copied().find(|row| system.constraints[*row].kind == ConstraintKind::OneSided)
    }

    /// A bead on a ring and a bob on a rod obey the same equation. The force that the file asks for tells them apart.
    /// A circle that is itself turned is a ring, unless the point is the knee of a linkage.
    fn hangs(&self, system: &System, is_turned: bool) -> bool {
        let is_asked = |function: &str| {
            let calls = |kind: &Kind| matches!(kind, Kind::Written(Written::Call(name, _)) if name.stem() == function);
            let about = system
                .questions
                .iter()
                .filter(|it| it.sense.as_ref().is_some_and(|own| self.rows.contains(&own.constraint)));
            about.into_iter().any(|question| question.written.contains(calls))
        };
        is_asked("tension") && !(is_turned && is_asked("normal"))
            || !is_turned
                && !is_asked("normal")
                && self.one_sided(system).is_none()
                && !system.parts.iter().any(|own| matches!(own.kind, PartKind::Rough(_)))
    }
}

impl Survey<'_> {
    /// The neighbours and some frames, since time may change a distance; each with its poses.
    pub(super) fn witnesses(&self) -> Vec<(&State<f64>, Vec<Pose>)> {
        let states = self.neighbours.iter().chain(self.frames.iter().step_by(self.frames.len() / 7 + 1));
        states.map(|state| (state, self.kinematics.poses(state))).collect()
    }

    pub(super) fn hold_all(
        &self,
        compiler: &mut Compiler,
        (members, outlines): (&Members, &[Outline]),
        detail: Detail,
        slopes: &mut Vec<Slope>,
        drawing: &mut Drawing,
    ) {
        let (system, witnesses) = (compiler.system, self.witnesses());
        self.add_bounds(compiler, slopes, drawing);
        let holdings: Vec<Holding> =
            (0..self.poses[0].len()).map(|pose| Holding::of(system, members, pose, self.is_nonholonomic)).collect();
        let massless = (members.bodies..holdings.len())
            .filter(|pose| drawing.dimensions > 1 || members.points[pose - members.bodies].len() > 1);
        let points = outlines.iter().filter(|_| drawing.dimensions > 1).flat_map(Outline::points);
        let points = points.chain(massless.map(|pose| BodyPoint::Fixed(pose, DVec3::ZERO)));
        let points: Vec<BodyPoint> = points.filter(|point| holdings[point.body()].is_open_to_reading).collect();
        let places = |point: &BodyPoint| {
            witnesses.iter().map(|(state, poses)| self.kinematics.position_among(*point, state, poses)).collect()
        };
        let places: Vec<Track> = points.iter().map(places).collect();
        let is_in = |place: usize, body: usize| {
            body < members.bodies && self.is_rigid[body] && self.arm_in(body, &places[place], &witnesses).is_some()
        };
        let is_pinned =
            |place: usize| self.is_negligible(extent(places[place][..self.neighbours.len()].to_vec()).length());

        let mut is_tied = vec![false; points.len()];
        for (first, second) in (0..points.len()).flat_map(|second| (0..second).rev().map(move |first| (first, second)))
        {
            let (a, b, length) = (points[first], points[second], places[first][0].distance(places[second][0]));
            let is_rigid =
                places[first].iter().zip(&places[second]).all(|(a, b)| self.is_negligible(a.distance(*b) - length));
            let are_mounted = [a, b].iter().all(|own| members.is_mounted(system, own.body()));
            if !is_rigid || are_mounted || a.body() == b.body() || is_pinned(first) && is_pinned(second) {
                continue;
            }
            (is_tied[first], is_tied[second]) = (true, true);
            let is_member =
                members.at(a.body()).any(|own| own.vertices.iter().any(|vertex| vertex.pose == Some(b.body())));
            if self.is_negligible(length) {
                drawing.joints.push(self.track(a));
            } else if !is_member && !(0..members.bodies).any(|body| is_in(first, body) && is_in(second, body)) {
                self.add_rod(
                    if is_pinned(second) { [self.track(b), self.track(a)] } else { [self.track(a), self.track(b)] },
                    drawing,
                );
            }
        }
        let is_carried = |pose: usize| {
            let on_its_own = |part: &Part| matches!(&part.kind, PartKind::Frame(own) if own.centre == members.points[pose - members.bodies] && part.field(Field::On).is_none());
            members.is_mounted(system, pose) && (pose < members.bodies || !system.parts.iter().any(on_its_own))
        };
        let ends = members
            .all
            .iter()
            .filter(|own| own.kind == MemberKind::Rod)
            .flat_map(|own| &own.vertices)
            .filter_map(|own| own.pose);
        for pose in members
            .hinges
            .iter()
            .map(|own| own.0)
            .chain(ends)
            .filter(|pose| *pose >= members.bodies && members.points[pose - members.bodies].len() > 1)
            .collect::<Vec<_>>()
        {
            drawing.joints.push(self.track(BodyPoint::Fixed(pose, DVec3::ZERO)));
        }
        for (place, &point) in points.iter().enumerate() {
            let (body, holding) = (point.body(), &holdings[point.body()]);
            let turns_with_pin = |body: usize| {
                is_in(place, body) && (0..points.len()).any(|other| is_pinned(other) && is_in(other, body))
            };
            if is_pinned(place) {
                // The ends of members have theirs, and pulleys need none.
                if body < members.bodies || members.at(body).next().is_none() {
                    self.add_support(self.track(point), drawing);
                }
                continue;
            } else if let (BodyPoint::Contact(_), 3, false) = (point, drawing.dimensions, holding.has_contact) {
                let is_level =
                    places[place].iter().all(|own| self.is_negligible((*own - places[place][0]).dot(self.up)));
                slopes.extend(is_level.then(|| Slope::under(self.track(point), vec![self.up], body)));
                continue;
            } else if holding.has_contact
                || holding.roams
                || is_carried(body)
                || (0..members.bodies).any(turns_with_pin)
            {
                continue;
            }
            let centre = matches!(point, BodyPoint::Fixed(..)).then(|| self.centre_of_path(point)).flatten();
            let is_on_member = |centre: &Track| {
                members
                    .at(body)
                    .flat_map(|own| &own.vertices)
                    .any(|own| self.is_negligible(self.vertex(own)[0].distance(centre[0])))
            };
            match centre {
                Some(centre) if is_on_member(&centre) => {}
                Some(centre)
                    if holding.hangs(
                        system,
                        self.is_driven && drawing.dimensions == 3 && !is_tied[place] && self.is_guided(point, 2),
                    ) =>
                {
                    self.add_rod([centre.clone(), self.track(point)], drawing);
                    self.add_support(centre, drawing);
                }
                centre => {
                    let radius =
                        centre.map(|own| Span { ends: [own[0], places[place][0]], kind: SpanKind::Construction });
                    drawing.spans.extend(radius);
                    if !self.lead(compiler, point, (members, holding, &places[place]), detail, slopes, drawing)
                        && !is_tied[place]
                    {
                        slopes.extend(self.faces(compiler, point, holding, outlines));
                    }
                }
            }
        }
        let from_origin = drawing
            .solids
            .iter()
            .map(|own| Span { ends: [DVec3::ZERO, own.centre[0] - own.offset], kind: SpanKind::Construction });
        drawing.spans.extend(from_origin.filter(|_| drawing.dimensions > 1).collect::<Vec<_>>());
    }

    fn add_rod(&self, ends: [Track; 2], drawing: &mut Drawing) {
        let is_same =
            |rod: &Path| ends.iter().all(|end| rod.iter().any(|own| self.is_negligible(own[0].distance(end[0]))));
        if !drawing.rods.iter().any(is_same) {
            drawing.spans.push(Span { ends: [ends[0][0], ends[1][0]], kind: SpanKind::Member });
            drawing.rods.push(ends.into());
        }
    }

    /// Draws the line, the curve or the surface that the point keeps to. False if it is free in its space.
    fn lead(
        &self,
        compiler: &mut Compiler,
        point: BodyPoint,
        (members, holding, places): (&Members, &Holding, &Track),
        detail: Detail,
        slopes: &mut Vec<Slope>,
        drawing: &mut Drawing,
    ) -> bool {
        let (system, body) = (compiler.system, point.body());
        let chord = places
            .iter()
            .map(|own| *own - places[0])
            .max_by(|a, b| a.length().total_cmp(&b.length()))
            .unwrap_or_default();
        let way = chord.try_normalize().filter(|way| {
            places.iter().all(|own| self.is_negligible((*own - places[0]).reject_from_normalized(*way).length()))
        });
        let is_upright = way.is_some_and(|way| way.dot(self.up).abs() > 1.0 - 1e-9);
        let is_particle = body < members.bodies && !self.is_rigid[body];
        if is_upright && self.has_gravity && members.at(body).any(|own| own.kind != MemberKind::Rod) {
            if is_particle && drawing.dimensions == 2 {
                drawing.solids[body].make_block(&vec![self.up], self.unit);
            }
            return true;
        }
        // The side on which the body is, or on which it is allowed, is free.
        let to_centre = Some(self.poses[0][body].centre - places[0]).filter(|own| !self.is_negligible(own.length()));
        let push = holding
            .one_sided(system)
            .and_then(|row| Push::new(compiler, &system.constraints[row].function, BodyId::new(body)));
        let free = to_centre.or(push.map(|own| own.at(&self.frames[0]))).filter(|_| drawing.dimensions == 2);
        let stands = (!is_upright && drawing.dimensions == 2 && body < members.bodies).then_some(self.up);
        if let Some((way, free)) = way.filter(|_| !self.is_driven).zip(free.or(stands)) {
            let normal = free.reject_from_normalized(way).try_normalize().unwrap_or(way.cross(DVec3::Z));
            let setback = if to_centre.is_none() && !is_particle { drawing.solids[body].reach(normal) } else { 0.0 };
            slopes.push(Slope { setback, ..Slope::under(self.track(point), vec![normal], body) });
            return true;
        }
        if matches!(detail, Detail::Outline) {
            return self.is_guided(point, drawing.dimensions);
        }
        let count = drawing.guides.len();
        let is_guided = self.guide(point, drawing);
        if let (Some(free), Some(path)) = (free, drawing.guides.get(count).filter(|path| path.len() > 2)) {
            let setback = if is_particle { DOT * self.unit } else { 0.0 };
            drawing.walls.push(wall_along(path, places[0], free, setback));
            drawing.guides.truncate(count);
        }
        is_guided
    }

    /// The point from which the point keeps its distance at each instant.
    pub(super) fn centre_of_path(&self, point: BodyPoint) -> Option<Track> {
        let centre = |states: &[State<f64>]| {
            let positions: Vec<DVec3> = states.iter().map(|state| self.kinematics.position(point, state)).collect();
            let chords = positions.iter().map(|position| *position - positions[0]);
            let bisectors: Vec<_> = chords.map(|chord| (chord, chord.length_squared() / 2.0)).collect();
            // Any four points lie on a sphere.
            least_solution(&bisectors).filter(|_| states.len() > 5).map(|radius| positions[0] + radius)
        };
        let first = centre(&self.neighbours)?;
        if !self.is_driven {
            return Some(vec![first]);
        }
        let mut states = self.neighbours.clone();
        let carried = |frame: &State<f64>| {
            self.kinematics.carry(&mut states, frame.time);
            centre(&states)
        };
        self.frames.iter().map(carried).collect()
    }

    /// For a point in the plane that rides on something which itself moves: the tangent of each row.
    fn faces(&self, compiler: &mut Compiler, point: BodyPoint, holding: &Holding, outlines: &[Outline]) -> Vec<Slope> {
        let (system, body, mut faces) = (compiler.system, point.body(), Vec::new());
        for &row in holding.rows.iter().filter(|_| system.dimension() == 2) {
            let (function, bodies) = (&system.constraints[row].function, bodies_in(system, row));
            let is_hinge =
                matches!(outlines[body].mounting, Mounting::Hinged(_)) || system.constraints[row].component.is_some();
            let (Some(push), [a, b], false) = (Push::new(compiler, function, BodyId::new(body)), &bodies[..], is_hinge)
            else {
                continue;
            };
            let carrier = a.index() + b.index() - body;
            let side = if system.constraints[row].kind == ConstraintKind::OneSided {
                1.0
            } else {
                push.at(&self.frames[0]).dot(self.up).signum()
            };
            let normal: Track = self.frames.iter().map(|frame| side * push.at(frame).normalize_or_zero()).collect();
            let (resting, base) = (self.track(point), self.track(BodyPoint::Fixed(carrier, DVec3::ZERO)));
            let foot =
                |frame: usize| base[frame] + (resting[frame] - base[frame]).project_onto_normalized(normal[frame]);
            let through = (0..self.frames.len()).map(foot).collect();
            faces.push(Slope {
                through,
                normal,
                resting: vec![(resting, Some(body))],
                carrier: Some(carrier),
                setback: 0.0,
            });
        }
        faces
    }

    /// The bound that a bare row sets to one body, where it can open or the body is on a line.
    fn add_bounds(&self, compiler: &mut Compiler, slopes: &mut Vec<Slope>, drawing: &mut Drawing) {
        let system = compiler.system;
        let bounds = bare_rows(system).filter(|(_, row)| {
            row.kind == ConstraintKind::OneSided && (row.duty != Duty::Always || system.dimension() == 1)
        });
        for (id, row) in bounds {
            let [body] = bodies_in(system, id)[..] else { continue };
            let Some(push) = Push::new(compiler, &row.function, body) else { continue };
            let (gap, first) = (compiler.tape([&row.function]), push.at(&self.frames[0]));
            let is_straight =
                self.neighbours.iter().all(|state| push.at(state).abs_diff_eq(first, 1e-7 * first.length()));
            let arm = self.hold(compiler, body.index(), &[id.index()]).unwrap_or_default();
            let resting = self.track(BodyPoint::Fixed(body.index(), arm));
            if is_straight {
                let (normal, solid) = (first.normalize_or_zero(), &drawing.solids[body.index()]);
                let setback = if arm == DVec3::ZERO { solid.reach(normal) } else { 0.0 };
                let foot = resting[0] - normal * gap.run(&self.frames[0]).get(0) / first.length();
                slopes.push(Slope {
                    through: vec![foot],
                    setback,
                    ..Slope::under(resting, vec![normal], body.index())
                });
            } else if let Some(path) = self.contour(compiler, id, body).filter(|path| path.len() > 2) {
                let nearest = path
                    .iter()
                    .map(|own| own[0])
                    .min_by(|a, b| a.distance(resting[0]).total_cmp(&b.distance(resting[0])));
                drawing.walls.push(wall_along(&path, nearest.unwrap_or_default(), first, DOT * self.unit));
            }
        }
    }
}

/// Set back from a curve, near whose point `near` the free side is along `free`.
fn wall_along(path: &Path, near: DVec3, free: DVec3, setback: f64) -> Wall {
    let is_closed = path[0] == path[path.len() - 1];
    let left = |place: usize, frame: usize| {
        let last = path.len() - 1;
        let (before, after) = if is_closed && place.is_multiple_of(last) {
            (last - 1, 1)
        } else {
            (place.saturating_sub(1), (place + 1).min(last))
        };
        DVec3::Z.cross(at(&path[after], frame) - at(&path[before], frame)).normalize_or_zero()
    };
    let nearest = (0..path.len()).min_by(|a, b| path[*a][0].distance(near).total_cmp(&path[*b][0].distance(near)));
    let side = left(nearest.unwrap_or_default(), 0).dot(free).signum();
    let back = |place: usize, by: f64| -> Track {
        path[place].iter().enumerate().map(|(frame, own)| *own - side * by * left(place, frame)).collect()
    };
    Wall {
        behind: back(0, setback + path[0][0].distance(path[1][0])),
        path: (0..path.len()).map(|place| back(place, setback)).collect(),
    }
}
