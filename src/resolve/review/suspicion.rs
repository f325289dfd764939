//! What is suspected while expressions are read.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::diagnostic::{Span, Warning};
use crate::expr::Name;
use crate::resolve::lexeme::Cursor;
use crate::resolve::scope::Scope;
use crate::units::WrittenUnit;

#[derive(Default)]
pub struct Suspicions {
    pub doubts: BTreeMap<Span, Doubt>,
    /// By the span of the first word of what could be a unit.
    pub measures: BTreeMap<Span, Measured>,
}

pub struct Doubt {
    pub warning: Warning,
    /// The offset of a name whose declaration the warning is to show.
    pub about: Option<usize>,
    /// What must be true for the warning to apply.
    pub condition: Option<Dependence>,
}

/// That a named expression varies: with this coordinate, or at all.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Dependence {
    pub of: Name,
    pub on: Option<Name>,
}

/// A number followed by declared names that also spell a unit. Dimensions must tell which is meant.
pub struct Measured {
    pub span: Span,
    /// Of the words after the number.
    pub words: Span,
    pub unit: WrittenUnit,
    /// The words as factors: ` * k * g` for `kg`.
    pub product: String,
    /// How many factors of its term stand before the number.
    pub factors_before: usize,
    /// Whether it stands in the value of a case or a `where`.
    pub is_given: bool,
}

impl Suspicions {
    pub fn mark_as_given(&mut self, value: Span) {
        let inside = Span { end: value.start, ..value }..Span { start: value.end, ..value };
        self.measures.range_mut(inside).for_each(|(_, measured)| measured.is_given = true);
    }
}

/// Inspects the expression that is being read.
pub struct Review<'a> {
    pub scope: &'a Scope<'a>,
    pub found: &'a mut Suspicions,
}

impl Review<'_> {
    pub fn warn(&mut self, warning: Warning) {
        self.found.doubts.entry(warning.span()).or_insert(Doubt { warning, about: None, condition: None });
    }

    /// Both readings are in the language's own notation.
    pub(super) fn warn_of_reading(&mut self, cursor: &Cursor, part: Range<usize>, taken: &str, other: &str) {
        let span = cursor.span(part.clone());
        let message = format!("`{}` is read as `{taken}`, not as `{other}`", self.scope.quote(span));
        let Warning(warning) = Warning::new(message, span).hint("write the one that you mean");
        self.warn(Warning(cursor.offering(warning, part, [other, taken])));
    }
}
