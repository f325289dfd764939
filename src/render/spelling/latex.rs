//! Formulas in LaTeX.

use super::Spelling;
use super::latex_text::{greek, latex_text};
use super::spacing::{is_word, spaced};
use crate::expr::{Function, Relation};
use crate::render::layout::{Fence, Half, Joint, Mark, Node, Scripted};

#[derive(Clone, Copy, PartialEq)]
pub enum Latex {
    /// For pdfLaTeX, which takes ASCII alone.
    Print,
    /// For MathJax and KaTeX behind a Markdown parser, which would take `\,`, `\\`, `<` and `}_x` for its own.
    Markdown,
}

impl Spelling for Latex {
    fn write(&self, node: &Node, out: &mut String) {
        match node {
            Node::Letters(letters) => self.letters(letters, is_word(letters), out),
            Node::Upright(letters) => self.letters(letters, true, out),
            Node::Italic(word) if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                out.push_str(&format!("\\mathit{{{word}}}"));
            }
            Node::Italic(word) => self.letters(word, false, out),
            Node::Bold(letters) => {
                // Under unicode-math, the bold text font has no Greek.
                put(out, if letters.is_ascii() { "\\mathbf{" } else { "\\boldsymbol{" });
                self.letters(letters, false, out);
                out.push('}');
            }
            Node::Digits(digits) => out.push_str(digits),
            Node::Function(function) => put(out, &self.function(*function)),
            Node::Mark(mark) => put(out, mark_command(*mark)),
            Node::Joint(joint) => put(out, self.joint(*joint)),
            Node::Row(row) => spaced(row).for_each(|node| self.write(node, out)),
            Node::Fenced(fence, inner) => self.fenced(*fence, inner, out),
            Node::Half(half) => self.half(*half, out),
            Node::Scripted(scripted) => self.scripted(scripted, out),
            Node::Fraction(above, below) => {
                out.push_str("\\frac");
                self.group(above, out);
                self.group(below, out);
            }
            Node::Coefficient(above, below) => out.push_str(&format!("\\tfrac{{{above}}}{{{below}}}")),
            Node::Root(radicand) => {
                out.push_str("\\sqrt");
                self.group(radicand, out);
            }
            Node::Matrix(rows) => self.matrix(rows, out),
        }
    }
}

impl Latex {
    fn group(self, node: &Node, out: &mut String) {
        out.push('{');
        self.write(node, out);
        out.push('}');
    }

    fn letters(self, letters: &str, is_upright: bool, out: &mut String) {
        let is_known = |letter: char| letter.is_ascii_alphanumeric() || greek(letter).is_some();
        if !letters.chars().all(is_known) {
            let text = if self == Self::Print { latex_text(letters) } else { letters.replace('_', " ") };
            let is_underscored =
                letters.contains('_') && letters.chars().all(|it| it == '_' || it.is_ascii_alphanumeric());
            return match is_underscored {
                true if self != Self::Markdown => out.push_str(&format!("\\mathrm{{{}}}", letters.replace('_', "\\_"))),
                _ if is_upright => out.push_str(&format!("\\text{{{text}}}")),
                _ => out.push_str(&format!("\\textit{{{text}}}")),
            };
        }
        // Under unicode-math, the upright text font has no Greek.
        for run in letters.chars().collect::<Vec<_>>().chunk_by(|a, b| a.is_ascii() && b.is_ascii()) {
            let text = greek(run[0]).unwrap_or_else(|| run.iter().collect());
            put(out, &if is_upright && run[0].is_ascii() { format!("\\mathrm{{{text}}}") } else { text });
        }
    }

    fn function(self, function: Function) -> String {
        match function {
            Function::Asin | Function::Acos | Function::Atan => format!("\\arc{}", &function.name()[1..]),
            _ if function == Function::Atan2 || function >= Function::Sqrt => match self {
                // GitHub forbids \operatorname.
                Self::Markdown => format!("\\mathop{{\\mathrm{{{}}}}}", function.name()),
                Self::Print => format!("\\operatorname{{{}}}", function.name()),
            },
            _ => format!("\\{}", function.name()),
        }
    }

