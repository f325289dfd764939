//! The file that a report or an error is about.

use std::ops::Range;

use crate::diagnostic::Span;

/// A file's name as the user gave it, and its decoded text.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    pub(super) fn lines(self) -> Lines {
        let bytes = self.text.as_bytes();
        let ends_line = |at: &usize| bytes[*at] == b'\n' || bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        Lines([0].into_iter().chain((0..bytes.len()).filter(ends_line).map(|end| end + 1)).collect())
    }

    /// The span cut to the text and widened to whole characters.
    pub(super) fn range(self, span: Span) -> Range<usize> {
        let start = self.text.floor_char_boundary(span.start);
        start..self.text.ceil_char_boundary(span.end).max(start)
    }
}

/// Where each line starts, for finding the lines of many spans.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(&self, span: Span) -> usize {
        self.0.partition_point(|start| *start <= span.start)
    }

    pub fn start(&self, line: usize) -> usize {
        self.0[line - 1]
    }
}
