//! Where a search for a state begins, if the file picks a branch or a `where` has guesses.

use std::sync::Arc;

use super::branch::{Manifold, Targets, distance};
use super::conditions::Instants;
use super::locus::Locus;
use super::newton::{Equations, Movable};
use crate::model::{Given, Target};
use crate::numeric::arithmetic::Seed;
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{State, Tape, Variable};

/// A guess is approached from so many places.
const APPROACHES: usize = 3;
/// A value that Newton's method goes on to meet need only be neared to this part of a stride.
const ROUGHLY: f64 = 1e-3;
const CLOSELY: f64 = 1e-13;

/// The branch of the position constraints that the file picks.
#[derive(Debug)]
pub struct Branch {
    constraints: Equations,
    /// The file's start on it.
    anchor: State<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Guesses {
    pub branch: Option<Arc<Branch>>,
    variables: Vec<Variable>,
    values: Tape,
}

impl Guesses {
    pub fn new(compiler: &mut Compiler, given: &Given, instants: Instants) -> Self {
        let (mut variables, mut values) = (Vec::new(), Vec::new());
        for entry in given.0.iter().filter(|own| matches!(own.target, Target::Guess(_))) {
            let leaf = compiler.lower(&entry.target.expr());
            let variable = match (compiler.graph.as_variable(leaf), instants) {
                (Some(Variable::StartPosition(index)), Instants::Start) => Variable::Position(index),
                (Some(Variable::StartSpeed(index)), Instants::Start) => Variable::Speed(index),
                (Some(Variable::StartPosition(_) | Variable::StartSpeed(_)), Instants::Any) | (None, _) => continue,
                (Some(own), _) => own,
            };
            variables.push(variable);
            values.push(compiler.lower(&entry.value));
        }
        Self { branch: None, variables, values: Tape::new(&compiler.graph, &values) }
    }

    pub fn is_empty(&self) -> bool {
        self.branch.is_none() && self.variables.is_empty()
    }
}

impl Compiler<'_> {
    pub(super) fn branch(&mut self) -> Option<Arc<Branch>> {
        let system = self.system;
        if self.branch.is_none() {
            let found = system.branch.as_ref().and_then(|start| {
                let all: Vec<usize> = (0..system.constraints.len()).collect();
                let constraints = Locus::of_constraints(self, &all, &[], Instants::Any).on_positions;
                let equations = self.equations(start);
                let mut starts = Locus::of_constraints(self, &all, &equations, Instants::Start);
                starts.guesses = Guesses::new(self, start, Instants::Start);
                let anchor = (constraints.count() > 0).then(|| starts.sample(0, 0))??.state;
                Some(Arc::new(Branch { constraints, anchor }))
            });
            self.branch = Some(found);
        }
        self.branch.clone().flatten()
    }
}

