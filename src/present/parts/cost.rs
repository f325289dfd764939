//! The one measure by which forms are compared.

use std::iter::Sum;
use std::ops::Add;

/// A name, a number, an exponent or a function's application.
pub const SYMBOL: u32 = 100;
/// More for each mention of a speed, g or an applied force, so that terms are collected by them.
pub const SPEED_OR_FORCE: u32 = 25;
/// More for sin 2θ, which has to save a symbol to displace sin θ cos θ.
pub const MULTIPLE_ANGLE: u32 = 45;
/// More for cos 3θ or sin 2(θ − φ), which hide the powers that a reader would look for.
pub const FAR_MULTIPLE: u32 = 400;
pub const BRACKET: u32 = 12;
/// A bracket inside a bracket has to save two symbols.
pub const NESTED_BRACKET: u32 = 105;
/// A sum of constants such as (m₁ + m₂) reads as one thing, wherever it stands.
pub const NESTED_CONSTANT: u32 = 20;
pub const FRACTION: u32 = 25;
/// More for a fraction in a bracket, which makes the bracket tall.
pub const NESTED_FRACTION: u32 = 30;
/// A fraction above or below another's line has to save two symbols.
pub const STACKED_FRACTION: u32 = 110;
/// A sum with both signs in it, so that 1 + sin² θ beats 2 − cos² θ.
pub const MIXED_SIGNS: u32 = 5;

/// A sine both outside and inside a bracket, as in (3 sin θ − 2) sin θ, has to save two symbols.
pub const SPLIT_POWER: u32 = 105;
/// What a sum may cost more for showing its sign: a² cos² θ + b² sin² θ, not a² + (b² − a²) sin² θ.
pub const HIDDEN_SIGN: u32 = 150;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Where it stands by itself.
    pub open: u32,
    /// What its brackets add once it is in a bracket.
    pub nesting: u32,
    /// What its fractions add once it is in a fraction.
    pub stacking: u32,
}

impl Cost {
    pub fn of(open: u32) -> Self {
        Self { open, ..Self::default() }
    }

    /// The first nested bracket does most of the harm.
    pub fn enclosed(self) -> u32 {
        self.open + self.nesting.min(NESTED_BRACKET) + self.nesting.saturating_sub(NESTED_BRACKET) / 4
    }
}

impl Add for Cost {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            open: self.open + other.open,
            nesting: self.nesting + other.nesting,
            stacking: self.stacking + other.stacking,
        }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}
