//! Gives each label the place, near one of its anchors, where it covers least.

use glam::DVec2;

use super::{FONT_SIZE, Placed, Set};
use crate::document::picture::{Colour, Label, Picture, bounds, clipped};
use crate::render::layout::{Layout, Node};
use crate::render::spelling::{Latex, Spelling};

/// In points: between a label and its anchor, and around the picture.
const GAP: f64 = 1.8;
const MARGIN: f64 = 2.0;

/// What is in the way of labels.
struct Obstacles {
    /// Each with how much it matters.
    segments: Vec<([DVec2; 2], f64)>,
    /// The outlines of what is filled.
    areas: Vec<Vec<DVec2>>,
    labels: Vec<[DVec2; 2]>,
}

/// No wider than this many ems, if shrinking its strokes can bring that about.
pub fn set(picture: &Picture, layout: Layout, ems: f32) -> Set {
    let (mut scale, width) = (1.0, f64::from(ems) * FONT_SIZE);
    loop {
        let set = placed(picture.clone().transformed(scale, DVec2::ZERO), layout);
        if set.size.x <= width || scale < 0.3 {
            return set;
        }
        scale *= 0.97 * width / set.size.x;
    }
}

fn size_of(node: &Node) -> DVec2 {
    let is_tall =
        node.holds(&|own| matches!(own, Node::Scripted(_) | Node::Fenced(..) | Node::Root(_) | Node::Joint(_)));
    FONT_SIZE * DVec2::new(f64::from(Latex::Print.width(node)), if is_tall { 1.05 } else { 0.85 })
}

fn placed(picture: Picture, layout: Layout) -> Set {
    let mut obstacles = Obstacles { segments: Vec::new(), areas: Vec::new(), labels: Vec::new() };
    for stroke in &picture.strokes {
        let (lines, weight) = (stroke.trace.lines(), if stroke.pen.colour == Colour::PALE { 0.15 } else { 1.0 });
        if stroke.fill.is_some() && stroke.fill != Some(stroke.pen.colour) {
            obstacles.cover(&lines[0]);
        }
        obstacles
            .segments
            .extend(lines.iter().flat_map(|line| line.windows(2)).map(|pair| ([pair[0], pair[1]], weight)));
        obstacles.areas.extend(lines.into_iter().filter(|_| stroke.fill.is_some()));
    }
    let mut order: Vec<&Label> = picture.labels.iter().collect();
    order.sort_by_key(|label| (!label.is_fixed, label.colour == Colour::INK));
    let mut labels = Vec::new();
    for label in order {
        let node = layout.inline().maths(&label.text);
        let size = size_of(&node);
        let centre = obstacles.best_place(label, size);
        let own = [centre - size / 2.0, centre + size / 2.0];
        // In a crowd a symbol of a sketch is left out, and the name of a force never is.
        if label.colour == Colour::INK
            && obstacles.labels.iter().any(|other| own[0].cmplt(other[1]).all() && other[0].cmplt(own[1]).all())
        {
            continue;
        }
        obstacles.labels.push(own);
        labels.push(Placed { node, centre, size, colour: label.colour });
    }
    let [low, high] = bounds(picture.bounds().into_iter().chain(obstacles.labels.into_iter().flatten()));
    labels.iter_mut().for_each(|label| label.centre += MARGIN - low);
    Set { size: high - low + 2.0 * MARGIN, strokes: picture.transformed(1.0, MARGIN - low).strokes, labels }
}

/// The centre of a box of this size that stands this far from a point, on one side of it.
fn beside(point: DVec2, side: DVec2, size: DVec2, gap: f64) -> DVec2 {
    point + side * (gap + (side.abs() * size / 2.0).element_sum())
}

fn encloses(outline: &[DVec2], point: DVec2) -> bool {
    let crosses = |pair: &&[DVec2]| {
        let (a, b) = (pair[0] - point, pair[1] - point);
        (a.y > 0.0) != (b.y > 0.0) && a.x - a.y * (b.x - a.x) / (b.y - a.y) > 0.0
    };
    outline.windows(2).filter(crosses).count() % 2 == 1
}

