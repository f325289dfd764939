//! Which rows of a real matrix depend on the others.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::point::NOISE;

/// For each sparse row: `None` if it is independent of those before it, else the earlier rows
/// that it is a combination of.
pub fn dependencies(rows: impl IntoIterator<Item = BTreeMap<usize, f64>>) -> Vec<Option<Vec<usize>>> {
    struct Pivot {
        column: usize,
        row: BTreeMap<usize, f64>,
        /// Its own place among the rows, and the multiples of earlier pivots taken from it.
        origin: (usize, Vec<(usize, f64)>),
    }
    let largest = |row: &BTreeMap<usize, f64>| row.values().fold(0.0, |largest, entry| entry.abs().max(largest));
    let (mut pivots, mut pivot_of) = (Vec::<Pivot>::new(), FxHashMap::<usize, usize>::default());
    let mut outcome = Vec::new();
    for (place, mut row) in rows.into_iter().enumerate() {
        let size = largest(&row);
        row.retain(|_, entry| entry.abs() > NOISE * size);
        row.values_mut().for_each(|entry| *entry /= size);
        let mut taken = Vec::new();
        while let Some(first) = row.keys().filter_map(|column| pivot_of.get(column).copied()).min() {
            let pivot = &pivots[first];
            let factor = row[&pivot.column] / pivot.row[&pivot.column];
            for (column, entry) in &pivot.row {
                *row.entry(*column).or_default() -= factor * entry;
            }
            row.retain(|column, entry| *column != pivot.column && entry.abs() > NOISE * 1e-3);
            taken.push((first, factor));
        }
        let size = largest(&row);
        if let Some((&column, _)) = row.iter().rfind(|(_, entry)| size > NOISE && entry.abs() >= 0.3 * size) {
            pivot_of.insert(column, pivots.len());
            pivots.push(Pivot { column, row, origin: (place, taken) });
            outcome.push(None);
            continue;
        }
        let (mut weights, mut involved): (BTreeMap<_, _>, _) = (taken.into_iter().collect(), Vec::new());
        while let Some((pivot, weight)) = weights.pop_last() {
            if weight.abs() > NOISE.sqrt() {
                involved.insert(0, pivots[pivot].origin.0);
                for (earlier, factor) in &pivots[pivot].origin.1 {
                    *weights.entry(*earlier).or_default() -= weight * factor;
                }
            }
        }
        outcome.push(Some(involved));
    }
    outcome
}
