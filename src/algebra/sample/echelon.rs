//! Gaussian elimination on enclosures. A pivot is never zero, so the rank is at least that which is found.

use std::collections::BTreeMap;

use rug::Float;
use rustc_hash::FxHashMap;

use super::enclosure::Enclosure;

/// The entries that may not be zero, by their columns.
pub type EnclosedRow = BTreeMap<usize, Enclosure>;

struct Pivot {
    row: usize,
    column: usize,
    inverse: Enclosure,
    /// The rest of its row.
    rest: EnclosedRow,
    /// The multiples of earlier pivots' rows that were taken from it.
    taken: Vec<(usize, Enclosure)>,
}

pub struct Echelon {
    pivots: Vec<Pivot>,
    /// For each row: `None` if it is independent of those before it, else the earlier rows that it seems to be a
    /// combination of.
    pub dependencies: Vec<Option<Vec<usize>>>,
}

fn largest<'a>(entries: impl Iterator<Item = &'a Enclosure>) -> Option<Float> {
    entries.filter(|entry| entry.excludes_zero()).map(Enclosure::magnitude).reduce(|a, b| a.max(&b))
}

fn subtract(sums: &mut EnclosedRow, index: usize, term: &Enclosure) {
    sums.entry(index).and_modify(|sum| *sum = &*sum - term).or_insert_with(|| -term);
}

impl Echelon {
    /// A row counts as dependent too if elimination makes it smaller by more than `cancelled` bits.
    pub fn new(rows: impl IntoIterator<Item = EnclosedRow>, cancelled: Option<u32>) -> Self {
        let mut echelon = Self { pivots: Vec::new(), dependencies: Vec::new() };
        let mut pivot_of = FxHashMap::<usize, usize>::default();
        for (row, mut entries) in rows.into_iter().enumerate() {
            entries.retain(|_, entry| !entry.is_zero());
            let least = largest(entries.values()).zip(cancelled).map(|(size, bits)| size >> bits);
            let mut taken = Vec::new();
            while let Some(first) = entries.keys().filter_map(|column| pivot_of.get(column).copied()).min()
                && let pivot = &echelon.pivots[first]
                && let Some(entry) = entries.remove(&pivot.column)
            {
                let factor = &entry * &pivot.inverse;
                pivot.rest.iter().for_each(|(column, entry)| subtract(&mut entries, *column, &(&factor * entry)));
                entries.retain(|_, entry| !entry.is_zero());
                taken.push((first, factor));
            }
            // The last of the large entries, since later rows are the least likely to have been met by earlier ones.
            let size = largest(entries.values()).filter(|size| least.as_ref().is_none_or(|least| size > least));
            let is_large =
                |entry: &Enclosure, size: &Float| entry.excludes_zero() && entry.magnitude() << 1u32 >= *size;
            let column = size.and_then(|size| Some(*entries.iter().rfind(|(_, entry)| is_large(entry, &size))?.0));
            match column.and_then(|column| entries.remove_entry(&column)) {
                Some((column, entry)) => {
                    pivot_of.insert(column, echelon.pivots.len());
                    echelon.pivots.push(Pivot { row, column, inverse: entry.inverse(), rest: entries, taken });
                    echelon.dependencies.push(None);
                }
                None => echelon.dependencies.push(Some(echelon.rows_in(taken))),
            }
        }
        echelon
    }

    /// The original rows that have a weight in this combination of the pivots' rows.
    fn rows_in(&self, combination: Vec<(usize, Enclosure)>) -> Vec<usize> {
        let (mut weights, mut rows) = (EnclosedRow::from_iter(combination), Vec::new());
        while let Some((pivot, weight)) = weights.pop_last() {
            rows.extend(weight.excludes_zero().then_some(self.pivots[pivot].row));
            for (earlier, factor) in &self.pivots[pivot].taken {
                subtract(&mut weights, *earlier, &(&weight * factor));
            }
        }
        rows.reverse();
        rows
    }

    pub fn rank(&self) -> usize {
        self.pivots.len()
    }

    /// The row and the column of each pivot.
    pub fn pivots(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pivots.iter().map(|pivot| (pivot.row, pivot.column))
    }

    /// The solution of the pivots' rows, with these right sides, that is zero outside the pivots' columns.
    pub fn solve(&self, right: impl Fn(usize) -> Enclosure) -> EnclosedRow {
        let mut reduced: Vec<Enclosure> = Vec::new();
        for pivot in &self.pivots {
            let taken = pivot.taken.iter().map(|(earlier, factor)| factor * &reduced[*earlier]);
            reduced.push(taken.fold(right(pivot.row), |sum, term| &sum - &term));
        }
        let mut solution = EnclosedRow::new();
        for (pivot, right) in self.pivots.iter().zip(reduced).rev() {
            let known = pivot.rest.iter().filter_map(|(column, entry)| Some(entry * solution.get(column)?));
            solution.insert(pivot.column, &known.fold(right, |sum, term| &sum - &term) * &pivot.inverse);
        }
        solution
    }
}
