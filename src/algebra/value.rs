//! Fractions of polynomials, reduced by the relations of their atoms.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use super::{Atom, Budget, Poly, Ratio, Role, Var, angle, atom, factor};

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
    numerator: Poly,
    /// Primitive factors in order, with their powers.
    denominator: Vec<(Poly, u32)>,
}

/// Applies the atoms' relations until none applies.
pub(super) fn reduced(mut poly: Poly) -> Poly {
    loop {
        let excess = |&(var, power): &(Var, u32)| power > 1 && var.relation().is_some_and(|(least, _)| power >= least);
        let Some((var, _)) = poly.powers().filter(excess).max() else { return poly };
        let Some((degree, value)) = var.relation() else { return poly };
        poly = poly.rewritten(var, degree, &value);
    }
}

impl Value {
    pub(super) fn new(numerator: Poly, factors: impl IntoIterator<Item = (Poly, u32)>) -> Self {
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
        for divide in [Poly::over, factor::quotient_by_relations] {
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
        if atom::has_mixed_waves() { angle::unmixed(value) } else { value }
    }

    pub fn number(value: impl Into<Ratio>) -> Self {
        Self { numerator: Poly::constant(value), denominator: Vec::new() }
    }

    pub fn numerator(&self) -> &Poly {
        &self.numerator
    }

    pub fn denominator(&self) -> &[(Poly, u32)] {
        &self.denominator
    }

    /// Another numerator over the same denominator.
    pub fn with_numerator(&self, numerator: Poly) -> Self {
        Self::new(numerator, self.denominator.iter().cloned())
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

    fn polys(&self) -> impl Iterator<Item = &Poly> {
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
        self.polys().flat_map(Poly::powers).any(|(var, _)| wanted(var))
    }

    pub fn has(&self, role: Role) -> bool {
        self.any_var(|var| var.has(role))
    }

    /// Whether it is the same at every instant of a motion, by its look alone.
    pub fn is_steady(&self) -> bool {
        !self.any_var(|var| var.role() >= Role::Time)
    }

    pub fn has_steady_denominator(&self) -> bool {
        self.denominator.iter().flat_map(|(factor, _)| factor.powers()).all(|(var, _)| var.role() < Role::Time)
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
                        Atom::Wave(..) => {
                            let (sign, factors) = value.factors();
                            Self::new(Poly::constant(sign), factors)
                        }
                        _ => Self::from(value).inverse()?,
                    };
                    inverse = &inverse * &(&Self::from(factor.pow(degree - 1)) * &over_value).pow(power);
                }
                None => match factor::numeric_inverse(&factor) {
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

    /// The same value as one atom, unless it is as short as a name for it would be.
    pub fn held(&self, letter: &'static str) -> Self {
        let steps = self.vars().into_iter().filter(|var| var.is_held()).count();
        if self.polys().all(|poly| poly.len() <= 1) && steps <= 2 {
            return self.clone();
        }
        Var::of(Atom::Held(self.clone(), letter)).into()
    }

    /// With its intermediates written out, the latest first, if the budget allows.
    pub fn unfolded(&self, budget: Budget) -> Option<Self> {
        let mut value = self.clone();
        while let Some(var) = value.vars().into_iter().rfind(|var| var.is_held()) {
            let inner = var.atom().arguments().pop()?;
            if !budget.allows(value.terms() * inner.terms()) {
                return None;
            }
            value = value.with_var(var, &inner).ok()?;
        }
        Some(value)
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

impl From<Var> for Value {
    fn from(var: Var) -> Self {
        Self { numerator: var.into(), denominator: Vec::new() }
    }
}

impl From<Poly> for Value {
    fn from(poly: Poly) -> Self {
        Self::new(poly, [])
    }
}

impl std::iter::Sum for Value {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        let mut values: Vec<_> = values.filter(|value| !value.is_zero()).collect();
        if values.len() <= 1 {
            return values.pop().unwrap_or_default();
        }
        let (numerators, denominator) = Self::common_denominator(&values);
        Self::new(numerators.into_iter().sum(), denominator)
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

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.plain().fmt(f)
    }
}
