//! A search by Newton's method, from many starts, for an equilibrium that a list lacks.

use super::group::Witness;
use super::other_roots::less_turns;
use crate::expr::{Expr, Kind};
use crate::model::{Given, System};
use crate::numeric::{Compiler, Ensemble, PhasePoint, Seed, State, Tape, Variable};

const SYSTEMS: usize = 2;
const STARTS: usize = 60;
const STEPS: usize = 120;

/// `entries` are the rows one after another. They are all there is where none of `presumed` is negative.
pub fn other_equilibrium(system: &System, given: &Given, entries: &[Expr], presumed: &[Expr]) -> Option<Witness> {
    let mut compiler = Compiler::new(system, given);
    let (equations, steps) = (compiler.equations(given), compiler.step_to_rest()?);
    let (ensemble, newton) = (Ensemble::new(&mut compiler, &equations, false), Tape::new(&compiler.graph, &steps));
    let margins: Vec<Expr> = system
        .assumptions
        .iter()
        .filter(|own| own.strict)
        .map(|own| own.greater.clone() - own.lesser.clone())
        .collect();
    let margins: Vec<Expr> =
        margins.into_iter().filter(|own| !own.contains(|kind| matches!(kind, Kind::Initial(_)))).collect();
    let (known, presumed, margins) = (compiler.tape(entries), compiler.tape(presumed), compiler.tape(&margins));
    let positions: Vec<Variable> = compiler.variables.state.iter().map(|index| Variable::Position(*index)).collect();
    let settled = |mut state: State<f64>| {
        for _ in 0..STEPS {
            let steps: Vec<f64> = newton.run(&state).outputs().copied().collect();
            positions.iter().zip(&steps).for_each(|(position, step)| state[*position] -= step);
            if positions
                .iter()
                .zip(&steps)
                .all(|(position, step)| step.abs() <= 1e-11 * state[*position].abs().clamp(1e-3, 1e3))
            {
                return Some(state);
            }
        }
        None
    };
    let is_known = |state: &State<f64>| {
        let values: Vec<f64> = known.run(state).outputs().copied().collect();
        values.chunks(positions.len()).any(|row| {
            row.iter()
                .zip(&positions)
                .all(|(value, own)| less_turns(state[*own] - value) <= 1e-3 * value.abs().max(1.0))
        })
    };
    let from = |point: &PhasePoint, start: usize| {
        let mut state = point.state.clone();
        let seeds = positions.iter().map(|own| (*own, Seed::default().at(start).at(own.label())));
        seeds.for_each(|(position, seed)| state[position] = seed.between(-3.2, 3.2) * seed.at(0).scale(start / 8));
        let rest = settled(state).filter(|state| !is_known(state))?;
        let rest = ensemble.changed(point, |state| positions.iter().for_each(|own| state[*own] = rest[*own]))?.state;
        let is_inside = margins.run(&rest).outputs().all(|margin| *margin > 1e-6);
        is_inside.then_some(rest)
    };
    let systems = ensemble
        .starts(SYSTEMS)
        .take(8 * SYSTEMS)
        .filter(|point| presumed.run(&point.state).outputs().all(|gap| *gap >= 0.0));
    let state = systems.take(SYSTEMS).find_map(|point| (0..STARTS).find_map(|start| from(&point, start)))?;
    Some(Witness {
        state: compiler.variables.describe(&state, false, false),
        component: None,
        values: Default::default(),
    })
}
