//! The set on which some equations hold, and what is zero or shorter there.

use std::cell::OnceCell;

use crate::algebra::{Assumptions, Atom, Poly, Shortener, SymbolKind, Triangular, Value, Var};

/// The work that one reduction by a set of equations may take.
pub const PROOF_WORK: u64 = 300_000;
/// The work for a Gröbner basis, which is tried only on what the sample suggests is zero.
pub const LAST_RESORT_WORK: u64 = 3_000_000;
/// Equations that factor are split into at most this many alternatives.
const MOST_BRANCHES: usize = 16;

/// A zero test squares away at most this many roots.
const MOST_SQUARINGS: usize = 2;

/// Speeds are eliminated before coordinates, those before initial values, and parameters last.
pub fn priority(var: Var) -> Option<u32> {
    let is_number = || Value::from(var).symbols().is_empty();
    (var.kind() <= SymbolKind::Speed && !var.is_intermediate() && !is_number()).then_some(var.kind() as u32)
}

pub struct Locus {
    equations: Vec<Value>,
    assumed: Assumptions,
    /// At chosen instants y y′ = 0 may hold by either factor. All along a motion, a factor that
    /// vanishes only now and then does not count, by continuity.
    at_instants: bool,
    shortener: OnceCell<Shortener>,
    branches: OnceCell<Vec<Triangular>>,
}

impl Locus {
    pub fn new(mut equations: Vec<Value>, at_instants: bool, assumed: &Assumptions) -> Self {
        equations.retain(|equation| !equation.is_zero());
        Self { equations, assumed: assumed.clone(), at_instants, shortener: OnceCell::new(), branches: OnceCell::new() }
    }

    /// The part of it where these equations hold too.
    pub fn and(&self, more: impl IntoIterator<Item = Value>) -> Self {
        Self::new(self.equations.iter().cloned().chain(more).collect(), self.at_instants, &self.assumed)
    }

    pub fn equations(&self) -> &[Value] {
        &self.equations
    }

    /// Values that equal this one here, shortest first.
    pub fn spellings(&self, value: &Value) -> Vec<Value> {
        if !value.any_var(Var::varies) {
            return vec![value.clone()];
        }
        self.shortener.get_or_init(|| Shortener::new(&self.equations, &self.assumed)).spellings(value)
    }

    pub fn shorten(&self, value: &Value) -> Value {
        self.spellings(value).swap_remove(0)
    }

    /// The alternatives that the equations allow, each ready to reduce by.
    pub fn branches(&self) -> &[Triangular] {
        self.branches.get_or_init(|| {
            let mut branches = vec![Vec::new()];
            for equation in &self.equations {
                let factors = if self.at_instants { self.alternatives(equation) } else { vec![equation.clone()] };
                if branches.len() * factors.len() > MOST_BRANCHES {
                    continue;
                }
                let extended =
                    |branch: &Vec<Value>, factor: &Value| [&branch[..], std::slice::from_ref(factor)].concat();
                branches =
                    branches.iter().flat_map(|branch| factors.iter().map(|factor| extended(branch, factor))).collect();
            }
            let branches = branches.iter().map(|branch| Triangular::new(branch, priority, PROOF_WORK, &self.assumed));
            branches.filter(|branch| !branch.is_contradictory()).collect()
        })
    }

    /// Whether it reduces to zero on every branch.
    pub fn reduces_to_zero(&self, value: &Value) -> bool {
        let squared = std::iter::successors(Some(value.with_arcs_related(&self.assumed)), |value| self.squared(value));
        !self.branches().is_empty()
            && squared
                .take(1 + MOST_SQUARINGS)
                .any(|value| self.branches().iter().all(|branch| branch.shows_zero(&value)))
    }

    /// For A + B, where B has a root or a sign in it and the sign opposite to A's: A² − B², which has the same zeros.
    fn squared(&self, value: &Value) -> Option<Value> {
        let is_radical = |var: &Var| matches!(*var.atom(), Atom::Root(_, 2) | Atom::Sign(_));
        value.numerator().vars().into_iter().rev().filter(is_radical).find_map(|radical| {
            let [rest, coefficient] = &value.numerator().coefficients(radical)[..] else { return None };
            let (a, b) = (Value::from(rest.clone()), Value::from(coefficient * &radical.into()));
            let are_opposite = a.definite(&self.assumed)?.unit() != b.definite(&self.assumed)?.unit();
            are_opposite.then(|| value.with_numerator((&a.pow(2) - &b.pow(2)).numerator().clone()))
        })
    }

    /// Whether exact algebra shows it zero here.
    pub fn shows_zero(&self, value: &Value) -> bool {
        value.is_zero() || self.shorten(value).is_zero() || self.reduces_to_zero(value)
    }

    /// The factors of an equation that could be the one that vanishes.
    fn alternatives(&self, equation: &Value) -> Vec<Value> {
        let may_vanish = |factor: &Poly| !factor.definite(&self.assumed).is_some_and(|sign| sign.is_strict());
        let factors = equation.numerator().factors_by_relations().1.into_iter().map(|(factor, _)| factor);
        let factors: Vec<_> = factors.filter(may_vanish).map(Value::from).collect();
        if factors.is_empty() { vec![Value::number(1)] } else { factors }
    }
}
