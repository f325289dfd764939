//! The ways of cutting a sum in two that the search tries.

use std::cmp::Reverse;

use super::rewriter::Rewriter;
use crate::algebra::{Monomial, Poly, Ratio, Var};
use crate::present::parts::{Base, Class, Product, SYMBOL, SumId};

/// How many splits are followed in a sum of at most so many terms. In a longer one, a single split is.
const BREADTH: [(usize, usize); 3] = [(5, 8), (9, 4), (20, 2)];
/// A longer sum is split by the letter that saves most, without looking for factors of the parts.
const LARGEST_PROBED: usize = 150;

/// Which terms of a sum go into the first part.
type Choice = Vec<bool>;

fn choose(poly: &Poly, wanted: impl Fn(&Monomial) -> bool) -> Choice {
    poly.terms().iter().map(|(monomial, _)| wanted(monomial)).collect()
}

fn cut(poly: &Poly, choice: &Choice) -> [Poly; 2] {
    [true, false].map(|side| {
        poly.terms().iter().zip(choice).filter(|(_, own)| **own == side).map(|(term, _)| term.clone()).collect()
    })
}

/// Adds a choice unless it, or its opposite, is there already or leaves one part empty.
fn offer(choices: &mut Vec<Choice>, mut choice: Choice) {
    if !choice[0] {
        choice.iter_mut().for_each(|own| *own = !*own);
    }
    if choice.contains(&false) && !choices.contains(&choice) {
        choices.push(choice);
    }
}

impl Rewriter {
    /// The likeliest splits, best first.
    pub fn splits(&mut self, poly: &Poly) -> Vec<[Product; 2]> {
        if poly.len() <= 2 {
            return Vec::new();
        }
        let mut choices = self.collections(poly);
        let mut splits = Vec::new();
        let mut kernels = Vec::new();
        let (mut next, by_letters) = (0, choices.len());
        while let Some(choice) = choices.get(next) {
            let parts = cut(poly, choice).map(|part| self.sums.product_of(&part));
            self.charge(poly.len());
            let probed = parts.clone().map(|part| self.probed(part));
            // A sum that divides one part may be a factor of more terms than that part has.
            for (kernel, _) in probed.iter().flat_map(Product::sums) {
                if next < by_letters && 2 * self.sums.poly(kernel).len() <= poly.len() && !kernels.contains(&kernel) {
                    kernels.push(kernel);
                    offer(&mut choices, multiples(poly, &self.sums.poly(kernel)));
                }
            }
            splits.push((probed.iter().map(|part| self.estimate(part)).sum::<u32>(), parts));
            next += 1;
        }
        for parts in completed_squares(poly) {
            let parts = parts.map(|part| self.sums.product_of(&part));
            let probed = parts.clone().map(|part| self.probed(part));
            splits.push((probed.iter().map(|part| self.estimate(part)).sum::<u32>(), parts));
        }
        splits.sort_by_key(|(estimate, _)| *estimate);
        let breadth = BREADTH.iter().find(|(terms, _)| poly.len() <= *terms && !self.is_spent());
        splits.into_iter().take(breadth.map_or(1, |(_, breadth)| *breadth)).map(|(_, parts)| parts).collect()
    }

    /// The terms with a power of some letter, those with a speed, and those that share no letter with the rest.
    fn collections(&mut self, poly: &Poly) -> Vec<Choice> {
        let mut powers: Vec<(Var, u32)> = poly.powers().collect();
        powers.sort_unstable();
        powers.dedup();
        let mut powers: Vec<_> = powers.into_iter().map(|(var, power)| (self.letters.get(var), var, power)).collect();
        powers.sort_by(|a, b| (&a.0.key, a.2).cmp(&(&b.0.key, b.2)));
        let mut choices = Vec::new();
        if poly.len() > LARGEST_PROBED || self.is_spent() {
            let uses = |var, power| poly.terms().iter().filter(|(own, _)| own.degree(var) >= power).count() as u32;
            powers.sort_by_cached_key(|(letter, var, power)| Reverse((uses(*var, *power) - 1) * letter.cost));
            powers.truncate(if poly.len() > LARGEST_PROBED { 1 } else { 4 });
        }
        let is_speed = |var: Var| self.letters.get(var).key.class == Class::Speed;
        offer(&mut choices, choose(poly, |monomial| monomial.powers().iter().any(|(var, _)| is_speed(*var))));
        for (_, var, power) in powers {
            offer(&mut choices, choose(poly, |monomial| monomial.degree(var) >= power));
        }
        offer(&mut choices, linked_to_first(poly));
        choices
    }

    /// In factors, where it has any.
    fn probed(&mut self, product: Product) -> Product {
        let Some((sum, _)) = product.sums().next().filter(|(sum, _)| self.sums.poly(*sum).len() <= LARGEST_PROBED)
        else {
            return product;
        };
        match self.factorings(sum).first() {
            Some(factors) => product.without(Base::Sum(sum)).times(factors),
            None => product,
        }
    }

