//! The forms and the events of a motion with phases, against an integration that finds its own events.

use rug::Rational;

use super::estimator::{PRECISIONS, estimate};
use super::samples::{CLOSE, Sample, has_one_start, samples};
use crate::derivation::{Condition, Event, Form, FormKind, Itinerary};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind, Numeral};
use crate::model::{Assignment, Change, Given, System, Target};
use crate::numeric::{Real, Record, brief, record};
use crate::verify::group::Witness;
use crate::verify::numbers::decimal;
use crate::verify::operators::Agreement;
use crate::verify::plan::{condition_value, paired};

const STATES: usize = 3;
/// Each of these may have followed a motion for long.
const MOST_FAILURES: usize = 4;
/// So many events of a motion are listed, and so many are searched for one that the laws leave open.
const LISTED_EVENTS: usize = 6;
const MOST_EVENTS: usize = 3000;
/// The part of its time to which `f64` finds an event.
const NEAR: f64 = 1e-7;

fn meets(system: &System, conditions: &[Condition], given: &Given) -> bool {
    let is_of_start = |own: &&Condition| {
        let is_coordinate =
            |kind: &Kind| matches!(kind, Kind::Symbol(name) if system.state().iter().any(|own| own.name == *name));
        !condition_value(own)
            .replace(|node| matches!(node.kind(), Kind::Initial(_)).then(|| Expr::number(0)))
            .contains(|kind| *kind == Kind::Time || is_coordinate(kind))
    };
    let margins: Vec<Expr> = conditions
        .iter()
        .filter(is_of_start)
        .filter(|own| !matches!(own, Condition::NonZero(_)))
        .map(|own| condition_value(own).clone())
        .collect();
    let start = given.plain().keeping(Target::holds_throughout);
    margins.is_empty()
        || estimate(system, &[], &margins, &start, PRECISIONS[0], 0).is_ok_and(|all| all.iter().all(|own| own.0 >= 0.0))
}

fn starts(system: &System, given: &Given, conditions: &[Condition]) -> impl Iterator<Item = Sample> {
    samples(system, given, true, 8, |_| false).into_iter().filter(|own| meets(system, conditions, &own.given))
}

/// The values with an instant well inside this phase.
fn within(system: &System, given: &Given, phase: usize) -> Option<Given> {
    let events = record(system, given, phase + 1)?.events;
    let from = phase.checked_sub(1).map_or(Some(0.0), |last| Some(events.get(last)?.0))?;
    let time = 0.63 * from + 0.37 * events.get(phase).map_or(2.0 * from + 1.0, |own| own.0);
    Some(given.overridden_by(&Given(vec![Assignment {
        target: Target::Time,
        value: Expr::number(Rational::from_f64(time)?),
    }])))
}

pub fn check_form(system: &System, value: &Expr, form: &Form) -> Agreement {
    let (left, right): (Vec<Expr>, Vec<Expr>) = paired(value, &form.printed).into_iter().unzip();
    let during = if let FormKind::Piece { during, .. } = &form.kind { during.as_ref() } else { None };
    let since = during.iter().flat_map(|own| &own.from).map(|from| Expr::time() - from.clone());
    let margins = since.chain(during.iter().flat_map(|own| &own.until).map(|until| until.clone() - Expr::time()));
    let (phase, all) =
        (during.map(|own| own.phase), left.iter().chain(&right).cloned().chain(margins).collect::<Vec<_>>());
    let is_timed = form.given.value_of(&Target::Time).is_some()
        || value.contains(Kind::is_over_time) && form.given.holds_throughout();
    let (mut agreed, mut failures) = (0, 0);
    for Sample { given, state } in starts(system, &form.given, &form.conditions) {
        let given = phase.map_or(Some(given.clone()), |phase| within(system, &given, phase));
        // Later draws take later instants, and the other way out of an unstable rest.
        let draws: &[usize] = if agreed > 0 || is_timed || phase.is_some() { &[0] } else { &[0, 1, 2] };
        let found: Vec<_> = draws
            .iter()
            .filter_map(|draw| estimate(system, &[], &all, given.as_ref()?, PRECISIONS[0], *draw).ok())
            .collect();
        for values in &found {
            let pair = |index: usize| [&values[index], &values[left.len() + index]];
            let differs = |index: &usize| {
                let [a, b] = pair(*index);
                (a.0.clone() - &b.0).magnitude() > CLOSE * (a.1 + b.1)
            };
            let is_outside = values[2 * left.len()..].iter().any(|own| own.0 < 0.0);
            if let Some(index) = (0..left.len()).find(differs).or(is_outside.then_some(0)) {
                let component = (left.len() > 1).then_some(index + 1);
                return Agreement::Fails(Witness {
                    state,
                    component,
                    values: pair(index).map(|own| brief(own.0.rounded())),
                });
            }
        }
        (agreed, failures) = if found.is_empty() { (agreed, failures + 1) } else { (agreed + 1, failures) };
        if agreed == STATES || failures == MOST_FAILURES {
            break;
        }
    }
    if agreed > 0 { Agreement::Holds } else { Agreement::Unsettled }
}

/// Whether a motion that meets these conditions has these phases, at these times.
pub fn has_itinerary(
    system: &System,
    Itinerary { start, first, events, .. }: &Itinerary,
    conditions: &[Condition],
) -> bool {
    let piles_up = |changes: &[(_, Change)]| changes.iter().any(|own| own.1 == Change::PilesUp);
    let most = if events.iter().any(|own| piles_up(&own.changes)) { MOST_EVENTS } else { events.len() };
    let agrees = |Sample { given, .. }: Sample| {
        let Some(record) = record(system, &given, most).filter(|own| own.first == *first) else { return false };
        let mut found = record.events.into_iter();
        events.iter().all(|Event { time, changes }| {
            let Some(own) = found.find(|own| piles_up(&own.1) == piles_up(changes)) else { return false };
            let at = |time: &Expr| estimate(system, &[], std::slice::from_ref(time), &given, PRECISIONS[0], 0);
            own.1 == *changes
                && time
                    .as_ref()
                    .is_none_or(|time| at(time).is_ok_and(|all| (all[0].0.rounded() - own.0).abs() <= NEAR * own.0))
        })
    };
    starts(system, start, conditions).take(MOST_FAILURES).any(agrees)
}

fn rounded_time(time: f64) -> Option<Expr> {
    Some(Expr::new(Kind::Number(decimal(time, 6)?, Numeral::Rounded)))
}

/// The first events from values that leave nothing open.
pub fn integrated_itinerary(system: &System, given: &Given) -> Option<Itinerary> {
    let start = given.plain().keeping(Target::holds_throughout);
    let Record { first, events, .. } = record(system, &start, LISTED_EVENTS + 1)?;
    let is_cut = events.len() > LISTED_EVENTS;
    let events = events
        .into_iter()
        .take(LISTED_EVENTS)
        .map(|(time, changes)| Event { time: rounded_time(time), changes })
        .collect();
    has_one_start(system, &start).then_some(Itinerary { start, first, events, is_cut })
}

/// The error for a motion from these values that the laws do not determine.
pub fn obstacle(system: &System, given: &Given) -> Option<Diagnostic> {
    let own = |Sample { given, state }: Sample| {
        let (time, obstacle) = record(system, &given, MOST_EVENTS)?.obstacle?;
        let error = Diagnostic::input(format!("this motion is not determined beyond t = {}", brief(time)));
        Some(error.remark(obstacle.explained(system)).remark(format!("it starts at {state}")))
    };
    starts(system, given, &[]).take(STATES).find_map(own)
}
