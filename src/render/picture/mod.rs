//! A picture with its labels placed, and that in SVG, TikZ and Typst.

mod placing;
mod svg;
mod tikz;
mod typst;

use glam::DVec2;
pub use placing::set;
pub use svg::svg;
pub use tikz::tikz;
pub use typst::typst;

use super::layout::Node;
use crate::document::picture::{Colour, Stroke};

/// Of labels, in points.
const FONT_SIZE: f64 = 10.0;

/// A picture that is ready to be written out. Its lower left corner is the origin.
pub struct Set {
    pub size: DVec2,
    strokes: Vec<Stroke>,
    labels: Vec<Placed>,
}

impl Set {
    pub fn ems(&self) -> f32 {
        (self.size.x / FONT_SIZE) as f32
    }
}

struct Placed {
    node: Node,
    centre: DVec2,
    size: DVec2,
    colour: Colour,
}

/// To a hundredth of a point, without idle zeros.
fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

fn hexadecimal(Colour([red, green, blue]): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
