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
    /// The letters of steps that are whole results, each found from the next. They are numbered
    /// from the result inwards, so that T₁ = X₁ and T₂ = X₂.
    back_substituted: Vec<&'static str>,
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
        let whole = self.searches[numerals as usize].leaves.get(expr).and_then(|&var| Some((var, letter_of(var)?)));
        if let Some((step, letter)) = whole {
            if step.atom().arguments()[0].any_var(|inner| letter_of(inner) == Some(letter)) {
                self.steps.back_substituted.push(letter);
            } else if let Some(form) = self.used_once(expr, numerals) {
                return form;
            }
        }
        self.named(expr, numerals)
    }

    fn named(&mut self, expr: &Expr, numerals: Numerals) -> Expr {
        if let Some(&var) = self.searches[numerals as usize].leaves.get(expr) {
            return letter_of(var).map_or_else(|| expr.clone(), |letter| self.step_name(var, letter, numerals));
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

    fn step_name(&mut self, step: Var, letter: &'static str, numerals: Numerals) -> Expr {
        if self.steps.forms.contains_key(&step) || !self.steps.back_substituted.contains(&letter) {
            let form = self.step_form(step, numerals);
            return self.names.define(form, letter);
        }
        let name = self.names.next(letter);
        let form = self.step_form(step, numerals);
        self.names.define_as(form, name)
    }

    fn step_form(&mut self, step: Var, numerals: Numerals) -> Expr {
        if let Some(known) = self.steps.forms.get(&step) {
            return known.clone();
        }
        let value = step.atom().arguments();
        let search = &mut self.searches[numerals as usize];
        let best = search.cheapest(&value).1;
        let expr = search.write(&best.open);
        let form = self.finished(expr, &value, numerals);
        self.steps.forms.entry(step).or_insert(form).clone()
    }
}

fn letter_of(var: Var) -> Option<&'static str> {
    match *var.atom() {
        Atom::Held(_, letter) => Some(letter),
        _ => None,
    }
}

pub fn terms_of(expr: &Expr) -> Vec<Expr> {
    match expr.kind() {
        Kind::Sum(terms) => terms.clone(),
        _ => vec![expr.clone()],
    }
}
