//! Conservation laws, found unasked.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::algebra::{Scrutiny, SymbolKind, Value};
use crate::derivation::LawKind;
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Frame};
use crate::mechanics::constraints::{Constraints, Locus};
use crate::mechanics::dynamics::Solution;
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::{Identities, Restriction, Restrictions};
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::mechanics::lazy::Lazy;
use crate::model::{Body, Given, LoadTarget, Shape, Target};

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

pub struct Laws<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub constraints: &'a Constraints<'a>,
    pub solution: &'a Solution<'a>,
    pub evaluator: Evaluator<'a>,
    pub restrictions: &'a Restrictions<'a>,
    pub identities: &'a Identities<'a>,
    candidates: Vec<Candidate>,
    restricted: RefCell<FxHashMap<Given, Rc<Integrals>>>,
}

/// The laws under one restriction.
pub struct Integrals {
    pub each: Vec<Integral>,
    locus: Lazy<Locus>,
}

impl Integrals {
    /// Where they hold, with the constraints on the state and on the start. They must be this restriction's.
    pub fn locus(&self, restriction: &Restriction) -> Outcome<&Locus> {
        self.locus.get(|| Ok(restriction.locus_with_start()?.and(self.each.iter().map(|own| own.equation.clone()))))
    }
}

impl<'a> Laws<'a> {
    pub fn new(
        solution: &'a Solution<'a>,
        restrictions: &'a Restrictions<'a>,
        identities: &'a Identities<'a>,
    ) -> Outcome<Self> {
        let mut laws = Self {
            kinematics: solution.kinematics,
            constraints: solution.constraints,
            solution,
            evaluator: Evaluator::with_solution(solution),
            restrictions,
            identities,
            candidates: Vec::new(),
            restricted: RefCell::default(),
        };
        laws.candidates = laws.find_candidates()?;
        Ok(laws)
    }

