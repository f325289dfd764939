//! The equations of motion, made ready to be integrated.

use rustc_hash::FxHashSet;

use super::features::{Feature, FeatureKind, features_of};
use super::guards::Guards;
use super::series::{Recurrence, Slopes};
use crate::expr::Function;
use crate::model::{ConstraintKind, Duty};
use crate::numeric::arithmetic::{Precision, Real};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, IfSingular, Node, State, Tape, Uses, Variable};

#[derive(Clone, Debug)]
pub struct Flow {
    pub(super) recurrence: Recurrence,
    /// Those of the equations of motion, and the further ones of what is watched.
    pub(super) features: Vec<Feature>,
    pub(super) watched_features: Vec<Feature>,
    /// The watched nodes whose turning points are wanted.
    pub(super) gaps: Vec<Id>,
    /// The sums below the features of the equations of motion, each with one of its terms.
    pub(super) sums: Vec<(Id, Id)>,
    pub(super) accelerations: Tape,
    /// What cannot jump unless an impulse acts: the energies, and the constraints with their rates.
    continuous: Tape,
    placed: Vec<Variable>,
    placements: Tape,
    has_time: bool,
    pub(super) is_watching: bool,
    /// If the motion has phases. Their nodes are the last of the gaps.
    pub(super) guards: Option<Guards>,
}

/// A state this large has gone to infinity.
const UNBOUNDED: f64 = 1e70;

impl Flow {
    pub fn new(compiler: &mut Compiler) -> Self {
        let own = Self::watching(compiler, &[], &[]);
        Self { is_watching: own.guards.is_some(), ..own }
    }

    /// Its steps also keep to the features of `watched`, and say where each of `gaps` turns. These never halt it.
    pub fn watching(compiler: &mut Compiler, watched: &[Id], gaps: &[Id]) -> Self {
        let guards = Guards::new(compiler);
        let gaps = &[gaps, guards.as_ref().map_or(&[], |own| &own.nodes)].concat();
        let accelerations = compiler.accelerations_at_poles(IfSingular::Zero);
        let accelerations = accelerations.unwrap_or_else(|| vec![Id::UNDEFINED; compiler.variables.coordinates.len()]);
        let (placed, values): (Vec<Variable>, Vec<Id>) = compiler.placements().into_iter().unzip();
        let continuous = continuous(compiler);
        let graph = &mut compiler.graph;

        // A jump leaves no trace in a derivative.
        let mut roots = graph.below(continuous.iter().copied(), Uses::INSTANT);
        roots.retain(|id| {
            matches!(graph.node(*id), Node::Call(Function::Sign | Function::Abs | Function::Sqrt, _) | Node::Atan2(..))
        });
        roots.extend(&accelerations);
        let mut slopes = Slopes::default();
        let own = slopes.extend(graph, roots);
        let features = features_of(graph, &own);
        let limiting = features.iter().filter(|feature| feature.kind != FeatureKind::Phase);
        let below = graph.below(limiting.map(|feature| feature.argument), Uses::INSTANT);
        slopes.extend(graph, features.iter().map(|feature| feature.argument).collect());

        let further = slopes.extend(graph, [watched, gaps].concat());
        let mut watched_features = features_of(graph, &further);
        watched_features.retain(|new| !features.iter().any(|old| (old.argument, old.kind) == (new.argument, new.kind)));
        slopes.extend(graph, watched_features.iter().map(|feature| feature.argument).collect());

        let recurrence = Recurrence::new(graph, &accelerations, gaps, &slopes);
        let local = |feature: Feature| Feature { argument: recurrence.local(feature.argument), ..feature };
        let sum = |id: Id| match *graph.node(id) {
            Node::Add(term, _) | Node::Sub(term, _) => Some((recurrence.local(id), recurrence.local(term))),
            _ => None,
        };
        Self {
            features: features.into_iter().map(local).collect(),
            watched_features: watched_features.into_iter().map(local).collect(),
            gaps: gaps.iter().map(|gap| recurrence.local(*gap)).collect(),
            sums: below.into_iter().filter_map(sum).collect(),
            has_time: own.iter().chain(guards.iter().flat_map(|own| &own.nodes)).any(|id| graph.uses(*id, Uses::TIME)),
            accelerations: Tape::new(graph, &accelerations),
            continuous: Tape::new(graph, &continuous),
            placements: Tape::new(graph, &values),
            is_watching: true,
            guards,
            placed,
            recurrence,
        }
    }

    pub fn cost(&self) -> usize {
        self.recurrence.cost() + self.placements.cost()
    }

