//! Small dense matrices: kernels, characteristic polynomials, and the growth of a linear motion.

use super::real::{Real, root_between};
use crate::expr::Function;

type Dense<R> = Vec<Vec<R>>;

/// Each takes one list of numbers and gives another. A matrix is square, and is listed by rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// A matrix of this size, then rows: the matrix as a map of their kernel to itself. Pivots are taken from the left.
    Restrict(usize),
    /// A matrix: its monic characteristic polynomial without factors of s, from the highest power down.
    Characteristic,
    /// A polynomial, then s: its value.
    Evaluate,
    /// A polynomial: the greatest real part among its roots.
    Growth,
    /// An even polynomial: −s² at its roots, filled up with zeros to this number, lowest first.
    Squares(usize),
    /// A matrix A: 1 if exp(A t) stays bounded, and otherwise 0.
    Bounded,
    /// Two matrices K and M of this size, then their eigenvalues: a row of the kernel of K − λ M for each.
    Shapes(usize),
}

impl Operation {
    pub fn apply<R: Real>(self, numbers: &[R], one: &R) -> Option<Vec<R>> {
        let rows =
            |entries: &[R], width: usize| -> Dense<R> { entries.chunks(width.max(1)).map(<[R]>::to_vec).collect() };
        let square = || rows(numbers, numbers.len().isqrt());
        match self {
            _ if !numbers.iter().all(R::has_value) => None,
            Self::Restrict(size) => {
                let (matrix, ties) = numbers.split_at(size * size);
                let (free, basis): (Vec<usize>, Dense<R>) = kernel(rows(ties, size), size, one).into_iter().unzip();
                Some(
                    free.iter()
                        .flat_map(|row| basis.iter().map(move |along| dot(&matrix[row * size..][..size], along)))
                        .collect(),
                )
            }
            Self::Characteristic => Some(characteristic(&square(), one)),
            Self::Evaluate => numbers.split_last().map(|(s, polynomial)| vec![horner(polynomial, s)]),
            Self::Growth => Some(vec![growth(numbers)]),
            Self::Squares(count) => {
                let in_square =
                    numbers.iter().step_by(2).zip(0..).map(|(own, power)| own.clone() * (-1f64).powi(power));
                let mut roots = real_roots(&in_square.collect::<Vec<_>>())?;
                let is_even = numbers.iter().skip(1).step_by(2).all(R::vanishes) && roots.len() <= count;
                roots.resize(count, one.constant(0.0));
                roots.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
                is_even.then_some(roots)
            }
            Self::Bounded => Some(vec![one.constant(f64::from(is_bounded(&square(), one)))]),
            Self::Shapes(size) => {
                let (stiffness, rest) = numbers.split_at(size * size);
                let (mass, squares) = rest.split_at(size * size);
                let mut shapes = Vec::new();
                while let Some(square) = squares.get(shapes.len()) {
                    let shifted: Vec<R> =
                        stiffness.iter().zip(mass).map(|(k, m)| difference(k, &(square.clone() * m))).collect();
                    let basis = kernel(rows(&shifted, size), size, one).into_iter().map(|(_, vector)| vector).collect();
                    shapes.extend(
                        Some(echelon(basis, size)).filter(|rows| !rows.is_empty())?.into_iter().map(|(_, row)| row),
                    );
                }
                Some(shapes.concat())
            }
        }
    }
}

fn dot<R: Real>(a: &[R], b: &[R]) -> R {
    a.iter().zip(b).fold(a[0].constant(0.0), |sum, (a, b)| sum.plus(&(a.clone() * b)))
}

fn difference<R: Real>(a: &R, b: &R) -> R {
    (a.clone() - b).unless_cancelled(a.exponent(), a.precision().dependent())
}

fn product<R: Real>(a: &Dense<R>, b: &Dense<R>) -> Dense<R> {
    let entry = |row: &[R], j: usize| {
        let mut sum = row[0].constant(0.0);
        sum.add_products(row.iter().zip(b).map(|(a, other)| (a, &other[j])));
        sum
    };
    a.iter().map(|row| (0..b.len()).map(|j| entry(row, j)).collect()).collect()
}

