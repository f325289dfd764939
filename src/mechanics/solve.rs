//! `solve`, and the replacement of it and of `modes` by closed forms.

use rustc_hash::FxHashMap;

use super::Mechanism;
use super::failure::Outcome;
use super::leaves::Leaves;
use super::roots::roots;
use super::setting::PROOF_WORK;
use crate::algebra::{Atom, Budget, Poly, Ratio, Role, Substitution, Triangular, Value, Var, Wave};
use crate::derivation::Closed;
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Function, Kind, Name, Quantity};
use crate::model::Given;
use crate::present::Presenter;

fn needs_closing(kind: &Kind) -> bool {
    matches!(kind, Kind::Quantity(Quantity::Solve { .. } | Quantity::Mode { .. }))
}

/// The values without any for the unknown of a `solve` in the expression.
pub fn without_unknowns(given: &Given, expr: &Expr) -> Given {
    let unknown = |node: &Expr| match node.kind() {
        Kind::Quantity(Quantity::Solve { unknown, .. }) => Some(unknown.clone()),
        _ => None,
    };
    let unknowns: Vec<_> = Expr::nodes_of([expr]).into_iter().filter_map(unknown).collect();
    given.keeping(|target| !unknowns.iter().any(|unknown| names(unknown, &target.expr())))
}

/// Whether the unknown is this variable or a term in it: cos θ names θ, and θ′ does not.
fn names(unknown: &Expr, variable: &Expr) -> bool {
    let opens = !matches!(unknown.kind(), Kind::Rate(_) | Kind::Initial(_));
    unknown == variable || opens && unknown.children().into_iter().any(|child| names(child, variable))
}

impl Mechanism<'_> {
    /// The expression with each `solve` and mode replaced by its value under `given`.
    pub fn in_closed_form(&self, expr: &Expr, given: &Given, closed: &mut Vec<Closed>) -> Outcome<Expr> {
        let mut outermost = Vec::new();
        expr.replace(|node| {
            outermost.extend(needs_closing(node.kind()).then(|| node.clone()));
            needs_closing(node.kind()).then(|| node.clone())
        });
        let mut values = FxHashMap::default();
        for node in outermost {
            let value = match node.kind() {
                Kind::Quantity(Quantity::Solve { residual, unknown }) => {
                    let given = without_unknowns(given, &node);
                    self.solve(&self.in_closed_form(residual, &given, closed)?, unknown, &given)?
                }
                Kind::Quantity(Quantity::Mode { equilibrium, place }) => self.mode(equilibrium, *place, given)?,
                _ => continue,
            };
            if closed.iter().all(|earlier| earlier.quantity != node) {
                closed.push(Closed { quantity: node.clone(), value: value.plain() });
            }
            values.insert(node, value.plain());
        }
        Ok(if values.is_empty() { expr.clone() } else { expr.replace(|node| values.get(node).cloned()) })
    }

    fn solve(&self, residual: &Expr, unknown: &Expr, given: &Given) -> Outcome<Value> {
        let setting = self.setting(given)?;
        let term = setting.apply(&self.solved(unknown)?)?;
        let residual = setting.apply(&self.solved(residual)?)?.unfolded(Budget::of(PROOF_WORK));
        let mut residual = setting
            .shorten(self, &residual.ok_or_else(|| Diagnostic::limit("this equation is too large to solve"))?)?;
        if !term.has(Role::Speed)
            && let Some((mut eliminated, _)) = self.without_speeds(std::slice::from_ref(&residual), &setting)?
        {
            residual = setting.shorten(self, &eliminated.swap_remove(0))?;
        }
        let mentions_term = |value: &Value| !term.leaves().is_disjoint(&value.leaves());
        if !mentions_term(&residual) && residual.has(Role::Speed) {
            residual = self.positions_where(&residual, &setting)?.into_iter().find(mentions_term).unwrap_or(residual);
        }
        let refusal = |message: &str| Diagnostic::input(message).showing("the unknown is", unknown.clone());
        let shown = |value: &Value| Presenter::new(self.system).scalar(std::slice::from_ref(value));
        if !mentions_term(&residual) {
            let message = if residual.is_zero() {
                "every value solves this equation"
            } else {
                "the unknown does not appear in this equation"
            };
            return Err(refusal(message).showing("left side less right side is", shown(&residual)).into());
        }
        let Some(mut solutions) = solutions(&residual, &term)? else {
            return Err(Diagnostic::limit("this equation has no solution in closed form that `solve` can find")
                .showing("left side less right side is", shown(&residual))
                .hint("solve for a term in which it is polynomial, such as `cos θ`")
                .into());
        };
        solutions.retain(|solution| may_equal(&term, solution));
        solutions.sort();
        solutions.dedup();
        match &solutions[..] {
            [solution] => Ok(solution.clone()),
            [] => Err(refusal("this equation has no real solution within the assumed ranges").into()),
            several => {
                let error = refusal(&format!("this equation has {} solutions", several.len()));
                let error = several.iter().fold(error, |error, solution| error.showing("one is", shown(solution)));
                Err(error
                    .hint("choose one with `assume`, or divide the equation by the factor that gives the others")
                    .into())
            }
        }
    }
}

