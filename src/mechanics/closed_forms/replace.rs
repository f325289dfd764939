//! Replaces each `solve`, mode and rank in an expression by its closed form.

use rustc_hash::FxHashMap;

use super::found::{Found, not_found};
use super::impact::{Before, of_impact};
use super::mechanism::{Mechanism, needs_no_mechanics};
use super::momenta::in_variables;
use super::motion::in_time;
use super::operators::operate;
use super::rank::rank;
use super::roots::{List, all_solutions, equilibria, margins, margins_there, ordered, sign_of, simultaneous, solve};
use super::small_motions::SmallMotions;
use crate::algebra::{SymbolKind, Value, Var};
use crate::derivation::Closed;
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Calculus, Equilibrium, Expansion, LENGTH, Restricted, Roots, Structural, WHOLE};
use crate::expr::{Expr, Kind, Quantity};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::{Failure, Outcome};
use crate::mechanics::given::Restriction;
use crate::mechanics::layers::Layers;
use crate::model::{Given, Target};
use crate::present::Presenter;

pub struct ClosedForms<'a> {
    layers: &'a Layers<'a>,
    laws: &'a Laws<'a>,
    small_motions: SmallMotions<'a>,
    mechanism: Option<&'a dyn Mechanism>,
}

/// The values without any for the unknown of a `solve` in the expression.
pub fn without_unknowns(given: &Given, expr: &Expr) -> Given {
    let roots = Expr::nodes_of([expr]).into_iter().filter_map(|node| match node.kind() {
        Kind::Quantity(Quantity::Roots(own), _) => Some(own),
        _ => None,
    });
    // One with a guess may well be asked for at its own solution.
    let is_plain = |own: &&Roots| !matches!(own, Roots::Simultaneous { .. });
    roots.filter(is_plain).fold(given.clone(), |given, own| given.without(own.unknowns()))
}

fn record(all: &mut Vec<Closed>, own: Closed) {
    if all.iter().all(|earlier| (&earlier.quantity, &earlier.given) != (&own.quantity, &own.given)) {
        all.push(own);
    }
}

impl Before for Restriction<'_> {
    fn at(&self, value: &Value) -> Outcome<Value> {
        self.shorten(&self.apply(value)?)
    }

    fn sign(&self, value: &Value) -> Outcome<i64> {
        let kinematics = self.constraints.kinematics;
        let open = || {
            let shown = Presenter::new(kinematics.system, &kinematics.assumed).scalar(std::slice::from_ref(value));
            let error = Diagnostic::limit("which constraints hold through this impact depends on the state");
            error.showing("it is decided by the sign of", shown).hint("fix that with `assume`, or with values")
        };
        Ok(if self.shows_zero(value)? { 0 } else { sign_of(value, &kinematics.assumed).ok_or_else(open)?.unit() })
    }
}

/// A closed form has the values of the `where` in it, and can no longer be differentiated by those.
pub fn check_derivatives(expr: &Expr, given: &Given) -> Outcome<()> {
    for node in Expr::nodes_of([expr]) {
        let is_given = |variable: &Expr| given.0.iter().any(|own| own.target.expr() == *variable);
        let is_lost = match node.kind() {
            Kind::Partial { of, by, .. } => {
                is_given(by)
                    && of.contains(|kind| {
                        kind.is_implicit() && !kind.is_over_time() || kind.is_over_time() && *by != Expr::time()
                    })
            }
            Kind::Rate(of) => of.contains(|kind| kind.as_impact().is_some()),
            _ => false,
        };
        if is_lost {
            let error = Diagnostic::input(
                "this is found under the values of the `where`, and cannot be differentiated by one of them",
            );
            return Err(error.hint("leave that variable out of the `where`").into());
        }
    }
    Ok(())
}

impl<'a> ClosedForms<'a> {
    pub fn new(layers: &'a Layers<'a>, laws: &'a Laws<'a>) -> Self {
        Self { layers, laws, small_motions: SmallMotions::new(laws, None), mechanism: None }
    }

