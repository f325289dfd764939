//! A scan of the unknown of a `solve` for roots that its closed form lacks.

use super::group::Witness;
use crate::expr::Expr;
use crate::model::{Given, System};
use crate::numeric::{Compiler, Ensemble, EnsembleKind, PhasePoint, State, Tape, Uses, Variable, brief};

/// The scan covers so many powers of ten on each side of 1, and of the value at the state.
const DECADES: i32 = 13;
const POINTS_IN_A_DECADE: i32 = 6;
/// Angles need even steps too: so many each way, of this length.
const EVEN_STEPS: (i32, f64) = (130, 0.1);
const STATES: usize = 2;
/// The most steps of a tape that one scan may run.
const WORK: usize = 2_000_000;
const REFINEMENTS: usize = 80;
/// At a root the residual has fallen to this part of its size nearby.
const FALL: f64 = 1e-11;

#[derive(Clone, Copy)]
struct Sample {
    at: f64,
    residual: f64,
}

#[derive(Clone, Copy)]
pub enum Known<'a> {
    One(&'a Expr),
    /// Up to whole turns, and where none of the second is negative.
    List(&'a [Expr], &'a [Expr]),
}

impl<'a> Known<'a> {
    fn parts(self) -> (&'a [Expr], &'a [Expr]) {
        match self {
            Self::One(value) => (std::slice::from_ref(value), &[]),
            Self::List(values, presumed) => (values, presumed),
        }
    }
}

/// The distance to the nearest whole number of turns.
pub fn less_turns(difference: f64) -> f64 {
    (difference - (difference / std::f64::consts::TAU).round() * std::f64::consts::TAU).abs()
}

struct Scan<'a> {
    ensemble: &'a Ensemble,
    /// The residual, the unknown, each of its closed forms, and the margin of each strict assumption.
    tape: &'a Tape,
    known: Known<'a>,
    point: PhasePoint,
    variable: Variable,
}

/// A state at which the residual vanishes and the unknown has none of its known values, with all but the unknown held.
pub fn other_root(system: &System, given: &Given, residual: &Expr, unknown: &Expr, known: Known) -> Option<Witness> {
    let mut compiler = Compiler::new(system, given);
    let margins =
        system.assumptions.iter().filter(|own| own.strict).map(|own| own.greater.clone() - own.lesser.clone());
    let watched: Vec<Expr> = [residual, unknown].into_iter().chain(known.parts().0).cloned().chain(margins).collect();
    let (equations, outputs) = (compiler.equations(given), compiler.lower_all(&watched));
    let with_start = [0]
        .into_iter()
        .chain(2..2 + known.parts().0.len())
        .any(|output| compiler.graph.uses(outputs[output], Uses::START));
    let presumed = compiler.tape(known.parts().1);
    let (ensemble, tape) = (Ensemble::new(&mut compiler, &equations, with_start), Tape::new(&compiler.graph, &outputs));
    // Of a term such as l cos θ, the coordinate.
    let variable = compiler.graph.variables_in([outputs[1]]).into_iter().max()?;
    if ensemble.kind() == EnsembleKind::Events || !ensemble.free_variables().any(|free| free == variable) {
        return None;
    }
    let points = ensemble.starts(STATES).take(8 * STATES);
    let points = points.filter(|point| presumed.run(&point.state).outputs().all(|gap| *gap >= 0.0)).take(STATES);
    let state = points
        .map(|point| Scan { ensemble: &ensemble, tape: &tape, known, point, variable })
        .find_map(|scan| scan.run())?;
    let values = tape.run(&state);
    let values = [1, 2].map(|output| brief(values.outputs().nth(output).copied().unwrap_or(f64::NAN)));
    Some(Witness {
        state: compiler.variables.describe(&state, false, variable == Variable::Time),
        component: None,
        values,
    })
}

