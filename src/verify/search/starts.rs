//! Chooses the states, or the starts of motions, at which claims are tried: at random, where the file's own
//! expressions point, over all its scales, and downhill from the worst of those.

use super::descent::{Ranges, Shifts};
use super::landmarks::{corners, sign_arguments};
use super::motion::{Follower, Length};
use crate::numeric::{
    Compiler, EnsembleKind, Flow, Id, Landmark, PhasePoint, Seed, State, Variable, decades_of, landmark_nodes,
};
use crate::verify::check_tape::Margin;
use crate::verify::examiner::Examiner;

/// At one state in `f64`, a failure by this part of the terms is looked into at once.
const SUSPICIOUS: f64 = 1e-9;
/// How often a suspicion may be in vain in each part of the search.
pub const FALSE_ALARMS: usize = 16;
/// In steps times their cost: how much further all motions together may be followed while something drifts.
const WORK: usize = 5_000_000;
const WORK_WHEN_PROVED: usize = 500_000;
/// The first few motions are followed for long, and the others briefly.
const LONG_MOTIONS: usize = 4;
const LONG_STEPS: usize = 192;
const BRIEF_STEPS: usize = 48;

/// How many of each kind of start are tried.
struct Effort {
    random: usize,
    landmarks: usize,
    rescaled: usize,
    descents: usize,
}

/// The start with the least margin so far, by one measure.
#[derive(Clone)]
pub(super) struct Worst {
    pub index: usize,
    pub measure: fn(Margin) -> f64,
    pub shifts: Shifts,
    pub found: Option<(f64, PhasePoint)>,
}

pub(super) struct Search<'a, 'b> {
    pub examiner: &'a mut Examiner<'b>,
    pub checks: &'a [usize],
    pub follower: Option<Follower<'a>>,
    pub false_alarms: usize,
    pub worst: Vec<Worst>,
    pub ranges: Ranges,
    pub brief: Length,
    pub landmarks: Vec<Landmark>,
    /// Whether the `where` itself starts at an unstable rest. One that the search comes upon is not nudged.
    nudges: bool,
}

/// Whether these starts differ in nothing that the nodes, the motion or the assumed ranges depend on.
fn are_alike(compiler: &mut Compiler, starts: &[PhasePoint], mut nodes: Vec<Id>) -> bool {
    let Some(accelerations) = compiler.accelerations().filter(|_| starts.len() >= 2 * LONG_MOTIONS) else {
        return false;
    };
    nodes.extend(accelerations);
    nodes.extend(compiler.lower_all(compiler.system.assumptions.iter().flat_map(|own| [&own.lesser, &own.greater])));
    // A position comes to depend on its speed.
    let with_speed = |variable| match variable {
        Variable::Position(index) => vec![variable, Variable::Speed(index)],
        _ => vec![variable],
    };
    compiler.graph.variables_in(nodes).into_iter().flat_map(with_speed).all(|variable| agree_in(starts, variable))
}

fn agree_in(starts: &[PhasePoint], variable: Variable) -> bool {
    let first = starts[0].state[variable];
    starts.iter().all(|start| (start.state[variable] - first).abs() <= 1e-12 * first.abs().max(1e-3))
}

