//! The entry to the search: scalars, vectors and energies.

use std::rc::Rc;

use super::finish::Intermediates;
use super::finish::decimals::Decimals;
use super::parts::{NameClasses, Numerals};
use super::search::Search;
use crate::algebra::{Assumptions, Value};
use crate::expr::Expr;
use crate::model::System;

/// Chooses forms for one system, and names the intermediates that they share.
pub struct Presenter<'a> {
    /// One for each kind of numeral.
    pub(super) searches: [Search; 2],
    intermediates: Intermediates<'a>,
    decimals: Decimals,
}

impl<'a> Presenter<'a> {
    pub fn new(system: &'a System, assumed: &Assumptions) -> Self {
        let classes = Rc::new(NameClasses::of(system));
        Self {
            searches: [Numerals::Fractions, Numerals::Decimals]
                .map(|numerals| Search::new(classes.clone(), numerals, assumed)),
            intermediates: Intermediates::new(system),
            decimals: Decimals::of(system),
        }
    }

    /// The best form of any of these values, which are equal on the constraints; shortest first.
    pub fn scalar(&mut self, spellings: &[Value]) -> Expr {
        self.vector(&[spellings.to_vec()])
    }

    /// The same for a vector, given the spellings of each component.
    pub fn vector(&mut self, components: &[Vec<Value>]) -> Expr {
        self.result(components, Numerals::Fractions)
    }

    /// For a case whose values were written with decimal points: 1.962 rather than 981/500.
    pub fn in_decimals(&mut self, components: &[Vec<Value>]) -> Expr {
        self.result(components, Numerals::Decimals)
    }

    /// The same for a kinetic energy, an energy or a Lagrangian, whose terms are kept apart.
    pub fn energy(&mut self, spellings: &[Value]) -> Expr {
        let search = &mut self.searches[Numerals::Fractions as usize];
        let value = &spellings[search.cheapest(spellings).0];
        match search.energy(value) {
            Some(expr) => {
                self.intermediates.finished(self.decimals.restored(&expr), std::slice::from_ref(value), search)
            }
            None => self.scalar(spellings),
        }
    }

    fn result(&mut self, components: &[Vec<Value>], numerals: Numerals) -> Expr {
        let search = &mut self.searches[numerals as usize];
        let (expr, values) = match components {
            [spellings] => {
                let (index, best) = search.cheapest(spellings);
                (search.typesetter().write(&best.open), vec![spellings[index].clone()])
            }
            _ => search.vector(components),
        };
        values.iter().for_each(|value| self.intermediates.count_uses(value));
        let expr = if numerals == Numerals::Decimals { expr } else { self.decimals.restored(&expr) };
        self.intermediates.finished(expr, &values, search)
    }
}
