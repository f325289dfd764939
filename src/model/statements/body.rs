//! Particles and rigid bodies.

use super::allowed::Slot;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Name};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::lower::Value;
use crate::model::{Body, Shape, Turn};
use crate::syntax::limits::NESTING;
use crate::syntax::spelling::nearest;
use crate::syntax::{Form, Item, Operator, Run, Statement, Token, Word};

const FIELDS: [&str; 5] = ["mass", "at", "inertia", "angle", "rotation"];
const TURNS: &str = "a rotation is a product of turns, as in `rz(φ) rx(θ) rz(ψ)`";

struct Fields<'a> {
    name: Name,
    all: &'a [(Word, Run)],
    rigid: bool,
    span: Span,
}

impl<'a> Fields<'a> {
    fn get(&self, field: &str) -> Option<&'a Run> {
        self.all.iter().find(|(word, _)| word.text == field).map(|(_, run)| run)
    }

    fn required(&self, field: &str) -> Outcome<&'a Run> {
        self.get(field)
            .ok_or_else(|| self.explained(Diagnostic::input(format!("`{}` has no `{field}`", self.name)).at(self.span)))
    }

    fn explained(&self, error: Diagnostic) -> Stop {
        let example = crate::syntax::example(if self.rigid { "body" } else { "particle" }).unwrap_or_default();
        error.hint(format!("the statement looks like this: `{example}`")).into()
    }

    fn check(&self) -> Outcome<()> {
        for (place, (word, run)) in self.all.iter().enumerate() {
            let text = word.text.as_str();
            let error = |message| Diagnostic::input(message).at(word.span);
            let inner = run.items.iter().find(|item| matches!(&item.token, Token::Word(word) if word.text == "at"));
            if !FIELDS.contains(&text) {
                let error =
                    error(format!("expected `mass`, `at`, `inertia`, `angle` or `rotation`, but found `{text}`"));
                let near = nearest(text, FIELDS).map(|near| format!("did you mean `{near}`?"));
                return Err(self.explained(near.into_iter().fold(error, Diagnostic::hint)));
            } else if self.all[..place].iter().any(|(earlier, _)| earlier.text == text) {
                return Err(error(format!("`{text}` is given twice")).into());
            } else if !self.rigid && !FIELDS[..2].contains(&text) {
                return Err(error(format!("a particle has no `{text}`"))
                    .hint("declare a rigid body with `body`")
                    .into());
            } else if let Some(item) = inner.filter(|_| self.get("at").is_none()) {
                return Err(self.explained(Diagnostic::input("a comma is missing before `at`").at(item.span)));
            }
        }
        Ok(())
    }
}

