//! Squared frequencies of small oscillations, their shapes, and the eigenvalues of a matrix.

use std::cmp::Ordering;

use super::linearisation::{Linearisation, Matrix};
use crate::algebra::{Definite, Poly, Value};
use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::mechanics::closed_forms::echelon::Echelon;
use crate::mechanics::closed_forms::roots::roots_known_real;
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Kinematics, Variables};
use crate::mechanics::quantities::determinant;
use crate::model::Target;

#[derive(Clone)]
pub struct Mode {
    /// Of the frequency.
    pub square: Value,
    /// Its distances from the modes whose order with it is open. It has its index where none is negative.
    pub gaps: Vec<Value>,
    /// The same, with those whose sign only the first case settles.
    pub open: Vec<Value>,
}

/// `count` is how many the file has been read as having.
pub fn modes(motion: &Linearisation, count: usize) -> Outcome<Vec<Mode>> {
    if motion.freedoms > count {
        let error = Diagnostic::input("`modes` cannot count the freedoms, since the constraints are dependent here");
        return Err(error.hint("add a `chart`, or leave out a constraint that repeats the others").into());
    }
    let (laws, exponent) = (motion.laws, motion.exponent);
    let coefficients = motion.characteristic()?.0.coefficients(exponent);
    if coefficients.iter().skip(1).step_by(2).any(|odd| !odd.is_zero()) {
        return Err(Diagnostic::input("`modes` needs an undamped system")
            .hint("set the damping to zero with `where`")
            .into());
    }
    let minus_square = -&Poly::from(exponent);
    let in_square =
        coefficients.iter().step_by(2).zip(0..).map(|(coefficient, power)| coefficient * &minus_square.pow(power));
    let mut spectrum = roots_known_real(&in_square.sum(), exponent, &laws.kinematics.assumed)?;
    if spectrum.len() < coefficients.len() / 2 {
        return Err(Diagnostic::input("the squared frequencies about this equilibrium are not real").into());
    } else if spectrum.len() > motion.freedoms {
        let error = Diagnostic::input("a coordinate that has no value here takes part in the oscillations");
        return Err(error.hint("give it a value, or ask for `characteristic`").into());
    }
    spectrum.resize(motion.freedoms, Value::default());
    lowest_first(laws, spectrum)
}

/// A row for each mode.
pub fn shapes(motion: &Linearisation, modes: &[Mode]) -> Outcome<Matrix> {
    let ([mass, damping, stiffness], constraints) = (motion.matrices()?, motion.laws.constraints);
    if damping.iter().flatten().any(|entry| !entry.is_zero()) {
        return Err(Diagnostic::input("with gyroscopic terms, the shapes of the modes are not real").into());
    }
    let mut rows = Vec::new();
    for alike in modes.chunk_by(|a, b| a.square == b.square) {
        let kernel = Echelon::of(&shifted(stiffness, mass, &alike[0].square), constraints)?.kernel(mass.len());
        if kernel.len() != alike.len() {
            return Err(Diagnostic::limit("no closed form was found for the shape of a mode").into());
        }
        rows.extend(Echelon::of(&kernel, constraints)?.rows.into_iter().map(|(_, row)| row));
    }
    Ok(rows)
}

fn shifted(matrix: &Matrix, other: &Matrix, by: &Value) -> Matrix {
    matrix.iter().zip(other).map(|(a, b)| a.iter().zip(b).map(|(a, b)| a - &(by * b)).collect()).collect()
}

pub fn eigenvalues(laws: &Laws, matrix: &Matrix) -> Outcome<Vec<Mode>> {
    let size = matrix.len();
    if (0..size).any(|i| (0..i).any(|j| matrix[i][j] != matrix[j][i])) {
        return Err(Diagnostic::input("`eigenvalues` takes a symmetric matrix").into());
    }
    let unknown = Variables::constant(&Name::new("·exponent"));
    let unit = (0..size).map(|i| (0..size).map(|j| Value::number(i64::from(i == j))).collect()).collect();
    let polynomial = determinant(&shifted(matrix, &unit, &unknown.into()))?;
    lowest_first(laws, roots_known_real(polynomial.numerator(), unknown, &laws.kinematics.assumed)?)
}

/// The assumptions decide the order of two modes, or else the values of the first case do. Otherwise it is open,
/// and they stand as at the sample.
fn lowest_first(laws: &Laws, spectrum: Vec<Value>) -> Outcome<Vec<Mode>> {
    let Kinematics { system, assumed, .. } = laws.kinematics;
    let case = system.cases.first().map(|case| case.given.keeping(Target::is_constant)).unwrap_or_default();
    let case = laws.restrictions.by(&case)?;
    let sign = |gap: &Value| if gap.is_zero() { Some(0) } else { gap.definite(assumed).map(Definite::unit) };
    let settled = |gap: &Value| sign(gap).or_else(|| sign(&case.apply(gap).ok()?));
    let is_above = |a: &Value, b: &Value| {
        let gap = a - b;
        let at_sample = || laws.constraints.point.sign(&gap).is_some_and(Ordering::is_gt);
        settled(&gap).filter(|sign| *sign != 0).map_or_else(at_sample, |sign| sign > 0)
    };
    // Insertion, since values that are not numbers need not be totally ordered.
    let mut sorted: Vec<Value> = Vec::new();
    for next in spectrum {
        sorted.insert(sorted.iter().position(|earlier| is_above(earlier, &next)).unwrap_or(sorted.len()), next);
    }
    let mode = |(index, own): (usize, &Value)| {
        let gaps = sorted[..index]
            .iter()
            .map(|lower| own - lower)
            .chain(sorted[index + 1..].iter().map(|higher| higher - own));
        let open: Vec<Value> = gaps.filter(|gap| sign(gap).is_none_or(|sign| sign < 0)).collect();
        let gaps = open.iter().filter(|gap| settled(gap).is_none_or(|sign| sign < 0)).cloned().collect();
        Mode { square: own.clone(), gaps, open }
    };
    Ok(sorted.iter().enumerate().map(mode).collect())
}
