//! The languages that results are exported to.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum Language {
    /// With NumPy, for numbers and arrays
    Python,
    /// With no package
    Julia,
    /// C99 with math.h
    C,
    /// With no crate
    Rust,
    /// Python that builds exact SymPy expressions
    Sympy,
    /// For MATLAB and Octave
    #[value(alias = "octave")]
    Matlab,
}

/// What is written, and under which names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Export {
    pub language: Language,
    /// The name of the file, without its extension.
    pub stem: String,
    /// In C, this stands before the name of each function.
    pub prefix: String,
}

impl From<Language> for Export {
    fn from(language: Language) -> Self {
        Self { language, stem: "model".into(), prefix: String::new() }
    }
}

impl Language {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "py" => Some(Self::Python),
            "jl" => Some(Self::Julia),
            "c" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "m" => Some(Self::Matlab),
            _ => None,
        }
    }
}
