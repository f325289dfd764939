//! Results as numbers: the values of printed forms, their constants rounded for reading, and the values that only an
//! integration gives.

use rug::{Float, Rational};

use super::compare::Precisions;
use super::plan::Plan;
use super::report::Integrated;
use crate::derivation::{Answer, Derivation, Form};
use crate::expr::{Expr, Function, Kind, Numeral};
use crate::model::{Given, System};
use crate::numeric::{Compiler, Ensemble, EnsembleKind, PhasePoint, Real, Search, find_events, refine};

/// A constant with more significant digits than this is rounded.
const DIGITS: usize = 6;
/// Two integrations must agree to this part of a value.
const AGREEMENT: f64 = 1e-13;
/// Different starts and instants give one value if they agree to this part of it.
const SAMENESS: f64 = 1e-8;
const INSTANTS: usize = 3;
/// A form with a longer number is multiplied out before it is rounded, if that gives no more than so many terms.
const LONGEST_BITS: u32 = 64;
const MOST_TERMS: usize = 200;

fn forms(derivation: &Derivation) -> impl Iterator<Item = &Form> {
    derivation
        .answers
        .iter()
        .flat_map(|answer| answer.forms.iter().chain(answer.cases.iter().flat_map(|case| &case.form)))
}

fn values_of(numbers: &[Expr]) -> Vec<f64> {
    let nothing = System::default();
    let mut compiler = Compiler::new(&nothing, &Given::default());
    let tape = compiler.tape(numbers);
    let values = tape.run(&compiler.variables.blank_state().widened::<Float>(Precisions::Usual.levels()[0]));
    values.outputs().map(Real::rounded).collect()
}

/// The value of each component of every printed form that is a pure number.
pub fn pure_numbers(plan: &mut Plan, derivation: &Derivation) -> Vec<(Expr, Vec<f64>)> {
    let numbers = forms(derivation).map(|form| &form.printed).filter(|printed| !plan.contents(printed).symbolic);
    numbers.map(|number| (number.clone(), values_of(&number.components()))).collect()
}

/// Each other form whose constants are hard to read, with the same in which they are rounded.
pub fn rounded_forms(plan: &mut Plan, derivation: &Derivation) -> Vec<(Expr, Expr)> {
    let is_data =
        |value: &Expr| value.contains(|kind| matches!(kind, Kind::Number(_, Numeral::Decimal) | Kind::Measurement(_)));
    let mut all = Vec::new();
    for Form { printed, .. } in forms(derivation).filter(|form| form.given.0.iter().any(|own| is_data(&own.value))) {
        let is_long =
            |kind: &Kind| matches!(kind, Kind::Number(value, _) if value.numer().significant_bits() > LONGEST_BITS);
        let shown = match plan.contents(printed).symbolic {
            true if printed.contains(is_long) && printed.components().len() == 1 => {
                collected(plan, printed).unwrap_or_else(|| rounded(plan, printed))
            }
            true => rounded(plan, printed),
            false => printed.clone(),
        };
        all.extend((shown != *printed).then(|| (printed.clone(), shown)));
    }
    all
}

/// The time of an event is shown by its digits where the start is given in data.
pub fn round_times(plan: &mut Plan, derivation: &mut Derivation) {
    let events = derivation.answers.iter_mut().flat_map(|own| &mut own.itinerary).flat_map(|own| &mut own.events);
    for time in events.flat_map(|own| &mut own.time) {
        if !plan.contents(time).symbolic && is_awkward(time) {
            *time = Expr::new(Kind::Number(
                decimal(values_of(std::slice::from_ref(time))[0], DIGITS).unwrap_or_default(),
                Numeral::Rounded,
            ));
        }
    }
}

pub fn decimal(value: f64, count: usize) -> Option<Rational> {
    let written = format!("{value:.*e}", count - 1);
    let (digits, power) = written.split_once('e')?;
    let power = power.parse::<i32>().ok()? + 1 - count as i32;
    Some(Rational::from(digits.replace('.', "").parse::<i64>().ok()?) * rug::ops::Pow::pow(Rational::from(10), power))
}

/// A short decimal is not, and nor is an exact constant such as √3/2. A sine that has no such form is.
fn is_awkward(constant: &Expr) -> bool {
    match constant.kind() {
        Kind::Number(value, Numeral::Decimal) => {
            let is_extreme = *value != 0 && !(1e-4..1e6).contains(&value.to_f64().abs());
            is_extreme || decimal(value.to_f64(), DIGITS).is_none_or(|short| short != *value)
        }
        _ => constant.contains(|kind| match kind {
            Kind::Number(value, numeral) => {
                *numeral == Numeral::Decimal && !value.is_integer()
                    || value.numer().to_f64().abs().max(value.denom().to_f64()) > 99.0
                        && !(value.is_integer() && constant.as_number().is_some() && value.to_f64().abs() < 1e6)
            }
            Kind::Call(Function::Sin | Function::Cos | Function::Tan | Function::Cot, _) => true,
            _ => false,
        }),
    }
}

