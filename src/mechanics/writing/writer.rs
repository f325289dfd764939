//! Turns values into printed formulas.

use rustc_hash::FxHashSet;

use super::conditions::Conditions;
use crate::algebra::{Budget, Value};
use crate::derivation::{Contact, Formula, Law};
use crate::expr::quantity::{Canonical, Energy, Parts};
use crate::expr::{Expr, Frame, Function, Kind, Numeral, Quantity};
use crate::mechanics::closed_forms::ClosedForms;
use crate::mechanics::conservation::{LARGEST_STATE, Laws};
use crate::mechanics::constraints::Constraints;
use crate::mechanics::dynamics::{Equations, Solution};
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::given::{Restriction, Restrictions};
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::mechanics::quantities::{gradient_length, written_out};
use crate::model::{ConstraintKind, Given};
use crate::present::Presenter;

/// A value heavier than this is left out where it is only an aside, as a law's formula is.
pub const HEAVIEST_ASIDE: usize = 300;

pub struct Writer<'a> {
    pub kinematics: &'a Kinematics<'a>,
    pub constraints: &'a Constraints<'a>,
    pub equations: &'a Equations<'a>,
    pub solution: &'a Solution<'a>,
    pub evaluator: Evaluator<'a>,
    pub restrictions: &'a Restrictions<'a>,
    pub laws: &'a Laws<'a>,
    pub closed_forms: &'a ClosedForms<'a>,
    pub conditions: Conditions<'a>,
    pub presenter: Presenter<'a>,
    /// What has been shown as the working of an earlier result.
    pub(super) told: FxHashSet<(Expr, Given)>,
}

