//! A `where` clause in the engine's terms: the values to put in, and the equations that then hold.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::algebra::{Point, Substitution, Value, Var};
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::constraints::{Constraints, Locus};
use crate::mechanics::dynamics::Solution;
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, Kinematics, Variables, has_initial_values};
use crate::mechanics::lazy::Lazy;
use crate::model::{Given, Target};

/// The system's restrictions, each worked out once.
pub struct Restrictions<'a> {
    constraints: &'a Constraints<'a>,
    evaluator: Evaluator<'a>,
    known: RefCell<FxHashMap<Given, Rc<Restriction<'a>>>>,
}

impl<'a> Restrictions<'a> {
    pub fn new(solution: &'a Solution<'a>) -> Self {
        Self {
            constraints: solution.constraints,
            evaluator: Evaluator::with_solution(solution),
            known: RefCell::default(),
        }
    }

    /// The restriction that gives no value.
    pub fn none(&self) -> Outcome<Rc<Restriction<'a>>> {
        self.by(&Given::default())
    }

    pub fn by(&self, given: &Given) -> Outcome<Rc<Restriction<'a>>> {
        if let Some(known) = self.known.borrow().get(given) {
            return Ok(known.clone());
        }
        let restriction = Rc::new(Restriction::new(self.constraints, self.evaluator, given)?);
        self.known.borrow_mut().insert(given.clone(), restriction.clone());
        Ok(restriction)
    }
}

/// The system restricted to the values of one `where`.
pub struct Restriction<'a> {
    pub constraints: &'a Constraints<'a>,
    pub given: Given,
    /// Whether it says t = 0, which makes the initial values those of the state.
    pub at_start: bool,
    substitution: RefCell<Substitution>,
    /// What it says of coordinates outside the state, and other values that cannot be put in.
    equations: Vec<Value>,
    locus: Lazy<Rc<Locus>>,
    locus_with_start: Lazy<Locus>,
}

impl<'a> Restriction<'a> {
    fn new(constraints: &'a Constraints<'a>, evaluator: Evaluator, given: &Given) -> Outcome<Self> {
        let Kinematics { variables, assumed, .. } = constraints.kinematics;
        let time = given.value_of(&Target::Time).map(|time| evaluator.solved(time)).transpose()?;
        let at_start = time.is_some_and(|time| time.is_zero());
        let starts: Vec<_> =
            variables.starts().filter(|_| at_start).map(|(now, then)| (then, Value::from(now))).collect();
        let mut to_now = Substitution::new(assumed, starts.clone());
        let formal = |index: usize| Name::subscripted("·argument", index);
        let (mut images, mut functions, mut equations) = (BTreeMap::new(), Vec::new(), Vec::new());
        for assignment in given.0.iter().filter(|own| own.target.is_equation()) {
            if let Target::Function { name, arguments } = &assignment.target {
                let body = assignment.value.replace(|node| {
                    arguments.iter().position(|own| own == node).map(|index| Expr::symbol(&formal(index)))
                });
                functions.push((name.clone(), evaluator.value(&body, Frame::Chart)?));
                continue;
            }
            let target = to_now.apply(&evaluator.value(&assignment.target.expr(), Frame::Chart)?)?;
            let value = to_now.apply(&evaluator.solved(&assignment.value)?)?;
            let is_free = |var: &Var| var.is_symbol() && !images.contains_key(var) && !reaches(&value, *var, &images);
            match target.as_var().filter(is_free) {
                Some(var) => drop(images.insert(var, value)),
                None => equations.push(&target - &value),
            }
        }
        images.extend(starts);
        let substitution = |images: &BTreeMap<Var, Value>, functions: &[(Name, Value)]| {
            let values = Substitution::new(assumed, images.clone());
            functions.iter().fold(values, |all, (name, body)| {
                let count = constraints
                    .kinematics
                    .system
                    .functions
                    .iter()
                    .find(|own| own.name == *name)
                    .map_or(0, |own| own.arguments.len());
                all.with_function(
                    name.clone(),
                    (0..count).map(|index| Variables::constant(&formal(index))).collect(),
                    body.clone(),
                )
            })
        };
        // Values may mention other targets; each round doubles the depth that is written out.
        for _ in 0..=given.0.len().max(1).ilog2() + 1 {
            let mut known = substitution(&images, &functions);
            for value in images.values_mut().chain(functions.iter_mut().map(|(_, body)| body)) {
                *value = known.apply(value)?;
            }
        }
        Ok(Self {
            given: given.clone(),
            at_start,
            substitution: RefCell::new(substitution(&images, &functions)),
            equations,
            constraints,
            locus: Lazy::default(),
            locus_with_start: Lazy::default(),
        })
    }

