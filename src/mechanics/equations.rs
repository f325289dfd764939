//! M q″ = F + DGᵀΛ, from the kinetic energy and the virtual work of the applied forces.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Mechanism;
use super::failure::Outcome;
use super::leaves::unknowns_in;
use crate::algebra::{Ratio, Role, Substitution, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Frame, Kind, Name};
use crate::model::{Seat, Shape, Term, Turn};

/// One entry for each coordinate of the model, in the model's frame.
pub struct Equations {
    /// d/dt ∂K/∂q′ − ∂K/∂q
    pub inertia: Vec<Value>,
    /// Q, of all applied forces.
    pub applied: Vec<Value>,
    /// Σ (inertia − applied) q′, which the reactions must supply.
    pub unbalanced_power: Value,
}

/// M⁻¹ in the chart's frame, as the accelerations that a force of one atom an entry would give.
pub struct Mobility {
    accelerations: Vec<Value>,
    entries: FxHashMap<Var, usize>,
    /// Takes each acceleration to M⁻¹(F + DGᵀΛ).
    in_multipliers: RefCell<Option<Substitution>>,
}

impl Mobility {
    /// The entries of a force that this coordinate's acceleration depends on, each with its atom.
    pub fn coupled_to(&self, coordinate: usize) -> Vec<(Var, usize)> {
        let leaves = self.accelerations[coordinate].leaves().into_iter();
        leaves.filter_map(|leaf| Some((leaf, *self.entries.get(&leaf)?))).collect()
    }
}

fn half(value: &Value) -> Value {
    value.scaled(&Ratio::new(1, 2))
}

/// Turns a vector about a coordinate axis.
fn turn(vector: &mut [Value], axis: usize, angle: &Value) -> Outcome<()> {
    let (sine, cosine) = angle.sin_cos()?;
    let (a, b) = (vector[(axis + 1) % 3].clone(), vector[(axis + 2) % 3].clone());
    vector[(axis + 1) % 3] = &(&cosine * &a) - &(&sine * &b);
    vector[(axis + 2) % 3] = &(&sine * &a) + &(&cosine * &b);
    Ok(())
}

