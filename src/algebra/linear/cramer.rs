//! Cramer's rule without division, for the small dense core of a system.

use std::collections::{BTreeMap, BTreeSet};

use super::system::{Domain, Effort, Row, Unsolved};
use crate::algebra::budget::Budget;
use crate::algebra::polynomial::Poly;
use crate::algebra::sample::Scrutiny;
use crate::algebra::value::{Value, reduced};

/// The minors of a larger core are too many to form.
const LARGEST_CORE: usize = 12;

/// The minors of full height, by the set of their columns, from Laplace's expansion row by row.
fn minors(rows: &[Vec<Poly>], budget: Budget) -> Result<BTreeMap<u32, Poly>, Unsolved> {
    let mut minors = BTreeMap::from([(0u32, Poly::constant(1))]);
    for row in rows {
        let mut terms: BTreeMap<u32, Vec<Poly>> = BTreeMap::new();
        for (used, minor) in &minors {
            for (column, entry) in
                row.iter().enumerate().filter(|(column, entry)| used >> column & 1 == 0 && !entry.is_zero())
            {
                if !budget.allows(minor.len() * entry.len()) {
                    return Err(Unsolved::TooLarge);
                }
                let product = minor * entry;
                let is_odd = (used >> column).count_ones() % 2 == 1;
                terms.entry(used | 1 << column).or_default().push(if is_odd { -&product } else { product });
            }
        }
        minors = terms.into_iter().map(|(used, terms)| (used, reduced(terms.into_iter().sum()))).collect();
        minors.retain(|_, minor| !minor.is_zero());
    }
    Ok(minors)
}

impl Value {
    pub fn determinant(matrix: &[Vec<Self>], budget: Budget) -> Result<Self, Unsolved> {
        if matrix.len() > LARGEST_CORE {
            return Err(Unsolved::TooLarge);
        }
        let (rows, below): (Vec<_>, Vec<_>) = matrix.iter().map(|row| Self::common_denominator(row)).unzip();
        let above = minors(&rows, budget)?.into_values().next().unwrap_or_default();
        Ok(Self::new(above, below.into_iter().flatten()))
    }
}

/// As many of the block's unknowns as it determines, in terms of the others, whose values are in `open`.
pub(super) fn solve_by_minors(
    rows: &[&Row],
    open: &[Value],
    domain: &Domain,
    effort: Effort,
) -> Result<Vec<(usize, Value)>, Unsolved> {
    let entries = |row: &&Row| row.entries.clone().into_iter().collect();
    let dependencies = |rows: Vec<_>| domain.point.dependencies(&rows, Scrutiny::Thorough);
    let independent = rows.iter().zip(dependencies(rows.iter().map(entries).collect()));
    let mut rows: Vec<&Row> = independent.filter(|(_, on)| on.is_none()).map(|(row, _)| *row).collect();
    if rows.len() > LARGEST_CORE {
        return Err(Unsolved::TooLarge);
    }
    rows.sort_by_key(|row| row.entries.len());
    let all: BTreeSet<usize> = rows.iter().flat_map(|row| row.entries.keys().copied()).collect();
    let column_entries = |column: &usize| {
        let entries = rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.entries.get(column)?)));
        entries.map(|(index, entry)| (index, entry.clone())).collect()
    };
    let independent = all.iter().zip(dependencies(all.iter().map(column_entries).collect()));
    let columns: Vec<usize> =
        independent.filter(|(_, on)| on.is_none()).map(|(column, _)| *column).take(rows.len()).collect();

    let mut known = open.to_vec();
    columns.iter().for_each(|column| known[*column] = Value::default());
    let augmented = |row: &&Row| {
        let entries = columns.iter().map(|column| row.entries.get(column).cloned().unwrap_or_default());
        Value::common_denominator(&entries.chain([row.at(&known)]).collect::<Vec<_>>()).0
    };
    let (augmented, size): (Vec<_>, _) = (rows.iter().map(augmented).collect(), columns.len());
    let square: Vec<_> = augmented.iter().map(|row| row[..size].to_vec()).collect();
    let determinant = (domain.tidy)(&minors(&square, effort.budget)?.into_values().next().unwrap_or_default().into());
    let is_too_long = |poly: &Poly, times: usize| poly.len() > effort.longest_divisor.saturating_mul(times);
    let above = determinant.numerator();
    if is_too_long(above, 8) || above.factors_by_relations().1.iter().any(|(factor, _)| is_too_long(factor, 1)) {
        return Err(Unsolved::TooLarge);
    }
    let (inverse, minors) = (determinant.inverse()?, minors(&augmented, effort.budget)?);
    let without =
        |column: usize| Value::from(minors.get(&(((2 << size) - 1) ^ 1 << column)).cloned().unwrap_or_default());
    let unknown = |(index, column): (usize, &usize)| {
        let value = &(domain.tidy)(&without(index)) * &inverse;
        (*column, if (size - index) % 2 == 1 { -&value } else { value })
    };
    Ok(columns.iter().enumerate().map(unknown).collect())
}
