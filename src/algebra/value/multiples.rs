//! The addition theorems, and the common angle that they give to sin θ and sin 2θ in one value.

use std::collections::{BTreeMap, BTreeSet};

use super::atom::{Atom, Scaled, Trig};
use super::fraction::{Undefined, Value};
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::Var;

/// sin nθ is related to sin θ up to this n.
pub const GREATEST_MULTIPLE: i64 = 24;

/// The relations that are looked for among other angles, shortest first: how many terms, and their greatest multiple.
const RELATIONS: [(usize, i64); 5] = [(2, 1), (1, 4), (3, 1), (2, 4), (3, 2)];
/// Among more angles than this, none are looked for.
const MOST_RELATED: usize = 8;

/// A sine and a cosine, circular or hyperbolic.
#[derive(Clone)]
pub struct SineCosine {
    pub sine: Value,
    pub cosine: Value,
    pub circular: bool,
}

impl SineCosine {
    pub fn of_zero(circular: bool) -> Self {
        Self { sine: Value::default(), cosine: Value::number(1), circular }
    }

    pub fn of_atoms(angle: &Scaled, circular: bool) -> Self {
        let (sine, cosine) = if circular { (Trig::Sin, Trig::Cos) } else { (Trig::Sinh, Trig::Cosh) };
        let atom = |trig| Value::from(Var::of(Atom::Trig(trig, angle.clone())));
        Self { sine: atom(sine), cosine: atom(cosine), circular }
    }

    pub fn of_exponential(exponential: &Value) -> Result<Self, Undefined> {
        let (inverse, half) = (exponential.inverse()?, Ratio::new(1, 2));
        let (sine, cosine) = ((exponential - &inverse).scaled(&half), (exponential + &inverse).scaled(&half));
        Ok(Self { sine, cosine, circular: false })
    }

    pub fn plus(&self, other: &Self) -> Self {
        let (cosines, sines) = (&self.cosine * &other.cosine, &self.sine * &other.sine);
        Self {
            sine: &(&self.sine * &other.cosine) + &(&self.cosine * &other.sine),
            cosine: if self.circular { &cosines - &sines } else { &cosines + &sines },
            circular: self.circular,
        }
    }

    pub fn times(&self, multiple: i64) -> Self {
        let pair = (0..multiple.abs()).fold(Self::of_zero(self.circular), |sum, _| sum.plus(self));
        if multiple < 0 { Self { sine: -&pair.sine, ..pair } } else { pair }
    }
}

impl Value {
    /// Writes sines and cosines of one base in the greatest angle that divides them all, and sinh in exp if both occur.
    pub(super) fn in_common_angles(self) -> Value {
        in_angles(self, |scale| scale)
    }

    /// The same with small whole multiples written out, for under a root, where no later mixing reaches.
    pub(in crate::algebra) fn without_multiples(self) -> Value {
        in_angles(self, |scale| match scale.numerator().to_i64() {
            Some(multiple @ ..=4) => &scale / &Ratio::from(multiple),
            _ => scale,
        })
    }
}

/// The sines, cosines and exponentials of multiples of one base.
struct Family {
    circular: bool,
    base: Value,
    members: Vec<(Var, Trig, Ratio)>,
}

/// Whole multiples of scales.
type Combination = Vec<(i64, Ratio)>;

/// `unit` chooses the angle to write in, given the greatest one possible.
fn in_angles(value: Value, unit: fn(Ratio) -> Ratio) -> Value {
    let mut families: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for var in value.vars() {
        if let Atom::Trig(trig, angle) = &*var.atom() {
            families.entry((trig.is_circular(), angle.base.clone())).or_default().push((
                var,
                *trig,
                angle.scale.clone(),
            ));
        }
    }
    for ((circular, base), members) in families {
        let images = Family { circular, base, members }.images(unit);
        if !images.is_empty() {
            let rewritten = value.map_polys(|poly| poly.evaluate(|var| Ok(images.get(&var).cloned())));
            return rewritten.map_or(value, |rewritten| in_angles(rewritten, unit));
        }
    }
    value
}