impl Locus {
    fn manifold<'a>(&self, equations: &'a Equations, movable: Movable) -> Manifold<'a> {
        Manifold { equations, movable, has_angles: self.periodic }
    }

    /// The positions that the equations give outright.
    fn pinned(&self, wanted: &State<f64>) -> Vec<(Variable, f64)> {
        self.defined.iter().filter(|own| matches!(own, Variable::Position(_))).map(|own| (*own, wanted[*own])).collect()
    }

    /// From a drawn state to one near the locus that is on the branch, or nearest the guesses. Later attempts keep the
    /// parameters nearer to those of the start, since a mechanism closes only for some.
    pub(super) fn approached(&self, mut drawn: State<f64>, attempt: usize, seed: Seed) -> Option<State<f64>> {
        if let Some(branch) = &self.guesses.branch {
            let shrinking = 0.5f64.powi(attempt as i32 / 2 + 1);
            let is_tied = |own: &Variable| branch.constraints.unknowns().contains(own) && !own.is_position();
            for own in self.free_variables().filter(is_tied) {
                drawn[own] = branch.anchor[own] + shrinking * (drawn[own] - branch.anchor[own]);
            }
        }
        self.define(&mut drawn);
        let values = self.guesses.values.run(&drawn);
        let (speeds, positions): (Vec<_>, Vec<_>) =
            self.guesses.variables.iter().copied().zip(values.outputs().copied()).partition(|own| own.0.is_speed());
        let on_branch = self.guesses.branch.as_ref().map(|branch| {
            let (manifold, mut state) = (self.manifold(&branch.constraints, Movable::Coordinates), drawn.clone());
            branch.constraints.unknowns().iter().for_each(|own| state[*own] = branch.anchor[*own]);
            manifold.carry(&mut state, &drawn)?;
            if positions.is_empty() {
                manifold.wander(&mut state, seed);
            }
            let pinned = self.pinned(&drawn);
            manifold.pull(&mut state, &[&pinned[..], &positions].concat(), ROUGHLY);
            manifold.pull(&mut state, &pinned, ROUGHLY);
            (distance(&state, &pinned) < 0.05 || !positions.is_empty()).then_some(state)
        });
        let mut state = match positions.is_empty() {
            true => on_branch.unwrap_or(Some(drawn))?,
            false => self.nearest(on_branch.flatten(), drawn, &positions, seed)?,
        };
        if !speeds.is_empty() {
            speeds.iter().for_each(|(own, value)| state[*own] = *value);
            self.on_speeds.descend(&mut state, Movable::Speeds)?;
            self.manifold(&self.on_speeds, Movable::Speeds).pull(&mut state, &speeds, CLOSELY);
        }
        Some(state)
    }

    fn nearest(
        &self,
        on_branch: Option<State<f64>>,
        drawn: State<f64>,
        guesses: &Targets,
        seed: Seed,
    ) -> Option<State<f64>> {
        let held = self.on_positions.holding(guesses.iter().map(|own| own.0).collect());
        let is_open = |own: &&Variable| own.is_position() && guesses.iter().all(|guess| guess.0 != **own);
        let open: Vec<Variable> = self.on_positions.unknowns().iter().filter(is_open).copied().collect();
        let from_guesses = |approach: usize| {
            let mut state = on_branch.clone().unwrap_or_else(|| drawn.clone());
            for own in open.iter().filter(|_| approach > 0) {
                state[*own] = seed.at(approach).at(own.label()).between(-3.0, 3.0);
            }
            guesses.iter().for_each(|(own, value)| state[*own] = *value);
            held.descend(&mut state, Movable::Coordinates);
            state
        };
        let arrive = |mut state: State<f64>| {
            self.on_positions.descend(&mut state, Movable::Coordinates)?;
            self.manifold(&self.on_positions, Movable::Coordinates).pull(&mut state, guesses, CLOSELY);
            self.define(&mut state).map(|()| state)
        };
        let approaches = (0..if open.is_empty() { 1 } else { APPROACHES }).map(from_guesses);
        let nearer = |best: State<f64>, other| {
            if distance(&other, guesses) < 0.999 * distance(&best, guesses) { other } else { best }
        };
        on_branch.clone().into_iter().chain(approaches).filter_map(arrive).reduce(nearer)
    }

    /// From a state of the locus towards another, without leaving its branch or its guesses.
    pub(super) fn continued(&self, from: &State<f64>, mut wanted: State<f64>) -> Option<State<f64>> {
        if !self.guesses.variables.is_empty() {
            return self.approached(wanted, 0, Seed::default());
        }
        let Some(Branch { constraints, .. }) = self.guesses.branch.as_deref() else { return Some(wanted) };
        self.define(&mut wanted);
        let (manifold, mut state) = (self.manifold(constraints, Movable::Coordinates), wanted.clone());
        constraints.unknowns().iter().for_each(|own| state[*own] = from[*own]);
        manifold.carry(&mut state, &wanted)?;
        let is_aim =
            |own: &&Variable| own.is_position() && (wanted[**own] != from[**own] || self.defined.contains(own));
        let aims: Vec<_> = constraints.unknowns().iter().filter(is_aim).map(|own| (*own, wanted[*own])).collect();
        manifold.pull(&mut state, &aims, ROUGHLY);
        (distance(&state, &self.pinned(&wanted)) < 0.05).then_some(state)
    }
}
