//! The checks of one group as one tape, and what they say at one state.

use std::ops::Range;

use rug::Float;

use super::compare::{Comparison, Precisions, Sides};
use super::plan::{Check, Standing, Subject, condition_value};
use crate::derivation::Condition;
use crate::expr::{Expr, Function};
use crate::numeric::{
    Compiler, Ensemble, Id, Lack, Node, PhasePoint, Precision, Real, Seed, State, Tape, Uses, Values, refine,
};

/// How many times its uncertainty in `f64` a value must be within its tolerance.
const SAFETY: f64 = 30.0;
/// A jump is cut into so many parts, and then again around the worst, so many times.
const JUMP_PARTS: u32 = 8;
const JUMP_ROUNDS: usize = 20;
/// Moving a state onto a switch changes a smooth value by far less than this part of its terms.
const FAILURE_ON_SWITCH: f64 = 1e-8;

pub struct CheckTape<'a> {
    pub checks: Vec<&'a Check>,
    tape: Tape,
    /// The outputs, as nodes of the graph.
    nodes: Vec<Id>,
    layouts: Vec<Layout>,
}

/// Where a check's values stand among the outputs.
struct Layout {
    /// Four for each component: the two that are compared, and the two that are shown.
    components: Range<usize>,
    conditions: usize,
    /// The square of each slip that it needs.
    slips: Range<usize>,
    timed: bool,
    has_switch: bool,
    has_forces: bool,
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
    /// The size of the terms that went into it, and the gap as a part of that.
    pub size: f64,
    pub relative: f64,
    /// The gap as a part of the two sides.
    pub of_sides: f64,
}

impl Margin {
    /// The lesser gap and the lesser relative one.
    pub fn lesser(self, other: Self) -> Self {
        Self { relative: self.relative.min(other.relative), ..if other.gap < self.gap { other } else { self } }
    }
}

impl<'a> CheckTape<'a> {
    pub fn new(compiler: &mut Compiler, checks: Vec<&'a Check>) -> Self {
        let mut outputs = Vec::new();
        let mut lay_out = |check: &&Check| {
            let first = outputs.len();
            outputs.extend(components(compiler, &check.subject).into_iter().flatten());
            let components = first..outputs.len();
            let timed = outputs[first..].iter().any(|id| compiler.graph.uses(*id, Uses::TIME));
            let graph = &compiler.graph;
            let below = if check.is_claim { graph.below(outputs[first..].to_vec(), Uses::INSTANT) } else { Vec::new() };
            let has = |wanted: fn(&Node) -> bool| below.iter().any(|id| wanted(graph.node(*id)));
            let has_switch = has(|node| {
                matches!(node, Node::Call(Function::Sign | Function::Abs | Function::Atan, _) | Node::Atan2(..))
            });
            let has_forces = has(|node| matches!(node, Node::Solve { .. } | Node::Call(Function::Sign, _)));
            outputs.extend(compiler.lower_all(check.conditions.iter().map(condition_value)));
            // Coulomb's law gives no force where nothing slips.
            let is_dynamic = outputs[components.clone()].iter().any(|id| compiler.graph.uses(*id, Uses::MATRIX));
            let before = outputs.len();
            for (_, slip) in compiler.system.slips().filter(|_| is_dynamic) {
                let slip = compiler.lower_all(&slip);
                outputs.push(compiler.graph.inner(&slip, &slip));
            }
            Layout {
                slips: before..outputs.len(),
                conditions: components.end,
                components,
                timed,
                has_switch,
                has_forces,
            }
        };
        let layouts = checks.iter().map(&mut lay_out).collect();
        Self { checks, tape: Tape::new(&compiler.graph, &outputs), nodes: outputs, layouts }
    }

    pub fn cost(&self) -> usize {
        self.tape.cost()
    }

    pub fn is_timed(&self, check: usize) -> bool {
        self.layouts[check].timed
    }

    pub fn has_switch(&self, check: usize) -> bool {
        self.layouts[check].has_switch
    }

    /// Whether some value may change only in a narrow range.
    pub fn has_peak(&self) -> bool {
        self.tape.has_peak()
    }

    /// Whether it may depend on which way friction acts.
    pub fn has_forces(&self, check: usize) -> bool {
        self.layouts[check].has_forces
    }

    /// The two sides of each component, as nodes of the graph.
    pub fn sides(&self, check: usize) -> impl Iterator<Item = [Id; 2]> {
        self.pairs(check).map(|at| [self.nodes[at + 2], self.nodes[at + 3]])
    }

    pub fn is_bound(&self, check: usize) -> bool {
        matches!(self.checks[check].subject, Subject::AtLeast(_) | Subject::Near(_) | Subject::Dependent(_))
    }

    fn pairs(&self, check: usize) -> impl Iterator<Item = usize> + use<> {
        self.layouts[check].components.clone().step_by(4)
    }

