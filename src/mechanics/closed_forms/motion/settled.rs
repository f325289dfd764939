//! The late motion of a damped linear system whose transients have no closed form, as a vibration absorber's have not.

use super::linear::{Linear, Regime, equation};
use crate::algebra::{Atom, Definite, Substitution, SymbolKind, Trig, Value, Var};
use crate::mechanics::closed_forms::calculus::Growth;
use crate::mechanics::closed_forms::roots::{passes_routh, sign_of};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::has_initial_values;
use crate::model::Target;

/// One motion, which all others approach.
pub struct Settled {
    /// Of the value, in time.
    pub solution: Value,
    /// The position and then the speed of each coordinate at its start.
    pub start: Vec<Value>,
}

pub fn settled(laws: &Laws, value: &Value, restriction: &Restriction) -> Outcome<Option<Settled>> {
    let (kinematics, constants) =
        (laws.kinematics, laws.restrictions.by(&restriction.given.keeping(Target::is_constant))?);
    let (assumed, jets) = (&kinematics.assumed, &kinematics.variables.state);
    let state: Vec<Var> = jets.iter().flat_map(|jet| [jet.position, jet.speed]).collect();
    let rate = |value: &Value| constants.apply(&laws.solution.resolve(&kinematics.rate(value)?)?);
    let is_linear = |force: Value| state.iter().all(|own| force.partial(*own, assumed).is_ok_and(|it| it.is_steady()));
    // In any other, a transient could be multiplied by something that grows.
    let is_bounded = |var: Var| {
        var.kind() < SymbolKind::Time
            || state.contains(&var)
            || matches!(*var.atom(), Atom::Trig(Trig::Sin | Trig::Cos, _)) && var.kind() == SymbolKind::Time
    };
    if kinematics.system.ties().next().is_some()
        || value.any_var(|var| !is_bounded(var))
        || !value.has_steady_denominator()
        || !jets.iter().all(|jet| rate(&jet.speed.into()).is_ok_and(is_linear))
    {
        return Ok(None);
    }
    let linear = Linear { kinematics, regime: Regime::Oscillating, open: Default::default() };
    let dies_unsolved = |factor: &[Value]| {
        Ok(factor.len() > 3 && passes_routh(factor, |pivot| sign_of(&pivot, assumed) == Some(Definite::Positive))?)
    };
    let starts = jets.iter().flat_map(|jet| [jet.initial_position, jet.initial_speed]);
    let mut from_origin = Substitution::new(assumed, starts.map(|own| (own, Value::default())));
    let mut motion = Vec::new();
    for jet in jets {
        let Some((rates, equation)) = equation(&jet.position.into(), rate)? else { return Ok(None) };
        let initial = rates.iter().map(|own| kinematics.at_start(own)).collect::<Outcome<Vec<_>>>()?;
        let Some(position) = linear.without(&equation, &initial, dies_unsolved)? else { return Ok(None) };
        let lasting = Growth::of(&position, kinematics.variables.time, assumed)?.lasting()?;
        if lasting.is_none_or(|own| has_initial_values(&own)) {
            return Ok(None);
        }
        let position = from_origin.apply(&position)?;
        motion.extend([position.clone(), kinematics.rate(&position)?]);
    }
    let start = motion.iter().map(|own| kinematics.at_start(own)).collect::<Outcome<_>>()?;
    let solution = Substitution::new(assumed, state.iter().copied().zip(motion)).apply(value)?;
    Ok(Some(Settled { solution, start }))
}
