//! M⁻¹, and C = DG M⁻¹ DGᵀ.

use rustc_hash::FxHashMap;

use crate::algebra::{Assumptions, Substitution, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::mechanics::constraints::{Constraints, Row};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Variables, unknowns_in};

/// M⁻¹ in the chart's frame, as the accelerations that a force of one atom an entry would give.
pub struct Mobility {
    assumed: Assumptions,
    accelerations: Vec<Value>,
    entries: FxHashMap<Var, usize>,
}

impl Mobility {
    /// From the entries of M q″, in the chart's frame.
    pub(super) fn new(constraints: &Constraints, inertia: &[Value]) -> Outcome<Self> {
        let entry = |index| Variables::constant(&Name::subscripted("·force", index));
        let entries: Vec<_> = (0..inertia.len()).map(entry).collect();
        let equations: Vec<_> = inertia.iter().zip(&entries).map(|(own, entry)| own - &(*entry).into()).collect();
        let unknowns: Vec<_> = constraints.kinematics.variables.model.iter().map(|jet| jet.acceleration).collect();
        let accelerations = constraints.solve_either_way(&equations, &unknowns).ok();
        let accelerations = accelerations.filter(|all| all.iter().all(|value| unknowns_in(value).is_empty()));
        let singular = || {
            Diagnostic::input("there is no C = DG M⁻¹ DGᵀ here, since M has no inverse")
                .hint("give every coordinate some mass or inertia")
        };
        Ok(Self {
            assumed: constraints.kinematics.assumed.clone(),
            accelerations: accelerations.ok_or_else(singular)?,
            entries: entries.into_iter().zip(0..).collect(),
        })
    }

    /// The entries of a force that this coordinate's acceleration depends on, each with its atom.
    pub fn coupled_to(&self, coordinate: usize) -> Vec<(Var, usize)> {
        let variables = self.accelerations[coordinate].symbols().into_iter();
        variables.filter_map(|symbol| Some((symbol, *self.entries.get(&symbol)?))).collect()
    }

    /// One entry of M⁻¹ times a vector.
    pub fn times(&self, coordinate: usize, vector: &impl Fn(usize) -> Outcome<Value>) -> Outcome<Value> {
        let used = self.coupled_to(coordinate).into_iter();
        let entries = used.map(|(symbol, index)| Ok((symbol, vector(index)?))).collect::<Outcome<Vec<_>>>()?;
        Ok(Substitution::new(&self.assumed, entries).apply(&self.accelerations[coordinate])?)
    }

    /// One entry of DG M⁻¹ times a vector.
    pub fn row_times(&self, row: &Row, vector: impl Fn(usize) -> Outcome<Value>) -> Outcome<Value> {
        let gradient = row.gradient.iter();
        gradient.map(|slope| Ok(&slope.in_chart * &self.times(slope.coordinate, &vector)?)).sum()
    }

    pub fn gram(&self, first: &Row, second: &Row) -> Outcome<Value> {
        self.row_times(first, |index| {
            let slope = second.gradient.iter().find(|slope| slope.coordinate == index);
            Ok(slope.map(|slope| slope.in_chart.clone()).unwrap_or_default())
        })
    }
}
