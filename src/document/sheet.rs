//! An exercise sheet: the problem and its questions, with nothing that a student is to find.

use super::handout::{Entry, paragraphs};
use super::problem::with_signs_first;
use super::prose::prose;
use super::results::subject;
use super::wording::{described, plural, positive_when, values};
use super::{Block, Equation, Maths, Prose, Side, Writer};
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::{Asked, Constraint, Given, PartKind, Placement, Question, System, Target, mentions};

/// Of the chart as it is written, those that say what its new coordinates are. The rest follow from the constraints.
pub fn defining<'s>(system: &'s System, mut open: Vec<&Name>) -> Vec<&'s Placement> {
    let (all, mut shown) = (system.handout.chart.as_ref().map_or(&[][..], |own| &own.placements), Vec::new());
    open.retain(|name| system.coordinates.iter().all(|own| own.name != **name));
    for placement in all {
        if open.iter().any(|name| mentions(&placement.value, name)) {
            let body = system.bodies.iter().find(|body| body.position.contains(&Expr::symbol(&placement.coordinate)));
            let is_beside = |own: &&Placement| {
                own.coordinate == placement.coordinate
                    || body.is_some_and(|body| body.position.contains(&Expr::symbol(&own.coordinate)))
            };
            shown.extend(all.iter().filter(is_beside));
            open.retain(|name| !shown.iter().any(|own: &&Placement| mentions(&own.value, name)));
        }
    }
    shown
}

impl Writer<'_> {
    pub fn sheet(&mut self) {
        let system = self.system;
        let parts = self
            .entries()
            .into_iter()
            .filter_map(|own| if let Entry::Part(place, asked) = own { Some((place, asked)) } else { None });
        let parts: Vec<(usize, Asked)> = parts.collect();
        let (wordings, data): (Vec<Vec<Prose>>, _) =
            (parts.iter().map(|own| self.wording(own.1)).collect(), self.data());
        let is_worded = |asked: Asked| system.handout.wording_of(asked).is_some();
        if system.handout.problem.is_some() {
            self.statement();
        } else {
            self.model();
            self.define_in_parts();
            self.bare_constraints();
            self.coordinates_to_use();
        }
        self.sketches();
        let unworded = parts.iter().filter_map(|own| match own.1 {
            Asked::Result(place) if !is_worded(own.1) => Some(&system.questions[place]),
            _ => None,
        });
        let stated = system.handout.problem.as_deref().map(paragraphs);
        self.glossary(stated.as_deref(), wordings.iter().flatten().chain(&data), unworded, &parts);
        if parts.is_empty() {
            return;
        } else if self.is_lettered() {
            parts.iter().for_each(|(place, asked)| self.ask(*place, *asked));
        } else {
            self.heading("Questions");
            self.push(Block::Numbered(wordings.into_iter().map(Prose::paragraph).collect()));
        }
        match &data[..] {
            [] => {}
            [only] => self.say(prose!["Give each answer also for ", only.clone(), "."]),
            _ => self.list(prose!["Give each answer also for"], data, None),
        }
    }

    /// For each case, those of its values that some answer uses.
    fn data(&self) -> Vec<Prose> {
        let of_case = |case: usize| {
            let forms = self.answers.iter().flat_map(|own| &own.cases).filter(|own| own.case == case);
            let is_integrated = self.report.integrated.iter().any(|own| own.case == Some(case));
            let used: Vec<_> = forms.flat_map(|own| &own.used.0).collect();
            let Given(mut all) = self.system.case_in_full(case);
            all.retain(|own| is_integrated || used.iter().any(|it| it.target == own.target));
            (!all.is_empty()).then(|| values(&all, self.system))
        };
        (0..self.system.cases.len()).filter_map(of_case).collect()
    }

    /// The `let`s that the parts name, which a report defines where its working first uses them.
    fn define_in_parts(&mut self) {
        let system = self.system;
        let fields = system.parts.iter().flat_map(|part| &part.written).map(|own| &own.1);
        let written = Expr::nodes_of(fields.chain(system.loads.iter().map(|load| &load.written.1)));
        let terms = system.potential.iter().chain(&system.dissipation).map(|term| &term.value);
        let values = (system.bodies.iter().flat_map(|body| &body.position).chain(terms))
            .chain(system.constraints.iter().map(|row| &row.function))
            .chain(system.loads.iter().flat_map(|load| &load.value));
        let is_named =
            |own: &&Expr| matches!(own.kind(), Kind::Named(name, _) if written.contains(&&Expr::symbol(name)));
        self.define(Expr::nodes_of(values).into_iter().filter(is_named));
    }

    fn bare_constraints(&mut self) {
        let described: Vec<_> = self
            .system
            .parts
            .iter()
            .filter(|part| !matches!(part.kind, PartKind::Rough(_)))
            .map(|part| part.span)
            .collect();
        let rows = self
            .system
            .constraints
            .iter()
            .filter(|row| row.component.is_none_or(|place| place == 1) && !described.contains(&row.span));
        let statement = |row: &Constraint| match row.written.kind() {
            Kind::Written(Written::Relation(left, relation, right)) => {
                Equation { left: left.into(), sides: vec![Side { relation: *relation, ..Side::equal(right) }] }
            }
            _ => Equation::new(&row.function, Expr::number(0)),
        };
        let statements = rows.map(|row| statement(row).remark(prose!["for ", Prose::term(&row.name)]));
        self.show(prose!["The motion is constrained by"], statements.collect());
        self.system
            .intermittent
            .indices()
            .filter_map(|id| self.closing(id))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|own| self.say(own));
    }

    fn coordinates_to_use(&mut self) {
        let Some(chart) = &self.system.handout.chart else { return };
        let names: Vec<&Name> =
            chart.coordinates.iter().map(|own| &own.name).filter(|name| !chart.dependent.contains(name)).collect();
        let lead = prose![
            "Use",
            plural(names.len(), " the generalised coordinate ", " the generalised coordinates "),
            Prose::listed(names.clone())
        ];
        match &defining(self.system, names)[..] {
            [] => self.say(prose![lead, "."]),
            all => self.show(
                prose![lead, ", with"],
                all.iter()
                    .map(|own| Equation::new(Maths::name(&own.coordinate), with_signs_first(&own.value)))
                    .collect(),
            ),
        }
    }

    pub fn task(&self, question: &Question) -> Prose {
        let what = match (described(&question.written, self.system), &question.name) {
            (Some(noun), Some(name)) => prose![name, ", ", noun],
            (Some(noun), None) => noun,
            (None, Some(name)) => prose![Maths::name(name).equals(&question.written)],
            (None, None) => prose![subject(question)],
        };
        let terms = question.in_terms_of.as_ref().map(|names| prose![", in terms of ", Prose::listed(names)]);
        let given = question.given.0.first().map(|first| {
            let lead = if matches!(first.target, Target::Gap(..)) { ", " } else { ", for " };
            prose![lead, values(&question.given.0, self.system)]
        });
        let sense = positive_when(question, self.system).filter(|_| self.options.sheet);
        prose!["Find ", what, terms, given, ".", sense.map(|sense| prose![" Take it as positive when ", sense, "."])]
    }
}
