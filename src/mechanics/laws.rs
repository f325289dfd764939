//! Conservation laws, found unasked.

use std::collections::BTreeMap;

use super::Mechanism;
use super::failure::Outcome;
use super::setting::Setting;
use crate::algebra::{Role, Value, dependencies};
use crate::derivation::LawKind;
use crate::expr::{Expr, Frame, Quantity};
use crate::model::{Body, Seat, Shape};

/// With more coordinates than this in the state, laws are found in the model's frame alone and
/// are not used to eliminate speeds: the energy in the chart would be cubic in size.
pub const LARGEST_STATE: usize = 12;

/// A quantity that might be conserved.
pub struct Candidate {
    pub kind: LawKind,
    pub meaning: Expr,
    /// Whether it is, for all values of the parameters.
    holds: bool,
}

/// A law as an equation: the quantity less its initial value.
pub struct Integral {
    pub kind: LawKind,
    pub equation: Value,
}

pub fn is_energy(kind: &LawKind) -> bool {
    matches!(kind, LawKind::Energy | LawKind::EnergyLessWork | LawKind::Jacobi)
}

/// A body's part in the angular momentum about an axis through the origin; `None` for a body in space.
fn angular_momentum(body: &Body, axis: usize) -> Option<Expr> {
    let (a, b) = (body.position.get((axis + 1) % 3)?.clone(), body.position.get((axis + 2) % 3)?.clone());
    let orbital = body.mass.clone() * (a.clone() * b.clone().rate() - b * a.rate());
    match &body.shape {
        Shape::Point => Some(orbital),
        Shape::Planar { inertia, angle } => Some(orbital + inertia.clone() * angle.clone().rate()),
        Shape::Spatial { .. } => None,
    }
}

impl Mechanism<'_> {
    fn proposals(&self) -> Outcome<Vec<(LawKind, Expr)>> {
        let (kinetic, potential) = (Expr::quantity(Quantity::Kinetic), Expr::quantity(Quantity::Potential));
        let (energy, lagrangian) = (kinetic.clone() + potential.clone(), kinetic - potential);
        let mut proposals = vec![(LawKind::Energy, energy.clone())];
        let mut work = Vec::new();
        for load in &self.system.loads {
            if let Seat::Place(place) = &load.on
                && self.values(&load.value, Frame::Model)?.iter().all(Value::is_steady)
            {
                work.extend(load.value.iter().zip(place).map(|(force, place)| force.clone() * place.clone()));
            }
        }
        proposals.extend((!work.is_empty()).then(|| (LawKind::EnergyLessWork, energy - Expr::sum(work.clone()))));

        let state = self.system.state();
        let speed = |place: usize| Expr::symbol(&state[place].name).rate();
        let momentum = |place: usize| lagrangian.clone().partial(speed(place), Frame::Chart);
        let in_state = self.motion()?.is_closed || self.system.chart.is_none();
        if in_state {
            proposals.extend((0..state.len()).map(|place| (LawKind::Speed(state[place].name.clone()), speed(place))));
        }
        if in_state && state.len() <= LARGEST_STATE {
            let jacobi = Expr::sum((0..state.len()).map(|place| speed(place) * momentum(place))) - lagrangian.clone();
            proposals.push((LawKind::Jacobi, jacobi));
            proposals
                .extend((0..state.len()).map(|place| (LawKind::Momentum(state[place].name.clone()), momentum(place))));
        }
        let bodies = &self.system.bodies;
        for axis in 0..3 {
            let parts = bodies.iter().map(|body| Some(body.mass.clone() * body.position.get(axis)?.clone().rate()));
            proposals.extend(
                parts.collect::<Option<Vec<_>>>().map(|parts| (LawKind::LinearMomentum(axis), Expr::sum(parts))),
            );
        }
        for axis in 0..3 {
            let parts = bodies.iter().map(|body| angular_momentum(body, axis));
            proposals.extend(
                parts.collect::<Option<Vec<_>>>().map(|parts| (LawKind::AngularMomentum(axis), Expr::sum(parts))),
            );
        }
        Ok(proposals)
    }

    fn candidates(&self) -> Outcome<&Vec<Candidate>> {
        self.candidates.get(|| {
            let (locus, mut candidates) = (self.locus()?, Vec::<Candidate>::new());
            for (kind, meaning) in self.proposals()? {
                if is_energy(&kind) && candidates.iter().any(|other| other.holds && is_energy(&other.kind)) {
                    continue;
                }
                let rate = self.value(&meaning.clone().rate(), Frame::Model)?;
                let holds = !self.shows_nonzero_in_motion(&rate)? && self.shows_conserved(&meaning, &locus)?;
                candidates.push(Candidate { kind, meaning, holds });
            }
            Ok(candidates)
        })
    }

    /// The laws that hold for all values of the parameters.
    pub fn laws(&self) -> Outcome<Vec<&Candidate>> {
        self.without_repeats(self.candidates()?.iter().filter(|candidate| candidate.holds).collect())
    }

    /// One energy, and the momenta that neither the constraints nor earlier ones imply.
    fn without_repeats<'c>(&self, laws: Vec<&'c Candidate>) -> Outcome<Vec<&'c Candidate>> {
        let (energies, momenta): (Vec<_>, Vec<_>) = laws.into_iter().partition(|law| is_energy(&law.kind));
        let mut values = if momenta.is_empty() { Vec::new() } else { self.state_equations()? };
        let constraints = values.len();
        for law in &momenta {
            values.push(self.value(&law.meaning, Frame::Chart)?);
        }
        let repeats = self.speed_dependencies(&values)?.into_iter().skip(constraints);
        let momenta = momenta.into_iter().zip(repeats).filter(|(_, on)| on.is_none()).map(|(law, _)| law);
        Ok(energies.into_iter().take(1).chain(momenta).collect())
    }

    /// Which of these values are, as functions of the speeds, determined by those before them.
    pub fn speed_dependencies(&self, values: &[Value]) -> Outcome<Vec<Option<Vec<usize>>>> {
        let mut columns = BTreeMap::new();
        let mut gradients = Vec::new();
        for value in values {
            let mut gradient = BTreeMap::new();
            for speed in value.leaves().into_iter().filter(|leaf| leaf.role() == Role::Speed) {
                let next = columns.len();
                gradient.insert(*columns.entry(speed).or_insert(next), self.point.value(&value.partial(speed)?));
            }
            gradients.push(gradient);
        }
        Ok(dependencies(gradients))
    }

    /// The laws under a setting, whose values for the parameters may bring more of them.
    pub(super) fn integrals(&self, setting: &Setting) -> Outcome<Vec<Integral>> {
        if self.leaves.state.len() > LARGEST_STATE {
            return Ok(Vec::new());
        }
        let constants = self.setting(&setting.given.keeping(|target| target.is_constant()))?;
        let holds = |candidate: &&Candidate| {
            candidate.holds
                || !constants.given.0.is_empty()
                    && self.shows_conserved(&candidate.meaning, &constants).unwrap_or(false)
        };
        let mut integrals = Vec::new();
        for law in self.without_repeats(self.candidates()?.iter().filter(holds).collect())? {
            let now = self.value(&law.meaning, Frame::Chart)?;
            // A law that has no value at the given state is left out.
            let equation = setting.apply(&(&now - &self.at_start(&now)?));
            integrals.extend(equation.map(|equation| Integral { kind: law.kind.clone(), equation }));
        }
        Ok(integrals)
    }
}
