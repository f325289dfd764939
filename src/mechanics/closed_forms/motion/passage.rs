//! The way of one coordinate to a place or a speed, where that changes in one direction: an integral over it gives
//! the time or the distance, though the motion in time may have no closed form.

use std::rc::Rc;

use super::energy::{is_function_of, speed_squared, start_of};
use crate::algebra::{Assumptions, SymbolKind, Value, Var};
use crate::mechanics::closed_forms::calculus::{Curve, Place};
use crate::mechanics::closed_forms::found::Found;
use crate::mechanics::closed_forms::roots::{strict_sign, with_known_signs};
use crate::mechanics::conservation::Laws;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;

/// The first instant at which a linear function of one position or one speed vanishes.
pub fn first_instant(laws: &Laws, restriction: &Restriction, residual: &Value) -> Option<Found> {
    let (jet, variable) = only_variable(laws, residual)?;
    let slope = residual.partial(variable, &laws.kinematics.assumed).ok().filter(Value::is_steady)?;
    let last = Some(&Value::from(variable) - &residual.over(&slope).ok()?).filter(Value::is_steady)?;
    Passage::new(laws, restriction, jet, variable, last)?.integral(&Value::number(1))
}

/// Of a value that rises or falls with the coordinate, where a force that depends on the speed alone has stopped it.
/// It is the supremum, or with the sign −1 the infimum: that force never lets the speed come back.
pub fn extreme_at_rest(laws: &Laws, restriction: &Restriction, value: &Value, sign: i64) -> Option<Found> {
    let (jet, assumed) = (only_variable(laws, value)?.0, &laws.kinematics.assumed);
    let passage = Passage::new(laws, restriction, jet, jet.speed, Value::default())?;
    if sign * strict_sign(&value.partial(jet.position, assumed).ok()?, assumed)? != -passage.side {
        return None;
    }
    let distance = passage.integral(&jet.speed.into())?;
    let place = &passage.start.apply(&jet.initial_position.into()).ok()? + &distance.value;
    Some(Found { value: value.at(jet.position, &place, assumed).ok()?, ..distance })
}

fn only_variable(laws: &Laws, value: &Value) -> Option<(Jet, Var)> {
    let variable = value.symbols().into_iter().find(|own| own.kind() > SymbolKind::Time)?;
    let jet = laws.kinematics.variables.state.iter().find(|jet| [jet.position, jet.speed].contains(&variable))?;
    (is_function_of(value, variable) && laws.kinematics.system.ties().next().is_none()).then_some((*jet, variable))
}

struct Passage<'r, 'a> {
    laws: &'r Laws<'a>,
    start: Rc<Restriction<'a>>,
    jet: Jet,
    /// The position or the speed.
    variable: Var,
    ends: [Value; 2],
    /// The sign of its change.
    side: i64,
    within: Assumptions,
}

impl<'r, 'a> Passage<'r, 'a> {
    fn new(laws: &'r Laws<'a>, restriction: &Restriction, jet: Jet, variable: Var, last: Value) -> Option<Self> {
        let (start, mut within) = (start_of(laws, restriction).ok()?, laws.kinematics.assumed.clone());
        let first = start.apply(&laws.kinematics.at_start(&variable.into()).ok()?).ok()?;
        let side = strict_sign(&(&last - &first), &within)?;
        within.assume(&(&Value::from(variable) - &first).scaled(&side.into()), true);
        within.assume(&(&last - &variable.into()).scaled(&side.into()), true);
        Some(Self { laws, start, jet, variable, ends: [first, last], side, within })
    }

    /// Of the variable and in it, if that carries it all the way.
    fn rate(&self) -> Option<Value> {
        let on_the_way = |value: Value| with_known_signs(&value, &self.within).ok();
        let force = self.start.apply(&self.laws.solution.resolve(&self.jet.acceleration.into()).ok()?).ok()?;
        if self.variable == self.jet.speed {
            let force = on_the_way(force).filter(|own| is_function_of(own, self.variable))?;
            return (strict_sign(&force, &self.within)? == self.side).then_some(force);
        }
        let at_start = |value: &Value| self.start.apply(&self.laws.kinematics.at_start(value).ok()?).ok();
        let speed = at_start(&self.jet.speed.into())?;
        let lead = if speed.is_zero() { at_start(&force)? } else { speed };
        let square = on_the_way(speed_squared(self.laws, self.jet, &self.start).ok()??)?;
        let gets_there =
            strict_sign(&lead, &self.laws.kinematics.assumed)? == self.side && strict_sign(&square, &self.within)? > 0;
        square.sqrt(&self.within).ok().filter(|_| gets_there).map(|speed| speed.scaled(&self.side.into()))
    }

    /// By time, of a function of the variable.
    fn integral(&self, value: &Value) -> Option<Found> {
        let (value, [first, last]) = (value.over(&self.rate()?).ok()?, self.ends.clone().map(Place::Finite));
        let curve =
            Curve { laws: self.laws, assumed: &self.within, value, variable: self.variable, margins: Vec::new() };
        curve.integral(&first, &last).ok()
    }
}
