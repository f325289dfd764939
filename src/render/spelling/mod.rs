//! How each format spells a laid-out formula.

mod ems;
mod latex;
mod latex_text;
mod mathml;
mod spacing;
mod typed;
mod typst;

pub use latex::Latex;
pub use latex_text::latex_text;
pub use mathml::{MathMl, html_text};
pub use spacing::is_word;
pub use typed::Typed;
pub use typst::{Typst, typst_string, typst_text};

use super::layout::Node;

pub trait Spelling {
    fn write(&self, node: &Node, out: &mut String);

    /// In ems where it is typeset, and in columns where it is typed.
    fn width(&self, node: &Node) -> f32 {
        ems::width(node)
    }

    fn spell(&self, node: &Node) -> String {
        let mut out = String::new();
        self.write(node, &mut out);
        out.trim_end().to_owned()
    }
}
