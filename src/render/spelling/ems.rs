//! The width of typeset mathematics, from the metrics of Computer Modern, erring on the wide side.

use crate::expr::Function;
use crate::render::layout::{Joint, Mark, Node};

const SCRIPT: f32 = 0.82;
const THIN: f32 = 0.17;

pub fn width(node: &Node) -> f32 {
    match node {
        Node::Letters(letters) | Node::Upright(letters) | Node::Italic(letters) => letters.chars().map(letter).sum(),
        Node::Bold(letters) => 1.1 * letters.chars().map(letter).sum::<f32>(),
        Node::Digits(digits) => 0.5 * digits.len() as f32,
        Node::Function(function @ (Function::Asin | Function::Acos | Function::Atan)) => 1.0 + upright(function.name()),
        Node::Function(function) => upright(function.name()),
        Node::Mark(Mark::Minus | Mark::Transpose) => 0.78,
        Node::Mark(Mark::Degree | Mark::Partial) => 0.59,
        Node::Joint(joint) => joint_width(*joint),
        Node::Row(row) => super::spacing::spaced(row).map(width).sum(),
        Node::Fenced(_, inner) => width(inner) + 2.0 * bracket(inner.is_tall()),
        Node::Half(half) => bracket(half.tall),
        Node::Scripted(scripted) => {
            let script = |node: &Option<Node>| node.as_ref().map_or(0.0, |node| SCRIPT * width(node));
            let above = 0.24 * scripted.primes as f32 + script(&scripted.exponent);
            width(&scripted.base) + script(&scripted.subscript).max(above) + 0.06
        }
        Node::Fraction(above, below) => width(above).max(width(below)) + 0.24,
        Node::Coefficient(above, below) => 0.5 * SCRIPT * above.len().max(below.len()) as f32 + 0.24,
        Node::Root(radicand) => width(radicand) + 1.06,
        Node::Matrix(rows) => {
            let column = |place: usize| rows.iter().map(|row| width(&row[place])).fold(0.0, f32::max) + 1.0;
            (0..rows.first().map_or(0, Vec::len)).map(column).sum::<f32>() + 1.0
        }
    }
}

fn letter(letter: char) -> f32 {
    match letter {
        'M' | 'W' => 1.09,
        'm' | 'H' | 'K' | 'N' | 'X' => 0.92,
        'w' | 'ψ' | 'ω' | 'φ' => 0.72,
        'l' | 'i' | 't' | 'ι' => 0.38,
        'g' | 'θ' | 's' | 'r' | 'e' | 'c' | 'o' | 'z' => 0.52,
        _ if letter.is_uppercase() => 0.85,
        _ if letter.is_ascii() || ('α'..='ω').contains(&letter) => 0.62,
        _ => 1.0,
    }
}

fn upright(name: &str) -> f32 {
    0.47 * name.len() as f32 + THIN
}

fn bracket(is_tall: bool) -> f32 {
    if is_tall { 0.8 + THIN } else { 0.46 }
}

fn joint_width(joint: Joint) -> f32 {
    match joint {
        Joint::Plus | Joint::Minus | Joint::Times | Joint::Cross => 1.23,
        Joint::Relation(_) => 1.34,
        Joint::Dot => 0.73,
        Joint::Slash | Joint::TightSlash => 0.5,
        Joint::Comma => 0.45,
        Joint::Argument | Joint::Thin => THIN,
        Joint::Beside => 0.0,
    }
}
