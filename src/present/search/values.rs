//! Rewrites of a value as a whole: each term over its own denominator, and an angle with a constant phase.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::cheapest::Search;
use crate::algebra::{Atom, Poly, Ratio, Value, Var};
use crate::present::parts::{Angle, Best, SYMBOL};

/// In terms. Nothing longer is rewritten.
const LONGEST_SPLIT: usize = 160;
const LONGEST_SHIFTED: usize = 40;
const MOST_POLES: usize = 5;
/// What terms must save by standing apart, so that a common factor is not given up lightly.
const SAVING: u32 = 2 * SYMBOL;

fn is_surd(var: Var) -> bool {
    matches!(&*var.atom(), Atom::Root(radicand, _) if radicand.as_constant().is_some())
}

impl Search {
    pub fn best_of_value(&mut self, value: &Value) -> Best {
        let whole = self.best_as_it_stands(value);
        let shifted = self.with_phases(value).map(|own| self.best_as_it_stands(&own));
        let apart = partial_fractions(value).into_iter().map(|pieces| self.best_sum(pieces));
        let least = whole.open.cost.open;
        apart.filter(|own| own.open.cost.open + SAVING <= least).chain(shifted).fold(whole, Best::or)
    }

    fn best_as_it_stands(&mut self, value: &Value) -> Best {
        let product = self.product_of_value(value);
        self.best(&product)
    }

    /// Two pieces are joined again where that is shorter, as those over 1 − x and 1 + x may be.
    fn best_sum(&mut self, mut pieces: Vec<Value>) -> Best {
        let mut cost = |value: &Value| self.best_as_it_stands(value).open.cost.open;
        for second in (1..pieces.len()).rev() {
            let joins = |first: &usize| {
                let (a, b) = (&pieces[*first], &pieces[second]);
                let sum = a + b;
                sum.numerator().len() <= 4 && cost(&sum) < cost(a) + cost(b)
            };
            if let Some(first) = (0..second).find(joins) {
                let piece = pieces.remove(second);
                pieces[first] = &pieces[first] + &piece;
            }
        }
        Best::sum(&pieces.iter().map(|own| self.best_as_it_stands(own)).collect::<Vec<_>>(), 0)
    }

    /// The algebra has made √2 (sin θ + cos θ) / 2 of sin(θ + π/4), so a surd is the sign of a phase.
    fn with_phases(&mut self, value: &Value) -> Option<Value> {
        if value.terms() > LONGEST_SHIFTED || !value.vars().into_iter().any(is_surd) {
            return None;
        }
        let mut best = value.clone();
        for angle in self.rewriter.letters.angles_of(value.vars()).into_iter().filter(|own| own.circular) {
            let shifted = [3, -3, 2, -2, 4, -4, 1, -1, 5, -5]
                .into_iter()
                .filter_map(|twelfths| self.shifted(&best, &angle, twelfths));
            let shortest = shifted.min_by_key(Value::weight);
            best = shortest.filter(|own| own.weight() < best.weight()).unwrap_or(best);
        }
        (best != *value).then_some(best)
    }

    /// In the angle plus so many twelfths of π, for each group of terms that this shortens.
    fn shifted(&mut self, value: &Value, angle: &Rc<Angle>, twelfths: i64) -> Option<Value> {
        let phase = Value::pi().scaled(&Ratio::new(twelfths, 12));
        let (sine, cosine) = phase.sin_cos(&self.assumed).ok()?;
        let new = self.rewriter.angle(&angle.value + &phase, true);
        let [new_sine, new_cosine] = [new.sine, new.cosine].map(Value::from);
        let images = [
            (angle.sine, &(&new_sine * &cosine) - &(&new_cosine * &sine)),
            (angle.cosine, &(&new_cosine * &cosine) + &(&new_sine * &sine)),
        ];
        let group = |own: Poly| {
            let image =
                images.iter().try_fold(Value::from(own.clone()), |own, (var, image)| own.with_var(*var, image)).ok();
            let image = image
                .map(|it| it.with_numerator(new.in_sine(it.numerator())))
                .filter(|it| it.numerator().len() < own.len());
            image.unwrap_or(own.into())
        };
        let rewritten = |poly: &Poly| {
            let groups = poly.collected(|var| var != angle.sine && var != angle.cosine && !is_surd(var)).into_iter();
            Ok(groups.map(|(others, own)| &group(own) * &Poly::term(others, Ratio::one()).into()).sum())
        };
        let shifted = value.map_polys(rewritten).ok()?;
        shifted.vars().into_iter().for_each(|var| self.add_letter(var));
        Some(shifted)
    }
}

/// For each atom in which several factors of the denominator are linear, the pieces that add up to the value. None
/// has a pole that the value lacks.
fn partial_fractions(value: &Value) -> Vec<Vec<Value>> {
    let below = value.denominator();
    let has_sum = below.iter().any(|(factor, _)| factor.len() > 1);
    if !has_sum
        || below.len() > MOST_POLES
        || !(3..=LONGEST_SPLIT).contains(&value.numerator().len())
        || value.any_var(Var::is_intermediate)
    {
        return Vec::new();
    }
    let split = |var: Var| {
        let (mut rest, mut pieces) = (value.clone(), Vec::new());
        let poles: Vec<_> = below.iter().filter(|(factor, _)| factor.degree(var) == 1).collect();
        (!poles.is_empty() && below.iter().filter(|own| own.0.degree(var) > 0).count() > 1).then_some(())?;
        for (factor, power) in poles {
            let [constant, slope] = <[Poly; 2]>::try_from(factor.coefficients(var)).ok()?;
            let root = Value::from(-&constant).over(&slope.into()).ok()?;
            for power in (1..=*power).rev() {
                let pole = Value::from(factor.clone()).pow(power);
                let piece = (&rest * &pole).with_var(var, &root).ok()?.over(&pole).ok()?;
                piece.denominator().iter().all(|(own, _)| below.iter().any(|known| known.0 == *own)).then_some(())?;
                rest = &rest - &piece;
                pieces.push(piece);
            }
        }
        pieces.push(rest);
        pieces.retain(|own| !own.is_zero());
        let terms = pieces.iter().map(|own| own.numerator().len()).sum::<usize>();
        (pieces.len() > 1 && terms <= value.numerator().len()).then_some(pieces)
    };
    let vars: BTreeSet<Var> = below.iter().flat_map(|own| own.0.vars()).collect();
    vars.into_iter().rev().filter_map(split).take(2).collect()
}
