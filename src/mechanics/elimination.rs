//! Writing a value in other variables: without speeds, or in those that `derive … in` lists.

use std::collections::BTreeSet;

use super::Mechanism;
use super::failure::Outcome;
use super::laws::{Integral, is_energy};
use super::setting::{Setting, Using, urgency};
use crate::algebra::{Role, Triangular, Value, Var};
use crate::derivation::LawKind;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame};

/// The work that one attempt at elimination may take.
const ELIMINATION_WORK: u64 = 60_000;

fn has_speeds(values: &[Value]) -> bool {
    values.iter().any(|value| value.has(Role::Speed))
}

impl Mechanism<'_> {
    /// The values with their speeds removed by conservation laws, and those laws, if that can be done.
    pub fn without_speeds(&self, values: &[Value], setting: &Setting) -> Outcome<Option<(Vec<Value>, Vec<LawKind>)>> {
        if !has_speeds(values) || values.iter().any(|value| value.any_var(Var::is_held)) {
            return Ok(None);
        }
        let integrals = setting.integrals(self)?;
        let momenta: Vec<_> = integrals.iter().filter(|integral| !is_energy(&integral.kind)).collect();
        // Momenta give the speeds themselves; the energy gives only a square.
        for laws in [momenta, integrals.iter().collect()] {
            let Some(needed) = self.needed_laws(values, &laws, setting)?.filter(|needed| !needed.is_empty()) else {
                continue;
            };
            let own: Vec<_> = needed.iter().map(|integral| integral.equation.clone()).collect();
            let constraints = setting.constraints(self)?;
            if self.differ_between_roots(values, &needed, constraints)? {
                continue;
            }
            let with_constraints = (!constraints.is_empty()).then(|| [&constraints[..], &own].concat());
            for equations in [own].into_iter().chain(with_constraints) {
                let of_state = |var: Var| urgency(var).filter(|_| var.role() >= Role::Coordinate);
                let rules = Triangular::new(&equations, of_state, ELIMINATION_WORK);
                let reduced = values.iter().map(|value| rules.reduce(value)).collect::<Result<Vec<_>, _>>();
                if let Some(reduced) = reduced.ok().filter(|reduced| !has_speeds(reduced)) {
                    return Ok(Some((reduced, needed.iter().map(|integral| integral.kind.clone()).collect())));
                }
            }
        }
        Ok(None)
    }

    /// What the laws say of the positions at the instants when an equation in the speeds holds, as at a turning point.
    pub fn positions_where(&self, equation: &Value, setting: &Setting) -> Outcome<Vec<Value>> {
        let laws = setting.integrals(self)?.iter().map(|integral| &integral.equation);
        let on_speeds = setting.constraints(self)?.iter().filter(|own| own.has(Role::Speed));
        let equations: Vec<_> = [equation].into_iter().chain(on_speeds).chain(laws).cloned().collect();
        let rules = Triangular::new(&equations, |var| var.has(Role::Speed).then_some(1), ELIMINATION_WORK);
        Ok(rules.eliminants().iter().cloned().map(Value::from).collect())
    }

    /// The laws that the values' dependence on the speeds goes through, judged at the sample.
    fn needed_laws<'i>(
        &self,
        values: &[Value],
        laws: &[&'i Integral],
        setting: &Setting,
    ) -> Outcome<Option<Vec<&'i Integral>>> {
        let constraints = setting.constraints(self)?;
        let known: Vec<_> = constraints.iter().chain(laws.iter().map(|integral| &integral.equation)).cloned().collect();
        let mut needed = BTreeSet::new();
        for value in values {
            let all = [&known[..], std::slice::from_ref(value)].concat();
            let Some(Some(on)) = self.speed_dependencies(&all)?.pop() else { return Ok(None) };
            needed.extend(on.into_iter().filter_map(|place| place.checked_sub(constraints.len())));
        }
        Ok(Some(needed.into_iter().map(|place| laws[place]).collect()))
    }

    /// The energy fixes the speeds only up to a reflection. Whether the values differ at the sample's
    /// mirror image, as θ′ does, which saves an elimination that is bound to fail.
    fn differ_between_roots(&self, values: &[Value], laws: &[&Integral], constraints: &[Value]) -> Outcome<bool> {
        let Some(energy) = laws.iter().find(|law| is_energy(&law.kind)) else { return Ok(false) };
        let speeds: Vec<_> = self.leaves.state.iter().map(|jet| jet.speed).collect();
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let across = |mut vector: Vec<f64>, normals: &[Vec<f64>]| {
            for normal in normals {
                let along = dot(&vector, normal) / dot(normal, normal);
                vector.iter_mut().zip(normal).for_each(|(own, normal)| *own -= along * normal);
            }
            vector
        };
        let mut normals = Vec::new();
        for linear in constraints.iter().chain(laws.iter().filter(|law| !is_energy(&law.kind)).map(|law| &law.equation))
        {
            let gradient = speeds.iter().map(|speed| Ok(self.point.value(&linear.partial(*speed)?)));
            let normal = across(gradient.collect::<Outcome<_>>()?, &normals);
            normals.extend((dot(&normal, &normal) > 1e-18).then_some(normal));
        }
        let direction = across((1..=speeds.len()).map(|place| (place as f64).cos()).collect(), &normals);
        let moved = |step: f64| {
            self.point.with(
                speeds
                    .iter()
                    .zip(&direction)
                    .map(|(speed, by)| (*speed, self.point.value(&(*speed).into()) + step * by)),
            )
        };
        let [behind, here, ahead] = [-1.0, 0.0, 1.0].map(|step| moved(step).value(&energy.equation));
        let mirror = moved((behind - ahead) / (ahead + behind - 2.0 * here));
        let differs = |value: &Value| {
            let (own, mirrored) = (self.point.value(value), mirror.value(value));
            (own - mirrored).abs() > 1e-6 * (1.0 + own.abs())
        };
        Ok(values.iter().any(differs))
    }

    /// The value in the listed variables and named expressions, and parameters, alone.
    pub fn in_terms_of(&self, value: &Value, listed: &[Expr], setting: &Setting) -> Outcome<Result<Value, Diagnostic>> {
        let (mut allowed, mut definitions) = (BTreeSet::new(), Vec::new());
        for expr in listed {
            let meaning = self.solved(expr)?;
            let leaf = meaning.as_var().filter(|var| var.plain() == *expr).unwrap_or_else(|| {
                let role = meaning.vars().into_iter().map(Var::role).max().unwrap_or(Role::Parameter);
                Var::leaf(expr.clone(), role)
            });
            allowed.insert(leaf);
            definitions.push(&Value::from(leaf) - &setting.apply(&meaning)?);
        }
        definitions.retain(|definition| !definition.is_zero());
        let unwanted = |value: &Value| -> Vec<Var> {
            value
                .leaves()
                .into_iter()
                .filter(|leaf| leaf.role() != Role::Parameter && !allowed.contains(leaf))
                .collect()
        };
        // A name for parameters alone, such as ω for √(g/l), is to be used although they are allowed.
        let named: BTreeSet<_> =
            definitions.iter().filter(|definition| definition.is_steady()).flat_map(Value::atoms).collect();
        let to_remove = |var: Var| match unwanted(&var.into()).into_iter().map(Var::role).max() {
            Some(role) => Some(role as u32),
            None => (named.contains(&var) && !allowed.contains(&var)).then(|| urgency(var))?,
        };
        let mut left = Vec::new();
        for using in [None, Some(Using::Constraints), Some(Using::Laws)] {
            let known = using.map(|using| setting.equations(self, using)).transpose()?.unwrap_or_default();
            let reduced =
                Triangular::new(&[&definitions[..], &known].concat(), to_remove, ELIMINATION_WORK).reduce(value)?;
            if unwanted(&reduced).is_empty() {
                return Ok(Ok(reduced));
            }
            if left.is_empty() {
                left = unwanted(&reduced);
            }
        }
        Ok(Err(Diagnostic::input("this cannot be written in the listed variables alone")
            .showing("what is left over is", Expr::vector(left.into_iter().map(Var::plain).collect()))
            .hint("add that to the list after `in`")))
    }

    /// The initial value of an expression that is itself conserved.
    pub fn constant_value(&self, expr: &Expr, setting: &Setting) -> Outcome<Option<Value>> {
        let constants = self.setting(&setting.given.keeping(|target| target.is_constant()))?;
        let rate = self.value(&expr.clone().rate(), Frame::Model)?;
        if constants.given.0.is_empty() && self.shows_nonzero_in_motion(&rate)?
            || !self.shows_conserved(expr, &constants)?
        {
            return Ok(None);
        }
        Ok(Some(setting.apply(&self.solved(&expr.clone().initial())?)?))
    }
}
