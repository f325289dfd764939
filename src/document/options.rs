//! What a report is to hold.

use serde::{Deserialize, Serialize};

use crate::derivation::Method;

/// Which report is wanted.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Options {
    /// Tell the whole derivation.
    pub steps: bool,
    pub method: Method,
    /// Add the sketch and the free-body diagrams.
    pub figures: bool,
    /// Its place on a sheet of several problems, from 1.
    pub number: Option<usize>,
    /// The title of that sheet, with the first problem.
    pub title: Option<String>,
    /// The label of a result without a name also tells its `in` and its `where`.
    pub full_labels: bool,
    /// Give the problem and its questions, without the answers.
    pub sheet: bool,
    /// Indices of the system's questions, in order; all of them where this is `None`.
    pub only: Option<Vec<usize>>,
}

impl Options {
    pub fn wants(&self, question: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only.binary_search(&question).is_ok())
    }
}
