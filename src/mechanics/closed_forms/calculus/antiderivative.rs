//! Antiderivatives after Risch and Norman: as a combination, with unknown constants, of the functions that the integrand's
//! own terms, divisors and roots suggest.

use crate::algebra::{Assumptions, Atom, Poly, Ratio, Value, Var};
use crate::expr::Function;
use crate::mechanics::closed_forms::echelon::relations;
use crate::mechanics::failure::Outcome;

const MOST_CANDIDATES: usize = 48;

/// Each divisor must keep its sign on the interval, by `assumed`.
pub fn antiderivative(integrand: &Value, variable: Var, assumed: &Assumptions) -> Outcome<Option<Value>> {
    let varies = |var: Var| Value::from(var).holds(variable);
    let mut whole = Value::default();
    // Terms with different sines and exponentials make smaller systems one at a time.
    let is_transcendental = |var: Var| varies(var) && matches!(*var.atom(), Atom::Trig(..));
    for (monomial, coefficient) in integrand.numerator().collected(is_transcendental) {
        let part = integrand.with_numerator(coefficient.times_term(&monomial, &Ratio::from(1)));
        let candidates = candidates(&part, variable, assumed)?;
        if candidates.len() > MOST_CANDIDATES {
            return Ok(None);
        }
        let slopes = candidates
            .iter()
            .map(|own| own.partial(variable, assumed))
            .chain([Ok(part)])
            .collect::<Result<Vec<_>, _>>()?;
        let relations = relations(&slopes, varies)?;
        if relations.has_pivot(candidates.len()) {
            return Ok(None);
        }
        whole = &whole + &relations.rows.iter().map(|(pivot, row)| &candidates[*pivot] * &row[candidates.len()]).sum();
    }
    Ok(Some(whole))
}

fn candidates(integrand: &Value, variable: Var, assumed: &Assumptions) -> Outcome<Vec<Value>> {
    let (x, varies) = (Value::from(variable), |var: Var| Value::from(var).holds(variable));
    let divisors: Vec<&(Poly, u32)> =
        integrand.denominator().iter().filter(|(factor, _)| factor.vars().into_iter().any(varies)).collect();
    let lowered = divisors.iter().try_fold(Value::number(1), |all, (factor, power)| {
        let is_polynomial = factor.vars().into_iter().all(|var| var == variable || !varies(var));
        all.over(&Value::from(factor.clone()).pow(power - u32::from(is_polynomial)))
    })?;
    // The functions that multiply powers of the variable, and those that their derivatives bring.
    let others = |value: &Value| value.numerator().collected(|var| var != variable && varies(var)).into_keys();
    let mut functions: Vec<_> = others(integrand).collect();
    let mut next = 0;
    while let Some(own) = functions.get(next).filter(|_| functions.len() <= MOST_CANDIDATES).cloned() {
        let slope = Value::from(Poly::term(own, Ratio::from(1))).partial(variable, assumed)?;
        functions.extend(others(&slope).filter(|new| !functions.contains(new)).collect::<Vec<_>>());
        next += 1;
    }
    let degree = integrand
        .numerator()
        .degree(variable)
        .max(lowered.denominator().iter().map(|(own, power)| own.degree(variable) * power).sum())
        + 1;
    let times =
        |power: u32| functions.iter().map(move |own| (power, Value::from(Poly::term(own.clone(), Ratio::from(1)))));
    let mut all: Vec<Value> =
        (0..=degree).flat_map(times).map(|(power, own)| &(&own * &x.pow(power)) * &lowered).collect();
    all.push(x.clone());
    let call = |function, argument: Value| Value::call(function, &[argument], assumed).ok();
    for (factor, _) in divisors {
        let value = Value::from(factor.clone());
        all.extend(call(Function::Ln, value.abs(assumed)));
        if let Some((slope, spread, _)) = quadratic(factor, variable, assumed)? {
            all.extend(match spread.definite(assumed).map(|sign| sign.unit()) {
                Some(-1) => call(Function::Atan, slope.over(&(-&spread).sqrt(assumed)?)?),
                Some(_) => call(
                    Function::Ln,
                    (&slope - &spread.sqrt(assumed)?).over(&(&slope + &spread.sqrt(assumed)?))?.abs(assumed),
                ),
                None => None,
            });
        }
    }
    let roots: Vec<Var> =
        integrand.vars().into_iter().filter(|var| varies(*var) && matches!(*var.atom(), Atom::Root(_, 2))).collect();
    let root = roots.iter().fold(Value::number(1), |all, var| &all * &(*var).into());
    if let Some((slope, spread, lead)) = quadratic(root.pow(2).numerator(), variable, assumed)? {
        all.extend(match lead.definite(assumed).map(|sign| sign.unit()) {
            Some(1) => {
                call(Function::Ln, (&(&lead.sqrt(assumed)? * &root).scaled(&Ratio::from(2)) + &slope).abs(assumed))
            }
            Some(_) => spread.sqrt(assumed).ok().and_then(|reach| call(Function::Asin, slope.over(&reach).ok()?)),
            None => None,
        });
    }
    Ok(all)
}

/// The derivative, the discriminant and the leading coefficient, if it is of the second degree.
fn quadratic(poly: &Poly, variable: Var, assumed: &Assumptions) -> Outcome<Option<(Value, Value, Value)>> {
    let coefficients: Vec<Value> = poly.coefficients(variable).into_iter().map(Value::from).collect();
    let [c, b, a] = &coefficients[..] else { return Ok(None) };
    let all = (
        Value::from(poly.clone()).partial(variable, assumed)?,
        &b.pow(2) - &(a * c).scaled(&Ratio::from(4)),
        a.clone(),
    );
    Ok(coefficients.iter().all(|own| !own.holds(variable)).then_some(all))
}
