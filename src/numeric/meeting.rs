//! The instants of a motion at which some equations hold.

use super::flow::{Motion, PARTS, Step};
use super::graph::{Id, Uses};
use super::locus::{Instants, Locus};
use super::mechanism::Mechanism;
use super::real::{Precision, Real, root_between};
use super::scene::{Arrival, Scene, Visit};
use super::state::{State, Variable};
use super::tape::Tape;

#[derive(Clone, Debug)]
pub(super) struct Meeting {
    count: usize,
    /// The residuals, then the rates of the first few, whose zeros are where a residual may just touch.
    tape: Tape,
    /// The variables that the equations give outright, one for each output of `values`.
    targets: Vec<Variable>,
    values: Tape,
    /// The place among those of the time, if it is given.
    deadline: Option<usize>,
    /// The starts at which the equations hold already.
    pub at_once: Locus,
    /// The same without the equations that hold the time.
    pub untimed: Locus,
}

/// How hard to look.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// How many motions that have such instants are wanted.
    pub motions: usize,
    /// How many instants are wanted of each.
    pub instants: usize,
    /// For how many steps a motion that nothing is free in is followed without coming nearer.
    pub patience: usize,
}

/// Why no state was found that meets the later equations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    Wide,
    /// A motion came very near, as one does that takes for ever to arrive.
    Narrow,
    /// A motion was still on its way when the steps ran out.
    TooFar,
}

/// Every residual vanishes at a meeting, so a few of them are enough to find it by.
const LOCATORS: usize = 3;
const MOST_STEPS: usize = 20_000;
const MOST_STARTS: usize = 48;
/// The patience for a motion that is one of many, and for further instants of one that has had some.
const BRIEF_PATIENCE: usize = 16;

