//! `solve` with several unknowns, or with a guess.

use super::equation::margins;
use super::lists::{List, common_zeros};
use super::signs::sign_of;
use super::solve::all_solutions;
use crate::algebra::{Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::Expr;
use crate::expr::quantity::Problem;
use crate::mechanics::closed_forms::found::not_found;
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::model::Given;
use crate::present::Presenter;

/// With just one row. `given` has no value for an unknown.
pub fn simultaneous(laws: &Laws, problem: &Problem, given: &Given) -> Outcome<List> {
    let (restriction, assumed) = (laws.restrictions.by(given)?, &laws.kinematics.assumed);
    let read = |expr: &Expr| restriction.apply(&laws.evaluator.solved(expr)?);
    let List { rows, presumed } = if let ([equation], [unknown]) = (&problem.equations[..], &problem.unknowns[..]) {
        let values = all_solutions(laws, &equation.residual(), unknown, given)?;
        List { rows: values.into_iter().map(|value| vec![value]).collect(), presumed: Vec::new() }
    } else {
        let unknowns = problem.unknowns.iter().map(|own| read(own)?.as_var().ok_or_else(|| not_found("solution")));
        let unknowns: Vec<Var> = unknowns.collect::<Outcome<_>>()?;
        let residuals = problem.equations.iter().map(|own| restriction.shorten(&read(&own.residual())?));
        let mut margins = margins(laws.kinematics, read);
        let signs = unknowns.iter().filter_map(|own| Some((Value::from(*own), Value::from(*own).definite(assumed)?)));
        margins.extend(signs.map(|(own, sign)| (own.scaled(&sign.unit().into()), sign.is_strict())));
        common_zeros(laws, &residuals.collect::<Outcome<Vec<_>>>()?, &unknowns, &margins, "solutions")?
    };
    let guesses = problem.guesses.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    match &rows[..] {
        [] => Err(Diagnostic::input("there is no real solution within the assumed ranges").into()),
        [_] if guesses.is_empty() => Ok(List { rows, presumed }),
        several if guesses.is_empty() => {
            let shown = |row: &Vec<Value>| {
                Presenter::new(laws.kinematics.system, assumed)
                    .vector(&row.iter().map(|own| vec![own.clone()]).collect::<Vec<_>>())
            };
            let error = Diagnostic::input(format!("these equations have {} solutions", several.len()));
            let error = several.iter().take(8).fold(error, |error, row| error.showing("one is", shown(row)));
            Err(error.hint("choose one with `assume`, or with a guess such as `x ≈ 1`").into())
        }
        // Roots that are whole turns apart are not all listed, so a guess must lie within the turn that is.
        _ => {
            let distance =
                |row: &[Value]| row.iter().zip(&guesses).map(|(own, guess)| (own - guess).pow(2)).sum::<Value>();
            let is_positive =
                |value: &Value| sign_of(value, assumed).is_some_and(|sign| sign.is_strict() && sign.unit() > 0);
            let is_nearest = |own: &&Vec<Value>| {
                rows.iter().all(|other| other == *own || is_positive(&(&distance(other) - &distance(own))))
            };
            let is_periodic = problem.equations.iter().any(|own| {
                let (Ok(residual), turn) = (read(&own.residual()), Value::pi().scaled(&2.into())) else { return true };
                let repeats =
                    |var: Var| residual.at(var, &(&turn + &var.into()), assumed).is_ok_and(|later| later == residual);
                problem
                    .unknowns
                    .iter()
                    .filter_map(|own| read(own).ok()?.as_var())
                    .any(|var| residual.holds(var) && repeats(var))
            });
            let is_within = |row: &&Vec<Value>| {
                !is_periodic
                    || guesses.iter().all(|guess| {
                        is_positive(&(&(&Value::pi() - &guess.abs(assumed)).pow(2) - &distance(row)))
                            && is_positive(&(&Value::pi() - &guess.abs(assumed)))
                    })
            };
            let nearest = rows.iter().find(is_nearest).filter(is_within).ok_or_else(|| not_found("solution"))?;
            Ok(List { rows: vec![nearest.clone()], presumed: Vec::new() })
        }
    }
}
