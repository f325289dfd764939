//! Newton's method and Gauss's rule, for functions that can only be evaluated.

use rug::Float;

use super::real::{Precision, Real};
use super::sparse::Factors;

const MOST_CORRECTIONS: usize = 80;
/// A step of this relative length that gains nothing is rounding.
const STALLED: f64 = 1e-17;
const MOST_HALVINGS: usize = 100;

/// A zero of as many functions as unknowns, with slopes by differences and steps that are halved until they gain.
pub fn newton(function: &dyn Fn(&[Float]) -> Option<Vec<Float>>, mut point: Vec<Float>) -> Option<Vec<Float>> {
    let (precision, size) = (point.first()?.precision(), point.len());
    let scale = |value: &Float| value.magnitude().max(1e-6);
    let mut values = function(&point)?;
    for _ in 0..MOST_CORRECTIONS {
        let mut entries = Vec::new();
        for column in 0..size {
            let (mut moved, step) = (point.clone(), scale(&point[column]) * precision.tolerance().sqrt());
            moved[column] += step;
            entries.extend(
                function(&moved)?
                    .into_iter()
                    .zip(&values)
                    .enumerate()
                    .map(|(row, (new, old))| (row, column, (new - old) / step)),
            );
        }
        let factors = Factors::new((size, size), entries, precision).filter(|own| own.rank() == size)?;
        let step_from = |values: &[Float]| factors.solve(values.to_vec(), |_| 0.0).0;
        let length =
            |step: &[Float]| step.iter().zip(&point).map(|(own, at)| own.magnitude() / scale(at)).fold(0.0, f64::max);
        let step = step_from(&values);
        let moved =
            |part: f64| point.iter().zip(&step).map(|(at, own)| at.clone() - own.clone() * part).collect::<Vec<_>>();
        if length(&step) <= 1e3 * precision.tolerance() {
            return Some(moved(1.0));
        }
        let gains = |halvings: i32| {
            let next = moved(0.5f64.powi(halvings));
            function(&next).filter(|values| length(&step_from(values)) < length(&step)).map(|values| (next, values))
        };
        let Some(next) = (0..12).find_map(gains) else {
            // Where large terms cancel, rounding stops it short of its precision, and short of an exact zero.
            let cleared = |(at, own): (&Float, &Float)| {
                if at.magnitude() <= 16.0 * own.magnitude() { at.constant(0.0) } else { at.clone() }
            };
            return (length(&step) <= STALLED).then(|| point.iter().zip(&step).map(cleared).collect());
        };
        (point, values) = next;
    }
    None
}

/// The nodes in (−1, 1), each with its weight.
pub struct Gauss(Vec<(Float, Float)>);

impl Gauss {
    pub fn new(precision: Precision) -> Self {
        let count = precision.0 / 10;
        let node = |index: u32| {
            let mut x = Float::of(
                (std::f64::consts::PI * (f64::from(index) + 0.75) / (f64::from(count) + 0.5)).cos(),
                precision,
            );
            let mut slope = x.clone();
            for _ in 0..precision.0.ilog2() {
                let (mut before, mut last) = (x.constant(1.0), x.clone());
                for order in 2..=count {
                    (before, last) = (last.clone(), (last * &x * (2 * order - 1) - before * (order - 1)) / order);
                }
                slope = (last.clone() * &x - before) * count / (x.clone().square() - 1u32);
                x -= last / &slope;
            }
            (x.clone(), 2u32 / ((1u32 - x.square()) * slope.square()))
        };
        Self((0..count).map(node).collect())
    }

    /// The integral and that of its size. An interval is halved until that changes nothing.
    pub fn integral(&self, function: &dyn Fn(&Float) -> Float, from: &Float, to: &Float) -> Option<(Float, f64)> {
        let rule = |from: &Float, to: &Float| {
            let half: Float = (to.clone() - from) / 2u32;
            let terms =
                self.0.iter().map(|(x, weight)| function(&((x.clone() + 1u32) * &half + from)) * weight * &half);
            terms.fold((from.constant(0.0), 0.0), |(sum, size), term| (sum + &term, size + term.magnitude()))
        };
        let (whole, size) = rule(from, to);
        let (mut pending, mut sum) = (vec![(from.clone(), to.clone(), whole)], from.constant(0.0));
        for _ in 0..4 * MOST_HALVINGS {
            let Some((from, to, whole)) = pending.pop() else { return Some((sum, size)) };
            let middle: Float = (from.clone() + &to) / 2u32;
            let (left, right) = (rule(&from, &middle).0, rule(&middle, &to).0);
            match (whole - &left - &right).magnitude() {
                change if change.is_nan() => return None,
                change if change <= 1e3 * size * from.precision().tolerance() => sum += left + right,
                _ => pending.extend([(from, middle.clone(), left), (middle, to, right)]),
            }
        }
        None
    }
}
