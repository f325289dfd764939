//! Newton's second law for body after body, along the directions in which it is plainest.

use super::built_in::virtual_motion;
use super::free_body::FreeBodies;
use super::gathering::turning_inertia;
use super::resolving::{inner, is_named, plainest_basis, resolved};
use super::{does_not_apply, flat_sum, plainly, ties, times};
use crate::algebra::{SymbolKind, Value};
use crate::derivation::{Balance, ByNewton, Force, ForceTerm, Formula, SecondLaw};
use crate::expr::quantity::{Energy, Kinematic, Variation};
use crate::expr::{BodyId, Expr, Frame, Kind, Name};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Evaluate;
use crate::mechanics::kinematics::vectors::{Vector, dot, in_axes, rate};
use crate::mechanics::writing::{Writer, if_determinate};
use crate::model::mentions;

struct Teller<'w, 'a> {
    writer: &'w mut Writer<'a>,
    free_bodies: FreeBodies<'a>,
    /// Each body's terms, with whether they are built in.
    terms: Vec<Vec<(ForceTerm, bool)>>,
    /// The named sizes, each with whether a law gives it.
    sizes: Vec<(Expr, bool)>,
}

pub fn by_newton(writer: &mut Writer) -> Outcome<ByNewton> {
    let system = writer.kinematics.system;
    if system.bodies.is_empty() {
        return Err(does_not_apply("newton", "the file has no particle or body", "use `--method lagrange`"));
    }
    let mut free_bodies = FreeBodies::new(system);
    let forces = resolved(writer, &mut free_bodies)?;
    let mut teller = Teller { writer, free_bodies, terms: Vec::new(), sizes: Vec::new() };
    let bodies = system
        .bodies
        .indices()
        .zip(forces)
        .map(|(body, forces)| teller.second_law(body, forces))
        .collect::<Outcome<_>>()?;
    let mut remaining = Vec::new();
    for coordinate in &system.coordinates {
        remaining.extend(teller.along_coordinate(&coordinate.name)?.map(|own| (coordinate.name.clone(), own)));
    }
    let Teller { writer, free_bodies, mut sizes, .. } = teller;
    let in_remaining = remaining.iter().flat_map(|(_, own): &(Name, Balance)| [&own.left, &own.right]);
    let in_remaining = Expr::nodes_of(in_remaining);
    for size in system.constraints.indices().map(|row| free_bodies.sizes.of_row(row)) {
        if in_remaining.contains(&&size) && sizes.iter().all(|own| own.0 != size) {
            sizes.push((size, false));
        }
    }
    let (mut laws, mut solved, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for (size, has_law) in sizes {
        if has_law {
            let value = writer.evaluator.value(&size, Frame::Chart)?;
            laws.push(Formula { printed: free_bodies.sizes.written(writer, &value)?, meaning: size });
        } else {
            match if_determinate(writer.solved(size.clone()))? {
                Some(formula) => solved.push(formula),
                None => open.push(size),
            }
        }
    }
    Ok(ByNewton { bodies, laws, remaining, ties: ties(writer)?, solved, open })
}

impl Teller<'_, '_> {
    fn values(&self, vector: &[Expr]) -> Outcome<Vec<Value>> {
        self.writer.evaluator.values(vector, Frame::Chart)
    }

    fn shortened(&self, value: &Value) -> Value {
        self.writer.constraints.locus.shorten(value)
    }

    /// The rate of each component, with the accelerations of the state's coordinates left standing.
    fn rates(&self, values: Vec<Value>) -> Outcome<Vec<Value>> {
        values.iter().map(|own| self.writer.kinematics.rate(own)).collect()
    }

    fn second_law(&mut self, id: BodyId, forces: Vec<Force>) -> Outcome<SecondLaw> {
        let body = &self.writer.kinematics.system.bodies[id];
        let (velocity, mass) =
            (self.values(&rate(&body.position))?, self.writer.evaluator.value(&body.mass, Frame::Chart)?);
        let acceleration = self.rates(velocity.clone())?;
        let inertia = match body.exchange {
            Some(_) => acceleration.iter().map(|own| &mass * own).collect(),
            None => self.rates(velocity.iter().map(|own| &mass * own).collect())?,
        };
        let basis = plainest_basis(self.writer, body, &forces, &inertia)?;
        let mut along = Vec::new();
        for mut unit in basis {
            // Along the acceleration, and not against it.
            let component = self.shortened(&inner(&inertia, &unit));
            let component = plainly(self.writer, component);
            if unit.len() > 1 && component.has_minus() && !component.contains(|kind| matches!(kind, Kind::Sum(_))) {
                unit = unit.iter().map(|own| -own).collect();
            }
            let unit = &unit;
            let right = self.total(&forces, |teller, term| Ok(inner(&teller.values(&term.direction)?, unit)))?;
            let left = self.shortened(&inner(&inertia, unit));
            if !left.is_zero() || !right.is_integer(0) {
                along.push((self.writer.shortest(unit)?, Balance { left: plainly(self.writer, left), right }));
            }
        }
        let (about, told) =
            (self.moments(id, &forces)?, forces.iter().map(|force| self.told(force)).collect::<Outcome<_>>()?);
        let is_built_in = |force: &Force| force.source.is_built_in();
        self.terms.push(
            forces.iter().flat_map(|own| own.terms.iter().map(|term| (term.clone(), is_built_in(own)))).collect(),
        );
        let spellings: Vec<Vec<Value>> = acceleration.into_iter().map(|own| vec![own]).collect();
        let acceleration = Formula {
            meaning: Expr::vector(rate(&rate(&body.position))),
            printed: self.writer.presenter.vector(&spellings),
        };
        Ok(SecondLaw { forces: told, acceleration, along, about })
    }

    /// Each term's size and direction, or its lever if it is a couple. This also notes the named sizes.
    fn told(&mut self, force: &Force) -> Outcome<Vec<(Expr, Option<Formula>)>> {
        let has_law = force.source.rows().is_empty() && !force.source.is_built_in();
        let mut all = Vec::new();
        for ForceTerm { size, direction, lever } in &force.terms {
            if is_named(size) && self.sizes.iter().all(|own| own.0 != *size) {
                self.sizes.push((size.clone(), has_law));
            }
            let vector = if direction.is_empty() { lever } else { direction };
            let values = self.values(vector)?;
            let is_known = values.iter().all(|own| !own.has(SymbolKind::Multiplier));
            let formula = is_known.then(|| self.writer.formula(Expr::vector(vector.clone()), &values)).transpose()?;
            all.push((size.clone(), formula));
        }
        Ok(all)
    }

    /// The sum over these forces of each term's size times this factor.
    fn total(&mut self, forces: &[Force], factor: impl Fn(&Self, &ForceTerm) -> Outcome<Value>) -> Outcome<Expr> {
        let mut shares: Vec<(&Expr, Value)> = Vec::new();
        for term in forces.iter().flat_map(|force| &force.terms) {
            let share = self.shortened(&factor(self, term)?);
            match shares.iter_mut().find(|own| is_named(own.0) && *own.0 == term.size) {
                Some((_, known)) => *known = &*known + &share,
                None => shares.push((&term.size, share)),
            }
        }
        let mut terms = Vec::new();
        for (size, share) in
            shares.into_iter().filter(|own| !self.writer.constraints.shows_zero(&own.1)).collect::<Vec<_>>()
        {
            terms.push(match is_named(size) {
                true => times(size, &self.writer.shortest(&[share])?),
                false => {
                    let value = &self.writer.evaluator.value(size, Frame::Chart)? * &share;
                    self.free_bodies.sizes.written(self.writer, &value)?
                }
            });
        }
        terms.sort_by_key(Expr::has_minus);
        Ok(flat_sum(terms))
    }

    /// In the body's own axes, which in space gives Euler's equations.
    fn moments(&mut self, id: BodyId, forces: &[Force]) -> Outcome<Vec<(usize, Balance)>> {
        let body = &self.writer.kinematics.system.bodies[id];
        let count = turning_inertia(self.writer.kinematics.system, id).len();
        let Some(attitude) = body.attitude().filter(|_| count > 0) else { return Ok(Vec::new()) };
        let spin: Vector = (0..count)
            .map(|own| Expr::component(Kinematic::AngularVelocity { attitude: attitude.clone() }, own))
            .collect();
        let (spin, mut momentum) = (self.values(&spin)?, vec![Value::default(); count]);
        for (row, column, entry) in body.shape.inertia() {
            momentum[row] = &momentum[row] + &(&self.writer.evaluator.value(entry, Frame::Chart)? * &spin[column]);
        }
        let mut all = Vec::new();
        for (about, mut left) in self.rates(momentum.clone())?.into_iter().enumerate() {
            if count == 3 {
                let (next, last) = ((about + 1) % 3, (about + 2) % 3);
                left = &left + &(&(&spin[next] * &momentum[last]) - &(&spin[last] * &momentum[next]));
            }
            let right = self.total(forces, |teller, term| match &term.lever[..] {
                [] => Ok(Value::default()),
                [only] => teller.writer.evaluator.value(only, Frame::Chart),
                lever => teller.writer.evaluator.value(&in_axes(&attitude.turns, lever)[about], Frame::Chart),
            })?;
            if !left.is_zero() || !right.is_integer(0) {
                all.push((about, Balance { left: plainly(self.writer, left), right }));
            }
        }
        Ok(all)
    }

    /// The virtual work along a coordinate that the bodies' own equations leave out; `None` if there is none.
    fn along_coordinate(&mut self, name: &Name) -> Outcome<Option<Balance>> {
        let Writer { kinematics, constraints, .. } = *self.writer;
        let (system, position) = (kinematics.system, Expr::symbol(name));
        let by = Variation { coordinate: name.clone(), frame: Frame::Model };
        let further = Expr::sum(system.kinetic.iter().chain(&system.lagrangian).map(|term| term.value.clone()));
        let [momentum, slope] =
            [position.clone().rate(), position.clone()].map(|by| further.clone().partial(by, Frame::Model));
        let mut inertia = &self.rates(self.values(&[momentum])?)?[0] - &self.values(&[slope])?[0];
        let index = kinematics.variables.index(kinematics.variables.named(name)).unwrap_or_default();
        let mut rest = &self.values(&[Expr::quantity(Energy::GeneralizedForce { along: by.clone() })])?[0]
            + &constraints.reaction(index);
        let mut built_in: Vec<(Expr, Value)> = Vec::new();
        for (body, terms) in system.bodies.iter().zip(self.terms.clone()) {
            if !body.position.iter().chain(body.shape.angles()).any(|own| mentions(own, name)) {
                continue;
            }
            let (shift, turn) = virtual_motion(body, name);
            if body.position.len() == 1 {
                // On a line nothing has a lever, so a body's turning is a coordinate like any other.
                for (spin, moment) in turn.iter().zip(body.shape.moments()) {
                    let own = self.values(&[body.shape.angles()[0].clone().rate() * moment.clone(), spin.clone()])?;
                    inertia = &inertia + &(&kinematics.rate(&own[0])? * &own[1]);
                }
            }
            for (term, is_built_in) in terms {
                let work = dot(&term.direction, &shift) + dot(&term.lever, &turn);
                let [size, work] =
                    &self.values(&[if is_built_in { Expr::number(1) } else { term.size.clone() }, work])?[..]
                else {
                    continue;
                };
                let work = self.shortened(work);
                if !is_built_in {
                    rest = &rest - &(size * &work);
                } else if let Some((_, known)) = built_in.iter_mut().find(|own| own.0 == term.size) {
                    *known = &*known + &work;
                } else {
                    built_in.push((term.size, work));
                }
            }
        }
        built_in.retain(|own| !constraints.shows_zero(&own.1));
        let built_in = built_in.into_iter().map(|(size, work)| Ok(times(&size, &self.writer.shortest(&[work])?)));
        let built_in: Vec<Expr> = built_in.collect::<Outcome<_>>()?;
        if built_in.is_empty() && constraints.shows_zero(&(&inertia - &rest)) {
            return Ok(None);
        }
        let right = self.free_bodies.sizes.written(self.writer, &self.shortened(&rest))?;
        Ok(Some(Balance { left: flat_sum([plainly(self.writer, inertia)].into_iter().chain(built_in)), right }))
    }
}
