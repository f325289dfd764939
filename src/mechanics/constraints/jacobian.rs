//! All the constraints: DG, its rank, and the locus that they leave to the state.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::chart::check_chart;
use super::locus::{LAST_RESORT_WORK, Locus, PROOF_WORK, priority};
use super::rows::{Entry, Row, row_dependencies};
use crate::algebra::{
    Budget, Definite, Domain, Effort, Point, Scrutiny, Shortener, SymbolKind, Triangular, Undefined, Unsolved, Value,
    Var, follows_from, solve_closed, solve_stepwise,
};
use crate::expr::Frame;
use crate::mechanics::failure::{Outcome, undecided};
use crate::mechanics::kinematics::{Evaluate, Kinematics};
use crate::mechanics::lazy::Lazy;
use crate::model::{ConstraintKind, Duty};

pub struct Constraints<'a> {
    pub kinematics: &'a Kinematics<'a>,
    /// A generic state on the constraints.
    pub point: Point,
    /// One that does not act in this phase is empty.
    pub rows: Vec<Row>,
    /// Those rows as they would act.
    idle: FxHashMap<usize, Outcome<Row>>,
    /// For each coordinate of the model, the rows it stands in and its index in their gradients.
    pub columns: Vec<Vec<(usize, usize)>>,
    /// Of the equations that tie the state's coordinates and speeds. A chart has used up those on positions.
    pub locus: Rc<Locus>,
    /// For each row that depends on earlier ones: those, and itself.
    pub redundant: Vec<Vec<usize>>,
    rank_proof: Lazy<bool>,
}

impl<'a> Constraints<'a> {
    pub fn new(kinematics: &'a Kinematics<'a>, evaluator: &dyn Evaluate) -> Outcome<Self> {
        let system = kinematics.system;
        let (mut rows, mut columns) = (Vec::new(), vec![Vec::new(); kinematics.variables.model.len()]);
        let mut idle = FxHashMap::default();
        for (index, constraint) in system.constraints.iter().enumerate() {
            let row = evaluator
                .value(&constraint.function, Frame::Model)
                .and_then(|function| Row::new(constraint, function, kinematics));
            let row = row.map_err(|failure| failure.located(constraint.span));
            if system.acts(constraint) != Some(true) {
                idle.insert(index, row);
                rows.push(Row::default());
                continue;
            }
            let row = row?;
            for (entry, slope) in row.gradient.iter().enumerate() {
                columns[slope.coordinate].push((index, entry));
            }
            rows.push(row);
        }
        match &system.chart {
            Some(chart) => check_chart(chart, &rows, kinematics, evaluator)?,
            None => shorten_rows(&mut rows, kinematics),
        }
        let mut equations = Vec::new();
        for (constraint, row) in system.constraints.iter().zip(&rows).filter(|(own, _)| system.binds(own)) {
            if constraint.kind != ConstraintKind::Velocity {
                equations.push(kinematics.in_chart(&row.function)?);
            }
            let on_speeds = row.on_speeds(kinematics)?;
            equations.push(if constraint.duty == Duty::Always {
                on_speeds
            } else {
                vanishing_part(&on_speeds, kinematics)
            });
        }
        let locus = Rc::new(Locus::new(equations, false, &kinematics.assumed));
        let point = kinematics.sample_on(locus.equations())?;
        let on_earlier =
            row_dependencies(&rows, &point).into_iter().enumerate().filter(|(row, _)| !idle.contains_key(row));
        let redundant = on_earlier.filter_map(|(row, on)| Some(on?.into_iter().chain([row]).collect())).collect();
        Ok(Self { kinematics, point, rows, idle, columns, locus, redundant, rank_proof: Lazy::default() })
    }

    /// Whether it acts or not.
    pub fn row(&self, index: usize) -> Outcome<&Row> {
        self.idle.get(&index).map_or(Ok(&self.rows[index]), |own| own.as_ref().map_err(Clone::clone))
    }

    /// The equation of a row on the accelerations. That of one which does not act says that its multiplier is zero.
    pub fn on_accelerations(&self, index: usize) -> Outcome<Value> {
        match self.idle.contains_key(&index) {
            true => Ok(self.kinematics.variables.multipliers[index].into()),
            false => self.rows[index].on_accelerations(self.kinematics),
        }
    }

    /// One entry of DGᵀΛ.
    pub fn reaction(&self, coordinate: usize) -> Value {
        let part = |&(row, entry): &(usize, usize)| {
            &self.rows[row].gradient[entry].in_chart * &self.kinematics.variables.multipliers[row].into()
        };
        self.columns[coordinate].iter().map(part).sum()
    }

    /// R·q′, which on the constraints is −Λ·drift.
    pub fn power(&self) -> Value {
        self.rows
            .iter()
            .zip(&self.kinematics.variables.multipliers)
            .map(|(row, multiplier)| -&(&row.drift * &(*multiplier).into()))
            .sum()
    }

    /// Whether exact algebra shows a value without initial values zero on the constraints.
    pub fn shows_zero(&self, value: &Value) -> bool {
        self.locus.shows_zero(value)
            || !self.point.shows_nonzero(value, Scrutiny::Quick)
                && follows_from(value, self.locus.equations(), Budget::of(LAST_RESORT_WORK))
    }

