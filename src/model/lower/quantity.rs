//! The built-in operations, and each quantity as a node with typed arguments.

use super::arguments::Call;
use super::arithmetic::vector_product;
use super::further::further_function;
use super::lowerer::Lowerer;
use super::memory::Stage;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::{
    Argument, ArgumentType, Dependence, Kinematic, Reactions, ResultType, Roots, Signature, Subject, WHOLE,
};
use crate::expr::{BodyId, ConstraintId, Expr, Kind, Quantity};
use crate::model::facts::Uses;
use crate::model::question::Sense;
use crate::resolve::{Builtin, Link, Node, Outcome, Stop, Tree, advise, refuse};

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Tree], span: Span) -> Outcome<Value> {
        match (builtin, arguments) {
            (Builtin::Diff, [of, by]) => self.diff(of, by),
            (Builtin::Dot, [a, b]) => vector_product(Link::Dot, (self.lower(a)?, a.span), (self.lower(b)?, b.span)),
            (Builtin::Cross, [a, b]) => vector_product(Link::Cross, (self.lower(a)?, a.span), (self.lower(b)?, b.span)),
            (Builtin::Norm, [a]) => Ok(self.lower(a)?.norm().into()),
            (Builtin::Velocity, [a]) => self.velocity(a),
            (Builtin::Speed, [a]) => Ok(self.velocity(a)?.norm().into()),
            (Builtin::Acceleration, [a]) => Ok(self.velocity(a)?.map(|part| self.rate_of(part))),
            (Builtin::Velocity, [body, at]) => {
                let (pose, at) = (self.axes(body)?, self.location(at)?);
                let carried = Kinematic::Carried { pose, at: at.clone() };
                Ok(Value::from_components((0..at.0.len()).map(|axis| Expr::component(carried.clone(), axis)).collect()))
            }
            (Builtin::Diag | Builtin::Transpose | Builtin::Trace | Builtin::Count, [_, ..]) => {
                self.of_matrix(builtin, arguments, span)
            }
            (Builtin::Min | Builtin::Max | Builtin::Step | Builtin::Function(_), [_, ..]) => {
                let arguments = arguments.iter().map(|tree| self.scalar(tree)).collect::<Outcome<Vec<_>>>()?;
                Ok(further_function(builtin, &arguments).into())
            }
            (Builtin::Where, [value, entries @ ..]) => self.restricted(value, entries),
            (Builtin::Quantity(signature), [equation, unknowns])
                if signature.name() == "solve" && matches!(unknowns.node, Node::Vector(_) | Node::Guess(..)) =>
            {
                self.check_stage(signature, span)?;
                self.simultaneous(equation, unknowns)
            }
            (Builtin::Infinity, _) => {
                refuse("∞ can only be an end of an `integral`, or where a `limit` is taken", span)
            }
            (Builtin::HamiltonEquations | Builtin::Equations, _) => advise(
                format!("`{}` has no one value", builtin.name()),
                span,
                format!("write `derive {}`", builtin.name()),
            ),
            (Builtin::MassMatrix | Builtin::Forcing | Builtin::Coriolis, []) | (Builtin::Effort, [_]) => {
                self.of_speeds(builtin, arguments, span)
            }
            (Builtin::Quantity(signature), _) if signature.counts().contains(&arguments.len()) => {
                self.quantity(signature, Call { name: signature.name(), trees: arguments, span })
            }
            _ => advise(format!("`{}` does not take these arguments", builtin.name()), span, builtin.usage()),
        }
    }

    fn velocity(&mut self, tree: &Tree) -> Outcome<Value> {
        let position = self.lower(tree)?;
        if self.uses_of(position.parts()).any(Uses::SPEED | Uses::DYNAMICS) {
            return advise(
                "expected a position, but this depends on speeds",
                tree.span,
                "name a particle, a body or a `point(…)`",
            );
        }
        Ok(position.map(|part| self.rate_of(part)))
    }

    fn quantity(&mut self, signature: &'static Signature, call: Call) -> Outcome<Value> {
        if signature.dependence == Dependence::Impact {
            return self.check_stage(signature, call.span).and_then(|()| self.of_impact(call));
        } else if let Some(force) = self.force_of_part(call.name, call.trees)? {
            return Ok(force.into());
        }
        self.check_stage(signature, call.span)?;
        let beginnings = match signature.result {
            ResultType::Each => {
                let each = self.each_argument(signature.parameters[0], &call.trees[0], call)?;
                each.into_iter().map(|first| vec![first]).collect()
            }
            _ => vec![Vec::new()],
        };
        let mut components = Vec::new();
        for beginning in beginnings {
            let arguments = self.completed(beginning, signature.parameters, call)?;
            let length = match signature.result {
                ResultType::Matrix(index) => match &arguments[index] {
                    Argument::Steady(about) => self.matrix_size(about, call)?.pow(2),
                    other => self.length(other, call.span)?.pow(2),
                },
                ResultType::Scalar | ResultType::Each | ResultType::Open => 1,
                ResultType::Spatial => self.dimension(call)?,
                ResultType::Axial => match self.dimension(call)? {
                    1 => return refuse(format!("on a line there is no `{}`", call.name), call.span),
                    dimension => 2 * dimension - 3,
                },
                ResultType::Vector(index) | ResultType::List(index) => self.length(&arguments[index], call.span)?,
            };
            let Some(quantity) = (signature.build)(arguments) else {
                return refuse(format!("`{}` does not take these arguments", call.name), call.span);
            };
            self.log.charge(length * quantity.exprs().len(), call.span)?;
            self.check_directions(&quantity, call)?;
            if let Quantity::Canonical(own) = &quantity {
                self.check_canonical(own, call)?;
            }
            if let Quantity::Roots(Roots::Equilibria) = quantity {
                self.check_untied("`equilibria`", call.span)?;
            }
            if signature.result == ResultType::Open {
                return Ok(Expr::component(quantity, WHOLE).into());
            }
            components.extend((0..length).map(|index| Expr::component(quantity.clone(), index)));
        }
        Ok(match signature.result {
            ResultType::List(_) => Value::Vector(components),
            ResultType::Matrix(_) => Value::Matrix { columns: components.len().isqrt(), entries: components },
            _ => Value::from_components(components),
        })
    }

    fn completed(&mut self, mut arguments: Vec<Argument>, all: &[ArgumentType], call: Call) -> Outcome<Vec<Argument>> {
        let mut trees = call.trees.iter().skip(arguments.len());
        for &wanted in &all[arguments.len()..] {
            let is_left_out = wanted.is_optional() && call.trees.len() < all.len();
            let tree = if is_left_out { None } else { trees.next() };
            arguments.push(self.argument(wanted, tree, &arguments, call)?);
        }
        Ok(arguments)
    }

    pub(super) fn check_stage(&self, signature: &Signature, span: Span) -> Outcome<()> {
        match signature.dependence {
            Dependence::Arguments | Dependence::Speeds => Ok(()),
            Dependence::Configuration | Dependence::Multipliers if self.stage >= Stage::Forces => Ok(()),
            Dependence::Configuration | Dependence::Multipliers => {
                too_early(signature.name(), "a `force`, a `torque`, `derive` or `expect`", span)
            }
            _ => self.check_asked(signature.name(), span),
        }
    }

    pub(super) fn check_asked(&self, name: &str, span: Span) -> Outcome<()> {
        if self.stage == Stage::Questions { Ok(()) } else { too_early(name, "`derive` or `expect`", span) }
    }

    fn dimension(&self, call: Call) -> Outcome<usize> {
        match self.memory.space.dimension {
            Some(dimension) => Ok(dimension),
            None if self.log.has_errors() => Err(Stop::Reported),
            None => refuse(format!("`{}` needs a particle or a body", call.name), call.span),
        }
    }

    /// The number of components that an argument gives to a result.
    fn length(&self, argument: &Argument, span: Span) -> Outcome<usize> {
        Ok(match argument {
            Argument::Subject(Subject::Body(body)) => self.system.bodies[*body].position.len(),
            Argument::Attitude(attitude) if !attitude.is_planar => 3,
            Argument::BodyVector(vector) => vector.0.len(),
            Argument::Steady(about) => self.freedoms(about, span)?,
            Argument::Square(matrix) => matrix.size(),
            _ => 1,
        })
    }

    /// A force on a body can be asked for only if the file says where each statement acts.
    fn check_directions(&mut self, quantity: &Quantity, call: Call) -> Outcome<()> {
        let span = call.trees.last().map_or(call.span, |tree| tree.span);
        match quantity {
            Quantity::Reactions(Reactions::Reaction { of: None, on: Subject::Body(body) }) => {
                self.check_loads(*body, span)
            }
            Quantity::Reactions(Reactions::Reaction { of: Some(rows), on }) => {
                rows.iter().try_for_each(|row| self.check_row(*row, on, span))
            }
            Quantity::Reactions(Reactions::Normal { constraint, on } | Reactions::Tension { constraint, on }) => {
                on.iter().try_for_each(|on| self.check_row(*constraint, on, call.trees[0].span))
            }
            _ => Ok(()),
        }
    }

    pub fn check_row(&self, row: ConstraintId, on: &Subject, span: Span) -> Outcome<()> {
        let Subject::Body(body) = on else { return Ok(()) };
        if self.system.incidence.of_row(&self.system.constraints[row].by_name, *body).is_ok() {
            return Ok(());
        }
        let name = &self.system.bodies[*body].name;
        let message =
            format!("`{name}` has no gradient: its position is not an invertible function of coordinates of its own");
        advise(
            message,
            span,
            format!("name a coordinate in place of `{name}`, or ask for the total, `reaction({name})`"),
        )
    }

    fn check_loads(&mut self, body: BodyId, span: Span) -> Outcome<()> {
        if self.system.incidence.cartesian(body).is_some() {
            return Ok(());
        }
        let system = &self.system;
        let name = &system.bodies[body].name;
        if self.stage < Stage::Questions {
            let message = format!("a load cannot hold the total reaction on `{name}`");
            return advise(message, span, "use `normal(…)` or `tension(…)`");
        }
        if let Some(term) = system.lagrangian.first() {
            let error = Diagnostic::input(format!("the reaction on `{name}` needs every force that is applied to it"));
            return Err(error.at(span).label(term.span, "this does not say where its forces act").into());
        }
        let energies = system.potential.iter().chain(&system.dissipation);
        let energies = energies.map(|term| (std::slice::from_ref(&term.by_name), term.span));
        let mut statements = energies.chain(system.loads.iter().map(|load| (&load.by_name[..], load.span)));
        if let Some((_, source)) = statements.find(|(by_name, _)| system.incidence.of_load(by_name, body).is_err()) {
            let error = Diagnostic::input(format!("the reaction on `{name}` needs every force that is applied to it"));
            let error =
                error.at(span).label(source, "this gives a generalised force, but not where it acts or which way");
            let hint = format!("write it with the position `{name}`, or as `force on {name}: (…)`");
            return Err(error.hint(hint).into());
        }
        self.log.charge(system.potential.len() + system.dissipation.len() + system.loads.len(), span)
    }

    /// Which way a result points, where it is one tension or normal force.
    pub fn sense(&self, value: &Expr) -> Option<Sense> {
        let (constraint, on, is_tension) = match value.kind() {
            Kind::Named(_, inner) => return self.sense(inner),
            Kind::Quantity(Quantity::Reactions(Reactions::Normal { constraint, on }), _) => (*constraint, on, false),
            Kind::Quantity(Quantity::Reactions(Reactions::Tension { constraint, on }), _) => (*constraint, on, true),
            _ => return None,
        };
        Some(Sense {
            constraint,
            is_tension,
            parts: on.iter().map(|subject| self.system.name_of(subject).clone()).collect(),
        })
    }
}

fn too_early(name: &str, statements: &str, span: Span) -> Outcome<()> {
    let message = format!("`{name}` follows from the model, so the model cannot be written with it");
    advise(message, span, format!("use it in {statements}"))
}
