//! Turns values into printed formulas.

use super::Mechanism;
use super::conditions::Conditions;
use super::failure::{Failure, Outcome};
use super::laws::LARGEST_STATE;
use super::setting::Setting;
use crate::algebra::{Budget, Value};
use crate::derivation::{Contact, Formula, Law};
use crate::expr::{Expr, Frame, Kind, Numeral, Quantity};
use crate::model::ConstraintKind;
use crate::present::Presenter;

/// A value heavier than this is left out where it is only an aside, as a law's formula is.
pub const HEAVIEST_ASIDE: usize = 300;

pub struct Writer<'m, 'a> {
    pub mechanism: &'m Mechanism<'a>,
    pub conditions: Conditions<'m, 'a>,
    presenter: Presenter<'a>,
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
        Kind::Quantity(Quantity::Kinetic) => true,
        Kind::Sum(terms) => terms.iter().any(is_energy),
        Kind::Product(factors) => matches!(&factors[..], [sign, term] if sign.is_integer(-1) && is_energy(term)),
        Kind::Named(_, inner) | Kind::Initial(inner) => is_energy(inner),
        _ => false,
    }
}

impl<'m, 'a> Writer<'m, 'a> {
    pub fn new(mechanism: &'m Mechanism<'a>) -> Self {
        Self { mechanism, conditions: Conditions::new(mechanism), presenter: Presenter::new(mechanism.system) }
    }

    /// The best form of a scalar or a vector, into which the setting's values have been put.
    pub fn print(&mut self, meaning: &Expr, components: &[Value], setting: &Setting) -> Outcome<Expr> {
        let spellings = |value: &Value| {
            // Values can collapse a chain of intermediates to something short.
            let collapsed = (!setting.given.0.is_empty()).then(|| value.unfolded(Budget::of(2000))).flatten();
            setting.spellings(self.mechanism, collapsed.as_ref().filter(|short| short.weight() <= 100).unwrap_or(value))
        };
        let spellings = components.iter().map(spellings).collect::<Outcome<Vec<_>>>()?;

        let has_decimals = |expr: &Expr| expr.contains(|kind| matches!(kind, Kind::Number(_, Numeral::Decimal)));
        Ok(match &spellings[..] {
            _ if setting.given.0.iter().any(|own| has_decimals(&own.value)) => self.presenter.in_decimals(&spellings),
            [scalar] if is_energy(meaning) => self.presenter.energy(scalar),
            [scalar] => self.presenter.scalar(scalar),
            vector => self.presenter.vector(vector),
        })
    }

    /// With no use of the constraints.
    pub fn as_it_stands(&mut self, meaning: Expr, value: Value) -> Formula {
        let printed =
            if is_energy(&meaning) { self.presenter.energy(&[value]) } else { self.presenter.scalar(&[value]) };
        Formula { meaning, printed }
    }

    pub fn formula(&mut self, meaning: Expr, components: &[Value]) -> Outcome<Formula> {
        Ok(Formula { printed: self.print(&meaning, components, &*self.mechanism.locus()?)?, meaning })
    }

    /// The expression as a function of the state.
    pub fn solved(&mut self, meaning: Expr) -> Outcome<Formula> {
        let components =
            meaning.components().iter().map(|own| self.mechanism.solved(own)).collect::<Outcome<Vec<_>>>()?;
        self.formula(meaning, &components)
    }

    pub fn accelerations(&mut self) -> Outcome<Vec<Option<Formula>>> {
        let state = self.mechanism.system.state().iter();
        state.map(|coordinate| if_determinate(self.solved(Expr::symbol(&coordinate.name).rate().rate()))).collect()
    }

    pub fn laws(&mut self, with_formulas: bool) -> Outcome<Vec<Law>> {
        let mechanism = self.mechanism;
        let mut laws = Vec::new();
        for law in mechanism.laws()? {
            let is_wanted = with_formulas && mechanism.leaves.state.len() <= LARGEST_STATE;
            let value = is_wanted.then(|| mechanism.value(&law.meaning, Frame::Chart)).transpose()?;
            let value = value.filter(|value| value.weight() <= HEAVIEST_ASIDE);
            let printed = value.map(|value| self.print(&law.meaning, &[value], &*mechanism.locus()?)).transpose()?;
            laws.push(Law { kind: law.kind.clone(), meaning: law.meaning.clone(), printed });
        }
        Ok(laws)
    }

    pub fn contacts(&mut self) -> Outcome<Vec<Contact>> {
        let system = self.mechanism.system;
        let one_sided =
            (0..system.constraints.len()).filter(|place| system.constraints[*place].kind == ConstraintKind::OneSided);
        one_sided
            .map(|constraint| Ok(Contact { constraint, force: if_determinate(self.contact_force(constraint))? }))
            .collect()
    }

    /// The normal force on the first body that the constraint touches, if that is as plain as the multiplier.
    fn contact_force(&mut self, constraint: usize) -> Outcome<Formula> {
        let mechanism = self.mechanism;
        let multiplier = Expr::quantity(Quantity::Multiplier(constraint));
        let slopes: Vec<_> = mechanism.rows[constraint]
            .gradient
            .iter()
            .map(|slope| &mechanism.system.coordinates[slope.coordinate].name)
            .collect();
        for body in &mechanism.system.bodies {
            let own = body.position.iter().filter_map(Expr::as_symbol).filter(|name| slopes.contains(name));
            let square =
                Expr::sum(own.map(|name| Expr::quantity(Quantity::Jacobian(constraint, name.clone())).squared()));
            let steepness =
                Expr::quantity(Quantity::Steepness { constraint, squares: vec![(body.name.clone(), square)] });
            if mechanism.value(&steepness, Frame::Chart)?.definite().is_some_and(|sign| sign.is_strict()) {
                return self.solved(multiplier * steepness);
            }
        }
        self.solved(multiplier)
    }
}
