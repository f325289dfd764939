//! The check of each printed form of each result.

use super::Outcomes;
use super::implicit::{Implicit, Premise};
use super::ledger::{Ledger, Trouble, failed_check};
use super::plan::{Plan, Stake, Subject, Ticket};
use crate::derivation::{Answer, Form};
use crate::model::{Question, System};

struct FormCheck {
    ticket: Ticket,
    premises: Vec<Premise>,
}

pub struct AnswerCheck {
    forms: Vec<FormCheck>,
    cases: Vec<Option<FormCheck>>,
}

impl FormCheck {
    fn plan(plan: &mut Plan, system: &System, question: &Question, form: &Form, dispensable: bool) -> Self {
        let (given, closed, conditions) = (&form.given, &form.closed[..], &form.conditions[..]);
        let implicit = Implicit { system, given, closed, conditions, dispensable };
        let subject = Subject::equal(&implicit.explicit(&question.value), &form.printed);
        Self {
            premises: implicit.premises(plan, &[&question.value]),
            ticket: plan.add(given, implicit.check(subject, Stake::Printed)),
        }
    }
}

impl AnswerCheck {
    pub fn plan(plan: &mut Plan, system: &System, answer: &Answer) -> Self {
        let question = &system.questions[answer.question];
        let mut check = |form, dispensable| FormCheck::plan(plan, system, question, form, dispensable);
        Self {
            forms: answer.forms.iter().map(|form| check(form, false)).collect(),
            cases: answer.cases.iter().map(|case| case.form.as_ref().map(|form| check(form, true))).collect(),
        }
    }

    /// Drops the cases that no real state meets, and the forms of those that have no value.
    pub fn conclude(self, ledger: &Ledger, system: &System, answer: &mut Answer, outcomes: &mut Outcomes) {
        let question = &system.questions[answer.question];
        let name = question.name.as_ref().map_or("this result".to_owned(), ToString::to_string);
        for (place, (check, form)) in self.forms.iter().zip(&answer.forms).enumerate() {
            let what = format!("the formula for {name}{}", if place > 0 { " in the initial values" } else { "" });
            match ledger.outcome(check.ticket, &check.premises, question.span) {
                Ok(support) => outcomes.cover(support),
                Err(Trouble::Meaningless(error) | Trouble::Unreachable(error)) => return outcomes.errors.push(error),
                Err(trouble) => {
                    let error = failed_check(trouble, &what, question.span);
                    outcomes.failed_checks.push(error.showing("the formula is", form.printed.clone()));
                }
            }
        }
        let mut checks = self.cases.into_iter();
        answer.cases.retain_mut(|case| {
            let (Some(check), Some(form)) = (checks.next().flatten(), &case.form) else { return true };
            match ledger.outcome(check.ticket, &check.premises, question.span) {
                Ok(support) => outcomes.cover(support),
                Err(Trouble::Unreachable(_)) => return false,
                Err(Trouble::Meaningless(_)) => case.form = None,
                Err(trouble) => {
                    let what = format!("the formula for {name} in case {}", system.cases[case.case].name);
                    let error = failed_check(trouble, &what, question.span);
                    outcomes.failed_checks.push(error.showing("the formula is", form.printed.clone()));
                }
            }
            true
        });
    }
}
