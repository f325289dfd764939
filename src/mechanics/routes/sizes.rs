//! Names for the sizes of forces: the file's own where it has them, and otherwise the usual letters.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{flat_sum, times};
use crate::algebra::Value;
use crate::expr::quantity::{Friction, Parts, Reactions, Subject};
use crate::expr::{ConstraintId, Expr, Frame, Kind, Name, Quantity};
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, unknowns_in};
use crate::mechanics::writing::Writer;
use crate::model::{ConstraintKind, PartKind, Question, System, Target, mentions};

pub struct Sizes<'a> {
    system: &'a System,
    /// For each row, a named multiple of its multiplier.
    rows: Vec<Expr>,
    /// By the name of the part.
    pulls: FxHashMap<&'a Name, Expr>,
    /// The component of a friction along its surface, for each part that slides in the plane.
    frictions: FxHashMap<&'a Name, Name>,
    taken: FxHashSet<Name>,
}

pub fn named(name: Name, value: Expr) -> Expr {
    Expr::new(Kind::Named(name, value))
}

fn flat(name: &Name) -> String {
    format!("{}{}", name.stem(), name.subscript().unwrap_or_default())
}

/// The named results that hold at any instant, the least restricted first.
fn general_results(system: &System) -> Vec<&Question> {
    let picks_instant = |target: &Target| !target.holds_throughout() && !matches!(target, Target::Speed(_));
    let is_general = |own: &&Question| own.name.is_some() && !own.given.0.iter().any(|it| picks_instant(&it.target));
    let mut all: Vec<&Question> = system.questions.iter().filter(is_general).collect();
    all.sort_by_key(|own| own.given.0.len());
    all
}

/// The file's name for the vector or scalar that starts with this component.
pub fn result_named(system: &System, first: &Expr) -> Option<Name> {
    general_results(system).into_iter().find(|own| own.value.components().first() == Some(first))?.name.clone()
}

impl<'a> Sizes<'a> {
    pub fn new(system: &'a System) -> Self {
        let mut asked: FxHashMap<ConstraintId, Expr> = FxHashMap::default();
        for Question { name, value, .. } in general_results(system) {
            if let Some(Quantity::Reactions(
                Reactions::Normal { constraint, .. } | Reactions::Tension { constraint, .. },
            )) = value.kind().as_quantity()
            {
                asked.extend(
                    name.clone()
                        .filter(|_| !asked.contains_key(constraint))
                        .map(|name| (*constraint, named(name, value.clone()))),
                );
            }
        }
        let kinds: FxHashMap<&Name, &PartKind> = system.parts.iter().map(|part| (&part.name, &part.kind)).collect();
        let usual =
            system.constraints.iter_enumerated().map(|(id, row)| usual(system, id, kinds.get(&row.name).copied()));
        let usual: Vec<(&str, Expr)> = usual.collect();
        let is_alone = |letter: &str| usual.iter().filter(|own| own.0 == letter).nth(1).is_none();
        let alone: Vec<&str> = ["T", "N"].into_iter().filter(|letter| is_alone(letter)).collect();
        // If the file has called the second tension T₂, the first is T₁.
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        let ordinals: Vec<Name> = usual
            .iter()
            .map(|own| Name::subscripted(own.0, *counts.entry(own.0).and_modify(|count| *count += 1).or_insert(1)))
            .collect();
        let is_ordinal = |(id, size): (&ConstraintId, &Expr)| {
            matches!(size.kind(), Kind::Named(name, _) if *name == ordinals[id.index()]).then_some(usual[id.index()].0)
        };
        let counted: FxHashSet<&str> =
            asked.iter().filter(|own| own.0.index() < usual.len()).filter_map(is_ordinal).collect();
        let (pulls, frictions, taken) = Default::default();
        let mut sizes = Self { system, rows: Vec::new(), pulls, frictions, taken };
        for ((id, row), (letter, value)) in system.constraints.iter_enumerated().zip(&usual) {
            let size = asked.remove(&id).unwrap_or_else(|| {
                let name = match (*letter, row.component) {
                    ("f", component) => {
                        let axis = component.filter(|_| system.dimension() == 3).map(|own| own - 1);
                        sizes.along_surface(&row.name, axis)
                    }
                    _ if counted.contains(letter) && sizes.is_free(&ordinals[id.index()]) => {
                        sizes.fresh(letter, ordinals[id.index()].subscript().unwrap_or_default().to_owned())
                    }
                    (_, Some(component)) => sizes.fresh(letter, format!("{}{component}", flat(&row.name))),
                    _ if alone.contains(letter) && sizes.is_free(&Name::new(letter)) => Name::new(letter),
                    _ => sizes.fresh(letter, row.name.subscript().map_or_else(|| flat(&row.name), str::to_owned)),
                };
                named(name, value.clone())
            });
            sizes.rows.push(size);
        }
        for part in &system.parts {
            if let PartKind::Spring(spring) = &part.kind {
                let pull = Expr::quantity(Parts::Elastic { spring: spring.clone() });
                let name = result_named(system, &pull).unwrap_or_else(|| sizes.fresh("F", flat(&part.name)));
                sizes.pulls.insert(&part.name, named(name, pull));
            } else if let Some(Friction::Sliding { .. }) = part.friction() {
                let name = sizes.along_surface(&part.name, None);
                sizes.frictions.insert(&part.name, name);
            }
        }
        sizes
    }

    fn is_free(&self, name: &Name) -> bool {
        !self.system.declares(name) && !self.taken.contains(name)
    }