impl Mechanism<'_> {
    /// In body axes.
    pub fn angular_velocity(&self, body: usize) -> Outcome<Vec<Value>> {
        match &self.system.bodies[body].shape {
            Shape::Point => Ok(Vec::new()),
            Shape::Planar { angle, .. } => Ok(vec![self.rate(&self.value(angle, Frame::Model)?)?]),
            Shape::Spatial { rotation, .. } => self.sum_of_turn_rates(rotation.iter(), -1),
        }
    }

    /// Each turn carries along the rates of those before it: forwards to space axes, backwards to body axes.
    fn sum_of_turn_rates<'t>(&self, turns: impl Iterator<Item = &'t Turn>, direction: i64) -> Outcome<Vec<Value>> {
        let mut total = vec![Value::default(); 3];
        for Turn { axis, angle } in turns {
            let angle = self.value(angle, Frame::Model)?;
            turn(&mut total, *axis, &angle.scaled(&direction.into()))?;
            total[*axis] = &total[*axis] + &self.rate(&angle)?;
        }
        Ok(total)
    }

    /// The terms of these statements, kept apart so that each meets only its own coordinates.
    fn summands(&self, statements: &[Term]) -> Outcome<Vec<Value>> {
        let read = |statement: &Term| {
            let summands = match statement.value.kind() {
                Kind::Sum(summands) => summands,
                _ => std::slice::from_ref(&statement.value),
            };
            self.values(summands, Frame::Model).map_err(|failure| failure.placed(statement.span))
        };
        Ok(statements.iter().map(read).collect::<Outcome<Vec<_>>>()?.concat())
    }

    pub fn kinetic_terms(&self) -> Outcome<Vec<Value>> {
        let mut terms = self.summands(&self.system.kinetic)?;
        for (place, body) in self.system.bodies.iter().enumerate() {
            let own = || {
                let moments = match &body.shape {
                    Shape::Point => &[][..],
                    Shape::Planar { inertia, .. } => std::slice::from_ref(inertia),
                    Shape::Spatial { inertia, .. } => inertia,
                };
                let (mass, mut twice) = (self.value(&body.mass, Frame::Model)?, Vec::new());
                for component in self.values(&body.position, Frame::Model)? {
                    twice.push(&mass * &self.rate(&component)?.pow(2));
                }
                let spins = self.values(moments, Frame::Model)?.into_iter().zip(self.angular_velocity(place)?);
                Outcome::Ok(half(&spins.map(|(moment, spin)| &moment * &spin.pow(2)).chain(twice).sum()))
            };
            terms.push(own().map_err(|failure| failure.placed(body.span))?);
        }
        Ok(terms)
    }

    pub fn potential_terms(&self) -> Outcome<Vec<Value>> {
        let mut terms = self.summands(&self.system.potential)?;
        for body in &self.system.bodies {
            let depth = Expr::sum(self.system.gravity.iter().zip(&body.position).map(|(g, x)| g.clone() * x.clone()));
            terms.push(-&self.value(&(body.mass.clone() * depth), Frame::Model)?);
        }
        Ok(terms)
    }

    pub fn equations(&self) -> Outcome<&Equations> {
        self.equations.get(|| {
            let mut inertia = vec![Vec::new(); self.leaves.model.len()];
            for term in self.kinetic_terms()? {
                for (place, momentum) in self.gradient(&term, Role::Speed)? {
                    inertia[place].push(self.rate(&momentum)?);
                }
                self.gradient(&term, Role::Coordinate)?
                    .into_iter()
                    .for_each(|(place, slope)| inertia[place].push(-&slope));
            }
            let inertia: Vec<Value> = inertia.into_iter().map(|terms| terms.into_iter().sum()).collect();
            let applied = self.applied_forces()?;
            let unbalanced = self.leaves.model.iter().zip(inertia.iter().zip(&applied));
            let unbalanced_power =
                unbalanced.map(|(jet, (inertia, applied))| &(inertia - applied) * &jet.speed.into()).sum();
            Ok(Equations { inertia, applied, unbalanced_power })
        })
    }

    fn applied_forces(&self) -> Outcome<Vec<Value>> {
        let mut forces = vec![Vec::new(); self.leaves.model.len()];
        let mut add = |weight: &Value, of: &Value, by: Role| {
            self.gradient(of, by)?.into_iter().for_each(|(place, slope)| forces[place].push(weight * &slope));
            Outcome::Ok(())
        };
        let downhill = Value::number(-1);
        self.potential_terms()?.iter().try_for_each(|term| add(&downhill, term, Role::Coordinate))?;
        self.summands(&self.system.dissipation)?.iter().try_for_each(|term| add(&downhill, term, Role::Speed))?;
        for load in &self.system.loads {
            let mut add_load = || {
                let (moved, by) = match &load.on {
                    Seat::Place(place) => (self.values(place, Frame::Model)?, Role::Coordinate),
                    Seat::Rotation(body) => match &self.system.bodies[*body].shape {
                        Shape::Spatial { rotation, .. } => {
                            (self.sum_of_turn_rates(rotation.iter().rev(), 1)?, Role::Speed)
                        }
                        _ => (self.angular_velocity(*body)?, Role::Speed),
                    },
                };
                self.values(&load.value, Frame::Model)?
                    .iter()
                    .zip(&moved)
                    .try_for_each(|(force, moved)| add(force, moved, by))
            };
            add_load().map_err(|failure| failure.placed(load.span))?;
        }
        Ok(forces.into_iter().map(|terms| terms.into_iter().sum()).collect())
    }

    /// One entry of M q″.
    fn mass_times_acceleration(&self, coordinate: usize) -> Outcome<Value> {
        let row = self.gradient(&self.equations()?.inertia[coordinate], Role::Acceleration)?.into_iter();
        Ok(row.map(|(place, mass)| &mass * &self.leaves.model[place].acceleration.into()).sum())
    }

    /// One entry of F.
    pub fn force(&self, coordinate: usize) -> Outcome<Value> {
        let Equations { inertia, applied, .. } = self.equations()?;
        Ok(&(&applied[coordinate] - &inertia[coordinate]) + &self.mass_times_acceleration(coordinate)?)
    }

    /// One entry of M q″ − F − DGᵀΛ, in the chart's frame.
    pub fn imbalance(&self, coordinate: usize) -> Outcome<Value> {
        let Equations { inertia, applied, .. } = self.equations()?;
        Ok(&self.in_chart(&(&inertia[coordinate] - &applied[coordinate]))? - &self.reaction(coordinate))
    }

    pub fn mobility(&self) -> Outcome<&Mobility> {
        self.mobility.get(|| {
            let entry = |place| Var::leaf(Expr::symbol(&Name::subscripted("·force", place)), Role::Parameter);
            let entries: Vec<_> = (0..self.leaves.model.len()).map(entry).collect();
            let equation = |(place, entry): (usize, &Var)| {
                Ok(&self.in_chart(&self.mass_times_acceleration(place)?)? - &(*entry).into())
            };
            let equations = entries.iter().enumerate().map(equation).collect::<Outcome<Vec<_>>>()?;
            let unknowns: Vec<_> = self.leaves.model.iter().map(|jet| jet.acceleration).collect();
            let accelerations = self.solve_either_way(&equations, &unknowns).ok();
            let accelerations = accelerations.filter(|all| all.iter().all(|value| unknowns_in(value).is_empty()));
            let singular = || {
                Diagnostic::input("there is no C = DG M⁻¹ DGᵀ here, since M has no inverse")
                    .hint("give every coordinate some mass or inertia")
            };
            let entries = entries.into_iter().zip(0..).collect();
            Ok(Mobility {
                accelerations: accelerations.ok_or_else(singular)?,
                entries,
                in_multipliers: RefCell::default(),
            })
        })
    }

    /// One entry of M⁻¹ times a vector.
    fn through_mobility(&self, coordinate: usize, vector: &impl Fn(usize) -> Outcome<Value>) -> Outcome<Value> {
        let mobility = self.mobility()?;
        let used = mobility.coupled_to(coordinate).into_iter();
        let mut entries: Substitution = used.map(|(leaf, place)| Ok((leaf, vector(place)?))).collect::<Outcome<_>>()?;
        Ok(entries.apply(&mobility.accelerations[coordinate])?)
    }

    /// One entry of DG M⁻¹ times a vector.
    pub fn row_through_mobility(&self, constraint: usize, vector: impl Fn(usize) -> Outcome<Value>) -> Outcome<Value> {
        let gradient = self.rows[constraint].gradient.iter();
        gradient.map(|slope| Ok(&slope.in_chart * &self.through_mobility(slope.coordinate, &vector)?)).sum()
    }

    pub fn gram(&self, first: usize, second: usize) -> Outcome<Value> {
        self.row_through_mobility(first, |place| {
            let slope = self.rows[second].gradient.iter().find(|slope| slope.coordinate == place);
            Ok(slope.map(|slope| slope.in_chart.clone()).unwrap_or_default())
        })
    }

    /// With M⁻¹(F + DGᵀΛ) for the model's accelerations, and the multipliers left unsolved.
    pub fn in_multipliers(&self, value: &Value) -> Outcome<Value> {
        let Ok(mobility) = self.mobility() else { return Ok(value.clone()) };
        let mut substitution = mobility.in_multipliers.borrow_mut();
        if substitution.is_none() {
            let total = |place| Ok(&self.in_chart(&self.force(place)?)? + &self.reaction(place));
            let images = self
                .leaves
                .model
                .iter()
                .enumerate()
                .map(|(place, jet)| Ok((jet.acceleration, self.through_mobility(place, &total)?)));
            *substitution = Some(images.collect::<Outcome<_>>()?);
        }
        Ok(substitution.get_or_insert_default().apply(value)?)
    }
}
