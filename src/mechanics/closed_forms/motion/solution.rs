//! A value of the state as a function of time, or of a coordinate that never turns back.

use std::rc::Rc;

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
    let solver = Solver::new(laws, restriction, regime, None)?;
    let Some(solution) = solver.solution(&solver.constants.apply(value)?)? else { return Ok(None) };
    let mut open = solver.linear.open.take().iter().map(|own| solver.start.apply(own)).collect::<Outcome<Vec<_>>>()?;
    open.sort();
    open.dedup();
    Ok(Some((restriction.apply(&solution)?, open)))
}

/// An orbit. The laws must give the speed of that coordinate as one term over a function of the others.
pub fn along(laws: &Laws, value: &Value, jet: Jet, restriction: &Restriction) -> Outcome<Option<Value>> {
    let (kinematics, start) =
        (laws.kinematics, laws.restrictions.by(&restriction.given.keeping(Target::holds_throughout))?);
    let Some((mut pace, _)) = laws.without_speeds(&[jet.speed.into()], &start)? else { return Ok(None) };
    let pace =
        Some(pace.swap_remove(0)).filter(|own| !own.is_zero() && Value::from(own.numerator().clone()).is_steady());
    let Some(pace) = pace else { return Ok(None) };
    let solver = Solver::new(laws, restriction, Regime::Oscillating, Some((jet, pace)))?;
    let Some(solution) = solver.solution(&solver.constants.apply(value)?)? else { return Ok(None) };
    let turned = &Value::from(jet.position) - &start.apply(&jet.initial_position.into())?;
    restriction.apply(&solution.at(kinematics.variables.time, &turned, &kinematics.assumed)?).map(Some)
}

struct Solver<'r, 'a> {
    laws: &'r Laws<'a>,
    constants: Rc<Restriction<'a>>,
    start: Rc<Restriction<'a>>,
    linear: Linear<'a>,
    /// The coordinate whose change takes the place of time, and its speed.
    clock: Option<(Jet, Value)>,
}

impl<'r, 'a> Solver<'r, 'a> {
    fn new(
        laws: &'r Laws<'a>,
        restriction: &Restriction,
        regime: Regime,
        clock: Option<(Jet, Value)>,
    ) -> Outcome<Self> {
        let constants = laws.restrictions.by(&restriction.given.keeping(Target::is_constant))?;
        let start = laws.restrictions.by(&restriction.given.keeping(Target::holds_throughout))?;
        Ok(Self {
            laws,
            constants,
            start,
            linear: Linear { kinematics: laws.kinematics, regime, open: Default::default() },
            clock,
        })
    }

    /// Symbol by symbol, or else as a whole.
    fn solution(&self, value: &Value) -> Outcome<Option<Value>> {
        if self.clock.is_some() && value.has(SymbolKind::Time) {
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
        let by_inverse =
            || self.clock.as_ref().and_then(|_| self.if_linear(&own.inverse().ok()?).ok()??.inverse().ok());
        if let Some(solution) =
            by_inverse().map_or_else(|| self.if_linear(&own), |own| Ok(Some(own)))?.or_else(by_square)
        {
            return Ok(Some(solution));
        }
        let jet = kinematics.variables.state.iter().find(|jet| [jet.position, jet.speed].contains(&symbol));
        let Some(&jet) = jet.filter(|_| self.clock.is_none() && kinematics.system.ties().next().is_none()) else {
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
            let Some((jet, pace)) = &self.clock else { return Ok(rate) };
            Ok(rate.at(jet.speed, pace, &kinematics.assumed)?.over(pace)?)
        };
        let Some((rates, equation)) = equation(value, rate)? else { return Ok(None) };
        let initial = rates[..rates.len() - 1].iter().map(|own| self.start.apply(&kinematics.at_start(own)?));
        self.linear.solution(&equation, &initial.collect::<Outcome<Vec<_>>>()?)
    }
}
