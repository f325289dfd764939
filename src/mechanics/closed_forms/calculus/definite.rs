//! Definite integrals that need no antiderivative.

use super::algebraic::{Change, changes};
use super::complete::complete;
use crate::algebra::{Assumptions, Definite, Ratio, Value, Var};
use crate::expr::Name;
use crate::mechanics::closed_forms::found::Found;
use crate::mechanics::closed_forms::roots::sign_of;
use crate::mechanics::kinematics::Variables;

/// An interval is cut into no more quarter turns than this.
const MOST_QUARTERS: i64 = 16;

/// After a change of variable that turns back, or under a root that vanishes, at both ends. `from` is the lower.
pub fn between_zeros(
    integrand: &Value,
    variable: Var,
    from: &Value,
    to: &Value,
    assumed: &Assumptions,
) -> Option<Found> {
    let by_change = |change: &Change| {
        let mut all = Found::default();
        for ends in pieces(change, from, to).windows(2) {
            let piece = monotonic(integrand, change, &ends[0], &ends[1], assumed)?;
            all = Found { presumed: [all.presumed, piece.presumed].concat(), ..(&all.value + &piece.value).into() };
        }
        Some(all)
    };
    changes(integrand, variable, assumed).ok()?.iter().find_map(by_change).or_else(|| {
        let (offset, middle) = (Variables::constant(&Name::new("·offset")), (from + to).scaled(&Ratio::new(1, 2)));
        let centred = integrand.at(variable, &(&middle + &offset.into()), assumed).ok()?;
        let is_even = centred.at(offset, &-&Value::from(offset), assumed).ok()? == centred;
        let square = changes(&centred, offset, assumed).ok().filter(|_| is_even)?.swap_remove(1);
        monotonic(&centred.scaled(&2.into()), &square, &Value::default(), &(to - &middle), assumed)
    })
}

/// The ends, and between them the places where a periodic change turns back.
fn pieces(change: &Change, from: &Value, to: &Value) -> Vec<Value> {
    let cut = || {
        let quarter = Value::pi().over(&change.turns.clone()?.scaled(&2.into())).ok()?;
        let [first, last] = [from, to].map(|end| end.over(&quarter).ok()?.as_number()?.to_i64());
        let (first, last) = first.zip(last).filter(|(first, last)| (1..=MOST_QUARTERS).contains(&(last - first)))?;
        let places = (first + 1..last).map(|count| quarter.scaled(&count.into()));
        let folds = |place: &Value| {
            change.term.at(change.old, place, &Assumptions::default()).is_ok_and(|own| change.folds.contains(&own))
        };
        Some(places.filter(folds).collect::<Vec<_>>())
    };
    [vec![from.clone()], cut().unwrap_or_default(), vec![to.clone()]].concat()
}

fn monotonic(integrand: &Value, change: &Change, from: &Value, to: &Value, assumed: &Assumptions) -> Option<Found> {
    let (x, mut within) = (Value::from(change.old), assumed.clone());
    within.assume(&(&x - from), true);
    within.assume(&(to - &x), true);
    let slope = change.term.partial(change.old, assumed).ok()?;
    let mut ends = [change.term.at(change.old, from, assumed).ok()?, change.term.at(change.old, to, assumed).ok()?];
    if slope.definite(&within)?.unit() < 0 {
        ends.reverse();
    }
    let whole = || Some((change.rational(integrand, assumed)?, change.rational(&slope.pow(2), assumed)?));
    let by_square = || {
        let sign = Value::number(integrand.definite(&within)?.unit());
        Some((sign, change.rational(&slope.pow(2).over(&integrand.pow(2)).ok()?, assumed)?))
    };
    let (factor, square) = whole().or_else(by_square)?;
    complete(&factor, &square, change.new, &ends, assumed).ok()
}

/// From 0 to ∞, of (p + q x²) / (a x⁴ + b x² + c), by its residues. The divisor must have no zero.
pub fn over_biquadratic(integrand: &Value, variable: Var, assumed: &Assumptions) -> Option<Value> {
    let even = |poly: &crate::algebra::Poly| {
        let all: Vec<Value> = poly.coefficients(variable).into_iter().map(Value::from).collect();
        let is_plain = all.iter().skip(1).step_by(2).all(Value::is_zero) && all.iter().all(|own| !own.holds(variable));
        is_plain.then(|| all.into_iter().step_by(2).collect::<Vec<_>>())
    };
    let (mut above, below) = (even(integrand.numerator()).filter(|own| own.len() <= 2)?, even(&integrand.divisor())?);
    let [c, b, a] = &below[..] else { return None };
    let (b, c) = (b.over(a).ok()?, c.over(a).ok()?);
    let root = c.sqrt(assumed).ok().filter(|_| sign_of(&c, assumed) == Some(Definite::Positive))?;
    above.resize(2, Value::default());
    let width = (&b + &root.scaled(&2.into())).sqrt(assumed).ok()?.scaled(&2.into());
    (&Value::pi() * &(&above[0].over(&root).ok()? + &above[1])).over(&(a * &width)).ok()
}
