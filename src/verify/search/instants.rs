//! The instants of one step at which a margin can be least.

use crate::numeric::{PhasePoint, Step};

/// How near to an end of a step it is tested: as a part of the step, and of the time that has passed, whose error
/// must not carry the instant across an event.
const OF_STEP: f64 = 1e-9;
const OF_ELAPSED: f64 = 1e-11;
const FARTHEST: f64 = 1e-4;
const EDGE_HALVINGS: usize = 30;

/// Each turning point of a gap, one instant within, the end, the start if something may have jumped there, and the last
/// instant in the assumed ranges. `point_at` gives `None` for an offset outside those.
pub fn instants(step: &Step<f64>, point_at: impl Fn(f64) -> Option<PhasePoint>) -> Vec<PhasePoint> {
    let (near, farthest) = ((OF_STEP * step.length).max(OF_ELAPSED * step.elapsed), FARTHEST * step.length);
    let may_have_jumped = step.event.is_some() || !step.clearances.is_empty();
    let mut offsets: Vec<f64> = step.turns.iter().flatten().copied().collect();
    offsets.extend((may_have_jumped && near < farthest).then_some(near));
    offsets.extend([0.38 * step.length, step.length - near.min(farthest)]);
    offsets.sort_by(f64::total_cmp);
    offsets.dedup_by(|a, b| *a - *b < 1e-7 * *a);
    let (mut points, mut inside) = (Vec::new(), Some(0.0).filter(|_| !step.is_summed));
    for offset in offsets {
        let point = point_at(offset);
        let before = std::mem::replace(&mut inside, point.as_ref().map(|_| offset));
        points.extend(point.or_else(|| last_inside(before?, offset, &point_at)));
    }
    points
}

fn last_inside(mut inside: f64, mut outside: f64, point_at: &dyn Fn(f64) -> Option<PhasePoint>) -> Option<PhasePoint> {
    let mut last = None;
    for _ in 0..EDGE_HALVINGS {
        let middle = inside.midpoint(outside);
        match point_at(middle) {
            Some(point) => (inside, last) = (middle, Some(point)),
            None => outside = middle,
        }
    }
    last
}
