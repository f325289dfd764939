//! Circular and hyperbolic functions, split by their addition theorems, and their inverses.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use super::engine::small_integer;
use super::interval::Interval;
use super::{Atom, Definite, Point, Poly, Ratio, Role, Scaled, Undefined, Value, Var, Wave};
use crate::expr::{Expr, Function, Kind};

/// An angle of more terms stays whole, since its sine would have 2ⁿ⁻¹ of them.
const MOST_TERMS: usize = 6;
/// sin nθ is related to sin θ up to this n.
const GREATEST_MULTIPLE: i64 = 24;

/// A sine and a cosine, circular or hyperbolic.
#[derive(Clone)]
struct Pair {
    sine: Value,
    cosine: Value,
    circular: bool,
}

impl Pair {
    fn of_zero(circular: bool) -> Self {
        Self { sine: Value::default(), cosine: Value::number(1), circular }
    }

    fn of_atoms(angle: &Scaled, circular: bool) -> Self {
        let (sine, cosine) = if circular { (Wave::Sin, Wave::Cos) } else { (Wave::Sinh, Wave::Cosh) };
        let atom = |wave| Value::from(Var::of(Atom::Wave(wave, angle.clone())));
        Self { sine: atom(sine), cosine: atom(cosine), circular }
    }

    fn of_exponential(exponential: &Value) -> Result<Self, Undefined> {
        let (inverse, half) = (exponential.inverse()?, Ratio::new(1, 2));
        let (sine, cosine) = ((exponential - &inverse).scaled(&half), (exponential + &inverse).scaled(&half));
        Ok(Self { sine, cosine, circular: false })
    }

    fn plus(&self, other: &Self) -> Self {
        let (cosines, sines) = (&self.cosine * &other.cosine, &self.sine * &other.sine);
        Self {
            sine: &(&self.sine * &other.cosine) + &(&self.cosine * &other.sine),
            cosine: if self.circular { &cosines - &sines } else { &cosines + &sines },
            circular: self.circular,
        }
    }

    fn times(&self, multiple: i64) -> Self {
        let pair = (0..multiple.abs()).fold(Self::of_zero(self.circular), |sum, _| sum.plus(self));
        if multiple < 0 { Self { sine: -&pair.sine, ..pair } } else { pair }
    }
}

/// Each term of an argument, with whether it is subtracted.
pub(super) fn terms(argument: &Value) -> Vec<(Scaled, bool)> {
    let term = |coefficient: &Ratio, poly: Poly| {
        (Scaled { scale: coefficient.abs(), base: argument.with_numerator(poly) }, coefficient.is_negative())
    };
    if argument.numerator().len() > MOST_TERMS {
        let (content, primitive) = argument.numerator().primitive();
        return vec![term(&content, primitive)];
    }
    let all = argument.numerator().terms().iter();
    all.map(|(monomial, coefficient)| term(coefficient, Poly::term(monomial.clone(), Ratio::one()))).collect()
}

fn pair(argument: &Value, circular: bool) -> Result<Pair, Undefined> {
    let mut sum = Pair::of_zero(circular);
    for (angle, negative) in terms(argument) {
        let exact = if circular { exact_circular(&angle)? } else { exact_hyperbolic(&angle)? };
        sum = sum.plus(&exact.unwrap_or_else(|| Pair::of_atoms(&angle, circular)).times(if negative { -1 } else { 1 }));
    }
    Ok(sum)
}

fn exact_hyperbolic(angle: &Scaled) -> Result<Option<Pair>, Undefined> {
    match angle.base.as_var().map(Var::atom).as_deref() {
        Some(Atom::Inverse(Function::Ln, _)) => Ok(Some(Pair::of_exponential(&angle.value().exp()?)?)),
        _ => Ok(None),
    }
}

