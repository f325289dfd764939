//! What the typeset formats set upright, and where they add a thin space.

use unicode_normalization::UnicodeNormalization;

use crate::render::layout::{Joint, Node};

/// A word is set upright, while `x`, `é` and `Δx` are set letter by letter.
pub fn is_word(letters: &str) -> bool {
    letters.nfc().count() > 1 && !letters.chars().any(|letter| ('Α'..='ω').contains(&letter))
}

/// The row with a thin space between those factors that would otherwise run together, such as words.
pub fn spaced(row: &[Node]) -> impl Iterator<Item = &Node> {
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
