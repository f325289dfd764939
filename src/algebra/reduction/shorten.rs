//! Shorter ways to write a value on a set of equations: x² + y² is l².

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::algebra::budget::Budget;
use crate::algebra::engine::Ratio;
use crate::algebra::polynomial::{Monomial, Poly, Var};
use crate::algebra::signs::Assumptions;
use crate::algebra::value::{Atom, Undefined, Value};

/// The work that the search for one value may take.
const ALLOWANCE: u64 = 20_000;
const MOST_ROUNDS: usize = 30;
/// An equation that elimination lengthens by more stays out of the echelon form. Around a loop each would be longer than the last.
const MOST_GAINED_TERMS: usize = 24;
const MOST_SORTED: usize = 8;
const MOST_FACTORED: usize = 16;

/// A monomial in atoms that vary, and what it equals.
struct Rewrite {
    from: Monomial,
    to: Value,
}

impl Rewrite {
    /// Applied to every term that it can be, or to one term alone.
    fn apply(&self, poly: &Poly, only: Option<usize>) -> Option<Value> {
        let (mut kept, mut quotient) = (Vec::new(), Vec::new());
        for (index, (monomial, coefficient)) in poly.terms().iter().enumerate() {
            match monomial.over(&self.from).filter(|_| only.is_none_or(|only| only == index)) {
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
        let mut indices = BTreeSet::new();
        for (monomial, _) in poly.terms() {
            let candidates = monomial.powers().iter().filter_map(|(var, _)| self.by_atom.get(var)).flatten();
            indices.extend(candidates.filter(|index| self.all[**index].from.divides(monomial)).copied());
        }
        indices.into_iter().map(|index| &self.all[index])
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
pub struct Shortener {
    assumed: Assumptions,
    /// Each equation solved for each of its monomials.
    moves: Rewrites,
    /// The equations in echelon form, which finds sums of several of them.
    echelon: Rewrites,
    /// The same with the equations of lowest degree first, if that is another order: it finds the section of a sphere.
    by_degree: OnceCell<Option<Rewrites>>,
    equations: Vec<Value>,
}

fn solved_forms(equation: &Poly, assumed: &Assumptions) -> Vec<Rewrite> {
    let solved = |(from, coefficient): (Monomial, Poly)| {
        let is_safe = !from.is_one() && coefficient.definite(assumed).is_some_and(|sign| sign.is_strict());
        let term = Value::from(Poly::term(from.clone(), Ratio::one()));
        let to = &term - &is_safe.then(|| Value::from(equation.clone()).over(&coefficient.into()).ok())??;
        Some(Rewrite { from, to })
    };
    equation.collected(Var::varies).into_iter().filter_map(solved).collect()
}

fn cost(value: &Value) -> usize {
    value.weight() + value.numerator().powers().filter(|(var, _)| var.varies()).count()
}

fn echelon(equations: &[Value], assumed: &Assumptions) -> Rewrites {
    let mut echelon = Rewrites::default();
    for equation in equations {
        let remainder = echelon.exhaust(equation, Budget::of(ALLOWANCE));
        let remainder = remainder.numerator();
        if remainder.len() > equation.terms() + MOST_GAINED_TERMS {
            continue;
        }
        let is_isolated = |from: &Monomial| {
            let uses = |var| remainder.powers().filter(|(own, _)| *own == var).count();
            matches!(from.powers(), [(var, 1)] if uses(*var) == 1)
        };
        let greatest_kind = |from: &Monomial| from.powers().iter().map(|(var, _)| var.kind()).max();
        let lead = solved_forms(remainder, assumed).into_iter().max_by_key(|rewrite| {
            let from = &rewrite.from;
            let is_bare = from.powers().iter().all(|(var, _)| var.is_symbol());
            (greatest_kind(from), is_isolated(from), is_bare && is_isolated(from), from.total_degree(), from.clone())
        });
        lead.into_iter().for_each(|lead| echelon.push(lead));
    }
    echelon
}

impl Shortener {
    pub fn new(equations: &[Value], assumed: &Assumptions) -> Self {
        let essential = |own: &Value| match equations.len() <= MOST_FACTORED {
            true => with_squared_roots(&without_signed_factors(own, assumed)),
            false => with_squared_roots(own),
        };
        let (equations, mut moves): (Vec<Value>, _) =
            (equations.iter().flat_map(essential).collect(), Rewrites::default());
        equations.iter().flat_map(|own| solved_forms(own.numerator(), assumed)).for_each(|rewrite| moves.push(rewrite));
        Self {
            assumed: assumed.clone(),
            moves,
            echelon: echelon(&equations, assumed),
            by_degree: OnceCell::new(),
            equations,
        }
    }

    fn by_degree(&self) -> Option<&Rewrites> {
        let degree = |own: &Value| {
            own.numerator().terms().iter().map(|(monomial, _)| monomial.keeping(Var::varies).total_degree()).max()
        };
        let build = || {
            let mut sorted = self.equations.clone();
            sorted.sort_by_cached_key(degree);
            (sorted.len() <= MOST_SORTED && sorted != self.equations).then(|| echelon(&sorted, &self.assumed))
        };
        self.by_degree.get_or_init(build).as_ref()
    }

    /// The shortest that was found.
    pub fn shorten(&self, value: &Value) -> Value {
        self.spellings(value).swap_remove(0)
    }

    /// Distinct values that equal it on the equations, shortest first.
    pub fn spellings(&self, value: &Value) -> Vec<Value> {
        if self.moves.all.is_empty() || !value.any_var(Var::varies) {
            return vec![value.clone()];
        }
        let budget = Budget::of(ALLOWANCE);
        let tidied = self.tidy_parts(value, budget).unwrap_or_else(|_| value.clone());
        let normal = self.echelon.exhaust(&tidied, budget);
        let mut all = vec![self.descend(tidied.clone(), budget), self.descend(normal, budget), tidied];
        all.extend(self.along_lines(value));
        all.sort_by_key(cost);
        let mut seen = BTreeSet::new();
        all.retain(|spelling| seen.insert(spelling.clone()));
        all
    }

    /// A distance along a straight line needs no root, once one coordinate is written in the other.
    fn along_lines(&self, value: &Value) -> Option<Value> {
        let has_root = |own: &Value| own.any_var(|var| var.varies() && matches!(*var.atom(), Atom::Root(..)));
        let mut along = Some(value).filter(|own| has_root(own))?.clone();
        for equation in &self.equations {
            let terms = equation.numerator().collected(Var::varies).into_iter().filter(|(own, _)| !own.is_one());
            let bare = |(monomial, slope): (Monomial, Poly)| match monomial.powers() {
                [(var, 1)] if var.is_symbol() => Some((*var, slope)),
                _ => None,
            };
            let Some([first, second]) =
                terms.map(bare).collect::<Option<Vec<_>>>().as_deref().and_then(<[_]>::as_array).cloned()
            else {
                continue;
            };
            if along.holds(first.0) && along.holds(second.0) {
                let has_sign = |var: Var| Value::from(var).definite(&self.assumed).is_some();
                let (var, slope) = if has_sign(second.0) && !has_sign(first.0) { first } else { second };
                let excess = Value::from(equation.numerator().clone()).over(&slope.into()).ok()?;
                along = along.at(var, &(&Value::from(var) - &excess), &self.assumed).ok()?;
            }
        }
        let is_no_new_pole = |(factor, _): &(Poly, u32)| {
            value.denominator().iter().any(|own| own.0 == *factor)
                || factor.definite(&self.assumed).is_some_and(|sign| sign.is_strict())
        };
        (!has_root(&along) && along.denominator().iter().all(is_no_new_pole)).then_some(along)
    }

    /// Shortens what stands under roots and below the line.
    fn tidy_parts(&self, value: &Value, budget: Budget) -> Result<Value, Undefined> {
        let best = |poly: &Poly| {
            let (own, echelons) = (Value::from(poly.clone()), [&self.echelon].into_iter().chain(self.by_degree()));
            let starts = [own.clone()].into_iter().chain(echelons.map(|echelon| echelon.exhaust(&own, budget)));
            starts.map(|start| self.descend(start, budget)).min_by_key(cost).unwrap_or_default()
        };
        let mut value = value.clone();
        for var in value.vars() {
            if let Atom::Root(radicand, degree) = &*var.atom() {
                value = value.with_var(var, &best(radicand).root(*degree, &self.assumed)?)?;
            }
        }
        // (l − x) (l + x) is y², though neither factor is any shorter.
        let after_a_move = |poly: &Poly| {
            let moved = self
                .moves
                .near(poly)
                .filter_map(|rewrite| rewrite.apply(poly, None))
                .map(|own| self.descend(own, budget));
            moved.chain([best(poly)]).min_by_key(cost)
        };
        let below = value.denominator().to_vec();
        for (place, (first, power)) in
            below.iter().enumerate().filter(|own| below.len() <= MOST_SORTED && own.1.0.len() > 1)
        {
            for (second, _) in below[..place].iter().filter(|own| own.0.len() == first.len() && own.1 == *power) {
                let product = Some(first * second).filter(|own| own.len() < first.len() * second.len());
                let short = product
                    .as_ref()
                    .and_then(after_a_move)
                    .filter(|own| own.numerator().len() < product.as_ref().map_or(0, Poly::len));
                let stands = |factor: &Poly| value.denominator().iter().any(|own| own.0 == *factor);
                if let Some((product, short)) = product.zip(short).filter(|_| stands(first) && stands(second)) {
                    value = (&value * &Value::from(product).pow(*power)).over(&short.pow(*power))?;
                }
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

/// (X − x)² = l² is X − x = l, where X > x is assumed.
fn without_signed_factors(equation: &Value, assumed: &Assumptions) -> Value {
    let has_sign = |factor: &Poly| {
        factor.len() > 1
            && factor.powers().any(|(var, _)| var.varies())
            && factor.definite(assumed).is_some_and(|sign| sign.is_strict())
    };
    let (signed, others): (Vec<_>, Vec<_>) =
        equation.numerator().factors().1.into_iter().partition(|own| has_sign(&own.0));
    match signed.is_empty() || others.is_empty() {
        true => equation.clone(),
        false => others.iter().fold(Poly::constant(1), |all, (factor, _)| &all * factor).into(),
    }
}

/// With |B − A| = l goes (B − A)² = l².
fn with_squared_roots(equation: &Value) -> Vec<Value> {
    let poly = equation.numerator();
    let roots = poly.vars().into_iter().filter(|&var| var.varies() && matches!(*var.atom(), Atom::Root(_, 2)));
    let squared = roots.map(|root| Value::from(poly * &poly.rewritten(root, 1, &-&Poly::from(root))));
    [equation.clone()].into_iter().chain(squared).collect()
}
