//! Reduction by a set of polynomial equations, after Ritt and Wu.
//!
//! Each equation is solved for a power of one atom. That divides by its leading coefficient, so a
//! reduction holds wherever those are not zero, and by continuity wherever both sides have a value.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::FxHashMap;

use crate::algebra::budget::Budget;
use crate::algebra::functions::Substitution;
use crate::algebra::polynomial::{Poly, Var};
use crate::algebra::signs::{Assumptions, Definite};
use crate::algebra::value::{Atom, Undefined, Value, reduced};

/// Rounds of rewriting after which a value is left as it is.
const MOST_ROUNDS: usize = 40;

/// varᵈ = Σ lower[k] varᵏ, where d is the length of `lower`.
#[derive(Clone)]
struct Rule {
    equation: Poly,
    lead: Poly,
    lower: Vec<Value>,
}

#[derive(Clone)]
pub struct Triangular {
    rules: BTreeMap<Var, Rule>,
    /// How soon each atom is to be eliminated, greatest first.
    order: FxHashMap<Var, (u32, usize)>,
    /// Consequences of the equations in which no atom is to be eliminated.
    eliminants: Vec<Poly>,
    contradictory: bool,
    allowance: u64,
    assumed: Assumptions,
}

impl Triangular {
    /// `priority` says how much each atom is to be got rid of; `None` keeps it. Building the rules,
    /// and each later reduction, may take up to `allowance` of work.
    pub fn new(
        equations: &[Value],
        priority: impl Fn(Var) -> Option<u32>,
        allowance: u64,
        assumed: &Assumptions,
    ) -> Self {
        let mut queue: VecDeque<_> = equations.iter().map(|equation| equation.numerator().clone()).collect();
        let mut set = Self {
            rules: BTreeMap::new(),
            order: FxHashMap::default(),
            eliminants: Vec::new(),
            contradictory: false,
            allowance,
            assumed: assumed.clone(),
        };
        set.choose_order(queue.make_contiguous(), &priority);
        let budget = Budget::of(allowance);
        for _ in 0..MOST_ROUNDS * (1 + equations.len()) {
            let Some(equation) = queue.pop_front().filter(|_| !budget.is_spent()) else { break };
            queue.extend(set.insert(&equation, &priority, budget));
        }
        if !queue.is_empty() || budget.is_spent() {
            set.drop_vanishing_leads(budget);
        }
        set
    }

    /// An atom that stands in few equations, and simply, goes first: then little has to be combined.
    fn choose_order(&mut self, equations: &[Poly], priority: &dyn Fn(Var) -> Option<u32>) {
        let mut uses: FxHashMap<Var, usize> = FxHashMap::default();
        let mut options = Vec::new();
        for equation in equations {
            equation.vars().into_iter().for_each(|var| *uses.entry(var).or_default() += 1);
            options.push(main_candidates(equation, priority));
        }
        let mut left: Vec<usize> = (0..equations.len()).collect();
        loop {
            let all = left.iter().flat_map(|&index| options[index].iter().map(move |option| (index, option)));
            let fresh = all.filter(|(_, (_, var))| !self.order.contains_key(var));
            let Some((index, &(_, var))) = fresh.min_by_key(|(_, (cost, var))| (uses[var].min(2), *cost, uses[var]))
            else {
                break;
            };
            self.promote(var, priority);
            left.retain(|other| *other != index);
            equations[index].vars().into_iter().for_each(|var| *uses.entry(var).or_default() -= 1);
        }
    }

    fn promote(&mut self, var: Var, priority: &dyn Fn(Var) -> Option<u32>) {
        let index = usize::MAX - self.order.len();
        self.order.entry(var).or_insert((priority(var).unwrap_or(0), index));
    }

