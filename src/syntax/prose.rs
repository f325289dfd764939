//! The contents of strings, which are taken from the file as typed.

use pest::Parser;
use unicode_normalization::UnicodeNormalization;

use super::clean::{Clean, TRIPLE};
use super::expression::{Pairs, Read};
use super::extent::statement_end;
use super::{Chain, Grammar, Prose, Rule, complaint};
use crate::diagnostic::{Diagnostic, Span};

const LITERAL_BRACE: &str = "in a note, `{…}` is mathematics; write `{{` and `}}` for the braces themselves";

pub fn title(source: &str, quoted: Span) -> String {
    let inside = inside(source, quoted);
    plain(&source[inside.start..inside.end]).replace('\n', " ")
}

pub fn note(source: &str, quoted: Span) -> Read<Vec<Prose>> {
    let Span { start: mut at, end } = inside(source, quoted);
    let mut pieces = Vec::new();
    let mut text = String::new();
    while let Some(letter) = source[at..end].chars().next() {
        let rest = &source[at..end];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text.push(letter);
            at += 2;
        } else if letter == '{' {
            let unclosed = || Diagnostic::input("this `{` is never closed").at(Span { start: at, end: at + 1 });
            let length = group_length(rest).ok_or_else(|| unclosed().hint(LITERAL_BRACE))?;
            if ends_in_command(&text) {
                text.push_str(&rest[..length]);
            } else {
                pieces.push(Prose::Text(plain(&std::mem::take(&mut text))));
                pieces.push(Prose::Maths(mathematics(source, Span { start: at + 1, end: at + length - 1 })?));
            }
            at += length;
        } else {
            text.push(letter);
            at += letter.len_utf8();
        }
    }
    pieces.push(Prose::Text(plain(&text)));
    pieces.retain(|piece| !matches!(piece, Prose::Text(text) if text.is_empty()));
    Ok(pieces)
}

fn inside(source: &str, quoted: Span) -> Span {
    if let Some(text) = source[quoted.start..quoted.end].strip_prefix(TRIPLE).and_then(|own| own.strip_suffix(TRIPLE)) {
        let start = quoted.start + TRIPLE.len() + text.len() - text.trim_start().len();
        return Span { start, end: start + text.trim().len() };
    }
    let mut letters = source[quoted.start..quoted.end].chars();
    let (first, last) = (letters.next().map_or(0, char::len_utf8), letters.next_back().map_or(0, char::len_utf8));
    Span { start: quoted.start + first, end: quoted.end - last }
}

/// A line break is a space, and an empty line is a line feed.
fn plain(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let mut joined = plain_line(lines[0]);
    for (place, line) in lines.iter().enumerate().skip(1) {
        let is_empty = line.trim().is_empty() && place + 1 < lines.len();
        if !joined.ends_with('\n') {
            joined = joined.trim_end().to_owned() + if is_empty { "\n" } else { " " };
        }
        joined += plain_line(line).trim_start();
    }
    joined
}

/// Composed, without what cannot be seen, and with plain spaces.
fn plain_line(text: &str) -> String {
    let spaced = text.replace("\\\"", "\"").replace(char::is_whitespace, " ");
    let unseen =
        |letter: char| letter.is_control() || matches!(letter, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{ad}');
    spaced.chars().filter(|letter| !unseen(*letter)).nfc().collect()
}

/// The length of the braces that `text` starts with, and all between them.
fn group_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    };
    text.find(closes).map(|offset| offset + 1)
}

/// Braces that are a command's argument, as in `\emph{…}` or `\frac{…}{…}`, are text about LaTeX.
fn ends_in_command(text: &str) -> bool {
    let stem = text.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric());
    text.ends_with('}') || (stem.len() < text.len() && stem.ends_with('\\'))
}

fn mathematics(source: &str, part: Span) -> Read<Chain> {
    let clean = Clean::new(source, part);
    let read = || {
        statement_end(&clean, 0, false)?;
        let mut parsed = Grammar::parse(Rule::mathematics, &clean.text)
            .map_err(|error| complaint::unexpected(&clean, 0..clean.text.len(), &error))?;
        Pairs { clean: &clean, base: 0 }.chain(parsed.next().expect("mathematics that parses is a chain"))
    };
    read().map_err(|error: Diagnostic| error.hint(LITERAL_BRACE))
}

/// The text at this span, on one line and cut to a length that suits a message.
pub fn excerpt(source: &str, span: Span) -> String {
    let text = source[span.start..span.end].split_whitespace().take(40).collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text,
    }
}
