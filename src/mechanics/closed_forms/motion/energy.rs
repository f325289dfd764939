//! A coordinate whose speed the conservation laws give as a function of itself.

use crate::algebra::{Atom, SymbolKind, Value, Var};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::mechanics::kinematics::Jet;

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

/// By the conservation laws; `None` unless nothing else in it changes with time.
pub fn in_coordinate(laws: &Laws, value: &Value, jet: Jet, start: &Restriction) -> Outcome<Option<Value>> {
    let eliminated = laws.without_speeds(std::slice::from_ref(value), start)?.map(|(mut all, _)| all.swap_remove(0));
    let is_alone =
        |own: &Value| own.symbols().iter().all(|symbol| symbol.kind() < SymbolKind::Time || *symbol == jet.position);
    Ok(Some(eliminated.unwrap_or_else(|| value.clone())).filter(is_alone))
}
