//! Tries the starts that the file's own expressions point to: on narrow features, beside them and where they cross.

use super::starts::{FALSE_ALARMS, Search};
use crate::expr::Function;
use crate::numeric::{
    Compiler, EnsembleKind, Id, Landmark, Node, PhasePoint, Tape, Uses, Variable, centres_first, landmark_nodes,
};
use crate::verify::compare::Precisions;

/// Two states in `f64` that differ by this part of each variable may stand for one.
const ROUNDING: f64 = 1e-14;
const CROSSING_ROUNDS: usize = 3;
const MOST_AIMS: usize = 2;

/// What stands between bars in the constraints. Where one of these is zero, its constraint has no gradient.
pub fn corners(compiler: &mut Compiler) -> Tape {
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

pub fn sign_arguments(compiler: &Compiler, roots: &[Id]) -> Vec<Id> {
    let argument =
        |id| if let Node::Call(Function::Sign, inner) = compiler.graph.node(id) { Some(*inner) } else { None };
    compiler.graph.below(roots.to_vec(), Uses::VARIABLE).into_iter().filter_map(argument).collect()
}

fn is_clear_of(corners: &Tape, point: &PhasePoint) -> bool {
    corners.run(&point.state).outputs().all(|own| own.abs() > 1e-12)
}

impl Search<'_, '_> {
    /// Each landmark is reached both from a random start and from the last landmark.
    pub fn try_landmarks(&mut self, starts: &[PhasePoint], corners: &Tape) {
        let ensemble = self.examiner.ensemble;
        let mut latest = starts[1].clone();
        for landmark in &self.landmarks.clone() {
            let crossing = ensemble.on_landmark(landmark, &latest);
            latest = crossing.clone().unwrap_or(latest);
            for point in ensemble.on_landmark(landmark, &starts[0]).into_iter().chain(crossing) {
                self.try_on(landmark, &point, self.follower.is_none() && is_clear_of(corners, &point));
                self.try_around(&point, &landmark.variables);
            }
        }
    }

    /// Landmarks that share a variable cross only where all their equations are solved at once. Each round meets as
    /// many as it can of those that are left.
    pub fn try_crossings(&mut self, compiler: &mut Compiler, nodes: &[Id], start: &PhasePoint, corners: &Tape) {
        let (ensemble, mut left) = (self.examiner.ensemble, centres_first(&compiler.graph, nodes));
        for _ in 0..CROSSING_ROUNDS {
            let (mut met, mut latest) = (Vec::new(), start.clone());
            for node in std::mem::take(&mut left) {
                let nodes = [&met[..], &[node]].concat();
                let crossing = ensemble.landmark(&mut compiler.graph, &nodes).filter(|_| !self.is_over());
                let Some(crossing) = crossing else { return };
                let Some(point) = ensemble.on_landmark(&crossing, &latest) else {
                    left.extend((!met.is_empty()).then_some(node));
                    continue;
                };
                if !met.is_empty() {
                    self.try_on(&crossing, &point, is_clear_of(corners, &point));
                }
                (met, latest) = (nodes, point);
            }
        }
    }

    /// A narrow feature of a claim on a later instant is met only by a start that is aimed at its centre.
    pub fn try_aiming(&mut self, compiler: &mut Compiler, sides: &[Id], equations: &[(Id, Id)], start: &PhasePoint) {
        let graph = &compiler.graph;
        let is_moving_sum =
            |own: &Id| matches!(graph.node(*own), Node::Add(..) | Node::Sub(..)) && graph.uses(*own, Uses::INSTANT);
        let narrow = centres_first(graph, &landmark_nodes(graph, sides).0);
        let centres: Vec<Id> = narrow.into_iter().filter(is_moving_sum).take(MOST_AIMS).collect();
        for aims in centres.chunks(1).chain((centres.len() > 1).then_some(&centres[..])) {
            for start in self.examiner.ensemble.aimed(compiler, equations, aims, start) {
                self.explore(&start, self.brief);
            }
        }
    }

    /// A cusp is highest on the landmark itself, and `f64` cannot tell its nearest flank from it.
    fn try_on(&mut self, landmark: &Landmark, point: &PhasePoint, is_regular: bool) {
        self.false_alarms = FALSE_ALARMS - 2;
        if is_regular {
            self.explore(point, self.brief);
        }
        if self.examiner.ensemble.kind() != EnsembleKind::Events {
            self.checks.iter().for_each(|check| self.probe_beside(point, std::slice::from_ref(landmark), *check));
        }
    }

    /// At high precision a point is off the cusps that it is on in `f64`, so it is also moved onto all of those.
    pub fn probe(&mut self, point: &PhasePoint, check: usize) {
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
}
