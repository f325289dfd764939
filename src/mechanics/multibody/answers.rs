//! The forms of one result of a mechanism: in the state, and under each case that makes it short or a number.

use super::deriver::Deriver;
use super::model::Multibody;
use crate::algebra::graph::{Id, Kinds, Sharing};
use crate::derivation::{Answer, CaseForm, Closed, Condition, Form, FormKind, LawKind, Unsolved, closed_form};
use crate::diagnostic::Fault;
use crate::expr::quantity::{Calculus, Equilibrium, Mechanisms};
use crate::expr::{Expr, Kind, Quantity};
use crate::mechanics::closed_forms::without_unknowns;
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::writing::Conditions;
use crate::model::{Given, Phase, Question, Target};

/// An expression with each root, operator and mode in closed form, and the values that it is taken at.
pub(super) struct Explicit {
    pub components: Vec<Expr>,
    pub given: Given,
}

impl Deriver<'_> {
    pub(super) fn explicit(
        &mut self,
        (phase, sharing): (&Option<Phase>, Sharing),
        expr: &Expr,
        given: &Given,
        closed: &mut Vec<Closed>,
    ) -> Outcome<Explicit> {
        if !given.0.iter().map(|own| &own.value).chain([expr]).any(|own| own.contains(Kind::is_implicit)) {
            return Ok(Explicit { components: expr.components(), given: given.clone() });
        }
        let closed_forms = self.closed_forms(phase, sharing)?;
        let given = closed_forms.explicit(given, closed)?;
        Ok(Explicit { components: closed_forms.in_closed_form(expr, &given, closed)?.components(), given })
    }

    /// Its long parts wait for [`Self::finish`].
    pub fn answer(&mut self, index: usize, with_cases: bool) -> Outcome<Answer> {
        let (question, mut closed) = (&self.system.questions[index], Vec::new());
        let answer = match question.value.kind().as_quantity() {
            _ if question.in_terms_of.is_some() => Err(Failure::Declined),
            Some(Quantity::Mechanisms(Mechanisms::Effort { along })) if question.is_equation() => {
                self.equation(question, &along.0)
            }
            _ => self.forms(question, with_cases, &mut closed),
        };
        let answer = match answer {
            Err(Failure::Refused(error)) if error.fault == Fault::Limit && is_implicit(question) => Answer {
                unsolved: Some(Unsolved { reason: Failure::Refused(error).at(question.span), closed }),
                ..Answer::default()
            },
            answer => answer?,
        };
        Ok(Answer { question: index, phase: question.phase.clone(), ..answer })
    }

    fn forms(&mut self, question: &Question, with_cases: bool, closed: &mut Vec<Closed>) -> Outcome<Answer> {
        let (system, given) = (self.system, without_unknowns(&question.given, &question.value));
        let (form, nodes) = self.form(question, &given, true, closed)?;
        let mut cases: Vec<CaseForm> = Vec::new();
        for case in (0..system.cases.len()).filter(|case| with_cases && system.case_suits(*case, question)) {
            let offered = without_unknowns(&system.case_in_full(case).plain(), &question.value);
            let mut given = offered.overridden_by(&given);
            if given.holds_throughout() {
                given = given.keeping(Target::is_constant);
            }
            let is_new = |target: &Target| question.given.value_of(target).is_none();
            let used = self.used(question, &given, &nodes)?.keeping(is_new);
            if used.0.is_empty() || cases.iter().any(|own| own.used == used) {
                continue;
            }
            match self.form(question, &given, false, &mut Vec::new()) {
                Ok((own, _)) => cases.extend(own.map(|own| CaseForm { case, used, form: Some(own) })),
                Err(Failure::Undefined(_)) => cases.push(CaseForm { case, used, form: None }),
                Err(_) => {}
            }
        }
        let is_from_start = with_cases && given.has_start() && closed.is_empty();
        let initial = is_from_start.then(|| self.in_initial_values(question, &given)).transpose()?.flatten();
        Ok(Answer { forms: form.into_iter().chain(initial).collect(), cases, ..Answer::default() })
    }

    /// By conservation of energy, unless the `where` leaves no speed to remove.
    fn in_initial_values(&mut self, question: &Question, given: &Given) -> Outcome<Option<Form>> {
        let mut body = self.body(&question.phase, Sharing::ByResidue)?.borrow_mut();
        let (mut values, nodes) = (body.values(given)?, body.read_all(&question.value.components())?);
        let nodes = nodes.into_iter().map(|own| body.solved(own)).collect::<Outcome<Vec<_>>>()?;
        let has_speed =
            nodes.iter().any(|own| values.apply(&mut body, *own).is_ok_and(|it| body.graph.has(it, Kinds::SPEEDS)));
        let Some(nodes) = has_speed.then(|| body.without_speed(&nodes)).transpose()?.flatten() else { return Ok(None) };
        let Ok(nodes) = nodes.into_iter().map(|own| values.apply(&mut body, own)).collect::<Outcome<Vec<_>>>() else {
            return Ok(None);
        };
        drop(body);
        let printed = self.printed(&question.phase, &nodes, given, None)?;
        let printed = self.system.shaped_as(&question.value, printed);
        Ok(Some(Form { by: vec![LawKind::Energy], ..Form::new(printed, given.clone()) }))
    }

    /// The entries that go into these nodes. At the start, the initial values go in for the state.
    fn used(&mut self, question: &Question, given: &Given, nodes: &[Id]) -> Outcome<Given> {
        let body = self.body(&question.phase, Sharing::ByResidue)?.borrow();
        let symbols = body.graph.symbols(nodes.iter().copied()).into_iter().filter_map(|own| body.graph.as_symbol(own));
        let symbols: rustc_hash::FxHashSet<Expr> =
            symbols.flat_map(|own| [own.plain(), own.plain().initial()]).collect();
        Ok(given.keeping(|target| symbols.contains(&target.expr())))
    }

    /// `None` if it is long and no number, unless it `is_needed`.
    fn form(
        &mut self,
        question: &Question,
        given: &Given,
        is_needed: bool,
        closed: &mut Vec<Closed>,
    ) -> Outcome<(Option<Form>, Vec<Id>)> {
        let (system, phase) = (self.system, &question.phase);
        let Explicit { components, given } =
            self.explicit((phase, Sharing::ByResidue), &question.value, given, closed)?;
        let mut body = self.body(phase, Sharing::ByResidue)?.borrow_mut();
        let (mut values, mut nodes) = (body.values(&given)?, body.read_all(&components)?);
        for node in &mut nodes {
            *node = body.solved(*node).and_then(|own| values.apply(&mut body, own))?;
        }
        // An effort has been through that, and going over a long chain for each of its joints would be quadratic.
        if !matches!(question.value.kind().as_quantity(), Some(Quantity::Mechanisms(Mechanisms::Effort { .. }))) {
            nodes = body.graph.without_idle_positions(&nodes);
        }
        let short = polynomial(question, &given, closed, system).or_else(|| self.short_form(&mut body, &nodes, &given));
        let is_number = is_settled(&mut body, &nodes)
            && (short.is_none() || nodes.iter().any(|own| body.graph.has(*own, Kinds::ANY)));
        drop(body);
        let printed = match short {
            Some(short) => short,
            None if is_needed || is_number => {
                self.printed(phase, &nodes, &given, question.name.as_ref().filter(|_| is_needed && !is_number))?
            }
            None => return Ok((None, nodes)),
        };
        let conditions = closed.iter().flat_map(|own| &own.presumed).cloned().map(Condition::NotNegative).collect();
        let printed = system.shaped_as(&question.value, printed);
        let kind = if is_number && !given.0.is_empty() { FormKind::Estimate } else { FormKind::Exact };
        Ok((Some(Form { conditions, closed: closed.clone(), kind, ..Form::new(printed, given) }), nodes))
    }

    /// The terms with accelerations, less the others.
    fn equation(&mut self, question: &Question, speed: &Expr) -> Outcome<Answer> {
        let (phase, given, speeds) = (&question.phase, &question.given, &self.system.speeds);
        let mut body = self.body(phase, Sharing::ByResidue)?.borrow_mut();
        let (index, equations) = (speeds.index(speed).ok_or(Failure::Declined)?, body.equations()?);
        let (mut values, accelerations, mut terms) =
            (body.values(given)?, body.independent_accelerations(), Vec::new());
        for (column, mass) in &equations.mass[index] {
            terms.push((values.apply(&mut body, *mass)?, *column));
        }
        let forcing = values.apply(&mut body, equations.forcing[index])?;
        let inertia = body.graph.dot(terms.iter().map(|(mass, column)| (*mass, accelerations[*column])));
        let left = self.short_form(&mut body, &[inertia], given).unwrap_or_else(|| {
            let term = |(mass, column): (Id, usize)| {
                let mass =
                    self.short_form(&mut body, &[mass], given).unwrap_or_else(|| self.later(phase, mass, false, None));
                mass * speeds.each[column].clone().rate()
            };
            Expr::sum(terms.into_iter().map(term))
        });
        drop(body);
        let right = self.printed(phase, &[forcing], given, None)?;
        Ok(Answer { forms: vec![Form::balance(left, right, given.clone())], ..Answer::default() })
    }

    /// Writes the steps that these share, and what each form needs to have a value.
    pub fn finish<'e>(
        &mut self,
        answers: impl IntoIterator<Item = &'e mut Answer>,
        others: impl IntoIterator<Item = &'e mut Expr>,
    ) {
        let forms = answers
            .into_iter()
            .flat_map(|own| own.forms.iter_mut().chain(own.cases.iter_mut().flat_map(|it| &mut it.form)));
        let mut forms: Vec<&mut Form> = forms.collect();
        self.in_steps(forms.iter_mut().map(|own| &mut own.printed).chain(others.into_iter().map(|own| &mut *own)));
        let mut conditions = Conditions::new(Evaluator::new(self.kinematics));
        for form in forms.into_iter().filter(|own| own.kind != FormKind::Estimate) {
            form.conditions.splice(..0, conditions.of(&form.printed));
        }
    }
}

