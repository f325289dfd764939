//! The layers from the kinematics to the conservation laws, built once for each phase that is asked for.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::assembly::with_evident_chart;
use super::conservation::Laws;
use super::constraints::Constraints;
use super::dynamics::{Equations, Solution};
use super::evaluator::Evaluator;
use super::failure::Outcome;
use super::given::{Identities, Restrictions};
use super::kinematics::{Evaluate, Kinematics};
use crate::diagnostic::Diagnostic;
use crate::expr::Expr;
use crate::model::{Given, Grip, Phase, Sample, System};

/// What algebra asks of the numerical route. It only ever chooses by these.
#[derive(Clone, Copy)]
pub struct Guide {
    /// Generic states on the constraints.
    pub samples: fn(&System) -> Result<Vec<Sample>, Diagnostic>,
    /// For a few motions from a start: which of some values is the first to vanish, and the state there.
    pub first_zeros: fn(&System, &Given, &[Expr]) -> Vec<Sighting>,
}

pub type Sighting = (Option<usize>, Sample);

/// Each layer borrows those before it, so none may move.
#[derive(Default)]
pub struct Storage<'a> {
    systems: Arena<System>,
    kinematics: Arena<Kinematics<'a>>,
    constraints: Arena<Constraints<'a>>,
    equations: Arena<Equations<'a>>,
    solutions: Arena<Solution<'a>>,
    restrictions: Arena<Restrictions<'a>>,
    identities: Arena<Identities<'a>>,
    laws: Arena<Laws<'a>>,
    layers: Arena<Layers<'a>>,
}

impl<'a> Storage<'a> {
    pub fn keep(&'a self, layers: Layers<'a>) -> &'a Layers<'a> {
        self.layers.alloc(layers)
    }

    fn build(&'a self, system: &'a System, sample: &Sample, progress: &dyn Fn(&str)) -> Outcome<&'a Laws<'a>> {
        progress("differentiating the constraints");
        let read = |kinematics: &Kinematics, expr: &Expr, frame| Evaluator::new(kinematics).value(expr, frame);
        let kinematics = &*self.kinematics.alloc(Kinematics::new(system, sample, read)?);
        let constraints = &*self.constraints.alloc(Constraints::new(kinematics, &Evaluator::new(kinematics))?);
        progress("solving for the multipliers");
        let equations = &*self.equations.alloc(Equations::new(constraints, &Evaluator::with_constraints(constraints))?);
        let solution = &*self.solutions.alloc(Solution::new(equations, &Evaluator::with_equations(equations))?);
        progress("looking for conservation laws");
        let restrictions = self.restrictions.alloc(Restrictions::new(solution));
        Ok(self.laws.alloc(Laws::new(solution, restrictions, self.identities.alloc(Identities::new(solution)))?))
    }
}

pub struct Layers<'a> {
    pub plain: &'a Laws<'a>,
    pub guide: Guide,
    storage: &'a Storage<'a>,
    others: RefCell<FxHashMap<Phase, Outcome<&'a Laws<'a>>>>,
}

impl<'a> Layers<'a> {
    pub fn new(
        storage: &'a Storage<'a>,
        system: &'a System,
        sample: &Sample,
        guide: Guide,
        progress: &dyn Fn(&str),
    ) -> Outcome<Self> {
        Ok(Self { plain: storage.build(system, sample, progress)?, guide, storage, others: RefCell::default() })
    }

    /// For a formula of the state. A contact that is stuck ties the speeds once more, which is plainer in a chart.
    pub fn for_formulas(&self, phase: &Phase) -> Outcome<&'a Laws<'a>> {
        let plain = self.plain.kinematics;
        let is_wanted = plain.system.chart.is_none() && phase.0.iter().any(|own| own.grip == Some(Grip::Stuck));
        match is_wanted.then(|| with_evident_chart(plain)).transpose()?.flatten() {
            Some(charted) => self.build(&charted, phase),
            None => self.of(phase),
        }
    }

    fn build(&self, plain: &System, phase: &Phase) -> Outcome<&'a Laws<'a>> {
        let system = self.storage.systems.alloc(plain.in_phase(phase));
        self.storage.build(system, &(self.guide.samples)(system)?[0], &|_| {})
    }

    /// Nothing in the phase may be left to the motion.
    pub fn of(&self, phase: &Phase) -> Outcome<&'a Laws<'a>> {
        let build = || self.build(self.plain.kinematics.system, phase);
        self.others.borrow_mut().entry(phase.clone()).or_insert_with(build).clone()
    }
}
