//! The frame of a plot, with its ticks and the names of its axes.

use std::f64::consts::PI;

use glam::DVec2;

use super::canvas::{Canvas, within};
use crate::document::Maths;
use crate::document::picture::Pen;
use crate::expr::{Expr, Kind, Unit};

/// In points.
const SIZE: DVec2 = DVec2::new(172.0, 112.0);

pub struct Axis {
    pub name: Maths,
    pub unit: Option<Unit>,
    pub range: [f64; 2],
    pub is_angle: bool,
}

pub struct Axes {
    low: DVec2,
    scale: DVec2,
}

/// With some room at both ends. A constant gets much, so that its rounding errors do not fill the plot, and a pole
/// is cut off.
pub fn range_of(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let mut values: Vec<f64> = values.into_iter().filter(|own| own.is_finite()).collect();
    values.sort_by(f64::total_cmp);
    let (&low, &high, tenth) = (values.first()?, values.last()?, values.len() / 10);
    let (lower, upper) = (values[tenth], values[values.len() - 1 - tenth]);
    let is_constant = |low: f64, high: f64| high - low <= 1e-9 * low.abs().max(high.abs()).max(1e-3);
    if is_constant(low, high) {
        let room = if low.abs() < 1e-9 { 1.0 } else { low.abs() / 2.0 };
        return Some([low - room, high + room]);
    }
    let reach = if is_constant(lower, upper) { f64::INFINITY } else { 6.0 * (upper - lower) };
    let (low, high) = (low.max(lower - reach), high.min(upper + reach));
    Some([low - 0.06 * (high - low), high + 0.06 * (high - low)])
}

impl Axis {
    /// Each with its label. An angle has fractions of π where its range is wide.
    fn ticks(&self) -> Vec<(f64, Maths)> {
        let [low, high] = self.range;
        let multiples = |step: f64| (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
        if self.is_angle && (2.3..14.0).contains(&(high - low)) {
            let parts = [4, 2, 1].into_iter().find(|parts| (high - low) * f64::from(*parts) / PI < 5.1).unwrap_or(1);
            let label = |count: i64| {
                let (above, below) = rug::Rational::from((count, parts)).into_numer_denom();
                if count == 0 {
                    Expr::number(0)
                } else {
                    Expr::number(above) * Expr::new(Kind::Pi) / Expr::number(below)
                }
            };
            return multiples(PI / f64::from(parts))
                .map(|count| (count as f64 * PI / f64::from(parts), label(count).into()))
                .collect();
        }
        let is_long = !(1e-2..1e4).contains(&low.abs().max(high.abs()));
        let rough = (high - low) / if is_long { 3.2 } else { 5.5 };
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0].into_iter().map(|own| own * power).find(|own| *own >= rough).unwrap_or(rough);
        multiples(step)
            .take(12)
            .map(|count| (count as f64 * step, Maths::Rounded(vec![count as f64 * step + 0.0])))
            .collect()
    }

    fn title(&self) -> Maths {
        match self.unit.clone().filter(|unit| !unit.0.is_empty()) {
            Some(unit) => Maths::InUnit(Box::new(self.name.clone()), unit),
            None => self.name.clone(),
        }
    }
}

impl Axes {
    pub fn draw(canvas: &mut Canvas, across: &Axis, up: &Axis) -> Self {
        let [low, high] = [0, 1].map(|end| DVec2::new(across.range[end], up.range[end]));
        let axes = Self { low, scale: SIZE / (high - low) };
        let origin = axes.point(DVec2::ZERO);
        let zeros = [
            [DVec2::new(origin.x, 0.0), DVec2::new(origin.x, SIZE.y)],
            [DVec2::new(0.0, origin.y), DVec2::new(SIZE.x, origin.y)],
        ];
        canvas.lines(zeros.iter().flat_map(|own| within(own, [DVec2::ZERO, SIZE])).collect(), Pen::FAINT);
        for (axis, way, side) in [(across, DVec2::X, -DVec2::Y), (up, DVec2::Y, -DVec2::X)] {
            canvas.arrow(DVec2::ZERO, way * (SIZE + 9.0), Pen::THIN);
            for (value, label) in axis.ticks() {
                let foot = way * axes.point(DVec2::splat(value));
                canvas.line([foot, foot + 2.5 * side], Pen::THIN);
                canvas.fixed_label(label, foot + 2.0 * side, side);
            }
        }
        canvas.fixed_label(across.title(), DVec2::new(SIZE.x / 2.0, -15.0), -DVec2::Y);
        canvas.fixed_label(up.title(), DVec2::new(0.0, SIZE.y + 9.0), DVec2::Y);
        axes
    }

    pub fn point(&self, values: DVec2) -> DVec2 {
        (values - self.low) * self.scale
    }

    /// The runs of it that are within the frame. It breaks where it has no value, and across a pole.
    pub fn runs(&self, values: &[DVec2]) -> Vec<Vec<DVec2>> {
        let points: Vec<DVec2> = values.iter().map(|own| self.point(*own)).collect();
        let is_joined =
            |a: &DVec2, b: &DVec2| a.is_finite() && b.is_finite() && !(a.y.min(b.y) < 0.0 && a.y.max(b.y) > SIZE.y);
        points.chunk_by(is_joined).flat_map(|run| within(run, [DVec2::splat(-0.01), SIZE + 0.01])).collect()
    }

    pub fn holds(&self, values: DVec2) -> bool {
        self.point(values).cmpge(DVec2::splat(-0.01)).all() && self.point(values).cmple(SIZE + 0.01).all()
    }
}

/// The zeros of a function within a range, each with whether it falls there. Poles and jumps are left out.
pub fn zeros(grid: &[f64], function: &dyn Fn(f64) -> f64) -> Vec<(f64, bool)> {
    let values: Vec<(f64, f64)> = grid.iter().map(|own| (*own, function(*own))).filter(|own| own.1 != 0.0).collect();
    let zero = |pair: &[(f64, f64)]| {
        let (mut low, mut high) = (pair[0].0, pair[1].0);
        for _ in 0..30 {
            let middle = low.midpoint(high);
            *if function(middle) * pair[0].1 > 0.0 { &mut low } else { &mut high } = middle;
        }
        (function(low).abs() < 1e-3 * pair[0].1.abs().max(pair[1].1.abs()))
            .then_some((low.midpoint(high), pair[0].1 > 0.0))
    };
    values.windows(2).filter(|pair| pair[0].1 * pair[1].1 < 0.0).take(24).filter_map(zero).collect()
}

pub fn evenly([low, high]: [f64; 2], count: usize) -> Vec<f64> {
    (0..=count).map(|step| low + (high - low) * step as f64 / count as f64).collect()
}

/// From 10⁻⁴ to 10⁵ times a size, and with `is_signed` the same below zero, in rising order.
pub fn by_decades(size: f64, is_signed: bool) -> Vec<f64> {
    let above: Vec<f64> = evenly([-4.0, 5.0], 180).into_iter().map(|power| size * 10f64.powf(power + 0.0031)).collect();
    above.iter().rev().filter(|_| is_signed).map(|own| -own).chain(above.iter().copied()).collect()
}

/// The part of a range in which a function has values, or all of it if that cannot be told.
pub fn where_defined(range: [f64; 2], function: &dyn Fn(f64) -> f64) -> [f64; 2] {
    let grid = evenly(range, 96);
    let (first, last) = (
        grid.iter().position(|own| function(*own).is_finite()),
        grid.iter().rposition(|own| function(*own).is_finite()),
    );
    first.zip(last).map_or(range, |(first, last)| [grid[first.saturating_sub(1)], grid[(last + 1).min(96)]])
}
