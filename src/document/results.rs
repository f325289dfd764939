//! Each result in its forms, with the author's notes among them.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::prose::prose;
use super::wording::{by_conservation, described, positive_when, values};
use super::{Block, Equation, Maths, Prose, Side, Writer};
use crate::derivation::{Answer, CaseForm, Form};
use crate::expr::{Expr, Kind, Name, Numeral, Written};
use crate::model::{ConstraintKind, Given, Note, NotePiece, Question, Sense, System, Unit};

/// Beside a result, a case with more values than this goes by its name.
const MOST_VALUES: usize = 6;
/// More forces than this share one rule for their signs.
const MOST_SENSES: usize = 4;

impl Writer<'_> {
    pub fn results(&mut self) {
        let equations = self.result_equations();
        self.define(equations.iter().flat_map(Equation::exprs));
        if self.has_defined() {
            self.say(prose!["Then"]);
        }
        self.among_notes(equations, |writer, answer, equation| {
            writer.push(Block::Equations(vec![equation]));
            writer.valueless_cases(answer);
        });
    }

    /// The results with a sentence for each.
    pub fn results_told(&mut self) {
        if self.answers.is_empty() && self.system.notes.is_empty() {
            return;
        }
        self.heading("Results");
        let equations = self.result_equations();
        for case in self.cases_named() {
            self.say(case);
        }
        self.among_notes(equations, |writer, answer, mut equation| {
            let question = &writer.system.questions[answer.question];
            let noun = described(&question.written, writer.system);
            if noun.is_none()
                && question.name.is_some()
                && !answer.forms.iter().any(|it| it.printed == question.written)
            {
                writer.define_mentioned(std::iter::once(question));
                equation.sides.insert(0, Side::equal(&question.written));
            }
            writer.show(prose![noun.map(|noun| prose![noun.capitalised(), " is"])], vec![equation]);
            writer.say(prose![sense(question, writer.system)]);
            writer.valueless_cases(answer);
        });
        let conditions = self.conditions();
        self.say(Prose::paragraph(conditions));
    }

    fn among_notes(&mut self, equations: Vec<Equation>, mut show: impl FnMut(&mut Self, &Answer, Equation)) {
        let is_whole = self.options.only.is_none();
        let mut notes = self.system.notes.iter().filter(|_| is_whole).peekable();
        for (answer, equation) in self.answers.clone().into_iter().zip(equations) {
            while let Some(note) = notes.next_if(|note| note.after <= answer.question) {
                self.say(noted(note));
            }
            show(self, answer, equation);
        }
        notes.for_each(|note| self.say(noted(note)));
    }

    fn result_equations(&mut self) -> Vec<Equation> {
        let mut labels = FxHashSet::default();
        let mut equations: Vec<_> = self.answers.clone().into_iter().map(|answer| self.result(answer)).collect();
        for label in equations.iter_mut().flat_map(|it| &mut it.sides).filter_map(|side| side.label.as_mut()) {
            let stem = label.clone();
            for copy in 2.. {
                if labels.insert(label.clone()) {
                    break;
                }
                *label = format!("{stem}-{copy}");
            }
        }
        equations
    }

    fn result(&mut self, answer: &Answer) -> Equation {
        let question = &self.system.questions[answer.question];
        let key = question.name.as_ref().map_or_else(|| key(&question.written), Name::ascii);
        let mut sides = Vec::new();
        for (place, form) in answer.forms.iter().enumerate() {
            let mut clauses = vec![by_conservation(&form.by, self.system)];
            if place == 0 && !question.given.0.is_empty() {
                clauses.insert(0, prose!["for ", self.given(&question.given, MOST_VALUES)]);
            }
            let remark = Prose::commas(clauses.into_iter().filter(|clause| !clause.is_empty()));
            let label = if place == 0 { key.clone() } else { format!("{key}:initial") };
            sides.push(Side { remark, label: Some(label), ..self.side(form, question, false) });
        }
        for case in &answer.cases {
            if let Some(form) = &case.form {
                let label = format!("{key}:{}", self.system.cases[case.case].name.ascii());
                let remark = prose!["for ", self.case_values(case)];
                sides.push(Side { remark, label: Some(label), ..self.side(form, question, true) });
            }
        }
        Equation { left: subject(question), sides }
    }

    fn side(&self, form: &Form, question: &Question, is_case: bool) -> Side {
        let value = self.values.get(&form.printed);
        let components = form.printed.components();
        let is_zero = components.iter().all(|component| component.is_integer(0));
        let has_unit = value.is_some() || is_case && self.options.steps && self.is_numerical(&form.printed);
        Side {
            rounded: value.filter(|_| !components.iter().all(is_plain_number)).map(|value| value.to_vec()),
            unit: question.unit.clone().filter(|Unit(powers)| has_unit && !is_zero && !powers.is_empty()),
            ..Side::equal(self.names.abbreviated(&form.printed))
        }
    }

    /// Whether numbers have taken the place of every parameter, and with them of the unit.
    fn is_numerical(&self, printed: &Expr) -> bool {
        !printed.contains(|kind| match kind {
            Kind::Symbol(name) => self.parameters.contains(name),
            other => matches!(other, Kind::Unspecified { .. }),
        })
    }

    fn case_values(&mut self, case: &CaseForm) -> Prose {
        if (1..=MOST_VALUES).contains(&case.used.0.len()) {
            return values(&case.used.0);
        }
        self.named_cases.insert(case.case);
        prose!["case ", Prose::term(&self.system.cases[case.case].name)]
    }

    /// The values; if there are more than `most`, the largest case among them goes by its name.
    pub fn given(&mut self, given: &Given, most: usize) -> Prose {
        if given.0.len() <= most {
            return values(&given.0);
        }
        let all: FxHashSet<_> = given.0.iter().collect();
        let cases = self.system.cases.iter().enumerate().rev();
        let within = cases.filter(|(_, case)| case.given.0.len() > 1 && case.given.0.iter().all(|it| all.contains(it)));
        let Some((place, case)) = within.max_by_key(|(_, case)| case.given.0.len()) else { return values(&given.0) };
        self.named_cases.insert(place);
        let own: FxHashSet<_> = case.given.0.iter().collect();
        let rest = values(given.0.iter().filter(|assignment| !own.contains(assignment)));
        prose!["case ", Prose::term(&case.name), (!rest.is_empty()).then(|| prose![" with ", rest])]
    }

    /// The values of the cases that have been mentioned by name alone.
    pub fn cases_named(&self) -> Vec<Prose> {
        let named = self.system.cases.iter().enumerate().filter(|(place, _)| self.named_cases.contains(place));
        named.map(|(_, case)| prose!["Case ", Prose::term(&case.name), " has ", values(&case.given.0), "."]).collect()
    }

    fn valueless_cases(&mut self, answer: &Answer) {
        for case in answer.cases.iter().filter(|case| case.form.is_none()) {
            let (subject, name) =
                (subject(&self.system.questions[answer.question]), &self.system.cases[case.case].name);
            let cause = ": a divisor vanishes or a root is imaginary.";
            self.say(prose!["This formula for ", subject, " has no value in case ", Prose::term(name), cause]);
        }
    }

    pub fn senses(&self) -> Vec<Prose> {
        let questions = self.answers.iter().map(|answer| &self.system.questions[answer.question]);
        let signed: Vec<_> = questions.filter(|question| question.sense.is_some()).collect();
        if signed.len() <= MOST_SENSES {
            return signed.into_iter().filter_map(|question| sense(question, self.system)).collect();
        }
        let rule = |sense: &Sense| match self.system.constraints[sense.constraint].kind {
            ConstraintKind::OneSided => {
                "The force of a one-sided constraint is positive towards the side that it allows."
            }
            _ if sense.reversed => "A tension is positive when it pulls towards a smaller left side of its constraint.",
            _ => "A normal force is positive when it pushes towards a greater left side of its constraint.",
        };
        let rules: BTreeSet<_> = signed.iter().flat_map(|question| &question.sense).map(rule).collect();
        rules.into_iter().map(Prose::from).collect()
    }
}

