//! A document for Typst.

use super::label;
use super::setting::{Row, Run, Set};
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

pub fn standalone(bodies: &[&str]) -> String {
    format!("{PREAMBLE}\n{}", bodies.join("\n#pagebreak()\n\n"))
}

pub fn body(title: Option<&str>, page: &[Set], file: &str) -> String {
    let lines = |items: &[Vec<Run>], marker: &str| {
        items.iter().map(|item| format!("{marker}{}", prose(item))).collect::<Vec<_>>()
    };
    let block = |(place, set): (usize, &Set)| match set {
        // Keeps the words that lead to a display on its page.
        Set::Paragraph(runs) if matches!(page.get(place + 1), Some(Set::Display(_))) => {
            format!("#block(sticky: true, width: 100%)[{}]", prose(runs))
        }
        Set::Subtitle(runs) | Set::Paragraph(runs) => prose(runs),
        Set::Heading(heading) => format!("== {heading}"),
        Set::SmallPrint(items) => format!("#text(size: 0.9em)[\n{}\n]", lines(items, "").join(" \\\n")),
        Set::List { is_numbered, items } => lines(items, if *is_numbered { "+ " } else { "- " }).join("\n"),
        Set::Display(rows) => display(rows, file),
    };
    let blocks =
        title.map(|title| format!("= {}", typst_text(title))).into_iter().chain(page.iter().enumerate().map(block));
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn prose(runs: &[Run]) -> String {
    let run = |run: &Run| match run {
        Run::Text(text) => typst_text(text),
        Run::Emphasis(text) => format!("#emph[{}];", typst_text(text)),
        Run::Maths(node) => format!("${}$", Typst.spell(node)),
    };
    runs.iter().map(run).collect::<String>().trim().to_owned()
}

/// Typst numbers a display as a whole, so it takes the first label among its rows.
fn display(rows: &[Row], file: &str) -> String {
    let lines: Vec<_> = rows.iter().map(line).collect();
    let display = format!("$\n{}\n$", lines.join(" \\\n"));
    match rows.iter().find_map(|row| row.label.as_ref()) {
        Some(name) => format!("#[#set math.equation(numbering: \"(1)\")\n{display} <{}>]", label(file, name)),
        None => display,
    }
}

fn line(row: &Row) -> String {
    let left = row.left.as_ref().map(|left| Typst.spell(left) + " ").unwrap_or_default();
    let indent = if row.continues { "quad class(\"normal\", \"\") " } else { "" };
    let run = |run: &Run| match run {
        Run::Text(text) | Run::Emphasis(text) => typst_string(text),
        Run::Maths(node) => format!("class(\"normal\", {})", Typst.spell(node)),
    };
    let remark: String = row.remark.iter().map(run).collect();
    let remark = if remark.is_empty() { remark } else { format!(" && wide {remark}") };
    format!("  {left}& {indent}{}{remark}", Typst.spell(&row.right))
}
