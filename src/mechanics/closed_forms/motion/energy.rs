//! A coordinate whose speed the conservation laws give as a function of itself.

use std::rc::Rc;

use crate::algebra::{Atom, Definite, Poly, SymbolKind, Value, Var};
use crate::mechanics::closed_forms::calculus::antiderivative;
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;
use crate::model::Target;

/// The one coordinate that the accelerations depend on. They must be smooth, and not depend on time.
pub fn moving_coordinate(laws: &Laws, restriction: &Restriction) -> Outcome<Option<Jet>> {
    Ok(coordinate_of_forces(laws, restriction)?.filter(|(_, jumps)| !jumps).map(|(jet, _)| jet))
}

/// The same where they may jump, with whether they do.
pub fn coordinate_of_forces(laws: &Laws, restriction: &Restriction) -> Outcome<Option<(Jet, bool)>> {
    let (jets, mut atoms) = (&laws.kinematics.variables.state, Vec::new());
    for jet in jets {
        atoms.extend(restriction.apply(&laws.solution.resolve(&jet.acceleration.into())?)?.atoms());
    }
    let jumps = atoms.iter().any(|var: &Var| var.kind() > SymbolKind::Time && matches!(*var.atom(), Atom::Sign(_)));
    let moving: Vec<&Jet> = jets.iter().filter(|jet| atoms.contains(&jet.position)).collect();
    let is_plain =
        laws.kinematics.system.ties().next().is_none() && atoms.iter().all(|var| var.kind() != SymbolKind::Time);
    Ok(if let ([jet], true) = (&moving[..], is_plain) { Some((**jet, jumps)) } else { None })
}

/// The values that hold all along the motion.
pub fn start_of<'a>(laws: &Laws<'a>, restriction: &Restriction) -> Outcome<Rc<Restriction<'a>>> {
    laws.restrictions.by(&restriction.given.keeping(Target::holds_throughout))
}

/// Whether nothing else in it changes with time.
pub fn is_function_of(value: &Value, variable: Var) -> bool {
    value.symbols().iter().all(|symbol| symbol.kind() < SymbolKind::Time || *symbol == variable)
}

/// `None` unless it becomes a function of that coordinate.
pub fn in_coordinate(laws: &Laws, value: &Value, jet: Jet, start: &Restriction) -> Outcome<Option<Value>> {
    let eliminated = laws.without_speeds(std::slice::from_ref(value), start)?.map(|(mut all, _)| all.swap_remove(0));
    let eliminated = eliminated.or_else(|| by_work(laws, value, jet, start));
    Ok(Some(eliminated.unwrap_or_else(|| value.clone())).filter(|own| is_function_of(own, jet.position)))
}

pub fn speed_squared(laws: &Laws, jet: Jet, start: &Restriction) -> Outcome<Option<Value>> {
    in_coordinate(laws, &Value::from(jet.speed).pow(2), jet, start)
}

/// A smooth force that depends on the place alone has no conservation law if it is written as a force, but its work
/// still gives the square of the speed.
fn by_work(laws: &Laws, value: &Value, jet: Jet, start: &Restriction) -> Option<Value> {
    let (kinematics, assumed) = (laws.kinematics, &laws.kinematics.assumed);
    let coefficients = value.numerator().coefficients(jet.speed);
    let is_even = coefficients.len() > 1 && coefficients.iter().skip(1).step_by(2).all(Poly::is_zero);
    let force = start.apply(&laws.solution.resolve(&jet.acceleration.into()).ok().filter(|_| is_even)?).ok()?;
    let is_rough =
        |var: Var| var.kind() > SymbolKind::Time && !matches!(*var.atom(), Atom::Symbol(..) | Atom::Trig(..));
    let may_vanish = |(factor, _): &(Poly, u32)| {
        Value::from(factor.clone()).holds(jet.position) && !factor.definite(assumed).is_some_and(Definite::is_strict)
    };
    if !is_function_of(&force, jet.position)
        || force.atoms().into_iter().any(is_rough)
        || force.denominator().iter().any(may_vanish)
    {
        return None;
    }
    let work = antiderivative(&force, jet.position, assumed).ok()??.scaled(&2.into());
    let constant = start.apply(&kinematics.at_start(&(&Value::from(jet.speed).pow(2) - &work)).ok()?).ok()?;
    let square = &constant + &work;
    let terms = coefficients.into_iter().step_by(2).zip(0..);
    Some(terms.map(|(own, power)| &value.with_numerator(own) * &square.pow(power)).sum())
}
