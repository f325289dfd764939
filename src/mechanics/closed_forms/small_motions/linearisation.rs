//! The motion near a steady state: its matrices and its characteristic polynomial.

use super::steady::{Slopes, SteadyState};
use crate::algebra::{Poly, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::closed_forms::echelon::Echelon;
use crate::mechanics::closed_forms::mechanism::Pencil;
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::kinematics::{Evaluate, Variables};
use crate::mechanics::lazy::Lazy;
use crate::mechanics::quantities::determinant;

pub type Matrix = Vec<Vec<Value>>;

pub struct Linearisation<'a> {
    pub laws: &'a Laws<'a>,
    /// `None` where the pencil comes from a graph.
    pub state: Option<SteadyState<'a>>,
    /// How many of the coordinates with positions are free.
    pub freedoms: usize,
    /// The s of a departure that goes as exp(s t).
    pub exponent: Var,
    /// Of the coordinates with independent speeds.
    accelerations: Vec<Slopes>,
    /// Singular at each s of a motion. A column is for a position or, if that is ignorable, for its speed.
    pub pencil: Matrix,
    characteristic: Lazy<(Poly, usize)>,
    matrices: Lazy<[Matrix; 3]>,
}

pub fn exponent() -> Var {
    Variables::constant(&Name::new("·exponent"))
}

impl<'a> Linearisation<'a> {
    pub fn of_pencil(laws: &'a Laws<'a>, Pencil { matrix: pencil, freedoms }: Pencil) -> Self {
        let (accelerations, characteristic, matrices) = Default::default();
        Self { laws, state: None, freedoms, exponent: exponent(), accelerations, pencil, characteristic, matrices }
    }

    pub fn new(state: SteadyState<'a>) -> Outcome<Self> {
        let accelerations =
            state.independent.iter().map(|index| state.acceleration(*index)).collect::<Outcome<Vec<_>>>()?;
        let (accelerations, names) = (state.slopes(&accelerations)?, state.laws.kinematics.system.state());
        if let Some((what, index, value)) = state.imbalances(accelerations.iter().map(|own| own.value.clone()))?.pop() {
            let (name, error) = (&names[index].name, Diagnostic::input("this is not an equilibrium"));
            let error = error.showing(format!("in this state, the {what} of `{name}` is"), state.shown(&value));
            return Err(match (what, state.is_placed[index] && !value.has(SymbolKind::Coordinate)) {
                ("speed", _) => error.hint(format!("in a steady motion, leave out the value of `{name}`")),
                (_, false) => error.hint("give a value to each coordinate that is not ignorable"),
                _ => error,
            }
            .into());
        }
        let exponent = exponent();
        let (s, size) = (Value::from(exponent), names.len());
        let row = |own: &Slopes| -> Vec<Value> {
            let entry = |j: usize| {
                if state.is_placed[j] {
                    &own.slopes[j] + &(&s * &own.slopes[size + j])
                } else {
                    own.slopes[size + j].clone()
                }
            };
            (0..size).map(entry).collect()
        };
        let mut pencil: Matrix = state.slopes(&state.ties)?.iter().map(row).collect();
        for (&index, acceleration) in state.independent.iter().zip(&accelerations) {
            let mut entries = row(acceleration);
            entries[index] = &entries[index] - &s.pow(1 + u32::from(state.is_placed[index]));
            pencil.push(entries);
        }
        let freedoms = state.independent.iter().filter(|index| state.is_placed[**index]).count();
        Ok(Self { accelerations, ..Self::of_pencil(state.laws, Pencil { matrix: pencil, freedoms }) }.at(state))
    }

    fn at(self, state: SteadyState<'a>) -> Self {
        Self { state: Some(state), ..self }
    }

