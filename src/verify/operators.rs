//! The closed form of a limit, an integral, an extreme value or an instant, against samples of its operand.

use rug::Float;

use super::group::Witness;
use crate::derivation::Closed;
use crate::expr::quantity::Calculus;
use crate::expr::{Expr, Kind};
use crate::model::{System, Target};
use crate::numeric::{CURVE_PRECISIONS, Compiler, Curve, Ensemble, Real, Tape, Uses, brief, refine};

const STATES: usize = 4;
const MOST_DRAWS: usize = 40;
/// The parts of a value to which the two must agree: by quadrature or approach, and by a search.
const CLOSE: f64 = 1e-20;
const NEAR: f64 = 1e-9;
/// By then the transients are taken to have died.
const LATE: f64 = 1e5;

#[derive(Clone, Debug)]
pub enum Agreement {
    Holds,
    Fails(Witness),
    Unsettled,
}

/// A number such as 5000 m/s in a `where` can leave a form no meaning at drawn parameters. The cases' are tried then.
pub fn at_drawn_or_given_values(system: &System, closed: &Closed, compare: impl Fn(&Closed) -> Agreement) -> Agreement {
    let cases =
        system.constants_of_cases().map(|own| own.overridden_by(&closed.given)).filter(|own| *own != closed.given);
    let mut all =
        std::iter::once(closed.given.clone()).chain(cases).map(|given| compare(&Closed { given, ..closed.clone() }));
    all.find(|own| !matches!(own, Agreement::Unsettled)).unwrap_or(Agreement::Unsettled)
}

pub struct Operator<'a> {
    pub quantity: &'a Calculus,
    /// In closed form, and in `t` if that is the variable.
    pub operand: &'a Expr,
    pub closed: &'a Closed,
}