    /// Returns the equations that must be inserted in consequence.
    fn insert(&mut self, equation: &Poly, priority: &dyn Fn(Var) -> Option<u32>, budget: Budget) -> Vec<Poly> {
        let Ok(remainder) = self.remainder(equation, budget).map(|value| essential(value.numerator(), &self.assumed))
        else {
            return Vec::new();
        };
        if remainder.is_zero() {
            return Vec::new();
        }
        self.contradictory |= remainder.as_constant().is_some();
        let candidates = main_candidates(&remainder, priority);
        let ordered = candidates.iter().filter_map(|(_, var)| Some((self.order.get(var)?, *var))).max();
        let Some(var) = ordered.map(|(_, var)| var).or(candidates.iter().min().map(|(_, var)| *var)) else {
            self.eliminants.push(remainder);
            return Vec::new();
        };
        self.promote(var, priority);
        let mut coefficients = remainder.coefficients(var);
        let lead = coefficients.pop().unwrap_or_default();
        let Ok(inverse) = Value::from(-&lead).inverse() else { return Vec::new() };
        let lower: Vec<_> = coefficients.into_iter().map(|coefficient| &Value::from(coefficient) * &inverse).collect();
        let mut consequences = Vec::new();
        if let (Some((degree, power)), [value]) = (var.relation(), &lower[..]) {
            consequences.push((&value.pow(degree) - &power.into()).numerator().clone());
        }
        consequences.extend(self.rules.insert(var, Rule { equation: remainder, lead, lower }).map(|old| old.equation));
        consequences.extend(self.drop_vanishing_leads(budget));
        consequences
    }

    /// A rule whose leading coefficient is zero by the others says nothing; returns its equation.
    fn drop_vanishing_leads(&mut self, budget: Budget) -> Vec<Poly> {
        let is_sound = |rule: &Rule| {
            rule.lead.as_constant().is_some()
                || self.remainder(&rule.lead, budget).is_ok_and(|lead| {
                    !lead.is_zero()
                        && (!budget.is_spent() || lead.definite(&self.assumed).is_some_and(Definite::is_strict))
                })
        };
        let unsound: Vec<_> = self.rules.iter().filter(|(_, rule)| !is_sound(rule)).map(|(var, _)| *var).collect();
        unsound.into_iter().filter_map(|var| self.rules.remove(&var)).map(|rule| rule.equation).collect()
    }

    /// One rewriting of a polynomial, by the foremost rule that applies, if the budget allows it.
    fn step(&self, poly: &Poly, budget: Budget) -> Result<Option<Value>, Undefined> {
        let applies =
            |(var, power): &(Var, u32)| self.rules.get(var).is_some_and(|rule| *power as usize >= rule.lower.len());
        let Some(var) = poly.powers().filter(applies).map(|(var, _)| var).max_by_key(|var| self.order.get(var)) else {
            return self.step_inside(poly, budget);
        };
        let lower = &self.rules[&var].lower;
        let mut coefficients: Vec<Value> = poly.coefficients(var).into_iter().map(Value::from).collect();
        while coefficients.len() > lower.len() {
            let top = coefficients.pop().unwrap_or_default();
            let start = coefficients.len() - lower.len();
            for (coefficient, factor) in coefficients[start..].iter_mut().zip(lower) {
                if !budget.allows((top.terms() + coefficient.terms()) * factor.terms()) {
                    budget.give_up();
                    return Ok(None);
                }
                *coefficient = &*coefficient + &(&top * factor);
            }
        }
        let atom = Value::from(var);
        Ok(Some(coefficients.iter().zip(0..).map(|(coefficient, power)| coefficient * &atom.pow(power)).sum()))
    }

