//! Formulas and plain text in Typst.

use unicode_normalization::UnicodeNormalization;

use super::Spelling;
use super::spacing::{is_word, spaced};
use crate::expr::{Function, Relation};
use crate::render::layout::{Fence, Half, Joint, Mark, Node, Scripted};

pub struct Typst;

impl Spelling for Typst {
    /// Every node ends in a space, since letters that touch make one word and `f(` makes a call.
    fn write(&self, node: &Node, out: &mut String) {
        let text = match node {
            Node::Letters(letters) if !is_word(letters) => apart(letters),
            Node::Letters(letters) | Node::Upright(letters) => word(letters),
            Node::Italic(letters) => format!("class(\"normal\", italic({}))", typst_string(letters)),
            Node::Bold(letters) => format!("upright(bold({}))", apart(letters)),
            Node::Digits(digits) => digits.clone(),
            Node::Function(function) => function_name(*function),
            Node::Mark(mark) => mark_name(*mark).to_owned(),
            Node::Joint(Joint::Beside | Joint::Argument) => return,
            Node::Joint(joint) => joint_name(*joint).to_owned(),
            Node::Row(row) => return spaced(row).for_each(|node| self.write(node, out)),
            Node::Fenced(fence, inner) => self.fenced(*fence, inner),
            Node::Half(half) => half_bracket(*half),
            Node::Scripted(scripted) => self.scripted(scripted),
            Node::Fraction(above, below) => format!("frac({}, {})", self.spell(above), self.spell(below)),
            Node::Coefficient(above, below) => format!("inline(frac({above}, {below}))"),
            Node::Root(radicand) => format!("sqrt({})", self.spell(radicand)),
            Node::Matrix(rows) => self.matrix(rows),
        };
        out.push_str(&text);
        out.push(' ');
    }
}

impl Typst {
    fn fenced(&self, fence: Fence, inner: &Node) -> String {
        let inner = self.spell(inner);
        match fence {
            Fence::Round => format!("({inner})"),
            Fence::Square => format!("[{inner}]"),
            Fence::Bars => format!("abs({inner})"),
        }
    }

    fn scripted(&self, scripted: &Scripted) -> String {
        let base = self.spell(&scripted.base);
        let mut out = match (scripted.dots, &scripted.base) {
            (0, Node::Scripted(_)) => format!("scripts({base})"),
            (0, _) => base,
            (1, _) => format!("dot({base})"),
            _ => format!("dot.double({base})"),
        };
        let script = |text: String| if text.chars().count() == 1 { text } else { format!("({text})") };
        if let Some(subscript) = &scripted.subscript {
            out = format!("{out}_{}", script(self.spell(subscript)));
        }
        let primes = ["", "prime", "prime.double", "prime.triple"];
        let primes =
            primes.get(scripted.primes).map_or_else(|| "prime ".repeat(scripted.primes), |it| (*it).to_owned());
        let above = format!("{primes} {}", scripted.exponent.as_ref().map(|it| self.spell(it)).unwrap_or_default());
        if above.trim().is_empty() { out } else { format!("{out}^{}", script(above.trim().to_owned())) }
    }

    fn matrix(&self, rows: &[Vec<Node>]) -> String {
        let cell =
            |cell: &Node| if cell.is_tall() { format!("display({})", self.spell(cell)) } else { self.spell(cell) };
        let rows: Vec<_> = rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(", ")).collect();
        format!("mat(row-gap: #0.45em, column-gap: #1em, {})", rows.join("; "))
    }
}

fn apart(letters: &str) -> String {
    let letter =
        |letter: char| if letter.is_alphanumeric() { letter.to_string() } else { typst_string(&letter.to_string()) };
    letters.nfc().map(letter).collect::<Vec<_>>().join(" ")
}

/// In a class of its own, since Typst would keep the spaces around a string.
fn word(letters: &str) -> String {
    match letters.chars().count() {
        1 => format!("upright({letters})"),
        _ => format!("class(\"normal\", {})", typst_string(letters)),
    }
}

fn function_name(function: Function) -> String {
    match function {
        Function::Asin | Function::Acos | Function::Atan => format!("arc{}", &function.name()[1..]),
        _ if function == Function::Atan2 || function >= Function::Sqrt => format!("op(\"{}\")", function.name()),
        _ => function.name().to_owned(),
    }
}

fn mark_name(mark: Mark) -> &'static str {
    match mark {
        Mark::Minus => "-",
        Mark::Degree => "degree",
        Mark::Partial => "∂",
        Mark::Transpose => "upright(sans(T))",
    }
}

fn joint_name(joint: Joint) -> &'static str {
    match joint {
        Joint::Plus => "+",
        Joint::Minus => "-",
        Joint::Beside | Joint::Argument | Joint::Thin => "thin",
        Joint::Times | Joint::Cross => "times",
        Joint::Dot => "dot.op",
        Joint::Slash | Joint::TightSlash => "class(\"normal\", slash)",
        Joint::Comma => "comma",
        Joint::Relation(Relation::Equal) => "=",
        Joint::Relation(Relation::NotEqual) => "!=",
        Joint::Relation(Relation::About) => "approx",
        Joint::Relation(Relation::Less) => "<",
        Joint::Relation(Relation::AtMost) => "<=",
        Joint::Relation(Relation::Greater) => ">",
        Joint::Relation(Relation::AtLeast) => ">=",
    }
}

fn half_bracket(half: Half) -> String {
    let pair = match half.fence {
        Fence::Round => ["paren.l", "paren.r"],
        Fence::Square => ["bracket.l", "bracket.r"],
        Fence::Bars => ["bar.v", "bar.v"],
    };
    format!("stretch({}, size: #{}em)", pair[usize::from(!half.opens)], if half.tall { 2.4 } else { 1.6 })
}

pub fn typst_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}

/// Markup that shows the text as it is.
pub fn typst_text(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let mut out = String::new();
    for (place, letter) in letters.iter().enumerate() {
        let (before, after) = (place.checked_sub(1).map(|at| letters[at]), letters.get(place + 1));
        let is_plain = match letter {
            ',' | '(' | ')' | ':' | ';' | '?' | '!' | '%' | '&' => true,
            '.' => {
                after != Some(&'.') && !letters[..place].iter().all(|it| it.is_ascii_digit() || *it == ' ')
                    || place == 0
            }
            '-' | '\'' => before.is_some_and(char::is_alphabetic) && after.is_some_and(|it| it.is_alphabetic()),
            _ => !letter.is_ascii_punctuation(),
        };
        if !is_plain {
            out.push('\\');
        }
        out.push(if letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') { ' ' } else { *letter });
    }
    out
}
