//! What the search for closed forms needs of a mechanism. The equations are differentiated on the graph, and multiplied
//! out only at the steady state.

use std::cell::RefCell;

use super::given::Values;
use super::model::Multibody;
use super::quantities::entry;
use crate::algebra::graph::{Id, Images, Kinds};
use crate::algebra::{SymbolKind, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Steady;
use crate::expr::{Expr, Kind, Name};
use crate::mechanics::closed_forms::{Mechanism, Pencil, not_found};
use crate::mechanics::failure::{Failure, Outcome, listed};
use crate::model::{Assignment, ConstraintKind, Given, Target};

/// An operand, or an entry at the steady state, may multiply out to so many terms.
const MOST_TERMS: usize = 600;

impl Mechanism for RefCell<Multibody<'_>> {
    fn in_state(&self, expr: &Expr, given: &Given) -> Outcome<Expr> {
        let is_of_state = |kind: &Kind| match kind {
            Kind::Symbol(name) => self.borrow().system.parameters.iter().all(|own| own.name != *name),
            _ => matches!(kind, Kind::Quantity(..) | Kind::Rate(_) | Kind::Partial { .. }),
        };
        if expr.infinite_side().is_some() || !expr.contains(is_of_state) {
            return Ok(expr.clone());
        }
        let body = &mut *self.borrow_mut();
        let (value, mut values) = (body.read(expr).and_then(|own| body.solved(own))?, body.values(given)?);
        let value = values.apply(body, value)?;
        let is_free = values.equations.iter().all(|own| *own == Id::ZERO) && !given.has_start() && !body.is_tied(value);
        if body.graph.has(value, Kinds::MOVING) && !is_free {
            return Err(Failure::Declined);
        }
        Ok(body.graph.expanded(value, MOST_TERMS).ok_or_else(|| not_found("operand"))?.plain())
    }

    fn pencil(&self, about: &Steady, given: &Given, exponent: Var) -> Outcome<Pencil> {
        let body = &mut *self.borrow_mut();
        body.pencil(&body.system.with_speeds(about, given), given, exponent)
    }
}