    /// Rewrites within sines and roots: by rules of the first degree, and radicands by all.
    fn step_inside(&self, poly: &Poly, budget: Budget) -> Result<Option<Value>, Undefined> {
        let value = Value::from(poly.clone());
        for var in poly.vars().into_iter().filter(|var| !var.is_symbol() && !var.is_intermediate()) {
            let mut symbols = Value::from(var).symbols().into_iter();
            let solved = symbols.find_map(|symbol| match &self.rules.get(&symbol)?.lower[..] {
                [image] if !image.symbols().contains(&symbol) => Some((symbol, image.clone())),
                _ => None,
            });
            if let Some(solved) = solved {
                return Substitution::new(&self.assumed, [solved]).apply(&value).map(Some);
            }
            if let Atom::Root(radicand, degree) = &*var.atom()
                && !self.rules.contains_key(&var)
                && let Some(reduced) = self.step(radicand, budget)?.filter(Value::has_steady_denominator)
            {
                return value.with_var(var, &reduced.root(*degree, &self.assumed)?).map(Some);
            }
        }
        Ok(None)
    }

    /// The polynomial's remainder times something that is not zero.
    fn remainder(&self, poly: &Poly, budget: Budget) -> Result<Value, Undefined> {
        let mut value = Value::from(poly.clone());
        for _ in 0..MOST_ROUNDS + 2 * self.rules.len() {
            let Some(next) = self.step(value.numerator(), budget)? else { break };
            value = next.numerator().clone().into();
        }
        Ok(value)
    }

    /// A value that is equal wherever the equations hold, in as few atoms of high priority as they allow.
    pub fn reduce(&self, value: &Value) -> Result<Value, Undefined> {
        let (mut value, budget) = (value.clone(), Budget::of(self.allowance));
        for _ in 0..MOST_ROUNDS + 2 * self.rules.len() {
            let next = value.map_polys(|poly| Ok(self.step(poly, budget)?.unwrap_or_else(|| poly.clone().into())))?;
            if next == value || budget.is_spent() {
                return Ok(next);
            }
            value = next;
        }
        Ok(value)
    }

    pub fn eliminants(&self) -> &[Poly] {
        &self.eliminants
    }

    pub fn is_contradictory(&self) -> bool {
        self.contradictory
    }

    /// True only if it is zero wherever the equations hold, and they are not plainly contradictory.
    pub fn shows_zero(&self, value: &Value) -> bool {
        let budget = Budget::of(self.allowance);
        let vanishes = |poly| self.remainder(poly, budget).map(|remainder| remainder.is_zero());
        !self.contradictory
            && vanishes(value.numerator()) == Ok(true)
            && value.denominator().iter().all(|(factor, _)| vanishes(factor) == Ok(false))
    }
}

/// Without repeated factors and those that are never zero.
fn essential(equation: &Poly, assumed: &Assumptions) -> Poly {
    if equation.is_zero() || equation.len() > 80 {
        return equation.clone();
    }
    let factors = equation.factors_by_relations().1.into_iter();
    let factors = factors.filter(|(factor, _)| !factor.definite(assumed).is_some_and(|sign| sign.is_strict()));
    reduced(factors.fold(Poly::constant(1), |product, (factor, _)| &product * &factor))
}

/// The foremost atoms of an equation, each with the cost of solving for it.
fn main_candidates(equation: &Poly, priority: &dyn Fn(Var) -> Option<u32>) -> Vec<((bool, u32, usize), Var)> {
    let vars = equation.vars();
    let Some(greatest) = vars.iter().filter_map(|var| priority(*var)).max() else { return Vec::new() };
    // Solving for a sine in terms of its own cosine would go round in circles.
    let related: Vec<_> = vars.iter().filter_map(|var| var.relation()).flat_map(|(_, power)| power.vars()).collect();
    let cost = |var: Var| {
        let lead = Value::from(equation.coefficients(var).pop().unwrap_or_default());
        (lead.any_var(|var| priority(var).is_some_and(|own| own > 0)), equation.degree(var), lead.weight())
    };
    let foremost = vars.iter().copied().filter(|var| priority(*var) == Some(greatest) && !related.contains(var));
    foremost.map(|var| (cost(var), var)).collect()
}
