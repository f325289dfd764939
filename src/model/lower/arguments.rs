//! The arguments of a quantity, each read as the type that its row demands.

use super::derivative::unnamed;
use super::lowerer::Lowerer;
use super::memory::Stage;
use super::slot::Slot;
use super::value::Type;
use crate::diagnostic::Span;
use crate::expr::quantity::{
    Argument, ArgumentType, BodyVector, Coordinates, End, Equation, Location, Operand, Operands, Order, Over, Position,
    Subject, Unknown, Variation,
};
use crate::expr::{ConstraintId, Expr, Name};
use crate::model::facts::Uses;
use crate::model::part::PartKind;
use crate::resolve::{Node, Outcome, Role, Stop, Tree, advise, refuse};

const HIGHEST_ORDER: i64 = 12;

/// A quantity as it is written.
#[derive(Clone, Copy)]
pub struct Call<'t> {
    pub name: &'static str,
    pub trees: &'t [Tree],
    pub span: Span,
}

impl Lowerer<'_> {
    /// `tree` is `None` for an argument that is left out.
    pub(super) fn argument(
        &mut self,
        wanted: ArgumentType,
        tree: Option<&Tree>,
        earlier: &[Argument],
        call: Call,
    ) -> Outcome<Argument> {
        Ok(match (wanted, tree, earlier.last()) {
            (ArgumentType::Constraint, Some(tree), _) => Argument::Constraint(self.row(tree)?),
            (ArgumentType::Constraints, _, _) => Argument::Constraints(tree.map(|tree| self.rows(tree)).transpose()?),
            (ArgumentType::Coordinate, Some(tree), _) => Argument::Coordinate(self.model_coordinate(tree)?),
            (ArgumentType::Variation, Some(tree), before) => {
                let coordinate = self.coordinate(tree)?;
                let uses = match before {
                    Some(Argument::Position(position)) => self.uses(&position.0),
                    _ => Uses::NOTHING,
                };
                let frame = self.frame_for(uses, &Expr::symbol(&coordinate), call.trees[0].span.to(tree.span))?;
                Argument::Variation(Variation { coordinate, frame })
            }
            (ArgumentType::Subject, Some(tree), _) => Argument::Subject(self.subject(tree)?),
            (ArgumentType::Subjects, _, Some(Argument::Constraint(row))) => {
                Argument::Subjects(self.subjects(*row, tree, call.span)?)
            }
            (ArgumentType::Attitude, Some(tree), _) => Argument::Attitude(self.axes(tree)?.attitude),
            (ArgumentType::Bodies, None, _) => Argument::Bodies(None),
            (ArgumentType::Bodies, Some(tree), _) => match self.subject(tree) {
                Ok(Subject::Body(body)) => Argument::Bodies(Some(body)),
                Err(Stop::Reported) => return Err(Stop::Reported),
                _ => {
                    return refuse(
                        format!("expected a particle or a body, but found `{}`", self.quote(tree.span)),
                        tree.span,
                    );
                }
            },
            (ArgumentType::Location, Some(tree), _) => Argument::Location(self.location(tree)?),
            (ArgumentType::Touch, Some(tree), _) => Argument::Touch(self.touch(tree)?),
            (ArgumentType::Friction, Some(tree), _) => Argument::Friction(self.friction(tree)?),
            (ArgumentType::Pose, Some(tree), _) => {
                let pose = self.axes(tree)?;
                if pose.centre.len() == 1 {
                    let name = &pose.attitude.name;
                    return refuse(
                        format!("`{name}` moves on a line, so its points have no place in the plane"),
                        tree.span,
                    );
                }
                Argument::Pose(pose)
            }
            (ArgumentType::BodyVector, Some(tree), Some(before)) => {
                Argument::BodyVector(self.body_vector(tree, before)?)
            }
            (ArgumentType::Equation, Some(Tree { node: Node::Equation(left, right), .. }), _) => {
                Argument::Equation(Equation { left: self.scalar(left)?, right: self.scalar(right)? })
            }
            (ArgumentType::Equation, Some(tree), _) => Argument::Equation(self.becoming(tree)?),
            (ArgumentType::Intermittent, Some(tree), _) => Argument::Intermittent(self.intermittent(tree, call)?),
            (ArgumentType::Unknown, Some(tree), _) => Argument::Unknown(self.unknown(tree)?),
            (ArgumentType::Steady, _, _) => Argument::Steady(self.steady(&call.trees[earlier.len()..], call)?),
            (ArgumentType::Operand, Some(tree), _) if matches!(call.name, "series" | "limit") => {
                Argument::Operand(Operand(self.scalar(tree).map(|of| self.as_solutions(&of))?))
            }
            (ArgumentType::Operand, Some(tree), _) => Argument::Operand(Operand(self.scalar(tree)?)),
            (ArgumentType::Operands, Some(tree), _) => Argument::Operands(Operands(self.lower(tree)?.parts().to_vec())),
            (ArgumentType::Coordinates, _, _) => {
                let names = call.trees[earlier.len()..].iter().map(|tree| self.coordinate(tree));
                Argument::Coordinates(Coordinates(names.collect::<Outcome<_>>()?))
            }
            (ArgumentType::Expansion, Some(tree), Some(Argument::Operand(of))) => {
                Argument::Expansion(self.expansion(tree, &of.0, call)?)
            }
            (ArgumentType::Order, Some(tree), _) => match self.whole(tree)? {
                order @ 0..=HIGHEST_ORDER => Argument::Order(Order(order as u32)),
                _ => return refuse(format!("the order of a series is from 0 to {HIGHEST_ORDER}"), tree.span),
            },
            (ArgumentType::Count, None, _) => Argument::Count(None),
            (ArgumentType::Count, Some(tree), _) => match self.whole(tree)? {
                count @ 1..=HIGHEST_ORDER => Argument::Count(Some(Order(count as u32))),
                _ => return refuse(format!("instants are counted from 1 to {HIGHEST_ORDER}"), tree.span),
            },
            (ArgumentType::Over, Some(tree), Some(Argument::Operand(of))) => {
                Argument::Over(Over(self.variable(tree, &of.0)?))
            }
            (ArgumentType::OverOrTime, _, Some(Argument::Operand(of))) => {
                Argument::OverOrTime(tree.map(|tree| self.variable(tree, &of.0).map(Over)).transpose()?)
            }
            (ArgumentType::End, Some(tree), _) => Argument::End(End(self.end(tree)?)),
            (ArgumentType::Mounted, Some(tree), _) => Argument::Mounted(self.mounted(tree)?),
            (ArgumentType::Square, Some(tree), _) => Argument::Square(self.square(tree)?),
            _ => return refuse(format!("`{}` does not take these arguments", call.name), call.span),
        })
    }

    /// An argument for each row or component of what is written.
    pub(super) fn each_argument(&mut self, wanted: ArgumentType, tree: &Tree, call: Call) -> Outcome<Vec<Argument>> {
        if wanted == ArgumentType::Constraint {
            return Ok(self.rows(tree)?.into_iter().map(Argument::Constraint).collect());
        }
        let value = self.lower(tree)?;
        if self.uses_of(value.parts()).any(Uses::SPEED | Uses::DYNAMICS) {
            let message = format!("`{}` takes a position, but this depends on speeds", call.name);
            return advise(message, tree.span, "use `diff` instead");
        }
        Ok(value.parts().iter().map(|part| Argument::Position(Position(part.clone()))).collect())
    }

    /// A position in the space that the bodies move in.
    pub fn location(&mut self, tree: &Tree) -> Outcome<Location> {
        let slot = Slot::geometric("a position");
        let value = self.value_in(
            if self.stage == Stage::Questions { slot.and(Uses::CHART | Uses::SYSTEM | Uses::INITIAL) } else { slot },
            tree,
        )?;
        let wanted = self.memory.space.dimension.map_or(value.ty(), Type::in_space);
        match value.widened(wanted) {
            value if value.ty() == wanted && wanted.size() <= 3 => Ok(Location(value.parts().to_vec())),
            value => refuse(format!("a position here is {wanted}, but this is {}", value.ty()), tree.span),
        }
    }

    pub(super) fn coordinate(&mut self, tree: &Tree) -> Outcome<Name> {
        let value = self.lower(tree)?;
        let is_coordinate = |name: &&Name| self.role(name).is_some_and(Role::is_coordinate);
        match unnamed(&value.into_expr()).as_symbol().filter(is_coordinate) {
            Some(name) => Ok(name.clone()),
            None => refuse(format!("expected a coordinate, but found `{}`", self.quote(tree.span)), tree.span),
        }
    }

    pub(super) fn model_coordinate(&mut self, tree: &Tree) -> Outcome<Name> {
        let name = self.coordinate(tree)?;
        if self.role(&name) == Some(Role::Coordinate) {
            return Ok(name);
        }
        let message = format!("`{name}` is new in the chart, and the constraints are not written with it");
        advise(message, tree.span, "name a coordinate of the model, or a particle or body")
    }

    fn subject(&mut self, tree: &Tree) -> Outcome<Subject> {
        match self.named_body(tree)? {
            Some(_) if !self.memory.space.is_whole(self.system) => Err(Stop::Reported),
            Some(body) => Ok(Subject::Body(body)),
            None => self.model_coordinate(tree).map(Subject::Coordinate),
        }
    }

    fn subjects(&mut self, row: ConstraintId, on: Option<&Tree>, span: Span) -> Outcome<Vec<Subject>> {
        let (constraint, incidence) = (&self.system.constraints[row], &self.system.incidence);
        let (all, coordinates) =
            (incidence.subjects(row, &constraint.by_name), incidence.row_coordinates(row).to_vec());
        self.log.charge(all.len() * coordinates.len(), span)?;
        let is_part = |index: &usize| !matches!(self.system.parts[*index].kind, PartKind::Rough(_));
        let Some(on) = on else {
            return Ok(if self.memory.parts.get(&constraint.name).is_some_and(is_part) { Vec::new() } else { all });
        };
        match self.subject(on)? {
            Subject::Coordinate(name) if coordinates.contains(&name) => Ok(vec![Subject::Coordinate(name)]),
            body if all.contains(&body) => Ok(vec![body]),
            _ => {
                let label = self.system.constraints[row].label();
                refuse(format!("`{label}` does not involve `{}`", self.quote(on.span)), on.span)
            }
        }
    }

    fn body_vector(&mut self, tree: &Tree, body: &Argument) -> Outcome<BodyVector> {
        let attitude = match body {
            Argument::Pose(pose) => &pose.attitude,
            Argument::Attitude(attitude) => attitude,
            _ => return refuse("a body must stand before a vector in its axes", tree.span),
        };
        let length = if attitude.is_planar { 2 } else { 3 };
        let value = self.lower(tree)?.widened(Type::Vector(length));
        if value.ty() != Type::Vector(length) {
            let name = &attitude.name;
            let message =
                format!("a vector in the axes of `{name}` has {length} components, but this is {}", value.ty());
            return refuse(message, tree.span);
        }
        self.log.charge(attitude.turns.len(), tree.span)?;
        Ok(BodyVector(value.parts().to_vec()))
    }

    fn unknown(&mut self, tree: &Tree) -> Outcome<Unknown> {
        let wanted = self.scalar(tree)?;
        if self.uses(&wanted).less(Uses::UNIT) == Uses::NOTHING {
            let message = format!("`{}` is a number, and cannot be solved for", self.quote(tree.span));
            return advise(message, tree.span, "solve for a name, or a term such as `cos θ`");
        }
        Ok(Unknown(wanted))
    }
}