    /// A quick guess at its cost: in a sum, a letter that stands in n terms is written about √n times.
    fn estimate(&mut self, product: &Product) -> u32 {
        let mut total = 0;
        for &(base, exponent) in product.powers() {
            total += if exponent > 1 { SYMBOL } else { 0 };
            match base {
                Base::Letter(var) => total += self.letters.get(var).cost,
                Base::Sum(sum) => {
                    let poly = self.sums.poly(sum);
                    let mut powers: Vec<_> = poly.powers().collect();
                    powers.sort_unstable();
                    for run in powers.chunk_by(|a, b| a == b) {
                        let cost = self.letters.get(run[0].0).cost + if run[0].1 > 1 { SYMBOL } else { 0 };
                        total += cost * (100 * run.len() as u32).isqrt() / 10;
                    }
                    total += poly.len() as u32 * SYMBOL / 3;
                }
            }
        }
        total
    }

    /// The splits in which a factor below the line of `outer` cancels from one part.
    pub fn cancelling_splits(&mut self, sum: SumId, outer: &Product) -> Vec<[Product; 2]> {
        let mut splits = Vec::new();
        let (own, spellings) = (self.sums.poly(sum), self.spellings(sum));
        for poly in spellings.iter().filter(|spelling| (2..=own.len()).contains(&spelling.len())) {
            let mut choices = Vec::new();
            for &(base, exponent) in outer.powers().iter().filter(|(_, exponent)| *exponent < 0) {
                let makers: Vec<_> = poly.vars().into_iter().filter(|&var| self.is_made_of(var, base)).collect();
                offer(&mut choices, choose(poly, |monomial| makers.iter().any(|var| monomial.degree(*var) > 0)));
                match base {
                    Base::Letter(var) => {
                        for power in [1, exponent.unsigned_abs()] {
                            offer(&mut choices, choose(poly, |monomial| monomial.degree(var) >= power));
                        }
                    }
                    Base::Sum(divisor) if self.may_cancel(sum, base) => {
                        for (quotient, remainder) in divisions(poly, &self.sums.poly(divisor)) {
                            splits.push([
                                self.sums.product_of(&quotient).with(base, 1),
                                self.sums.product_of(&remainder),
                            ]);
                        }
                    }
                    Base::Sum(_) => {}
                }
            }
            self.charge(poly.len() * (1 + choices.len()));
            splits.extend(choices.iter().map(|choice| cut(poly, choice).map(|part| self.sums.product_of(&part))));
        }
        splits
    }
}

/// The terms that are joined to the first by a chain of shared letters.
fn linked_to_first(poly: &Poly) -> Choice {
    let mut vars: Vec<Var> = poly.terms()[0].0.powers().iter().map(|(var, _)| *var).collect();
    let mut linked = vec![false; poly.len()];
    while let Some(var) = vars.pop() {
        for ((monomial, _), is_linked) in poly.terms().iter().zip(&mut linked) {
            if !*is_linked && monomial.degree(var) > 0 {
                *is_linked = true;
                vars.extend(monomial.powers().iter().map(|(var, _)| *var));
            }
        }
    }
    linked
}

/// The terms that together are a multiple of `kernel`, with nothing added or cancelled.
fn multiples(poly: &Poly, kernel: &Poly) -> Choice {
    let mut taken = vec![false; poly.len()];
    let (lead, lead_coefficient) = &kernel.terms()[0];
    for (monomial, coefficient) in poly.terms() {
        let Some(multiple) = monomial.over(lead) else { continue };
        let factor = coefficient / lead_coefficient;
        let index = |(own, own_coefficient): &(Monomial, Ratio)| {
            let wanted = own.times(&multiple);
            let index = poly.terms().binary_search_by(|(other, _)| wanted.cmp(other)).ok()?;
            (!taken[index] && poly.terms()[index].1 == own_coefficient * &factor).then_some(index)
        };
        for index in kernel.terms().iter().map(index).collect::<Option<Vec<_>>>().unwrap_or_default() {
            taken[index] = true;
        }
    }
    taken
}

/// Quotients with remainders that are shorter than the dividend, by each term of the divisor as its leading one.
fn divisions(poly: &Poly, divisor: &Poly) -> Vec<(Poly, Poly)> {
    let [whole, rest] = cut(poly, &multiples(poly, divisor));
    let mut found: Vec<_> = whole.over(divisor).map(|quotient| (quotient, rest)).into_iter().collect();
    for (lead, lead_coefficient) in divisor.terms().iter().filter(|(lead, _)| !lead.is_one()).take(3) {
        let divided = |(own, coefficient): &(Monomial, Ratio)| Some((own.over(lead)?, coefficient / lead_coefficient));
        let quotient: Poly = poly.terms().iter().filter_map(divided).collect();
        let remainder = poly - &(&quotient * divisor);
        if remainder.len() < poly.len() && !found.iter().any(|(known, _)| *known == quotient) {
            found.push((quotient, remainder));
        }
    }
    found.retain(|(quotient, remainder)| !quotient.is_zero() && !remainder.is_zero());
    found
}

/// a x² + b x + c as a (x + b/2a)² and the rest, where that rest is much shorter.
fn completed_squares(poly: &Poly) -> Vec<[Poly; 2]> {
    let complete = |var: Var| {
        let [_, linear, square] = &poly.coefficients(var)[..] else { return None };
        let shift = (square.len() == 1 && !linear.is_zero()).then(|| linear.over(&square.scaled(&2.into())))??;
        let part = square * &(&Poly::from(var) + &shift).pow(2);
        let rest = poly - &part;
        (!rest.is_zero() && rest.len() + part.len() <= poly.len() + 1).then_some([part, rest])
    };
    let is_short = (4..=16).contains(&poly.len());
    poly.vars().into_iter().filter(|&var| is_short && poly.degree(var) == 2).filter_map(complete).collect()
}
