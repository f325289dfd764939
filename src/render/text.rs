//! A formula by itself, as errors and snapshots show it.

use super::Notation;
use super::layout::{Layout, MathStyle};
use super::spelling::{Spelling, Typed};
use crate::expr::Expr;
use crate::model::System;

/// The formula on one line of Unicode, which reads back as `.cons`.
pub fn text(expr: &Expr, system: &System) -> String {
    Typed::Unicode.spell(&Layout { system, notation: Notation::Prime, math_style: MathStyle::Unicode }.expr(expr))
}