    /// Whether it is zero all over the constraints; `None` if neither the sample nor exact algebra tells.
    pub fn is_zero(&self, value: &Value) -> Option<bool> {
        if self.point.shows_nonzero(value, Scrutiny::Quick) {
            Some(false)
        } else if value.unfolded(Budget::of(PROOF_WORK)).is_some_and(|value| self.shows_zero(&value)) {
            Some(true)
        } else {
            let is_strict = value.definite(&self.kinematics.assumed).is_some_and(Definite::is_strict);
            (is_strict || self.point.shows_nonzero(value, Scrutiny::Thorough)).then_some(false)
        }
    }

    pub fn check_divisors(&self, value: &Value) -> Outcome<()> {
        for factor in value.denominator().iter().map(|(factor, _)| Value::from(factor.clone())) {
            match self.is_zero(&factor) {
                Some(true) => return Err(Undefined::DivisionByZero.into()),
                // One with symbols in it goes into the conditions of a form; a number has no such way out.
                None if factor.symbols().is_empty() => return Err(undecided("a divisor here is zero").into()),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn rank(&self) -> usize {
        self.rows.len() - self.idle.len() - self.redundant.len()
    }

    /// The sample shows that the rank is no less. Exact algebra must show that it is no more.
    pub fn rank_is_proved(&self) -> Outcome<bool> {
        self.rank_proof.get(|| self.prove_rank()).copied()
    }

    /// The rank as a result, which must be more than what the sample suggests.
    pub fn proved_rank(&self) -> Outcome<usize> {
        Ok(self.rank_is_proved()?.then(|| self.rank()).ok_or_else(|| undecided("some constraints are dependent"))?)
    }

    fn prove_rank(&self) -> Outcome<bool> {
        let system = self.kinematics.system;

        for mut set in self.redundant.clone() {
            // The chart's own tangents lie in the kernel of the position constraints.
            if !set.iter().any(|index| system.binds(&system.constraints[*index])) {
                continue;
            }
            let Some(dependent) = set.pop() else { continue };
            let others = set.iter().map(|index| self.rows[*index].on_speeds(self.kinematics));
            let on_positions =
                self.locus.equations().iter().filter(|equation| !equation.has(SymbolKind::Speed)).cloned().map(Ok);
            let equations = on_positions.chain(others).collect::<Outcome<Vec<_>>>()?;
            let dependent = self.rows[dependent].on_speeds(self.kinematics)?;
            if !Triangular::new(&equations, priority, PROOF_WORK / 10, &self.kinematics.assumed).shows_zero(&dependent)
                && !follows_from(&dependent, &equations, Budget::of(LAST_RESORT_WORK))
                // Where a constraint only touches the others, they have a double root.
                && !follows_from(&(&dependent * &dependent), &equations, Budget::of(LAST_RESORT_WORK))
                && !Triangular::new(&equations, priority, PROOF_WORK, &self.kinematics.assumed).shows_zero(&dependent)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs a linear solve whose coefficients are taken on the constraints.
    pub fn on_locus<T>(&self, solve: impl FnOnce(&Domain) -> T) -> T {
        solve(&Domain {
            assumed: &self.kinematics.assumed,
            point: &self.point,
            tidy: &|value| self.locus.shorten(value),
            shows_zero: &|value| !value.any_var(Var::is_intermediate) && self.locus.shows_zero(value),
        })
    }

    /// In closed form if that is short, and else in steps.
    pub fn solve_either_way(&self, equations: &[Value], unknowns: &[Var]) -> Outcome<Vec<Value>> {
        Ok(self.on_locus(|domain| {
            match solve_closed(equations, unknowns, domain, Effort::readable(equations.len())) {
                Err(Unsolved::TooLarge) => solve_stepwise(equations, unknowns, 0, domain),
                closed => closed,
            }
        })?)
    }
}

/// Without the factors that the assumptions keep from zero, so that a speed which must vanish is seen to.
fn vanishing_part(value: &Value, kinematics: &Kinematics) -> Value {
    let factors = (!value.is_zero()).then(|| value.numerator().factors_by_relations().1);
    let factors = factors.into_iter().flatten().map(|(factor, _)| Value::from(factor));
    let may_vanish = |factor: &Value| !factor.definite(&kinematics.assumed).is_some_and(Definite::is_strict);
    factors.filter(may_vanish).reduce(|a, b| &a * &b).unwrap_or_else(|| value.clone())
}

/// Without a chart, uses the position constraints on entries with roots: the gradient of |A| is A/l.
fn shorten_rows(rows: &mut [Row], kinematics: &Kinematics) {
    let has_roots =
        |slope: &Entry| slope.in_chart.any_var(|var| !var.is_symbol() && var.kind() >= SymbolKind::Coordinate);
    if !rows.iter().flat_map(|row| &row.gradient).any(has_roots) {
        return;
    }
    let on_positions =
        rows.iter().zip(&kinematics.system.constraints).filter(|(_, own)| own.kind != ConstraintKind::Velocity);
    let functions: Vec<_> = on_positions.map(|(row, _)| row.function.clone()).collect();
    let shortener = Shortener::new(&functions, &kinematics.assumed);
    for row in rows {
        row.gradient.iter_mut().for_each(|slope| slope.in_chart = shortener.shorten(&slope.in_chart));
        row.drift = shortener.shorten(&row.drift);
    }
}