    fn joint(self, joint: Joint) -> &'static str {
        let is_markdown = self == Self::Markdown;
        match joint {
            Joint::Plus => " + ",
            Joint::Minus => " - ",
            Joint::Beside => " ",
            Joint::Argument => "",
            Joint::Thin if is_markdown => "\\thinspace ",
            Joint::Thin => "\\,",
            Joint::Times | Joint::Cross => " \\times ",
            Joint::Dot => " \\cdot ",
            Joint::Slash | Joint::TightSlash => "/",
            Joint::Comma => ", ",
            Joint::Relation(Relation::Equal) => " = ",
            Joint::Relation(Relation::NotEqual) => " \\ne ",
            Joint::Relation(Relation::About) => " \\approx ",
            Joint::Relation(Relation::Less) if is_markdown => " \\lt ",
            Joint::Relation(Relation::Less) => " < ",
            Joint::Relation(Relation::AtMost) => " \\le ",
            Joint::Relation(Relation::Greater) if is_markdown => " \\gt ",
            Joint::Relation(Relation::Greater) => " > ",
            Joint::Relation(Relation::AtLeast) => " \\ge ",
        }
    }

    fn bracket(self, fence: Fence, opens: bool) -> &'static str {
        let pair = match fence {
            Fence::Round => ["(", ")"],
            Fence::Square if self == Self::Markdown => ["\\lbrack", "\\rbrack"],
            Fence::Square => ["[", "]"],
            Fence::Bars => ["\\lvert", "\\rvert"],
        };
        pair[usize::from(!opens)]
    }

    fn fenced(self, fence: Fence, inner: &Node, out: &mut String) {
        let sizes = if inner.is_tall() {
            ["\\left", "\\right"]
        } else if inner.holds(&|node| matches!(node, Node::Fenced(..) | Node::Root(_))) {
            ["\\bigl", "\\bigr"]
        } else {
            ["", ""]
        };
        out.push_str(sizes[0]);
        out.push_str(self.bracket(fence, true));
        self.write(inner, out);
        out.push_str(sizes[1]);
        out.push_str(self.bracket(fence, false));
    }

    fn half(self, half: Half, out: &mut String) {
        out.push_str(if half.tall { "\\bigg" } else { "\\Big" });
        out.push(if half.opens { 'l' } else { 'r' });
        out.push_str(self.bracket(half.fence, half.opens));
    }

    fn scripted(self, scripted: &Scripted, out: &mut String) {
        if scripted.dots > 0 {
            out.push_str(if scripted.dots == 1 { "\\dot" } else { "\\ddot" });
        }
        if scripted.dots > 0 || matches!(scripted.base, Node::Scripted(_)) {
            self.group(&scripted.base, out);
        } else {
            self.write(&scripted.base, out);
        }
        if let Some(subscript) = &scripted.subscript {
            let could_emphasise = self == Self::Markdown && !out.ends_with(char::is_alphanumeric);
            out.push_str(if could_emphasise { " _ " } else { "_" });
            self.script(subscript, out);
        }
        match &scripted.exponent {
            Some(exponent) => {
                out.push_str(&"'".repeat(scripted.primes));
                out.push('^');
                self.script(exponent, out);
            }
            None => out.push_str(&"'".repeat(scripted.primes)),
        }
    }

    fn script(self, script: &Node, out: &mut String) {
        match script {
            Node::Digits(one) | Node::Letters(one) if one.len() == 1 => out.push_str(one),
            _ => self.group(script, out),
        }
    }

    fn matrix(self, rows: &[Vec<Node>], out: &mut String) {
        let has_fractions = rows.iter().flatten().any(Node::is_tall);
        let cell = |cell: &Node| format!("{}{}", if cell.is_tall() { "\\displaystyle " } else { "" }, self.spell(cell));
        let rows: Vec<_> = rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" & ")).collect();
        let next_row = match self {
            Self::Markdown => " \\cr ",
            Self::Print if has_fractions => " \\\\[2ex] ",
            Self::Print => " \\\\ ",
        };
        out.push_str(&format!("\\begin{{pmatrix}} {} \\end{{pmatrix}}", rows.join(next_row)));
    }
}

/// Appends, with a space where a letter would lengthen the command before it.
fn put(out: &mut String, next: &str) {
    let stem = out.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    if stem.len() < out.len() && stem.ends_with('\\') && next.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        out.push(' ');
    }
    out.push_str(next);
}

fn mark_command(mark: Mark) -> &'static str {
    match mark {
        Mark::Minus => "-",
        Mark::Degree => "^\\circ",
        Mark::Partial => "\\partial",
        Mark::Transpose => "\\mathsf{T}",
    }
}
