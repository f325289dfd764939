//! Limits: by series, and at infinity by the exponentials that grow fastest.

use super::series::{leading_constant, small};
use crate::algebra::{Assumptions, Atom, Definite, Monomial, Poly, Ratio, Trig, Value, Var};
use crate::expr::{Function, Name};
use crate::mechanics::closed_forms::found;
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::Variables;

#[derive(Clone)]
pub enum Place {
    Finite(Value),
    /// With its sign.
    Infinite(i64),
}

fn not_found() -> Failure {
    found::not_found("limit")
}

/// `None` if it is shown to have no finite one. A finite place is approached from these sides, 1 being from above.
pub fn limit(value: &Value, variable: Var, at: &Place, sides: &[i64], assumed: &Assumptions) -> Outcome<Option<Value>> {
    // With the square, a root of the distance has a series too.
    let step = Value::from(small()).pow(2);
    match at {
        Place::Finite(point) => {
            let from =
                |side: &i64| leading_constant(value, variable, &(point + &step.scaled(&(*side).into())), assumed);
            let mut limits = sides.iter().map(from).collect::<Outcome<Vec<_>>>()?;
            limits.dedup();
            if limits.len() > 1 { Ok(None) } else { limits.pop().ok_or_else(not_found) }
        }
        Place::Infinite(side) => {
            let mirrored = value.at(variable, &Value::from(variable).scaled(&(*side).into()), assumed);
            let by_growth = Growth::of(
                if *side > 0 { value } else { mirrored.as_ref().map_err(|_| not_found())? },
                variable,
                assumed,
            );
            let by_series = |_| leading_constant(value, variable, &step.inverse()?.scaled(&(*side).into()), assumed);
            by_growth.and_then(|growth| growth.limit()).or_else(by_series)
        }
    }
}

/// A value as a quotient of sums of terms c xⁿ exp(a x), perhaps times a sine.
pub struct Growth<'a> {
    variable: Var,
    assumed: &'a Assumptions,
    /// A symbol for each exponential, with its rate.
    rates: Vec<(Var, Value)>,
    value: Value,
}

impl<'a> Growth<'a> {
    pub fn of(value: &Value, variable: Var, assumed: &'a Assumptions) -> Outcome<Self> {
        let (mut rates, mut images) = (Vec::<(Var, Value)>::new(), Vec::new());
        for atom in value.vars().into_iter().filter(|atom| *atom != variable && Value::from(*atom).holds(variable)) {
            let image = match &*atom.atom() {
                Atom::Trig(Trig::Sin | Trig::Cos, _) => continue,
                Atom::Trig(trig, angle) => {
                    let rate = Some(angle.value().over(&variable.into())?)
                        .filter(|rate| !rate.holds(variable))
                        .ok_or_else(not_found)?;
                    let place = rates.iter().position(|(_, own)| *own == rate).unwrap_or(rates.len());
                    let symbol = Variables::constant(&Name::subscripted("·growth", place));
                    rates.extend((place == rates.len()).then_some((symbol, rate)));
                    let (up, down) = (Value::from(symbol), Value::from(symbol).inverse()?);
                    if *trig == Trig::Exp {
                        up
                    } else {
                        (if *trig == Trig::Sinh { &up - &down } else { &up + &down }).scaled(&Ratio::new(1, 2))
                    }
                }
                // It may stand for its limit only where nothing that grows multiplies it.
                Atom::Inverse(Function::Atan, arguments)
                    if value.denominator().iter().all(|(factor, _)| factor.degree(atom) == 0) =>
                {
                    let slope = arguments[0].partial(variable, assumed)?;
                    if slope.holds(variable)
                        || value
                            .numerator()
                            .coefficients(atom)
                            .iter()
                            .skip(1)
                            .any(|own| value.with_numerator(own.clone()).holds(variable))
                    {
                        return Err(not_found());
                    }
                    (&Value::pi() * &slope.signum(assumed)).scaled(&Ratio::new(1, 2))
                }
                _ => return Err(not_found()),
            };
            images.push((atom, image));
        }
        let image = |var: Var| Ok(images.iter().find(|(atom, _)| *atom == var).map(|(_, image)| image.clone()));
        Ok(Self { variable, assumed, rates, value: value.map_polys(|poly| poly.evaluate(image))? })
    }

    fn terms(&self, poly: &Poly) -> Vec<(Monomial, Poly)> {
        poly.collected(|var| {
            self.rates.iter().any(|(symbol, _)| *symbol == var) || Value::from(var).holds(self.variable)
        })
        .into_iter()
        .collect()
    }

    /// The sign of the rate at which the one grows faster than the other exponentially.
    fn outgrows(&self, one: &Monomial, other: &Monomial) -> Outcome<i64> {
        let share = |(symbol, rate): &(Var, Value)| {
            rate.scaled(&Ratio::from(i64::from(one.degree(*symbol)) - i64::from(other.degree(*symbol))))
        };
        let rate: Value = self.rates.iter().map(share).sum();
        if rate.is_zero() {
            Ok(0)
        } else {
            rate.definite(self.assumed).filter(|sign| sign.is_strict()).map(Definite::unit).ok_or_else(not_found)
        }
    }

    fn order(&self, one: &Monomial, other: &Monomial) -> Outcome<i64> {
        let by_power = i64::from(one.degree(self.variable)) - i64::from(other.degree(self.variable));
        self.outgrows(one, other).map(|sign| if sign == 0 { by_power } else { sign })
    }

    fn oscillates(&self, term: &Monomial) -> bool {
        term.powers().iter().any(|(var, _)| *var != self.variable && Value::from(*var).holds(self.variable))
    }

    /// The term of the divisor that outgrows all its others.
    fn leading(&self) -> Outcome<(Monomial, Poly)> {
        let terms = self.terms(&self.value.divisor());
        let leads = |own: &&(Monomial, Poly)| {
            terms.iter().all(|other| other.0 == own.0 || self.order(&own.0, &other.0).is_ok_and(|order| order > 0))
        };
        terms.iter().find(leads).filter(|own| !self.oscillates(&own.0)).cloned().ok_or_else(not_found)
    }

    fn limit(&self) -> Outcome<Option<Value>> {
        let ((leading, divisor), mut sum) = (self.leading()?, Value::default());
        for (term, coefficient) in self.terms(self.value.numerator()) {
            match self.order(&term, &leading)? {
                ..0 => {}
                0 if !self.oscillates(&term) => sum = &sum + &coefficient.into(),
                _ => return Ok(None),
            }
        }
        Ok(Some(sum.over(&divisor.into())?))
    }

    /// Without the terms that decay exponentially; `None` if one grows so.
    pub fn lasting(&self) -> Outcome<Option<Value>> {
        let ((leading, divisor), mut sum) = (self.leading()?, Value::default());
        let is_plain = |var: Var| self.rates.iter().all(|(symbol, _)| *symbol != var);
        if self.terms(&self.value.divisor()).len() > 1 || leading.degree(self.variable) > 0 {
            return Err(not_found());
        }
        for (term, coefficient) in self.terms(self.value.numerator()) {
            match self.outgrows(&term, &leading)? {
                ..0 => {}
                0 => sum = &sum + &coefficient.times_term(&term.keeping(is_plain), &Ratio::from(1)).into(),
                _ => return Ok(None),
            }
        }
        Ok(Some(sum.over(&divisor.into())?))
    }
}
