//! Writing a value in other variables: without speeds, or in those that `derive … in` lists.

use std::collections::BTreeSet;

use super::laws::{Integral, Laws, is_energy};
use crate::algebra::{Atom, Enclosure, Ratio, Scrutiny, Substitution, SymbolKind, Triangular, Value, Var};
use crate::derivation::LawKind;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Function};
use crate::mechanics::constraints::priority;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Evaluate;
use crate::model::Target;

/// The work that one attempt at elimination may take.
const ELIMINATION_WORK: u64 = 60_000;

fn has_speeds(values: &[Value]) -> bool {
    values.iter().any(|value| value.has(SymbolKind::Speed))
}

impl Laws<'_> {
    /// The values with their speeds removed by conservation laws, and those laws, if that can be done.
    pub fn without_speeds(
        &self,
        values: &[Value],
        restriction: &Restriction,
    ) -> Outcome<Option<(Vec<Value>, Vec<LawKind>)>> {
        if !has_speeds(values) || values.iter().any(|value| value.any_var(Var::is_intermediate)) {
            return Ok(None);
        }
        let integrals = &self.integrals(restriction)?.each;
        let momenta: Vec<_> = integrals.iter().filter(|integral| !is_energy(&integral.kind)).collect();
        // Momenta give the speeds themselves; the energy gives only a square.
        for laws in [momenta, integrals.iter().collect()] {
            let Some(needed) = self.needed_laws(values, &laws, restriction)?.filter(|needed| !needed.is_empty()) else {
                continue;
            };
            let own: Vec<_> = needed.iter().map(|integral| integral.equation.clone()).collect();
            let constraints = restriction.locus()?.equations();
            if self.differ_between_roots(values, &needed, constraints)? {
                continue;
            }
            let with_constraints = (!constraints.is_empty()).then(|| [constraints, &own].concat());
            for equations in [own].into_iter().chain(with_constraints) {
                let of_state = |var: Var| priority(var).filter(|_| var.kind() >= SymbolKind::Coordinate);
                let rules = Triangular::new(&equations, of_state, ELIMINATION_WORK, &self.kinematics.assumed);
                let reduced = values.iter().map(|value| rules.reduce(value)).collect::<Result<Vec<_>, _>>();
                if let Some(reduced) = reduced.ok().filter(|reduced| !has_speeds(reduced)) {
                    return Ok(Some((reduced, needed.iter().map(|integral| integral.kind.clone()).collect())));
                }
            }
        }
        Ok(None)
    }

    /// The same for values in steps, which take each speed as the laws give it. Its sign must not matter, where they
    /// give only its square.
    pub fn steps_without_speeds(
        &self,
        values: &[Value],
        restriction: &Restriction,
    ) -> Outcome<Option<(Vec<Value>, Vec<LawKind>)>> {
        let speeds = values.iter().flat_map(Value::symbols).filter(|own| own.kind() == SymbolKind::Speed);
        let (assumed, mut images, mut by) = (&self.kinematics.assumed, Vec::new(), Vec::new());
        for speed in BTreeSet::from_iter(speeds) {
            let (image, laws) = match self.without_speeds(&[speed.into()], restriction)? {
                Some((own, laws)) => (own[0].clone(), laws),
                None => {
                    let mut mirror = Substitution::new(assumed, [(speed, -&Value::from(speed))]);
                    let is_even = values.iter().all(|own| mirror.apply(own).is_ok_and(|other| other == *own));
                    let square = is_even.then(|| self.without_speeds(&[Value::from(speed).pow(2)], restriction));
                    let Some((square, laws)) = square.transpose()?.flatten() else { return Ok(None) };
                    let Ok(root) = square[0].sqrt(assumed) else { return Ok(None) };
                    (root, laws)
                }
            };
            images.push((speed, image));
            by.extend(laws.into_iter().filter(|law| !by.contains(law)).collect::<Vec<_>>());
        }
        let mut known = Substitution::new(assumed, images);
        let values = values.iter().map(|own| known.apply(own)).collect::<Result<Vec<_>, _>>().ok();
        Ok(values.filter(|_| !by.is_empty()).map(|values| (values, by)))
    }

    /// The same for one absolute value, through its square.
    pub fn size_without_speeds(
        &self,
        values: &[Value],
        restriction: &Restriction,
    ) -> Outcome<Option<(Vec<Value>, Vec<LawKind>)>> {
        let assumed = &self.kinematics.assumed;
        let is_size = |own: &Value| own.pow(2).sqrt(assumed).is_ok_and(|root| root == *own);
        let has_sign = |own: &Value| own.any_var(|var| matches!(*var.atom(), Atom::Sign(_)));
        let ([value], true) = (values, values.iter().all(|own| has_sign(own) && is_size(own))) else { return Ok(None) };
        let Some((squares, by)) = self.without_speeds(&[value.pow(2)], restriction)? else { return Ok(None) };
        Ok(squares[0].sqrt(assumed).ok().map(|size| (vec![size], by)))
    }

    /// What the laws say of the positions at the instants when an equation in the speeds holds, as at a turning point.
    pub fn positions_where(&self, equation: &Value, restriction: &Restriction) -> Outcome<Vec<Value>> {
        let integrals = self.integrals(restriction)?;
        let laws = integrals.each.iter().map(|integral| &integral.equation);
        let on_speeds = restriction.locus()?.equations().iter().filter(|own| own.has(SymbolKind::Speed));
        let equations: Vec<_> = [equation].into_iter().chain(on_speeds).chain(laws).cloned().collect();
        let rules = Triangular::new(
            &equations,
            |var| var.has(SymbolKind::Speed).then_some(1),
            ELIMINATION_WORK,
            &self.kinematics.assumed,
        );
        Ok(rules.eliminants().iter().cloned().map(Value::from).collect())
    }

    /// The laws that the values' dependence on the speeds goes through, judged at the sample.
    fn needed_laws<'i>(
        &self,
        values: &[Value],
        laws: &[&'i Integral],
        restriction: &Restriction,
    ) -> Outcome<Option<Vec<&'i Integral>>> {
        let constraints = restriction.locus()?.equations();
        let known: Vec<_> = constraints.iter().chain(laws.iter().map(|integral| &integral.equation)).cloned().collect();
        let mut needed = BTreeSet::new();
        for value in values {
            let all = [&known[..], std::slice::from_ref(value)].concat();
            let Some(Some(on)) = self.speed_dependencies(&all)?.pop() else { return Ok(None) };
            needed.extend(on.into_iter().filter_map(|index| index.checked_sub(constraints.len())));
        }
        Ok(Some(needed.into_iter().map(|index| laws[index]).collect()))
    }

    /// The energy fixes the speeds only up to a reflection. Whether the values differ at the sample's
    /// mirror image, as θ′ does, which saves an elimination that is bound to fail.
    fn differ_between_roots(&self, values: &[Value], laws: &[&Integral], constraints: &[Value]) -> Outcome<bool> {
        let Some(energy) = laws.iter().find(|law| is_energy(&law.kind)) else { return Ok(false) };
        let Some(here) = self.constraints.point.valuations(Scrutiny::Quick).next() else { return Ok(false) };
        let speeds: Vec<_> = self.kinematics.variables.state.iter().map(|jet| jet.speed).collect();
        let dot =
            |a: &[Enclosure], b: &[Enclosure]| a.iter().zip(b).fold(here.number(0.0), |sum, (a, b)| &sum + &(a * b));
        let across = |mut vector: Vec<Enclosure>, normals: &[Vec<Enclosure>]| {
            for normal in normals {
                let along = &dot(&vector, normal) / &dot(normal, normal);
                vector.iter_mut().zip(normal).for_each(|(own, normal)| *own = &*own - &(&along * normal));
            }
            vector
        };
        let mut normals = Vec::new();
        for linear in constraints.iter().chain(laws.iter().filter(|law| !is_energy(&law.kind)).map(|law| &law.equation))
        {
            let gradient =
                speeds.iter().map(|speed| Ok(here.value(&linear.partial(*speed, &self.kinematics.assumed)?)));
            let normal = across(gradient.collect::<Outcome<_>>()?, &normals);
            normals.extend(normal.iter().any(Enclosure::excludes_zero).then_some(normal));
        }
        let arbitrary = (1..=speeds.len() as u32).map(|index| here.number(index.into()).through(Function::Cos));
        let direction = across(arbitrary.collect(), &normals);
        let moved = |step: &Enclosure| {
            here.with(speeds.iter().zip(&direction).map(|(speed, by)| (*speed, &here.var(*speed) + &(step * by))))
        };
        let [behind, middle, ahead] = [-1.0, 0.0, 1.0].map(|step| moved(&here.number(step)).value(&energy.equation));
        let mirror = moved(&(&(&behind - &ahead) / &(&(&ahead - &middle) + &(&behind - &middle))));
        Ok(values.iter().any(|value| (&here.value(value) - &mirror.value(value)).excludes_zero()))
    }

    /// The value in the listed variables and named expressions, and parameters, alone.
    pub fn in_terms_of(
        &self,
        value: &Value,
        listed: &[Expr],
        restriction: &Restriction,
    ) -> Outcome<Result<Value, Diagnostic>> {
        let (mut allowed, mut definitions) = (BTreeSet::new(), Vec::new());
        for expr in listed {
            let meaning = self.evaluator.solved(expr)?;
            let symbol = meaning.as_var().filter(|var| var.plain() == *expr).unwrap_or_else(|| {
                let kind = meaning.vars().into_iter().map(Var::kind).max().unwrap_or(SymbolKind::Parameter);
                Var::symbol(expr.clone(), kind)
            });
            allowed.insert(symbol);
            definitions.push(&Value::from(symbol) - &restriction.apply(&meaning)?);
        }
        definitions.retain(|definition| !definition.is_zero());
        let unwanted = |value: &Value| -> Vec<Var> {
            value.symbols().into_iter().filter(|symbol| symbol.varies() && !allowed.contains(symbol)).collect()
        };
        // A name for parameters alone, such as ω for √(g/l), is to be used although they are allowed.
        let named: BTreeSet<_> =
            definitions.iter().filter(|definition| definition.is_steady()).flat_map(Value::atoms).collect();
        let to_remove = |var: Var| match unwanted(&var.into()).into_iter().map(Var::kind).max() {
            Some(kind) => Some(kind as u32),
            None => (named.contains(&var) && !allowed.contains(&var)).then(|| priority(var))?,
        };
        let mut left = Vec::new();
        let by_constraints = || Ok(restriction.locus()?.equations().to_vec());
        let by_laws = || Ok(self.integrals(restriction)?.locus(restriction)?.equations().to_vec());
        let attempts: [&dyn Fn() -> Outcome<Vec<Value>>; 3] = [&|| Ok(Vec::new()), &by_constraints, &by_laws];
        for known in attempts {
            let known = known()?;
            let rules = Triangular::new(
                &[&definitions[..], &known].concat(),
                to_remove,
                ELIMINATION_WORK,
                &self.kinematics.assumed,
            );
            let mut reduced = rules.reduce(value)?;
            if !unwanted(&reduced).is_empty() {
                reduced =
                    self.by_its_square(&reduced, &rules).filter(|own| unwanted(own).is_empty()).unwrap_or(reduced);
            }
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

    /// Equations often give only the square of a speed. Reduces what stands under roots and in absolute values as squares.
    fn by_its_square(&self, value: &Value, rules: &Triangular) -> Option<Value> {
        let assumed = &self.kinematics.assumed;
        if let Some(sign) = value.definite(assumed).filter(|_| value.numerator().len() == 1) {
            return Some(
                rules.reduce(&value.pow(2)).and_then(|square| square.sqrt(assumed)).ok()?.scaled(&sign.unit().into()),
            );
        }
        value.vars().into_iter().try_fold(value.clone(), |value, var| match &*var.atom() {
            Atom::Root(radicand, degree) => {
                let exponent = Value::number(Ratio::new(1, (*degree).into()));
                value.with_var(var, &rules.reduce(&radicand.clone().into()).ok()?.raised(&exponent, assumed).ok()?).ok()
            }
            _ => Some(value),
        })
    }

    /// The initial value of an expression that is itself conserved.
    pub fn constant_value(&self, expr: &Expr, restriction: &Restriction) -> Outcome<Option<Value>> {
        let constants = self.restrictions.by(&restriction.given.keeping(Target::is_constant))?;
        let rate = self.evaluator.value(&expr.clone().rate(), Frame::Model)?;
        if constants.given.0.is_empty() && self.solution.shows_nonzero_in_motion(&rate)?
            || !self.identities.shows_conserved(expr, &constants)?
        {
            return Ok(None);
        }
        Ok(Some(restriction.apply(&self.evaluator.solved(&expr.clone().initial())?)?))
    }
}
