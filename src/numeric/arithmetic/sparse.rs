//! Gaussian elimination for sparse matrices of any shape and rank.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::real::{Precision, Real};

type Row<R> = Vec<(usize, R)>;

/// A pivot may be this many binary orders below its column's largest entry, to keep rows short.
const PIVOT_SLACK: i32 = 3;

#[derive(Clone, Debug)]
struct Pivot<R> {
    row: usize,
    column: usize,
    value: R,
    /// The other entries of its row.
    rest: Row<R>,
    /// The rows that this one was added to, each with its factor.
    added: Row<R>,
}

#[derive(Clone, Debug)]
pub struct Factors<R> {
    pivots: Vec<Pivot<R>>,
    free_columns: Vec<usize>,
    dependent_rows: Vec<usize>,
    precision: Precision,
    accuracy: Precision,
}

impl<R: Real> Factors<R> {
    /// `None` if an entry has no value. Each cell may stand once.
    pub fn new(
        shape: (usize, usize),
        entries: impl IntoIterator<Item = (usize, usize, R)>,
        precision: Precision,
    ) -> Option<Self> {
        Self::of_accuracy(shape, entries, precision, precision)
    }

    /// For entries that have more bits than are right. It is `accuracy` that tells which rows are dependent.
    pub fn of_accuracy(
        (rows, columns): (usize, usize),
        entries: impl IntoIterator<Item = (usize, usize, R)>,
        precision: Precision,
        accuracy: Precision,
    ) -> Option<Self> {
        let mut work = Elimination::new(rows, columns, accuracy);
        for (row, column, value) in entries {
            if !value.has_value() {
                return None;
            }
            if let Some(order) = value.exponent() {
                work.orders[row] = work.orders[row].max(order);
                work.rows[row].push((column, value));
                work.holders[column].push(row);
            }
        }
        Some(work.run(precision))
    }

    pub fn rank(&self) -> usize {
        self.pivots.len()
    }

    pub fn rows(&self) -> usize {
        self.pivots.len() + self.dependent_rows.len()
    }

    pub fn columns(&self) -> usize {
        self.pivots.len() + self.free_columns.len()
    }

    pub fn free_columns(&self) -> &[usize] {
        &self.free_columns
    }

    /// A solution with these values in the free columns, and whether the dependent rows agree with it.
    pub fn solve(&self, mut right: Vec<R>, free: impl Fn(usize) -> f64) -> (Vec<R>, bool) {
        let mut largest = right.iter().map(R::exponent).max().flatten();
        let trusted = self.precision.trusted();
        for pivot in &self.pivots {
            let source = right[pivot.row].clone();
            if !source.vanishes() {
                largest = largest.max(source.exponent());
                pivot.added.iter().for_each(|(row, factor)| add_product(&mut right[*row], factor, &source, trusted));
            }
        }
        let noise = largest.map(|order| order - self.accuracy.dependent() * 2 / 3);
        let consistent = self.dependent_rows.iter().all(|row| right[*row].exponent() <= noise);

        let mut solution = vec![R::of(0.0, self.precision); self.columns()];
        for &column in &self.free_columns {
            solution[column] = R::of(free(column), self.precision);
        }
        for pivot in self.pivots.iter().rev() {
            let mut sum = -right[pivot.row].clone();
            pivot.rest.iter().for_each(|(column, value)| add_product(&mut sum, value, &solution[*column], trusted));
            solution[pivot.column] = -(sum / &pivot.value);
        }
        (solution, consistent)
    }
}

/// Leaves zero where that many bits cancel.
fn add_product<R: Real>(sum: &mut R, a: &R, b: &R, bits: i32) {
    let order = sum.exponent();
    sum.add_product(a, b);
    if sum.exponent().zip(order).is_some_and(|(new, old)| new < old - bits) {
        *sum = sum.constant(0.0);
    }
}

/// Takes the emptiest column next, and in it the shortest row whose entry is large enough.
struct Elimination<R> {
    rows: Vec<Row<R>>,
    /// The order of each row's largest entry at the outset.
    orders: Vec<i32>,
    /// The rows that have an entry in each column.
    holders: Vec<Vec<usize>>,
    /// Where each column stands in the pivot's row.
    pivot_indices: Vec<Option<usize>>,
    accuracy: Precision,
}

impl<R: Real> Elimination<R> {
    fn new(rows: usize, columns: usize, accuracy: Precision) -> Self {
        Self {
            rows: vec![Vec::new(); rows],
            orders: vec![i32::MIN; rows],
            holders: vec![Vec::new(); columns],
            pivot_indices: vec![None; columns],
            accuracy,
        }
    }

