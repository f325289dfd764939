//! The parts of a system in words.

use rustc_hash::FxHashSet;

use super::problem::rotation_of;
use super::prose::prose;
use super::wording::{plural, with_powers_of_ten};
use super::{Maths, Prose, Writer};
use crate::derivation::{Answer, Form};
use crate::diagnostic::Span;
use crate::expr::quantity::{Friction, Support};
use crate::expr::{Expr, Kind};
use crate::model::{Field, Grip, Part, PartKind};

impl Writer<'_> {
    /// The spans of the energies and loads that belong to a part.
    pub fn spans_of_parts(&self) -> FxHashSet<Span> {
        self.system.parts.iter().map(|part| part.span).collect()
    }

    /// The name of a body or a part as a word, and anything else as mathematics.
    fn thing(&self, written: &Expr) -> Prose {
        let is_value =
            |name| self.parameters.contains(name) || self.system.coordinates.iter().any(|own| own.name == *name);
        written.as_symbol().filter(|name| !is_value(name)).map_or_else(|| written.into(), Prose::term)
    }

    /// How many turns take the axes of space to those that it is `on`.
    fn turns_of_carrier(&self, part: &Part) -> usize {
        let Some(name) = part.field(Field::On).and_then(Expr::as_symbol) else { return 0 };
        match self.parts.get(name) {
            Some(PartKind::Frame(pose)) => pose.attitude.turns.len(),
            _ => self.system.bodies.iter().find(|body| body.name == *name).map_or(0, |body| body.shape.turns().len()),
        }
    }

    pub fn part(&self, part: &Part) -> Prose {
        let name = Prose::term(&part.name);
        let with = |lead: &str, field| part.field(field).map(|value| prose![lead, self.thing(value)]);
        let path = || {
            let over = part
                .written
                .iter()
                .filter(|(field, _)| *field == Field::Over)
                .map(|(_, point)| prose![" over ", self.thing(point)]);
            prose![with(" from ", Field::From), over.fold(prose![], Prose::then), with(" to ", Field::To)]
        };
        let carrier = with(", in the axes of ", Field::On);
        match &part.kind {
            PartKind::Frame(pose) => {
                let turn = match pose.attitude.is_planar {
                    true => with(" and the angle ", Field::Angle),
                    false => pose
                        .attitude
                        .turns
                        .get(self.turns_of_carrier(part)..)
                        .filter(|own| !own.is_empty())
                        .map(|own| prose![" and the rotation ", rotation_of(own)]),
                };
                let origin = with("", Field::At).unwrap_or(prose![Expr::number(0)]);
                prose!["The frame ", name, " has its origin at ", origin, turn, carrier, "."]
            }
            PartKind::Rod(link) => prose!["The light rod ", name, ", of length ", &link.length, ", runs", path(), "."],
            PartKind::String(link) => {
                prose!["The light string ", name, ", of length ", &link.length, ", runs", path(), "."]
            }
            PartKind::Spring(_) => {
                let constants = [
                    ("stiffness ", Field::Stiffness),
                    ("natural length ", Field::Length),
                    ("damping ", Field::Damping),
                ];
                let constants = Prose::listed(constants.into_iter().filter_map(|(lead, field)| with(lead, field)));
                match with(" is twisted by ", Field::Angle) {
                    Some(angle) => prose!["The torsion spring ", name, ", of ", constants, ",", angle, "."],
                    None => prose!["The spring ", name, ", of ", constants, ", runs", path(), "."],
                }
            }
            PartKind::Surface(Support::Plane { .. }) => {
                prose![
                    "The flat surface ",
                    name,
                    with(" passes through ", Field::Through),
                    with(" and has the normal ", Field::Normal),
                    carrier,
                    "."
                ]
            }
            PartKind::Surface(_) => prose![
                "The round surface ",
                name,
                with(" has its centre at ", Field::Centre),
                with(" and the radius ", Field::Radius),
                carrier,
                "."
            ],
            PartKind::Contact { friction, .. } => {
                let (verb, how) = match friction {
                    Some(Friction::Rolling { .. }) => (" rolls", prose![" without slipping"]),
                    Some(_) => (" slides", prose![", with the coefficient of friction ", coefficient(part)]),
                    None => (" slides", prose![" without friction"]),
                };
                prose![
                    "At the contact ",
                    name,
                    with(", ", Field::Of),
                    verb,
                    with(" on ", Field::On),
                    with(" inside ", Field::Inside),
                    how,
                    "."
                ]
            }
            PartKind::Impulse(_) => {
                prose!["The blow ", name, with(" has the impulse ", Field::Of), with(", and acts at ", Field::On), "."]
            }
            PartKind::Rough(_) => {
                prose!["The constraint ", name, " has the coefficient of friction ", coefficient(part), "."]
            }
            PartKind::Balance => {
                prose!["No mass moves with ", &part.name, ", so it is where the forces on it balance."]
            }
        }
    }

    /// Then the small print has what a class need not be told.
    pub fn is_stated_and_told(&self) -> bool {
        self.options.steps && self.system.handout.problem.is_some()
    }

    pub fn measurements(&self) -> Option<Prose> {
        let system = self.system;
        let count = system.measurements.len();
        let read = plural(
            count,
            " is read as a number with its unit, not as a product.",
            " are read as numbers with their units, not as products.",
        );
        (count > 0).then(|| {
            prose![Prose::listed(system.measurements.iter().map(|own| Maths::from(with_powers_of_ten(own)))), read]
        })
    }

    /// What a reader must know of how the parts and the numbers were taken.
    pub fn readings(&self) -> Vec<Prose> {
        let system = self.system;
        let mut lines: Vec<Prose> = system
            .parts
            .iter()
            .filter(|part| matches!(part.kind, PartKind::Balance) && !self.options.steps)
            .map(|part| self.part(part))
            .collect();
        lines.extend(system.intermittent.indices().filter(|_| self.options.steps).filter_map(|id| self.closing(id)));
        lines.extend(self.openings());
        for (part, _) in system.slips() {
            let id = system.intermittent.position(|own| own.name == part.name);
            let slips = |own: &&Answer| {
                own.phase.as_ref().zip(id).is_none_or(|(phase, id)| phase.0[id].grip == Some(Grip::Slipping))
            };
            if !self.options.steps && !self.answers.is_empty() && !self.answers.iter().any(slips) {
                continue;
            }
            if !self.answers.iter().all(slips) {
                lines.push(prose![
                    "A formula of the state takes ",
                    Prose::term(&part.name),
                    " as slipping, unless it says otherwise."
                ]);
                continue;
            }
            let unused = match part.field(Field::Friction).map(Expr::kind) {
                Some(Kind::Vector(both)) => Some(prose![", so ", &both[0], " plays no part"]),
                _ => None,
            };
            lines.push(prose![Prose::term(&part.name), " is taken to be slipping", unused, "."]);
        }
        let forms = self.answers.iter().flat_map(|answer| &answer.cases).filter_map(|case| case.form.as_ref());
        let has_units = |form: &&Form| {
            form.given.0.iter().any(|own| own.value.contains(|kind| matches!(kind, Kind::Measurement(_))))
        };
        if forms.filter(has_units).any(|form| !self.values.contains_key(&form.printed)) {
            lines.push(prose!["Formulas with numbers put in are in SI units."]);
        }
        lines.extend(self.measurements().filter(|_| !self.is_stated_and_told()));
        lines
    }
}

fn coefficient(part: &Part) -> Option<Expr> {
    part.field(Field::Friction).and_then(|written| written.components().pop())
}
