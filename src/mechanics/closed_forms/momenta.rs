//! A value in listed variables where that takes a root, as the Legendre transform of a relativistic Lagrangian does.

use super::roots::{ENOUGH, Unknown, margins};
use crate::algebra::{SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;

pub fn in_variables(
    laws: &Laws,
    value: &Value,
    listed: &[Expr],
    restriction: &Restriction,
) -> Outcome<Result<Value, Diagnostic>> {
    let by_inversion = || {
        let (mut value, margins) = (
            value.clone(),
            margins(laws.kinematics, |expr| restriction.apply(&laws.evaluator.solved(expr).ok().unwrap_or_default())),
        );
        for named in listed.iter().filter(|own| matches!(own.kind(), Kind::Named(..))) {
            let meaning = restriction.apply(&laws.evaluator.solved(named).ok()?).ok()?;
            let speeds: Vec<Var> =
                meaning.symbols().into_iter().filter(|own| own.kind() == SymbolKind::Speed).collect();
            let [speed] = speeds[..] else { return None };
            let residual = &meaning - &Var::symbol(named.clone(), SymbolKind::Speed).into();
            let unknown =
                Unknown { kinematics: laws.kinematics, term: &speed.into(), margins: &margins, repeats: ENOUGH };
            let [only] = &unknown.inverses(&residual)[..] else { return None };
            value = value.at(speed, only, &laws.kinematics.assumed).ok()?;
        }
        let is_allowed = |symbol: &Var| !symbol.varies() || listed.contains(&symbol.plain());
        value.symbols().iter().all(is_allowed).then_some(value)
    };
    Ok(laws.in_terms_of(value, listed, restriction)?.or_else(|error| by_inversion().ok_or(error)))
}
