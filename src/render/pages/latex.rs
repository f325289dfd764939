//! A document for pdfLaTeX. It needs `amsmath` alone.

use super::label;
use super::setting::{Row, Run, Set};
use crate::render::spelling::{Latex, Spelling, latex_text};

/// In ems: the line of our own page, and the shortest line of the standard classes.
pub const PAGE_WIDTH: f32 = 41.0;
pub const FRAGMENT_WIDTH: f32 = 32.5;

/// The text is 16 cm wide, and fits both A4 and letter paper.
const PREAMBLE: &str = r"\documentclass[11pt,a4paper]{article}
\usepackage{amsmath}
\setlength{\textwidth}{16cm}
\setlength{\oddsidemargin}{0cm}
\setlength{\topmargin}{-1.4cm}
\setlength{\textheight}{23.5cm}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5\baselineskip}
\setlength{\emergencystretch}{10em}
\tolerance=2000
\relpenalty=5000
\binoppenalty=9000
\pdfpagewidth=\paperwidth
\pdfpageheight=\paperheight
\renewcommand{\labelitemi}{$\bullet$}
\allowdisplaybreaks
\begin{document}
\setlength{\abovedisplayskip}{6pt plus 2pt}
\setlength{\belowdisplayskip}{6pt plus 2pt}
";

pub fn standalone(bodies: &[&str]) -> String {
    format!("{PREAMBLE}\n{}\n\\end{{document}}\n", bodies.join("\n\\clearpage\n\n"))
}

/// Lets lines with formulas stretch and displays cross pages, whatever the host allows, and leaves the host as it was.
pub fn within_host(body: &str) -> String {
    format!(
        "\\begingroup\\sloppy\\setlength{{\\emergencystretch}}{{10em}}\\allowdisplaybreaks\n{body}\\par\\endgroup\n"
    )
}

pub fn body(title: Option<&str>, page: &[Set], file: &str) -> String {
    let mut out = title.map(|title| format!("\\section*{{{}}}\n", latex_text(title))).unwrap_or_default();
    let mut previous = None;
    for set in page {
        // A blank line beside a display would start a paragraph, with its space and indent.
        let continues =
            matches!(set, Set::Display(_)) || matches!((previous, set), (Some(&Set::Display(_)), Set::Paragraph(_)));
        if !out.is_empty() && !continues {
            out.push('\n');
        }
        out += &match set {
            Set::Subtitle(runs) | Set::Paragraph(runs) => prose(runs),
            Set::Heading(heading) => format!("\\subsection*{{{heading}}}"),
            Set::SmallPrint(lines) => {
                let lines: Vec<_> = lines.iter().map(|line| prose(line)).collect();
                format!(
                    "{{\\small\\raggedright\\setlength{{\\parskip}}{{0pt}}\\medskip\n{}\\par}}",
                    lines.join("\\par\n")
                )
            }
            Set::List { is_numbered, items } => {
                let kind = if *is_numbered { "enumerate" } else { "itemize" };
                let items: String = items.iter().map(|item| format!("\\item {}\n", prose(item))).collect();
                format!("\\begin{{{kind}}}\\raggedright\\setlength{{\\itemsep}}{{0pt}}\n{items}\\end{{{kind}}}")
            }
            Set::Display(rows) => display(rows, file),
        };
        out.push('\n');
        previous = Some(set);
    }
    out
}

fn prose(runs: &[Run]) -> String {
    let run = |run: &Run| match run {
        Run::Text(text) => latex_text(text),
        Run::Emphasis(text) => format!("\\emph{{{}}}", latex_text(text)),
        Run::Maths(node) => format!("\\({}\\)", Latex::Print.spell(node).trim_start()),
    };
    runs.iter().map(run).collect()
}

fn display(rows: &[Row], file: &str) -> String {
    let is_numbered = rows.iter().any(|row| row.label.is_some());
    let line = |row: &Row| {
        let tag = match &row.label {
            Some(name) => format!(" \\label{{{}}}", label(file, name)),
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
    let run = |run: &Run| match run {
        Run::Text(text) | Run::Emphasis(text) => format!("\\text{{{text}}}"),
        Run::Maths(node) => latex.spell(node),
    };
    let remark: Vec<_> = row.remark.iter().map(run).collect();
    let remark = if remark.is_empty() { String::new() } else { format!(" &&\\qquad {}", remark.join(" ")) };
    format!("{left}&{indent}{}{remark}", latex.spell(&row.right).trim_start())
}
