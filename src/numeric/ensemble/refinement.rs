//! Finds a state again at a higher precision, in the way that it was first found.

use rug::Float;

use super::evolution::Steps;
use super::members::Ensemble;
use super::phase_point::{PhasePoint, Provenance};
use super::shooting::shoot_again;
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::graph::{State, Variable};
use crate::numeric::motion::{Halt, Motion};

const LEAST_PARAMETER: f64 = 1e-100;

pub fn refine(ensemble: &Ensemble, point: &PhasePoint, precision: Precision) -> Option<State<Float>> {
    let event = || ensemble.event();
    let time = |value: &f64| Float::of(*value, precision);
    let after = |elapsed: f64| ensemble.after(ensemble.locus.refined(&point.start, precision)?, point, &time(&elapsed));
    let state = match &point.provenance {
        Provenance::Outright => ensemble.locus.refined(&point.start, precision)?,
        Provenance::AtOnce => event()?.at_once.refined(&point.start, precision)?,
        Provenance::Beside(landmarks, side) => {
            let mut state = point.start.state.widened(precision);
            landmarks.iter().try_for_each(|landmark| landmark.move_beside(&mut state, *side))?;
            ensemble.locus.refined_near(&point.start, &mut state).map(|()| state)?
        }
        Provenance::After(elapsed) => after(*elapsed)?.into_state(),
        Provenance::Crossing(Some(output), from, to) => event()?.crossing(after(*from)?, *output, &time(to))?,
        Provenance::Crossing(None, from, to) => {
            let crossing =
                event()?.crossing(after(*from)?, 0, &time(to)).filter(|it| event().is_some_and(|own| own.holds(it)));
            crossing.or_else(|| Some(after(from.midpoint(*to))?.into_state()))?
        }
        Provenance::Resting(delay) => {
            let mut motion = after(0.0)?;
            motion.advance_to(&time(&(2.0 * point.state.time + 1.0))).err().filter(|halt| *halt == Halt::Stuck)?;
            let state = motion.into_state();
            State { speeds: vec![time(&0.0); state.speeds.len()], time: state.time + delay, ..state }
        }
        Provenance::Shot(elapsed, aim) => shoot_again(ensemble, point, time(elapsed), aim)?,
    };
    let state = match event() {
        Some(event) => event.pinned(state)?,
        None => state,
    };
    // A search that heads for the zero of a product may make a parameter vanish, and that is another system.
    let is_lost = |variable| matches!(variable, Variable::Constant(_)) && state[variable].magnitude() < LEAST_PARAMETER;
    if ensemble.free_variables().any(is_lost) {
        return None;
    }
    ensemble
        .evolution
        .as_ref()
        .map_or(&ensemble.locus, |evolution| &evolution.anywhere)
        .ranges
        .admit(&state)
        .then_some(state)
}

/// The same instant by a second integration in `f64`, with other steps and so with other errors.
pub fn repeat(ensemble: &Ensemble, point: &PhasePoint) -> Option<State<f64>> {
    let evolution = ensemble.evolution.as_ref()?;
    let elapsed = match point.provenance {
        Provenance::After(elapsed) => elapsed,
        Provenance::Crossing(..) if ensemble.event()?.is_timed() => point.state.time,
        _ => return None,
    };
    let start = point.start.state.clone();
    let start = point.nudge.map_or(Some(start.clone()), |nudge| evolution.depart(start, nudge))?;
    let mut steps = Steps::new(evolution, Motion::new(&evolution.flow, start).with_other_steps());
    steps.find(|step| step.elapsed + step.length >= elapsed).map(|step| step.at(&(elapsed - step.elapsed)))
}

/// The rattleback has a redundant row, and its second integration passes a pose at which `f64` misses that.
#[test]
#[ignore = "takes minutes unless it is optimised"]
fn two_integrations_agree_though_a_row_is_redundant() {
    use super::{Search, find_events};
    let source = include_str!("../../../derivations/mechanisms/rattleback.cons");
    let model: String = source.split_inclusive('\n').filter(|line| !line.starts_with("expect")).collect();
    let (system, _) = crate::testing::derived(&(model + "expect γ' >= 0 where start, t = 4"), &Default::default());
    let given = &system.claims[0].given;
    let both = || {
        let mut compiler = crate::numeric::Compiler::new(&system, given);
        let equations = compiler.equations(given);
        let ensemble = Ensemble::new(&mut compiler, &equations, true);
        let point = find_events(&ensemble, Search { motions: 1, instants: 1, patience: 2000 }).unwrap().remove(0);
        [repeat(&ensemble, &point).unwrap().speeds, point.state.speeds]
    };
    let [first, second] = crate::worker::on_deep_stack(both).unwrap();
    assert!(first.iter().zip(&second).all(|(a, b)| (a - b).abs() < 1e-8), "{first:?} and {second:?}");
}
