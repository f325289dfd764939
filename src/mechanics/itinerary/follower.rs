//! The value of an expression under a `where` that gives a start, for each way that the motion may go.

use std::cell::RefCell;

use super::branch::{Branch, each_branch};
use super::run::{Course, Piece, Run};
use super::walk::Walk;
use crate::algebra::Value;
use crate::diagnostic::Diagnostic;
use crate::expr::Expr;
use crate::mechanics::closed_forms::{check_derivatives, not_found, sign_of};
use crate::mechanics::failure::Outcome;
use crate::mechanics::layers::Layers;
use crate::model::{Duty, Given, Grip, Phase, Target};
use crate::present::Presenter;

pub struct Follower<'a> {
    pub layers: &'a Layers<'a>,
    /// What the statement fixes.
    pub fixed: Phase,
}

pub struct Followed {
    pub pieces: Vec<Piece>,
    pub course: Option<Course>,
    pub is_guided: bool,
}

impl<'a> Follower<'a> {
    /// The phase with each contact slipping whose slip the assumptions keep from zero. The motion ends with them.
    pub fn as_assumed(layers: &Layers, mut phase: Phase) -> Phase {
        let (laws, system) = (layers.plain, layers.plain.kinematics.system);
        for (id, mode) in phase.0.iter_mut_enumerated().filter(|(_, mode)| mode.grip.is_none()) {
            let mut skids = system.intermittent[id].rows.iter().filter(|(row, _)| row.duty == Duty::WhileStuck(id));
            let has_sign = |value: Value| sign_of(&value, &laws.kinematics.assumed).is_some();
            if skids.any(|(row, _)| laws.evaluator.solved(&row.function).is_ok_and(has_sign)) {
                mode.grip = Some(Grip::Slipping);
            }
        }
        phase
    }

    /// The phase that the motion never leaves, if there is one, and whether only an integration says so.
    pub fn lasting(&self, given: &Given) -> Option<(Phase, bool)> {
        let start = given.plain().keeping(Target::holds_throughout);
        let all = each_branch(&self.layers.plain.kinematics.assumed, |branch| {
            let mut walk = Walk::new(self.layers, &self.fixed, &start, branch)?;
            (!walk.is_due && !walk.advance(None)?).then_some(walk.first).ok_or_else(|| not_found("motion"))
        });
        let all = all.ok().filter(|all| all.iter().all(|own| own.0 == all[0].0))?;
        Some((all[0].0.clone(), all.iter().any(|own| own.1.is_guided.get())))
    }

    /// `listed` are the variables after `in`.
    pub fn follow(&self, components: &[Expr], given: &Given, listed: Option<&[Expr]>) -> Outcome<Followed> {
        components.iter().try_for_each(|own| check_derivatives(own, given))?;
        let all = each_branch(&self.layers.plain.kinematics.assumed, |branch| {
            let run = Run { layers: self.layers, fixed: &self.fixed, branch, course: RefCell::default() };
            Ok((run.pieces(components, given, listed)?.unwrap_or_default(), run.course.take()))
        })?;
        let (mut pieces, existing) = (Vec::<Piece>::new(), || all.iter().filter(|((own, _), _)| !own.is_empty()));
        for piece in existing().flat_map(|((own, _), _)| own) {
            let (with, without): (Vec<_>, Vec<_>) = existing().partition(|((own, _), _)| own.contains(piece));
            let mut common = with[0].1.presumed.borrow().clone();
            common.retain(|margin| with.iter().all(|(_, branch)| branch.presumed.borrow().contains(margin)));
            if !without.iter().all(|(_, branch)| common.iter().any(|margin| branch.known_sign(margin) == Some(-1))) {
                return Err(self.depending_on(&all[0].1).into());
            }
            let piece = Piece { conditions: common, ..piece.clone() };
            pieces.extend((!pieces.contains(&piece)).then_some(piece));
        }
        let shared = |a: Option<Course>, b: Option<Course>| {
            let (mut a, b) = a.zip(b).filter(|(a, b)| (&a.0, &a.1) == (&b.0, &b.1))?;
            a.2.truncate(a.2.iter().zip(&b.2).take_while(|(a, b)| a == b).count());
            Some(a)
        };
        let course = existing()
            .map(|((_, own), _)| own.clone())
            .reduce(shared)
            .ok_or_else(|| Diagnostic::limit("the motion does not seem to get there"))?;
        Ok(Followed { pieces, course, is_guided: all.iter().any(|own| own.1.is_guided.get()) })
    }

    fn depending_on(&self, branch: &Branch) -> Diagnostic {
        let kinematics = self.layers.plain.kinematics;
        let shown = |margin: &Value| {
            Presenter::new(kinematics.system, &kinematics.assumed).scalar(std::slice::from_ref(margin))
        };
        let error = Diagnostic::limit("which phases this motion has depends on the parameters");
        branch
            .presumed
            .borrow()
            .iter()
            .take(3)
            .fold(error, |error, margin| error.showing("it depends on the sign of", shown(margin)))
    }
}
