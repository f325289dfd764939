//! Particles and rigid bodies, which are read when their names are first used.

use super::axes::Declaration;
use super::by_name::named_body;
use super::lowerer::Lowerer;
use super::slot::Slot;
use super::value::{Type, Value};
use crate::diagnostic::Span;
use crate::expr::quantity::{Figure, Outline, Parts, Pose, Turn};
use crate::expr::{BodyId, Expr};
use crate::model::facts::Uses;
use crate::model::system::{Body, Shape};
use crate::resolve::{Field, Outcome, Role, Stop, Tree, advise, refuse};

impl Lowerer<'_> {
    pub fn named_body(&mut self, tree: &Tree) -> Outcome<Option<BodyId>> {
        let Some(name) = self.head_name(tree)?.filter(|name| self.local(name).is_none()) else { return Ok(None) };
        let Some(Role::Body(body)) = self.role(&name) else { return Ok(None) };
        self.name(&name, tree.span).map(|_| Some(body))
    }

    /// One whose name has been used.
    pub fn body(&self, id: BodyId) -> Outcome<Body> {
        let body = self.memory.space.bodies[id].clone().ok_or(Stop::Reported)?;
        Ok(if self.keeps_bodies { named_body(body, id) } else { body })
    }

    /// Reads the statement in hand as this body's.
    pub(super) fn position(&mut self, id: BodyId) -> Outcome<Value> {
        let body = self.read_body(self.declaration()?)?;
        let position = Value::from_components(body.position.clone());
        self.memory.space.dimension.get_or_insert(body.position.len());
        self.memory.space.bodies[id] = Some(body);
        Ok(position)
    }

    fn read_body(&mut self, declaration: Declaration) -> Outcome<Body> {
        let Declaration { name, fields, span } = declaration;
        let mass =
            self.attempt(|lowerer| lowerer.magnitude(Slot::geometric("a mass"), declaration.required(Field::Mass)?));
        let (parent, is_rigid) = (self.parent(fields)?, fields.keyword == "body");
        let position = match (fields.get(Field::At), &parent) {
            (None, Some(parent)) => parent.centre.clone(),
            _ => self.placed(declaration.required(Field::At)?, parent.as_ref())?,
        };
        let position = self.displaced(name, position);
        let outline = self.outline(declaration, position.len())?;
        let known = mass.clone().unwrap_or(Expr::number(0));
        let shape = match is_rigid {
            true => {
                self.shape(declaration, (position.len(), parent.as_ref()), outline.as_ref().map(|own| (own, &known)))?
            }
            false => Shape::Point,
        };
        let exchange =
            fields.get(Field::Exchange).map(|tree| self.exchange(tree, &known, position.len())).transpose()?;
        let on = parent.map(|own| own.attitude.name);
        Ok(Body { name: name.clone(), mass: mass.ok_or(Stop::Reported)?, position, shape, outline, on, exchange, span })
    }

    /// A scalar that cannot be negative.
    pub fn magnitude(&mut self, slot: Slot, tree: &Tree) -> Outcome<Expr> {
        let value = self.scalar_in(slot, tree)?;
        self.check_not_negative(&value, slot.what, tree.span).map(|()| value)
    }

    pub fn check_not_negative(&mut self, value: &Expr, what: &str, span: Span) -> Outcome<()> {
        match self.rational(value) {
            Some(number) if number < 0 => refuse(format!("{what} cannot be negative"), span),
            _ => Ok(()),
        }
    }

    fn exchange(&mut self, tree: &Tree, mass: &Expr, dimension: usize) -> Outcome<Vec<Expr>> {
        let slot = Slot::geometric("the velocity of the matter exchanged").and(Uses::SPEED);
        let velocity = self.value_in(slot, tree)?.widened(Type::in_space(dimension));
        if velocity.ty() != Type::in_space(dimension) {
            return refuse(
                format!("this is a velocity, and so {}, but it is {}", Type::in_space(dimension), velocity.ty()),
                tree.span,
            );
        } else if !self.uses(mass).any(Uses::MOTION) && !self.log.has_errors() {
            return advise(
                "this particle's mass is constant, so it exchanges nothing",
                tree.span,
                "write how it varies, as in `mass M - q t`",
            );
        }
        Ok(velocity.parts().to_vec())
    }

    fn outline(&mut self, declaration: Declaration, dimension: usize) -> Outcome<Option<Outline>> {
        let Some((figure, trees, span)) = &declaration.fields.shape else { return Ok(None) };
        if *figure == Figure::Box && trees.len() < dimension {
            return advise(
                "a box in space has three sides",
                *span,
                "write `box(a, b, c)`, with 0 for the thickness of a plate",
            );
        }
        let sizes = trees.iter().map(|tree| self.magnitude(Slot::constant("a size"), tree)).collect::<Outcome<_>>()?;
        Ok(Some(Outline { figure: *figure, sizes }))
    }

    fn shape(
        &mut self,
        declaration: Declaration,
        (dimension, parent): (usize, Option<&Pose>),
        uniform: Option<(&Outline, &Expr)>,
    ) -> Outcome<Shape> {
        let fields = declaration.fields;
        let rotation = self.turns(declaration, dimension, parent)?;
        if fields.get(Field::Angle).is_none() && fields.rotation.is_none() && parent.is_none() {
            return Err(declaration.lacks(if dimension == 3 { Field::Rotation } else { Field::Angle }).into());
        }
        let (turns, count) = (
            self.memory.displaced.is_none() && rotation.iter().any(|own| self.uses_of(own.parts()).any(Uses::MOTION)),
            if dimension == 3 { 3 } else { 1 },
        );
        let given = match (fields.get(Field::Inertia), uniform) {
            (Some(tree), _) => return self.with_inertia(tree, dimension, rotation),
            (None, Some((outline, mass))) => {
                let moment = |axis| mass.clone() * Expr::component(Parts::Gyration { outline: outline.clone() }, axis);
                (3 - count..3).map(moment).collect()
            }
            (None, None) if turns => {
                return Err(declaration
                    .lacks(Field::Inertia)
                    .hint("or give a uniform body its shape, as in `shape disc(a)`")
                    .into());
            }
            (None, None) => vec![Expr::number(0); count],
        };
        Ok(match <[Expr; 3]>::try_from(given) {
            Ok(inertia) => Shape::Spatial { inertia, products: no_products(), rotation },
            Err(mut one) => Shape::Planar { inertia: one.remove(0), angle: rotation[0].parts()[0].clone() },
        })
    }

    fn with_inertia(&mut self, tree: &Tree, dimension: usize, rotation: Vec<Turn>) -> Outcome<Shape> {
        let value = self.lower_any(tree)?;
        self.check_slot(Slot::geometric("a moment of inertia"), value.parts(), tree.span)?;
        let (inertia, products) = match (dimension, value.ty(), value.parts()) {
            (3, Type::Vector(3), [a, b, c]) => ([a, b, c].map(Expr::clone), no_products()),
            (3, Type::Scalar, [same]) => ([same; 3].map(Expr::clone), no_products()),
            (3, Type::Matrix { rows: 3, .. }, [xx, xy, xz, yx, yy, yz, zx, zy, zz]) => {
                match [xy, xz, yz] == [yx, zx, zy] {
                    true => ([xx, yy, zz].map(Expr::clone), [yz, xz, xy].map(Expr::clone)),
                    false => {
                        return advise(
                            "a matrix of inertia is symmetric",
                            tree.span,
                            "write each entry above the diagonal just as the one below it",
                        );
                    }
                }
            }
            (3, ..) => return refuse("a body in space has three principal moments: `inertia (A, B, C)`", tree.span),
            (_, _, [inertia]) => {
                self.check_not_negative(inertia, "a moment of inertia", tree.span)?;
                return Ok(Shape::Planar { inertia: inertia.clone(), angle: rotation[0].parts()[0].clone() });
            }
            _ => return refuse("a body in the plane has one moment of inertia", tree.span),
        };
        inertia.iter().try_for_each(|moment| self.check_not_negative(moment, "a moment of inertia", tree.span))?;
        Ok(Shape::Spatial { inertia, products, rotation })
    }
}

fn no_products() -> [Expr; 3] {
    [0; 3].map(Expr::number)
}
