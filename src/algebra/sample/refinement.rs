//! From a point that nearly meets some equations to a small box that holds a true solution.
//!
//! Newton's method runs on as many equations as are independent, in as many symbols, and the interval Newton test
//! shows that they have a solution in the box. The equations that depend on those must hold there to the working
//! precision, and the box is widened by what that leaves open.

use std::collections::BTreeSet;

use rug::Float;
use rustc_hash::FxHashMap;

use super::echelon::Echelon;
use super::enclosure::Enclosure;
use super::valuation::Valuation;
use crate::algebra::polynomial::Var;
use crate::algebra::value::Value;

/// `value` = 0, with its derivatives by the symbols that may move.
pub struct Equation {
    pub value: Value,
    pub gradient: Vec<(Var, Value)>,
}

/// Equations that are independent in as many symbols.
struct Square<'a> {
    equations: Vec<&'a Equation>,
    symbols: Vec<Var>,
    columns: FxHashMap<Var, usize>,
}

/// Newton's steps may grow this many times before they must shrink.
const FIRST_STEPS: u32 = 6;

/// An equation that is only seen to hold to the working precision may have its root as far off as this root of that.
const HIGHEST_MULTIPLICITY: u32 = 4;

/// The symbols of the gradients have no known value where no solution is found.
pub(super) fn refined(start: &Valuation, equations: &[Equation]) -> Valuation {
    let movable: BTreeSet<Var> = equations.iter().flat_map(|own| &own.gradient).map(|(var, _)| *var).collect();
    let all = Square::new(equations.iter().collect(), movable.into_iter().collect());
    let precision = start.precision();
    let scale = greatest(all.symbols.iter().map(|var| start.var(*var)), precision);
    let slack = scale.clone() >> (precision / HIGHEST_MULTIPLICITY);
    let meets_all = |near: &Valuation| {
        equations.iter().map(|own| near.value(&own.value)).all(|left| left.is_bounded() && !left.excludes_zero())
    };
    let (mut centre, mut estimate) = (start.with([]), None);
    // Rounding in the start makes dependent equations look independent, so the plainly independent ones go first.
    for cancelled in [20, 44, precision / 2] {
        let square = all.independent_part(&centre, cancelled);
        let Some((nearer, step)) = square.newton(&centre, &scale) else { continue };
        match square.solution_within(&nearer, &(step.clone() << 4u32)) {
            Some(solution) if square.equations.len() == equations.len() => return solution,
            Some(solution) if meets_all(&solution) => return all.widened(&solution, &slack),
            Some(_) => centre = nearer,
            // No test shows a multiple root, but Newton's steps shrink towards it in a fixed ratio.
            None => {
                estimate = Some(square.widened(&nearer, &(step << 16u32)))
                    .filter(meets_all)
                    .map(|near| all.widened(&near, &slack))
                    .or(estimate)
            }
        }
    }
    estimate.unwrap_or_else(|| start.with(all.symbols.iter().map(|var| (*var, Enclosure::unknown(precision)))))
}

fn greatest(enclosures: impl Iterator<Item = Enclosure>, precision: u32) -> Float {
    enclosures.fold(Float::new(precision), |greatest, own| greatest.max(&own.magnitude()))
}

impl<'a> Square<'a> {
    fn new(equations: Vec<&'a Equation>, symbols: Vec<Var>) -> Self {
        Self { equations, columns: symbols.iter().copied().zip(0..).collect(), symbols }
    }

    fn jacobian(&self, at: &Valuation, cancelled: Option<u32>) -> Echelon {
        let entry = |(var, slope): &(Var, Value)| Some((*self.columns.get(var)?, at.value(slope)));
        Echelon::new(self.equations.iter().map(|own| own.gradient.iter().filter_map(entry).collect()), cancelled)
    }

    fn independent_part(&self, at: &Valuation, cancelled: u32) -> Self {
        let jacobian = self.jacobian(at, Some(cancelled));
        let (equations, mut symbols): (_, Vec<_>) =
            jacobian.pivots().map(|(row, column)| (self.equations[row], self.symbols[column])).unzip();
        symbols.sort_unstable();
        Self::new(equations, symbols)
    }

    /// Newton's step from `centre`, with the Jacobian taken anywhere in `region`; `None` if that may be singular.
    fn step(&self, centre: &Valuation, region: &Valuation) -> Option<Vec<Enclosure>> {
        let jacobian = Some(self.jacobian(region, None)).filter(|own| own.rank() == self.symbols.len())?;
        let step: Vec<_> = jacobian.solve(|row| -&centre.value(&self.equations[row].value)).into_values().collect();
        step.iter().all(Enclosure::is_bounded).then_some(step)
    }

    fn moved(&self, centre: &Valuation, step: &[Enclosure], finish: fn(&Enclosure) -> Enclosure) -> Valuation {
        centre.with(self.symbols.iter().zip(step).map(|(var, step)| (*var, finish(&(&centre.var(*var) + step)))))
    }

    fn widened(&self, centre: &Valuation, radius: &Float) -> Valuation {
        centre.with(self.symbols.iter().map(|var| (*var, centre.var(*var).widened(radius))))
    }

    /// The last point that it reaches, and the size of the step from there.
    fn newton(&self, start: &Valuation, scale: &Float) -> Option<(Valuation, Float)> {
        let precision = start.precision();
        let (mut centre, mut last) = (start.with([]), None::<(Valuation, Float)>);
        for count in 0..precision {
            let Some(step) = self.step(&centre, &centre) else { break };
            let size = greatest(step.iter().cloned(), precision);
            if count > FIRST_STEPS && last.as_ref().is_some_and(|(_, before)| size >= *before) {
                break;
            }
            // Beyond three quarters of the digits, the box would gain less than a step costs.
            if size <= scale.clone() >> (3 * precision / 4) || !step.iter().any(Enclosure::excludes_zero) {
                return Some((centre, size));
            }
            let next = self.moved(&centre, &step, Enclosure::middle);
            last = Some((std::mem::replace(&mut centre, next), size));
        }
        last
    }

    /// A box that holds a solution, if the step from `centre` stays within `radius` for every Jacobian that near.
    fn solution_within(&self, centre: &Valuation, radius: &Float) -> Option<Valuation> {
        let step = self.step(centre, &self.widened(centre, radius))?;
        step.iter().all(|own| own.magnitude() <= *radius).then(|| self.moved(centre, &step, Enclosure::clone))
    }
}
