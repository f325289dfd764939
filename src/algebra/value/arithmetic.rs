//! Arithmetic, which keeps each value reduced by the relations of its atoms and cancelled.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use rustc_hash::FxHashMap;

use super::atom::{Atom, has_mixed_angles, has_mixed_roots, reduced};
use super::factor::{numeric_inverse, quotient_by_relations};
use super::fraction::{Undefined, Value};
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};

impl Value {
    pub(in crate::algebra) fn new(numerator: Poly, factors: impl IntoIterator<Item = (Poly, u32)>) -> Self {
        let mut numerator = reduced(numerator);
        if numerator.is_zero() {
            return Self::default();
        }
        let mut powers: BTreeMap<Poly, u32> = BTreeMap::new();
        for (factor, power) in factors {
            *powers.entry(factor).or_default() += power;
        }
        let mut denominator: Vec<_> = powers.into_iter().collect();
        // Plain division first: sin² θ over sin² θ (1 + cos θ) must lose the sine.
        for divide in [Poly::over, |above: &Poly, below: &Poly| quotient_by_relations(above, below)] {
            for (factor, power) in &mut denominator {
                while *power > 0
                    && let Some(quotient) = divide(&numerator, factor)
                {
                    numerator = quotient;
                    *power -= 1;
                }
            }
        }
        denominator.retain(|(_, power)| *power > 0);
        let value = Self { numerator, denominator };
        let value = if has_mixed_roots() { value.in_common_roots() } else { value };
        if has_mixed_angles() { value.in_common_angles() } else { value }
    }

    /// Another numerator over the same denominator.
    pub fn with_numerator(&self, numerator: Poly) -> Self {
        Self::new(numerator, self.denominator.iter().cloned())
    }

    pub fn pow(&self, exponent: u32) -> Self {
        match exponent {
            0 => Self::number(1),
            1 => self.clone(),
            _ if exponent.is_multiple_of(2) => (self * self).pow(exponent / 2),
            _ => self * &self.pow(exponent - 1),
        }
    }

    pub fn powi(&self, exponent: i64) -> Result<Self, Undefined> {
        let base = if exponent < 0 { self.inverse()? } else { self.clone() };
        Ok(base.pow(exponent.unsigned_abs() as u32))
    }

    pub fn inverse(&self) -> Result<Self, Undefined> {
        if self.is_zero() {
            return Err(Undefined::DivisionByZero);
        }
        let (content, factors) = self.numerator.factors_by_relations();
        let above =
            self.denominator.iter().fold(Poly::constant(content.inv()), |all, (f, power)| &all * &f.pow(*power));
        let mut below = Vec::new();
        let mut inverse = Self::number(1);
        for (factor, power) in factors {
            match factor.as_var().and_then(|var| Some((var, var.relation()?))) {
                // 1/cos is cos/(1 − sin²), which has the same poles and only one spelling.
                Some((var, (degree, value))) => {
                    let over_value = match *var.atom() {
                        Atom::Trig(..) => {
                            let (sign, factors) = value.factors();
                            Self::new(Poly::constant(sign), factors)
                        }
                        _ => Self::from(value).inverse()?,
                    };
                    inverse = &inverse * &(&Self::from(factor.pow(degree - 1)) * &over_value).pow(power);
                }
                None => match numeric_inverse(&factor) {
                    Some(number) => inverse = &inverse * &Self::from(number).pow(power),
                    None => below.push((factor, power)),
                },
            }
        }
        Ok(&inverse * &Self::new(above, below))
    }

    pub fn over(&self, divisor: &Self) -> Result<Self, Undefined> {
        Ok(self * &divisor.inverse()?)
    }

    /// Puts `value` for `var` where it stands by itself, and not inside other atoms.
    pub fn with_var(&self, var: Var, value: &Self) -> Result<Self, Undefined> {
        self.map_polys(|poly| {
            let coefficients = poly.coefficients(var).into_iter().rev();
            Ok(coefficients.fold(Self::default(), |sum, coefficient| &(&sum * value) + &Self::from(coefficient)))
        })
    }