    pub fn has_time(&self) -> bool {
        self.has_time
    }

    /// Whether anything that it follows can change abruptly.
    pub fn has_features(&self) -> bool {
        self.features.iter().chain(&self.watched_features).any(|feature| feature.kind != FeatureKind::Phase)
    }

    pub fn is_smooth(&self) -> bool {
        self.guards.is_none() && !self.accelerations.has_peak()
    }

    pub fn has_phases(&self) -> bool {
        self.guards.is_some()
    }

    /// What ends a phase.
    pub fn guard_nodes(&self) -> &[Id] {
        self.guards.as_ref().map_or(&[], |own| &own.nodes)
    }

    /// Whether an impulse would be needed to get from one state to the other, which lie on the two sides of a switch.
    pub(super) fn jumps<R: Real>(&self, before: &State<R>, after: &State<R>, creep: f64) -> bool {
        // At one time, since a potential may well be switched on.
        let earlier = State { time: after.time.clone(), ..before.clone() };
        let (now, bits) = (self.continuous.run(after), after.precision().trusted() / 3);
        let differs = |state: &State<R>, outputs: std::ops::Range<usize>| {
            let (then, sizes) = (self.continuous.run(state), now.sizes());
            outputs.into_iter().any(|at| now.get(at).minus(then.get(at)).magnitude() > sizes[at] * 0.5f64.powi(bits))
        };
        differs(&earlier, 0..1) || differs(before, 1..now.outputs().count()) || self.keeps_its_gap(after, creep)
    }

    /// Whether the difference between the two sides of this state fails to shrink as they close in. That shows the
    /// jump of a quotient such as |x| / x, whose terms are too large near it to measure the difference against.
    fn keeps_its_gap<R: Real>(&self, state: &State<R>, creep: f64) -> bool {
        let side = |time: f64| {
            let mut moved = state.clone();
            let shift = state.time.constant(time);
            moved
                .positions
                .iter_mut()
                .zip(&state.speeds)
                .for_each(|(position, speed)| position.add_product(speed, &shift));
            self.continuous.run(&moved)
        };
        let near = creep * 2f64.powi(state.precision().trusted() / 4);
        let [before, after, earlier, later] = [-near, near, -16.0 * near, 16.0 * near].map(side);
        after.sizes().into_iter().enumerate().any(|(at, size)| {
            let gap = after.get(at).minus(before.get(at)).magnitude();
            gap > 256.0 * size * state.precision().tolerance()
                && gap > 0.9 * later.get(at).minus(earlier.get(at)).magnitude()
        })
    }

    /// Puts the model's coordinates where the chart says, unless they have gone where it does not reach.
    pub(super) fn placed<R: Real>(&self, mut state: State<R>, accuracy: Precision) -> Option<State<R>> {
        let (values, slack) = (self.placements.run(&state), 4096.0 * accuracy.tolerance());
        for (variable, value) in self.placed.iter().zip(values.outputs()) {
            let size = value.magnitude().max(state.typical(*variable)).max(1.0);
            let near = value.minus(&state[*variable]).magnitude() <= slack * size;
            state[*variable] = near.then(|| value.clone())?;
        }
        state.positions.iter().chain(&state.speeds).all(|value| value.magnitude() < UNBOUNDED).then_some(state)
    }
}

/// The potential energy comes first.
fn continuous(compiler: &mut Compiler) -> Vec<Id> {
    let mut all = vec![compiler.potential(compiler.system), compiler.inertial_energy()];
    for (index, constraint) in
        compiler.system.constraints.iter().enumerate().filter(|(_, row)| row.duty == Duty::Always)
    {
        all.push(compiler.speed_constraint(index));
        all.extend((constraint.kind != ConstraintKind::Velocity).then(|| compiler.lower(&constraint.function)));
    }
    all.extend(compiler.placements().iter().map(|placement| placement.1));
    // What is smooth throughout need not be looked at.
    let mut rough = FxHashSet::default();
    for id in compiler.graph.below(all.iter().copied(), Uses::INSTANT) {
        let node = compiler.graph.node(id);
        let can_jump = matches!(node, Node::Call(Function::Sign, _) | Node::Atan2(..))
            || matches!(node, Node::Div(_, divisor) if compiler.graph.uses(*divisor, Uses::INSTANT));
        if can_jump || node.inputs().any(|input| rough.contains(&input)) {
            rough.insert(id);
        }
    }
    all.into_iter().map(|id| if rough.contains(&id) { id } else { Id::ZERO }).collect()
}
