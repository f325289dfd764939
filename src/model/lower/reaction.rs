//! Constraint forces: on a coordinate or a body, and along a constraint's gradient.

use std::ops::Range;

use super::Value;
use super::value::times;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Frame, Name, Quantity};
use crate::model::builder::{Builder, Outcome, Stage, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::read::{Builtin, Node, Tree};
use crate::model::{Body, ConstraintKind, Load, Seat, Sense, Shape};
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
        let body = self.named_body(on)?;
        let along = |builder: &Self, coordinate: &Name| {
            let involved = builder.mechanism.rows_with(coordinate).iter();
            let chosen = involved.filter(|row| rows.as_ref().is_none_or(|rows| rows.contains(*row)));
            Expr::sum(chosen.map(|row| Expr::quantity(Quantity::Multiplier(*row)) * jacobian(*row, coordinate)))
        };
        let force = match body {
            None => self.model_coordinate(on).map(|coordinate| along(self, &coordinate).into()),
            Some(body) if rows.is_none() && !self.is_cartesian(body)? => self.unbalanced_force(body, on.span),
            Some(body) => self.gradient(body, on.span, along),
        }?;
        self.charge(force.parts().iter().map(|part| part.children().len()).sum(), on.span)?;
        Ok(force)
    }

    pub(super) fn normal(&mut self, builtin: Builtin, constraint: &Tree, on: Option<&Tree>) -> Outcome<Expr> {
        let row = self.row(constraint)?;
        let involved = self.mechanism.row_coordinates[row].clone();
        let moves = |builder: &Self, body: usize| {
            builder.mechanism.bodies[body].moved_by.iter().any(|name| involved.contains(name))
        };
        let (mut bodies, coordinates) = match on.map(|on| Ok::<_, Stop>((on, self.named_body(on)?))).transpose()? {
            None => {
                (involved.iter().flat_map(|name| self.mechanism.bodies_with(name)).copied().collect(), involved.clone())
            }
            Some((_, Some(body))) => (vec![body], Vec::new()),
            Some((on, None)) => (Vec::new(), vec![self.model_coordinate(on)?]),
        };
        bodies.sort_unstable();
        bodies.dedup();
        bodies.retain(|body| moves(self, *body));
        self.charge(bodies.len() * involved.len(), constraint.span)?;
        let mut squares = Vec::new();
        for body in bodies {
            let entry =
                |_: &Self, name: &Name| if involved.contains(name) { jacobian(row, name) } else { Expr::number(0) };
            let gradient = self.gradient(body, constraint.span, entry)?;
            squares.push((self.mechanism.bodies[body].name.clone(), gradient.dot(&gradient)));
        }
        if squares.is_empty() {
            let coordinates = coordinates.into_iter().filter(|name| involved.contains(name));
            squares.extend(coordinates.map(|name| (name.clone(), jacobian(row, &name).squared())));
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
    fn gradient(&mut self, body: usize, span: Span, along: impl Fn(&Self, &Name) -> Expr) -> Outcome<Value> {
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

    /// m r″ less the forces that are applied to the body.
    fn unbalanced_force(&mut self, body: usize, span: Span) -> Outcome<Value> {
        let Body { name, mass, position, .. } = self.body(body)?;
        if self.stage < Stage::Questions {
            return advise(
                format!("a load cannot hold the total reaction on `{name}`"),
                span,
                "use `normal(…)` or `tension(…)`",
            );
        }
        let mut applied: Vec<Value> =
            vec![self.system.gravity.iter().map(|field| times(mass.clone(), field.clone())).collect()];
        self.charge(self.system.loads.len() + self.system.potential.len() + self.system.dissipation.len(), span)?;
        for load in self.system.loads.clone() {
            applied.extend(self.share_of_load(body, &load, span)?);
        }
        let potentials = self.system.potential.iter().map(|term| (term.clone(), false));
        let terms: Vec<_> = potentials.chain(self.system.dissipation.iter().map(|term| (term.clone(), true))).collect();
        for (term, by_speed) in terms {
            let along = |name: &Name| {
                let variable = if by_speed { Expr::symbol(name).rate() } else { Expr::symbol(name) };
                -term.value.clone().partial(variable, Frame::Model)
            };
            applied.extend(self.share(body, &self.coordinates_in([&term.value]), along, (span, term.span))?);
        }
        let mut parts = Vec::new();
        for (axis, part) in position.iter().enumerate() {
            let speed = self.rate_of(part);
            let inertial = times(mass.clone(), self.rate_of(&speed));
            let forces = applied.iter().filter_map(|force| force.parts().get(axis));
            parts.push(Expr::sum([inertial].into_iter().chain(forces.map(|force| -force.clone()))));
        }
        Ok(parts.into_iter().collect())
    }

    fn share_of_load(&mut self, body: usize, load: &Load, span: Span) -> Outcome<Option<Value>> {
        let Seat::Place(place) = &load.on else { return Ok(None) };
        let (seat, force): (Value, Value) = (place.iter().cloned().collect(), load.value.iter().cloned().collect());
        let is_angle = |body: &Body| matches!(&body.shape, Shape::Planar { angle, .. } if std::slice::from_ref(angle) == &place[..]);
        if let Some(owner) = self.mechanism.owners.get(&seat) {
            return Ok((*owner == body).then_some(force));
        }
        if self.system.bodies.iter().any(is_angle) {
            return Ok(None);
        }
        let along = |name: &Name| force.dot(&seat.map(|part| part.clone().partial(Expr::symbol(name), Frame::Model)));
        self.share(body, &self.coordinates_in(place), along, (span, load.span))
    }

    /// The part that acts on this body of a generalised force along these coordinates.
    fn share(
        &mut self,
        body: usize,
        coordinates: &[Name],
        along: impl Fn(&Name) -> Expr,
        (asked, source): (Span, Span),
    ) -> Outcome<Option<Value>> {
        let Body { name, position, .. } = self.body(body)?;
        let felt: Vec<_> =
            self.mechanism.bodies[body].moved_by.iter().filter(|name| coordinates.contains(name)).cloned().collect();
        if felt.is_empty() {
            return Ok(None);
        }
        let entry = |name: &Name| if felt.contains(name) { along(name) } else { Expr::number(0) };
        let is_component = |name: &Name| {
            let parts = self.system.bodies.iter().flat_map(|body| &body.position);
            parts.filter(|part| part.as_symbol() == Some(name)).count() == 1
        };
        if coordinates.iter().all(is_component) {
            return Ok(Some(position.iter().map(|part| part.as_symbol().map_or(Expr::number(0), entry)).collect()));
        }
        let own = self.mechanism.own_coordinates(body);
        let moving = position.iter().filter(|part| self.uses(part).any(Uses::COORDINATE)).count();
        if own.len() == moving && felt.iter().all(|name| own.contains(name)) {
            return self.gradient(body, asked, |_, name| entry(name)).map(Some);
        }
        let error =
            Diagnostic::input(format!("the reaction on `{name}` needs every force that is applied to it")).at(asked);
        let error = error.label(source, "this gives a generalised force, but not where it acts or which way");
        Err(error.hint(format!("write it as `force on {name}: (…)`")).into())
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
