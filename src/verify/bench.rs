//! The checks of one group as one tape, and what they say at one state.

use std::ops::Range;

use rug::Float;

use super::compare::{Comparison, Ladder, Sides};
use super::plan::{Check, Stake, Subject, condition_value};
use crate::derivation::Condition;
use crate::expr::{Expr, Function};
use crate::numeric::{Id, Lack, Mechanism, Node, Real, Scene, Seed, State, Tape, Uses, Values, Visit};

pub struct Bench<'a> {
    pub checks: Vec<&'a Check>,
    tape: Tape,
    layouts: Vec<Layout>,
}

/// Where a check's values stand among the outputs.
struct Layout {
    /// Four for each component: the two that are compared, and the two that are shown.
    components: Range<usize>,
    conditions: usize,
    timed: bool,
}

/// What one check says at one state.
#[derive(Clone, Debug)]
pub enum Outcome {
    Holds,
    Fails(Box<Mismatch>),
    /// The equations of motion do not determine the difference of the two sides.
    LeftOpen,
    NoValue(Lack),
    /// The state is outside the check's conditions, or could not be found again.
    Silent,
}

#[derive(Clone, Debug)]
pub struct Mismatch {
    /// From 1, if there are several.
    pub component: Option<usize>,
    pub sides: Sides,
    pub state: State<f64>,
}

/// By how much a check holds: negative where it fails.
#[derive(Clone, Copy, Debug, Default)]
pub struct Margin {
    pub gap: f64,
    /// As a part of the sizes that went into it.
    pub relative: f64,
}

impl<'a> Bench<'a> {
    pub fn new(mechanism: &mut Mechanism, checks: Vec<&'a Check>) -> Self {
        let mut outputs = Vec::new();
        let mut lay_out = |check: &&Check| {
            let first = outputs.len();
            outputs.extend(components(mechanism, &check.subject).into_iter().flatten());
            let components = first..outputs.len();
            let timed = outputs[first..].iter().any(|id| mechanism.graph.uses(*id, Uses::TIME));
            outputs.extend(mechanism.lower_all(check.conditions.iter().map(condition_value)));
            Layout { conditions: components.end, components, timed }
        };
        let layouts = checks.iter().map(&mut lay_out).collect();
        Self { checks, tape: Tape::new(&mechanism.graph, &outputs), layouts }
    }

    pub fn cost(&self) -> usize {
        self.tape.cost()
    }

    pub fn is_timed(&self, check: usize) -> bool {
        self.layouts[check].timed
    }

    fn is_bound(&self, check: usize) -> bool {
        matches!(self.checks[check].subject, Subject::AtLeast(_) | Subject::Near(_) | Subject::Dependent(_))
    }

    fn pairs(&self, check: usize) -> impl Iterator<Item = usize> + use<> {
        self.layouts[check].components.clone().step_by(4)
    }

    fn applies<R: Real>(&self, check: usize, values: &Values<R>) -> bool {
        self.checks[check].conditions.iter().enumerate().all(|(index, condition)| {
            let value = values.get(self.layouts[check].conditions + index);
            match condition {
                Condition::NonZero(_) => value.has_value() && !value.vanishes(),
                Condition::NotNegative(_) => *value >= 0.0,
                Condition::Positive(_) => *value > 0.0,
            }
        })
    }

    /// A printed formula must have a value wherever what it stands for has one.
    fn lack<R: Real>(&self, check: usize, values: &Values<R>) -> Option<Lack> {
        let lenient = self.checks[check].stake != Stake::Printed;
        self.pairs(check).find_map(|at| values.lack(at).or_else(|| values.lack(at + 1).filter(|_| lenient)))
    }

    /// How each check fares in `f64`; `None` where it says nothing.
    pub fn margins(&self, state: &State<f64>) -> Vec<Option<Margin>> {
        let values = self.tape.run(state);
        let sizes = values.sizes();
        let margin = |check: usize| {
            let of_pair = |at: usize| {
                let gap = values.get(at) - values.get(at + 1);
                let gap = if self.is_bound(check) { gap } else { -gap.abs() };
                let relative = gap / (sizes[at] + sizes[at + 1]).max(f64::MIN_POSITIVE);
                if relative.is_nan() { Margin { gap: -1.0, relative: -1.0 } } else { Margin { gap, relative } }
            };
            let least = || self.pairs(check).map(of_pair).min_by(|a, b| a.relative.total_cmp(&b.relative));
            let says = self.applies(check, &values) && self.lack(check, &values).is_none();
            says.then(|| least().unwrap_or_default())
        };
        (0..self.checks.len()).map(margin).collect()
    }

    /// Climbs the ladder until each of these checks is settled at this visit.
    pub fn settle(&self, scene: &Scene, visit: &Visit, ladder: Ladder, checks: &[usize]) -> Vec<Outcome> {
        let mut outcomes: Vec<Option<Outcome>> = vec![None; checks.len()];
        let mut before = None;
        for precision in ladder.rungs() {
            let Some(state) = scene.refined(visit, precision) else { break };
            let values = self.tape.run(&state);
            for (check, outcome) in checks.iter().zip(&mut outcomes).filter(|(_, outcome)| outcome.is_none()) {
                *outcome = self.judge(*check, &state, &values, before.as_ref(), ladder);
            }
            if outcomes.iter().all(Option::is_some) {
                self.mark_open(state, &values, checks, &mut outcomes);
                break;
            }
            before = Some(values);
        }
        outcomes.into_iter().map(|outcome| outcome.unwrap_or(Outcome::Silent)).collect()
    }

