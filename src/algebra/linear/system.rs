//! What both ways of solving a linear system share.

use std::collections::BTreeMap;

use crate::algebra::budget::Budget;
use crate::algebra::sample::{Point, Scrutiny};
use crate::algebra::signs::{Assumptions, Definite};
use crate::algebra::value::{Undefined, Value};

/// What a solve needs to know of the set that its coefficients are taken on.
pub struct Domain<'a> {
    pub assumed: &'a Assumptions,
    /// A generic point of it.
    pub point: &'a Point,
    /// A value that is equal there and no longer.
    pub tidy: &'a dyn Fn(&Value) -> Value,
    /// True only if exact algebra shows the value zero there.
    pub shows_zero: &'a dyn Fn(&Value) -> bool,
}

impl Domain<'_> {
    /// Whether it is certainly not zero all over the set.
    pub(super) fn shows_nonzero(&self, value: &Value) -> bool {
        self.point.shows_nonzero(value, Scrutiny::Quick)
            || value.definite(self.assumed).is_some_and(Definite::is_strict)
            || self.point.shows_nonzero(value, Scrutiny::Thorough)
    }
}

/// How far a closed form is pursued.
#[derive(Clone, Copy)]
pub struct Effort {
    pub budget: Budget,
    /// The most terms that a factor of a determinant may have.
    pub longest_divisor: usize,
}

/// The work that a closed form may take: this much, and some more for each equation.
const CLOSED_FORM_WORK: (u64, u64) = (12_000, 300);
/// A closed form reads better as steps if a factor of its determinant has more terms than this.
const LONGEST_DIVISOR: usize = 10;

impl Effort {
    /// For a closed form that is to be printed.
    pub fn readable(equations: usize) -> Self {
        let budget = Budget::of(CLOSED_FORM_WORK.0 + CLOSED_FORM_WORK.1 * equations as u64);
        Self { budget, longest_divisor: LONGEST_DIVISOR }
    }
}

#[derive(Debug)]
pub enum Unsolved {
    TooLarge,
    /// This equation contradicts the others.
    Inconsistent(usize),
    /// A coefficient is not shown to be zero, nor shown not to be.
    Undecided,
    Undefined(Undefined),
}

impl From<Undefined> for Unsolved {
    fn from(undefined: Undefined) -> Self {
        Self::Undefined(undefined)
    }
}

/// Σ entry · unknown + constant = 0
#[derive(Clone, Default)]
pub(super) struct Row {
    pub entries: BTreeMap<usize, Value>,
    pub constant: Value,
}

impl Row {
    /// Its left side, with these values for the unknowns.
    pub fn at(&self, values: &[Value]) -> Value {
        self.entries.iter().map(|(column, entry)| entry * &values[*column]).chain([self.constant.clone()]).sum()
    }
}
