//! How far a Taylor series reaches before its last terms matter.

use super::series::Series;
use crate::numeric::arithmetic::Real;

/// So many orders in a row must be negligible, since a series may have gaps.
pub const TAIL: usize = 4;
/// The orders whose terms tell how large a series is.
pub const HEAD: usize = 4;
/// No error of a position or a speed need be smaller than a rounding of 2 to this power.
const SMALLEST: f64 = -150.0;
/// Nor than a rounding of a value so many binary orders below the largest of its kind.
const DISPARITY: f64 = 40.0;

/// The binary orders of magnitude of the first coefficients; −∞ for a zero.
pub type Head = [f64; HEAD];

fn order_of<R: Real>(value: &R) -> f64 {
    value.exponent().map_or(f64::NEG_INFINITY, f64::from)
}

/// `least` is a size that the series counts as having in any case.
pub fn head_of<R: Real>(series: &Series<R>, least: f64) -> Head {
    let mut head: Head = std::array::from_fn(|order| series.0.get(order).map_or(f64::NEG_INFINITY, order_of));
    head[0] = head[0].max(order_of(&least));
    head
}

/// The heads of all positions or of all speeds. Each is measured against its own amplitude, so that no unit is preferred.
pub fn heads_of<R: Real>(all: &[Series<R>], amplitudes: impl Iterator<Item = f64>) -> Vec<Head> {
    let mut heads: Vec<Head> = all.iter().zip(amplitudes).map(|(series, least)| head_of(series, least)).collect();
    let largest = |order: usize| heads.iter().fold(f64::NEG_INFINITY, |most, head| most.max(head[order]));
    let mut floor: Head = std::array::from_fn(|order| largest(order) - DISPARITY);
    floor[0] = floor[0].clamp(SMALLEST, -DISPARITY);
    heads.iter_mut().flat_map(|head| head.iter_mut().zip(floor)).for_each(|(own, floor)| *own = own.max(floor));
    heads
}

/// The binary logarithm of the offset at which the term of this order is `bits` below the largest of the head.
pub fn log_reach<R: Real>(head: &Head, order: usize, coefficient: &R, bits: i32) -> f64 {
    let limit = |(low, size): (usize, &f64)| (size - f64::from(bits) - order_of(coefficient)) / (order - low) as f64;
    let reach = head.iter().enumerate().take(order).map(limit).fold(f64::NEG_INFINITY, f64::max);
    if reach.is_finite() { reach } else { f64::INFINITY }
}

/// How far the series holds to so many bits, if it is known up to `order`.
pub fn reach_of<R: Real>(series: &Series<R>, order: usize, bits: i32, least: f64) -> f64 {
    let head = head_of(series, least);
    let tail = series.0.iter().enumerate().skip((order + 1).saturating_sub(TAIL).max(HEAD));
    power_of_two(tail.map(|(order, last)| log_reach(&head, order, last, bits)).fold(f64::INFINITY, f64::min))
}

/// The size of a series at an offset, to within a factor of a few.
pub fn size_at(head: &Head, offset: f64) -> f64 {
    let step = order_of(&offset).max(-1e4);
    power_of_two(head.iter().zip(0..).map(|(size, order)| size + step * f64::from(order)).fold(-1e4, f64::max))
}

/// About 2^`exponent` and no more, by arithmetic that is the same on every machine.
pub fn power_of_two(exponent: f64) -> f64 {
    let eighths = (exponent.clamp(-1000.0, 1000.0) * 8.0).floor() as i32;
    2f64.powi(eighths.div_euclid(8)) * (0.88 + 0.11 * f64::from(eighths.rem_euclid(8)))
}
