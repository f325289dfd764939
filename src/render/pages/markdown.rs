//! A document in Markdown, with the mathematics that both GitHub and Jupyter render.

use super::latex::aligned;
use super::setting::{Run, Set};
use crate::render::spelling::{Latex, Spelling};

/// In ems: about the column of a page on GitHub.
pub const PAGE_WIDTH: f32 = 44.0;

pub fn body(title: Option<&str>, page: &[Set]) -> String {
    let block = |set: &Set| match set {
        Set::Subtitle(runs) | Set::Paragraph(runs) => prose(runs),
        Set::Heading(heading) => format!("## {heading}"),
        Set::SmallPrint(items) | Set::List { is_numbered: false, items } => list(items, |_| "-".to_owned()),
        Set::List { is_numbered: true, items } => list(items, |place| format!("{}.", place + 1)),
        Set::Display(rows) => {
            // A line that began with a minus sign would start a list.
            let lines: Vec<_> = rows.iter().map(|row| aligned(row, Latex::Markdown)).collect();
            let lines: Vec<_> = lines
                .into_iter()
                .map(|line| if line.starts_with('-') { format!("{{}}{line}") } else { line })
                .collect();
            format!("$$\n\\begin{{aligned}}\n{}\n\\end{{aligned}}\n$$", lines.join(" \\cr\n"))
        }
    };
    let blocks = title.map(|title| format!("# {}", text(title))).into_iter().chain(page.iter().map(block));
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn list(items: &[Vec<Run>], marker: impl Fn(usize) -> String) -> String {
    let item = |(place, item): (usize, &Vec<Run>)| format!("{} {}", marker(place), prose(item));
    items.iter().enumerate().map(item).collect::<Vec<_>>().join("\n")
}

fn prose(runs: &[Run]) -> String {
    let run = |run: &Run| match run {
        Run::Text(plain) => text(plain),
        Run::Emphasis(name) => format!("*{}*", text(name)),
        Run::Maths(node) => format!("${}$", Latex::Markdown.spell(node).trim_start()),
    };
    let line = runs.iter().map(run).collect::<String>();
    let line = line.trim();
    // What would start a list or a rule.
    match line.find(|letter: char| !letter.is_ascii_digit()) {
        Some(at) if line[at..].starts_with(if at == 0 { ['-', '+', '='] } else { ['.', ')', ')'] }) => {
            format!("{}\\{}", &line[..at], &line[at..])
        }
        _ => line.to_owned(),
    }
}

fn text(plain: &str) -> String {
    let letter = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '$' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    plain.chars().map(letter).collect()
}
