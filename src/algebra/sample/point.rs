//! A real point, which can be enclosed as tightly as a question needs.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::echelon::Echelon;
use super::refinement::{Equation, refined};
use super::valuation::{Functions, Valuation};
use crate::algebra::polynomial::Var;
use crate::algebra::value::Value;

/// The precisions that are tried in turn, in bits.
const PRECISIONS: [u32; 3] = [192, 768, 4096];

/// A quick look ends at an enclosure this tight. A wider one has lost its digits in a long chain of steps.
const NEARLY_ZERO: f64 = 1e-20;

/// Cheap to clone. The default one gives every symbol an arbitrary value, so it serves for numbers such as √2 − 1.
#[derive(Clone)]
pub struct Point(Rc<Approximations>);

struct Approximations {
    at_precision: Box<dyn Fn(usize) -> Valuation>,
    known: [OnceCell<Valuation>; PRECISIONS.len()],
}

/// How far a question is pursued.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scrutiny {
    /// At a low precision: where no answer costs only time or looks.
    Quick,
    /// At each precision until there is an answer.
    Thorough,
}

impl Default for Point {
    fn default() -> Self {
        Self::new(Vec::new(), Rc::new(|_, _, _| None))
    }
}

impl Point {
    fn of(at_precision: impl Fn(usize) -> Valuation + 'static) -> Self {
        Self(Rc::new(Approximations { at_precision: Box::new(at_precision), known: Default::default() }))
    }

    /// The symbols take exactly these binary numbers.
    pub fn new(symbols: Vec<(Var, f64)>, functions: Rc<Functions>) -> Self {
        Self::of(move |level| {
            let blank = Valuation::new(PRECISIONS[level], functions.clone());
            blank.with(symbols.iter().map(|(var, number)| (*var, blank.number(*number))))
        })
    }

    /// The point where these symbols have the values that those have here.
    pub fn with(&self, values: impl IntoIterator<Item = (Var, Value)>) -> Self {
        let (here, values) = (self.clone(), Vec::from_iter(values));
        Self::of(move |level| {
            let here = here.level(level);
            here.with(values.iter().map(|(var, value)| (*var, here.value(value))))
        })
    }

    /// A point near this one that meets the equations exactly.
    pub fn on(&self, equations: Vec<Equation>) -> Self {
        let here = self.clone();
        if equations.is_empty() { here } else { Self::of(move |level| refined(here.level(level), &equations)) }
    }

    fn level(&self, level: usize) -> &Valuation {
        self.0.known[level].get_or_init(|| (self.0.at_precision)(level))
    }

    /// Ever tighter enclosures of it, each worked out when it is reached.
    pub fn valuations(&self, scrutiny: Scrutiny) -> impl Iterator<Item = &Valuation> {
        (0..if scrutiny == Scrutiny::Quick { 1 } else { PRECISIONS.len() }).map(|level| self.level(level))
    }

    /// How the value here compares with zero, if that is certain.
    pub fn sign(&self, value: &Value) -> Option<Ordering> {
        self.valuations(Scrutiny::Thorough).find_map(|here| here.value(value).sign())
    }

    /// True only if it is not zero here.
    pub fn shows_nonzero(&self, value: &Value, scrutiny: Scrutiny) -> bool {
        for enclosure in self.valuations(Scrutiny::Thorough).map(|here| here.poly(value.numerator())) {
            if let Some(sign) = enclosure.sign() {
                return sign.is_ne();
            }
            if scrutiny == Scrutiny::Quick && enclosure.magnitude() < NEARLY_ZERO {
                break;
            }
        }
        false
    }

    /// For each sparse row: `None` if it is certainly independent of those before it, and else the earlier rows
    /// that it seems to be a combination of. That it is one takes exact algebra.
    pub fn dependencies(&self, rows: &[Vec<(usize, Value)>], scrutiny: Scrutiny) -> Vec<Option<Vec<usize>>> {
        let columns: BTreeSet<_> = rows.iter().flatten().map(|(column, _)| column).collect();
        let greatest_rank = columns.len().min(rows.iter().filter(|row| !row.is_empty()).count());
        let mut best: Option<Echelon> = None;
        for here in self.valuations(scrutiny) {
            let enclosed =
                |row: &Vec<(usize, Value)>| row.iter().map(|(column, entry)| (*column, here.value(entry))).collect();
            let echelon = Echelon::new(rows.iter().map(enclosed), None);
            if echelon.rank() == greatest_rank {
                return echelon.dependencies;
            }
            best = best.filter(|best| best.rank() > echelon.rank()).or(Some(echelon));
        }
        best.map(|best| best.dependencies).unwrap_or_default()
    }
}
