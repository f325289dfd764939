//! Each result in its forms, with the author's notes among them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::asides::verdict;
use super::handout::Entry;
use super::labels::label;
use super::prose::prose;
use super::wording::{by_conservation, described, plural, positive_when, values};
use super::{Block, Equation, Maths, Prose, Side, Writer};
use crate::derivation::{Answer, CaseForm, During, Form, FormKind, Method};
use crate::expr::quantity::Equilibrium;
use crate::expr::{Expr, Kind, Quantity, Written};
use crate::model::{Asked, ConstraintKind, Given, Question, Sense, System, Target, mentions};

/// Beside a result, a case with more values than this goes by its name.
pub const MOST_VALUES: usize = 6;
/// More forces than this share one rule for their signs.
const MOST_SENSES: usize = 4;

impl Writer<'_> {
    pub fn results(&mut self) {
        let equations = self.result_equations();
        if !self.is_lettered() {
            self.define(equations.iter().flat_map(Equation::exprs));
            if self.has_defined() {
                self.say(prose!["Then"]);
            }
        }
        self.among_notes(equations, |writer, answer, equation| {
            if writer.is_lettered() {
                writer.define(equation.exprs());
            }
            writer.push(Block::Equations(vec![equation]));
            writer.valueless_cases(answer);
        });
    }

    /// The results with a sentence for each.
    pub fn results_told(&mut self) {
        if self.entries().is_empty() {
            return;
        }
        self.heading(if self.is_lettered() { "Answers" } else { "Results" });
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
        let mut results = self.answers.clone().into_iter().zip(equations).peekable();
        for entry in self.entries() {
            self.enter(&entry);
            let is_next =
                |own: &(&Answer, _)| matches!(entry, Entry::Part(_, Asked::Result(place)) if place == own.0.question);
            if let Some((answer, equation)) = results.next_if(is_next) {
                self.working(answer);
                match self.stability(answer) {
                    Some(sentences) => self.say(sentences),
                    None => show(self, answer, equation),
                }
                self.remarks(answer);
            }
        }
    }

    /// With their places. A handout has a form in the initial values only where that helps.
    pub fn forms_told<'f>(&self, answer: &'f Answer) -> impl Iterator<Item = (usize, &'f Form)> + use<'f> {
        let is_handout = self.is_lettered()
            || self.system.handout.problem.is_some()
            || self.options.steps && self.options.method != Method::Multipliers;
        let helps = is_handout.then(|| helps(self.system, answer));
        answer
            .forms
            .iter()
            .enumerate()
            .filter(move |(place, form)| *place == 0 || form.by.is_empty() || helps != Some(false))
    }

    /// The answer to `derive stable(…)` is a condition, and not a formula.
    fn stability(&mut self, answer: &Answer) -> Option<Prose> {
        let question = &self.system.questions[answer.question];
        let Kind::Quantity(Quantity::Equilibrium(Equilibrium::Stable { .. }), _) = question.value.kind() else {
            return None;
        };
        let Kind::Written(Written::Call(_, about)) = question.written.kind() else { return None };
        let given =
            (!question.given.0.is_empty()).then(|| prose![", for ", self.given(&question.given, MOST_VALUES), ","]);
        let own = answer.forms.first().map_or(prose!["has no general condition for stability."], verdict);
        let mut sentences = vec![prose!["The state ", Prose::commas(about), given, " ", own]];
        for (case, form) in answer.cases.iter().filter_map(|case| Some((case, case.form.as_ref()?))) {
            sentences.push(prose!["For ", self.case_values(case), " it ", verdict(form)]);
        }
        Some(Prose::paragraph(sentences))
    }

    fn result_equations(&mut self) -> Vec<Equation> {
        let (mut labels, mut copies) = (FxHashSet::default(), FxHashMap::default());
        let mut equations: Vec<_> = self.answers.clone().into_iter().map(|answer| self.result(answer)).collect();
        for label in equations.iter_mut().flat_map(|it| &mut it.sides).filter_map(|side| side.label.as_mut()) {
            let stem = label.clone();
            let copy = copies.entry(stem.clone()).or_insert(1);
            while !labels.insert(label.clone()) {
                *copy += 1;
                *label = format!("{stem}-{copy}");
            }
        }
        equations
    }

    fn result(&mut self, answer: &Answer) -> Equation {
        let question = &self.system.questions[answer.question];
        let key = label(question, self.options);
        let mut sides = Vec::new();
        if let Some([left, right]) = answer.forms.first().filter(|_| question.is_equation()).and_then(Form::sides) {
            let remark = prose![
                (!question.given.0.is_empty()).then(|| prose!["for ", self.given(&question.given, MOST_VALUES)])
            ];
            return Equation {
                left: left.into(),
                sides: vec![Side { remark, label: Some(key), ..Side::equal(right) }],
            };
        }
        for (place, form) in self.forms_told(answer) {
            let mut clauses = vec![by_conservation(&form.by, self.system)];
            if place == 0 && !question.given.0.is_empty() {
                let lead = matches!(question.given.0[0].target, Target::Gap(..)).then_some("").unwrap_or("for ");
                clauses.insert(0, prose![lead, self.given(&question.given, MOST_VALUES)]);
            }
            let mut provided: Vec<Maths> = super::regime(form).into_iter().collect();
            if let FormKind::Piece { during, .. } = &form.kind {
                let is_open = |own: &&During<Expr>| own.until.is_none() || own.phase > 0 && own.from.is_none();
                clauses.extend(during.iter().find(is_open).map(|own| prose![format!("in phase {}", own.phase + 1)]));
                provided.extend(form.conditions.iter().map(super::inequality));
            }
            clauses.extend((!provided.is_empty()).then(|| prose!["if ", Prose::listed(provided)]));
            clauses.extend((form.kind == FormKind::Estimate).then(|| prose!["found numerically"]));
            let remark = Prose::commas(clauses.into_iter().filter(|clause| !clause.is_empty()));
            let label = if place == 0 { key.clone() } else { format!("{key}:{}", form.tag()) };
            sides.push(Side { remark, label: Some(label), ..self.side(form, question, false) });
        }
        let has_all_forms = self.forms_told(answer).count() == answer.forms.len();
        for case in &answer.cases {
            if let Some(form) = case
                .form
                .as_ref()
                .filter(|own| has_all_forms || own.by.is_empty() || self.values.contains_key(&own.printed))
            {
                let label = format!("{key}:{}", self.system.cases[case.case].name.ascii());
                let how = (form.kind == FormKind::Estimate).then_some(", found numerically");
                let remark = prose!["for ", self.case_values(case), how];
                sides.push(Side { remark, label: Some(label), ..self.side(form, question, true) });
            }
        }
        for own in self.report.integrated.iter().filter(|own| own.question == answer.question) {
            sides.extend(self.integrated(own, &key));
        }
        // `x = x` says nothing beside a value.
        if sides.len() > 1
            && question.name.is_none()
            && answer.forms.first().is_some_and(|own| own.printed == question.written)
        {
            sides.remove(0);
        }
        Equation { left: subject(question), sides }
    }

    fn case_values(&mut self, case: &CaseForm) -> Prose {
        if (1..=MOST_VALUES).contains(&case.used.0.len()) {
            return values(&case.used.0, self.system);
        }
        self.named_cases.insert(case.case);
        prose!["case ", Prose::term(&self.system.cases[case.case].name)]
    }

    /// The values; while there are more than `most`, the largest case among them goes by its name.
    pub fn given(&mut self, given: &Given, most: usize) -> Prose {
        let (all, cases): (FxHashSet<_>, _) = (given.0.iter().collect(), &self.system.cases);
        let (mut rest, mut named): (Vec<_>, Vec<usize>) = (given.0.iter().collect(), Vec::new());
        while rest.len() > most {
            let left: FxHashSet<_> = rest.iter().copied().collect();
            let share = |place: &usize| cases[*place].given.0.iter().filter(|own| left.contains(own)).count();
            let is_within = |place: &usize| share(place) > 1 && cases[*place].given.0.iter().all(|it| all.contains(it));
            let Some(place) = (0..cases.len()).rev().filter(is_within).max_by_key(share) else { break };
            let own: FxHashSet<_> = cases[place].given.0.iter().collect();
            rest.retain(|assignment| !own.contains(assignment));
            named.push(place);
        }
        if named.is_empty() {
            return values(rest, self.system);
        }
        named.sort_unstable();
        self.named_cases.extend(&named);
        let names = Prose::listed(named.iter().map(|place| Prose::term(&cases[*place].name)));
        let joint = rest.first().map(|own| if let Target::Gap(..) = own.target { ", " } else { " with " });
        prose![plural(named.len(), "case ", "cases "), names, joint, values(rest, self.system)]
    }

    /// The values of the cases that have been mentioned by name alone.
    pub fn cases_named(&self) -> Vec<Prose> {
        let named = self.system.cases.iter().enumerate().filter(|(place, _)| self.named_cases.contains(place));
        named
            .map(|(_, case)| prose!["Case ", Prose::term(&case.name), " has ", values(&case.given.0, self.system), "."])
            .collect()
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
        let rule =
            |sense: &Sense| match self.system.row(sense.constraint).map_or(ConstraintKind::Position, |own| own.kind) {
                _ if sense.parts.is_empty() && sense.is_tension => {
                    "The tension in a rod or a string is positive when it pulls."
                }
                _ if sense.parts.is_empty() => "The normal force of a contact is positive when it pushes.",
                ConstraintKind::OneSided => {
                    "The force of a one-sided constraint is positive towards the side that it allows."
                }
                _ if sense.is_tension => {
                    "A tension is positive when it pulls towards a smaller left side of its constraint."
                }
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

/// Whether the form in the initial values is worth showing: it is of a force or an acceleration, has no speed
/// left, and is not much longer.
fn helps(system: &System, answer: &Answer) -> bool {
    let [state, initial, ..] = &answer.forms[..] else { return true };
    let is_energy = |kind: &Kind| matches!(kind.as_quantity(), Some(Quantity::Energy(_) | Quantity::Momenta(_)));
    let present = initial.printed.replace(|node| matches!(node.kind(), Kind::Initial(_)).then(|| Expr::number(1)));
    let is_constant = system.state().iter().all(|own| !mentions(&present, &own.name));
    initial.printed.symbols() <= 2 * state.printed.symbols() + 4
        && !present.contains(|kind| matches!(kind, Kind::Rate(_)))
        && (is_constant || !system.questions[answer.question].value.contains(is_energy))
}
