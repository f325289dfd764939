//! The value of an expression along one of the ways that a motion may go.

use std::cell::RefCell;

use super::branch::{Branch, is_known};
use super::walk::Walk;
use crate::algebra::{Value, Var};
use crate::derivation::During;
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Calculus, Equation, Restricted};
use crate::expr::{Expr, Kind, Quantity};
use crate::mechanics::closed_forms::{ClosedForms, in_variables, not_found, of_impact};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, unknowns_in};
use crate::mechanics::layers::Layers;
use crate::model::{Changes, Given, Phase, Target};

/// A result that differs from phase to phase is given for so many.
const MOST_PHASES: usize = 4;
/// So many instants that meet a `where` are compared.
const INSTANTS: usize = 3;

#[derive(Clone, PartialEq)]
pub struct Piece {
    pub components: Vec<Value>,
    /// It holds where none of these is negative.
    pub conditions: Vec<Value>,
    /// `None` if it holds in every phase.
    pub during: Option<During<Value>>,
}

/// The start, the first phase, and each event with its time if that is known.
pub type Course = (Given, Phase, Vec<(Option<Value>, Changes)>);

/// One branch of one statement.
pub struct Run<'r, 'a> {
    pub layers: &'a Layers<'a>,
    /// What the statement fixes.
    pub fixed: &'r Phase,
    pub branch: &'r Branch,
    /// The longest that has been walked.
    pub course: RefCell<Option<Course>>,
}

/// Ends a branch in which what is asked for does not exist.
macro_rules! existing {
    ($found:expr) => {
        match $found? {
            Some(found) => found,
            None => return Ok(None),
        }
    };
}

fn known(value: Value) -> Outcome<Value> {
    Some(value).filter(is_known).ok_or_else(|| not_found("value"))
}

fn is_of_instant(kind: &Kind) -> bool {
    kind.as_impact().is_some() || kind.as_mode().is_some()
}

impl<'r, 'a> Run<'r, 'a> {
    fn walk<T>(&self, given: &Given, work: impl FnOnce(&mut Walk<'r, 'a>) -> Outcome<T>) -> Outcome<T> {
        let start = given.keeping(Target::holds_throughout);
        let mut walk = Walk::new(self.layers, self.fixed, &start, self.branch)?;
        let (found, mut course) = (work(&mut walk)?, self.course.borrow_mut());
        // The event at which it has stopped belongs to the story, though no result rests on it.
        drop(walk.is_due.then(|| walk.cross()));
        if course.as_ref().is_none_or(|own| own.2.len() < walk.events.len()) {
            let events = walk.events.into_iter().map(|(time, changes)| (known(time).ok(), changes));
            *course = Some((start, walk.first, events.collect()));
        }
        Ok(found)
    }

    /// Whether it changes along a motion. It has no operator over time in it.
    fn moves(&self, expr: &Expr) -> Outcome<bool> {
        let of_rows = |kind: &Kind| {
            kind.as_quantity().is_some_and(|own| self.layers.plain.kinematics.system.opening_in(own).next().is_some())
        };
        if expr.contains(|kind| is_of_instant(kind) || of_rows(kind)) {
            return Ok(true);
        }
        let value = self.layers.plain.evaluator.value(expr, crate::expr::Frame::Chart)?;
        Ok(value.symbols().into_iter().any(|own| own.kind() >= crate::algebra::SymbolKind::Time))
    }

    pub fn pieces(&self, components: &[Expr], given: &Given, listed: Option<&[Expr]>) -> Outcome<Option<Vec<Piece>>> {
        let given = &existing!(self.with_values_found(given));
        let mut explicit = Vec::new();
        for own in components {
            explicit.push(existing!(self.explicit(own, given)));
        }
        let moves = explicit.iter().map(|own| self.moves(own)).collect::<Outcome<Vec<_>>>()?.contains(&true);
        if moves && given.holds_throughout() {
            return self.walk(given, |walk| self.by_phase(walk, &explicit, listed)).map(Some);
        }
        let (laws, mut components) = (self.layers.plain, existing!(self.values(&explicit, given)));
        for (value, listed) in components.iter_mut().zip(listed.into_iter().cycle()) {
            let constants = laws.restrictions.by(&given.keeping(Target::is_constant))?;
            *value = in_variables(laws, value, listed, &constants)?.unwrap_or(value.clone());
        }
        Ok(Some(vec![Piece { components, conditions: Vec::new(), during: None }]))
    }