fn order<R: Real>(matrix: &Dense<R>) -> Option<i32> {
    matrix.iter().flatten().filter_map(R::exponent).max()
}

/// The rows of the reduced echelon form, each with its pivot's column.
fn echelon<R: Real>(mut rows: Dense<R>, width: usize) -> Vec<(usize, Vec<R>)> {
    let (scale, mut done): (_, Vec<(usize, Vec<R>)>) = (order(&rows), Vec::new());
    for column in 0..width {
        let size = |row: &usize| {
            rows[*row][column].clone().unless_cancelled(scale, rows[*row][column].precision().dependent()).exponent()
        };
        let Some(best) = (0..rows.len()).filter(|row| size(row).is_some()).max_by_key(size) else { continue };
        let row = rows.swap_remove(best);
        let unit: Vec<R> = row.iter().map(|entry| entry.over(&row[column])).collect();
        for other in rows.iter_mut().chain(done.iter_mut().map(|(_, row)| row)) {
            let factor = other[column].clone();
            other.iter_mut().zip(&unit).for_each(|(entry, by)| *entry = difference(entry, &(factor.clone() * by)));
        }
        done.push((column, unit));
    }
    done
}

/// Each free column, with the solution that has a 1 there and 0 in the other free ones.
fn kernel<R: Real>(rows: Dense<R>, width: usize, one: &R) -> Vec<(usize, Vec<R>)> {
    let rows = echelon(rows, width);
    let along = |free: usize| {
        let mut vector: Vec<R> = (0..width).map(|column| one.constant(f64::from(column == free))).collect();
        rows.iter().for_each(|(pivot, row)| vector[*pivot] = -row[free].clone());
        (free, vector)
    };
    (0..width).filter(|column| rows.iter().all(|(pivot, _)| pivot != column)).map(along).collect()
}

/// By the recurrence of Faddeev and LeVerrier.
fn characteristic<R: Real>(matrix: &Dense<R>, one: &R) -> Vec<R> {
    let (mut coefficients, mut power) = (vec![one.clone()], matrix.clone());
    for k in 1..=matrix.len() {
        let trace = (0..matrix.len()).fold(one.constant(0.0), |sum, i| sum + &power[i][i]);
        let scale = order(matrix).map(|order| order.saturating_mul(k as i32));
        let next = (trace / -(k as f64))
            .unless_cancelled(scale.min(order(&power).max(order(matrix))), one.precision().dependent());
        (0..matrix.len()).for_each(|i| power[i][i] = power[i][i].clone() + &next);
        power = product(matrix, &power);
        coefficients.push(next);
    }
    while coefficients.last().is_some_and(R::vanishes) {
        coefficients.pop();
    }
    coefficients
}

fn horner<R: Real>(polynomial: &[R], at: &R) -> R {
    polynomial.iter().fold(at.constant(0.0), |sum, own| (sum * at).plus(own))
}

/// Between those of the derivative, where a multiple root lies too; `None` unless they are all real.
fn real_roots<R: Real>(polynomial: &[R]) -> Option<Vec<R>> {
    let degree = polynomial.len().checked_sub(1)?;
    if degree == 0 {
        return Some(Vec::new());
    }
    let derivative: Vec<R> =
        polynomial[..degree].iter().zip(0..).map(|(own, k)| own.clone() * (degree - k) as f64).collect();
    let reach =
        (1..=degree).map(|k| polynomial[k].over(&polynomial[0]).magnitude().powf(1.0 / k as f64)).fold(0.0, f64::max);
    let end = |side: f64| polynomial[0].constant(3.0 * reach * side);
    let stops: Vec<R> = [end(-1.0)].into_iter().chain(real_roots(&derivative)?).chain([end(1.0)]).collect();
    let root = |ends: &[R]| match [horner(polynomial, &ends[0]), horner(polynomial, &ends[1])] {
        [low, _] if low.vanishes() => Some(ends[0].clone()),
        [_, high] if high.vanishes() => Some(ends[1].clone()),
        [low, high] => ((low < 0.0) != (high < 0.0))
            .then(|| root_between(|at| horner(polynomial, at), ends[0].clone(), ends[1].clone())),
    };
    stops.windows(2).map(root).collect()
}

