//! Surfaces, what lies on them, and friction.

use super::part::{Contribution, both_readings};
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::{Figure, Friction, Parts, Round, Subject, Support, Touch};
use crate::expr::{ConstraintId, Expr};
use crate::model::facts::Uses;
use crate::model::lower::{Lowerer, Slot, Type};
use crate::model::part::PartKind;
use crate::model::system::{ConstraintKind, Load, LoadTarget};
use crate::resolve::{Builtin, Field, Namespace, Node, Outcome, Role, Stop, Tree, advise, refuse};
use crate::syntax;

/// The statement in hand, as a surface.
pub fn support(lowerer: &mut Lowerer) -> Outcome<Support> {
    let declaration = lowerer.declaration()?;
    let (fields, parent) = (declaration.fields, lowerer.parent(declaration.fields)?);
    let has = |all: [Field; 2]| all.into_iter().find_map(|field| fields.get(field));
    let is_round = match (has([Field::Through, Field::Normal]), has([Field::Centre, Field::Radius])) {
        (Some(_), Some(other)) => {
            return refuse("a surface has `through` and `normal`, or else `centre` and `radius`", other.span);
        }
        (_, round) => round.is_some(),
    };
    let anchor = declaration.required(if is_round { Field::Centre } else { Field::Through })?;
    let anchor = if parent.is_some() { lowerer.placed(anchor, parent.as_ref())? } else { lowerer.location(anchor)?.0 };
    let turns = parent.map(|parent| parent.attitude.turns).filter(|_| anchor.len() > 1).unwrap_or_default();
    if is_round {
        let radius =
            lowerer.magnitude(Slot::constant("a radius").and(Uses::TIME), declaration.required(Field::Radius)?)?;
        return Ok(Support::Outside(Round { centre: anchor, radius, turns, is_flat: false }));
    }
    let (tree, wanted) = (declaration.required(Field::Normal)?, Type::in_space(anchor.len()));
    let slot = Slot::constant("a normal");
    let normal = lowerer.value_in(slot, tree).map_err(|stop| match stop {
        Stop::Refused(error) if error.message.starts_with(slot.what) => {
            error.hint("put a surface that turns `on` a frame or a body").into()
        }
        other => other,
    })?;
    let normal = normal.widened(wanted);
    if normal.ty() != wanted {
        return refuse(format!("a normal here is {wanted}, but this is {}", normal.ty()), tree.span);
    }
    let normal: Vec<Expr> = normal
        .parts()
        .iter()
        .map(|part| if lowerer.rational(part).is_some_and(|own| own == 0) { Expr::number(0) } else { part.clone() })
        .collect();
    if normal.iter().all(|part| part.is_integer(0)) {
        return advise(
            "this normal is zero, and has no direction",
            tree.span,
            "it points to the free side: `(0, 1)` for a floor",
        );
    }
    Ok(Support::Plane { through: anchor, normal, turns })
}

