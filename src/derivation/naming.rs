//! A step of an elimination that is itself a result goes by the result's name in a report, so that none says T₁ = X₁.
//! Snapshots keep the step's own name.

use rustc_hash::FxHashMap;

use super::{Condition, Derivation, Equations, Formula};
use crate::expr::{Expr, Kind, Name};
use crate::model::System;

impl Derivation {
    pub fn name_steps_after_results(&mut self, system: &System) {
        let mut names: FxHashMap<Name, Name> = FxHashMap::default();
        for answer in &mut self.answers {
            for form in answer.forms.iter_mut().skip(1).chain(answer.cases.iter_mut().flat_map(|own| &mut own.form)) {
                if let Kind::Defined(_, value) = form.printed.kind().clone() {
                    form.printed = value;
                }
            }
            let Some(form) = answer.forms.first_mut() else { continue };
            let Kind::Defined(step, value) = form.printed.kind().clone() else { continue };
            let question = &system.questions[answer.question];
            if let Some(name) = question.name.as_ref().filter(|_| question.is_plain()) {
                names.entry(step).or_insert_with(|| name.clone());
            }
            form.printed = value;
        }
        if names.is_empty() {
            return;
        }
        let mut printed = self.printed_mut();
        let mut renamed: FxHashMap<&Expr, Expr> = FxHashMap::default();
        let before: Vec<Expr> = printed.iter().map(|own| (*own).clone()).collect();
        for node in Expr::nodes_of(&before) {
            let own = match node.kind() {
                Kind::Defined(step, value) => {
                    Expr::new(Kind::Defined(names.get(step).unwrap_or(step).clone(), renamed[value].clone()))
                }
                _ => node.map_children(|child| renamed[child].clone()),
            };
            renamed.insert(node, own);
        }
        printed.iter_mut().for_each(|own| **own = renamed[&**own].clone());
    }

    /// All that can hold a solved multiplier or acceleration.
    fn printed_mut(&mut self) -> Vec<&mut Expr> {
        let mut all = Vec::new();
        for answer in &mut self.answers {
            for form in answer.forms.iter_mut().chain(answer.cases.iter_mut().flat_map(|own| &mut own.form)) {
                all.push(&mut form.printed);
                all.extend(form.conditions.iter_mut().map(|own| {
                    let (Condition::NonZero(value) | Condition::NotNegative(value) | Condition::Positive(value)) = own;
                    value
                }));
            }
        }
        let mut formulas: Vec<&mut Formula> = self.accelerations.iter_mut().flatten().collect();
        formulas.extend(self.contacts.iter_mut().flat_map(|own| &mut own.force));
        if let Some(steps) = &mut self.steps {
            formulas.extend(steps.multipliers.iter_mut().flatten().chain(&mut steps.power));
            formulas.extend(&mut steps.reactions.sizes);
        }
        if let Some(working) = &mut self.working {
            formulas.extend(working.reactions.iter_mut().flat_map(|own| &mut own.sizes));
            match &mut working.equations {
                Equations::Lagrange(own) => formulas.extend(&mut own.multipliers),
                Equations::Newton(own) => formulas.extend(&mut own.solved),
                Equations::Hamilton(_) => {}
            }
        }
        all.extend(formulas.into_iter().map(|own| &mut own.printed));
        all
    }
}
