//! Documents, formulas and errors, written out in each format.

mod breaking;
pub mod code;
mod error;
mod identifier;
mod json;
mod layout;
pub mod motion;
mod output;
mod pages;
mod source;
mod spelling;
mod style;
#[cfg(test)]
mod tests;

pub use error::diagnostic;
pub use json::json_errors;
use layout::{Layout, Setting};
pub use output::{Rendered, assemble, report};
pub use source::Source;
use spelling::{Spelling, Typed};
pub use style::{Format, Notation, Style};

use crate::expr::Expr;
use crate::model::System;

/// The formula on one line of Unicode, which reads back as `.cons`.
pub fn text(expr: &Expr, system: &System) -> String {
    Typed::Unicode.spell(&Layout { system, notation: Notation::Prime, setting: Setting::Unicode }.expr(expr))
}
