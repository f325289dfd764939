//! The forms of one result: in the state, in the initial values, and in time.

use std::collections::BTreeSet;

use super::writer::Writer;
use crate::algebra::{SymbolKind, Value, Var};
use crate::derivation::{Answer, Closed, Condition, Form, FormKind, LawKind, Unsolved, Wanted, closed_form};
use crate::diagnostic::{Diagnostic, Fault};
use crate::expr::quantity::{Calculus, Equilibrium};
use crate::expr::{Expr, Kind, Quantity, Relation};
use crate::mechanics::closed_forms::{
    Regime, along, in_regime, in_time, in_variables, without_positive_factors, without_unknowns,
};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::given::Restriction;
use crate::model::{Question, Target};

/// A result before it is printed.
#[derive(Clone)]
pub(super) struct Draft {
    pub components: Vec<Value>,
    pub by: Vec<LawKind>,
    pub closed: Vec<Closed>,
}

impl Draft {
    /// Whether it is the question's own value in the state, with nothing solved for or eliminated.
    fn is_plain(&self, question: &Question) -> bool {
        self.by.is_empty() && self.closed.is_empty() && question.in_terms_of.is_none()
    }
}

impl Writer<'_> {
    pub fn answer(&mut self, index: usize, wanted: &Wanted) -> Outcome<Answer> {
        let (asked, mut closed) = (&self.kinematics.system.questions[index], Vec::new());
        let is_implicit =
            asked.given.0.iter().map(|own| &own.value).chain([&asked.value]).any(|own| own.contains(Kind::is_implicit));
        let answer = match self.in_closed_form(asked, wanted, &mut closed) {
            Err(Failure::Refused(error)) if error.fault == Fault::Limit && is_implicit => Answer {
                unsolved: Some(Unsolved { reason: Failure::Refused(error).at(asked.span), closed }),
                ..Answer::default()
            },
            answer => answer?,
        };
        let asides = if wanted.first_forms { Vec::new() } else { self.asides(asked, &answer, wanted.steps) };
        Ok(Answer { question: index, asides, ..answer })
    }

    /// The first form alone.
    pub(super) fn plain_form(&mut self, question: &Question) -> Outcome<Form> {
        let restriction = self.restrictions.by(&without_unknowns(&question.given, &question.value))?;
        let state = self.in_state(question, &restriction, &mut Vec::new())?;
        self.form(question, &state, &restriction)
    }

    pub(super) fn form_in_initial_values(&mut self, question: &Question) -> Outcome<Option<Form>> {
        let restriction = self.restrictions.by(&question.given)?;
        let state = self.in_state(question, &restriction, &mut Vec::new())?;
        let initial = self.in_initial_values(question, &state, &restriction)?;
        initial.map(|own| self.form(question, &own, &restriction)).transpose()
    }

    fn in_closed_form(&mut self, asked: &Question, wanted: &Wanted, closed: &mut Vec<Closed>) -> Outcome<Answer> {
        let question = &Question { given: self.closed_forms.explicit(&asked.given, closed)?, ..asked.clone() };
        let restriction = self.restrictions.by(&without_unknowns(&question.given, &question.value))?;
        let state = self.in_state(question, &restriction, closed)?;
        if wanted.first_forms {
            return Ok(Answer { forms: vec![self.form(question, &state, &restriction)?], ..Answer::default() });
        }
        let initial = self.in_initial_values(question, &state, &restriction)?;
        let (state, initial) = match self.at_given_time(question, initial.as_ref().unwrap_or(&state), &restriction) {
            Some(solved) => (solved, None),
            None => (state, initial),
        };
        let mut forms = vec![self.form(question, &state, &restriction)?];
        forms.extend(initial.as_ref().map(|initial| self.form(question, initial, &restriction)).transpose()?);
        self.add_regimes(question, &restriction, &mut forms)?;
        let cases = self.under_cases(asked, question, &state, initial.as_ref())?;
        Ok(Answer { forms, cases, ..Answer::default() })
    }

    /// From the motion in time, where that has one form and nothing else has given a value at the `t` of the `where`.
    fn at_given_time(&self, question: &Question, last: &Draft, restriction: &Restriction) -> Option<Draft> {
        let is_asked = self.kinematics.system.has_later_notation
            && question.given.has_start()
            && question.given.value_of(&Target::Time).is_some()
            && question.in_terms_of.is_none()
            && last.closed.is_empty()
            && !last.components.iter().all(Value::is_steady);
        let solved = |own: Expr| {
            let value = self.evaluator.solved(&is_asked.then_some(own)?).ok()?;
            let (value, open) = in_regime(self.laws, &value, restriction, Regime::Oscillating).ok()??;
            (open.is_empty() && value.is_steady()).then_some(value)
        };
        let components = question.value.components().into_iter().map(solved).collect::<Option<_>>()?;
        Some(Draft { components, by: Vec::new(), closed: Vec::new() })
    }

    /// Where one sign is open, the motion in time has three forms.
    fn add_regimes(&mut self, question: &Question, restriction: &Restriction, forms: &mut Vec<Form>) -> Outcome<()> {
        let in_regime = |regime| {
            let each =
                |own: Expr| in_regime(self.laws, &self.evaluator.solved(&own).ok()?, restriction, regime).ok()?;
            let (components, open): (Vec<_>, Vec<_>) =
                question.value.components().into_iter().map(each).collect::<Option<_>>()?;
            let open: BTreeSet<Value> = open.into_iter().flatten().collect();
            Some((components, open.first().filter(|_| open.len() == 1)?.clone()))
        };
        if !question.is_in_time() || forms[0].conditions.is_empty() || !forms[0].closed.is_empty() {
            return Ok(());
        }
        let regimes = [(Regime::Creeping, Relation::Less), (Regime::Critical, Relation::Equal)];
        let found: Vec<_> =
            regimes.into_iter().filter_map(|(regime, relation)| Some((in_regime(regime)?, relation))).collect();
        for ((components, square), relation) in found {
            let margin = self.presenter.scalar(&[without_positive_factors(&square, &self.kinematics.assumed)]);
            let form = self.form(question, &Draft { components, by: Vec::new(), closed: Vec::new() }, restriction)?;
            forms.push(Form { kind: FormKind::Regime(margin.clone(), relation), ..form });
            forms[0].kind = FormKind::Regime(margin, Relation::Greater);
        }
        Ok(())
    }

    fn printed(&mut self, question: &Question, draft: &Draft, restriction: &Restriction) -> Outcome<Expr> {
        let system = self.kinematics.system;
        let is_of_operator = |own: &Closed| matches!(own.quantity.kind(), Kind::Quantity(Quantity::Calculus(_), _));
        let variable = match question.value.kind() {
            Kind::Quantity(Quantity::Calculus(Calculus::Series { about, .. }), _) => Some(&about.variable),
            Kind::Quantity(Quantity::Equilibrium(Equilibrium::Characteristic { variable, .. }), _) => Some(&variable.0),
            _ => None,
        };
        // A polynomial has its form already, unless its variable is given a value.
        if variable.is_some_and(|own| restriction.given.0.iter().all(|entry| entry.target.expr() != *own))
            && let Some(closed) = closed_form(&draft.closed, &question.value, system, &restriction.given)
        {
            return Ok(closed.value.clone());
        }
        let is_solution = question.is_in_time() || draft.closed.iter().any(is_of_operator);
        let has_areas = question.value.contains(|kind| matches!(kind, Kind::Call(own, _) if own.is_later()));
        let has_logarithms = draft.components.iter().flat_map(Value::vars).filter(|var| var.is_logarithm()).count() > 1;
        if !is_solution
            && !has_areas
            && !has_logarithms
            && system.orbit_over(question).is_none_or(|_| !question.given.has_start())
        {
            return self.print(&question.value, &draft.components, restriction);
        }
        self.regrouped(&question.value, &draft.components, restriction)
    }

    /// The shortest of the ways to group the terms of a solution.
    pub(super) fn regrouped(
        &mut self,
        meaning: &Expr,
        components: &[Value],
        restriction: &Restriction,
    ) -> Outcome<Expr> {
        let plain = self.print(meaning, components, restriction)?;
        let [value] = components else { return Ok(plain) };
        let mut all = Vec::new();
        for own in self.presenter.regrouped(value, &self.kinematics.assumed) {
            all.push(if own == *value { plain.clone() } else { self.spelt(meaning, &[vec![own]], restriction) });
        }
        Ok(all.into_iter().min_by_key(Expr::symbols).unwrap_or(plain))
    }

    pub(super) fn form(&mut self, question: &Question, draft: &Draft, restriction: &Restriction) -> Outcome<Form> {
        let printed = self.printed(question, draft, restriction)?;
        let printed = self.kinematics.system.shaped_as(&question.value, printed);
        let mut conditions = self.conditions.of(&printed);
        // What an inner form presumes of an outer operator's variable is no condition of the result: it must hold throughout.
        let variable = |own: &Closed| match own.quantity.kind() {
            Kind::Quantity(Quantity::Calculus(own), _) => {
                Some(own.operand().1).filter(|own| !printed.contains(|kind| kind == own.kind()))
            }
            _ => None,
        };
        let bound: Vec<Expr> = draft.closed.iter().filter_map(variable).collect();
        for gap in draft
            .closed
            .iter()
            .flat_map(|closed| &closed.presumed)
            .filter(|gap| !bound.iter().any(|own| gap.contains(|kind| kind == own.kind())))
        {
            let gap = restriction.apply(&self.evaluator.solved(gap)?)?;
            conditions.push(Condition::NotNegative(
                self.presenter.scalar(&[without_positive_factors(&gap, &self.kinematics.assumed)]),
            ));
        }
        for (asked, value) in
            question.value.components().iter().zip(&draft.components).filter(|_| draft.is_plain(question))
        {
            let mut exceptions = self.laws.identities.exceptions(asked, value, restriction)?;
            if restriction.given.has_start() {
                exceptions.extend(self.laws.identities.standstills(asked, value, restriction)?);
            }
            conditions.extend(exceptions.into_iter().map(Condition::NonZero));
        }
        let implied = |own: &Condition| match own {
            Condition::Positive(margin) => Some(Condition::NotNegative(margin.clone())),
            _ => None,
        };
        let mut seen: BTreeSet<Condition> = conditions.iter().filter_map(implied).collect();
        conditions.retain(|condition| seen.insert(condition.clone()));
        Ok(Form {
            printed,
            given: restriction.given.clone(),
            by: draft.by.clone(),
            conditions,
            closed: draft.closed.clone(),
            kind: FormKind::Exact,
        })
    }

    pub(super) fn in_state(
        &self,
        question: &Question,
        restriction: &Restriction,
        closed: &mut Vec<Closed>,
    ) -> Outcome<Draft> {
        let mut components = Vec::new();
        for component in self.closed_forms.in_closed_form(&question.value, &restriction.given, closed)?.components() {
            self.laws.identities.check_slipping(&component, restriction)?;
            let value = restriction.apply(&self.evaluator.solved(&component)?)?;
            components.push(match &question.in_terms_of {
                Some(listed) if question.is_in_time() => self.in_time(&component, &value, listed, restriction)?,
                Some(listed) => self.in_listed(&component, &value, listed, restriction).or_else(|failure| {
                    let clock =
                        self.kinematics.system.orbit_over(question).map(|name| self.kinematics.variables.jet(name));
                    let orbit =
                        clock.map(|jet| along(self.laws, &self.evaluator.solved(&component)?, jet, restriction));
                    orbit.transpose()?.flatten().ok_or(failure)
                })?,
                None => value,
            });
        }
        Ok(Draft { components, by: Vec::new(), closed: closed.clone() })
    }

    /// What the `where` or a conservation law gives in `t` alone comes first.
    fn in_time(&self, meaning: &Expr, value: &Value, listed: &[Expr], restriction: &Restriction) -> Outcome<Value> {
        if let Ok(value) = self.in_listed(meaning, value, listed, restriction) {
            return Ok(value);
        } else if let Some(solution) = in_time(self.laws, &self.evaluator.solved(meaning)?, restriction)? {
            return Ok(solution);
        }
        let error = Diagnostic::limit("no closed form was found for this motion in time")
            .remark("there is one for a linear motion, for a force that depends on the speed alone, and where the energy integral is elementary")
            .hint("for a number, give the start and the time: `derive x where start, t = 1`");
        Ok(self.laws.constant_value(meaning, restriction)?.ok_or(error)?)
    }

    /// A conserved quantity may be written as its own initial value, too.
    fn in_listed(&self, meaning: &Expr, value: &Value, listed: &[Expr], restriction: &Restriction) -> Outcome<Value> {
        let written = |value: &Value| in_variables(self.laws, &restriction.shorten(value)?, listed, restriction);
        let from_start = || written(&self.laws.constant_value(meaning, restriction).ok()??).ok()?.ok();
        Ok(written(value)?.or_else(|error| from_start().ok_or(error))?)
    }

    fn in_initial_values(
        &self,
        question: &Question,
        state: &Draft,
        restriction: &Restriction,
    ) -> Outcome<Option<Draft>> {
        if question.in_terms_of.is_some() || !state.closed.is_empty() {
            return Ok(None);
        } else if state.components.iter().any(|own| own.any_var(Var::is_intermediate)) {
            let eliminated =
                question.given.has_start().then(|| self.laws.steps_without_speeds(&state.components, restriction));
            return Ok(eliminated.transpose()?.flatten().map(|(components, by)| Draft {
                components,
                by,
                closed: Vec::new(),
            }));
        }
        let components = state.components.iter().map(|own| restriction.shorten(own)).collect::<Outcome<Vec<_>>>()?;
        if !components.iter().any(|own| own.has(SymbolKind::Speed)) {
            return Ok(None);
        }
        let eliminated = match self.laws.without_speeds(&components, restriction)? {
            None if question.given.has_start() => self.laws.size_without_speeds(&components, restriction)?,
            eliminated => eliminated,
        };
        let by = eliminated.as_ref().map_or(vec![LawKind::Itself], |(_, by)| by.clone());
        let constant = || {
            let values =
                question.value.components().into_iter().map(|own| self.laws.constant_value(&own, restriction).ok()?);
            values.collect::<Option<Vec<_>>>().filter(|values| !values.iter().any(|own| own.has(SymbolKind::Speed)))
        };
        let eliminated = eliminated.map(|(components, _)| components);
        let components = match eliminated {
            Some(components) if self.constraints.locus.equations().is_empty() => Some(components),
            // Constraints may disguise that the result is just its own initial value.
            eliminated => constant().or(eliminated),
        };
        let independent = |own: Value| match self.kinematics.system.dependent_speeds.is_empty() {
            true => Ok(own),
            false => restriction.apply(&self.evaluator.in_independent_speeds(own)?),
        };
        let components = components.map(|all| all.into_iter().map(independent).collect::<Outcome<_>>()).transpose()?;
        Ok(components.map(|components| Draft { components, by, closed: Vec::new() }))
    }
}
