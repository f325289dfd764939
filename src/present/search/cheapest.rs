//! The search for the cheapest form: products and sums call on each other, and every answer is kept.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::algebra::{Assumptions, Poly, Ratio, Value};
use crate::expr::Expr;
use crate::present::parts::{Base, Best, HIDDEN_SIGN, Letters, MIXED_SIGNS, NameClasses, Numerals, Product, SumId};
use crate::present::rewrites::Rewriter;
use crate::present::typesetter::Typesetter;

/// Chooses among the rewriter's offers by their cost.
pub struct Search {
    pub rewriter: Rewriter,
    pub numerals: Numerals,
    pub assumed: Assumptions,
    pub products: FxHashMap<Product, Best>,
    sums: FxHashMap<SumId, Best>,
}

impl Search {
    pub fn new(classes: Rc<NameClasses>, numerals: Numerals, assumed: &Assumptions) -> Self {
        let letters = Letters::new(classes.clone());
        // A new angle turns up in the middle of a rewrite, so another search writes it.
        let (mut inner, its_assumptions) = (None, assumed.clone());
        let write_angle = move |angle: &Value| {
            let inner = inner.get_or_insert_with(|| Self::new(classes.clone(), numerals, &its_assumptions));
            inner.rewriter.renew_budget();
            inner.expr(angle)
        };
        let (products, sums) = Default::default();
        Self { rewriter: Rewriter::new(letters, write_angle), numerals, assumed: assumed.clone(), products, sums }
    }

    pub fn typesetter(&self) -> Typesetter<'_> {
        Typesetter { sums: &self.rewriter.sums, assumed: &self.assumed, numerals: self.numerals, speeds_lead: false }
    }

    pub fn expr(&mut self, value: &Value) -> Expr {
        let best = self.best_of_value(value);
        self.typesetter().write(&best.open)
    }

    pub fn written(&mut self, product: &Product) -> Expr {
        let best = self.best(product);
        self.typesetter().write(&best.open)
    }

    /// The index of the value with the cheapest form, and that form.
    pub fn cheapest(&mut self, values: &[Value]) -> (usize, Best) {
        let mut forms = Vec::new();
        for value in values {
            self.rewriter.renew_budget();
            forms.push(self.best_of_value(value));
        }
        let index = (0..forms.len()).min_by_key(|&index| forms[index].open.cost.open).unwrap_or(0);
        (index, forms.swap_remove(index))
    }

    pub fn best(&mut self, product: &Product) -> Best {
        if product.number.is_negative() {
            return self.best(&product.clone().scaled(&Ratio::from(-1))).negated();
        }
        if let Some(known) = self.products.get(product) {
            return known.clone();
        }
        self.rewriter.charge(1);
        let best = self.search_product(product);
        self.products.insert(product.clone(), best.clone());
        best
    }

    /// Factors the first sum that has factors, or else leaves all the sums as they are.
    fn search_product(&mut self, product: &Product) -> Best {
        for (sum, exponent) in product.sums() {
            let mut factored = Vec::new();
            for factors in self.rewriter.factorings(sum).iter() {
                factored.push(self.best(&product.clone().without(Base::Sum(sum)).times_power(factors, exponent)));
            }
            if let Some(best) = factored.into_iter().reduce(Best::or) {
                return if self.rewriter.sums.poly(sum).len() <= 3 { best.or(self.arrange(product)) } else { best };
            }
        }
        let best = self.arrange(product);
        match self.rewriter.in_whole_angle(product) {
            Some(whole) => best.or(self.best(&whole)),
            None => best,
        }
    }

    /// Tries the product as it stands, and with some of its factors taken into one of its sums.
    fn arrange(&mut self, product: &Product) -> Best {
        let mut best = self.term(product, product, None);
        // Rewriting may lead back here.
        self.products.insert(product.clone(), best.clone());
        for (sum, exponent) in product.sums().filter(|(_, exponent)| exponent.abs() == 1) {
            for taken in self.distributable(product, sum, exponent) {
                let inner = self.spread(sum, &Product::one().times_power(&taken, exponent));
                best = best.or(self.term(product, &product.clone().over(&taken), Some((sum, inner))));
            }
        }
        best
    }

    /// The best way to write a sum times `outer` as a sum of several terms.
    pub fn spread(&mut self, sum: SumId, outer: &Product) -> Best {
        let alone = self.sum(sum);
        let terms: Vec<_> = alone.open.values().map(|value| self.best(&value.times(outer))).collect();
        let signs = signs_cost(&self.rewriter.sums.poly(sum));
        let mut best = Best::sum(&terms, signs);
        for parts in self.rewriter.cancelling_splits(sum, outer) {
            let parts = parts.map(|part| self.best(&part.times(outer)));
            best = best.or(Best::sum(&parts, signs));
        }
        best
    }

    /// The best way to write it as a sum of several terms.
    pub fn sum(&mut self, sum: SumId) -> Best {
        if let Some(known) = self.sums.get(&sum) {
            return known.clone();
        }
        let poly = self.rewriter.sums.poly(sum);
        let mut forms = vec![self.multiplied_out(&poly)];
        self.sums.insert(sum, forms[0].clone());
        let spellings = self.rewriter.spellings(sum);
        let shortest = spellings.iter().map(Poly::len).min().unwrap_or(0);
        let slack = if self.rewriter.is_spent() { 0 } else { 1 };
        for spelling in spellings.iter().filter(|own| (2..=poly.len().min(shortest + slack)).contains(&own.len())) {
            if *spelling != poly {
                forms.push(self.multiplied_out(spelling));
            }
            for parts in self.rewriter.splits(spelling) {
                let parts = parts.map(|part| self.best(&part));
                forms.push(Best::sum(&parts, signs_cost(spelling)));
            }
        }
        let mut best = forms.iter().cloned().fold(forms[0].clone(), Best::or);
        if spellings.len() > 1 && best.enclosed.evident_sign().is_none() {
            let evident = forms.into_iter().filter(|form| form.enclosed.evident_sign().is_some()).reduce(Best::or);
            best = evident.filter(|own| own.open.cost.open <= best.open.cost.open + HIDDEN_SIGN).unwrap_or(best);
        }
        self.sums.insert(sum, best.clone());
        best
    }

    pub fn multiplied_out(&mut self, poly: &Poly) -> Best {
        let mut terms = Vec::new();
        for (monomial, coefficient) in poly.terms() {
            let powers = monomial.powers().iter().map(|&(var, power)| (Base::Letter(var), power as i32));
            terms.push(self.best(&Product::of(powers).scaled(coefficient)));
        }
        Best::sum(&terms, signs_cost(poly))
    }
}

fn signs_cost(poly: &Poly) -> u32 {
    let negative = poly.terms().iter().filter(|(_, coefficient)| coefficient.is_negative()).count();
    if negative == 0 || negative == poly.len() { 0 } else { MIXED_SIGNS }
}
