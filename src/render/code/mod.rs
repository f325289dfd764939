//! The results and the equations of motion as functions in a programming language.

mod c;
mod formula;
mod julia;
mod program;
mod python;
mod reserved;
mod routine;
mod rust;
#[cfg(test)]
mod tests;

use clap::ValueEnum;

use self::program::Program;
use crate::derivation::Derivation;
use crate::expr::Name;
use crate::model::System;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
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
}

/// A signature wider than this has an argument on each line.
const WIDTH: usize = 100;

impl Language {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "py" => Some(Self::Python),
            "jl" => Some(Self::Julia),
            "c" => Some(Self::C),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// The derivation must have the accelerations.
pub fn export(system: &System, derivation: &Derivation, language: Language) -> String {
    let program = Program::new(system, derivation, language);
    match language {
        Language::Python | Language::Sympy => python::module(&program),
        Language::Julia => julia::file(&program),
        Language::C => c::file(&program),
        Language::Rust => rust::module(&program),
    }
}

/// A coordinate whose acceleration the equations of motion leave open, so that they have no right-hand side.
pub fn open_coordinate<'a>(system: &'a System, derivation: &Derivation) -> Option<&'a Name> {
    derivation.accelerations.iter().position(Option::is_none).map(|place| &system.state()[place].name)
}

/// Each line after the mark.
fn marked(mark: &str, lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().map(|line| format!("{mark}{}", line.as_ref()).trim_end().to_owned() + "\n").collect()
}

/// The items with commas between them, on one line if they fit.
fn listed(before: &str, items: &[String], after: &str) -> String {
    let flat = format!("{before}{}{after}", items.join(", "));
    if flat.len() <= WIDTH || items.len() < 2 {
        return flat;
    }
    let indent = &before[..before.len() - before.trim_start().len()];
    format!("{before}\n{indent}    {}\n{indent}{after}", items.join(&format!(",\n{indent}    ")))
}
