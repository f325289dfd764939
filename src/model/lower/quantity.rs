//! The built-in quantities, written with the few that the later stages evaluate.

use super::Value;
use super::arithmetic::vector_product;
use super::derivative::unnamed;
use crate::diagnostic::Span;
use crate::expr::{Expr, Frame, Kind, Name, Quantity};
use crate::model::builder::{Builder, Outcome, Stage, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::read::{Builtin, Link, Node, Tree};
use crate::model::scope::Role;
use crate::model::{ConstraintKind, Given, Sense, Target};

impl Builder<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Tree], span: Span) -> Outcome<Value> {
        self.check_stage(builtin, span)?;
        let quantity = |quantity| Ok(Expr::quantity(quantity).into());
        match (builtin, arguments) {
            (Builtin::Diff, [of, by]) => self.diff(of, by),
            (Builtin::Dot, [a, b]) => vector_product(Link::Dot, (self.lower(a)?, a.span), (self.lower(b)?, b.span)),
            (Builtin::Cross, [a, b]) => vector_product(Link::Cross, (self.lower(a)?, a.span), (self.lower(b)?, b.span)),
            (Builtin::Norm, [a]) => Ok(self.lower(a)?.norm().into()),
            (Builtin::Multiplier, [rows]) => {
                Ok(self.rows(rows)?.map(|row| Expr::quantity(Quantity::Multiplier(row))).collect())
            }
            (Builtin::Jacobian, [rows, by]) => {
                let (rows, by) = (self.rows(rows)?, self.model_coordinate(by)?);
                Ok(rows.map(|row| Expr::quantity(Quantity::Jacobian(row, by.clone()))).collect())
            }
            (Builtin::Gram, [a, b]) => quantity(Quantity::Gram(self.row(a)?, self.row(b)?)),
            (Builtin::Reaction, [on]) => self.reaction(None, on),
            (Builtin::Reaction, [rows, on]) => self.rows(rows).and_then(|rows| self.reaction(Some(rows), on)),
            (Builtin::Normal | Builtin::Tension, [row, on @ ..]) => {
                self.normal(builtin, row, on.first()).map(Value::from)
            }
            (Builtin::Kinetic, _) => quantity(Quantity::Kinetic),
            (Builtin::Potential, _) => quantity(Quantity::Potential),
            (Builtin::Lagrangian, _) => Ok(lagrangian().into()),
            (Builtin::Energy, _) => {
                Ok((Expr::quantity(Quantity::Kinetic) + Expr::quantity(Quantity::Potential)).into())
            }
            (Builtin::Jacobi, _) => self.jacobi(span),
            (Builtin::Momentum, [by]) => self.by_speed(&lagrangian().into(), by),
            (Builtin::GeneralizedForce, [on]) => {
                let coordinate = self.coordinate(on)?;
                quantity(Quantity::GeneralizedForce(coordinate.clone(), self.frame_of(&coordinate)))
            }
            (Builtin::Virtual, [position, by]) => self.virtual_displacement(position, by),
            (Builtin::VirtualRotation, [body, by]) => {
                self.angular_velocity(body).and_then(|spin| self.by_speed(&spin, by))
            }
            (Builtin::Power, _) => quantity(Quantity::Power),
            (Builtin::Point, [body, offset]) => self.point(body, offset),
            (Builtin::AngularVelocity, [body]) => self.angular_velocity(body),
            (Builtin::InSpace, [body, vector]) => self.in_space(body, vector),
            (Builtin::Dof, _) => {
                Ok((Expr::number(self.system.coordinates.len()) - Expr::quantity(Quantity::Rank)).into())
            }
            (Builtin::Rank, _) => quantity(Quantity::Rank),
            (Builtin::Solve, [Tree { node: Node::Equation(left, right), .. }, unknown]) => {
                self.solve(left, right, unknown)
            }
            (Builtin::Modes, _) => self.modes(arguments, span),
            _ => advise(format!("`{}` does not take these arguments", builtin.name()), span, builtin.usage()),
        }
    }

    fn check_stage(&self, builtin: Builtin, span: Span) -> Outcome<()> {
        use Builtin::*;
        let earliest = match builtin {
            Diff | Dot | Cross | Norm | Sum | Point | InSpace | AngularVelocity | Virtual | VirtualRotation => {
                Stage::Geometry
            }
            Multiplier | Jacobian | Normal | Tension | Reaction => Stage::Forces,
            _ => Stage::Questions,
        };
        if self.stage >= earliest {
            return Ok(());
        }
        let message = format!("`{}` follows from the model, so the model cannot be written with it", builtin.name());
        let place = if earliest == Stage::Forces {
            "a `force`, a `torque`, `derive` or `expect`"
        } else {
            "`derive` or `expect`"
        };
        advise(message, span, format!("use it in {place}"))
    }

    pub(super) fn coordinate(&mut self, tree: &Tree) -> Outcome<Name> {
        let value = self.lower(tree)?;
        let is_coordinate = |name: &&Name| self.scope.role(name).is_some_and(Role::is_coordinate);
        match unnamed(&value.into_expr()).as_symbol().filter(is_coordinate) {
            Some(name) => Ok(name.clone()),
            None => refuse(format!("expected a coordinate, but found `{}`", self.quote(tree.span)), tree.span),
        }
    }

    pub(super) fn model_coordinate(&mut self, tree: &Tree) -> Outcome<Name> {
        let name = self.coordinate(tree)?;
        if self.scope.role(&name) == Some(Role::Coordinate) {
            return Ok(name);
        }
        let message = format!("`{name}` is new in the chart, and the constraints are not written with it");
        advise(message, tree.span, "name a coordinate of the model, or a particle or body")
    }

    fn by_speed(&mut self, value: &Value, coordinate: &Tree) -> Outcome<Value> {
        let speed = Expr::symbol(&self.coordinate(coordinate)?).rate();
        self.partial(value, &speed, coordinate.span)
    }

    fn jacobi(&mut self, span: Span) -> Outcome<Value> {
        self.charge(self.system.state().len(), span)?;
        let speeds = self.system.state().iter().map(|coordinate| Expr::symbol(&coordinate.name).rate());
        let terms = speeds.map(|speed| speed.clone() * lagrangian().partial(speed, Frame::Chart));
        Ok((Expr::sum(terms) - lagrangian()).into())
    }

    fn virtual_displacement(&mut self, position: &Tree, by: &Tree) -> Outcome<Value> {
        let (value, coordinate) = (self.lower(position)?, self.coordinate(by)?);
        if value.parts().iter().any(|part| self.uses(part).any(Uses::SPEED | Uses::DYNAMICS)) {
            return advise(
                "`virtual` takes a position, but this depends on speeds",
                position.span,
                "use `diff` instead",
            );
        }
        self.partial(&value, &Expr::symbol(&coordinate), position.span.to(by.span))
    }

    fn solve(&mut self, left: &Tree, right: &Tree, unknown: &Tree) -> Outcome<Value> {
        let residual = self.scalar(left)? - self.scalar(right)?;
        let wanted = self.scalar(unknown)?;
        if self.uses(&wanted) == Uses::NOTHING {
            let message = format!("`{}` is a number, and cannot be solved for", self.quote(unknown.span));
            return advise(message, unknown.span, "solve for a name, or a term such as `cos θ`");
        }
        Ok(Expr::quantity(Quantity::Solve { residual, unknown: wanted }).into())
    }

    fn modes(&mut self, arguments: &[Tree], span: Span) -> Outcome<Value> {
        let mut given = Given::default();
        for argument in arguments {
            let more = match &argument.node {
                Node::Equation(target, value) => self.assignment(target, value)?,
                Node::Label(stem, indices) => {
                    self.indexed_name(stem, indices).and_then(|name| self.case(&name, argument.span))?
                }
                _ => return Err(Stop::Reported),
            };
            for assignment in &more.0 {
                let in_state = |name| !self.mechanism.has_chart || self.mechanism.chart_names.contains_key(name);
                if !matches!(&assignment.target, Target::Coordinate(name) if in_state(name)) {
                    let whose = if self.mechanism.has_chart { "the chart's coordinates" } else { "the coordinates" };
                    return advise(
                        format!("`modes` takes values of {whose} alone"),
                        argument.span,
                        "give other values after `where`",
                    );
                }
                if self.uses(&assignment.value).any(Uses::MOTION | Uses::INITIAL) {
                    return refuse("an equilibrium is given in numbers and parameters", argument.span);
                }
            }
            given = given.overridden_by(&more);
        }
        let (equilibrium, count) = (self.equilibrium(&given, span)?, self.freedoms(span)?);
        self.charge(count * equilibrium.len(), span)?;
        Ok((0..count).map(|place| Expr::quantity(Quantity::Mode { equilibrium: equilibrium.clone(), place })).collect())
    }

    fn equilibrium(&self, given: &Given, span: Span) -> Outcome<Vec<(Name, Expr)>> {
        let value = |name: &Name| match given.value_of(&Target::Coordinate(name.clone())) {
            Some(value) => Ok((name.clone(), value.clone())),
            None => advise(
                format!("the equilibrium has no value for `{name}`"),
                span,
                format!("add `{name} = …`; any value will do for a coordinate that nothing depends on"),
            ),
        };
        self.system.state().iter().map(|coordinate| value(&coordinate.name)).collect()
    }

    fn freedoms(&self, span: Span) -> Outcome<usize> {
        let constraints = &self.system.constraints;
        let rolling = constraints.iter().filter(|row| row.kind == ConstraintKind::Velocity).count();
        let rows = if self.mechanism.has_chart { rolling } else { constraints.len() };
        match self.system.state().len().saturating_sub(rows) {
            0 if self.has_errors() => Err(Stop::Reported),
            0 => advise(
                "this system has no freedom left to oscillate in",
                span,
                "with redundant constraints, add a `chart`",
            ),
            count => Ok(count),
        }
    }

    /// Which way a result points, where it is one tension or normal force.
    pub fn sense(&self, value: &Expr) -> Option<Sense> {
        match value.kind() {
            Kind::Named(_, inner) => self.sense(inner),
            _ => self.mechanism.senses.get(value).cloned(),
        }
    }
}

fn lagrangian() -> Expr {
    Expr::quantity(Quantity::Kinetic) - Expr::quantity(Quantity::Potential)
}
