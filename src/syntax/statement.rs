//! From the text of one statement to its parts.

use std::ops::Range;

use pest::Parser;
use pest::iterators::Pair;

use super::clean::Clean;
use super::expression::{Pairs, Parts, Read};
use super::extent::first_word;
use super::handout::{Handout, depicted};
use super::{
    Chain, Declared, Field, Grammar, Item, PartKind, Rule, Statement, StatementKind, Token, Word, complaint, example,
    prose,
};
use crate::expr::Relation;

pub fn read_statement(clean: &Clean, part: Range<usize>) -> Read<Statement> {
    let text = &clean.text[part.clone()];
    if example(first_word(text)).is_none() {
        return Err(complaint::unknown_statement(clean, part));
    }
    let mut parsed =
        Grammar::parse(Rule::statement, text).map_err(|error| complaint::unexpected(clean, part.clone(), &error))?;
    let pair = parsed.next().expect("a statement that parses has a keyword");
    let kind = Pairs { clean, base: part.start }.statement(pair)?;
    Ok(Statement { kind, span: clean.span(part.start, part.end) })
}

impl Pairs<'_> {
    fn statement(&self, pair: Pair<Rule>) -> Read<StatementKind> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        Ok(match rule {
            Rule::system => StatementKind::Title(prose::title(self.clean.source, self.span(&parts.required()))),
            Rule::note => StatementKind::Note(prose::note(self.clean.source, self.span(&parts.required()))?),
            Rule::problem | Rule::ask => {
                let text = prose::note(self.clean.source, self.span(&parts.required()))?;
                StatementKind::Handout(if rule == Rule::ask { Handout::Ask(text) } else { Handout::Problem(text) })
            }
            Rule::figure => {
                StatementKind::Handout(Handout::Figure(depicted(self.run(parts.required())?)?, self.given(parts)?))
            }
            Rule::param => StatementKind::Parameters(self.declarations(&mut parts, Rule::parameter)?),
            Rule::coord => StatementKind::Coordinates(self.declarations(&mut parts, Rule::coordinate)?),
            Rule::function => StatementKind::Functions(parts.map(|part| self.signature(part)).collect::<Read<_>>()?),
            Rule::assume => StatementKind::Assume(self.chains(parts.required())?),
            Rule::particle | Rule::body => self.body(parts, rule == Rule::body)?,
            Rule::frame => StatementKind::Frame(self.label(parts.required())?, self.fields(parts)?),
            Rule::part_of => {
                let keyword = parts.required().as_str();
                let kind = PartKind::ALL.into_iter().find(|kind| kind.keyword() == keyword);
                StatementKind::Part(
                    kind.expect("the grammar has these kinds"),
                    self.label(parts.required())?,
                    self.fields(parts)?,
                )
            }
            Rule::lagrangian => StatementKind::Lagrangian(self.run(parts.required())?),
            Rule::kinetic => StatementKind::Kinetic(self.run(parts.required())?),
            Rule::gravity => StatementKind::Gravity(self.run(parts.required())?),
            Rule::potential => StatementKind::Potential(self.run(parts.required())?),
            Rule::dissipation => StatementKind::Dissipation(self.run(parts.required())?),
            Rule::force => StatementKind::Force { on: self.run(parts.required())?, value: self.run(parts.required())? },
            Rule::torque => {
                StatementKind::Torque { on: self.run(parts.required())?, value: self.run(parts.required())? }
            }
            Rule::constraint => StatementKind::Constraint(
                self.label(parts.required())?,
                self.chain(parts.required())?,
                self.fields(parts)?,
            ),
            Rule::chart => {
                let coordinates = self.declarations(&mut parts, Rule::coordinate)?;
                StatementKind::Chart(coordinates, parts.next().map_or(Ok(Vec::new()), |part| self.chains(part))?)
            }
            Rule::speeds => StatementKind::Speeds(self.chains(parts.required())?),
            Rule::define => StatementKind::Let(self.label(parts.required())?, self.run(parts.required())?),
            Rule::constant => StatementKind::Const(self.label(parts.required())?, self.run(parts.required())?),
            Rule::case => StatementKind::Case(self.label(parts.required())?, self.chains(parts.required())?),
            Rule::derive => StatementKind::Derive {
                label: parts.optional(Rule::label).map(|part| self.label(part)).transpose()?,
                value: self.run(parts.required())?,
                variables: parts.optional(Rule::variables).map(|part| self.runs(part)).transpose()?,
                given: self.given(parts)?,
            },
            Rule::expect => StatementKind::Expect {
                negated: parts.optional(Rule::not).is_some(),
                claim: self.chain(parts.required())?,
                given: self.given(parts)?,
            },
            Rule::repeat => StatementKind::For(self.range(parts.required())?, Vec::new()),
            other => unreachable!("the grammar's statement `{other:?}` has no arm here"),
        })
    }

    fn declarations(&self, parts: &mut Parts, rule: Rule) -> Read<Vec<Declared>> {
        std::iter::from_fn(|| parts.optional(rule)).map(|part| self.declared(part)).collect()
    }

    fn declared(&self, pair: Pair<Rule>) -> Read<Declared> {
        let mut parts = Parts::of(pair);
        let mut declared = Declared { label: self.label(parts.required())?, unit: None, real: false, value: None };
        let mut first = declared.label.to_run();
        for part in parts {
            match part.as_rule() {
                Rule::real => declared.real = true,
                Rule::unit => declared.unit = Some(self.run(Parts::of(part).required())?),
                Rule::prime => first.items.push(Item { token: Token::Prime, spaced: false, span: self.span(&part) }),
                Rule::run => {
                    let (first, value) = (first.clone(), self.run(part)?);
                    declared.value =
                        Some(Chain { span: first.span.to(value.span), first, rest: vec![(Relation::Equal, value)] });
                }
                _ => {}
            }
        }
        Ok(declared)
    }

    fn signature(&self, pair: Pair<Rule>) -> Read<(Declared, Vec<Word>)> {
        let mut parts = Parts::of(pair.clone());
        parts.required();
        let words = parts.filter(|part| part.as_rule() == Rule::word).map(|word| self.word(&word));
        Ok((self.declared(pair)?, words.collect::<Read<_>>()?))
    }

    fn body(&self, mut parts: Parts, rigid: bool) -> Read<StatementKind> {
        Ok(StatementKind::Body { label: self.label(parts.required())?, rigid, fields: self.fields(parts)? })
    }

    fn fields(&self, parts: Parts) -> Read<Vec<Field>> {
        let field = |mut field: Parts| {
            Ok(Field { word: self.word(&field.required())?, value: field.next().map(|run| self.run(run)).transpose()? })
        };
        parts.map(Parts::of).map(field).collect()
    }

    fn given(&self, mut parts: Parts) -> Read<Vec<Chain>> {
        parts.next().map_or(Ok(Vec::new()), |given| self.chains(Parts::of(given).required()))
    }
}

/// A statement that is added to the grammar without an arm above fails here.
#[test]
fn the_example_of_each_keyword_reads_as_a_statement_of_its_own_kind() {
    let mut kinds = std::collections::HashSet::new();
    for (keyword, example) in super::KEYWORDS {
        let ast = super::parse(&example.replace('…', ""));
        assert_eq!(ast.errors, [], "{example}");
        let is_new = kinds.insert(std::mem::discriminant(&ast.statements[0].kind));
        assert_eq!(
            is_new,
            !["body", "string", "spring", "surface", "contact", "impulse", "ask", "figure"].contains(&keyword),
            "{example}"
        );
    }
}
