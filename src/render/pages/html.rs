//! A document in HTML with MathML. It has no script and asks nothing of the network.

use super::Labels;
use super::fitting::{Captioned, Fitted, Piece, Row};
use crate::render::layout::Node;
use crate::render::picture;
use crate::render::spelling::{MathMl, Spelling, html_text};

/// In ems, a little under the `max-width` of the style, since a browser's fonts are not known.
pub const PAGE_WIDTH: f32 = 42.0;

/// Reaches only what is inside an article of ours, so that a fragment leaves its host alone.
const STYLE: &str = "<style>
.cons math { font-family: 'Latin Modern Math', 'STIX Two Math', 'Cambria Math', math; }
.cons .display { display: grid; grid-template-columns: repeat(3, max-content); justify-content: safe center;
  align-items: baseline; row-gap: 0.6em; margin: 0.6em 0; padding: 0.3em 0; overflow: auto hidden; }
.cons .display > :nth-child(3n + 1) { justify-self: end; }
.cons .display > :nth-child(3n):not(:empty) { padding-left: 2em; }
.cons .display > :not(:nth-child(3n)) math { math-style: normal; }
.cons .continued { padding-left: 1.3em; }
.cons mtd { padding: 0.25em 0.5em; }
.cons .whole { white-space: nowrap; }
.cons .figures { display: flex; justify-content: space-evenly; align-items: baseline; gap: 1em; }
.cons .beside { display: flex; justify-content: space-between; align-items: center; gap: 1em; }
.cons figure { margin: 0.6em 0; text-align: center; }
.cons svg { max-width: 100%; height: auto; }
.cons .small { font-size: 0.9em; }
</style>
";

const PAGE_STYLE: &str = "<style>
:root { color-scheme: light dark; }
body { max-width: 46em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word;
  font: 1.1rem/1.45 'Latin Modern Roman', 'STIX Two Text', Cambria, Georgia, serif; }
h1 { font-size: 1.6em; }
h2 { font-size: 1.2em; margin: 1.4em 0 0.4em; }
</style>
";

const CHARSET: &str = "<meta charset=\"utf-8\">\n";

pub fn standalone(title: &str, bodies: &[&str]) -> String {
    let viewport = "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">";
    let head = format!("{CHARSET}{viewport}\n<title>{}</title>\n{PAGE_STYLE}{STYLE}", html_text(title));
    format!("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n{head}</head>\n<body>\n{}</body>\n</html>\n", bodies.concat())
}

/// Names its encoding, so that it also opens by itself.
pub fn fragment(bodies: &[&str]) -> String {
    format!("{CHARSET}{STYLE}{}", bodies.concat())
}

pub fn body(title: Option<&str>, page: &[Fitted], labels: &Labels) -> String {
    let all = |items: &[Vec<Piece>]| items.iter().map(|item| prose(item)).collect::<Vec<_>>();
    let small = |lines: &[Vec<Piece>]| format!("<p class=\"small\">{}</p>\n", all(lines).join("<br>\n"));
    let block = |fitted: &Fitted| match fitted {
        Fitted::Subtitle(pieces) | Fitted::Paragraph(pieces) => format!("<p>{}</p>\n", prose(pieces)),
        Fitted::Heading(heading) => format!("<h2>{}</h2>\n", html_text(heading)),
        Fitted::Subheading(heading) => format!("<h3>{heading}</h3>\n"),
        Fitted::Part(letter, pieces) => format!("<p><b>({letter})</b> {}</p>\n", prose(pieces)),
        Fitted::Checks { summary, lines, .. } => {
            format!("<p>{}</p>\n{}", prose(summary), if lines.is_empty() { String::new() } else { small(lines) })
        }
        Fitted::Illustrated(items, picture, _) => {
            let list = format!("<ul>\n<li>{}</li>\n</ul>\n", all(items).join("</li>\n<li>"));
            format!("<div class=\"beside\">\n{list}{}</div>\n", picture::svg(picture))
        }
        Fitted::Figures(row) => {
            format!("<div class=\"figures\">\n{}</div>\n", row.iter().map(figure).collect::<String>())
        }
        Fitted::SmallPrint(lines) => small(lines),
        Fitted::List { is_numbered, items } => {
            let tag = if *is_numbered { "ol" } else { "ul" };
            format!("<{tag}>\n<li>{}</li>\n</{tag}>\n", all(items).join("</li>\n<li>"))
        }
        Fitted::Display(rows) => {
            format!("<div class=\"display\">\n{}</div>\n", rows.iter().map(|row| line(row, labels)).collect::<String>())
        }
    };
    let title = title.map(|title| format!("<h1>{}</h1>\n", html_text(title))).unwrap_or_default();
    format!("<article class=\"cons\">\n{title}{}</article>\n", page.iter().map(block).collect::<String>())
}

fn figure(Captioned { picture, caption, .. }: &Captioned) -> String {
    format!(
        "<figure>\n{}<figcaption class=\"small\">{}</figcaption>\n</figure>\n",
        picture::svg(picture),
        prose(caption)
    )
}

fn line(row: &Row, labels: &Labels) -> String {
    let left = row.left.as_ref().map(mathml).unwrap_or_default();
    let id = row.label.as_ref().map(|name| format!(" id=\"{}\"", labels.of(name))).unwrap_or_default();
    let class = if row.continues { " class=\"continued\"" } else { "" };
    let right = mathml(&row.right);
    format!("<span>{left}</span><span{id}{class}>{right}</span><span>{}</span>\n", prose(&row.remark))
}

fn prose(pieces: &[Piece]) -> String {
    let mut out = String::new();
    let mut taken = 0;
    for (place, piece) in pieces.iter().enumerate() {
        out += &match (piece, pieces.get(place + 1)) {
            (Piece::Text(text), _) => html_text(&text[std::mem::take(&mut taken)..]),
            (Piece::Emphasis(text), _) => format!("<i>{}</i>", html_text(text)),
            // A browser would break the line between a formula and its punctuation.
            (Piece::Maths(node), Some(Piece::Text(next))) if next.starts_with(['.', ',', ';', ':', ')']) => {
                taken = 1;
                format!("<span class=\"whole\">{}{}</span>", mathml(node), &next[..taken])
            }
            (Piece::Maths(node), _) => mathml(node),
        };
    }
    out
}

pub fn mathml(node: &Node) -> String {
    format!("<math>{}</math>", MathMl.spell(node))
}
