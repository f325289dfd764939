//! The forces on each body, under their names.

use super::Maths::{Array, Product, Sum};
use super::prose::prose;
use super::wording::plural;
use super::{Block, Equation, Illustration, Maths, Prose, Writer};
use crate::derivation::{Force, ForceLabel, Formula, Reaction, Reactions, Source};
use crate::expr::quantity::Reactions::{Multiplier, Normal, Tension};
use crate::expr::{ConstraintId, Expr, Name, Quantity};
use crate::model::PartKind;

pub const LUMPED: &str = "What the file gives only along a coordinate is counted with the forces that hold the body.";

/// As a diagram and the text beside it both write it.
pub fn force_label(force: &Force) -> Maths {
    let letter = |below: &Option<Name>| {
        let letter = Array(match force.source {
            _ if force.is_couple() => "C",
            Source::Weight => "W",
            Source::Friction(..) => "f",
            Source::Row(_) | Source::BuiltIn | Source::Carried(_) => "H",
            _ => "F",
        });
        below.iter().fold(letter, |letter, name| letter.sub(Maths::name(name)))
    };
    match &force.label {
        ForceLabel::Size(own) | ForceLabel::Written(own) => own.into(),
        ForceLabel::Letter(below) => letter(below),
        ForceLabel::Opposite(below) => letter(below).negative(),
    }
}

impl Writer<'_> {
    fn cause(&self, force: &Force) -> Prose {
        let row = |id: &ConstraintId| self.constraint(id.index());
        let noun = if force.is_couple() { "the couple" } else { "the force" };
        match &force.source {
            Source::Weight => prose!["its weight"],
            Source::Tension(id) => prose!["the tension in ", row(id)],
            Source::Normal(id) => prose!["the normal force of ", row(id)],
            Source::Row(id) => prose![noun, " of ", row(id)],
            Source::Friction(name, _) => prose!["the friction at ", Prose::term(name)],
            Source::Spring(name) => {
                prose![if force.is_couple() { noun } else { "the pull" }, " of the spring ", Prose::term(name)]
            }
            Source::Load => prose![if force.is_couple() { "the applied torque" } else { "the applied force" }],
            Source::Field => prose!["the sum of the other applied forces"],
            Source::Exchange => prose!["the thrust of the matter that it gains or loses"],
            Source::BuiltIn => prose![noun, " that holds it as it is placed"],
            Source::Carried(body) => prose![noun, " from ", Prose::term(&self.system.bodies[*body].name)],
        }
    }

    /// `terms` are its sizes, each with its direction if that is known. `None` if it vanishes.
    pub fn force(&self, force: &Force, terms: &[(Expr, Option<Formula>)]) -> Option<Prose> {
        let (label, is_planar) = (force_label(force), self.system.dimension() < 3);
        let along = |direction: &Option<Formula>| {
            let direction = self.printed(direction.as_ref()?);
            Some(match (force.is_couple() && is_planar, self.system.dimension()) {
                (true, _) if direction.is_integer(1) => prose![" anticlockwise"],
                (true, _) if direction.is_integer(-1) => prose![" clockwise"],
                (false, 1) if direction.is_integer(1) => prose![" forwards"],
                (false, 1) if direction.is_integer(-1) => prose![" backwards"],
                (true, _) | (_, 1) => prose![" times ", direction],
                _ => prose![if force.is_couple() { " about " } else { " along " }, direction],
            })
        };
        let how = match (terms, &force.label) {
            ([], _) => return None,
            ([(size, Some(whole))], ForceLabel::Written(own)) if size.is_integer(1) && *own == whole.printed => {
                prose![]
            }
            ([(size, whole)], _) if size.is_integer(1) => {
                prose![whole.as_ref().map(|own| prose![", equal to ", self.printed(own)])]
            }
            ([(size, direction)], ForceLabel::Size(own)) if size == own => {
                prose![along(direction).map(|own| prose![",", own])]
            }
            _ => prose![
                plural(terms.len(), ", with the component ", ", with the components "),
                Prose::listed(terms.iter().map(|(size, direction)| prose![size, along(direction)]))
            ],
        };
        Some(prose![label, ", ", self.cause(force), how])
    }

    pub fn reactions_by_name(&mut self, lead: Prose, reactions: &Reactions) {
        let Reactions { each, along, directions, sizes, open, too_long } = reactions;
        let system = self.system;
        let unit =
            |place: usize| if directions.len() > 1 { Array("u").sub(Expr::number(place + 1)) } else { Array("u") };
        let term = |(size, direction): &(Expr, Option<usize>)| match direction {
            Some(place) if size.has_minus() => Product(vec![(-size.clone()).into(), unit(*place)]).negative(),
            Some(place) => Product(vec![size.into(), unit(*place)]),
            None => size.into(),
        };
        let total = |Reaction { body, terms, .. }: &Reaction| {
            Equation::new(
                Array("R").sub(Maths::name(&system.bodies[*body].name)),
                Sum(terms.iter().map(term).collect()),
            )
        };
        let words = plural(each.len(), "The total on the mass is", "The total on each mass is");
        let lead = Prose::paragraph([lead, prose![if each.is_empty() { "" } else { words }]]);
        if each.is_empty() {
            self.say(lead.clone());
        }
        self.show(lead, each.iter().map(total).collect());
        let units = directions.iter().enumerate().map(|(place, own)| Equation::new(unit(place), own));
        self.show(prose![plural(directions.len(), "with the unit vector", "with the unit vectors")], units.collect());
        let generalised =
            along.iter().map(|(name, own)| Equation::new(Array("R").sub(Maths::name(name)), self.printed(own)));
        let words = plural(along.len(), "The generalised reaction is", "The generalised reactions are");
        self.show(prose![words], generalised.collect());
        let size = |own: &Formula| self.named(own).remark(self.size_of(&own.meaning));
        self.show(prose!["Here"], sizes.iter().map(size).collect());
        self.left_open(open);
        if !too_long.is_empty() {
            let names = Prose::listed(too_long.iter().map(|body| Prose::term(&system.bodies[*body].name)));
            self.say(prose![
                "The total on ",
                names,
                " is too long to print. It is the mass times the acceleration, less the applied forces."
            ]);
        }
    }

    /// What a named multiple of a multiplier is the size of.
    fn size_of(&self, size: &Expr) -> Prose {
        let row = size.children().first().and_then(|own| own.kind().as_quantity()).and_then(|own| match own {
            Quantity::Reactions(Multiplier { constraint } | Normal { constraint, .. } | Tension { constraint, .. }) => {
                Some(*constraint)
            }
            _ => None,
        });
        let Some((id, row)) = row.and_then(|id| Some((id, self.system.row(id)?))) else { return prose![] };
        match self.parts.get(&row.name) {
            Some(PartKind::Contact { .. }) if row.component.is_some() => {
                prose!["for the friction at ", Prose::term(&row.name)]
            }
            _ => prose!["for ", self.constraint(id.index())],
        }
    }

    pub fn left_open(&mut self, unknowns: &[Expr]) {
        if !unknowns.is_empty() {
            self.say(prose!["The equations leave ", Prose::listed(unknowns), " open."]);
        }
    }

    pub fn list(&mut self, lead: Prose, items: Vec<Prose>, figure: Option<&Illustration>) {
        self.define(items.iter().flat_map(Prose::exprs));
        self.say(lead);
        self.push(match figure {
            Some(figure) => Block::Illustrated(items, figure.clone()),
            None => Block::List(items),
        });
    }
}
