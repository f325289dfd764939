//! The results, claims and structure of a report, in the public schema.

use super::{Speller, schema};
use crate::derivation::{Answer, Condition, Event, Form, FormKind, Ground, Rheonomy, definitions};
use crate::document::{self, Maths, Options};
use crate::expr::{Expr, Relation};
use crate::model::{Coordinate, Given};
use crate::render::Source;
use crate::render::source::Lines;
use crate::verify::{Evidence, Report, Verdict};

type Values<'a> = rustc_hash::FxHashMap<&'a Expr, &'a Vec<f64>>;

impl Speller<'_> {
    pub(super) fn findings(self, source: Source, report: &Report, options: &Options) -> schema::Findings {
        let (system, derivation, lines) = (self.system, &report.derivation, source.lines());
        let answers: Vec<_> = derivation.answers.iter().filter(|answer| options.wants(answer.question)).collect();
        let values: Values = report.values.iter().map(|(form, values)| (form, values)).collect();
        let assumptions = system.assumptions.iter().map(|assumption| {
            let relation = if assumption.strict { Relation::Less } else { Relation::AtMost };
            self.formula(Maths::from(&assumption.lesser).related(relation, &assumption.greater))
        });
        let contacts = derivation.contacts.iter().map(|contact| schema::Contact {
            constraint: system.constraints[contact.constraint].label(),
            force: contact.force.as_ref().map(|force| self.formula(&force.printed)),
        });
        let claims = system.claims.iter().zip(&report.verdicts).zip(&report.extents).enumerate().map(
            |(index, ((claim, verdict), extent))| {
                let conditions =
                    report.proof_conditions(index).iter().map(|it| self.formula(document::inequality(it))).collect();
                let searched = verdict.rests_on_search().then_some(schema::Searched {
                    states: extent.states,
                    motions: extent.motions,
                    until: (extent.motions > 0).then_some(extent.until),
                    decades: extent.decades,
                });
                let (verdict, by) = verdict_words(verdict);
                schema::Claim {
                    line: lines.of(claim.span),
                    verdict,
                    by,
                    conditions,
                    searched,
                    text: self.prose(&document::asserted(claim)),
                }
            },
        );
        let coverage = report.coverage;
        schema::Findings {
            structure: self.structure(report),
            assumptions: assumptions.collect(),
            definitions: self.definitions(&answers, report),
            results: answers.iter().map(|answer| self.answer(answer, report, &lines, &values)).collect(),
            contacts: contacts.collect(),
            conserved: derivation.laws.iter().map(|law| self.prose(&document::law(&law.kind, system))).collect(),
            claims: claims.collect(),
            check: schema::Check {
                passed: report.failed_checks.is_empty(),
                digits: coverage.digits,
                states: coverage.states,
                motions: coverage.motions,
            },
        }
    }

    fn structure(self, report: &Report) -> schema::Structure {
        let (system, structure) = (self.system, &report.derivation.structure);
        let names = |coordinates: &[Coordinate]| coordinates.iter().map(|it| it.name.to_string()).collect();
        schema::Structure {
            coordinates: names(&system.coordinates),
            state: names(system.state()),
            constraints: system.constraints.iter().map(|constraint| constraint.label()).collect(),
            rank: structure.rank,
            dof: system.coordinates.len().saturating_sub(structure.rank),
            holonomic: structure.holonomy.is_holonomic(),
            scleronomic: structure.rheonomy == Rheonomy::Scleronomic,
        }
    }

    fn definitions(self, answers: &[&Answer], report: &Report) -> Vec<schema::Definition> {
        let in_cases = answers.iter().flat_map(|answer| &answer.cases).flat_map(|case| &case.form);
        let forms: Vec<_> = answers.iter().flat_map(|answer| &answer.forms).chain(in_cases).collect();
        let conditions = forms.iter().flat_map(|form| &form.conditions).map(|condition| match condition {
            Condition::NonZero(value) | Condition::NotNegative(value) | Condition::Positive(value) => value,
        });
        let contacts = report.derivation.contacts.iter().flat_map(|contact| &contact.force).map(|it| &it.printed);
        let used = definitions(forms.iter().map(|form| &form.printed).chain(conditions).chain(contacts));
        used.into_iter()
            .map(|(name, value)| schema::Definition { name: name.to_string(), formula: self.formula(value) })
            .collect()
    }

    fn answer(self, answer: &Answer, report: &Report, lines: &Lines, values: &Values) -> schema::Answer {
        let question = &self.system.questions[answer.question];
        let asked = self.text(&question.written);
        let cases = answer.cases.iter().map(|case| schema::Case {
            case: self.system.cases[case.case].name.to_string(),
            form: case.form.as_ref().map(|form| self.form(form, &case.used, values)),
        });
        let integrated = report.integrated.iter().filter(|own| own.question == answer.question).map(|own| {
            let case = own.case.map(|case| self.system.cases[case].name.to_string());
            schema::Integrated { case, values: own.values.clone() }
        });
        let event = |own: &Event| schema::Event {
            time: own.time.as_ref().map(|time| self.formula(time)),
            happens: self.prose(&document::happening(self.system, &own.changes)),
        };
        schema::Answer {
            name: question.name.as_ref().map_or_else(|| asked.clone(), ToString::to_string),
            line: lines.of(question.span),
            asked,
            unit: question.unit.clone().map(|unit| self.text(Maths::Unit(unit))),
            positive_when: document::positive_when(question, self.system).map(|clause| self.prose(&clause)),
            forms: answer.forms.iter().map(|form| self.form(form, &question.given, values)).collect(),
            cases: cases.collect(),
            integrated: integrated.collect(),
            events: answer.itinerary.iter().flat_map(|own| &own.events).map(event).collect(),
        }
    }

    fn form(self, form: &Form, given: &Given, values: &Values) -> schema::Form {
        schema::Form {
            formula: self.formula(&form.printed),
            by: form.by.iter().map(|law| self.prose(&document::law(law, self.system))).collect(),
            given: given
                .0
                .iter()
                .map(|it| self.text(Maths::from(it.target.expr()).related(it.relation(), &it.value)))
                .collect(),
            conditions: form.conditions.iter().map(|it| self.formula(document::inequality(it))).collect(),
            estimate: form.kind == FormKind::Estimate,
            regime: document::regime(form).map(|own| self.formula(own)),
            phase: if let FormKind::Piece { during: Some(own), .. } = &form.kind { Some(own.phase + 1) } else { None },
            value: values.get(&form.printed).map(|values| values.to_vec()),
        }
    }
}

fn verdict_words(verdict: &Verdict) -> (&'static str, Option<&'static str>) {
    match verdict {
        Verdict::Proved(Ground::Identity) => ("proved", Some("identity")),
        Verdict::Proved(Ground::Conservation) => ("proved", Some("conservation")),
        Verdict::Proved(Ground::Uniqueness) => ("proved", Some("uniqueness")),
        Verdict::Proved(Ground::Structure) => ("proved", Some("structure")),
        Verdict::Proved(Ground::Phases) => ("proved", Some("phases")),
        Verdict::Supported(Evidence::Bound) => ("supported", Some("bound")),
        Verdict::Supported(Evidence::Digits) => ("supported", Some("digits")),
        Verdict::Supported(Evidence::Witness) => ("supported", Some("witness")),
        Verdict::Supported(Evidence::Integration) => ("supported", Some("integration")),
        Verdict::Supported(Evidence::States) => ("supported", Some("states")),
        Verdict::Supported(Evidence::Estimate) => ("supported", Some("estimate")),
        Verdict::Refuted => ("refuted", None),
        Verdict::Undecided => ("undecided", None),
    }
}
