//! `solve`: the equation is written in its unknown alone, and must then have just one solution.

use super::equation::{ENOUGH, Solutions, Unknown, margins};
use super::lists::within_one_turn;
use crate::algebra::{Budget, SymbolKind, Triangular, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind};
use crate::mechanics::conservation::Laws;
use crate::mechanics::constraints::PROOF_WORK;
use crate::mechanics::failure::Outcome;
use crate::mechanics::given::Restriction;
use crate::model::Given;
use crate::present::Presenter;

/// One `solve` under one `where`.
struct Problem<'r, 'a> {
    laws: &'r Laws<'a>,
    restriction: &'r Restriction<'a>,
    written: &'r Expr,
    term: Value,
}

pub fn solve(laws: &Laws, residual: &Expr, unknown: &Expr, given: &Given) -> Outcome<Value> {
    posed(laws, residual, unknown, given, |problem, residual, margins| {
        problem.only(problem.solutions(residual, &margins)?)
    })
}

/// In no order.
pub fn all_solutions(laws: &Laws, residual: &Expr, unknown: &Expr, given: &Given) -> Outcome<Vec<Value>> {
    posed(laws, residual, unknown, given, |problem, residual, margins| {
        within_one_turn(laws.kinematics, residual, &problem.term, margins, |margins| {
            problem.solutions(residual, margins)
        })
    })
}

fn posed<T>(
    laws: &Laws,
    residual: &Expr,
    unknown: &Expr,
    given: &Given,
    work: impl FnOnce(&Problem, &Value, Vec<(Value, bool)>) -> Outcome<T>,
) -> Outcome<T> {
    let restriction = laws.restrictions.by(given)?;
    let value = |expr: &Expr| restriction.apply(&laws.evaluator.solved(expr)?);
    let problem = Problem { laws, restriction: &restriction, written: unknown, term: value(unknown)? };
    let residual = value(residual)?.unfolded(Budget::of(PROOF_WORK));
    let residual =
        restriction.shorten(&residual.ok_or_else(|| Diagnostic::limit("this equation is too large to solve"))?)?;
    work(&problem, &problem.without_speeds(residual)?, margins(laws.kinematics, value))
}

impl Problem<'_, '_> {
    fn mentions(&self, value: &Value) -> bool {
        !self.term.symbols().is_disjoint(&value.symbols())
    }

    fn refusal(&self, message: &str) -> Diagnostic {
        Diagnostic::input(message).showing("the unknown is", self.written.clone())
    }

    fn shown(&self, value: &Value) -> Expr {
        let kinematics = self.laws.kinematics;
        Presenter::new(kinematics.system, &kinematics.assumed).scalar(std::slice::from_ref(value))
    }

    fn without_speeds(&self, residual: Value) -> Outcome<Value> {
        if self.term.has(SymbolKind::Speed) {
            return Ok(residual);
        }
        match self.laws.without_speeds(std::slice::from_ref(&residual), self.restriction)? {
            Some((mut eliminated, _)) => self.restriction.shorten(&eliminated.swap_remove(0)),
            None => Ok(residual),
        }
    }

    /// Equations in the unknown, one of which holds wherever the residual vanishes. A factor without the unknown
    /// counts if the constraints or the motion tie it to the unknown, as they do a speed to a turning point.
    fn alternatives(&self, residual: &Value) -> Outcome<Vec<Value>> {
        let assumed = &self.laws.kinematics.assumed;
        let has_start = self.restriction.given.has_start() && !self.restriction.at_start;
        let is_position = self.term.has(SymbolKind::Coordinate) && !self.term.has(SymbolKind::Speed);
        let (mut own, mut others) = (Value::number(1), Vec::new());
        for (factor, _) in residual.numerator().factors_by_relations().1 {
            let factor = Value::from(factor);
            let is_tied = match (self.mentions(&factor), factor.has(SymbolKind::Speed)) {
                _ if factor.definite(assumed).is_some_and(|sign| sign.is_strict()) => continue,
                (true, has_speed) => has_speed && has_start && is_position,
                (false, true) => !self.term.has(SymbolKind::Speed) && (is_position || !self.mentions(residual)),
                (false, false) => {
                    others.extend(self.through_constraints(&factor)?);
                    continue;
                }
            };
            let eliminants = if is_tied { self.laws.positions_where(&factor, self.restriction)? } else { Vec::new() };
            match eliminants.into_iter().find(|eliminant| self.mentions(eliminant)) {
                Some(eliminant) => others.push(eliminant),
                None if is_tied && has_start && is_position => {
                    let error = Diagnostic::limit("no conservation law says where on this motion the equation holds");
                    return Err(error.showing("it holds where this vanishes:", self.shown(&factor)).into());
                }
                None if self.mentions(&factor) => own = &own * &factor,
                None => {}
            }
        }
        Ok(others.into_iter().chain(Some(own).filter(|own| self.mentions(own))).collect())
    }

