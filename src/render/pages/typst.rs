//! A document for Typst.

use super::Labels;
use super::fitting::{Captioned, Fitted, Piece, Row, without_heading_of_checks};
use crate::render::picture;
use crate::render::spelling::{Spelling, Typst, typst_string, typst_text};

/// In ems: the line of Typst's own A4 page.
pub const PAGE_WIDTH: f32 = 40.0;

const PREAMBLE: &str = r#"#set page(paper: "a4", margin: 2.5cm, numbering: "1")
#set text(font: "New Computer Modern", size: 11pt)
#set par(justify: true)
#show heading: set block(above: 1.5em, below: 1em)
#show math.equation.where(block: true): set block(breakable: true)
#show math.equation.where(block: true): set par(leading: 0.9em)
"#;

pub fn standalone(bodies: &[&str], is_continuous: bool) -> String {
    format!("{PREAMBLE}\n{}", bodies.join(if is_continuous { "\n" } else { "\n#pagebreak()\n\n" }))
}

pub fn body(title: Option<&str>, page: &[Fitted], labels: &Labels) -> String {
    let lines = |items: &[Vec<Piece>], marker: &str| {
        items.iter().map(|item| format!("{marker}{}", prose(item))).collect::<Vec<_>>()
    };
    let block = |fitted: &Fitted| match fitted {
        Fitted::Subtitle(pieces) | Fitted::Paragraph(pieces) => prose(pieces),
        Fitted::Heading(heading) => format!("== {}", typst_text(heading)),
        Fitted::Subheading(heading) => format!("=== {heading}"),
        Fitted::Part(letter, pieces) => format!("#strong[({letter})] {}", prose(pieces)),
        Fitted::SmallPrint(items) => format!("#text(size: 0.9em)[\n{}\n]", lines(items, "").join(" \\\n")),
        Fitted::Checks { summary, lines: items, is_kept } => {
            let all = [vec![prose(summary)], lines(items, "")].concat().join(" \\\n");
            format!("#block(breakable: {}, text(size: 0.9em)[\n{all}\n])", !is_kept)
        }
        Fitted::List { is_numbered, items } => lines(items, if *is_numbered { "+ " } else { "- " }).join("\n"),
        Fitted::Display(rows) => display(rows, labels),
        Fitted::Figures(row) => figures(row),
        Fitted::Illustrated(items, picture, share) => {
            let cells = format!("[\n{}\n], [{}]", lines(items, "- ").join("\n"), picture::typst(picture));
            format!("#grid(columns: (1fr, {:.1}%), align: (horizon, center + horizon), {cells})", 100.0 * share)
        }
    };
    let page = without_heading_of_checks(page);
    // Keeps the words that lead to a display on its page, and the last result on that of the checks.
    let kept = |(place, fitted): (usize, &&Fitted)| match (fitted, page.get(place + 1)) {
        (Fitted::Paragraph(_) | Fitted::Part(..), Some(Fitted::Display(_) | Fitted::Illustrated(..)))
        | (Fitted::Part(..), Some(Fitted::Paragraph(_)))
        | (_, Some(Fitted::Checks { .. })) => {
            format!("#block(sticky: true, width: 100%)[{}]", block(fitted))
        }
        _ => block(fitted),
    };
    let blocks =
        title.map(|title| format!("= {}", typst_text(title))).into_iter().chain(page.iter().enumerate().map(kept));
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn figures(row: &[Captioned]) -> String {
    let columns: String = row.iter().map(|own| format!("{:.3}fr, ", own.share)).collect();
    let pictures =
        row.iter().map(|own| format!("grid.cell(align: center + bottom)[{}],\n", picture::typst(&own.picture)));
    let captions = row.iter().map(|own| format!("par(justify: false, text(size: 0.9em)[{}]),\n", prose(&own.caption)));
    let cells: String = pictures.chain(captions).collect();
    format!("#block(breakable: false, grid(columns: ({columns}), gutter: 0.7em, align: center,\n{cells}))")
}

fn prose(pieces: &[Piece]) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => typst_text(text),
        Piece::Emphasis(text) => format!("#emph[{}];", typst_text(text)),
        Piece::Maths(node) => format!("${}$", Typst.spell(node)),
    };
    pieces.iter().map(piece).collect::<String>().trim().to_owned()
}

/// Typst numbers a display as a whole, so it takes the first label among its rows.
fn display(rows: &[Row], labels: &Labels) -> String {
    let lines: Vec<_> = rows.iter().map(line).collect();
    let display = format!("$\n{}\n$", lines.join(" \\\n"));
    match rows.iter().find_map(|row| row.label.as_ref()) {
        Some(name) => format!("#[#set math.equation(numbering: \"(1)\")\n{display} <{}>]", labels.of(name)),
        None => display,
    }
}

fn line(row: &Row) -> String {
    let left = row.left.as_ref().map(|left| Typst.spell(left) + " ").unwrap_or_default();
    let indent = if row.continues { "quad class(\"normal\", \"\") " } else { "" };
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) | Piece::Emphasis(text) => typst_string(text),
        Piece::Maths(node) => format!("class(\"normal\", {})", Typst.spell(node)),
    };
    let remark: String = row.remark.iter().map(piece).collect();
    let remark = if remark.is_empty() { remark } else { format!(" && wide {remark}") };
    format!("  {left}& {indent}{}{remark}", Typst.spell(&row.right))
}
