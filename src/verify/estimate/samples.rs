//! Values drawn for whatever a `where` leaves open, and a closed form against its estimate there.

use rug::{Float, Rational};

use super::estimator::{PRECISIONS, estimate};
use crate::derivation::Closed;
use crate::expr::{Expr, Kind};
use crate::model::{Assignment, Coordinate, Given, System, Target};
use crate::numeric::{Compiler, Ensemble, EnsembleKind, Real, Variable, brief};
use crate::verify::group::Witness;
use crate::verify::operators::Agreement;

const STATES: usize = 2;
const MOST_DRAWS: usize = 24;
/// Each of these may have followed a motion for long.
const MOST_FAILURES: usize = 3;
/// Drawn parameters are near 1.
const FAR: i64 = 32;
/// Farther out, a difference of positions would lose too many digits.
const FARTHEST_START: i64 = 1_000_000;
const FARTHEST_PARAMETER: i64 = 10_000_000_000_000;
const MOST_VARIED: usize = 12;
/// The part of the terms to which two values must agree.
pub const CLOSE: f64 = 1e-20;

/// A `where` with nothing left open, and its values in words.
pub struct Sample {
    pub given: Given,
    pub state: String,
}

/// With values for the parameters, and for the start or else for the part of the state that `wanted` takes.
pub fn samples(
    system: &System,
    given: &Given,
    with_start: bool,
    per_octave: usize,
    wanted: impl Fn(&Target) -> bool,
) -> Vec<Sample> {
    let plain = given.plain().keeping(|target| !with_start || target.holds_throughout());
    let mut compiler = Compiler::new(system, &plain);
    let equations = compiler.equations(&plain);
    let ensemble = Ensemble::new(&mut compiler, &equations, with_start);
    let is_start = ensemble.kind() != EnsembleKind::States;
    let target = |variable| {
        let name = |index: usize| compiler.variables.coordinates[index].clone();
        Some(match variable {
            Variable::Constant(index) => Target::Parameter(system.parameters.get(index)?.name.clone()),
            Variable::Position(index) if is_start => Target::InitialCoordinate(name(index)),
            Variable::Speed(index) if is_start => Target::InitialSpeed(name(index)),
            Variable::Position(index) => Some(Target::Coordinate(name(index))).filter(&wanted)?,
            Variable::Speed(index) => Some(Target::Speed(name(index))).filter(&wanted)?,
            Variable::Time => Some(Target::Time).filter(&wanted)?,
            Variable::StartPosition(_) | Variable::StartSpeed(_) | Variable::Mode(_) => return None,
        })
    };
    // Where constraints tie the state, its values would not be exactly on them; each estimate then draws the same one.
    let is_kept =
        |target: &Target| given.value_of(target).is_none() && (target.is_constant() || system.ties().next().is_none());
    let sample = |point: crate::numeric::PhasePoint| {
        let entry = |variable| {
            Some(Assignment {
                target: target(variable).filter(is_kept)?,
                value: Expr::number(Rational::from_f64(point.state[variable])?),
            })
        };
        let drawn = Given(ensemble.free_variables().filter_map(entry).collect());
        Sample { given: drawn.overridden_by(given), state: compiler.variables.describe(&point.state, false, false) }
    };
    ensemble.starts(per_octave).take(MOST_DRAWS).map(sample).collect()
}

