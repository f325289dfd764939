//! The problem as the file states it: the model, and the questions of an exercise sheet.

use super::prose::prose;
use super::results::subject;
use super::wording::{described, plural, positive_when, values};
use super::{Block, Equation, Maths, Prose, Side, Writer};
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::{Body, Constraint, Load, Parameter, Question, Seat, Shape, Term, Turn, Unit};

impl Writer<'_> {
    pub fn sheet(&mut self) {
        self.model();
        let statements = self.system.constraints.iter().filter(|row| row.component.is_none_or(|place| place == 1));
        let statement = |row: &Constraint| match row.written.kind() {
            Kind::Written(Written::Relation(left, relation, right)) => {
                Equation { left: left.into(), sides: vec![Side { relation: *relation, ..Side::equal(right) }] }
            }
            _ => Equation::new(&row.function, Expr::number(0)),
        };
        let statements = statements.map(|row| statement(row).remark(prose!["for ", Prose::term(&row.name)]));
        self.show(prose!["The motion is constrained by"], statements.collect());
        self.chart("Use");
        let options = self.options;
        let questions = self.system.questions.iter().enumerate().filter(|(place, _)| options.wants(*place));
        let tasks: Vec<_> = questions.clone().map(|(_, question)| self.task(question)).collect();
        if tasks.is_empty() {
            return;
        }
        self.define_mentioned(questions.map(|(_, question)| question));
        self.heading("Questions");
        self.push(Block::Numbered(tasks));
        if !self.system.cases.is_empty() {
            let cases = self.system.cases.iter().map(|case| values(&case.given.0)).collect();
            self.say(prose!["Give each answer also for"]);
            self.push(Block::List(cases));
        }
    }

    fn task(&self, question: &Question) -> Prose {
        let what = match (described(&question.written, self.system), &question.name) {
            (Some(noun), Some(name)) => prose![name, ", ", noun],
            (Some(noun), None) => noun,
            (None, Some(name)) => prose![Maths::name(name).equals(&question.written)],
            (None, None) => prose![subject(question)],
        };
        let terms = question.in_terms_of.as_ref().map(|names| prose![", in terms of ", Prose::listed(names)]);
        let given = (!question.given.0.is_empty()).then(|| prose![", for ", values(&question.given.0)]);
        let sense = positive_when(question, self.system).map(|sense| prose![" Take it as positive when ", sense, "."]);
        prose!["Find ", what, terms, given, ".", sense]
    }

    pub fn model(&mut self) {
        let system = self.system;
        let mut sentences: Vec<_> = system.bodies.iter().map(body).collect();
        if sentences.len() > 2 {
            self.define(sentences.iter().flat_map(Prose::exprs));
            self.push(Block::List(std::mem::take(&mut sentences)));
        }
        if !system.gravity.is_empty() {
            sentences.push(prose!["The acceleration of gravity is ", Expr::vector(system.gravity.clone()), "."]);
        }
        let further = |is_further: bool| if is_further { "There is a further" } else { "There is a" };
        sentences.extend(total(further(!system.bodies.is_empty()), " kinetic energy ", &system.kinetic));
        sentences.extend(total(further(!system.gravity.is_empty()), " potential energy ", &system.potential));
        sentences.extend(total("The", " Rayleigh dissipation function is ", &system.dissipation));
        sentences.extend(system.loads.iter().map(|load| self.load(load)));
        self.say(Prose::paragraph(sentences));
        self.say(Prose::paragraph(self.symbols()));
    }

    fn load(&self, load: &Load) -> Prose {
        let (seat, value) = &load.written;
        let body = seat.as_symbol().and_then(|name| self.system.bodies.iter().find(|body| body.name == *name));
        let is_torque = match &load.on {
            Seat::Rotation(_) => true,
            Seat::Place(place) => body.is_some_and(|body| body.position != *place),
        };
        let seat = body.map_or_else(|| prose![seat], |body| Prose::term(&body.name));
        prose![if is_torque { "A torque " } else { "A force " }, value, " acts on ", seat, "."]
    }

    /// What each letter is, and what is assumed of it.
    fn symbols(&self) -> Vec<Prose> {
        let system = self.system;
        let coordinates: Vec<_> = system.coordinates.iter().map(|coordinate| Expr::symbol(&coordinate.name)).collect();
        let lead = plural(coordinates.len(), "The coordinate is ", "The coordinates are ");
        let mut sentences = vec![prose![lead, Maths::Array("q").equals(Expr::vector(coordinates)), "."]];
        for (positive, one, many) in
            [(true, " is positive.", " are positive."), (false, " has any sign.", " have any sign.")]
        {
            let parameters: Vec<_> =
                system.parameters.iter().filter(|it| it.positive == positive).map(parameter).collect();
            let count = parameters.len();
            if count > 0 {
                let lead = plural(count, "The parameter ", "The parameters ");
                sentences.push(prose![lead, Prose::listed(parameters), plural(count, one, many)]);
            }
        }
        let functions = system.functions.iter().map(|function| {
            Expr::new(Kind::Unspecified { name: function.name.clone(), order: 0, argument: function.argument.clone() })
        });
        let count = functions.len();
        if count > 0 {
            let any = plural(count, " may be any smooth function.", " may be any smooth functions.");
            sentences.push(prose![Prose::listed(functions), any]);
        }
        sentences.extend(self.assumptions());
        sentences
    }

    /// `verb` opens the sentence that introduces the generalised coordinates.
    pub fn chart(&mut self, verb: &str) {
        let Some(chart) = &self.system.chart else { return };
        let noun = plural(chart.coordinates.len(), " the generalised coordinate ", " the generalised coordinates ");
        let names = Prose::listed(chart.coordinates.iter().map(|coordinate| &coordinate.name));
        let placements = chart.placements.iter().map(|it| Equation::new(Maths::name(&it.coordinate), &it.value));
        self.show(prose![verb, noun, names, ", with"], placements.collect());
    }
}

