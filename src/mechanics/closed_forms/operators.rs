//! The value of each quantity of the chapter `Calculus`.

use super::calculus::{Curve, Place};
use super::found::{Found, not_found};
use super::momenta::in_variables;
use super::motion::{Libration, Settled, Turning, extreme_at_rest, first_instant, in_time, settled};
use super::roots::{margins, with_known_signs};
use crate::algebra::{Substitution, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Calculus;
use crate::expr::{Expr, Kind};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;
use crate::model::{Given, Question, Target};

struct Operator<'r, 'a> {
    laws: &'r Laws<'a>,
    restriction: &'r Restriction<'a>,
    quantity: &'r Calculus,
}

/// `given` has no value for the operator's own variable.
pub fn operate(laws: &Laws, quantity: &Calculus, given: &Given) -> Outcome<Found> {
    let (operand, variable) = quantity.operand();
    let operator = Operator { laws, restriction: &*laws.restrictions.by(given)?, quantity };
    match laws.kinematics.system.momenta_held_in(&operand, &variable) {
        _ if variable == Expr::time() => operator.with_presumed_signs(operator.over_time(&operand)?),
        Some(listed) => operator.at_fixed_momenta(&operand, &variable, &listed),
        None => {
            let fixed = || Diagnostic::input("the `where` fixes the variable of this operator");
            let (value, variable) = (operator.read(&operand)?, operator.read(&variable)?.as_var().ok_or_else(fixed)?);
            operator.check_dependence(&operand, &value, variable)?;
            operator.on(value, variable)
        }
    }
}

impl Operator<'_, '_> {
    fn read(&self, expr: &Expr) -> Outcome<Value> {
        self.restriction.apply(&self.laws.evaluator.solved(expr)?)
    }

    /// An operator holds the state fixed, which nobody means where the state follows from its variable.
    fn check_dependence(&self, operand: &Expr, value: &Value, variable: Var) -> Outcome<()> {
        let (laws, given, name) = (self.laws, &self.restriction.given, variable.plain());
        let is_in = |given: &Given| given.0.iter().any(|own| own.value.contains(|kind| kind == name.kind()));
        let moves_with_it = || {
            let accelerates = |jet: &Jet| self.read(&jet.acceleration.plain()).is_ok_and(|own| own.holds(variable));
            is_in(given)
                || matches!(name.kind(), Kind::Initial(_))
                || laws.kinematics.variables.state.iter().any(accelerates)
        };
        let has_state = value.symbols().iter().any(|own| own.kind() > SymbolKind::Time);
        let lost_its_where = |own: &Question| {
            let is_it = |kind: &Kind| matches!(kind, Kind::Named(name, _) if Some(name) == own.name.as_ref());
            own.given.has_start() && operand.contains(is_it)
        };
        let message = match variable.kind() < SymbolKind::Time && has_state {
            true if given.has_start() && moves_with_it() => {
                "this operator would hold fixed a state that depends on its variable"
            }
            true if !given.has_start() && laws.kinematics.system.questions.iter().any(lost_its_where) => {
                "the name of a result stands for its expression, without its `where`"
            }
            _ => return Ok(()),
        };
        let hint = "put the motion inside the operator, as in `maximum((x where start, t = when(y = 0)), α)`";
        Err(Diagnostic::input(message).hint(hint).into())
    }

    /// With a number for each sign that its own conditions fix.
    fn with_presumed_signs(&self, found: Found) -> Outcome<Found> {
        let mut within = self.laws.kinematics.assumed.clone();
        found.presumed.iter().for_each(|margin| within.assume(margin, true));
        Ok(Found { value: with_known_signs(&found.value, &within)?, ..found })
    }

    fn place(&self, end: &Expr) -> Outcome<Place> {
        end.infinite_side().map_or_else(|| self.read(end).map(Place::Finite), |side| Ok(Place::Infinite(side)))
    }

    /// On the closed form of the motion, or else by the energy integral.
    fn over_time(&self, operand: &Expr) -> Outcome<Found> {
        let (value, time) = (self.read(operand)?, self.laws.kinematics.variables.time);
        let over = |libration: &Libration| match self.quantity {
            Calculus::Period => libration.period(),
            Calculus::Average { .. } => libration.average(&value),
            Calculus::Maximum { .. } => libration.extreme(&value, 1),
            Calculus::Minimum { .. } => libration.extreme(&value, -1),
            Calculus::When { count, .. } => libration.instant(&value, count.as_ref().map_or(1, |count| count.0)),
            Calculus::Integral { from, to, .. } if to.0.infinite_side().is_none() => {
                libration.integral(&value, &(&self.read(&to.0)? - &self.read(&from.0)?))
            }
            _ => Err(not_found("motion")),
        };
        let by_energy = || {
            let all = Libration::all(self.laws, self.restriction)?;
            all[1..].iter().fold(over(&all[0]), |found, other| found.or_else(|_| over(other)))
        };
        let by_solution = || {
            let solution = in_time(self.laws, &value, self.restriction)?.ok_or_else(|| not_found("motion"))?;
            // The constraints may fix initial values that the `where` does not give.
            let solution = self.restriction.shorten(&solution)?;
            Ok(Found { operand: Some(solution.clone()), ..self.on(solution, time)? })
        };
        let found = match self.quantity {
            Calculus::Period => by_energy(),
            Calculus::Average { .. } | Calculus::Maximum { .. } | Calculus::Minimum { .. } => {
                by_energy().or_else(|_| by_solution())
            }
            _ => by_solution().or_else(|failure| by_energy().map_err(|_| failure)),
        };
        let turning = || Turning::new(self.laws, self.restriction);
        let extreme = |sign| {
            let at_turn = turning().and_then(|own| own.extreme(&value, sign));
            at_turn.or_else(|| extreme_at_rest(self.laws, self.restriction, &value, sign))
        };
        let by_settling = || {
            let Settled { solution, start } = settled(self.laws, &value, self.restriction).ok()??;
            Some(Found { operand: Some(solution.clone()), settled_start: start, ..self.on(solution, time).ok()? })
        };
        let without_whole_motion = || match self.quantity {
            Calculus::Period => turning()?.period(),
            Calculus::Average { .. } => turning()?.average(&value),
            Calculus::Maximum { .. } => extreme(1),
            Calculus::Minimum { .. } => extreme(-1),
            Calculus::When { count, .. } if count.as_ref().is_none_or(|count| count.0 == 1) => {
                first_instant(self.laws, self.restriction, &value)
            }
            Calculus::Lasting { .. } | Calculus::Amplitude { .. } => by_settling(),
            Calculus::Limit { at, .. } if at.centre.infinite_side() == Some(1) => by_settling(),
            _ => None,
        };
        found.or_else(|failure| without_whole_motion().ok_or(failure))
    }

    /// The values of the state go in afterwards. From a given start, a momentum that is conserved has its initial value.
    fn at_fixed_momenta(&self, operand: &Expr, variable: &Expr, listed: &[Expr]) -> Outcome<Found> {
        let (laws, given) = (self.laws, &self.restriction.given);
        let constants = laws.restrictions.by(&given.keeping(Target::is_constant))?;
        let value = in_variables(laws, &constants.apply(&laws.evaluator.solved(operand)?)?, listed, &constants)??;
        let (mut symbol, mut images) = (laws.evaluator.solved(variable)?.as_var(), Vec::new());
        for own in listed {
            let Kind::Named(_, momentum) = own.kind() else { continue };
            let stand_in = Var::symbol(own.clone(), SymbolKind::Speed);
            symbol = if momentum == variable { Some(stand_in) } else { symbol };
            let constant =
                given.has_start().then(|| laws.constant_value(momentum, self.restriction)).transpose()?.flatten();
            images.push((stand_in, constant.map_or_else(|| self.read(momentum), Ok)?));
        }
        let mut back = Substitution::new(
            &laws.kinematics.assumed,
            images.iter().filter(|own| own.1.is_steady() && Some(own.0) != symbol).cloned(),
        );
        let found =
            self.on(self.restriction.apply(&back.apply(&value)?)?, symbol.ok_or_else(|| not_found("operator"))?)?;
        let mut back = Substitution::new(&laws.kinematics.assumed, images.into_iter().filter(|own| own.1.is_steady()));
        Ok(Found { value: back.apply(&found.value)?, operand: Some(value), ..found })
    }

    fn on(&self, value: Value, variable: Var) -> Outcome<Found> {
        let (kinematics, is_time) = (self.laws.kinematics, variable.kind() == SymbolKind::Time);
        let mut margins = if is_time { Vec::new() } else { margins(kinematics, |expr| self.read(expr)) };
        margins.retain(|(margin, _)| margin.holds(variable));
        let is_positive = kinematics
            .system
            .parameters
            .iter()
            .any(|own| own.positive && variable.plain().as_symbol() == Some(&own.name));
        margins.extend((is_time || is_positive).then(|| (variable.into(), is_positive)));
        let curve = Curve { laws: self.laws, assumed: &kinematics.assumed, value, variable, margins };
        let place = |(found, place): (Found, Option<Value>)| {
            Ok(Found { value: place.ok_or_else(|| not_found("place"))?, ..found })
        };
        match self.quantity {
            Calculus::Series { about, order, .. } => curve.series(&self.read(&about.centre)?, order.0).map(Found::from),
            Calculus::Limit { at, .. } => curve.limit(&self.place(&at.centre)?).map(Found::from),
            Calculus::Integral { from, to, .. } => curve.integral(&self.place(&from.0)?, &self.place(&to.0)?),
            Calculus::Maximum { .. } => Ok(curve.extreme(1)?.0),
            Calculus::Minimum { .. } => Ok(curve.extreme(-1)?.0),
            Calculus::Argmax { .. } | Calculus::Argmin { .. } if !curve.value.holds(variable) => {
                Err(Diagnostic::input("this does not depend on the variable, so no place is extreme").into())
            }
            Calculus::Argmax { .. } => place(curve.extreme(1)?),
            Calculus::Argmin { .. } => place(curve.extreme(-1)?),
            Calculus::When { count, .. } => curve.instant(count.as_ref().map_or(1, |count| count.0)),
            Calculus::Lasting { .. } => curve.lasting().map(Found::from),
            Calculus::Amplitude { .. } => curve.amplitude().map(Found::from),
            Calculus::Average { .. } => curve.average(),
            Calculus::InTime { .. } => Ok(curve.value.into()),
            Calculus::Period => Err(not_found("period")),
        }
    }
}
