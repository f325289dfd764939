//! The solution of the equations of motion, put into values.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::equations::Equations;
use super::unknowns::Unknowns;
use crate::algebra::{Budget, Effort, Point, Scrutiny, Substitution, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::mechanics::constraints::{Constraints, PROOF_WORK};
use crate::mechanics::failure::{Failure, Outcome, listed, undecided};
use crate::mechanics::kinematics::{Evaluate, Jet, Kinematics, unknowns_in};
use crate::mechanics::lazy::Lazy;

pub struct Solution<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub constraints: &'a Constraints<'a>,
    pub equations: &'a Equations<'a>,
    leaves_some_open: bool,
    /// As it is printed.
    readable: Solved,
    /// In closed form, where that is in steps.
    in_full: Lazy<Option<Solved>>,
    /// The sample, with the unknowns.
    point: Lazy<Point>,
}

/// One way of solving, with the other accelerations that have followed from it.
struct Solved {
    is_closed: bool,
    values: RefCell<FxHashMap<Var, Value>>,
    /// Of the chart's new coordinates, where the model's accelerations were solved for.
    chart_accelerations: Lazy<FxHashMap<Var, Value>>,
}

impl From<Unknowns> for Solved {
    fn from(Unknowns { is_closed, values }: Unknowns) -> Self {
        Self { is_closed, values: RefCell::new(values), chart_accelerations: Lazy::default() }
    }
}

impl<'a> Solution<'a> {
    pub fn new(equations: &'a Equations<'a>, evaluator: &dyn Evaluate) -> Outcome<Self> {
        let unknowns = equations.solve(evaluator)?;
        Ok(Self {
            kinematics: equations.kinematics,
            constraints: equations.constraints,
            equations,
            leaves_some_open: unknowns.values.values().any(|value| !unknowns_in(value).is_empty()),
            readable: unknowns.into(),
            in_full: Lazy::default(),
            point: Lazy::default(),
        })
    }

    pub fn is_closed(&self) -> bool {
        self.readable.is_closed
    }

    pub fn leaves_some_open(&self) -> bool {
        self.leaves_some_open
    }

    fn unknown(&self, unknown: Var, solved: &Solved) -> Outcome<Value> {
        if let Some(known) = solved.values.borrow().get(&unknown) {
            return Ok(known.clone());
        }
        let in_others = match self.kinematics.variables.index(unknown) {
            Some(coordinate) => self.kinematics.placed_acceleration(coordinate)?,
            None => solved.chart_accelerations.get(|| self.chart_accelerations())?[&unknown].clone(),
        };
        let value = self.resolve_by(&in_others, solved)?;
        solved.values.borrow_mut().insert(unknown, value.clone());
        Ok(value)
    }

    fn chart_accelerations(&self) -> Outcome<FxHashMap<Var, Value>> {
        let all = self.kinematics.variables.state.iter().map(|jet| jet.acceleration);
        let new: Vec<_> = all.filter(|acceleration| self.kinematics.variables.index(*acceleration).is_none()).collect();
        let values = self.constraints.solve_either_way(&self.kinematics.chart_acceleration_equations(&new)?, &new)?;
        Ok(new.into_iter().zip(values).collect())
    }

    /// With the solution put for accelerations and multipliers. Open ones stay.
    pub fn resolve(&self, value: &Value) -> Outcome<Value> {
        if unknowns_in(value).is_empty() { Ok(value.clone()) } else { self.resolve_by(value, &self.readable) }
    }

    /// The same with no intermediate, for a proof, if the closed form is within reach.
    pub fn resolve_in_full(&self, value: &Value) -> Outcome<Option<Value>> {
        if self.is_closed() || unknowns_in(value).is_empty() {
            return self.resolve(value).map(Some);
        }
        let in_full = self.in_full.get(|| {
            Ok(self
                .equations
                .solve_closed(Effort { budget: Budget::of(PROOF_WORK), longest_divisor: usize::MAX })?
                .map(Solved::from))
        })?;
        in_full.as_ref().map(|solved| self.resolve_by(value, solved)).transpose()
    }

