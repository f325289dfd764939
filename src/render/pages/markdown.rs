//! A document in Markdown, with the mathematics that both GitHub and Jupyter render.

use super::fitting::{Captioned, Fitted, Piece};
use super::latex::aligned;
use crate::render::picture::{self, Set};
use crate::render::spelling::{Latex, Spelling};

/// In ems: about the column of a page on GitHub.
pub const PAGE_WIDTH: f32 = 44.0;

pub fn body(title: Option<&str>, page: &[Fitted]) -> String {
    let block = |fitted: &Fitted| match fitted {
        Fitted::Subtitle(pieces) | Fitted::Paragraph(pieces) => prose(pieces),
        Fitted::Heading(heading) => format!("## {}", text(heading)),
        Fitted::Subheading(heading) => format!("### {heading}"),
        Fitted::Part(letter, pieces) => format!("**({letter})** {}", prose(pieces)),
        Fitted::Checks { summary, lines, .. } if lines.is_empty() => prose(summary),
        Fitted::Checks { summary, lines, .. } => format!("{}\n\n{}", prose(summary), list(lines, |_| "-".to_owned())),
        Fitted::Illustrated(items, picture, _) => format!("{}\n\n{}", list(items, |_| "-".to_owned()), image(picture)),
        Fitted::Figures(row) => row.iter().map(figure).collect::<Vec<_>>().join("\n\n"),
        Fitted::SmallPrint(items) | Fitted::List { is_numbered: false, items } => list(items, |_| "-".to_owned()),
        Fitted::List { is_numbered: true, items } => list(items, |place| format!("{}.", place + 1)),
        Fitted::Display(rows) => {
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

fn figure(Captioned { picture, caption, .. }: &Captioned) -> String {
    format!("{}\n\n{}", image(picture), prose(caption)).trim_end().to_owned()
}

/// It is within the file, where Jupyter and VS Code show it.
fn image(picture: &Set) -> String {
    let byte = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b".-/".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let address: String = picture::svg(picture).bytes().map(byte).collect();
    format!("<img alt=\"A figure\" src=\"data:image/svg+xml,{address}\">")
}

fn list(items: &[Vec<Piece>], marker: impl Fn(usize) -> String) -> String {
    let item = |(place, item): (usize, &Vec<Piece>)| format!("{} {}", marker(place), prose(item));
    items.iter().enumerate().map(item).collect::<Vec<_>>().join("\n")
}

fn prose(pieces: &[Piece]) -> String {
    // A dollar that touches a letter or a digit is not taken for the edge of a formula.
    let edge = |letter: Option<char>| if letter.is_some_and(char::is_alphanumeric) { "<span></span>" } else { "" };
    let mut line = String::new();
    for (place, piece) in pieces.iter().enumerate() {
        line += &match (piece, pieces.get(place + 1)) {
            (Piece::Text(plain), _) => text(plain),
            (Piece::Emphasis(name), _) => format!("*{}*", text(name)),
            (Piece::Maths(node), next) => {
                let after = match next {
                    Some(Piece::Text(next)) => edge(next.chars().next()),
                    Some(Piece::Maths(_)) => edge(Some('x')),
                    _ => "",
                };
                format!("{}${}${after}", edge(line.chars().next_back()), Latex::Markdown.spell(node).trim_start())
            }
        };
    }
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
        // MathJax reads the page after Markdown has, and looks for delimiters within one element.
        '$' => "<span>\\$</span>".to_owned(),
        '\\' => "<span>&#92;</span>".to_owned(),
        '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' => format!("\\{letter}"),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    plain.chars().map(letter).collect()
}
