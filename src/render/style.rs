//! The choices of how a document looks.

use clap::ValueEnum;

/// The language that a report is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Plain text in Unicode
    #[default]
    Text,
    /// Plain text with Greek letters spelt out
    Ascii,
    /// For pdfLaTeX with the AMS packages
    Latex,
    /// With mathematics that GitHub and Jupyter render
    Markdown,
    /// For the Typst compiler
    Typst,
    /// One file with MathML, which needs no network
    Html,
    /// One object for each file, each on one line
    Json,
}

impl Format {
    /// The format that a file with this extension holds.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "tex" | "latex" => Some(Self::Latex),
            "md" | "markdown" => Some(Self::Markdown),
            "typ" | "typst" => Some(Self::Typst),
            "html" | "htm" => Some(Self::Html),
            "json" | "jsonl" => Some(Self::Json),
            _ => None,
        }
    }
}

/// How derivatives by time are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Notation {
    /// θ′
    #[default]
    Prime,
    /// A dot above the letter; ascii keeps primes
    Dot,
    /// dθ/dt; text and ascii keep primes, so that they read back
    Leibniz,
}

/// How a report is written out.
#[derive(Clone, Debug)]
pub struct Style {
    pub format: Format,
    pub notation: Notation,
    /// A whole document, as against a fragment to include in one.
    pub standalone: bool,
    /// Definitions of the results by name, in place of the report.
    pub macros: bool,
    /// The columns that text and ASCII keep within.
    pub width: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self { format: Format::Text, notation: Notation::Prime, standalone: false, macros: false, width: 100 }
    }
}