/// Each term as its constant and its other factors, in order.
fn terms(plan: &mut Plan, expr: &Expr) -> Option<Vec<(Expr, Vec<Expr>)>> {
    let all = match expr.kind() {
        _ if !plan.contents(expr).symbolic => vec![(expr.clone(), Vec::new())],
        Kind::Sum(all) => all.iter().map(|own| terms(plan, own)).collect::<Option<Vec<_>>>()?.concat(),
        Kind::Product(all) => all.iter().try_fold(vec![(Expr::number(1), Vec::new())], |so_far, factor| {
            let others = terms(plan, factor).filter(|own| own.len() * so_far.len() <= MOST_TERMS)?;
            let pairs = so_far.iter().flat_map(|a| others.iter().map(move |b| (a, b)));
            Some(pairs.map(|(a, b)| (a.0.clone() * b.0.clone(), [&a.1[..], &b.1[..]].concat())).collect())
        })?,
        Kind::Quotient(above, below) if !plan.contents(below).symbolic => {
            terms(plan, above)?.into_iter().map(|(constant, rest)| (constant / below.clone(), rest)).collect()
        }
        Kind::Power(base, power) if let Some(times) = (2..=12).find(|own| power.is_integer(*own)) => {
            vec![(Expr::number(1), vec![base.clone(); times as usize])]
        }
        _ => vec![(Expr::number(1), vec![expr.clone()])],
    };
    Some(all)
}

/// Multiplied out, with one rounded number before each product.
fn collected(plan: &mut Plan, expr: &Expr) -> Option<Expr> {
    let mut all: Vec<(Vec<Expr>, Vec<Expr>)> = Vec::new();
    for (constant, factors) in terms(plan, expr)? {
        let is_alike =
            |own: &[Expr]| own.len() == factors.len() && own.iter().all(|it| count(own, it) == count(&factors, it));
        match all.iter_mut().find(|own| is_alike(&own.1)) {
            Some(own) => own.0.push(constant),
            None => all.push((vec![constant], factors)),
        }
    }
    let term = |(constants, factors): (Vec<Expr>, Vec<Expr>)| {
        let value = decimal(values_of(&[Expr::sum(constants)])[0], DIGITS)?;
        let number = (value != 1 || factors.is_empty()).then(|| Expr::new(Kind::Number(value, Numeral::Rounded)));
        let firsts = factors.iter().enumerate().filter(|(place, own)| !factors[..*place].contains(own));
        let powers = firsts.map(|(_, own)| match count(&factors, own) {
            1 => own.clone(),
            times => own.clone().pow(Expr::number(times)),
        });
        Some(Expr::product(number.into_iter().chain(powers)))
    };
    Some(Expr::sum(all.into_iter().map(term).collect::<Option<Vec<_>>>()?))
}

fn count(all: &[Expr], one: &Expr) -> usize {
    all.iter().filter(|own| *own == one).count()
}

/// A sum with the number taken into each of its terms; `None` for what is no sum.
fn multiplied(sum: &Expr, by: &Rational) -> Option<Expr> {
    let Kind::Sum(terms) = sum.kind() else { return None };
    let decimal = |value: Rational| Expr::new(Kind::Number(value, Numeral::Decimal));
    let term = |term: &Expr| {
        let mut factors = term.factors();
        let bracket = factors.iter().enumerate().find_map(|(place, own)| Some((place, multiplied(own, by)?)));
        match (factors[0].as_number().cloned(), bracket) {
            (own, Some((place, sum))) if own.as_ref().is_none_or(|own| *own == -1) => factors[place] = sum,
            (Some(own), _) => factors[0] = decimal(own * by),
            (None, _) => factors.insert(0, decimal(by.clone())),
        }
        Expr::product(factors)
    };
    Some(Expr::sum(terms.iter().map(term)))
}

fn rounded(plan: &mut Plan, expr: &Expr) -> Expr {
    let is_constant = |plan: &mut Plan, part: &Expr| {
        !plan.contents(part).symbolic && !part.contains(|kind| matches!(kind, Kind::Vector(_)))
    };
    let number = |constant: Expr| match is_awkward(&constant)
        .then(|| decimal(values_of(std::slice::from_ref(&constant))[0], DIGITS))
        .flatten()
    {
        Some(value) => Expr::new(Kind::Number(value, Numeral::Rounded)),
        None => constant,
    };
    let (above, below) = match expr.kind() {
        _ if is_constant(plan, expr) => return number(expr.clone()),
        Kind::Defined(..) | Kind::Named(..) => return expr.clone(),
        Kind::Power(base, exponent) => return rounded(plan, base).pow(exponent.clone()),
        Kind::Product(all) => (all.clone(), Vec::new()),
        Kind::Quotient(above, below) => (above.factors(), below.factors()),
        _ => return expr.map_children(|child| rounded(plan, child)),
    };
    let [(top, above), (bottom, below)] =
        [above, below].map(|all| all.into_iter().partition::<Vec<_>, _>(|part| is_constant(plan, part)));
    let value = |all: &[Expr]| all.iter().map(Expr::as_number).product::<Option<Rational>>();
    let ratio = value(&top).zip(value(&bottom).filter(|own| *own != 0)).map(|(above, below)| above / below);
    let coefficient = Expr::product(top) / Expr::product(bottom);
    let is_decimal = coefficient.as_number().is_some() || is_awkward(&coefficient);
    // A small number before a bracket of large ones hides the size of every term.
    if let ([bracket], Some(own)) = (&above[..], ratio.filter(|own| is_decimal && !own.is_integer()))
        && let Some(sum) = multiplied(bracket, &own).filter(|sum| sum.symbols() <= bracket.symbols() + 1)
    {
        return rounded(plan, &sum) / Expr::product(below.iter().map(|part| rounded(plan, part)).collect::<Vec<_>>());
    }
    if number(coefficient.clone()) == coefficient {
        return expr.map_children(|child| rounded(plan, child));
    }
    let [above, below] = [above, below].map(|all| all.iter().map(|part| rounded(plan, part)).collect::<Vec<_>>());
    Expr::product([number(coefficient)].into_iter().chain(above)) / Expr::product(below)
}