/// `None` for what the equations of motion leave open.
pub fn if_determinate<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Failure::Indeterminate(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Whether the kinetic energy is one of its terms.
fn is_energy(meaning: &Expr) -> bool {
    match meaning.kind() {
        Kind::Quantity(Quantity::Energy(Energy::Kinetic | Energy::Lagrangian | Energy::Total | Energy::Jacobi), _) => {
            true
        }
        Kind::Quantity(Quantity::Canonical(Canonical::Hamiltonian), _) => true,
        Kind::Sum(terms) => terms.iter().any(is_energy),
        Kind::Product(factors) => matches!(&factors[..], [sign, term] if sign.is_integer(-1) && is_energy(term)),
        Kind::Named(_, inner) | Kind::Initial(inner) => is_energy(inner),
        _ => false,
    }
}

impl<'a> Writer<'a> {
    pub fn new(laws: &'a Laws<'a>, closed_forms: &'a ClosedForms<'a>) -> Self {
        let Laws { kinematics, constraints, solution, evaluator, restrictions, .. } = *laws;
        let (conditions, presenter) =
            (Conditions::new(evaluator), Presenter::new(kinematics.system, &kinematics.assumed));
        let equations = solution.equations;
        Self {
            kinematics,
            constraints,
            equations,
            solution,
            evaluator,
            restrictions,
            laws,
            closed_forms,
            conditions,
            presenter,
            told: FxHashSet::default(),
        }
    }

    /// The best form of a scalar or a vector, into which the restriction's values have been put.
    pub fn print(&mut self, meaning: &Expr, components: &[Value], restriction: &Restriction) -> Outcome<Expr> {
        let spellings = |value: &Value| {
            // Values can collapse a chain of intermediates to something short.
            let collapsed = (!restriction.given.0.is_empty()).then(|| value.unfolded(Budget::of(2000))).flatten();
            let value = collapsed.as_ref().filter(|short| short.weight() <= 100).unwrap_or(value);
            // The constraints must not bring back a speed that has been eliminated.
            let Kinematics { system, variables, .. } = self.kinematics;
            let jets = system.dependent_speeds.iter().map(|own| variables.jet(&own.coordinate));
            let dependent = jets.flat_map(|jet| [jet.speed, jet.initial_speed]);
            let gone: Vec<_> = dependent.filter(|speed| !value.symbols().contains(speed)).collect();
            let mut all = restriction.spellings(value)?;
            all.retain(|own| gone.is_empty() || !own.symbols().iter().any(|symbol| gone.contains(symbol)));
            Ok(if all.is_empty() { vec![value.clone()] } else { all })
        };
        let spellings = components.iter().map(spellings).collect::<Outcome<Vec<_>>>()?;

        Ok(self.spelt(meaning, &spellings, restriction))
    }

    pub(super) fn spelt(&mut self, meaning: &Expr, spellings: &[Vec<Value>], restriction: &Restriction) -> Expr {
        let has_decimals = |expr: &Expr| {
            expr.contains(|kind| matches!(kind, Kind::Number(_, Numeral::Decimal) | Kind::Measurement(_)))
        };
        match spellings {
            _ if restriction.given.0.iter().any(|own| has_decimals(&own.value)) => {
                self.presenter.in_decimals(spellings)
            }
            [scalar] if is_energy(meaning) => self.presenter.energy(scalar),
            [scalar] => self.presenter.scalar(scalar),
            vector => self.presenter.vector(vector),
        }
    }

    /// With no use of the constraints.
    pub fn as_it_stands(&mut self, meaning: Expr, value: Value) -> Formula {
        let printed =
            if is_energy(&meaning) { self.presenter.energy(&[value]) } else { self.presenter.scalar(&[value]) };
        Formula { meaning, printed }
    }

    pub fn formula(&mut self, meaning: Expr, components: &[Value]) -> Outcome<Formula> {
        Ok(Formula { printed: self.print(&meaning, components, &*self.restrictions.none()?)?, meaning })
    }

    /// The best form, on the constraints, of a scalar or a vector that stands within another formula.
    pub fn shortest(&mut self, components: &[Value]) -> Outcome<Expr> {
        self.print(&Expr::number(0), components, &*self.restrictions.none()?)
    }

    /// The expression as a function of the state.
    pub fn solved(&mut self, meaning: Expr) -> Outcome<Formula> {
        let components =
            meaning.components().iter().map(|own| self.evaluator.solved(own)).collect::<Outcome<Vec<_>>>()?;
        self.formula(meaning, &components)
    }

    /// Each point of a body, each vector in its axes and each formula of a part, that the model is written with.
    pub fn written_out(&mut self, with_rows: bool) -> Outcome<Vec<Formula>> {
        let mut all = Vec::new();
        for node in Expr::nodes_of(self.kinematics.system.shown()) {
            let printed = match node.kind() {
                Kind::Quantity(Quantity::Parts(own), _) if !with_rows && !matches!(own, Parts::Gyration { .. }) => {
                    continue;
                }
                Kind::Quantity(Quantity::Parts(_), _) => {
                    self.presenter.scalar(&[self.evaluator.value(node, Frame::Model)?])
                }
                Kind::Quantity(..) => written_out(node),
                _ => continue,
            };
            all.extend((printed != *node).then(|| Formula { meaning: node.clone(), printed }));
        }
        Ok(all)
    }

    pub fn accelerations(&mut self) -> Outcome<Vec<Option<Formula>>> {
        let state = self.kinematics.system.state().iter();
        state.map(|coordinate| if_determinate(self.solved(Expr::symbol(&coordinate.name).rate().rate()))).collect()
    }

    pub fn laws(&mut self, with_formulas: bool) -> Outcome<Vec<Law>> {
        let mut laws = Vec::new();
        for law in self.laws.general()? {
            let is_wanted = with_formulas && self.kinematics.variables.state.len() <= LARGEST_STATE;
            let value = is_wanted.then(|| self.evaluator.value(&law.meaning, Frame::Independent)).transpose()?;
            let value = value.filter(|value| value.weight() <= HEAVIEST_ASIDE);
            let printed =
                value.map(|value| self.print(&law.meaning, &[value], &*self.restrictions.none()?)).transpose()?;
            laws.push(Law { kind: law.kind.clone(), meaning: law.meaning.clone(), printed });
        }
        Ok(laws)
    }

    pub fn contacts(&mut self) -> Outcome<Vec<Contact>> {
        let system = self.kinematics.system;
        let one_sided =
            (0..system.constraints.len()).filter(|index| system.constraints[*index].kind == ConstraintKind::OneSided);
        one_sided
            .map(|constraint| Ok(Contact { constraint, force: if_determinate(self.contact_force(constraint))? }))
            .collect()
    }

    /// The normal force on the first body that the constraint touches, if that is as plain as the multiplier.
    fn contact_force(&mut self, constraint: usize) -> Outcome<Formula> {
        let multiplier = Expr::multiplier(constraint);
        let is_of_part = |kind: &Kind| matches!(kind, Kind::Quantity(Quantity::Parts(_), _));
        if self.kinematics.system.constraints[constraint].function.contains(is_of_part) {
            return self.solved(multiplier);
        }
        let slopes: Vec<_> = self.constraints.rows[constraint]
            .gradient
            .iter()
            .map(|slope| &self.kinematics.system.coordinates[slope.coordinate].name)
            .collect();
        for body in &self.kinematics.system.bodies {
            let own = body.position.iter().filter_map(Expr::as_symbol).filter(|name| slopes.contains(name));
            let gradient: Vec<_> = own.map(|name| Expr::jacobian(constraint, name)).collect();
            let length = gradient_length(self.evaluator.inputs(), &self.evaluator.values(&gradient, Frame::Model)?)?;
            if length.definite(&self.kinematics.assumed).is_some_and(|sign| sign.is_strict()) {
                let force = self.solution.resolve(&(&self.evaluator.value(&multiplier, Frame::Model)? * &length))?;
                let square = Expr::sum(gradient.into_iter().map(Expr::squared));
                return self
                    .formula(multiplier * Expr::call(Function::Sqrt, square), &[self.solution.determinate(&force)?]);
            }
        }
        self.solved(multiplier)
    }
}
