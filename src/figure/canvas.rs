//! The signs that figures are drawn with: arrows, hatching, coils and pivots. Lengths are in points.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::document::Maths;
use crate::document::picture::{Colour, Label, Pen, Picture, Stroke, Trace, clipped};

const HATCH_SPACING: f64 = 4.5;
const HATCH_DEPTH: f64 = 4.0;
const COIL_RADIUS: f64 = 4.0;

#[derive(Default)]
pub struct Canvas {
    pub picture: Picture,
}

/// The runs of a line that lie within a box.
pub fn within(line: &[DVec2], window: [DVec2; 2]) -> Vec<Vec<DVec2>> {
    let mut runs: Vec<Vec<DVec2>> = Vec::new();
    for [from, to] in line.windows(2).filter_map(|pair| clipped([pair[0], pair[1]], window)) {
        match runs.last_mut().filter(|run| run.last() == Some(&from)) {
            Some(run) => run.push(to),
            None => runs.push(vec![from, to]),
        }
    }
    runs
}

/// Without the points that lie on the way between others, by Douglas and Peucker's method.
fn thinned(line: &[DVec2]) -> Vec<DVec2> {
    let [first, inner @ .., last] = line else { return line.to_vec() };
    let chord = *last - *first;
    let off = |point: &DVec2| {
        let share = ((*point - *first).dot(chord) / chord.length_squared().max(1e-12)).clamp(0.0, 1.0);
        point.distance(*first + share * chord)
    };
    match inner.iter().map(off).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|own| own.1 > 0.04) {
        Some((place, _)) => [&thinned(&line[..place + 2])[..], &thinned(&line[place + 1..])[1..]].concat(),
        None => vec![*first, *last],
    }
}

impl Canvas {
    fn add(&mut self, trace: Trace, pen: Pen, fill: Option<Colour>) {
        if trace.lines().iter().flatten().all(|point| point.abs().max_element() < 5000.0) {
            self.picture.strokes.push(Stroke { trace, pen, fill });
        }
    }

    pub fn lines(&mut self, lines: Vec<Vec<DVec2>>, pen: Pen) {
        let lines: Vec<_> = lines.iter().filter(|line| line.len() > 1).map(|line| thinned(line)).collect();
        if !lines.is_empty() {
            self.add(Trace::Lines(lines), pen, None);
        }
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = DVec2>, pen: Pen) {
        self.lines(vec![points.into_iter().collect()], pen);
    }

    pub fn polygon(&mut self, corners: Vec<DVec2>, pen: Pen, fill: Option<Colour>) {
        self.add(Trace::Polygon(corners), pen, fill);
    }

    pub fn circle(&mut self, centre: DVec2, radius: f64, pen: Pen, fill: Option<Colour>) {
        self.add(Trace::Circle(centre, radius), pen, fill);
    }

    pub fn label(&mut self, text: impl Into<Maths>, anchors: Vec<(DVec2, DVec2)>, colour: Colour) {
        if anchors.iter().all(|own| own.0.abs().max_element() < 5000.0) {
            self.picture.labels.push(Label { text: text.into(), anchors, is_fixed: false, colour });
        }
    }

    pub fn fixed_label(&mut self, text: impl Into<Maths>, at: DVec2, side: DVec2) {
        self.picture.labels.push(Label {
            text: text.into(),
            anchors: vec![(at, side)],
            is_fixed: true,
            colour: Colour::INK,
        });
    }

    /// Beside a line, near its middle, and by choice on this side.
    pub fn label_along(&mut self, text: impl Into<Maths>, [from, to]: [DVec2; 2], clearance: f64, side: DVec2) {
        let across = (to - from).perp().normalize_or(DVec2::Y);
        let across = across * across.dot(side).signum();
        let both = |share: f64| [across, -across].map(|way| (from.lerp(to, share) + clearance * way, way));
        self.label(text, [0.5, 0.62, 0.38, 0.75].into_iter().flat_map(both).collect(), Colour::INK);
    }

    pub fn head(&mut self, tip: DVec2, way: DVec2, pen: Pen) {
        let length = 3.4 + 2.4 * pen.width;
        let (back, side) = (tip - length * way, 0.32 * length * way.perp());
        self.polygon(vec![tip, back + side, back - side], Pen::solid(0.3, pen.colour), Some(pen.colour));
    }

