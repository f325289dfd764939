//! Roots, absolute values and signs, simplified by what is known to be positive.

use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::signs::{Assumptions, Definite};
use crate::algebra::value::{Atom, Scaled, Trig, Undefined, Value, reduced};

/// Larger factors of a number stay together under their root or logarithm.
const LARGEST_PRIME: u32 = 1000;

/// The small primes in a number, and what is left, with powers that are negative below the line.
pub(super) fn prime_factors(number: &Ratio) -> Vec<(Poly, i64)> {
    let (above, below) = number.abs().to_multi_prec().into_numer_denom();
    let mut factors = Vec::new();
    let mut found = |base: rug::Integer, power| factors.push((Poly::constant(base), power));
    for (mut rest, side) in [(above, 1), (below, -1)] {
        for prime in 2..LARGEST_PRIME {
            if rest > 1 && rest.is_divisible_u(prime) {
                found(prime.into(), side * i64::from(rest.remove_factor_mut(&prime.into())));
            }
        }
        if rest > 1 && rest.is_perfect_square() {
            found(rest.sqrt(), 2 * side);
        } else if rest > 1 {
            found(rest, side);
        }
    }
    factors
}

/// l − x and l + x go under one root, which is how √(l² − x²) is always written.
fn with_conjugates_joined(factors: Vec<(Poly, u32)>) -> Vec<(Poly, u32)> {
    let mut joined: Vec<(Poly, u32)> = Vec::new();
    for (factor, power) in factors {
        let is_conjugate = |(other, own): &&mut (Poly, u32)| {
            (*own, power, other.len(), factor.len()) == (1, 1, 2, 2) && (other * &factor).len() == 2
        };
        match joined.iter_mut().find(is_conjugate) {
            Some((other, _)) => *other = reduced(&*other * &factor),
            None => joined.push((factor, power)),
        }
    }
    joined
}

/// The root of a factor that is not negative.
fn root_of_factor(factor: &Poly, degree: u32, assumed: &Assumptions) -> Result<Value, Undefined> {
    let fraction = |angle: &Scaled| angle.value().scaled(&Ratio::new(1, i64::from(degree)));
    if let Some(Atom::Root(radicand, inner)) = factor.as_var().map(Var::atom).as_deref()
        && let Some(both) = inner.checked_mul(degree)
    {
        return Ok(Var::of(Atom::Root(radicand.clone(), both)).into());
    }
    if let [var] = factor.vars()[..]
        && let Atom::Trig(trig, angle) = &*var.atom()
    {
        let (one, atom) = (Poly::constant(1), Poly::from(var));
        let half_angle = |part: Value| Ok(&Value::number(2).sqrt(assumed)? * &part.abs(assumed));
        match (trig, degree) {
            (Trig::Exp, _) if *factor == atom => return fraction(angle).exp(assumed),
            (Trig::Cos, 2) if *factor == &one - &atom => return half_angle(fraction(angle).sin_cos(assumed)?.0),
            (Trig::Cos, 2) if *factor == &one + &atom => return half_angle(fraction(angle).sin_cos(assumed)?.1),
            _ => {}
        }
    }
    Ok(Var::of(Atom::Root(factor.clone(), degree)).into())
}

/// √(a + b √c) is √((a + d)/2) ± √((a − d)/2), where a² − b² c has the root d.
fn denested(factor: &Poly, assumed: &Assumptions) -> Option<Value> {
    let is_root = |var: Var| matches!(*var.atom(), Atom::Root(..));
    let [root] = factor.vars().into_iter().filter(|var| is_root(*var)).collect::<Vec<_>>()[..] else { return None };
    let [plain, coefficient] = <[Poly; 2]>::try_from(factor.coefficients(root)).ok()?.map(Value::from);
    let (mixed, half) = (&coefficient * &root.into(), Ratio::new(1, 2));
    let square = &plain.pow(2) - &mixed.pow(2);
    let is_positive = |value: &Value| value.definite(assumed).is_some_and(|sign| sign.unit() > 0);
    if square.any_var(is_root) || !is_positive(&plain) || !is_positive(&square) {
        return None;
    }
    let spread = square.sqrt(assumed).ok().filter(|own| !own.any_var(is_root))?;
    let [greater, lesser] = [&plain + &spread, &plain - &spread].map(|own| own.scaled(&half).sqrt(assumed).ok());
    Some(&greater? + &(&lesser? * &coefficient.signum(assumed)))
}

