//! The form of one result under each case that changes it.

use super::answer::Draft;
use super::writer::Writer;
use crate::algebra::{Atom, Value};
use crate::derivation::CaseForm;
use crate::expr::{Frame, Kind, Quantity};
use crate::mechanics::closed_forms::without_unknowns;
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::{Evaluate, has_initial_values};
use crate::model::{Given, Question, Target};

impl Writer<'_> {
    /// `question` is `asked` with closed forms for the values of its `where` that are found, if it has some.
    pub(super) fn under_cases(
        &mut self,
        asked: &Question,
        question: &Question,
        state: &Draft,
        initial: Option<&Draft>,
    ) -> Outcome<Vec<CaseForm>> {
        let (system, has_found_values) = (self.kinematics.system, asked.given != question.given);
        let draft_for = |case: usize| {
            // With data and no start, initial values would be the only symbols left.
            let has_start = || system.case_in_full(case).overridden_by(&question.given).has_start();
            initial.filter(|_| system.defaults.is_none() || has_start()).unwrap_or(state)
        };
        let cases = (0..system.cases.len()).filter(|case| system.case_suits(*case, asked)).collect::<Vec<_>>();
        let cases = cases.into_iter().map(|case| match has_found_values {
            true => Ok(self.found_under_case(asked, state, case)),
            false => self.under_case(question, draft_for(case), case),
        });
        let mut cases: Vec<CaseForm> = cases.filter_map(Result::transpose).collect::<Outcome<_>>()?;
        // Each other case holds the values of `given` too, and says more only if it adds to them.
        if let Some(place) = cases.iter().position(|own| Some(own.case) == system.defaults) {
            let by_default = cases.remove(place);
            cases.retain(|own| own.used != by_default.used);
            if cases.iter().all(|own| own.form.is_none()) {
                cases.insert(0, by_default);
            }
        }
        Ok(cases)
    }

    /// Where the `where` has a value that is found, that is found anew under the case.
    fn found_under_case(&mut self, asked: &Question, general: &Draft, case: usize) -> Option<CaseForm> {
        let offered = self
            .kinematics
            .system
            .case_in_full(case)
            .keeping(|target| asked.given.value_of(target).is_none() && target.holds_throughout());
        let used = Some(self.values_used(&offered.plain(), &general.components, false).ok()?)
            .filter(|own| !own.0.is_empty())?;
        let mut closed = Vec::new();
        let given = self.closed_forms.explicit(&offered.overridden_by(&asked.given), &mut closed).ok()?;
        let question = &Question { given, ..asked.clone() };
        let restriction = self.restrictions.by(&without_unknowns(&question.given, &question.value)).ok()?;
        let draft = self.in_state(question, &restriction, &mut closed).ok()?;
        Some(CaseForm { case, used, form: Some(self.form(question, &draft, &restriction).ok()?) })
    }

    /// `None` where the case does not change the result, or `solve` or `modes` has no answer under it.
    fn under_case(&mut self, question: &Question, last: &Draft, case: usize) -> Outcome<Option<CaseForm>> {
        let mut offered = without_unknowns(&self.kinematics.system.case_in_full(case), &question.value);
        // A case's speeds are those of some motion, and not of the rest that modes are taken at.
        if last.closed.iter().any(|own| matches!(own.quantity.kind(), Kind::Quantity(Quantity::Equilibrium(_), _))) {
            offered = offered.keeping(|target| !matches!(target, Target::Speed(_) | Target::InitialSpeed(_)));
        }
        // A list is of all the roots, and not of those that the case's motion meets.
        if question.value.contains(|kind| kind.as_whole_list().is_some())
            && !last.components.iter().any(has_initial_values)
        {
            offered = offered.keeping(|target| !target.is_initial());
        }
        if offered.0.iter().any(|own| own.value.contains(Kind::is_implicit)) {
            return Ok(None);
        }
        let time = question.given.value_of(&Target::Time).or(offered.value_of(&Target::Time));
        let open = offered.keeping(|target| question.given.value_of(target).is_none());
        let used = self.values_used(&open, &last.components, time.is_some_and(|time| time.is_integer(0)))?;
        if used.0.is_empty() {
            return Ok(None);
        }
        let mut given = without_unknowns(&offered.overridden_by(&question.given), &question.value);
        let is_timeless = given.holds_throughout();
        if is_timeless
            && !question.is_in_time()
            && !(question.in_terms_of.is_some() && question.given.has_start())
            && last.by.is_empty()
            && last.closed.is_empty()
            && !last.components.iter().any(has_initial_values)
        {
            given = given.keeping(Target::is_constant);
        }
        let mut attempt = || {
            let restriction = self.restrictions.by(&given)?;
            if last.closed.is_empty() && self.laws.identities.check_slipping(&question.value, &restriction).is_err() {
                return Ok(None);
            }
            let draft = match last.closed.is_empty() && !question.is_in_time() {
                true => Draft {
                    components: last.components.iter().map(|own| restriction.apply(own)).collect::<Outcome<_>>()?,
                    ..last.clone()
                },
                false => self.in_state(question, &restriction, &mut Vec::new())?,
            };
            (draft.components != last.components).then(|| self.form(question, &draft, &restriction)).transpose()
        };
        match attempt() {
            Ok(form) => Ok(form.map(|form| CaseForm { case, used, form: Some(form) })),
            Err(Failure::Undefined(_)) => Ok(Some(CaseForm { case, used, form: None })),
            Err(_) if !last.closed.is_empty() || question.is_in_time() => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Those of the values that go into these components, directly or through other values.
    /// At the start, the initial values go in for the state.
    pub(super) fn values_used(&self, offered: &Given, components: &[Value], at_start: bool) -> Outcome<Given> {
        let mut atoms: Vec<_> = components.iter().flat_map(Value::atoms).collect();

        if at_start {
            let starts: Vec<_> = self.kinematics.variables.starts().filter(|(now, _)| atoms.contains(now)).collect();
            atoms.extend(
                starts.iter().map(|(_, then)| *then).chain(starts.first().map(|_| self.kinematics.variables.time)),
            );
        }
        let mut used = vec![false; offered.0.len()];
        loop {
            let is_used = |target: &Target| match target {
                Target::Function { name, .. } => {
                    atoms.iter().any(|var| matches!(&*var.atom(), Atom::Unspecified { name: own, .. } if own == name))
                }
                _ => self
                    .evaluator
                    .value(&target.expr(), Frame::Chart)
                    .is_ok_and(|value| value.as_var().is_some_and(|var| atoms.contains(&var))),
            };
            let Some(next) = (0..used.len()).find(|index| !used[*index] && is_used(&offered.0[*index].target)) else {
                break;
            };
            used[next] = true;
            atoms.extend(self.evaluator.value(&offered.0[next].value, Frame::Model)?.atoms());
        }
        Ok(Given(offered.0.iter().zip(used).filter(|(_, used)| *used).map(|(own, _)| own.clone()).collect()))
    }
}
