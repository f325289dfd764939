//! Constraint forces: on a coordinate or a body, and along a constraint's gradient.

use std::ops::Range;

use super::Value;
use super::value::times;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Frame, Name, Quantity};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::read::{Builtin, Node, Tree};
use crate::model::{Body, Constraint, ConstraintKind, Sense};
use crate::syntax::spelling::nearest;

impl Builder<'_> {
    /// The constraint that a label names, and the index left over to pick a row of it.
    pub(super) fn constraint_name<'t>(&mut self, stem: &Name, indices: &'t [Tree]) -> Outcome<(Name, &'t [Tree])> {
        let whole = self.indexed_name(stem, indices)?;
        let (first, last) = indices.split_at(indices.len().saturating_sub(1));
        let shorter = self.indexed_name(stem, first)?;
        let is_vector = self.mechanism.rows.get(&shorter).is_some_and(|rows| rows.len() > 1);
        let known = |name| self.scope.constraints.contains_key(name);
        Ok(if is_vector || (!known(&whole) && known(&shorter)) { (shorter, last) } else { (whole, &[]) })
    }

    pub(super) fn rows(&mut self, tree: &Tree) -> Outcome<Range<usize>> {
        let Node::Label(stem, indices) = &tree.node else {
            return refuse("expected the name of a constraint", tree.span);
        };
        let (name, component) = self.constraint_name(stem, indices)?;
        let Some(rows) = self.mechanism.rows.get(&name).cloned() else {
            return Err(self.no_constraint(&name, stem, tree.span));
        };
        let [index] = component else { return Ok(rows) };
        let place = self.whole(index)?;
        match usize::try_from(place).ok().filter(|place| (1..=rows.len()).contains(place)) {
            Some(place) => Ok(rows.start + place - 1..rows.start + place),
            None if rows.len() == 1 => refuse(format!("`{name}` is one equation, and has no row {place}"), tree.span),
            None => refuse(format!("`{name}` has no row {place}: they run from 1 to {}", rows.len()), tree.span),
        }
    }

    fn no_constraint(&self, name: &Name, stem: &Name, span: Span) -> Stop {
        if self.scope.constraints.contains_key(name) || self.scope.doubtful.contains(stem) {
            return Stop::Reported;
        }
        let error = self.with_indices(Diagnostic::input(format!("no constraint is named `{name}`")), span);
        let mut known: Vec<_> = self.scope.constraints.keys().collect();
        known.sort();
        let known: Vec<_> = known.into_iter().map(Name::to_string).collect();
        Stop::Refused(match nearest(&name.to_string(), &known) {
            Some(near) if name == stem => error.hint(format!("did you mean `{near}`?")),
            _ if known.is_empty() => error.hint("this file declares no constraint"),
            _ if known.len() > 8 => error.hint(format!("the constraints are {}, …", known[..8].join(", "))),
            _ => error.hint(format!("the constraints are {}", known.join(", "))),
        })
    }

    pub(super) fn row(&mut self, tree: &Tree) -> Outcome<usize> {
        let rows = self.rows(tree)?;
        if rows.len() == 1 {
            return Ok(rows.start);
        }
        let name = self.quote(tree.span);
        let hint = format!("name one row, as in `{name}[1]`, or ask for the whole force with `reaction({name}, …)`");
        advise(format!("`{name}` is a vector equation of {} rows", rows.len()), tree.span, hint)
    }

    /// Of these rows, or of all.
    pub(super) fn reaction(&mut self, rows: Option<Range<usize>>, on: &Tree) -> Outcome<Value> {
        let multiplier = |row: usize| Expr::quantity(Quantity::Multiplier(row));
        let along = |builder: &Self, coordinate: &Name| {
            let involved = builder.mechanism.rows_with(coordinate).iter();
            let chosen = involved.filter(|row| rows.as_ref().is_none_or(|rows| rows.contains(*row)));
            Expr::sum(chosen.map(|row| multiplier(*row) * jacobian(*row, coordinate)))
        };
        let force = match (self.named_body(on)?, rows.clone()) {
            (None, _) => self.model_coordinate(on).map(|coordinate| along(self, &coordinate).into())?,
            (Some(body), _) if self.is_cartesian(body)? => self.gradient(body, on.span, along)?,
            (Some(body), None) => self.unbalanced_force(body, on.span)?,
            (Some(body), Some(rows)) => {
                let mut parts = Vec::new();
                for row in rows {
                    let gradient = self.row_gradient(row, body, on.span)?;
                    parts.push((gradient.map(|slope| times(multiplier(row), slope.clone())), on.span));
                }
                self.add(parts)?
            }
        };
        self.charge(force.parts().iter().map(|part| part.children().len()).sum(), on.span)?;
        Ok(force)
    }

    /// A row's G with the bodies freed, if it reaches their centres through their names alone.
    fn freed_row(&mut self, row: usize) -> Outcome<Option<Expr>> {
        let Constraint { function, component, .. } = self.system.constraints[row].clone();
        let Some(freed) = self.freed(self.mechanism.row_statements[row], &[function])? else { return Ok(None) };
        let freed = freed.parts().get(component.unwrap_or(1) - 1).cloned();
        let moves_a_centre = |name: &Name| {
            self.mechanism.bodies_with(name).iter().any(|body| self.mechanism.bodies[*body].moved_by.contains(name))
        };
        Ok(freed.filter(|freed| !self.named_coordinates(std::slice::from_ref(freed)).iter().any(moves_a_centre)))
    }

    /// ∇G by a body's position.
    fn row_gradient(&mut self, row: usize, body: usize, span: Span) -> Outcome<Value> {
        if !self.is_cartesian(body)?
            && let Some(freed) = self.freed_row(row)?
        {
            return self.freed_gradient(&freed, body, self.system.constraints[row].kind == ConstraintKind::Velocity);
        }
        self.gradient(body, span, |builder, name| {
            let is_involved = builder.mechanism.row_coordinates[row].contains(name);
            if is_involved { jacobian(row, name) } else { Expr::number(0) }
        })
    }

    /// The moving bodies whose centres a row acts on, in the order of the file.
    fn bodies_under(&mut self, row: usize) -> Outcome<Vec<usize>> {
        let mechanism = &self.mechanism;
        let moved = |name| {
            mechanism.bodies_with(name).iter().filter(move |body| mechanism.bodies[**body].moved_by.contains(name))
        };
        let mut bodies: Vec<_> = mechanism.row_coordinates[row].iter().flat_map(moved).copied().collect();
        bodies.sort_unstable();
        bodies.dedup();
        if !bodies.iter().all(|body| self.is_cartesian(*body).unwrap_or(true))
            && let Some(freed) = self.freed_row(row)?
        {
            let named = self.centres_in(&freed);
            bodies.retain(|body| named.contains(body));
        }
        Ok(bodies)
    }

    pub(super) fn normal(&mut self, builtin: Builtin, constraint: &Tree, on: Option<&Tree>) -> Outcome<Expr> {
        let row = self.row(constraint)?;
        let (mut bodies, mut coordinates) = (self.bodies_under(row)?, self.mechanism.row_coordinates[row].clone());
        self.charge(bodies.len() * coordinates.len(), constraint.span)?;
        if let Some(on) = on {
            let body = self.named_body(on)?;
            let coordinate = if body.is_none() { Some(self.model_coordinate(on)?) } else { None };
            bodies.retain(|other| Some(*other) == body);
            coordinates.retain(|other| Some(other) == coordinate.as_ref());
        }
        let mut squares = Vec::new();
        for body in bodies {
            let gradient = self.row_gradient(row, body, constraint.span)?;
            squares.push((self.mechanism.bodies[body].name.clone(), gradient.dot(&gradient)));
        }
        if squares.is_empty() {
            squares.extend(coordinates.into_iter().map(|name| (name.clone(), jacobian(row, &name).squared())));
        }
        let (label, kind) = (self.system.constraints[row].label(), self.system.constraints[row].kind);
        if let Some(on) = on.filter(|_| squares.is_empty()) {
            return refuse(format!("`{label}` does not involve `{}`", self.quote(on.span)), on.span);
        }
        let reversed = builtin == Builtin::Tension && kind != ConstraintKind::OneSided;
        let sense = Sense { constraint: row, reversed, parts: squares.iter().map(|(name, _)| name.clone()).collect() };
        let normal = Expr::quantity(Quantity::Multiplier(row))
            * Expr::quantity(Quantity::Steepness { constraint: row, squares });
        let force = if reversed { -normal } else { normal };
        self.mechanism.senses.insert(force.clone(), sense);
        Ok(force)
    }

    /// Whether each component of the position is a coordinate that is the body's own.
    fn is_cartesian(&self, body: usize) -> Outcome<bool> {
        let (own, position) = (self.mechanism.own_coordinates(body), self.body(body)?.position);
        Ok(own.len() == position.len()
            && position.iter().all(|part| part.as_symbol().is_some_and(|name| own.contains(name))))
    }

    /// The force at a body's centre that has these generalised components along its own coordinates.
    pub(super) fn gradient(&mut self, body: usize, span: Span, along: impl Fn(&Self, &Name) -> Expr) -> Outcome<Value> {
        let Body { name, position, .. } = self.body(body)?;
        let own = self.mechanism.own_coordinates(body);
        let moving: Vec<_> =
            (0..position.len()).filter(|axis| self.uses(&position[*axis]).any(Uses::COORDINATE)).collect();
        let mut force = vec![Expr::number(0); position.len()];
        if self.mechanism.bodies[body].moved_by.iter().all(|coordinate| along(self, coordinate).is_integer(0)) {
            return Ok(force.into_iter().collect());
        }
        if own.len() != moving.len() {
            let message = format!(
                "`{name}` has no gradient: its position is not an invertible function of coordinates of its own"
            );
            let hint = format!("name a coordinate in place of `{name}`, or ask for the total, `reaction({name})`");
            return advise(message, span, hint);
        }
        let slope = |coordinate: &Name, part: &Expr| match part.as_symbol() {
            Some(symbol) => Expr::number(i32::from(symbol == coordinate)),
            None if !self.coordinates_in([part]).contains(coordinate) => Expr::number(0),
            None => part.clone().partial(Expr::symbol(coordinate), Frame::Model),
        };
        let matrix: Vec<Vec<_>> =
            own.iter().map(|name| moving.iter().map(|axis| slope(name, &position[*axis])).collect()).collect();
        let whole = determinant(&matrix);
        if whole.is_integer(0) {
            return refuse(
                format!("`{name}` has no gradient: its coordinates do not move it in every direction"),
                span,
            );
        }
        for (column, axis) in moving.into_iter().enumerate() {
            let mut replaced = matrix.clone();
            replaced.iter_mut().zip(&own).for_each(|(row, name)| row[column] = along(self, name));
            let above = determinant(&replaced);
            force[axis] = if above.is_integer(0) { above } else { above / whole.clone() };
        }
        Ok(force.into_iter().collect())
    }
}

fn jacobian(row: usize, coordinate: &Name) -> Expr {
    Expr::quantity(Quantity::Jacobian(row, coordinate.clone()))
}

fn determinant(matrix: &[Vec<Expr>]) -> Expr {
    let Some((first, rest)) = matrix.split_first() else { return Expr::number(1) };
    let cofactor = |(column, entry): (usize, &Expr)| {
        let minor: Vec<_> = rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect();
        let term = times(entry.clone(), determinant(&minor));
        if column % 2 == 0 { term } else { -term }
    };
    Expr::sum(first.iter().enumerate().map(cofactor))
}