impl Poly {
    /// Its sign, unless it may be zero all over some region, as 1 − sign y is. There the other factors of a
    /// radicand may be negative, so they cannot have a root of their own.
    fn separable_sign(&self, assumed: &Assumptions) -> Option<Definite> {
        let is_piecewise = || Value::from(self.clone()).atoms().iter().any(|var| matches!(*var.atom(), Atom::Sign(_)));
        self.definite(assumed).filter(|sign| sign.is_strict() || !is_piecewise())
    }
}

impl Value {
    pub fn sqrt(&self, assumed: &Assumptions) -> Result<Self, Undefined> {
        self.root(2, assumed)
    }

    /// Factors of known sign get roots of their own, so that √a √b and √(a b) are one value.
    pub(in crate::algebra) fn root(&self, degree: u32, assumed: &Assumptions) -> Result<Self, Undefined> {
        self.clone().without_multiples().root_by_factors(degree, assumed)
    }

    fn root_by_factors(&self, degree: u32, assumed: &Assumptions) -> Result<Self, Undefined> {
        if self.is_zero() {
            return Ok(Self::default());
        }
        // The root is `outside` times that of `inside` over `unknown_below`.
        let (mut inside, mut outside) = (Self::from(self.numerator().clone()), Self::number(1));
        let mut unknown_below = Self::number(1);
        for (factor, power) in self.denominator() {
            let (value, lacking) = (Self::from(factor.clone()), power.next_multiple_of(degree) - power);
            if lacking == 0 || factor.definite(assumed).is_some() {
                inside = &inside * &value.pow(lacking);
                outside = outside.over(&value.abs(assumed).pow(power.div_ceil(degree)))?;
            } else {
                unknown_below = &unknown_below * &value.pow(power % degree);
                outside = outside.over(&value.abs(assumed).pow(power / degree))?;
            }
        }
        let (content, factors) = inside.numerator().factors_by_relations();
        let mut unknown = Self::number(if content.is_negative() { -1 } else { 1 });
        for (prime, power) in prime_factors(&content) {
            outside = &outside * &root_of_factor(&prime, degree, assumed)?.powi(power)?;
        }
        for (factor, power) in with_conjugates_joined(factors) {
            outside = &outside * &Self::from(factor.clone()).abs(assumed).pow(power / degree);
            // An odd root of a whole power keeps its sign.
            if !degree.is_multiple_of(2) && !(power / degree).is_multiple_of(2) {
                outside = &outside * &Self::from(factor.clone()).signum(assumed);
            }
            let undone = |unit: i64| Some((unit, denested(&factor.scaled(&unit.into()), assumed)?));
            if let Some((unit, root)) =
                (degree == 2 && power % 2 == 1).then(|| undone(1).or_else(|| undone(-1))).flatten()
            {
                (outside, unknown) = (&outside * &root, unknown.scaled(&unit.into()));
                continue;
            }
            match (power % degree, factor.separable_sign(assumed).map(|sign| Ratio::from(sign.unit()))) {
                (0, _) => {}
                (left, Some(unit)) => {
                    outside = &outside * &root_of_factor(&factor.scaled(&unit), degree, assumed)?.pow(left);
                    unknown = &unknown * &Self::number(unit).pow(left);
                }
                (left, None) => unknown = &unknown * &Self::from(factor).pow(left),
            }
        }
        let whole = |radicand: &Self| Self::from(Var::of(Atom::Root(radicand.numerator().clone(), degree)));
        match (unknown.as_number(), unknown_below.as_number()) {
            (Some(sign), Some(_)) if sign.is_negative() => Err(Undefined::NotReal),
            (Some(_), Some(_)) => Ok(outside),
            (Some(sign), None) => outside.over(&whole(&unknown_below.scaled(&sign))),
            (None, _) => {
                (&outside * &whole(&(&unknown * &unknown_below.pow(degree - 1)))).over(&unknown_below.abs(assumed))
            }
        }
    }

    pub fn abs(&self, assumed: &Assumptions) -> Self {
        &self.signum(assumed) * self
    }

    /// The sign where the value is not zero, with an atom for each factor whose sign is open.
    pub fn signum(&self, assumed: &Assumptions) -> Self {
        if self.is_zero() {
            return Self::default();
        }
        let (content, factors) = self.numerator().factors_by_relations();
        let odd = factors.iter().chain(self.denominator()).filter(|(_, power)| power % 2 == 1);
        odd.fold(Self::number(if content.is_negative() { -1 } else { 1 }), |sign, (factor, _)| {
            match factor.definite(assumed) {
                Some(known) => sign.scaled(&known.unit().into()),
                None => &sign * &Var::of(Atom::Sign(factor.clone())).into(),
            }
        })
    }
}
