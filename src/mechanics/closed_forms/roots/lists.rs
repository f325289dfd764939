//! Lists of solutions and of equilibria: complete, in order, and with what it takes for each entry to exist.

use std::cmp::Ordering;

use super::equation::{Solutions, Unknown, margins};
use super::signs::{sign_of, with_known_signs};
use crate::algebra::{Assumptions, Atom, Definite, Ratio, Substitution, SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Energy;
use crate::expr::{Expr, Frame, Function};
use crate::mechanics::conservation::Laws;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::model::{Given, Target};
use crate::present::Presenter;

/// Lists of equilibria double with each pendulum.
const MOST_ROWS: usize = 64;

pub struct List {
    pub rows: Vec<Vec<Value>>,
    /// It is these rows in this order where none of these is negative.
    pub presumed: Vec<Value>,
}

/// An unknown with no range, in which the equation has the period 2π, lies in (−π, π].
pub fn within_one_turn(
    kinematics: &Kinematics,
    residual: &Value,
    term: &Value,
    mut margins: Vec<(Value, bool)>,
    solve: impl FnOnce(&[(Value, bool)]) -> Outcome<Solutions>,
) -> Outcome<Vec<Value>> {
    let assumed = &kinematics.assumed;
    let repeats = |var: Var| {
        Substitution::new(assumed, [(var, term + &Value::pi().scaled(&Ratio::from(2)))])
            .apply(residual)
            .is_ok_and(|later| later == *residual)
    };
    let has_range = term.definite(assumed).is_some()
        || margins.iter().any(|(margin, _)| !margin.symbols().is_disjoint(&term.symbols()));
    let is_wrapped = !has_range && term.as_var().is_some_and(|var| var.is_symbol() && repeats(var));
    if is_wrapped {
        margins.extend([(term + &Value::pi(), true), (&Value::pi() - term, false)]);
    }
    match solve(&margins)? {
        Solutions { has_interval: true, .. } => {
            Err(Diagnostic::limit("a whole interval may solve this equation").into())
        }
        Solutions { may_go_on: true, .. } if !is_wrapped => {
            let error = Diagnostic::limit("this equation repeats, and no end was found to the unknown's range");
            Err(error.hint("give the range by its ends, as in `assume 0 < θ < π`").into())
        }
        solutions => Ok(solutions.values),
    }
}

/// `margins_at` gives the assumed margins at a row.
pub fn ordered(laws: &Laws, mut rows: Vec<Vec<Value>>, margins_at: impl Fn(&[Value]) -> Vec<(Value, bool)>) -> List {
    let assumed = &laws.kinematics.assumed;
    let breaks = |row: &[Value], (margin, strict): &(Value, bool)| match strict {
        true => margin.is_zero() || sign_within(margin, &where_real(assumed, row)).is_some_and(|sign| sign.unit() < 0),
        false => !margin.is_zero() && sign_of(margin, assumed) == Some(Definite::Negative),
    };
    rows.retain(|row| !margins_at(row).iter().any(|margin| breaks(row, margin)));
    rows.sort();
    rows.dedup();
    let all_real = where_real(assumed, &rows.concat());
    let sign = |value: &Value| sign_within(value, &all_real);
    let gap =
        |a: &[Value], b: &[Value]| a.iter().zip(b).map(|(a, b)| a - b).find(|gap| !gap.is_zero()).unwrap_or_default();
    let mut sorted: Vec<Vec<Value>> = Vec::new();
    for row in rows {
        let is_above = |other: &Vec<Value>| {
            let gap = gap(other, &row);
            sign(&gap)
                .map_or_else(|| laws.constraints.point.sign(&gap).is_some_and(Ordering::is_gt), |sign| sign.unit() > 0)
        };
        sorted.insert(sorted.iter().position(is_above).unwrap_or(sorted.len()), row);
    }
    let mut presumed: Vec<Value> = sorted.windows(2).map(|pair| gap(&pair[1], &pair[0])).collect();
    presumed.extend(sorted.iter().flat_map(|row| margins_at(row)).map(|(margin, _)| margin));
    presumed.retain(|own| sign(own).is_none_or(|sign| sign.unit() < 0));
    presumed.extend(sorted.iter().flatten().flat_map(for_being_real));
    List { rows: sorted, presumed: unsettled(laws.kinematics, presumed) }
}

fn sign_within(value: &Value, within: &Assumptions) -> Option<Definite> {
    sign_of(&with_known_signs(value, within).ok()?, within)
}

/// The inside of the region in which these have real values. What has a sign there does not have the other on its edge.
fn where_real(assumed: &Assumptions, values: &[Value]) -> Assumptions {
    let mut within = assumed.clone();
    for margin in values.iter().flat_map(for_being_real) {
        if sign_of(&margin, &within).is_none() {
            within.assume(&margin, true);
        }
    }
    within
}

/// It has a real value where none of these is negative.
pub fn for_being_real(value: &Value) -> Vec<Value> {
    let margin = |var: Var| match &*var.atom() {
        Atom::Root(radicand, degree) if degree.is_multiple_of(2) => Some(radicand.clone().into()),
        Atom::Inverse(Function::Asin | Function::Acos, of) => Some(&Value::number(1) - &of[0].pow(2)),
        Atom::Inverse(Function::Ln, of) => Some(of[0].clone()),
        _ => None,
    };
    value.atoms().into_iter().filter_map(margin).collect()
}

/// Those that may be negative.
pub fn unsettled(kinematics: &Kinematics, mut margins: Vec<Value>) -> Vec<Value> {
    margins.retain(|own| !own.is_zero() && sign_of(own, &kinematics.assumed).is_none_or(|sign| sign.unit() < 0));
    margins
}

/// The assumed margins that change when these values are put for these variables.
pub fn margins_there(
    kinematics: &Kinematics,
    margins: &[(Value, bool)],
    variables: &[Var],
    row: &[Value],
) -> Vec<(Value, bool)> {
    let mut there = Substitution::new(&kinematics.assumed, variables.iter().copied().zip(row.iter().cloned()));
    margins
        .iter()
        .filter_map(|(margin, strict)| Some((there.apply(margin).ok().filter(|own| own != margin)?, *strict)))
        .collect()
}

pub fn equilibria(laws: &Laws, given: &Given) -> Outcome<List> {
    let Kinematics { variables, assumed, system, .. } = laws.kinematics;
    if given.0.iter().any(|own| matches!(own.target, Target::Speed(_)) && !own.value.is_integer(0)) {
        let error = Diagnostic::input("`equilibria` are states of rest, but a speed is given");
        return Err(error.hint("for a steady motion, ask for `solutions(θ'' = 0, θ)` at that speed").into());
    }
    let constants = laws.restrictions.by(&given.keeping(Target::is_constant))?;
    let mut resting = Substitution::new(assumed, variables.state.iter().map(|jet| (jet.speed, Value::default())));
    let mut forces = Vec::new();
    for coordinate in system.state() {
        // M u″ has none of the divisors of u″.
        let momentum = Expr::quantity(Energy::Lagrangian).partial(Expr::symbol(&coordinate.name).rate(), Frame::Chart);
        let momentum = laws.evaluator.value(&momentum, Frame::Chart)?;
        let inertia =
            variables.state.iter().map(|jet| Ok(&momentum.partial(jet.speed, assumed)? * &jet.acceleration.into()));
        let force = laws.solution.determinate(&laws.solution.resolve(&inertia.sum::<Outcome<Value>>()?)?)?;
        forces.push(resting.apply(&constants.apply(&force)?)?);
    }
    let has_switch = |force: &Value| {
        force.atoms().iter().any(|var| matches!(*var.atom(), Atom::Sign(_)) && var.has(SymbolKind::Speed))
    };
    let has_friction = variables
        .state
        .iter()
        .any(|jet| laws.solution.resolve(&jet.acceleration.into()).is_ok_and(|own| has_switch(&own)));
    if has_friction || forces.iter().any(|force| force.has(SymbolKind::Time) || force.any_var(Var::is_intermediate)) {
        return Err(Diagnostic::limit(
            "the equilibria are listed only for a small system with steady forces and no dry friction",
        )
        .into());
    }
    let positions: Vec<Var> = variables.state.iter().map(|jet| jet.position).collect();
    let margins = margins(laws.kinematics, |expr| constants.apply(&laws.evaluator.solved(expr)?));
    common_zeros(laws, &forces, &positions, &margins, "equilibria")
}

/// `what` is a plural, by which errors speak of them.
pub fn common_zeros(
    laws: &Laws,
    equations: &[Value],
    positions: &[Var],
    margins: &[(Value, bool)],
    what: &str,
) -> Outcome<List> {
    let search = Search { kinematics: laws.kinematics, positions, margins, what };
    let mut rows = search.rows(equations, &positions.iter().map(|own| (*own).into()).collect::<Vec<_>>())?;
    let assumed = &laws.kinematics.assumed;
    rows.retain(|row| {
        let mut there = Substitution::new(assumed, positions.iter().copied().zip(row.iter().cloned()));
        equations.iter().all(|own| there.apply(own).is_ok())
    });
    Ok(ordered(laws, rows, |row| margins_there(laws.kinematics, margins, positions, row)))
}

struct Search<'a> {
    kinematics: &'a Kinematics<'a>,
    positions: &'a [Var],
    margins: &'a [(Value, bool)],
    what: &'a str,
}