    fn resolve_by(&self, value: &Value, solved: &Solved) -> Outcome<Value> {
        let images = unknowns_in(value).into_iter().map(|unknown| Ok((unknown, self.unknown(unknown, solved)?)));
        Ok(Substitution::new(&self.kinematics.assumed, images.collect::<Outcome<Vec<_>>>()?).apply(value)?)
    }

    /// Whether a value, in either frame and with unknowns in it, is seen not to be zero by a quick look at the sample.
    pub fn shows_nonzero_in_motion(&self, value: &Value) -> Outcome<bool> {
        let solved = &self.readable;
        let point = self.point.get(|| {
            let moving = self.constraints.point.with(solved.values.borrow().clone());
            let mut placed = Vec::new();
            for (index, jet) in self.kinematics.variables.model.iter().enumerate().filter(|_| solved.is_closed) {
                placed.push((jet.acceleration, self.kinematics.placed_acceleration(index)?));
            }
            Ok(moving.with(placed))
        })?;
        let is_known = |unknown: &Var| {
            solved.is_closed
                || self.kinematics.variables.index(*unknown).is_some()
                || unknown.kind() == SymbolKind::Multiplier
        };
        Ok(match unknowns_in(value).iter().all(is_known) {
            true => point.shows_nonzero(value, Scrutiny::Quick),
            false => self.constraints.point.shows_nonzero(&self.resolve(value)?, Scrutiny::Quick),
        })
    }

    /// A resolved value, if it is free of what the equations leave open and has no zero divisor.
    pub fn determinate(&self, value: &Value) -> Outcome<Value> {
        self.constraints.check_divisors(value)?;
        let open = unknowns_in(value);
        for unknown in &open {
            let error = match self.constraints.is_zero(&value.partial(*unknown, &self.kinematics.assumed)?) {
                Some(true) => continue,
                Some(false) if self.is_shown_open(*unknown)? => self.left_open(*unknown),
                _ => undecided("the equations of motion determine this"),
            };
            return Err(Failure::Indeterminate(Box::new(error)));
        }
        Ok(Substitution::new(&self.kinematics.assumed, open.into_iter().map(|unknown| (unknown, Value::default())))
            .apply(value)?
            .without_removable_poles())
    }

    /// Whether exact algebra shows that the equations hold for any value of this unknown, which found no pivot.
    fn is_shown_open(&self, unknown: Var) -> Outcome<bool> {
        if !self.constraints.redundant.is_empty() {
            return self.constraints.rank_is_proved();
        }
        for coordinate in 0..self.equations.inertia.len() {
            let change =
                self.resolve(&self.equations.imbalance(coordinate)?)?.partial(unknown, &self.kinematics.assumed)?;
            if self.constraints.is_zero(&change) != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn left_open(&self, unknown: Var) -> Diagnostic {
        let constraints = &self.kinematics.system.constraints;
        let redundant = self
            .kinematics
            .variables
            .multipliers
            .iter()
            .position(|multiplier| *multiplier == unknown)
            .and_then(|index| self.constraints.redundant.iter().find(|set| set.contains(&index)));
        if let Some(set) = redundant {
            let names = listed(set.iter().map(|index| constraints[*index].label()));
            let error = Diagnostic::input(format!("this is indeterminate: the constraints {names} are dependent"))
                .remark("rigid constraints that repeat each other can share their load in any way")
                .hint("ask for a total, such as `reaction(…)` on a particle, or remove one of them");
            let spans: BTreeSet<_> = set.iter().map(|index| constraints[*index].span).collect();
            return spans.into_iter().fold(error, |error, span| error.label(span, "dependent"));
        }
        let moves_with_it = |jet: &&Jet| {
            self.resolve(&jet.acceleration.into()).is_ok_and(|value| unknowns_in(&value).contains(&unknown))
        };
        let massless = self
            .kinematics
            .variables
            .state
            .iter()
            .zip(self.kinematics.system.state())
            .filter(|(jet, _)| moves_with_it(jet));
        let massless: Vec<_> = massless.map(|(_, coordinate)| coordinate).collect();
        let names = listed(massless.iter().map(|coordinate| &coordinate.name));
        let error = Diagnostic::input(format!("this is indeterminate: no mass moves with {names}"))
            .hint("give that part a mass, or a constraint that fixes its motion");
        massless.iter().fold(error, |error, coordinate| error.label(coordinate.span, "massless"))
    }
}