    /// The fraction of the images of the numerator and of the factors below it.
    pub fn map_polys(&self, mut map: impl FnMut(&Poly) -> Result<Self, Undefined>) -> Result<Self, Undefined> {
        let mut image = map(&self.numerator)?;
        let mut unchanged = Vec::new();
        for (factor, power) in &self.denominator {
            let mapped = map(factor)?;
            if mapped.denominator.is_empty() && mapped.numerator == *factor {
                unchanged.push((factor.clone(), *power));
            } else {
                image = &image * &mapped.inverse()?.pow(*power);
            }
        }
        Ok(if unchanged.is_empty() {
            image
        } else {
            Self::new(image.numerator, unchanged.into_iter().chain(image.denominator))
        })
    }

    /// The numerators of these values over their least common denominator, and that denominator.
    pub fn common_denominator(values: &[Self]) -> (Vec<Poly>, Vec<(Poly, u32)>) {
        let mut common: BTreeMap<&Poly, u32> = BTreeMap::new();
        for (factor, power) in values.iter().flat_map(|value| &value.denominator) {
            let greatest = common.entry(factor).or_default();
            *greatest = (*greatest).max(*power);
        }
        let widened = |value: &Self| {
            let own =
                |factor: &Poly| value.denominator.iter().find(|(own, _)| own == factor).map_or(0, |(_, power)| *power);
            let lacking = common.iter().fold(Poly::constant(1), |all, (factor, power)| match power - own(factor) {
                0 => all,
                lacking => &all * &factor.pow(lacking),
            });
            &value.numerator * &lacking
        };
        (
            values.iter().map(widened).collect(),
            common.iter().map(|(factor, power)| ((*factor).clone(), *power)).collect(),
        )
    }
}

impl From<Poly> for Value {
    fn from(poly: Poly) -> Self {
        Self::new(poly, [])
    }
}

impl std::iter::Sum for Value {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        fn sum(mut values: Vec<Value>) -> Value {
            values.retain(|value| !value.is_zero());
            if values.len() <= 1 {
                return values.pop().unwrap_or_default();
            }
            let (numerators, denominator) = Value::common_denominator(&values);
            Value::new(numerators.into_iter().sum(), denominator)
        }
        sum(values.collect())
    }
}

impl Add for &Value {
    type Output = Value;
    fn add(self, other: Self) -> Value {
        [self.clone(), other.clone()].into_iter().sum()
    }
}

impl Sub for &Value {
    type Output = Value;
    fn sub(self, other: Self) -> Value {
        self + &-other
    }
}

impl Neg for &Value {
    type Output = Value;
    fn neg(self) -> Value {
        self.scaled(&Ratio::from(-1))
    }
}

impl Mul for &Value {
    type Output = Value;
    fn mul(self, other: Self) -> Value {
        match (self.as_number(), other.as_number()) {
            (Some(number), _) => other.scaled(&number),
            (_, Some(number)) => self.scaled(&number),
            _ => Value::new(
                &self.numerator * &other.numerator,
                self.denominator.iter().chain(&other.denominator).cloned(),
            ),
        }
    }
}

impl Poly {
    /// Its value when the atoms that have an image take that value.
    pub fn evaluate(&self, mut image: impl FnMut(Var) -> Result<Option<Value>, Undefined>) -> Result<Value, Undefined> {
        let mut images = FxHashMap::default();
        for var in self.vars() {
            images.extend(image(var)?.map(|image| (var, image)));
        }
        if images.is_empty() {
            return Ok(self.clone().into());
        }
        let mut powers: FxHashMap<(Var, u32), Value> = FxHashMap::default();
        let groups = self.collected(|var| images.contains_key(&var)).into_iter().map(|(monomial, coefficient)| {
            let product = monomial.powers().iter().fold(Value::number(Ratio::one()), |product, &(var, power)| {
                &product * powers.entry((var, power)).or_insert_with(|| images[&var].pow(power))
            });
            &product * &coefficient.into()
        });
        Ok(groups.sum())
    }
}
