//! Chooses the states, or the starts of motions, at which claims are tried: at random, where the file's own
//! expressions point, over all its scales, and downhill from the worst of those.

use super::motion::{Follower, Length};
use crate::expr::Function;
use crate::numeric::{
    Compiler, EnsembleKind, Flow, Id, Landmark, Node, PhasePoint, Seed, State, Tape, Uses, Variable, decades_of,
    landmark_nodes,
};
use crate::verify::check_tape::Margin;
use crate::verify::compare::Precisions;
use crate::verify::examiner::Examiner;

/// At one state in `f64`, a failure by this part of the terms is looked into at once.
const SUSPICIOUS: f64 = 1e-9;
/// Two states in `f64` that differ by this part of each variable may stand for one.
const ROUNDING: f64 = 1e-14;
/// How often a suspicion may be in vain in each part of the search.
const FALSE_ALARMS: usize = 16;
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
struct Worst {
    index: usize,
    measure: fn(Margin) -> f64,
    found: Option<(f64, PhasePoint)>,
}

struct Search<'a, 'b> {
    examiner: &'a mut Examiner<'b>,
    checks: &'a [usize],
    follower: Option<Follower<'a>>,
    brief: Length,
    false_alarms: usize,
    worst: Vec<Worst>,
    landmarks: Vec<Landmark>,
}

/// Whether these starts differ in nothing that the nodes, the motion or the assumed ranges depend on.
fn are_alike(compiler: &mut Compiler, starts: &[PhasePoint], mut nodes: Vec<Id>) -> bool {
    let Some(accelerations) = compiler.accelerations().filter(|_| starts.len() >= 2 * LONG_MOTIONS) else {
        return false;
    };
    nodes.extend(accelerations);
    nodes.extend(compiler.lower_all(compiler.system.assumptions.iter().flat_map(|own| [&own.lesser, &own.greater])));
    compiler.graph.variables_in(nodes).into_iter().all(|variable| {
        let first = starts[0].state[variable];
        starts.iter().all(|start| (start.state[variable] - first).abs() <= 1e-12 * first.abs().max(1e-3))
    })
}

/// What stands between bars in the constraints. Where one of these is zero, its constraint has no gradient.
fn corners(compiler: &mut Compiler) -> Tape {
    let functions = compiler.lower_all(compiler.system.constraints.iter().map(|row| &row.function));
    let inner = |id| {
        if let Node::Call(Function::Abs | Function::Sqrt, inner) = compiler.graph.node(id) {
            Some(*inner)
        } else {
            None
        }
    };
    Tape::new(
        &compiler.graph,
        &compiler.graph.below(functions, Uses::POSITION).into_iter().filter_map(inner).collect::<Vec<_>>(),
    )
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
    let worst = |index| Worst { index, measure: |margin| margin.relative, found: None };
    let mut search = Search {
        follower: flow.as_ref().map(|flow| Follower::new(flow, &checks, horizon, work)),
        brief: Length { steps: steps(BRIEF_STEPS), until: None, is_usual: false },
        false_alarms: 0,
        worst: (0..checks.len()).map(worst).collect(),
        landmarks: Vec::new(),
        checks: &checks,
        examiner,
    };

    let per_octave = effort.random.div_ceil(8).max(LONG_MOTIONS);
    let starts: Vec<PhasePoint> = ensemble.starts(per_octave).take(effort.random.max(2)).collect();
    let nodes = roots.iter().copied().chain(equations.iter().flat_map(|(left, right)| [*left, *right]));
    if flow.is_some() && are_alike(compiler, &starts, nodes.collect()) {
        return search.explore(&starts[0], long);
    }
    let (usual, wider) = starts.split_at(per_octave.min(starts.len()));
    usual.iter().for_each(|start| search.explore(start, long));
    // The gap itself leads best to the worst state of one system, and the relative one to the worst system.
    let by_gap = |own: &Worst| Worst {
        measure: |margin| margin.gap,
        found: own.found.clone().map(|(_, start)| (f64::INFINITY, start)),
        ..*own
    };
    let of_usual_size: Vec<Worst> = search.worst.iter().map(by_gap).collect();
    wider.iter().for_each(|start| search.explore(start, search.brief));
    if starts.len() < 2 || search.is_over() {
        return;
    }
    roots.extend(flow.as_ref().and_then(|_| compiler.accelerations()).unwrap_or_default());
    let (narrow, sums) = landmark_nodes(&compiler.graph, &roots);
    // On the flank of a narrow peak the terms are steep, so only the gap itself leads to its top.
    if !narrow.is_empty() && flow.is_none() {
        search.worst.extend((0..checks.len()).map(|index| Worst { index, measure: |margin| margin.gap, found: None }));
    }
    let nodes = narrow.into_iter().chain(sums.into_iter().filter(|_| is_open));
    let landmarks = nodes.filter_map(|node| ensemble.landmark(&mut compiler.graph, node)).take(effort.landmarks);
    search.landmarks = landmarks.collect();
    search.try_landmarks(&starts[..2], &corners(compiler));
    search.descend_from_worst(of_usual_size, effort.descents);
    search.try_scales(usual, decades, effort.rescaled);
}

impl Search<'_, '_> {
    fn is_over(&self) -> bool {
        self.checks.iter().all(|check| self.examiner.is_decided(*check))
    }

