//! What must hold for the results to be true: assumptions, divisors and roots, contact.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::prose::prose;
use super::results::subject;
use super::wording::plural;
use super::{Maths, Prose, Writer};
use crate::derivation::{Answer, Condition, Contact, During, Form, FormKind, Formula};
use crate::expr::{Expr, Kind, Relation};
use crate::model::PartKind;

/// A condition of more results than this does not name them: a chain would need n² names.
const MOST_NAMED: usize = 6;

pub fn inequality(condition: &Condition) -> Maths {
    let (value, relation) = match condition {
        Condition::NonZero(value) => (value, Relation::NotEqual),
        Condition::NotNegative(value) => (value, Relation::AtLeast),
        Condition::Positive(value) => (value, Relation::Greater),
    };
    Maths::from(value).related(relation, Expr::number(0))
}

/// Where the form is that of one regime among several, or of a known span of time.
pub fn regime(form: &Form) -> Option<Maths> {
    let time = Maths::from(Expr::time());
    Some(match &form.kind {
        FormKind::Regime(margin, relation) => Maths::from(margin).related(*relation, Expr::number(0)),
        FormKind::Piece { during: Some(During { from, until, .. }), .. } => match (from, until) {
            (Some(from), Some(until)) => {
                Maths::Chain(Box::new(from.into()), vec![(Relation::AtMost, time), (Relation::AtMost, until.into())])
            }
            (Some(from), None) => time.related(Relation::AtLeast, from),
            (None, until) => time.related(Relation::AtMost, until.as_ref()?),
        },
        _ => return None,
    })
}

impl Writer<'_> {
    /// Each condition once, with the results that need it.
    pub fn conditions(&self) -> Vec<Prose> {
        let mut order = Vec::new();
        let mut needed_by: BTreeMap<&Condition, Vec<usize>> = BTreeMap::new();
        for answer in &self.answers {
            let mut own: Vec<_> = answer
                .forms
                .iter()
                .filter(|form| !matches!(form.kind, FormKind::Piece { .. }))
                .flat_map(|form| {
                    form.conditions.iter().filter(|own| regime(form).is_none() || matches!(own, Condition::NonZero(_)))
                })
                .collect();
            if own.is_empty() {
                // Otherwise a case's conditions only repeat the general ones with its values.
                own.extend(answer.cases.iter().flat_map(|case| &case.form).flat_map(|form| &form.conditions));
            }
            for condition in own {
                let questions = needed_by.entry(condition).or_insert_with(|| {
                    order.push(condition);
                    Vec::new()
                });
                if questions.last() != Some(&answer.question) {
                    questions.push(answer.question);
                }
            }
        }
        let mut groups: Vec<(&[usize], Vec<Maths>)> = Vec::new();
        let mut places = FxHashMap::default();
        for condition in order {
            // An intermediate is shared, so its condition belongs to no result in particular.
            let is_shared = inequality(condition).exprs().iter().any(|it| matches!(it.kind(), Kind::Defined(..)));
            let questions = needed_by[condition].as_slice();
            let questions = if is_shared || questions.len() > MOST_NAMED { &[] } else { questions };
            let place = *places.entry(questions).or_insert_with(|| {
                groups.push((questions, Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(inequality(condition));
        }
        groups.into_iter().map(|(questions, conditions)| self.needs(questions, conditions)).collect()
    }

    fn needs(&self, questions: &[usize], conditions: Vec<Maths>) -> Prose {
        let subjects = Prose::listed(questions.iter().map(|place| subject(&self.system.questions[*place])));
        let who = match questions.len() {
            0 => prose!["The formulas need "],
            count => prose![
                plural(count, "The formula for ", "The formulas for "),
                subjects,
                plural(count, " needs ", " need ")
            ],
        };
        prose![who, Prose::listed(conditions), "."]
    }

    pub fn assumptions(&self) -> Option<Prose> {
        let mut chains: Vec<Maths> = Vec::new();
        let mut previous = None;
        for assumption in &self.system.assumptions {
            let relation = if assumption.strict { Relation::Less } else { Relation::AtMost };
            match chains.last_mut() {
                Some(Maths::Chain(_, rest)) if previous == Some((assumption.span, &assumption.lesser)) => {
                    rest.push((relation, Maths::from(&assumption.greater)));
                }
                _ => chains.push(Maths::from(&assumption.lesser).related(relation, &assumption.greater)),
            }
            previous = Some((assumption.span, &assumption.greater));
        }
        chains.iter_mut().for_each(put_number_last);
        let ranges = (!chains.is_empty()).then(|| prose!["It is assumed that ", Prose::listed(chains), "."]);
        let start = self.system.cases.iter().find(|own| self.system.branch.is_some() && own.given.has_guess());
        let branch =
            start.map(|own| prose!["The system is taken to be assembled as in the case ", Prose::term(&own.name), "."]);
        (ranges.is_some() || branch.is_some())
            .then(|| Prose::paragraph(ranges.into_iter().chain(branch).collect::<Vec<_>>()))
    }

    /// The name of a result that has just been printed as this very formula, or else the formula.
    fn shortest(&self, force: &Formula) -> Expr {
        let is_it = |form: &Form| form.printed == force.printed && form.given.0.is_empty();
        let mut same =
            self.answers.iter().filter(|answer| !self.options.steps && answer.forms.first().is_some_and(is_it));
        let name = same.find_map(|answer| self.system.questions[answer.question].name.as_ref());
        name.map_or_else(|| self.printed(force), Expr::symbol)
    }

    pub fn holds_while(&self, row: usize, condition: Prose) -> Prose {
        let name = self.system.row(row.into()).map(|own| &own.name);
        let (noun, state) = match name.and_then(|name| self.parts.get(name)) {
            Some(PartKind::String(_)) => ("The string ", " stays taut while "),
            Some(PartKind::Contact { .. }) => ("The contact ", " holds while "),
            _ => ("The one-sided constraint ", " holds while "),
        };
        prose![noun, self.constraint(row), state, condition, "."]
    }

    /// Of the plain phase, unless every result is of another.
    pub fn contacts(&self) -> Vec<Prose> {
        let sentence = |contact: &Contact| {
            let force = match &contact.force {
                Some(force) => prose![inequality(&Condition::NotNegative(self.shortest(force)))],
                None => prose!["its multiplier, which the equations leave open, is not negative"],
            };
            self.holds_while(contact.constraint, force)
        };
        let is_plain =
            |own: &&Answer| own.phase.as_ref().is_none_or(|own| own.is_followed() || *own == self.system.phase());
        let applies = self.options.steps || self.answers.is_empty() || self.answers.iter().any(is_plain);
        self.report.derivation.contacts.iter().filter(|_| applies).map(sentence).collect()
    }
}

/// `l > 1`, not `1 < l`.
fn put_number_last(chain: &mut Maths) {
    if let Maths::Chain(lesser, rest) = chain
        && let [(relation, greater)] = rest.as_mut_slice()
        && matches!(&**lesser, Maths::Expr(value) if value.as_number().is_some())
    {
        std::mem::swap(&mut **lesser, greater);
        *relation = if *relation == Relation::Less { Relation::Greater } else { Relation::AtLeast };
    }
}
