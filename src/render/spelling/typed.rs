//! Formulas as they are typed in a `.cons` file, in Unicode or in ASCII.

use unicode_width::UnicodeWidthStr;

use super::Spelling;
use crate::expr::{Function, Name, Relation};
use crate::render::layout::{Fence, Joint, Mark, Node, Scripted};

#[derive(Clone, Copy, PartialEq)]
pub enum Typed {
    Unicode,
    Ascii,
}

impl Spelling for Typed {
    fn write(&self, node: &Node, out: &mut String) {
        match node {
            Node::Letters(letters) | Node::Upright(letters) | Node::Italic(letters) => self.letters(letters, out),
            Node::Bold(letters) => self.letters(letters, out),
            Node::Digits(digits) => out.push_str(digits),
            Node::Function(Function::Sqrt) => out.push_str(self.either("√", "sqrt")),
            Node::Function(function) => out.push_str(function.name()),
            Node::Mark(mark) => out.push_str(self.mark(*mark)),
            Node::Joint(joint) => out.push_str(self.joint(*joint)),
            Node::Row(row) => row.iter().for_each(|node| self.write(node, out)),
            Node::Fenced(fence, inner) => {
                out.push(bracket(*fence, true));
                self.write(inner, out);
                out.push(bracket(*fence, false));
            }
            Node::Half(half) => out.push(bracket(half.fence, half.opens)),
            Node::Scripted(scripted) => self.scripted(scripted, out),
            Node::Fraction(..) | Node::Coefficient(..) | Node::Root(_) | Node::Matrix(_) => {
                self.write(&node.flattened(), out)
            }
        }
    }

    fn width(&self, node: &Node) -> f32 {
        let mut spelt = String::new();
        self.write(node, &mut spelt);
        spelt.width() as f32
    }
}

impl Typed {
    fn either(self, unicode: &'static str, ascii: &'static str) -> &'static str {
        if self == Self::Unicode { unicode } else { ascii }
    }

    fn letters(self, letters: &str, out: &mut String) {
        match self {
            Self::Ascii if !letters.is_ascii() => out.push_str(&Name::new(letters).ascii()),
            _ => out.push_str(letters),
        }
    }

    fn mark(self, mark: Mark) -> &'static str {
        match mark {
            Mark::Minus => self.either("−", "-"),
            Mark::Degree => self.either("°", " deg"),
            Mark::Partial => self.either("∂", "d"),
            Mark::Transpose => "T",
        }
    }

    fn joint(self, joint: Joint) -> &'static str {
        match joint {
            Joint::Plus => " + ",
            Joint::Minus => self.either(" − ", " - "),
            Joint::Beside | Joint::Argument | Joint::Thin => " ",
            Joint::Times => " * ",
            Joint::Dot => self.either(" · ", " * "),
            Joint::Cross => self.either(" × ", " * "),
            Joint::Slash => " / ",
            Joint::TightSlash => "/",
            Joint::Comma => ", ",
            Joint::Relation(Relation::Equal) => " = ",
            Joint::Relation(Relation::NotEqual) => self.either(" ≠ ", " != "),
            Joint::Relation(Relation::About) => self.either(" ≈ ", " ~= "),
            Joint::Relation(Relation::Less) => " < ",
            Joint::Relation(Relation::AtMost) => self.either(" ≤ ", " <= "),
            Joint::Relation(Relation::Greater) => " > ",
            Joint::Relation(Relation::AtLeast) => self.either(" ≥ ", " >= "),
        }
    }

    fn scripted(self, scripted: &Scripted, out: &mut String) {
        let is_unicode = self == Self::Unicode;
        self.write(&scripted.base, out);
        out.push_str(["", "\u{307}", "\u{308}"][scripted.dots]);
        match &scripted.subscript {
            None => {}
            Some(Node::Digits(digits)) if is_unicode => out.extend(shifted(digits, "₀₁₂₃₄₅₆₇₈₉")),
            Some(subscript) => {
                out.push('_');
                self.write(subscript, out);
            }
        }
        match scripted.primes {
            2 if is_unicode => out.push('″'),
            primes => out.push_str(&self.either("′", "'").repeat(primes)),
        }
        match &scripted.exponent {
            None => {}
            Some(Node::Digits(digits)) if is_unicode && !digits.contains('.') => {
                out.extend(shifted(digits, "⁰¹²³⁴⁵⁶⁷⁸⁹"));
            }
            Some(Node::Mark(Mark::Transpose)) if is_unicode => out.push('ᵀ'),
            Some(Node::Row(row)) if is_unicode && let [Node::Mark(Mark::Minus), Node::Digits(digits)] = &row[..] => {
                out.extend(['⁻'].into_iter().chain(shifted(digits, "⁰¹²³⁴⁵⁶⁷⁸⁹")));
            }
            Some(exponent) => {
                out.push('^');
                self.write(exponent, out);
            }
        }
    }
}

fn shifted(digits: &str, small: &'static str) -> impl Iterator<Item = char> {
    digits.chars().filter_map(|digit| small.chars().nth(digit.to_digit(10)? as usize))
}

fn bracket(fence: Fence, opens: bool) -> char {
    match (fence, opens) {
        (Fence::Round, true) => '(',
        (Fence::Round, false) => ')',
        (Fence::Square, true) => '[',
        (Fence::Square, false) => ']',
        (Fence::Bars, _) => '|',
    }
}