    fn run(mut self, precision: Precision) -> Factors<R> {
        let counts = self.holders.iter().enumerate().map(|(column, rows)| Reverse((rows.len(), column)));
        let mut queue: BinaryHeap<_> = counts.collect();
        let mut done = vec![false; self.holders.len()];
        let mut used = vec![false; self.rows.len()];
        let (mut pivots, mut free_columns) = (Vec::with_capacity(done.len()), Vec::new());
        while let Some(Reverse((count, column))) = queue.pop() {
            if done[column] || count != self.holders[column].len() {
                continue;
            }
            done[column] = true;
            match self.eliminate(column) {
                Some(pivot) => {
                    queue.extend(pivot.rest.iter().map(|(other, _)| Reverse((self.holders[*other].len(), *other))));
                    used[pivot.row] = true;
                    pivots.push(pivot);
                }
                None => free_columns.push(column),
            }
        }
        let dependent_rows = (0..used.len()).filter(|row| !used[*row]).collect();
        Factors { pivots, free_columns, dependent_rows, precision, accuracy: self.accuracy }
    }

    fn eliminate(&mut self, column: usize) -> Option<Pivot<R>> {
        let take = |row: usize| {
            let index = self.rows[row].iter().position(|entry| entry.0 == column)?;
            Some((row, self.rows[row].swap_remove(index).1))
        };
        let mut added: Row<R> = std::mem::take(&mut self.holders[column]).into_iter().filter_map(take).collect();
        let order = |(row, value): &(usize, R)| value.exponent().unwrap_or(0) - self.orders[*row];
        let largest = added.iter().map(order).max()?;
        let eligible = (0..added.len()).filter(|index| order(&added[*index]) >= largest - PIVOT_SLACK);
        let chosen = eligible.min_by_key(|index| (self.rows[added[*index].0].len(), -order(&added[*index])))?;
        let (row, value) = added.swap_remove(chosen);

        let rest = std::mem::take(&mut self.rows[row]);
        for (index, (other, _)) in rest.iter().enumerate() {
            self.pivot_indices[*other] = Some(index);
            self.holders[*other].retain(|holder| *holder != row);
        }
        let mut met = vec![usize::MAX; rest.len()];
        for (target, factor) in &mut added {
            *factor = -(factor.clone() / &value);
            self.add_row(*target, factor, &rest, &mut met);
        }
        rest.iter().for_each(|(other, _)| self.pivot_indices[*other] = None);
        Some(Pivot { row, column, value, rest, added })
    }

    fn add_row(&mut self, target: usize, factor: &R, source: &Row<R>, met: &mut [usize]) {
        let bits = self.accuracy.dependent();
        self.rows[target].retain_mut(|(column, value)| {
            let Some(index) = self.pivot_indices[*column] else { return true };
            met[index] = target;
            add_product(value, factor, &source[index].1, bits);
            if value.vanishes() {
                self.holders[*column].retain(|holder| *holder != target);
            }
            !value.vanishes()
        });
        for ((column, value), _) in source.iter().zip(met).filter(|(_, last)| **last != target) {
            self.rows[target].push((*column, factor.clone() * value));
            self.holders[*column].push(target);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn factors(rows: &[&[f64]]) -> Factors<f64> {
        let entries =
            rows.iter().enumerate().flat_map(|(i, row)| row.iter().enumerate().map(move |(j, value)| (i, j, *value)));
        Factors::new((rows.len(), rows[0].len()), entries, Precision::DOUBLE).unwrap()
    }

    #[test]
    fn a_zero_or_tiny_diagonal_needs_no_luck() {
        let (solution, consistent) = factors(&[&[1e-20, 1.0], &[1.0, 0.0]]).solve(vec![2.0, 3.0], |_| 0.0);
        assert_eq!((solution, consistent), (vec![3.0, 2.0], true));
    }

    #[test]
    fn dependent_rows_lower_the_rank_and_are_tested() {
        let factors = factors(&[&[0.1, 0.2, 0.3], &[0.4, 0.5, 0.6], &[0.7, 0.8, 0.9]]);
        assert_eq!(factors.rank(), 2);
        let (x, consistent) = factors.solve(vec![0.6, 1.5, 2.4], |_| 5.0);
        assert!(consistent && x.contains(&5.0));
        assert!((0.4 * x[0] + 0.5 * x[1] + 0.6 * x[2] - 1.5).abs() < 1e-13);
        assert!(!factors.solve(vec![0.6, 1.5, 2.5], |_| 0.0).1);
    }
}
