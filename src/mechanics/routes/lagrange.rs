//! Lagrange's equations, derivative by derivative.

use super::gathering::components;
use super::{does_not_apply, flat_sum, plainly, ties};
use crate::algebra::Value;
use crate::derivation::{Balance, ByLagrange, Energies, Formula, LagrangeRow};
use crate::expr::quantity::{Energy, Kinematic, Variation};
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Evaluate;
use crate::mechanics::kinematics::vectors::rate;
use crate::mechanics::writing::{Writer, if_determinate};

/// The coordinates in which Lagrange's equations are written.
pub struct Coordinates {
    pub names: Vec<Name>,
    pub frame: Frame,
}

/// For one coordinate, each with its meaning.
pub struct Terms {
    pub momentum: (Expr, Value),
    rate: Value,
    slope: (Expr, Value),
    /// Of the applied forces that have no potential.
    pub force: (Expr, Value),
}

impl Coordinates {
    /// Without those whose speeds the constraints give, if the equations hold with those speeds put into L. They do
    /// for a wheel on a line, and not for one on a plane.
    pub fn of(writer: &Writer, method: &str) -> Outcome<Self> {
        let system = writer.kinematics.system;
        if system.bodies.iter().any(|body| body.exchange.is_some()) {
            return Err(does_not_apply(method, "a mass that is exchanged has no Lagrangian", "use `--method newton`"));
        }
        let all = || system.state().iter().map(|own| own.name.clone());
        let is_free = |name: &Name| system.dependent_speeds.iter().all(|own| own.coordinate != *name);
        let reduced = Self { names: all().filter(is_free).collect(), frame: Frame::Independent };
        let holds = |name: &Name| {
            let Terms { momentum, slope, force, .. } = reduced.terms(writer, name)?;
            Outcome::Ok(
                writer.constraints.shows_zero(&writer.evaluator.solved(&(momentum.0.rate() - slope.0 - force.0))?),
            )
        };
        let is_reduced =
            !system.dependent_speeds.is_empty() && reduced.names.iter().all(|name| holds(name).unwrap_or(false));
        Ok(if is_reduced { reduced } else { Self { names: all().collect(), frame: Frame::Chart } })
    }

    pub fn is_reduced(&self) -> bool {
        self.frame == Frame::Independent
    }

    pub fn terms(&self, writer: &Writer, name: &Name) -> Outcome<Terms> {
        let [lagrangian, potential] = [Energy::Lagrangian, Energy::Potential].map(Expr::quantity);
        let (position, frame) = (Expr::symbol(name), self.frame);
        let with_value = |meaning: Expr| writer.evaluator.value(&meaning, frame).map(|value| (meaning, value));
        let momentum = with_value(lagrangian.clone().partial(position.clone().rate(), frame))?;
        let applied = Expr::quantity(Energy::GeneralizedForce { along: Variation { coordinate: name.clone(), frame } });
        Ok(Terms {
            rate: writer.kinematics.rate(&momentum.1)?,
            momentum,
            slope: with_value(lagrangian.partial(position.clone(), frame))?,
            force: with_value(applied + potential.partial(position, frame))?,
        })
    }

    /// The equations differentiate these off the velocity constraints, so those must not simplify them.
    pub fn energies(&self, writer: &mut Writer) -> Outcome<Energies> {
        let (system, mut velocities, mut spins) = (writer.kinematics.system, Vec::new(), Vec::new());
        let mut vector = |components: Vec<Expr>| {
            let values = writer.evaluator.values(&components, self.frame)?;
            let spellings: Vec<Vec<Value>> = values.into_iter().map(|own| vec![own]).collect();
            Outcome::Ok(Formula { meaning: Expr::vector(components), printed: writer.presenter.vector(&spellings) })
        };
        let is_plain =
            |own: &Expr| own.as_number().is_some() || system.state().iter().any(|it| own.as_symbol() == Some(&it.name));
        for (id, body) in system.bodies.iter_enumerated() {
            if !body.position.iter().all(is_plain) {
                velocities.push((id, vector(rate(&body.position))?));
            }
            if let Some(attitude) =
                body.attitude().filter(|_| !body.shape.angles().iter().all(|own| own.as_number().is_some()))
            {
                let count = if attitude.is_planar { 1 } else { 3 };
                spins.push((id, vector(components(Kinematic::AngularVelocity { attitude }, count))?));
            }
        }
        let mut formula = |energy| {
            let meaning = Expr::quantity(energy);
            let value = writer.evaluator.value(&meaning, self.frame)?;
            Outcome::Ok(writer.as_it_stands(meaning, value))
        };
        Ok(Energies {
            velocities,
            spins,
            kinetic: formula(Energy::Kinetic)?,
            potential: formula(Energy::Potential)?,
            lagrangian: formula(Energy::Lagrangian)?,
            is_reduced: self.is_reduced(),
        })
    }
}

pub fn by_lagrange(writer: &mut Writer) -> Outcome<ByLagrange> {
    let (coordinates, mut rows) = (Coordinates::of(writer, "lagrange")?, Vec::new());
    let Writer { kinematics, constraints, .. } = *writer;
    let energies = coordinates.energies(writer)?;
    for name in &coordinates.names {
        let Terms { momentum, rate, slope, force } = coordinates.terms(writer, name)?;
        let reaction = match coordinates.is_reduced() {
            true => Value::default(),
            false => {
                kinematics.along_chart(kinematics.variables.named(name), |index| Ok(constraints.reaction(index)))?
            }
        };
        let (left, reaction) = (plainly(writer, &rate - &slope.1), plainly(writer, reaction));
        let mut formula = |(meaning, value): (Expr, Value)| Formula { meaning, printed: plainly(writer, value) };
        let (rate, force) = (formula((momentum.0.clone().rate(), rate)), formula(force));
        let equation = Balance { left, right: flat_sum([force.printed.clone(), reaction]) };
        let (momentum, slope) = (formula(momentum), formula(slope));
        rows.push(LagrangeRow { coordinate: name.clone(), momentum, rate, slope, force, equation });
    }
    let ties = if coordinates.is_reduced() { Vec::new() } else { ties(writer)? };
    let standing = Expr::nodes_of(rows.iter().map(|row| &row.equation.right));
    let mut standing: Vec<_> = standing.into_iter().filter_map(|node| node.kind().as_multiplier()).collect();
    standing.sort();
    let multipliers =
        standing.into_iter().filter_map(|row| if_determinate(writer.solved(Expr::multiplier(row))).transpose());
    Ok(ByLagrange { energies, multipliers: multipliers.collect::<Outcome<_>>()?, rows, ties })
}
