//! Virtual power: velocities, each with the force that it is multiplied by. Its gradient by some speeds is what the
//! applied forces leave unbalanced along those, and one pass in reverse gives all of that.

use rustc_hash::FxHashMap;

use super::model::Multibody;
use crate::algebra::graph::{Id, Kinds};
use crate::expr::quantity::Kinematic;
use crate::expr::{Expr, Kind, Quantity};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::vectors::{self, Vector, in_axes, in_space, spin_in_axes, spin_in_space};
use crate::model::{Body, ConstraintKind, LoadTarget, System, Turn};

/// Which speeds the velocities are written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Speeds {
    OfModel,
    Independent,
}

pub type Power = Vec<(Id, Id)>;

/// In the axes that the turns give.
#[derive(Clone)]
struct Velocity<'a>(&'a [Turn], Vector);

impl<'a> Velocity<'a> {
    /// Frame by frame, so that each link of a chain in space adds a few steps to the velocity of the one before.
    fn of(position: &'a [Expr], known: &mut FxHashMap<&'a [Expr], Self>) -> Self {
        let Some(Kinematic::Point { pose, offset }) = as_point(position) else {
            return Self(&[], vectors::rate(position));
        };
        if !known.contains_key(position) {
            let turns = &pose.attitude.turns;
            let (origin, swept) =
                (Self::of(&pose.centre, known).in_axes(turns), vectors::cross(&spin_in_axes(turns), &offset.0));
            known.insert(
                position,
                Self(turns, vectors::plus(&vectors::plus(&origin.1, &swept), &vectors::rate(&offset.0))),
            );
        }
        known[position].clone()
    }

    fn in_axes(&self, turns: &'a [Turn]) -> Self {
        let shared = self.0.iter().zip(turns).take_while(|(a, b)| a == b).count();
        Self(turns, in_axes(&turns[shared..], &in_space(&self.0[shared..], &self.1)))
    }
}

/// The one quantity whose components these are, in space.
fn as_point(position: &[Expr]) -> Option<&Kinematic> {
    let Quantity::Kinematic(own) = position[0].kind().as_quantity()? else { return None };
    let is_component = |(part, axis): (&Expr, usize)| matches!(part.kind(), Kind::Quantity(Quantity::Kinematic(other), index) if other == own && *index == axis);
    (position.len() == 3 && position.iter().zip(0..).all(is_component)).then_some(own)
}

/// In the axes that the turns give, if it is reached from the origin by offsets in those axes alone.
fn offset_in(turns: &[Turn], position: &[Expr], origin: &[Expr]) -> Option<Vector> {
    match as_point(position) {
        _ if position == origin && origin.len() == 3 => Some(vec![Expr::number(0); 3]),
        Some(Kinematic::Point { pose, offset }) if pose.attitude.turns == turns => {
            Some(vectors::plus(&offset_in(turns, &pose.centre, origin)?, &offset.0))
        }
        _ => None,
    }
}

pub fn kinetic_energy(body: &Body) -> Expr {
    let (velocity, spin) = (vectors::rate(&body.position), spin_of(body));
    let turning =
        body.shape.inertia().into_iter().map(|(i, j, entry)| entry.clone() * spin[i].clone() * spin[j].clone());
    Expr::number((1, 2)) * Expr::sum(turning.chain([body.mass.clone() * vectors::dot(&velocity, &velocity)]))
}

pub fn potential_energy(system: &System, body: &Body) -> Expr {
    -(body.mass.clone() * vectors::dot(&system.gravity, &body.position))
}

/// In its own axes; one component in the plane.
fn spin_of(body: &Body) -> Vector {
    spin_in_axes(&body.shape.turns()).split_off(if body.position.len() == 3 { 0 } else { 2 })
}