impl Obstacles {
    /// Forgets what lies under a filled outline.
    fn cover(&mut self, outline: &[DVec2]) {
        let window = bounds(outline.iter().copied());
        let (near, far): (Vec<_>, Vec<_>) = self.segments.iter().partition(|own| clipped(own.0, window).is_some());
        let pieces = |([from, to], weight): ([DVec2; 2], f64)| {
            let count = (from.distance(to) / 3.0).ceil().max(1.0);
            (0..count as usize).map(move |step| ([step, step + 1].map(|own| from.lerp(to, own as f64 / count)), weight))
        };
        let seen = near.into_iter().flat_map(pieces).filter(|own| !encloses(outline, own.0[0].midpoint(own.0[1])));
        self.segments = far.into_iter().chain(seen).collect();
    }

    fn best_place(&self, label: &Label, size: DVec2) -> DVec2 {
        let mut places = Vec::new();
        for (rank, (point, side)) in label.anchors.iter().enumerate() {
            if label.is_fixed || *side == DVec2::ZERO {
                places.push((beside(*point, *side, size, GAP), 0.25 * rank as f64, true));
                continue;
            }
            for (turn, further) in [0.0, 0.45, -0.45, 0.95, -0.95]
                .into_iter()
                .flat_map(|turn: f64| [0.0, 3.5, 8.0, 15.0, 26.0].map(|own| (turn, own)))
            {
                let centre = beside(*point, DVec2::from_angle(turn).rotate(*side), size, GAP + further);
                places.push((centre, 0.25 * rank as f64 + 2.0 * turn.abs() + 0.45 * further, false));
            }
        }
        let [low, high] = bounds(places.iter().map(|own| own.0));
        let near: Vec<_> =
            self.segments.iter().filter(|own| clipped(own.0, [low - size, high + size]).is_some()).collect();
        let cost = |(centre, distance, is_within): &(DVec2, f64, bool)| {
            let own = [*centre - size / 2.0 - 0.5, *centre + size / 2.0 + 0.5];
            let crossed = near
                .iter()
                .filter_map(|(ends, weight)| clipped(*ends, own).map(|[a, b]| weight * (2.0 + a.distance(b))));
            let shared = |other: &[DVec2; 2]| {
                (own[1].min(other[1] + 1.0) - own[0].max(other[0] - 1.0)).max(DVec2::ZERO).element_product()
            };
            let covered = self.labels.iter().map(shared).filter(|own| *own > 0.0).map(|own| 100.0 + own);
            let is_on_other = !is_within && self.areas.iter().any(|outline| encloses(outline, *centre));
            distance + 1.5 * crossed.sum::<f64>() + covered.sum::<f64>() + if is_on_other { 2.5 } else { 0.0 }
        };
        places.iter().map(|own| (cost(own), own.0)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(DVec2::ZERO, |own| own.1)
    }
}

#[cfg(test)]
impl Set {
    /// Whether any two labels overlap.
    pub fn has_collision(&self) -> bool {
        let overlap = |a: &Placed, b: &Placed| (a.centre - b.centre).abs().cmplt((a.size + b.size) / 2.0).all();
        self.labels.iter().enumerate().any(|(place, own)| self.labels[..place].iter().any(|other| overlap(own, other)))
    }
}

#[test]
fn labels_with_one_anchor_keep_off_each_other_and_off_a_line() {
    use crate::document::picture::{Pen, Stroke, Trace};
    let label = |word| Label {
        text: crate::document::Maths::word(word),
        anchors: vec![(DVec2::ZERO, DVec2::X)],
        is_fixed: false,
        colour: Colour::INK,
    };
    let line = Stroke { trace: Trace::Lines(vec![vec![DVec2::ZERO, 60.0 * DVec2::X]]), pen: Pen::THIN, fill: None };
    let picture = Picture { strokes: vec![line], labels: ["a", "b", "c"].map(label).into() };
    let system = crate::model::System::default();
    let layout = Layout {
        system: &system,
        notation: crate::render::Notation::Prime,
        math_style: crate::render::layout::MathStyle::Display,
    };
    let set = set(&picture, layout, 200.0);
    let height = set.strokes[0].trace.lines()[0][0].y;
    assert!(!set.has_collision() && set.labels.iter().all(|own| (own.centre.y - height).abs() > own.size.y / 2.0));
}
