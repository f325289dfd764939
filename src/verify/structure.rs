//! The rank, and whether the constraints integrate and whether they move, as the numbers show.

use super::findings::{Conclusions, Findings, Trouble, failed_check};
use super::group::{Finding, Witness};
use super::plan::{Check, CheckId, Plan, Standing, Subject};
use crate::derivation::{Holonomy, Rheonomy, Structure};
use crate::diagnostic::{Diagnostic, Fault, Span};
use crate::expr::{Expr, Frame};
use crate::model::{Body, ConstraintKind, Duty, Given, System};

/// What the numbers say of a property.
pub enum PropertyFinding {
    Has,
    /// Why not, and the state that shows it if it takes one.
    Lacks(String, Option<Witness>),
    /// Time is written in it but has no effect, so that either answer can be defended.
    Ambiguous,
    Unknown,
}

/// Each of these checks holds if the system has the property; each comes with what its failure means.
pub struct PropertyCheck {
    parts: Vec<(CheckId, String)>,
    /// Why the system lacks it whatever the numbers say.
    plainly_lacks: Option<String>,
    written_with_time: bool,
}

fn velocity_constraints(system: &System) -> impl Iterator<Item = usize> {
    (0..system.constraints.len()).filter(|index| {
        system.constraints[*index].kind == ConstraintKind::Velocity && system.binds(&system.constraints[*index])
    })
}

fn pose(body: &Body) -> Vec<&Expr> {
    let angles = body.shape.angles();
    body.position.iter().chain(angles).collect()
}

fn add(plan: &mut Plan, given: &Given, subject: Subject) -> CheckId {
    plan.add(&given.keeping(|target| target.is_constant()), Check::new(subject, Standing::Proved))
}

impl PropertyCheck {
    pub fn holonomic(plan: &mut Plan, system: &System, given: &Given) -> Self {
        let gaps = system.intermittent.iter().filter_map(|own| system.row(own.gap));
        let one_sided = system.constraints.iter().chain(gaps).find(|each| each.kind == ConstraintKind::OneSided);
        let part = |index: usize| {
            let reason = format!("{} fails Frobenius' test", system.constraints[index].label());
            (add(plan, given, Subject::Untwisted(index)), reason)
        };
        Self {
            parts: velocity_constraints(system).map(part).collect(),
            plainly_lacks: one_sided.map(|constraint| format!("{} is an inequality", constraint.label())),
            written_with_time: false,
        }
    }

    pub fn scleronomic(plan: &mut Plan, system: &System, given: &Given) -> Self {
        let gaps = system.intermittent.iter().filter(|own| own.closing.is_some()).filter_map(|own| system.row(own.gap));
        let functions = system
            .constraints
            .iter()
            .filter(|row| row.duty == Duty::Always)
            .chain(gaps)
            .map(|each| (&each.function, each.label()));
        let poses = system.bodies.iter().flat_map(|body| pose(body).into_iter().map(|it| (it, body.name.to_string())));
        let mut parts = Vec::new();
        for (value, name) in functions.chain(poses) {
            if plan.contents(value).time {
                let change = Subject::zero(&value.clone().partial(Expr::time(), Frame::Model));
                parts.push((add(plan, given, change), format!("{name} changes with time")));
            }
        }
        let written_with_time = !parts.is_empty();
        for index in velocity_constraints(system) {
            let reason = format!("{} has a term free of speeds", system.constraints[index].label());
            parts.push((add(plan, given, Subject::Undriven(index)), reason));
        }
        Self { parts, plainly_lacks: None, written_with_time }
    }

    pub fn finding(&self, findings: &Findings) -> PropertyFinding {
        if let Some(reason) = &self.plainly_lacks {
            return PropertyFinding::Lacks(reason.clone(), None);
        }
        let broken = self.parts.iter().find_map(|(id, reason)| Some((findings.witness(*id)?, reason)));
        match broken {
            Some((witness, reason)) => PropertyFinding::Lacks(reason.clone(), Some(witness.clone())),
            None if !self.parts.iter().all(|part| matches!(findings.finding(part.0), Finding::Holds(_))) => {
                PropertyFinding::Unknown
            }
            None if self.written_with_time => PropertyFinding::Ambiguous,
            None => PropertyFinding::Has,
        }
    }
}

