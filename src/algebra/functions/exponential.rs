//! Exponentials, logarithms and general powers.

use super::root::prime_factors;
use super::trigonometry::scaled_terms;
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::signs::Assumptions;
use crate::algebra::value::{Atom, Trig, Undefined, Value};
use crate::expr::Function;

/// A greater whole power is kept as an exponential instead of being multiplied out.
const GREATEST_POWER: i64 = 10_000;

impl Value {
    pub fn exp(&self, assumed: &Assumptions) -> Result<Self, Undefined> {
        let mut product = Self::number(1);
        for (term, negative) in scaled_terms(self) {
            let factor = match term.base.as_var().map(Var::atom).as_deref() {
                Some(Atom::Inverse(Function::Ln, arguments)) if is_modest(&term.scale) => {
                    arguments[0].raised(&Self::number(term.scale), assumed)?
                }
                _ => Var::of(Atom::Trig(Trig::Exp, term)).into(),
            };
            product = if negative { product.over(&factor)? } else { &product * &factor };
        }
        Ok(product)
    }

    /// Factors of known sign get logarithms of their own; the others stay together.
    pub fn ln(&self, assumed: &Assumptions) -> Result<Self, Undefined> {
        if self.is_zero() {
            return Err(Undefined::NotReal);
        }
        let (content, above) = self.numerator().factors_by_relations();
        let below = self.denominator().iter().map(|(factor, power)| (factor.clone(), -i64::from(*power)));
        let mut rest = Self::number(if content.is_negative() { -1 } else { 1 });
        let mut terms: Vec<_> =
            prime_factors(&content).into_iter().map(|(prime, power)| logarithm(&prime).scaled(&power.into())).collect();
        for (factor, power) in above.into_iter().map(|(factor, power)| (factor, i64::from(power))).chain(below) {
            match factor.definite(assumed).map(|sign| Ratio::from(sign.unit())) {
                Some(unit) => {
                    terms.push(logarithm(&factor.scaled(&unit)).scaled(&power.into()));
                    rest = &rest * &Self::number(unit).powi(power)?;
                }
                None => rest = &rest * &Self::from(factor).powi(power)?,
            }
        }
        match rest.as_number() {
            Some(sign) if sign.is_negative() => return Err(Undefined::NotReal),
            Some(_) => {}
            None => terms.push(Var::of(Atom::Inverse(Function::Ln, vec![rest])).into()),
        }
        Ok(terms.into_iter().sum())
    }

    pub fn raised(&self, exponent: &Self, assumed: &Assumptions) -> Result<Self, Undefined> {
        let Some(number) = exponent.as_number().filter(is_modest) else {
            return if self.is_zero() { Ok(Self::default()) } else { (exponent * &self.ln(assumed)?).exp(assumed) };
        };
        let (power, degree) = number.small_parts().unwrap_or((1, 1));
        match degree {
            1 => self.powi(power),
            _ => self.root(degree as u32, assumed)?.powi(power),
        }
    }
}

fn is_modest(exponent: &Ratio) -> bool {
    [exponent.numerator(), exponent.denominator()]
        .iter()
        .all(|part| part.to_i64().is_some_and(|n| n.abs() <= GREATEST_POWER))
}

/// Of a factor that is not negative.
fn logarithm(factor: &Poly) -> Value {
    match factor.as_var().map(Var::atom).as_deref() {
        Some(Atom::Trig(Trig::Exp, exponent)) => exponent.value(),
        Some(Atom::Root(radicand, degree)) => logarithm(radicand).scaled(&Ratio::new(1, i64::from(*degree))),
        _ => Var::of(Atom::Inverse(Function::Ln, vec![factor.clone().into()])).into(),
    }
}