    /// The layers are those of its names alone.
    pub fn of_mechanism(layers: &'a Layers<'a>, mechanism: &'a dyn Mechanism) -> Self {
        let (laws, mechanism) = (layers.plain, Some(mechanism));
        Self { layers, laws, small_motions: SmallMotions::new(laws, mechanism), mechanism }
    }

    /// An argument of a root or an operator.
    fn operand(&self, expr: &Expr, given: &Given, closed: &mut Vec<Closed>) -> Outcome<Expr> {
        let explicit = self.in_closed_form(expr, given, closed)?;
        self.mechanism.map_or(Ok(explicit.clone()), |own| own.in_state(&explicit, given))
    }

    /// The values, with any that is found from the others in closed form.
    pub fn explicit(&self, given: &Given, closed: &mut Vec<Closed>) -> Outcome<Given> {
        let mut explicit = given.clone();
        // An instant comes last, since it belongs to the motion that the others choose.
        for pass in [0, 1] {
            for index in 0..explicit.0.len() {
                let is_time = explicit.0[index].target == Target::Time;
                if explicit.0[index].value.contains(Kind::is_implicit) && usize::from(is_time) == pass {
                    explicit.0[index].value = self.in_closed_form(
                        &explicit.0[index].value,
                        &if is_time { explicit.plain() } else { given.plain() },
                        closed,
                    )?;
                }
            }
        }
        Ok(explicit)
    }

    /// One entry, the length or the whole. The whole is recorded, since that is what is checked.
    fn in_list(&self, list: &Roots, component: usize, given: &Given, closed: &mut Vec<Closed>) -> Outcome<Expr> {
        let (laws, whole) = (self.laws, Expr::component(list.clone(), WHOLE));
        let List { rows, presumed } = match list {
            Roots::Solve { equation, unknown } | Roots::Solutions { equation, unknown } => {
                let values =
                    all_solutions(laws, &self.operand(&equation.residual(), given, closed)?, &unknown.0, given)?;
                let read = |expr: &Expr| laws.restrictions.by(given)?.apply(&laws.evaluator.solved(expr)?);
                let (term, mut margins) = (read(&unknown.0)?, margins(laws.kinematics, read));
                margins.extend(
                    term.definite(&laws.kinematics.assumed)
                        .map(|sign| (term.scaled(&sign.unit().into()), sign.is_strict())),
                );
                let variables: Vec<_> = term.as_var().into_iter().collect();
                ordered(laws, values.into_iter().map(|value| vec![value]).collect(), |row| {
                    margins_there(laws.kinematics, &margins, &variables, row)
                })
            }
            Roots::Equilibria | Roots::Simultaneous { .. } => equilibria(laws, given)?,
        };
        #[cfg(test)]
        let rows: Vec<Vec<Value>> = rows
            .into_iter()
            .map(|row| row.into_iter().map(|own| crate::mechanics::planted::sign(&list.clone().into(), own)).collect())
            .collect();
        let entries: Vec<Expr> = rows.iter().flatten().map(Value::plain).collect();
        let value = Expr::new(Kind::Vector(entries.clone()));
        let presumed = presumed.iter().map(Value::plain).collect();
        record(closed, Closed { presumed, ..Closed::new(whole, given.clone(), value.clone()) });
        match component {
            LENGTH => Ok(Expr::number(rows.len() as i64)),
            _ if rows.is_empty() => {
                Err(Diagnostic::input("there is no real solution within the assumed ranges").into())
            }
            WHOLE => Ok(value),
            _ => Ok(entries
                .get(component)
                .cloned()
                .ok_or_else(|| Diagnostic::input(format!("this list ends at its entry {}", rows.len())))?),
        }
    }

