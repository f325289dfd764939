//! Shorter ways to write a value on a set of equations: x² + y² is l².

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Atom, Budget, Monomial, Poly, Ratio, Role, Undefined, Value, Var};

/// The work that the search for one value may take.
const ALLOWANCE: u64 = 20_000;
const MOST_ROUNDS: usize = 30;

/// A monomial in atoms that vary, and what it equals.
struct Rewrite {
    from: Monomial,
    to: Value,
}

impl Rewrite {
    /// Applied to every term that it can be, or to one term alone.
    fn apply(&self, poly: &Poly, only: Option<usize>) -> Option<Value> {
        let (mut kept, mut quotient) = (Vec::new(), Vec::new());
        for (place, (monomial, coefficient)) in poly.terms().iter().enumerate() {
            match monomial.over(&self.from).filter(|_| only.is_none_or(|only| only == place)) {
                Some(rest) => quotient.push((rest, coefficient.clone())),
                None => kept.push((monomial.clone(), coefficient.clone())),
            }
        }
        let poly = |terms: Vec<_>| Value::from(Poly::from_iter(terms));
        (!quotient.is_empty()).then(|| &poly(kept) + &(&poly(quotient) * &self.to))
    }
}

/// Rewrites, found by the first atom of their left sides.
#[derive(Default)]
struct Rewrites {
    all: Vec<Rewrite>,
    by_atom: FxHashMap<Var, Vec<usize>>,
}

impl Rewrites {
    fn push(&mut self, rewrite: Rewrite) {
        self.by_atom.entry(rewrite.from.powers()[0].0).or_default().push(self.all.len());
        self.all.push(rewrite);
    }

    /// Those that apply to some term, in their order.
    fn near(&self, poly: &Poly) -> impl Iterator<Item = &Rewrite> {
        let mut places = BTreeSet::new();
        for (monomial, _) in poly.terms() {
            let candidates = monomial.powers().iter().filter_map(|(var, _)| self.by_atom.get(var)).flatten();
            places.extend(candidates.filter(|place| self.all[**place].from.divides(monomial)).copied());
        }
        places.into_iter().map(|place| &self.all[place])
    }

    fn exhaust(&self, value: &Value, budget: Budget) -> Value {
        let mut value = value.clone();
        for _ in 0..MOST_ROUNDS + self.all.len() {
            let Some(next) = self.near(value.numerator()).find_map(|rewrite| rewrite.apply(value.numerator(), None))
            else {
                break;
            };
            value = &next * &value.with_numerator(Poly::constant(1));
            if budget.is_spent() {
                break;
            }
        }
        value
    }
}

/// Divides only by parameters, so that a shortened value has no new pole.
#[derive(Default)]
pub struct Shortener {
    /// Each equation solved for each of its monomials.
    moves: Rewrites,
    /// The equations in echelon form, which finds sums of several of them.
    echelon: Rewrites,
}

fn varies(var: Var) -> bool {
    var.role() != Role::Parameter
}

fn solved_forms(equation: &Poly) -> Vec<Rewrite> {
    let solved = |(from, coefficient): (Monomial, Poly)| {
        let is_safe = !from.is_one() && coefficient.definite().is_some_and(|sign| sign.is_strict());
        let term = Value::from(Poly::term(from.clone(), Ratio::one()));
        let to = &term - &is_safe.then(|| Value::from(equation.clone()).over(&coefficient.into()).ok())??;
        Some(Rewrite { from, to })
    };
    equation.collected(varies).into_iter().filter_map(solved).collect()
}

fn cost(value: &Value) -> usize {
    value.weight() + value.numerator().powers().filter(|(var, _)| varies(*var)).count()
}

