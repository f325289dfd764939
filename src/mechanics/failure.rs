//! Why a value could not be derived, before it is known which statement asked for it.

use crate::algebra::{Undefined, Unsolved};
use crate::diagnostic::{Diagnostic, Label, Span};

#[derive(Clone, Debug)]
pub enum Failure {
    Undefined(Undefined),
    /// The equations of motion leave it open. The labels are on the causes.
    Indeterminate(Box<Diagnostic>),
    /// The labels, if any, begin with the place of the error.
    Refused(Box<Diagnostic>),
}

pub type Outcome<T> = Result<T, Failure>;

impl Failure {
    /// The error, placed at this statement unless it has a place of its own.
    pub fn at(self, span: Span) -> Diagnostic {
        match self {
            Self::Undefined(Undefined::DivisionByZero) => Diagnostic::input("division by zero")
                .label(span, "a divisor here is zero on the constraints, or at the values given"),
            Self::Undefined(Undefined::NotReal) => Diagnostic::input("this has no real value")
                .label(span, "a root, a logarithm or an inverse function here is taken outside its domain"),
            Self::Indeterminate(mut diagnostic) => {
                diagnostic.labels.insert(0, Label { span, text: "asked for here".into() });
                *diagnostic
            }
            Self::Refused(diagnostic) if diagnostic.labels.is_empty() => diagnostic.at(span),
            Self::Refused(diagnostic) => *diagnostic,
        }
    }

    pub fn placed(self, span: Span) -> Self {
        self.at(span).into()
    }
}

impl From<Undefined> for Failure {
    fn from(undefined: Undefined) -> Self {
        Self::Undefined(undefined)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(Box::new(diagnostic))
    }
}

impl From<Unsolved> for Failure {
    fn from(unsolved: Unsolved) -> Self {
        match unsolved {
            Unsolved::Undefined(undefined) => undefined.into(),
            Unsolved::TooLarge => Diagnostic::limit("this is too large to work out in closed form").into(),
            Unsolved::Inconsistent(_) => Diagnostic::input("the equations for this contradict each other").into(),
        }
    }
}

/// `a`, `a and b`, `a, b and c`, with each name in backquotes.
pub fn listed(names: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} and {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}
