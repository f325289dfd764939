//! Takes each result and claim to the layers of its phase, or along its motion.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::closed_forms::ClosedForms;
use super::failure::Outcome;
use super::itinerary::{Followed, Follower};
use super::layers::Layers;
use super::proof::Prover;
use super::writing::Writer;
use crate::derivation::{Answer, Following, Ground, Itinerary, Proof, Wanted};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind};
use crate::model::{Assertion, Claim, Given, Phase, Target};

pub struct Statements<'a> {
    layers: &'a Layers<'a>,
    storage: &'a Arena<ClosedForms<'a>>,
    writers: FxHashMap<Option<Phase>, Writer<'a>>,
}

impl<'a> Statements<'a> {
    pub fn new(layers: &'a Layers<'a>, storage: &'a Arena<ClosedForms<'a>>) -> Self {
        Self { layers, storage, writers: FxHashMap::default() }
    }

    pub fn writer(&mut self, phase: Option<Phase>) -> Outcome<&mut Writer<'a>> {
        Ok(match self.writers.entry(phase) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let laws = place.key().as_ref().map_or(Ok(self.layers.plain), |own| self.layers.for_formulas(own))?;
                place.insert(Writer::new(laws, self.storage.alloc(ClosedForms::new(self.layers, laws))))
            }
        })
    }

    /// `None` for the plain one.
    fn phase<'e>(&self, written: &Option<Phase>, mut exprs: impl Iterator<Item = &'e Expr>) -> Option<Phase> {
        let (system, phase) =
            (self.layers.plain.kinematics.system, Follower::as_assumed(self.layers, written.clone()?));
        let needs_rows = |kind: &Kind| {
            kind.as_impact().is_some() || kind.as_quantity().is_some_and(|own| system.opening_in(own).next().is_some())
        };
        (phase != system.phase() || exprs.any(|own| own.contains(needs_rows))).then_some(phase)
    }

    pub fn answer(&mut self, index: usize, wanted: &Wanted) -> Outcome<Answer> {
        let question = &self.layers.plain.kinematics.system.questions[index];
        let phase = self.phase(&question.phase, question.given.0.iter().map(|own| &own.value).chain([&question.value]));
        let Some(fixed) = phase.clone().filter(Phase::is_followed) else {
            return Ok(Answer { phase: phase.clone(), ..self.writer(phase)?.answer(index, wanted)? });
        };
        let follower = Follower { layers: self.layers, fixed };
        let lasting = lasting(&follower, &question.given, [&question.value]);
        let mut answer = None;
        if lasting.as_ref().is_none_or(|(_, is_guided)| *is_guided) {
            answer = Some(self.writer(None)?.followed(index, &follower));
        }
        let answer = match (answer, lasting) {
            (Some(answer), lasting) if !answer.forms.is_empty() || lasting.is_none() => answer,
            (_, Some((first, _))) => {
                let start = question.given.plain().keeping(Target::holds_throughout);
                let own = self.writer(Some(first.clone()))?.answer(index, wanted)?;
                Answer {
                    itinerary: Some(Itinerary { start, first, events: Vec::new(), is_cut: false }),
                    following: Following::None,
                    ..own
                }
            }
            _ => Answer::default(),
        };
        Ok(Answer { phase, ..answer })
    }

    fn in_one_phase(&mut self, phase: Option<Phase>, claim: &Claim) -> Outcome<Proof> {
        let writer = self.writer(phase)?;
        Prover::new(writer.laws, writer.closed_forms).prove(claim)
    }

    pub fn prove(&mut self, claim: &Claim) -> Outcome<Proof> {
        let phase = self.phase(&claim.phase, claim.exprs());
        let Some(fixed) = phase.clone().filter(Phase::is_followed) else {
            return Ok(Proof { phase: phase.clone(), ..self.in_one_phase(phase, claim)? });
        };
        let follower = Follower { layers: self.layers, fixed };
        if let Some((first, false)) = lasting(&follower, &claim.given, claim.exprs()) {
            return Ok(Proof { phase, ..self.in_one_phase(Some(first), claim)? });
        }
        let is_zero = |own: &Followed| {
            own.pieces.iter().all(|own| own.during.is_none() && own.components.iter().all(|value| value.is_zero()))
        };
        let is_guided = match &claim.assertion {
            Assertion::Equal(left, right) if left.components().len() == right.components().len() => {
                let differences: Vec<Expr> =
                    left.components().into_iter().zip(right.components()).map(|(a, b)| a - b).collect();
                follower.follow(&differences, &claim.given, None).ok().filter(is_zero).map(|own| own.is_guided)
            }
            _ => None,
        };
        let is_procedural = claim.exprs().any(|own| own.contains(Kind::is_procedural));
        let unsolved =
            is_procedural.then(|| Diagnostic::limit("it is asked along a motion with phases").at(claim.span));
        Ok(Proof {
            ground: (is_guided == Some(false)).then_some(Ground::Phases),
            is_guided: is_guided == Some(true),
            unsolved,
            phase,
            ..Proof::default()
        })
    }
}

/// As [`Follower::lasting`], unless another start is given within the statement.
fn lasting<'e>(follower: &Follower, given: &Given, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<(Phase, bool)> {
    let has_other_motions = |kind: &Kind| {
        kind.is_procedural()
            && !kind.is_over_time()
            && kind.as_solve().is_none_or(|(_, unknown)| given.0.iter().any(|own| own.target.expr() == *unknown))
            || kind.as_mode().is_some()
    };
    let is_single = !exprs.into_iter().any(|own| own.contains(has_other_motions))
        && !given.0.iter().any(|own| own.value.contains(has_other_motions));
    is_single.then(|| follower.lasting(given))?
}
