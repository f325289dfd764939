//! A function of one variable with all the others held, and its integral, limits and extremes by sampling.

use rug::Float;

use crate::numeric::arithmetic::{Precision, Real};

/// A limit is approached to so many powers of ten, or to fewer where an exponential overflows.
const APPROACHES: [i32; 4] = [120, 6, 4, 3];
const MOST_HALVINGS: u32 = 8;
const CLIMBS: usize = 5;
const CLIMBING_STEPS: usize = 220;
/// The part of its place to which a peak is found.
const SHARP: f64 = 1e-13;
pub(super) const EVEN_POINTS: i32 = 400;

pub struct Curve<'a> {
    /// The function, then the margins of its range.
    pub values: &'a dyn Fn(&Float) -> Vec<Float>,
    pub precision: Precision,
    /// Places at which it may have a feature that is narrower than the grid.
    pub landmarks: &'a [Float],
}

impl Curve<'_> {
    pub(super) fn number(&self, value: f64) -> Float {
        Float::of(value, self.precision)
    }

    pub fn at(&self, at: &Float) -> Option<Float> {
        Some((self.values)(at).swap_remove(0)).filter(Real::has_value)
    }

    pub fn within_range(&self, at: &Float) -> Option<Float> {
        let mut values = (self.values)(at);
        values[1..].iter().all(|margin| *margin >= 0.0).then(|| values.swap_remove(0)).filter(Real::has_value)
    }

    /// From each side that is in the range. The state needs many more digits than the result.
    pub fn limits(&self, at: &Float) -> Vec<Float> {
        let power = |decades: i32| self.number(10.0).raised(&self.number(decades.into()));
        if at.is_infinite() {
            return APPROACHES
                .iter()
                .find_map(|decades| self.at(&(power(*decades) * at.clone().signum())))
                .into_iter()
                .collect();
        }
        [1.0, -1.0].iter().filter_map(|side| self.within_range(&(power(-APPROACHES[0]) * *side + at))).collect()
    }

    /// In parts that end at its landmarks, since the points of the rule crowd towards an end.
    pub fn integral(&self, from: &Float, to: &Float, tolerance: f64) -> Option<Float> {
        let is_between = |own: &&Float| own.minus(from) * own.minus(to) < 0.0;
        let mut ends: Vec<&Float> = self.landmarks.iter().filter(is_between).chain([from, to]).collect();
        ends.sort_by(|a, b| if from <= to { a.total_cmp(b) } else { b.total_cmp(a) });
        let mut parts = ends.windows(2).map(|pair| self.quadrature(pair[0], pair[1], tolerance));
        let add = |sum: Float, part: Option<Float>| {
            let order = sum.exponent();
            Some((sum + part?).unless_cancelled(order, -tolerance.log2() as i32))
        };
        parts.try_fold(self.number(0.0), add)
    }

    /// By the double-exponential rule, once halving its step changes nothing.
    fn quadrature(&self, from: &Float, to: &Float, tolerance: f64) -> Option<Float> {
        let half_pi = Float::pi(self.precision) / 2.0;
        let term = |s: Float| {
            let (sinh, cosh) = s.sinh_cosh(self.number(0.0));
            let (inner, slope): (Float, Float) = (sinh * &half_pi, cosh * &half_pi);
            let (at, weight) = match (from.is_finite(), to.is_finite()) {
                (true, true) => {
                    let (width, growth) = (to.clone() - from, (inner * 2.0f64).exp());
                    let part = growth.clone() / (growth.clone() + 1.0);
                    (width.clone() * &part + from, width * part * 2.0 / (growth + 1.0))
                }
                (true, false) => (inner.clone().exp() * to.clone().signum() + from, inner.exp() * to.clone().signum()),
                (false, true) => {
                    (inner.clone().exp() * from.clone().signum() + to, -inner.exp() * from.clone().signum())
                }
                (false, false) => {
                    (inner.clone().sinh(), inner.cosh() * (to.clone().signum() - from.clone().signum()) / 2.0)
                }
            };
            // Far out an exponential may overflow on its way to a zero.
            self.at(&at).map(|value| value * weight * slope).or((at.magnitude() > 1e6).then(|| self.number(0.0)))
        };
        let (mut sum, mut size, mut before) = (self.number(0.0), self.number(0.0), None::<Float>);
        for halvings in 0..=MOST_HALVINGS {
            let (step, count) = (0.5f64.powi(halvings as i32), 9i32 << halvings >> 1);
            for index in (-count..=count).filter(|index| halvings == 0 || index % 2 != 0) {
                let own = term(self.number(f64::from(index) * step))?;
                (size, sum) = (size + own.clone().abs(), sum + own);
            }
            let now = sum.clone() * step;
            if before.is_some_and(|before| {
                halvings > 2 && (before - &now).magnitude() <= tolerance * size.magnitude() * step
            }) {
                return Some(now.unless_cancelled((size * step).exponent(), -tolerance.log2() as i32));
            }
            before = Some(now);
        }
        None
    }

    /// Of all scales, and in even steps for angles; in rising order.
    pub(super) fn grid(&self, centre: f64) -> Vec<Float> {
        let scales = (-78..=78).map(|step| 1.013 * 10f64.powf(f64::from(step) / 6.0));
        let even = (1..EVEN_POINTS / 2).map(|step| f64::from(step) * 0.0731);
        let offsets = scales.chain(even).flat_map(|size| [size, -size]).chain([0.0]);
        let mut grid: Vec<Float> = offsets.map(|offset| self.number(offset) + centre).collect();
        grid.extend_from_slice(self.landmarks);
        // The slope of a narrow bump is greatest on its flanks.
        let flanks = (2..=26).map(|step| 1.07 * 10f64.powf(-f64::from(step) / 2.0)).flat_map(|part| [part, -part]);
        grid.extend(flanks.flat_map(|part| self.landmarks.iter().map(move |at| at.clone() * part + at)));
        grid.sort_by(Float::total_cmp);
        grid.dedup();
        grid
    }

    /// The greatest value, times `sign`, at or beyond `from`, and its place: over the grid, and uphill from its best points.
    pub fn greatest(&self, sign: f64, from: f64) -> Option<(Float, Float)> {
        let tops = self.tops(sign, from).into_iter().take(CLIMBS);
        let peaks = tops.map(|top| self.climbed(top, sign, from, CLIMBING_STEPS));
        peaks.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(best, at)| (best * sign, at))
    }

    /// The lowest place of that value. `None` unless it is shown to be a peak to `SHARP`.
    pub fn first_peak(&self, sign: f64) -> Option<Float> {
        let tops = self.tops(sign, f64::MIN);
        let climb = |top: &(Float, Float)| self.climbed(top.clone(), sign, f64::MIN, 2 * CLIMBING_STEPS);
        let peaks: Vec<_> = tops.iter().take(CLIMBS).map(climb).collect();
        let best = peaks.iter().map(|own| &own.0).max_by(|a, b| a.total_cmp(b))?;
        let ties: Vec<_> = peaks.iter().filter(|own| own.0.minus(best).vanishes()).collect();
        // Of many equal peaks, the first may not have been climbed.
        let (_, at) =
            ties.iter().min_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| ties.len() == 1 || tops.len() <= CLIMBS)?;
        let is_peak = |at: &Float, width: f64| {
            let is_lower =
                |side: f64| self.within_range(&(at.clone() + side * width)).is_none_or(|own| own * sign < *best);
            is_lower(1.0) && is_lower(-1.0)
        };
        // No place has a relative error against zero.
        let zero = Some(self.number(0.0)).filter(|zero| at.magnitude() < 1e-2 * SHARP && is_peak(zero, SHARP));
        Some(at.clone()).filter(|at| is_peak(at, SHARP * at.magnitude())).or(zero)
    }

    fn height(&self, at: &Float, sign: f64, from: f64) -> Option<Float> {
        self.within_range(at).filter(|_| *at >= from).map(|value| value * sign)
    }

    /// One point of the grid on each hill, highest first, since the best few points may all lie on a lesser hill.
    fn tops(&self, sign: f64, from: f64) -> Vec<(Float, Float)> {
        let grid = self.grid(from.max(0.0)).into_iter();
        let points: Vec<(Float, Float)> = grid.filter_map(|at| Some((self.height(&at, sign, from)?, at))).collect();
        let is_top = |index: &usize| {
            points[index.saturating_sub(1)..(index + 2).min(points.len())]
                .iter()
                .all(|other| other.0 <= points[*index].0)
        };
        let mut tops: Vec<_> = (0..points.len()).filter(is_top).map(|index| points[index].clone()).collect();
        tops.sort_by(|a, b| b.0.total_cmp(&a.0));
        tops
    }

    fn climbed(&self, (mut best, mut at): (Float, Float), sign: f64, from: f64, steps: usize) -> (Float, Float) {
        let mut step = self.number(0.05 * (at.magnitude() - from.max(0.0)).abs().max(1e-3));
        for _ in 0..steps {
            let next = at.clone() + &step;
            match self.height(&next, sign, from).filter(|own| *own > best) {
                Some(own) => (best, at, step) = (own, next, step * 1.5),
                None => step *= -0.6,
            }
        }
        (best, at)
    }

    /// How often it changes sign between 0 and this, and its greatest size there.
    pub fn crossings(&self, until: &Float) -> Option<(usize, f64)> {
        let parts = (1..=24)
            .rev()
            .map(|step| 0.5f64.powi(step))
            .chain((1..EVEN_POINTS).map(f64::from))
            .map(|own| (own - 0.37 * own.min(1.0)) / f64::from(EVEN_POINTS));
        let values = parts
            .map(|part| self.at(&(until.clone() * part)).map(|value| value.rounded()))
            .collect::<Option<Vec<_>>>()?;
        Some((
            values.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count(),
            values.iter().fold(0.0, |most, own| own.abs().max(most)),
        ))
    }
}

/// Enough for a limit, where a quotient of two zeros cancels hundreds of digits; and for the rest.
pub const CURVE_PRECISIONS: [Precision; 2] = [Precision(3200), Precision(384)];