    pub fn fresh(&mut self, stem: &str, mut subscript: String) -> Name {
        while !self.is_free(&Name::subscripted(stem, &subscript)) {
            subscript.push('c');
        }
        self.taken.insert(Name::subscripted(stem, &subscript));
        Name::subscripted(stem, subscript)
    }

    /// What stands below the letter of a part's friction, if there are several.
    pub fn friction_subscript(&self, part: &Name) -> Option<Name> {
        self.system.parts.iter().filter(|own| own.friction().is_some()).nth(1).map(|_| part.clone())
    }

    fn along_surface(&mut self, part: &Name, axis: Option<usize>) -> Name {
        let owner = self.friction_subscript(part).map_or("t".to_owned(), |name| flat(&name));
        self.fresh("f", owner + axis.map(|own| own.to_string()).unwrap_or_default().as_str())
    }

    pub fn of_row(&self, row: ConstraintId) -> Expr {
        self.rows[row.index()].clone()
    }

    pub fn of_spring(&self, part: &Name) -> Expr {
        self.pulls[part].clone()
    }

    pub fn of_friction(&self, part: &Name, value: Expr) -> Expr {
        named(self.frictions[part].clone(), value)
    }

    /// The size of a row's force for each unit of its multiplier.
    pub fn scale(&self, writer: &Writer, row: ConstraintId) -> Outcome<Value> {
        let multiplier = writer.kinematics.variables.multipliers[row.index()];
        Ok(writer.evaluator.value(&self.rows[row.index()], Frame::Chart)?.over(&multiplier.into())?)
    }

    /// The same for a row whose gradient at each of its points is a unit vector.
    pub fn scale_at_pins(&self, row: ConstraintId) -> Option<i32> {
        let on_bodies = |on: &[Subject]| on.iter().all(|own| matches!(own, Subject::Body(_)));
        let is_one_sided = self.system.constraints[row].kind == ConstraintKind::OneSided;
        match self.rows[row.index()].children()[0].kind().as_quantity()? {
            Quantity::Reactions(Reactions::Multiplier { .. }) => Some(1),
            Quantity::Reactions(Reactions::Normal { on, .. }) if on_bodies(on) => Some(1),
            Quantity::Reactions(Reactions::Tension { on, .. }) if on_bodies(on) => {
                Some(if is_one_sided { 1 } else { -1 })
            }
            _ => None,
        }
    }

    /// With a term in the name of each force, in place of its multiplier.
    pub fn written(&self, writer: &mut Writer, value: &Value) -> Outcome<Expr> {
        let (kinematics, mut rest, mut terms, mut within) = (writer.kinematics, value.clone(), Vec::new(), Vec::new());
        for unknown in unknowns_in(value) {
            let Some(row) = unknown.plain().kind().as_multiplier() else { continue };
            let (slope, scale) = (value.partial(unknown, &kinematics.assumed)?, self.scale(writer, row)?);
            if unknowns_in(&slope).is_empty() {
                rest = &rest - &(&slope * &unknown.into());
                terms.push(times(&self.of_row(row), &writer.shortest(&[slope.over(&scale)?])?));
            } else {
                within.push((unknown.plain(), times(&self.of_row(row), &writer.shortest(&[scale.inverse()?])?)));
            }
        }
        let in_names = |node: &Expr| within.iter().find(|own| own.0 == *node).map(|own| own.1.clone());
        Ok(flat_sum([writer.shortest(&[rest])?.replace(in_names)].into_iter().chain(terms)))
    }
}

/// The letter and the meaning of a row's force. A bare row is a tension if it fixes a distance or ties a line of bodies.
fn usual(system: &System, id: ConstraintId, part: Option<&PartKind>) -> (&'static str, Expr) {
    let row = &system.constraints[id];
    let (tension, normal) = (
        |on| Expr::quantity(Reactions::Tension { constraint: id, on }),
        |on| Expr::quantity(Reactions::Normal { constraint: id, on }),
    );
    match part {
        Some(PartKind::Rod(_) | PartKind::String(_)) => return ("T", tension(Vec::new())),
        Some(PartKind::Contact { .. }) if row.component.is_none() => return ("N", normal(Vec::new())),
        Some(PartKind::Contact { .. }) => return ("f", Expr::multiplier(id)),
        _ if system.pins_of(row).is_some() => {
            return (if row.component.is_some() { "F" } else { "N" }, Expr::multiplier(id));
        }
        _ => {}
    }
    let subjects = system.incidence.subjects(id, &row.by_name);
    let has_direction = |own: &&Subject| match own {
        Subject::Body(body) => {
            system.incidence.cartesian(*body).is_some() || system.incidence.of_row(&row.by_name, *body).is_ok()
        }
        Subject::Coordinate(_) => false,
    };
    let Some(on) = subjects.iter().rfind(has_direction).cloned() else { return ("F", Expr::multiplier(id)) };
    let is_on_a_line = system.dimension() == 1 && system.incidence.row_coordinates(id).len() > 1;
    let turns =
        |name: &Name| system.bodies.iter().any(|body| body.shape.angles().into_iter().any(|own| mentions(own, name)));
    match row.kind {
        ConstraintKind::OneSided => ("N", normal(vec![on])),
        ConstraintKind::Position if is_on_a_line || crate::model::separation(&row.function).is_some() => {
            ("T", tension(vec![on]))
        }
        ConstraintKind::Position
            if row.component.is_none() && !system.incidence.row_coordinates(id).iter().any(turns) =>
        {
            ("N", normal(vec![on]))
        }
        _ => ("F", normal(vec![on])),
    }
}
