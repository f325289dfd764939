//! The tables that all rewrites share, and the work that they may take.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::algebra::{Poly, Ratio, SymbolKind, Trig, Value, Var};
use crate::expr::Expr;
use crate::present::parts::{Angle, Letters, Product, SumId, Sums, sine_and_cosine};

/// How many terms one value's search may look at before it follows only the likeliest split of each sum.
const BUDGET: usize = 4000;

/// Offers equal ways to write a polynomial, and chooses among none of them.
pub struct Rewriter {
    pub letters: Letters,
    pub sums: Sums,
    pub(super) spellings: FxHashMap<SumId, Rc<[Poly]>>,
    pub(super) factorings: FxHashMap<SumId, Rc<[Product]>>,
    /// Polynomials in the sines and cosines of single angles, rewritten in sums of angles.
    pub(super) gathered: FxHashMap<Poly, Poly>,
    write_angle: Box<dyn FnMut(&Value) -> Expr>,
    work: usize,
}

impl Rewriter {
    /// `write_angle` gives the form of a new angle, such as θ₁ − θ₂.
    pub fn new(letters: Letters, write_angle: impl FnMut(&Value) -> Expr + 'static) -> Self {
        let (sums, spellings, factorings, gathered) = Default::default();
        Self { letters, sums, spellings, factorings, gathered, write_angle: Box::new(write_angle), work: 0 }
    }

    pub fn renew_budget(&mut self) {
        self.work = 0;
    }

    pub fn charge(&mut self, terms: usize) {
        self.work += terms;
    }

    pub fn is_spent(&self) -> bool {
        self.work > BUDGET
    }

    /// Any argument as one angle, though the algebra would split it or relate it to another.
    pub fn angle(&mut self, value: Value, circular: bool) -> Rc<Angle> {
        if let Some(known) = self.letters.angle(&value, circular) {
            return known;
        }
        let expr = (self.write_angle)(&value);
        let symbol = |trig: Trig| Var::symbol(Expr::call(trig.function(), expr.clone()), SymbolKind::Parameter);
        let [sine, cosine] = sine_and_cosine(circular).map(symbol);
        self.letters.add_angle(Angle { value, expr, circular, sine, cosine })
    }

    pub fn doubled(&mut self, angle: &Angle) -> Rc<Angle> {
        self.angle(angle.value.scaled(&Ratio::from(2)), angle.circular)
    }
}