/// A round body; `None` for a particle or any other position.
fn round(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<Option<Round>> {
    let Some(id) = lowerer.named_body(tree)? else { return Ok(None) };
    let body = lowerer.body(id)?;
    let Some(attitude) = body.attitude() else { return Ok(None) };
    let Some((figure, radius)) = body.outline.as_ref().and_then(|own| Some((own.figure, own.radius()?.clone()))) else {
        let hint = format!(
            "name the point that touches, as in `point({}, …)`, or give it a shape such as `disc(a)`",
            body.name
        );
        return advise(format!("`{}` is not round", body.name), tree.span, hint);
    };
    let is_flat = body.position.len() == 3 && matches!(figure, Figure::Disc | Figure::Hoop);
    let turns = if body.position.len() > 1 { attitude.turns } else { Vec::new() };
    Ok(Some(Round { centre: body.position, radius, turns, is_flat }))
}

fn touch(lowerer: &mut Lowerer) -> Outcome<Touch> {
    let declaration = lowerer.declaration()?;
    let (fields, toucher) = (declaration.fields, declaration.required(Field::Of)?);
    let of = match round(lowerer, toucher)? {
        Some(round) => round,
        None => {
            Round { centre: lowerer.location(toucher)?.0, radius: Expr::number(0), turns: Vec::new(), is_flat: false }
        }
    };
    let (tree, is_inside) = match (fields.get(Field::On), fields.get(Field::Inside)) {
        (Some(_), Some(inside)) => {
            return refuse("a contact is `on` a surface or `inside` it, and not both", inside.span);
        }
        (_, Some(inside)) => (inside, true),
        _ => (declaration.required(Field::On)?, false),
    };
    let (on, carrier) = match &tree.node {
        Node::Label(stem, indices) => surface_named(lowerer, stem, indices, tree)?,
        _ => match round(lowerer, tree)? {
            Some(round) if round.is_flat => return refuse("in space nothing can lie on a disc or a hoop", tree.span),
            Some(round) => (Support::Outside(round), lowerer.named_body(tree)?),
            None => {
                return advise(
                    format!("`{}` is neither a surface nor a round body", lowerer.quote(tree.span)),
                    tree.span,
                    "declare one with `surface`",
                );
            }
        },
    };
    let owner = match &toucher.node {
        Node::Builtin(Builtin::Quantity(signature), arguments) if signature.name() == "point" => &arguments[0],
        _ => toucher,
    };
    if carrier.is_some() && lowerer.named_body(owner)? == carrier {
        let error = Diagnostic::input(format!("`{}` is a contact of a body with itself", declaration.name));
        return Err(error.label(toucher.span, "this").label(tree.span, "moves with this").into());
    }
    let on = match on {
        Support::Plane { .. } if is_inside => return advise("a plane has no inside", tree.span, "write `on`"),
        Support::Outside(round)
            if lowerer
                .rational(&(round.radius.clone() + if is_inside { -of.radius.clone() } else { of.radius.clone() }))
                .is_some_and(|room| room <= 0) =>
        {
            let why = if is_inside { "there is no room inside this" } else { "a point cannot lie on an edge" };
            return refuse(why, toucher.span.to(tree.span));
        }
        Support::Outside(round) if is_inside => Support::Inside(round),
        on => on,
    };
    Ok(Touch { of, on })
}

/// With the body that it is on.
fn surface_named(
    lowerer: &mut Lowerer,
    stem: &crate::expr::Name,
    indices: &[Tree],
    tree: &Tree,
) -> Outcome<(Support, Option<crate::expr::BodyId>)> {
    let (file, name) = (lowerer.file, lowerer.indexed_name(stem, indices)?);
    let Some(Role::Part(syntax::PartKind::Surface, id)) =
        file.symbols.find(Namespace::Constraints, &name).map(|own| own.role)
    else {
        return refuse(format!("no surface is named `{name}`"), tree.span);
    };
    lowerer.within(&file.instances[id], |lowerer| {
        let carrier = lowerer.declaration()?.fields.get(Field::On).map(|tree| lowerer.named_body(tree)).transpose()?;
        Ok((support(lowerer)?, carrier.flatten()))
    })
}

/// That of static friction, if it is given apart, and that of sliding.
fn coefficients(lowerer: &mut Lowerer, tree: &Tree) -> Outcome<(Option<Expr>, Expr)> {
    let value = lowerer.value_in(Slot::geometric("a coefficient of friction").and(Uses::SPEED), tree)?;
    value.parts().iter().try_for_each(|own| lowerer.check_not_negative(own, "a coefficient of friction", tree.span))?;
    match value.parts() {
        [sliding] => Ok((None, sliding.clone())),
        [holding, sliding] => Ok((Some(holding.clone()), sliding.clone())),
        _ => refuse("friction has one coefficient, or two: `friction (μ_s, μ_k)`", tree.span),
    }
}

fn components(quantity: Parts, count: usize) -> Vec<Expr> {
    (0..count).map(|axis| Expr::component(quantity.clone(), axis)).collect()
}

/// Of the contact in hand, in both readings.
pub(super) fn skids(lowerer: &mut Lowerer) -> Outcome<Vec<[Expr; 2]>> {
    both_readings(lowerer, |lowerer| {
        let touch = touch(lowerer)?;
        Ok(components(Parts::Skid { touch: touch.clone() }, touch.dimension() - 1))
    })
}

pub fn contact(lowerer: &mut Lowerer) -> Outcome<Contribution> {
    let (declaration, own) = (lowerer.declaration()?, touch(lowerer)?);
    let (fields, dimension, row) = (declaration.fields, own.dimension(), lowerer.system.constraints.next_idx());
    let rough = fields.get(Field::Friction);
    if let Some(span) = fields.rolling.or(rough.map(|tree| tree.span)).filter(|_| dimension == 1) {
        return advise("on a line a contact has no direction to slip in", span, "give positions two components");
    }
    let (holding, friction) = match (fields.rolling, rough) {
        (Some(span), Some(_)) => {
            return advise(
                "a contact rolls, or it slips with friction",
                span,
                "to roll it takes whatever friction it needs: ask for `friction(…)`",
            );
        }
        (Some(span), None) => {
            let toucher = declaration.required(Field::Of)?;
            if let Some(id) =
                lowerer.named_body(toucher)?.filter(|_| own.of.turns.is_empty() && own.of.radius.is_integer(0))
            {
                let name = lowerer.body(id)?.name;
                return advise(
                    format!("`{name}` is a particle, and cannot roll"),
                    span,
                    "make it a `body` with a round shape, such as `shape disc(a)`",
                );
            }
            (
                None,
                Some(Friction::Rolling { touch: own.clone(), rows: (1..dimension).map(|next| row + next).collect() }),
            )
        }
        (None, Some(tree)) => {
            let (holding, coefficient) = coefficients(lowerer, tree)?;
            (holding, Some(Friction::Sliding { touch: own.clone(), row, coefficient }))
        }
        (None, None) => (None, None),
    };
    let mut all = Contribution::new(lowerer, PartKind::Contact { touch: own, friction: friction.clone(), holding })?;
    let mut read = |quantity: fn(Touch) -> Parts, count| {
        both_readings(lowerer, |lowerer| Ok(components(quantity(touch(lowerer)?), count)))
    };
    let gap = read(|touch| Parts::Gap { touch }, 1)?.remove(0);
    let (skids, slip) = match friction {
        Some(Friction::Rolling { .. }) => (skids(lowerer)?, Vec::new()),
        Some(_) => (Vec::new(), read(|touch| Parts::Slip { touch }, dimension)?),
        None => Default::default(),
    };
    all.add_row(lowerer, ConstraintKind::OneSided, gap)?;
    skids.into_iter().try_for_each(|skid| all.add_row(lowerer, ConstraintKind::Velocity, skid))?;
    if let Some(of) = friction.filter(|_| !slip.is_empty()) {
        let (velocity, by_name) = slip.into_iter().map(|[velocity, by_name]| (velocity, by_name)).unzip();
        all.load = Some(load(lowerer, LoadTarget::Velocity(velocity), by_name, of, dimension)?);
    }
    Ok(all)
}

fn load(lowerer: &mut Lowerer, on: LoadTarget, by_name: Vec<Expr>, of: Friction, dimension: usize) -> Outcome<Load> {
    let (declaration, value) = (lowerer.declaration()?, components(Parts::Friction { of }, dimension));
    lowerer.memory.facts.has_friction = true;
    let written = (Expr::symbol(declaration.name), Expr::vector(value.clone()));
    Ok(Load { on, by_name, value, written, span: declaration.span })
}

/// The statement in hand is a constraint with these rows.
pub fn rough(lowerer: &mut Lowerer, rows: Vec<ConstraintId>, tree: &Tree) -> Outcome<Contribution> {
    let (system, name) = (lowerer.system, lowerer.declaration()?.name);
    let mut subjects: Vec<Subject> =
        rows.iter().flat_map(|row| system.incidence.subjects(*row, &system.constraints[*row].by_name)).collect();
    subjects.sort();
    subjects.dedup();
    let is_position = rows.iter().all(|row| system.constraints[*row].kind != ConstraintKind::Velocity);
    let particle = match subjects[..] {
        [Subject::Body(body)]
            if is_position && system.bodies[body].attitude().is_none() && rows.len() < system.dimension() =>
        {
            body
        }
        _ => {
            let hint = "for a body, or a surface that another body carries, write a `contact`";
            return advise(
                format!("`{name}` can have friction only if it holds one particle to a curve or a surface"),
                tree.span,
                hint,
            );
        }
    };
    rows.iter().try_for_each(|row| lowerer.check_row(*row, &subjects[0], tree.span))?;
    let (position, coefficient) = (&system.bodies[particle].position, coefficients(lowerer, tree)?.1);
    let by_name = both_readings(lowerer, |lowerer| Ok(lowerer.body(particle)?.position))?
        .into_iter()
        .map(|[_, by_name]| by_name)
        .collect();
    let friction = Friction::Rough { particle, rows, coefficient };
    let load = load(lowerer, LoadTarget::Position(position.clone()), by_name, friction.clone(), position.len())?;
    Ok(Contribution { load: Some(load), ..Contribution::new(lowerer, PartKind::Rough(friction))? })
}
