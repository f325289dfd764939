//! How far a step may go before a feature could surprise it.
//!
//! The polynomial of each feature is bounded along the whole step. A switch must keep its sign. Any other node may
//! grow by a few hundred times at most, which the last terms of the motion's series then show, or else it must stay
//! far below rounding. So a narrow feature is approached in ever shorter steps, whose number is a logarithm.

use std::f64::consts::{LN_2, TAU};

use super::features::{Feature, FeatureKind};
use super::series::Series;
use super::truncation::reach_of;
use crate::numeric::arithmetic::{Precision, Real, polynomial_at, positive_until, root_between, turning_points};

/// The natural logarithm of the factor by which a node may grow in a step.
const GROWTH: f64 = 4.6;
/// An exponential is negligible this far below rounding, as a natural logarithm: it leaves room for a factor of 10⁵².
const ROOM: f64 = 120.0;
/// A feature's polynomial is trusted to this part of its terms, and is computed to a few bits more.
const MARGIN: f64 = 1.0 / 65536.0;
const BITS: i32 = 22;

/// What one feature allows.
pub enum Limit<R> {
    /// Up to this offset.
    Before(f64),
    /// It is a switch, and changes its sign at this offset.
    Crossing(R),
    /// It is a switch at its zero, and leaves it.
    Leaving,
    /// Its series has no value.
    Unknown,
}

/// The features' view of one expansion.
pub struct Lookahead {
    /// The order up to which their series are known.
    order: usize,
    /// An exponential is negligible below minus this argument.
    saturation: f64,
    /// Whether one is that far above 1.
    has_huge: bool,
}

impl Lookahead {
    pub fn new<'a, R: Real>(
        mut features: impl Iterator<Item = (&'a Feature, &'a Series<R>)>,
        order: usize,
        accuracy: Precision,
    ) -> Self {
        let saturation = f64::from(accuracy.trusted()) * LN_2 + ROOM;
        let has_huge = features.any(|(feature, series)| {
            matches!(feature.kind, FeatureKind::Exponent(sign) if sign * series.0[0].rounded() > saturation)
        });
        Self { order, saturation, has_huge }
    }

    /// `None` if the feature allows a step of `length`.
    pub fn limit<R: Real>(&self, feature: &Feature, series: &Series<R>, length: f64) -> Option<Limit<R>> {
        let (start, kind) = (&series.0[0], feature.kind);
        let is_huge = self.has_huge && feature.has_exponential && start.magnitude() > 1e40;
        if series.0.len() == 1 || kind == FeatureKind::Phase || is_huge {
            return None;
        }
        if !series.0.iter().all(R::has_value) {
            return Some(Limit::Unknown);
        }
        if start.vanishes() && matches!(kind, FeatureKind::Switch | FeatureKind::Divisor(_)) {
            return Some(Limit::Leaving);
        }
        let reach = reach_of(series, self.order, BITS, 0.0).min(length);
        let (terms, scale) = series.terms(reach);
        let until = |(direction, slack): (f64, R)| {
            let mut room: Vec<f64> = terms.iter().map(|term| -direction * term - MARGIN * term.abs()).collect();
            room[0] = (slack / &scale).rounded().max(f64::MIN_POSITIVE);
            positive_until(&room, 0.0)
        };
        let Some(part) = self.slacks(kind, start).into_iter().flatten().filter_map(until).reduce(f64::min) else {
            return (reach < length).then_some(Limit::Before(reach));
        };
        let crossing = (kind == FeatureKind::Switch).then(|| self.crossing(series, &terms, reach, part)).flatten();
        Some(crossing.map_or(Limit::Before(part * reach), Limit::Crossing))
    }

    /// The directions in which the argument is bounded, each with how far it may go.
    fn slacks<R: Real>(&self, kind: FeatureKind, start: &R) -> [Option<(f64, R)>; 2] {
        let (value, inwards) = (start.rounded(), if *start < 0.0 { 1.0 } else { -1.0 });
        let by = |direction: f64, slack: f64| Some((direction, start.constant(slack)));
        let part = |part: f64| Some((inwards, start.clone() * (-inwards * part)));
        let beyond = |level: f64| (value.abs() - level).max(0.0);
        match kind {
            FeatureKind::Switch => [part(1.0), None],
            FeatureKind::Divisor(power) => [part(-(-GROWTH / power).exp_m1()), None],
            FeatureKind::Exponent(_) if value.abs() > self.saturation => {
                [by(inwards, beyond(self.saturation) + GROWTH), None]
            }
            FeatureKind::Exponent(sign) => [by(sign, GROWTH), None],
            FeatureKind::Sigmoid => [by(inwards, beyond((self.saturation - ROOM) / 2.0 + GROWTH) + GROWTH / 3.0), None],
            FeatureKind::Base(power) => {
                let bound = value.abs().max((-self.saturation / power).exp()) * (GROWTH / power).exp();
                [by(1.0, bound - value), by(-1.0, bound + value)]
            }
            FeatureKind::Phase => [None, None],
        }
    }

    /// The zero just after this part of `reach`, if the switch goes straight through it and its series is exact there.
    /// Otherwise the step stops short, and the next looks from nearer.
    fn crossing<R: Real>(&self, series: &Series<R>, terms: &[f64], reach: f64, part: f64) -> Option<R> {
        let (start, past) = (&series.0[0], part * (1.0 + 64.0 * MARGIN));
        let sizes: Vec<f64> = terms.iter().map(|term| term.abs()).collect();
        let beyond = polynomial_at(terms, past) * if *start < 0.0 { 1.0 } else { -1.0 };
        let is_exact = past * reach <= reach_of(series, self.order, start.precision().trusted(), 0.0);
        (beyond > MARGIN * polynomial_at(&sizes, past) && is_exact).then(|| {
            root_between(|offset| series.at(offset), start.constant(part * reach), start.constant(past * reach))
        })
    }
}

/// How near a step comes to a feature, in the feature's own units.
#[derive(Clone, Copy, Debug)]
pub struct Clearance {
    pub least: f64,
    /// A change smaller than this may be error.
    pub noise: f64,
}

impl Clearance {
    /// `elapsed` and `length` are in the unit of the series.
    pub fn of<R: Real>(feature: &Feature, series: &Series<R>, elapsed: f64, length: f64) -> Self {
        if feature.kind == FeatureKind::Phase {
            let turned = series.0.get(1).map_or(0.0, R::magnitude) * (elapsed + length);
            return Self { least: (TAU - turned).max(0.0), noise: 1e-14 };
        }
        let (terms, scale) = series.terms(length);
        let values = turning_points(&terms).into_iter().chain([0.0, 1.0]).map(|at| polynomial_at(&terms, at));
        let (low, high) =
            values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
        let scale = scale.magnitude();
        let least = match feature.kind {
            FeatureKind::Base(_) => 1.0 - high.max(-low) * scale,
            _ => low.max(-high) * scale,
        };
        Self { least: least.max(0.0), noise: (MARGIN * (high - low) + 1e-13) * scale }
    }
}
