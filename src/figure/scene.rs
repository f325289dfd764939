//! One frame of a drawing, as it is seen on the page.

use glam::{DMat3, DVec2, DVec3};

use super::canvas::{Canvas, within};
use crate::document::picture::{Colour, Pen, bounds};
use crate::drawing::{Coil, DOT, Drawing, Path, Solid, Track, at};

/// How a drawing in space is turned towards the reader, as the animation turns it.
const YAW: f64 = -0.5;
const PITCH: f64 = 0.42;
/// Its radius, in points.
const LARGEST_WHEEL: f64 = 34.0;

/// Turns a drawing in space by quarters about the vertical, so that its members are least foreshortened.
pub fn turn_to_reader(drawing: &mut Drawing) {
    let (view, mut best) = (drawing.view, (f64::MIN, drawing.view));
    for quarter in (0..4).filter(|_| !drawing.is_flat).collect::<Vec<u8>>() {
        drawing.view = DMat3::from_rotation_y(f64::from(quarter) * std::f64::consts::FRAC_PI_2) * view;
        let scene = Scene { drawing, frame: 0, scale: 1.0 };
        let ways = drawing.spans.iter().map(|own| own.ends[1] - own.ends[0]);
        let (seen, whole) =
            ways.fold((0.0, 0.0), |(seen, whole), own| (seen + scene.seen(own).length(), whole + own.length()));
        let score = seen / whole + if quarter == 0 { 0.05 } else { 0.0 };
        best = if score > best.0 + 1e-9 { (score, drawing.view) } else { best };
    }
    drawing.view = best.1;
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub drawing: &'a Drawing,
    pub frame: usize,
    /// Points for each unit of length.
    pub scale: f64,
}

impl<'a> Scene<'a> {
    /// As large as lets all its frames fit this room.
    pub fn fitted(drawing: &'a Drawing, frames: usize, room: DVec2) -> Self {
        let [low, high] = bounds((0..frames).flat_map(|frame| Self { drawing, frame, scale: 1.0 }.window()));
        let radii = drawing.solids.iter().filter(|own| own.is_rigid && own.is_round()).map(Solid::radius);
        let scale =
            (room / (high - low)).min_element().min(15.0 / drawing.unit).min(LARGEST_WHEEL / radii.fold(0.0, f64::max));
        Self { drawing, frame: 0, scale }
    }

    /// Right, up and towards the reader.
    pub fn turned(self, point: DVec3) -> DVec3 {
        let camera = DMat3::from_rotation_x(PITCH) * DMat3::from_rotation_y(YAW);
        if self.drawing.is_flat { self.drawing.view * point } else { camera * self.drawing.view * point }
    }

    pub fn seen(self, point: DVec3) -> DVec2 {
        self.scale * self.turned(point).truncate()
    }

    pub fn point(self, track: &Track) -> DVec2 {
        self.seen(at(track, self.frame))
    }

    fn line(self, path: &Path) -> Vec<DVec2> {
        path.iter().map(|track| self.point(track)).collect()
    }

    pub fn unit(self) -> f64 {
        self.scale * self.drawing.unit
    }

    fn of_solid(self, solid: &Solid, points: &[DVec3]) -> Vec<DVec2> {
        points.iter().map(|point| self.seen(solid.placed_in(self.frame, *point))).collect()
    }

    /// Points on its edge.
    pub fn outline(self, solid: &Solid) -> Vec<DVec2> {
        match solid.wedge {
            Some(wedge) => self.line(&self.drawing.wedges[wedge]),
            None if solid.axes.is_empty() => {
                let (centre, radius) = (self.point(&solid.centre), DOT * self.unit());
                (0..8).map(|step| centre + radius * DVec2::from_angle(f64::from(step * 45).to_radians())).collect()
            }
            None => solid.faces.iter().chain(&solid.lines).flat_map(|own| self.of_solid(solid, own)).collect(),
        }
    }

