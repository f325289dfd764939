//! A fraction of polynomials, as it is stored.

use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};

/// Why an operation has no real value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    DivisionByZero,
    NotReal,
}

/// The denominator is kept in factors, so cancelling is trial division and needs no gcd. It is
/// never rationalised by a conjugate, which would bring poles that the value lacks.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value {
    pub(super) numerator: Poly,
    /// Primitive factors in order, with their powers.
    pub(super) denominator: Vec<(Poly, u32)>,
}

impl Value {
    pub fn number(value: impl Into<Ratio>) -> Self {
        Self { numerator: Poly::constant(value), denominator: Vec::new() }
    }

    pub fn numerator(&self) -> &Poly {
        &self.numerator
    }

    pub fn denominator(&self) -> &[(Poly, u32)] {
        &self.denominator
    }

    /// The denominator, multiplied out.
    pub fn divisor(&self) -> Poly {
        super::atom::reduced(
            self.denominator.iter().fold(Poly::constant(1), |all, (factor, power)| &all * &factor.pow(*power)),
        )
    }

    /// True only if it is zero; false may mean that the relations known here do not show it.
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    pub fn as_number(&self) -> Option<Ratio> {
        self.denominator.is_empty().then(|| self.numerator.as_constant())?
    }

    pub fn as_var(&self) -> Option<Var> {
        self.denominator.is_empty().then(|| self.numerator.as_var())?
    }

    pub(super) fn polys(&self) -> impl Iterator<Item = &Poly> {
        [&self.numerator].into_iter().chain(self.denominator.iter().map(|(factor, _)| factor))
    }

    /// Its atoms in order, without those inside them.
    pub fn vars(&self) -> Vec<Var> {
        let mut vars: Vec<_> = self.polys().flat_map(Poly::powers).map(|(var, _)| var).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }

    pub fn any_var(&self, wanted: impl Fn(Var) -> bool) -> bool {
        fn any(value: &Value, wanted: &dyn Fn(Var) -> bool) -> bool {
            value.polys().flat_map(Poly::powers).any(|(var, _)| wanted(var))
        }
        any(self, &wanted)
    }

    /// The number of terms above and below the line.
    pub fn terms(&self) -> usize {
        self.polys().map(Poly::len).sum()
    }

    /// A rough size in symbols, with everything multiplied out.
    pub fn weight(&self) -> usize {
        self.polys().map(|poly| poly.len() + poly.powers().count()).sum()
    }

    pub fn scaled(&self, factor: &Ratio) -> Self {
        if factor.is_zero() {
            return Self::default();
        }
        Self { numerator: self.numerator.scaled(factor), denominator: self.denominator.clone() }
    }
}

impl From<Var> for Value {
    fn from(var: Var) -> Self {
        Self { numerator: var.into(), denominator: Vec::new() }
    }
}