    /// The given with a closed form for each value that is found, but for an instant.
    fn with_values_found(&self, given: &Given) -> Outcome<Option<Given>> {
        let mut explicit = given.clone();
        for own in explicit.0.iter_mut().filter(|own| own.target != Target::Time) {
            own.value = existing!(self.explicit(&own.value, &given.plain()));
        }
        Ok(Some(explicit))
    }

    /// With a closed form in the place of each root and operator.
    fn explicit(&self, expr: &Expr, given: &Given) -> Outcome<Option<Expr>> {
        let mut found = Ok(Some(()));
        let explicit = expr.replace(|node| {
            let quantity = node.kind().as_quantity().filter(|own| own.is_implicit() && !is_of_instant(node.kind()))?;
            if let Ok(Some(())) = found {
                match self.of_node(node, quantity, given) {
                    Ok(Some(value)) => return Some(value),
                    other => found = other.map(|_| None),
                }
            }
            Some(node.clone())
        });
        Ok(found?.map(|()| explicit))
    }

    fn value(&self, expr: &Expr, given: &Given) -> Outcome<Option<Value>> {
        let given = &existing!(self.with_values_found(given));
        Ok(existing!(self.values(&[existing!(self.explicit(expr, given))], given)).pop())
    }

    fn of_node(&self, node: &Expr, quantity: &Quantity, outer: &Given) -> Outcome<Option<Expr>> {
        let layers = self.layers;
        let given = &layers.plain.kinematics.system.given_within(quantity, outer);
        match quantity {
            Quantity::Restricted(Restricted::Where { of, .. }) => {
                return Ok(self.value(&of.0, given)?.map(|own| own.plain()));
            }
            Quantity::Calculus(own) if node.kind().is_over_time() => {
                return Ok(self.over_time(own, given)?.map(|own| own.plain()));
            }
            _ => {}
        }
        let (mut explicit, earlier) = (quantity.clone(), self.branch.presumed.borrow().len());
        for argument in explicit.exprs_mut().into_iter().filter(|own| own.infinite_side().is_none()) {
            *argument = existing!(self.value(argument, given)).plain();
        }
        let Kind::Quantity(_, component) = node.kind() else { return Ok(None) };
        let (constants, mut closed) = (given.keeping(Target::holds_throughout), Vec::new());
        let value = ClosedForms::new(layers, layers.plain).in_closed_form(
            &Expr::component(explicit, *component),
            &constants,
            &mut closed,
        )?;
        let read = |expr: &Expr| layers.plain.evaluator.solved(expr);
        // What was presumed of an unknown must hold of its solution, and of an operator's variable it would have to hold throughout.
        let bound: Vec<Var> = match quantity {
            Quantity::Calculus(own) => read(&own.operand().1)?.symbols().into_iter().collect(),
            Quantity::Roots(own) => {
                own.unknowns().iter().map(read).collect::<Outcome<Vec<_>>>()?.iter().flat_map(Value::symbols).collect()
            }
            _ => Vec::new(),
        };
        for margin in self.branch.presumed.borrow_mut()[earlier..]
            .iter_mut()
            .filter(|own| bound.iter().any(|var| own.holds(*var)))
        {
            let unknown = node
                .kind()
                .as_solve()
                .and_then(|(_, unknown)| read(unknown).ok()?.as_var())
                .ok_or_else(|| not_found("operator"))?;
            *margin = margin.at(unknown, &read(&value)?, &layers.plain.kinematics.assumed)?;
        }
        closed
            .iter()
            .flat_map(|own| &own.presumed)
            .try_for_each(|own| read(own).map(|margin| self.branch.presume(margin)))?;
        Ok(Some(value))
    }