/// The logarithm of the size of exp(A t) at a time τ in which little happens, at 2 τ, at 4 τ and so on.
fn doublings<R: Real>(matrix: &Dense<R>, count: usize, one: &R) -> Vec<R> {
    let step = one.constant(0.5).raised(&one.constant(f64::from(order(matrix).unwrap_or(0) + 12)));
    let scaled = |matrix: &Dense<R>, by: &R| -> Dense<R> {
        matrix.iter().map(|row| row.iter().map(|entry| entry.clone() * by).collect()).collect()
    };
    let mut flow = scaled(matrix, &one.constant(0.0));
    for k in (1..=one.precision().0 / 9 + 2).rev() {
        flow = scaled(&product(matrix, &flow), &(step.clone() / f64::from(k)));
        (0..flow.len()).for_each(|i| flow[i][i] = flow[i][i].clone() + 1.0);
    }
    let mut sizes = vec![one.constant(0.0)];
    for _ in 0..count {
        flow = product(&flow, &flow);
        let size = flow.iter().flatten().fold(one.constant(0.0), |sum, entry| sum + &entry.call(Function::Abs));
        flow = scaled(&flow, &one.over(&size));
        sizes.push(sizes[sizes.len() - 1].clone() * 2.0 + &size.elementary(Function::Ln));
    }
    sizes
}

/// The product of two polynomials modulo a monic one, all from the highest power down.
fn product_modulo<R: Real>(a: &[R], b: &[R], modulus: &[R]) -> Vec<R> {
    let mut all = vec![a[0].constant(0.0); a.len() + b.len() - 1];
    for (i, own) in a.iter().enumerate() {
        all[i..].iter_mut().zip(b).for_each(|(sum, other)| sum.add_product(own, other));
    }
    let excess = all.len() + 1 - modulus.len();
    for i in 0..excess {
        let lead = -all[i].clone();
        all[i + 1..].iter_mut().zip(&modulus[1..]).for_each(|(sum, other)| sum.add_product(&lead, other));
    }
    all.split_off(excess)
}

/// The rate at which exp(s t), modulo the polynomial, grows as t is doubled again and again.
fn growth<R: Real>(polynomial: &[R]) -> R {
    let (one, size) = (&polynomial[0], polynomial.len() - 1);
    let reach = (1..=size).filter_map(|k| Some(polynomial[k].exponent()?.div_euclid(k as i32) + 1)).max();
    let Some(reach) = reach else { return one.constant(0.0) };
    let power_of_two = |power: i32| one.constant(2.0).raised(&one.constant(power.into()));
    // In this unit of time no root is larger than 2.
    let modulus: Vec<R> = polynomial.iter().zip(0..).map(|(own, k)| own.clone() * &power_of_two(-reach * k)).collect();
    let (mut flow, mut weight) = (vec![one.constant(0.0); size], one.constant(1024.0));
    for k in (1..=one.precision().0 / 9 + 2).rev() {
        flow = product_modulo(&flow, &[one.over(&weight) / f64::from(k), one.constant(0.0)], &modulus);
        flow[size - 1] = flow[size - 1].clone() + 1.0;
    }
    let mut rate = one.constant(0.0);
    for _ in 0..one.precision().0 + 24 {
        flow = product_modulo(&flow, &flow, &modulus);
        let order = flow.iter().filter_map(R::exponent).max().unwrap_or(0).clamp(-1000, 1000);
        flow = flow.into_iter().map(|own| own * 0.5f64.powi(order)).collect();
        weight = weight * 0.5;
        rate.add_product(&weight, &one.constant(order.into()));
    }
    let rate = rate.unless_cancelled(Some(0), one.precision().dependent());
    rate * &one.constant(2.0).elementary(Function::Ln) * &power_of_two(reach)
}

/// Even a growth in proportion to time shows over the last quarter of the doublings.
fn is_bounded<R: Real>(matrix: &Dense<R>, one: &R) -> bool {
    let count = 12 + one.precision().0 as usize * 2 / 5;
    let sizes = if matrix.is_empty() { return true } else { doublings(matrix, count, one) };
    let earlier = sizes[..3 * count / 4].iter().map(R::rounded).fold(f64::MIN, f64::max);
    sizes[count].rounded() < earlier + 4.0
}