    /// The expression with each root, operator and mode replaced by its value under `given`. If one has no closed form,
    /// those of the others are still recorded.
    pub fn in_closed_form(&self, expr: &Expr, given: &Given, closed: &mut Vec<Closed>) -> Outcome<Expr> {
        let mut outermost = Vec::new();
        expr.replace(|node| {
            outermost.extend(node.kind().is_implicit().then(|| node.clone()));
            node.kind().is_implicit().then(|| node.clone())
        });
        if !outermost.is_empty() {
            check_derivatives(expr, given)?;
        }
        let values: Vec<_> =
            outermost.into_iter().map(|node| Ok((node.clone(), self.of_node(&node, given, closed)?))).collect();
        let values = values.into_iter().collect::<Outcome<FxHashMap<_, _>>>()?;
        Ok(if values.is_empty() { expr.clone() } else { expr.replace(|node| values.get(node).cloned()) })
    }

    fn of_node(&self, node: &Expr, outer: &Given, closed: &mut Vec<Closed>) -> Outcome<Expr> {
        let (Kind::Quantity(quantity, component), system) = (node.kind(), self.laws.kinematics.system) else {
            return Ok(node.clone());
        };
        let given = system.given_within(quantity, outer);
        let found = match quantity {
            _ if self.mechanism.is_some() && !needs_no_mechanics(system, quantity, &given) => {
                return Err(Failure::Declined);
            }
            Quantity::Roots(list @ (Roots::Solutions { .. } | Roots::Equilibria)) => {
                let entry = self.in_list(list, *component, &given, closed)?;
                record(closed, Closed::new(node.clone(), given, entry.clone()));
                return Ok(entry);
            }
            Quantity::Restricted(Restricted::Where { of, .. }) => {
                let given = self.explicit(&given, closed)?;
                self.restricted(&self.operand(&of.0, &given, closed)?, &given)?.into()
            }
            Quantity::Structural(_) if given.0.is_empty() => return Ok(node.clone()),
            _ => {
                let mut explicit = quantity.clone();
                let arguments: Vec<_> =
                    quantity.exprs().into_iter().map(|own| self.operand(own, &given, closed)).collect();
                for (argument, value) in explicit.exprs_mut().into_iter().zip(arguments) {
                    *argument = value?;
                }
                self.of_quantity(&explicit, *component, &given)?
            }
        };
        let Found { value, presumed, margins, operand, period, settled_start } = found;
        #[cfg(test)]
        let value = crate::mechanics::planted::sign(quantity, value);
        let shown = |margin| Presenter::new(system, &self.laws.kinematics.assumed).scalar(&[margin]);
        let form = match quantity {
            Quantity::Calculus(Calculus::Series { about, .. }) => self.in_powers(&value, about, &given),
            Quantity::Equilibrium(Equilibrium::Characteristic { variable, .. }) => {
                self.in_monic_factors(&value, &variable.0)
            }
            _ => None,
        };
        let form = form.unwrap_or_else(|| value.plain());
        let own = Closed {
            presumed: presumed.iter().map(Value::plain).collect(),
            margins: margins.into_iter().map(shown).collect(),
            operand: operand.as_ref().map(Value::plain),
            period: period.as_ref().map(Value::plain),
            settled_start: settled_start.iter().map(Value::plain).collect(),
            ..Closed::new(node.clone(), given, form.clone())
        };
        record(closed, own);
        Ok(form)
    }

    /// Each in falling powers.
    fn in_monic_factors(&self, value: &Value, variable: &Expr) -> Option<Expr> {
        let (kinematics, mut product) = (self.laws.kinematics, Value::number(1));
        let variable = value.symbols().into_iter().find(|own| own.plain() == *variable)?;
        let (mut presenter, mut factors) = (Presenter::new(kinematics.system, &kinematics.assumed), Vec::new());
        for (factor, power) in value.numerator().factors().1.into_iter().filter(|(own, _)| own.degree(variable) > 0) {
            let coefficients: Vec<Value> = factor.coefficients(variable).into_iter().map(Value::from).collect();
            let monic =
                coefficients.iter().map(|own| own.over(coefficients.last()?).ok()).collect::<Option<Vec<_>>>()?;
            product = &product * &Value::from(factor).over(coefficients.last()?).ok()?.pow(power);
            factors.push(presenter.polynomial(&monic, &variable.plain()).pow(Expr::number(power)));
        }
        factors.sort_by_key(Expr::symbols);
        (product == *value).then(|| Expr::product(factors))
    }

