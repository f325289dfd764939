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
    /// It has no meaning on a graph.
    Declined,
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
                diagnostic.labels.insert(0, Label { span, text: "asked for here".into(), fixes: Vec::new() });
                *diagnostic
            }
            Self::Refused(diagnostic) if diagnostic.labels.is_empty() => diagnostic.at(span),
            Self::Refused(diagnostic) => *diagnostic,
            Self::Declined => {
                Diagnostic::limit("this has no closed form for a mechanism that is worked in steps").at(span)
            }
        }
    }

    pub fn located(self, span: Span) -> Self {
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
            Unsolved::Undecided => undecided("a coefficient of the equations is zero").into(),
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

/// For what seems to be so at the sample, where only exact algebra could show it.
pub fn undecided(whether: &str) -> Diagnostic {
    Diagnostic::limit(format!("it cannot be decided whether {whether}"))
        .remark("no state that was tried shows otherwise, but exact algebra did not prove it")
}
