//! Ideal membership by Buchberger's algorithm, the last resort for a zero test.
//!
//! Symbolica's own bases cannot be stopped on a budget. Parameters count as coefficients.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::algebra::budget::{Budget, charge};
use crate::algebra::polynomial::{Monomial, Poly, Var};
use crate::algebra::value::Value;

/// Graded reverse lexicographic order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Graded(u32, Reverse<Monomial>);

impl Graded {
    fn of(monomial: Monomial) -> Self {
        Self(monomial.total_degree(), Reverse(monomial))
    }

    fn monomial(&self) -> &Monomial {
        &self.1.0
    }
}

type Terms = BTreeMap<Graded, Value>;

/// `lead` + `rest` = 0
struct Member {
    lead: Monomial,
    rest: Terms,
}

fn terms(poly: &Poly) -> Terms {
    poly.collected(Var::varies)
        .into_iter()
        .map(|(monomial, coefficient)| (Graded::of(monomial), coefficient.into()))
        .collect()
}

fn add_multiple(sum: &mut Terms, monomial: &Monomial, factor: &Value, of: &Terms) {
    charge(of.len());
    for (own, coefficient) in of {
        let key = Graded::of(own.monomial().times(monomial));
        let total = &sum.remove(&key).unwrap_or_default() + &(factor * coefficient);
        sum.extend((!total.is_zero()).then_some((key, total)));
    }
}

fn remainder(mut terms: Terms, basis: &[Member], budget: Budget) -> Terms {
    let mut left = Terms::new();
    while let Some((key, coefficient)) = terms.pop_last() {
        let divisor = basis.iter().find_map(|member| Some((key.monomial().over(&member.lead)?, member)));
        match divisor.filter(|_| !budget.is_spent()) {
            Some((quotient, member)) => add_multiple(&mut terms, &quotient, &-&coefficient, &member.rest),
            None => drop(left.insert(key, coefficient)),
        }
    }
    left
}

/// True only if the value's numerator is a combination of the equations, which are not contradictory.
pub fn follows_from(value: &Value, equations: &[Value], budget: Budget) -> bool {
    let vars: BTreeSet<_> = equations.iter().chain([value]).flat_map(Value::vars).filter(|var| var.varies()).collect();
    let relations =
        vars.into_iter().filter_map(|var| var.relation().map(|(degree, power)| &Poly::from(var).pow(degree) - &power));
    let mut waiting: Vec<_> =
        relations.chain(equations.iter().map(|own| own.numerator().clone())).map(|own| terms(&own)).collect();
    let (mut basis, mut goal) = (Vec::<Member>::new(), terms(value.numerator()));
    let mut pairs = BTreeSet::new();
    while !budget.is_spent() {
        let next = waiting.pop().or_else(|| {
            let (multiple, first, second): (Graded, usize, usize) = pairs.pop_first()?;
            let mut difference = Terms::new();
            for (member, sign) in [(&basis[first], 1), (&basis[second], -1)] {
                add_multiple(
                    &mut difference,
                    &multiple.monomial().over(&member.lead)?,
                    &Value::number(sign),
                    &member.rest,
                );
            }
            Some(difference)
        });
        let Some(mut rest) = next.map(|next| remainder(next, &basis, budget)) else { break };
        let Some((lead, coefficient)) = rest.pop_last() else { continue };
        let (lead, Ok(inverse)) = (lead.1.0, coefficient.inverse()) else { return false };
        if lead.is_one() {
            return false;
        }
        rest.values_mut().for_each(|own| *own = &*own * &inverse);
        for (index, member) in basis.iter().enumerate() {
            let common = member.lead.common(&lead);
            let multiple = member.lead.times(&lead).over(&common).filter(|_| !common.is_one());
            pairs.extend(multiple.map(|multiple| (Graded::of(multiple), index, basis.len())));
        }
        basis.push(Member { lead, rest });
        goal = remainder(goal, &basis, budget);
        if goal.is_empty() {
            return true;
        }
    }
    false
}
