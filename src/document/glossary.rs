//! What each name on a sheet stands for, where the statement of the problem has not said.

use rustc_hash::FxHashSet;

use super::handout::letter;
use super::problem::with_signs_first;
use super::prose::prose;
use super::sheet::defining;
use super::wording::{described, values};
use super::{Equation, Inline, Maths, Prose, Writer};
use crate::expr::quantity::Quantity;
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::{Asked, Closing, Field, Part, PartKind, Question, Shape};

/// What the language means by a word of mechanics, whatever its arguments.
fn builtin(name: &Name) -> Option<Prose> {
    Some(prose![match name.to_string().as_str() {
        "hamilton_equations" => "the list of Hamilton's equations",
        "equations" => "the list of the equations of motion",
        "mass_matrix" => "the mass matrix in the independent speeds",
        "forcing" => "what the mass matrix times the rates of the independent speeds comes to",
        "coriolis" => "the matrix of the Christoffel symbols of the mass matrix, times the speeds",
        "effort" => "the generalised force that must be added to give the accelerations",
        word => Quantity::TABLE.iter().find(|own| own.name() == word)?.help,
    }])
}

impl<'a> Writer<'a> {
    /// `stated` is the problem in words. Without it the model has been written out, with every name that it declares.
    pub fn glossary<'p>(
        &mut self,
        stated: Option<&[Prose]>,
        used: impl Iterator<Item = &'p Prose> + Clone,
        questions: impl Iterator<Item = &'a Question> + Clone,
        parts: &[(usize, Asked)],
    ) {
        let system = self.system;
        let named = |node: &Expr| match node.kind() {
            Kind::Symbol(name) | Kind::Named(name, _) => Some(name.clone()),
            _ => None,
        };
        let mut known: FxHashSet<Name> =
            Expr::nodes_of(stated.into_iter().flatten().flat_map(Prose::exprs)).into_iter().filter_map(named).collect();
        known.extend(questions.clone().filter_map(|own| own.name.clone()));
        let figures = self.figures.stated.iter().flatten().chain(&self.figures.sketch);
        let labels = figures.flat_map(|own| &own.picture.labels).flat_map(|own| own.text.exprs());
        let exprs: Vec<Expr> = used.clone().flat_map(Prose::exprs).cloned().chain(labels.cloned()).collect();
        let (mut names, mut clauses): (Vec<Name>, _) =
            (Expr::nodes_of(&exprs).into_iter().filter_map(named).collect(), Vec::new());
        let open = system
            .state()
            .iter()
            .map(|own| &own.name)
            .filter(|name| stated.is_some() && names.contains(name) && !known.contains(name));
        let placements = defining(system, open.collect());
        let placed = placements
            .iter()
            .flat_map(|own| Expr::nodes_of([&own.value]).into_iter().filter_map(named).chain([own.coordinate.clone()]));
        names.extend(placed);
        for name in names.into_iter().filter(|name| known.insert(name.clone())).collect::<Vec<_>>() {
            let is_answer = |own: &&(usize, Asked)| matches!(own.1, Asked::Result(place) if system.questions[place].name.as_ref() == Some(&name));
            let meaning = match parts.iter().find(is_answer) {
                Some((place, Asked::Result(own))) => Some(
                    described(&system.questions[*own].written, system)
                        .unwrap_or(prose![format!("the answer to part ({})", letter(*place))]),
                ),
                _ if !system.declares(&name) => described(&Expr::symbol(&name), system).or_else(|| builtin(&name)),
                _ => stated.and_then(|_| self.meaning(&name)),
            };
            let case = system.cases.iter().find(|own| own.name == name);
            let meaning = meaning.or_else(|| Some(prose!["the case ", values(&case?.given.0, system)]));
            clauses.extend(meaning.map(|own| prose![&name, " is ", own]));
        }
        let terms = used
            .flat_map(|own| &own.0)
            .filter_map(|own| if let Inline::Term(name, _) = own { Some(name) } else { None });
        let unknown: Vec<&Name> = terms.filter(|name| stated.is_some() && known.insert((*name).clone())).collect();
        let of_parts = system.parts.iter().filter(|own| unknown.contains(&&own.name)).map(|own| self.part(own));
        let rows =
            system.constraints.iter().filter(|row| unknown.contains(&&row.name) && !self.parts.contains_key(&row.name));
        let of_rows = rows.filter(|row| row.component.is_none_or(|own| own == 1));
        let of_rows = of_rows.map(|row| prose!["The constraint ", Prose::term(&row.name), " is ", &row.written, "."]);
        let has_start = exprs.iter().any(|own| own.contains(|kind| matches!(kind, Kind::Initial(_))));
        let start = has_start.then(|| {
            prose![
                "An initial value is that at ",
                Maths::from(Expr::time()).equals(Expr::number(0)),
                ", and is marked with a 0."
            ]
        });
        let here = (!clauses.is_empty()).then(|| prose!["Here ", Prose::listed(clauses), "."]);
        self.say(Prose::paragraph(
            here.into_iter().chain(of_parts).chain(of_rows).chain(start).chain(self.functions_used(&exprs)),
        ));
        self.show(
            prose!["The coordinates are related by"],
            placements
                .iter()
                .map(|own| Equation::new(Maths::name(&own.coordinate), with_signs_first(&own.value)))
                .collect(),
        );
        self.define_mentioned(questions);
    }

    /// The language's own functions that stand within formulas.
    fn functions_used(&self, exprs: &[Expr]) -> Vec<Prose> {
        let mut explained = FxHashSet::default();
        let meaning = |call: &Expr| {
            let Kind::Written(Written::Call(name, _)) = call.kind() else { return None };
            let once = || builtin(name).filter(|_| !self.system.declares(name) && explained.insert(name.clone()));
            let noun = described(call, self.system).or_else(once);
            Some(prose!["By ", call, " is meant ", noun?, "."])
        };
        Expr::nodes_of(exprs).into_iter().filter_map(meaning).collect()
    }

    /// `None` for what is no parameter and no coordinate of the model.
    fn meaning(&self, name: &Name) -> Option<Prose> {
        let (system, symbol) = (self.system, Expr::symbol(name));
        let of_bodies = system.bodies.iter().filter_map(|body| {
            let size = body.outline.as_ref().filter(|own| own.sizes.contains(&symbol));
            let noun = match (&body.shape, body.position.iter().position(|own| *own == symbol)) {
                _ if body.mass == symbol => "the mass".to_owned(),
                (_, Some(_)) if body.position.len() == 1 => "the position".to_owned(),
                (_, Some(axis)) => format!("the {} coordinate", ["first", "second", "third"][axis]),
                (Shape::Planar { angle, .. }, _) if *angle == symbol => "the anticlockwise angle".to_owned(),
                (shape, _) if shape.moments().contains(&symbol) => "a moment of inertia".to_owned(),
                (shape, _) if shape.angles().contains(&&symbol) => "an angle".to_owned(),
                _ => if size?.radius().is_some() { "the radius" } else { "the length" }.to_owned(),
            };
            Some(prose![noun, " of ", Prose::term(&body.name)])
        });
        let of_part = |part: &Part| {
            let noun = match part.written.iter().find(|own| own.1.components().contains(&symbol))?.0 {
                Field::Length if matches!(part.kind, PartKind::Spring(_)) => "the natural length of ",
                Field::Length => "the length of ",
                Field::Radius => "the radius of ",
                Field::Stiffness => "the stiffness of ",
                Field::Damping => "the damping of ",
                Field::Friction => "a coefficient of friction at ",
                _ => return None,
            };
            Some(prose![noun, Prose::term(&part.name)])
        };
        let is_gravity = system.gravity.iter().any(|own| *own == symbol || -own.clone() == symbol);
        let bounces = system
            .intermittent
            .iter()
            .find(|own| matches!(&own.closing, Some(Closing::Restitution(value)) if *value == symbol));
        let other = match system.parameters.iter().find(|own| own.name == *name) {
            _ if is_gravity => Some(prose!["the acceleration of gravity"]),
            Some(_) if bounces.is_some() => Some(prose!["the coefficient of restitution"]),
            Some(own) => Some(prose![if own.positive { "a positive constant" } else { "a constant" }]),
            None => system.coordinates.iter().any(|own| own.name == *name).then(|| prose!["a coordinate"]),
        };
        of_bodies.chain(system.parts.iter().filter_map(of_part)).next().or(other)
    }
}
