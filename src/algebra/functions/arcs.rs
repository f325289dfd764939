//! Relations among inverse functions, which the normal form keeps apart: acos(a/√(a² + b²)) is atan(b/a).

use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::signs::{Assumptions, Bound};
use crate::algebra::value::{Atom, Value};
use crate::expr::Function;

/// With more of them in one value, only their whole sum is tested.
const MOST_PAIRED: usize = 5;

fn is_arc(var: Var) -> bool {
    matches!(*var.atom(), Atom::Inverse(Function::Asin | Function::Acos | Function::Atan | Function::Atan2, _))
}

impl Value {
    /// The same value, without the arcs that are shown to follow from others in it.
    pub fn with_arcs_related(&self, assumed: &Assumptions) -> Self {
        let arcs: Vec<_> = self.vars().into_iter().filter(|var| is_arc(*var)).collect();
        let mut value = self.with_twins_joined().with_logarithms_related(assumed);
        if arcs.is_empty() {
            return value;
        }
        for (index, &arc) in arcs.iter().enumerate().filter(|_| arcs.len() <= MOST_PAIRED) {
            let mut others = arcs[..index].iter().flat_map(|&other| [other.into(), -&Self::from(other)]);
            let image = others.find_map(|other| Some(&other + &(&Self::from(arc) - &other).in_quarter_turns(assumed)?));
            if let Some(image) =
                image.filter(|image| image.vars().iter().all(|var| !is_arc(*var) || value.vars().contains(var)))
            {
                value = value.with_var(arc, &image).unwrap_or(value);
            }
        }
        // Sums of several, as in Machin's formula, each times whatever else stands in its terms.
        let is_angle = |var: Var| is_arc(var) || Self::from(var) == Self::pi();
        let terms = value.numerator().collected(|var| !is_angle(var)).into_iter().map(|(monomial, sum)| {
            let (content, sum) = sum.primitive();
            let sum = Self::from(sum);
            let is_sum = sum.terms() > 1 && sum.numerator().terms().iter().all(|(own, _)| own.total_degree() == 1);
            let related = is_sum.then(|| sum.in_quarter_turns(assumed)).flatten();
            related.unwrap_or(sum).numerator().times_term(&monomial, &content)
        });
        value.with_numerator(terms.sum())
    }

    /// One function of two spellings of one argument, such as sin²(θ/2) and (1 − cos θ)/2, makes two atoms.
    fn with_twins_joined(&self) -> Self {
        let atoms: Vec<_> = self.vars().into_iter().filter(|var| matches!(*var.atom(), Atom::Inverse(..))).collect();
        let are_twins = |a: Var, b: Var| match (&*a.atom(), &*b.atom()) {
            (Atom::Inverse(f, x), Atom::Inverse(g, y)) => f == g && x.iter().zip(y).all(|(x, y)| (x - y).is_zero()),
            _ => false,
        };
        atoms.iter().enumerate().filter(|_| atoms.len() <= 2 * MOST_PAIRED).fold(
            self.clone(),
            |value, (index, &own)| {
                let twin = atoms[..index].iter().find(|other| are_twins(**other, own));
                twin.and_then(|twin| value.with_var(own, &(*twin).into()).ok()).unwrap_or(value)
            },
        )
    }

    /// Without each sum of logarithms whose arguments multiply to 1, as those of 1 + sin α, 1 − sin α and cos α do.
    fn with_logarithms_related(&self, assumed: &Assumptions) -> Self {
        if self.vars().into_iter().filter(|var| var.is_logarithm()).count() < 2 {
            return self.clone();
        }
        let vanishes = |sum: &Poly| {
            let sum = sum.primitive().1;
            let is_modest = |factor: &Ratio| factor.to_i64().is_some_and(|own| own.abs() <= 8);
            sum.terms().iter().all(|(own, factor)| own.total_degree() == 1 && is_modest(factor))
                && Self::from(sum).exp(assumed).is_ok_and(|product| (&product - &Self::number(1)).is_zero())
        };
        let terms = self.numerator().collected(|var| !var.is_logarithm()).into_iter().filter(|(_, sum)| !vanishes(sum));
        self.with_numerator(terms.map(|(monomial, sum)| sum.times_term(&monomial, &Ratio::one())).sum())
    }

    /// The multiple of π/2 that this angle is, where its sine and cosine show one and its range admits no other.
    fn in_quarter_turns(&self, assumed: &Assumptions) -> Option<Self> {
        let (sine, cosine) = self.sin_cos(assumed).ok()?;
        let residue = match (sine.as_number()?.to_i64()?, cosine.as_number()?.to_i64()?) {
            (0, cosine) => 1 - cosine,
            (sine, _) => 2 - sine,
        };
        let range = assumed.range(&self.plain());
        let quarter_turns = |count: i64| Self::pi().scaled(&Ratio::new(count, 2));
        let is_alone = |count: &i64| {
            range.low.at > Bound::quarter_turns(count - 4) && range.high.at < Bound::quarter_turns(count + 4)
        };
        (-2..=2).map(|turns| residue + 4 * turns).find(is_alone).map(quarter_turns)
    }
}