/// Of a multiple of π/12, or of a whole or half multiple of an inverse circular function.
fn exact_circular(angle: &Scaled) -> Result<Option<Pair>, Undefined> {
    let one = Value::number(1);
    let circular = |sine, cosine| Pair { sine, cosine, circular: true };
    if angle.base == Value::pi() {
        let Some(twelfths) = small_integer(&(&angle.scale * &Ratio::from(12))) else { return Ok(None) };
        let (six, two, quarter) = (Value::number(6).sqrt()?, Value::number(2).sqrt()?, Ratio::new(1, 4));
        return Ok(Some(circular((&six - &two).scaled(&quarter), (&six + &two).scaled(&quarter)).times(twelfths % 24)));
    }
    let atom = angle.base.as_var().map(Var::atom);
    let Some(Atom::Inverse(function, arguments)) = atom.as_deref() else { return Ok(None) };
    let halves = small_integer(&(&angle.scale * &Ratio::from(2))).filter(|halves| *halves <= GREATEST_MULTIPLE);
    let Some(halves) = halves else { return Ok(None) };
    let (y, x) = (&arguments[0], arguments.get(1).unwrap_or(&one));
    let whole = match function {
        Function::Asin => circular(y.clone(), (&one - &y.pow(2)).sqrt()?),
        Function::Acos => circular((&one - &y.pow(2)).sqrt()?, y.clone()),
        Function::Atan | Function::Atan2 => {
            let radius = (&x.pow(2) + &y.pow(2)).sqrt()?;
            circular(y.over(&radius)?, x.over(&radius)?)
        }
        _ => return Ok(None),
    };
    if halves % 2 == 0 {
        return Ok(Some(whole.times(halves / 2)));
    }
    // All four lie within ±π, so the cosine of the half is not negative.
    let cosine = (&one + &whole.cosine).scaled(&Ratio::new(1, 2)).sqrt()?;
    Ok(Some(circular(whole.sine.over(&cosine.scaled(&Ratio::from(2)))?, cosine).times(halves)))
}

/// Writes waves of one base in the greatest angle that divides them all, and sinh in exp if both occur.
pub(super) fn unmixed(value: Value) -> Value {
    in_common_angles(value, |scale| scale)
}

/// The same with small whole multiples written out, for under a root, where no later mixing reaches.
pub(super) fn without_multiples(value: Value) -> Value {
    in_common_angles(value, |scale| match small_integer(&scale.numerator().into()) {
        Some(multiple @ ..=4) => &scale / &Ratio::from(multiple),
        _ => scale,
    })
}

/// `unit` chooses the angle to write in, given the greatest one possible.
fn in_common_angles(value: Value, unit: fn(Ratio) -> Ratio) -> Value {
    let mut families: BTreeMap<_, Vec<(Var, Wave, Ratio)>> = BTreeMap::new();
    for var in value.vars() {
        if let Atom::Wave(wave, angle) = &*var.atom() {
            families.entry((wave.is_circular(), angle.base.clone())).or_default().push((
                var,
                *wave,
                angle.scale.clone(),
            ));
        }
    }
    for ((circular, base), waves) in families {
        let scale = unit(waves.iter().fold(waves[0].2.clone(), |common, (_, _, scale)| common.gcd(scale)));
        let multiple = |own: &Ratio| small_integer(&(own / &scale)).filter(|multiple| *multiple <= GREATEST_MULTIPLE);
        let has_exp = waves.iter().any(|(_, wave, _)| *wave == Wave::Exp);
        let is_foreign = |(_, wave, own): &&(Var, Wave, Ratio)| *own != scale || has_exp && *wave != Wave::Exp;
        if !waves.iter().any(|wave| is_foreign(&wave)) || waves.iter().any(|(_, _, own)| multiple(own).is_none()) {
            continue;
        }
        let angle = Scaled { scale: scale.clone(), base };
        let mut images = BTreeMap::new();
        for (var, wave, own) in waves.iter().filter(is_foreign) {
            let multiple = multiple(own).unwrap_or(1);
            let exponential = || Value::from(Var::of(Atom::Wave(Wave::Exp, angle.clone()))).pow(multiple as u32);
            let pair = || match has_exp {
                true => Pair::of_exponential(&exponential()),
                false => Ok(Pair::of_atoms(&angle, circular).times(multiple)),
            };
            let image = match wave {
                Wave::Exp => Ok(exponential()),
                Wave::Sin | Wave::Sinh => pair().map(|pair| pair.sine),
                Wave::Cos | Wave::Cosh => pair().map(|pair| pair.cosine),
            };
            images.extend(image.map(|image| (*var, image)));
        }
        let rewritten = value.map_polys(|poly| poly.evaluate(|var| Ok(images.get(&var).cloned())));
        return rewritten.map_or(value, |rewritten| in_common_angles(rewritten, unit));
    }
    value
}

