//! Gravity, energies and applied loads.

use crate::expr::Expr;
use crate::model::facts::{Degree, Uses};
use crate::model::lower::{Lowerer, Slot, Type, Value};
use crate::model::system::{Body, Load, LoadTarget, Shape, Term};
use crate::resolve::{Node, Outcome, Stop, Tree, advise, refuse};

pub fn gravity(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<Vec<Expr>> {
    let field = lowerer.value_in(Slot::constant("gravity, a uniform field,").and(Uses::TIME), tree)?;
    if lowerer.file.declarations.bodies.is_empty() && lowerer.file.symbols.is_whole() {
        return advise(
            "there is no particle or body for gravity to act on",
            tree.span,
            "write its `potential` instead",
        );
    }
    let dimension = lowerer.memory.space.dimension.ok_or(Stop::Reported)?;
    let field =
        match field {
            Value::Scalar(_) if dimension > 1 && matches!(tree.node, Node::Negated(_)) => {
                let hint = format!("write `gravity {}`", lowerer.quote(tree.unsigned().span));
                return advise(
                    "a scalar gravity points down the last axis already, so this would point up",
                    tree.span,
                    hint,
                );
            }
            Value::Scalar(size) if dimension > 1 => Value::from_fn(Type::Vector(dimension), |axis| {
                if axis + 1 == dimension { -size.clone() } else { Expr::number(0) }
            }),
            field => field,
        };
    if field.ty() != Type::in_space(dimension) {
        let example = ["gravity -g", "gravity (0, -g)", "gravity (0, 0, -g)"][dimension - 1];
        let message = format!("gravity is {}, but positions have {dimension}", field.ty());
        return advise(message, tree.span, format!("write it as `{example}`"));
    }
    if !lowerer.system.gravity.is_empty() {
        return advise("gravity is given twice", tree.span, "add the fields in one statement");
    }
    lowerer.memory.units.gravity = tree.span;
    Ok(field.parts().to_vec())
}

pub fn kinetic(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<Term> {
    let value = lowerer.scalar_in(Slot::geometric("kinetic energy").and(Uses::SPEED), tree)?;
    Ok(Term { by_name: value.clone(), value, span: lowerer.instance.span })
}

pub fn lagrangian(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<Term> {
    let value = lowerer.scalar_in(Slot::geometric("a Lagrangian").and(Uses::SPEED), tree)?;
    Ok(Term { by_name: value.clone(), value, span: lowerer.instance.span })
}

pub fn potential(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<Term> {
    let instead = Some("apply a force that depends on speeds with `force on …: …`, or use `dissipation`");
    term(lowerer, Slot { instead, ..Slot::geometric("a potential") }, tree)
}

pub fn dissipation(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<Term> {
    term(lowerer, Slot::geometric("a dissipation function").and(Uses::SPEED), tree)
}

fn term(lowerer: &mut Lowerer, slot: Slot, tree: &Tree) -> Outcome<Term> {
    let value = lowerer.scalar_in(slot, tree)?;
    let by_name = lowerer.by_name(&value.clone().into(), |lowerer| lowerer.lower(tree))?.into_expr();
    Ok(Term { value, by_name, span: lowerer.instance.span })
}

pub fn force(lowerer: &mut Lowerer, on: &Tree, value: &Tree) -> Outcome<Load> {
    let point = lowerer.value_in(Slot::geometric("the place of a force"), on)?;
    let moves = lowerer.uses_of(point.parts()).any(Uses::COORDINATE);
    if !moves && !lowerer.system.bodies.iter().any(|body| body.position == point.parts()) {
        let message = format!("a force on `{}` can do no work, since no coordinate moves it", lowerer.quote(on.span));
        return advise(message, on.span, "apply it to a particle, a body, a `point(…)` or a coordinate");
    }
    let mut by_name = lowerer.by_name(&point, |lowerer| lowerer.lower(on))?.parts().to_vec();
    let is_its_angle =
        |body: &Body| matches!((&body.shape, &by_name[..]), (Shape::Planar { angle, .. }, [on]) if angle == on);
    if lowerer.system.bodies.iter().any(is_its_angle) {
        by_name.clear();
    }
    load(lowerer, LoadTarget::Position(point.parts().to_vec()), by_name, (on, value), "a force")
}

pub fn torque(lowerer: &mut Lowerer, on: &Tree, value: &Tree) -> Outcome<Load> {
    if lowerer.named_body(on)?.is_none() && lowerer.lower(on)?.is_scalar() {
        let hint = format!("for a torque along an angle, write `force on {}: …`", lowerer.quote(on.span));
        return advise("a torque acts on a body", on.span, hint);
    }
    let attitude = lowerer.axes(on)?.attitude;
    let along = match attitude.angle() {
        Some(angle) => LoadTarget::Position(vec![angle.clone()]),
        None => LoadTarget::Rotation(attitude.turns),
    };
    load(lowerer, along, Vec::new(), (on, value), "a torque")
}

fn load(
    lowerer: &mut Lowerer,
    along: LoadTarget,
    by_name: Vec<Expr>,
    (on, tree): (&Tree, &Tree),
    what: &'static str,
) -> Outcome<Load> {
    let wanted = Type::in_space(if let LoadTarget::Position(point) = &along { point.len() } else { 3 });
    let value = lowerer.value_in(Slot::geometric(what).and(Uses::SPEED | Uses::MULTIPLIER), tree)?.widened(wanted);
    if value.ty() != wanted {
        return refuse(
            format!("{what} on `{}` is {wanted}, but this is {}", lowerer.quote(on.span), value.ty()),
            tree.span,
        );
    }
    for part in value.parts() {
        match lowerer.memory.facts.degree(part, Uses::MULTIPLIER) {
            Degree::Constant => {}
            Degree::Linear => lowerer.memory.facts.has_friction = true,
            Degree::Nonlinear => {
                let hint = "write `normal(…)` or `-normal(…)`, whichever is positive, outside any function or power";
                let span = lowerer.nonlinear_term(&[tree], Uses::MULTIPLIER).unwrap_or(tree.span);
                return advise(format!("{what} must be linear in the reactions"), span, hint);
            }
        }
    }
    let written = (lowerer.written(on)?, lowerer.written(tree)?);
    Ok(Load { on: along, by_name, value: value.parts().to_vec(), written, span: lowerer.instance.span })
}
