//! The rank of DG at the states that meet a `where`.

use std::collections::BTreeMap;

use crate::algebra::{Budget, Value};
use crate::diagnostic::Diagnostic;
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;

type Row = BTreeMap<usize, Value>;

/// By elimination, in which only what is shown to be zero is passed over as a pivot. So the rank is no greater than
/// this, and the numerical route must show that it is no less.
pub fn rank(restriction: &Restriction) -> Outcome<usize> {
    let (constraints, budget) = (restriction.constraints, Budget::of(PROOF_WORK));
    let mut pivots: BTreeMap<usize, Row> = BTreeMap::new();
    for own in &constraints.rows {
        let entries = own.gradient.iter().map(|entry| Ok((entry.coordinate, restriction.apply(&entry.in_chart)?)));
        let mut row: Row = entries.collect::<Outcome<_>>()?;
        while let Some((column, entry)) = row.pop_first() {
            if budget.is_spent() {
                return Err(Diagnostic::limit("the rank at these values is too costly to work out exactly").into());
            } else if restriction.shows_zero(&entry)? {
                continue;
            }
            let Some(pivot) = pivots.get(&column) else {
                let inverse = entry.inverse()?;
                pivots.insert(column, row.iter().map(|(other, value)| (*other, value * &inverse)).collect());
                break;
            };
            for (other, value) in pivot {
                let left = &row.remove(other).unwrap_or_default() - &(&entry * value);
                row.insert(*other, restriction.shorten(&left)?);
            }
        }
    }
    // A dependence that takes a long proof has had it for all values.
    Ok(if pivots.len() > constraints.rank() && constraints.rank_is_proved()? {
        constraints.rank()
    } else {
        pivots.len()
    })
}
