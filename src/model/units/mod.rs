//! Units. Where a file gives any, the others are inferred and every statement is checked.

mod infer;
mod labels;
mod measures;
mod record;
mod rules;

pub use labels::check;
pub use measures::read_measures;
pub use record::{UnitRecord, function_argument};
