//! The independent speeds, the equations in them, and joints.

use super::lowerer::Lowerer;
use super::slot::Slot;
use super::value::{Type, Value};
use crate::diagnostic::Span;
use crate::expr::quantity::{Mechanisms, Mounted, Operand};
use crate::expr::{Expr, Kind, Name};
use crate::model::facts::{Degree, Uses};
use crate::model::question::Target;
use crate::resolve::{Builtin, Outcome, Role, Speed, Statement, Stop, Tree, advise, refuse};

impl Lowerer<'_> {
    /// Reads the statement in hand as the one that names it.
    pub(super) fn named_speed(&mut self, name: &Name, span: Span) -> Outcome<Value> {
        let Statement::Speeds(entries) = &*self.instance.statement else { return Err(Stop::Reported) };
        for Speed { name: label, value } in entries {
            let Some((stem, indices)) = label else { continue };
            if self.indexed_name(stem, indices)? == *name {
                return self.definition_of_speed(name, value);
            }
        }
        let whole = Name::new(name.stem());
        let all = self.named(&whole, span)?;
        let index = name.subscript().and_then(|own| own.parse::<usize>().ok()).filter(|_| !all.is_scalar());
        match index.and_then(|index| all.parts().get(index - 1)) {
            Some(component) => Ok(component.clone().into()),
            None => refuse(format!("`{name}` is not declared, since `{whole}` is {}", all.ty()), span),
        }
    }

    fn definition_of_speed(&mut self, name: &Name, tree: &Tree) -> Outcome<Value> {
        let value = self.value_in(Slot::geometric("a speed").and(Uses::SPEED | Uses::CHART), tree)?;
        self.memory.units.defined(value.parts(), tree.span);
        if value.parts().iter().any(|part| self.memory.facts.degree(part, Uses::SPEED) != Degree::Linear) {
            let hint = "each term may have one speed as a factor, as in `u = x' cos θ + y' sin θ`";
            return advise(format!("`{name}` must be linear in the speeds"), tree.span, hint);
        }
        let named = |name: Name, part: &Expr| Expr::new(Kind::Named(name, part.clone()));
        if value.is_scalar() {
            return Ok(named(name.clone(), &value.parts()[0]).into());
        }
        let names: Vec<Name> = (1..=value.parts().len()).map(|index| Name::subscripted(name.stem(), index)).collect();
        if name.subscript().is_some() || names.iter().any(|own| self.role(own) != self.role(name)) {
            let message =
                format!("the components of `{name}` cannot be named `{}`, `{}` and so on", names[0], names[1]);
            return advise(message, tree.span, "choose another letter, or name each component apart");
        }
        Ok(Value::Vector(names.into_iter().zip(value.parts()).map(|(name, part)| named(name, part)).collect()))
    }

    /// Those of one entry of the statement in hand.
    pub fn speeds(&mut self, Speed { name, value: tree }: &Speed) -> Outcome<Vec<Expr>> {
        let value = match name {
            Some((stem, indices)) => self.indexed_name(stem, indices).and_then(|name| self.named(&name, tree.span))?,
            None => self.lower(tree)?,
        };
        let is_plain = |part: &Expr| {
            let Kind::Rate(of) = part.kind() else { return false };
            self.system.state().iter().any(|own| Some(&own.name) == of.as_symbol())
        };
        if name.is_none() && !value.parts().iter().all(is_plain) {
            let whose = if self.system.chart.is_some() { "the chart's coordinates" } else { "the coordinates" };
            let hint = format!("write a rate such as `θ'`, or give it a name: `u = {}`", self.quote(tree.span));
            return advise(format!("this is not the speed of one of {whose}"), tree.span, hint);
        } else if value.parts().iter().any(|part| self.system.speeds.each.contains(part)) {
            return refuse("this speed is listed twice", tree.span);
        }
        Ok(value.parts().to_vec())
    }

    pub(super) fn of_speeds(&mut self, builtin: Builtin, arguments: &[Tree], span: Span) -> Outcome<Value> {
        self.check_asked(builtin.name(), span)?;
        let speeds = &self.system.speeds.each;
        let (size, at) = (speeds.len(), |index: usize| Operand(speeds[index].clone()));
        if size == 0 {
            return Err(Stop::Reported);
        }
        let square = Type::Matrix { rows: size, columns: size };
        Ok(match (builtin, arguments) {
            (_, [along]) => {
                Expr::quantity(Mechanisms::Effort { along: Operand(self.independent_speed(along)?) }).into()
            }
            (Builtin::Forcing, _) => {
                Value::Vector((0..size).map(|index| Expr::quantity(Mechanisms::Forcing { along: at(index) })).collect())
            }
            _ => {
                self.log.charge(size * size, span)?;
                Value::from_fn(square, |index| {
                    let (row, column) = (at(index / size), at(index % size));
                    Expr::quantity(match builtin {
                        Builtin::Coriolis => Mechanisms::Coriolis { row, column },
                        _ => Mechanisms::Inertia { row, column },
                    })
                })
            }
        })
    }

    /// It may be written as its coordinate.
    fn independent_speed(&mut self, tree: &Tree) -> Outcome<Expr> {
        let own = self.scalar(tree)?;
        match [own.clone().rate(), own].into_iter().find(|own| self.system.speeds.each.contains(own)) {
            Some(speed) => Ok(speed),
            None => advise(
                format!("`{}` is not one of the independent speeds, nor the coordinate of one", self.quote(tree.span)),
                tree.span,
                INDEPENDENT,
            ),
        }
    }

    /// For a named speed, its initial value, and the rate of any speed.
    pub(super) fn target_among_speeds(&self, expr: &Expr, span: Span) -> Outcome<Option<Target>> {
        match (self.system.target(expr), expr.kind()) {
            (own @ Some(Target::NamedSpeed(_) | Target::InitialNamedSpeed(_) | Target::Acceleration(_)), _) => Ok(own),
            (_, Kind::Rate(speed))
                if self.memory.facts.coordinate_under(speed).is_some() && speed.as_symbol().is_none() =>
            {
                advise("only the rate of an independent speed can be given a value", span, INDEPENDENT)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn mounted(&mut self, tree: &Tree) -> Outcome<Mounted> {
        self.lower(tree)?;
        let is_mounted = |own: &Self, name: &Name| matches!(own.role(name), Some(Role::Body(_) | Role::Frame(_)));
        let Some(name) = self.head_name(tree)?.filter(|name| is_mounted(self, name)) else {
            return refuse(format!("expected a frame or a body, but found `{}`", self.quote(tree.span)), tree.span);
        };
        let system = self.system;
        let terms = system.kinetic.iter().chain(&system.lagrangian).map(|term| term.span);
        if let Some(span) =
            terms.chain(system.bodies.iter().filter(|own| own.exchange.is_some()).map(|own| own.span)).next()
        {
            let error = crate::diagnostic::Diagnostic::input("the force at a joint needs bodies of fixed mass alone");
            return Err(error.at(tree.span).label(span, "this has other inertia").into());
        }
        self.memory.joints.entry(name.clone()).or_insert(tree.span);
        Ok(Mounted(name))
    }
}

const INDEPENDENT: &str = "the independent speeds are those of `speeds`, else of the `chart`";
