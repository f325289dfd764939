//! Formulas in MathML Core, and plain text in HTML.

use unicode_normalization::UnicodeNormalization;

use super::Spelling;
use super::spacing::{is_word, spaced};
use crate::expr::{Function, Relation};
use crate::render::layout::{Fence, Half, Joint, Mark, Node, Scripted};

pub struct MathMl;

const THIN: &str = "<mspace width=\"0.167em\"></mspace>";

impl Spelling for MathMl {
    /// Every node is one element, since scripts and fractions count their children.
    fn write(&self, node: &Node, out: &mut String) {
        out.push_str(&match node {
            Node::Letters(letters) if !is_word(letters) => apart(letters),
            Node::Letters(letters) | Node::Upright(letters) => upright(letters),
            Node::Italic(word) => {
                format!("<mtext style=\"font: italic 1em 'Latin Modern Roman', serif\">{}</mtext>", html_text(word))
            }
            Node::Bold(letters) => upright(&letters.chars().map(bold).collect::<String>()),
            Node::Digits(digits) => element("mn", digits),
            Node::Function(function @ (Function::Asin | Function::Acos | Function::Atan)) => {
                element("mi", &format!("arc{}", &function.name()[1..]))
            }
            Node::Function(function) => element("mi", function.name()),
            Node::Mark(Mark::Minus) => tight("−"),
            Node::Mark(Mark::Degree) => tight("°"),
            Node::Mark(Mark::Partial) => element("mi", "∂"),
            Node::Mark(Mark::Transpose) => upright("T"),
            Node::Joint(joint) => joint_element(*joint),
            Node::Row(row) => self.row(row),
            Node::Fenced(fence, inner) => fenced(*fence, &self.spell(inner), inner.is_tall()),
            Node::Half(half) => half_bracket(*half),
            Node::Scripted(scripted) => self.scripted(scripted),
            Node::Fraction(above, below) => element("mfrac", &[self.spell(above), self.spell(below)].concat()),
            Node::Coefficient(above, below) => {
                format!("<mfrac displaystyle=\"false\"><mn>{above}</mn><mn>{below}</mn></mfrac>")
            }
            Node::Root(radicand) => element("msqrt", &self.spell(radicand)),
            Node::Matrix(rows) => {
                let cells =
                    |row: &Vec<Node>| row.iter().map(|cell| element("mtd", &self.spell(cell))).collect::<String>();
                let rows: String = rows.iter().map(|row| element("mtr", &cells(row))).collect();
                fenced(Fence::Round, &format!("<mtable displaystyle=\"true\">{rows}</mtable>"), true)
            }
        });
    }
}

impl MathMl {
    fn row(&self, row: &[Node]) -> String {
        let mut out = String::new();
        let mut nodes = spaced(row).peekable();
        while let Some(node) = nodes.next() {
            // TeX puts this space before a function by itself.
            let is_before_function = nodes.peek().is_some_and(|next| matches!(next.first(), Node::Function(_)));
            match node {
                Node::Joint(Joint::Beside) if is_before_function => out.push_str(THIN),
                Node::Joint(Joint::Beside) => {}
                _ => self.write(node, &mut out),
            }
        }
        element("mrow", &out)
    }

    fn scripted(&self, scripted: &Scripted) -> String {
        let base = match scripted.dots {
            0 => self.spell(&scripted.base),
            dots => {
                let dots = if dots == 1 { '˙' } else { '¨' };
                format!(
                    "<mover accent=\"true\">{}<mo stretchy=\"false\">{dots}</mo></mover>",
                    self.spell(&scripted.base)
                )
            }
        };
        // A font's prime is raised already, and Chromium would shrink and raise it again as a script.
        let base = match scripted.primes {
            0 => base,
            primes => format!("<mrow>{base}<mtext>{}</mtext></mrow>", "′".repeat(primes)),
        };
        match [&scripted.subscript, &scripted.exponent].map(|script| script.as_ref().map(|it| self.spell(it))) {
            [None, None] => base,
            [None, Some(above)] => format!("<msup>{base}{above}</msup>"),
            [Some(below), None] => format!("<msub>{base}{below}</msub>"),
            [Some(below), Some(above)] => format!("<msubsup>{base}{below}{above}</msubsup>"),
        }
    }
}

fn element(tag: &str, content: &str) -> String {
    format!("<{tag}>{content}</{tag}>")
}

fn upright(letters: &str) -> String {
    format!("<mi mathvariant=\"normal\">{}</mi>", html_text(letters))
}

fn apart(letters: &str) -> String {
    let each: Vec<_> = letters.nfc().map(|letter| element("mi", &html_text(&letter.to_string()))).collect();
    if each.len() == 1 { each.concat() } else { element("mrow", &each.concat()) }
}

fn tight(sign: &str) -> String {
    format!("<mo lspace=\"0\" rspace=\"0\" stretchy=\"false\">{sign}</mo>")
}

/// MathML Core has no bold but Unicode's own alphabets.
fn bold(letter: char) -> char {
    let from =
        |first: char, bold_first: char| char::from_u32(u32::from(bold_first) + u32::from(letter) - u32::from(first));
    let found = match letter {
        'A'..='Z' => from('A', '𝐀'),
        'a'..='z' => from('a', '𝐚'),
        'Α'..='Ω' => from('Α', '𝚨'),
        _ => None,
    };
    found.unwrap_or(letter)
}

fn joint_element(joint: Joint) -> String {
    let sign = match joint {
        Joint::Beside | Joint::Argument | Joint::Thin => return THIN.to_owned(),
        Joint::Slash | Joint::TightSlash => return tight("/"),
        Joint::Plus => "+",
        Joint::Minus => "−",
        Joint::Times | Joint::Cross => "×",
        Joint::Dot => "⋅",
        Joint::Comma => ",",
        Joint::Relation(Relation::Equal) => "=",
        Joint::Relation(Relation::NotEqual) => "≠",
        Joint::Relation(Relation::About) => "≈",
        Joint::Relation(Relation::Less) => "&lt;",
        Joint::Relation(Relation::AtMost) => "≤",
        Joint::Relation(Relation::Greater) => "&gt;",
        Joint::Relation(Relation::AtLeast) => "≥",
    };
    format!("<mo form=\"infix\">{sign}</mo>")
}

fn brackets(fence: Fence) -> [&'static str; 2] {
    match fence {
        Fence::Round => ["(", ")"],
        Fence::Square => ["[", "]"],
        Fence::Bars => ["|", "|"],
    }
}

fn fenced(fence: Fence, inner: &str, is_tall: bool) -> String {
    let [open, close] = brackets(fence).map(|bracket| if is_tall { element("mo", bracket) } else { tight(bracket) });
    format!("<mrow>{open}{inner}{close}</mrow>")
}

fn half_bracket(half: Half) -> String {
    let (bracket, size) = (brackets(half.fence)[usize::from(!half.opens)], if half.tall { 2.4 } else { 1.6 });
    let form = if half.opens { "prefix" } else { "postfix" };
    format!(
        "<mrow><mo form=\"{form}\" minsize=\"{size}em\" maxsize=\"{size}em\">{bracket}</mo><mspace></mspace></mrow>"
    )
}

pub fn html_text(text: &str) -> String {
    let safe = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    safe.replace(char::is_control, " ")
}
