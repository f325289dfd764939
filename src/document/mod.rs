//! What a report says, and in which order.

mod maths;

pub use maths::Maths;

/// Which report is wanted.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Tell the whole derivation.
    pub steps: bool,
    /// Give the problem and its questions, without the answers.
    pub sheet: bool,
    /// Places in the system's questions; all of them where this is `None`.
    pub only: Option<Vec<usize>>,
}
