//! The fields by which a constraint can open or stick, and blows.

use super::part::Contribution;
use crate::expr::quantity::{Blow, Friction, Parts};
use crate::expr::{ConstraintId, Expr, Name};
use crate::model::facts::Uses;
use crate::model::lower::{Lowerer, Slot, Type};
use crate::model::{Assumption, Closing, Constraint, ConstraintKind, Duty, Intermittent, Mode, PartKind};
use crate::resolve::{Field, Outcome, advise, refuse};

/// For the statement in hand, whose first row is `gap`; with what its restitution must keep to.
pub fn intermittent(lowerer: &mut Lowerer, gap: ConstraintId) -> Outcome<Option<(Intermittent, Option<Assumption>)>> {
    let (declaration, system) = (lowerer.declaration()?, lowerer.system);
    let (name, span, fields) = (declaration.name.clone(), declaration.span, declaration.fields);
    if let Some(field) = fields.closing().filter(|_| system.constraints[gap].kind != ConstraintKind::OneSided) {
        return advise("an equation cannot open", field, "write the constraint with `>=` or `<=`");
    }
    let (closing, bound) = match (fields.sticks, fields.get(Field::Restitution)) {
        (Some(word), Some(_)) => return advise("what `sticks` has no restitution", word, "keep one of the two"),
        (Some(_), None) => (Some(Closing::Sticks), None),
        (None, Some(tree)) => {
            let value = lowerer.scalar_in(Slot::constant("a coefficient of restitution"), tree)?;
            let bound = match lowerer.rational(&value) {
                Some(number) if !(0..=1).contains(&number) => {
                    return refuse("a coefficient of restitution is from 0 to 1", tree.span);
                }
                Some(_) => None,
                None => {
                    Some(Assumption { lesser: value.clone(), greater: Expr::number(1), strict: false, span: tree.span })
                }
            };
            (Some(Closing::Restitution(value)), bound)
        }
        (None, None) => (None, None),
    };
    let (mut holding, mut rows) = (None, Vec::new());
    if let Some(PartKind::Contact {
        friction: Some(Friction::Sliding { touch, coefficient, .. }),
        holding: apart,
        ..
    }) = lowerer.memory.parts.get(&name).map(|index| &system.parts[*index].kind)
    {
        holding = Some(apart.as_ref().unwrap_or(coefficient).clone());
        for (axis, [function, by_name]) in super::contact::skids(lowerer)?.into_iter().enumerate() {
            let (duty, written) = (
                Duty::WhileStuck(system.intermittent.next_idx()),
                Expr::component(Parts::Slip { touch: touch.clone() }, axis),
            );
            let coordinates: Vec<Name> = lowerer.coordinates_in([&function]);
            let (name, component, kind) = (name.clone(), Some(axis + 2), ConstraintKind::Velocity);
            rows.push((Constraint { name, component, kind, duty, function, by_name, written, span }, coordinates));
        }
    }
    let mut own = Intermittent { name, gap, closing, holding, rows, mode: Mode::default(), span };
    own.mode = own.plain_mode();
    Ok((own.closing.is_some() || own.holding.is_some()).then_some((own, bound)))
}

pub fn blow(lowerer: &mut Lowerer) -> Outcome<Contribution> {
    let declaration = lowerer.declaration()?;
    let (place, tree) = (declaration.required(Field::On)?, declaration.required(Field::Of)?);
    let on = lowerer.location(place)?.0;
    if !lowerer.uses_of(&on).any(Uses::COORDINATE) {
        return advise("this position does not move", place.span, "name a particle, a body or a `point(…)`");
    }
    let wanted = Type::in_space(on.len());
    let of = lowerer.value_in(Slot::geometric("an impulse"), tree)?.widened(wanted);
    if of.ty() != wanted {
        return refuse(format!("an impulse here is {wanted}, but this is {}", of.ty()), tree.span);
    }
    Contribution::new(lowerer, PartKind::Impulse(Blow { name: declaration.name.clone(), on, of: of.parts().to_vec() }))
}