impl Operator<'_> {
    pub fn check(&self, system: &System) -> Agreement {
        let (Closed { given, presumed, period, value, .. }, (written, variable)) =
            (self.closed, self.quantity.operand());
        let (is_in_time, held) = (
            variable == Expr::time(),
            system.momenta_held_in(&written, &variable).filter(|_| variable != Expr::time()),
        );
        // A momentum that is held has its value at the start. One that is the variable takes the place of its speed.
        let speed = system
            .momenta
            .iter()
            .find(|(_, own)| own.children() == [&variable])
            .map(|(name, _)| Expr::symbol(name).rate());
        let frozen = |expr: &Expr| {
            expr.replace(|node| match node.kind() {
                Kind::Named(_, inner) if held.as_ref().is_some_and(|held| held.contains(node)) => {
                    Some(speed.clone().filter(|_| *inner == variable).unwrap_or_else(|| node.clone().initial()))
                }
                _ => None,
            })
        };
        let given = &given
            .keeping(|target| held.is_none() || !matches!(target, Target::Speed(_)) || speed != Some(target.expr()));
        let (mut compiler, own) = (Compiler::new(system, given), speed.clone().unwrap_or(variable.clone()));
        let leaf = compiler.lower(&own);
        let (operand, value) = match self.quantity {
            Calculus::Lasting { .. } | Calculus::Series { .. } => {
                (self.operand.clone() - value.clone(), Expr::number(0))
            }
            _ => (self.operand.clone(), value.clone()),
        };
        let range =
            system.range_of(&variable).into_iter().map(|own| own.0).filter(|own| !is_in_time || *own == variable);
        let outputs: Vec<_> =
            [frozen(&operand)].into_iter().chain(range).map(|own| compiler.with_values(&own, &[leaf])).collect();
        let zero = Expr::number(0);
        let ends = match (self.quantity, period) {
            (Calculus::Limit { at, .. } | Calculus::Series { about: at, .. }, _) => vec![&at.centre],
            (Calculus::Integral { from, to, .. }, _) => vec![&from.0, &to.0],
            (_, Some(period)) => vec![&zero, period],
            _ => Vec::new(),
        };
        let known = compiler.lower_all([&value].into_iter().chain(ends.iter().copied()).chain(presumed));
        let equations = compiler.equations(given);
        let with_start = held.is_none() && outputs.iter().chain(&known).any(|id| compiler.graph.uses(*id, Uses::START));
        let ensemble = Ensemble::new(&mut compiler, &equations, with_start);
        let Some(variable) = compiler.graph.as_variable(leaf) else { return Agreement::Unsettled };
        let (tape, known) = (Tape::new(&compiler.graph, &outputs), Tape::new(&compiler.graph, &known));
        let precision =
            CURVE_PRECISIONS[usize::from(!matches!(self.quantity, Calculus::Limit { .. } | Calculus::Series { .. }))];
        let mut agreed = 0;
        for mut state in
            ensemble.starts(MOST_DRAWS).take(MOST_DRAWS).filter_map(|point| refine(&ensemble, &point, precision))
        {
            if held.is_some() {
                state.start_here();
            }
            let mut known: Vec<Float> = known.run(&state).outputs().cloned().collect();
            for (place, side) in ends.iter().enumerate().filter_map(|(place, end)| Some((place, end.infinite_side()?)))
            {
                known[1 + place] = Float::of(side as f64 * f64::INFINITY, precision);
            }
            let values = |at: &Float| {
                let mut state = state.clone();
                state[variable] = at.clone();
                tape.run(&state).outputs().cloned().collect()
            };
            let (curve, value) = (Curve { values: &values, precision, landmarks: &[] }, &known[0]);
            let applies = value.has_value() && known[1 + ends.len()..].iter().all(|gap| *gap >= 0.0);
            let Some((found, tolerance)) = applies.then(|| self.sampled(&curve, &known)).flatten() else { continue };
            let is_series = matches!(self.quantity, Calculus::Series { .. });
            let typical =
                if is_series { 0.0 } else { curve.at(&Float::of(0.7, precision)).map_or(1.0, |own| own.magnitude()) };
            if (found.clone() - value).magnitude()
                > tolerance * (value.magnitude() + if value.vanishes() { typical } else { 0.0 })
            {
                let (state, values) = (
                    compiler.variables.describe(&state.rounded(), with_start, false),
                    [&found, value].map(|own| brief(own.rounded())),
                );
                return Agreement::Fails(Witness { state, component: None, values });
            }
            agreed += 1;
            if agreed == STATES {
                break;
            }
        }
        if agreed > 0 { Agreement::Holds } else { Agreement::Unsettled }
    }

    /// The value, and to what part of it. `known` is the closed form, and then the ends.
    fn sampled(&self, curve: &Curve, known: &[Float]) -> Option<(Float, f64)> {
        let furthest = |all: Vec<Float>| {
            all.into_iter().max_by(|a, b| (a.clone() - &known[0]).abs().total_cmp(&(b.clone() - &known[0]).abs()))
        };
        Some(match self.quantity {
            Calculus::Period | Calculus::InTime { .. } => return None,
            Calculus::Series { order, .. } => (furthest(remainders(curve, &known[1], order.0))?, CLOSE),
            Calculus::Average { .. } => {
                // The same mean over a period that starts elsewhere shows that it is one.
                let mean =
                    |from: Float| Some(curve.integral(&from, &(from.clone() + &known[2]), CLOSE / 100.0)? / &known[2]);
                (furthest(vec![mean(known[1].clone())?, mean(known[2].clone() * 0.37)?])?, CLOSE)
            }
            Calculus::Argmax { .. } | Calculus::Argmin { .. } => {
                let sign = if matches!(self.quantity, Calculus::Argmax { .. }) { 1.0 } else { -1.0 };
                let (best, place) = curve.greatest(sign, f64::MIN)?;
                // A peak is flat, so its height alone would fix only half the digits of its place.
                let is_beaten = |own: &Float, side: f64| {
                    let beside = curve.within_range(&(known[0].clone() * (1.0 + side * NEAR)));
                    beside.is_some_and(|other| other.minus(own) * sign > 0.0)
                };
                let is_as_good = curve.within_range(&known[0]).is_some_and(|own| {
                    (own.clone() - &best).magnitude() <= NEAR * best.magnitude().max(NEAR)
                        && !is_beaten(&own, 1.0)
                        && !is_beaten(&own, -1.0)
                });
                (if is_as_good { known[0].clone() } else { place }, NEAR)
            }
            Calculus::Limit { .. } => (furthest(curve.limits(&known[1]))?, CLOSE),
            Calculus::Lasting { .. } => (furthest(curve.limits(&known[0].constant(f64::INFINITY)))?, CLOSE),
            Calculus::Integral { .. } => (curve.integral(&known[1], &known[2], CLOSE / 100.0)?, CLOSE),
            Calculus::Maximum { .. } => (curve.greatest(1.0, f64::MIN)?.0, NEAR),
            Calculus::Minimum { .. } => (curve.greatest(-1.0, f64::MIN)?.0, NEAR),
            Calculus::Amplitude { .. } => ((curve.greatest(1.0, LATE)?.0 - curve.greatest(-1.0, LATE)?.0) / 2.0, NEAR),
            Calculus::When { count, .. } => {
                let (crossings, size) = curve.crossings(&known[0])?;
                let is_right = known[0] > 0.0 && curve.at(&known[0])?.magnitude() <= CLOSE * size;
                let (earlier, wrong) = (count.as_ref().map_or(0, |count| count.0 as usize - 1), known[0].constant(0.0));
                // An instant at which it only touches zero is not seen.
                (if is_right && crossings <= earlier { known[0].clone() } else { wrong }, CLOSE)
            }
        })
    }
}

/// On each side within the range: what the remainder over the last power tends to, which is zero if it keeps shrinking.
fn remainders(remainder: &Curve, centre: &Float, order: u32) -> Vec<Float> {
    let on_side = |side: f64| {
        let [near, nearer] = [1e-30, 1e-50].map(|distance| {
            let step = centre.constant(side * distance);
            Some(remainder.within_range(&(step.clone() + centre))? / step.raised(&centre.constant(order.into())))
        });
        let (near, nearer) = near.zip(nearer)?;
        Some(if nearer.magnitude() <= 1e-8 * near.magnitude() { centre.constant(0.0) } else { nearer })
    };
    [1.0, -1.0].into_iter().filter_map(on_side).collect()
}
