//! A `where` clause in the engine's terms: the values to put in, and the equations that then hold.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Mechanism;
use super::failure::Outcome;
use super::laws::Integral;
use super::leaves::{Leaves, has_initial_values};
use super::mechanism::Lazy;
use crate::algebra::{Budget, Poly, Role, Shortener, Substitution, Triangular, Value, Var, follows_from};
use crate::expr::{Expr, Frame, Name};
use crate::model::{Given, Target};

/// The work that one reduction by a set of equations may take.
pub const PROOF_WORK: u64 = 300_000;
/// The work for a Gröbner basis, which is tried only on what the sample suggests is zero.
pub const LAST_RESORT_WORK: u64 = 3_000_000;
/// Equations that factor are split into at most this many alternatives.
const MOST_BRANCHES: usize = 16;

/// Speeds are eliminated before coordinates, those before initial values, and parameters last.
pub fn urgency(var: Var) -> Option<u32> {
    let is_number = || Value::from(var).leaves().is_empty();
    (var.role() <= Role::Speed && !var.is_held() && !is_number()).then_some(var.role() as u32)
}

/// Which equations a reduction may use, each kind with those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Using {
    Constraints,
    /// The constraints on the initial values too.
    Start,
    Laws,
}

pub struct Setting {
    pub given: Given,
    /// Whether it says t = 0, which makes the initial values those of the state.
    at_start: bool,
    substitution: RefCell<Substitution>,
    /// What it says of coordinates outside the state, and other values that cannot be put in.
    equations: Vec<Value>,
    constraints: Lazy<Vec<Value>>,
    integrals: Lazy<Vec<Integral>>,
    shorteners: [Lazy<Shortener>; 2],
    branches: [Lazy<Vec<Triangular>>; 3],
}

impl Mechanism<'_> {
    /// The setting that gives no value.
    pub fn locus(&self) -> Outcome<Rc<Setting>> {
        self.setting(&Given::default())
    }

    pub fn setting(&self, given: &Given) -> Outcome<Rc<Setting>> {
        if let Some(known) = self.settings.borrow().get(given) {
            return Ok(known.clone());
        }
        let setting = Rc::new(Setting::new(self, given)?);
        self.settings.borrow_mut().insert(given.clone(), setting.clone());
        Ok(setting)
    }
}