    pub fn arrow(&mut self, from: DVec2, tip: DVec2, pen: Pen) {
        let Some(way) = (tip - from).try_normalize() else { return };
        self.line([from, tip - (2.0 + 2.0 * pen.width).min(tip.distance(from)) * way], pen);
        self.head(tip, way, pen);
    }

    /// Along these points, to the last of them.
    pub fn curved_arrow(&mut self, points: Vec<DVec2>, pen: Pen) {
        let Some(&tip) = points.last() else { return };
        let shaft: Vec<DVec2> = points.iter().copied().filter(|own| own.distance(tip) > 2.0 * pen.width).collect();
        let back = points.iter().rfind(|own| own.distance(tip) > 4.0).copied();
        self.line(shaft, pen);
        back.into_iter().for_each(|back| self.head(tip, (tip - back).normalize(), pen));
    }

    /// A line with strokes on its left, or with `side` negative on its right.
    pub fn wall(&mut self, line: Vec<DVec2>, side: f64) {
        let (mut strokes, mut due) = (Vec::new(), HATCH_SPACING / 2.0);
        for pair in line.windows(2) {
            let (way, length) = (pair[1] - pair[0]).normalize_and_length();
            while due < length && length < 5000.0 {
                let (foot, back) = (pair[0] + due * way, side * way.perp());
                strokes.push(vec![foot, foot + HATCH_DEPTH * (back + 0.8 * back.perp())]);
                due += HATCH_SPACING;
            }
            due -= length;
        }
        self.lines(strokes, Pen::HATCH);
        self.line(line, Pen::PLAIN);
    }

    /// A bracket from a pin to a hatched base, which lies this far along `away`.
    pub fn bracket(&mut self, pin: DVec2, away: DVec2, depth: f64) {
        let (base, side) = (pin + depth * away, away.perp());
        self.polygon(vec![pin, base + 4.5 * side, base - 4.5 * side], Pen::THIN, Some(Colour::WHITE));
        self.wall(vec![base + 13.0 * side, base - 13.0 * side], 1.0);
    }

    pub fn pin(&mut self, at: DVec2) {
        self.circle(at, 1.7, Pen::THIN, Some(Colour::WHITE));
    }

    /// A helix seen from a little aside, between two straight ends.
    pub fn coil(&mut self, [from, to]: [DVec2; 2]) {
        let (way, length) = (to - from).normalize_and_length();
        let (lead, turns) = ((0.16 * length).min(12.0), (length / 8.0).clamp(4.0, 9.0).round() + 0.5);
        let (steps, pitch) = (turns as usize * 16 + 8, (length - 2.0 * lead) / turns);
        let loop_size = (0.38 * pitch).min(2.6);
        let point = |step: usize| {
            let (share, angle) = (step as f64 / steps as f64, TAU * step as f64 / 16.0);
            let along = lead + share * (length - 2.0 * (lead + loop_size)) + loop_size * (1.0 - angle.cos());
            from + along * way + COIL_RADIUS * angle.sin() * way.perp()
        };
        self.line([from].into_iter().chain((0..=steps).map(point)).chain([to]), Pen::PLAIN);
    }

    /// A piston in its cylinder.
    pub fn dashpot(&mut self, [from, to]: [DVec2; 2]) {
        let (middle, way) = (from.midpoint(to), (to - from).normalize_or_zero());
        let at = |along: f64, across: f64| middle + along * way + across * way.perp();
        let cylinder = vec![at(5.0, 3.2), at(-5.0, 3.2), at(-5.0, -3.2), at(5.0, -3.2)];
        self.lines(
            vec![vec![from, at(-5.0, 0.0)], cylinder, vec![at(0.0, 2.2), at(0.0, -2.2)], vec![middle, to]],
            Pen::PLAIN,
        );
    }

    pub fn spiral(&mut self, centre: DVec2) {
        let point = |step: i32| centre + (2.0 + f64::from(step) / 7.0) * DVec2::from_angle(PI * f64::from(step) / 12.0);
        self.line((0..=66).map(point), Pen::THIN);
    }
}
