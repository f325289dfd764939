//! The steps of an elimination: each is given a name, or written in place where that reads better.

use rustc_hash::FxHashMap;

use super::Presenter;
use super::number::Numerals;
use crate::algebra::{Atom, Value, Var};
use crate::expr::{Expr, Kind};

/// A longer step keeps its name even where it is used once.
const LONGEST_IN_PLACE: usize = 10;

#[derive(Default)]
pub struct Steps {
    /// How many results and other steps are known to use each.
    uses: FxHashMap<Var, usize>,
    forms: FxHashMap<Var, Expr>,
}

impl Steps {
    pub fn count_uses(&mut self, result: &Value) {
        let mut pending = result.vars();
        while let Some(var) = pending.pop() {
            let uses = self.uses.entry(var).or_default();
            *uses += 1;
            if *uses == 1 {
                pending.extend(var.atom().arguments().iter().flat_map(Value::vars));
            }
        }
    }
}

impl Presenter<'_> {
    /// With the stand-in of each step replaced by its name or its form.
    pub(super) fn with_steps(&mut self, expr: &Expr, numerals: Numerals) -> Expr {
        if let Some(form) = self.used_once(expr, numerals) {
            return form;
        }
        self.named(expr, numerals)
    }

    fn named(&mut self, expr: &Expr, numerals: Numerals) -> Expr {
        if let Some(&var) = self.searches[numerals as usize].leaves.get(expr) {
            let Atom::Held(_, letter) = *var.atom() else { return expr.clone() };
            let form = self.step_form(var, numerals);
            return self.names.define(form, letter);
        }
        let Kind::Sum(terms) = expr.kind() else { return expr.map_children(|child| self.named(child, numerals)) };
        let mut written = Vec::new();
        for term in terms {
            match self.used_once(term, numerals).filter(|form| form.symbols() <= LONGEST_IN_PLACE) {
                Some(form) => written.extend(terms_of(&form)),
                None => written.push(self.named(term, numerals)),
            }
        }
        Expr::sum(written)
    }

    /// The form of the step that this node stands for, if nothing else uses it.
    fn used_once(&mut self, node: &Expr, numerals: Numerals) -> Option<Expr> {
        let var = *self.searches[numerals as usize].leaves.get(node)?;
        (var.is_held() && self.steps.uses.get(&var) == Some(&1)).then(|| self.step_form(var, numerals))
    }

    fn step_form(&mut self, step: Var, numerals: Numerals) -> Expr {
        if let Some(known) = self.steps.forms.get(&step) {
            return known.clone();
        }
        let form = self.form(&[step.atom().arguments()], numerals);
        self.steps.forms.entry(step).or_insert(form).clone()
    }
}

pub fn terms_of(expr: &Expr) -> Vec<Expr> {
    match expr.kind() {
        Kind::Sum(terms) => terms.clone(),
        _ => vec![expr.clone()],
    }
}
