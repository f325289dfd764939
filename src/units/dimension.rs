//! Physical dimensions with unknowns in them, and the linear equations that settle the unknowns.

use std::collections::BTreeMap;
use std::ops::{Div, Mul};

use rug::Rational;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Axis {
    /// The index among the SI base units.
    Base(usize),
    Unknown(usize),
}

/// A product of powers. No exponent is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dimension(BTreeMap<Axis, Rational>);

impl Dimension {
    /// From the exponents of kg, m, s and the other base units.
    pub fn of(exponents: &[i32]) -> Self {
        let powers = exponents.iter().enumerate().filter(|(_, exponent)| **exponent != 0);
        Self(powers.map(|(base, exponent)| (Axis::Base(base), Rational::from(*exponent))).collect())
    }

    pub fn pure() -> Self {
        Self::default()
    }

    pub fn time() -> Self {
        Self::of(&[0, 0, 1])
    }

    pub fn energy() -> Self {
        Self::of(&[1, 2, -2])
    }

    pub fn pow(mut self, power: impl Into<Rational>) -> Self {
        let power = power.into();
        self.0.values_mut().for_each(|exponent| *exponent *= &power);
        self.0.retain(|_, exponent| !exponent.is_zero());
        self
    }

    /// Each base unit with its exponent, unless there is an unknown.
    pub fn bases(&self) -> Option<Vec<(usize, &Rational)>> {
        self.0
            .iter()
            .map(|(axis, exponent)| if let Axis::Base(base) = axis { Some((*base, exponent)) } else { None })
            .collect()
    }

    /// The dimension with every unknown taken as a pure number.
    pub fn known_part(mut self) -> Self {
        self.0.retain(|axis, _| matches!(axis, Axis::Base(_)));
        self
    }

    /// What is left once powers of `basis` are taken out. Each of those is such a rest of the ones before it.
    pub fn modulo(self, basis: &[Dimension]) -> Self {
        basis.iter().fold(self, |rest, one| {
            let power = one.0.first_key_value().and_then(|(axis, own)| Some(rest.0.get(axis)?.clone() / own));
            rest / one.clone().pow(power.unwrap_or_default())
        })
    }

    fn accumulate(&mut self, axis: Axis, exponent: Rational) {
        let total = self.0.remove(&axis).unwrap_or_default() + exponent;
        if !total.is_zero() {
            self.0.insert(axis, total);
        }
    }
}

impl Mul for Dimension {
    type Output = Self;
    fn mul(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(axis, exponent)| self.accumulate(axis, exponent));
        self
    }
}

impl Div for Dimension {
    type Output = Self;
    fn div(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(axis, exponent)| self.accumulate(axis, -exponent));
        self
    }
}

/// What each unknown has been found to be, in terms of earlier unknowns.
#[derive(Default)]
pub struct Unknowns(Vec<Option<Dimension>>);

impl Unknowns {
    pub fn fresh(&mut self) -> Dimension {
        self.0.push(None);
        Dimension(BTreeMap::from([(Axis::Unknown(self.0.len() - 1), Rational::from(1))]))
    }

    /// The dimension with all that has been found put into it.
    pub fn resolve(&mut self, dimension: &Dimension) -> Dimension {
        let mut resolved = Dimension::pure();
        for (axis, exponent) in &dimension.0 {
            let Some((index, found)) = self.take_found(*axis) else {
                resolved.accumulate(*axis, exponent.clone());
                continue;
            };
            let found = self.resolve(&found);
            resolved = resolved * found.clone().pow(exponent);
            self.0[index] = Some(found);
        }
        resolved
    }

    fn take_found(&mut self, axis: Axis) -> Option<(usize, Dimension)> {
        let Axis::Unknown(index) = axis else { return None };
        Some((index, self.0[index].take()?))
    }

    /// `None` where that rests on an unknown.
    pub fn are_equal(&mut self, a: &Dimension, b: &Dimension) -> Option<bool> {
        self.resolve(&(a.clone() / b.clone())).bases().map(|bases| bases.is_empty())
    }

    /// Makes the two equal, or says that they cannot be.
    pub fn equate(&mut self, a: &Dimension, b: &Dimension) -> bool {
        let mut ratio = self.resolve(&(a.clone() / b.clone()));
        match ratio.0.pop_last() {
            None => true,
            Some((Axis::Base(_), _)) => false,
            Some((Axis::Unknown(index), exponent)) => {
                self.0[index] = Some(ratio.pow(-exponent.recip()));
                true
            }
        }
    }
}