    fn applies<R: Real>(&self, check: usize, values: &Values<R>) -> bool {
        let slips = self.layouts[check].slips.clone().all(|at| !values.get(at).vanishes());
        slips
            && self.checks[check].conditions.iter().enumerate().all(|(index, condition)| {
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
        let lenient = self.checks[check].standing != Standing::Printed;
        self.pairs(check).find_map(|at| values.lack(at).or_else(|| values.lack(at + 1).filter(|_| lenient)))
    }

    /// How each check fares in `f64`; `None` where it says nothing.
    pub fn margins(&self, state: &State<f64>) -> Vec<Option<Margin>> {
        self.margins_of(&self.tape.run(state))
    }

    /// The least margin of a check as what jumps between these states goes from one side to the other.
    pub fn least_within_jump(&self, check: usize, ends: [&State<f64>; 2]) -> Option<Margin> {
        let within = self.tape.within_jump(ends);
        let (mut range, mut least) = ((0.0, 1.0), None);
        for _ in 0..JUMP_ROUNDS {
            let width = (range.1 - range.0) / f64::from(JUMP_PARTS);
            let parts = (0..=JUMP_PARTS).map(|index| range.0 + width * f64::from(index));
            let margins = parts.filter_map(|part| Some((part, self.margins_of(&within(part))[check]?)));
            let (part, margin) = margins.min_by(|a, b| a.1.gap.total_cmp(&b.1.gap))?;
            (range, least) = (((part - width).max(0.0), (part + width).min(1.0)), Some(margin));
        }
        least
    }

    /// The checks that hold at an end of a step as far as `f64` can tell, and fail at the zero of a switch just beside it.
    pub fn failures_on_switch(&self, ends: [&State<f64>; 2]) -> Vec<usize> {
        let mut failures = Vec::new();
        for [beside, on] in self.tape.on_zeros(ends) {
            let pairs = self.margins_of(&beside).into_iter().zip(self.margins_of(&on)).enumerate();
            let fails = |check: usize, (beside, on): (Margin, Margin)| {
                // Beside a narrow cusp the terms are so sensitive that a failure passes for rounding.
                let noise = if self.has_switch(check) { FAILURE_ON_SWITCH } else { 0.0 };
                beside.relative >= -noise && on.relative < -FAILURE_ON_SWITCH
            };
            let failing = pairs.filter(|(check, (beside, on))| beside.zip(*on).is_some_and(|both| fails(*check, both)));
            failures.extend(failing.map(|own| own.0));
        }
        failures
    }

    fn margins_of(&self, values: &Values<f64>) -> Vec<Option<Margin>> {
        let sizes = values.sizes();
        let margin = |check: usize| {
            let of_pair = |at: usize| {
                let gap = values.get(at) - values.get(at + 1);
                let gap = if self.is_bound(check) { gap } else { -gap.abs() };
                let size = (sizes[at] + sizes[at + 1]).max(f64::MIN_POSITIVE);
                if (gap / size).is_nan() {
                    Margin { gap: -1.0, size: 1.0, relative: -1.0, of_sides: -1.0 }
                } else {
                    let sides = (values.get(at).abs() + values.get(at + 1).abs()).max(f64::MIN_POSITIVE);
                    Margin { gap, size, relative: gap / size, of_sides: gap / sides }
                }
            };
            let least = || self.pairs(check).map(of_pair).min_by(|a, b| a.relative.total_cmp(&b.relative));
            let says = self.applies(check, values) && self.lack(check, values).is_none();
            says.then(|| least().unwrap_or_default())
        };
        (0..self.checks.len()).map(margin).collect()
    }

    /// How the check fails at an instant, if two integrations in `f64` agree that it does, to three digits.
    pub fn failure_in_double(&self, check: usize, state: &State<f64>, again: &State<f64>) -> Option<Mismatch> {
        let (values, others) = (self.tape.run(state), self.tape.run(again));
        let (sizes, gap) = (values.sizes(), |values: &Values<f64>, at| values.get(at) - values.get(at + 1));
        let fails = |&(_, at): &(usize, usize)| {
            let by = if self.is_bound(check) { -gap(&values, at) } else { gap(&values, at).abs() };
            by > 1e-8 * (sizes[at] + sizes[at + 1]) && (gap(&values, at) - gap(&others, at)).abs() < 1e-3 * by
        };
        let (index, at) = self.pairs(check).enumerate().find(fails)?;
        let [left, right] = [at + 2, at + 3].map(|at| Float::of(*values.get(at), Precision(128)));
        let component = (self.pairs(check).count() > 1).then_some(index + 1);
        Some(Mismatch { component, sides: Sides { left, right }, state: state.clone() })
    }

    /// For one that says that values are near their targets: whether it holds at each of these states by far more than the
    /// values differ among them. Then neither rounding nor what tells the states apart has a bearing on it.
    pub fn is_safely_near(&self, check: usize, states: &[&State<f64>]) -> bool {
        let all: Vec<Values<f64>> = states.iter().map(|state| self.tape.run(state)).collect();
        let is_safe = |at: usize| {
            let (room, value) = (all[0].get(at) - all[0].get(at + 1), all[0].get(at + 2) - all[0].get(at + 3));
            let spread = |other: &Values<f64>| (other.get(at + 2) - other.get(at + 3) - value).abs();
            all.iter().all(|other| SAFETY * spread(other).max(1e-15 * other.get(at + 2).abs()) < room)
        };
        all.len() > 1 && all.iter().all(|values| self.applies(check, values)) && self.pairs(check).all(is_safe)
    }

    /// Raises the precision until each of these checks is settled at this point.
    pub fn settle(
        &self,
        ensemble: &Ensemble,
        point: &PhasePoint,
        precisions: Precisions,
        checks: &[usize],
    ) -> Vec<Outcome> {
        let mut outcomes: Vec<Option<Outcome>> = vec![None; checks.len()];
        let mut before = None;
        for (level, precision) in precisions.levels().into_iter().enumerate() {
            let state = match refine(ensemble, point, precision) {
                Some(state) if state.amplitudes.is_some() => state,
                Some(state) => state.taken_as_exact(),
                // The lowest precision may not resolve a very narrow feature.
                None if level == 0 && precisions == Precisions::Far => continue,
                None => break,
            };
            let values = self.tape.run(&state);
            for (check, outcome) in checks.iter().zip(&mut outcomes).filter(|(_, outcome)| outcome.is_none()) {
                *outcome = self.assess(*check, &state, &values, before.as_ref(), precisions);
            }
            if outcomes.iter().all(Option::is_some) {
                self.mark_open(state, &values, checks, &mut outcomes);
                break;
            }
            before = Some(values);
        }
        outcomes.into_iter().map(|outcome| outcome.unwrap_or(Outcome::Silent)).collect()
    }

    fn assess(
        &self,
        check: usize,
        state: &State<Float>,
        values: &Values<Float>,
        before: Option<&Values<Float>>,
        precisions: Precisions,
    ) -> Option<Outcome> {
        if !self.applies(check, values) {
            return Some(Outcome::Silent);
        }
        if let Some(lack) = self.lack(check, values) {
            // The root of a rounding error may be real on the next level.
            return (before.is_some() || lack != Lack::NotReal).then_some(Outcome::NoValue(lack));
        }
        let mut outcome = Some(Outcome::Holds);
        for (index, at) in self.pairs(check).enumerate() {
            let (now, before) = (sides(values, at), before.map(|before| sides(before, at)));
            let comparison = match &before {
                Some(before) if !now.right.has_value() && !before.right.has_value() => Comparison::Different,
                _ if !now.right.has_value() => Comparison::InDoubt,
                _ if self.is_bound(check) && now.left >= now.right => Comparison::Same,
                _ => now.compare(
                    before.as_ref().filter(|both| both.left.has_value() && both.right.has_value()),
                    precisions,
                ),
            };
            match comparison {
                Comparison::Same => {}
                Comparison::InDoubt => outcome = None,
                // Two precisions may both have rounded the same small term away.
                Comparison::Different if now.is_within_rounding(|| values.sizes()[at..at + 2].iter().sum()) => {
                    outcome = None
                }
                Comparison::Different if now.is_minute() && state.precision() < precisions.levels()[3] => {
                    outcome = None
                }
                Comparison::Different => {
                    let component = (self.pairs(check).count() > 1).then_some(index + 1);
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
                    self.checks[check].standing == Standing::Open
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
fn components(compiler: &mut Compiler, subject: &Subject) -> Vec<[Id; 4]> {
    let plain = |left, right| [left, right, left, right];
    let zeros = |nodes: Vec<Id>| nodes.into_iter().map(|node| plain(node, Id::ZERO)).collect();
    match subject {
        Subject::Equal(pairs) | Subject::AtLeast(pairs) => {
            pairs.iter().map(|(left, right)| plain(compiler.lower(left), compiler.lower(right))).collect()
        }
        Subject::Near(triples) => {
            let near = |(value, target, tolerance): &(Expr, Expr, Expr)| {
                let miss = Expr::call(Function::Abs, value.clone() - target.clone());
                [tolerance, &miss, value, target].map(|expr| compiler.lower(expr))
            };
            triples.iter().map(near).collect()
        }
        Subject::Balanced(rest) => zeros(compiler.oscillation(rest).map_or(vec![Id::UNDEFINED], |it| it.imbalance)),
        Subject::Undamped(rest) => zeros(vec![compiler.oscillation(rest).map_or(Id::UNDEFINED, |it| it.damping)]),
        Subject::Frequency(rest, value) => {
            let spectrum = compiler.oscillation(rest).map_or(Id::UNDEFINED, |it| it.spectrum);
            let value = compiler.lower(value);
            vec![plain(compiler.graph.insert(Node::Nearest(spectrum, value)), value)]
        }
        Subject::Untwisted(constraint) => zeros(vec![compiler.twist(*constraint)]),
        Subject::Exact(constraint) => zeros(compiler.lagrange_derivative(*constraint).iter().map(|it| it.1).collect()),
        Subject::Undriven(constraint) => zeros(vec![compiler.drive(*constraint)]),
        Subject::Dependent(rows) => {
            let matrix = compiler.jacobian_matrix(rows);
            vec![plain(compiler.graph.number(rows.len() as i64 - 1), compiler.graph.insert(Node::Rank(matrix)))]
        }
    }
}
