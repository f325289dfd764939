//! The steps of an elimination: each is given a name, or written in place where that reads better.

use rustc_hash::FxHashMap;

use super::guard::{plain_with_stand_ins, reads_back};
use super::names::Names;
use crate::algebra::{Atom, Value, Var};
use crate::expr::{Expr, Kind};
use crate::model::System;
use crate::present::search::Search;
use crate::present::typesetter::terms_of;

/// A longer step keeps its name even where it is used once.
const LONGEST_IN_PLACE: usize = 10;

pub struct Intermediates<'a> {
    names: Names<'a>,
    /// How many results and other steps are known to use each.
    uses: FxHashMap<Var, usize>,
    forms: FxHashMap<Var, Expr>,
    /// The letters of steps that are whole results, each found from the next. They are numbered
    /// from the result inwards, so that T₁ = X₁ and T₂ = X₂.
    back_substituted: Vec<&'static str>,
}

impl<'a> Intermediates<'a> {
    pub fn new(system: &'a System) -> Self {
        let (uses, forms, back_substituted) = Default::default();
        Self { names: Names::new(system), uses, forms, back_substituted }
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

    /// Checked against the values of its components, and with its intermediates named.
    pub fn finished(&mut self, mut expr: Expr, values: &[Value], search: &mut Search) -> Expr {
        if !reads_back(&expr, values, &search.rewriter.letters.symbols, &search.assumed) {
            // Algebra cannot show every true rewrite of a nested root or exponential.
            expr = Expr::vector(values.iter().map(plain_with_stand_ins).collect());
        }
        let expr = self.with_steps(&expr, search);
        self.names.shortened(expr)
    }

    /// With the stand-in of each step replaced by its name or its form.
    fn with_steps(&mut self, expr: &Expr, search: &mut Search) -> Expr {
        let whole = search.rewriter.letters.symbols.get(expr).and_then(|&var| Some((var, letter_of(var)?)));
        if let Some((step, letter)) = whole {
            if step.atom().arguments()[0].any_var(|inner| letter_of(inner) == Some(letter)) {
                self.back_substituted.push(letter);
            } else if let Some(form) = self.used_once(expr, search) {
                return form;
            }
        }
        self.named(expr, search)
    }

    fn named(&mut self, expr: &Expr, search: &mut Search) -> Expr {
        if let Some(&var) = search.rewriter.letters.symbols.get(expr) {
            return letter_of(var).map_or_else(|| expr.clone(), |letter| self.step_name(var, letter, search));
        }
        let Kind::Sum(terms) = expr.kind() else { return expr.map_children(|child| self.named(child, search)) };
        let mut written = Vec::new();
        for term in terms {
            match self.used_once(term, search).filter(|form| form.symbols() <= LONGEST_IN_PLACE) {
                Some(form) => written.extend(terms_of(&form)),
                None => written.push(self.named(term, search)),
            }
        }
        Expr::sum(written)
    }

    /// The form of the step that this node stands for, if nothing else uses it.
    fn used_once(&mut self, node: &Expr, search: &mut Search) -> Option<Expr> {
        let var = *search.rewriter.letters.symbols.get(node)?;
        (var.is_intermediate() && self.uses.get(&var) == Some(&1)).then(|| self.step_form(var, search))
    }

    fn step_name(&mut self, step: Var, letter: &'static str, search: &mut Search) -> Expr {
        if self.forms.contains_key(&step) || !self.back_substituted.contains(&letter) {
            let form = self.step_form(step, search);
            return self.names.define(form, letter);
        }
        let name = self.names.next(letter);
        let form = self.step_form(step, search);
        self.names.define_as(form, name)
    }

    fn step_form(&mut self, step: Var, search: &mut Search) -> Expr {
        if let Some(known) = self.forms.get(&step) {
            return known.clone();
        }
        let value = step.atom().arguments();

        let best = search.cheapest(&value).1;
        let expr = search.typesetter().write(&best.open);
        let form = self.finished(expr, &value, search);
        self.forms.entry(step).or_insert(form).clone()
    }
}

fn letter_of(var: Var) -> Option<&'static str> {
    match *var.atom() {
        Atom::Intermediate(_, letter) => Some(letter),
        _ => None,
    }
}
