//! The squared frequencies of a linear motion.

use super::real::Real;
use super::sparse::Factors;
use crate::expr::Function;

type Dense<R> = Vec<Vec<R>>;

/// Of u″ = A u + B u′ on the kernel of `rows`, lowest first; `None` unless they are all real.
pub fn squared_frequencies<R: Real>(rows: &Factors<R>, slopes: &[R]) -> Option<Vec<R>> {
    if slopes.is_empty() || !slopes.iter().all(R::has_value) {
        return None;
    }
    let (by_position, by_speed) = slopes.split_at(slopes.len() / 2);
    let (a, b) = (restricted(rows, by_position), restricted(rows, by_speed));
    let gyroscopic = b.iter().flatten().any(|entry| !entry.vanishes());
    let mut squares: Vec<R> = if gyroscopic {
        // The first-order system has the eigenvalues ±iω, so its square has each −ω² twice.
        let (ba, bb) = (product(&b, &a), product(&b, &b));
        let upper = a.iter().zip(&b).map(|(a, b)| [a.clone(), b.clone()].concat());
        let lower = (0..a.len())
            .map(|i| ba[i].iter().cloned().chain(a[i].iter().zip(&bb[i]).map(|(a, bb)| a.plus(bb))).collect());
        eigenvalues(upper.chain(lower).collect())?
    } else {
        eigenvalues(a)?
    };
    squares = squares.into_iter().map(|value| -value).collect();
    squares.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
    Some(squares.into_iter().step_by(if gyroscopic { 2 } else { 1 }).collect())
}

/// The matrix as a map of the kernel to itself, with the free columns as coordinates.
fn restricted<R: Real>(rows: &Factors<R>, matrix: &[R]) -> Dense<R> {
    let (size, zero) = (rows.columns(), matrix[0].constant(0.0));
    let direction = |free: &usize| rows.solve(vec![zero.clone(); rows.rows()], |other| f64::from(other == *free)).0;
    let basis: Dense<R> = rows.free_columns().iter().map(direction).collect();
    let row = |free: &usize| basis.iter().map(|along| dot(&matrix[free * size..][..size], along.iter())).collect();
    rows.free_columns().iter().map(row).collect()
}

fn dot<'a, R: Real>(row: &[R], column: impl Iterator<Item = &'a R>) -> R {
    let terms = row.iter().zip(column).filter(|(_, b)| !b.vanishes());
    terms.fold(row[0].constant(0.0), |sum, (a, b)| sum.plus(&(a.clone() * b)))
}

fn product<R: Real>(a: &Dense<R>, b: &Dense<R>) -> Dense<R> {
    a.iter().map(|row| (0..b.len()).map(|j| dot(row, b.iter().map(|other| &other[j]))).collect()).collect()
}

/// By reduction to Hessenberg form and the QR iteration with real shifts.
fn eigenvalues<R: Real>(mut matrix: Dense<R>) -> Option<Vec<R>> {
    for column in 0..matrix.len() {
        for row in column + 2..matrix.len() {
            let turn = Rotation::clearing(&matrix[column + 1][column], &matrix[row][column]);
            turn.rows(&mut matrix, column + 1, row);
            turn.columns(&mut matrix, column + 1, row);
        }
    }
    let order = matrix.iter().flatten().map(R::exponent).max().flatten();
    let mut found = Vec::new();
    let mut sweeps = 0;
    while let Some(last) = matrix.len().checked_sub(1) {
        let precision = matrix[last][last].precision();
        let negligible = |value: &R| value.clone().unless_cancelled(order, precision.trusted()).vanishes();
        if last == 0 || negligible(&matrix[last][last - 1]) {
            found.push(matrix.pop()?.pop()?.unless_cancelled(order, precision.trusted()));
            matrix.iter_mut().for_each(|row| row.truncate(last));
            sweeps = 0;
        } else if sweeps > precision.0 {
            return None;
        } else {
            sweep(&mut matrix);
            sweeps += 1;
        }
    }
    found.iter().all(R::has_value).then_some(found)
}

fn sweep<R: Real>(matrix: &mut Dense<R>) {
    let last = matrix.len() - 1;
    let corner = matrix[last][last].clone();
    let half = (matrix[last - 1][last - 1].clone() - &corner) * 0.5;
    let square = half.clone() * &half + &(matrix[last - 1][last].clone() * &matrix[last][last - 1]);
    let root = if square > 0.0 { square.call(Function::Sqrt) } else { corner.constant(0.0) };
    let shift = if half < 0.0 { corner + &half + &root } else { corner + &half - &root };

    (0..=last).for_each(|i| matrix[i][i] = matrix[i][i].clone() - &shift);
    let mut turns = Vec::new();
    for i in 0..last {
        turns.push(Rotation::clearing(&matrix[i][i], &matrix[i + 1][i]));
        turns[i].rows(matrix, i, i + 1);
    }
    turns.iter().enumerate().for_each(|(i, turn)| turn.columns(matrix, i, i + 1));
    (0..=last).for_each(|i| matrix[i][i] = matrix[i][i].clone() + &shift);
}

/// A Givens rotation, by its cosine and sine.
struct Rotation<R>(R, R);

impl<R: Real> Rotation<R> {
    fn clearing(kept: &R, cleared: &R) -> Self {
        if cleared.vanishes() {
            return Self(kept.constant(1.0), kept.constant(0.0));
        }
        let length = (kept.clone() * kept + &(cleared.clone() * cleared)).call(Function::Sqrt);
        Self(kept.over(&length), cleared.over(&length))
    }

    fn turned(&self, a: &R, b: &R) -> (R, R) {
        let (mut first, mut second) = (self.0.clone() * a, -(self.1.clone() * a));
        first.add_product(&self.1, b);
        second.add_product(&self.0, b);
        (first, second)
    }

    fn rows(&self, matrix: &mut Dense<R>, i: usize, j: usize) {
        let (above, below) = matrix.split_at_mut(j);
        above[i].iter_mut().zip(&mut below[0]).for_each(|(a, b)| (*a, *b) = self.turned(a, b));
    }

    fn columns(&self, matrix: &mut Dense<R>, i: usize, j: usize) {
        matrix.iter_mut().for_each(|row| (row[i], row[j]) = self.turned(&row[i], &row[j]));
    }
}
