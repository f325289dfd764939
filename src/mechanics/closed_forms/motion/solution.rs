//! A value of the state as a function of time, or of a coordinate that never turns back.

use std::rc::Rc;

use super::energy::start_of;
use super::linear::{Linear, Regime, equation};
use super::nonlinear::Nonlinear;
use crate::algebra::{Substitution, SymbolKind, Value, Var};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;
use crate::model::Target;

/// In time, parameters and initial values; `None` if no solution is found. Where the values leave it open, it oscillates.
pub fn in_time(laws: &Laws, value: &Value, restriction: &Restriction) -> Outcome<Option<Value>> {
    Ok(in_regime(laws, value, restriction, Regime::Oscillating)?.map(|(solution, _)| solution))
}

/// The same, with the squared frequencies whose signs are open.
pub fn in_regime(
    laws: &Laws,
    value: &Value,
    restriction: &Restriction,
    regime: Regime,
) -> Outcome<Option<(Value, Vec<Value>)>> {
    Solver::new(laws, restriction, regime, Clock::Time)?.with_open_signs(value, restriction)
}

/// The same for a linear motion that starts at the instant `epoch`, in the time since then.
pub fn since_epoch(
    laws: &Laws,
    variable: Var,
    epoch: Var,
    restriction: &Restriction,
) -> Outcome<Option<(Value, Vec<Value>)>> {
    Solver::new(laws, restriction, Regime::Oscillating, Clock::Since(epoch))?
        .with_open_signs(&variable.into(), restriction)
}

/// An orbit. The laws must give the speed of that coordinate as one term over a function of the others.
pub fn along(laws: &Laws, value: &Value, jet: Jet, restriction: &Restriction) -> Outcome<Option<Value>> {
    let (kinematics, start) = (laws.kinematics, start_of(laws, restriction)?);
    let Some((mut pace, _)) = laws.without_speeds(&[jet.speed.into()], &start)? else { return Ok(None) };
    let pace =
        Some(pace.swap_remove(0)).filter(|own| !own.is_zero() && Value::from(own.numerator().clone()).is_steady());
    let Some(pace) = pace else { return Ok(None) };
    let solver = Solver::new(laws, restriction, Regime::Oscillating, Clock::Coordinate(jet, pace))?;
    let Some(solution) = solver.solution(&solver.constants.apply(value)?)? else { return Ok(None) };
    let turned = &Value::from(jet.position) - &start.apply(&jet.initial_position.into())?;
    restriction.apply(&solution.at(kinematics.variables.time, &turned, &kinematics.assumed)?).map(Some)
}

/// What a solution is a function of.
enum Clock {
    Time,
    /// The time since this instant.
    Since(Var),
    /// The change of a coordinate, which has this speed.
    Coordinate(Jet, Value),
}

struct Solver<'r, 'a> {
    laws: &'r Laws<'a>,
    constants: Rc<Restriction<'a>>,
    start: Rc<Restriction<'a>>,
    linear: Linear<'a>,
    clock: Clock,
}

impl<'r, 'a> Solver<'r, 'a> {
    fn new(laws: &'r Laws<'a>, restriction: &Restriction, regime: Regime, clock: Clock) -> Outcome<Self> {
        let constants = laws.restrictions.by(&restriction.given.keeping(Target::is_constant))?;
        let start = start_of(laws, restriction)?;
        Ok(Self {
            laws,
            constants,
            start,
            linear: Linear { kinematics: laws.kinematics, regime, open: Default::default() },
            clock,
        })
    }

    fn with_open_signs(&self, value: &Value, restriction: &Restriction) -> Outcome<Option<(Value, Vec<Value>)>> {
        let Some(solution) = self.solution(&self.constants.apply(value)?)? else { return Ok(None) };
        let mut open = self.linear.open.take().iter().map(|own| self.start.apply(own)).collect::<Outcome<Vec<_>>>()?;
        open.sort();
        open.dedup();
        Ok(Some((restriction.apply(&solution)?, open)))
    }

