//! A number times powers of letters and of sums: what the search looks for a form of.

use smallvec::SmallVec;

use crate::algebra::{Ratio, Var};

/// The index of a primitive polynomial in the search's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SumId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Base {
    Letter(Var),
    Sum(SumId),
}

/// The bases are distinct and in order. An exponent is negative below the line, and never zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Product {
    pub number: Ratio,
    powers: SmallVec<[(Base, i32); 6]>,
}

impl Product {
    pub fn number(number: impl Into<Ratio>) -> Self {
        Self { number: number.into(), powers: SmallVec::new() }
    }

    pub fn one() -> Self {
        Self::number(1)
    }

    pub fn of(powers: impl IntoIterator<Item = (Base, i32)>) -> Self {
        powers.into_iter().fold(Self::one(), |product, (base, exponent)| product.with(base, exponent))
    }

    pub fn powers(&self) -> &[(Base, i32)] {
        &self.powers
    }

    pub fn letters(&self) -> impl Iterator<Item = (Var, i32)> {
        self.powers.iter().filter_map(|&(base, exponent)| match base {
            Base::Letter(var) => Some((var, exponent)),
            Base::Sum(_) => None,
        })
    }

    pub fn sums(&self) -> impl Iterator<Item = (SumId, i32)> {
        self.powers.iter().filter_map(|&(base, exponent)| match base {
            Base::Sum(sum) => Some((sum, exponent)),
            Base::Letter(_) => None,
        })
    }

    pub fn exponent(&self, base: Base) -> i32 {
        self.powers.iter().find(|(own, _)| *own == base).map_or(0, |(_, exponent)| *exponent)
    }

    /// Times this power.
    pub fn with(mut self, base: Base, exponent: i32) -> Self {
        match self.powers.binary_search_by_key(&base, |(own, _)| *own) {
            Ok(index) if self.powers[index].1 == -exponent => drop(self.powers.remove(index)),
            Ok(index) => self.powers[index].1 += exponent,
            Err(index) if exponent != 0 => self.powers.insert(index, (base, exponent)),
            Err(_) => {}
        }
        self
    }

    pub fn without(self, base: Base) -> Self {
        let exponent = self.exponent(base);
        self.with(base, -exponent)
    }

    pub fn scaled(mut self, factor: &Ratio) -> Self {
        if !factor.is_one() {
            self.number *= factor;
        }
        self
    }

    pub fn times(self, other: &Self) -> Self {
        self.times_power(other, 1)
    }

    pub fn over(self, other: &Self) -> Self {
        self.times_power(other, -1)
    }

    pub fn times_power(self, other: &Self, power: i32) -> Self {
        let scaled = match power {
            _ if other.number.is_one() => self,
            1 => self.scaled(&other.number),
            ..=0 => self.scaled(&other.number.inv().pow(power.unsigned_abs().into())),
            _ => self.scaled(&other.number.pow(power.unsigned_abs().into())),
        };
        other.powers.iter().fold(scaled, |product, &(base, exponent)| product.with(base, exponent * power))
    }

    /// The chosen powers, without the number.
    pub fn keeping(&self, keep: impl Fn(Base, i32) -> bool) -> Self {
        let powers = self.powers.iter().copied().filter(|&(base, exponent)| keep(base, exponent)).collect();
        Self { number: Ratio::one(), powers }
    }

    pub fn is_one(&self) -> bool {
        self.powers.is_empty() && self.number.is_one()
    }

    pub fn has_denominator(&self) -> bool {
        self.powers.iter().any(|(_, exponent)| *exponent < 0)
    }
}