    fn judge(
        &self,
        check: usize,
        state: &State<Float>,
        values: &Values<Float>,
        before: Option<&Values<Float>>,
        ladder: Ladder,
    ) -> Option<Outcome> {
        if !self.applies(check, values) {
            return Some(Outcome::Silent);
        }
        if let Some(lack) = self.lack(check, values) {
            // The root of a rounding error may be real on the next rung.
            return (before.is_some() || lack != Lack::NotReal).then_some(Outcome::NoValue(lack));
        }
        let mut outcome = Some(Outcome::Holds);
        for (place, at) in self.pairs(check).enumerate() {
            let (now, before) = (sides(values, at), before.map(|before| sides(before, at)));
            let comparison = match &before {
                Some(before) if !now.right.has_value() && !before.right.has_value() => Comparison::Different,
                _ if !now.right.has_value() => Comparison::InDoubt,
                _ if self.is_bound(check) && now.left >= now.right => Comparison::Same,
                _ => {
                    now.compare(before.as_ref().filter(|both| both.left.has_value() && both.right.has_value()), ladder)
                }
            };
            match comparison {
                Comparison::Same => {}
                Comparison::InDoubt => outcome = None,
                Comparison::Different => {
                    let component = (self.pairs(check).count() > 1).then_some(place + 1);
                    let mismatch = Mismatch { component, sides: sides(values, at + 2), state: state.rounded() };
                    return Some(Outcome::Fails(Box::new(mismatch)));
                }
            }
        }
        outcome
    }

    /// Draws anew whatever the equations of motion leave open. A failure, or a bound that holds,
    /// means nothing if it changes with that.
    fn mark_open(
        &self,
        mut state: State<Float>,
        values: &Values<Float>,
        checks: &[usize],
        outcomes: &mut [Option<Outcome>],
    ) {
        state.freedom = state.freedom.map(|seed: Seed| seed.at(1));
        let mut redrawn = None;
        for (&check, outcome) in checks.iter().zip(outcomes) {
            let doubtful = match (&self.checks[check].subject, &outcome) {
                (Subject::Equal(_), Some(Outcome::Fails(_))) => true,
                (Subject::AtLeast(_) | Subject::Near(_), Some(Outcome::Fails(_) | Outcome::Holds)) => {
                    self.checks[check].stake == Stake::Open
                }
                _ => false,
            };
            let mut changes = |at: usize| {
                let other = redrawn.get_or_insert_with(|| self.tape.run(&state));
                let gap = |values: &Values<Float>| values.get(at).rounded() - values.get(at + 1).rounded();
                let size = values.get(at).magnitude() + values.get(at + 1).magnitude();
                (gap(values) - gap(other)).abs() > 1e-12 * size.max(1e-9)
            };
            if doubtful && self.pairs(check).any(&mut changes) {
                *outcome = Some(Outcome::LeftOpen);
            }
        }
    }
}

fn sides(values: &Values<Float>, at: usize) -> Sides {
    Sides { left: values.get(at).clone(), right: values.get(at + 1).clone() }
}

/// For each component, the two nodes that are compared and the two that a message shows.
fn components(mechanism: &mut Mechanism, subject: &Subject) -> Vec<[Id; 4]> {
    let plain = |left, right| [left, right, left, right];
    let zeros = |nodes: Vec<Id>| nodes.into_iter().map(|node| plain(node, Id::ZERO)).collect();
    match subject {
        Subject::Equal(pairs) | Subject::AtLeast(pairs) => {
            pairs.iter().map(|(left, right)| plain(mechanism.lower(left), mechanism.lower(right))).collect()
        }
        Subject::Near(triples) => {
            let near = |(value, target, tolerance): &(Expr, Expr, Expr)| {
                let miss = Expr::call(Function::Abs, value.clone() - target.clone());
                [tolerance, &miss, value, target].map(|expr| mechanism.lower(expr))
            };
            triples.iter().map(near).collect()
        }
        Subject::Balanced(rest) => zeros(mechanism.oscillation(rest).map_or(vec![Id::UNDEFINED], |it| it.imbalance)),
        Subject::Undamped(rest) => zeros(vec![mechanism.oscillation(rest).map_or(Id::UNDEFINED, |it| it.damping)]),
        Subject::Frequency(rest, value) => {
            let spectrum = mechanism.oscillation(rest).map_or(Id::UNDEFINED, |it| it.spectrum);
            let value = mechanism.lower(value);
            vec![plain(mechanism.graph.insert(Node::Nearest(spectrum, value)), value)]
        }
        Subject::Untwisted(constraint) => zeros(vec![mechanism.twist(*constraint)]),
        Subject::Exact(constraint) => zeros(mechanism.lagrange_derivative(*constraint).iter().map(|it| it.1).collect()),
        Subject::Undriven(constraint) => zeros(vec![mechanism.drive(*constraint)]),
        Subject::Dependent(rows) => {
            let matrix = mechanism.jacobian_matrix(rows);
            vec![plain(mechanism.graph.number(rows.len() as i64 - 1), mechanism.graph.insert(Node::Rank(matrix)))]
        }
    }
}
