//! Real roots of a polynomial in closed form, and Routh's test of its complex ones.

use crate::algebra::{Assumptions, Poly, Ratio, Undefined, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::Function;
use crate::mechanics::failure::Outcome;

/// Each as often as it repeats. Roots that are plainly not real are left out.
pub fn roots(poly: &Poly, unknown: Var, assumed: &Assumptions) -> Outcome<Vec<Value>> {
    let mut roots = Vec::new();
    for (factor, power) in poly.factors().1.into_iter().filter(|(factor, _)| factor.degree(unknown) > 0) {
        let coefficients: Vec<_> = factor.coefficients(unknown).into_iter().map(Value::from).collect();
        let own = of_coefficients(&coefficients, assumed)?;
        roots.extend((0..power).flat_map(|_| own.clone()));
    }
    Ok(roots)
}

fn real(root: Result<Value, Undefined>) -> Outcome<Option<Value>> {
    match root {
        Err(Undefined::NotReal) => Ok(None),
        root => Ok(Some(root?)),
    }
}

fn plus_and_minus(square: &Value, assumed: &Assumptions) -> Outcome<Vec<Value>> {
    Ok(real(square.sqrt(assumed))?.into_iter().flat_map(|root| [-&root, root]).collect())
}

/// The coefficients go from the constant up.
fn of_coefficients(coefficients: &[Value], assumed: &Assumptions) -> Outcome<Vec<Value>> {
    let degree = coefficients.len() - 1;
    let lead = coefficients[degree].inverse()?;
    let monic: Vec<_> = coefficients[..degree].iter().map(|coefficient| coefficient * &lead).collect();
    let fraction = |value: &Value, above, below| value.scaled(&Ratio::new(above, below));
    match &monic[..] {
        [constant] => Ok(vec![-constant]),
        _ if degree.is_multiple_of(2) && monic.iter().skip(1).step_by(2).all(Value::is_zero) => {
            let squares = of_coefficients(&coefficients.iter().step_by(2).cloned().collect::<Vec<_>>(), assumed)?;
            Ok(squares.iter().map(|square| plus_and_minus(square, assumed)).collect::<Outcome<Vec<_>>>()?.concat())
        }
        [constant, slope] => {
            let middle = fraction(slope, -1, 2);
            Ok(plus_and_minus(&(&middle.pow(2) - constant), assumed)?.iter().map(|offset| &middle + offset).collect())
        }
        [constant, rest @ ..] if rest.iter().all(Value::is_zero) => Ok(vec![
            -&(&constant.signum(assumed)
                * &constant.abs(assumed).raised(&Value::number(Ratio::new(1, degree as i64)), assumed)?),
        ]),
        _ => Err(Diagnostic::limit(format!(
            "this needs the roots of an equation of degree {degree}, for which there is no closed form here"
        ))
        .hint("give values with `where`, or check a number with `expect … ~= …`")
        .into()),
    }
}

/// The same for a polynomial whose roots are all real, where a cubic has Viète's form in cosines.
pub fn roots_known_real(poly: &Poly, unknown: Var, assumed: &Assumptions) -> Outcome<Vec<Value>> {
    let mut all = Vec::new();
    for (factor, power) in poly.factors().1 {
        let own = match &factor.coefficients(unknown).into_iter().map(Value::from).collect::<Vec<_>>()[..] {
            [d, c, b, a] => three_real_roots(&b.over(a)?, &c.over(a)?, &d.over(a)?, assumed)?,
            _ => roots(&factor, unknown, assumed)?,
        };
        all.extend((0..power).flat_map(|_| own.clone()));
    }
    Ok(all)
}

/// Of x³ + b x² + c x + d.
fn three_real_roots(b: &Value, c: &Value, d: &Value, assumed: &Assumptions) -> Outcome<Vec<Value>> {
    let third = Ratio::new(1, 3);
    let mean = -&b.scaled(&third);
    let radius = (&mean.pow(2) - &c.scaled(&third)).sqrt(assumed)?;
    let at_mean = [mean.pow(3), b * &mean.pow(2), c * &mean, d.clone()].into_iter().sum::<Value>();
    let angle = Value::call(Function::Acos, &[at_mean.over(&radius.pow(3).scaled(&Ratio::from(-2)))?], assumed)?;
    let root = |turns: i64| {
        let (_, cosine) = (&angle + &Value::pi().scaled(&Ratio::from(2 * turns))).scaled(&third).sin_cos(assumed)?;
        Ok(&mean + &(&radius * &cosine).scaled(&Ratio::from(2)))
    };
    (0..3).map(root).collect()
}

/// Its coefficients over the highest, from the constant up.
pub fn monic(polynomial: &Poly, s: Var) -> Outcome<Vec<Value>> {
    let coefficients: Vec<Value> = polynomial.coefficients(s).into_iter().map(Value::from).collect();
    Ok(coefficients.iter().map(|own| own.over(&coefficients[coefficients.len() - 1])).collect::<Result<_, _>>()?)
}

/// Whether all roots of a monic polynomial have negative real parts: each pivot of Routh's table must be positive.
pub fn passes_routh(monic: &[Value], mut is_positive: impl FnMut(Value) -> bool) -> Outcome<bool> {
    let [mut upper, mut lower] =
        [0, 1].map(|first| monic.iter().rev().skip(first).step_by(2).cloned().collect::<Vec<_>>());
    while let Some(pivot) = lower.first().cloned() {
        if !is_positive(pivot.clone()) {
            return Ok(false);
        }
        let ratio = upper[0].over(&pivot)?;
        let next = (1..upper.len())
            .map(|k| lower.get(k).map_or(upper[k].clone(), |below| &upper[k] - &(&ratio * below)))
            .collect();
        (upper, lower) = (lower, next);
    }
    Ok(true)
}