    fn explore(&mut self, start: &PhasePoint, length: Length) {
        if self.is_over() {
            return;
        }
        for departure in self.examiner.ensemble.departures(start) {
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
        }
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

    /// Each landmark is reached both from a random start and from the last landmark, so that their crossings are too.
    fn try_landmarks(&mut self, starts: &[PhasePoint], corners: &Tape) {
        let ensemble = self.examiner.ensemble;
        let mut latest = starts[1].clone();
        for landmark in &self.landmarks.clone() {
            let crossing = ensemble.on_landmark(landmark, &latest);
            latest = crossing.clone().unwrap_or(latest);
            for point in ensemble.on_landmark(landmark, &starts[0]).into_iter().chain(crossing) {
                self.false_alarms = FALSE_ALARMS - 2;
                // A cusp is highest on the landmark itself, and `f64` cannot tell its nearest flank from it.
                if self.follower.is_none() && corners.run(&point.state).outputs().all(|own| own.abs() > 1e-12) {
                    self.explore(&point, self.brief);
                }
                self.try_around(&point, &landmark.variables);
                for &check in self.checks.iter().filter(|_| ensemble.kind() != EnsembleKind::Events) {
                    self.probe_beside(&point, std::slice::from_ref(landmark), check);
                }
            }
        }
    }

    /// At high precision a point is off the cusps that it is on in `f64`, so it is also moved onto all of those.
    fn probe(&mut self, point: &PhasePoint, check: usize) {
        self.examiner.probe(point, Precisions::Deep, check);
        if !self.examiner.is_decided(check) {
            self.probe_beside(point, &self.landmarks_at(point), check);
        }
    }

    fn probe_beside(&mut self, point: &PhasePoint, landmarks: &[Landmark], check: usize) {
        for side in [1.0, -1.0].into_iter().filter(|_| !landmarks.is_empty()) {
            self.examiner.probe(&point.beside(landmarks, side), Precisions::Deep, check);
        }
    }

    /// The landmarks from which only rounding parts this point, with no variable in two of them.
    fn landmarks_at(&self, point: &PhasePoint) -> Vec<Landmark> {
        let is_at = |landmark: &Landmark| {
            self.examiner.ensemble.on_landmark(landmark, point).is_some_and(|on| {
                let mut pairs = landmark.variables.iter().map(|own| (point.state[*own], on.state[*own]));
                pairs.all(|(here, there)| (here - there).abs() <= ROUNDING * here.abs())
            })
        };
        let mut chosen: Vec<Landmark> = Vec::new();
        for landmark in &self.landmarks {
            let is_apart = |own: &Landmark| own.variables.iter().all(|own| !landmark.variables.contains(own));
            if chosen.iter().all(is_apart) && is_at(landmark) {
                chosen.push(landmark.clone());
            }
        }
        chosen
    }

    fn try_around(&mut self, point: &PhasePoint, variables: &[Variable]) {
        let (decades, most): (&[i32], _) =
            if self.follower.is_some() { (&[4, 13], 1) } else { (&[1, 2, 4, 6, 8, 10, 12, 13], 3) };
        for &variable in variables.iter().take(most) {
            let size = Some(point.state[variable].abs()).filter(|size| *size > 0.0).unwrap_or(1.0);
            for change in decades.iter().flat_map(|decade| [1.0, -1.0].map(|side| side * size / 10f64.powi(*decade))) {
                self.try_changed(point, |state| state[variable] += change);
            }
        }
    }

    fn try_changed(&mut self, point: &PhasePoint, change: impl FnOnce(&mut State<f64>)) {
        if let Some(start) = (!self.is_over()).then(|| self.examiner.ensemble.changed(point, change)).flatten() {
            self.explore(&start, self.brief);
        }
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

    fn descend_from_worst(&mut self, of_usual_size: Vec<Worst>, count: usize) {
        let all: Vec<Variable> = self.examiner.ensemble.free_variables().collect();
        let state: Vec<Variable> = all.iter().copied().filter(|it| !matches!(it, Variable::Constant(_))).collect();
        let searches = std::mem::take(&mut self.worst).into_iter().map(|worst| (worst, &all));
        for (worst, variables) in searches.chain(of_usual_size.into_iter().map(|worst| (worst, &state))) {
            let check = self.checks[worst.index];
            (self.worst, self.false_alarms) = (vec![worst], 0);
            self.descend(variables, if self.examiner.tape.is_bound(check) { count } else { 0 });
            if let Some((_, point)) = self.worst.pop().and_then(|it| it.found).filter(|_| self.follower.is_none()) {
                self.probe(&point, check);
            }
        }
    }

    /// Shifts each variable in turn: further after a gain, and back and less far after a loss. A parameter changes by a
    /// part of itself, and any other variable by a part of itself or of 1.
    fn descend(&mut self, variables: &[Variable], count: usize) {
        let mut parts = vec![0.25f64; variables.len()];
        for index in (0..variables.len()).cycle().take(count) {
            let Some((before, point)) = self.worst[0].found.clone() else { return };
            let (variable, part) = (variables[index], parts[index]);
            if self.examiner.is_decided(self.checks[self.worst[0].index]) {
                return;
            }
            self.try_changed(&point, |state| {
                state[variable] += match variable {
                    Variable::Constant(_) if part < 0.0 => state[variable] * part / (1.0 - part),
                    Variable::Constant(_) => state[variable] * part,
                    _ => state[variable].abs().max(1.0) * part,
                }
            });
            let has_gained = self.worst[0].found.as_ref().is_some_and(|found| found.0 < before);
            parts[index] = (part * if has_gained { 2.0 } else { -0.5 }).clamp(-1.0, 1.0);
        }
    }
}