    /// Up to a constant factor and without its factors of s; and how many those are.
    pub fn characteristic(&self) -> Outcome<&(Poly, usize)> {
        self.characteristic.get(|| {
            let whole = determinant(&self.pencil)?;
            let coefficients = whole.numerator().coefficients(self.exponent);
            let lead = Value::from(coefficients.last().cloned().unwrap_or_default());
            let monic = Value::from(whole.numerator().clone()).over(&lead)?;
            check_constant([&monic])?;
            let zeros = coefficients.iter().take_while(|own| own.is_zero()).count();
            let terms = monic.numerator().coefficients(self.exponent).into_iter().skip(zeros).zip(0..);
            Ok((terms.map(|(own, power)| &own * &Poly::from(self.exponent).pow(power)).sum(), zeros))
        })
    }

    pub fn polynomial_at(&self, s: &Value) -> Outcome<Value> {
        let coefficients: Vec<Value> =
            self.characteristic()?.0.coefficients(self.exponent).into_iter().map(Value::from).collect();
        Ok(coefficients
            .iter()
            .rev()
            .fold(Value::default(), |sum, own| &(&sum * s) + own)
            .over(&coefficients[coefficients.len() - 1])?)
    }

    /// M, D and K, with the momentum of each ignorable coordinate held.
    pub fn matrices(&self) -> Outcome<&[Matrix; 3]> {
        self.matrices.get(|| {
            let (state, laws) = (self.state.as_ref().ok_or(Failure::Declined)?, self.laws);
            let (size, lagrangian) = (state.is_placed.len(), Expr::quantity(Energy::Lagrangian));
            let momentum = |name: &Name| {
                laws.evaluator.value(&lagrangian.clone().partial(Expr::symbol(name).rate(), Frame::Chart), Frame::Chart)
            };
            let momenta =
                laws.kinematics.system.state().iter().map(|own| momentum(&own.name)).collect::<Outcome<Vec<_>>>()?;
            let (placed, ignorable): (Vec<usize>, Vec<usize>) = (0..size).partition(|index| state.is_placed[*index]);
            let (slopes, mut held) = (state.slopes(&momenta)?, Echelon::default());
            for &index in &ignorable {
                let rate = laws.solution.resolve(&laws.kinematics.rate(&momenta[index])?)?;
                let columns: Vec<usize> = ignorable.iter().map(|own| size + own).collect();
                if state.slopes(&[rate])?[0].slopes.iter().any(|own| !own.is_zero())
                    || !held.add(slopes[index].slopes.clone(), &columns, laws.constraints)?
                {
                    let name = &laws.kinematics.system.state()[index].name;
                    let error = Diagnostic::input(format!("`{name}` has no value, and no constant momentum to hold"));
                    return Err(error.hint("give it a value, or ask for `characteristic`").into());
                }
            }
            let along = |own: &Slopes, column: usize| {
                held.along(column, 2 * size).iter().zip(&own.slopes).map(|(a, b)| a * b).sum::<Value>()
            };
            let mass: Matrix =
                placed.iter().map(|i| placed.iter().map(|j| along(&slopes[*i], size + j)).collect()).collect();
            let opposing = |offset: usize| -> Matrix {
                let entry = |row: &[Value], j: &usize| {
                    -&row
                        .iter()
                        .zip(&placed)
                        .map(|(mass, k)| mass * &along(&self.accelerations[*k], offset + j))
                        .sum::<Value>()
                };
                mass.iter().map(|row| placed.iter().map(|j| entry(row, j)).collect()).collect()
            };
            let all = [mass.clone(), opposing(size), opposing(0)];
            check_constant(all.iter().flatten().flatten()).map(|()| all.clone())
        })
    }
}

fn check_constant<'v>(values: impl IntoIterator<Item = &'v Value>) -> Outcome<()> {
    for value in values {
        if value.has(SymbolKind::Time) {
            return Err(Diagnostic::input(
                "small oscillations here have no fixed frequencies: their equations change with time",
            )
            .into());
        } else if value.has(SymbolKind::Coordinate) {
            let error = Diagnostic::input("the small motions depend on a coordinate that has no value here");
            return Err(error.hint("give a value to each coordinate that is not ignorable").into());
        }
    }
    Ok(())
}
