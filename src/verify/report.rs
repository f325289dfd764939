//! A derivation with the outcome of its checks.

use serde::{Deserialize, Serialize};

use crate::derivation::{Derivation, Ground};
use crate::diagnostic::Diagnostic;
use crate::expr::Expr;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// Without the cases that cannot meet their result's `where`.
    pub derivation: Derivation,
    /// One for each of the system's claims.
    pub verdicts: Vec<Verdict>,
    /// The formulas that failed the check or could not be checked. While there is one, no
    /// document may call anything checked.
    pub failed_checks: Vec<Diagnostic>,
    /// The refuted and undecided claims, as errors with their states and values.
    pub failed_claims: Vec<Diagnostic>,
    pub coverage: Coverage,
    /// The value of each component of every printed form that is a pure number.
    pub values: Vec<(Expr, Vec<f64>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Proved(Ground),
    Supported(Evidence),
    Refuted,
    Undecided,
}

impl Verdict {
    /// How many there are of each kind that occurs: `12 proved, 1 refuted`.
    pub fn counts(verdicts: &[Self]) -> String {
        let word = |verdict: &Self| match verdict {
            Self::Proved(_) => "proved",
            Self::Supported(_) => "supported",
            Self::Refuted => "refuted",
            Self::Undecided => "undecided",
        };
        let count = |kind| match verdicts.iter().filter(|verdict| word(verdict) == kind).count() {
            0 => None,
            count => Some(format!("{count} {kind}")),
        };
        ["proved", "supported", "refuted", "undecided"].into_iter().filter_map(count).collect::<Vec<_>>().join(", ")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Evidence {
    /// A bound held all over the states and motions that were tried.
    Bound,
    /// The value agrees to the digits written.
    Digits,
    /// One state shows that the property fails.
    Witness,
    /// It held along motions that are known only by integration.
    Integration,
}

/// What the check of the printed formulas came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub digits: u32,
    pub states: usize,
    /// Along how many motions each form in initial values was checked; 0 if there is no such form.
    pub motions: usize,
}
