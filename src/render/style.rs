//! The choices of how a document looks.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// The language that a report is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Notation {
    /// θ′
    #[default]
    Prime,
    /// A dot above the letter; ascii keeps primes
    Dot,
    /// dθ/dt; text and ascii keep primes, so that they read back
    Leibniz,
}

impl Format {
    pub(crate) fn has_labels(self) -> bool {
        matches!(self, Self::Latex | Self::Typst | Self::Html)
    }

    /// Whether it shows a figure with no further package.
    pub(crate) fn draws_unaided(self) -> bool {
        matches!(self, Self::Markdown | Self::Typst | Self::Html)
    }
}

/// The language that one figure is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum FigureFormat {
    Svg,
    /// A picture to `\input` in LaTeX
    #[value(alias = "tex", alias = "latex")]
    Tikz,
    #[value(alias = "typ")]
    Typst,
}

/// How the parts of a label are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum LabelStyle {
    /// eq:pendulum:T
    #[default]
    Colons,
    /// eq-pendulum-T, for documents in which the colon is a command, as in French
    Hyphens,
    /// No labels, and no numbers
    None,
}

/// The line that typeset formulas and figures must fit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Width {
    Ems(f32),
    /// Of a standard class in two columns.
    Column,
    /// Of a frame of beamer, in which a heading cannot be a section.
    Slide,
}

impl Width {
    pub fn ems(self) -> f32 {
        match self {
            Self::Ems(ems) => ems,
            Self::Column => 19.0,
            Self::Slide => 27.5,
        }
    }
}

/// How a report is written out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Style {
    pub format: Format,
    pub notation: Notation,
    /// A whole document, as against a fragment to include in one.
    pub standalone: bool,
    /// Definitions of the results by name, in place of the report.
    pub macros: bool,
    /// The columns that text and ASCII keep within.
    pub width: usize,
    /// In place of the usual one of a typeset format.
    pub line: Option<Width>,
    pub labels: LabelStyle,
    /// What stands for the file in its labels, if not its name.
    pub file_label: Option<String>,
    /// Whether one file follows another on the same page.
    pub is_continuous: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            format: Format::Text,
            notation: Notation::Prime,
            standalone: false,
            macros: false,
            width: 100,
            line: None,
            labels: LabelStyle::Colons,
            file_label: None,
            is_continuous: false,
        }
    }
}
