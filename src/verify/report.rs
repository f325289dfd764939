//! A derivation with the outcome of its checks.

use serde::{Deserialize, Serialize};

use crate::derivation::{Condition, Derivation, Ground};
use crate::diagnostic::{Diagnostic, Warning};
use crate::expr::Expr;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// Without the cases that cannot meet their result's `where`.
    pub derivation: Derivation,
    /// One for each of the system's claims.
    pub verdicts: Vec<Verdict>,
    /// For each claim, how far the search for a state that refutes it went.
    pub extents: Vec<Extent>,
    /// The formulas that failed the check or could not be checked. While there is one, no
    /// document may call anything checked.
    pub failed_checks: Vec<Diagnostic>,
    /// The refuted and undecided claims, as errors with their states and values.
    pub failed_claims: Vec<Diagnostic>,
    /// Those of the system, and then any that the check adds.
    pub warnings: Vec<Warning>,
    pub coverage: Coverage,
    /// The value of each component of every printed form that is a pure number.
    pub values: Vec<(Expr, Vec<f64>)>,
    /// Each other printed form whose constants are hard to read, and the same with them rounded.
    pub rounded: Vec<(Expr, Expr)>,
    pub integrated: Vec<Integrated>,
}

/// A result that is known as a number alone, from two integrations that agree to 12 digits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Integrated {
    pub question: usize,
    pub case: Option<usize>,
    /// Its components at the first instant that meets its `where`, and at the next few if they differ.
    pub values: Vec<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Proved(Ground),
    Supported(Evidence),
    Refuted,
    Undecided,
}

impl Report {
    /// The proof of this claim does not apply where one of these is zero.
    pub fn exceptions(&self, claim: usize) -> &[Expr] {
        let proof = self.derivation.proofs.get(claim).filter(|_| matches!(self.verdicts[claim], Verdict::Proved(_)));
        proof.map_or(&[], |proof| &proof.exceptions)
    }

    pub fn proof_conditions(&self, claim: usize) -> Vec<Condition> {
        self.exceptions(claim).iter().cloned().map(Condition::NonZero).collect()
    }
}

impl Verdict {
    /// Whether it stands because no state was found against it.
    pub fn rests_on_search(&self) -> bool {
        matches!(self, Self::Supported(evidence) if *evidence != Evidence::Witness)
    }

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
    /// A root or an operator in it is known only as a number.
    Estimate,
    /// It held to 50 digits at each state, and is too large to multiply out, or holds on one branch alone.
    States,
}

/// How far a search went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub states: usize,
    pub motions: usize,
    /// The time that the longest motion was followed to, rounded down to three digits.
    pub until: f64,
    /// The free values were scaled by up to so many powers of ten, up and down.
    pub decades: Option<i32>,
}

impl Extent {
    pub(super) fn add_motion(&mut self, until: f64) {
        let written = format!("{until:.9e}");
        let rounded = written.split_once('e').and_then(|(digits, power)| format!("{digits:.4}e{power}").parse().ok());
        (self.motions, self.until) = (self.motions + 1, self.until.max(rounded.unwrap_or(until)));
    }
}

/// What the check of the printed formulas came to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub digits: u32,
    pub states: usize,
    /// Along how many motions each form in initial values was checked; 0 if there is no such form.
    pub motions: usize,
}