    /// A Taylor polynomial as it is printed, which its expanded value no longer shows.
    fn in_powers(&self, value: &Value, about: &Expansion, given: &Given) -> Option<Expr> {
        let (kinematics, restriction) = (self.laws.kinematics, self.laws.restrictions.by(given).ok()?);
        let is_variable = |var: &Var| {
            var.plain() == about.variable
                || var.plain().children() == [&about.variable] && matches!(var.plain().kind(), Kind::Named(..))
        };
        let variable = value.symbols().into_iter().find(is_variable)?;
        let centre = restriction.apply(&self.laws.evaluator.solved(&about.centre).ok()?).ok()?;
        let shifted = value.at(variable, &(&centre + &variable.into()), &kinematics.assumed).ok()?;
        let coefficients: Vec<Value> =
            shifted.numerator().coefficients(variable).into_iter().map(|own| shifted.with_numerator(own)).collect();
        let mut presenter = Presenter::new(kinematics.system, &kinematics.assumed);
        let step = variable.plain() + presenter.scalar(&[-&centre]);
        Some(presenter.series(&coefficients, &step))
    }

    /// Its arguments are in closed form.
    fn of_quantity(&self, quantity: &Quantity, component: usize, given: &Given) -> Outcome<Found> {
        Ok(match quantity {
            Quantity::Roots(Roots::Solve { equation, unknown }) => {
                solve(self.laws, &equation.residual(), &unknown.0, given)?.into()
            }
            Quantity::Roots(Roots::Simultaneous { problem }) => {
                let List { rows, presumed } = simultaneous(self.laws, problem, given)?;
                Found { presumed, ..rows[0][component].clone().into() }
            }
            Quantity::Impacts(own) => {
                of_impact(self.layers, self.laws, own, &*self.laws.restrictions.by(given)?)?.into()
            }
            Quantity::Calculus(own) => operate(self.laws, own, given)?,
            Quantity::Equilibrium(own) => self.small_motions.value(own, component, given)?,
            Quantity::Structural(own) => {
                let (rank, coordinates) =
                    (rank(&*self.laws.restrictions.by(given)?)? as i64, self.laws.constraints.columns.len() as i64);
                Value::number(if *own == Structural::Rank { rank } else { coordinates - rank }).into()
            }
            Quantity::Roots(Roots::Solutions { .. } | Roots::Equilibria)
            | Quantity::Restricted(_)
            | Quantity::Phases(_)
            | Quantity::Kinematic(_)
            | Quantity::Parts(_)
            | Quantity::Momenta(_)
            | Quantity::Matrices(_)
            | Quantity::Canonical(_)
            | Quantity::Reactions(_)
            | Quantity::Mechanisms(_)
            | Quantity::Energy(_) => return Err(not_found("quantity")),
        })
    }

    /// At a later instant of a given motion, nothing of the state may be left: that would be the state outside the brackets.
    fn restricted(&self, expr: &Expr, given: &Given) -> Outcome<Value> {
        let (laws, restriction) = (self.laws, self.laws.restrictions.by(given)?);
        let value = restriction.shorten(&restriction.apply(&laws.evaluator.solved(expr)?)?)?;
        if value.is_steady() || !given.has_start() || !restriction.fixes_instant() {
            return Ok(value);
        }
        let by_laws =
            laws.without_speeds(std::slice::from_ref(&value), &restriction)?.map(|(mut all, _)| all.swap_remove(0));
        let by_laws = by_laws.or_else(|| in_variables(laws, &value, &[], &restriction).ok()?.ok());
        let in_time = || in_time(laws, &laws.evaluator.solved(expr).ok()?, &restriction).ok()?;
        let is_fixed = |own: &Value| own.symbols().iter().all(|symbol| symbol.kind() < SymbolKind::Time);
        by_laws.filter(is_fixed).or_else(|| in_time().filter(is_fixed)).ok_or_else(|| not_found("value"))
    }
}
