//! How each format spells a laid-out formula.

mod typed;

pub use typed::Typed;

use super::layout::Node;

pub trait Spelling {
    fn write(&self, node: &Node, out: &mut String);

    /// In columns where it is typed, and in ems where it is typeset.
    fn width(&self, node: &Node) -> f32;

    fn spell(&self, node: &Node) -> String {
        let mut out = String::new();
        self.write(node, &mut out);
        out
    }
}