/// The same `where` with values that drawn ones are unlike: each case's, each open parameter very large or small, and
/// what is open of the start far out.
/// A block that sticks at every draw has a position that only seems not to depend on its friction.
pub fn far_from_draws(system: &System, exprs: &[&Expr], given: &Given) -> Vec<Given> {
    let reach = reach(system, exprs);
    let sizes = |most: i64| [FAR].into_iter().chain((reach > FAR).then_some(reach.min(most)));
    let open = system.parameters.iter().map(|own| (Target::Parameter(own.name.clone()), own.positive));
    let parameters =
        open.filter(|own| given.value_of(&own.0).is_none()).take(MOST_VARIED).flat_map(|(target, is_positive)| {
            let values =
                move |size: i64| [(size, 1), (1, size)].into_iter().chain((!is_positive).then_some((-size, 1)));
            let values = sizes(FARTHEST_PARAMETER).flat_map(values);
            values.map(move |value| Given(vec![Assignment { target: target.clone(), value: Expr::number(value) }]))
        });
    let start = |value: i64| {
        let targets =
            |own: &Coordinate| [Target::InitialCoordinate(own.name.clone()), Target::InitialSpeed(own.name.clone())];
        Given(
            system
                .state()
                .iter()
                .flat_map(targets)
                .map(|target| Assignment { target, value: Expr::number(value) })
                .collect(),
        )
    };
    let has_free_start = given.has_start() && system.ties().next().is_none();
    let starts = sizes(FARTHEST_START).filter(|_| has_free_start).flat_map(|size| [size, -size]).map(start);
    let adds = |own: &Given| own.0.iter().any(|entry| given.value_of(&entry.target).is_none());
    system
        .constants_of_cases()
        .chain(parameters)
        .chain(starts)
        .filter(adds)
        .map(|own| own.overridden_by(given))
        .collect()
}

/// Beyond each number of the file and its inverse, since a force or a root may change its kind at one of those.
fn reach(system: &System, exprs: &[&Expr]) -> i64 {
    let nodes = Expr::nodes_of(system.formulas().chain(exprs.iter().copied()));
    let sizes = nodes.into_iter().filter_map(|own| Some(own.as_number()?.to_f64().abs())).filter(|size| *size > 0.0);
    (4.0 * sizes.map(|size| size.max(size.recip())).fold(0.0, f64::max)) as i64
}

pub fn has_one_start(system: &System, given: &Given) -> bool {
    samples(system, given, true, 4, |_| false).len() == 1
}

pub fn needs_start(exprs: &[&Expr], given: &Given) -> bool {
    let is_of_motion = |kind: &Kind| kind.is_over_time() || matches!(kind, Kind::Initial(_));
    given.has_start()
        || exprs.iter().copied().chain(given.0.iter().map(|own| &own.value)).any(|own| own.contains(is_of_motion))
}

/// The other closed forms are taken as they are.
pub fn agreement(system: &System, all: &[Closed], closed: &Closed) -> Agreement {
    let others: Vec<Closed> = all.iter().filter(|own| own.quantity != closed.quantity).cloned().collect();
    let is_where = matches!(closed.quantity.kind(), Kind::Quantity(crate::expr::Quantity::Restricted(_), _));
    let with_start = needs_start(&[&closed.quantity, &closed.value], &closed.given);
    let is_used = |target: &Target| is_where || closed.value.contains(|kind| kind == target.expr().kind());
    let (mut agreed, mut failures) = (0, 0);
    for Sample { given, state } in samples(system, &closed.given, with_start, MOST_DRAWS / 3, is_used) {
        let outside = if is_where {
            given.plain().keeping(|target| !with_start || target.holds_throughout())
        } else {
            given.clone()
        };
        let exprs = [std::slice::from_ref(&closed.value), &closed.presumed].concat();
        let known = estimate(system, &others, &exprs, &outside, PRECISIONS[0], 0);
        let Some(known) = known.ok().filter(|all| all[1..].iter().all(|(margin, _)| *margin >= 0.0)) else { continue };
        let find = |precision| {
            let found = estimate(system, &others, std::slice::from_ref(&closed.quantity), &given, precision, 0);
            found.ok().map(|mut all| all.swap_remove(0).0)
        };
        let differs =
            |found: &Float| (found.clone() - &known[0].0).magnitude() > CLOSE * known[0].1.max(found.magnitude());
        // A switch can cost digits, so a difference must show at the higher precision too.
        match find(PRECISIONS[0]).map(|own| if differs(&own) { find(PRECISIONS[1]).unwrap_or(own) } else { own }) {
            Some(found) if differs(&found) => {
                return Agreement::Fails(Witness {
                    state,
                    component: None,
                    values: [&found, &known[0].0].map(|own| brief(own.rounded())),
                });
            }
            Some(_) => agreed += 1,
            None => failures += 1,
        }
        if agreed == STATES || failures == MOST_FAILURES {
            break;
        }
    }
    if agreed > 0 { Agreement::Holds } else { Agreement::Unsettled }
}
