//! The form in which polynomials pass to and from an engine.

use super::ratio::Ratio;

/// Terms with whole coefficients and an exponent for every variable, in falling lexicographic order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dense {
    variables: usize,
    exponents: Vec<u32>,
    coefficients: Vec<Ratio>,
}

impl Dense {
    /// Zero, with room for this many terms.
    pub fn with_capacity(variables: usize, terms: usize) -> Self {
        Self { variables, exponents: Vec::with_capacity(variables * terms), coefficients: Vec::with_capacity(terms) }
    }

    /// Adds a term that is less than all before it.
    pub fn push(&mut self, coefficient: Ratio, exponents: &[u32]) {
        assert_eq!(exponents.len(), self.variables);
        debug_assert!(coefficient.is_integer() && !coefficient.is_zero());
        debug_assert!(self.terms().next_back().is_none_or(|(_, last)| exponents < last));
        self.coefficients.push(coefficient);
        self.exponents.extend(exponents);
    }

    pub fn variables(&self) -> usize {
        self.variables
    }

    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&Ratio, &[u32])> + ExactSizeIterator {
        let exponents = |index: usize| &self.exponents[index * self.variables..][..self.variables];
        self.coefficients.iter().enumerate().map(move |(index, coefficient)| (coefficient, exponents(index)))
    }

    pub(super) fn is_constant(&self) -> bool {
        self.exponents.iter().all(|exponent| *exponent == 0)
    }

    pub(super) fn with_positive_lead(mut self) -> Self {
        if self.coefficients.first().is_some_and(Ratio::is_negative) {
            self.coefficients.iter_mut().for_each(|coefficient| *coefficient = -&*coefficient);
        }
        self
    }
}