/// `equations` are those of the `where`, and `until` is a time that the motions are known to matter up to.
pub fn search(compiler: &mut Compiler, examiner: &mut Examiner, claims: &[usize], equations: &[(Id, Id)], until: f64) {
    let (ensemble, tape) = (examiner.ensemble, examiner.tape);
    let kind = ensemble.kind();
    // What is proved needs a second opinion only where a proof can go wrong: across a switch.
    let is_worth = |check: &usize| match kind {
        _ if examiner.is_open(*check) => true,
        EnsembleKind::States => tape.has_switch(*check),
        EnsembleKind::Motions => true,
        EnsembleKind::Events => false,
    };
    let checks: Vec<usize> = claims.iter().copied().filter(is_worth).collect();
    if checks.is_empty() {
        return;
    }
    let is_open = checks.iter().any(|check| examiner.is_open(*check));
    let sides = || checks.iter().flat_map(|check| tape.sides(*check).map(move |sides| (*check, sides)));
    let mut roots: Vec<Id> = sides().flat_map(|(_, sides)| sides).collect();
    let flow = (kind != EnsembleKind::States).then(|| {
        let bounds = sides().filter(|(check, _)| tape.is_bound(*check) && kind == EnsembleKind::Motions);
        let gaps: Vec<Id> = bounds.map(|(_, [left, right])| compiler.graph.sub(left, right)).collect();
        Flow::watching(compiler, if kind == EnsembleKind::Motions { &roots } else { &[] }, &gaps)
    });
    if !is_open && flow.as_ref().is_some_and(|flow| !flow.has_features() && !flow.has_phases()) {
        return;
    }
    let cost = ensemble.cost() + tape.cost();
    let share = |count: usize| count.min(2 + count * 400 / cost);
    let (random, landmarks, rescaled, descents) = match (kind, is_open) {
        (EnsembleKind::States, true) => (256, 48, 400, 600),
        (EnsembleKind::States, false) => (0, 12, 0, 0),
        (_, true) => (24, 8, 24, 60),
        (_, false) if checks.iter().any(|check| tape.has_switch(*check)) => (8, 2, 0, 0),
        (_, false) => (2, 0, 0, 0),
    };
    let [random, landmarks, rescaled, descents] = [random, landmarks, rescaled, descents].map(share);
    let effort = Effort { random, landmarks, rescaled, descents };

    let decades = decades_of(&compiler.graph);
    let (horizon, work) = (10f64.powi(decades + 9), if is_open { WORK } else { WORK_WHEN_PROVED });
    let steps = |count: usize| share(count).max(count / 4);
    let long =
        Length { steps: steps(if is_open { LONG_STEPS } else { BRIEF_STEPS }), until: Some(until), is_usual: true };
    let worst = |index| Worst { index, measure: |margin| margin.relative, shifts: Shifts::Usual, found: None };
    let per_octave = effort.random.div_ceil(8).max(LONG_MOTIONS);
    let starts: Vec<PhasePoint> = ensemble.starts(per_octave).take(effort.random.max(2)).collect();
    let Some(inside) = starts.first().map(|first| first.state.clone()) else { return };
    let margins: Vec<_> =
        compiler.system.assumptions.iter().map(|own| own.greater.clone() - own.lesser.clone()).collect();
    let mut search = Search {
        ranges: Ranges { margins: compiler.tape(&margins), inside },
        follower: flow.as_ref().map(|flow| Follower::new(flow, &checks, horizon, work)),
        brief: Length { steps: steps(BRIEF_STEPS), until: None, is_usual: false },
        false_alarms: 0,
        worst: (0..checks.len()).map(worst).collect(),
        landmarks: Vec::new(),
        nudges: ensemble.departures(&starts[0]).iter().any(PhasePoint::is_nudged),
        checks: &checks,
        examiner,
    };

    let nodes = roots.iter().copied().chain(equations.iter().flat_map(|(left, right)| [*left, *right]));
    // Any variable may bear on an event.
    let has_same_events =
        |flow: &Flow| !flow.has_phases() || ensemble.free_variables().all(|variable| agree_in(&starts, variable));
    if flow.is_some() && are_alike(compiler, &starts, nodes.collect()) && flow.as_ref().is_some_and(has_same_events) {
        search.explore(&starts[0], long);
        return;
    }
    let (usual, wider) = starts.split_at(per_octave.min(starts.len()));
    usual.iter().for_each(|start| _ = search.explore(start, long));
    // The gap itself leads best to the worst state of one system, and the relative one to the worst system.
    let by_gap = |own: &Worst| Worst {
        measure: |margin| margin.gap,
        found: own.found.clone().map(|(_, start)| (f64::INFINITY, start)),
        ..*own
    };
    let of_usual_size: Vec<Worst> = search.worst.iter().map(by_gap).collect();
    wider.iter().for_each(|start| _ = search.explore(start, search.brief));
    if starts.len() < 2 || search.is_over() {
        return;
    }
    if kind == EnsembleKind::Events {
        search.try_aiming(compiler, &roots, equations, &starts[0]);
    }
    roots.extend(flow.as_ref().and_then(|_| compiler.accelerations()).unwrap_or_default());
    let (narrow, sums) = landmark_nodes(&compiler.graph, &roots);
    // On the flank of a narrow peak the terms are steep, so only the gap itself leads to its top.
    if !narrow.is_empty() && flow.is_none() {
        search.worst.extend((0..checks.len()).map(|index| Worst { measure: |margin| margin.gap, ..worst(index) }));
    }
    let nodes = narrow.into_iter().chain(sums.into_iter().filter(|_| is_open));
    let landmarks = nodes.filter_map(|node| Some((node, ensemble.landmark(&mut compiler.graph, &[node])?)));
    let nodes: Vec<Id>;
    (nodes, search.landmarks) = landmarks.take(effort.landmarks).unzip();
    let corners = corners(compiler);
    search.try_landmarks(&starts[..2], &corners);
    if is_open {
        search.try_crossings(compiler, &nodes, &starts[0], &corners);
        for argument in sign_arguments(compiler, &roots).into_iter().take(effort.landmarks / 8) {
            let switch = ensemble.landmark(&mut compiler.graph, &[argument]);
            switch.inspect(|switch| search.try_other_side(switch, &starts[0], effort.descents));
        }
    }
    search.descend_from_worst(of_usual_size, effort.descents);
    // Among terms of unlike sizes, only the ratio of the sides leads to where they balance.
    let by_ratio = |index| Worst { measure: |margin| margin.of_sides, shifts: Shifts::ByFactors, ..worst(index) };
    search.worst =
        (0..checks.len()).filter(|index| flow.is_none() && tape.is_bound(checks[*index])).map(by_ratio).collect();
    search.try_scales(usual, decades, effort.rescaled);
    search.descend_from_worst(Vec::new(), effort.descents);
}

