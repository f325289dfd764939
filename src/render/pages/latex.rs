//! A document for pdfLaTeX or LuaLaTeX. It needs `amsmath` alone, and `tikz` if it has a figure.

use super::Labels;
use super::fitting::{Captioned, Fitted, MOST_KEPT_LINES, Piece, Row, without_heading_of_checks};
use crate::render::picture;
use crate::render::spelling::{Latex, Spelling, latex_text};

/// In ems: the line of our own page, and the shortest line of the standard classes.
pub const PAGE_WIDTH: f32 = 41.0;
pub const FRAGMENT_WIDTH: f32 = 32.5;

/// The text is 16 cm wide, and fits both A4 and letter paper.
const CLASS: &str = "\\documentclass[11pt,a4paper]{article}\n\\usepackage{amsmath}\n";
const PREAMBLE: &str = r"\setlength{\textwidth}{16cm}
\setlength{\oddsidemargin}{0cm}
\setlength{\topmargin}{-1.4cm}
\setlength{\textheight}{23.5cm}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\emergencystretch}{10em}
\tolerance=2000
\relpenalty=5000
\binoppenalty=9000
\ifdefined\pdfpagewidth \pdfpagewidth=\paperwidth \pdfpageheight=\paperheight
\else \pagewidth=\paperwidth \pageheight=\paperheight \fi
\renewcommand{\labelitemi}{$\bullet$}
\allowdisplaybreaks
\begin{document}
\setlength{\abovedisplayskip}{6pt plus 2pt}
\setlength{\belowdisplayskip}{6pt plus 2pt}
";

pub const NEEDS_TIKZ: &str = "% This needs \\usepackage{tikz}.\n";

fn has_picture(body: &str) -> bool {
    body.contains("\\begin{tikzpicture}")
}

pub fn standalone(bodies: &[&str], is_continuous: bool) -> String {
    let body = bodies.join(if is_continuous { "\n" } else { "\n\\clearpage\n\n" });
    let tikz = if has_picture(&body) { "\\usepackage{tikz}\n" } else { "" };
    format!("{CLASS}{tikz}{PREAMBLE}\n{body}\n\\end{{document}}\n")
}

/// Lets lines with formulas stretch and displays cross pages, whatever the host allows, and leaves the host as it was.
pub fn within_host(body: &str) -> String {
    let needs = if has_picture(body) { NEEDS_TIKZ } else { "" };
    format!(
        "{needs}\\begingroup\\sloppy\\setlength{{\\emergencystretch}}{{10em}}\\allowdisplaybreaks\n{body}\\par\\endgroup\n"
    )
}

pub fn body(title: Option<&str>, page: &[Fitted], labels: &Labels, is_slide: bool) -> String {
    let heading = |command: &str, text: &str| match is_slide {
        true => format!("\\medskip\\textbf{{{}}}\\par\\nopagebreak", latex_text(text)),
        false => format!("\\{command}*{{{}}}", latex_text(text)),
    };
    let mut out = title.map(|title| heading("section", title) + "\n").unwrap_or_default();
    let (page, mut previous) = (without_heading_of_checks(page), None);
    for (place, fitted) in page.iter().enumerate() {
        // A blank line beside a display would start a paragraph, with its space and indent.
        let continues = matches!(fitted, Fitted::Display(_))
            || matches!((previous, fitted), (Some(&&Fitted::Display(_)), Fitted::Paragraph(_)));
        if !out.is_empty() && !continues {
            out.push('\n');
        }
        let next = page.get(place + 1);
        out += &match fitted {
            Fitted::Subtitle(pieces) | Fitted::Paragraph(pieces) => prose(pieces),
            Fitted::Heading(text) => heading("subsection", text),
            Fitted::Subheading(text) => heading("subsubsection", text),
            Fitted::Part(letter, pieces) => {
                let keep = if matches!(next, Some(Fitted::Paragraph(_))) { "\\par\\nopagebreak" } else { "" };
                format!("\\smallskip\\noindent\\textbf{{({letter})}} {}{keep}", prose(pieces))
            }
            Fitted::SmallPrint(lines) => small_print(lines),
            // A slide has no room to keep the checks with a result.
            Fitted::Checks { summary, lines, .. } if is_slide => small_print([summary].into_iter().chain(lines)),
            Fitted::Checks { summary, lines, is_kept } => {
                let keep = if *is_kept { "\\interlinepenalty=10000 " } else { "" };
                let lines: Vec<_> = [summary].into_iter().chain(lines).map(|line| prose(line)).collect();
                let between = if keep.is_empty() { "\\par\n" } else { "\\par\\nopagebreak\n" };
                format!(
                    "\\nopagebreak{{\\small\\raggedright\\setlength{{\\parskip}}{{0pt}}{keep}\\medskip\n{}\\par}}",
                    lines.join(between)
                )
            }
            Fitted::List { is_numbered, items } => list(if *is_numbered { "enumerate" } else { "itemize" }, items),
            Fitted::Illustrated(items, picture, share) => {
                let (list, picture, rest) = (list("itemize", items), picture::tikz(picture), 0.995 - share);
                let list = format!("\\parbox{{{rest:.3}\\linewidth}}{{{list}}}");
                format!(
                    "\\nopagebreak\\noindent{list}%\n\\parbox{{{share:.3}\\linewidth}}{{\\centering\n{picture}\\par}}\\par"
                )
            }
            Fitted::Display(rows) if !is_slide && matches!(next, Some(Fitted::Checks { .. })) => {
                // amsmath allows a break after the last row as after any other.
                let keep = if rows.len() <= MOST_KEPT_LINES / 2 { "\\interdisplaylinepenalty=10000" } else { "" };
                format!("\\begingroup\\postdisplaypenalty=10000{keep}\n{}\n\\endgroup", display(rows, labels))
            }
            Fitted::Display(rows) => display(rows, labels),
            Fitted::Figures(row) => {
                let cells: String = row.iter().map(figure).collect();
                // The kern turns the depth of the captions into height, which is all that beamer counts.
                format!("\\medskip\\noindent\\vbox{{\\hbox to\\linewidth{{\\hfil%\n{cells}}}\\kern0pt}}\\par")
            }
        };
        out.push('\n');
        previous = Some(fitted);
    }
    out
}

