//! The warning for a result that is varied by a name which only its own `where` brings in.

use super::question::Given;
use super::system::System;
use crate::diagnostic::{Span, Warning};
use crate::expr::{Expr, Kind, Quantity};

pub fn warnings(system: &System) -> Vec<Warning> {
    let questions = system.questions.iter().map(|own| (vec![&own.value], &own.given, own.span));
    let claims = system.claims.iter().map(|own| (own.exprs().collect(), &own.given, own.span));
    // Most files have no such result, and may be large.
    let has_values = system.questions.iter().any(|own| own.name.is_some() && !own.given.0.is_empty());
    let statements = questions.chain(claims).filter(|_| has_values);
    statements.filter_map(|(exprs, given, span)| warning(system, exprs, given, span)).collect()
}

fn warning(system: &System, exprs: Vec<&Expr>, given: &Given, span: Span) -> Option<Warning> {
    let varied = |node: &Expr| match node.kind() {
        Kind::Partial { of, by, .. } => Some((of.clone(), by.clone())),
        Kind::Quantity(Quantity::Calculus(own), _) => Some(own.operand()),
        _ => None,
    };
    let is_where = |kind: &Kind| matches!(kind, Kind::Quantity(Quantity::Restricted(_), _));
    let outside = exprs.into_iter().filter(|own| !own.contains(is_where));
    Expr::nodes_of(outside).into_iter().filter_map(varied).find_map(|(operand, variable)| {
        let parameter = variable.as_symbol().filter(|name| system.parameters.iter().any(|own| own.name == **name))?;
        let name = system.questions.iter().find_map(|result| {
            let mut lost = result.given.0.iter().filter(|own| given.value_of(&own.target).is_none());
            let is_used = |name: &&_| operand.contains(|kind| matches!(kind, Kind::Named(own, _) if own == *name));
            let has_variable = lost.any(|own| own.value.contains(|kind| kind == variable.kind()));
            result.name.as_ref().filter(|_| has_variable).filter(is_used)
        })?;
        let message = format!("`{name}` is read as its expression, not under the `where` that brings in `{parameter}`");
        Some(Warning::new(message, span).hint(format!("to keep those values, write `({name} where …)`")))
    })
}
