//! A figure as strokes and labels, in points with y upwards. Each format sets the same ones.

use glam::DVec2;

use super::{Maths, Prose};
use crate::expr::BodyId;

/// The figures of one report.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    /// One for each `figure` statement, in order; `None` where the report leaves it out.
    pub stated: Vec<Option<Illustration>>,
    /// Those that are added to the file's own.
    pub sketch: Option<Illustration>,
    pub diagrams: Vec<(BodyId, Illustration)>,
}

#[derive(Clone, Debug)]
pub struct Illustration {
    pub picture: Picture,
    pub caption: Prose,
}

#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// Later ones cover earlier ones.
    pub strokes: Vec<Stroke>,
    /// Earlier ones get the better places.
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug)]
pub struct Stroke {
    pub trace: Trace,
    pub pen: Pen,
    pub fill: Option<Colour>,
}

#[derive(Clone, Debug)]
pub enum Trace {
    Lines(Vec<Vec<DVec2>>),
    Polygon(Vec<DVec2>),
    Circle(DVec2, f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub width: f64,
    pub colour: Colour,
    pub is_dashed: bool,
}

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [u8; 3]);

#[derive(Clone, Debug)]
pub struct Label {
    pub text: Maths,
    /// Points that it may stand beside, the best first, each with the side to prefer. With no side, it stands on the point.
    pub anchors: Vec<(DVec2, DVec2)>,
    /// Whether it keeps to its first anchor whatever is there, as the numbers on an axis do.
    pub is_fixed: bool,
    pub colour: Colour,
}

impl Colour {
    pub const INK: Self = Self([0, 0, 0]);
    pub const GREY: Self = Self([110, 110, 110]);
    pub const PALE: Self = Self([185, 185, 185]);
    pub const WHITE: Self = Self([255, 255, 255]);
    pub const BODY: Self = Self([214, 228, 240]);
    pub const FORCE: Self = Self([178, 34, 34]);
    /// Okabe and Ito's, which stay apart under the usual kinds of colour blindness.
    pub const CURVES: [Self; 4] = [Self([0, 114, 178]), Self([213, 94, 0]), Self([0, 158, 115]), Self([204, 121, 167])];
}

impl Pen {
    pub const THIN: Self = Self::solid(0.45, Colour::INK);
    pub const PLAIN: Self = Self::solid(0.75, Colour::INK);
    pub const ROD: Self = Self::solid(1.5, Colour::INK);
    pub const HATCH: Self = Self::solid(0.4, Colour::GREY);
    pub const FAINT: Self = Self::solid(0.4, Colour::PALE);
    pub const DASHED: Self = Self { is_dashed: true, ..Self::solid(0.45, Colour::GREY) };
    pub const FORCE: Self = Self::solid(1.2, Colour::FORCE);

    pub const fn solid(width: f64, colour: Colour) -> Self {
        Self { width, colour, is_dashed: false }
    }
}

impl Trace {
    /// As open lines; a circle as a polygon.
    pub fn lines(&self) -> Vec<Vec<DVec2>> {
        match self {
            Self::Lines(lines) => lines.clone(),
            Self::Polygon(corners) => vec![corners.iter().chain(corners.first()).copied().collect()],
            Self::Circle(centre, radius) => {
                let point = |step: i32| *centre + *radius * DVec2::from_angle(f64::from(step * 15).to_radians());
                vec![(0..=24).map(point).collect()]
            }
        }
    }
}

impl Picture {
    /// Scaled about the origin, and then moved.
    pub fn transformed(mut self, scale: f64, shift: DVec2) -> Self {
        let moved = |point: &mut DVec2| *point = *point * scale + shift;
        for stroke in &mut self.strokes {
            match &mut stroke.trace {
                Trace::Lines(lines) => lines.iter_mut().flatten().for_each(moved),
                Trace::Polygon(corners) => corners.iter_mut().for_each(moved),
                Trace::Circle(centre, radius) => (*centre, *radius) = (*centre * scale + shift, *radius * scale),
            }
        }
        self.labels.iter_mut().flat_map(|label| &mut label.anchors).for_each(|anchor| moved(&mut anchor.0));
        self
    }

    /// The lower left and upper right corners of its strokes.
    pub fn bounds(&self) -> [DVec2; 2] {
        bounds(self.strokes.iter().flat_map(|stroke| stroke.trace.lines()).flatten())
    }
}

/// The lower left and upper right corners of these points; the origin if there is none.
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    let boxes = points.into_iter().filter(|point| point.is_finite()).map(|point| [point; 2]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// The part of a segment that lies within a box, by Liang and Barsky's method.
pub fn clipped([from, to]: [DVec2; 2], [low, high]: [DVec2; 2]) -> Option<[DVec2; 2]> {
    let (step, mut enters, mut leaves) = (to - from, 0.0_f64, 1.0_f64);
    for axis in 0..2 {
        if step[axis] != 0.0 {
            let [a, b] = [low, high].map(|side| (side[axis] - from[axis]) / step[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        } else if from[axis] < low[axis] || from[axis] > high[axis] {
            return None;
        }
    }
    (step.is_finite() && enters <= leaves)
        .then(|| [from + enters * step, if leaves < 1.0 { from + leaves * step } else { to }])
}