impl Value {
    pub fn pi() -> Self {
        Var::leaf(Expr::new(Kind::Pi), Role::Parameter).into()
    }

    /// A sine below the line vanishes at both 0 and π. Where the value has a pole at just one of
    /// them, 1 − cos or 1 + cos takes its place: (1 + cos)/sin is sin/(1 − cos).
    pub fn without_removable_poles(&self) -> Self {
        for (place, (sine, power)) in self.denominator().iter().enumerate() {
            let atom = sine.as_var().map(Var::atom);
            let Some(Atom::Wave(Wave::Sin, angle)) = atom.as_deref() else { continue };
            let cosine = Poly::from(Var::of(Atom::Wave(Wave::Cos, angle.clone())));
            for end in [&cosine - &Poly::constant(1), &cosine + &Poly::constant(1)] {
                let widened = super::value::reduced(self.numerator() * &end.pow(power.div_ceil(2)));
                if let Some(numerator) = widened.over(&sine.pow(*power)) {
                    let mut below = self.denominator().to_vec();
                    below[place] = (end, power.div_ceil(2));
                    return Self::new(numerator, below).without_removable_poles();
                }
            }
        }
        self.clone()
    }

    pub fn sin_cos(&self) -> Result<(Self, Self), Undefined> {
        pair(self, true).map(|pair| (pair.sine, pair.cosine))
    }

    pub fn sinh_cosh(&self) -> Result<(Self, Self), Undefined> {
        pair(self, false).map(|pair| (pair.sine, pair.cosine))
    }

    /// asin, acos or atan.
    pub(super) fn arc(&self, function: Function) -> Result<Self, Undefined> {
        if function != Function::Atan && (&Self::number(1) - &self.pow(2)).definite() == Some(Definite::Negative) {
            return Err(Undefined::NotReal);
        }
        let (forward, least, greatest) = match function {
            Function::Asin => (Function::Sin, -FRAC_PI_2, FRAC_PI_2),
            Function::Acos => (Function::Cos, 0.0, PI),
            _ => (Function::Tan, -FRAC_PI_2, FRAC_PI_2),
        };
        let mut candidates = Vec::new();
        for var in self.vars() {
            if let Atom::Wave(Wave::Sin | Wave::Cos, angle) = &*var.atom() {
                let angle = angle.value();
                candidates.extend([angle.scaled(&Ratio::from(2)), &Self::pi() - &angle, -&angle, angle]);
            }
        }
        let atom = Self::from(Var::of(Atom::Inverse(function, vec![self.clone()])));
        if self.leaves().is_empty() {
            let twelfths = (Point::default().value(&atom) * 12.0 / PI).round();
            candidates.push(Self::pi().scaled(&Ratio::new(twelfths as i64, 12)));
        }
        let undoes = |angle: &Self| {
            Interval::of(&angle.plain()).is_within(least, greatest)
                && Self::call(forward, std::slice::from_ref(angle)).is_ok_and(|image| (&image - self).is_zero())
        };
        match candidates.into_iter().find(undoes) {
            Some(angle) => Ok(angle),
            None if function != Function::Acos && self.numerator().primitive().0.is_negative() => {
                Ok(-&(-self).arc(function)?)
            }
            None => Ok(atom),
        }
    }

    pub(super) fn atan2(y: &Self, x: &Self) -> Result<Self, Undefined> {
        let half_turn = match y.definite() {
            _ if y.is_zero() => Some(Self::pi()),
            Some(Definite::Positive) => Some(Self::pi()),
            Some(Definite::Negative) => Some(-&Self::pi()),
            _ => None,
        };
        match (x.definite(), half_turn) {
            _ if x.is_zero() && y.is_zero() => Err(Undefined::DivisionByZero),
            (_, Some(half_turn)) if x.is_zero() => Ok(half_turn.scaled(&Ratio::new(1, 2))),
            (Some(Definite::Positive), _) => y.over(x)?.arc(Function::Atan),
            (Some(Definite::Negative), Some(half_turn)) => Ok(&half_turn + &y.over(x)?.arc(Function::Atan)?),
            _ => Ok(Var::of(Atom::Inverse(Function::Atan2, vec![y.clone(), x.clone()])).into()),
        }
    }
}
