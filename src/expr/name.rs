//! A name, in the one spelling that every way of typing it leads to.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The letters that can also be typed as a word, with that word.
#[rustfmt::skip]
pub const SPELT_LETTERS: [(char, &str); 36] = [
    ('α', "alpha"), ('β', "beta"), ('γ', "gamma"), ('δ', "delta"), ('ε', "epsilon"), ('ζ', "zeta"),
    ('η', "eta"), ('θ', "theta"), ('ι', "iota"), ('κ', "kappa"), ('λ', "lambda"), ('μ', "mu"),
    ('ν', "nu"), ('ξ', "xi"), ('ο', "omicron"), ('π', "pi"), ('ρ', "rho"), ('σ', "sigma"),
    ('τ', "tau"), ('υ', "upsilon"), ('φ', "phi"), ('χ', "chi"), ('ψ', "psi"), ('ω', "omega"),
    ('Γ', "Gamma"), ('Δ', "Delta"), ('Θ', "Theta"), ('Λ', "Lambda"), ('Ξ', "Xi"), ('Π', "Pi"),
    ('Σ', "Sigma"), ('Υ', "Upsilon"), ('Φ', "Phi"), ('Ψ', "Psi"), ('Ω', "Omega"), ('ℓ', "ell"),
];

const SUBSCRIPT_DIGITS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];

/// A stem and an optional subscript, with Greek as letters and digits in ASCII: `θ` and `1`.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Name {
    stem: Arc<str>,
    subscript: Option<Arc<str>>,
}

impl Name {
    pub fn new(stem: &str) -> Self {
        Self { stem: stem.into(), subscript: None }
    }

    pub fn subscripted(stem: &str, subscript: impl fmt::Display) -> Self {
        Self { stem: stem.into(), subscript: Some(subscript.to_string().into()) }
    }

    pub fn stem(&self) -> &str {
        &self.stem
    }

    pub fn subscript(&self) -> Option<&str> {
        self.subscript.as_deref()
    }

    /// The spelling with Greek letters as words: `theta_1`.
    pub fn ascii(&self) -> String {
        match self.subscript() {
            Some(subscript) => format!("{}_{}", spell(&self.stem), spell(subscript)),
            None => spell(&self.stem),
        }
    }
}

fn spell(part: &str) -> String {
    let word = |letter| match SPELT_LETTERS.iter().find(|(known, _)| *known == letter) {
        Some((_, word)) => (*word).to_owned(),
        None => letter.to_string(),
    };
    part.chars().map(word).collect()
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.stem)?;
        match self.subscript() {
            None => Ok(()),
            Some(digits) if digits.bytes().all(|b| b.is_ascii_digit()) => {
                digits.bytes().try_for_each(|b| write!(f, "{}", SUBSCRIPT_DIGITS[usize::from(b - b'0')]))
            }
            Some(word) => write!(f, "_{word}"),
        }
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Ord for Name {
    /// Shorter subscripts come first, so that `x₂` stands before `x₁₀`.
    fn cmp(&self, other: &Self) -> Ordering {
        fn key(name: &Name) -> (&str, Option<(usize, &str)>) {
            (name.stem(), name.subscript().map(|s| (s.len(), s)))
        }
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
