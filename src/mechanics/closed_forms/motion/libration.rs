//! One coordinate between two turning points, or going round: its period, means and extremes from the energy integral.

use std::rc::Rc;

use super::energy::{in_coordinate, moving_coordinate, speed_squared, start_of};
use crate::algebra::{Definite, Ratio, Value};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind, Name, Written};
use crate::mechanics::closed_forms::calculus::{Change, Curve, Ends, changes, complete};
use crate::mechanics::closed_forms::found::{Found, not_found};
use crate::mechanics::closed_forms::roots::{for_being_real, roots, sign_of, unsettled};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;
use crate::present::Presenter;

pub struct Libration<'r, 'a> {
    laws: &'r Laws<'a>,
    start: Rc<Restriction<'a>>,
    jet: Jet,
    change: Change,
    /// Of the rate of the new variable, as a rational function of it.
    square: Value,
    /// The new variable goes to and fro between these.
    ends: Ends,
    /// The time that it takes from one to the other.
    passage: Value,
    presumed: Vec<Value>,
}

impl<'r, 'a> Libration<'r, 'a> {
    /// After each change of variable that gives a period, the plainest first. There is at least one.
    pub fn all(laws: &'r Laws<'a>, restriction: &Restriction) -> Outcome<Vec<Self>> {
        let (kinematics, start) = (laws.kinematics, start_of(laws, restriction)?);
        let jet = moving_coordinate(laws, &start)?.ok_or_else(|| not_found("period"))?;
        let square = speed_squared(laws, jet, &start)?.ok_or_else(|| not_found("period"))?;
        let mut all: Vec<Self> = changes(&square, jet.position, &kinematics.assumed)?
            .into_iter()
            .filter_map(|change| Self::after(laws, start.clone(), jet, &square, change))
            .collect();
        all.sort_by_key(|own| (own.presumed.len(), own.passage.plain().symbols()));
        Some(all).filter(|all| !all.is_empty()).ok_or_else(|| {
            let square = Presenter::new(kinematics.system, &kinematics.assumed).scalar(&[square]);
            let [low, high] = ["min", "max"].map(|end| {
                Expr::symbol(&Name::subscripted(
                    &jet.position.plain().as_symbol().map_or(String::new(), Name::to_string),
                    end,
                ))
            });
            let integrand = Expr::number(2) / Expr::call(crate::expr::Function::Sqrt, square);
            let integral = Expr::new(Kind::Written(Written::Call(
                Name::new("integral"),
                vec![integrand, jet.position.plain(), low, high],
            )));
            Diagnostic::limit("no closed form was found for this period")
                .showing("between the turning points it is", integral)
                .into()
        })
    }

    fn after(laws: &'r Laws<'a>, start: Rc<Restriction<'a>>, jet: Jet, square: &Value, change: Change) -> Option<Self> {
        let assumed = &laws.kinematics.assumed;
        let square = change.rational(&(&change.term.partial(jet.position, assumed).ok()?.pow(2) * square), assumed)?;
        let first = start.apply(&laws.kinematics.at_start(&change.term).ok()?).ok()?;
        let (ends, mut presumed) = turning_points(&square, &change, &first, laws)?;
        let passage = complete(&Value::number(1), &square, change.new, &ends, assumed).ok()?;
        presumed.extend(passage.presumed);
        let presumed = unsettled(laws.kinematics, presumed);
        let is_possible = presumed.iter().all(|own| sign_of(own, assumed) != Some(Definite::Negative));
        is_possible.then_some(Self { laws, start, jet, change, square, ends, passage: passage.value, presumed })
    }

    fn folds(&self) -> usize {
        self.ends.iter().filter(|end| self.change.folds.contains(end)).count()
    }

    fn found(&self, value: Value, more: Vec<Value>) -> Found {
        Found { presumed: [self.presumed.clone(), unsettled(self.laws.kinematics, more)].concat(), ..value.into() }
    }

    pub fn period(&self) -> Outcome<Found> {
        let laps = match (self.folds(), &self.change.turns) {
            (2, Some(turns)) if turns.as_number().is_some_and(|own| own.to_i64().is_some()) => turns.clone(),
            (2, _) => return Err(not_found("period")),
            (folds, _) => Value::number(folds as i64 + 1),
        };
        Ok(self.found((&laps * &self.passage).scaled(&2.into()), Vec::new()))
    }

