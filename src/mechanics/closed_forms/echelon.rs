//! The reduced echelon form of a few rows, in which only what is shown to be zero is passed over as a pivot.

use std::collections::BTreeMap;

use crate::algebra::{Monomial, Scrutiny, Value, Var};
use crate::mechanics::constraints::Constraints;
use crate::mechanics::failure::{Outcome, undecided};

#[derive(Default)]
pub struct Echelon {
    /// Each with its pivot's column, where it has a 1 and every other row a 0.
    pub rows: Vec<(usize, Vec<Value>)>,
}

impl Echelon {
    pub fn of(rows: &[Vec<Value>], constraints: &Constraints) -> Outcome<Self> {
        let mut echelon = Self::default();
        for row in rows {
            echelon.add(row.clone(), &(0..row.len()).collect::<Vec<_>>(), constraints)?;
        }
        echelon.rows.sort_by_key(|(pivot, _)| *pivot);
        Ok(echelon)
    }

    /// Whether the row is independent of the others in these columns, which are tried as its pivot in order.
    pub fn add(&mut self, row: Vec<Value>, columns: &[usize], constraints: &Constraints) -> Outcome<bool> {
        let is_strict =
            |pivot: &Value| pivot.definite(&constraints.kinematics.assumed).is_some_and(|sign| sign.is_strict());
        self.add_if(row, columns, |pivot| {
            is_strict(pivot) || constraints.point.shows_nonzero(pivot, Scrutiny::Thorough)
        })
    }

    /// The same where a pivot that vanished would only leave a divisor that does, which a result reports.
    pub fn add_unchecked(&mut self, row: Vec<Value>, columns: &[usize]) -> Outcome<bool> {
        self.add_if(row, columns, |_| true)
    }

    fn add_if(&mut self, mut row: Vec<Value>, columns: &[usize], is_nonzero: impl Fn(&Value) -> bool) -> Outcome<bool> {
        self.rows.iter().for_each(|(pivot, other)| clear(&mut row, *pivot, other));
        let Some(&pivot) = columns.iter().find(|column| !row[**column].is_zero()) else { return Ok(false) };
        if !is_nonzero(&row[pivot]) {
            return Err(undecided("a pivot here is zero").into());
        }
        let inverse = row[pivot].inverse()?;
        let row: Vec<Value> = row.iter().map(|entry| entry * &inverse).collect();
        self.rows.iter_mut().for_each(|(_, other)| clear(other, pivot, &row));
        self.rows.push((pivot, row));
        Ok(true)
    }

    pub fn has_pivot(&self, column: usize) -> bool {
        self.rows.iter().any(|(pivot, _)| *pivot == column)
    }

    /// The solution with a 1 in this free column, and 0 in the other free ones.
    pub fn along(&self, free: usize, width: usize) -> Vec<Value> {
        let mut vector = vec![Value::default(); width];
        vector[free] = Value::number(1);
        self.rows.iter().for_each(|(pivot, row)| vector[*pivot] = -&row[free]);
        vector
    }

    pub fn kernel(&self, width: usize) -> Vec<Vec<Value>> {
        (0..width).filter(|column| !self.has_pivot(*column)).map(|free| self.along(free, width)).collect()
    }
}

fn clear(row: &mut [Value], pivot: usize, by: &[Value]) {
    let factor = row[pivot].clone();
    row.iter_mut()
        .zip(by)
        .filter(|_| !factor.is_zero())
        .for_each(|(entry, other)| *entry = &*entry - &(&factor * other));
}

/// The conditions on constants for a combination of the values to vanish, whatever the atoms that vary are.
pub fn relations(values: &[Value], varies: impl Fn(Var) -> bool + Copy) -> Outcome<Echelon> {
    let mut terms: BTreeMap<Monomial, Vec<Value>> = BTreeMap::new();
    for (index, above) in Value::common_denominator(values).0.iter().enumerate() {
        for (monomial, coefficient) in above.collected(varies) {
            terms.entry(monomial).or_insert_with(|| vec![Value::default(); values.len()])[index] = coefficient.into();
        }
    }
    let (mut relations, columns) = (Echelon::default(), (0..values.len()).collect::<Vec<_>>());
    for row in terms.into_values() {
        if relations.rows.len() < values.len() {
            relations.add_unchecked(row, &columns)?;
        }
    }
    Ok(relations)
}