impl Search<'_, '_> {
    pub fn is_over(&self) -> bool {
        self.checks.iter().all(|check| self.examiner.is_decided(*check))
    }

    /// Gives the margins of each departure from the start.
    pub fn explore(&mut self, start: &PhasePoint, length: Length) -> Vec<Vec<Option<Margin>>> {
        let mut all = Vec::new();
        if self.is_over() {
            return all;
        }
        let mut departures = self.examiner.ensemble.departures(start);
        departures.retain(|own| self.nudges || !own.is_nudged());
        for departure in departures {
            let margins = match &mut self.follower {
                Some(follower) => follower.follow(self.examiner, &departure, length),
                None => self.test(&departure),
            };
            for worst in &mut self.worst {
                let value = margins.get(worst.index).copied().flatten().map(worst.measure);
                if let Some(value) = value.filter(|value| worst.found.as_ref().is_none_or(|found| *value < found.0)) {
                    worst.found = Some((value, start.clone()));
                }
            }
            all.push(margins);
        }
        all
    }

    /// The margins at one state, but for those that turn out to be rounding.
    fn test(&mut self, point: &PhasePoint) -> Vec<Option<Margin>> {
        let (checks, margins) = (self.checks, self.examiner.tape.margins(&point.state.clone().taken_as_exact()));
        let test = |&check: &usize| {
            self.examiner.extent(check).states += 1;
            let margin = margins[check].filter(|_| !self.examiner.is_decided(check))?;
            if margin.relative < -SUSPICIOUS && self.false_alarms < FALSE_ALARMS {
                self.false_alarms += 1;
                self.probe(point, check);
                return None;
            }
            Some(margin)
        };
        checks.iter().map(test).collect()
    }

    pub fn try_changed(
        &mut self,
        point: &PhasePoint,
        change: impl FnOnce(&mut State<f64>),
    ) -> Vec<Vec<Option<Margin>>> {
        let start = (!self.is_over()).then(|| self.examiner.ensemble.changed(point, change)).flatten();
        start.map_or_else(Vec::new, |start| self.explore(&start, self.brief))
    }

    /// Half of the starts have one variable rescaled, in even steps over the decades, and half have several at random.
    fn try_scales(&mut self, starts: &[PhasePoint], decades: i32, count: usize) {
        let variables: Vec<Variable> = self.examiner.ensemble.free_variables().collect();
        if count == 0 || variables.is_empty() {
            return;
        }
        self.false_alarms = 0;
        let (rounds, reach) = ((count / 2 / variables.len()).max(2), f64::from(decades));
        for (index, &variable) in variables.iter().enumerate().take(count / 4) {
            for round in 0..rounds {
                let power = reach * (2.0 * round as f64 / (rounds - 1) as f64 - 1.0);
                self.try_changed(&starts[(index + round) % starts.len()], |state| state[variable] *= 10f64.powf(power));
            }
        }
        for draw in 0..count / 2 {
            let seeds = |variable: &Variable| Seed::default().at(draw).at(variable.label());
            self.try_changed(&starts[draw % starts.len()], |state| {
                for variable in variables.iter().filter(|variable| seeds(variable).at(0).below(3) > 0) {
                    state[*variable] *= 10f64.powf(seeds(variable).between(-reach, reach));
                }
            });
        }
        self.checks.iter().for_each(|check| self.examiner.extent(*check).decades = Some(decades));
    }
}