pub struct StructureCheck {
    holonomic: PropertyCheck,
    scleronomic: PropertyCheck,
    /// The reasons that the derivation gives: checks, each with whether it must hold or must fail.
    reasons: Vec<(CheckId, bool)>,
    /// Whether those of its reasons that can be read off the model are there.
    as_written: bool,
}

impl StructureCheck {
    pub fn plan(plan: &mut Plan, system: &System, structure: &Structure) -> Self {
        let given = &Given::default();
        let kind = |index: usize| system.row(index.into()).map(|constraint| constraint.kind);
        let mut reasons: Vec<_> =
            structure.redundant.iter().map(|rows| (Subject::Dependent(rows.clone()), true)).collect();
        let mut as_written = match structure.holonomy {
            Holonomy::Positions => velocity_constraints(system).next().is_none(),
            Holonomy::Integrable { exact } => {
                reasons
                    .extend(velocity_constraints(system).filter(|_| exact).map(|index| (Subject::Exact(index), true)));
                true
            }
            Holonomy::OneSided(index) => kind(index) == Some(ConstraintKind::OneSided),
            Holonomy::NotIntegrable(index) => {
                reasons.push((Subject::Untwisted(index), false));
                kind(index) == Some(ConstraintKind::Velocity)
            }
        };
        as_written &= match structure.rheonomy {
            Rheonomy::Scleronomic => true,
            Rheonomy::MovingConstraint(index) => {
                system.row(index.into()).is_some_and(|row| plan.contents(&row.function).time)
            }
            Rheonomy::MovingBody(index) => pose(&system.bodies[index]).into_iter().any(|it| plan.contents(it).time),
            Rheonomy::DrivenConstraint(index) => {
                reasons.push((Subject::Undriven(index), false));
                kind(index) == Some(ConstraintKind::Velocity)
            }
        };
        Self {
            holonomic: PropertyCheck::holonomic(plan, system, given),
            scleronomic: PropertyCheck::scleronomic(plan, system, given),
            reasons: reasons.into_iter().map(|(subject, holds)| (add(plan, given, subject), holds)).collect(),
            as_written,
        }
    }

    pub fn conclude(
        self,
        findings: &Findings,
        system: &System,
        structure: &Structure,
        rank: usize,
        conclusions: &mut Conclusions,
    ) {
        let span: Span = system.constraints.first().map(|constraint| constraint.span).unwrap_or_default();
        let failed = |what: &str| Diagnostic::new(Fault::Failed, format!("{what} fails the numerical check")).at(span);
        let failures = &mut conclusions.failed_checks;
        if structure.rank != rank {
            let remark = format!("the numerical route gives {rank}, and the derivation {}", structure.rank);
            failures.push(failed("the rank of the constraints").remark(remark));
        }
        let properties = [
            ("holonomic", &self.holonomic, structure.holonomy.is_holonomic()),
            ("scleronomic", &self.scleronomic, structure.rheonomy == Rheonomy::Scleronomic),
        ];
        for (name, check, derived) in properties {
            let what = format!("the finding that the system is {}{name}", if derived { "" } else { "not " });
            match check.finding(findings) {
                PropertyFinding::Has if !derived => failures.push(failed(&what)),
                PropertyFinding::Lacks(reason, _) if derived => failures.push(failed(&what).remark(reason)),
                PropertyFinding::Unknown => {
                    failures.push(failed_check(Trouble::Unchecked("no state settles it"), &what, span))
                }
                _ => {}
            }
        }
        let borne_out = |&(id, holds): &(CheckId, bool)| match findings.finding(id) {
            Finding::Holds(_) => holds,
            Finding::Fails { .. } => !holds,
            _ => false,
        };
        if !self.as_written || !self.reasons.iter().all(borne_out) {
            failures.push(failed("a reason given for the classification of the constraints"));
        }
    }
}