impl Builder<'_> {
    pub fn body_statement(&mut self, statement: &Statement) -> Outcome<()> {
        let Form::Body { label, .. } = &statement.form else { return Ok(()) };
        let name = self.label_name(label)?;
        self.name(&name, label.span).map(drop)
    }

    /// Reads a body's statement, and gives its position.
    pub fn place_body(&mut self, place: usize) -> Outcome<Value> {
        let record = &self.mechanism.bodies[place];
        let instance = self.instances[record.instance].clone();
        let Form::Body { fields, rigid, .. } = &instance.statement.form else { return Err(Stop::Reported) };
        let fields = Fields { name: record.name.clone(), all: fields, rigid: *rigid, span: instance.statement.span };
        let body = self.with_locals(instance.locals, |builder| builder.read_body(&fields))?;
        let angles: Vec<_> = match &body.shape {
            Shape::Point => Vec::new(),
            Shape::Planar { angle, .. } => vec![angle],
            Shape::Spatial { rotation, .. } => rotation.iter().map(|turn| &turn.angle).collect(),
        };
        let (moved_by, turned_by) = (self.coordinates_in(&body.position), self.coordinates_in(angles));
        let position = body.position.iter().cloned().collect();
        self.mechanism.place_body(place, body, moved_by, turned_by);
        Ok(position)
    }

    fn read_body(&mut self, fields: &Fields) -> Outcome<Body> {
        fields.check()?;
        let mass = self.attempt(|builder| {
            let run = fields.required("mass")?;
            let mass = builder.scalar_in(Slot::geometric("a mass"), run)?;
            builder.check_not_negative(mass, "a mass", run.span)
        });
        let at = self.read(fields.required("at")?)?;
        let position = self.value_in(Slot::geometric("a position"), &at)?;
        if position.len() > 3 {
            return refuse(format!("a position has 1, 2 or 3 components, but this has {}", position.len()), at.span);
        }
        let shape = if fields.rigid { self.shape(fields, position.len())? } else { Shape::Point };
        let (name, position) = (fields.name.clone(), position.parts().to_vec());
        Ok(Body { name, mass: mass.ok_or(Stop::Reported)?, position, shape, span: fields.span })
    }

    fn check_not_negative(&mut self, value: Expr, what: &str, span: Span) -> Outcome<Expr> {
        match self.rational(&value) {
            Some(number) if number < 0 => refuse(format!("{what} cannot be negative"), span),
            _ => Ok(value),
        }
    }

    fn shape(&mut self, fields: &Fields, dimension: usize) -> Outcome<Shape> {
        let tree = self.read(fields.required("inertia")?)?;
        let moments = self.value_in(Slot::geometric("a moment of inertia"), &tree)?;
        for moment in moments.parts() {
            self.check_not_negative(moment.clone(), "a moment of inertia", tree.span)?;
        }
        let (wrong, hint) = match dimension {
            3 => ("angle", "a body in space has a `rotation`, such as `rotation rz(φ)`"),
            _ => ("rotation", "a body in the plane has an `angle`; one in space has a position of three components"),
        };
        if let Some(run) = fields.get(wrong) {
            return advise(format!("`{wrong}` does not suit the position of `{}`", fields.name), run.span, hint);
        }
        let inertia = match (dimension, moments.parts()) {
            (3, [a, b, c]) => [a.clone(), b.clone(), c.clone()],
            (3, [same]) => [same.clone(), same.clone(), same.clone()],
            (3, _) => return refuse("a body in space has three principal moments: `inertia (A, B, C)`", tree.span),
            (_, [inertia]) => {
                let angle = self.scalar_in(Slot::geometric("an angle"), fields.required("angle")?)?;
                return Ok(Shape::Planar { inertia: inertia.clone(), angle });
            }
            _ => return refuse("a body in the plane has one moment of inertia", tree.span),
        };
        Ok(Shape::Spatial { inertia, rotation: self.rotation(fields.required("rotation")?)? })
    }

    fn rotation(&mut self, run: &Run) -> Outcome<Vec<Turn>> {
        let is_times = |item: &&Item| matches!(item.token, Token::Operator(Operator::Times | Operator::Dot));
        let items: Vec<_> = run.items.iter().filter(|item| !is_times(item)).collect();
        NESTING.check(items.len() / 2, run.span)?;
        let turn = |pair: &[&Item]| {
            let [Item { token: Token::Word(word), .. }, Item { token: Token::Round(arguments), .. }] = pair else {
                return refuse(TURNS, pair[0].span);
            };
            let axis = ["rx", "ry", "rz"].iter().position(|name| word.text.eq_ignore_ascii_case(name));
            match (axis, arguments.first().and_then(|argument| argument.as_run()).filter(|_| arguments.len() == 1)) {
                (Some(axis), Some(angle)) => {
                    Ok(Turn { axis, angle: self.scalar_in(Slot::geometric("an angle"), angle)? })
                }
                _ => refuse(TURNS, pair[0].span.to(pair[1].span)),
            }
        };
        if items.is_empty() { refuse(TURNS, run.span) } else { items.chunks(2).map(turn).collect() }
    }

    /// Puts the bodies into the system, all of which move in one space.
    pub fn check_dimensions(&mut self) {
        self.system.bodies = self.mechanism.bodies.iter().filter_map(|record| record.body.clone()).collect();
        let Some(first) = self.system.bodies.first() else { return };
        let Some(other) = self.system.bodies.iter().find(|body| body.position.len() != first.position.len()) else {
            return;
        };
        let count = |body: &Body| format!("`{}` has {}", body.name, body.position.len());
        let error = Diagnostic::input("all positions must have the same number of components");
        let error = error.label(other.span, count(other)).label(first.span, count(first));
        self.mechanism.dimension = None;
        self.report(error.hint("fill the shorter one with zeros"));
    }

    pub(super) fn gravity(&mut self, run: &Run) -> Outcome<()> {
        let tree = self.read(run)?;
        let slot = Slot::constant("gravity, a uniform field,").and(Uses::TIME);
        let field = self.value_in(slot, &tree)?;
        if self.mechanism.bodies.is_empty() && self.scope.doubtful.is_empty() {
            return advise(
                "there is no particle or body for gravity to act on",
                tree.span,
                "write its `potential` instead",
            );
        }
        let dimension = self.mechanism.dimension.ok_or(Stop::Reported)?;
        let field = field.widened(dimension);
        if field.len() != dimension {
            let example = ["gravity -g", "gravity (0, -g)", "gravity (0, 0, -g)"][dimension - 1];
            let message = format!("gravity is {}, but positions have {dimension}", field.shape());
            let message = if field.is_vector() { message } else { format!("{message} components") };
            return advise(message, tree.span, format!("write it as `{example}`"));
        }
        if !self.system.gravity.is_empty() {
            return advise("gravity is given twice", tree.span, "add the fields in one statement");
        }
        self.system.gravity = field.parts().to_vec();
        self.units.gravity = tree.span;
        Ok(())
    }
}