    fn over_time(&self, quantity: &Calculus, given: &Given) -> Outcome<Option<Value>> {
        let operand = existing!(self.explicit(&quantity.operand().0, given));
        let found = self.walk(given, |walk| {
            Ok(Some(match quantity {
                Calculus::When { equation, count } => {
                    let equation = existing!(self.equation(equation, given));
                    return Ok(walk
                        .go_to(&equation, count.as_ref().map_or(1, |own| own.0))?
                        .then(|| walk.leg.time.clone()));
                }
                Calculus::Maximum { .. } => walk.extreme(&operand, 1)?.0,
                Calculus::Minimum { .. } => walk.extreme(&operand, -1)?.0,
                Calculus::Argmax { .. } => walk.extreme(&operand, 1)?.1,
                Calculus::Argmin { .. } => walk.extreme(&operand, -1)?.1,
                Calculus::Limit { at, .. } if at.centre.infinite_side() == Some(1) => walk.limit(&operand)?,
                Calculus::Period => walk.period()?,
                _ => return Err(not_found("operator")),
            }))
        });
        found?.map(known).transpose()
    }

    fn equation(&self, own: &Equation, given: &Given) -> Outcome<Option<Equation>> {
        Ok(Some(Equation {
            left: existing!(self.explicit(&own.left, given)),
            right: existing!(self.explicit(&own.right, given)),
        }))
    }

    /// Of explicit expressions, at the instant that is given.
    fn values(&self, all: &[Expr], given: &Given) -> Outcome<Option<Vec<Value>>> {
        let (laws, start) = (self.layers.plain, given.keeping(Target::holds_throughout));
        if !all.iter().map(|own| self.moves(own)).collect::<Outcome<Vec<_>>>()?.contains(&true) {
            return all
                .iter()
                .map(|own| laws.restrictions.by(&start)?.apply(&laws.evaluator.solved(own)?))
                .collect::<Outcome<_>>()
                .map(Some);
        }
        let Some(time) = given.value_of(&Target::Time) else { return self.at_each_instant(all, given) };
        let time = if let Kind::Named(_, inner) = time.kind() { inner } else { time };
        let (equation, count) = match time.kind().as_quantity() {
            Some(Quantity::Calculus(Calculus::When { equation, count })) => {
                (existing!(self.equation(equation, &start)), count.as_ref().map_or(1, |own| own.0))
            }
            _ => {
                let time = existing!(self.value(time, &start));
                (Equation { left: Expr::time(), right: time.plain() }, u32::from(!time.is_zero()))
            }
        };
        self.walk(given, |walk| walk.go_to(&equation, count)?.then(|| self.now(walk, all)).transpose())
    }

    /// Where values of the state pick out the instants, the result must be the same at each.
    fn at_each_instant(&self, all: &[Expr], given: &Given) -> Outcome<Option<Vec<Value>>> {
        let entries = given.0.iter().filter(|own| !own.target.holds_throughout());
        let residuals: Vec<Expr> = entries.map(|own| own.target.expr() - own.value.clone()).collect();
        let (first, mut found) = (residuals.first().ok_or_else(|| not_found("value"))?, None);
        self.walk(given, |walk| {
            let (mut there, mut count) = (Some(walk.clone()), 0);
            while let Some(now) = there {
                if residuals.iter().map(|own| now.leg.now(own)).collect::<Outcome<Vec<_>>>()?.iter().all(Value::is_zero)
                {
                    let values = self.now(&now, all)?;
                    if *found.get_or_insert(values.clone()) != values {
                        return Err(Diagnostic::limit("this differs between the instants that meet the `where`")
                            .hint("choose one, as in `t = when(y = 0)`")
                            .into());
                    }
                    count += 1;
                }
                there = match walk.next_zero(first) {
                    Ok(next) if count < INSTANTS => next,
                    Err(failure) if found.is_none() => return Err(failure),
                    _ => {
                        self.branch.is_guided.set(true);
                        None
                    }
                };
            }
            Ok(found)
        })
    }

