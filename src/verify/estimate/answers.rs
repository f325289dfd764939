//! Numbers for a result that has no closed form.

use rug::Rational;

use super::estimator::{Estimate, PRECISIONS, components, estimates, unsettled};
use super::roots::is_ambiguous;
use super::samples::{far_from_draws, needs_start};
use crate::derivation::{Answer, CaseForm, Closed, Form, FormKind, Unsolved};
use crate::diagnostic::{Diagnostic, Fault};
use crate::expr::{Expr, Kind, Numeral};
use crate::model::{Given, Question, System};
use crate::numeric::Real;
use crate::verify::numbers::decimal;

const DIGITS: usize = 12;
/// Two precisions, and two draws, must agree to this part of a value.
const AGREEMENT: f64 = 1e-14;
const DRAWS: usize = 3;

/// Under its own `where` if that gives every value that matters, and otherwise under each case that does.
pub fn fill_in(system: &System, answer: &Answer, Unsolved { reason, closed }: &Unsolved) -> Result<Answer, Diagnostic> {
    let question = &system.questions[answer.question];
    let own = number(system, question, closed, &question.given);
    if let Ok(Some(form)) = own {
        return Ok(Answer { forms: vec![form], ..answer.clone() });
    }
    let is_whole = |given: &Given| {
        system
            .parameters
            .iter()
            .all(|own| given.0.iter().any(|entry| entry.target.expr().as_symbol() == Some(&own.name)))
    };
    // With every value given, no case can mend a fault of the question itself.
    let is_whole = is_whole(&question.given.overridden_by(&unknowns(system, question)));
    if let Some(error) = own
        .as_ref()
        .err()
        .filter(|own| own.fault == Fault::Input && is_whole && !needs_start(&[&question.value], &Given::default()))
    {
        return Err(error.clone().at(question.span));
    }
    let (mut cases, mut failure) = (Vec::<CaseForm>::new(), None);
    for case in 0..system.cases.len() {
        let used = system.case_in_full(case).keeping(|target| question.given.value_of(target).is_none());
        match (!used.0.is_empty()).then(|| number(system, question, closed, &used.overridden_by(&question.given))) {
            Some(Ok(Some(form))) if cases.iter().flat_map(|own| &own.form).all(|own| own.printed != form.printed) => {
                cases.push(CaseForm { case, used, form: Some(form) })
            }
            Some(Err(error)) if system.defaults == Some(case) => failure = Some(error),
            _ => {}
        }
    }
    match failure.or(own.err().filter(|error| error.fault == Fault::Limit || is_whole)) {
        _ if !cases.is_empty() => Ok(Answer { cases, ..answer.clone() }),
        Some(error) if error.fault == Fault::Input => Err(error.at(question.span)),
        Some(error) => Err(Diagnostic { remarks: [reason.remarks.clone(), error.remarks].concat(), ..reason.clone() }
            .remark(error.message)),
        None => Err(reason.clone().hint("for a number, give every parameter and the start their values")),
    }
}

/// Puts its number for each checked formula that is marked as one. If it is none after all, a result keeps the formula
/// and a case is left out.
pub fn put_numbers(system: &System, answer: &mut Answer) {
    let question = &system.questions[answer.question];
    let in_digits = |form: &Form| match form.kind {
        FormKind::Estimate => number(system, question, &form.closed, &form.given).ok().flatten(),
        _ => Some(form.clone()),
    };
    for form in &mut answer.forms {
        *form = in_digits(form).unwrap_or_else(|| Form { kind: FormKind::Exact, ..form.clone() });
    }
    answer
        .cases
        .retain_mut(|case| case.form.as_mut().is_none_or(|form| in_digits(form).map(|own| *form = own).is_some()));
}

/// An entry for each unknown of the result.
fn unknowns(system: &System, question: &Question) -> Given {
    let all = Expr::nodes_of([&question.value]).into_iter().flat_map(|node| match node.kind() {
        Kind::Quantity(crate::expr::Quantity::Roots(own), _) => own.unknowns(),
        _ => &[],
    });
    Given(
        all.filter_map(|own| Some(crate::model::Assignment { target: system.target(own)?, value: own.clone() }))
            .collect(),
    )
}

/// `None` if it depends on what `given` leaves open.
fn number(system: &System, question: &Question, closed: &[Closed], given: &Given) -> Estimate<Option<Form>> {
    let exprs = components(system, closed, &question.value, given)?;
    let estimate = estimates(system, closed, &exprs, given);
    let at = |level: usize, draw| estimate(PRECISIONS[level], draw);
    let (coarse, is_zero) = (at(0, 0)?, |(value, size): &(rug::Float, f64)| value.magnitude() <= 1e-22 * size);
    let agrees = |other: &[_]| {
        let is_near = |(a, b): (&(rug::Float, f64), &(rug::Float, f64))| {
            (a.0.clone() - &b.0).magnitude() <= AGREEMENT * a.0.magnitude()
        };
        coarse.iter().zip(other).all(|(a, b)| is_near((a, b)) || is_zero(a) && is_zero(b))
    };
    let differs = |far: Given| {
        estimates(system, closed, &exprs, &far)(PRECISIONS[0], 0)
            .map_or_else(|error| is_ambiguous(&error), |own| !agrees(&own))
    };
    if (1..DRAWS).any(|draw| !at(0, draw).is_ok_and(|other| agrees(&other)))
        || far_from_draws(system, &[&question.value], given).into_iter().any(differs)
    {
        return Ok(None);
    }
    let fine =
        Some(at(1, 0)?).filter(|fine| agrees(fine)).ok_or_else(|| unsettled(&format!("{DIGITS} digits of this")))?;
    let entry = |own: &(rug::Float, f64)| {
        let value = if is_zero(own) { Rational::new() } else { decimal(own.0.rounded(), DIGITS).unwrap_or_default() };
        Expr::new(Kind::Number(value, Numeral::Decimal))
    };
    let printed = Expr::vector(fine.iter().map(entry).collect());
    let printed = system.shaped_as(&question.value, printed);
    Ok(Some(Form { kind: FormKind::Estimate, ..Form::new(printed, given.clone()) }))
}