fn may_equal(term: &Value, solution: &Value) -> bool {
    let opposed = term
        .definite()
        .zip(solution.definite())
        .is_some_and(|(a, b)| a.unit() != b.unit() && (a.is_strict() || b.is_strict()));
    !opposed && !(term - solution).definite().is_some_and(|sign| sign.is_strict())
}

/// `None` where the equation is neither algebraic in the term nor in one sine or exponential of it.
fn solutions(residual: &Value, term: &Value) -> Outcome<Option<Vec<Value>>> {
    if let Some(solutions) = algebraic_solutions(residual, term)? {
        return Ok(Some(solutions));
    }
    let wave_of_term = |var: Var| match &*var.atom() {
        Atom::Wave(wave, angle) => Some((
            *wave,
            angle.value(),
            term.over(&angle.value()).ok().filter(|ratio| ratio.leaves().is_disjoint(&term.leaves()))?,
        )),
        _ => None,
    };
    let Some((wave, angle, ratio)) = residual.vars().into_iter().find_map(wave_of_term) else { return Ok(None) };
    let pairs: &[_] = match wave {
        Wave::Sin | Wave::Cos => {
            &[(Function::Cos, Function::Acos), (Function::Sin, Function::Asin), (Function::Tan, Function::Atan)]
        }
        _ => &[(Function::Exp, Function::Ln)],
    };
    for &(function, inverse) in pairs {
        let Some(values) = algebraic_solutions(residual, &Value::call(function, std::slice::from_ref(&angle))?)? else {
            continue;
        };
        let principal = values.iter().filter_map(|value| Value::call(inverse, std::slice::from_ref(value)).ok());
        let half_turns = |count: i64| Value::pi().scaled(&Ratio::from(count));
        let angles = principal.flat_map(|x| match inverse {
            Function::Acos => vec![-&x, &half_turns(2) - &x, x],
            Function::Asin => vec![&half_turns(1) - &x, &half_turns(-1) - &x, &half_turns(2) + &x, x],
            Function::Atan => vec![&x + &half_turns(1), &x + &half_turns(-1), x],
            _ => vec![x],
        });
        let solves = |solution: &Value| term.as_var().is_none_or(|leaf| satisfies(residual, leaf, solution));
        return Ok(Some(angles.map(|angle| &angle * &ratio).filter(solves).collect()));
    }
    Ok(None)
}

/// False where putting the solution in leaves something, as it does for one that squaring brought.
fn satisfies(residual: &Value, leaf: Var, solution: &Value) -> bool {
    let left = Substitution::from_iter([(leaf, solution.clone())]).apply(residual);
    left.is_ok_and(|left| {
        left.is_zero()
            || left.any_var(|var| matches!(*var.atom(), Atom::Sign(_) | Atom::Root(..))) && left.definite().is_none()
    })
}

fn algebraic_solutions(residual: &Value, term: &Value) -> Outcome<Option<Vec<Value>>> {
    let unknown = Leaves::constant(&Name::new("·unknown"));
    let variables = term.leaves();
    let last_role = variables.iter().map(|leaf| leaf.role()).max();
    let variables: Vec<_> = variables.into_iter().filter(|leaf| Some(leaf.role()) == last_role).collect();
    let depends = |var: Var| Value::from(var).leaves().iter().any(|leaf| *leaf == unknown || variables.contains(leaf));
    let to_remove = |var: Var| (var != unknown && depends(var)).then_some(1);
    let rules = Triangular::new(&[&Value::from(unknown) - term], to_remove, PROOF_WORK);
    let mut equation = rules.reduce(residual)?;
    // What is left of the variable under a square root, or as the other of sine and cosine, is squared away.
    for _ in 0..3 {
        let Some(var) = equation.numerator().vars().into_iter().rfind(|var| to_remove(*var).is_some()) else { break };
        let is_wave_of_unknown = matches!(*var.atom(), Atom::Wave(..)) && Value::from(var).leaves().contains(&unknown);
        if is_wave_of_unknown {
            return Ok(None);
        }
        equation = rules.reduce(&(&equation * &equation.with_var(var, &-&Value::from(var))?))?;
    }
    let polynomial: &Poly = equation.numerator();
    if polynomial.vars().into_iter().any(|var| to_remove(var).is_some()) {
        return Ok(None);
    }
    let mut solutions = roots(polynomial, unknown)?;
    solutions.retain(|solution| {
        term.as_var().filter(|var| var.is_leaf()).is_none_or(|leaf| satisfies(residual, leaf, solution))
    });
    Ok(Some(solutions))
}
