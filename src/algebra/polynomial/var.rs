//! The variables of polynomials.

/// An atom's number. An atom is numbered after everything inside it or in its relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    pub(in crate::algebra) fn numbered(number: usize) -> Self {
        Self(number as u32)
    }

    pub fn number(self) -> u32 {
        self.0
    }
}
