//! The signs of solutions, in which roots and logarithms cancel too closely for intervals.

use crate::algebra::{Assumptions, Atom, Definite, Poly, Substitution, Undefined, Value, Var};

pub fn sign_of(value: &Value, assumed: &Assumptions) -> Option<Definite> {
    value.definite(assumed).or_else(|| {
        let (content, above) = (!value.is_zero()).then(|| value.numerator().factors_by_relations())?;
        let unit = |(factor, power): &(Poly, u32)| sign_of_factor(factor, assumed).map(|unit| unit.pow(*power));
        let sign = above.iter().chain(value.denominator()).map(unit).product::<Option<i64>>()?;
        Some(if content.is_negative() == (sign < 0) { Definite::Positive } else { Definite::Negative })
    })
}

/// 1 or −1, for what is never zero.
pub fn strict_sign(value: &Value, assumed: &Assumptions) -> Option<i64> {
    sign_of(value, assumed).filter(|sign| sign.is_strict()).map(Definite::unit)
}

/// With a number for each sign that these narrower assumptions fix.
pub fn with_known_signs(value: &Value, assumed: &Assumptions) -> Result<Value, Undefined> {
    let signs = value.atoms().into_iter().filter_map(|var| match &*var.atom() {
        Atom::Sign(inner) => Some((var, Value::number(inner.definite(assumed)?.unit()))),
        _ => None,
    });
    Substitution::new(assumed, signs).apply(value)
}

fn sign_of_factor(factor: &Poly, assumed: &Assumptions) -> Option<i64> {
    let of = |value: &Value| strict_sign(value, assumed);
    let by_squares = || {
        let root = factor.vars().into_iter().rfind(|var| matches!(*var.atom(), Atom::Root(_, 2)))?;
        let [plain, coefficient] = <[Poly; 2]>::try_from(factor.coefficients(root)).ok()?.map(Value::from);
        let mixed = &coefficient * &root.into();
        // Of two terms, the one with the greater square gives the sign.
        if of(&(&plain.pow(2) - &mixed.pow(2)))? > 0 { of(&plain) } else { of(&coefficient) }
    };
    let by_exponential = || {
        let is_linear = factor.terms().iter().all(|(own, _)| matches!(own.powers(), [(var, 1)] if var.is_logarithm()));
        of(&(&is_linear.then(|| Value::from(factor.clone()).exp(assumed).ok())?? - &Value::number(1)))
    };
    factor
        .definite(assumed)
        .filter(|sign| sign.is_strict())
        .map(Definite::unit)
        .or_else(by_squares)
        .or_else(by_exponential)
}

/// Whether it is never zero: by its sign, or as a quadratic in the variable or its square with no real root.
pub fn has_no_zero(value: &Value, variable: Var, assumed: &Assumptions) -> bool {
    if let Some(Atom::Root(radicand, _)) = value.as_var().map(Var::atom).as_deref() {
        return has_no_zero(&radicand.clone().into(), variable, assumed);
    }
    let coefficients: Vec<Value> = value.numerator().coefficients(variable).into_iter().map(Value::from).collect();
    let is_negative = |value: Value| sign_of(&value, assumed) == Some(Definite::Negative);
    sign_of(value, assumed).is_some_and(Definite::is_strict)
        || match &coefficients[..] {
            [c, b, a] => is_negative(&b.pow(2) - &(a * c).scaled(&4.into())),
            [c, odd, b, other, a] if odd.is_zero() && other.is_zero() => {
                let mean = (a * c).sqrt(assumed).ok().filter(|_| is_negative(-&(a * c)));
                mean.is_some_and(|mean| is_negative(-&(&(b * &a.signum(assumed)) + &mean.scaled(&2.into()))))
            }
            _ => false,
        }
}
