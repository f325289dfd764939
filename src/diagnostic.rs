//! Places in a source file, the one error type, and warnings.

use serde::{Deserialize, Serialize};

use crate::expr::Expr;

/// Bytes of the decoded source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// What kind of trouble it is, which decides the exit status. The gravest is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fault {
    /// A limit was reached or a claim is undecided.
    Limit,
    /// A claim, a check or a snapshot failed.
    Failed,
    /// Bad input or usage.
    Input,
}

impl Fault {
    pub fn exit_status(self) -> u8 {
        match self {
            Self::Failed => 1,
            Self::Input => 2,
            Self::Limit => 3,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub span: Span,
    pub text: String,
    /// For the error at this place. An editor offers them, and the hints say the same in words.
    pub fixes: Vec<Fix>,
}

/// One change to the file that mends an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fix {
    Replace(Span, String),
    /// A new statement, outside any loop.
    Declare(String),
}

/// A fact that bears on an error. The formula, if any, is printed after the text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub text: String,
    pub formula: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub fault: Fault,
    pub message: String,
    /// The first is the place of the error; the others are related places.
    pub labels: Vec<Label>,
    pub remarks: Vec<Remark>,
    /// What to do about it.
    pub hints: Vec<String>,
}

impl Diagnostic {
    pub fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, message: message.into(), labels: Vec::new(), remarks: Vec::new(), hints: Vec::new() }
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Fault::Input, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Fault::Limit, message)
    }

    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into(), fixes: Vec::new() });
        self
    }

    pub fn remark(mut self, text: impl Into<String>) -> Self {
        self.remarks.push(Remark { text: text.into(), formula: None });
        self
    }

    pub fn showing(mut self, text: impl Into<String>, formula: Expr) -> Self {
        self.remarks.push(Remark { text: text.into(), formula: Some(formula) });
        self
    }

    pub fn hint(mut self, text: impl Into<String>) -> Self {
        self.hints.push(text.into());
        self
    }

    /// Text with a gap in it is an example or an excerpt, and mends nothing. A comment in it would swallow the rest.
    pub fn fix(mut self, fix: Fix) -> Self {
        let (Fix::Replace(_, text) | Fix::Declare(text)) = &fix;
        if let Some(place) = self.labels.first_mut().filter(|_| !text.trim_start_matches('#').contains(['…', '#'])) {
            place.fixes.push(fix);
        }
        self
    }

    /// Offers this text for what stands at the place of the error.
    pub fn replacement(self, text: impl Into<String>) -> Self {
        let span = self.labels.first().map_or_else(Span::default, |place| place.span);
        self.fix(Fix::Replace(span, text.into()))
    }

    /// Hints at this text, and offers it for what stands at `span`.
    pub fn write(self, span: Span, text: &str) -> Self {
        self.hint(format!("write `{text}`")).fix(Fix::Replace(span, text.into()))
    }

    /// What stands at the place of the error is likely a slip for this word.
    pub fn did_you_mean(self, word: &str) -> Self {
        self.hint(format!("did you mean `{word}`?")).replacement(word)
    }
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

/// Something that the writer may not have meant. It changes no result, and no status but under `--strict`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning(pub Diagnostic);

impl Warning {
    pub fn new(message: impl Into<String>, span: Span) -> Self {
        Self(Diagnostic::input(message).at(span))
    }

    pub fn remark(self, text: impl Into<String>) -> Self {
        Self(self.0.remark(text))
    }

    pub fn hint(self, text: impl Into<String>) -> Self {
        Self(self.0.hint(text))
    }

    pub fn replacement(self, text: impl Into<String>) -> Self {
        Self(self.0.replacement(text))
    }

    pub fn span(&self) -> Span {
        self.0.labels.first().map_or_else(Span::default, |label| label.span)
    }
}
