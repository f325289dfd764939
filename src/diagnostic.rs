//! Places in a source file, and the one error type.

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
        self.labels.push(Label { span, text: text.into() });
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
}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}