impl Family {
    /// The members in their common angle or, where that is too small, one angle in some of the others.
    fn images(&self, unit: fn(Ratio) -> Ratio) -> BTreeMap<Var, Value> {
        let scales: BTreeSet<_> = self.members.iter().map(|(_, _, scale)| scale.clone()).collect();
        let common = unit(scales.iter().fold(self.members[0].2.clone(), |common, scale| common.gcd(scale)));
        let in_common =
            |own: &Ratio| Some((own.clone(), vec![(small_multiple(own, &common, GREATEST_MULTIPLE)?, common.clone())]));
        let combinations: BTreeMap<_, _> = match scales.iter().map(in_common).collect() {
            Some(all) => all,
            None => short_relation(&Vec::from_iter(scales)).into_iter().collect(),
        };
        let has_exp = self.members.iter().any(|(_, trig, _)| *trig == Trig::Exp);
        let image = |(var, trig, own): &(Var, Trig, Ratio)| {
            let combination = combinations.get(own)?;
            let is_foreign = combination[0].1 != *own || has_exp && *trig != Trig::Exp;
            Some((*var, is_foreign.then(|| self.of_sum(*trig, combination, has_exp).ok())??))
        };
        self.members.iter().filter_map(image).collect()
    }

    fn of_sum(&self, trig: Trig, combination: &Combination, in_exp: bool) -> Result<Value, Undefined> {
        let terms = combination
            .iter()
            .map(|(multiple, scale)| (*multiple, Scaled { scale: scale.clone(), base: self.base.clone() }));
        let pair = if in_exp {
            let mut exponential = Value::number(1);
            for (multiple, angle) in terms {
                exponential = &exponential * &Value::from(Var::of(Atom::Trig(Trig::Exp, angle))).powi(multiple)?;
            }
            if trig == Trig::Exp {
                return Ok(exponential);
            }
            SineCosine::of_exponential(&exponential)?
        } else {
            let pairs = terms.map(|(multiple, angle)| SineCosine::of_atoms(&angle, self.circular).times(multiple));
            pairs.reduce(|sum, next| sum.plus(&next)).unwrap_or_else(|| SineCosine::of_zero(self.circular))
        };
        Ok(if matches!(trig, Trig::Sin | Trig::Sinh) { pair.sine } else { pair.cosine })
    }
}

fn small_multiple(scale: &Ratio, of: &Ratio, greatest: i64) -> Option<i64> {
    (scale / of).to_i64().filter(|multiple| (1..=greatest as u64).contains(&multiple.unsigned_abs()))
}

/// One of these rising scales as a sum of few small multiples of the others: 1.17 = 0.123 + 1.047.
fn short_relation(scales: &[Ratio]) -> Option<(Ratio, Combination)> {
    let lengths = RELATIONS.into_iter().filter(|_| scales.len() <= MOST_RELATED);
    lengths.flat_map(|length| (0..scales.len()).rev().map(move |index| (length, index))).find_map(
        |((terms, greatest), index)| {
            let others = [&scales[..index], &scales[index + 1..]].concat();
            Some((scales[index].clone(), combination(&scales[index], &others, terms, greatest)?))
        },
    )
}

fn combination(sum: &Ratio, scales: &[Ratio], terms: usize, greatest: i64) -> Option<Combination> {
    scales.iter().enumerate().find_map(|(index, scale)| {
        if terms == 1 {
            return Some(vec![(small_multiple(sum, scale, greatest)?, scale.clone())]);
        }
        (1..=greatest).flat_map(|size| [size, -size]).find_map(|multiple| {
            let mut rest =
                combination(&(sum - &(scale * &multiple.into())), &scales[index + 1..], terms - 1, greatest)?;
            rest.push((multiple, scale.clone()));
            Some(rest)
        })
    })
}
