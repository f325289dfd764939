//! A picture in TikZ. It needs none of its libraries.

use glam::DVec2;

use super::{FONT_SIZE, Set, number};
use crate::document::picture::{Colour, Stroke, Trace};
use crate::render::spelling::{Latex, Spelling};

/// TeX reads a line into a buffer of limited size.
const POINTS_PER_LINE: usize = 6;

pub fn tikz(set: &Set) -> String {
    let mut out = format!(
        "\\begin{{tikzpicture}}[x=1pt, y=1pt, line cap=round, line join=round, inner sep=0pt]\n\
         \\useasboundingbox (0,0) rectangle {};\n",
        point(&set.size)
    );
    out.extend(set.strokes.iter().map(stroke));
    for label in &set.labels {
        let (font, maths) = (format!("\\fontsize{{{FONT_SIZE}}}{{12}}\\selectfont"), Latex::Print.spell(&label.node));
        let colour =
            if label.colour == Colour::INK { String::new() } else { format!("[text={}]", colour(label.colour)) };
        out += &format!("\\node{colour} at {} {{{font}\\({maths}\\)}};\n", point(&label.centre));
    }
    // In French and some other languages, babel makes the semicolon a command.
    format!("\\begingroup\\catcode59=12 \\catcode58=12\n{out}\\end{{tikzpicture}}%\n\\endgroup")
}

fn point(at: &DVec2) -> String {
    format!("({},{})", number(at.x), number(at.y))
}

fn colour(Colour([red, green, blue]): Colour) -> String {
    format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
}

fn stroke(Stroke { trace, pen, fill }: &Stroke) -> String {
    let line = |points: &Vec<DVec2>| {
        let rows = points.chunks(POINTS_PER_LINE).map(|row| row.iter().map(point).collect::<Vec<_>>().join("--"));
        rows.collect::<Vec<_>>().join("\n  --")
    };
    let path = match trace {
        Trace::Lines(lines) => lines.iter().map(line).collect::<Vec<_>>().join("\n  "),
        Trace::Polygon(corners) => line(corners) + "--cycle",
        Trace::Circle(centre, radius) => format!("{} circle ({})", point(centre), number(*radius)),
    };
    let mut options = vec![format!("line width={}pt", pen.width)];
    options.extend((pen.colour != Colour::INK).then(|| format!("draw={}", colour(pen.colour))));
    options.extend(fill.map(|fill| format!("fill={}", colour(fill))));
    options.extend(pen.is_dashed.then(|| "dash pattern=on 2.5pt off 2.5pt".to_owned()));
    format!("\\draw[{}] {path};\n", options.join(", "))
}
