//! The accelerations and multipliers, solved together.
//!
//! A small system is solved in closed form, in the chart's accelerations. A large one goes by
//! C = DG M⁻¹ DGᵀ with each step of the elimination held, since its closed form grows exponentially.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Mechanism;
use super::constraints::Row;
use super::failure::{Failure, Outcome, listed};
use super::leaves::unknowns_in;
use super::mechanism::Lazy;
use super::setting::PROOF_WORK;
use crate::algebra::{
    self, Budget, Effort, Judge, Point, Poly, Ratio, Role, Substitution, Undefined, Unsolved, Value, Var,
};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Kind, Quantity};
use crate::model::ConstraintKind;

/// The work that a closed form may take: this much, and some more for each equation.
const CLOSED_FORM_WORK: (u64, u64) = (12_000, 300);
/// A closed form reads better as steps if a factor of its determinant has more terms than this,
const LONGEST_DIVISOR: usize = 10;
/// or if it is heavier than this.
const HEAVIEST_CLOSED_FORM: usize = 700;

pub struct Motion {
    pub is_closed: bool,
    pub leaves_some_open: bool,
    /// An unknown that the equations leave open stands for itself.
    solved: RefCell<FxHashMap<Var, Value>>,
    /// Of the chart's new coordinates, where the model's accelerations were solved for.
    chart_accelerations: Lazy<FxHashMap<Var, Value>>,
    point: Lazy<Point>,
}

impl Motion {
    fn is_readable(&self) -> bool {
        self.solved.borrow().values().all(|value| value.weight() <= HEAVIEST_CLOSED_FORM)
    }

    fn new(unknowns: &[Var], values: Vec<Value>, is_closed: bool) -> Self {
        let leaves_some_open = values.iter().any(|value| !unknowns_in(value).is_empty());
        let solved = RefCell::new(unknowns.iter().copied().zip(values).collect());
        Self { is_closed, leaves_some_open, solved, chart_accelerations: Lazy::default(), point: Lazy::default() }
    }
}

/// The number and parameters that a row's entries share, such as 2 l for a rod.
fn common_scale(row: &Row) -> Value {
    let entries: Vec<_> =
        row.gradient.iter().map(|slope| slope.in_chart.numerator()).filter(|entry| !entry.is_zero()).collect();
    let monomial = entries.iter().map(|entry| entry.common_monomial()).reduce(|a, b| a.common(&b)).unwrap_or_default();
    let number = entries.iter().map(|entry| entry.primitive().0.abs()).reduce(|a, b| a.gcd(&b));
    let is_positive = |var: Var| var.is_leaf() && var.role() == Role::Parameter && Poly::from(var).definite().is_some();
    Poly::term(monomial.keeping(is_positive), number.unwrap_or(Ratio::one())).into()
}