    /// The box that holds the mechanism. A curve that leads far away is cut at it.
    pub fn window(self) -> [DVec2; 2] {
        let Drawing { solids, rods, strings, springs, supports, guides, walls, nets, .. } = self.drawing;
        let ends = springs.iter().flat_map(|own| &own.ends).chain(supports).chain(rods.iter().chain(strings).flatten());
        let outlines = solids.iter().flat_map(|solid| self.outline(solid));
        let near: Vec<DVec2> = outlines.chain(ends.map(|own| self.point(own))).collect();
        let ([low, high], unit) = (bounds(near.clone()), self.unit());
        let curves = guides.iter().chain(nets).chain(walls.iter().map(|wall| &wall.path)).map(|path| self.line(path));
        let from_origin = if guides.is_empty() { 0.0 } else { low.midpoint(high).length() };
        let reach = (high - low).length().max(12.0 * unit).max(1.4 * from_origin.min(30.0 * unit));
        let beyond = if guides.is_empty() { 0.9 } else { 1.7 } * reach;
        let cut = |line: Vec<DVec2>| {
            let [from, to] = bounds(line.clone());
            let is_whole = line.len() == 2 || (to - from).length() < 3.6 * reach;
            if is_whole { line } else { within(&line, [low - beyond, high + beyond]).concat() }
        };
        bounds(near.into_iter().chain(curves.flat_map(cut)))
    }

    pub fn paint(self, canvas: &mut Canvas) {
        let (drawing, [low, high]) = (self.drawing, self.window());
        let cut = |path: &Path| within(&self.line(path), [low - 0.01, high + 0.01]);
        canvas.lines(drawing.nets.iter().flat_map(cut).collect(), Pen::FAINT);
        for wall in drawing.walls.iter().filter(|wall| wall.path.len() > 1) {
            let line = self.line(&wall.path);
            let side = (line[1] - line[0]).perp_dot(self.point(&wall.behind) - line[0]).signum();
            cut(&wall.path).into_iter().for_each(|run| canvas.wall(run, side));
        }
        canvas.lines(drawing.guides.iter().flat_map(cut).collect(), Pen::solid(0.9, Colour::GREY));
        drawing.solids.iter().filter(|own| own.wedge.is_some()).for_each(|solid| self.paint_solid(solid, canvas));
        for pulley in &drawing.pulleys {
            canvas.circle(self.point(&pulley.centre), self.scale * pulley.radius, Pen::THIN, Some(Colour([240; 3])));
        }
        let (axles, others): (Vec<DVec2>, Vec<DVec2>) =
            drawing.supports.iter().map(|own| self.point(own)).partition(|pin| self.wheel_at(*pin).is_some());
        others.into_iter().for_each(|pin| self.paint_support(pin, canvas));
        let mut solids: Vec<&Solid> = drawing.solids.iter().filter(|own| own.wedge.is_none()).collect();
        solids.sort_by(|a, b| self.depth(a).total_cmp(&self.depth(b)));
        // Members end on the faces of rigid bodies, and behind particles.
        let (rigid, particles): (Vec<&Solid>, Vec<&Solid>) = solids.into_iter().partition(|own| own.is_rigid);
        rigid.iter().for_each(|solid| self.paint_solid(solid, canvas));
        axles.into_iter().for_each(|pin| self.paint_support(pin, canvas));
        canvas.lines(drawing.strings.iter().map(|path| self.line(path)).collect(), Pen::PLAIN);
        canvas.lines(drawing.rods.iter().map(|path| self.line(path)).collect(), Pen::ROD);
        drawing.springs.iter().for_each(|spring| self.paint_spring(spring, canvas));
        particles.iter().for_each(|solid| self.paint_solid(solid, canvas));
        let pins = drawing.supports.iter().chain(&drawing.joints).chain(drawing.pulleys.iter().map(|own| &own.centre));
        pins.for_each(|pin| canvas.pin(self.point(pin)));
    }

    /// The members and the bodies alone, in dashes.
    pub fn paint_faintly(self, canvas: &mut Canvas) {
        let members = self.drawing.rods.iter().chain(&self.drawing.strings).map(|path| self.line(path));
        canvas.lines(members.collect(), Pen::DASHED);
        for solid in &self.drawing.solids {
            match solid.faces.first() {
                Some(face) => canvas.polygon(self.of_solid(solid, face), Pen::DASHED, None),
                None => canvas.circle(self.point(&solid.centre), DOT * self.unit(), Pen::HATCH, Some(Colour::WHITE)),
            }
        }
    }

    fn depth(self, solid: &Solid) -> f64 {
        self.turned(at(&solid.centre, self.frame)).z
    }

