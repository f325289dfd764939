//! The zeros of a curve, by scanning.

use rug::Float;

use super::sampling::{Curve, EVEN_POINTS};
use crate::numeric::arithmetic::{Real, root_between};

const OUTWARD_STEPS: i32 = 70;
/// A curve that turns no more often than this on the grid is taken to hide nothing between its points.
const RESOLVED_TURNS: usize = 4;
const REFINEMENTS: u32 = 5;
const FARTHEST_DECADE: i32 = 40;

/// A place, and the value there if that is in the range.
type Point = (Float, Option<Float>);

impl Curve<'_> {
    /// Those in the range, lowest first. `None` if it vanishes on a stretch, or if each finer and wider scan finds more.
    pub fn zeros(&self) -> Option<Vec<Float>> {
        let near = self.sampled(self.grid(0.0));
        let coarse = [near.clone(), self.far_points()].concat();
        let mut zeros = self.zeros_among(coarse.clone())?;
        let rises: Vec<bool> = near
            .windows(2)
            .filter_map(|pair| Some(pair[1].1.as_ref()?.minus(pair[0].1.as_ref()?)))
            .filter(|change| !change.vanishes())
            .map(|change| change > 0.0)
            .collect();
        if rises.windows(2).filter(|pair| pair[0] != pair[1]).count() <= RESOLVED_TURNS {
            return Some(zeros);
        }
        // It oscillates, perhaps faster than the grid shows. Two finer scans in a row must find no more.
        let mut was_same = false;
        for count in (0..REFINEMENTS).map(|level| EVEN_POINTS * (1 << level)) {
            let reach = 2.0 * zeros.iter().map(Real::magnitude).fold(0.0, f64::max);
            let reach = if reach > 0.0 { reach } else { 1.0 };
            let even =
                (0..count).map(|step| self.number(reach * (2.0 * (f64::from(step) + 0.37) / f64::from(count) - 1.0)));
            let finer = self.zeros_among([coarse.clone(), self.sampled(even.collect())].concat())?;
            let is_same = finer.len() == zeros.len();
            if is_same && was_same {
                return Some(finer);
            }
            (zeros, was_same) = (finer, is_same);
        }
        None
    }

    /// Its zeros and the bottoms of the dips of its size, on the grid alone.
    pub fn low_points(&self) -> Vec<Float> {
        let points = self.sampled(self.grid(0.0));
        let mut all: Vec<Float> = points.windows(3).filter_map(|three| Some(self.bottom(three)?.0)).collect();
        all.extend(self.zeros_among(points).unwrap_or_default());
        all
    }

    /// Beyond the grid, where a value of zero may well be cancellation.
    fn far_points(&self) -> Vec<Point> {
        let sizes = (14..=FARTHEST_DECADE).step_by(2).map(|decade| 1.013 * 10f64.powi(decade));
        let mut points = self.sampled(sizes.flat_map(|size| [size, -size]).map(|at| self.number(at)).collect());
        points.retain(|own| own.1.as_ref().is_some_and(|value| !value.vanishes()));
        points
    }

    fn sampled(&self, places: Vec<Float>) -> Vec<Point> {
        places.into_iter().map(|at| (at.clone(), self.within_range(&at))).collect()
    }

    /// Where it changes its sign, and where a dip touches zero.
    fn zeros_among(&self, mut points: Vec<Point>) -> Option<Vec<Float>> {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A zero may lie between the end of the range and the last point within it.
        let edges: Vec<_> = points
            .windows(2)
            .filter(|pair| pair[0].1.is_some() != pair[1].1.is_some())
            .flat_map(|pair| self.towards_edge(pair))
            .collect();
        let dips: Vec<_> = points.windows(3).filter_map(|three| self.bottom(three)).collect();
        points.extend(edges.into_iter().chain(dips));
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_zero = |own: &Point| own.1.as_ref().is_some_and(Real::vanishes);
        if points.windows(2).any(|pair| pair.iter().all(is_zero) && (pair[1].0.clone() - &pair[0].0).magnitude() > 1e-3)
        {
            return None;
        }
        let mut zeros: Vec<Float> = points.iter().filter(|own| is_zero(own)).map(|own| own.0.clone()).collect();
        zeros.extend(points.windows(2).filter_map(|pair| {
            self.zero_between((&pair[0].0, pair[0].1.as_ref()?), (&pair[1].0, pair[1].1.as_ref()?))
        }));
        zeros.sort_by(Float::total_cmp);
        zeros.dedup_by(|a, b| (a.clone() - &*b).magnitude() <= 1e-9 * b.magnitude().max(1e-3));
        Some(zeros)
    }

    fn towards_edge(&self, pair: &[Point]) -> Vec<Point> {
        let (mut inside, mut outside) = if pair[0].1.is_some() {
            (pair[0].0.clone(), pair[1].0.clone())
        } else {
            (pair[1].0.clone(), pair[0].0.clone())
        };
        let halve = |_| {
            let middle: Float = (inside.clone() + &outside) / 2.0;
            let value = self.within_range(&middle);
            *(if value.is_some() { &mut inside } else { &mut outside }) = middle.clone();
            value.map(|value| (middle, Some(value)))
        };
        (0..40).filter_map(halve).collect()
    }

    /// The turning point within a dip of its size, by the zero of a central difference.
    fn bottom(&self, three: &[Point]) -> Option<Point> {
        let [before, middle, after] = [0, 1, 2].map(|index| three[index].1.as_ref().map_or(f64::NAN, Real::rounded));
        if !(before / middle > 1.0 + 1e-9 && after / middle > 1.0 + 1e-9) {
            return None;
        }
        let step = (three[2].0.clone() - &three[0].0) * self.precision.tolerance().cbrt();
        let slope =
            |at: &Float| (self.values)(&(at.clone() + &step)).swap_remove(0) - &(self.values)(&(at.clone() - &step))[0];
        let place = root_between(slope, three[0].0.clone(), three[2].0.clone());
        let value = self.within_range(&place).filter(|_| three[0].0 < place && place < three[2].0)?;
        Some((place, Some(value.unless_cancelled(before.exponent(), self.precision.trusted() * 3 / 4))))
    }

    /// Of two points with their values. A pole or a jump is no zero.
    fn zero_between(&self, low: (&Float, &Float), high: (&Float, &Float)) -> Option<Float> {
        if low.1.vanishes() || high.1.vanishes() || (*low.1 > 0.0) == (*high.1 > 0.0) {
            return None;
        }
        let zero = root_between(|at| (self.values)(at).swap_remove(0), low.0.clone(), high.0.clone());
        (self.at(&zero)?.magnitude() <= 1e-15 * low.1.magnitude().max(high.1.magnitude())).then_some(zero)
    }

    /// By steps that grow outwards from the guess, to the first change of sign.
    pub fn zero_near(&self, guess: &Float) -> Option<Float> {
        let first = self.within_range(guess);
        if first.as_ref().is_some_and(Real::vanishes) {
            return Some(guess.clone());
        }
        let (scale, mut last) =
            (if guess.vanishes() { 1.0 } else { guess.magnitude() }, [0, 1].map(|_| (guess.clone(), first.clone())));
        for reach in (0..OUTWARD_STEPS).map(|step| scale * 0.004 * 1.2f64.powi(step)) {
            let mut found = Vec::new();
            for (side, last) in [1.0, -1.0].into_iter().zip(&mut last) {
                let at: Float = guess.clone() + side * reach;
                let pair = [last.clone(), (at.clone(), self.within_range(&at))];
                let mut points: Vec<_> =
                    if pair[0].1.is_some() == pair[1].1.is_some() { Vec::new() } else { self.towards_edge(&pair) };
                points.extend(pair.clone());
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                found.extend(points.windows(2).filter_map(|pair| {
                    self.zero_between((&pair[0].0, pair[0].1.as_ref()?), (&pair[1].0, pair[1].1.as_ref()?))
                }));
                *last = pair[1].clone();
            }
            if !found.is_empty() {
                return found
                    .into_iter()
                    .min_by(|a, b| (a.clone() - guess).abs().total_cmp(&(b.clone() - guess).abs()));
            }
        }
        None
    }
}