fn list(kind: &str, items: &[Vec<Piece>]) -> String {
    let items: String = items.iter().map(|item| format!("\\item {}\n", prose(item))).collect();
    format!("\\begin{{{kind}}}\\raggedright\\setlength{{\\itemsep}}{{0pt}}\n{items}\\end{{{kind}}}")
}

fn small_print<'a>(lines: impl IntoIterator<Item = &'a Vec<Piece>>) -> String {
    let lines: Vec<_> = lines.into_iter().map(|line| prose(line)).collect();
    format!("{{\\small\\raggedright\\setlength{{\\parskip}}{{0pt}}\\medskip\n{}\\par}}", lines.join("\\par\n"))
}

fn figure(Captioned { picture, caption, share }: &Captioned) -> String {
    let (picture, caption) = (picture::tikz(picture), prose(caption));
    format!(
        "\\parbox[t]{{{share:.3}\\linewidth}}{{\\centering\n{picture}\\par\\smallskip\\small {caption}\\par}}\\hfil%\n"
    )
}

fn prose(pieces: &[Piece]) -> String {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => latex_text(text),
        Piece::Emphasis(text) => format!("\\emph{{{}}}", latex_text(text)),
        Piece::Maths(node) => format!("\\({}\\)", Latex::Print.spell(node).trim_start()),
    };
    pieces.iter().map(piece).collect()
}

fn display(rows: &[Row], labels: &Labels) -> String {
    let is_numbered = rows.iter().any(|row| row.label.is_some());
    let line = |row: &Row| {
        let tag = match &row.label {
            Some(name) => format!(" \\label{{{}}}", labels.of(name)),
            None if is_numbered => " \\notag".to_owned(),
            None => String::new(),
        };
        format!("  {}{tag}", aligned(row, Latex::Print))
    };
    let environment = if is_numbered { "alignat" } else { "alignat*" };
    let lines: Vec<_> = rows.iter().map(line).collect();
    format!("\\begin{{{environment}}}{{2}}\n{}\n\\end{{{environment}}}", lines.join(" \\\\\n"))
}

/// A row of an alignment: the left side, the right side and the remark.
pub fn aligned(row: &Row, latex: Latex) -> String {
    let left = row.left.as_ref().map(|left| latex.spell(left) + " ").unwrap_or_default();
    let indent = if row.continues { "\\quad {}" } else { "" };
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) | Piece::Emphasis(text) => format!("\\text{{{text}}}"),
        Piece::Maths(node) => latex.spell(node),
    };
    let remark: Vec<_> = row.remark.iter().map(piece).collect();
    let remark = if remark.is_empty() { String::new() } else { format!(" &&\\qquad {}", remark.join(" ")) };
    format!("{left}&{indent}{}{remark}", latex.spell(&row.right).trim_start())
}
