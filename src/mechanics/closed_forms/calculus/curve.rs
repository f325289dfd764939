//! A function of one variable over its range: its series, limits, integrals, extremes and zeros.

use super::antiderivative::antiderivative;
use super::definite::{between_zeros, over_biquadratic};
use super::limits::{Growth, Place, limit};
use super::series::series;
use crate::algebra::{Assumptions, Atom, Definite, Ratio, Substitution, Trig, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::mechanics::closed_forms::found::{Found, not_found};
use crate::mechanics::closed_forms::roots::{
    ENOUGH, List, Solutions, Unknown, for_being_real, has_no_zero, margins_there, ordered, sign_of, unsettled,
    with_known_signs,
};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::has_initial_values;

/// With more turning points than this in a period, an extreme value is not sought.
const MOST_HARMONICS: i64 = 3;

#[derive(Clone)]
pub struct Curve<'r, 'a> {
    pub laws: &'r Laws<'a>,
    pub assumed: &'r Assumptions,
    pub value: Value,
    pub variable: Var,
    /// Those of the assumed margins that hold the variable.
    pub margins: Vec<(Value, bool)>,
}

impl Curve<'_, '_> {
    fn varies(&self, value: &Value) -> bool {
        value.holds(self.variable)
    }

    /// Whether it has no pole and no jump where these are assumed.
    fn is_smooth(&self, assumed: &Assumptions) -> bool {
        let divisors = self.value.denominator().iter().map(|(factor, _)| Value::from(factor.clone()));
        let inner = self.value.atoms().into_iter().flat_map(|atom| match &*atom.atom() {
            Atom::Sign(inner) => vec![inner.clone().into()],
            own => own
                .arguments()
                .iter()
                .flat_map(|value| value.denominator().to_vec())
                .map(|(factor, _)| factor.into())
                .collect(),
        });
        divisors.chain(inner).all(|own| !self.varies(&own) || has_no_zero(&own, self.variable, assumed))
    }

    /// Those from which the place can be approached within the range.
    fn sides(&self, place: &Value) -> Vec<i64> {
        let at = |value: &Value| value.at(self.variable, place, self.assumed).ok();
        let ending = self.margins.iter().filter(|(margin, _)| at(margin).is_some_and(|own| own.is_zero()));
        let mut inwards = ending
            .filter_map(|(margin, _)| at(&margin.partial(self.variable, self.assumed).ok()?)?.definite(self.assumed));
        inwards.find(|sign| sign.is_strict()).map_or(vec![1, -1], |sign| vec![sign.unit()])
    }

    pub fn series(&self, centre: &Value, order: u32) -> Outcome<Value> {
        series(&self.value, self.variable, centre, order, &self.sides(centre), self.assumed)
    }

    pub fn limit(&self, at: &Place) -> Outcome<Value> {
        let sides = if let Place::Finite(place) = at { self.sides(place) } else { Vec::new() };
        Ok(limit(&self.value, self.variable, at, &sides, self.assumed)?
            .ok_or_else(|| Diagnostic::input("this has no finite limit"))?)
    }

    pub fn integral(&self, from: &Place, to: &Place) -> Outcome<Found> {
        let (mut within, x) = (self.assumed.clone(), Value::from(self.variable));
        let rises = match (from, to) {
            (Place::Finite(from), Place::Finite(to)) => sign_of(&(to - from), self.assumed).map(Definite::unit),
            (_, Place::Infinite(side)) => Some(*side),
            (Place::Infinite(side), _) => Some(-side),
        };
        for (end, side) in [(from, rises), (to, rises.map(|side| -side))] {
            if let (Place::Finite(end), Some(side)) = (end, side) {
                within.assume(&(&x - end).scaled(&side.into()), true);
            }
        }
        let own = Self { value: with_known_signs(&self.value, &within)?, ..self.clone() };
        let is_smooth = own.is_smooth(&within);
        if let Some(whole) =
            is_smooth.then(|| antiderivative(&own.value, self.variable, &within)).transpose()?.flatten()
        {
            let at = |end: &Place, inwards: i64| {
                let sides = rises.map_or(vec![1, -1], |side| vec![side * inwards]);
                let diverges = || Diagnostic::input("this integral does not converge");
                let plain =
                    if let Place::Finite(end) = end { whole.at(self.variable, end, self.assumed).ok() } else { None };
                let is_plain = !whole.atoms().iter().any(|var| matches!(*var.atom(), Atom::Sign(_)));
                match plain.filter(|_| is_plain) {
                    Some(value) => Ok(value),
                    None => Outcome::Ok(limit(&whole, self.variable, end, &sides, self.assumed)?.ok_or_else(diverges)?),
                }
            };
            return Ok((&at(to, -1)? - &at(from, 1)?).into());
        }
        let biquadratic = |halves: i64| {
            Some(
                over_biquadratic(&own.value, self.variable, self.assumed)
                    .filter(|_| is_smooth)?
                    .scaled(&halves.into())
                    .into(),
            )
        };
        let found = match (from, to, rises) {
            (Place::Finite(from), Place::Finite(to), Some(1)) => {
                between_zeros(&own.value, self.variable, from, to, self.assumed)
            }
            (Place::Finite(from), Place::Finite(to), Some(_)) => {
                between_zeros(&-&own.value, self.variable, to, from, self.assumed)
            }
            (Place::Finite(from), Place::Infinite(side), _) if from.is_zero() => biquadratic(*side),
            (Place::Infinite(from), Place::Infinite(to), _) => biquadratic(to - from),
            _ => None,
        };
        let found: Found = found.ok_or_else(|| not_found("integral"))?;
        Ok(Found { presumed: unsettled(self.laws.kinematics, found.presumed), ..found })
    }

    /// If the variable stands in sines alone, whose frequencies are whole multiples of one: that one, and the greatest multiple.
    fn fundamental(&self) -> Option<(Value, i64)> {
        let mut rates = Vec::new();
        let mut open = self.value.vars();
        while let Some(var) = open.pop() {
            match &*var.atom() {
                _ if !self.varies(&var.into()) => {}
                Atom::Trig(Trig::Sin | Trig::Cos, angle) => {
                    rates.push(angle.value().over(&self.variable.into()).ok().filter(|own| !self.varies(own))?)
                }
                Atom::Symbol(..) => return None,
                other => open.extend(other.arguments().iter().flat_map(Value::vars)),
            }
        }
        let ratios = rates
            .iter()
            .map(|rate| rate.over(&rates[0]).ok()?.as_number()?.small_parts())
            .collect::<Option<Vec<_>>>()?;
        let common = ratios.iter().fold(1, |all, (_, below)| num_integer::lcm(all, *below));
        let greatest = ratios.iter().map(|(above, below)| above.abs() * common / below).max()?;
        Some((rates[0].abs(self.assumed).scaled(&Ratio::new(1, common)), greatest))
    }

    pub fn average(&self) -> Outcome<Found> {
        if !self.varies(&self.value) {
            return Ok(Found { period: Some(Value::number(1)), ..self.value.clone().into() });
        }
        let period = Value::pi().scaled(&2.into()).over(&self.fundamental().ok_or_else(|| not_found("average"))?.0)?;
        let whole = self.integral(&Place::Finite(Value::default()), &Place::Finite(period.clone()))?;
        Ok(Found { value: whole.value.over(&period)?, period: Some(period), ..whole })
    }

    /// Within the range; `None` where there is no closed form for them all.
    pub fn zeros(&self, value: &Value, repeats: usize) -> Outcome<Option<Solutions>> {
        let (term, mut all) = (&self.variable.into(), Solutions::default());
        for (factor, _) in value.numerator().factors_by_relations().1 {
            let factor = Value::from(factor);
            if self.varies(&factor) && !has_no_zero(&factor, self.variable, self.assumed) {
                let Some(own) = (Unknown { kinematics: self.laws.kinematics, term, margins: &self.margins, repeats })
                    .solutions(&factor)?
                else {
                    return Ok(None);
                };
                all.extend(own);
            }
        }
        Ok(Some(all).filter(|all| !all.has_interval))
    }

    fn listed(&self, values: Vec<Value>, margins: &[(Value, bool)]) -> List {
        let rows = values.into_iter().map(|value| vec![value]).collect();
        let List { rows, mut presumed } =
            ordered(self.laws, rows, |row| margins_there(self.laws.kinematics, margins, &[self.variable], row));
        presumed.extend(for_being_real(&self.value).into_iter().filter(|own| !self.varies(own)));
        List { rows, presumed: unsettled(self.laws.kinematics, presumed) }
    }

    pub fn instant(&self, count: u32) -> Outcome<Found> {
        let zeros = self.zeros(&self.value, count as usize + 1)?.filter(|_| !self.value.is_zero());
        let List { rows, presumed } =
            self.listed(zeros.ok_or_else(|| not_found("instant"))?.values, &[(self.variable.into(), true)]);
        let never = || Diagnostic::input(format!("that holds {} times after the start", rows.len()));
        Ok(Found { presumed, ..rows.get(count as usize - 1).ok_or_else(never)?[0].clone().into() })
    }

    /// The one end of the range on this side.
    fn end(&self, side: i64) -> Outcome<Place> {
        let mut ends: Vec<Value> = Vec::new();
        for (margin, _) in &self.margins {
            let slope = margin.partial(self.variable, self.assumed)?;
            let sign =
                slope.definite(self.assumed).filter(|_| !self.varies(&slope)).ok_or_else(|| not_found("range"))?;
            ends.extend(
                (sign.unit() != side)
                    .then(|| margin.over(&slope))
                    .transpose()?
                    .map(|excess| &Value::from(self.variable) - &excess),
            );
        }
        let is_nearest = |own: &&Value| {
            ends.iter().all(|other| {
                *own == other || (other - own).definite(self.assumed).is_some_and(|sign| sign.unit() == side)
            })
        };
        if ends.is_empty() {
            Ok(Place::Infinite(side))
        } else {
            ends.iter().find(is_nearest).cloned().map(Place::Finite).ok_or_else(|| not_found("range"))
        }
    }

    /// The supremum, or with the sign −1 the infimum; and where it is first reached, if that is clear.
    pub fn extreme(&self, sign: i64) -> Outcome<(Found, Option<Value>)> {
        let (found, place) = Self { value: self.value.scaled(&sign.into()), ..self.clone() }.supremum()?;
        Ok((Found { value: found.value.scaled(&sign.into()), ..found }, place))
    }

    /// The greatest of its values at its turning points, and of its limits at the ends.
    fn supremum(&self) -> Outcome<(Found, Option<Value>)> {
        let (missing, assumed) = (|| not_found("extreme value"), self.assumed);
        if !self.varies(&self.value) {
            return Ok((self.value.clone().into(), None));
        } else if self.fundamental().is_some_and(|(_, harmonics)| harmonics > MOST_HARMONICS) {
            return Err(missing());
        }
        let turns = self
            .zeros(&self.value.partial(self.variable, assumed)?, ENOUGH)?
            .filter(|_| self.is_smooth(assumed))
            .ok_or_else(missing)?;
        let is_periodic = self.fundamental().is_some();
        if let ([turn], false) = (&turns.values[..], turns.may_go_on)
            && sign_of(
                &self.value.partial(self.variable, assumed)?.partial(self.variable, assumed)?.at(
                    self.variable,
                    turn,
                    assumed,
                )?,
                assumed,
            ) == Some(Definite::Negative)
        {
            // It falls on both sides of its one turning point.
            let List { presumed, .. } = self.listed(vec![turn.clone()], &self.margins);
            return Ok((Found { presumed, ..self.value.at(self.variable, turn, assumed)?.into() }, Some(turn.clone())));
        }
        let mut values = Vec::new();
        for (side, end) in [(-1, self.end(-1)?), (1, self.end(1)?)] {
            match (&end, limit(&self.value, self.variable, &end, &[-side], assumed)) {
                // The turning points that are listed reach over a period, but only from 0.
                (Place::Finite(end), _) if turns.may_go_on && !end.is_zero() => return Err(missing()),
                (Place::Infinite(_), _) if is_periodic && turns.may_go_on => {}
                (Place::Finite(end), Ok(Some(value))) => values.push((value, Some(end.clone()))),
                (_, Ok(Some(value))) => values.push((value, None)),
                _ if !turns.may_go_on && self.falls_towards(&end, side, &turns.values)? => {}
                _ => return Err(Diagnostic::limit("this may have no bound, and no extreme value was found").into()),
            }
        }
        let mut presumed = for_being_real(&self.value);
        presumed.retain(|own| !self.varies(own));
        for turn in turns.values {
            presumed.extend(self.listed(vec![turn.clone()], &self.margins).presumed);
            values.push((self.value.at(self.variable, &turn, assumed)?, Some(turn)));
        }
        let beats = |a: &Value, b: &Value| a == b || sign_of(&(a - b), assumed).is_some_and(|sign| sign.unit() > 0);
        let greater = |a: Value, b: Value| (&(&a + &b) + &(&a - &b).abs(assumed)).scaled(&Ratio::new(1, 2));
        let clear: Vec<_> = values.iter().filter(|own| values.iter().all(|other| beats(&own.0, &other.0))).collect();
        let places: Vec<&Value> = clear.iter().filter_map(|own| own.1.as_ref()).collect();
        let first = places.iter().find(|own| places.iter().all(|other| beats(other, own))).map(|own| (*own).clone());
        let value =
            clear.first().map(|own| own.0.clone()).or_else(|| values.iter().map(|own| own.0.clone()).reduce(greater));
        Ok((Found { presumed: unsettled(self.laws.kinematics, presumed), ..value.ok_or_else(missing)?.into() }, first))
    }

    /// By its slope at one point beyond the last turning point.
    fn falls_towards(&self, end: &Place, side: i64, turns: &[Value]) -> Outcome<bool> {
        let List { rows, presumed } = self.listed(turns.to_vec(), &self.margins);
        let Some(last) =
            (if side > 0 { rows.last() } else { rows.first() }).filter(|_| presumed.is_empty()).map(|row| &row[0])
        else {
            return Ok(false);
        };
        let beyond = match end {
            Place::Finite(end) => (last + end).scaled(&Ratio::new(1, 2)),
            Place::Infinite(_) if sign_of(last, self.assumed).is_some_and(Definite::is_strict) => {
                last + &last.abs(self.assumed).scaled(&side.into())
            }
            Place::Infinite(_) => last + &Value::number(side),
        };
        let slope = Substitution::new(self.assumed, [(self.variable, beyond)])
            .apply(&self.value.partial(self.variable, self.assumed)?)?;
        Ok(sign_of(&slope, self.assumed).is_some_and(|sign| sign.is_strict() && sign.unit() != side))
    }

    pub fn lasting(&self) -> Outcome<Value> {
        let lasting =
            Growth::of(&self.value, self.variable, self.assumed)?.lasting()?.filter(|own| !has_initial_values(own));
        Ok(lasting.ok_or_else(|| Diagnostic::input("the transients of this motion do not die"))?)
    }

    /// Of a constant and one sinusoid, whose third derivative is −ω² times its first.
    pub fn amplitude(&self) -> Outcome<Value> {
        let rate = |value: &Value| value.partial(self.variable, self.assumed);
        let first = rate(&self.lasting()?)?;
        if first.is_zero() {
            return Ok(first);
        }
        let second = rate(&first)?;
        let square = Some(-&rate(&second)?.over(&first)?)
            .filter(|own| !own.is_zero() && !self.varies(own))
            .ok_or_else(|| not_found("amplitude"))?;
        Ok((&first.pow(2).over(&square)? + &second.over(&square)?.pow(2)).sqrt(self.assumed)?)
    }
}
