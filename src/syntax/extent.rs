//! Where a statement begins and ends.

use super::clean::Clean;
use super::example;
use super::limits::NESTING;
use crate::diagnostic::{Diagnostic, Span};

pub fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or(text)
}

/// Where the next line that starts with a keyword begins.
pub fn next_statement(text: &str, start: usize) -> usize {
    let begins = |line: &str| example(first_word(line)).is_some() || line.starts_with('}');
    let mut breaks = text[start..].match_indices('\n').map(|(offset, _)| start + offset);
    breaks.find(|offset| begins(text[offset + 1..].trim_start_matches(' '))).unwrap_or(text.len())
}

/// Where the statement that starts here ends. Its brackets match, and nest within the limit.
pub fn statement_end(clean: &Clean, start: usize, is_loop: bool) -> Result<usize, Diagnostic> {
    let text = &clean.text;
    let span = |offset: usize| clean.span(offset, offset + 1);
    let mut open: Vec<(usize, char)> = Vec::new();
    let mut last = start;
    for (offset, letter) in text[start..].char_indices().map(|(offset, letter)| (start + offset, letter)) {
        match (letter, open.last()) {
            ('\n', None) if !continues(&text[start..last]) => return Ok(offset),
            (';' | '}', None) => return Ok(offset),
            ('{', None) if is_loop => return Ok(offset),
            ('\u{1b}', _) => {
                let error = Diagnostic::input("this is a terminal's colour code").at(span(offset));
                return Err(error.hint("copy the text without colours"));
            }
            ('(' | '[' | '{', _) => {
                open.push((offset, letter));
                NESTING.check(open.len(), span(offset))?;
            }
            (')', Some((_, '('))) | (']', Some((_, '['))) | ('}', Some((_, '{'))) => drop(open.pop()),
            (')' | ']' | '}', Some(&(opener, bracket))) => {
                let error = unclosed(bracket, span(opener));
                let same_line = !text[opener..offset].contains('\n');
                return Err(if same_line { error.label(span(offset), "this does not match it") } else { error });
            }
            (')' | ']', None) => {
                return Err(Diagnostic::input(format!("this `{letter}` closes nothing")).at(span(offset)));
            }
            _ => {}
        }
        if letter != ' ' && letter != '\n' {
            last = offset + letter.len_utf8();
        }
    }
    open.last().map_or(Ok(text.len()), |&(opener, bracket)| Err(unclosed(bracket, span(opener))))
}

fn unclosed(bracket: char, span: Span) -> Diagnostic {
    Diagnostic::input(format!("this `{bracket}` is never closed")).label(span, "it opens here")
}

fn continues(statement: &str) -> bool {
    statement.ends_with([',', '+', '-', '*', '/', '^', '·', '×', '=', '<', '>', ':']) || statement.ends_with(" where")
}