impl Multibody<'_> {
    fn written(&mut self, exprs: &[Expr], speeds: Speeds) -> Outcome<Vec<Id>> {
        let values = self.read_all(exprs)?;
        if speeds == Speeds::OfModel { Ok(values) } else { self.reduced_all(&values) }
    }

    fn rates(&mut self, values: &[Id], speeds: Speeds) -> Outcome<Vec<Id>> {
        values
            .iter()
            .map(|own| if speeds == Speeds::OfModel { Ok(self.rate(*own)) } else { self.reduced_rate(*own) })
            .collect()
    }

    /// The rate of a vector that is given in axes which turn with this spin.
    fn absolute_rate(&mut self, vector: &[Id], own: &[Id], spin: &[Id]) -> Vec<Id> {
        let component = |axis: usize| match (vector, spin) {
            ([_, _, _], [_, _, _]) => {
                let (i, j) = ((axis + 1) % 3, (axis + 2) % 3);
                self.graph.dot([(spin[i], vector[j]), (-spin[j], vector[i]), (own[axis], Id::ONE)])
            }
            _ => own[axis],
        };
        (0..vector.len()).map(component).collect()
    }

    /// Of the inertia less the applied forces, in this reading of the system.
    pub fn unbalanced_power(&mut self, reading: &System, speeds: Speeds) -> Outcome<Power> {
        let (mut power, mut further, known) = (Vec::new(), self.applied_power(reading)?, &mut FxHashMap::default());
        further.iter_mut().for_each(|own| own.1 = -own.1);
        let mut energies: Vec<Expr> =
            reading.kinetic.iter().chain(&reading.lagrangian).map(|own| own.value.clone()).collect();
        for body in &reading.bodies {
            let inertia: Vec<Expr> =
                body.shape.inertia().into_iter().map(|own| own.2.clone()).chain([body.mass.clone()]).collect();
            let varies = self.read_all(&inertia)?.into_iter().any(|own| self.graph.has(own, Kinds::MOVING));
            if varies && body.exchange.is_none() {
                energies.push(kinetic_energy(body) - potential_energy(reading, body));
            } else {
                let own = self.of_body(reading, body, Velocity::of(&body.position, known), speeds);
                power.extend(own.map_err(|failure| failure.located(body.span))?);
            }
        }
        let energy = self.read(&Expr::sum(energies))?;
        for (speed, momentum) in self.graph.gradient(&[(energy, Id::ONE)], Kinds::SPEEDS) {
            further.push((speed, self.rate(momentum)));
        }
        for (position, slope) in self.graph.gradient(&[(energy, Id::ONE)], Kinds::POSITIONS) {
            further.push((self.rate(position), -slope));
        }
        for (velocity, force) in further {
            power.push(if speeds == Speeds::OfModel {
                (velocity, force)
            } else {
                (self.reduced(velocity)?, self.reduced(force)?)
            });
        }
        Ok(power)
    }

    /// Forms r × ω for each point r of the body whose velocity is constrained, and n × ω for the vertical n. What is later
    /// found to equal one of these in a longer way shares its node.
    fn prepare_rolling(&mut self, reading: &System, body: &Body, speeds: Speeds) -> Outcome<()> {
        let (turns, rows) =
            (body.shape.turns(), reading.constraints.iter().filter(|row| row.kind == ConstraintKind::Velocity));
        let arm = |node: &Expr| match node.kind() {
            Kind::Quantity(Quantity::Kinematic(Kinematic::Carried { at, .. }), 0) => {
                offset_in(&turns, &at.0, &body.position)
            }
            _ => None,
        };
        let arms: Vec<Vector> = Expr::nodes_of(rows.map(|row| &row.function)).into_iter().filter_map(arm).collect();
        let vertical = (!arms.is_empty()).then(|| in_axes(&turns, &vectors::axis(2, 3)));
        for own in arms.into_iter().chain(vertical) {
            self.written(&vectors::cross(&own, &spin_in_axes(&turns)), speeds)?;
        }
        Ok(())
    }

    /// m (a − g) with its velocity, and I ω′ + ω × I ω with its spin.
    fn of_body(&mut self, reading: &System, body: &Body, natural: Velocity, speeds: Speeds) -> Outcome<Power> {
        let (turns, mut choices) = (body.shape.turns(), Vec::new());
        self.prepare_rolling(reading, body, speeds)?;
        // A body that rolls has the plainest velocity in its own axes.
        for Velocity(axes, velocity) in
            [Some(natural.clone()), (body.position.len() == 3).then(|| natural.in_axes(&turns))].into_iter().flatten()
        {
            choices.push((axes.to_vec(), self.written(&velocity, speeds)?));
        }
        let size = |own: &(_, Vec<Id>)| own.1.iter().map(|part| self.graph.size(*part)).sum::<f32>();
        let (axes, velocity) =
            choices.swap_remove(usize::from(choices.len() > 1 && size(&choices[1]) < size(&choices[0])));
        let (spin, change) = (self.written(&spin_in_axes(&axes), speeds)?, self.rates(&velocity, speeds)?);
        let mut force = self.absolute_rate(&velocity, &change, &spin);
        let mass = self.written(std::slice::from_ref(&body.mass), speeds)?[0];
        let gravity = if reading.gravity.is_empty() {
            Vec::new()
        } else {
            self.written(&in_axes(&axes, &reading.gravity), speeds)?
        };
        for (axis, own) in force.iter_mut().enumerate() {
            let relative = self.graph.sub(*own, gravity.get(axis).copied().unwrap_or(Id::ZERO));
            *own = self.graph.mul(mass, relative);
        }
        if let Some(matter) = &body.exchange {
            let relative = vectors::minus(matter, &vectors::rate(&body.position));
            let thrust =
                self.written(&in_axes(&axes, &vectors::scaled(&relative, &body.mass.clone().rate())), speeds)?;
            force.iter_mut().zip(thrust).for_each(|(own, thrust)| *own = self.graph.sub(*own, thrust));
        }

        let spin = self.written(&spin_of(body), speeds)?;
        let (change, mut momentum, mut gain) =
            (self.rates(&spin, speeds)?, vec![Id::ZERO; spin.len()], vec![Id::ZERO; spin.len()]);
        for (row, column, entry) in body.shape.inertia() {
            let entry = self.read(entry)?;
            momentum[row] = self.graph.dot([(momentum[row], Id::ONE), (entry, spin[column])]);
            gain[row] = self.graph.dot([(gain[row], Id::ONE), (entry, change[column])]);
        }
        let torque = self.absolute_rate(&momentum, &gain, &spin);
        Ok(velocity.into_iter().zip(force).chain(spin.into_iter().zip(torque)).collect())
    }

    /// Of all applied forces but the weights, in the model's speeds.
    pub fn applied_power(&mut self, reading: &System) -> Outcome<Power> {
        let (mut terms, less) = (Vec::new(), Expr::number(-1));
        terms.extend(reading.potential.iter().map(|own| (own.value.clone().rate(), less.clone(), own.span)));
        terms.extend(reading.dissipation.iter().map(|own| (own.value.clone(), less.clone(), own.span)));
        for load in &reading.loads {
            let velocity = match &load.on {
                LoadTarget::Position(point) => vectors::rate(point),
                LoadTarget::Velocity(velocity) => velocity.clone(),
                LoadTarget::Rotation(turns) => spin_in_space(turns),
            };
            terms.extend(velocity.into_iter().zip(&load.value).map(|(own, force)| (own, force.clone(), load.span)));
        }
        let read = |(velocity, force, span)| {
            self.read_all(&[velocity, force]).map(|own| (own[0], own[1])).map_err(|failure| failure.located(span))
        };
        terms.into_iter().map(read).collect()
    }

    /// The same with the power of the constraints taken away, in the model's speeds.
    pub fn power_left_over(&mut self, reading: &System) -> Outcome<Power> {
        let mut power = self.unbalanced_power(reading, Speeds::OfModel)?;
        for row in 0..reading.constraints.len() {
            power.push((self.on_speeds(reading, row)?, -self.multiplier(row)));
        }
        Ok(power)
    }

    pub fn along(&mut self, power: &Power, speeds: &[Id]) -> Vec<Id> {
        let slopes = self.graph.gradient(power, Kinds::SPEEDS);
        speeds.iter().map(|speed| slopes.get(speed).copied().unwrap_or(Id::ZERO)).collect()
    }
}