impl Shortener {
    pub fn new(equations: &[Value]) -> Self {
        let mut shortener = Self::default();
        for equation in equations.iter().flat_map(with_squared_roots) {
            solved_forms(equation.numerator()).into_iter().for_each(|rewrite| shortener.moves.push(rewrite));
            let remainder = shortener.echelon.exhaust(&equation, Budget::of(ALLOWANCE));
            let remainder = remainder.numerator();
            let is_isolated = |from: &Monomial| {
                let uses = |var| remainder.powers().filter(|(own, _)| *own == var).count();
                matches!(from.powers(), [(var, 1)] if uses(*var) == 1)
            };
            let greatest_role = |from: &Monomial| from.powers().iter().map(|(var, _)| var.role()).max();
            let lead = solved_forms(remainder).into_iter().max_by_key(|rewrite| {
                let from = &rewrite.from;
                let is_bare = from.powers().iter().all(|(var, _)| var.is_leaf());
                (
                    greatest_role(from),
                    is_isolated(from),
                    is_bare && is_isolated(from),
                    from.total_degree(),
                    from.clone(),
                )
            });
            lead.into_iter().for_each(|lead| shortener.echelon.push(lead));
        }
        shortener
    }

    /// The shortest that was found.
    pub fn shorten(&self, value: &Value) -> Value {
        self.spellings(value).swap_remove(0)
    }

    /// Distinct values that equal it on the equations, shortest first.
    pub fn spellings(&self, value: &Value) -> Vec<Value> {
        if self.moves.all.is_empty() || !value.any_var(varies) {
            return vec![value.clone()];
        }
        let budget = Budget::of(ALLOWANCE);
        let tidied = self.tidy_parts(value, budget).unwrap_or_else(|_| value.clone());
        let normal = self.echelon.exhaust(&tidied, budget);
        let mut all = vec![self.descend(tidied.clone(), budget), self.descend(normal, budget), tidied];
        all.sort_by_key(cost);
        let mut seen = BTreeSet::new();
        all.retain(|spelling| seen.insert(spelling.clone()));
        all
    }

    /// Shortens what stands under roots and below the line.
    fn tidy_parts(&self, value: &Value, budget: Budget) -> Result<Value, Undefined> {
        let best = |poly: &Poly| {
            let starts = [Value::from(poly.clone()), self.echelon.exhaust(&poly.clone().into(), budget)];
            starts.map(|start| self.descend(start, budget)).into_iter().min_by_key(cost).unwrap_or_default()
        };
        let mut value = value.clone();
        for var in value.vars() {
            if let Atom::Root(radicand, degree) = &*var.atom() {
                value = value.with_var(var, &best(radicand).root(*degree)?)?;
            }
        }
        let mut is_numerator = true;
        value.map_polys(|poly| Ok(if std::mem::take(&mut is_numerator) { poly.clone().into() } else { best(poly) }))
    }

    /// Takes the move that gains most, for as long as one gains.
    fn descend(&self, mut value: Value, budget: Budget) -> Value {
        for _ in 0..MOST_ROUNDS {
            let (poly, below) = (value.numerator().clone(), value.with_numerator(Poly::constant(1)));
            let singly = if poly.len() <= 8 { poly.len() } else { 0 };
            let moves = self
                .moves
                .near(&poly)
                .flat_map(|rewrite| (0..singly).map(Some).chain([None]).map(move |only| (rewrite, only)));
            let moved =
                moves.take_while(|_| !budget.is_spent()).filter_map(|(rewrite, only)| rewrite.apply(&poly, only));
            match moved.map(|above| &above * &below).min_by_key(cost).filter(|moved| cost(moved) < cost(&value)) {
                Some(moved) => value = moved,
                None => break,
            }
        }
        value
    }
}

/// With |B − A| = l goes (B − A)² = l².
fn with_squared_roots(equation: &Value) -> Vec<Value> {
    let poly = equation.numerator();
    let roots = poly.vars().into_iter().filter(|&var| varies(var) && matches!(*var.atom(), Atom::Root(_, 2)));
    let squared = roots.map(|root| Value::from(poly * &poly.rewritten(root, 1, &-&Poly::from(root))));
    [equation.clone()].into_iter().chain(squared).collect()
}
