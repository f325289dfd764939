//! Takes a scalar out of a vector.

use super::cheapest::Search;
use crate::algebra::{Poly, Ratio, Value};
use crate::expr::{Expr, Kind};
use crate::present::parts::{BRACKET, NESTED_BRACKET};

/// Longer components are not searched for common factors.
const LARGEST_FACTORED: usize = 120;

/// The chosen spelling of each component is the scalar times its quotient.
#[derive(Default)]
struct Split {
    cost: u32,
    scalar: Value,
    spellings: Vec<Value>,
    quotients: Vec<Value>,
}

impl Search {
    /// The form, and the spelling of each component that it is a form of.
    pub fn vector(&mut self, components: &[Vec<Value>]) -> (Expr, Vec<Value>) {
        let scalars = self.scalars(components).into_iter();
        let splits: Vec<_> = scalars.filter_map(|scalar| self.taken_out(scalar, components)).collect();
        let best = splits.into_iter().min_by_key(|split| split.cost).unwrap_or_default();
        (self.scalar_times(&best.scalar, &best.quotients), best.spellings)
    }

    fn taken_out(&mut self, scalar: Value, components: &[Vec<Value>]) -> Option<Split> {
        let inverse = scalar.inverse().ok()?;
        let cost = if scalar == Value::number(1) { 0 } else { self.cost_of_scalar(&scalar) };
        let mut split = Split { cost, scalar, ..Split::default() };
        for spellings in components {
            let mut quotients: Vec<_> = spellings.iter().map(|spelling| spelling * &inverse).collect();
            let (index, form) = self.cheapest(&quotients);
            split.cost += form.enclosed.cost.enclosed() + form.enclosed.cost.stacking / 4;
            split.spellings.push(spellings[index].clone());
            split.quotients.push(quotients.swap_remove(index));
        }
        Some(split)
    }

    fn cost_of_scalar(&mut self, scalar: &Value) -> u32 {
        let best = self.cheapest(std::slice::from_ref(scalar)).1;
        match best.open.terms.len() {
            1 => best.open.cost.open,
            _ => best.enclosed.cost.enclosed() + BRACKET + NESTED_BRACKET / 4,
        }
    }

    /// The sign goes where it leaves the fewest minus signs.
    fn scalar_times(&mut self, scalar: &Value, components: &[Value]) -> Expr {
        if *scalar == Value::number(1) {
            return Expr::vector(components.iter().map(|component| self.expr(component)).collect());
        }
        let minuses = |search: &mut Self, value: &Value| {
            let product = search.product_of_value(value);
            let best = search.best(&product);
            usize::from(search.typesetter().reads_negative(&best.open))
        };
        let count = |search: &mut Self, sign: &Ratio| {
            let inside = components.iter().map(|own| minuses(search, &own.scaled(sign))).collect::<Vec<_>>();
            (inside.iter().sum::<usize>() + minuses(search, &scalar.scaled(sign)), inside)
        };
        let (plus, minus) = (Ratio::from(1), Ratio::from(-1));
        let sign = if count(self, &minus) < count(self, &plus) { minus } else { plus };
        let vector = Expr::vector(components.iter().map(|component| self.expr(&component.scaled(&sign))).collect());
        let best = self.best_of_value(&scalar.scaled(&sign));
        let scalar = match best.open.terms.len() {
            1 => self.typesetter().write(&best.open),
            _ => self.typesetter().write_as_factor(&best.enclosed),
        };
        match scalar.kind() {
            Kind::Quotient(above, below) => (above.clone() * vector) / below.clone(),
            _ => scalar * vector,
        }
    }

    /// One, then what the components share: alone, with its number, and over their common denominator.
    fn scalars(&mut self, components: &[Vec<Value>]) -> Vec<Value> {
        let mut scalars = vec![Value::number(1)];
        let present: Vec<_> = components.iter().filter(|spellings| !spellings[0].is_zero()).collect();
        if present.iter().all(|spellings| spellings[0] == present[0][0] && spellings[0].weight() < 8)
            || present.len() < 2
            || present.iter().any(|spellings| spellings[0].terms() > LARGEST_FACTORED)
        {
            return scalars;
        }
        let firsts: Vec<_> = present.iter().map(|spellings| spellings[0].clone()).collect();
        let contents = firsts.iter().map(|value| value.numerator().primitive().0.abs());
        let number = contents.reduce(|common, next| common.gcd(&next).abs()).unwrap_or_else(Ratio::one);
        let below = Value::common_denominator(&firsts).1;
        let power_in = |value: &Value, factor: &Poly| {
            value.denominator().iter().find(|(own, _)| own == factor).map_or(0, |own| own.1)
        };
        let shared =
            below.iter().map(|(factor, _)| (factor, firsts.iter().map(|own| power_in(own, factor)).min().unwrap_or(0)));
        let denominators = [reciprocal(shared), reciprocal(below.iter().map(|(factor, power)| (factor, *power)))];
        let shortest = present.iter().min_by_key(|spellings| spellings[0].terms());
        for spelling in shortest.into_iter().copied().flatten() {
            let above = common_factor(spelling.numerator(), &present);
            for scalar in denominators.iter().map(|below| &above * below) {
                for scalar in [scalar.scaled(&number), scalar] {
                    if !scalars.contains(&scalar) {
                        scalars.push(scalar);
                    }
                }
            }
        }
        scalars
    }
}

fn reciprocal<'a>(factors: impl Iterator<Item = (&'a Poly, u32)>) -> Value {
    let inverses = factors.filter_map(|(factor, power)| Value::from(factor.clone()).powi(-i64::from(power)).ok());
    inverses.fold(Value::number(1), |product, inverse| &product * &inverse)
}

/// The product of those factors of the polynomial that divide some spelling of every component.
fn common_factor(poly: &Poly, components: &[&Vec<Value>]) -> Value {
    let numerators = |spellings: &&Vec<Value>| spellings.iter().map(|own| own.numerator().clone().into()).collect();
    let mut rests: Vec<Vec<Value>> = components.iter().map(numerators).collect();
    let mut common = Value::number(1);
    for (factor, power) in poly.factors_by_relations().1 {
        let factor = Value::from(factor);
        // A number such as 3 − √5 divides everything.
        let is_surd = factor.terms() > 1 && factor.symbols().is_empty();
        let Some(inverse) = factor.inverse().ok().filter(|_| !is_surd) else { continue };
        for _ in 0..power {
            let divide = |spellings: &Vec<Value>| -> Vec<Value> {
                spellings.iter().map(|own| own * &inverse).filter(|own| own.denominator().is_empty()).collect()
            };
            let quotients: Vec<_> = rests.iter().map(divide).collect();
            if quotients.iter().any(Vec::is_empty) {
                break;
            }
            (rests, common) = (quotients, &common * &factor);
        }
    }
    common
}
