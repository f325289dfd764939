//! The check of each printed form of each result.

use super::estimate::{fill_in, put_numbers};
use super::findings::{Conclusions, Findings, Trouble, failed_check};
use super::implicit::{Implicit, Premise};
use super::plan::{CheckId, Plan, Standing, Subject};
use crate::derivation::{Answer, Aside, Closed, Condition, Form, FormKind, Unsolved, exponent};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Relation};
use crate::model::{Question, System};

type Filled = Result<Answer, Diagnostic>;

struct FormCheck {
    id: CheckId,
    premises: Vec<Premise>,
}

pub struct AnswerCheck {
    forms: Vec<FormCheck>,
    cases: Vec<Option<FormCheck>>,
    asides: Vec<FormCheck>,
    /// Of the closed forms that the number of an unsolved result is found with.
    premises: Vec<Premise>,
}

impl FormCheck {
    fn plan(plan: &mut Plan, system: &System, question: &Question, form: &Form, dispensable: bool) -> Self {
        let (given, closed, conditions) = (&form.given, &form.closed[..], &form.conditions[..]);
        let implicit = Implicit { system, given, closed, conditions, dispensable };
        let subject = Subject::equal(&implicit.explicit(&question.value), &form.printed);
        // The premise of a truth is checked at any states, which may all lie on the side where it is false.
        let mut check = implicit.check(subject, Standing::Printed);
        check.conditions.extend(closed.iter().flat_map(|own| &own.margins).cloned().map(Condition::Positive));
        let critical = match &form.kind {
            FormKind::Regime(margin, Relation::Equal) => Some((margin.clone(), Expr::number(0))),
            _ => None,
        };
        Self {
            premises: implicit.premises(plan, &[&question.value]),
            id: plan.add_solved(given.clone(), critical, check),
        }
    }

    /// A polynomial in a name that the system lacks is checked at one value of that.
    fn of_aside(plan: &mut Plan, system: &System, Aside { question, form, .. }: &Aside) -> Self {
        let free = exponent(system);
        let fixed = |expr: &Expr| expr.replace(|node| (*node == free).then(|| Expr::number((7, 5))));
        let closed = |own: &Closed| Closed { quantity: fixed(&own.quantity), value: fixed(&own.value), ..own.clone() };
        let form =
            Form { printed: fixed(&form.printed), closed: form.closed.iter().map(closed).collect(), ..form.clone() };
        Self::plan(plan, system, &Question { value: fixed(&question.value), ..question.clone() }, &form, true)
    }
}

impl AnswerCheck {
    pub fn plan(plan: &mut Plan, system: &System, answer: &Answer) -> Self {
        let question = &system.questions[answer.question];
        let asides = answer.asides.iter().map(|aside| FormCheck::of_aside(plan, system, aside)).collect();
        let closed = answer.unsolved.as_ref().map_or(&[][..], |own| &own.closed);
        let premises = Implicit::partial_premises(plan, system, closed);
        let mut check = |form, dispensable| FormCheck::plan(plan, system, question, form, dispensable);
        Self {
            forms: answer.forms.iter().map(|form| check(form, false)).collect(),
            cases: answer.cases.iter().map(|case| case.form.as_ref().map(|form| check(form, true))).collect(),
            asides,
            premises,
        }
    }

    /// A result that has no closed form, with its numbers.
    pub fn estimated(&self, findings: &Findings, system: &System, answer: &Answer) -> Option<Filled> {
        let (unsolved, span) = (answer.unsolved.as_ref()?, system.questions[answer.question].span);
        let closed = if findings.premises(&self.premises, span).is_ok() { unsolved.closed.clone() } else { Vec::new() };
        Some(fill_in(system, answer, &Unsolved { closed, ..unsolved.clone() }))
    }

    /// Drops the cases that no real state meets, and the forms of those that have no value.
    pub fn conclude(
        self,
        findings: &Findings,
        filled: Option<Filled>,
        system: &System,
        answer: &mut Answer,
        conclusions: &mut Conclusions,
    ) {
        let question = &system.questions[answer.question];
        let name = question.name.as_ref().map_or("this result".to_owned(), ToString::to_string);
        let mut asides = self.asides.into_iter();
        answer.asides.retain(|aside| {
            match asides.next().map(|check| findings.outcome(check.id, &check.premises, question.span)) {
                Some(Err(trouble @ (Trouble::Differs(_) | Trouble::WrongPremise(_)))) => {
                    let error = failed_check(trouble, &format!("a step towards {name}"), question.span);
                    conclusions.failed_checks.push(error.showing("the formula is", aside.form.printed.clone()));
                    false
                }
                outcome => outcome.is_some_and(|own| own.is_ok()),
            }
        });
        match filled {
            Some(Ok(filled)) => return *answer = Answer { asides: std::mem::take(&mut answer.asides), ..filled },
            Some(Err(error)) => return conclusions.errors.push(error),
            None => {}
        }
        for (index, (check, form)) in self.forms.iter().zip(&answer.forms).enumerate() {
            let what = format!(
                "the formula for {name}{}",
                if index > 0 && form.kind == FormKind::Exact { " in the initial values" } else { "" }
            );
            match findings.outcome(check.id, &check.premises, question.span) {
                Ok(support) => conclusions.cover(support),
                Err(Trouble::Meaningless(error) | Trouble::Unreachable(error)) => {
                    return conclusions.errors.push(error);
                }
                Err(trouble) => {
                    let error = failed_check(trouble, &what, question.span);
                    conclusions.failed_checks.push(error.showing("the formula is", form.printed.clone()));
                }
            }
        }
        let mut checks = self.cases.into_iter();
        answer.cases.retain_mut(|case| {
            let (Some(check), Some(form)) = (checks.next().flatten(), &case.form) else { return true };
            match findings.outcome(check.id, &check.premises, question.span) {
                Ok(support) => conclusions.cover(support),
                Err(Trouble::Unreachable(_)) => return false,
                Err(Trouble::Meaningless(_)) => case.form = None,
                Err(trouble) => {
                    let what = format!("the formula for {name} in case {}", system.cases[case.case].name);
                    let error = failed_check(trouble, &what, question.span);
                    conclusions.failed_checks.push(error.showing("the formula is", form.printed.clone()));
                }
            }
            true
        });
        if conclusions.failed_checks.is_empty() {
            put_numbers(system, answer);
        }
    }
}
