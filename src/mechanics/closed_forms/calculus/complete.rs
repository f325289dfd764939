//! Integrals of a rational function over the root of another, between two zeros of that root: elementary where a
//! quadratic is left under it, and complete elliptic integrals where a cubic or a quartic is.

use super::series::series;
use crate::algebra::{Assumptions, Poly, Ratio, Value, Var};
use crate::expr::{Function, Name};
use crate::mechanics::closed_forms::found::{Found, not_found};
use crate::mechanics::closed_forms::roots::sign_of;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Variables;

/// The lower first.
pub type Ends = [Value; 2];

/// ∫ `factor` / √`square`, where `square` is positive between the ends.
pub fn complete(factor: &Value, square: &Value, variable: Var, ends: &Ends, assumed: &Assumptions) -> Outcome<Found> {
    let at = |value: &Value, place: &Value| value.at(variable, place, assumed);
    let middle = (&ends[0] + &ends[1]).scaled(&Ratio::new(1, 2));
    let (content, above) = square.numerator().factors();
    let (mut radicand, mut rational, mut presumed) = (Value::number(content), factor.clone(), Vec::new());
    let powers = above.iter().map(|(own, power)| (own, i64::from(*power)));
    for (poly, power) in powers.chain(square.denominator().iter().map(|(own, power)| (own, -i64::from(*power)))) {
        let own = Value::from(poly.clone());
        if poly.degree(variable) == 0 {
            radicand = &radicand * &own.powi(power)?;
            continue;
        }
        let (halves, sign) = (power.div_euclid(2), at(&own, &middle)?.signum(assumed));
        (radicand, rational) =
            (&radicand * &own.pow(power.rem_euclid(2) as u32), rational.over(&(&own * &sign).powi(halves)?)?);
        if poly.degree(variable) == 1 {
            presumed.push(&at(&own, &ends[0])? * &at(&own, &ends[1])?);
        }
    }
    if ends.iter().any(|end| !at(&radicand, end).is_ok_and(|there| there.is_zero())) {
        return Err(not_found("integral"));
    }
    let integrand = Integrand { variable, assumed, coefficients: coefficients(&radicand, variable), radicand };
    let (polynomial, of_poles) = integrand.without_poles(rational, &middle, &mut presumed)?;
    let weights = coefficients(&polynomial, variable);
    let mut moments = integrand.first_moments(ends)?;
    let degree = integrand.coefficients.len() - 1;
    // The integral of the derivative of xᵏ √S is zero.
    for k in (0..weights.len().saturating_sub(degree - 1)).filter(|_| degree < 4) {
        let weight = |j: usize| integrand.coefficients[j].scaled(&Ratio::new((2 * k + j) as i64, 2));
        let known: Value = (usize::from(k == 0)..degree).map(|j| &weight(j) * &moments[k + j - 1]).sum();
        moments.push(-&known.over(&weight(degree))?);
    }
    if weights.len() > moments.len() {
        return Err(not_found("integral"));
    }
    Ok(Found { presumed, ..(&weights.iter().zip(&moments).map(|(a, b)| a * b).sum() + &of_poles).into() })
}

/// Of a polynomial in the variable.
fn coefficients(value: &Value, variable: Var) -> Vec<Value> {
    value.numerator().coefficients(variable).into_iter().map(|own| value.with_numerator(own)).collect()
}

struct Integrand<'a> {
    variable: Var,
    assumed: &'a Assumptions,
    /// S, a polynomial with no repeated root.
    radicand: Value,
    coefficients: Vec<Value>,
}

impl Integrand<'_> {
    /// The polynomial that is left, and the integral of the partial fractions that were taken away.
    fn without_poles(&self, mut rational: Value, middle: &Value, presumed: &mut Vec<Value>) -> Outcome<(Value, Value)> {
        let (x, assumed, mut sum) = (self.variable, self.assumed, Value::default());
        let poles: Vec<(Poly, u32)> =
            rational.denominator().iter().filter(|(own, _)| own.degree(x) > 0).cloned().collect();
        for (factor, power) in poles {
            let (3, [constant, slope]) = (self.coefficients.len(), &coefficients(&factor.into(), x)[..]) else {
                return Err(not_found("integral"));
            };
            let (pole, free) = (-&constant.over(slope)?, Variables::constant(&Name::new("·pole")));
            let distance = &Value::from(x) - &pole;
            let regular = (&rational * &distance.pow(power)).at(x, &(&pole + &free.into()), assumed)?;
            let terms = coefficients(&series(&regular, free, &Value::default(), power - 1, &[1], assumed)?, free);
            // ∫ dx / ((x − c) √S) is ± π / √(−S(c)), and higher powers are its derivatives by c.
            let depth = -&self.radicand.at(x, &free.into(), assumed)?;
            let (there, mut ratio) = (depth.at(free, &pole, assumed)?, Value::number(1));
            let first = (&Value::pi() * &(middle - &pole).signum(assumed)).over(&there.sqrt(assumed)?)?;
            presumed.push(there);
            for order in 1..=power {
                let term = terms.get((power - order) as usize).cloned().unwrap_or_default();
                sum = &sum + &(&(&term * &first) * &ratio.at(free, &pole, assumed)?);
                rational = &rational - &term.over(&distance.pow(order))?;
                let change = (&ratio * &depth.partial(free, assumed)?).over(&depth.scaled(&2.into()))?;
                ratio = (&ratio.partial(free, assumed)? - &change).scaled(&Ratio::new(1, order.into()));
            }
        }
        Ok((rational, sum))
    }

    /// ∫ dx / √S and, for a cubic, ∫ x dx / √S.
    fn first_moments(&self, [low, high]: &Ends) -> Outcome<Vec<Value>> {
        let assumed = self.assumed;
        let twice = |kind, parameter: &Value| {
            Outcome::Ok(Value::call(kind, std::slice::from_ref(parameter), assumed)?.scaled(&2.into()))
        };
        Ok(match &self.coefficients[..] {
            [_, _, lead] => vec![Value::pi().over(&(-lead).sqrt(assumed)?)?],
            [_, _, next, lead] => {
                // From the end that is further from the third root, the parameter is positive.
                let (far, near) =
                    if sign_of(lead, assumed).is_some_and(|sign| sign.unit() > 0) { (low, high) } else { (high, low) };
                let third = &(&-&next.over(lead)? - low) - high;
                let (reach, scale) = (&third - far, (lead * &(&third - far)).sqrt(assumed)?);
                let parameter = (near - far).over(&reach)?;
                let [first, second] = [twice(Function::Ellipk, &parameter)?, twice(Function::Ellipe, &parameter)?];
                vec![first.over(&scale)?, (&(&third * &first) - &(&reach * &second)).over(&scale)?]
            }
            [_, _, c, b, a] => {
                // S is (x − low)(high − x) W, and this is the polar form of the quadratic W.
                let (total, product) = (low + high, low * high);
                let slope = b + &(a * &total);
                let constant = &(c + &(&slope * &total)) - &(a * &product);
                let polar = |x: &Value, y: &Value| {
                    -&(&(&constant + &(&slope * &(x + y)).scaled(&Ratio::new(1, 2))) + &(&(a * x) * y))
                };
                let mean = (&polar(low, low) * &polar(high, high)).sqrt(assumed)?;
                let parameter = (&Value::number(1) - &polar(low, high).over(&mean)?).scaled(&Ratio::new(1, 2));
                vec![twice(Function::Ellipk, &parameter)?.over(&mean.sqrt(assumed)?)?]
            }
            _ => return Err(not_found("integral")),
        })
    }
}
