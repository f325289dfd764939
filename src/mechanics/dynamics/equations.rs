//! M q″ = F + DGᵀΛ, from the kinetic energy and the virtual work of the applied forces.

use std::cell::RefCell;

use super::energy::Energies;
use super::mobility::Mobility;
use crate::algebra::{Substitution, SymbolKind, Value};
use crate::mechanics::constraints::Constraints;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::mechanics::lazy::Lazy;

/// Each list has one entry for each coordinate of the model, in the model's frame.
pub struct Equations<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub constraints: &'a Constraints<'a>,
    /// d/dt ∂K/∂q′ − ∂K/∂q
    pub inertia: Vec<Value>,
    /// Q, of all applied forces.
    pub applied: Vec<Value>,
    /// Σ (inertia − applied) q′, which the reactions must supply.
    pub unbalanced_power: Value,
    mobility: Lazy<Mobility>,
    /// Takes each acceleration to M⁻¹(F + DGᵀΛ).
    in_multipliers: Lazy<RefCell<Substitution>>,
}

impl<'a> Equations<'a> {
    pub fn new(constraints: &'a Constraints<'a>, evaluator: &dyn Evaluate) -> Outcome<Self> {
        let kinematics = constraints.kinematics;
        let energies = Energies { kinematics, evaluator };
        let mut inertia = vec![Vec::new(); kinematics.variables.model.len()];
        for term in energies.inertial_terms()? {
            for (index, momentum) in kinematics.gradient(&term, SymbolKind::Speed)? {
                inertia[index].push(kinematics.rate(&momentum)?);
            }
            for (index, slope) in kinematics.gradient(&term, SymbolKind::Coordinate)? {
                inertia[index].push(-&slope);
            }
        }
        for [position, inertial, _] in energies.exchanges()? {
            for (index, slope) in kinematics.gradient(&position, SymbolKind::Coordinate)? {
                inertia[index].push(&inertial * &slope);
            }
        }
        let inertia: Vec<Value> = inertia.into_iter().map(|terms| terms.into_iter().sum()).collect();
        let applied = energies.applied_forces()?;
        let unbalanced = kinematics.variables.model.iter().zip(inertia.iter().zip(&applied));
        let unbalanced_power =
            unbalanced.map(|(jet, (inertia, applied))| &(inertia - applied) * &jet.speed.into()).sum();
        let (mobility, in_multipliers) = Default::default();
        Ok(Self { kinematics, constraints, inertia, applied, unbalanced_power, mobility, in_multipliers })
    }

    /// One entry of M q″.
    pub fn mass_times_acceleration(&self, coordinate: usize) -> Outcome<Value> {
        let row = self.kinematics.gradient(&self.inertia[coordinate], SymbolKind::Acceleration)?.into_iter();
        Ok(row.map(|(index, mass)| &mass * &self.kinematics.variables.model[index].acceleration.into()).sum())
    }

    /// One entry of F.
    pub fn force(&self, coordinate: usize) -> Outcome<Value> {
        let Self { inertia, applied, .. } = self;
        Ok(&(&applied[coordinate] - &inertia[coordinate]) + &self.mass_times_acceleration(coordinate)?)
    }

    /// One entry of M q″ − F − DGᵀΛ, in the chart's frame.
    pub fn imbalance(&self, coordinate: usize) -> Outcome<Value> {
        let Self { inertia, applied, .. } = self;
        Ok(&self.kinematics.in_chart(&(&inertia[coordinate] - &applied[coordinate]))?
            - &self.constraints.reaction(coordinate))
    }

    pub fn mobility(&self) -> Outcome<&Mobility> {
        self.mobility.get(|| {
            let inertia =
                (0..self.inertia.len()).map(|index| self.kinematics.in_chart(&self.mass_times_acceleration(index)?));
            Mobility::new(self.constraints, &inertia.collect::<Outcome<Vec<_>>>()?)
        })
    }

    /// With M⁻¹(F + DGᵀΛ) for the model's accelerations, and the multipliers left unsolved.
    pub fn in_multipliers(&self, value: &Value) -> Outcome<Value> {
        let Ok(mobility) = self.mobility() else { return Ok(value.clone()) };
        let substitution = self.in_multipliers.get(|| {
            let total = |index| Ok(&self.kinematics.in_chart(&self.force(index)?)? + &self.constraints.reaction(index));
            let model = self.kinematics.variables.model.iter().enumerate();
            let images = model.map(|(index, jet)| Ok((jet.acceleration, mobility.times(index, &total)?)));
            Ok(RefCell::new(Substitution::new(&self.kinematics.assumed, images.collect::<Outcome<Vec<_>>>()?)))
        })?;
        Ok(substitution.borrow_mut().apply(value)?)
    }
}