fn body(body: &Body) -> Prose {
    let (name, position) = (Prose::term(&body.name), Expr::vector(body.position.clone()));
    let rigid = |inertia, attitude| {
        let centre = prose![" about its centre of mass, which is at ", &position];
        prose!["The body ", name.clone(), " has mass ", &body.mass, " and ", inertia, centre, "; ", attitude, "."]
    };
    match &body.shape {
        Shape::Point => prose!["The particle ", name.clone(), " has mass ", &body.mass, " and is at ", &position, "."],
        Shape::Planar { inertia, angle } => {
            rigid(prose!["moment of inertia ", inertia], prose!["its angle, anticlockwise, is ", angle])
        }
        Shape::Spatial { inertia, rotation } => {
            let turn = |turn: &Turn| {
                let name = Name::subscripted("R", ["x", "y", "z"][turn.axis]);
                Expr::new(Kind::Written(Written::Call(name, vec![turn.angle.clone()])))
            };
            let attitude =
                prose!["the rotation from its axes to those of space is ", Expr::product(rotation.iter().map(turn))];
            rigid(prose!["principal moments ", Expr::vector(inertia.to_vec())], attitude)
        }
    }
}

fn total(lead: &str, what: &str, terms: &[Term]) -> Option<Prose> {
    (!terms.is_empty()).then(|| prose![lead, what, Expr::sum(terms.iter().map(|term| term.value.clone())), "."])
}

fn parameter(parameter: &Parameter) -> Prose {
    prose![&parameter.name, in_unit(parameter.unit.as_ref()).map(|unit| prose![" (", unit, ")"])]
}

/// "in kg"; nothing for a pure number or an unknown unit.
pub fn in_unit(unit: Option<&Unit>) -> Option<Prose> {
    unit.filter(|unit| !unit.0.is_empty()).map(|unit| prose!["in ", Maths::Unit(unit.clone())])
}
