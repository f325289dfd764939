//! What the energy integral gives where a motion is no smooth libration: it turns back only once, or it swings
//! through the corner of an even potential.

use std::rc::Rc;

use super::energy::{coordinate_of_forces, in_coordinate, speed_squared, start_of};
use crate::algebra::{Atom, Definite, Ratio, Value};
use crate::mechanics::closed_forms::calculus::{Curve, Place};
use crate::mechanics::closed_forms::found::Found;
use crate::mechanics::closed_forms::roots::{for_being_real, roots, sign_of, strict_sign, unsettled};
use crate::mechanics::conservation::Laws;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;

pub struct Turning<'r, 'a> {
    laws: &'r Laws<'a>,
    start: Rc<Restriction<'a>>,
    jet: Jet,
    /// Of the speed, in the coordinate.
    square: Value,
}

impl<'r, 'a> Turning<'r, 'a> {
    pub fn new(laws: &'r Laws<'a>, restriction: &Restriction) -> Option<Self> {
        let start = start_of(laws, restriction).ok()?;
        let jet = coordinate_of_forces(laws, &start).ok()??.0;
        let square = speed_squared(laws, jet, &start).ok()??;
        Some(Self { laws, start, jet, square })
    }

    /// Of a value that rises or falls with the coordinate, at the turning point that the motion starts at or towards.
    /// It is the supremum, or with the sign −1 the infimum.
    pub fn extreme(&self, value: &Value, sign: i64) -> Option<Found> {
        let (Jet { position, initial_position, initial_speed, .. }, assumed) =
            (self.jet, &self.laws.kinematics.assumed);
        let strict = |value: &Value| strict_sign(value, assumed);
        let value = in_coordinate(self.laws, value, self.jet, &self.start).ok()??;
        let side = sign * strict(&value.partial(position, assumed).ok()?)?;
        let (first, speed) =
            self.start.apply(&initial_position.into()).ok().zip(self.start.apply(&initial_speed.into()).ok())?;
        let found = match speed.is_zero() {
            true => {
                let push = self.square.partial(position, assumed).ok()?.at(position, &first, assumed).ok()?;
                (strict(&push)? == -side).then(|| first.into())?
            }
            false if strict(&speed)? != side => return None,
            false => {
                let stays_on_side = first.is_zero() || strict(&first) == Some(side);
                let square = stays_on_side.then(|| self.on_side(&self.square, side)).flatten();
                self.zero_beyond(square.as_ref().unwrap_or(&self.square), &first, side)?
            }
        };
        Some(Found { value: value.at(position, &found.value, assumed).ok()?, ..found })
    }

    pub fn period(&self) -> Option<Found> {
        self.over_quarter(&Value::number(4))
    }

    pub fn average(&self, value: &Value) -> Option<Found> {
        let even = |value: &Value, var| {
            let mirrored = value.at(var, &-&Value::from(var), &self.laws.kinematics.assumed).ok()?;
            Some((value + &mirrored).scaled(&Ratio::new(1, 2)))
        };
        let value = in_coordinate(self.laws, &even(value, self.jet.speed)?, self.jet, &self.start).ok()??;
        let (whole, time) =
            (self.over_quarter(&even(&value, self.jet.position)?)?, self.over_quarter(&Value::number(1))?);
        Some(Found { value: whole.value.over(&time.value).ok()?, ..whole })
    }

    /// The integral by time from the centre of an even well to its turning point.
    fn over_quarter(&self, value: &Value) -> Option<Found> {
        let (variable, zero, assumed) = (self.jet.position, Value::default(), &self.laws.kinematics.assumed);
        let x = Value::from(variable);
        if x.definite(assumed).is_some() || self.square.at(variable, &-&x, assumed).ok()? != self.square {
            return None;
        }
        let (square, value) = (self.on_side(&self.square, 1)?, self.on_side(value, 1)?);
        let end = self.zero_beyond(&square, &zero, 1)?;
        let value = value.over(&square.sqrt(assumed).ok()?).ok()?;
        let curve = Curve { laws: self.laws, assumed, value, variable, margins: Vec::new() };
        let whole = curve.integral(&Place::Finite(zero.clone()), &Place::Finite(end.value)).ok()?;
        let passes = unsettled(self.laws.kinematics, vec![square.at(variable, &zero, assumed).ok()?]);
        Some(Found { presumed: [whole.presumed, end.presumed, passes].concat(), ..whole.value.into() })
    }

    /// Where the coordinate has this sign, if it can have either.
    fn on_side(&self, value: &Value, side: i64) -> Option<Value> {
        let assumed = &self.laws.kinematics.assumed;
        value.at(Value::from(self.jet.position).signum(assumed).as_var()?, &Value::number(side), assumed).ok()
    }

    /// The only zero of a rational function on that side of a place, if it has no pole within the assumed range.
    fn zero_beyond(&self, square: &Value, place: &Value, side: i64) -> Option<Found> {
        let (x, assumed) = (self.jet.position, &self.laws.kinematics.assumed);
        let is_rational = !square.any_var(|var| !matches!(*var.atom(), Atom::Symbol(..)) && Value::from(var).holds(x));
        let mut poles = square.denominator().iter().filter(|(factor, _)| factor.degree(x) > 0);
        if !is_rational || poles.any(|(factor, _)| !factor.definite(assumed).is_some_and(Definite::is_strict)) {
            return None;
        }
        let (unit, distance) = (
            |own: &Value| sign_of(own, assumed).map(Definite::unit),
            |zero: &Value| (zero - place).scaled(&side.into()),
        );
        let is_out_of_range = |zero: &Value| unit(&x.into()).zip(unit(zero)).is_some_and(|(own, other)| own != other);
        let mut zeros = roots(square.numerator(), x, assumed).ok()?;
        zeros.retain(|zero| !is_out_of_range(zero) && unit(&distance(zero)) != Some(-1));
        let [zero] = &zeros[..] else { return None };
        let presumed = unsettled(self.laws.kinematics, [for_being_real(zero), vec![distance(zero)]].concat());
        Some(Found { presumed, ..zero.clone().into() })
    }
}
