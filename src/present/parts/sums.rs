//! The sums that stand in products, each numbered once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::product::{Base, Product, SumId};
use crate::algebra::{Poly, Ratio, Var};

/// A primitive polynomial of several terms.
pub struct Sum {
    pub poly: Poly,
    pub vars: Rc<[Var]>,
    /// Whether it is negative, where a root of it or of its negative has shown that.
    pub is_negative: Option<bool>,
}

#[derive(Default)]
pub struct Sums {
    all: Vec<Sum>,
    ids: FxHashMap<Poly, SumId>,
}

impl std::ops::Index<SumId> for Sums {
    type Output = Sum;

    fn index(&self, sum: SumId) -> &Sum {
        &self.all[sum.0]
    }
}

impl Sums {
    #[cfg(test)]
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn poly(&self, sum: SumId) -> Poly {
        self[sum].poly.clone()
    }

    pub fn learn_sign(&mut self, sum: SumId, is_negative: bool) {
        self.all[sum.0].is_negative = Some(is_negative);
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
            self.all.push(Sum { vars: poly.vars().into(), poly, is_negative: None });
            SumId(self.all.len() - 1)
        });
        product.scaled(&content).with(Base::Sum(id), 1)
    }
}