pub fn is_implicit(question: &Question) -> bool {
    question.given.0.iter().map(|own| &own.value).chain([&question.value]).any(|own| own.contains(Kind::is_implicit))
}

/// Whether it holds no symbol but positions that follow from the constraints.
fn is_settled(body: &mut Multibody, nodes: &[Id]) -> bool {
    let others = Kinds::SPEEDS | Kinds::UNKNOWNS | Kinds::of(crate::algebra::SymbolKind::Parameter);
    let dependent: Vec<Id> = body.system.dependent_positions.iter().map(|name| body.position(name)).collect();
    nodes.iter().all(|own| !body.graph.has(*own, others))
        && body.graph.symbols(nodes.iter().copied()).iter().all(|own| dependent.contains(own))
}

/// A series or a characteristic polynomial has its form already, unless its variable is given a value.
fn polynomial(question: &Question, given: &Given, closed: &[Closed], system: &crate::model::System) -> Option<Expr> {
    let variable = match question.value.kind().as_quantity()? {
        Quantity::Calculus(Calculus::Series { about, .. }) => &about.variable,
        Quantity::Equilibrium(Equilibrium::Characteristic { variable, .. }) => &variable.0,
        _ => return None,
    };
    let is_open = given.0.iter().all(|own| own.target.expr() != *variable);
    closed_form(closed, &question.value, system, given).filter(|_| is_open).map(|own| own.value.clone())
}
