//! Documents, formulas and errors, written out in each format.

mod breaking;
pub mod code;
pub mod colours;
mod error;
mod identifier;
mod json;
mod layout;
mod margin;
pub mod motion;
mod output;
mod pages;
mod picture;
mod source;
mod spelling;
mod style;
#[cfg(test)]
mod tests;
mod text;

pub use error::{diagnostic, remark_text, warning};
pub use json::json_errors;
pub use margin::{Margin, margins, unit};
pub use output::{Rendered, assemble, figure, file_labels, report};
pub use source::Source;
pub use style::{FigureFormat, Format, LabelStyle, Notation, Style, Width};
pub use text::text;
