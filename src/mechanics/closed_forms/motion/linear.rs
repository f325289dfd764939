//! Whatever obeys a linear differential equation with constant coefficients. That equation is the first linear relation
//! among its rates, so a drive that obeys one too needs no method of its own.

use std::cell::RefCell;

use crate::algebra::{Atom, Poly, Ratio, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::mechanics::closed_forms::echelon::{Echelon, relations};
use crate::mechanics::closed_forms::roots::{monic, roots};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Kinematics, Variables};

const HIGHEST_ORDER: usize = 12;
const HEAVIEST_RATE: usize = 1500;

/// What is taken for a pair of roots that the values leave open.
#[derive(Clone, Copy, PartialEq)]
pub enum Regime {
    Oscillating,
    Critical,
    Creeping,
}

/// A value and its rates up to the first that the others give, and the coefficients of that relation.
pub fn equation(value: &Value, rate: impl Fn(&Value) -> Outcome<Value>) -> Outcome<Option<(Vec<Value>, Vec<Value>)>> {
    let (mut rates, moves) = (vec![value.clone()], |var: Var| var.kind() >= SymbolKind::Time);
    while let Some(last) = rates.last().filter(|last| rates.len() <= HIGHEST_ORDER && last.weight() <= HEAVIEST_RATE) {
        // Across a switch or a branch point, the equation would be another.
        let is_rough = |var: &Var| {
            moves(*var) && !matches!(*var.atom(), Atom::Symbol(..) | Atom::Trig(..)) || var.kind() > SymbolKind::Speed
        };
        if last.atoms().iter().any(is_rough) {
            break;
        }
        if let Some(equation) = relations(&rates, moves)?.kernel(rates.len()).pop() {
            return Ok(Some((rates, equation)));
        }
        rates.push(rate(last)?);
    }
    Ok(None)
}

pub struct Linear<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub regime: Regime,
    /// The squared frequencies whose signs were open.
    pub open: RefCell<Vec<Value>>,
}

impl Linear<'_> {
    /// In time. The coefficients of the equation, and the rates at the start, go from the lowest order up.
    pub fn solution(&self, equation: &[Value], initial: &[Value]) -> Outcome<Option<Value>> {
        self.without(equation, initial, |_| Ok(false))
    }

    /// The same, less the terms that belong to some factors of the characteristic polynomial. Each is offered as monic.
    pub fn without(
        &self,
        equation: &[Value],
        initial: &[Value],
        is_left_out: impl Fn(&[Value]) -> Outcome<bool>,
    ) -> Outcome<Option<Value>> {
        let (kinematics, exponent) = (self.kinematics, Variables::constant(&Name::new("·exponent")));
        let characteristic: Value =
            equation.iter().zip(0..).map(|(own, power)| own * &Value::from(exponent).pow(power)).sum();
        let time = Value::from(kinematics.variables.time);
        let (mut basis, mut left_out) = (Vec::new(), Poly::constant(1));
        for (factor, power) in
            characteristic.numerator().factors().1.into_iter().filter(|(factor, _)| factor.degree(exponent) > 0)
        {
            if is_left_out(&monic(&factor, exponent)?)? {
                left_out = &left_out * &factor.pow(power);
                continue;
            }
            for own in self.functions(&factor, exponent)? {
                basis.extend((0..power).map(|power| &own * &time.pow(power)));
            }
        }
        // As an operator, what is left out takes its own terms to zero. The rates at the start then fix the others.
        let operator: Vec<Value> = left_out.coefficients(exponent).into_iter().map(Value::from).collect();
        let operated = |rates: &[Value]| operator.iter().zip(rates).map(|(own, rate)| own * rate).sum::<Value>();
        let order = basis.len() + operator.len() - 1;
        let mut starts = Vec::new();
        for function in &basis {
            let (mut rates, mut rate) = (vec![kinematics.at_start(function)?], function.clone());
            while rates.len() < order {
                rate = kinematics.rate(&rate)?;
                rates.push(kinematics.at_start(&rate)?);
            }
            starts.push(rates);
        }
        let (mut conditions, columns) = (Echelon::default(), (0..basis.len()).collect::<Vec<_>>());
        for first in 0..basis.len() {
            let row = starts.iter().map(Vec::as_slice).chain([initial]).map(|rates| operated(&rates[first..]));
            conditions.add_unchecked(row.collect(), &columns)?;
        }
        let is_whole = conditions.rows.len() + operator.len() == equation.len();
        Ok(is_whole.then(|| conditions.rows.iter().map(|(pivot, row)| &basis[*pivot] * &row[basis.len()]).sum()))
    }

    /// The solutions that belong to one irreducible factor.
    fn functions(&self, factor: &Poly, exponent: Var) -> Outcome<Vec<Value>> {
        let (assumed, time) = (&self.kinematics.assumed, Value::from(self.kinematics.variables.time));
        let coefficients: Vec<Value> = factor.coefficients(exponent).into_iter().map(Value::from).collect();
        let pair = |rate: Value, square: Value| {
            // Only then do both regimes decay or grow alike.
            if square.definite(assumed).is_none()
                && (&square + &rate.pow(2)).definite(assumed).is_none()
                && !rate.is_zero()
            {
                return Err(Diagnostic::limit("this motion may oscillate or run away")
                    .hint("give the sign of its stiffness with `assume`")
                    .into());
            }
            let (envelope, sign) = ((&rate * &time).exp(assumed)?, square.definite(assumed));
            self.open.borrow_mut().extend(sign.is_none().then(|| square.clone()));
            if sign.is_none() && self.regime == Regime::Critical {
                return Ok(vec![&envelope * &time, envelope]);
            }
            let grows = sign.map_or(self.regime == Regime::Creeping, |sign| sign.unit() < 0);
            let phase = &(if grows { -&square } else { square }).sqrt(assumed)? * &time;
            let (odd, even) = if grows { phase.sinh_cosh(assumed)? } else { phase.sin_cos(assumed)? };
            Outcome::Ok(vec![&envelope * &even, &envelope * &odd])
        };
        match &coefficients[..] {
            [constant, lead] => Ok(vec![(&-&constant.over(lead)? * &time).exp(assumed)?]),
            [constant, slope, lead] => {
                let rate = slope.over(lead)?.scaled(&Ratio::new(-1, 2));
                pair(rate.clone(), &constant.over(lead)? - &rate.pow(2))
            }
            all if all.iter().skip(1).step_by(2).all(Value::is_zero) => {
                let minus_square = -&Value::from(exponent);
                let in_square: Value =
                    all.iter().step_by(2).zip(0..).map(|(own, power)| own * &minus_square.pow(power)).sum();
                let pairs = roots(in_square.numerator(), exponent, assumed)?
                    .into_iter()
                    .map(|square| pair(Value::default(), square));
                Ok(pairs.collect::<Outcome<Vec<_>>>()?.concat())
            }
            all => {
                let message = format!(
                    "this motion needs the roots of an equation of degree {}, for which there is no closed form here",
                    all.len() - 1
                );
                Err(Diagnostic::limit(message).into())
            }
        }
    }
}