impl Setting {
    fn new(mechanism: &Mechanism, given: &Given) -> Outcome<Self> {
        let time = given.value_of(&Target::Time).map(|time| mechanism.solved(time)).transpose()?;
        let at_start = time.is_some_and(|time| time.is_zero());
        let starts: Vec<_> =
            mechanism.leaves.starts().filter(|_| at_start).map(|(now, then)| (then, Value::from(now))).collect();
        let mut to_now: Substitution = starts.iter().cloned().collect();
        let formal = Name::new("·argument");
        let (mut images, mut functions, mut equations) = (BTreeMap::new(), Vec::new(), Vec::new());
        for assignment in &given.0 {
            if let Target::Function { name, argument } = &assignment.target {
                let body = assignment.value.replace(|node| (node == argument).then(|| Expr::symbol(&formal)));
                functions.push((name.clone(), mechanism.value(&body, Frame::Chart)?));
                continue;
            }
            let target = to_now.apply(&mechanism.value(&assignment.target.expr(), Frame::Chart)?)?;
            let value = to_now.apply(&mechanism.solved(&assignment.value)?)?;
            let is_free = |var: &Var| var.is_leaf() && !images.contains_key(var) && !reaches(&value, *var, &images);
            match target.as_var().filter(is_free) {
                Some(var) => drop(images.insert(var, value)),
                None => equations.push(&target - &value),
            }
        }
        images.extend(starts);
        let substitution = |images: &BTreeMap<Var, Value>, functions: &[(Name, Value)]| {
            let values: Substitution = images.clone().into_iter().collect();
            functions.iter().fold(values, |all, (name, body)| {
                all.with_function(name.clone(), Leaves::constant(&formal), body.clone())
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
            constraints: Lazy::default(),
            integrals: Lazy::default(),
            shorteners: Default::default(),
            branches: Default::default(),
        })
    }

    pub fn apply(&self, value: &Value) -> Outcome<Value> {
        Ok(self.substitution.borrow_mut().apply(value)?)
    }

    /// Whether it picks out instants of a motion, as against whole motions.
    pub fn fixes_instant(&self) -> bool {
        self.given.0.iter().any(|assignment| !assignment.target.is_constant() && !assignment.target.is_initial())
    }

    /// The equations on the state, with the values put in.
    pub fn constraints(&self, mechanism: &Mechanism) -> Outcome<&Vec<Value>> {
        self.constraints.get(|| {
            let own = self.equations.iter().filter(|equation| !has_initial_values(equation));
            mechanism.state_equations()?.iter().chain(own).map(|equation| self.apply(equation)).collect()
        })
    }

    /// The conservation laws, as equations between the state and the start.
    pub fn integrals(&self, mechanism: &Mechanism) -> Outcome<&Vec<Integral>> {
        self.integrals.get(|| if self.at_start { Ok(Vec::new()) } else { mechanism.integrals(self) })
    }

    pub fn equations(&self, mechanism: &Mechanism, using: Using) -> Outcome<Vec<Value>> {
        let mut all = self.constraints(mechanism)?.clone();
        if using >= Using::Start {
            let at_start =
                mechanism.state_equations()?.into_iter().filter(|_| !self.at_start).map(|now| mechanism.at_start(&now));
            for equation in at_start.chain(self.equations.iter().filter(|own| has_initial_values(own)).cloned().map(Ok))
            {
                all.push(self.apply(&equation?)?);
            }
        }
        if using >= Using::Laws {
            all.extend(self.integrals(mechanism)?.iter().map(|integral| integral.equation.clone()));
        }
        all.retain(|equation| !equation.is_zero());
        Ok(all)
    }

    /// Values that equal this one on the constraints, shortest first.
    pub fn spellings(&self, mechanism: &Mechanism, value: &Value) -> Outcome<Vec<Value>> {
        if !value.any_var(|var| var.role() != Role::Parameter) {
            return Ok(vec![value.clone()]);
        }
        let using = if has_initial_values(value) { Using::Start } else { Using::Constraints };
        let shortener =
            self.shorteners[using as usize].get(|| Ok(Shortener::new(&self.equations(mechanism, using)?)))?;
        Ok(shortener.spellings(value))
    }

    pub fn shorten(&self, mechanism: &Mechanism, value: &Value) -> Outcome<Value> {
        Ok(self.spellings(mechanism, value)?.swap_remove(0))
    }

    /// The alternatives that the equations allow, each ready to reduce by.
    pub fn branches(&self, mechanism: &Mechanism, using: Using) -> Outcome<&Vec<Triangular>> {
        self.branches[using as usize].get(|| {
            let mut branches = vec![Vec::new()];
            for equation in self.equations(mechanism, using)? {
                // At chosen instants y y′ = 0 may hold by either factor. All along a motion, a
                // factor that vanishes only now and then does not count, by continuity.
                let factors = if self.fixes_instant() { alternatives(&equation) } else { vec![equation] };
                if branches.len() * factors.len() > MOST_BRANCHES {
                    continue;
                }
                let extended =
                    |branch: &Vec<Value>, factor: &Value| [&branch[..], std::slice::from_ref(factor)].concat();
                branches =
                    branches.iter().flat_map(|branch| factors.iter().map(|factor| extended(branch, factor))).collect();
            }
            let branches = branches.iter().map(|branch| Triangular::new(branch, urgency, PROOF_WORK));
            Ok(branches.filter(|branch| !branch.is_contradictory()).collect())
        })
    }

    /// Whether exact algebra shows it zero by the constraints. The values must be in already.
    pub fn shows_zero(&self, mechanism: &Mechanism, value: &Value) -> Outcome<bool> {
        let using = if has_initial_values(value) || self.given.0.iter().any(|own| own.target.is_initial()) {
            Using::Start
        } else {
            Using::Constraints
        };
        Ok(value.is_zero()
            || self.shorten(mechanism, value).is_ok_and(|short| short.is_zero())
            || self.shows_zero_using(mechanism, value, using)?
            || self.given.0.is_empty()
                && using == Using::Constraints
                && !mechanism.point.shows_nonzero(value)
                && follows_from(value, self.constraints(mechanism)?, Budget::of(LAST_RESORT_WORK)))
    }

    pub fn shows_zero_using(&self, mechanism: &Mechanism, value: &Value, using: Using) -> Outcome<bool> {
        let branches = self.branches(mechanism, using)?;
        Ok(!branches.is_empty() && branches.iter().all(|branch| branch.shows_zero(value)))
    }
}

/// Whether putting in the images, again and again, would bring `var` into the value.
fn reaches(value: &Value, var: Var, images: &BTreeMap<Var, Value>) -> bool {
    value.leaves().iter().any(|leaf| *leaf == var || images.get(leaf).is_some_and(|image| reaches(image, var, images)))
}

/// The factors of an equation that could be the one that vanishes.
fn alternatives(equation: &Value) -> Vec<Value> {
    let may_vanish = |factor: &Poly| !factor.definite().is_some_and(|sign| sign.is_strict());
    let factors = equation.numerator().factors_by_relations().1.into_iter().map(|(factor, _)| factor);
    let factors: Vec<_> = factors.filter(may_vanish).map(Value::from).collect();
    if factors.is_empty() { vec![Value::number(1)] } else { factors }
}
