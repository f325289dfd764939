//! How each format spells a laid-out formula.

mod ems;
mod latex;
mod latex_text;
mod mathml;
mod typed;
mod typst;

pub use latex::Latex;
pub use latex_text::latex_text;
pub use mathml::{MathMl, html_text};
pub use typed::Typed;
pub use typst::{Typst, typst_string, typst_text};

use unicode_normalization::UnicodeNormalization;

use super::layout::{Joint, Node};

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

/// A word is set upright, while `x`, `é` and `Δx` are set letter by letter.
fn is_word(letters: &str) -> bool {
    letters.nfc().count() > 1 && !letters.chars().any(|letter| ('Α'..='ω').contains(&letter))
}

/// The row with a thin space between those factors that would otherwise run together, such as words.
fn spaced(row: &[Node]) -> impl Iterator<Item = &Node> {
    const THIN: &Node = &Node::Joint(Joint::Thin);
    let starts_word = |node: &Node| matches!(node.first(), Node::Letters(letters) if is_word(letters));
    row.iter().enumerate().map(move |(place, node)| {
        match (place.checked_sub(1).map(|at| &row[at]), row.get(place + 1)) {
            (Some(before), Some(after)) if *node == Node::Joint(Joint::Beside) => {
                let ends_a_function = matches!(before, Node::Root(_) | Node::Row(_));
                let has_own_space = matches!(after.first(), Node::Function(_));
                if !has_own_space && (ends_a_function || starts_word(before) || starts_word(after)) {
                    THIN
                } else {
                    node
                }
            }
            _ => node,
        }
    })
}
