//! Frames, and the position and turn of whatever may be `on` one.

use super::lowerer::Lowerer;
use super::slot::Slot;
use super::value::{Type, Value};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::{Attitude, BodyVector, Kinematic, Pose, Turn};
use crate::expr::{Expr, Function, Kind, Name};
use crate::model::Joint;
use crate::resolve::{Field, Fields, InstanceId, Outcome, Role, Statement, Stop, Tree, WrittenTurn, advise, refuse};

/// A statement with fields.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub name: &'a Name,
    pub fields: &'a Fields,
    pub span: Span,
}

impl<'a> Declaration<'a> {
    pub fn required(&self, field: Field) -> Outcome<&'a Tree> {
        self.fields.get(field).ok_or_else(|| self.lacks(field).into())
    }

    pub fn lacks(&self, field: Field) -> Diagnostic {
        self.fields.explained(Diagnostic::input(format!("`{}` has no `{}`", self.name, field.word())).at(self.span))
    }
}

impl<'a> Lowerer<'a> {
    /// The statement in hand.
    pub fn declaration(&self) -> Outcome<Declaration<'a>> {
        let instance = self.instance;
        match (&*instance.statement, &instance.name) {
            (
                Statement::Body(fields)
                | Statement::Frame(fields)
                | Statement::Part(_, fields)
                | Statement::Constraint(_, fields),
                Some(name),
            ) => Ok(Declaration { name, fields, span: instance.span }),
            _ => Err(Stop::Reported),
        }
    }

    /// Of a rigid body or a frame.
    pub fn axes(&mut self, tree: &Tree) -> Outcome<Pose> {
        let name = self.head_name(tree)?.filter(|name| self.local(name).is_none());
        if let Some((name, Role::Frame(id))) = name.and_then(|name| self.role(&name).map(|role| (name, role))) {
            self.name(&name, tree.span)?;
            return self.memory.space.frames.get(&(id, self.keeps_bodies)).cloned().ok_or(Stop::Reported);
        }
        let Some(id) = self.named_body(tree)? else {
            self.lower(tree)?;
            return refuse(format!("expected the name of a body, but found `{}`", self.quote(tree.span)), tree.span);
        };
        let body = self.body(id)?;
        match body.attitude() {
            Some(attitude) => Ok(Pose { centre: body.position, attitude }),
            None => advise(
                format!("`{}` is a particle, and does not turn", body.name),
                tree.span,
                "declare a rigid body with `body`",
            ),
        }
    }

    pub fn frame(&self, id: InstanceId) -> Outcome<Pose> {
        self.memory.space.frames.get(&(id, false)).cloned().ok_or(Stop::Reported)
    }

    /// Reads the statement in hand as this frame's.
    pub(super) fn origin(&mut self, id: InstanceId) -> Outcome<Value> {
        let declaration = self.declaration()?;
        let (fields, parent) = (declaration.fields, self.parent(declaration.fields)?);
        let centre = match (fields.get(Field::At), &parent) {
            (Some(at), _) => self.placed(at, parent.as_ref())?,
            (None, Some(parent)) => parent.centre.clone(),
            (None, None) if fields.rotation.is_some() => vec![Expr::number(0); 3],
            (None, None) if fields.get(Field::Angle).is_some() => vec![Expr::number(0); 2],
            (None, None) => return Err(declaration.lacks(Field::At).into()),
        };
        let centre = self.displaced(declaration.name, centre);
        let turns = self.turns(declaration, centre.len(), parent.as_ref())?;
        let attitude = Attitude { name: declaration.name.clone(), turns, is_planar: centre.len() < 3 };
        self.memory.space.frames.insert((id, self.keeps_bodies), Pose { centre: centre.clone(), attitude });
        Ok(Value::from_components(centre))
    }

    pub fn parent(&mut self, fields: &Fields) -> Outcome<Option<Pose>> {
        fields.get(Field::On).map(|tree| self.axes(tree)).transpose()
    }

    /// The position in space of what is written in the parent's axes.
    pub fn placed(&mut self, at: &Tree, parent: Option<&Pose>) -> Outcome<Vec<Expr>> {
        let value = self.value_in(Slot::geometric("a position"), at)?;
        let offset =
            parent.map_or(value.clone(), |parent| value.widened(Type::in_space(parent.centre.len()))).parts().to_vec();
        match parent {
            _ if offset.len() > 3 => {
                refuse(format!("a position has 1, 2 or 3 components, but this has {}", offset.len()), at.span)
            }
            None => Ok(offset),
            Some(Pose { centre, attitude }) if centre.len() != offset.len() => {
                let message = format!(
                    "a position on `{}` has {} components, but this has {}",
                    attitude.name,
                    centre.len(),
                    offset.len()
                );
                refuse(message, at.span)
            }
            Some(Pose { centre, attitude })
                if centre.len() == 1
                    || attitude.turns.iter().flat_map(Turn::parts).all(|angle| angle.is_integer(0))
                    || offset.iter().all(|part| part.is_integer(0)) =>
            {
                Ok(centre.iter().zip(offset).map(|(centre, offset)| centre.clone() + offset).collect())
            }
            Some(pose) => {
                self.log.charge(offset.len() * pose.attitude.turns.len(), at.span)?;
                let point = Kinematic::Point { pose: pose.clone(), offset: BodyVector(offset) };
                Ok((0..pose.centre.len()).map(|axis| Expr::component(point.clone(), axis)).collect())
            }
        }
    }

    /// From the axes of space, by way of the parent's. In the plane there is one.
    pub(super) fn turns(
        &mut self,
        declaration: Declaration,
        dimension: usize,
        parent: Option<&Pose>,
    ) -> Outcome<Vec<Turn>> {
        let (angle, rotation) = (declaration.fields.get(Field::Angle), declaration.fields.rotation.as_ref());
        let (wrong, span, hint) = match dimension {
            3 => ("angle", angle.map(|angle| angle.span), "a body in space has a `rotation`, such as `rotation rz(φ)`"),
            _ => (
                "rotation",
                rotation.map(|rotation| rotation.span),
                "a body in the plane has an `angle`; one in space has a position of three components",
            ),
        };
        if let Some(span) = span {
            return advise(format!("`{wrong}` does not suit the position of `{}`", declaration.name), span, hint);
        }
        let mut turns = parent.map(|parent| parent.attitude.turns.clone()).unwrap_or_default();
        if let Some(angle) = angle {
            turns.push(Turn::About { axis: 2, angle: self.scalar_in(Slot::geometric("an angle"), angle)? });
        }
        for turn in rotation.iter().flat_map(|own| &own.turns) {
            turns.extend(self.turn(turn)?);
        }
        if self.memory.displaced.as_ref() == Some(declaration.name) {
            let axes = if dimension == 3 { 0..3 } else { 2..3 };
            turns.splice(..0, axes.map(|axis| Turn::About { axis, angle: Joint::turn(axis) }));
        }
        Ok(match dimension {
            3 => turns,
            _ => vec![Turn::About { axis: 2, angle: Expr::sum(turns.iter().flat_map(Turn::parts).cloned()) }],
        })
    }

    fn turn(&mut self, turn: &WrittenTurn) -> Outcome<Vec<Turn>> {
        Ok(match turn {
            WrittenTurn::Principal(axis, angle) => {
                vec![Turn::About { axis: *axis, angle: self.scalar_in(Slot::geometric("an angle"), angle)? }]
            }
            WrittenTurn::About(axis, angle) => {
                let direction = self.value_in(Slot::geometric("an axis"), axis)?;
                match (direction.ty(), direction.parts()) {
                    (Type::Vector(3), [x, y, z])
                        if [x, y, z].iter().any(|own| self.rational(own).is_none_or(|it| it != 0)) =>
                    {
                        about([x, y, z], self.scalar_in(Slot::geometric("an angle"), angle)?)
                    }
                    _ => return refuse("an axis is a vector of three components, not all zero", axis.span),
                }
            }
            WrittenTurn::Quaternion(trees) => {
                let [a, b, c, d] = trees.each_ref().map(|tree| self.scalar_in(Slot::geometric("a quaternion"), tree));
                let parts = [a?, b?, c?, d?];
                if parts.iter().all(|part| self.rational(part).is_some_and(|it| it == 0)) {
                    return refuse("a quaternion cannot be zero", trees[0].span.to(trees[3].span));
                }
                vec![Turn::Quaternion(Box::new(parts))]
            }
        })
    }

    /// In the reading in which one joint gives way.
    pub(super) fn displaced(&self, name: &Name, position: Vec<Expr>) -> Vec<Expr> {
        if self.memory.displaced.as_ref() != Some(name) {
            return position;
        }
        position.into_iter().enumerate().map(|(axis, own)| own + Joint::shift(axis)).collect()
    }
}

/// The turns that take z to the axis, the turn about z, and the first ones undone.
fn about([x, y, z]: [&Expr; 3], angle: Expr) -> Vec<Turn> {
    let bearing = |across: &Expr, along: &Expr| match (across.kind(), along.kind()) {
        (Kind::Call(Function::Sin, a), Kind::Call(Function::Cos, b)) if a == b => a[0].clone(),
        _ => Expr::new(Kind::Call(Function::Atan2, vec![across.clone(), along.clone()])),
    };
    let tilts = match (x.is_integer(0), y.is_integer(0)) {
        (_, true) => vec![(1, bearing(x, z))],
        (true, _) => vec![(0, -bearing(y, z))],
        _ => {
            let reach = Expr::call(Function::Sqrt, x.clone().squared() + z.clone().squared());
            vec![(1, bearing(x, z)), (0, -bearing(y, &reach))]
        }
    };
    let undone = tilts.iter().rev().map(|(axis, tilt)| (*axis, -tilt.clone()));
    let all = tilts.iter().cloned().chain([(2, angle)]).chain(undone);
    all.map(|(axis, angle)| Turn::About { axis, angle }).collect()
}
