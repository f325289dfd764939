//! The forms of one result: in the state, in the initial values, and under each case.

use super::Writer;
use super::failure::{Failure, Outcome};
use super::leaves::has_initial_values;
use super::setting::Setting;
use super::solve::without_unknowns;

use crate::algebra::{Atom, Role, Value, Var};
use crate::derivation::{Answer, CaseForm, Closed, Form, LawKind};
use crate::expr::Frame;
use crate::model::{Given, Question, Target};

/// A result before it is printed.
#[derive(Clone)]
struct Draft {
    components: Vec<Value>,

    by: Vec<LawKind>,
    closed: Vec<Closed>,
}

impl Writer<'_, '_> {
    pub fn answer(&mut self, place: usize) -> Outcome<Answer> {
        let system = self.mechanism.system;
        let question = &system.questions[place];
        let setting = self.mechanism.setting(&without_unknowns(&question.given, &question.value))?;
        let state = self.in_state(question, &setting)?;
        let initial = self.in_initial_values(question, &state, &setting)?;
        let mut forms = vec![self.form(question, &state, &setting)?];
        forms.extend(initial.as_ref().map(|initial| self.form(question, initial, &setting)).transpose()?);
        let last = initial.unwrap_or(state);
        let cases = (0..system.cases.len()).map(|case| self.under_case(question, &last, case));
        Ok(Answer { question: place, forms, cases: cases.filter_map(Result::transpose).collect::<Outcome<_>>()? })
    }

    fn form(&mut self, question: &Question, draft: &Draft, setting: &Setting) -> Outcome<Form> {
        let printed = self.print(&question.value, &draft.components, setting)?;
        let conditions = self.conditions.of(&printed);
        Ok(Form {
            printed,
            given: setting.given.clone(),
            by: draft.by.clone(),
            conditions,
            closed: draft.closed.clone(),
        })
    }

    fn in_state(&self, question: &Question, setting: &Setting) -> Outcome<Draft> {
        let (mechanism, mut closed, mut components) = (self.mechanism, Vec::new(), Vec::new());
        for component in mechanism.in_closed_form(&question.value, &setting.given, &mut closed)?.components() {
            let value = setting.apply(&mechanism.solved(&component)?)?;
            components.push(match &question.in_terms_of {
                Some(listed) => mechanism.in_terms_of(&setting.shorten(mechanism, &value)?, listed, setting)??,
                None => value,
            });
        }
        Ok(Draft { components, by: Vec::new(), closed })
    }

    fn in_initial_values(&self, question: &Question, state: &Draft, setting: &Setting) -> Outcome<Option<Draft>> {
        let mechanism = self.mechanism;
        if question.in_terms_of.is_some()
            || !state.closed.is_empty()
            || state.components.iter().any(|own| own.any_var(Var::is_held))
        {
            return Ok(None);
        }
        let components =
            state.components.iter().map(|own| setting.shorten(mechanism, own)).collect::<Outcome<Vec<_>>>()?;
        if !components.iter().any(|own| own.has(Role::Speed)) {
            return Ok(None);
        }
        let eliminated = mechanism.without_speeds(&components, setting)?;
        let by = eliminated.as_ref().map_or(vec![LawKind::Itself], |(_, by)| by.clone());
        let constant = || {
            let values =
                question.value.components().into_iter().map(|own| mechanism.constant_value(&own, setting).ok()?);
            values.collect::<Option<Vec<_>>>().filter(|values| !values.iter().any(|own| own.has(Role::Speed)))
        };
        let eliminated = eliminated.map(|(components, _)| components);
        let components = match eliminated {
            Some(components) if mechanism.state_equations()?.is_empty() => Some(components),
            // Constraints may disguise that the result is just its own initial value.
            eliminated => constant().or(eliminated),
        };
        Ok(components.map(|components| Draft { components, by, closed: Vec::new() }))
    }

    /// `None` where the case does not change the result, or `solve` or `modes` has no answer under it.
    fn under_case(&mut self, question: &Question, last: &Draft, case: usize) -> Outcome<Option<CaseForm>> {
        let mechanism = self.mechanism;
        let offered = without_unknowns(&mechanism.system.cases[case].given, &question.value);
        let used =
            self.values_used(&offered.keeping(|target| question.given.value_of(target).is_none()), &last.components)?;
        if used.0.is_empty() {
            return Ok(None);
        }
        let mut given = without_unknowns(&offered.overridden_by(&question.given), &question.value);
        let is_timeless = given.0.iter().all(|own| own.target.is_constant() || own.target.is_initial());
        if is_timeless
            && last.by.is_empty()
            && last.closed.is_empty()
            && !last.components.iter().any(has_initial_values)
        {
            given = given.keeping(Target::is_constant);
        }
        let mut attempt = || {
            let setting = mechanism.setting(&given)?;
            let draft = match last.closed.is_empty() {
                true => Draft {
                    components: last.components.iter().map(|own| setting.apply(own)).collect::<Outcome<_>>()?,

                    ..last.clone()
                },
                false => self.in_state(question, &setting)?,
            };
            (draft.components != last.components).then(|| self.form(question, &draft, &setting)).transpose()
        };
        match attempt() {
            Ok(form) => Ok(form.map(|form| CaseForm { case, used, form: Some(form) })),
            Err(Failure::Undefined(_)) => Ok(Some(CaseForm { case, used, form: None })),
            Err(_) if !last.closed.is_empty() => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Those of the values that go into these components, directly or through other values.
    fn values_used(&self, offered: &Given, components: &[Value]) -> Outcome<Given> {
        let mechanism = self.mechanism;
        let mut atoms: Vec<_> = components.iter().flat_map(Value::atoms).collect();
        let at_start = offered.value_of(&Target::Time).is_some_and(|time| time.is_integer(0));
        if at_start {
            let starts: Vec<_> = mechanism.leaves.starts().filter(|(now, _)| atoms.contains(now)).collect();
            atoms.extend(starts.iter().map(|(_, then)| *then).chain(starts.first().map(|_| mechanism.leaves.time)));
        }
        let mut used = vec![false; offered.0.len()];
        loop {
            let is_used = |target: &Target| match target {
                Target::Function { name, .. } => {
                    atoms.iter().any(|var| matches!(&*var.atom(), Atom::Unspecified { name: own, .. } if own == name))
                }
                _ => mechanism
                    .value(&target.expr(), Frame::Chart)
                    .is_ok_and(|value| value.as_var().is_some_and(|var| atoms.contains(&var))),
            };
            let Some(next) = (0..used.len()).find(|place| !used[*place] && is_used(&offered.0[*place].target)) else {
                break;
            };
            used[next] = true;
            atoms.extend(mechanism.value(&offered.0[next].value, Frame::Model)?.atoms());
        }
        Ok(Given(offered.0.iter().zip(used).filter(|(_, used)| *used).map(|(own, _)| own.clone()).collect()))
    }
}