    /// In the coordinate alone, with the root of its square if that is all that the laws give.
    fn in_coordinate(&self, value: &Value) -> Outcome<Option<(Value, Option<i64>)>> {
        let alone = |value: &Value| in_coordinate(self.laws, value, self.jet, &self.start);
        let assumed = &self.laws.kinematics.assumed;
        Ok(
            match alone(value)?
                .filter(|own| self.change.rational(own, assumed).is_some() || value.definite(assumed).is_none())
            {
                Some(own) => Some((own, None)),
                None => {
                    value.definite(assumed).zip(alone(&value.pow(2))?).map(|(sign, square)| (square, Some(sign.unit())))
                }
            },
        )
    }

    /// With the speed reversed.
    fn reversed(&self, value: &Value) -> Outcome<Value> {
        Ok(value.at(self.jet.speed, &-&Value::from(self.jet.speed), &self.laws.kinematics.assumed)?)
    }

    pub fn average(&self, value: &Value) -> Outcome<Found> {
        let (assumed, missing) = (&self.laws.kinematics.assumed, || not_found("average"));
        // Each place is passed both ways, unless it goes round.
        let even =
            if self.folds() < 2 { (value + &self.reversed(value)?).scaled(&Ratio::new(1, 2)) } else { value.clone() };
        let (own, root) = self.in_coordinate(&even)?.ok_or_else(missing)?;
        let own = self.change.rational(&own, assumed).ok_or_else(missing)?;
        let (factor, square) = match root {
            Some(sign) => (Value::number(sign), self.square.over(&own)?),
            None => (own, self.square.clone()),
        };
        let whole = complete(&factor, &square, self.change.new, &self.ends, assumed)?;
        Ok(self.found(whole.value.over(&self.passage)?, whole.presumed))
    }

    /// Over a whole number of periods.
    pub fn integral(&self, value: &Value, duration: &Value) -> Outcome<Found> {
        duration
            .over(&self.period()?.value)?
            .as_number()
            .and_then(|count| count.to_i64())
            .ok_or_else(|| not_found("integral"))?;
        self.average(value).map(|mean| Found { value: &mean.value * duration, ..mean })
    }

    /// The supremum, or with the sign −1 the infimum.
    pub fn extreme(&self, value: &Value, sign: i64) -> Outcome<Found> {
        let (assumed, missing) = (&self.laws.kinematics.assumed, || not_found("extreme value"));
        let (own, root) = match self.folds() < 2 && (value + &self.reversed(value)?).is_zero() {
            true => (self.in_coordinate(&value.pow(2))?.ok_or_else(missing)?.0, Some(sign)),
            false => self.in_coordinate(value)?.ok_or_else(missing)?,
        };
        let (value, variable, [low, high]) = match self.change.rational(&own, assumed) {
            Some(own) => (own, self.change.new, self.ends.clone()),
            None => (own, self.jet.position, self.reach().ok_or_else(missing)?),
        };
        let margins = vec![(&Value::from(variable) - &low, false), (&high - &variable.into(), false)];
        let mut within = assumed.clone();
        margins.iter().for_each(|(margin, _)| within.assume(margin, false));
        within.assume(&(&high - &low), false);
        let curve = Curve { laws: self.laws, assumed: &within, value, variable, margins };
        let found = curve.extreme(sign * root.unwrap_or(1))?.0;
        let value =
            root.map_or(Ok(found.value.clone()), |sign| found.value.sqrt(assumed).map(|own| own.scaled(&sign.into())))?;
        Ok(self.found(value, found.presumed))
    }

    /// The least and the greatest value of the coordinate itself.
    fn reach(&self) -> Option<Ends> {
        let (Change { new, old, inverse, term, .. }, assumed) = (&self.change, &self.laws.kinematics.assumed);
        let [low, high] =
            [inverse.at(*new, &self.ends[0], assumed).ok()?, inverse.at(*new, &self.ends[1], assumed).ok()?];
        if self.folds() == 0 && self.change.is_invertible(assumed) {
            let rises = term.partial(*old, assumed).ok()?.definite(assumed)?.unit() > 0;
            return Some(if rises { [low, high] } else { [high, low] });
        }
        let far = [low, high].into_iter().filter(|end| !end.is_zero()).collect::<Vec<_>>();
        let [far] = &far[..] else { return None };
        self.swings_about_zero().then(|| [-far, far.clone()])
    }

