//! The search for the cheapest form: products and sums call on each other, and every answer is kept.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cost::{HIDDEN_SIGN, MIXED_SIGNS};
use super::form::Best;
use super::letter::{Angle, Letter};
use super::number::Numerals;
use super::order::Roster;
use super::product::{Base, Product, SumId};
use crate::algebra::{Poly, Ratio, Value, Var};
use crate::expr::Expr;

/// How many terms one value's search may look at before it follows only the likeliest split of each sum.
const BUDGET: usize = 4000;

/// A primitive polynomial of several terms, and what has been found out about it.
pub struct Sum {
    pub poly: Poly,
    pub vars: Rc<[Var]>,
    pub spellings: Option<Rc<[Poly]>>,
    pub factorings: Option<Rc<[Product]>>,
    /// Whether it is negative, where a root of it or of its negative has shown that.
    pub is_negative: Option<bool>,
    best: Option<Best>,
}

pub struct Search {
    pub roster: Rc<Roster>,
    pub numerals: Numerals,
    /// While an energy is written.
    pub speeds_lead: bool,
    pub letters: FxHashMap<Var, Rc<Letter>>,
    /// The atom behind each name that a written form can hold.
    pub leaves: FxHashMap<Expr, Var>,
    pub angles: FxHashMap<(bool, Value), Rc<Angle>>,
    /// Polynomials in the waves of single angles, rewritten in sums of angles.
    pub gathered: FxHashMap<Poly, Poly>,
    pub sums: Vec<Sum>,
    ids: FxHashMap<Poly, SumId>,
    pub products: FxHashMap<Product, Best>,
    work: usize,
}

impl Search {
    pub fn new(roster: Rc<Roster>, numerals: Numerals) -> Self {
        Self {
            roster,
            numerals,
            speeds_lead: false,
            letters: FxHashMap::default(),
            leaves: FxHashMap::default(),
            angles: FxHashMap::default(),
            gathered: FxHashMap::default(),
            sums: Vec::new(),
            ids: FxHashMap::default(),
            products: FxHashMap::default(),
            work: 0,
        }
    }

    pub fn charge(&mut self, terms: usize) {
        self.work += terms;
    }

    pub fn is_spent(&self) -> bool {
        self.work > BUDGET
    }

    pub fn poly(&self, sum: SumId) -> Poly {
        self.sums[sum.0].poly.clone()
    }

    /// The number and the letters that all its terms share, times the sum that is left.
    pub fn product_of(&mut self, poly: &Poly) -> Product {
        let common = poly.common_monomial();
        let product = Product::of(common.powers().iter().map(|&(var, power)| (Base::Letter(var), power as i32)));
        match poly.terms() {
            [] => return Product::number(0),
            [(_, coefficient)] => return product.scaled(coefficient),
            _ => {}
        }
        let rest = if common.is_one() { None } else { poly.over(&Poly::term(common, Ratio::one())) };
        let (content, poly) = rest.as_ref().unwrap_or(poly).primitive();
        let id = *self.ids.entry(poly.clone()).or_insert_with(|| {
            self.sums.push(Sum {
                vars: poly.vars().into(),
                poly,
                spellings: None,
                factorings: None,
                is_negative: None,
                best: None,
            });
            SumId(self.sums.len() - 1)
        });
        product.scaled(&content).with(Base::Sum(id), 1)
    }

    /// The place of the value with the cheapest form, and that form.
    pub fn cheapest(&mut self, values: &[Value]) -> (usize, Best) {
        let mut forms = Vec::new();
        for value in values {
            self.work = 0;
            let product = self.product_of_value(value);
            forms.push(self.best(&product));
        }
        let place = (0..forms.len()).min_by_key(|&place| forms[place].open.cost.open).unwrap_or(0);
        (place, forms.swap_remove(place))
    }

    pub fn best(&mut self, product: &Product) -> Best {
        if product.number.is_negative() {
            return self.best(&product.clone().scaled(&Ratio::from(-1))).negated();
        }
        if let Some(known) = self.products.get(product) {
            return known.clone();
        }
        self.charge(1);
        let best = self.search_product(product);
        self.products.insert(product.clone(), best.clone());
        best
    }

    /// Factors the first sum that has factors, or else leaves all the sums as they are.
    fn search_product(&mut self, product: &Product) -> Best {
        for (sum, exponent) in product.sums() {
            let mut factored = Vec::new();
            for factors in self.factorings(sum).iter() {
                factored.push(self.best(&product.clone().without(Base::Sum(sum)).times_power(factors, exponent)));
            }
            if let Some(best) = factored.into_iter().reduce(Best::or) {
                return if self.poly(sum).len() <= 3 { best.or(self.arrange(product)) } else { best };
            }
        }
        let best = self.arrange(product);
        match self.in_whole_angle(product) {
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
            for taken in self.intakes(product, sum, exponent) {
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
        let signs = signs_cost(&self.poly(sum));
        let mut best = Best::sum(&terms, signs);
        for parts in self.cancelling_splits(sum, outer) {
            let parts = parts.map(|part| self.best(&part.times(outer)));
            best = best.or(Best::sum(&parts, signs));
        }
        best
    }

    /// The best way to write it as a sum of several terms.
    pub fn sum(&mut self, sum: SumId) -> Best {
        if let Some(known) = &self.sums[sum.0].best {
            return known.clone();
        }
        let poly = self.poly(sum);
        let mut forms = vec![self.multiplied_out(&poly)];
        self.sums[sum.0].best = Some(forms[0].clone());
        let spellings = self.spellings(sum);
        let shortest = spellings.iter().map(Poly::len).min().unwrap_or(0);
        let slack = if self.is_spent() { 0 } else { 1 };
        for spelling in spellings.iter().filter(|own| (2..=poly.len().min(shortest + slack)).contains(&own.len())) {
            if *spelling != poly {
                forms.push(self.multiplied_out(spelling));
            }
            for parts in self.splits(spelling) {
                let parts = parts.map(|part| self.best(&part));
                forms.push(Best::sum(&parts, signs_cost(spelling)));
            }
        }
        let mut best = forms.iter().cloned().fold(forms[0].clone(), Best::or);
        if spellings.len() > 1 && best.enclosed.evident_sign().is_none() {
            let evident = forms.into_iter().filter(|form| form.enclosed.evident_sign().is_some()).reduce(Best::or);
            best = evident.filter(|own| own.open.cost.open <= best.open.cost.open + HIDDEN_SIGN).unwrap_or(best);
        }
        self.sums[sum.0].best.insert(best).clone()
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