impl Search<'_> {
    fn unknowns(&self, value: &Value) -> Vec<Var> {
        let symbols = value.symbols();
        self.positions.iter().copied().filter(|own| symbols.contains(own)).collect()
    }

    /// Each factor of the simplest equation is a branch, and gives one unknown. `row` is the positions in those left.
    fn rows(&self, equations: &[Value], row: &[Value]) -> Outcome<Vec<Vec<Value>>> {
        let difficulty = |own: &&Value| {
            let unknowns = self.unknowns(own);
            let is_fixed = |unknown: &Var| {
                own.partial(*unknown, &self.kinematics.assumed).is_ok_and(|slope| self.unknowns(&slope).is_empty())
            };
            (unknowns.len(), unknowns.len() > 1 && !unknowns.iter().all(is_fixed))
        };
        let Some(simplest) = equations.iter().filter(|own| !own.is_zero()).min_by_key(difficulty) else {
            return match row.iter().all(|value| self.unknowns(value).is_empty()) {
                true => Ok(vec![row.to_vec()]),
                false => Err(Diagnostic::limit(format!("the {} are a continuum, and make no list", self.what)).into()),
            };
        };
        let mut rows = Vec::new();
        for (factor, _) in simplest.numerator().factors_by_relations().1 {
            for (unknown, value) in self.solutions(&factor.into())? {
                let mut known = Substitution::new(&self.kinematics.assumed, [(unknown, value)]);
                let mut put = |all: &[Value]| all.iter().map(|own| known.apply(own)).collect::<Result<Vec<_>, _>>();
                if let (Ok(equations), Ok(row)) = (put(equations), put(row)) {
                    rows.extend(
                        self.rows(&equations.iter().filter(|own| !own.is_zero()).cloned().collect::<Vec<_>>(), &row)?,
                    );
                }
                if rows.len() > MOST_ROWS {
                    return Err(Diagnostic::limit(format!("there are more than {MOST_ROWS} {}", self.what)).into());
                }
            }
        }
        Ok(rows)
    }

    fn solutions(&self, factor: &Value) -> Outcome<Vec<(Var, Value)>> {
        let (kinematics, unknowns) = (self.kinematics, self.unknowns(factor));
        let no_form = || {
            let shown = Presenter::new(kinematics.system, &kinematics.assumed).scalar(std::slice::from_ref(factor));
            Diagnostic::limit(format!("no closed form was found for the {}", self.what))
                .showing("some are where this vanishes:", shown)
        };
        if unknowns.is_empty() || factor.definite(&kinematics.assumed).is_some_and(Definite::is_strict) {
            return Ok(Vec::new());
        }
        for &unknown in &unknowns {
            let slope = factor.partial(unknown, &kinematics.assumed)?;
            let rest = factor - &(&slope * &unknown.into());
            let is_strict = slope.definite(&kinematics.assumed).is_some_and(Definite::is_strict);
            if (is_strict || self.unknowns(&slope).is_empty())
                && !slope.is_zero()
                && !slope.holds(unknown)
                && !rest.symbols().contains(&unknown)
            {
                return Ok(vec![(unknown, -&rest.over(&slope)?)]);
            }
        }
        let [unknown] = unknowns[..] else { return Err(no_form().into()) };
        let term = &unknown.into();
        let solve = |margins: &[(Value, bool)]| {
            Ok(Unknown { kinematics, term, margins, repeats: MOST_ROWS }.solutions(factor)?.ok_or_else(no_form)?)
        };
        Ok(within_one_turn(kinematics, factor, term, self.margins.to_vec(), solve)?
            .into_iter()
            .map(|value| (unknown, value))
            .collect())
    }
}
