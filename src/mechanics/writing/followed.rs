//! The forms of a result that is asked along a motion with phases.

use super::writer::Writer;
use crate::algebra::Value;
use crate::derivation::{Answer, CaseForm, Condition, During, Event, Following, Form, FormKind, Itinerary, Unsolved};
use crate::mechanics::closed_forms::without_positive_factors;
use crate::mechanics::failure::Outcome;
use crate::mechanics::itinerary::{Followed, Follower, Piece};
use crate::model::{Given, Question, Target};

impl Writer<'_> {
    /// It is unsolved if it has no closed form, in general or under any case.
    pub fn followed(&mut self, index: usize, follower: &Follower) -> Answer {
        let (system, mut answer) =
            (self.kinematics.system, Answer { question: index, following: Following::Exact, ..Answer::default() });
        let question = &system.questions[index];
        let general = self.under(question, &question.given, follower, &mut answer);
        for case in 0..system.cases.len() {
            let offered = system
                .case_in_full(case)
                .plain()
                .keeping(|target| question.given.value_of(target).is_none() && target.holds_throughout());
            let used = match &general {
                Ok((_, values)) => self.values_used(&offered, values, false).unwrap_or_default(),
                Err(_) => offered.clone(),
            };
            if used.0.is_empty() || answer.cases.iter().any(|own| own.used == used) {
                continue;
            }
            if let Ok((mut forms, _)) =
                self.under(question, &offered.overridden_by(&question.given), follower, &mut answer)
            {
                answer.cases.extend((forms.len() == 1).then(|| CaseForm { case, used, form: forms.pop() }));
            }
        }
        match general {
            Ok((forms, _)) => answer.forms = forms,
            Err(failure) if answer.cases.is_empty() => {
                answer.unsolved = Some(Unsolved { reason: failure.at(question.span), closed: Vec::new() })
            }
            Err(_) => {}
        }
        answer
    }

    /// With the values that the forms are made of. The answer gets the first itinerary that is found.
    fn under(
        &mut self,
        question: &Question,
        given: &Given,
        follower: &Follower,
        answer: &mut Answer,
    ) -> Outcome<(Vec<Form>, Vec<Value>)> {
        let Followed { pieces, course, is_guided } =
            follower.follow(&question.value.components(), given, question.in_terms_of.as_deref())?;
        let (system, assumed) = (self.kinematics.system, &self.kinematics.assumed);
        let constants = self.restrictions.by(&given.plain().keeping(Target::holds_throughout))?;
        let mut forms = Vec::new();
        for (place, Piece { components, conditions: margins, during }) in pieces.iter().enumerate() {
            let printed = self.regrouped(&question.value, components, &constants)?;
            let printed = system.shaped_as(&question.value, printed);
            let mut conditions = self.conditions.of(&printed);
            for margin in margins {
                let condition = Condition::NotNegative(self.spelt(
                    &printed,
                    &[vec![without_positive_factors(margin, assumed)]],
                    &constants,
                ));
                conditions.extend((!conditions.contains(&condition)).then_some(condition));
            }
            let mut instant =
                |time: &Option<Value>| time.clone().map(|own| self.spelt(&printed, &[vec![own]], &constants));
            let during = during.as_ref().map(|own| During {
                phase: own.phase,
                from: instant(&own.from),
                until: instant(&own.until),
            });
            let kind =
                if pieces.len() > 1 || during.is_some() { FormKind::Piece { place, during } } else { FormKind::Exact };
            forms.push(Form { conditions, kind, ..Form::new(printed, given.clone()) });
        }
        if let Some((start, first, events)) = course.filter(|_| answer.itinerary.is_none()) {
            let mut event = |(time, changes): (Option<Value>, _)| Event {
                time: time.map(|own| self.spelt(&question.value, &[vec![own]], &constants)),
                changes,
            };
            answer.itinerary =
                Some(Itinerary { start, first, events: events.into_iter().map(&mut event).collect(), is_cut: false });
        }
        if is_guided {
            answer.following = Following::Guided;
        }
        Ok((forms, pieces.into_iter().flat_map(|own| own.components).collect()))
    }
}
