//! The steps of an elimination: each is given a name, or written in place where that reads better.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Presenter;
use super::cost::DEFINITION;
use super::form::Form;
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
    /// The steps behind this value that no result has used yet.
    fn new_in(&self, value: &Value) -> Vec<Var> {
        let (mut pending, mut found) = (value.vars(), BTreeSet::new());
        while let Some(var) = pending.pop() {
            if !self.uses.contains_key(&var) && found.insert(var) {
                pending.extend(var.atom().arguments().iter().flat_map(Value::vars));
            }
        }
        found.into_iter().filter(|var| var.is_held()).collect()
    }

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
    /// The spelling whose form is cheapest together with those of its steps that are not yet printed.
    pub(super) fn shortest_with_steps<'v>(
        &mut self,
        spellings: &'v [Value],
        numerals: Numerals,
    ) -> (&'v Value, Rc<Form>) {
        let search = &mut self.searches[numerals as usize];
        let mut forms = Vec::new();
        for value in spellings {
            let form = search.cheapest(std::slice::from_ref(value)).1.open;
            let steps = if spellings.len() > 1 { self.steps.new_in(value) } else { Vec::new() };
            let costs =
                steps.iter().map(|step| search.cheapest(&step.atom().arguments()).1.open.cost.open + DEFINITION);
            forms.push((form.cost.open + costs.sum::<u32>(), form));
        }
        let place = (0..forms.len()).min_by_key(|&place| forms[place].0).unwrap_or(0);
        (&spellings[place], forms.swap_remove(place).1)
    }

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
        let value = step.atom().arguments();
        let search = &mut self.searches[numerals as usize];
        let best = search.cheapest(&value).1;
        let expr = search.write(&best.open);
        let form = self.finished(expr, &value, numerals);
        self.steps.forms.entry(step).or_insert(form).clone()
    }
}

pub fn terms_of(expr: &Expr) -> Vec<Expr> {
    match expr.kind() {
        Kind::Sum(terms) => terms.clone(),
        _ => vec![expr.clone()],
    }
}
