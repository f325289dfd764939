//! The value of each quantity of the chapter `Equilibrium`.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::linearisation::{Linearisation, exponent};
use super::modes::{Mode, eigenvalues, modes, shapes};
use super::stability::{growth, margins};
use super::steady::SteadyState;
use crate::algebra::{Ratio, Value};
use crate::diagnostic::Diagnostic;
use crate::expr::Expr;
use crate::expr::quantity::{Equilibrium, Steady};
use crate::mechanics::closed_forms::found::Found;
use crate::mechanics::closed_forms::mechanism::Mechanism;
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::model::{Given, Target};

type Known<T> = RefCell<FxHashMap<(Steady, Given), Outcome<T>>>;

pub struct SmallMotions<'a> {
    laws: &'a Laws<'a>,
    mechanism: Option<&'a dyn Mechanism>,
    motions: Known<Rc<Linearisation<'a>>>,
    spectra: Known<Vec<Mode>>,
}

fn remembered<T: Clone>(
    known: &Known<T>,
    about: &Steady,
    given: &Given,
    work: impl FnOnce() -> Outcome<T>,
) -> Outcome<T> {
    let key = (about.clone(), given.clone());
    let earlier = known.borrow().get(&key).cloned();
    let value = earlier.unwrap_or_else(work);
    known.borrow_mut().insert(key, value.clone());
    value
}

impl<'a> SmallMotions<'a> {
    pub fn new(laws: &'a Laws<'a>, mechanism: Option<&'a dyn Mechanism>) -> Self {
        Self { laws, mechanism, motions: RefCell::default(), spectra: RefCell::default() }
    }

    fn about(&self, about: &Steady, given: &Given) -> Outcome<Rc<Linearisation<'a>>> {
        remembered(&self.motions, about, given, || {
            Ok(Rc::new(match self.mechanism {
                Some(own) => Linearisation::of_pencil(self.laws, own.pencil(about, given, exponent())?),
                None => Linearisation::new(SteadyState::new(self.laws, about, given)?)?,
            }))
        })
    }

    fn modes(&self, about: &Steady, given: &Given) -> Outcome<Vec<Mode>> {
        let count =
            if self.mechanism.is_some() { usize::MAX } else { self.laws.kinematics.system.counted_freedoms(about) };
        remembered(&self.spectra, about, given, || modes(&*self.about(about, given)?, count))
    }

    pub fn value(&self, quantity: &Equilibrium, index: usize, given: &Given) -> Outcome<Found> {
        let assumed = &self.laws.kinematics.assumed;
        let read =
            |expr: &Expr, given: &Given| self.laws.restrictions.by(given)?.apply(&self.laws.evaluator.solved(expr)?);
        let nth = |all: &[Mode], index: usize| {
            all.get(index)
                .cloned()
                .ok_or_else(|| Diagnostic::input(format!("there is no mode {} at these values", index + 1)))
        };
        let entry = |about: &Steady, which: usize| {
            let size = about.positions.len();
            Outcome::Ok(self.about(about, given)?.matrices()?[which][index / size][index % size].clone().into())
        };
        Ok(match quantity {
            Equilibrium::Modes { about } => {
                let mode = nth(&self.modes(about, given)?, index)?;
                Found { presumed: mode.gaps, ..mode.square.into() }
            }
            Equilibrium::ModeShapes { about } => {
                let (modes, size) = (self.modes(about, given)?, about.positions.len());
                let presumed = nth(&modes, index / size)?.open;
                Found {
                    presumed,
                    ..shapes(&*self.about(about, given)?, &modes)?[index / size][index % size].clone().into()
                }
            }
            Equilibrium::MassMatrix { about } => entry(about, 0)?,
            Equilibrium::Damping { about } => entry(about, 1)?,
            Equilibrium::Stiffness { about } => entry(about, 2)?,
            Equilibrium::Characteristic { variable, about } => self
                .about(about, given)?
                .polynomial_at(&read(&variable.0, &given.keeping(Target::is_constant))?)?
                .into(),
            Equilibrium::Growth { about } => growth(&*self.about(about, given)?)?.into(),
            Equilibrium::Stable { about } => match margins(&*self.about(about, given)?)? {
                Some(margins) => {
                    let step = |margin: &Value| (&Value::number(1) + &margin.signum(assumed)).scaled(&Ratio::new(1, 2));
                    let value = margins.iter().fold(Value::number(1), |all, margin| &all * &step(margin));
                    Found { margins, ..value.into() }
                }
                None => Value::default().into(),
            },
            Equilibrium::Balance { about } => {
                let state = SteadyState::new(self.laws, about, given)?;
                let accelerations = state.independent.iter().map(|index| state.at(&state.acceleration(*index)?));
                let imbalances = state.imbalances(accelerations.collect::<Outcome<Vec<_>>>()?)?;
                let is_off = |value: &Value| value.definite(assumed).is_some_and(|sign| sign.is_strict());
                match imbalances.iter().map(|(.., value)| value).collect::<Vec<_>>()[..] {
                    [] => Value::number(1).into(),
                    ref all if all.iter().any(|value| is_off(value)) => Value::default().into(),
                    ref all => {
                        let error = Diagnostic::limit("whether this is an equilibrium depends on the values");
                        return Err(error.showing("it is one only where this vanishes:", state.shown(all[0])).into());
                    }
                }
            }
            Equilibrium::Eigenvalues { of } => {
                let rows = of.0.chunks(of.size()).map(|row| row.iter().map(|entry| read(entry, given)).collect());
                let mode = nth(&eigenvalues(self.laws, &rows.collect::<Outcome<_>>()?)?, index)?;
                Found { presumed: mode.open, ..mode.square.into() }
            }
        })
    }
}