    /// What the constraints on positions say of the unknown where this factor vanishes.
    fn through_constraints(&self, factor: &Value) -> Outcome<Option<Value>> {
        let on_positions = self.restriction.locus()?.equations().iter().filter(|own| !own.has(SymbolKind::Speed));
        let equations: Vec<Value> = [factor].into_iter().chain(on_positions).cloned().collect();
        if equations.len() == 1 || !factor.has(SymbolKind::Coordinate) || !self.term.has(SymbolKind::Coordinate) {
            return Ok(None);
        }
        let is_other = |var: Var| (var.has(SymbolKind::Coordinate) && !self.mentions(&var.into())).then_some(1);
        let rules = Triangular::new(&equations, is_other, PROOF_WORK, &self.laws.kinematics.assumed);
        Ok(rules.eliminants().iter().cloned().map(Value::from).find(|eliminant| self.mentions(eliminant)))
    }

    fn solutions(&self, residual: &Value, margins: &[(Value, bool)]) -> Outcome<Solutions> {
        let alternatives = self.alternatives(residual)?;
        if alternatives.is_empty() && !self.mentions(residual) {
            let message = match residual.is_zero() {
                true => "every value solves this equation",
                false => "the unknown does not appear in this equation",
            };
            return Err(self.refusal(message).showing("left side less right side is", self.shown(residual)).into());
        }
        let unknown = Unknown { kinematics: self.laws.kinematics, term: &self.term, margins, repeats: ENOUGH };
        let mut all = Solutions::default();
        for (factor, _) in alternatives.iter().flat_map(|equation| equation.numerator().factors_by_relations().1) {
            let factor = Value::from(factor);
            if !self.mentions(&factor) {
                continue;
            }
            all.extend(unknown.solutions(&factor)?.ok_or_else(|| {
                Diagnostic::limit("this equation has no solution in closed form that `solve` can find")
                    .showing("left side less right side is", self.shown(residual))
                    .hint("solve for a term in which it is polynomial, such as `cos θ`")
            })?);
        }
        all.values.retain(|solution| unknown.put(solution, residual).is_none_or(|there| there.is_ok()));
        all.values.sort();
        all.values.dedup();
        Ok(all)
    }

    fn only(&self, solutions: Solutions) -> Outcome<Value> {
        let error = match (&solutions.values[..], solutions.may_go_on) {
            _ if solutions.has_interval => Diagnostic::limit("a whole interval may solve this equation")
                .showing("the unknown is", self.written.clone())
                .hint("give the sign of what stands under `abs`, `sign` or a root with `assume`"),
            ([solution], false) => return Ok(solution.clone()),
            ([], false) => self.refusal("this equation has no real solution within the assumed ranges"),
            ([] | [_], true) => Diagnostic::limit("this equation repeats, and no end was found to the unknown's range")
                .hint("give the range by its ends, as in `assume 0 < θ < π`"),
            (several, may_go_on) => {
                let count = format!("{}{}", if may_go_on { "at least " } else { "" }, several.len());
                let error = self.refusal(&format!("this equation has {count} solutions"));
                let error = several.iter().take(8).fold(error, |error, one| error.showing("one is", self.shown(one)));
                error.hint(self.to_choose_among(several))
            }
        };
        Err(error.into())
    }

    fn to_choose_among(&self, solutions: &[Value]) -> String {
        let name = match self.written.kind() {
            Kind::Rate(of) => of.as_symbol().map(|name| format!("{name}'")),
            _ => self.written.as_symbol().map(ToString::to_string),
        };
        match (solutions, name) {
            ([one, other], Some(name)) if (one + other).is_zero() => {
                format!("for the positive one, add the line `assume {name} > 0`")
            }
            _ => "choose one with `assume`, or divide the equation by the factor that gives the others".into(),
        }
    }
}
