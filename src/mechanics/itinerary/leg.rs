//! The motion within one phase from one state, up to the first zero of some values: by its solution in time, or else by
//! its conservation laws.

use std::rc::Rc;

use super::branch::{Branch, is_unknown};
use crate::algebra::{Scrutiny, Substitution, SymbolKind, Value, Var};
use crate::expr::{Expr, Name};
use crate::mechanics::closed_forms::{
    Before, Curve, Regime, common_zeros, for_being_real, in_regime, not_found, since_epoch,
};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::{Variables, has_initial_values};
use crate::mechanics::layers::Layers;
use crate::model::{Assignment, Given, Sample, Target};

/// An integrated state is a root if it is this near.
const NEAR: f64 = 1e-5;

#[derive(Clone)]
pub struct Leg<'b, 'a> {
    pub layers: &'a Layers<'a>,
    pub laws: &'a Laws<'a>,
    pub branch: &'b Branch,
    /// The values of the parameters, and of the start of the whole motion.
    pub start: Given,
    /// The position and then the speed of each coordinate of the state.
    pub state: Vec<Value>,
    pub time: Value,
}

/// The state at the first zero, and the time.
pub type Arrival = (Vec<Value>, Value);

impl Before for Leg<'_, '_> {
    fn at(&self, value: &Value) -> Outcome<Value> {
        self.put(&self.laws.restrictions.by(&self.start)?.apply(value)?, self.state.iter().cloned(), self.time.clone())
    }

    fn sign(&self, value: &Value) -> Outcome<i64> {
        self.branch.sign(value)
    }
}

