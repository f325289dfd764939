//! What stands before the cursor in a file that is being typed.

use super::clean::Clean;
use super::extent::{first_word, next_statement, statement_end};
use crate::diagnostic::Span;

#[derive(Debug, PartialEq)]
pub enum Before {
    /// A comment, or the text of a string.
    Prose,
    /// The mathematics in a string.
    Mathematics,
    /// The start of the statement, cleaned. It is empty where a statement can begin.
    Statement(String),
}

pub fn before(source: &str, offset: usize) -> Before {
    let mut clean = Clean::new(source, Span { start: 0, end: source.len() });
    // A comment, or the text of a string.
    let dropped = clean.cut_at(offset);
    let statement = last_statement(&clean);
    if statement.matches('"').count() == 1 {
        let braces = dropped.replace("{{", "");
        let is_inside = first_word(statement) != "system" && braces.rfind('{') > braces.rfind('}');
        if is_inside { Before::Mathematics } else { Before::Prose }
    } else if dropped.contains('#') || statement.contains('"') {
        Before::Prose
    } else {
        Before::Statement(statement.to_owned())
    }
}

fn last_statement<'a>(clean: &'a Clean) -> &'a str {
    let (text, mut start) = (&clean.text, 0);
    loop {
        let rest = text[start..].trim_start_matches([' ', '\n', ';', '{', '}']);
        start = text.len() - rest.len();
        let end = statement_end(clean, start, first_word(rest) == "for");
        match end.unwrap_or_else(|_| next_statement(text, start)) {
            end if end == text.len() => return rest,
            end => start = end,
        }
    }
}

#[test]
fn the_statement_at_the_end_of_a_text_is_found() {
    let end = |text: &str| before(text, text.len());
    let statement = |text: &str| Before::Statement(text.into());
    assert_eq!(end(""), statement(""));
    assert_eq!(end("param m # mass\n"), statement(""));
    assert_eq!(end("derive (m\nparam a; particle p: mass m,\n "), statement("particle p: mass m,\n "));
    assert_eq!(end("for i in 1..n { rod r[i]: to (θ₁′, "), statement("rod r[i]: to (θ_1', "));
    assert_eq!(end("param m # the "), Before::Prose);
    assert_eq!(end("# the "), Before::Prose);
    assert_eq!(end("note \"With {T} and {{ the "), Before::Prose);
    assert_eq!(end("note \"With {T} and {2 "), Before::Mathematics);
    assert_eq!(before("problem \"\"\"A\nrod {m}\"\"\"", 13), Before::Prose);
}
