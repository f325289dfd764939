//! The force of a row that is no part of the body's own.

use std::collections::BTreeSet;

use super::gathering::{Gathering, one};
use super::sizes::Sizes;
use super::times;
use crate::algebra::Value;
use crate::derivation::{Force, ForceLabel, ForceTerm, Source};
use crate::expr::quantity::Subject;
use crate::expr::{BodyId, ConstraintId, Expr, Frame};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::Evaluate;
use crate::mechanics::kinematics::vectors::{Vector, axis, dot, scaled};
use crate::mechanics::quantities::{gradient_length, row_gradient};
use crate::mechanics::writing::Writer;
use crate::model::{Body, PartKind, Shape, mentions};

impl Gathering<'_> {
    pub fn add_rows(&mut self, mut writer: Option<&mut Writer>, sizes: &Sizes) -> Outcome<()> {
        let system = self.system;
        let rows = system.coordinates_of(self.body).into_iter().flat_map(|name| system.incidence.rows_with(name));
        for id in rows.copied().collect::<BTreeSet<_>>() {
            let row = &system.constraints[id];
            if self.counted.contains(&row.span) || system.acts(row) != Some(true) {
                continue;
            }
            if let Some((pins, scale)) = system.pins_of(row).zip(sizes.scale_at_pins(id)) {
                for pin in pins.into_iter().filter(|pin| pin.body == self.id).collect::<Vec<_>>() {
                    let direction = scaled(&axis(pin.axis, system.dimension()), &Expr::number(pin.sign * scale));
                    self.add(
                        Source::Row(id),
                        ForceLabel::Size(sizes.of_row(id)),
                        &pin.at,
                        [(sizes.of_row(id), direction)],
                    );
                }
                continue;
            }
            // A part that names other bodies reaches this one through them.
            let part = system.parts.iter().find(|own| own.span == row.span && !matches!(own.kind, PartKind::Rough(_)));
            let is_of_others = part.is_some_and(|own| !system.bodies_named_by(own).is_empty());
            let is_in_row = self.coordinates.iter().any(|name| system.incidence.row_coordinates(id).contains(name));
            let is_known = match writer.as_deref_mut() {
                Some(writer) => self.add_row(writer, sizes, id)?,
                None => self.add_whole_row(id),
            };
            self.has_other_work |= is_in_row;
            self.is_lumped |= !is_known && !is_of_others && is_in_row;
        }
        Ok(())
    }

    /// For a body with a coordinate along each axis.
    fn add_whole_row(&mut self, id: ConstraintId) -> bool {
        let Some(names) = self.system.incidence.cartesian(self.id) else { return false };
        let direction = names.into_iter().map(|name| Expr::multiplier(id) * Expr::jacobian(id, name)).collect();
        let label = ForceLabel::Letter(Some(self.system.constraints[id].name.clone()));
        self.add(Source::Row(id), label, &self.body.position, [(one(), direction)]);
        self.is_particle()
    }

    /// False where the row does not say which way it pushes the body.
    fn add_row(&mut self, writer: &mut Writer, sizes: &Sizes, id: ConstraintId) -> Outcome<bool> {
        let (system, row, body) = (self.system, &self.system.constraints[id], self.body);
        let Ok(scale) = sizes.scale(writer, id) else { return Ok(false) };
        let is_subject = system.incidence.subjects(id, &row.by_name).contains(&Subject::Body(self.id));
        let gradient = || row_gradient(writer.evaluator.inputs(), id, &Subject::Body(self.id)).ok();
        let gradient = is_subject.then(|| gradient().or_else(|| along_path(writer, id, self.id)));
        let is_known = !matches!(gradient, Some(None));
        let per_unit = |slope: &Value| Outcome::Ok(writer.kinematics.in_chart(slope)?.over(&scale)?);
        let direction = gradient.flatten().unwrap_or_default().iter().map(per_unit).collect::<Outcome<Vec<_>>>()?;
        let lever = match (system.own_angle(self.id).filter(|name| system.turns_alone(name)), &body.shape) {
            (Some(name), Shape::Planar { angle, .. }) => {
                let lever = Expr::jacobian(id, name) / angle.clone().partial(Expr::symbol(name), Frame::Model);
                vec![per_unit(&writer.evaluator.value(&lever, Frame::Model)?)?]
            }
            _ => Vec::new(),
        };
        let is_couple = direction.iter().all(Value::is_zero);
        let (size, plain) = (sizes.of_row(id), |values: &[Value]| values.iter().map(Value::plain).collect());
        let length = gradient_length(writer.evaluator.inputs(), if is_couple { &lever } else { &direction })?;
        if !length.is_zero() {
            let label = ForceLabel::Size(times(&size, &writer.shortest(&[length])?));
            let direction = if is_couple { Vec::new() } else { plain(&direction) };
            let terms = vec![ForceTerm { size, direction, lever: plain(&lever) }];
            self.forces.push(Force { source: Source::Row(id), label, at: None, terms });
        }
        Ok(is_known)
    }
}

/// For a body that one coordinate of its own leads along a path: the gradient along that path. What a row might push
/// across it would be taken up by the path.
fn along_path(writer: &Writer, row: ConstraintId, id: BodyId) -> Option<Vec<Value>> {
    let system = writer.kinematics.system;
    let [name] = &system
        .coordinates
        .iter()
        .map(|own| &own.name)
        .filter(|name| system.bodies[id].position.iter().any(|own| mentions(own, name)))
        .collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let is_in = |body: &Body| body.position.iter().chain(body.shape.angles()).filter(|own| mentions(own, name)).count();
    let in_position = system.bodies[id].position.iter().filter(|own| mentions(own, name)).count();
    let shift: Vector =
        system.bodies[id].position.iter().map(|own| own.clone().partial(Expr::symbol(name), Frame::Model)).collect();
    let gradient = scaled(&shift, &(Expr::jacobian(row, name) / dot(&shift, &shift)));
    (system.bodies.iter().map(is_in).sum::<usize>() == in_position)
        .then(|| writer.evaluator.values(&gradient, Frame::Model).ok())?
}
