//! Documents, formulas and errors, written out in each format.

mod error;
mod layout;
mod source;
mod spelling;
mod style;

pub use error::diagnostic;
use layout::{Layout, Setting};
pub use source::Source;
use spelling::{Spelling, Typed};
pub use style::{Format, Notation, Style};

use crate::expr::Expr;
use crate::model::System;

/// The formula on one line of Unicode, which reads back as `.cons`.
pub fn text(expr: &Expr, system: &System) -> String {
    Typed::Unicode.spell(&Layout { system, notation: Notation::Prime, setting: Setting::Unicode }.expr(expr))
}
