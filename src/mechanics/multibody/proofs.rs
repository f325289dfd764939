//! Proofs of claims about a mechanism, by multiplying out on an exact graph. What is too large for that is left to
//! the numerical route.

use super::answers::Explicit;
use super::deriver::Deriver;
use super::model::Multibody;
use crate::algebra::SymbolKind;
use crate::algebra::graph::{Id, Kinds, Node, Sharing};
use crate::derivation::{Closed, Ground, Proof};
use crate::diagnostic::Fault;
use crate::expr::quantity::{Dependence, Energy};
use crate::expr::{Expr, Function, Kind, Quantity};
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::proof::needs_procedure;
use crate::model::{Assertion, Claim, Given, Property, Target};

/// No step of a proof may have more terms.
const MOST_TERMS: usize = 160;
/// With more independent speeds, the accelerations are not solved for a second time.
const MOST_SPEEDS: usize = 4;

impl Deriver<'_> {
    pub fn prove(&mut self, claim: &Claim) -> Outcome<Proof> {
        let mut closed = Vec::new();
        let (ground, unsolved) = match self.ground(claim, &mut closed) {
            Err(Failure::Refused(error)) if error.fault == Fault::Limit => (
                None,
                claim.exprs().any(|own| own.contains(needs_procedure)).then(|| Failure::Refused(error).at(claim.span)),
            ),
            ground => (ground?, None),
        };
        let shows_opposite = match &claim.assertion {
            Assertion::Has { property, negated: true } => {
                let assertion = Assertion::Has { property: property.clone(), negated: false };
                self.ground(&Claim { assertion, ..claim.clone() }, &mut closed).is_ok_and(|own| own.is_some())
            }
            _ => false,
        };
        Ok(Proof {
            ground,
            shows_opposite,
            closed,
            unsolved,
            is_beyond_algebra: true,
            phase: claim.phase.clone(),
            ..Proof::default()
        })
    }

    fn ground(&mut self, claim: &Claim, closed: &mut Vec<Closed>) -> Outcome<Option<Ground>> {
        let (phase, given) = (&claim.phase, &claim.given);
        let sharing = if matches!(claim.assertion, Assertion::About { .. } | Assertion::AtLeast { .. }) {
            Sharing::ByResidue
        } else {
            Sharing::Exact
        };
        let body = self.body(phase, sharing)?;
        let mut read = |own: &mut Self, expr: &Expr| {
            let Explicit { components, given } = own.explicit((phase, sharing), expr, given, closed)?;
            Outcome::Ok((body.borrow_mut().read_all(&components)?, given))
        };
        Ok(match &claim.assertion {
            Assertion::AtLeast { greater: a, lesser: b } | Assertion::About { value: a, target: b, .. } => {
                read(self, a).and(read(self, b)).map(|_| None)?
            }
            Assertion::Holds { truth, negated } => {
                (read(self, truth)?.0 == [if *negated { Id::ZERO } else { Id::ONE }]).then_some(Ground::Identity)
            }
            Assertion::Equal(left, right) => {
                let ((ours, given), (theirs, _)) = (read(self, left)?, read(self, right)?);
                let body = &mut *body.borrow_mut();
                let counts = |kind: &Kind| {
                    kind.as_quantity().is_some_and(|own| own.signature().dependence == Dependence::Structure)
                };
                let is_exact = !claim.exprs().any(|own| own.contains(counts)) || has_exact_rank(body)?;
                let mut ground = (is_exact && ours.len() == theirs.len()).then_some(Ground::Identity);
                for (ours, theirs) in ours.into_iter().zip(theirs) {
                    let difference = body.graph.sub(ours, theirs);
                    ground = match ground {
                        Some(_) if self.vanishes(body, difference, &given) => ground,
                        Some(_) if self.stays_zero(body, difference, &given) => Some(Ground::Conservation),
                        _ => None,
                    };
                }
                ground
            }
            Assertion::Has { property: Property::Conserved(quantity), negated: false } => {
                let (components, given) = read(self, quantity)?;
                let body = &mut *body.borrow_mut();
                components.into_iter().all(|own| self.is_conserved(body, own, &given)).then_some(Ground::Identity)
            }
            Assertion::Has { .. } => None,
        })
    }

    fn vanishes(&self, body: &mut Multibody, value: Id, given: &Given) -> bool {
        let mut attempt = || {
            let (mut values, mut value) = (body.values(given)?, body.reduced(value)?);
            // Much holds whatever the accelerations are.
            for is_solved in [false, true] {
                let there = values.apply(body, value)?;
                // Algebra takes sign² for 1, which it is not where a sign jumps.
                let expanded =
                    body.graph.expanded(there, MOST_TERMS).filter(|_| !has_call(body, there, &[Function::Sign]));
                let is_open = body.graph.has(there, Kinds::UNKNOWNS)
                    && !is_solved
                    && body.system.speeds.each.len() <= MOST_SPEEDS;
                match expanded {
                    Some(own) if own.is_zero() => return Ok(true),
                    _ if is_open => value = body.solved(value)?,
                    Some(own) => return Ok(self.locus(body, given, values.equations)?.shows_zero(&own)),
                    None => break,
                }
            }
            Outcome::Ok(false)
        };
        attempt().unwrap_or(false)
    }

    fn is_conserved(&self, body: &mut Multibody, value: Id, given: &Given) -> bool {
        use Function::{Abs, Acos, Asin, Atan, Atan2, Sign, Sqrt};
        let energy = Expr::quantity(Quantity::Energy(Energy::Total));
        let beyond = body.read(&energy).map(|own| body.graph.sub(value, own));
        if beyond.is_ok_and(|own| !body.graph.has(own, Kinds::MOVING)) && body.conserves_energy().unwrap_or(false) {
            return true;
        }
        let is_smooth = body.is_smooth() && !has_call(body, value, &[Abs, Acos, Asin, Atan, Atan2, Sign, Sqrt]);
        let rate = body.rate(value);
        is_smooth
            && !body.graph.has(value, Kinds::UNKNOWNS)
            && self.vanishes(body, rate, &given.keeping(Target::is_constant))
    }

    /// Whether it is conserved, and zero at the start.
    fn stays_zero(&self, body: &mut Multibody, value: Id, given: &Given) -> bool {
        let has_start = given.has_start()
            || body.graph.has(value, Kinds::of(SymbolKind::InitialCoordinate) | Kinds::of(SymbolKind::InitialSpeed));
        let Some(first) = has_start.then(|| body.reduced(value).ok()).flatten().map(|own| body.at_start(own)) else {
            return false;
        };
        self.is_conserved(body, value, given) && self.vanishes(body, first, &given.keeping(Target::holds_throughout))
    }
}

fn has_call(body: &Multibody, value: Id, functions: &[Function]) -> bool {
    let is_one = |id: Id| {
        matches!(body.graph.node(id), Node::Call(own, _) if functions.contains(own))
            && body.graph.has(id, Kinds::MOVING)
    };
    body.graph.below([value]).into_iter().any(is_one)
}

/// The sample shows that rows are independent, if no constraint on the positions keeps it from being exact.
fn has_exact_rank(body: &mut Multibody) -> Outcome<bool> {
    let system = body.system;
    let ties_positions =
        system.constraints.iter().any(|row| system.binds(row) && row.kind != crate::model::ConstraintKind::Velocity);
    Ok(!ties_positions && body.rows()?.redundant.is_empty())
}
