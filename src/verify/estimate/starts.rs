//! The places from which Newton's method looks for the roots of several unknowns.

use rug::Float;

use crate::numeric::{Real, Seed, newton};

/// Newton's method is begun from so many places in a round.
pub const STARTS: usize = 48;
const MOST_CENTRES: usize = 6;

/// The `draw`th place from which to begin Newton's method.
pub fn start(draw: usize, count: usize, one: &Float) -> Vec<Float> {
    let low = if draw.is_multiple_of(2) { 0.0 } else { -3.2 };
    let seeds = (0..count).map(|index| Seed::default().at(draw).at(index));
    seeds.map(|seed| one.constant(seed.between(low, 3.2) * seed.at(0).scale(draw % STARTS / 6))).collect()
}

/// Each power of ten from 10 to 10¹² in turn.
pub fn far_scale(draw: usize) -> f64 {
    10f64.powi(1 + (draw / 4 % 12) as i32)
}

/// A place beside a centre, at each distance from 1 to 10⁻¹² of its size in turn.
pub fn start_beside(centre: &[Float], draw: usize) -> Vec<Float> {
    let distance = centre.iter().map(Real::magnitude).fold(0.0, f64::max) / 10f64.powf((draw % STARTS) as f64 / 4.0);
    let offset = |index: usize| distance * Seed::default().at(draw).at(index).between(-1.0, 1.0);
    centre.iter().enumerate().map(|(index, at)| at.clone() + offset(index)).collect()
}

/// Common zeros of neighbours among `total` functions of `count` unknowns. If those are too few, the other unknowns are 0.
pub fn centres(lines: &dyn Fn(&[Float]) -> Vec<Float>, total: usize, count: usize, one: &Float) -> Vec<Vec<Float>> {
    let mut all: Vec<Vec<Float>> = Vec::new();
    let choices =
        (1..=count.min(total)).rev().flat_map(|taken| (0..=total - taken).map(move |first| first..first + taken));
    for (chosen, turn) in choices.flat_map(|chosen| (0..count).map(move |turn| (chosen.clone(), turn))) {
        let equations = |point: &[Float]| {
            let unknowns = point.iter().cycle().skip(turn).cloned();
            let values: Vec<Float> = lines(point).drain(chosen.clone()).chain(unknowns).take(count).collect();
            values.iter().all(Real::has_value).then_some(values)
        };
        let is_new = |centre: &Vec<Float>| {
            let is_same = |(a, b): (&Float, &Float)| a.minus(b).magnitude() <= 1e-15 * a.magnitude().max(1e-15);
            !all.iter().any(|other| other.iter().zip(centre).all(is_same))
        };
        all.extend(newton(&equations, start(turn, count, one)).filter(is_new));
        if all.len() == MOST_CENTRES {
            break;
        }
    }
    all
}