impl Scan<'_> {
    fn state(&self, at: f64) -> Option<State<f64>> {
        self.ensemble.with_value(&self.point, self.variable, at)
    }

    fn sample(&self, at: f64) -> Option<Sample> {
        let residual = *self.tape.run(&self.state(at)?).get(0);
        residual.is_finite().then_some(Sample { at, residual })
    }

    fn grid(&self) -> Vec<f64> {
        let here = self.point.state[self.variable];
        let steps = -DECADES * POINTS_IN_A_DECADE..=DECADES * POINTS_IN_A_DECADE;
        let sizes = steps.map(|step| 1.013 * 10f64.powf(f64::from(step) / f64::from(POINTS_IN_A_DECADE)));
        let near =
            (1..=4 * POINTS_IN_A_DECADE).map(|step| here * 0.6f64.powi(step)).flat_map(|by| [here - by, here + by]);
        let even = (-EVEN_STEPS.0..=EVEN_STEPS.0).map(|step| here + f64::from(step) * EVEN_STEPS.1);
        let mut grid: Vec<f64> = sizes.flat_map(|size| [-size, size]).chain(near).chain(even).collect();
        grid.sort_by(f64::total_cmp);
        let stride = 1 + grid.len() * (self.tape.cost() + self.ensemble.cost()) / WORK;
        grid.into_iter().step_by(stride).collect()
    }

    fn run(&self) -> Option<State<f64>> {
        let samples: Vec<Option<Sample>> = self.grid().into_iter().map(|at| self.sample(at)).collect();
        for stretch in samples.split(Option::is_none) {
            let stretch: Vec<Sample> = stretch.iter().flatten().copied().filter(|own| own.residual != 0.0).collect();
            let crossings = stretch.windows(2).filter(|pair| pair[0].residual * pair[1].residual < 0.0);
            let is_dip = |three: &&[Sample]| {
                [three[0], three[2]].iter().all(|side| side.residual / three[1].residual > 1.0 + 1e-6)
            };
            let brackets = crossings.chain(stretch.windows(3).filter(is_dip));
            if let Some(state) = brackets.filter_map(|bracket| self.root(bracket[0], bracket[bracket.len() - 1])).next()
            {
                return Some(state);
            }
        }
        None
    }

    /// By bisection where the signs differ, and by a search for the least size where the residual may just touch zero.
    fn root(&self, first: Sample, last: Sample) -> Option<State<f64>> {
        let (mut low, mut high) = (first, last);
        for _ in 0..REFINEMENTS {
            let between = |part: f64| self.sample(low.at + part * (high.at - low.at));
            let (left, right) = (between(0.45)?, between(0.55)?);
            let is_left = match low.residual * high.residual <= 0.0 {
                true => low.residual * right.residual <= 0.0,
                false => left.residual * low.residual <= 0.0 || left.residual.abs() < right.residual.abs(),
            };
            (low, high) = if is_left { (low, right) } else { (left, high) };
        }
        let state = self.state(low.at)?;
        let values = self.tape.run(&state);
        let (nearby, unknown, count) =
            (first.residual.abs().min(last.residual.abs()), *values.get(1), self.known.parts().0.len());
        let unknown_at = |end: Sample| self.state(end.at).map_or(f64::NAN, |state| *self.tape.run(&state).get(1));
        let reach = (unknown_at(first) - unknown).abs().max((unknown_at(last) - unknown).abs());
        let is_root = low.residual.abs() <= FALL * nearby && nearby > 1e-9 * values.sizes()[0];
        let distance = |value: &f64| {
            if let Known::One(_) = self.known { (unknown - value).abs() } else { less_turns(unknown - value) }
        };
        let is_known =
            values.outputs().skip(2).take(count).any(|value| distance(value) <= 1e-2 * reach + 1e-6 * unknown.abs());
        let is_open_end = [first, last].iter().filter_map(|end| self.state(end.at)).any(|end| {
            self.tape
                .run(&end)
                .outputs()
                .zip(values.outputs())
                .skip(2 + count)
                .any(|(there, here)| *here <= 1e-6 * there.abs())
        });
        (is_root && !is_known && !is_open_end).then_some(state)
    }
}
