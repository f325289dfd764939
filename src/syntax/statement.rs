//! From the text of one statement to its form.

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pair;

use super::clean::Clean;
use super::expression::{Pairs, Parts, Read};
use super::layout::first_word;
use super::{Chain, Declared, Form, Grammar, Rule, Statement, Word, complaint, example, prose};

pub fn read_statement(clean: &Clean, part: Range<usize>) -> Read<Statement> {
    let text = &clean.text[part.clone()];
    if example(first_word(text)).is_none() {
        return Err(complaint::unknown_statement(clean, part));
    }
    let mut parsed =
        Grammar::parse(Rule::statement, text).map_err(|error| complaint::unexpected(clean, part.clone(), &error))?;
    let pair = parsed.next().expect("a statement that parses has a form");
    let form = Pairs { clean, base: part.start }.form(pair)?;
    Ok(Statement { form, span: clean.span(part.start, part.end) })
}

impl Pairs<'_> {
    fn form(&self, pair: Pair<Rule>) -> Read<Form> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        Ok(match rule {
            Rule::system => Form::Title(prose::title(self.clean.source, self.span(&parts.required()))),
            Rule::note => Form::Note(prose::note(self.clean.source, self.span(&parts.required()))?),
            Rule::param => Form::Parameters(self.declarations(&mut parts, Rule::parameter)?),
            Rule::coord => Form::Coordinates(self.declarations(&mut parts, Rule::coordinate)?),
            Rule::function => Form::Functions(parts.map(|part| self.signature(part)).collect::<Read<_>>()?),
            Rule::assume => Form::Assume(self.chains(parts.required())?),
            Rule::particle | Rule::body => self.body(parts, rule == Rule::body)?,
            Rule::kinetic => Form::Kinetic(self.run(parts.required())?),
            Rule::gravity => Form::Gravity(self.run(parts.required())?),
            Rule::potential => Form::Potential(self.run(parts.required())?),
            Rule::dissipation => Form::Dissipation(self.run(parts.required())?),
            Rule::force => Form::Force { on: self.run(parts.required())?, value: self.run(parts.required())? },
            Rule::torque => Form::Torque { on: self.run(parts.required())?, value: self.run(parts.required())? },
            Rule::constraint => Form::Constraint(self.label(parts.required())?, self.chain(parts.required())?),
            Rule::chart => {
                let coordinates = self.declarations(&mut parts, Rule::coordinate)?;
                Form::Chart(coordinates, parts.next().map_or(Ok(Vec::new()), |part| self.chains(part))?)
            }
            Rule::define => Form::Let(self.label(parts.required())?, self.run(parts.required())?),
            Rule::constant => Form::Const(self.label(parts.required())?, self.run(parts.required())?),
            Rule::case => Form::Case(self.label(parts.required())?, self.chains(parts.required())?),
            Rule::derive => Form::Derive {
                label: parts.optional(Rule::label).map(|part| self.label(part)).transpose()?,
                value: self.run(parts.required())?,
                variables: parts.optional(Rule::variables).map(|part| self.runs(part)).transpose()?,
                given: self.given(parts)?,
            },
            Rule::expect => Form::Expect {
                negated: parts.optional(Rule::not).is_some(),
                claim: self.chain(parts.required())?,
                given: self.given(parts)?,
            },
            _ => Form::For(self.range(parts.required())?, Vec::new()),
        })
    }

    fn declarations(&self, parts: &mut Parts, rule: Rule) -> Read<Vec<Declared>> {
        std::iter::from_fn(|| parts.optional(rule)).map(|part| self.declared(part)).collect()
    }

    fn declared(&self, pair: Pair<Rule>) -> Read<Declared> {
        let mut parts = Parts::of(pair);
        let mut declared = Declared { label: self.label(parts.required())?, unit: None, real: false };
        for part in parts {
            match part.as_rule() {
                Rule::real => declared.real = true,
                Rule::unit => declared.unit = Some(self.run(Parts::of(part).required())?),
                _ => {}
            }
        }
        Ok(declared)
    }

    fn signature(&self, pair: Pair<Rule>) -> Read<(Declared, Word)> {
        let mut parts = Parts::of(pair.clone());
        parts.required();
        Ok((self.declared(pair)?, self.word(&parts.required())?))
    }

    fn body(&self, mut parts: Parts, rigid: bool) -> Read<Form> {
        let label = self.label(parts.required())?;
        let field = |mut field: Parts| Ok((self.word(&field.required())?, self.run(field.required())?));
        Ok(Form::Body { label, rigid, fields: parts.map(Parts::of).map(field).collect::<Read<_>>()? })
    }

    fn given(&self, mut parts: Parts) -> Read<Vec<Chain>> {
        parts.next().map_or(Ok(Vec::new()), |given| self.chains(Parts::of(given).required()))
    }
}
