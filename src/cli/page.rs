//! The options that say how a document is told and set, and where it goes.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use terminal_size::terminal_size_of;

use super::output::Destination;
use crate::derivation::Method;
use crate::diagnostic::Diagnostic;
use crate::render::{Format, LabelStyle, Notation, Style, Width};

#[derive(clap::Args, Clone, Default)]
pub struct PageOptions {
    /// Write to this file, which is left as it was if anything fails
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// [default: by the extension of OUT, else text]
    #[arg(short, long)]
    pub format: Option<Format>,
    /// The route that the working takes [default: multipliers]
    #[arg(long)]
    pub method: Option<Method>,
    /// Add the sketch, and the free-body diagrams where answers are given
    #[arg(long)]
    pub figures: bool,
    /// How to write time derivatives
    #[arg(long, default_value = "prime")]
    pub notation: Notation,
    /// The line that typeset formulas must fit: `column`, `slide`, or a number of ems
    #[arg(long, value_parser = width)]
    pub width: Option<Width>,
    /// How the parts of a label are joined
    #[arg(long, value_name = "STYLE", default_value = "colons")]
    pub labels: LabelStyle,
    /// A word to put in each label, before the name of the file
    #[arg(long, value_name = "WORD")]
    pub label_prefix: Option<String>,
    /// Put its `in` and its `where` in the label of a result that has no name
    #[arg(long)]
    pub full_labels: bool,
}

impl PageOptions {
    pub fn style(&self, destination: &Destination) -> Result<Style, Diagnostic> {
        let format = match (self.format, destination.extension()) {
            (Some(format), _) => format,
            (None, None) => Format::default(),
            (None, Some(extension)) => Format::of_extension(&extension).ok_or_else(|| {
                Diagnostic::input(format!("the extension .{extension} names no format"))
                    .hint("use .txt, .tex, .md, .typ, .html or .json, or give `--format`")
            })?,
        };
        let on_terminal = matches!(destination, Destination::StandardOutput) && io::stdout().is_terminal();
        let columns = on_terminal.then(|| terminal_size_of(io::stdout())).flatten();
        let width = columns.map_or(Style::default().width, |(width, _)| width.0.into());
        // A letter of plain text is about half an em wide.
        let width = self.width.map_or(width, |own| (2.0 * own.ems()) as usize);
        Ok(Style { format, notation: self.notation, width, line: self.width, labels: self.labels, ..Style::default() })
    }
}

pub fn width(text: &str) -> Result<Width, &'static str> {
    match text {
        "column" => Ok(Width::Column),
        "slide" => Ok(Width::Slide),
        _ => {
            let ems = text.trim_end_matches("em").parse().ok().filter(|ems| (15.0..=1000.0).contains(ems));
            ems.map(Width::Ems).ok_or("expected `column`, `slide`, or a number of ems from 15 to 1000")
        }
    }
}
