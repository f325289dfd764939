//! The forces on each body, and the working by the methods of Lagrange, Newton and Hamilton.
//!
//! Read `sizes`, `gathering`, `rows`, `built_in` and `free_body`; `resolving`, `reactions` and `newton`; and `lagrange`, then `hamilton`.

mod built_in;
mod free_body;
mod gathering;
mod hamilton;
mod lagrange;
mod newton;
mod reactions;
mod resolving;
mod rows;
mod sizes;

use super::conservation::LARGEST_STATE;
use super::failure::{Failure, Outcome};
use super::kinematics::Evaluate;
use super::statements::Statements;
use super::writing::Writer;
use crate::algebra::Value;
use crate::derivation::{Equations, FreeBody, MOST_DIAGRAMS, Method, Steps, Wanted, Working};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Energy, Parts};
use crate::expr::{BodyId, ConstraintId, Expr, Frame, Kind, Quantity};
use crate::model::{ConstraintKind, FigureKind, Phase, System};
use free_body::FreeBodies;
use reactions::reactions;

/// No page could show the equations of a system whose kinetic energy weighs more.
const HEAVIEST_ENERGY: usize = 600;
const MOST_BODIES: usize = 24;

/// One of the two, if the steps are wanted.
pub fn steps(writer: &mut Writer, wanted: &Wanted) -> Outcome<(Option<Steps>, Option<Working>)> {
    let system = writer.kinematics.system;
    let route = match wanted.method {
        _ if !wanted.steps => return Ok((None, None)),
        Method::Multipliers => {
            let reactions = reactions(writer, Method::Multipliers)?;
            return Ok((Some(writer.steps(reactions)?), None));
        }
        Method::Lagrange => |writer: &mut Writer| lagrange::by_lagrange(writer).map(Equations::Lagrange),
        Method::Newton => |writer: &mut Writer| newton::by_newton(writer).map(Equations::Newton),
        Method::Hamilton => |writer: &mut Writer| hamilton::by_hamilton(writer).map(Equations::Hamilton),
    };
    if system.state().len() > LARGEST_STATE
        || system.bodies.len() > MOST_BODIES
        || writer.evaluator.value(&Expr::quantity(Energy::Kinetic), Frame::Chart)?.weight() > HEAVIEST_ENERGY
    {
        return Err(too_long().into());
    }
    let is_reaction = |kind: &Kind| {
        matches!(kind.as_quantity(), Some(Quantity::Reactions(_) | Quantity::Parts(Parts::Friction { .. })))
    };
    let asks = wanted.method != Method::Newton && system.questions.iter().any(|own| own.value.contains(is_reaction));
    let (equations, reactions) = (route(writer)?, asks.then(|| reactions(writer, wanted.method)).transpose()?);
    Ok((None, Some(Working { equations, reactions, eliminations: writer.eliminations()? })))
}

pub fn too_long() -> Diagnostic {
    let error = Diagnostic::limit("the equations of this system are too long to tell by that method");
    error.hint("leave out `--method`, and they are kept in short steps")
}

/// Those that Newton's method tells, in order, and those that figures show.
fn shown(system: &System, wanted: &Wanted) -> Vec<(BodyId, Option<Phase>)> {
    let count = match wanted.method {
        Method::Newton if wanted.steps => MOST_BODIES,
        _ if wanted.figures => MOST_DIAGRAMS,
        _ => 0,
    };
    let mut all: Vec<_> = system.bodies.indices().take(count).map(|body| (body, None)).collect();
    for (kind, given, _) in system.handout.figures() {
        let FigureKind::Forces(body) = kind else { continue };
        let own = (*body, system.phase_drawn(given));
        if !all.contains(&own) {
            all.push(own);
        }
    }
    all
}

pub fn free_bodies(statements: &mut Statements, system: &System, wanted: &Wanted) -> Outcome<Vec<FreeBody>> {
    let mut all = Vec::new();
    for alike in shown(system, wanted).chunk_by(|a, b| a.1 == b.1) {
        let writer = statements.writer(alike[0].1.clone())?;
        let mut free_bodies = FreeBodies::new(writer.kinematics.system);
        for (body, phase) in alike {
            all.push(FreeBody { phase: phase.clone(), ..free_bodies.of(Some(writer), *body)? });
        }
    }
    Ok(all)
}

/// The same with no algebra, for a mechanism that is not multiplied out.
pub fn unsimplified(system: &System, wanted: &Wanted) -> Vec<FreeBody> {
    let free_body = |(body, phase): (BodyId, Option<Phase>)| {
        let phased = phase.as_ref().map(|own| system.in_phase(own));
        let own = FreeBodies::new(phased.as_ref().unwrap_or(system)).of(None, body).ok()?;
        Some(FreeBody { phase, ..own })
    };
    shown(system, wanted).into_iter().filter_map(free_body).collect()
}

fn does_not_apply(method: &str, why: &str, instead: &str) -> Failure {
    Diagnostic::input(format!("`--method {method}` does not apply: {why}")).hint(instead).into()
}

/// The rows that the chart does not meet, differentiated until they hold accelerations.
fn ties(writer: &mut Writer) -> Outcome<Vec<(ConstraintId, Expr)>> {
    let (kinematics, mut all) = (writer.kinematics, Vec::new());
    for (id, row) in kinematics.system.constraints.iter_enumerated() {
        let mut value = kinematics.rate(&writer.evaluator.value(&row.function, Frame::Chart)?)?;
        if row.kind != ConstraintKind::Velocity {
            value = kinematics.rate(&value)?;
        }
        if kinematics.system.binds(row) && !value.is_zero() {
            all.push((id, plainly(writer, value)));
        }
    }
    Ok(all)
}

/// With no use of the constraints.
fn plainly(writer: &mut Writer, value: Value) -> Expr {
    writer.presenter.scalar(&[value])
}

/// The size goes after any leading number, and above any fraction bar.
fn times(size: &Expr, factor: &Expr) -> Expr {
    match factor.kind() {
        Kind::Quotient(above, below) => times(size, above) / below.clone(),
        Kind::Number(..) => factor.clone() * size.clone(),
        Kind::Product(all) if all[0].as_number().is_some() => {
            Expr::product([all[0].clone(), size.clone()].into_iter().chain(all[1..].iter().cloned()))
        }
        _ => size.clone() * factor.clone(),
    }
}

/// One sum, with the terms of any sums among these.
fn flat_sum(terms: impl IntoIterator<Item = Expr>) -> Expr {
    Expr::sum(terms.into_iter().flat_map(|term| match term.kind() {
        Kind::Sum(inner) => inner.clone(),
        _ => vec![term],
    }))
}
