//! The form in which a value is printed: a search over equal forms for the one a textbook would choose.
//!
//! A value becomes a [`product::Product`] of letters and sums, with sums of angles put back
//! (`angles`). `search` finds its cheapest bracketing by `cost`, trying `factors`, `spellings` and
//! `splits` of each sum and what can `fuse` in each product. `write` orders it and places the signs.

mod angles;
mod cost;
mod energy;
mod factors;
mod form;
mod fuse;
mod guard;
mod held;
mod intake;
mod letter;
mod names;
mod number;
mod order;
mod product;
mod search;
mod spellings;
mod splits;
mod term;
#[cfg(test)]
mod tests;
mod vector;
mod write;

use std::rc::Rc;

use held::Steps;
use names::Names;
use number::Numerals;
use order::Roster;
use search::Search;

use crate::algebra::Value;
use crate::expr::Expr;
use crate::model::System;

/// Chooses forms for one system, and names the intermediates that they share.
pub struct Presenter<'a> {
    /// One for each kind of numeral.
    searches: [Search; 2],
    names: Names<'a>,
    steps: Steps,
}

impl<'a> Presenter<'a> {
    pub fn new(system: &'a System) -> Self {
        let roster = Rc::new(Roster::of(system));
        Self {
            searches: [Numerals::Fractions, Numerals::Decimals].map(|numerals| Search::new(roster.clone(), numerals)),
            names: Names::new(system),
            steps: Steps::default(),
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
            Some(expr) => self.finished(expr, std::slice::from_ref(value), Numerals::Fractions),
            None => self.scalar(spellings),
        }
    }

    fn result(&mut self, components: &[Vec<Value>], numerals: Numerals) -> Expr {
        let search = &mut self.searches[numerals as usize];
        let (expr, values) = match components {
            [spellings] => {
                let (place, best) = search.cheapest(spellings);
                (search.write(&best.open), vec![spellings[place].clone()])
            }
            _ => search.vector(components),
        };
        values.iter().for_each(|value| self.steps.count_uses(value));
        self.finished(expr, &values, numerals)
    }

    /// Checked against the values of its components, and with its intermediates named.
    fn finished(&mut self, mut expr: Expr, values: &[Value], numerals: Numerals) -> Expr {
        let search = &mut self.searches[numerals as usize];
        if !guard::holds(&expr, values, &search.leaves) {
            #[cfg(test)]
            tests::reject(&expr, values);
            expr = Expr::vector(values.iter().map(|value| search.plain(value)).collect());
        }
        let expr = self.with_steps(&expr, numerals);
        self.names.shortened(expr)
    }
}
