//! The forces on one body. A part acts at the point that it names; anything else is found from its virtual work.

use rustc_hash::FxHashMap;

use super::gathering::{Gathering, components, one};
use super::sizes::{Sizes, result_named};
use super::times;
use crate::derivation::{ForceLabel, FreeBody, Source};
use crate::expr::quantity::{Friction, Parts, Support, Touch};
use crate::expr::{BodyId, ConstraintId, Expr, Frame, Name};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::vectors::{Vector, dot, minus, rate, scaled, unit};
use crate::mechanics::quantities::ContactGeometry;
use crate::mechanics::writing::Writer;
use crate::model::{Duty, Grip, Part, PartKind, Shape, System, Tree};

pub struct FreeBodies<'a> {
    system: &'a System,
    pub sizes: Sizes<'a>,
    pub tree: Tree<'a>,
    /// The first row of each part that has any.
    rows: FxHashMap<&'a Name, ConstraintId>,
    /// The parts that name each body.
    parts: FxHashMap<BodyId, Vec<&'a Part>>,
    known: FxHashMap<BodyId, FreeBody>,
}

impl<'a> FreeBodies<'a> {
    pub fn new(system: &'a System) -> Self {
        let rows = system.constraints.iter_enumerated().rev().map(|(id, row)| (&row.name, id)).collect();
        let mut parts: FxHashMap<BodyId, Vec<&Part>> = FxHashMap::default();
        for part in &system.parts {
            system.bodies_named_by(part).into_iter().for_each(|body| parts.entry(body).or_default().push(part));
        }
        Self { system, sizes: Sizes::new(system), tree: Tree::of(system), rows, parts, known: FxHashMap::default() }
    }

    /// Without a writer nothing is simplified, and no force is found to be zero.
    pub fn of(&mut self, mut writer: Option<&mut Writer>, id: BodyId) -> Outcome<FreeBody> {
        if let Some(known) = self.known.get(&id) {
            return Ok(known.clone());
        }
        let (system, body) = (self.system, &self.system.bodies[id]);
        let mut all = Gathering::new(system, id, &self.tree.own_coordinates[id]);
        all.add_weight(writer.as_deref_mut())?;
        for part in self.parts.get(&id).into_iter().flatten() {
            self.add_part(&mut all, part);
        }
        all.add_rows(writer.as_deref_mut(), &self.sizes)?;
        all.add_loads();
        let velocity = rate(&body.position);
        let inertia = match &body.exchange {
            Some(matter) => {
                let thrust = scaled(&minus(matter, &velocity), &body.mass.clone().rate());
                all.add(
                    Source::Exchange,
                    ForceLabel::Letter(Some(Name::new("thrust"))),
                    &body.position,
                    [(one(), thrust)],
                );
                scaled(&rate(&velocity), &body.mass)
            }
            None => rate(&scaled(&velocity, &body.mass)),
        };
        all.add_field(writer.as_deref_mut(), &inertia);
        for child in self.tree.children(id).collect::<Vec<_>>() {
            all.add_carried(&self.of(writer.as_deref_mut(), child)?);
        }
        let virtual_work = all.add_built_in(&inertia);
        let own =
            FreeBody { body: id, phase: None, forces: all.forces, inertia, is_lumped: all.is_lumped, virtual_work };
        self.known.insert(id, own.clone());
        Ok(own)
    }