impl Mechanism<'_> {
    pub fn motion(&self) -> Outcome<&Motion> {
        self.motion.get(|| {
            match self
                .closed_motion(Self::readable(self.leaves.model.len() + self.rows.len()))?
                .filter(Motion::is_readable)
            {
                Some(motion) => Ok(motion),
                None => self.stepwise_motion(),
            }
        })
    }

    fn with_judge<T>(&self, solve: impl FnOnce(&Judge) -> T) -> Outcome<T> {
        let locus = self.locus()?;
        Ok(solve(&Judge {
            point: &self.point,
            tidy: &|value| locus.shorten(self, value).unwrap_or_else(|_| value.clone()),
        }))
    }

    fn readable(equations: usize) -> Effort {
        let budget = Budget::of(CLOSED_FORM_WORK.0 + CLOSED_FORM_WORK.1 * equations as u64);
        Effort { budget, longest_divisor: LONGEST_DIVISOR }
    }

    pub fn solve_either_way(&self, equations: &[Value], unknowns: &[Var]) -> Outcome<Vec<Value>> {
        Ok(self.with_judge(|judge| {
            match algebra::solve_closed(equations, unknowns, judge, Self::readable(equations.len())) {
                Err(Unsolved::TooLarge) => algebra::solve_stepwise(equations, unknowns, 0, judge),
                closed => closed,
            }
        })??)
    }

    /// Each placed coordinate's acceleration in those of the chart.
    fn placed_acceleration(&self, coordinate: usize) -> Outcome<Value> {
        self.rate(&self.in_chart(&self.leaves.model[coordinate].speed.into())?)
    }

    fn closed_motion(&self, effort: Effort) -> Outcome<Option<Motion>> {
        let model = &self.leaves.model;
        let chart_terms =
            model.iter().map(|jet| Ok(self.in_chart(&jet.position.into())?.terms())).sum::<Outcome<usize>>()?;
        if chart_terms > 24 + 2 * model.len() {
            return Ok(None);
        }
        let placed =
            model.iter().enumerate().map(|(place, jet)| Ok((jet.acceleration, self.placed_acceleration(place)?)));
        let mut placed: Substitution = placed.collect::<Outcome<_>>()?;
        let mut equations =
            (0..model.len()).map(|place| Ok(placed.apply(&self.imbalance(place)?)?)).collect::<Outcome<Vec<_>>>()?;
        for (constraint, row) in self.system.constraints.iter().zip(&self.rows) {
            if constraint.kind == ConstraintKind::Velocity || self.system.chart.is_none() {
                equations.push(placed.apply(&self.on_accelerations(row)?)?);
            }
        }
        let unknowns: Vec<_> =
            self.leaves.state.iter().map(|jet| jet.acceleration).chain(self.leaves.multipliers.clone()).collect();
        match self.with_judge(|judge| algebra::solve_closed(&equations, &unknowns, judge, effort))? {
            Ok(values) => Ok(Some(Motion::new(&unknowns, values, true))),
            Err(Unsolved::TooLarge) => Ok(None),
            Err(unsolved) => Err(self.no_motion(unsolved)),
        }
    }

    fn stepwise_motion(&self) -> Outcome<Motion> {
        let (model, multipliers) = (&self.leaves.model, &self.leaves.multipliers);
        // With unit rows, the unknowns are the forces themselves and C has no lengths in it.
        let shrinks = self.force_scales().iter().map(Value::inverse).collect::<Result<Vec<_>, _>>()?;
        let scaled =
            multipliers.iter().zip(&shrinks).map(|(multiplier, shrink)| (*multiplier, shrink * &(*multiplier).into()));
        let mut scaled: Substitution = scaled.collect();
        let mut equations =
            (0..model.len()).map(|place| Ok(scaled.apply(&self.imbalance(place)?)?)).collect::<Outcome<Vec<_>>>()?;
        for (row, shrink) in self.rows.iter().zip(&shrinks) {
            equations.push(shrink * &self.on_accelerations(row)?);
        }
        let unknowns: Vec<_> = model.iter().map(|jet| jet.acceleration).chain(multipliers.clone()).collect();
        let values = self.with_judge(|judge| algebra::solve_stepwise(&equations, &unknowns, model.len(), judge))?;
        let mut values = values.map_err(|unsolved| self.no_motion(unsolved))?;
        values[model.len()..].iter_mut().zip(&shrinks).for_each(|(value, shrink)| *value = &*value * shrink);
        Ok(Motion::new(&unknowns, values, false))
    }

    /// What to multiply each multiplier by to get the force that the file asks for, or a like one.
    fn force_scales(&self) -> Vec<Value> {
        let mut scales: Vec<_> = self.rows.iter().map(common_scale).collect();
        let is_direct = |expr: &Expr| {
            !expr.contains(|kind| {
                matches!(kind, Kind::Rate(_) | Kind::Initial(_) | Kind::Partial { .. } | Kind::Vector(_))
            })
        };
        let forces = self.system.questions.iter().rev().filter(|question| is_direct(&question.value));
        for force in forces.filter_map(|question| self.value(&question.value, Frame::Chart).ok()) {
            if let [multiplier] = unknowns_in(&force)[..]
                && let Kind::Quantity(Quantity::Multiplier(place)) = multiplier.plain().kind()
                && let Ok(scale) = force.over(&multiplier.into())
                && scale.is_steady()
                && scale.numerator().len() == 1
                && scale.definite().is_some_and(|sign| sign.is_strict())
            {
                scales[*place] = scale;
            }
        }
        scales
    }

    fn no_motion(&self, unsolved: Unsolved) -> Failure {
        let Unsolved::Inconsistent(place) = unsolved else { return unsolved.into() };
        let error = Diagnostic::input("the equations of motion have no solution");
        match self.system.coordinates.get(place) {
            Some(coordinate) => error
                .label(
                    coordinate.span,
                    format!("the forces on `{}` do not balance, and no mass takes them up", coordinate.name),
                )
                .hint("give that part a mass, or a constraint that holds it"),
            None => error.hint("the constraints cannot all be kept as the system moves"),
        }
        .into()
    }

    fn unknown(&self, unknown: Var, motion: &Motion) -> Outcome<Value> {
        if let Some(known) = motion.solved.borrow().get(&unknown) {
            return Ok(known.clone());
        }
        let in_others = match self.leaves.place(unknown) {
            Some(coordinate) => self.placed_acceleration(coordinate)?,
            None => motion.chart_accelerations.get(|| self.chart_accelerations())?[&unknown].clone(),
        };
        let value = self.resolve_by(&in_others, motion)?;
        motion.solved.borrow_mut().insert(unknown, value.clone());
        Ok(value)
    }

    fn chart_accelerations(&self) -> Outcome<FxHashMap<Var, Value>> {
        let all = self.leaves.state.iter().map(|jet| jet.acceleration);
        let new: Vec<_> = all.filter(|acceleration| self.leaves.place(*acceleration).is_none()).collect();
        let values = self.solve_either_way(&self.chart_acceleration_equations(&new)?, &new)?;
        Ok(new.into_iter().zip(values).collect())
    }

    /// With the solution put for accelerations and multipliers. Open ones stay.
    pub fn resolve(&self, value: &Value) -> Outcome<Value> {
        if unknowns_in(value).is_empty() { Ok(value.clone()) } else { self.resolve_by(value, self.motion()?) }
    }

    /// The same with no intermediate, for a proof, if the closed form is within reach.
    pub fn resolve_in_full(&self, value: &Value) -> Outcome<Option<Value>> {
        if self.motion()?.is_closed || unknowns_in(value).is_empty() {
            return self.resolve(value).map(Some);
        }
        let in_full = self
            .motion_in_full
            .get(|| self.closed_motion(Effort { budget: Budget::of(PROOF_WORK), longest_divisor: usize::MAX }))?;
        in_full.as_ref().map(|motion| self.resolve_by(value, motion)).transpose()
    }

    fn resolve_by(&self, value: &Value, motion: &Motion) -> Outcome<Value> {
        let images = unknowns_in(value).into_iter().map(|unknown| Ok((unknown, self.unknown(unknown, motion)?)));
        Ok(images.collect::<Outcome<Substitution>>()?.apply(value)?)
    }

    /// Whether a value, in either frame and with unknowns in it, is clearly not zero at the sample.
    pub fn shows_nonzero_in_motion(&self, value: &Value) -> Outcome<bool> {
        let motion = self.motion()?;
        let point = motion.point.get(|| {
            let at_point = |(unknown, value): (&Var, &Value)| (*unknown, self.point.value(value));
            let solved = self.point.with(motion.solved.borrow().iter().map(at_point));
            let mut placed = Vec::new();
            for (place, jet) in self.leaves.model.iter().enumerate().filter(|_| motion.is_closed) {
                placed.push((jet.acceleration, solved.value(&self.placed_acceleration(place)?)));
            }
            Ok(solved.with(placed))
        })?;
        let is_known = |unknown: &Var| {
            motion.is_closed || self.leaves.place(*unknown).is_some() || unknown.role() == Role::Multiplier
        };
        Ok(match unknowns_in(value).iter().all(is_known) {
            true => point.shows_nonzero(value),
            false => self.point.shows_nonzero(&self.resolve(value)?),
        })
    }

    pub fn check_divisors(&self, value: &Value) -> Outcome<()> {
        for (factor, _) in value.denominator() {
            let factor = factor.clone().into();
            if !self.point.shows_nonzero(&factor) && self.locus()?.shows_zero(self, &factor)? {
                return Err(Undefined::DivisionByZero.into());
            }
        }
        Ok(())
    }

    /// A resolved value, if it is free of what the equations leave open and has no zero divisor.
    pub fn determinate(&self, value: &Value) -> Outcome<Value> {
        self.check_divisors(value)?;
        let open = unknowns_in(value);
        for unknown in &open {
            if self.point.shows_nonzero(&value.partial(*unknown)?) {
                return Err(Failure::Indeterminate(Box::new(self.left_open(*unknown))));
            }
        }
        Ok(open
            .into_iter()
            .map(|unknown| (unknown, Value::default()))
            .collect::<Substitution>()
            .apply(value)?
            .without_removable_poles())
    }

    fn left_open(&self, unknown: Var) -> Diagnostic {
        let constraints = &self.system.constraints;
        let redundant = self
            .leaves
            .multipliers
            .iter()
            .position(|multiplier| *multiplier == unknown)
            .and_then(|place| self.redundant().into_iter().find(|set| set.contains(&place)));
        if let Some(set) = redundant {
            let names = listed(set.iter().map(|place| constraints[*place].label()));
            let error = Diagnostic::input(format!("this is indeterminate: the constraints {names} are dependent"))
                .remark("rigid constraints that repeat each other can share their load in any way")
                .hint("ask for a total, such as `reaction(…)` on a particle, or remove one of them");
            let spans: BTreeSet<_> = set.iter().map(|place| constraints[*place].span).collect();
            return spans.into_iter().fold(error, |error, span| error.label(span, "dependent"));
        }
        let moves_with_it = |jet: &&super::leaves::Jet| {
            self.resolve(&jet.acceleration.into()).is_ok_and(|value| unknowns_in(&value).contains(&unknown))
        };
        let massless = self.leaves.state.iter().zip(self.system.state()).filter(|(jet, _)| moves_with_it(jet));
        let massless: Vec<_> = massless.map(|(_, coordinate)| coordinate).collect();
        let names = listed(massless.iter().map(|coordinate| &coordinate.name));
        let error = Diagnostic::input(format!("this is indeterminate: no mass moves with {names}"))
            .hint("give that part a mass, or a constraint that fixes its motion");
        massless.iter().fold(error, |error, coordinate| error.label(coordinate.span, "massless"))
    }
}