    fn now(&self, walk: &Walk<'r, 'a>, all: &[Expr]) -> Outcome<Vec<Value>> {
        let own = |expr: &Expr| {
            let mut failure = None;
            let explicit = expr.replace(|node| {
                let value = of_impact(walk.leg.layers, walk.leg.laws, node.kind().as_impact()?, &walk.leg);
                Some(value.map_err(|own| failure = Some(own)).unwrap_or_default().plain())
            });
            failure.map_or_else(|| known(walk.leg.now(&explicit)?), Err)
        };
        all.iter().map(own).collect()
    }

    /// In the state or in time, for each of the first phases.
    fn by_phase(&self, walk: &mut Walk<'r, 'a>, all: &[Expr], listed: Option<&[Expr]>) -> Outcome<Vec<Piece>> {
        let plain = self.layers.plain;
        let is_of_state = |own: &Expr| {
            !own.contains(is_of_instant)
                && walk
                    .leg
                    .laws
                    .evaluator
                    .value(own, crate::expr::Frame::Chart)
                    .is_ok_and(|own| unknowns_in(&own).is_empty())
        };
        let has_friction = |own: &Expr| {
            own.contains(|kind| {
                matches!(kind.as_quantity(), Some(Quantity::Parts(crate::expr::quantity::Parts::Friction { .. })))
            })
        };
        if listed.is_none() && all.iter().all(|own| is_of_state(own) && !has_friction(own)) {
            let start = plain.restrictions.by(&walk.leg.start)?;
            let components =
                all.iter().map(|own| start.apply(&plain.evaluator.solved(own)?)).collect::<Outcome<_>>()?;
            return Ok(vec![Piece { components, conditions: Vec::new(), during: None }]);
        }
        let mut pieces: Vec<Piece> = Vec::new();
        for phase in 0..MOST_PHASES {
            let components = match self.in_phase(walk, all, listed) {
                Err(failure) if phase == 0 => return Err(failure),
                Err(_) => break,
                Ok(components) => components,
            };
            let from = Some(walk.leg.time.clone()).filter(|own| phase > 0 && is_known(own));
            let goes_on = if walk.is_due { Ok(true) } else { walk.advance(None) }.ok();
            let until = Some(walk.leg.time.clone()).filter(|own| goes_on == Some(true) && is_known(own));
            let same = pieces
                .last_mut()
                .filter(|last| last.components == components && until.is_some())
                .and_then(|last| last.during.as_mut());
            match same.filter(|last| last.until.is_some()) {
                Some(last) => last.until = until,
                None => {
                    let during = (phase > 0 || goes_on != Some(false)).then_some(During { phase, from, until });
                    pieces.push(Piece { components, conditions: Vec::new(), during });
                }
            }
            if goes_on != Some(true) || !walk.cross().is_ok_and(|changes| !changes.is_empty()) {
                break;
            }
        }
        Ok(pieces)
    }

    fn in_phase(&self, walk: &Walk<'r, 'a>, all: &[Expr], listed: Option<&[Expr]>) -> Outcome<Vec<Value>> {
        let leg = &walk.leg;
        // The initial values are those of the first phase alone.
        let restriction =
            leg.laws.restrictions.by(&leg.start.keeping(|target| target.is_constant() || walk.events.is_empty()))?;
        let own = |expr: &Expr| match (restriction.shorten(&leg.read(expr)?)?, listed) {
            (value, None) => Ok(value),
            (value, Some([only])) if *only == Expr::time() => {
                let since = leg.along(&value, &leg.solution()?).ok_or_else(|| not_found("motion in time"))?;
                known(since.at(leg.clock(), &(&Value::from(leg.clock()) - &leg.time), &leg.laws.kinematics.assumed)?)
            }
            (value, Some(listed)) => {
                let written = in_variables(leg.laws, &value, listed, &restriction)??;
                Some(written)
                    .filter(|own| walk.events.is_empty() || !crate::mechanics::kinematics::has_initial_values(own))
                    .ok_or_else(|| not_found("value"))
            }
        };
        all.iter().map(own).collect()
    }
}