impl<'a> Leg<'_, 'a> {
    pub fn variables(&self) -> impl Iterator<Item = Var> {
        self.laws.kinematics.variables.state.iter().flat_map(|jet| [jet.position, jet.speed])
    }

    pub fn clock(&self) -> Var {
        self.laws.kinematics.variables.time
    }

    pub fn put(&self, value: &Value, state: impl IntoIterator<Item = Value>, time: Value) -> Outcome<Value> {
        let images = self.variables().zip(state).chain([(self.clock(), time)]);
        Ok(Substitution::new(&self.laws.kinematics.assumed, images).apply(value)?)
    }

    /// As a function of the state in this phase.
    pub fn read(&self, expr: &Expr) -> Outcome<Value> {
        self.laws.restrictions.by(&self.start)?.apply(&self.laws.evaluator.solved(expr)?)
    }

    pub fn now(&self, expr: &Expr) -> Outcome<Value> {
        self.at(&self.read(expr)?)
    }

    /// The sign that it has now or, if that is 0, is about to take.
    pub fn trend(&self, expr: &Expr) -> Outcome<i64> {
        let mut value = self.read(expr)?;
        for _ in 0..4 {
            match self.sign(&self.at(&value)?)? {
                0 => value = self.laws.solution.resolve(&self.laws.kinematics.rate(&value)?)?,
                sign => return Ok(sign),
            }
        }
        Ok(0)
    }

    fn constants(&self) -> Outcome<Rc<Restriction<'a>>> {
        self.laws.restrictions.by(&self.start.keeping(Target::is_constant))
    }

    /// With the state at the start of this leg for the initial values.
    fn restarted_here(&self, value: &Value) -> Outcome<Value> {
        let starts =
            self.laws.kinematics.variables.state.iter().flat_map(|jet| [jet.initial_position, jet.initial_speed]);
        Ok(Substitution::new(&self.laws.kinematics.assumed, starts.zip(self.state.iter().cloned())).apply(value)?)
    }

    pub fn accelerations(&self) -> Outcome<Vec<Value>> {
        self.laws.kinematics.variables.state.iter().map(|jet| self.read(&jet.acceleration.plain())).collect()
    }

    pub fn is_autonomous(&self) -> Outcome<bool> {
        Ok(!self.accelerations()?.iter().any(|own| own.has(SymbolKind::Time)))
    }

    /// Each variable of the state in the time since the start of the leg, if it has a closed form.
    pub fn solution(&self) -> Outcome<Vec<Option<Value>>> {
        let (constants, is_driven_since) = (self.constants()?, !self.time.is_zero() && !self.is_autonomous()?);
        let epoch = Variables::constant(&Name::new("·epoch"));
        let solve = |variable: Var| match is_driven_since {
            true => since_epoch(self.laws, variable, epoch, &constants),
            false => in_regime(self.laws, &variable.into(), &constants, Regime::Oscillating),
        };
        // On a curved constraint the rates grow without ever meeting a linear equation.
        let is_flat = |tie: &Value| {
            self.variables()
                .all(|own| tie.partial(own, &self.laws.kinematics.assumed).is_ok_and(|slope| slope.is_steady()))
        };
        let applies = constants.locus()?.equations().iter().all(is_flat);
        let own = |variable: Var| {
            let found = applies.then(|| solve(variable).ok()?).flatten();
            let Some((solution, squares)) = found else { return Ok(None) };
            squares.into_iter().for_each(|own| self.branch.presume(own));
            Ok(self
                .restarted_here(&solution)
                .ok()
                .and_then(|own| own.at(epoch, &self.time, &self.laws.kinematics.assumed).ok()))
        };
        self.variables().map(own).collect()
    }

    /// A value in the time since the start of the leg.
    pub fn along(&self, value: &Value, solution: &[Option<Value>]) -> Option<Value> {
        let state = self
            .variables()
            .zip(solution)
            .map(|(variable, own)| own.clone().or((!value.holds(variable)).then(Value::default)));
        self.put(value, state.collect::<Option<Vec<_>>>()?, &self.time + &self.clock().into()).ok()
    }

    pub fn curve(&self, value: Value) -> Curve<'a, 'a> {
        Curve {
            laws: self.laws,
            assumed: &self.laws.kinematics.assumed,
            value,
            variable: self.clock(),
            margins: vec![(self.clock().into(), true)],
        }
    }

    /// Of a value in the time since the start of the leg.
    pub fn first_root(&self, value: &Value) -> Outcome<Option<Value>> {
        if !value.holds(self.clock()) {
            return Ok(None);
        }
        let roots = self.curve(value.clone()).zeros(value, 2)?.ok_or_else(|| not_found("instant"))?;
        let (known, mut first) = (for_being_real(value), None);
        'roots: for root in roots.values {
            for margin in for_being_real(&root).into_iter().filter(|own| !known.contains(own)) {
                if self.sign(&margin)? < 0 {
                    continue 'roots;
                }
            }
            if self.sign(&root)? > 0 {
                first = self.earlier(first, Some(root))?;
            }
        }
        Ok(first)
    }

    fn earlier(&self, a: Option<Value>, b: Option<Value>) -> Outcome<Option<Value>> {
        Ok(match (a, b) {
            (Some(a), Some(b)) => Some(if self.sign(&(&a - &b))? > 0 { b } else { a }),
            (a, b) => a.or(b),
        })
    }

    pub fn after(&self, solution: &[Option<Value>], duration: &Value) -> Outcome<Arrival> {
        let there = |own: &Option<Value>| {
            own.as_ref()
                .map_or(Ok(self.branch.unknown()), |own| own.at(self.clock(), duration, &self.laws.kinematics.assumed))
        };
        Ok((solution.iter().map(there).collect::<Result<_, _>>()?, &self.time + duration))
    }

    /// `None` if none of these ever vanishes. What vanishes all along does not count.
    pub fn first_zero(&self, values: &[Value]) -> Outcome<Option<Arrival>> {
        let solution = self.solution()?;
        let Some(curves) = values.iter().map(|own| self.along(own, &solution)).collect::<Option<Vec<_>>>() else {
            return self.by_laws(values, &solution);
        };
        let first = curves.iter().try_fold(None, |first, own| self.earlier(first, self.first_root(own)?))?;
        first.map(|duration| self.after(&solution, &duration)).transpose()
    }

    /// The laws give a few states at which a value vanishes, and an integration says which of them comes first.
    fn by_laws(&self, values: &[Value], solution: &[Option<Value>]) -> Outcome<Option<Arrival>> {
        let (kinematics, missing) = (self.laws.kinematics, || not_found("instant"));
        if self.state.iter().chain(values).any(has_initial_values)
            || !self.is_autonomous()?
            || values.iter().any(|own| own.has(SymbolKind::Time))
        {
            return Err(missing());
        }
        let in_numbers = |value: &Value| {
            let unknowns =
                value.symbols().into_iter().filter(|own| is_unknown(*own)).map(|own| (own, Value::default()));
            Outcome::Ok(Substitution::new(&kinematics.assumed, unknowns).apply(value)?.plain())
        };
        let mut given = self.constants()?.given.clone();
        for (own, state) in kinematics.system.state().iter().zip(self.state.chunks(2)) {
            let targets = [Target::InitialCoordinate(own.name.clone()), Target::InitialSpeed(own.name.clone())];
            for (target, value) in targets.into_iter().zip(state) {
                given.0.push(Assignment { target, value: in_numbers(value)? });
            }
        }
        self.branch.is_guided.set(true);
        let sightings = (self.layers.guide.first_zeros)(
            kinematics.system,
            &given,
            &values.iter().map(Value::plain).collect::<Vec<_>>(),
        );
        let (mut roots, mut outcomes) = (vec![None; values.len()], Vec::new());
        for (first, sample) in sightings {
            let point = kinematics.variables.point(&sample);
            if self.branch.presumed.borrow().iter().any(|own| point.sign(own).is_some_and(|sign| sign.is_lt())) {
                continue;
            }
            let outcome = first.map(|index| {
                if roots[index].is_none() {
                    roots[index] = Some(self.roots(&values[index], solution)?);
                }
                roots[index].iter().flatten().find(|root| self.is_near(root, &sample)).cloned().ok_or_else(missing)
            });
            let outcome = outcome.transpose()?;
            outcomes.extend((!outcomes.contains(&outcome)).then_some(outcome));
        }
        let Some(root) = outcomes.get(self.branch.choose(outcomes.len())).ok_or_else(missing)? else { return Ok(None) };
        let known: Vec<Value> = self.state.iter().flat_map(for_being_real).collect();
        root.iter()
            .flatten()
            .flat_map(for_being_real)
            .filter(|own| !known.contains(own))
            .for_each(|own| self.branch.presume(own));
        Ok(Some((
            root.iter().map(|own| own.clone().unwrap_or_else(|| self.branch.unknown())).collect(),
            self.branch.unknown(),
        )))
    }

    /// The states on the constraints at which the laws allow a value to vanish. They say nothing of some variables.
    fn roots(&self, value: &Value, solution: &[Option<Value>]) -> Outcome<Vec<Vec<Option<Value>>>> {
        let (laws, constants) = (self.laws, self.constants()?);
        let mut equations = match laws.without_speeds(std::slice::from_ref(value), &constants)? {
            Some((eliminated, _)) => eliminated,
            None => laws.positions_where(value, &constants)?,
        };
        equations.extend(laws.integrals(&constants)?.each.iter().map(|own| own.equation.clone()));
        equations.extend(constants.locus()?.equations().iter().chain([value]).cloned());
        let mut equations = equations.iter().map(|own| self.restarted_here(own)).collect::<Outcome<Vec<_>>>()?;
        let constant = |(variable, own): (Var, &Option<Value>)| {
            Some(own.as_ref().filter(|own| !own.holds(self.clock()))? - &variable.into())
        };
        equations.extend(self.variables().zip(solution).filter_map(constant));
        let unknowns: Vec<Var> =
            self.variables().filter(|variable| equations.iter().any(|own| own.holds(*variable))).collect();
        let whole = |row: Vec<Value>| {
            self.variables()
                .map(|variable| Some(row[unknowns.iter().position(|own| *own == variable)?].clone()))
                .collect()
        };
        Ok(common_zeros(laws, &equations, &unknowns, &[], "states")?.rows.into_iter().map(whole).collect())
    }

    fn is_near(&self, root: &[Option<Value>], sample: &Sample) -> bool {
        let point = self.laws.kinematics.variables.point(sample);
        let Some(there) = point.valuations(Scrutiny::Quick).next() else { return false };
        let size = self.variables().map(|own| there.var(own).magnitude().to_f64()).fold(0.0, f64::max);
        let is_near = |(variable, value): (Var, &Option<Value>)| {
            value.as_ref().is_none_or(|own| there.value(&(own - &variable.into())).magnitude() <= NEAR * size)
        };
        self.variables().zip(root).all(is_near)
    }
}