    fn add_part(&self, all: &mut Gathering, part: &Part) {
        let system = self.system;
        let row = self.rows.get(&part.name).copied().filter(|row| system.acts(&system.constraints[*row]) == Some(true));
        all.counted.push(part.span);
        match (&part.kind, row) {
            (PartKind::Rod(link) | PartKind::String(link), Some(row)) => {
                let length = Some(&link.length).filter(|_| link.points.len() == 2 && system.dimension() > 1);
                all.add_pulls(Source::Tension(row), self.sizes.of_row(row), &link.points, |towards| match length {
                    Some(length) => scaled(towards, &(one() / length.clone())),
                    None => unit(towards),
                });
            }
            (PartKind::Spring(spring), _) if system.dimension() == 1 => {
                for (end, sign) in spring.ends.iter().zip([1, -1]).filter(|(end, _)| **end == all.body.position) {
                    let pull = self.sizes.of_spring(&part.name);
                    let label = ForceLabel::Size(pull.clone());
                    all.add(Source::Spring(part.name.clone()), label, end, [(pull, vec![Expr::number(sign)])]);
                }
            }
            (PartKind::Spring(spring), _) if spring.ends[0].len() == 1 => {
                let (pull, Shape::Planar { angle, .. }) = (self.sizes.of_spring(&part.name), &all.body.shape) else {
                    return;
                };
                let twist = |name| spring.ends[1][0].clone().partial(Expr::symbol(name), Frame::Model);
                let Some(name) = system.own_angle(all.id) else { return };
                let lever = vec![-twist(name) / angle.clone().partial(Expr::symbol(name), Frame::Model)];
                all.add_couple(Source::Spring(part.name.clone()), ForceLabel::Size(pull.clone()), pull, lever);
            }
            (PartKind::Spring(spring), _) => {
                all.add_pulls(Source::Spring(part.name.clone()), self.sizes.of_spring(&part.name), &spring.ends, unit);
            }
            (PartKind::Contact { touch, friction, .. }, Some(row)) => self.add_contact(all, part, touch, friction, row),
            (PartKind::Rough(friction), _) => {
                let force = components(Parts::Friction { of: friction.clone() }, system.dimension());
                let (label, body) = (self.friction_label(part, &force), all.body);
                all.add(Source::Friction(part.name.clone(), Vec::new()), label, &body.position, [(one(), force)]);
                // Its normal force is that of its rows.
                all.counted.pop();
            }
            _ => {}
        }
    }

    fn friction_label(&self, part: &Part, force: &[Expr]) -> ForceLabel {
        match result_named(self.system, &force[0]) {
            Some(name) => ForceLabel::Written(Expr::symbol(&name)),
            None => ForceLabel::Letter(self.sizes.friction_subscript(&part.name)),
        }
    }

    fn add_contact(
        &self,
        all: &mut Gathering,
        part: &Part,
        touch: &Touch,
        friction: &Option<Friction>,
        row: ConstraintId,
    ) {
        let (system, ContactGeometry { point, normal, tangents, .. }) = (self.system, ContactGeometry::of(touch));
        let sign = Expr::number(if system.owner_of(&touch.of.centre) == Some(all.id) { 1 } else { -1 });
        let size = self.sizes.of_row(row);
        let is_itself =
            touch.of.radius.is_integer(0) && !matches!(touch.on, Support::Plane { .. }) || all.is_particle();
        let point = if is_itself && sign.is_integer(1) { touch.of.centre.clone() } else { point };
        all.add(Source::Normal(row), ForceLabel::Size(size.clone()), &point, [(size, scaled(&normal, &sign))]);
        let Some(friction) = friction else { return };
        let force = components(Parts::Friction { of: friction.clone() }, touch.dimension());
        let rows: Vec<ConstraintId> = match (friction, system.intermittent_of(friction)) {
            (Friction::Rolling { rows, .. }, _) => rows.clone(),
            (_, Some(id)) if system.mode_of(friction).grip == Some(Grip::Stuck) => {
                system.rows_on(Duty::WhileStuck(id)).collect()
            }
            _ => Vec::new(),
        };
        let terms: Vec<(Expr, Vector)> = match &tangents[..] {
            _ if !rows.is_empty() => rows.iter().map(|row| self.sizes.of_row(*row)).zip(tangents).collect(),
            [tangent] => vec![(self.sizes.of_friction(&part.name, dot(tangent, &force)), tangent.clone())],
            _ => vec![(one(), force.clone())],
        };
        let terms = terms.into_iter().map(|(size, direction)| (size, scaled(&direction, &sign)));
        let label = match self.friction_label(part, &force) {
            ForceLabel::Written(name) => ForceLabel::Written(times(&name, &sign)),
            ForceLabel::Letter(below) if !sign.is_integer(1) => ForceLabel::Opposite(below),
            label => label,
        };
        all.add(Source::Friction(part.name.clone(), rows), label, &point, terms);
    }
}
