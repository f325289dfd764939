//! An editor's text as the front end reads it, and the way between the places of the two.

use lsp_types::{Position, Range, TextEdit};

use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{OTHER_LINE_ENDS, decode};

pub struct Text {
    /// Decoded, as a file on disk is. Spans count its bytes.
    pub source: String,
    /// Why it is no `.cons` text at all. The source is then empty.
    pub error: Option<Diagnostic>,
    /// Where each line of the source starts in it and in the editor, which knows fewer ends of lines.
    starts: Vec<(usize, Position)>,
    pub line_end: &'static str,
}

impl Text {
    pub fn new(typed: &str) -> Self {
        let line_end = if typed.contains("\r\n") { "\r\n" } else { "\n" };
        let typed = typed.replace("\r\n", "\n");
        let (source, error) = match decode(typed.replace('\r', "\n").as_bytes()) {
            Ok(source) => (source, None),
            Err(error) => (String::new(), Some(error)),
        };
        let mut positions = vec![Position::new(0, typed.starts_with('\u{feff}').into())];
        let mut at = Position::default();
        for letter in typed.chars() {
            at = match letter {
                '\n' | '\r' => Position::new(at.line + 1, 0),
                _ => Position::new(at.line, at.character + letter.len_utf16() as u32),
            };
            positions.extend((letter == '\n' || OTHER_LINE_ENDS.contains(&letter)).then_some(at));
        }
        let offsets = [0].into_iter().chain(source.match_indices('\n').map(|(end, _)| end + 1));
        Self { starts: offsets.zip(positions).collect(), source, error, line_end }
    }

    /// Columns count UTF-16 code units.
    pub fn position(&self, offset: usize) -> Position {
        let offset = self.source.floor_char_boundary(offset);
        let (start, first) = self.starts[self.starts.partition_point(|(start, _)| *start <= offset) - 1];
        Position::new(first.line, first.character + self.source[start..offset].encode_utf16().count() as u32)
    }

    /// A place beyond the end of a line is that end.
    pub fn offset(&self, position: Position) -> usize {
        let (start, first) =
            self.starts[self.starts.partition_point(|(_, first)| *first <= position).saturating_sub(1)];
        let mut left =
            if first.line == position.line { position.character.saturating_sub(first.character) } else { u32::MAX };
        let is_beyond = |letter: char| {
            let rest = left.checked_sub(letter.len_utf16() as u32).filter(|_| letter != '\n');
            left = rest.unwrap_or_default();
            rest.is_none()
        };
        self.source[start..].find(is_beyond).map_or(self.source.len(), |length| start + length)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn edit(&self, span: Span, text: impl Into<String>) -> TextEdit {
        TextEdit::new(self.range(span), text.into())
    }

    /// The letters, digits and underscores about this offset, from the first letter on.
    pub fn word_at(&self, offset: usize) -> Span {
        let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
        let start = self.source[..offset].trim_end_matches(is_part).len();
        let end = self.source.len() - self.source[offset..].trim_start_matches(is_part).len();
        Span { start: self.source[start..offset].find(char::is_alphabetic).map_or(offset, |skip| start + skip), end }
    }

    pub fn at(&self, span: Span) -> &str {
        &self.source[span.start..span.end]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_the_editors_however_the_lines_end() {
        let text = Text::new("\u{feff}a\r\nθ₁′ 𝑚 b\r\r\nc\u{2028}d");
        for (letter, line, column) in [('a', 0, 1), ('b', 1, 7), ('c', 3, 0), ('d', 3, 2)] {
            let (offset, position) = (text.source.find(letter).unwrap(), Position::new(line, column));
            assert_eq!((text.position(offset), text.offset(position)), (position, offset));
        }
    }

    #[test]
    fn a_place_outside_the_text_is_the_nearest_inside() {
        let text = Text::new("𝑚\nb");
        let offsets = [(0, 1), (0, 9), (7, 0)].map(|(line, column)| text.offset(Position::new(line, column)));
        assert_eq!(offsets, [0, 4, 6]);
    }
}
