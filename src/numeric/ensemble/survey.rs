//! Motions in `f64`, for what happens on them and in which order.

use super::members::{Ensemble, LATEST};
use crate::expr::Expr;
use crate::model::{Changes, Given, Phase, Sample, System};
use crate::numeric::arithmetic::root_between;
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::Tape;
use crate::numeric::motion::{Flow, Halt, Motion, Obstacle, Step};
use crate::numeric::states::sample;

const DRAWS: usize = 9;
const STEPS_TO_A_ZERO: usize = 120;
/// A motion with no event for so many steps is taken to have no more.
const QUIET_STEPS: usize = 300;
/// A value is zero below this part of its terms.
const NOISE: f64 = 1e-10;

/// The events of one motion.
pub struct Record {
    pub first: Phase,
    pub events: Vec<(f64, Changes)>,
    pub obstacle: Option<(f64, Obstacle)>,
}

fn ensemble(compiler: &mut Compiler) -> Ensemble {
    let equations = compiler.equations(&compiler.given.keeping(|target| target.holds_throughout()));
    Ensemble::new(compiler, &equations, true)
}

/// Of the first motion that these values allow, up to so many events.
pub fn record(system: &System, given: &Given, most: usize) -> Option<Record> {
    let ensemble = ensemble(&mut Compiler::new(system, given));
    let departure = ensemble.departures(&ensemble.starts(4).next()?).swap_remove(0);
    let mut steps = ensemble.follow_in(&ensemble.evolution.as_ref()?.flow, &departure)?;
    let (mut events, mut quiet) = (Vec::new(), 0);
    while let Some(step) =
        (quiet < QUIET_STEPS && events.len() < most).then(|| steps.next()).flatten().filter(|own| own.elapsed < LATEST)
    {
        quiet = if step.event.is_some() { 0 } else { quiet + 1 };
        events.extend(step.event.map(|own| (step.start.time, own.changes)));
    }
    let obstacle = if let Some(Halt::Undetermined(own)) = steps.halt { Some((steps.state().time, own)) } else { None };
    Some(Record { first: departure.state.phase(), events, obstacle })
}

/// For a few motions from these values: which of the watched values is the first to vanish after the start, if any is,
/// and the state there.
pub fn first_zeros(system: &System, given: &Given, watched: &[Expr]) -> Vec<(Option<usize>, Sample)> {
    let mut compiler = Compiler::new(system, given);
    let (ensemble, nodes) = (ensemble(&mut compiler), compiler.lower_all(watched));
    let (flow, tape) = (Flow::watching(&mut compiler, &nodes, &nodes), Tape::new(&compiler.graph, &nodes));
    let sign = |step: &Step<f64>, offset: f64, index: usize| {
        let values = tape.run(&step.at(&offset));
        if values.get(index).abs() <= NOISE * values.sizes()[index] { 0.0 } else { values.get(index).signum() }
    };
    let scan = |state: &crate::numeric::graph::State<f64>| {
        let (mut motion, mut signs) = (Motion::new(&flow, state.clone()), vec![0.0; nodes.len()]);
        for _ in 0..STEPS_TO_A_ZERO {
            let Ok(step) = motion.step(None) else { break };
            let zero = |(index, before): (usize, &mut f64)| {
                let ends = [&[0.0], &step.turns[index][..], &[step.length]].concat();
                ends.iter().enumerate().find_map(|(place, &offset)| {
                    match (std::mem::replace(before, sign(&step, offset, index)), *before) {
                        (0.0, _) => None,
                        (_, 0.0) => Some((offset, index)),
                        (old, new) => (old != new && place > 0).then(|| {
                            (root_between(|at| *tape.run(&step.at(at)).get(index), ends[place - 1], offset), index)
                        }),
                    }
                })
            };
            if let Some((offset, index)) =
                signs.iter_mut().enumerate().filter_map(zero).min_by(|a, b| a.0.total_cmp(&b.0))
            {
                return (Some(index), sample(&compiler, &step.at(&offset)));
            }
        }
        (None, sample(&compiler, state))
    };
    ensemble
        .starts(DRAWS / 3)
        .take(DRAWS)
        .flat_map(|start| ensemble.departures(&start))
        .map(|own| scan(&own.state))
        .collect()
}
