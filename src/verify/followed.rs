//! The check of a result that is asked along a motion with phases.

use super::estimate::{check_form, fill_in, has_itinerary, integrated_itinerary, obstacle};
use super::findings::{Conclusions, Trouble, failed_check};
use super::operators::Agreement;
use crate::derivation::{Answer, Following, Unsolved};
use crate::diagnostic::Diagnostic;
use crate::model::System;

/// For each form, and then for each case.
pub struct FollowedCheck(Vec<Agreement>);

impl FollowedCheck {
    pub fn run(system: &System, answer: &Answer) -> Self {
        let forms = answer.forms.iter().chain(answer.cases.iter().flat_map(|own| &own.form));
        Self(forms.map(|form| check_form(system, &system.questions[answer.question].value, form)).collect())
    }

    /// Drops the pieces and the cases that no motion meets. What a guide has chosen wrongly gives way to numbers.
    pub fn conclude(self, system: &System, answer: &mut Answer, conclusions: &mut Conclusions) {
        let question = &system.questions[answer.question];
        let failure = self
            .0
            .iter()
            .find_map(|own| if let Agreement::Fails(witness) = own { Some(witness.clone()) } else { None });
        if let Some(witness) = failure.clone().filter(|_| answer.following == Following::Exact) {
            let name = question.name.as_ref().map_or("this result".to_owned(), ToString::to_string);
            return conclusions.failed_checks.push(failed_check(
                Trouble::Differs(witness),
                &format!("the formula for {name}"),
                question.span,
            ));
        }
        let mut holding = self.0.iter().map(|own| failure.is_none() && matches!(own, Agreement::Holds));
        answer.forms.retain(|_| holding.next() == Some(true));
        answer.cases.retain(|_| holding.next() == Some(true));
        if answer.forms.is_empty() && answer.cases.is_empty() {
            let reason = Diagnostic::limit("no closed form was found that holds along this motion").at(question.span);
            let unsolved = answer.unsolved.take().unwrap_or(Unsolved { reason, closed: Vec::new() });
            match fill_in(system, &Answer { itinerary: None, ..answer.clone() }, &unsolved) {
                Ok(filled) => *answer = filled,
                Err(error) => {
                    answer.unsolved = Some(Unsolved {
                        reason: obstacle(system, &question.given).map_or(error, |own| own.at(question.span)),
                        ..unsolved
                    })
                }
            }
        }
    }
}

/// Keeps an itinerary only if the integration finds the same, and otherwise lists the events that that does find.
pub fn confirm_itinerary(system: &System, answer: &mut Answer) {
    let forms: Vec<_> = answer.forms.iter().chain(answer.cases.iter().flat_map(|own| &own.form)).collect();
    let conditions = forms.first().map_or(&[][..], |own| &own.conditions);
    let confirmed = answer.itinerary.take().filter(|own| has_itinerary(system, own, conditions));
    answer.itinerary = confirmed.or_else(|| forms.iter().find_map(|own| integrated_itinerary(system, &own.given)));
}