/// What stands on the left of a result.
pub fn subject(question: &Question) -> Maths {
    question.name.as_ref().map_or_else(|| Maths::from(&question.written), Maths::name)
}

fn sense(question: &Question, system: &System) -> Option<Prose> {
    Some(prose![subject(question), " is positive when ", positive_when(question, system)?, "."])
}

fn noted(note: &Note) -> Prose {
    note.pieces.iter().fold(prose![], |prose, piece| match piece {
        NotePiece::Text(text) => prose.then(text.as_str()),
        NotePiece::Maths(maths) => prose.then(maths),
    })
}

fn is_plain_number(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Number(value, numeral) if value.is_integer() || *numeral == Numeral::Decimal)
}

/// A label for a result without a name, which stays the same when others are added: `tension-rod`.
fn key(written: &Expr) -> String {
    let inner: Vec<_> = written.children().into_iter().map(key).collect();
    match written.kind() {
        Kind::Symbol(name) | Kind::Named(name, _) => name.ascii(),
        Kind::Number(value, _) => value.to_string().replace('/', "-"),
        Kind::Time => "t".to_owned(),
        Kind::Pi => "pi".to_owned(),
        Kind::Rate(_) => format!("{}_dot", inner.concat()).replace("_dot_dot", "_ddot"),
        Kind::Call(function, _) => [vec![function.name().to_owned()], inner].concat().join("-"),
        Kind::Written(Written::Call(name, _)) => [vec![name.ascii()], inner].concat().join("-"),
        _ => inner.join("-"),
    }
}