impl Meeting {
    pub fn new(mechanism: &mut Mechanism, first: &[(Id, Id)], later: &[(Id, Id)]) -> Self {
        let mut outputs: Vec<Id> = later.iter().map(|&(left, right)| mechanism.graph.sub(left, right)).collect();
        for index in 0..later.len().min(LOCATORS) {
            outputs.push(mechanism.rate(outputs[index]));
        }
        let graph = &mechanism.graph;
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
            at_once: Locus::new(mechanism, &[first, later].concat(), Instants::Start),
            untimed: Locus::new(mechanism, &timeless, Instants::Start),
        }
    }

    pub fn is_timed(&self) -> bool {
        self.deadline.is_some()
    }

    pub fn deadline(&self, state: &State<f64>) -> Option<f64> {
        self.deadline.map(|place| *self.values.run(state).get(place))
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
        let before = value(&motion.state);
        while until.minus(&motion.elapsed) > 0.0 {
            let step = motion.step(Some(&until.minus(&motion.elapsed))).ok()?;
            if before.clone() * &value(&motion.state) <= 0.0 {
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
    fn candidates(&self, step: &Step<f64>, marks: &mut Vec<Mark>) -> Vec<(f64, Option<usize>)> {
        let mark = |offset: f64| Mark { offset, values: self.tape.run(&step.at(&offset)).outputs().copied().collect() };
        let zeros = |marks: &[Mark], output: usize| -> Vec<(f64, Option<usize>)> {
            let crosses = |pair: &&[Mark]| pair[0].values[output] * pair[1].values[output] < 0.0;
            let value = |offset: &f64| mark(*offset).values[output];
            let root = |pair: &[Mark]| (root_between(value, pair[0].offset, pair[1].offset), Some(output));
            marks.windows(2).filter(crosses).map(root).collect()
        };
        let first = marks.pop().map_or_else(|| mark(0.0), |last| Mark { offset: 0.0, ..last });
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

    fn distance(&self, mark: &Mark) -> f64 {
        mark.values[..self.count].iter().fold(0.0, |sum, value| sum.hypot(*value))
    }
}

struct Mark {
    offset: f64,
    values: Vec<f64>,
}

/// What one motion came to.
struct Scan {
    visits: Vec<Visit>,
    /// How near it came to meeting the equations after its start, and when.
    nearest: (f64, f64),
    /// Whether it was still on its way when the steps ran out.
    too_far: bool,
}

impl Scene {
    pub(super) fn meeting(&self) -> Option<&Meeting> {
        self.journey.as_ref()?.meeting.as_ref()
    }

    /// States that meet the later equations: found on motions drawn at random or, where those
    /// miss, by aiming the start at them.
    pub fn meetings(&self, search: Search) -> Result<Vec<Visit>, Miss> {
        let mut starts = self.starts(6).take(MOST_STARTS).peekable();
        let (mut visits, mut missed, mut motions) = (Vec::new(), Vec::new(), 0);
        // Several equations are met at once by chance, or not at all.
        let chancy = self.meeting().is_some_and(|meeting| meeting.count > 1);
        let mut only = true;
        while let Some(start) = starts.next().filter(|_| motions < search.motions) {
            only &= starts.peek().is_none();
            let patience = if only { search.patience } else { BRIEF_PATIENCE };
            for departure in self.departures(&start) {
                let scan = self.scan(&departure, Search { patience, ..search });
                if scan.too_far && visits.is_empty() {
                    return Err(Miss::TooFar);
                }
                motions += usize::from(!scan.visits.is_empty());
                if scan.visits.is_empty() {
                    missed.push((departure, scan.nearest));
                }
                visits.extend(scan.visits);
            }
            if chancy && motions == 0 && missed.len() >= 8 {
                break;
            }
        }
        missed.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
        let miss = if missed.first().is_some_and(|miss| miss.1.0 < 1e-6) { Miss::Narrow } else { Miss::Wide };
        if visits.is_empty() && !only {
            visits =
                self.aimed(missed.into_iter().map(|(start, nearest)| (start, nearest.1)).collect(), search.motions);
        }
        if visits.is_empty() { Err(miss) } else { Ok(visits) }
    }

    /// The meetings of the motion from one departure.
    pub fn meetings_from(&self, departure: &Visit, instants: usize) -> Vec<Visit> {
        self.scan(departure, Search { motions: 1, instants, patience: BRIEF_PATIENCE }).visits
    }

    fn scan(&self, departure: &Visit, search: Search) -> Scan {
        let mut scan = Scan { visits: Vec::new(), nearest: (f64::INFINITY, 0.0), too_far: false };
        let (Some(journey), Some(meeting)) = (&self.journey, self.meeting()) else { return scan };
        let start = Visit { state: departure.start.state.clone(), nudge: None, ..departure.clone() };
        scan.visits.extend(meeting.pinned(start.state.clone()).map(|state| start.later(state, Arrival::Outright)));
        let deadline = meeting.deadline(&departure.state);
        let (mut marks, mut idle, mut times) = (Vec::new(), 0, vec![0.0; scan.visits.len()]);
        for (count, step) in self.follow(departure).enumerate() {
            let margin = 1e-5 * step.length;
            for (offset, output) in meeting.candidates(&step, &mut marks) {
                let time = step.elapsed + offset;
                let state = meeting.pinned(step.at(&offset)).filter(|state| journey.admits(state));
                if let Some(state) = state.filter(|_| times.iter().all(|other| (time - other).abs() > margin)) {
                    let crossing = |output| Arrival::Crossing(output, (time - margin).max(0.0), time + margin);
                    scan.visits.push(departure.later(state, output.map_or(Arrival::After(time), crossing)));
                    times.push(time);
                    idle = 0;
                }
            }
            idle += 1;
            for mark in marks.iter().skip(1).filter(|mark| meeting.distance(mark).is_finite()) {
                if meeting.distance(mark) < 0.999 * scan.nearest.0 {
                    (scan.nearest, idle) = ((meeting.distance(mark), step.elapsed + mark.offset), 0);
                }
            }
            let patience = if scan.visits.is_empty() { search.patience } else { BRIEF_PATIENCE * search.instants };
            let over = deadline.map_or(idle > patience, |deadline| step.elapsed + step.length >= deadline);
            scan.too_far = count >= MOST_STEPS && !over && scan.visits.is_empty();
            if over || count >= MOST_STEPS || scan.visits.len() >= search.instants {
                break;
            }
        }
        scan
    }
}