    pub fn apply(&self, value: &Value) -> Outcome<Value> {
        Ok(self.substitution.borrow_mut().apply(value)?)
    }

    /// Whether it picks out instants of a motion, as against whole motions.
    pub fn fixes_instant(&self) -> bool {
        self.given.0.iter().any(|assignment| !assignment.target.holds_throughout())
    }

    /// Of the equations on the state, with the values put in.
    pub fn locus(&self) -> Outcome<&Locus> {
        let locus = self.locus.get(|| {
            if self.given.0.is_empty() {
                return Ok(self.constraints.locus.clone());
            }
            let own = self.equations.iter().filter(|equation| !has_initial_values(equation));
            let all = self.constraints.locus.equations().iter().chain(own).map(|equation| self.apply(equation));
            Ok(Rc::new(Locus::new(
                all.collect::<Outcome<_>>()?,
                self.fixes_instant(),
                &self.constraints.kinematics.assumed,
            )))
        });
        Ok(locus?)
    }

    /// A state on that locus. Only parameters and functions may be given.
    pub fn point(&self) -> Outcome<Point> {
        match self.given.0.is_empty() {
            true => Ok(self.constraints.point.clone()),
            false => self.constraints.kinematics.sample_on(self.locus()?.equations()),
        }
    }

    /// With the equations on the initial values too.
    pub fn locus_with_start(&self) -> Outcome<&Locus> {
        self.locus_with_start.get(|| {
            let on_state = self.constraints.locus.equations().iter().filter(|_| !self.at_start);
            let at_start = on_state.map(|now| self.constraints.kinematics.at_start(now));
            let own = self.equations.iter().filter(|own| has_initial_values(own)).cloned().map(Ok);
            let more = at_start.chain(own).map(|equation| self.apply(&equation?));
            Ok(self.locus()?.and(more.collect::<Outcome<Vec<_>>>()?))
        })
    }

    /// Values that equal this one on the constraints, shortest first.
    pub fn spellings(&self, value: &Value) -> Outcome<Vec<Value>> {
        if !value.any_var(Var::varies) {
            return Ok(vec![value.clone()]);
        }
        Ok(if has_initial_values(value) { self.locus_with_start()? } else { self.locus()? }.spellings(value))
    }

    pub fn shorten(&self, value: &Value) -> Outcome<Value> {
        Ok(self.spellings(value)?.swap_remove(0))
    }

    /// Whether exact algebra shows it zero by the constraints. The values must be in already.
    pub fn shows_zero(&self, value: &Value) -> Outcome<bool> {
        let needs_start = has_initial_values(value) || self.given.has_start();
        if self.given.0.is_empty() && !needs_start {
            return Ok(self.constraints.shows_zero(value));
        }
        Ok(value.is_zero()
            || self.shorten(value).is_ok_and(|short| short.is_zero())
            || if needs_start { self.locus_with_start()? } else { self.locus()? }.reduces_to_zero(value))
    }
}

/// Whether putting in the images, again and again, would bring `var` into the value.
fn reaches(value: &Value, var: Var, images: &BTreeMap<Var, Value>) -> bool {
    value
        .symbols()
        .iter()
        .any(|symbol| *symbol == var || images.get(symbol).is_some_and(|image| reaches(image, var, images)))
}
