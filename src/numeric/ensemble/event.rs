//! The instants of a motion at which some equations hold.

use crate::numeric::arithmetic::{Precision, Real, root_between};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, State, Tape, Uses, Variable};
use crate::numeric::motion::{Motion, Step};
use crate::numeric::states::{Instants, Locus};

#[derive(Clone, Debug)]
pub(super) struct Event {
    pub count: usize,
    /// The residuals, then the rates of the first few, whose zeros are where a residual may just touch.
    tape: Tape,
    /// The variables that the equations give outright, one for each output of `values`.
    targets: Vec<Variable>,
    values: Tape,
    /// The index among those of the time, if it is given.
    deadline: Option<usize>,
    /// The starts at which the equations hold already.
    pub at_once: Locus,
    /// The same without the equations that hold the time.
    pub untimed: Locus,
}

/// A step is searched for changes of sign in this many parts.
const PARTS: usize = 4;
/// Every residual vanishes at an event, so a few of them are enough to find it by.
const LOCATORS: usize = 3;

impl Event {
    pub fn new(compiler: &mut Compiler, first: &[(Id, Id)], later: &[(Id, Id)]) -> Self {
        let mut outputs: Vec<Id> = later.iter().map(|&(left, right)| compiler.graph.sub(left, right)).collect();
        for index in 0..later.len().min(LOCATORS) {
            outputs.push(compiler.rate(outputs[index]));
        }
        let graph = &compiler.graph;
        let outright = |&(left, right): &(Id, Id)| Some((graph.as_variable(left)?, right));
        let (targets, values): (Vec<Variable>, Vec<Id>) = later.iter().filter_map(outright).unzip();
        let timed = |(target, value): (&Variable, &Id)| *target == Variable::Time && !graph.uses(*value, Uses::INSTANT);
        let timeless = later.iter().filter(|(left, _)| graph.as_variable(*left) != Some(Variable::Time));
        let timeless: Vec<_> = first.iter().chain(timeless).copied().collect();
        Self {
            count: later.len(),
            tape: Tape::new(graph, &outputs),
            deadline: targets.iter().zip(&values).position(timed),
            values: Tape::new(graph, &values),
            targets,
            at_once: Locus::new(compiler, &[first, later].concat(), Instants::Start),
            untimed: Locus::new(compiler, &timeless, Instants::Start),
        }
    }

    pub fn is_timed(&self) -> bool {
        self.deadline.is_some()
    }

    pub fn deadline(&self, state: &State<f64>) -> Option<f64> {
        self.deadline.map(|index| *self.values.run(state).get(index))
    }

    pub fn residuals<R: Real>(&self, state: &State<R>) -> Vec<R> {
        self.tape.run(state).outputs().take(self.count).cloned().collect()
    }

    /// Whether the equations hold, to within the error of an integration.
    pub fn holds<R: Real>(&self, state: &State<R>) -> bool {
        let values = self.tape.run(state);
        let precision = state.precision();
        let tolerance = if precision == Precision::DOUBLE { 1e-10 } else { precision.tolerance() * 65536.0 };
        values.outputs().zip(values.sizes()).take(self.count).all(|(value, size)| value.magnitude() <= tolerance * size)
    }

    /// The state with the given values exact, so that a given zero is one; `None` if it misses them.
    pub fn pinned<R: Real>(&self, mut state: State<R>) -> Option<State<R>> {
        if !self.holds(&state) {
            return None;
        }
        let values = self.values.run(&state);
        self.targets.iter().zip(values.outputs()).for_each(|(target, value)| state[*target] = value.clone());
        Some(state)
    }

    /// The state at which this output changes sign, before the motion has run for `until`.
    pub fn crossing<R: Real>(&self, mut motion: Motion<R>, output: usize, until: &R) -> Option<State<R>> {
        let value = |state: &State<R>| self.tape.run(state).get(output).clone();
        let before = value(motion.state());
        while until.minus(motion.elapsed()) > 0.0 {
            let step = motion.step(Some(&until.minus(motion.elapsed()))).ok()?;
            if motion.is_at_event() && self.holds(motion.state()) || step.event.is_some() && self.holds(&step.start) {
                return Some(if self.holds(motion.state()) && motion.is_at_event() {
                    motion.into_state()
                } else {
                    step.start
                });
            } else if before.clone() * &value(motion.state()) <= 0.0 {
                return Some(step.at(&root_between(
                    |at| value(&step.at(at)),
                    until.constant(0.0),
                    step.length.clone(),
                )));
            }
        }
        None
    }

    /// The offsets at which the equations may hold, each with the output that vanishes there, if one does.
    pub fn candidates(&self, step: &Step<f64>, marks: &mut Vec<Mark>) -> Vec<(f64, Option<usize>)> {
        let mark = |offset: f64| Mark { offset, values: self.tape.run(&step.at(&offset)).outputs().copied().collect() };
        let zeros = |marks: &[Mark], output: usize| -> Vec<(f64, Option<usize>)> {
            let crosses = |pair: &&[Mark]| pair[0].values[output] * pair[1].values[output] < 0.0;
            let value = |offset: &f64| mark(*offset).values[output];
            let root = |pair: &[Mark]| (root_between(value, pair[0].offset, pair[1].offset), Some(output));
            marks.windows(2).filter(crosses).map(root).collect()
        };
        let first =
            marks.pop().filter(|_| step.event.is_none()).map_or_else(|| mark(0.0), |last| Mark { offset: 0.0, ..last });
        *marks = [first].into_iter().chain((1..=PARTS).map(|k| mark(step.length * k as f64 / PARTS as f64))).collect();

        let locators = self.count.min(LOCATORS);
        let mut found: Vec<_> = (0..locators).flat_map(|index| zeros(marks, self.count + index)).collect();
        // Between its turning points a residual has one zero at most, so none is missed.
        marks.extend(found.iter().map(|(offset, _)| mark(*offset)));
        marks.sort_by(|a, b| a.offset.total_cmp(&b.offset));
        found.extend((0..locators).flat_map(|index| zeros(marks, index)));
        found.extend(marks.iter().skip(1).filter(|mark| self.distance(mark) < 1e-9).map(|mark| (mark.offset, None)));
        found
    }

    pub fn distance(&self, mark: &Mark) -> f64 {
        mark.values[..self.count].iter().fold(0.0, |sum, value| sum.hypot(*value))
    }
}

pub(super) struct Mark {
    pub offset: f64,
    values: Vec<f64>,
}
