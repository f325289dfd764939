//! A picture in Typst's own curves, with no package.

use glam::DVec2;

use super::{FONT_SIZE, Set, hexadecimal, number};
use crate::document::picture::{Stroke, Trace};
use crate::render::spelling::{Spelling, Typst};

/// Takes lines that are arrays of x and y in turn.
const TRACE: &str =
    "  let trace(colour, width, dash: none, fill: none, closed: false, ..lines) = place(top + left, curve(
    stroke: (paint: rgb(colour), thickness: width, dash: dash, cap: \"round\", join: \"round\"), fill: fill,
    ..lines.pos().map(line => line.map(value => value * 1pt).chunks(2).enumerate()
      .map(((index, point)) => if index == 0 { curve.move(point) } else { curve.line(point) })).flatten(),
    ..if closed { (curve.close(mode: \"straight\"),) } else { () },
  ))
";
/// In points. A label's box is this much wider than it, so that it is never broken.
const SLACK: f64 = 40.0;

pub fn typst(set: &Set) -> String {
    let [width, height] = set.size.to_array().map(number);
    let mut out = format!("#box(width: {width}pt, height: {height}pt, {{\n{TRACE}");
    out.extend(set.strokes.iter().map(|own| stroke(own, set.size.y)));
    for label in &set.labels {
        let (size, maths) = (label.size + DVec2::new(SLACK, 0.0), Typst.spell(&label.node));
        let [dx, dy, width, height] =
            [label.centre.x - size.x / 2.0, set.size.y - label.centre.y - size.y / 2.0, size.x, size.y].map(number);
        let text = format!("text(size: {FONT_SIZE}pt, fill: rgb(\"{}\"), ${maths}$)", hexadecimal(label.colour));
        out += &format!(
            "  place(top + left, dx: {dx}pt, dy: {dy}pt, box(width: {width}pt, height: {height}pt, align(center + horizon, {text})))\n"
        );
    }
    out + "})"
}

fn stroke(Stroke { trace, pen, fill }: &Stroke, height: f64) -> String {
    let fill = fill.map(|own| format!(", fill: rgb(\"{}\")", hexadecimal(own))).unwrap_or_default();
    let (colour, width) = (hexadecimal(pen.colour), pen.width);
    let line = |points: &Vec<DVec2>| {
        let points: Vec<String> =
            points.iter().map(|own| format!("{}, {}", number(own.x), number(height - own.y))).collect();
        format!(", ({})", points.join(", "))
    };
    let dash = if pen.is_dashed { ", dash: (2.5pt, 2.5pt)" } else { "" };
    match trace {
        Trace::Lines(lines) => {
            format!("  trace(\"{colour}\", {width}pt{dash}{})\n", lines.iter().map(line).collect::<String>())
        }
        Trace::Polygon(corners) => {
            format!("  trace(\"{colour}\", {width}pt{dash}{fill}, closed: true{})\n", line(corners))
        }
        Trace::Circle(centre, radius) => {
            let [dx, dy, radius] = [centre.x - radius, height - centre.y - radius, *radius].map(number);
            format!(
                "  place(top + left, dx: {dx}pt, dy: {dy}pt, circle(radius: {radius}pt, stroke: rgb(\"{colour}\") + {width}pt{fill}))\n"
            )
        }
    }
}