    pub fn paint_solid(self, solid: &Solid, canvas: &mut Canvas) {
        let (centre, fill) = (self.point(&solid.centre), Some(Colour::BODY));
        if solid.wedge.is_some() {
            return canvas.polygon(self.outline(solid), Pen::PLAIN, Some(Colour([235; 3])));
        } else if solid.axes.is_empty() {
            return canvas.circle(centre, DOT * self.unit(), Pen::PLAIN, fill);
        }
        solid.ball.into_iter().for_each(|radius| canvas.circle(centre, self.scale * radius, Pen::PLAIN, fill));
        let depth =
            |face: &&Vec<DVec3>| face.iter().map(|own| self.turned(solid.placed_in(self.frame, *own)).z).sum::<f64>();
        let mut faces: Vec<&Vec<DVec3>> = solid.faces.iter().collect();
        faces.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        for face in faces {
            let (pen, fill) = if solid.is_hollow { (Pen::solid(1.8, Colour::INK), None) } else { (Pen::PLAIN, fill) };
            canvas.polygon(self.of_solid(solid, face), pen, fill);
        }
        let lines = solid.lines.iter().map(|line| self.of_solid(solid, line)).collect();
        canvas.lines(lines, if solid.ball.is_some() { Pen::HATCH } else { Pen::THIN });
        if solid.is_rigid {
            canvas.circle(centre, 1.0, Pen::THIN, Some(Colour::INK));
        }
    }

    /// The radius of a round body that turns about this point.
    fn wheel_at(self, pin: DVec2) -> Option<f64> {
        let mut wheels =
            self.drawing.solids.iter().filter(|own| self.drawing.is_flat && own.is_rigid && own.is_round());
        wheels.find(|own| self.point(&own.centre).distance(pin) < 0.1).map(Solid::radius)
    }

    /// On the ceiling if what it holds is below it, and else on the floor.
    fn paint_support(self, pin: DVec2, canvas: &mut Canvas) {
        let Drawing { rods, strings, springs, solids, pulleys, .. } = self.drawing;
        let pulley = pulleys
            .iter()
            .find(|own| self.point(&own.centre).distance(pin) < 0.1)
            .map(|own| own.radius)
            .or(self.wheel_at(pin));
        let members = rods.iter().chain(strings).map(|path| self.line(path));
        let members = members.chain(springs.iter().map(|own| own.ends.iter().map(|end| self.point(end)).collect()));
        let next = |line: Vec<DVec2>| {
            let last = line.len() - 1;
            [(0, 1), (last, last - 1)]
                .into_iter()
                .find(|(end, _)| line[*end].distance(pin) < 0.1)
                .map(|own| line[own.1])
        };
        let mut held: Vec<DVec2> = members.filter_map(next).filter(|own| own.distance(pin) > 0.1).collect();
        if held.is_empty() {
            held.extend(
                solids
                    .iter()
                    .map(|own| self.point(&own.centre))
                    .min_by(|a, b| a.distance(pin).total_cmp(&b.distance(pin))),
            );
        }
        let pull: DVec2 = held.iter().map(|own| (*own - pin).normalize_or_zero()).sum();
        let away = match pull.normalize_or_zero() {
            way if way.x.abs() > 0.97 && pulley.is_none() => DVec2::new(-way.x.signum(), 0.0),
            way if way.y < 0.0 || pulley.is_some() => DVec2::Y,
            _ => -DVec2::Y,
        };
        canvas.bracket(pin, away, 8.0 + pulley.map_or(0.0, |own| self.scale * own));
    }

    /// From face to face of any blocks at its ends.
    pub fn ends_of(self, spring: &Coil) -> [DVec2; 2] {
        let ends = spring.ends.each_ref().map(|end| self.point(end));
        let way = (ends[1] - ends[0]).normalize_or_zero();
        let inset = |end: DVec2| {
            let own =
                self.drawing.solids.iter().find(|own| !own.is_rigid && self.point(&own.centre).distance(end) < 0.1);
            own.map_or(0.0, |own| if own.axes.is_empty() { DOT } else { 1.0 } * self.unit())
        };
        [ends[0] + inset(ends[0]) * way, ends[1] - inset(ends[1]) * way]
    }

    fn paint_spring(self, spring: &Coil, canvas: &mut Canvas) {
        let ends = self.ends_of(spring);
        match (&spring.damping, &spring.stiffness) {
            _ if spring.is_torsion => canvas.spiral(ends[0]),
            (None, _) => canvas.coil(ends),
            (Some(_), None) => canvas.dashpot(ends),
            (Some(_), Some(_)) => {
                let [a, b] = [0.1, 0.9].map(|share| ends[0].lerp(ends[1], share));
                let side = 5.5 * (b - a).normalize_or_zero().perp();
                let forks = [vec![ends[0], a], vec![a - side, a + side], vec![b - side, b + side], vec![b, ends[1]]];
                canvas.lines(forks.into(), Pen::PLAIN);
                canvas.coil([a + side, b + side]);
                canvas.dashpot([a - side, b - side]);
            }
        }
    }
}
