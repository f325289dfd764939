//! A picture in SVG. Its labels are text, so that any viewer shows them.

use glam::DVec2;

use super::{FONT_SIZE, Placed, Set, hexadecimal, number};
use crate::document::picture::{Stroke, Trace};
use crate::render::layout::{Joint, Node};
use crate::render::spelling::{Spelling, Typed, html_text, is_word};

/// Each has Greek in italics.
const FONT: &str = "'STIX Two Text', 'Times New Roman', 'Liberation Serif', serif";
/// A screen is read from further off than a page.
const PIXELS_PER_POINT: f64 = 1.7;

/// Text in one style.
struct Run {
    text: String,
    attribute: &'static str,
    /// How many scripts deep it is, and how far above the line, in ems.
    depth: i32,
    rise: f64,
}

pub fn svg(set: &Set) -> String {
    let [width, height] = set.size.to_array().map(number);
    let [wide, high] = (set.size * PIXELS_PER_POINT).to_array().map(number);
    let strokes: String = set.strokes.iter().map(|own| stroke(own, set.size.y)).collect();
    let labels: String = set.labels.iter().map(|own| label(own, set.size.y)).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{wide}\" height=\"{high}\" viewBox=\"0 0 {width} {height}\" \
         role=\"img\" font-family=\"{FONT}\" font-size=\"{FONT_SIZE}\" text-anchor=\"middle\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n{strokes}{labels}</svg>\n"
    )
}

fn stroke(Stroke { trace, pen, fill }: &Stroke, height: f64) -> String {
    let line = |points: &Vec<DVec2>| {
        let points: Vec<String> =
            points.iter().map(|own| format!("{} {}", number(own.x), number(height - own.y))).collect();
        format!("M{}", points.join("L"))
    };
    let element = match trace {
        Trace::Lines(lines) => format!("path d=\"{}\"", lines.iter().map(line).collect::<String>()),
        Trace::Polygon(corners) => format!("path d=\"{}Z\"", line(corners)),
        Trace::Circle(centre, radius) => {
            format!("circle cx=\"{}\" cy=\"{}\" r=\"{}\"", number(centre.x), number(height - centre.y), number(*radius))
        }
    };
    let (fill, dashes) =
        (fill.map_or("none".to_owned(), hexadecimal), if pen.is_dashed { " stroke-dasharray=\"2.5 2.5\"" } else { "" });
    format!(
        "<{element} fill=\"{fill}\" stroke=\"{}\" stroke-width=\"{}\"{dashes}/>\n",
        hexadecimal(pen.colour),
        pen.width
    )
}

fn label(Placed { node, centre, colour, .. }: &Placed, height: f64) -> String {
    let (mut runs, mut rise, mut text) = (Vec::new(), 0.0, String::new());
    gather(node, 0, 0.0, &mut runs);
    for run in runs {
        // Not every browser has `baseline-shift`.
        let shift =
            if run.rise == rise { String::new() } else { format!(" dy=\"{}\"", number(FONT_SIZE * (rise - run.rise))) };
        let size = if run.depth == 0 {
            String::new()
        } else {
            format!(" font-size=\"{}\"", number(FONT_SIZE * 0.72f64.powi(run.depth)))
        };
        text +=
            &format!("<tspan{}{shift}{size}>{}</tspan>", run.attribute, html_text(&run.text.replace(' ', "\u{a0}")));
        rise = run.rise;
    }
    let (x, y) = (number(centre.x), number(height - centre.y + 0.28 * FONT_SIZE));
    format!("<text x=\"{x}\" y=\"{y}\" fill=\"{}\">{text}</text>\n", hexadecimal(*colour))
}

fn gather(node: &Node, depth: i32, rise: f64, runs: &mut Vec<Run>) {
    let mut put = |text: &str, attribute| runs.push(Run { text: text.to_owned(), attribute, depth, rise });
    match node {
        Node::Letters(letters) if !is_word(letters) => put(letters, " font-style=\"italic\""),
        Node::Italic(word) => put(word, " font-style=\"italic\""),
        Node::Bold(letters) => put(letters, " font-weight=\"bold\""),
        Node::Joint(Joint::Beside) => put("\u{200a}", ""),
        Node::Joint(Joint::Argument | Joint::Thin) => put("\u{2009}", ""),
        Node::Joint(Joint::Slash) => put("/", ""),
        Node::Row(row) => row.iter().for_each(|own| gather(own, depth, rise, runs)),
        Node::Fenced(fence, inner) => {
            let half = |opens| Node::Half(crate::render::layout::Half { fence: *fence, opens, tall: false });
            [&half(true), &**inner, &half(false)].into_iter().for_each(|own| gather(own, depth, rise, runs));
        }
        Node::Root(radicand) => {
            put("√", "");
            let is_bare = !matches!(**radicand, Node::Row(_));
            gather(&if is_bare { (**radicand).clone() } else { radicand.clone().bracketed() }, depth, rise, runs);
        }
        Node::Fraction(..) | Node::Coefficient(..) | Node::Matrix(_) => gather(&node.flattened(), depth, rise, runs),
        Node::Scripted(own) => {
            gather(&own.base, depth, rise, runs);
            if let Some(last) = runs.last_mut() {
                last.text += ["", "\u{307}", "\u{308}"][own.dots];
            }
            own.subscript.iter().for_each(|script| gather(script, depth + 1, rise - 0.22, runs));
            runs.extend((own.primes > 0).then(|| Run { text: "′".repeat(own.primes), attribute: "", depth, rise }));
            own.exponent.iter().for_each(|script| gather(script, depth + 1, rise + 0.38, runs));
        }
        _ => {
            let mut text = String::new();
            Typed::Unicode.write(node, &mut text);
            put(&text, "");
        }
    }
}