    fn swings_about_zero(&self) -> bool {
        let (kinematics, Change { old, term, turns, folds, .. }) = (self.laws.kinematics, &self.change);
        let is_near = |first: Value| {
            let room =
                |side: i64| &Value::pi() + &(&first * turns.as_ref().unwrap_or(&Value::default())).scaled(&side.into());
            [1, -1].iter().all(|side| sign_of(&room(*side), &kinematics.assumed).is_some_and(|sign| sign.unit() > 0))
        };
        self.folds() == 1
            && term
                .at(*old, &Value::default(), &kinematics.assumed)
                .is_ok_and(|own| folds.contains(&own) && self.ends.contains(&own))
            && self.start.apply(&self.jet.initial_position.into()).is_ok_and(is_near)
    }

    /// From a turning point or the centre, to the next turning points or passages through the centre.
    pub fn instant(&self, residual: &Value, count: u32) -> Outcome<Found> {
        let is_multiple = |of: Value| residual.over(&of).is_ok_and(|own| own.is_steady() && !own.is_zero());
        let is_zero_at_first = |var: crate::algebra::Var| self.start.apply(&var.into()).is_ok_and(|own| own.is_zero());
        let (from_rest, count) = (is_zero_at_first(self.jet.initial_speed), i64::from(count));
        let from_centre = self.swings_about_zero() && is_zero_at_first(self.jet.initial_position);
        let (to_rest, to_centre) =
            (is_multiple(self.jet.speed.into()), self.swings_about_zero() && is_multiple(self.jet.position.into()));
        let passages = match self.folds() {
            0 if from_rest && to_rest => count,
            1 if from_rest && to_rest || from_centre && to_centre => 2 * count,
            1 if from_rest && to_centre || from_centre && to_rest => 2 * count - 1,
            _ => return Err(not_found("instant")),
        };
        Ok(self.found(self.passage.scaled(&passages.into()), Vec::new()))
    }
}

/// The zeros of `square` on each side of the start, and what must not be negative for them to be the nearest.
fn turning_points(square: &Value, change: &Change, first: &Value, laws: &Laws) -> Option<(Ends, Vec<Value>)> {
    let assumed = &laws.kinematics.assumed;
    let sign = |value: &Value| sign_of(value, assumed).map(Definite::unit);
    let zeros = roots(square.numerator(), change.new, assumed).ok()?;
    if let [a, b] = &zeros[..] {
        // Between just two the motion is bounded, whichever is the greater.
        let (middle, half) = ((a + b).scaled(&Ratio::new(1, 2)), (a - b).abs(assumed).scaled(&Ratio::new(1, 2)));
        let ends = sign(&(b - a)).map_or([&middle - &half, &middle + &half], |sign| {
            if sign > 0 { [a.clone(), b.clone()] } else { [b.clone(), a.clone()] }
        });
        if !change.folds.iter().any(|fold| zeros.contains(fold)) || sign(&(b - a)).is_some() {
            return Some((ends, vec![square.at(change.new, &middle, assumed).ok()?]));
        }
    }
    let slope = square.partial(change.new, assumed).ok()?.at(change.new, first, assumed).ok();
    let (mut sides, mut presumed) =
        ([Vec::new(), Vec::new()], zeros.iter().flat_map(for_being_real).collect::<Vec<_>>());
    for zero in &zeros {
        let side = if (zero - first).is_zero() { -sign(slope.as_ref()?)? } else { sign(&(zero - first))? };
        sides[usize::from(side > 0)].push(zero);
    }
    let mut nearest = |all: &[&Value], side: i64| {
        let gaps = |own: &Value| all.iter().map(|other| (*other - own).scaled(&side.into())).collect::<Vec<_>>();
        // Where the values leave it open, it swings and does not go round.
        let possible = all.iter().filter(|own| gaps(own).iter().all(|gap| gap.is_zero() || sign(gap) != Some(-1)));
        let chosen = possible.min_by_key(|own| change.folds.contains(own))?;
        presumed.extend(gaps(chosen));
        (gaps(chosen).iter().filter(|gap| gap.is_zero()).count() == 1).then(|| (*chosen).clone())
    };
    Some(([nearest(&sides[0], -1)?, nearest(&sides[1], 1)?], presumed))
}