/// For each result that is asked at a later state of a motion from a given start, and has no form that is a number.
pub fn integrated(plan: &mut Plan, system: &System, answer: &Answer) -> Vec<Integrated> {
    let question = &system.questions[answer.question];
    if plan.contents(&question.value).implicit || question.given != question.given.plain() {
        return Vec::new();
    }
    let followed = (!system.intermittent.is_empty()).then(|| system.in_phase(&system.followed(&question.given)));
    let system = followed.as_ref().unwrap_or(system);
    let mut is_number = |form: &Form| !plan.contents(&form.printed).symbolic;
    if answer.forms.iter().any(&mut is_number) {
        return Vec::new();
    }
    if let Some(values) = along_motion(system, &question.value, &question.given) {
        return vec![Integrated { question: answer.question, case: None, values }];
    }
    let mut all: Vec<Integrated> = Vec::new();
    for case in 0..system.cases.len() {
        let given = system.case_in_full(case).overridden_by(&question.given);
        let is_known = answer.cases.iter().any(|own| own.case == case && own.form.as_ref().is_some_and(&mut is_number));
        let values = (!is_known && given != question.given && given == given.plain())
            .then(|| along_motion(system, &question.value, &given))
            .flatten();
        let values = values.filter(|values| all.iter().all(|other| other.values != *values));
        all.extend(values.map(|values| Integrated { question: answer.question, case: Some(case), values }));
    }
    all
}

/// The value at each of the first instants that meet the `where`, if it is the same for every start that does.
fn along_motion(system: &System, value: &Expr, given: &Given) -> Option<Vec<Vec<f64>>> {
    if !given.has_start() || given.holds_throughout() {
        return None;
    }
    let mut compiler = Compiler::new(system, given);
    let equations = compiler.equations(given);
    let ensemble =
        Some(Ensemble::new(&mut compiler, &equations, true)).filter(|own| own.kind() == EnsembleKind::Events)?;
    let tape = compiler.tape(&value.components());
    let points = find_events(&ensemble, Search { motions: 3, instants: INSTANTS, patience: 200 }).ok()?;
    let motions: Vec<&[PhasePoint]> = points.chunk_by(|a, b| a.motion() == b.motion()).collect();
    let rough = |point: &PhasePoint| {
        let values = tape.run(&point.state);
        values.outputs().copied().zip(values.sizes()).collect::<Vec<_>>()
    };
    let are_alike = |a: &PhasePoint, b: &PhasePoint| {
        rough(a).iter().zip(rough(b)).all(|((a, size), (b, _))| (a - b).abs() <= SAMENESS * size)
    };
    // With one motion among many starts, nothing shows that what is left free does not matter.
    let is_settled = motions.len() > 1 || ensemble.starts(2).nth(1).is_none();
    if !is_settled || !motions.iter().all(|other| motions[0].iter().zip(*other).all(|(a, b)| are_alike(a, b))) {
        return None;
    }
    let mut distinct: Vec<&PhasePoint> = motions.first()?.iter().collect();
    while distinct.len() > 1
        && distinct[..distinct.len() - 1].iter().any(|other| are_alike(other, distinct[distinct.len() - 1]))
    {
        distinct.pop();
    }
    let checked = |point: &&PhasePoint| {
        let [coarse, fine, ..] = Precisions::Far.levels();
        let (coarse, fine) = (tape.run(&refine(&ensemble, point, coarse)?), tape.run(&refine(&ensemble, point, fine)?));
        let agreed = |((coarse, fine), size): ((&Float, &Float), f64)| match (coarse.rounded(), fine.rounded()) {
            (coarse, fine) if (coarse - fine).abs() <= AGREEMENT * fine.abs() => Some(fine),
            (_, fine) => (fine.abs() <= 1e-25 * size).then_some(0.0),
        };
        coarse.outputs().zip(fine.outputs()).zip(fine.sizes()).map(agreed).collect::<Option<Vec<f64>>>()
    };
    distinct.iter().map(checked).collect()
}