    fn proposals(&self) -> Outcome<Vec<(LawKind, Expr)>> {
        let (kinetic, potential) = (Expr::quantity(Energy::Kinetic), Expr::quantity(Energy::Potential));
        let (energy, lagrangian) = (kinetic + potential, Expr::quantity(Energy::Lagrangian));
        let system = self.kinematics.system;
        let has_energy = !system.bodies.is_empty() || !system.kinetic.is_empty() || system.lagrangian.is_empty();
        let mut proposals = Vec::from_iter(has_energy.then(|| (LawKind::Energy, energy.clone())));
        let mut work = Vec::new();
        for load in &self.kinematics.system.loads {
            if let LoadTarget::Position(point) = &load.on
                && self.evaluator.values(&load.value, Frame::Model)?.iter().all(Value::is_steady)
            {
                work.extend(load.value.iter().zip(point).map(|(force, along)| force.clone() * along.clone()));
            }
        }
        proposals.extend((!work.is_empty()).then(|| (LawKind::EnergyLessWork, energy - Expr::sum(work.clone()))));

        let state = self.kinematics.system.state();
        let speed = |index: usize| Expr::symbol(&state[index].name).rate();
        let momentum = |index: usize| lagrangian.clone().partial(speed(index), Frame::Chart);
        let in_state = self.solution.is_closed() || self.kinematics.system.chart.is_none();
        if in_state {
            proposals.extend((0..state.len()).map(|index| (LawKind::Speed(state[index].name.clone()), speed(index))));
        }
        if in_state && state.len() <= LARGEST_STATE {
            let jacobi = Expr::sum((0..state.len()).map(|index| speed(index) * momentum(index))) - lagrangian.clone();
            proposals.push((LawKind::Jacobi, jacobi));
            proposals
                .extend((0..state.len()).map(|index| (LawKind::Momentum(state[index].name.clone()), momentum(index))));
        }
        let bodies = &self.kinematics.system.bodies;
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

    fn find_candidates(&self) -> Outcome<Vec<Candidate>> {
        let (unrestricted, mut candidates) = (self.restrictions.none()?, Vec::<Candidate>::new());
        for (kind, meaning) in self.proposals()? {
            if is_energy(&kind) && candidates.iter().any(|other| other.holds && is_energy(&other.kind)) {
                continue;
            }
            let rate = self.evaluator.value(&meaning.clone().rate(), Frame::Model)?;
            let holds = !self.solution.shows_nonzero_in_motion(&rate)?
                && self.identities.shows_conserved(&meaning, &unrestricted)?;
            candidates.push(Candidate { kind, meaning, holds });
        }
        Ok(candidates)
    }

    /// The laws that hold for all values of the parameters.
    pub fn general(&self) -> Outcome<Vec<&Candidate>> {
        self.without_repeats(self.candidates.iter().filter(|candidate| candidate.holds).collect())
    }

    /// One energy, and the momenta that neither the constraints nor earlier ones imply.
    fn without_repeats<'c>(&self, laws: Vec<&'c Candidate>) -> Outcome<Vec<&'c Candidate>> {
        let (energies, momenta): (Vec<_>, Vec<_>) = laws.into_iter().partition(|law| is_energy(&law.kind));
        let mut values = if momenta.is_empty() { Vec::new() } else { self.constraints.locus.equations().to_vec() };
        let constraints = values.len();
        for law in &momenta {
            values.push(self.evaluator.value(&law.meaning, Frame::Chart)?);
        }
        let repeats = self.speed_dependencies(&values)?.into_iter().skip(constraints);
        let momenta: Vec<_> = momenta.into_iter().zip(repeats).collect();
        // Two components of an angular momentum fix the third only together with the position, so it is a law of its own.
        let is_angular = |law: &Candidate| matches!(law.kind, LawKind::AngularMomentum(_));
        let has_two = momenta.iter().filter(|(law, on)| is_angular(law) && on.is_none()).count() == 2;
        let momenta =
            momenta.into_iter().filter(|(law, on)| on.is_none() || has_two && is_angular(law)).map(|(law, _)| law);
        Ok(energies.into_iter().take(1).chain(momenta).collect())
    }

    /// Which of these values seem, as functions of the speeds, determined by those before them.
    pub fn speed_dependencies(&self, values: &[Value]) -> Outcome<Vec<Option<Vec<usize>>>> {
        let mut columns = BTreeMap::new();
        let mut gradients = Vec::new();
        for value in values {
            let mut gradient = Vec::new();
            for speed in value.symbols().into_iter().filter(|symbol| symbol.kind() == SymbolKind::Speed) {
                let next = columns.len();
                gradient.push((*columns.entry(speed).or_insert(next), value.partial(speed, &self.kinematics.assumed)?));
            }
            gradients.push(gradient);
        }
        Ok(self.constraints.point.dependencies(&gradients, Scrutiny::Quick))
    }

    /// The laws under a restriction, whose values for the parameters may bring more of them.
    pub fn integrals(&self, restriction: &Restriction) -> Outcome<Rc<Integrals>> {
        if let Some(known) = self.restricted.borrow().get(&restriction.given) {
            return Ok(known.clone());
        }
        let integrals = Rc::new(Integrals { each: self.find_integrals(restriction)?, locus: Lazy::default() });
        self.restricted.borrow_mut().insert(restriction.given.clone(), integrals.clone());
        Ok(integrals)
    }

    fn find_integrals(&self, restriction: &Restriction) -> Outcome<Vec<Integral>> {
        if restriction.at_start || self.kinematics.variables.state.len() > LARGEST_STATE {
            return Ok(Vec::new());
        }
        let constants = self.restrictions.by(&restriction.given.keeping(Target::is_constant))?;
        let holds = |candidate: &&Candidate| {
            candidate.holds
                || !constants.given.0.is_empty()
                    && self.identities.shows_conserved(&candidate.meaning, &constants).unwrap_or(false)
        };
        let mut integrals = Vec::new();
        for law in self.without_repeats(self.candidates.iter().filter(holds).collect())? {
            let now = self.evaluator.value(&law.meaning, Frame::Chart)?;
            // A law that has no value at the given state is left out.
            let equation = restriction.apply(&(&now - &self.kinematics.at_start(&now)?));
            integrals.extend(equation.map(|equation| Integral { kind: law.kind.clone(), equation }));
        }
        Ok(integrals)
    }
}