impl Multibody<'_> {
    fn steady_values(&mut self, about: &Steady, given: &Given) -> Outcome<Values> {
        let mut all = given.keeping(Target::is_constant);
        let positions = || about.positions.iter().chain(&about.guesses);
        all.0.extend(
            positions()
                .map(|(name, value)| Assignment { target: Target::Coordinate(name.clone()), value: value.clone() }),
        );
        let mut values = self.values(&all)?;
        let plain = about.speeds.iter().map(|(name, value)| Expr::symbol(name).rate() - value.clone());
        let resting = positions().filter(|own| about.speed_of(&own.0).is_none()).map(|own| Expr::symbol(&own.0).rate());
        for setting in about.named_speeds.iter().map(|own| own.residual()).chain(plain).chain(resting) {
            let setting = self.read(&setting).and_then(|own| self.reduced(own))?;
            values.impose(self, setting)?;
        }
        for speed in self.independent_speeds() {
            if values.apply(self, speed)? == speed {
                values.add(self, vec![(speed, Id::ZERO)]);
            }
        }
        Ok(values)
    }

    /// How each dependent position changes with these others.
    fn following(&mut self, functions: &[Id], varied: &[Id], dependent: &[Id]) -> Outcome<Vec<Vec<(Id, Id)>>> {
        let change = |index| self.symbol(Expr::symbol(&Name::subscripted("·change", index)), SymbolKind::Multiplier);
        let changes: Vec<Id> = (0..dependent.len()).map(change).collect();
        let direction = |own: &Id| {
            let mut moved = Images::of(
                &self.graph,
                dependent.iter().copied().zip(changes.iter().copied()).chain([(*own, Id::ONE)]),
            );
            let equations: Vec<Id> =
                functions.iter().map(|function| self.graph.derivative(*function, &mut moved)).collect();
            let rates = self.graph.solve(&equations, &changes).ok_or(Failure::Declined)?;
            Ok(dependent.iter().copied().zip(rates).chain([(*own, Id::ONE)]).collect())
        };
        varied.iter().map(direction).collect()
    }

    fn pencil(&mut self, about: &Steady, given: &Given, exponent: Var) -> Outcome<Pencil> {
        let (system, equations, speeds) = (self.system, self.equations()?, self.independent_speeds());
        if !self.ties().is_empty() || equations.forcing.iter().any(|own| self.graph.has(*own, Kinds::MULTIPLIERS)) {
            return Err(Failure::Declined);
        }
        let rows = system
            .eliminating_rows()
            .into_iter()
            .map(|row| &system.constraints[row])
            .filter(|row| row.kind != ConstraintKind::Velocity);
        let functions = self.read_all(&Vec::from_iter(rows.map(|row| row.function.clone())))?;
        let functions = self.reduced_all(&functions)?;
        let (held, named) =
            (self.graph.symbols(functions.clone()), || about.positions.iter().chain(&about.guesses).map(|own| &own.0));
        let dependent: Vec<&Name> =
            system.dependent_positions.iter().filter(|name| held.contains(&self.position(name))).collect();
        let open: Vec<&&Name> = dependent.iter().filter(|name| named().all(|own| own != **name)).collect();
        if !open.is_empty() {
            let error =
                Diagnostic::input(format!("the constraints may give {} several values in this state", listed(&open)));
            return Err(error.hint(format!("add a guess for each, as in `{} ≈ 0.5`", open[0])).into());
        }
        let dependent: Vec<Id> = dependent.into_iter().map(|name| self.position(name)).collect();
        let varied: Vec<Id> =
            named().filter(|name| !system.dependent_positions.contains(name)).map(|name| self.position(name)).collect();
        let rates = varied.iter().map(|own| self.reduced_rate(*own)).collect::<Outcome<Vec<_>>>()?;
        let (directions, mut values) =
            (self.following(&functions, &varied, &dependent)?, self.steady_values(about, given)?);
        let unsettled = values.equations.clone();
        let mut there = |own: &mut Self, node: Id| {
            let node = values.apply(own, node)?;
            own.graph.expanded(node, MOST_TERMS).ok_or_else(|| not_found("linearised motion"))
        };
        // If it is not seen to be steady, as where a guess is not exact, the numerical route looks into that.
        for node in functions.iter().chain(&equations.forcing).chain(&rates).chain(&unsettled) {
            if !there(self, *node)?.is_zero() {
                return Err(not_found("steady state"));
            }
        }

        // A position whose rate is an independent speed has that speed's column, times s.
        let paired: Vec<Option<usize>> = rates.iter().map(|rate| speeds.iter().position(|own| own == rate)).collect();
        let unpaired: Vec<usize> = (0..varied.len()).filter(|index| paired[*index].is_none()).collect();
        let s = Value::from(exponent);
        let functions: Vec<Id> =
            equations.forcing.iter().copied().chain(unpaired.iter().map(|index| rates[*index])).collect();
        let mut slopes = |own: &mut Self, direction: Vec<(Id, Id)>, inertia: Vec<Id>| {
            let (mut direction, mut column) = (Images::of(&own.graph, direction), Vec::new());
            for (function, inertia) in functions.iter().zip(inertia) {
                let slope = own.graph.derivative(*function, &mut direction);
                column.push(&there(own, slope)? - &(&s * &there(own, inertia)?));
            }
            Outcome::Ok(column)
        };
        let mut columns: Vec<Vec<Value>> = Vec::new();
        for (index, speed) in speeds.iter().enumerate() {
            let inertia =
                (0..functions.len()).map(|row| equations.mass.get(row).map_or(Id::ZERO, |own| entry(own, index)));
            columns.push(slopes(self, vec![(*speed, Id::ONE)], inertia.collect())?);
        }
        for (index, direction) in directions.into_iter().enumerate() {
            let is_own = |row: usize| row.checked_sub(speeds.len()).is_some_and(|own| unpaired[own] == index);
            let column = slopes(
                self,
                direction,
                (0..functions.len()).map(|row| if is_own(row) { Id::ONE } else { Id::ZERO }).collect(),
            )?;
            match paired[index] {
                Some(speed) => {
                    columns[speed].iter_mut().zip(column).for_each(|(own, slope)| *own = &(&s * own) + &slope)
                }
                None => columns.push(column),
            }
        }
        let matrix = (0..functions.len()).map(|row| columns.iter().map(|own| own[row].clone()).collect()).collect();
        Ok(Pencil { matrix, freedoms: varied.len() })
    }
}