    fn is_orbit(&self) -> bool {
        matches!(self.clock, Clock::Coordinate(..))
    }

    /// Symbol by symbol, or else as a whole.
    fn solution(&self, value: &Value) -> Outcome<Option<Value>> {
        if self.is_orbit() && value.has(SymbolKind::Time) {
            return Ok(None);
        }
        let moving = value.symbols().into_iter().filter(|symbol| symbol.kind() > SymbolKind::Time);
        let solved = |symbol: Var| Ok(self.of_symbol(symbol, true)?.map(|solution| (symbol, solution)));
        match moving.map(solved).collect::<Outcome<Option<Vec<_>>>>()? {
            Some(images) => Ok(Some(Substitution::new(&self.laws.kinematics.assumed, images).apply(value)?)),
            None => self.if_linear(value),
        }
    }

    fn of_symbol(&self, symbol: Var, may_rest_on_others: bool) -> Outcome<Option<Value>> {
        let (kinematics, own) = (self.laws.kinematics, Value::from(symbol));
        let by_square = || {
            let sign = own.definite(&kinematics.assumed)?;
            Some(self.if_linear(&own.pow(2)).ok()??.sqrt(&kinematics.assumed).ok()?.scaled(&sign.unit().into()))
        };
        let by_inverse = || self.if_linear(&self.is_orbit().then(|| own.inverse().ok())??).ok()??.inverse().ok();
        if let Some(solution) =
            by_inverse().map_or_else(|| self.if_linear(&own), |own| Ok(Some(own)))?.or_else(by_square)
        {
            return Ok(Some(solution));
        }
        let jet = kinematics.variables.state.iter().find(|jet| [jet.position, jet.speed].contains(&symbol));
        let Some(&jet) = jet.filter(|_| matches!(self.clock, Clock::Time) && kinematics.system.ties().next().is_none())
        else {
            return Ok(None);
        };
        let nonlinear = Nonlinear { laws: self.laws, start: &self.start, linear: &self.linear, jet };
        let solution = if symbol == jet.position { nonlinear.position()? } else { nonlinear.speed()? };
        if solution.is_some() || !may_rest_on_others {
            return Ok(solution);
        }
        // An ignorable coordinate follows the others, by its momentum.
        let Some((speed, _)) = self.laws.without_speeds(&[jet.speed.into()], &self.start)? else { return Ok(None) };
        let others = speed[0].symbols().into_iter().filter(|symbol| symbol.kind() > SymbolKind::Time);
        let solved = |symbol: Var| Ok(self.of_symbol(symbol, false)?.map(|solution| (symbol, solution)));
        let Some(images) = others.map(solved).collect::<Outcome<Option<Vec<_>>>>()? else { return Ok(None) };
        let speed = Substitution::new(&kinematics.assumed, images).apply(&speed[0])?;
        if symbol == jet.position { nonlinear.integrated(&speed) } else { Ok(Some(speed)) }
    }

    fn if_linear(&self, value: &Value) -> Outcome<Option<Value>> {
        let kinematics = self.laws.kinematics;
        let rate = |value: &Value| {
            let rate = self
                .constants
                .shorten(&self.constants.apply(&self.laws.solution.resolve(&kinematics.rate(value)?)?)?)?;
            let Clock::Coordinate(jet, pace) = &self.clock else { return Ok(rate) };
            Ok(rate.at(jet.speed, pace, &kinematics.assumed)?.over(pace)?)
        };
        let Some((rates, equation)) = equation(value, rate)? else { return Ok(None) };
        let initial = rates[..rates.len() - 1].iter().map(|own| {
            let then = match self.clock {
                Clock::Since(epoch) => own.at(kinematics.variables.time, &epoch.into(), &kinematics.assumed)?,
                _ => own.clone(),
            };
            self.start.apply(&kinematics.at_start(&then)?)
        });
        self.linear.solution(&equation, &initial.collect::<Outcome<Vec<_>>>()?)
    }
}
