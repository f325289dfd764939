//! Circular and hyperbolic functions, split by their addition theorems, and their inverses.

use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::signs::{Assumptions, Bound, Definite};
use crate::algebra::value::{Atom, GREATEST_MULTIPLE, Scaled, SineCosine, Trig, Undefined, Value, reduced};
use crate::expr::Function;

/// An angle of more terms stays whole, since its sine would have 2ⁿ⁻¹ of them.
const MOST_TERMS: usize = 6;

/// Each term of an argument, with whether it is subtracted.
pub(super) fn scaled_terms(argument: &Value) -> Vec<(Scaled, bool)> {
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

fn pair(argument: &Value, circular: bool, assumed: &Assumptions) -> Result<SineCosine, Undefined> {
    let mut sum = SineCosine::of_zero(circular);
    for (angle, negative) in scaled_terms(argument) {
        let exact = if circular { exact_circular(&angle, assumed)? } else { exact_hyperbolic(&angle, assumed)? };
        sum = sum.plus(&exact.unwrap_or_else(|| SineCosine::of_atoms(&angle, circular)).times(if negative {
            -1
        } else {
            1
        }));
    }
    Ok(sum)
}

fn exact_hyperbolic(angle: &Scaled, assumed: &Assumptions) -> Result<Option<SineCosine>, Undefined> {
    match angle.base.as_var().map(Var::atom).as_deref() {
        Some(Atom::Inverse(Function::Ln, _)) => Ok(Some(SineCosine::of_exponential(&angle.value().exp(assumed)?)?)),
        _ => Ok(None),
    }
}

/// Of a multiple of π/12 or π/10, or of a whole or half multiple of an inverse circular function.
fn exact_circular(angle: &Scaled, assumed: &Assumptions) -> Result<Option<SineCosine>, Undefined> {
    let one = Value::number(1);
    let circular = |sine, cosine| SineCosine { sine, cosine, circular: true };
    if angle.base == Value::pi() {
        let Some(twelfths) = (&angle.scale * &Ratio::from(12)).to_i64() else {
            let Some(tenths) = (&angle.scale * &Ratio::from(10)).to_i64() else { return Ok(None) };
            let sine = (&Value::number(5).sqrt(assumed)? - &one).scaled(&Ratio::new(1, 4));
            return Ok(Some(circular(sine.clone(), (&one - &sine.pow(2)).sqrt(assumed)?).times(tenths % 20)));
        };
        let (six, two, quarter) = (Value::number(6).sqrt(assumed)?, Value::number(2).sqrt(assumed)?, Ratio::new(1, 4));
        return Ok(Some(circular((&six - &two).scaled(&quarter), (&six + &two).scaled(&quarter)).times(twelfths % 24)));
    }
    let atom = angle.base.as_var().map(Var::atom);
    let Some(Atom::Inverse(function, arguments)) = atom.as_deref() else { return Ok(None) };
    let halves = (&angle.scale * &Ratio::from(2)).to_i64().filter(|halves| *halves <= GREATEST_MULTIPLE);
    let Some(halves) = halves else { return Ok(None) };
    let (y, x) = (&arguments[0], arguments.get(1).unwrap_or(&one));
    let whole = match function {
        Function::Asin => circular(y.clone(), (&one - &y.pow(2)).sqrt(assumed)?),
        Function::Acos => circular((&one - &y.pow(2)).sqrt(assumed)?, y.clone()),
        Function::Atan | Function::Atan2 => {
            let radius = (&x.pow(2) + &y.pow(2)).sqrt(assumed)?;
            circular(y.over(&radius)?, x.over(&radius)?)
        }
        _ => return Ok(None),
    };
    if halves % 2 == 0 {
        return Ok(Some(whole.times(halves / 2)));
    }
    // All four lie within ±π, so the cosine of the half is not negative.
    let cosine = (&one + &whole.cosine).scaled(&Ratio::new(1, 2)).sqrt(assumed)?;
    Ok(Some(circular(whole.sine.over(&cosine.scaled(&Ratio::from(2)))?, cosine).times(halves)))
}

impl Value {
    /// A sine below the line vanishes at both 0 and π. Where the value has a pole at just one of
    /// them, 1 − cos or 1 + cos takes its place: (1 + cos)/sin is sin/(1 − cos).
    pub fn without_removable_poles(&self) -> Self {
        for (index, (sine, power)) in self.denominator().iter().enumerate() {
            let atom = sine.as_var().map(Var::atom);
            let Some(Atom::Trig(Trig::Sin, angle)) = atom.as_deref() else { continue };
            let cosine = Poly::from(Var::of(Atom::Trig(Trig::Cos, angle.clone())));
            for end in [&cosine - &Poly::constant(1), &cosine + &Poly::constant(1)] {
                let widened = reduced(self.numerator() * &end.pow(power.div_ceil(2)));
                if let Some(numerator) = widened.over(&sine.pow(*power)) {
                    let mut below = self.denominator().to_vec();
                    below[index] = (end, power.div_ceil(2));
                    return Self::new(numerator, below).without_removable_poles();
                }
            }
        }
        self.clone()
    }

    pub fn sin_cos(&self, assumed: &Assumptions) -> Result<(Self, Self), Undefined> {
        pair(self, true, assumed).map(|pair| (pair.sine, pair.cosine))
    }

    pub fn sinh_cosh(&self, assumed: &Assumptions) -> Result<(Self, Self), Undefined> {
        pair(self, false, assumed).map(|pair| (pair.sine, pair.cosine))
    }

    /// asin, acos or atan.
    pub(super) fn arc(&self, function: Function, assumed: &Assumptions) -> Result<Self, Undefined> {
        if function != Function::Atan && (&Self::number(1) - &self.pow(2)).definite(assumed) == Some(Definite::Negative)
        {
            return Err(Undefined::NotReal);
        }
        let (forward, least, greatest) = match function {
            Function::Asin => (Function::Sin, -1, 1),
            Function::Acos => (Function::Cos, 0, 2),
            _ => (Function::Tan, -1, 1),
        };
        let mut candidates = Vec::new();
        for var in self.vars() {
            if let Atom::Trig(Trig::Sin | Trig::Cos, angle) = &*var.atom() {
                let angle = angle.value();
                candidates.extend([angle.scaled(&Ratio::from(2)), &Self::pi() - &angle, -&angle, angle]);
            }
        }
        let atom = Self::from(Var::of(Atom::Inverse(function, vec![self.clone()])));
        if self.symbols().is_empty() {
            let twelfths = atom.scaled(&Ratio::from(12)).over(&Self::pi())?.enclosure(assumed);
            let nearest = twelfths.low().to_i32_saturating().filter(|nearest| (-12..=12).contains(nearest));
            candidates.extend(nearest.map(|nearest| Self::pi().scaled(&Ratio::new(nearest.into(), 12))));
        }
        let undoes = |angle: &Self| {
            assumed.range(&angle.plain()).is_within(&Bound::quarter_turns(least), &Bound::quarter_turns(greatest))
                && Self::call(forward, std::slice::from_ref(angle), assumed)
                    .is_ok_and(|image| (&image - self).is_zero())
        };
        match candidates.into_iter().find(undoes) {
            Some(angle) => Ok(angle),
            None if function != Function::Acos && self.numerator().primitive().0.is_negative() => {
                Ok(-&(-self).arc(function, assumed)?)
            }
            None => Ok(atom),
        }
    }

    pub(super) fn atan2(y: &Self, x: &Self, assumed: &Assumptions) -> Result<Self, Undefined> {
        let half_turn = match y.definite(assumed) {
            _ if y.is_zero() => Some(Self::pi()),
            Some(Definite::Positive) => Some(Self::pi()),
            Some(Definite::Negative) => Some(-&Self::pi()),
            _ => None,
        };
        match (x.definite(assumed), half_turn) {
            _ if x.is_zero() && y.is_zero() => Err(Undefined::DivisionByZero),
            (_, Some(half_turn)) if x.is_zero() => Ok(half_turn.scaled(&Ratio::new(1, 2))),
            (Some(Definite::Positive), _) => y.over(x)?.arc(Function::Atan, assumed),
            (Some(Definite::Negative), Some(half_turn)) => Ok(&half_turn + &y.over(x)?.arc(Function::Atan, assumed)?),
            _ => Ok(Var::of(Atom::Inverse(Function::Atan2, vec![y.clone(), x.clone()])).into()),
        }
    }
}
