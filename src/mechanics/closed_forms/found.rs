//! A closed form, and the error for the lack of one.

use crate::algebra::Value;
use crate::diagnostic::Diagnostic;
use crate::mechanics::failure::Failure;

/// With what [`Closed`](crate::derivation::Closed) says of it.
#[derive(Default)]
pub struct Found {
    pub value: Value,
    pub presumed: Vec<Value>,
    pub margins: Vec<Value>,
    pub operand: Option<Value>,
    pub period: Option<Value>,
    pub settled_start: Vec<Value>,
}

impl From<Value> for Found {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

pub fn not_found(what: &str) -> Failure {
    Diagnostic::limit(format!("no closed form was found for this {what}")).into()
}
